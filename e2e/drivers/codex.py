"""Codex CLI, over OpenAI's Responses API."""

import difflib
import json
import uuid
from collections.abc import Sequence

from .base import Driver, calls, event_stream, input_tokens
from .steps import Edit, Json, Patch, Say, Shell, Step, Subagent, Tool, Write

SETTINGS = [
    'model_provider="mock"',
    "check_for_update_on_startup=false",
    "analytics.enabled=false",
    "feedback.enabled=false",
    'otel.metrics_exporter="none"',
    'web_search="disabled"',
    *(f"features.{name}=false" for name in ("apps", "plugins", "api_key_model_discovery")),
]
# Stands in for the user's accepting the folder and the hooks in the terminal interface.
ACCEPTED = ["--trust", "--dangerously-bypass-hook-trust"]


class Codex(Driver):
    shows_notes = False

    def command(self, address: str, prompt: str, options: Sequence[str]) -> tuple[list[str], dict[str, str]]:
        (self.home / ".codex").mkdir(exist_ok=True)
        settings = [word for setting in settings_for(address) for word in ("-c", setting)]
        mode = ["--skip-git-repo-check", "-m", self.model or "gpt-5.5", "-s", "danger-full-access"]
        return ["exec", *mode, *settings, *(options or ACCEPTED), "--", prompt], {"MOCK_API_KEY": "fake-key"}

    def settle(self, address: str) -> dict[str, str]:
        variables = super().settle(address)
        (self.home / ".codex/config.toml").write_text("\n".join(['model="gpt-5.5"', *settings_for(address), ""]))
        return variables

    def answer(self, path: str, request: Json) -> str:
        response = {"id": f"resp_{uuid.uuid4().hex}"}
        step = self.take(request["input"])
        usage = {"input_tokens": input_tokens(step), "output_tokens": 1, "total_tokens": input_tokens(step) + 1}
        items = [self.item(call) for call in calls(step)]
        return event_stream(
            [
                {"type": "response.created", "response": response},
                *({"type": "response.output_item.done", "item": item} for item in items),
                {"type": "response.completed", "response": {**response, "usage": usage}},
            ]
        )

    def item(self, step: Step) -> Json:
        unique = uuid.uuid4().hex
        match step:
            case Say(text):
                content = [{"type": "output_text", "text": text}]
                return {"type": "message", "role": "assistant", "id": f"msg_{unique}", "content": content}
            case Tool(name, arguments):
                call = {"type": "function_call", "call_id": f"call_{unique}", "name": name}
                return call | {"arguments": json.dumps(arguments)}
            case Patch(text):
                return {"type": "custom_tool_call", "call_id": f"call_{unique}", "name": "apply_patch", "input": text}
            case Shell(command):
                return self.item(Tool("exec_command", {"cmd": command, "login": False, "yield_time_ms": 30000}))
            case Write(path, content):
                return self.item(patch(f"*** Add File: {path}", [f"+{line}" for line in content.splitlines()]))
            case Edit(path, old, new):
                before = (self.folder / path).read_text()
                diff = difflib.unified_diff(before.splitlines(), before.replace(old, new, 1).splitlines(), lineterm="")
                hunks = ["@@" if line.startswith("@@") else line for line in list(diff)[2:]]
                return self.item(patch(f"*** Update File: {path}", hunks))
            case Subagent(prompt):
                # It runs alongside its parent.
                return self.item(Tool("spawn_agent", {"message": prompt})) | {"namespace": "multi_agent_v1"}
        raise ValueError(f"Codex has no such step: {step}")


def settings_for(address: str) -> list[str]:
    provider = (
        f'model_providers.mock={{name="mock",base_url="{address}/v1",env_key="MOCK_API_KEY",'
        'wire_api="responses",request_max_retries=0,stream_max_retries=0}'
    )
    return [*SETTINGS, provider]


def patch(header: str, lines: list[str]) -> Patch:
    return Patch("\n".join(["*** Begin Patch", header, *lines, "*** End Patch", ""]))
