"""Abide as hooks of the Claude Agent SDK: `ClaudeAgentOptions(hooks=Guard(engine).hooks())`."""

import json
from collections.abc import Mapping
from typing import Any, cast

from .._actions import Agent, Call, Done, Outcome
from .._dispatch import in_thread
from ._adapter import Adapter, Seat, needing
from ._tools import outcome_of, text_of

with needing("claude"):
    from claude_agent_sdk import HookContext, HookInput, HookJSONOutput, HookMatcher
    from claude_agent_sdk.types import HookEvent

__all__ = ["Guard"]

_EVENTS: tuple[HookEvent, ...] = (
    "UserPromptSubmit",
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "SubagentStart",
    "SubagentStop",
    "Stop",
)

# A host that gives up on a hook runs the call, so this leaves room for two waits on a person.
_TIMEOUT_SECONDS = 600

# Their payloads do not hold what they write.
_UNSEEN = ("Bash", "Monitor", "NotebookEdit", "PowerShell")


class Guard(Adapter):
    """Claude Code's own tools are known. In `tools`, one of an MCP server is `mcp__SERVER__TOOL`.

    The SDK has no hook for a session's end, so call `end` with its id. For Claude Code's own tools, it is
    `ABIDE_UNATTENDED=0` in the engine's `environment` that says that a person is there, whom `can_use_tool` asks.
    """

    def hooks(self) -> dict[HookEvent, list[HookMatcher]]:
        """The value for `ClaudeAgentOptions.hooks`. Append your own matchers to its lists."""
        return {event: [HookMatcher(hooks=[self._hook], timeout=_TIMEOUT_SECONDS)] for event in _EVENTS}

    async def _hook(self, payload: HookInput, _call: str | None, _context: HookContext) -> HookJSONOutput:
        return cast(HookJSONOutput, await in_thread(lambda: self._reply(payload)))

    def _reply(self, payload: Mapping[str, Any]) -> dict[str, Any]:
        session, tool = payload["session_id"], payload.get("tool_name", "")
        if tool in self._tools:
            return self._reply_for_own_tool(payload)
        reply: dict[str, Any] = json.loads(self.engine.handle_hook("claude", payload) or "{}")
        if note := reply.get("systemMessage"):
            self._notify(session, note)
        if payload["hook_event_name"] != "PreToolUse" and (tool in _UNSEEN or tool.startswith("mcp__")):
            self._mention_unseen(session, tool, is_known=tool in _UNSEEN)
        return reply

    def _reply_for_own_tool(self, payload: Mapping[str, Any]) -> dict[str, Any]:
        event = payload["hook_event_name"]
        agent = Agent(payload["agent_id"], payload.get("agent_type", "")) if payload.get("agent_id") else None
        seat = Seat(payload["session_id"], agent, self._cwd or payload["cwd"], payload.get("permission_mode") == "plan")
        call = self._describe(payload["tool_use_id"], payload["tool_name"], payload["tool_input"])
        if event == "PreToolUse":
            decision = self._tell(seat, Call(call))
        elif event == "PostToolUse":
            decision = self._tell(seat, Done(call, outcome_of(call.operation, text_of(payload["tool_response"]))))
        else:
            decision = self._tell(seat, Done(call, Outcome(1, payload["error"])))

        if decision.effect == "repair":
            return {"decision": "block", "reason": decision.to_agent}
        said = {"additionalContext": decision.to_agent}
        if decision.effect == "deny":
            said = {"permissionDecision": "deny", "permissionDecisionReason": decision.to_agent}
        return {"hookSpecificOutput": {"hookEventName": event, **said}} if any(said.values()) else {}
