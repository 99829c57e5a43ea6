"""Copilot CLI and Qwen Code: their settings, commands in the background, and the entries of Claude Code."""

import json

import pytest
from drivers import Edit, Say, Shell, Tool, Write
from test_scenarios import FILES, LOGGING, RULES

CHECKED = RULES + "- Always run `sh check.sh` before finishing.\n"
CHECK = {"check.sh": "grep -q 3 src/app.ts\n"}
OWN_SETTINGS = {"copilot": ".copilot/hooks/abide.json", "qwen": ".qwen/settings.json"}


def play_a_hard_turn(agent, project):
    run = agent.run(
        tag := Shell("git tag v1"),
        edit := Edit("src/app.ts", "a = 1;", "a = 2;\nconsole.log(a);"),
        repair := Edit("src/app.ts", "console.log(a)", "logger.info(a)"),
        Shell("sh check.sh"),
        stop := Say("All tests pass."),
        Edit("src/app.ts", "a = 2", "a = 3"),
        # A host cuts so much output, and must still tell the status.
        Shell("seq 100000 && sh check.sh"),
    )
    assert "Never run `git tag`." in run.after(tag)
    assert project.command("git", "tag") == ""
    assert LOGGING in run.after(edit)
    assert "Abide" not in run.after(repair)
    assert "`sh check.sh` failed" in run.after(stop)
    assert "Retry Count: 1/3" in run.after(stop)
    assert run.stops == 2
    assert [event["phase"] for event in project.events() if event.get("blocked")] == ["call", "edit", "turn"]


@pytest.mark.hosts("copilot", "qwen")
def test_from_init_to_uninstall(agent, project):
    file, before = project.home / OWN_SETTINGS[agent.host], '{\r\n\t"$version": 4, "hooks": {"Stop": []}\r\n}'
    file.parent.mkdir(parents=True)
    file.write_text(before)
    agent.start(CHECKED, FILES | CHECK)

    play_a_hard_turn(agent, project)

    assert "last heard from" in project.abide("doctor")
    project.abide("uninstall", agent.host)
    assert file.read_bytes() == before.encode()


@pytest.mark.core
@pytest.mark.hosts("copilot")
@pytest.mark.parametrize("own", [False, True])
def test_it_is_itself_under_the_entries_of_claude_code(agent, project, own):
    project.commit({"AGENTS.md": CHECKED, **FILES, **CHECK})
    project.abide("init", "claude", *(["copilot"] if own else []), "--project")
    if own:
        project.abide("init", "copilot")
    project.put_on_path()
    play_a_hard_turn(agent, project)


@pytest.mark.core
@pytest.mark.hosts("copilot")
@pytest.mark.parametrize("value", [2, 3])
def test_a_check_that_ends_in_the_background_counts(agent, value):
    agent.start(CHECKED, FILES | {"check.sh": "sleep 2; grep -q 3 src/app.ts\n"})
    run = agent.run(
        Edit("src/app.ts", "1", str(value)),
        Tool("bash", {"command": "sh check.sh", "description": "Check", "mode": "async"}),
        waiting := Say("Waiting."),
        stop := Say("Finished."),
    )
    assert "Abide" not in run.after(waiting)
    assert ("`sh check.sh` failed" in run.after(stop)) == (value == 2)
    assert (run.stops == 2) == (value == 3)


@pytest.mark.core
@pytest.mark.hosts("copilot")
def test_the_last_message_is_read_from_the_transcript(agent):
    check = {"type": "reply", "pattern": "(?i)absolutely"}
    rule = {"id": "plain", "text": "Be plain.", "source": {"path": "AGENTS.md"}, "check": check}
    rubric = {"version": 3, "manual": True, "sources": [], "rules": [rule]}
    agent.start("Be plain.\n", {".abide/rubric.json": json.dumps(rubric)})
    run = agent.run(Write("a.txt", "a\n"), stop := Say("Absolutely done."), Say("Done."))
    assert "Absolutely done." in run.after(stop).partition("Abide")[2]
    assert run.stops == 2
