"""Qwen Code, with a server that speaks OpenAI's API."""

from collections.abc import Sequence

from .base import Tier
from .chat import ChatDriver
from .steps import Edit, Json, Shell, Step, Subagent, Tool, Write

SETTINGS: Json = {
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "general": {"enableAutoUpdate": False},
    # These run agents in the background, which would use up steps.
    "memory": {"enableManagedAutoMemory": False, "enableManagedAutoDream": False, "enableAutoSkill": False},
}


class Qwen(ChatDriver):
    tier = Tier.CORE
    package = "qwen"
    reading_tool = "read_file"

    def command(self, address: str, prompt: str, options: Sequence[str]) -> tuple[list[str], dict[str, str]]:
        # The user's own settings stay as Abide has left them.
        self.put("qwen-system.json", SETTINGS)
        variables = {
            "QWEN_CODE_SYSTEM_SETTINGS_PATH": str(self.home / "qwen-system.json"),
            "OPENAI_API_KEY": "fake-key-for-tests",
            "OPENAI_BASE_URL": f"{address}/v1",
            "OPENAI_MODEL": self.model or "scripted",
        }
        return ["--approval-mode", "yolo", *options, f"--prompt={prompt}"], variables

    def tool(self, step: Step) -> Tool:
        match step:
            case Shell(command):
                return Tool("run_shell_command", {"command": command})
            case Write(path, content):
                return Tool("write_file", {"file_path": str(self.folder / path), "content": content})
            case Edit(path, old, new):
                return Tool("edit", {"file_path": str(self.folder / path), "old_string": old, "new_string": new})
            case Subagent(prompt, _, kind):
                task = {"description": "task", "prompt": prompt, "subagent_type": kind or "general-purpose"}
                return Tool("agent", task | {"run_in_background": False})
        raise ValueError(f"Qwen Code has no such step: {step}")
