"""Run each real host headless against a scripted model on loopback."""

from .base import Driver, Run
from .claude import Claude
from .cline import Cline
from .codex import Codex
from .copilot import Copilot
from .gemini import Gemini
from .opencode import Kilo, OpenCode, OpenCode2
from .pi import Pi
from .qwen import Qwen
from .steps import Edit, Filling, Parallel, Patch, Say, Shell, Step, Subagent, Tool, Write

DRIVERS: dict[str, type[Driver]] = {
    "claude": Claude,
    "codex": Codex,
    "gemini": Gemini,
    "opencode": OpenCode,
    "opencode2": OpenCode2,
    "pi": Pi,
    "kilo": Kilo,
    "cline": Cline,
    "copilot": Copilot,
    "qwen": Qwen,
}

__all__ = [
    "DRIVERS",
    "Edit",
    "Filling",
    "Parallel",
    "Patch",
    "Run",
    "Say",
    "Shell",
    "Step",
    "Subagent",
    "Tool",
    "Write",
]
