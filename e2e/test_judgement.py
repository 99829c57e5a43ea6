"""Rules that need judgement: advice, the rules that are put back, and the user's agent as a judge."""

import json
import subprocess
import threading

import pytest
from drivers import DRIVERS, Filling, Say, Shell, Subagent, Write
from project import CACHE

RULES = "# Rules\n\n- Never swallow an error.\n- Tag only what is released.\n- Never run `git stash`.\n"
READINGS = [
    {"at": "AGENTS.md:3", "name": "errors", "question": "Is an error dropped?", "text": {"pattern": "catch"}},
    {"at": "AGENTS.md:4", "name": "tags", "question": "Is it unreleased?", "command": {"commands": ["git tag"]}},
    {"at": "AGENTS.md:5", "name": "stash", "command": {"commands": ["git stash"]}, "bad": "git stash", "ok": "git log"},
    {"read": "AGENTS.md:1-5"},
]
ERRORS = 'from AGENTS.md line 3: "Never swallow an error."'
STASH = 'from AGENTS.md line 5: "Never run `git stash`."'
PINNED = "These rules from the instructions matter most here."
SWALLOWING = "try { f(); } catch {}"


def start(agent):
    agent.start(RULES)
    answer = agent.project.home / "answer"
    answer.write_text("".join(json.dumps(reading) + "\n" for reading in READINGS))
    agent.project.abide("compile", "--answer", str(answer))


def test_advice_reaches_the_model(agent):
    start(agent)
    run = agent.run(
        write := Write("a.ts", f"{SWALLOWING}\n"),
        line := Shell(f"echo '{SWALLOWING}' > b.ts"),
        tag := Shell("git tag v1"),
    )
    assert ERRORS in run.after(write)
    assert f"a.ts:1  {SWALLOWING}" in run.after(write)
    assert f"b.ts:1  {SWALLOWING}" in run.after(line)
    assert 'from AGENTS.md line 4: "Tag only what is released."' in run.after(tag)
    assert run.stops == 1


def test_a_long_reply_arrives_whole(agent):
    agent.start("".join(f"- Never call `banned{number}()`.\n" for number in range(12)))
    lines = "".join(f"banned{number}('{'long ' * 40}{place}');\n" for number in range(12) for place in range(5))
    run = agent.run(write := Write("a.ts", lines), Shell("rm a.ts"))
    assert all(f"AGENTS.md line {number + 1}: " in run.after(write) for number in range(12))
    assert "Repair a.ts now" in run.after(write)


@pytest.mark.hosts("claude", "codex", "opencode", "opencode2", "kilo")
def test_rules_are_put_back_when_the_host_compacts_in_mid_turn(agent):
    start(agent)
    # OpenCode's request for a summary has no tools, so its driver answers that itself.
    summary = [] if agent.host in ("opencode", "kilo") else [Say("<summary>A file was written.</summary>")]
    work = [Shell("git stash"), Write("a.ts", "f();\n"), full := Filling(Shell("true"))]
    run = agent.run(*work, *summary, following := Shell("ls"))
    sent = {exchange.step: "\n".join(exchange.lines) for exchange in run.exchanges}
    assert PINNED not in sent[full]
    assert all(words in sent[following].partition(PINNED)[2] for words in (STASH, ERRORS))


@pytest.mark.hosts("claude", "codex", "opencode", "opencode2", "kilo")
def test_a_subagent_starts_with_the_rules(agent):
    start(agent)
    # Codex's subagent runs alongside its parent.
    run = agent.run(Shell("git stash"), Subagent("Look around.", [first := Say("Nothing.")]), Shell("sleep 3"))
    [sent] = ["\n".join(exchange.lines) for exchange in run.exchanges if exchange.step is first]
    assert STASH in sent.partition(PINNED)[2]


@pytest.mark.hosts("claude")
def test_the_turn_ends_before_the_judge_answers_and_its_verdict_wakes_the_agent(agent, project):
    start(agent)
    project.abide("login", "claude")
    claim = {"rule": "errors", "file": "a.ts", "quote": SWALLOWING, "certain": True}
    verdict = json.dumps({"structured_output": {"violations": [claim]}})
    judge = project.home / "claude"
    judge.write_text(f"#!/bin/sh\ncat >/dev/null\nuntil [ -e ~/ended ]; do sleep 0.1; done\necho '{verdict}'\n")
    judge.chmod(0o755)
    steps = [Write("a.ts", f"{SWALLOWING}\n"), stop := Say("Finished."), Shell("rm a.ts")]
    driver = DRIVERS["claude"](CACHE / "node_modules/.bin/claude", project.root, project.home, steps, None)

    # Only a host that waits for further prompts runs a hook in the background.
    with driver.serve() as address:
        arguments, variables = driver.command(address, "", ["--input-format", "stream-json"])
        own = {"PATH": f"{project.home}:{project.environment['PATH']}", "ABIDE_UNATTENDED": "0"}
        with subprocess.Popen(
            [driver.program, *arguments[:-2]],
            cwd=project.root,
            env=variables | project.environment | own,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as host:
            assert host.stdin
            assert host.stdout
            watchdog = threading.Timer(60, host.kill)
            watchdog.start()
            prompt = {"type": "user", "message": {"role": "user", "content": "Do the task."}}
            print(json.dumps(prompt), file=host.stdin, flush=True)
            ends = (line for line in host.stdout if json.loads(line)["type"] == "result")
            try:
                next(ends)
                assert driver.result.stops == 1
            finally:
                (project.home / "ended").touch()
            next(ends)
            watchdog.cancel()
            host.communicate(timeout=60)
    assert ERRORS in driver.result.after(stop)
    assert "(Try 1/3)" in driver.result.after(stop)
