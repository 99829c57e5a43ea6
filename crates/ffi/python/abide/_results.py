"""What the engine answers. The published schemas describe each field."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, NamedTuple

Moment = Literal["session", "prompt", "call", "edit", "result", "turn"]
Severity = Literal["minor", "major", "critical"]


@dataclass(frozen=True, kw_only=True)
class Origin:
    """Where a rule is written, and the globs of the files that this file speaks for."""

    path: str
    line: int | None = None
    scope: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Proof:
    """Why a check only advises: the step of the proof that it `failed`, and the cause."""

    failed: str | None = None
    cause: str = ""


@dataclass(frozen=True, kw_only=True)
class Rule:
    """One sentence of an instruction file. `check` is as in a rubric."""

    id: str
    text: str
    source: Origin
    check: dict[str, Any]
    scope: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    tests: Literal["skip", "only"] | None = None
    when: Moment | None = None
    enforce: Literal["advise", "note", "ask", "block"] = "block"
    severity: Severity = "major"
    fix: str | None = None
    gist: str | None = None
    proof: Proof | None = None


@dataclass(frozen=True, kw_only=True)
class Failure:
    """What the agent is to do about a gate that it has not passed."""

    issue: str
    severity: Severity
    location: str
    fix_instructions: str
    expected_outcome: str
    retry_count: int
    analysis: str | None = None


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """The answer on one rule at one place. In the band `act` the agent is told, and in `flag` only the user."""

    rule_id: str
    probability: float
    band: Literal["clear", "flag", "act"]
    file: str | None = None
    line: int | None = None
    column: int | None = None
    end_column: int | None = None
    excerpt: str | None = None
    detail: str | None = None
    answer: Any = None
    failure: Failure | None = None
    advice: bool = False


@dataclass(frozen=True)
class Unchecked:
    """A check that did not run, which is neither a pass nor a violation. It has a `code` if something failed."""

    reason: str
    _: KW_ONLY
    rule_id: str | None = None
    file: str | None = None
    code: str | None = None


@dataclass(frozen=True, kw_only=True)
class Usage:
    """What a model was paid."""

    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float = 0


@dataclass(frozen=True, kw_only=True)
class Problem:
    """A rule or a rubric that could not be loaded."""

    place: str
    cause: str


@dataclass(frozen=True, kw_only=True)
class ReadingRequest:
    """One text for a model, with lines of `files`. A repair request may quote a few source lines."""

    text: str
    files: tuple[str, ...]
    is_repair: bool


@dataclass(frozen=True, kw_only=True)
class Revision:
    """What an answer did to a rubric, what of it was passed over, and how many requests are still due."""

    added: tuple[Rule, ...]
    removed: tuple[Rule, ...]
    rejected: tuple[Problem, ...]
    requests: int
    failures: tuple[Problem, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Compiled:
    """How the rubric at `path` stands to its instruction files. While it has `problems`, it is not overwritten."""

    path: str
    stale: tuple[str, ...]
    problems: tuple[Problem, ...]
    skipped: tuple[Problem, ...]
    saved: bool


@dataclass(frozen=True, kw_only=True)
class Grant:
    """A power that a repository's file asks for, as one line for the user. It is withheld until they agree."""

    text: str
    trusted: bool = False


@dataclass(frozen=True, kw_only=True)
class Section:
    """The verdicts of one moment."""

    phase: Moment
    files: tuple[str, ...]
    verdicts: tuple[Verdict, ...]
    unchecked: tuple[Unchecked, ...]


@dataclass(frozen=True, kw_only=True)
class Report:
    """The result of a check outside any session. `rules` are those that a verdict outside the clear band names."""

    root: str | None
    sections: tuple[Section, ...]
    rules: tuple[Rule, ...]
    problems: tuple[Problem, ...]
    spend_usd: float
    usage: Usage | None = None

    @property
    def verdicts(self) -> list[Verdict]:
        """Every verdict, in every band."""
        return [verdict for section in self.sections for verdict in section.verdicts]

    @property
    def broken(self) -> list[Verdict]:
        """The verdicts on which an agent would have to act."""
        return [verdict for verdict in self.verdicts if verdict.band == "act"]

    @property
    def unchecked(self) -> list[Unchecked]:
        """The checks that did not run."""
        return [unchecked for section in self.sections for unchecked in section.unchecked]


@dataclass(frozen=True, kw_only=True)
class Decision:
    """What must happen after an action, with text for the agent's model and for the person."""

    effect: Literal["proceed", "ask", "deny", "repair", "escalate"]
    to_agent: str | None
    to_user: str | None
    verdicts: tuple[Verdict, ...]
    unchecked: tuple[Unchecked, ...]


@dataclass(frozen=True, kw_only=True)
class Softened:
    """Why a broken rule did not hold up the agent. In the band `flag` the user was still told."""

    rule_id: str
    stage: str
    reason: str
    band: Literal["clear", "flag", "act"]
    file: str | None = None
    line: int | None = None


@dataclass(frozen=True, kw_only=True)
class Event:
    """One entry of the log. Which fields are set depends on its kind."""

    kind: str
    at: str = ""
    phase: Moment | None = None
    session_id: str | None = None
    prompt_id: str | None = None
    files: tuple[str, ...] = ()
    rules: int | None = None
    rule_ids: tuple[str, ...] = ()
    latency_ms: float | None = None
    model_latency_ms: float | None = None
    usage: Usage | None = None
    verdicts: tuple[Verdict, ...] = ()
    softened: tuple[Softened, ...] = ()
    blocked: bool | None = None
    reason: str | None = None
    code: str | None = None
    message: str | None = None
    sources: tuple[str, ...] = ()


class Log(NamedTuple):
    """The logged events, oldest first, and the number of lines that could not be read."""

    events: tuple[Event, ...]
    unreadable: int
