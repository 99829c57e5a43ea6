"""An agent is not done until the required command has really passed."""

import pytest
from drivers import Edit, Say, Shell, Subagent

RULES = """\
- Always run `./check.sh` before you finish.
- Before `git tag`, read `RELEASING.md`.
"""
CHECK = """\
#!/bin/sh
grep -q 'a = 2' app.ts && echo '1 passed' && exit 0
echo 'app.ts:1: 1 failed'
exit 1
"""


@pytest.fixture(autouse=True)
def started(agent, project):
    project.write({"check.sh": CHECK})
    (project.root / "check.sh").chmod(0o755)
    agent.start(RULES, {"app.ts": "export const a = 1;\n", "RELEASING.md": "Tags start with a v.\n"})


@pytest.mark.core
def test_sent_back_until_the_check_has_run_and_passed(agent):
    run = agent.run(
        Edit("app.ts", "a = 1", "a = 3"),
        untested := Say("Finished."),
        Shell("./check.sh"),
        failing := Say("All tests pass."),
        Edit("app.ts", "a = 3", "a = 2"),
        Shell("./check.sh"),
    )
    assert "has not run" in run.after(untested)
    assert "Retry Count: 1/3" in run.after(untested)
    assert "`./check.sh` failed" in run.after(failing)
    assert "Location: app.ts:1" in run.after(failing)
    assert run.stops == 3


def test_one_that_passes_stops_at_once(agent):
    run = agent.run(Edit("app.ts", "a = 1", "a = 2"), Shell("./check.sh"))
    assert "Abide" not in run.sent
    assert run.stops == 1


def test_one_that_never_complies_is_released(agent, project):
    run = agent.run(Edit("app.ts", "a = 1", "a = 3"), Say("One."), second := Say("Two."))
    assert "Pattern Analysis" in run.after(second)
    assert run.stops == 3
    assert [event["kind"] for event in project.events()].count("escalation") == 1
    assert not agent.driver.shows_notes or "The agent never ran it" in run.output


def test_a_reminder_arrives_before_its_command_runs(agent, project):
    run = agent.run(first := Shell("git tag 1"), Shell("git tag v1"))
    assert "Tags start with a v." in run.after(first)
    assert project.command("git", "tag") == "v1\n"


@pytest.mark.hosts("claude")
def test_a_subagents_pass_holds_for_the_main_agent(agent):
    steps = [Edit("app.ts", "a = 1", "a = 2"), Say("Edited."), Shell("./check.sh")]
    run = agent.run(Subagent("Change it.", steps))
    assert "Retry Count: 1/3" in run.sent
    assert "Retry Count: 2/3" not in run.sent
