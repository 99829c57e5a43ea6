from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal

from . import _native
from ._actions import Path
from ._json import Payload, dump_leniently, payload_bytes


@dataclass(frozen=True)
class Hook:
    """All that `abide hook HOST` does: it finds the repository and its rules from the payload.

    folder: stands in where the payload names no working directory.
    home: the user's home directory. Sessions outlive a call only with this, or with `ABIDE_HOME` in `environment`.
    environment: the user's variables, such as `os.environ`. No other is read.
    route: where the hook is registered. Of an event that comes by two routes, only the first call gets a reply.
    terminal: the host shows its interface in a terminal.
    """

    host: str
    folder: Path = "."
    _: KW_ONLY
    home: Path | None = None
    environment: Mapping[str, str] = field(default_factory=dict, repr=False)
    route: Literal["personal", "project", "plugin"] = "personal"
    terminal: bool = False

    def answer(self, payload: Payload) -> str | None:
        """What the command would print, within the command's deadline; None for nothing."""
        return _native.hook(dump_leniently(self), payload_bytes(payload))
