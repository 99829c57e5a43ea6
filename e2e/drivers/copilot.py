"""GitHub Copilot CLI, with a provider of the user's own."""

from collections.abc import Sequence

from .base import Tier
from .chat import ChatDriver
from .steps import Edit, Shell, Step, Subagent, Tool, Write


class Copilot(ChatDriver):
    tier = Tier.CORE

    def command(self, address: str, prompt: str, options: Sequence[str]) -> tuple[list[str], dict[str, str]]:
        variables = {
            "COPILOT_PROVIDER_BASE_URL": f"{address}/v1",
            "COPILOT_MODEL": self.model or "scripted",
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            # It would unpack 235 MB into each home.
            "XDG_CACHE_HOME": str(self.program.parents[2] / "unpacked"),
        }
        switches = ["--allow-all-tools", "--trust-folder", "--disable-client-telemetry"]
        return [*switches, *options, f"--prompt={prompt}"], variables

    def tool(self, step: Step) -> Tool:
        match step:
            case Shell(command):
                return Tool("bash", {"command": command, "description": "A command"})
            # Its `create` replaces no file, and makes no folder.
            case Write(path, content) if (self.folder / path).exists():
                return self.tool(Edit(path, (self.folder / path).read_text(), content))
            case Write(path, content):
                (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
                return Tool("create", {"path": str(self.folder / path), "file_text": content})
            case Edit(path, old, new):
                return Tool("edit", {"path": str(self.folder / path), "old_str": old, "new_str": new})
            case Subagent(prompt, _, kind):
                task = {"name": "task", "description": "task", "prompt": prompt}
                return Tool("task", task | {"agent_type": kind or "general-purpose"})
        raise ValueError(f"Copilot CLI has no such step: {step}")
