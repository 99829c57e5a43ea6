"""A judge, an approver and an event sink that are written in Python."""

import asyncio
import inspect
import logging
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

from ._actions import Change
from ._json import dump, load
from ._results import Event, Moment, Rule, Unchecked, Usage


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

    def __post_init__(self) -> None:
        # The JSON also lists the refusal, which always applies.
        object.__setattr__(self, "answers", tuple(answer for answer in self.answers if isinstance(answer, str)))


Judge = Callable[[Docket], Judgment | Iterable[Finding] | Awaitable[Judgment | Iterable[Finding]]]
Approver = Callable[[Question], Answer | None | Awaitable[Answer | None]]
EventSink = Callable[[Event], object]


@dataclass(frozen=True)
class Callbacks:
    """The native engine holds none of these, so that the garbage collector sees every reference to them."""

    judge: Any
    approver: Any
    event_sink: Any
    approval_timeout: float | None

    @contextmanager
    def active(self) -> Iterator[None]:
        """The engine calls back on the caller's thread, where this makes them current."""
        exits: list[BaseException] = []
        token = _CURRENT.set((self, exits))
        try:
            yield
        finally:
            _CURRENT.reset(token)
        if exits:
            raise exits[0]


_CURRENT: ContextVar[tuple[Callbacks, list[BaseException]]] = ContextVar("abide.callbacks")
LOOP: ContextVar[asyncio.AbstractEventLoop | None] = ContextVar("abide.loop", default=None)


def judge(request: str) -> str:
    with _current() as callbacks:
        docket = load(Docket, request)
        result = _awaited(callbacks.judge(docket), docket.timeout_ms / 1000)
        return dump(result if isinstance(result, Judgment) else Judgment(list(result)))


def approver(request: str) -> str:
    with _current() as callbacks:
        answer = _awaited(callbacks.approver(load(Question, request)), callbacks.approval_timeout)
        return dump({"refuse": answer.note} if isinstance(answer, Refuse) else answer)


def event_sink(event: str) -> str:
    with _current() as callbacks:
        _awaited(callbacks.event_sink(load(Event, event)), None)
        return ""


@contextmanager
def _current() -> Iterator[Callbacks]:
    """The engine reports an error's text. Its traceback is logged, and Ctrl-C is raised again after the call."""
    callbacks, exits = _CURRENT.get()
    try:
        yield callbacks
    except (KeyboardInterrupt, SystemExit) as error:
        exits.append(error)
        raise
    except Exception:
        logging.getLogger("abide").exception("a callback failed")
        raise


def _awaited(result: Any, timeout: float | None) -> Any:
    if not inspect.isawaitable(result):
        return result

    async def within_time() -> Any:
        try:
            return await asyncio.wait_for(result, timeout)
        except asyncio.TimeoutError:
            raise TimeoutError("no answer came in time") from None

    loop = LOOP.get()
    return asyncio.run_coroutine_threadsafe(within_time(), loop).result() if loop else asyncio.run(within_time())
