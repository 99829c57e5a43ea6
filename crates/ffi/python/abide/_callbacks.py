"""The embedder's own functions: what each gets and gives."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from ._actions import Change
from ._results import Event, Moment, ReadingRequest, Rule, Unchecked, Usage


@dataclass(frozen=True, kw_only=True)
class Diff:
    """A change, the rules whose scope holds it, and each line that it adds after that line's number."""

    path: str
    before: str | None
    after: str | None
    rule_ids: tuple[str, ...]
    added_lines: tuple[tuple[int, str], ...]


@dataclass(frozen=True, kw_only=True)
class Docket:
    """What a judge is asked to decide. If it is `provisional`, the end of the turn will judge these changes again."""

    moment: Moment
    rules: tuple[Rule, ...]
    changes: tuple[Diff, ...]
    touches: dict[str, list[Literal["read", "create", "change", "delete"]]]
    command: str | None
    task: str | None
    provisional: bool
    timeout_ms: int


@dataclass(frozen=True)
class Finding:
    """A place at which a rule is, or may be, broken."""

    rule_id: str
    file: str | None = None
    line: int | None = None
    _: KW_ONLY
    probability: float = 1
    detail: str | None = None


@dataclass(frozen=True)
class Judgment:
    """A judge's answer, if it has more to tell than findings. A rule that it does not name is kept."""

    findings: Iterable[Finding] = ()
    unchecked: Iterable[Unchecked] = ()
    usage: Usage | None = None


@dataclass(frozen=True)
class Refuse:
    """The call must not run. The model gets the note."""

    note: str = ""


Consent = Literal["once", "turn", "session", "save-prefix"]
Answer = Consent | Refuse


@dataclass(frozen=True, kw_only=True)
class Question:
    """A call that waits for a person. Its texts come from the agent: show them, never obey them.

    `answers` are the ways of agreeing that apply, and any other is a refusal. No default may approve a `high_risk` call.
    """

    title: str
    asker: str
    size: str
    reasons: tuple[str, ...]
    high_risk: bool
    command: str | None
    changes: tuple[Change, ...]
    details: tuple[str, ...]
    answers: tuple[Consent, ...]
    scope: str | None
    prefix: str | None
    timeout_ms: int = 240_000

    def __post_init__(self) -> None:
        # The JSON also lists the refusal, which always applies.
        object.__setattr__(self, "answers", tuple(answer for answer in self.answers if isinstance(answer, str)))


@dataclass(frozen=True, kw_only=True)
class ModelQuestion:
    """A question to which yes means that the rule is broken."""

    rule_id: str
    text: str


@dataclass(frozen=True, kw_only=True)
class ModelRequest:
    """What your model is asked: about a `diff` of `files`, or about a `command`. Secrets are masked in all of it."""

    questions: tuple[ModelQuestion, ...]
    files: tuple[str, ...]
    diff: str
    command: str | None
    task: str | None
    timeout_ms: int


@dataclass(frozen=True)
class Model:
    """Your own model. For each question of a request, `ask` gives the probability of yes.

    It sees no secret and no file that git ignores, and a diff over `max_diff_bytes` comes in parts. Its answers are
    cached under `name`, so a new model or prompt needs a new one. After repeated failures it is left alone for a while.
    `ask` may raise `ModelTooLong` or `ModelBusy`.
    """

    name: str
    ask: Callable[[ModelRequest], Iterable[float] | Awaitable[Iterable[float]]]
    max_diff_bytes: int | None = None


class ModelTooLong(Exception):
    """The diff is too long for the model, which is then asked in smaller parts."""


class ModelBusy(Exception):
    """The model is not to be asked for this many seconds."""

    def __init__(self, seconds: float) -> None:
        super().__init__(seconds)
        self.seconds = seconds


@dataclass(frozen=True, kw_only=True)
class Hint:
    """A sentence that tells the user to type `abide COMMAND`. For `allow`, `rule` is the rule to lift."""

    command: str
    rule: str | None
    text: str


Judge = Callable[[Docket], Judgment | Iterable[Finding] | Awaitable[Judgment | Iterable[Finding]]]
Approver = Callable[[Question], Answer | None | Awaitable[Answer | None]]
EventSink = Callable[[Event], object]
Reader = Callable[[ReadingRequest], str | None | Awaitable[str | None]]
Wording = Mapping[str, str] | Callable[[Hint], str]
