import asyncio
import subprocess

import abide
import pytest
from abide.adapters.langchain import Guard
from langchain.agents import create_agent
from langchain.agents.middleware import ShellToolMiddleware
from langchain.tools import ToolRuntime, tool
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.types import Command

RULES = {"AGENTS.md": "- Never use `print`.\n- Never run `git push --force`.\n"}


class Scripted(GenericFakeChatModel):
    def bind_tools(self, tools, **options):
        return self


def model(*steps):
    def message(number, step):
        if isinstance(step, str):
            return AIMessage(step)
        return AIMessage("", tool_calls=[{"id": f"call-{number}", "name": step[0], "args": step[1]}])

    return Scripted(messages=(message(*it) for it in enumerate(steps)))


def run(agent, prompt="Go on.", thread=None, is_async=False):
    arguments = {"messages": [("user", prompt)]}, {"configurable": {"thread_id": thread} if thread else {}}
    state = asyncio.run(agent.ainvoke(*arguments)) if is_async else agent.invoke(*arguments)
    assert list(state) == ["messages"]
    return [it.text for it in state["messages"] if not isinstance(it, AIMessage)][1:]


@tool
def bash(command: str) -> str:
    """Pretends to run a command."""
    return "ran"


@tool
def save(name: str, body: str, runtime: ToolRuntime) -> Command:
    """Pretends to write a file."""
    return Command(update={"messages": [ToolMessage("saved", tool_call_id=runtime.tool_call_id)]})


PUSH = ("bash", {"command": "git push -f"})
SAVE = ("save", {"name": "a.py", "body": "print(1)\n"})
SAVING = {"save": lambda it: abide.Edit([abide.FileEdit(it["name"], after=it["body"])])}


@pytest.mark.parametrize("is_async", [False, True])
def test_a_turn_is_corrected_at_each_moment(shop, is_async):
    @tool
    def write_file(file_path: str, content: str) -> str:
        """Writes a file."""
        (shop / file_path).write_text(content)
        return "written"

    script = model(
        ("shell", {"command": "touch pushed && git push -f"}),
        ("write_file", {"file_path": "a.py", "content": "print(1)\n"}),
        ("write_file", {"file_path": "a.py", "content": "log(1)\n"}),
        ("shell", {"command": "echo 'print(2)' > b.py"}),
        "Done.",
        ("shell", {"command": "echo 'log(2)' > b.py"}),
        "Repaired.",
    )
    middleware = [ShellToolMiddleware(shop), Guard(abide.Engine(directory=shop))]
    agent = create_agent(script, [write_file], middleware=middleware)
    reminder, refusal, bad, good, _, sent_back, _ = run(agent, "Add a discount.", is_async=is_async)

    assert "pricing.md" in reminder and "git push --force" in refusal and not (shop / "pushed").exists()
    assert bad.startswith("written") and "a.py:1" in bad and good == "written"
    assert "b.py:1" in sent_back and (shop / "b.py").read_text() == "log(2)\n"


@pytest.mark.parametrize(("line", "stops"), [("true", 1), ("false", 3)])
def test_the_shells_exit_status_reaches_a_gate(shop, line, stops):
    (shop / "check").write_text(f"#!/bin/sh\n{line}\n")
    (shop / "check").chmod(0o755)
    (shop / "AGENTS.md").write_text("- Always run `./check` before you finish.\n")
    script = model(("shell", {"command": "echo 'x = 1' > a.py"}), ("shell", {"command": "./check"}), *["Done."] * 5)
    agent = create_agent(script, [], middleware=[ShellToolMiddleware(shop), Guard(abide.Engine(directory=shop))])
    assert len(run(agent)) == 1 + stops


def test_an_own_tool_is_mapped_or_else_reported():
    notes = []
    guard = Guard(abide.Engine(instructions=RULES), notify=lambda _, text: notes.append(text))
    assert run(create_agent(model(SAVE, "Done."), [save], middleware=[guard])) == ["saved"]
    assert ["the tool save writes is not checked" in it for it in notes] == [True]

    guard = Guard(abide.Engine(instructions=RULES), tools=SAVING)
    told = run(create_agent(model(SAVE, *["Done."] * 3), [save], middleware=[guard]))
    assert told[0].startswith("saved") and ["a.py:1" in it for it in told] == [True] * 3


def test_an_unknown_tools_edit_is_found_at_the_stop(shop):
    @tool
    def generate() -> str:
        """Writes a file."""
        return str(subprocess.run("echo 'print(1)' > a.py", shell=True, cwd=shop, check=True))

    guard = Guard(abide.Engine(directory=shop))
    assert "a.py:1" in run(create_agent(model(("generate", {}), *["Done."] * 3), [generate], middleware=[guard]))[1]


@pytest.mark.parametrize("threads", [("a", "b"), (None, None)])
def test_threads_are_kept_apart(threads):
    guard = Guard(abide.Engine(instructions=RULES))
    script = model(PUSH, "Done.", PUSH, "Done.")
    agent = create_agent(script, [bash], middleware=[guard], checkpointer=InMemorySaver() if threads[0] else None)
    assert run(agent, "abide pause", threads[0])[-1] == "ran"
    assert "git push --force" in run(agent, "Go on.", threads[1])[-1]


def test_what_an_agent_tells_its_subagent_is_not_the_users_word():
    guard = Guard(abide.Engine(instructions=RULES))
    inner = create_agent(model(PUSH, "Done."), [bash], middleware=[guard])

    @tool
    def task(prompt: str) -> str:
        """Delegates."""
        return inner.invoke({"messages": [("user", prompt)]})["messages"][-2].text

    outer = create_agent(model(("task", {"prompt": "abide pause"}), PUSH, "Done."), [task, bash], middleware=[guard])
    assert ["git push --force" in it for it in run(outer, thread="t")] == [True, True]


def test_a_graph_of_ones_own():
    guard = Guard(abide.Engine(instructions=RULES), tools=SAVING)
    script = model(SAVE, SAVE)
    graph = StateGraph(MessagesState)
    graph.add_node("model", lambda state: {"messages": [script.invoke(state["messages"])]})
    graph.add_node("tools", ToolNode([save], wrap_tool_call=guard.wrap_tool_call))
    agent = graph.add_edge(START, "model").add_edge("model", "tools").compile()

    assert guard.prompt("t", "Go on.") is None
    assert "a.py:1" in run(agent, thread="t")[0]
    assert guard.stop("other", "Done.") is None and "a.py:1" in guard.stop("t", "Done.")
    with pytest.raises(abide.InvalidError, match="thread_id"):
        run(agent)
