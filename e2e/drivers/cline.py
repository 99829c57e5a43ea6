"""Cline's command line."""

from collections.abc import Sequence

from .base import Tier
from .chat import ChatDriver
from .steps import Edit, Say, Shell, Step, Tool, Write


class Cline(ChatDriver):
    package, tier, shows_notes, can_read = "cline", Tier.ON_REQUEST, False, False

    def command(self, address: str, prompt: str, options: Sequence[str]) -> tuple[list[str], dict[str, str]]:
        name = "openai-compatible"
        settings = {"provider": name, "apiKey": "fake-key", "model": "scripted", "baseUrl": f"{address}/v1"}
        provider = {"settings": settings, "updatedAt": "2026-01-01T00:00:00.000Z", "tokenSource": "manual"}
        providers = {"version": 1, "lastUsedProvider": name, "providers": {name: provider}}
        self.put(".cline/data/settings/providers.json", providers)
        self.put(".cline/data/settings/global-settings.json", {"telemetryOptOut": True, "autoUpdateEnabled": False})
        # Its background service would outlive the test.
        variables = {"CLINE_NO_AUTO_UPDATE": "1", "CLINE_SESSION_BACKEND_MODE": "local"}
        return [*options, "--", prompt], variables

    def spoken(self, step: Say) -> Step:
        """Headless, only a tool ends the turn."""
        return Tool("submit_and_exit", {"summary": step.text.ljust(10, "."), "verified": True})

    def tool(self, step: Step) -> Tool:
        match step:
            case Shell(command):
                return Tool("run_commands", {"commands": [command]})
            case Write(path, content):
                # It refuses to write over a file.
                file = self.folder / path
                old = {"old_text": file.read_text()} if file.exists() else {}
                return Tool("editor", {"path": str(file), "new_text": content, **old})
            case Edit(path, before, after):
                return Tool("editor", {"path": str(self.folder / path), "old_text": before, "new_text": after})
        raise ValueError(f"Cline has no such step: {step}")
