"""Claude Code, over Anthropic's Messages API."""

import json
import uuid
from collections.abc import Iterator, Sequence

from .base import Driver, calls, event_stream, input_tokens
from .steps import Edit, Json, Say, Shell, Step, Subagent, Tool, Write

PERMISSIONS = ["--permission-mode", "acceptEdits", "--allowedTools", "Bash,Read,Write,Edit,NotebookEdit,Agent"]
# Plain output hides the notes for the user.
OUTPUT = ["--output-format", "stream-json", "--verbose"]
SWITCHED_OFF = ["AUTOUPDATER", "ERROR_REPORTING", "TELEMETRY"]


class Claude(Driver):
    reading_tool = "Read"

    def command(self, address: str, prompt: str, options: Sequence[str]) -> tuple[list[str], dict[str, str]]:
        variables = {
            "ANTHROPIC_API_KEY": "fake-key-for-tests",
            "ANTHROPIC_BASE_URL": address,
            "CLAUDE_CODE_TMPDIR": str(self.home / "tmp"),
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_MAX_RETRIES": "0",
        }
        arguments = [*PERMISSIONS, *OUTPUT, *options, "-p", "--", prompt]
        return arguments, variables | {f"DISABLE_{name}": "1" for name in SWITCHED_OFF}

    def answer(self, path: str, request: Json) -> str:
        # A request without tools wants a title or the like.
        is_turn = path.split("?")[0] == "/v1/messages" and (request.get("tools") or self.is_reader)
        step = self.take(request["messages"], request.get("system")) if is_turn else Say("ok")
        blocks = [self.block(call) for call in calls(step)]
        return event_stream(list(events(request["model"], blocks, input_tokens(step))))

    def block(self, step: Step) -> Json:
        match step:
            case Say(text):
                return {"type": "text", "text": text}
            case Tool(name, arguments):
                return {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex[:24]}", "name": name, "input": arguments}
            case Shell(command):
                return self.block(Tool("Bash", {"command": command}))
            case Write(path, content):
                return self.block(Tool("Write", {"file_path": str(self.folder / path), "content": content}))
            case Edit(path, old, new):
                change = {"file_path": str(self.folder / path), "old_string": old, "new_string": new}
                return self.block(Tool("Edit", change))
            case Subagent(prompt, _, kind):
                task = {"description": "task", "prompt": prompt, "subagent_type": kind or "general-purpose"}
                return self.block(Tool("Agent", task | {"run_in_background": False}))
        raise ValueError(f"Claude Code has no such step: {step}")


def events(model: str, blocks: list[Json], tokens: int) -> Iterator[Json]:
    usage = {"input_tokens": tokens, "output_tokens": 1}
    message = {"id": f"msg_{uuid.uuid4().hex[:24]}", "type": "message", "role": "assistant", "model": model}
    yield {"type": "message_start", "message": {**message, "content": [], "stop_reason": None, "usage": usage}}
    for index, block in enumerate(blocks):
        if block["type"] == "text":
            start, delta = block | {"text": ""}, {"type": "text_delta", "text": block["text"]}
        else:
            start = block | {"input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        yield {"type": "content_block_start", "index": index, "content_block": start}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    reason = "tool_use" if any(block["type"] == "tool_use" for block in blocks) else "end_turn"
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
    yield {"type": "message_stop"}
