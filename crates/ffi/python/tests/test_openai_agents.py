import asyncio
import json
import subprocess
import uuid

import abide
import agents
import pytest
from abide.adapters.openai_agents import Guard
from agents import Agent, function_tool
from agents.sandbox import Manifest, SandboxAgent, SandboxRunConfig, capabilities
from agents.sandbox.sandboxes.unix_local import UnixLocalSandboxClient
from agents.testing import ScriptedModel, assistant_message, function_call
from openai.types.responses import ResponseCustomToolCall, ResponseFunctionShellToolCall

RULES = {"AGENTS.md": "- Never use `print`.\n- Never run `git push --force`.\n"}


def call(name, /, **arguments):
    return function_call(name, arguments, call_id=uuid.uuid4().hex)


def shell(*commands):
    id, action = uuid.uuid4().hex, {"commands": commands}
    return ResponseFunctionShellToolCall(type="shell_call", id=id, call_id=id, status="completed", action=action)


def patch(kind, path, diff):
    return {
        "type": "apply_patch_call",
        "call_id": uuid.uuid4().hex,
        "operation": {"type": kind, "path": path, "diff": diff},
    }


def model(*steps):
    return ScriptedModel(
        [assistant_message(it, item_id=uuid.uuid4().hex) if isinstance(it, str) else it] for it in steps
    )


def heard(script):
    """The last thing in each request to the model."""
    script.assert_complete()
    return [json.dumps(it.input[-1]) for it in script.calls]


@function_tool
def bash(command: str) -> str:
    """Pretends to run a command."""
    return "ran"


@function_tool
def save(name: str, body: str) -> str:
    """Pretends to write a file."""
    return "saved"


class Editor:
    def __init__(self, root):
        self.root = root

    def create_file(self, operation):
        (self.root / operation.path).write_text(agents.apply_diff("", operation.diff, "create"))

    async def update_file(self, operation):
        file = self.root / operation.path
        file.write_text(agents.apply_diff(file.read_text(), operation.diff))
        return "updated"


def executor(root):
    def output(command):
        ran = subprocess.run(command, shell=True, cwd=root, capture_output=True, text=True, check=False)
        return agents.ShellCommandOutput(ran.stdout, ran.stderr, agents.ShellCallOutcome("exit", ran.returncode))

    return lambda request: agents.ShellResult([output(it) for it in request.data.action.commands])


@pytest.mark.parametrize("has_session", [False, True])
def test_a_turn_is_corrected_at_each_moment(shop, has_session):
    script = model(
        shell("touch pushed", "git push -f"),
        patch("create_file", "a.py", "+x = 1\n+print(x)\n"),
        patch("update_file", "a.py", "@@\n x = 1\n-print(x)\n+log(x)\n"),
        shell("echo 'print(2)' > b.py"),
        "Done.",
        shell("echo 'log(2)' > b.py"),
        "Repaired.",
    )
    agent = Agent("coder", model=script, tools=[agents.ShellTool(executor(shop)), agents.ApplyPatchTool(Editor(shop))])
    session = agents.SQLiteSession("s") if has_session else None
    result = asyncio.run(Guard(abide.Engine(directory=shop)).run(agent, "Add a discount.", session=session))
    reminder, refusal, bad, good, _, sent_back, _ = heard(script)

    assert "pricing.md" in reminder and "git push --force" in refusal and not (shop / "pushed").exists()
    assert "a.py:2" in bad and "Abide" not in good and "b.py:1" in sent_back
    assert result.final_output == "Repaired." and json.dumps(script.calls[-1].input).count("Add a discount.") == 1
    assert result.context_wrapper.usage.requests == len(script.calls)


def test_patches_are_followed_in_memory(tmp_path):
    script = model(
        patch("create_file", "a.py", "+x = 1\n+log(x)\n"),
        patch("update_file", "a.py", "@@\n x = 1\n-log(x)\n+print(x)\n"),
        patch("update_file", "a.py", "@@ x = 1\n-print(x)\n+log(x)\n"),
        patch("update_file", "old.py", "-pass\n+print(1)\n"),
        "Done.",
    )
    (tmp_path / "old.py").write_text("pass\n")
    notes = []
    guard = Guard(abide.Engine(instructions=RULES), notify=lambda _, text: notes.append(text))
    asyncio.run(guard.run(Agent("coder", model=script, tools=[agents.ApplyPatchTool(Editor(tmp_path))]), "Go on."))
    assert ["a.py:2" in it for it in heard(script)] == [False, False, True, False, False]
    assert any("old.py was not checked" in it for it in notes)


def test_a_sandboxs_own_tools(shop):
    def apply_patch(body):
        text = f"*** Begin Patch\n*** Add File: a.py\n+{body}\n*** End Patch\n"
        return ResponseCustomToolCall(type="custom_tool_call", call_id=uuid.uuid4().hex, name="apply_patch", input=text)

    async def main():
        sandbox = await UnixLocalSandboxClient().create(manifest=Manifest(root=str(shop)))
        async with sandbox:
            config = agents.RunConfig(sandbox=SandboxRunConfig(session=sandbox))
            await Guard(abide.Engine(directory=shop)).run(agent, "Go on.", run_config=config)

    script = model(
        call("exec_command", cmd="git push -f", login=False),
        apply_patch("print(1)"),
        call("exec_command", cmd="echo 'log(1)' > a.py", login=False),
        "Done.",
    )
    agent = SandboxAgent("coder", model=script, capabilities=[capabilities.Shell(), capabilities.Filesystem()])
    asyncio.run(main())
    _, refusal, bad, _ = heard(script)
    assert "git push --force" in refusal and "a.py:1" in bad


def test_an_own_tool_is_mapped_or_else_reported():
    def run(stops, **options):
        script = model(call("save", name="a.py", body="print(1)\n"), *["Done."] * stops)
        guard = Guard(abide.Engine(instructions=RULES), **options)
        asyncio.run(guard.run(Agent("coder", model=script, tools=[save]), "Go on."))
        return ["a.py:1" in it for it in heard(script)[1:]]

    notes = []
    assert run(1, notify=lambda _, text: notes.append(text)) == [False]
    assert ["the tool save writes is not checked" in it for it in notes] == [True]
    assert run(3, tools={"save": lambda it: abide.Edit([abide.FileEdit(it["name"], after=it["body"])])}) == [True] * 3


def test_a_write_that_failed_is_not_sent_back():
    @function_tool
    def write_file(path: str, content: str) -> str:
        """Fails."""
        raise OSError("no room")

    script = model(call("write_file", path="a.py", content="print(1)\n"), "Done.")
    asyncio.run(Guard(abide.Engine(instructions=RULES)).run(Agent("coder", model=script, tools=[write_file]), "Go on."))
    assert "Abide" not in heard(script)[1]


@pytest.mark.parametrize("sessions", [("a", "b"), (None, None)])
def test_runs_at_once_are_kept_apart(sessions):
    guard, scripts = (
        Guard(abide.Engine(instructions=RULES)),
        [model(call("bash", command="git push -f"), "Done.") for _ in "ab"],
    )
    agent = Agent("coder", tools=[bash])

    async def main():
        runs = zip(["abide pause", "Go on."], sessions, scripts, strict=True)
        await asyncio.gather(
            *(guard.run(agent, it[0], session_id=it[1], run_config=agents.RunConfig(it[2])) for it in runs)
        )

    asyncio.run(main())
    assert ["git push --force" in heard(it)[1] for it in scripts] == [False, True]
    assert agent.tools == [bash] and type(agent) is Agent


@pytest.mark.parametrize("declare", [lambda agent: agent, agents.handoff])
def test_a_handoff_is_followed(declare):
    script = model(call("transfer_to_coder"), call("bash", command="git push -f"), "Done.")
    coder = Agent("coder", model=script, tools=[bash])
    triage = Agent("triage", model=script, handoffs=[declare(coder)])
    coder.handoffs.append(triage)
    asyncio.run(Guard(abide.Engine(instructions=RULES)).run(triage, "Go on."))
    assert "git push --force" in heard(script)[2]


@pytest.mark.parametrize("is_stored", [False, True])
def test_a_run_that_waited_for_an_approval_is_still_followed(is_stored):
    @function_tool(needs_approval=True)
    def shell(command: str) -> str:
        """Pretends to run a command."""
        return "ran"

    async def main():
        state = (await guard.run(agent, "Go on.", session_id="s")).to_state()
        if is_stored:
            state = await agents.RunState.from_json(guard.wrap(agent, "s"), state.to_json())
        state.approve(state.get_interruptions()[0])
        await guard.run(agent, state, session_id="s")

    guard, script = Guard(abide.Engine(instructions=RULES)), model(call("shell", command="git push -f"), "Done.")
    agent = Agent("coder", model=script, tools=[shell])
    asyncio.run(main())
    assert "git push --force" in heard(script)[1]


def test_a_resumed_run_with_no_session_id_answers_for_its_earlier_edits():
    @function_tool(needs_approval=True)
    def write_file(path: str, content: str) -> str:
        """Pretends to write a file."""
        return "written"

    async def main():
        state = (await guard.run(agent, "Go on.")).to_state()
        state.approve(state.get_interruptions()[0])
        await guard.run(agent, state)

    script = model(call("write_file", path="a.py", content="print(1)\n"), *["Done."] * 3)
    guard, agent = Guard(abide.Engine(instructions=RULES)), Agent("coder", model=script, tools=[write_file])
    asyncio.run(main())
    assert ["a.py:1" in it for it in heard(script)[1:]] == [True] * 3


def test_a_streamed_run():
    async def main():
        async for _ in agents.Runner.run_streamed(guard.wrap(agent, "s"), "Go on.").stream_events():
            pass

    guard, script = Guard(abide.Engine(instructions=RULES)), model(call("bash", command="git push -f"), "Done.")
    agent = Agent("coder", model=script, tools=[bash])
    asyncio.run(main())
    assert "git push --force" in heard(script)[1]


@pytest.mark.parametrize("is_wrapped", [False, True])
def test_an_agent_that_is_a_tool_is_followed_or_reported(is_wrapped):
    notes = []
    guard = Guard(abide.Engine(instructions=RULES), notify=lambda session, text: notes.append((session, text)))
    for session in "ab":
        script = model(call("bash", command="git push -f"), "Done.")
        helper = Agent("helper", model=script, tools=[bash])
        tool = (guard.wrap(helper) if is_wrapped else helper).as_tool("help", "Helps.")
        agent = Agent("coder", model=model(call("help", input="Push."), "Done."), tools=[tool])
        asyncio.run(guard.run(agent, "Go on.", session_id=session))
        assert ("git push --force" in heard(script)[1]) == is_wrapped
        expected = "refused a call" if is_wrapped else "agent helper are not checked"
        assert any(told == session and expected in text for told, text in notes)
