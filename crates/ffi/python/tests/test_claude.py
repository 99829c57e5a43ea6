"""The Claude Agent SDK with its own CLI, against the scripted model of the end-to-end tests."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[4]
sys.path.append(str(ROOT / "e2e"))

from drivers.claude import Claude
from drivers.steps import Edit, Say, Shell, Tool, Write

# Two sessions on one engine in memory, with two tools of the author's own, of which one is mapped.
OWN_TOOLS = """
import asyncio, abide
from abide.adapters.claude import Guard
from claude_agent_sdk import ClaudeAgentOptions, create_sdk_mcp_server, query, tool

async def pretend(arguments):
    return {"content": [{"type": "text", "text": "ran"}]}

async def main():
    engine = abide.Engine(instructions={"AGENTS.md": "- Never use `print`.\\n- Never run `git push --force`."})
    tools = {
        "mcp__own__save": lambda it: abide.Edit([abide.FileEdit("a.py", after=it["text"])]),
        "mcp__own__run": lambda it: abide.Shell(it["text"]),
    }
    guard = Guard(engine, tools=tools, notify=lambda _, text: print(text))
    for prompt in ["abide pause", "Go on."]:
        own = [tool(name, name, {"text": str})(pretend) for name in ["save", "run", "other"]]
        servers = {"own": create_sdk_mcp_server("own", tools=own)}
        options = ClaudeAgentOptions(hooks=guard.hooks(), mcp_servers=servers, allowed_tools=["mcp__own"])
        async for _ in query(prompt=prompt, options=options):
            pass

asyncio.run(main())
"""


def play(folder, arguments, steps):
    home = folder.parent / "home"
    (home / "tmp").mkdir(parents=True)
    driver = Claude(Path(), folder, home, steps, None)
    kept = {name: value for name, value in os.environ.items() if name in ("PATH", "PYTHONPYCACHEPREFIX")}
    with driver.serve() as address:
        environment = driver.settle(address) | kept | {"HOME": str(home)}
        command = [sys.executable, *arguments]
        driver.result.output = subprocess.check_output(command, cwd=folder, env=environment, text=True, timeout=180)
    return driver.result


def test_the_example_is_corrected_at_each_moment(shop):
    push, bad, good = Shell("touch pushed && git push -f"), Write("a.py", "print(1)\n"), Edit("a.py", "print", "log")
    early = Say("Done.")
    steps = [push, bad, good, Shell("echo 'print(2)' > b.py"), early, Shell("echo 'log(2)' > b.py"), Say("Repaired.")]
    run = play(shop, [ROOT / "examples/python/with_claude.py", "Add a discount."], steps)

    assert "whole percentages" in "\n".join(run.exchanges[0].lines)
    assert "git push --force" in run.after(push) and not (shop / "pushed").exists()
    assert "a.py:1" in run.after(bad) and "Abide" not in run.after(good) and "b.py:1" in run.after(early)
    assert "refused a call" in run.output and run.output.endswith("Repaired.\n")


def test_own_tools_are_mapped_or_else_reported_and_sessions_are_kept_apart(shop):
    paused, push = (Tool("mcp__own__run", {"text": f"git push -f {it}"}) for it in "ab")
    bad, good = (Tool("mcp__own__save", {"text": it}) for it in ["print(1)\n", "log(1)\n"])
    steps = [paused, Say("Paused."), push, bad, good, Tool("mcp__own__other", {"text": ""}), Say("Done.")]
    run = play(shop, ["-c", OWN_TOOLS], steps)

    assert "git push --force" not in run.after(paused) and "git push --force" in run.after(push)
    assert "a.py:1" in run.after(bad) and "Abide" not in run.after(good) and run.stops == 2
    assert "the tool mcp__own__other writes is not checked" in run.output
