"""Abide around a run of OpenAI Agents: `await Guard(engine).run(agent, "Fix it.")`."""

import copy
import dataclasses
import functools
import inspect
import json
import re
import uuid
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextvars import ContextVar
from typing import Any, TypeVar

from .._actions import Edit, FileEdit, Notification, Outcome, Prompt, Step, ToolCall, Unknown
from .._dispatch import in_thread
from .._errors import InvalidError
from ._adapter import Adapter, Seat, needing, tool_call
from ._tools import shell, text_of

with needing("openai-agents"):
    import agents
    from agents import Agent, ApplyPatchOperation, ApplyPatchResult, Handoff, RunContextWrapper, RunResult, Tool
    from agents.tool_context import ToolContext

__all__ = ["Guard"]

_T = TypeVar("_T")
_Input = str | list[agents.TResponseInputItem] | agents.RunState[Any]

# How the id of a session starts that lasts for one run.
_UNNAMED = "abide-run-"

# While a tool runs: who called it.
_CALLER: ContextVar[Seat | None] = ContextVar("abide.caller", default=None)


class Guard(Adapter):
    """Follows an agent's function, MCP, shell and patch tools, and those of the agents that it hands off to.

    Make a tool of an agent with `guard.wrap(agent).as_tool(...)`. A tool's own `timeout` includes the checks.
    """

    async def run(
        self, agent: Agent[Any], input: _Input, *, session_id: str | None = None, **options: Any
    ) -> RunResult:
        """`Runner.run` with its `options`, which runs the agent again for as long as its stop is refused.

        `session_id` is by default that of the `session` or the `conversation_id`; call `end` when it is over. Without
        any, the run is a session by itself. Restore a `RunState` with the agent from `wrap`. The result is the last
        run's, with the usage of all.
        """
        named = session_id or getattr(options.get("session"), "session_id", None) or options.get("conversation_id")
        seat, is_over = Seat(named or f"{_UNNAMED}{uuid.uuid4()}"), True
        try:
            result = await self._turn(seat, self.wrap(agent, seat.session), input, options)
            seat, is_over = getattr(result.last_agent, "_abide_seat", None) or seat, not result.interruptions
            return result
        finally:
            if is_over and seat.session.startswith(_UNNAMED):
                await in_thread(lambda: self.end(seat.session))

    def wrap(self, agent: Agent[_T], session_id: str | None = None) -> Agent[_T]:
        """A copy of `agent` whose tools are followed. For `run_streamed`, call `prompt` and `stop` around it.

        With no `session_id`, it works in the session of the tool that runs it.
        """
        return self._wrap(agent, None if session_id is None else Seat(session_id), {})

    async def _turn(self, seat: Seat, agent: Agent[Any], input: _Input, options: dict[str, Any]) -> RunResult:
        if not isinstance(input, agents.RunState):
            items = agents.ItemHelpers.input_to_new_input_list(input)
            last: Any = items[-1] if items else {}
            step: Step = Prompt(text_of(last["content"])) if last.get("role") == "user" else Notification()
            if note := (await in_thread(lambda: self._tell(seat, step))).to_agent:
                input = [*items, {"role": "developer", "content": note}]
        spent = agents.Usage()
        while True:
            result = await agents.Runner.run(agent, input, **options)
            result.context_wrapper.usage.add(spent)
            spent = result.context_wrapper.usage
            agent = result.last_agent
            # A run that is resumed goes on with its own agents, and so in their session.
            seat = getattr(agent, "_abide_seat", None) or seat
            if not hasattr(agent, "_abide_seat"):
                self._notify(
                    seat.session, "Abide: No call was checked: restore a `RunState` with an agent from `wrap`."
                )
            if result.interruptions:
                return result
            repair = await in_thread(functools.partial(self._stop, seat, str(result.final_output or "")))
            if repair is None:
                return result
            is_chained = options.get("previous_response_id") or options.get("auto_previous_response_id")
            is_kept = is_chained or options.get("session") is not None or options.get("conversation_id")
            input = [*([] if is_kept else result.to_input_list()), {"role": "user", "content": repair}]
            options = options | {"context": result.context_wrapper.context}
            if is_chained:
                options["previous_response_id"] = result.last_response_id

    def _wrap(self, agent: Agent[Any], seat: Seat | None, done: dict[int, tuple[object, Agent[Any]]]) -> Agent[Any]:
        """MCP servers and sandboxes add their tools late, to clones. Only a subclass sees all of them."""
        if id(agent) in done:
            return done[id(agent)][1]
        base = getattr(agent, "_abide_base", type(agent))

        async def get_all_tools(own: Agent[Any], run_context: RunContextWrapper[Any]) -> list[Tool]:
            if (own_seat := seat or _CALLER.get()) is None:
                raise InvalidError("`wrap` needs a `session_id`, unless a tool that is followed runs the agent")
            return [self._wrap_tool(tool, own_seat) for tool in await base.get_all_tools(own, run_context)]

        def wrap_handoff(handoff: Handoff[Any, Any]) -> Handoff[Any, Any]:
            invoke = getattr(handoff.on_invoke_handoff, "__wrapped__", handoff.on_invoke_handoff)

            @functools.wraps(invoke)
            async def on_invoke(context: RunContextWrapper[Any], arguments: str) -> Agent[Any]:
                return self._wrap(await invoke(context, arguments), seat, done)

            handoff = copy.copy(handoff)
            handoff.on_invoke_handoff = on_invoke
            return handoff

        wrapped = copy.copy(agent)
        members = {"get_all_tools": get_all_tools, "_abide_base": base, "_abide_seat": seat}
        wrapped.__class__ = type(base.__name__, (base,), members)
        done[id(agent)] = (agent, wrapped)
        wrapped.handoffs = [
            wrap_handoff(it) if isinstance(it, Handoff) else self._wrap(it, seat, done) for it in agent.handoffs
        ]
        return wrapped

    def _wrap_tool(self, tool: Tool, seat: Seat) -> Tool:
        if (inner := getattr(tool, "_agent_instance", None)) and not hasattr(inner, "_abide_seat"):
            text = f"Abide: The calls of the agent {inner.name} are not checked. Make its tool from `wrap(agent)`."
            self._notify_once(seat.session, text)
        if isinstance(tool, agents.FunctionTool | agents.CustomTool):
            tool = copy.copy(tool)
            tool.on_invoke_tool = self._invoker(tool, seat)
        elif isinstance(tool, agents.ShellTool) and tool.executor or isinstance(tool, agents.LocalShellTool):
            tool = copy.copy(tool)
            tool.executor = self._executor(tool.name, tool.executor, seat)
        elif isinstance(tool, agents.ApplyPatchTool):
            tool = copy.copy(tool)
            tool.editor = _Editor(self, seat, tool.name, tool.editor)
        elif isinstance(
            tool, agents.ShellTool | agents.CodeInterpreterTool | agents.ComputerTool | agents.HostedMCPTool
        ):
            self._notify_once(seat.session, f"Abide: What the tool {tool.name} does is not checked: it runs elsewhere.")
        return tool

    def _invoker(self, tool: agents.FunctionTool | agents.CustomTool, seat: Seat) -> Callable[..., Awaitable[Any]]:
        invoke = tool.on_invoke_tool

        async def on_invoke(context: ToolContext[Any], arguments: str) -> Any:
            call = self._describe_text(context.tool_call_id, tool, arguments)
            token = _CALLER.set(seat)
            try:
                return await self._around_async(seat, call, lambda: _awaited(invoke(context, arguments)), str, _amended)
            finally:
                _CALLER.reset(token)

        return on_invoke

    def _describe_text(self, id: str, tool: agents.FunctionTool | agents.CustomTool, text: str) -> ToolCall:
        """A custom tool takes free text, which a function in `tools` gets as `input`."""
        try:
            # A sandbox's `apply_patch` has this.
            if parse := getattr(tool, "parse_custom_input", None):
                return tool_call(id, tool.name, _patch(parse(text)))
            arguments = json.loads(text or "{}") if isinstance(tool, agents.FunctionTool) else {"input": text}
        except ValueError:
            return tool_call(id, tool.name, Unknown(), text)
        return self._describe(id, tool.name, arguments)

    def _executor(self, name: str, execute: Any, seat: Seat) -> Callable[..., Awaitable[Any]]:
        async def executor(request: Any) -> Any:
            action = request.data.action
            if isinstance(request, agents.LocalShellCommandRequest):
                operation = shell({"command": action.command, "cwd": action.working_directory})
                refusal: Callable[[str], Any] = str
            else:
                operation, refusal = shell({"commands": action.commands}), _failed_shell
            call = tool_call(request.data.call_id, name, operation)
            return await self._around_async(seat, call, lambda: _awaited(execute(request)), refusal, _before, _exit)

        return executor


class _Editor:
    def __init__(self, guard: Guard, seat: Seat, name: str, editor: agents.ApplyPatchEditor) -> None:
        self._guard, self._seat, self._name, self._editor = guard, seat, name, editor

    async def _apply(self, operation: ApplyPatchOperation) -> ApplyPatchResult:
        async def run() -> ApplyPatchResult:
            result = await _awaited(getattr(self._editor, operation.type)(operation))
            if isinstance(result, Mapping):
                return ApplyPatchResult(result.get("status"), result.get("output"))
            return result if isinstance(result, ApplyPatchResult) else ApplyPatchResult(output=result)

        return await self._guard._around_async(
            self._seat,
            tool_call(operation.call_id or str(uuid.uuid4()), self._name, _patch([operation])),
            run,
            lambda text: ApplyPatchResult("failed", text),
            lambda result, note: ApplyPatchResult(result.status, f"{result.output or ''}\n\n{note}".lstrip()),
            lambda result: Outcome(int(result.status == "failed")),
        )

    create_file = update_file = delete_file = _apply


def _patch(operations: Iterable[ApplyPatchOperation]) -> Edit:
    files = []
    for it in operations:
        if it.type == "create_file":
            files.append(FileEdit(it.path, after=_side(it.diff or "", "+")))
        elif it.type == "delete_file":
            files.append(FileEdit(it.path, deletes=True))
        elif it.move_to and it.move_to != it.path:
            files += [FileEdit(it.path, deletes=True), FileEdit(it.move_to)]
        else:
            hunks = [
                (_side(hunk, "-"), _side(hunk, "+"))
                for hunk in re.split(r"^@@.*\n?", it.diff or "", flags=re.MULTILINE)
            ]
            files.append(FileEdit(it.path, replacements=[hunk for hunk in hunks if any(hunk)]))
    return Edit(files)


def _side(hunk: str, sign: str) -> str:
    """A hunk's old or new text."""
    return "".join(f"{line[1:]}\n" for line in hunk.splitlines() if line[:1] in ("", " ", sign))


async def _awaited(result: Any) -> Any:
    return await result if inspect.isawaitable(result) else result


def _amended(result: Any, note: str) -> Any:
    parts = result if isinstance(result, list) else [result]
    kinds = agents.ToolOutputText | agents.ToolOutputImage | agents.ToolOutputFileContent
    if all(
        isinstance(it, kinds) or (isinstance(it, dict) and it.get("type") in ("text", "image", "file")) for it in parts
    ):
        return [*parts, agents.ToolOutputText(text=note)]
    return f"{result}\n\n{note}"


def _failed_shell(text: str) -> agents.ShellResult:
    return agents.ShellResult([agents.ShellCommandOutput(stderr=text, outcome=agents.ShellCallOutcome("exit", 1))])


def _before(result: Any, note: str) -> Any:
    """A shell's output is cut at the end, so the note goes first."""
    if not isinstance(result, agents.ShellResult):
        return f"{note}\n\n{result}"
    first, *rest = result.output or [agents.ShellCommandOutput()]
    return dataclasses.replace(result, output=[dataclasses.replace(first, stdout=f"{note}\n\n{first.stdout}"), *rest])


def _exit(result: Any) -> object:
    if not isinstance(result, agents.ShellResult):
        return result
    statuses = [it.exit_code for it in result.output]
    status = next((it for it in statuses if it != 0), 0 if statuses else None)
    return Outcome(status, "\n".join(it.stdout + it.stderr for it in result.output))
