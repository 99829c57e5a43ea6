"""Makes a coding agent keep the rules in its instruction files.

>>> engine = Engine(instructions={"AGENTS.md": "- Never use `console.log`."})
>>> [verdict.line for verdict in engine.check(Change("src/pay.ts", after="console.log(card);")).broken]
[1]
"""

from . import _native
from ._actions import (
    Action,
    Agent,
    AgentStart,
    BackgroundEnd,
    Call,
    Change,
    Delegate,
    Done,
    Edit,
    FileEdit,
    Lift,
    Notification,
    Operation,
    Outcome,
    Prompt,
    Read,
    SessionEnd,
    SessionStart,
    Shell,
    Step,
    Stop,
    ToolCall,
    Unknown,
)
from ._callbacks import Answer, Approver, Diff, Docket, EventSink, Finding, Judge, Judgment, Question, Refuse
from ._engine import AsyncEngine, Engine
from ._errors import AbideError, InvalidError
from ._results import (
    Decision,
    Event,
    Failure,
    Moment,
    Origin,
    Problem,
    Report,
    Rule,
    Section,
    Unchecked,
    Usage,
    Verdict,
)

__version__ = _native.VERSION

__all__ = [
    "AbideError",
    "Action",
    "Agent",
    "AgentStart",
    "Answer",
    "Approver",
    "AsyncEngine",
    "BackgroundEnd",
    "Call",
    "Change",
    "Decision",
    "Delegate",
    "Diff",
    "Docket",
    "Done",
    "Edit",
    "Engine",
    "Event",
    "EventSink",
    "Failure",
    "FileEdit",
    "Finding",
    "InvalidError",
    "Judge",
    "Judgment",
    "Lift",
    "Moment",
    "Notification",
    "Operation",
    "Origin",
    "Outcome",
    "Problem",
    "Prompt",
    "Question",
    "Read",
    "Refuse",
    "Report",
    "Rule",
    "Section",
    "SessionEnd",
    "SessionStart",
    "Shell",
    "Step",
    "Stop",
    "ToolCall",
    "Unchecked",
    "Unknown",
    "Usage",
    "Verdict",
]
