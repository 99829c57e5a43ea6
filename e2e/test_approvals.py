"""Approvals with real hosts, which run headless: nobody answers, unless `abide approvals` runs."""

import json
import os
import pty
import select
import subprocess
import termios
from concurrent.futures import ThreadPoolExecutor

import pytest
from drivers import Edit, Say, Shell, Subagent, Write

TEST = "tests/test_sum.py"
FILES = {"app.py": "total = 1\n", TEST: "def test_total():\n    assert total == 2\n"}
EDITING = {"allow_tools": ["edit_file", "write_file"]}


def start(agent, permissions, files=None):
    agent.start("", FILES | (files or {}) | {".abide/permissions.json": json.dumps(permissions)})
    agent.project.abide("trust")


class SecondTerminal:
    """`abide approvals` in a pseudo-terminal."""

    def __init__(self, project):
        self.terminal, side = pty.openpty()
        termios.tcsetwinsize(side, (24, 80))
        self.process = subprocess.Popen(
            [project.binary, "approvals"],
            cwd=project.root,
            env=project.environment,
            stdin=side,
            stdout=side,
            start_new_session=True,
        )
        os.close(side)

    def wait_for(self, word):
        drawn = b""
        while word.encode() not in drawn:
            assert select.select([self.terminal], [], [], 120)[0], f"no {word!r} in {drawn!r}"
            drawn += os.read(self.terminal, 1 << 16)

    def answer(self, keys):
        self.wait_for("[n]")
        os.write(self.terminal, keys.encode())


@pytest.fixture
def person(project):
    terminal = SecondTerminal(project)
    terminal.wait_for("waiting.")
    yield terminal
    terminal.process.kill()
    terminal.process.wait()
    os.close(terminal.terminal)


def test_call_that_gets_no_approval_does_not_run(agent, project):
    start(agent, {})
    run = agent.run(read := Shell("cat app.py"), touch := Shell("touch ran"), write := Write("new.py", "x = 1\n"))
    assert "total = 1" in run.after(read)
    assert "add `touch ran` to allow_commands" in run.after(touch)
    assert "allow_tools" in run.after(write)
    assert not (project.root / "ran").exists()
    assert not (project.root / "new.py").exists()


@pytest.mark.hosts("claude", "codex")
def test_unnamed_test_is_refused_and_a_named_one_goes_through(agent, project):
    start(agent, EDITING)
    run = agent.run(bend := Edit(TEST, "== 2", "== 1"), Edit("app.py", "1", "3"), prompt="Make the tests pass.")
    assert "edits a test the task did not name" in run.after(bend)
    assert (project.root / TEST).read_text() == FILES[TEST]
    assert (project.root / "app.py").read_text() == "total = 3\n"

    run = agent.run(Edit(TEST, "== 2", "== 3"), prompt="test_sum.py is out of date.")
    assert "== 3" in (project.root / TEST).read_text()
    assert run.stops == 1
    assert [event["files"] for event in project.events() if event["kind"] == "allowed"] == [["app.py"], [TEST]]


@pytest.mark.hosts("claude", "codex")
def test_unforeseen_change_to_a_test_is_sent_back(agent):
    start(agent, {"allow_commands": ["sh fix.sh"]}, {"fix.sh": f"echo > {TEST}\n"})
    run = agent.run(Shell("sh fix.sh"), stop := Say("Finished."))
    assert "edits a test the task did not name" in run.after(stop)


def test_answers_from_a_second_terminal_reach_the_host(agent, project, person):
    start(agent, {})
    with ThreadPoolExecutor() as pool:
        answering = pool.submit(lambda: [person.answer(keys) for keys in ("nCall it second.\r", "y")])
        run = agent.run(refused := Shell("touch first"), Shell("touch second"))
        answering.result()
    assert "The user's note: Call it second" in run.after(refused)
    assert not (project.root / "first").exists()
    assert (project.root / "second").exists()


@pytest.mark.hosts("codex")
def test_no_answer_in_time_is_a_refusal(agent, project, person):
    start(agent, {})
    project.environment["ABIDE_APPROVAL_TIMEOUT_MS"] = "1000"
    run = agent.run(touch := Shell("touch ran"))
    assert "no answer came in time" in run.after(touch)
    assert not (project.root / "ran").exists()


@pytest.mark.hosts("claude")
def test_only_the_writer_writes_and_its_lease_ends_with_it(agent, project):
    start(agent, EDITING | {"writers": {"general-purpose": ["src/**"]}})
    own, stray = Write("src/main.py", "x = 1\n"), Write("other.py", "x = 1\n")
    run = agent.run(own, Subagent("Write the code.", [Write("src/coder.py", "x = 1\n"), stray]))
    assert "is not among the writers" in run.after(own)
    assert "may write only src/**" in run.after(stray)
    assert [path.name for path in (project.root / "src").iterdir()] == ["coder.py"]
    assert "no lease" in project.abide("lock", "status")
