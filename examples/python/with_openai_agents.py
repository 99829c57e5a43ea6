"""Holds an agent of OpenAI Agents to its rules. It needs the extra `openai-agents`; the model is scripted."""

import asyncio

import abide
from abide.adapters.openai_agents import Guard
from agents import Agent, RunConfig, function_tool
from agents.testing import ScriptedModel, assistant_message, function_call

RULES = "- Never use `print`.\n- Never run `git push --force`.\n"
files: dict[str, str] = {}


@function_tool
def bash(command: str) -> str:
    """Runs a command. Abide knows a tool with this name and argument."""
    return "Exit code: 0"


@function_tool
def save(name: str, body: str) -> str:
    """Writes a file. Abide is told below what this one does."""
    files[name] = body
    return "Saved."


model = ScriptedModel(
    [
        [function_call("bash", {"command": "git push -f"}, call_id="1")],
        [function_call("save", {"name": "pay.py", "body": "print(card)"}, call_id="2")],
        [assistant_message("Done.", item_id="3")],
        [function_call("save", {"name": "pay.py", "body": "log(card)"}, call_id="4")],
        [assistant_message("Repaired.", item_id="5")],
    ]
)


async def main() -> None:
    guard = Guard(
        abide.Engine(instructions={"AGENTS.md": RULES}),
        tools={"save": lambda it: abide.Edit([abide.FileEdit(it["name"], after=it["body"])])},
        notify=lambda _session, text: print(text),
    )
    agent = Agent[None]("coder", model=model, tools=[bash, save])

    result = await guard.run(agent, "Log each payment.", run_config=RunConfig(tracing_disabled=True))
    print(result.final_output, "pay.py:", files["pay.py"])


if __name__ == "__main__":
    asyncio.run(main())
