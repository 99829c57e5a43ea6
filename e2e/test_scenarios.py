"""One table of scenarios for every host. Each looks at what the model was sent."""

import pytest
from drivers import Edit, Say, Shell, Write

RULES = """\
# Rules

- Never use `console.log`; use the logger.
- Never run `git tag`.
- Ask before running `git branch`.
- When you change `schema.sql`, also update `CHANGELOG.md`.
"""
FILES = {"src/app.ts": "export const a = 1;\n", "schema.sql": "-- empty\n", "CHANGELOG.md": "# Changes\n"}
LOGGING = 'from AGENTS.md line 3: "Never use `console.log`; use the logger."'


@pytest.mark.core
def test_bad_edit(agent):
    agent.start(RULES, FILES)
    run = agent.run(
        edit := Edit("src/app.ts", "a = 1;", "a = 1;\nconsole.log(a);"),
        repair := Edit("src/app.ts", "console.log(a)", "logger.info(a)"),
        write := Write("src/new.ts", "console.log(2);\n"),
        Write("src/new.ts", "logger.info(2);\n"),
    )
    assert LOGGING in run.after(edit)
    assert "src/app.ts:2  console.log(a);" in run.after(edit)
    assert "Abide" not in run.after(repair)
    assert "Repair src/new.ts now" in run.after(write)
    assert run.stops == 1


def test_shell_written_file(agent):
    agent.start(RULES, FILES | {"generate.sh": "echo 'console.log(3);' > src/made.ts\n"})
    run = agent.run(Shell("sh generate.sh"), stop := Say("Finished."), Shell("rm src/made.ts"))
    assert LOGGING in run.after(stop)
    assert "src/made.ts:1" in run.after(stop)
    assert run.stops == 2


@pytest.mark.core
def test_forbidden_command(agent, project):
    agent.start(RULES, FILES)
    run = agent.run(tag := Shell("touch ran && git tag v1"))
    assert "Never run `git tag`." in run.after(tag)
    assert "No part of the line ran." in run.after(tag)
    assert not (project.root / "ran").exists()
    assert project.command("git", "tag") == ""


def test_rule_that_asks_is_refused_when_nobody_can_answer(agent, project):
    agent.start(RULES, FILES)
    run = agent.run(branch := Shell("git branch extra"))
    assert "It needs the user's consent" in run.after(branch)
    assert "extra" not in project.command("git", "branch")


def test_turn_rule(agent):
    agent.start(RULES, FILES)
    run = agent.run(
        edit := Edit("schema.sql", "-- empty", "CREATE TABLE t (id int);"),
        stop := Say("Finished."),
        Edit("CHANGELOG.md", "# Changes", "# Changes\n\nAdd a table."),
    )
    assert "Abide" not in run.after(edit)
    assert "also update `CHANGELOG.md`" in run.after(stop)
    assert run.stops == 2


def test_clean_turn(agent, project):
    agent.start(RULES, FILES)
    run = agent.run(Edit("src/app.ts", "1", "2"), Write("src/b.ts", "// console.log(1)\n"), Shell("git status; false"))
    assert "Abide" not in run.sent
    assert run.stops == 1
    assert {event["phase"] for event in project.events() if event["kind"] == "check"} >= {"edit", "turn"}


def test_third_strike(agent, project):
    agent.start(RULES, FILES)
    run = agent.run(Write("src/new.ts", "console.log(2);\n"), first := Say("One."), second := Say("Two."))
    assert "(Try 1/3)" in run.after(first)
    assert "(Try 2/3)" in run.after(second)
    assert run.stops == 3
    assert [event["kind"] for event in project.events()].count("escalation") == 1
    assert not agent.driver.shows_notes or "If the rule is wrong, reword it" in run.output


def test_only_a_command_that_passed_is_evidence(agent):
    agent.start("- Always run `sh check.sh` before finishing.\n", FILES | {"check.sh": "grep -q 3 src/app.ts\n"})
    run = agent.run(
        Edit("src/app.ts", "1", "2"),
        Shell("sh check.sh"),
        stop := Say("Finished."),
        Edit("src/app.ts", "2", "3"),
        Shell("sh check.sh"),
    )
    assert "sh check.sh" in run.after(stop)
    assert run.stops == 2


def test_installed_both_ways_a_change_is_judged_once(agent, project):
    agent.start(RULES, FILES)
    project.abide("init", agent.name, "--project")
    project.put_on_path()
    run = agent.run(Write("src/new.ts", "console.log(2);\n"), stop := Say("One."), Shell("rm src/new.ts"))
    assert [event["phase"] for event in project.events() if event.get("blocked")] == ["edit", "turn"]
    assert "(Try 1/3)" in run.after(stop)
    assert "(Try 2/3)" not in run.sent


def test_project_settings_in_a_colleagues_clone(agent, project):
    project.commit({"AGENTS.md": RULES})
    project.abide("init", agent.name, "--project")

    without = agent.run(Write("a.ts", "console.log(1);\n"), Shell("true"))
    assert "Abide" not in without.sent
    assert (project.root / "a.ts").exists()
    assert agent.host in ("codex", "opencode2", "qwen") or "not installed" in without.output
    assert all(error not in without.output for error in ("abide: not found", "abide: command not found"))

    project.put_on_path()
    run = agent.run(write := Write("b.ts", "console.log(2);\n"), Shell("rm b.ts"))
    assert LOGGING in run.after(write)


@pytest.mark.core
def test_uninstall_leaves_the_settings_as_they_were(agent, project):
    def files():
        found = (path for top in (project.home, project.root) for path in top.rglob("*"))
        return {path: path.is_file() and path.read_bytes() for path in found if ".abide" not in path.parts}

    project.commit({"AGENTS.md": RULES})
    agent.run()
    before = files()
    for scope in ([], ["--project"]):
        project.abide("init", agent.name, *scope)
        assert files() != before
        project.abide("uninstall", agent.name, *scope)
        assert files() == before
