"""What an agent's author relies on: nothing passes in silence, sessions stay apart, and their own code is contained."""

import asyncio
import inspect
import json
import subprocess
import sys
import threading
import time

import abide
import pytest
from abide import Action, Call, Change, Done, Edit, Engine, FileEdit, Finding, Lift, Model, Shell, ToolCall

BAD = "print(1)\n"
PUSH = Call(ToolCall("1", Shell("git push -f")))
DEPLOY = Action("s", Call(ToolCall("1", Shell("make deploy"))), attendance="watching")


def rubric(id, check, **more):
    return {"version": 2, "rules": [{"id": id, "text": id, "source": {"path": "AGENTS.md"}, "check": check, **more}]}


PRINT = rubric("print", {"type": "code", "calls": ["print"]}, scope=["api/**"])
FORCE = rubric("force", {"type": "command", "commands": ["git push --force"]})
RAW = rubric("raw", {"type": "model", "question": {"type": "boolean", "instructions": "Is a raw error shown?"}})


def edit(engine, file, session="s", cwd=None):
    call = ToolCall("1", Edit([file]))
    engine.handle(Action(session, Call(call), cwd=cwd))
    return engine.handle(Action(session, Done(call), cwd=cwd))


def git(root, command):
    subprocess.run(
        ["git", "-c", "user.name=t", "-c", "user.email=t@example.invalid", *command.split()], cwd=root, check=True
    )


@pytest.mark.parametrize(
    ("root", "cwd", "path", "is_judged"),
    [
        ("/srv/app", None, "/srv/app/api/a.py", True),
        (None, "/srv/app", "api/a.py", True),
        (None, None, "./api/a.py", True),
        (None, None, "/srv/app/api/a.py", False),
        ("/srv/app", None, "/srv/other/api/a.py", False),
    ],
)
def test_an_edit_is_judged_or_reported_however_its_path_is_spelt(root, cwd, path, is_judged):
    engine = Engine(rubric=PRINT, virtual_root=root)
    decision = edit(engine, FileEdit(path, after=BAD), cwd=cwd)
    assert (decision.effect == "repair", not decision.unchecked) == (is_judged, is_judged)
    for report in [engine.check(Change(path, after=BAD)), engine.review([Change(path, after=BAD)])]:
        assert (bool(report.broken), not report.unchecked) == (is_judged, is_judged)


def test_a_replacement_in_a_file_never_seen_is_reported():
    [miss] = edit(Engine(rubric=PRINT), FileEdit("api/a.py", replacements=[("pass", BAD)])).unchecked
    assert miss.file == "api/a.py"


def test_an_inner_repository_has_its_own_rules(shop):
    (shop / "sub").mkdir()
    (shop / "sub/AGENTS.md").write_text("- Never run `make deploy`.\n")
    git(shop, "init -q sub")
    engine = Engine(directory=shop)
    assert engine.handle(DEPLOY).effect == "proceed"
    assert engine.handle(Action("s", Call(ToolCall("2", Shell("cd sub && make deploy"))))).effect == "deny"


def test_what_a_quick_tool_writes_is_the_agents_own(shop):
    """Files are stamped from a clock that lags behind the system's."""
    for session in "abcdefghijkl":
        line = f"echo 'print({session})' > {session}.py"
        engine, call = Engine(directory=shop), ToolCall("1", Shell(line))
        engine.handle(Action(session, abide.Prompt("Go on.")))
        time.sleep(0.03)
        engine.handle(Action(session, Call(call)))
        subprocess.run(line, shell=True, cwd=shop, check=True)
        engine.handle(Action(session, Done(call)))
        assert engine.handle(Action(session, abide.Stop("Done."))).effect == "repair"


def test_sessions_are_kept_apart_and_an_ended_one_leaves_only_its_events():
    engine = Engine(rubric=[PRINT, FORCE])
    assert [edit(engine, FileEdit("api/a.py", after=BAD), it).effect for it in "ab"] == ["repair", "repair"]
    engine.lift_for("a", Lift("for-session", "force"))
    engine.handle(Action("c", abide.Prompt("abide pause")))
    assert [engine.handle(Action(it, PUSH)).effect for it in "abc"] == ["proceed", "deny", "proceed"]

    engine.handle(Action("a", abide.SessionEnd()))
    assert engine.handle(Action("a", PUSH)).effect == "deny"
    engine.log(abide.Event(kind="skip", reason="ours"))
    events, unreadable = engine.events()
    assert "override" in [it.kind for it in events] and (events[-1].reason, unreadable) == ("ours", 0)


def test_a_model_sees_no_secret_and_is_asked_once(shop):
    requests = []
    (shop / ".gitignore").write_text("local.py\n")
    engine = Engine(directory=shop, rubric=RAW, model=Model("m", lambda it: requests.append(it) or [0.9]))
    files = {"a.py": 'password = "hunter2-x9"\nshow(raw)\n', ".env": "KEY=hunter2-x9\n", "local.py": "hunter2 = 1\n"}
    for _ in range(3):
        report = engine.review([Change(path, after=text) for path, text in files.items()])
        assert [it.rule_id for it in report.broken] == ["raw"]
    [request] = requests
    assert (request.files, request.questions[0].rule_id) == (("a.py",), "raw")
    assert "show(raw)" in request.diff and "hunter2" not in repr(request)


def test_the_parts_of_a_long_change_are_asked_side_by_side():
    second = threading.Barrier(2, timeout=20)

    def ask(request):
        if "x = 0\n" in request.diff or "show(raw)" in request.diff:
            second.wait()
        return [float("show(raw)" in request.diff)]

    text = "".join(f"x = {line}\n" for line in range(300)) + "show(raw)\n"
    report = Engine(rubric=RAW, model=Model("m", ask, 2000), edit_timeout=60).check(Change("a.py", after=text))
    assert (len(report.broken), report.unchecked) == (1, [])


def test_a_model_can_ask_for_smaller_parts_or_a_rest():
    def short(request):
        if len(request.diff) > 3000:
            raise abide.ModelTooLong
        return [1]

    def busy(request):
        asked.append(request)
        raise abide.ModelBusy(60)

    text = "".join(f"x = {line}\n" for line in range(500))
    assert Engine(rubric=RAW, model=Model("m", short)).check(Change("a.py", after=text)).broken
    asked, engine = [], Engine(rubric=RAW, model=Model("m", busy))
    assert all(engine.check(Change("a.py", after=f"x = {it}\n")).unchecked for it in range(3)) and len(asked) == 1


@pytest.mark.parametrize(
    "own",
    [
        {"judge": lambda _: [Finding("raw", probability=float("nan"))]},
        {"model": Model("m", lambda _: [float("nan")])},
        {"model": Model("m", lambda _: [])},
        {"model": Model("m", lambda _: 1 / 0)},
    ],
)
def test_nonsense_is_unchecked_and_the_exact_verdicts_stand(own):
    report = Engine(rubric=[PRINT, RAW], **own).check(Change("api/a.py", after=BAD))
    assert ([it.rule_id for it in report.broken], [it.rule_id for it in report.unchecked]) == (["print"], ["raw"])


@pytest.mark.parametrize("caller", ["plain", "in a loop", "async"])
@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize("role", ["judge", "model", "approver"])
def test_a_slow_function_does_not_hold_the_call(role, is_async, caller):
    release, ended = threading.Event(), threading.Event()

    def slow(_):
        release.wait(60)
        ended.set()

    async def slow_async(_):
        await asyncio.sleep(60)
        ended.set()

    function = slow_async if is_async else slow
    own = {role: Model("m", function) if role == "model" else function}
    engine = Engine(rubric=RAW, permissions={}, edit_timeout=0.2, approval_timeout=0.2, **own)
    action = DEPLOY if role == "approver" else Action("s", Done(ToolCall("1", Edit([FileEdit("a.py", after=BAD)]))))

    async def main():
        return await abide.AsyncEngine(engine).handle(action) if caller == "async" else engine.handle(action)

    decision = engine.handle(action) if caller == "plain" else asyncio.run(main())
    assert not ended.is_set()
    release.set()
    assert decision.effect == ("deny" if role == "approver" else "proceed")
    assert any("time" in it.reason for it in decision.unchecked)


def test_a_function_that_hangs_does_not_hold_the_process():
    program = f"""if True:
        import abide, time
        engine = abide.Engine(rubric={RAW}, judge=lambda _: time.sleep(600), edit_timeout=0.2)
        assert engine.check(abide.Change("a.py", after="x = 1")).unchecked
    """
    subprocess.run([sys.executable, "-c", program], check=True, timeout=60, capture_output=True)


def test_async_functions_work_on_a_plain_engine_inside_a_loop():
    events = []

    async def judge(_):
        await asyncio.sleep(0)
        return [Finding("raw", "a.py", 1)]

    async def sink(event):
        events.append(event)

    async def main():
        return edit(Engine(rubric=RAW, judge=judge, event_sink=sink), FileEdit("a.py", after=BAD))

    decision = asyncio.run(main())
    assert (decision.effect, decision.unchecked, events[-1].blocked) == ("repair", (), True)


def test_output_that_is_not_utf8_is_judged():
    engine = Engine(instructions={"AGENTS.md": '- The output of `make` must not contain "warning".'})
    output = b"\xff warning".decode(errors="surrogateescape")
    done = Done(ToolCall("1", Shell("make")), abide.Outcome(0, output))
    assert engine.handle(Action("s", done)).effect == "repair"
    payload = {"hook_event_name": "PostToolUse", "session_id": "t", "tool_name": "Bash"}
    payload |= {"tool_input": {"command": "make"}, "tool_response": {"stdout": output}}
    assert json.loads(engine.handle_hook("claude", payload))["decision"] == "block"


def test_a_stop_with_no_message_does_not_pass_a_confidence_gate_in_silence():
    engine = Engine(rubric=rubric("table", {"type": "confidence", "agents": ["main"]}))
    engine.handle(Action("s", abide.Prompt("Plan it.")))
    assert [it.rule_id for it in engine.handle(Action("s", abide.Stop())).unchecked] == ["table"]
    assert engine.handle(Action("s", abide.Stop("Done."))).effect == "repair"


def test_a_hosts_payload_gets_that_hosts_reply():
    engine = Engine(rubric=FORCE)
    payload = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "git push -f"}}
    for form in [payload, json.dumps(payload), json.dumps(payload).encode()]:
        assert json.loads(engine.handle_hook("claude", form))["hookSpecificOutput"]["permissionDecision"] == "deny"
    assert engine.handle_hook("claude", payload | {"tool_input": {"command": "ls"}}) is None
    for misuse in [lambda: engine.handle_hook("claude", "{"), lambda: abide.Hook("nobody").answer(payload)]:
        with pytest.raises(abide.InvalidError):
            misuse()


def test_an_approvers_failure_in_a_hook_reaches_no_later_decision():
    engine = Engine(permissions={}, approver=lambda _: 1 / 0)
    payload = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "git push"}}
    assert "deny" in engine.handle_hook("claude", payload)
    assert engine.handle(Action("other", abide.Prompt("Go on."))).unchecked == ()
    assert "approver" in [it.code for it in engine.events().events]


def test_a_linter_runs_once_it_is_trusted(shop):
    (shop / ".abide").mkdir()
    lint = rubric("lint", {"type": "lint", "command": ["sh", "-c", "echo a.py:1: no; exit 1"]})
    (shop / ".abide/rubric.json").write_text(json.dumps(lint | {"manual": True}))
    (shop / "a.py").write_text("x = 1\n")
    engine = Engine(directory=shop)
    assert [it.rule_id for it in engine.uncommitted("a.py").unchecked] == ["lint"]

    [grant] = engine.grants()
    assert "echo a.py" in grant.text and not grant.trusted
    engine.trust([grant])
    assert engine.grants()[0].trusted and [it.rule_id for it in engine.uncommitted("a.py").broken] == ["lint"]
    with pytest.raises(abide.InvalidError, match="does not ask for this now"):
        engine.trust([abide.Grant(text="anything")])
    engine.trust([])
    assert engine.uncommitted("a.py").broken == []


def test_the_mode_of_approvals_is_switched():
    engine = Engine(permissions={})
    assert engine.handle(DEPLOY).effect == "deny"
    engine.switch_mode("auto")
    assert engine.handle(DEPLOY).effect == "proceed"


def test_work_is_reviewed_from_git_or_a_diff(shop):
    def files(report):
        return sorted(it.file for it in report.broken)

    git(shop, "branch base")
    for name in ["committed.py", "staged.py", "loose.py"]:
        (shop / name).write_text(f"print({name!r})\n")
    for command in ["add committed.py", "commit -qm more", "add staged.py"]:
        git(shop, command)
    engine = Engine(directory=shop)

    assert engine.root == str(shop.resolve())
    assert files(engine.staged()) == ["staged.py"]
    assert files(engine.uncommitted()) == ["loose.py", "staged.py"]
    assert files(engine.uncommitted(shop / "loose.py")) == ["loose.py"]
    assert "committed.py" in files(engine.since("base"))
    assert files(engine.patch("--- /dev/null\n+++ b/b.py\n@@ -0,0 +1 @@\n+print(1)\n")) == ["b.py"]
    with pytest.raises(abide.InvalidError, match="no `directory`"):
        Engine(rubric=PRINT).uncommitted()


def test_a_commit_message_is_judged(shop):
    engine = Engine(directory=shop, instructions={"CLAUDE.md": "- Use Conventional Commits."})
    assert engine.check_message("stuff\n").broken and not engine.check_message("fix: round prices\n").broken


def test_a_rubric_is_stored_and_goes_stale(shop):
    engine = Engine(directory=shop)
    assert not engine.compile().saved and engine.compile(save=True).saved
    assert "`print`" in engine.plain_words(engine.rules()[0].id) and engine.prove() == ()
    (shop / "AGENTS.md").write_text("- Never use `eval`.\n")
    assert engine.compile().stale == ("AGENTS.md",)


@pytest.mark.parametrize(
    "wording",
    [
        {"allow": "Press Skip ({rule}).", "*": ""},
        lambda hint: f"Press Skip ({hint.rule})." if hint.command == "allow" else "",
    ],
)
def test_hints_take_the_embedders_words(wording):
    engine = Engine(rubric=FORCE, permissions={}, reword=wording)
    assert "Press Skip (force)." in engine.handle(Action("s", PUSH)).to_user
    assert "abide " not in repr([engine.handle(Action("s", PUSH)), engine.handle(DEPLOY)])


def test_a_wording_that_fails_or_says_nothing_of_a_command_keeps_ours():
    for wording in [lambda _: 1 / 0, lambda _: None, {"trust": ""}]:
        decision = Engine(rubric=FORCE, reword=wording).handle(Action("s", PUSH))
        assert decision.effect == "deny" and "abide allow force" in decision.to_user


def test_a_reader_is_called_back_and_its_failure_is_in_the_result():
    async def reader(request):
        assert request.files == ("AGENTS.md",)
        reading = {
            "at": "AGENTS.md:1",
            "name": "pnpm",
            "command": {"commands": ["npm"]},
            "bad": "npm i",
            "ok": "pnpm i",
        }
        return json.dumps(reading) + '\n{"read": ["AGENTS.md:1"]}'

    engine = Engine(instructions={"AGENTS.md": "- Paketmanager ist pnpm.\n"})
    assert "in time" in engine.read_with(lambda _: time.sleep(5), timeout=0.05).failures[0].cause
    assert engine.read_with("offline").requests == 1
    revision = engine.read_with(reader)
    assert ([it.id for it in revision.added], revision.failures, revision.requests) == (["pnpm"], (), 0)


def test_a_shell_line_is_read_in_its_dialect():
    engine = Engine(rubric=FORCE)
    line = Shell("git pu^sh -f")
    effects = [engine.handle(Action("s", Call(ToolCall("1", line, dialect=it)))).effect for it in ["posix", "cmd"]]
    assert effects == ["proceed", "deny"]


def test_the_async_engine_has_each_method():
    for name, method in inspect.getmembers(Engine, inspect.isfunction):
        if not name.startswith("_") and name != "read":
            assert inspect.signature(getattr(abide.AsyncEngine, name)) == inspect.signature(method)
