"""What the adapters share: telling the engine of a session, and the author of what the user should hear."""

import json
import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from .._actions import (
    Action,
    Agent,
    Call,
    Done,
    Operation,
    Outcome,
    Path,
    Prompt,
    SessionEnd,
    Shell,
    Step,
    Stop,
    ToolCall,
    Unknown,
)
from .._dispatch import in_thread
from .._engine import Engine
from .._results import Decision
from ._tools import Arguments, ToolMap, outcome_of, usual_operation

T = TypeVar("T")
Notify = Callable[[str, str], object]

REFUSED = "Abide: This call was refused."


@contextmanager
def needing(extra: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        hint = f"install abide-rules with its extra `{extra}`; in a checkout: pip install '.[{extra}]'"
        raise ImportError(f"{error}; {hint}", name=error.name) from error


def tool_call(id: str, name: str, operation: Operation, arguments: object = None) -> ToolCall:
    """Only an unknown tool's arguments are kept, as plain JSON."""
    if not isinstance(operation, Unknown):
        return ToolCall(id, operation, name)
    return ToolCall(id, operation, name, json.loads(json.dumps(arguments, default=str), parse_constant=str))


@dataclass(frozen=True)
class Seat:
    """Who acts, in which session, and where."""

    session: str
    agent: Agent | None = None
    cwd: Path | None = None
    planning: bool = False


class Adapter:
    """Follows any number of sessions on one engine.

    tools: for each of your own tools, by its name, a function from its arguments to what it does: `Shell`, `Edit` or
        `Read`. The usual shell and file tools are known.
    notify: gets a session's id and a text for its user, such as what was refused or could not be checked. It may be
        called on any thread. By default the text is a warning of the logger `abide`.
    cwd: the folder from which the tools' relative paths start, if not the repository's root.
    attended: a person follows the sessions, so the modes of approvals hold. The engine's approver asks them.
    """

    def __init__(
        self,
        engine: Engine,
        *,
        tools: ToolMap | None = None,
        notify: Notify | None = None,
        cwd: Path | None = None,
        attended: bool = False,
    ) -> None:
        self.engine = engine
        self._tools = dict(tools or {})
        self._notify = notify or (lambda session, text: logging.getLogger("abide").warning("%s [%s]", text, session))
        self._cwd = cwd
        self._attended = attended
        self._said: dict[str, set[str]] = {}

    def prompt(self, session: str, text: str) -> str | None:
        """Starts a turn with the user's own words. Add what it returns to the model's context."""
        return self._tell(Seat(session), Prompt(text)).to_agent

    def stop(self, session: str, message: str) -> str | None:
        """Judges the turn that ends with `message`. If it returns a text, run the agent again with that."""
        return self._stop(Seat(session), message)

    def end(self, session: str) -> None:
        """Frees what the engine keeps of a session."""
        self._tell(Seat(session), SessionEnd())
        self._said.pop(session, None)

    def _stop(self, seat: Seat, message: str) -> str | None:
        decision = self._tell(seat, Stop(message))
        return decision.to_agent if decision.effect == "repair" else None

    def _describe(self, id: str, name: str, arguments: Arguments) -> ToolCall:
        """If the author's function fails, as it may on a model's bad arguments, the call is an unknown tool's."""
        try:
            operation = self._tools[name](arguments) if name in self._tools else usual_operation(name, arguments)
        except Exception:
            logging.getLogger("abide").exception("the function for the tool %s failed", name)
            operation = Unknown()
        return tool_call(id, name, operation, arguments)

    def _around(
        self,
        seat: Seat,
        call: ToolCall,
        run: Callable[[], T],
        refusal: Callable[[str], T],
        amend: Callable[[T, str], T],
        told: Callable[[T], object] = lambda result: result,
    ) -> T:
        """Runs a tool unless it is refused, and has `amend` add what the model must hear. `told` reads its result."""
        before = self._tell(seat, Call(call))
        if before.effect != "proceed":
            return refusal(before.to_agent or REFUSED)
        try:
            result = run()
        except Exception:
            self._tell(seat, Done(call, Outcome(1)))
            raise
        note = self._after(seat, call, before, told(result))
        return amend(result, note) if note else result

    async def _around_async(
        self,
        seat: Seat,
        call: ToolCall,
        run: Callable[[], Awaitable[T]],
        refusal: Callable[[str], T],
        amend: Callable[[T, str], T],
        told: Callable[[T], object] = lambda result: result,
    ) -> T:
        before = await in_thread(lambda: self._tell(seat, Call(call)))
        if before.effect != "proceed":
            return refusal(before.to_agent or REFUSED)
        try:
            result = await run()
        except Exception:
            await in_thread(lambda: self._tell(seat, Done(call, Outcome(1))))
            raise
        note = await in_thread(lambda: self._after(seat, call, before, told(result)))
        return amend(result, note) if note else result

    def _after(self, seat: Seat, call: ToolCall, before: Decision, result: object) -> str:
        after = self._tell(seat, Done(call, outcome_of(call.operation, result)))
        return "\n\n".join(filter(None, [before.to_agent, after.to_agent]))

    def _tell(self, seat: Seat, step: Step) -> Decision:
        action = Action(
            seat.session,
            step,
            agent=seat.agent,
            cwd=seat.cwd or self._cwd,
            planning=seat.planning,
            attendance="watching" if self._attended else "absent",
        )
        decision = self.engine.handle(action)
        if decision.to_user:
            self._notify(seat.session, decision.to_user)
        for file, reason in dict.fromkeys((miss.file, miss.reason) for miss in decision.unchecked):
            if file:
                self._notify(seat.session, f"Abide: {file} was not checked in full: {reason}.")
            else:
                self._notify_once(seat.session, f"Abide: Some rules were not checked: {reason}.")
        if isinstance(step, Done) and isinstance(step.call.operation, Shell | Unknown):
            self._mention_unseen(seat.session, step.call.tool, is_known=isinstance(step.call.operation, Shell))
        return decision

    def _mention_unseen(self, session: str, tool: str, *, is_known: bool) -> None:
        """An engine on a directory finds at the stop what such a tool wrote. One in memory cannot."""
        if self.engine.root is None:
            mend = "" if is_known else ", or say in `tools` what it does"
            text = f"Abide: What the tool {tool} writes is not checked. Give the engine a `directory`{mend}."
            self._notify_once(session, text)

    def _notify_once(self, session: str, text: str) -> None:
        """For what may last all session."""
        if text not in (said := self._said.setdefault(session, set())):
            said.add(text)
            self._notify(session, text)
