"""An asyncio host that embeds Abide, with a judge and an approver of its own. The agent's moves are scripted."""

import asyncio
from collections.abc import Iterator

import abide

RULES = """
- Never use `print`; use the logger.
- Never show a raw error to a customer.
"""


def judge(docket: abide.Docket) -> Iterator[abide.Finding]:
    """Gets the rules that no exact check can decide. A real one would ask a model."""
    for change in docket.changes:
        for number, line in change.added_lines:
            if "format_exc" in line:
                yield abide.Finding(docket.rules[0].id, change.path, number, probability=0.9)


async def approver(question: abide.Question) -> abide.Answer:
    """Where a real host would show a dialog."""
    print(f"The person is asked: {question.title}")
    return abide.Refuse("I will push it myself.") if question.command else "once"


async def main() -> None:
    engine = abide.Engine(instructions={"AGENTS.md": RULES}, permissions={}, judge=judge, approver=approver)
    edit = abide.ToolCall("1", abide.Edit([abide.FileEdit("pay.py", after="print(card)\nsend(format_exc())\n")]))
    push = abide.ToolCall("2", abide.Shell("git push"))
    steps: list[abide.Step] = [abide.Prompt("Handle declines."), abide.Call(edit), abide.Done(edit), abide.Call(push)]

    for step in steps:
        decision = await abide.AsyncEngine(engine).handle(abide.Action("example", step, attendance="watching"))
        print(f"{step.type}: {decision.effect}")
        if decision.to_agent:
            print(decision.to_agent)


if __name__ == "__main__":
    asyncio.run(main())
