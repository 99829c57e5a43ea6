"""OpenAI's Chat Completions API, which most hosts can be pointed at."""

import json
import uuid
from abc import abstractmethod

from .base import Driver, calls, event_stream, input_tokens
from .steps import Json, Say, Step, Tool


class ChatDriver(Driver):
    @abstractmethod
    def tool(self, step: Step) -> Tool:
        """The call of the host's own tool for `step`."""

    def spoken(self, step: Say) -> Step:
        """How the model ends its turn."""
        return step

    def answer(self, path: str, request: Json) -> str:
        # A request without tools wants a title or a summary.
        step = self.take(request["messages"]) if request.get("tools") or self.is_reader else Say("ok")
        played = self.spoken(step) if isinstance(step, Say) else step
        delta: Json
        if isinstance(played, Say):
            delta, reason = {"content": played.text}, "stop"
        else:
            functions = [{"index": index, **self.call(call)} for index, call in enumerate(calls(played))]
            delta, reason = {"tool_calls": functions}, "tool_calls"
        choices: list[Json] = [{"delta": {"role": "assistant", **delta}}, {"delta": {}, "finish_reason": reason}]
        chunks: list[Json] = [{"id": "chat", "choices": [{"index": 0, **it}]} for it in choices]
        tokens = input_tokens(step)
        chunks[-1]["usage"] = {"prompt_tokens": tokens, "completion_tokens": 1, "total_tokens": tokens + 1}
        self.result.tools |= {tool["function"]["name"] for tool in request.get("tools") or []}
        return event_stream(chunks) + "data: [DONE]\n\n"

    def call(self, step: Step) -> Json:
        tool = step if isinstance(step, Tool) else self.tool(step)
        function = {"name": tool.name, "arguments": json.dumps(tool.arguments)}
        return {"id": f"call_{uuid.uuid4().hex}", "type": "function", "function": function}

    def put(self, path: str, settings: Json) -> None:
        """Writes a file of settings in the user's home."""
        (self.home / path).parent.mkdir(parents=True, exist_ok=True)
        (self.home / path).write_text(json.dumps(settings))
