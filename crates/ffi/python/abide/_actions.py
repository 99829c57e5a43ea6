"""What the engine is told."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from os import PathLike
from typing import Any, Literal

Path = str | PathLike[str]


def _tag(name: str) -> Any:
    """The `type` by which the JSON tells one kind from the others."""
    return field(default_factory=lambda: name, init=False, repr=False)


@dataclass(frozen=True)
class Change:
    """One file, absolute or from the repository's root. `before` is None if it is new, and `after` if it is deleted."""

    path: str
    _: KW_ONLY
    before: str | None = None
    after: str | None = None


@dataclass(frozen=True)
class FileEdit:
    """One file of an edit: its whole new text, or each old part with its new one. The rest is read from the disk."""

    path: Path
    _: KW_ONLY
    after: str | None = None
    replacements: Sequence[tuple[str, str]] = ()
    before: str | None = None
    creates: bool = False
    deletes: bool = False


@dataclass(frozen=True)
class Shell:
    """The tool runs a shell line."""

    command: str
    type: str = _tag("shell")


@dataclass(frozen=True)
class Edit:
    """The tool writes or deletes files."""

    files: Sequence[FileEdit]
    type: str = _tag("edit")


@dataclass(frozen=True)
class Read:
    """The tool only reads."""

    paths: Sequence[Path] = ()
    type: str = _tag("read")


@dataclass(frozen=True)
class Delegate:
    """The tool hands work to a subagent."""

    type: str = _tag("delegate")


@dataclass(frozen=True)
class Unknown:
    """Nothing is known of the tool."""

    type: str = _tag("unknown")


Operation = Shell | Edit | Read | Delegate | Unknown


@dataclass(frozen=True)
class ToolCall:
    """A call of one of the agent's tools. `id` is the same before and after it; `input` is shown for an unknown tool.

    `dialect` is the language of its shell line; by default that of `sh`.
    """

    id: str
    operation: Operation
    tool: str = ""
    input: object = None
    dialect: Literal["posix", "powershell", "cmd"] | None = None


@dataclass(frozen=True)
class Outcome:
    """How a call ended. An unknown status is not success."""

    status: int | None = None
    output: str = ""
    _: KW_ONLY
    running: bool = False
    duration_ms: int | None = None


@dataclass(frozen=True)
class SessionStart:
    """The session starts or is resumed."""

    type: str = _tag("session-start")


@dataclass(frozen=True)
class Prompt:
    """The user's own words, which start a turn."""

    text: str
    type: str = _tag("prompt")


@dataclass(frozen=True)
class Notification:
    """Text that reaches the agent as a prompt but is not the user's."""

    type: str = _tag("notification")


@dataclass(frozen=True)
class BackgroundEnd:
    """The call with this id, which went on in the background, has ended."""

    call: str
    outcome: Outcome
    type: str = _tag("background-end")


@dataclass(frozen=True)
class AgentStart:
    """A subagent starts."""

    type: str = _tag("agent-start")


@dataclass(frozen=True)
class Call:
    """A tool is about to run."""

    call: ToolCall
    type: str = _tag("call")


@dataclass(frozen=True)
class Done:
    """A tool has returned."""

    call: ToolCall
    outcome: Outcome = field(default_factory=Outcome)
    type: str = _tag("done")


@dataclass(frozen=True)
class Stop:
    """The agent wants to stop with this message. It is `busy` while work that could change the result runs.

    Without the message, the rules about it are reported as unchecked.
    """

    message: str = ""
    busy: bool = False
    type: str = _tag("stop")


@dataclass(frozen=True)
class SessionEnd:
    """The session is over."""

    type: str = _tag("session-end")


Step = SessionStart | Prompt | Notification | BackgroundEnd | AgentStart | Call | Done | Stop | SessionEnd


@dataclass(frozen=True)
class Agent:
    """A subagent: its id in the session, and the name under which it is defined."""

    id: str
    kind: str


@dataclass(frozen=True)
class Action:
    """One step of an agent's session.

    With `attendance="askable"` the decision may be `ask`, and the host puts the question. Otherwise the approver does.
    """

    session: str
    step: Step
    _: KW_ONLY
    attendance: Literal["absent", "watching", "askable"] = "absent"
    agent: Agent | None = None
    cwd: Path | None = None
    prompt_id: str | None = None
    plan_step: str | None = None
    planning: bool = False
    background: Sequence[str] = ()
    scheduled: Sequence[str] = ()


@dataclass(frozen=True)
class Lift:
    """The user's order. `for-turn` and `for-session` need a `rule`, and `pause` needs `seconds`."""

    type: Literal["for-turn", "for-session", "pause", "observe", "resume"]
    rule: str | None = None
    _: KW_ONLY
    seconds: int | None = None
