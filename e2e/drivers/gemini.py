"""Gemini CLI, over Google's generateContent API."""

import json
from collections.abc import Sequence

from .base import Driver, calls, event_stream
from .steps import Edit, Json, Say, Shell, Step, Tool, Write

SETTINGS: Json = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
}


class Gemini(Driver):
    def command(self, address: str, prompt: str, options: Sequence[str]) -> tuple[list[str], dict[str, str]]:
        file = self.home / ".gemini/settings.json"
        file.parent.mkdir(exist_ok=True)
        file.write_text(json.dumps((json.loads(file.read_text()) if file.exists() else {}) | SETTINGS))
        variables = {
            "GEMINI_API_KEY": "fake-key-for-tests",
            "GOOGLE_GEMINI_BASE_URL": address,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "GEMINI_TELEMETRY_ENABLED": "false",
            "GEMINI_CLI_NO_RELAUNCH": "true",
        }
        # Naming a model skips the host's routing request.
        model = self.model or "gemini-2.5-pro"
        return ["--approval-mode", "yolo", "--model", model, *options, f"--prompt={prompt}"], variables

    def settle(self, address: str) -> dict[str, str]:
        return super().settle(address) | {"GEMINI_MODEL": "gemini-2.5-pro"}

    def answer(self, path: str, request: Json) -> str:
        # Side requests, such as the check for loops, are not streamed.
        streamed = ":streamGenerateContent" in path
        step = self.take(request["contents"]) if streamed else Say("{}")
        content = {"role": "model", "parts": [part(call) for call in calls(step)]}
        body = {
            "candidates": [{"content": content, "finishReason": "STOP"}],
            "usageMetadata": {"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
        }
        return event_stream([body]) if streamed else json.dumps(body)


def part(step: Step) -> Json:
    match step:
        case Say(text):
            return {"text": text}
        case Tool(name, arguments):
            return {"functionCall": {"name": name, "args": arguments}}
        case Shell(command):
            return part(Tool("run_shell_command", {"command": command}))
        case Write(path, content):
            return part(Tool("write_file", {"file_path": path, "content": content}))
        case Edit(path, old, new):
            return part(
                Tool("replace", {"file_path": path, "instruction": "edit", "old_string": old, "new_string": new})
            )
    raise ValueError(f"Gemini CLI has no such step: {step}")
