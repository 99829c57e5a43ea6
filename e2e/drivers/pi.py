"""Pi."""

from collections.abc import Sequence

from .base import Tier
from .chat import ChatDriver
from .steps import Edit, Shell, Step, Tool, Write


class Pi(ChatDriver):
    package, tier = "pi", Tier.CORE

    def command(self, address: str, prompt: str, options: Sequence[str]) -> tuple[list[str], dict[str, str]]:
        models = [{"id": "scripted", "contextWindow": 1_000_000}]
        provider = {"baseUrl": f"{address}/v1", "api": "openai-completions", "apiKey": "fake-key", "models": models}
        self.put(".pi/agent/models.json", {"providers": {"mock": provider}})
        variables = {"PI_OFFLINE": "1", "PI_SKIP_VERSION_CHECK": "1", "PI_TELEMETRY": "0"}
        # Headless, it loads a project's extensions only with `--approve`.
        return ["--approve", *options, "--print", "--", prompt], variables

    def tool(self, step: Step) -> Tool:
        match step:
            case Shell(command):
                return Tool("bash", {"command": command})
            case Write(path, content):
                return Tool("write", {"path": path, "content": content})
            case Edit(path, old, new):
                return Tool("edit", {"path": path, "edits": [{"oldText": old, "newText": new}]})
        raise ValueError(f"Pi has no such step: {step}")
