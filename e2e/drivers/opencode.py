"""OpenCode 1 and 2, and Kilo."""

import json
from collections.abc import Sequence
from typing import Any

from .base import Tier
from .chat import ChatDriver
from .steps import Edit, Json, Patch, Say, Shell, Step, Subagent, Tool, Write

SWITCHED_OFF = ["AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS"]


class OpenCode(ChatDriver):
    prefix = "OPENCODE"

    def command(self, address: str, prompt: str, options: Sequence[str]) -> tuple[list[str], dict[str, str]]:
        model = self.model or "scripted"
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{address}/v1", "apiKey": "fake-key"},
            "models": {model: {"limit": {"context": 1_000_000, "output": 32_000}}},
        }
        config = {
            "provider": {"mock": provider},
            "enabled_providers": ["mock"],
            "model": f"mock/{model}",
            "share": "disabled",
        }
        # Every start tries to install a package.
        variables = {f"{self.prefix}_CONFIG_CONTENT": json.dumps(config), "npm_config_offline": "true"}
        switches = {f"{self.prefix}_DISABLE_{name}": "1" for name in SWITCHED_OFF}
        return ["run", "--title", "scripted", *options], variables | switches

    def standard_input(self, prompt: str) -> str:
        """As an argument, the prompt would arrive in quotes."""
        return prompt

    def tool(self, step: Step) -> Tool:
        match step:
            case Shell(command):
                return Tool("bash", {"command": command})
            case Write(path, content):
                return Tool("write", {"filePath": str(self.folder / path), "content": content})
            case Edit(path, old, new):
                return Tool("edit", {"filePath": str(self.folder / path), "oldString": old, "newString": new})
            case Patch(text):
                return Tool("apply_patch", {"patchText": text})
            case Subagent(prompt, _, kind):
                return Tool("task", {"description": "task", "prompt": prompt, "subagent_type": kind or "general"})
        raise ValueError(f"OpenCode has no such step: {step}")


class OpenCode2(OpenCode):
    name, package, tier, shows_notes = "opencode", "opencode2", Tier.CORE, False

    def command(self, address: str, prompt: str, options: Sequence[str]) -> tuple[list[str], dict[str, str]]:
        """Its background service would outlive the test."""
        return super().command(address, prompt, ["--standalone", *options])

    def spoken(self, step: Say) -> Step:
        """It takes a summary only if that has one of its headings."""
        return Say(f"## Objective\n{step.text}") if step.text.startswith("<summary>") else step

    def take(self, conversation: list[Json], shown: Any = None) -> Step:
        """It puts a line of its own before a subagent's prompt."""
        own = "You are a subagent spawned by another session.\\n"
        return super().take(json.loads(json.dumps(conversation).replace(own, "")), shown)

    def tool(self, step: Step) -> Tool:
        match step:
            case Shell(command):
                return Tool("shell", {"command": command})
            case Write(path, content):
                return Tool("write", {"path": path, "content": content})
            case Edit(path, old, new):
                return Tool("edit", {"path": path, "oldString": old, "newString": new})
            case Patch(text):
                return Tool("patch", {"patchText": text})
            case Subagent(prompt, _, kind):
                return Tool("subagent", {"description": "task", "prompt": prompt, "agent": kind or "general"})
        raise ValueError(f"OpenCode has no such step: {step}")


class Kilo(OpenCode):
    prefix, package, tier = "KILO", "kilo", Tier.ON_REQUEST

    def command(self, address: str, prompt: str, options: Sequence[str]) -> tuple[list[str], dict[str, str]]:
        """Unlike OpenCode, it asks before most commands."""
        arguments, variables = super().command(address, prompt, ["--auto", *options])
        return arguments, variables | {"KILO_TELEMETRY_LEVEL": "off"}
