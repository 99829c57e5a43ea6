"""Abide as middleware of LangChain: `create_agent(model, tools, middleware=[Guard(engine)])`."""

import dataclasses
import uuid
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Annotated, Any

from .._actions import Agent, AgentStart, Notification, Outcome, Prompt, Shell, Step, ToolCall
from .._dispatch import in_thread
from .._errors import InvalidError
from ._adapter import Adapter, Seat, needing
from ._tools import outcome_of, text_of

with needing("langchain"):
    from langchain.agents.middleware import AgentMiddleware, AgentState, hook_config
    from langchain.agents.middleware.types import PrivateStateAttr
    from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
    from langgraph.config import get_config
    from langgraph.prebuilt.tool_node import ToolCallRequest
    from langgraph.runtime import Runtime
    from langgraph.types import Command
    from typing_extensions import NotRequired

__all__ = ["Guard"]

_Result = ToolMessage | Command[Any]

# The mark on our own messages, which are never the user's word.
_OURS = "abide"

# While a tool runs: its session. An agent that it starts is a subagent, whose prompt a model wrote.
_CALLER: ContextVar[str | None] = ContextVar("abide.caller", default=None)


class _State(AgentState[Any]):
    abide_session: NotRequired[Annotated[str, PrivateStateAttr]]
    abide_subagent: NotRequired[Annotated[str | None, PrivateStateAttr]]


class Guard(Adapter, AgentMiddleware[_State, Any]):
    """A session is a `thread_id`; call `end` when it is over. A run without one is a session by itself.

    List it last, so that it sees each call as the other middleware leave it. In a graph of your own, give
    `wrap_tool_call` and `awrap_tool_call` to the `ToolNode`, and call `prompt` and `stop` with the `thread_id`.
    """

    state_schema = _State

    def before_agent(self, state: _State, runtime: Runtime[Any]) -> dict[str, Any]:
        caller = _CALLER.get()
        update: dict[str, Any] = {
            "abide_session": caller or _thread() or str(uuid.uuid4()),
            "abide_subagent": str(uuid.uuid4()) if caller else None,
        }
        step: Step = AgentStart() if caller else Notification()
        for last in [] if caller else state["messages"][-1:]:
            if isinstance(last, HumanMessage) and _OURS not in last.additional_kwargs:
                step = Prompt(last.text)
        if note := self._tell(_seat(update), step).to_agent:
            update["messages"] = [_message(note)]
        return update

    async def abefore_agent(self, state: _State, runtime: Runtime[Any]) -> dict[str, Any]:
        return await in_thread(lambda: self.before_agent(state, runtime))

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], _Result]) -> _Result:
        seat, call = self._call_of(request)
        with _calling(seat):
            return self._around(seat, call, lambda: handler(request), *_handling(call))

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[_Result]]
    ) -> _Result:
        seat, call = self._call_of(request)
        with _calling(seat):
            return await self._around_async(seat, call, lambda: handler(request), *_handling(call))

    @hook_config(can_jump_to=["model"])
    def after_agent(self, state: _State, runtime: Runtime[Any]) -> dict[str, Any] | None:
        seat = _seat(state)
        said = next((it.text for it in reversed(state["messages"]) if isinstance(it, AIMessage)), "")
        if repair := self._stop(seat, said):
            return {"messages": [_message(repair)], "jump_to": "model"}
        if seat.agent is None and seat.session != _thread():
            self.end(seat.session)
        return None

    @hook_config(can_jump_to=["model"])
    async def aafter_agent(self, state: _State, runtime: Runtime[Any]) -> dict[str, Any] | None:
        return await in_thread(lambda: self.after_agent(state, runtime))

    def _call_of(self, request: ToolCallRequest) -> tuple[Seat, ToolCall]:
        asked = request.tool_call
        seat = _seat(request.state if isinstance(request.state, Mapping) else {})
        return seat, self._describe(asked["id"] or "", asked["name"], asked["args"])


def _thread() -> str | None:
    thread = get_config().get("configurable", {}).get("thread_id")
    return None if thread is None else str(thread)


def _seat(state: Mapping[str, Any]) -> Seat:
    session, subagent = state.get("abide_session") or _thread(), state.get("abide_subagent")
    if session is None:
        raise InvalidError("a graph of your own needs a `thread_id` in its config, which keeps its sessions apart")
    return Seat(session, Agent(subagent, "subagent") if subagent else None)


@contextmanager
def _calling(seat: Seat) -> Iterator[None]:
    token = _CALLER.set(seat.session)
    try:
        yield
    finally:
        _CALLER.reset(token)


def _message(text: str) -> HumanMessage:
    return HumanMessage(text, additional_kwargs={_OURS: True})


def _handling(
    call: ToolCall,
) -> tuple[Callable[[str], _Result], Callable[[_Result, str], _Result], Callable[[_Result], object]]:
    """How a call is refused, how its result is added to, and how that is read."""

    def messages(result: _Result) -> list[Any]:
        if isinstance(result, Command):
            update = result.update.get("messages") if isinstance(result.update, Mapping) else None
            return update if isinstance(update, list) else []
        return [result]

    def is_reply(message: object) -> bool:
        return isinstance(message, ToolMessage) and message.tool_call_id == call.id

    def refusal(text: str) -> _Result:
        return ToolMessage(text, tool_call_id=call.id, name=call.tool, status="error")

    def amend(result: _Result, note: str) -> _Result:
        if isinstance(result, ToolMessage):
            old = result.content
            new = f"{old}\n\n{note}" if isinstance(old, str) else [*old, {"type": "text", "text": note}]
            return result.model_copy(update={"content": new})
        if not isinstance(result, Command) or not any(map(is_reply, messages(result))):
            return result
        amended = [amend(it, note) if is_reply(it) else it for it in messages(result)]
        return dataclasses.replace(result, update={**(result.update or {}), "messages": amended})

    def told(result: _Result) -> object:
        reply = next(filter(is_reply, messages(result)), None)
        if reply is None:
            return ""
        output = text_of(reply.content)
        if (
            isinstance(call.operation, Shell)
            and (status := outcome_of(call.operation, reply.artifact).status) is not None
        ):
            return Outcome(status, output)
        return Outcome(1, output) if reply.status == "error" else output

    return refusal, amend, told
