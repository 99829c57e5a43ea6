from collections.abc import Iterable

from ._actions import Action, Change, Lift, Path
from ._callbacks import Reader
from ._dispatch import in_thread
from ._engine import Engine, Layer, Mode, Phase
from ._json import Payload
from ._results import Compiled, Decision, Event, Grant, Log, Problem, ReadingRequest, Report, Revision, Rule


class AsyncEngine:
    """An engine's methods for asyncio. Its `async` callbacks run on the caller's loop.

    A call that is cancelled still runs to its end in the background.
    """

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    async def rules(self) -> tuple[Rule, ...]:
        """See `Engine.rules`."""
        return await in_thread(self._engine.rules)

    async def check(self, change: Change) -> Report:
        """See `Engine.check`."""
        return await in_thread(lambda: self._engine.check(change))

    async def review(self, changes: Iterable[Change], *, task: str | None = None, only: Phase | None = None) -> Report:
        """See `Engine.review`."""
        return await in_thread(lambda: self._engine.review(changes, task=task, only=only))

    async def patch(self, diff: str, *, task: str | None = None, only: Phase | None = None) -> Report:
        """See `Engine.patch`."""
        return await in_thread(lambda: self._engine.patch(diff, task=task, only=only))

    async def uncommitted(self, *paths: Path, task: str | None = None, only: Phase | None = None) -> Report:
        """See `Engine.uncommitted`."""
        return await in_thread(lambda: self._engine.uncommitted(*paths, task=task, only=only))

    async def staged(self, *paths: Path, task: str | None = None, only: Phase | None = None) -> Report:
        """See `Engine.staged`."""
        return await in_thread(lambda: self._engine.staged(*paths, task=task, only=only))

    async def since(self, base: str, *paths: Path, task: str | None = None, only: Phase | None = None) -> Report:
        """See `Engine.since`."""
        return await in_thread(lambda: self._engine.since(base, *paths, task=task, only=only))

    async def check_message(self, message: str) -> Report:
        """See `Engine.check_message`."""
        return await in_thread(lambda: self._engine.check_message(message))

    async def check_command(self, line: str, folder: Path = "") -> Report:
        """See `Engine.check_command`."""
        return await in_thread(lambda: self._engine.check_command(line, folder))

    async def handle(self, action: Action) -> Decision:
        """See `Engine.handle`."""
        return await in_thread(lambda: self._engine.handle(action))

    async def handle_hook(self, host: str, payload: Payload) -> str | None:
        """See `Engine.handle_hook`."""
        return await in_thread(lambda: self._engine.handle_hook(host, payload))

    async def lift(self, lift: Lift) -> None:
        """See `Engine.lift`."""
        await in_thread(lambda: self._engine.lift(lift))

    async def lift_for(self, session: str, lift: Lift) -> None:
        """See `Engine.lift_for`."""
        await in_thread(lambda: self._engine.lift_for(session, lift))

    async def switch_mode(self, mode: Mode) -> None:
        """See `Engine.switch_mode`."""
        await in_thread(lambda: self._engine.switch_mode(mode))

    async def grants(self) -> tuple[Grant, ...]:
        """See `Engine.grants`."""
        return await in_thread(self._engine.grants)

    async def trust(self, grants: Iterable[Grant]) -> None:
        """See `Engine.trust`."""
        await in_thread(lambda: self._engine.trust(grants))

    async def events(self) -> Log:
        """See `Engine.events`."""
        return await in_thread(self._engine.events)

    async def log(self, event: Event) -> None:
        """See `Engine.log`."""
        await in_thread(lambda: self._engine.log(event))

    async def adopt_repository(self) -> None:
        """See `Engine.adopt_repository`."""
        await in_thread(self._engine.adopt_repository)

    async def read_with(self, reader: Reader | str, layer: Layer | None = None, *, timeout: float = 900) -> Revision:
        """See `Engine.read_with`."""
        return await in_thread(lambda: self._engine.read_with(reader, layer, timeout=timeout))

    async def requests(self, layer: Layer | None = None) -> tuple[ReadingRequest, ...]:
        """See `Engine.requests`."""
        return await in_thread(lambda: self._engine.requests(layer))

    async def answer(self, reply: str, layer: Layer | None = None) -> Revision:
        """See `Engine.answer`."""
        return await in_thread(lambda: self._engine.answer(reply, layer))

    async def rubric(self, layer: Layer | None = None) -> str:
        """See `Engine.rubric`."""
        return await in_thread(lambda: self._engine.rubric(layer))

    async def compile(self, layer: Layer | None = None, *, save: bool = False) -> Compiled:
        """See `Engine.compile`."""
        return await in_thread(lambda: self._engine.compile(layer, save=save))

    async def prove(self, layer: Layer | None = None) -> tuple[Problem, ...]:
        """See `Engine.prove`."""
        return await in_thread(lambda: self._engine.prove(layer))

    async def plain_words(self, rule_id: str) -> str:
        """See `Engine.plain_words`."""
        return await in_thread(lambda: self._engine.plain_words(rule_id))
