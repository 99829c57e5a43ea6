"""What only the hosts that load a plugin or an extension of Abide's have."""

import json
import shutil
from pathlib import Path

import pytest
from drivers import Edit, Say, Shell, Tool, Write
from test_judgement import SWALLOWING, start
from test_scenarios import FILES, LOGGING, RULES

EXTENSION = Path(__file__).parent.parent / "crates/schema/src/hosts/pi/extension.js"
CHECKED = "- Always run `sh check.sh` before finishing.\n"
CHECK = FILES | {"check.sh": "grep -q 3 src/app.ts\n"}


@pytest.mark.hosts("pi", "opencode", "opencode2", "kilo", "copilot", "qwen")
def test_the_host_judges_with_no_tools_and_no_hooks(agent, project):
    start(agent)
    project.write({"a.ts": f"{SWALLOWING}\n"})
    claim = {"rule": "errors", "file": "a.ts", "quote": SWALLOWING, "certain": True}
    # OpenCode 1 and Kilo start four times for one verdict.
    project.environment |= {"ABIDE_PROVIDER": agent.name, "ABIDE_EDIT_CHECK_TIMEOUT_MS": "120000"}

    run = agent.serve_abide([f"Here:\n```json\n{json.dumps({'violations': [claim]})}\n```"], "check", status=1)

    assert "a.ts:1" in run.output and "Never swallow an error." in run.output
    assert len(run.exchanges) == 1 and not run.tools


@pytest.mark.hosts("pi", "opencode2", "kilo", "cline")
def test_a_personal_copy_serves_where_the_projects_finds_no_binary(agent, project):
    agent.start(RULES, FILES)
    project.abide("init", agent.name, "--project")
    run = agent.run(write := Write("a.ts", "console.log(1);\n"), Shell("rm a.ts"))
    assert LOGGING in run.after(write)
    assert "not installed" not in run.output


@pytest.mark.hosts("pi")
def test_the_extension_works_unchanged_beside_the_installed_one(agent, project):
    agent.start(RULES, FILES)
    project.put_on_path()
    options = ["--extension", shutil.copy(EXTENSION, project.home)]
    agent.run(Write("a.ts", "console.log(1);\n"), Shell("rm a.ts"), options=options)
    project.abide("uninstall")
    agent.run(Write("b.ts", "console.log(1);\n"), Shell("rm b.ts"), options=options)
    assert [event["files"] for event in project.events() if event.get("blocked")] == [["a.ts"], ["b.ts"]]


@pytest.mark.hosts("pi")
def test_calls_from_a_script_are_judged(agent, project):
    agent.start(RULES, FILES)
    code = 'await tools.write({path: "a.ts", content: "console.log(1);"}); await tools.bash({command: "git tag v1"})'
    run = agent.run(script := Tool("codemode", {"code": code}), Shell("rm a.ts"), options=["--tools", "+codemode"])
    assert LOGGING in run.after(script)
    assert project.command("git", "tag") == ""


@pytest.mark.hosts("opencode2")
def test_a_check_in_the_background_counts_by_its_status(agent):
    agent.start(CHECKED, CHECK)

    def check():
        return Tool("shell", {"command": "sh check.sh", "background": True}), Shell("sleep 1")

    run = agent.run(
        Edit("src/app.ts", "1", "2"), *check(), stop := Say("Done."), Edit("src/app.ts", "2", "3"), *check()
    )
    assert "`sh check.sh` failed" in run.after(stop)
    assert run.stops == 2


@pytest.mark.hosts("cline")
def test_each_command_of_a_call_has_its_own_verdict_and_status(agent, project):
    agent.start(CHECKED + "- Never run `git tag`.\n", CHECK)
    run = agent.run(
        Edit("src/app.ts", "1", "2"),
        tag := Tool("run_commands", {"commands": ["touch ran", {"command": "git", "args": ["tag", "v1"]}]}),
        Tool("run_commands", {"commands": ["sh check.sh", "true"]}),
        stop := Say("Finished."),
        Edit("src/app.ts", "2", "3"),
        Tool("run_commands", {"commands": ["false", "sh check.sh"]}),
    )
    assert "Never run `git tag`." in run.after(tag) and not (project.root / "ran").exists()
    assert "`sh check.sh` failed" in run.after(stop)
    assert run.stops == 2


@pytest.mark.hosts("cline")
def test_a_call_does_not_run_while_its_verdict_is_late(agent, project):
    agent.start(RULES, FILES)
    real = project.binary.resolve()
    project.binary.unlink()
    slow = f'#!/bin/sh\npayload=$(cat)\ncase $payload in *tag*) sleep 3;; esac\nprintf %s "$payload" | "{real}" "$@"\n'
    project.binary.write_text(slow)
    project.binary.chmod(0o755)
    run = agent.run(first := Shell("git tag v1"), second := Shell("git tag v1"))
    assert "Make the same call again" in run.after(first)
    assert "Never run `git tag`." in run.after(second)
    assert project.command("git", "tag") == ""
