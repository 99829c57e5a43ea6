"""What only some hosts have: patches, subagents, notebooks, compaction, transcripts and trust."""

import hashlib
import json
import re

import pytest
from drivers import Edit, Parallel, Patch, Say, Shell, Subagent, Tool, Write
from test_scenarios import FILES, LOGGING, RULES

PATCH = """\
*** Begin Patch
*** Add File: src/added.ts
+console.log("added");
*** Update File: src/app.ts
@@
 export const a = 1;
+console.log("updated");
*** Update File: src/old.ts
*** Move to: src/moved.ts
@@
 console.log("old");
+console.log("moved");
*** Delete File: src/gone.ts
*** End Patch
"""
PATCHED = FILES | {"src/old.ts": 'const x = 1;\nconst y = 2;\nconsole.log("old");\n', "src/gone.ts": "gone();\n"}


def assert_each_file_is_judged(told):
    assert all(place in told for place in ("src/added.ts:1", "src/app.ts:2", "src/moved.ts:4")), told
    assert "src/moved.ts:3" not in told


@pytest.mark.hosts("codex", "opencode", "opencode2")
def test_each_file_of_a_patch_is_judged(agent):
    agent.start(RULES, PATCHED)
    run = agent.run(patch := Patch(PATCH), model="gpt-5" if agent.name == "opencode" else None)
    assert_each_file_is_judged(run.after(patch))


@pytest.mark.hosts("codex")
@pytest.mark.parametrize("start", ["", "mkdir -p src && "])
def test_a_patch_through_the_shell_is_judged_at_once(agent, start):
    agent.start(RULES, PATCHED)
    run = agent.run(line := Shell(f"{start}apply_patch <<'EOF'\n{PATCH}EOF"))
    assert_each_file_is_judged(run.after(line))


@pytest.mark.hosts("claude", "opencode", "opencode2", "kilo")
def test_a_subagent_is_sent_back_for_its_own_work(agent):
    agent.start(RULES, FILES)
    steps = [write := Write("src/sub.ts", "console.log(1);\n"), stop := Say("Finished."), Shell("rm src/sub.ts")]
    run = agent.run(Subagent("Write the module.", steps))
    assert LOGGING in run.after(write)
    assert "(Try 1/3)" in run.after(stop)
    assert run.stops == 1


@pytest.mark.hosts("claude", "codex", "opencode2", "pi")
def test_parallel_calls_are_each_judged(agent):
    agent.start(RULES, FILES)
    run = agent.run(both := Parallel([Write(f"src/{name}.ts", f"console.log('{name}');\n") for name in "abc"]))
    assert all(f"Repair src/{name}.ts now" in run.after(both) for name in "abc")


@pytest.mark.hosts("claude")
def test_what_a_failed_command_wrote_is_judged(agent):
    agent.start(RULES, FILES)
    run = agent.run(Shell("echo 'console.log(1);' > src/half.ts; exit 3"), stop := Say("It failed."))
    assert "src/half.ts:1" in run.after(stop)


@pytest.mark.hosts("claude")
def test_a_notebook_cell_is_judged_as_code(agent, project):
    cell = {"id": "c1", "cell_type": "code", "source": ["x = 1"], "metadata": {}, "outputs": []}
    notebook = {"cells": [cell], "metadata": {"language_info": {"name": "python"}}, "nbformat": 4, "nbformat_minor": 5}
    agent.start("- Never use `eval`.\n", {"a.ipynb": json.dumps(notebook, indent=1)})
    path = str(project.root / "a.ipynb")
    run = agent.run(
        Tool("Read", {"file_path": path}),
        comment := Tool("NotebookEdit", {"notebook_path": path, "cell_id": "c1", "new_source": "# eval(x)"}),
        edit := Tool("NotebookEdit", {"notebook_path": path, "cell_id": "c1", "new_source": "x = 1\neval(x)"}),
    )
    assert "Abide" not in run.after(comment)
    assert "Repair a.ipynb now" in run.after(edit)


@pytest.mark.hosts("claude")
def test_rules_hold_after_compaction_and_resume(agent):
    agent.start(RULES, FILES)
    agent.run(Write("src/first.ts", "console.log(1);\n"))
    agent.run(Say("<summary>A file was written.</summary>"), prompt="/compact", options=["--continue"])
    run = agent.run(Shell("echo 'console.log(2);' > src/second.ts"), stop := Say("Done."), options=["--continue"])
    assert "A file was written." in run.sent
    assert "(Try 1/3)" in run.after(stop)
    assert "src/second.ts:1" in run.after(stop)
    assert "src/first.ts" not in run.after(stop)


@pytest.mark.hosts("claude", "codex")
def test_a_session_above_the_repository(agent, project):
    agent.start(RULES, FILES)
    made = f'cd "{project.root}" && echo "console.log(1);" > made.ts'
    run = agent.run(Shell(made), stop := Say("Done."), folder="..")
    assert "made.ts:1" in run.after(stop)


@pytest.mark.hosts("claude", "codex")
def test_replay_reads_the_hosts_own_transcripts(agent, project):
    project.commit({"AGENTS.md": RULES, **FILES})
    agent.run(
        Write("src/new.ts", "console.log(1);\n"),
        Edit("src/app.ts", "a = 1;", "a = 1;\nconsole.log(a);"),
        Edit("schema.sql", "-- empty", "-- changed"),
        Shell("git tag v1"),
    )
    result = json.loads(project.abide("replay", agent.host, "--json", status=1))
    assert {tally["rule"]["source"]["line"]: tally["times"] for tally in result["broken"]} == {3: 2, 4: 1, 6: 1}
    assert (result["sessions"], result["edits"], result["commands"], result["corruptLines"]) == (1, 3, 1, 0)


def accept_in_codex(project, place, file):
    """Stores what the user's yes in `/hooks` does, for the hooks in `file`. Codex knows them by `place`."""
    with (project.home / ".codex/config.toml").open("a") as config:
        for name, [group] in json.loads(file.read_text())["hooks"].items():
            event = re.sub("(?<=.)(?=[A-Z])", "_", name).lower()
            hook = {key: value for key, value in group["hooks"][0].items() if key != "commandWindows"}
            entry = {"event_name": event, "hooks": [hook | {"async": False}]}
            text = json.dumps(entry, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
            digest = hashlib.sha256(text.encode()).hexdigest()
            config.write(f'\n[hooks.state."{place}:{event}:0:0"]\ntrusted_hash = "sha256:{digest}"\n')


@pytest.mark.hosts("codex")
def test_doctor_agrees_with_codex_on_whether_the_hooks_are_accepted(agent, project):
    def is_refused():
        run = agent.run(tag := Shell("git tag -f v1"), options=["--trust"])
        return "Never run `git tag`." in run.after(tag)

    agent.start(RULES, FILES)
    assert "type /hooks" in project.abide("doctor", status=1)
    assert not is_refused()

    file = project.home / ".codex/hooks.json"
    accept_in_codex(project, file, file)
    assert is_refused()
    assert re.search("are accepted.*self-test passed.*last heard from", project.abide("doctor"), re.DOTALL)


@pytest.mark.hosts("codex")
def test_a_shell_that_is_typed_into_is_logged_as_unchecked(agent, project):
    agent.start(RULES, FILES)
    agent.run(Tool("exec_command", {"cmd": "bash --norc", "tty": True, "login": False, "yield_time_ms": 250}))

    assert any("started a shell" in event.get("reason", "") for event in project.events())
