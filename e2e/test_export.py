"""`abide export`, read and answered with OpenTelemetry's own protobuf types."""

import json
import threading
from datetime import datetime
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from google.protobuf import json_format
from google.rpc.status_pb2 import Status
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest, ExportLogsServiceResponse

SESSION = "0b9d6c52-7a53-4c0e-9d55-3f1e8a2b6c47"


class Collector(BaseHTTPRequestHandler):
    def do_POST(self):
        body, kind = self.rfile.read(int(self.headers["content-length"])), self.headers["content-type"]
        status, answer = self.server.answers.pop(0)
        if kind == "application/json":
            request, answer = json_format.Parse(body, ExportLogsServiceRequest()), json_format.MessageToJson(answer)
            answer = answer.encode()
        else:
            request, answer = ExportLogsServiceRequest.FromString(body), answer.SerializeToString()
        self.server.requests.append((self.path, kind, request))
        self.send_response(status)
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(answer)))
        self.end_headers()
        self.wfile.write(answer)


@pytest.fixture(params=[("http/json", "application/json"), ("http/protobuf", "application/x-protobuf")])
def collector(request, project):
    """A collector on loopback, and a project whose log has one catch."""
    server = HTTPServer(("127.0.0.1", 0), Collector)
    server.requests, server.kind = [], request.param[1]
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    project.environment["OTEL_EXPORTER_OTLP_ENDPOINT"] = f"http://127.0.0.1:{server.server_port}"
    project.environment["OTEL_EXPORTER_OTLP_PROTOCOL"] = request.param[0]
    project.commit({"AGENTS.md": "- Never use `console.log`.\n"})
    project.abide("init", "claude")
    file, text = project.root / "zoë.ts", "\n" * 299 + "console.log(1);\n"
    edit = {"tool_name": "Write", "tool_input": {"file_path": str(file), "content": text}}
    edit |= {"tool_response": {"type": "create"}, "hook_event_name": "PostToolUse"}
    project.write({file.name: text, "../edit": json.dumps(edit | {"session_id": SESSION, "cwd": str(project.root)})})
    project.command("sh", "-c", '"$0" hook claude < ../edit', project.binary)
    yield server
    server.shutdown()


def plain(value):
    match value.WhichOneof("value"):
        case "array_value":
            return [plain(item) for item in value.array_value.values]
        case "kvlist_value":
            return as_dict(value.kvlist_value.values)
        case kind:
            return getattr(value, kind)


def as_dict(pairs):
    return {pair.key: plain(pair.value) for pair in pairs}


def test_a_catch_arrives_as_the_dry_run_shows_it(project, collector):
    collector.answers = [(200, ExportLogsServiceResponse())]
    shown = json_format.Parse(project.abide("export", "--dry-run"), ExportLogsServiceRequest())

    assert project.abide("export").startswith("Sent 1 event ")

    [(path, kind, request)], [event] = collector.requests, project.events()
    [record] = request.resource_logs[0].scope_logs[0].log_records
    assert (path, kind) == ("/v1/logs", collector.kind)
    assert as_dict(request.resource_logs[0].resource.attributes)["vcs.repository.name"] == project.root.name
    assert record.time_unix_nano // 10**6 == round(datetime.fromisoformat(event["at"]).timestamp() * 1000)
    assert (record.event_name, record.severity_number) == ("abide.check", 13)
    attributes = as_dict(record.attributes)
    assert [attributes[key] for key in ("session.id", "abide.blocked", "abide.latency_ms", "abide.verdicts")] == [
        SESSION,
        True,
        event["latencyMs"],
        [{"rule": "no-console-log", "band": "act", "probability": 1.0, "file": "zoë.ts", "line": 300}],
    ]
    assert record.observed_time_unix_nano >= record.time_unix_nano
    shown.resource_logs[0].scope_logs[0].log_records[0].observed_time_unix_nano = record.observed_time_unix_nano
    assert request == shown


def test_a_status_and_a_partial_success_are_understood(project, collector):
    partial = ExportLogsServiceResponse(partial_success={"rejected_log_records": 1, "error_message": "too old"})
    collector.answers = [(403, Status(code=7, message="no such tenant")), (503, Status()), (200, partial)]

    assert "HTTP 403: no such tenant" in project.abide("export", status=2)
    assert "rejected 1 event for good: too old" in project.abide("export", status=2)
    assert project.abide("export").startswith("Nothing is new")
