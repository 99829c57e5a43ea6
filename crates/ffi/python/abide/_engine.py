import asyncio
import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Any, Literal, TypeVar

from . import _callbacks, _native
from ._actions import Action, Change, Lift, Path
from ._callbacks import LOOP, Approver, Callbacks, EventSink, Judge
from ._errors import InvalidError
from ._json import checked, dump, key_of, load
from ._results import Decision, ReadingRequest, Report, Revision, Rule

T = TypeVar("T")
Phase = Literal["edit", "turn"]
Layer = Literal["repository", "global", "personal", "given"]

# A first reading, the rest of replies that were cut off, and the repairs.
MAX_ROUNDS = 6


class Engine:
    """The pipeline from an agent's action to a decision. Threads may share one, and it releases the GIL.

    It reads nothing that it is not given here, the environment included.

    directory: work on the git repository that holds this folder, by its instruction files and its rubric.
    instructions: instruction texts by path, such as {"AGENTS.md": "..."}.
    rubric, permissions: the text of such a file, or the JSON in it. `permissions={}` turns approvals on.
    home: also apply the global instruction files in this home directory.
    state: keep sessions in this folder, not in memory.
    environment: the variables with a model's settings, such as `os.environ`. Without it, nothing is ever sent.
    observe: judge and log, but never refuse or send back.
    edit_timeout, turn_timeout: the seconds that the judges may take; by default 8 and 15.
    approval_timeout: the seconds that the approver may take before the call is refused.
    judge: decides the rules whose type of check is in `judge_types`. If it raises, they are reported as unchecked.
    approver: puts a question to a person, or returns None if nobody is there. If it raises, the call is denied.
    event_sink: gets each event as it is logged. It must not call the engine.
    """

    def __init__(
        self,
        *,
        directory: Path | None = None,
        instructions: Mapping[str, str] | None = None,
        rubric: str | Mapping[str, Any] | None = None,
        permissions: str | Mapping[str, Any] | None = None,
        home: Path | None = None,
        state: Path | None = None,
        environment: Mapping[str, str] | None = None,
        observe: bool = False,
        edit_timeout: float | None = None,
        turn_timeout: float | None = None,
        approval_timeout: float = 240,
        judge: Judge | None = None,
        judge_types: Sequence[str] = ("model",),
        approver: Approver | None = None,
        event_sink: EventSink | None = None,
    ) -> None:
        options = {
            "directory": directory,
            "instructions": instructions,
            "rubric": rubric,
            "permissions": permissions,
            "home": home,
            "state": state,
            "environment": environment,
            "observe": observe,
            "edit_timeout_ms": _milliseconds("edit_timeout", edit_timeout),
            "turn_timeout_ms": _milliseconds("turn_timeout", turn_timeout),
            "approval_timeout_ms": _milliseconds("approval_timeout", approval_timeout),
            "judge_types": judge_types,
        }
        self._callbacks = Callbacks(judge, approver, event_sink, approval_timeout)
        self._native = _native.Engine(
            dump({key_of(name): value for name, value in options.items() if value is not None}),
            None if judge is None else _callbacks.judge,
            None if approver is None else _callbacks.approver,
            None if event_sink is None else _callbacks.event_sink,
        )

    def rules(self) -> tuple[Rule, ...]:
        """The rules in force."""
        with self._callbacks.active():
            return load(tuple[Rule, ...], self._native.rules())

    def check(self, change: Change) -> Report:
        """Judges one change by the rules that apply after an edit."""
        with self._callbacks.active():
            return load(Report, self._native.check(dump(change)))

    def review(self, changes: Iterable[Change], *, task: str | None = None, only: Phase | None = None) -> Report:
        """Judges changes together, as one turn's work on `task`. Code that only moves between them is clear."""
        with self._callbacks.active():
            return load(Report, self._native.review(dump({"changes": changes, "task": task, "only": only})))

    def check_command(self, line: str, folder: Path = "") -> Report:
        """Judges a shell line that would start in `folder`, counted from the repository's root. Nothing is run."""
        with self._callbacks.active():
            return load(Report, self._native.check_command(checked(line), checked(os.fspath(folder))))

    def handle(self, action: Action) -> Decision:
        """Decides what follows from one action of an agent."""
        with self._callbacks.active():
            return load(Decision, self._native.handle(dump(action)))

    def lift(self, lift: Lift) -> None:
        """Carries out the user's order. Never call this on the agent's word."""
        with self._callbacks.active():
            self._native.lift(dump(lift))

    def read(self, model: Callable[[str], str], layer: Layer | None = None) -> list[Revision]:
        """Has `model`, a function from text to text, read all that is unread and mend what fails its proof.

        The layer is the repository's rules or, with no directory, the given texts'. If `model` raises, what was read is
        kept, and the next call goes on from there.
        """
        asked: set[str] = set()
        revisions = []
        for _ in range(MAX_ROUNDS):
            due = [request.text for request in self.requests(layer) if request.text not in asked]
            asked.update(due)
            revisions += [self.answer(model(text), layer) for text in due]
        return revisions

    def requests(self, layer: Layer | None = None) -> tuple[ReadingRequest, ...]:
        """The requests that are due for a model; none when all is read. Nothing is changed."""
        return load(tuple[ReadingRequest, ...], self._native.requests(layer))

    def answer(self, reply: str, layer: Layer | None = None) -> Revision:
        """Proves and stores a model's reply to a request, as it came."""
        return load(Revision, self._native.answer(checked(reply), layer))

    def rubric(self, layer: Layer | None = None) -> str:
        """The text of a layer's rubric. That of the given texts can be passed to a later engine with them."""
        return self._native.rubric(layer)


class AsyncEngine:
    """An engine's methods for asyncio. Its `async` callbacks run on the caller's loop.

    A call that is cancelled still runs to its end in the background.
    """

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    async def rules(self) -> tuple[Rule, ...]:
        """See `Engine.rules`."""
        return await _in_thread(self._engine.rules)

    async def check(self, change: Change) -> Report:
        """See `Engine.check`."""
        return await _in_thread(lambda: self._engine.check(change))

    async def review(self, changes: Iterable[Change], *, task: str | None = None, only: Phase | None = None) -> Report:
        """See `Engine.review`."""
        return await _in_thread(lambda: self._engine.review(changes, task=task, only=only))

    async def check_command(self, line: str, folder: Path = "") -> Report:
        """See `Engine.check_command`."""
        return await _in_thread(lambda: self._engine.check_command(line, folder))

    async def handle(self, action: Action) -> Decision:
        """See `Engine.handle`."""
        return await _in_thread(lambda: self._engine.handle(action))

    async def lift(self, lift: Lift) -> None:
        """See `Engine.lift`."""
        await _in_thread(lambda: self._engine.lift(lift))

    async def requests(self, layer: Layer | None = None) -> tuple[ReadingRequest, ...]:
        """See `Engine.requests`."""
        return await _in_thread(lambda: self._engine.requests(layer))

    async def answer(self, reply: str, layer: Layer | None = None) -> Revision:
        """See `Engine.answer`."""
        return await _in_thread(lambda: self._engine.answer(reply, layer))

    async def rubric(self, layer: Layer | None = None) -> str:
        """See `Engine.rubric`."""
        return await _in_thread(lambda: self._engine.rubric(layer))


async def _in_thread(work: Callable[[], T]) -> T:
    """Not in the loop's own pool, which calls that wait for a person could fill while their callbacks need it."""
    loop, context, thread = asyncio.get_running_loop(), copy_context(), ThreadPoolExecutor(1, "abide")
    context.run(LOOP.set, loop)
    try:
        return await loop.run_in_executor(thread, context.run, work)
    finally:
        thread.shutdown(wait=False)


def _milliseconds(name: str, seconds: float | None) -> int | None:
    if seconds is not None and not 0 <= seconds <= 30 * 24 * 3600:
        raise InvalidError(f"{name}: {seconds} is not between 0 seconds and 30 days")
    return None if seconds is None else math.ceil(seconds * 1000)
