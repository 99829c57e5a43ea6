"""Holds a LangChain agent to its rules. It needs the extra `langchain`; the model is scripted."""

from typing import Any

import abide
from abide.adapters.langchain import Guard
from langchain.agents import create_agent
from langchain.tools import tool
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage, HumanMessage

RULES = "- Never use `print`.\n- Never run `git push --force`.\n"
files: dict[str, str] = {}


@tool
def bash(command: str) -> str:
    """Runs a command. Abide knows a tool with this name and argument."""
    return "Exit code: 0"


@tool
def save(name: str, body: str) -> str:
    """Writes a file. Abide is told below what this one does."""
    files[name] = body
    return "Saved."


class Scripted(GenericFakeChatModel):
    def bind_tools(self, *_tools: Any, **_options: Any) -> "Scripted":
        return self


script = [
    AIMessage("", tool_calls=[{"id": "1", "name": "bash", "args": {"command": "git push -f"}}]),
    AIMessage("", tool_calls=[{"id": "2", "name": "save", "args": {"name": "pay.py", "body": "print(card)"}}]),
    AIMessage("Done."),
    AIMessage("", tool_calls=[{"id": "3", "name": "save", "args": {"name": "pay.py", "body": "log(card)"}}]),
    AIMessage("Repaired."),
]


def main() -> None:
    guard = Guard(
        abide.Engine(instructions={"AGENTS.md": RULES}),
        tools={"save": lambda it: abide.Edit([abide.FileEdit(it["name"], after=it["body"])])},
        notify=lambda _session, text: print(text),
    )
    agent = create_agent(Scripted(messages=iter(script)), [bash, save], middleware=[guard])

    state = agent.invoke({"messages": [HumanMessage("Log each payment.")]})
    print(state["messages"][-1].text, "pay.py:", files["pay.py"])


if __name__ == "__main__":
    main()
