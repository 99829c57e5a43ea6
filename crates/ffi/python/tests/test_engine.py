import asyncio
import dataclasses
import doctest
import gc
import json
import subprocess
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import abide
import pytest
from abide import Action, Call, Change, Done, Edit, Engine, FileEdit, Finding, Lift, Shell, ToolCall

RULES = {"AGENTS.md": "- Never use `console.log`.\n- Never run `git push --force`.\n"}
KIND = {
    "id": "kind",
    "text": "Be kind.",
    "source": {"path": "AGENTS.md"},
    "scope": ["src/**"],
    "check": {"type": "model", "question": {"type": "boolean", "instructions": "Is it rude?"}},
}
RUBRIC = {"version": 2, "rules": [KIND]}
LOG = Change("src/a.ts", before="a();\n", after="a();\nconsole.log('é');\n")
PUSH = Action("s", Call(ToolCall("1", Shell("git push"))), attendance="watching")
SCHEMAS = Path(__file__).parents[4] / "schemas"


def fail(_):
    raise RuntimeError("out of tokens")


def test_the_docstring_is_true():
    assert doctest.testmod(abide) == (0, 2)


def test_results_are_typed():
    engine = Engine(instructions=RULES)
    report = engine.check(LOG)

    assert [(it.file, it.line, it.excerpt) for it in report.broken] == [("src/a.ts", 2, "console.log('é');")]
    assert report.rules == engine.rules()[:1]
    assert report.rules[0].source.line == 1
    assert len(engine.check_command("git push -f", Path("src")).broken) == 1


def test_a_review_clears_moved_code():
    moved = [Change("a.ts", before="console.log(card);\n"), Change("b.ts", after="console.log(card);\n")]
    assert len(Engine(instructions=RULES).review(moved[1:]).broken) == 1
    assert Engine(instructions=RULES).review(iter(moved)).broken == []


def test_a_session_with_every_step():
    events = []
    engine = Engine(instructions=RULES, event_sink=events.append)
    edit = ToolCall("1", Edit([FileEdit(Path("a.ts"), after="console.log(1);\n")]))
    repair = ToolCall("2", Edit([FileEdit("a.ts", replacements=[("console.log", "log")])]))
    others = [abide.Read(["a.ts"]), abide.Delegate(), abide.Unknown()]
    steps = [
        (abide.SessionStart(), "proceed"),
        (abide.Prompt("Log it."), "proceed"),
        *[(Call(ToolCall("0", operation, "tool", {"key": [1]})), "proceed") for operation in others],
        (Done(edit), "repair"),
        (abide.Stop("Done."), "repair"),
        (abide.Notification(), "proceed"),
        (abide.AgentStart(), "proceed"),
        (Done(repair, abide.Outcome(0, duration_ms=3)), "proceed"),
        (Call(ToolCall("3", Shell("git push -f"))), "deny"),
        (abide.BackgroundEnd("4", abide.Outcome(0)), "proceed"),
        (abide.Stop("Done."), "proceed"),
        (abide.SessionEnd(), "proceed"),
    ]
    assert [(step, engine.handle(Action("s", step)).effect) for step, _ in steps] == steps
    assert [event.phase for event in events if event.blocked] == ["edit", "turn", "call"]


def test_lifts_and_observing():
    force = Action("s", Call(ToolCall("1", Shell("git push -f"))))
    assert Engine(instructions=RULES, observe=True).handle(force).effect == "proceed"
    rule = Engine(instructions=RULES).rules()[1].id
    for lift in [Lift("for-turn", rule), Lift("for-session", rule), Lift("pause", seconds=60), Lift("observe")]:
        engine = Engine(instructions=RULES)
        assert engine.handle(force).effect == "deny"
        engine.lift(lift)
        assert engine.handle(force).effect == "proceed"
    engine.lift(Lift("resume"))
    assert engine.handle(force).effect == "deny"


def test_home_and_state_are_used(tmp_path):
    (tmp_path / ".claude").mkdir()
    (tmp_path / ".claude/CLAUDE.md").write_text(RULES["AGENTS.md"])
    force = Action("s", Call(ToolCall("1", Shell("git push -f"))))
    assert Engine(home=tmp_path, state=tmp_path / "state").handle(force).effect == "deny"
    Engine(home=tmp_path, state=tmp_path / "state").lift(Lift("pause", seconds=60))
    assert Engine(home=tmp_path, state=tmp_path / "state").handle(force).effect == "proceed"


@pytest.mark.parametrize(
    ("misuse", "cause"),
    [
        (lambda _: Engine(rubric="{"), "rubric: not valid JSON"),
        (lambda _: Engine(permissions={"mode": 1}), 'permissions: "mode"'),
        (lambda _: Engine(edit_timeout=float("nan")), "edit_timeout"),
        (lambda _: Engine(judge=fail, judge_types=["modle"]), "modle"),
        (lambda engine: engine.check(None), "must be a JSON object"),
        (lambda engine: engine.check(Change("a.ts")), "needs `before`, `after` or both"),
        (lambda engine: engine.check(Change("a.ts", after=b"x")), "bytes"),
        (lambda engine: engine.check(Change("a.ts", after="\udcff")), "surrogates"),
        (lambda engine: engine.check_command("ls \udcff"), "surrogates"),
        (lambda engine: engine.handle(Action("s", abide.Prompt(""), attendance="here")), "unknown variant `here`"),
        (lambda engine: engine.lift(Lift("pause")), "missing field `seconds`"),
    ],
)
def test_bad_input_names_its_cause_and_the_engine_goes_on(misuse, cause):
    engine = Engine(instructions=RULES)
    with pytest.raises(abide.InvalidError, match=cause):
        misuse(engine)
    assert len(engine.check(LOG).broken) == 1


def test_a_missing_directory_is_an_error(tmp_path):
    with pytest.raises(abide.AbideError, match="nowhere"):
        Engine(directory=tmp_path / "nowhere")


def test_a_judge_sees_only_what_its_rules_cover():
    dockets = []

    def judge(docket):
        dockets.append(docket)
        return [Finding("kind", "src/a.ts", 2, probability=0.9), Finding("kind", "docs/a.md", 1)]

    engine = Engine(rubric=RUBRIC, judge=judge)
    outside = Change("docs/a.md", after="Go away.\n")
    assert engine.check(outside).verdicts == []
    report = engine.review([LOG, outside], task="Log it.")

    assert [(it.file, it.probability, it.excerpt) for it in report.broken] == [("src/a.ts", 0.9, "console.log('é');")]
    [docket] = dockets
    assert (docket.task, docket.rules[0].scope) == ("Log it.", ("src/**",))
    assert [(it.path, it.added_lines) for it in docket.changes] == [("src/a.ts", ((2, "console.log('é');"),))]


def test_a_judge_can_decline_and_report_its_cost():
    judgment = abide.Judgment(unchecked=[abide.Unchecked("too long", rule_id="kind")], usage=abide.Usage(cost_usd=0.5))
    report = Engine(rubric=RUBRIC, judge=lambda _: judgment).check(LOG)
    assert (report.verdicts, report.unchecked, report.spend_usd) == ([], judgment.unchecked, 0.5)


@pytest.mark.parametrize(
    ("judge", "cause"),
    [
        (fail, "RuntimeError: out of tokens"),
        (lambda _: None, "TypeError"),
        (lambda _: [Finding("other")], 'not asked about a rule "other"'),
        (lambda _: [Finding("kind", probability=2)], "not between 0 and 1"),
        (lambda _: asyncio.sleep(60), "no answer came in time"),
    ],
)
def test_a_judge_that_fails_leaves_only_its_own_rules_unchecked(judge, cause):
    report = Engine(instructions=RULES, rubric=RUBRIC, judge=judge, edit_timeout=1).check(LOG)
    [unchecked] = report.unchecked
    assert (unchecked.rule_id, unchecked.code, len(report.broken)) == ("kind", "judge", 1)
    assert cause in unchecked.reason


@pytest.mark.parametrize(
    ("approver", "effect", "told"),
    [
        (lambda question: question.answers[0], "proceed", ""),
        (lambda _: abide.Refuse("Not today."), "deny", "Not today."),
        (lambda _: None, "deny", "nobody can be asked"),
        (lambda _: True, "deny", "the approver failed"),
        (fail, "deny", "RuntimeError: out of tokens"),
        (lambda _: asyncio.sleep(60), "deny", "no answer came in time"),
    ],
)
def test_approvers(approver, effect, told):
    decision = Engine(permissions={}, approver=approver, approval_timeout=1).handle(PUSH)
    assert decision.effect == effect
    assert told in f"{decision.to_agent} {decision.to_user}"


def test_a_sink_that_fails_is_logged_and_stops_nothing(caplog):
    assert Engine(permissions={}, event_sink=fail).handle(PUSH).effect == "deny"
    assert "out of tokens" in caplog.text


def test_ctrl_c_in_a_callback_reaches_the_caller():
    def interrupted(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Engine(permissions={}, approver=interrupted).handle(PUSH)


def test_eight_threads_are_inside_one_engine_at_once():
    together = threading.Barrier(8, timeout=60)

    def judge(_):
        together.wait()
        return [Finding("kind")]

    engine = Engine(instructions=RULES, rubric=RUBRIC, judge=judge, edit_timeout=120)
    with ThreadPoolExecutor(8) as pool:
        assert [len(report.broken) for report in pool.map(engine.check, [LOG] * 32)] == [2] * 32


def test_python_runs_while_the_engine_waits(tmp_path):
    """The engine waits for a git that waits for another Python thread, which needs the GIL to answer."""
    (tmp_path / ".git").mkdir()
    (tmp_path / ".git/HEAD").touch()
    (tmp_path / "git").write_text("#!/bin/sh\n: > asked\nwhile [ ! -e answered ]; do /bin/sleep 0.01; done\nexit 1\n")
    (tmp_path / "git").chmod(0o755)
    program = """if True:
        import abide, pathlib, threading, time
        threading.Thread(target=lambda: abide.Engine(directory=".").rules()).start()
        while not pathlib.Path("asked").exists():
            time.sleep(0.01)
        pathlib.Path("answered").touch()
    """
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, env={"PATH": str(tmp_path)}, check=True, timeout=60)


def test_async_callbacks_run_on_the_callers_loop_however_many_wait():
    async def main():
        waiting, everyone = [], asyncio.Event()

        async def approver(question):
            waiting.append(question)
            if len(waiting) == 40:
                everyone.set()
            await everyone.wait()
            return await asyncio.to_thread(lambda: "once")

        engine = abide.AsyncEngine(Engine(permissions={}, approver=approver, approval_timeout=60))
        return await asyncio.gather(*(engine.handle(dataclasses.replace(PUSH, session=str(it))) for it in range(40)))

    assert {decision.effect for decision in asyncio.run(main())} == {"proceed"}


def test_an_engine_in_a_cycle_with_its_callback_is_collected():
    class Host:
        def __init__(self):
            self.engine = Engine(event_sink=lambda _: self)

    host = weakref.ref(Host())
    gc.collect()
    assert host() is None


def test_every_field_is_in_the_published_schemas():
    known = {}
    for schema in (json.loads(path.read_text()) for path in SCHEMAS.iterdir()):
        for name, definition in {schema["title"]: schema, **schema.get("$defs", {})}.items():
            known.setdefault(name, set()).update(key.lower() for key in definition.get("properties", ()))
    compared = [name for name in abide.__all__ if known.get(name) and dataclasses.is_dataclass(getattr(abide, name))]
    assert {"Action", "Decision", "Docket", "Event", "Question", "Report", "Verdict"} < set(compared)
    for name in compared:
        assert {field.name.replace("_", "") for field in dataclasses.fields(getattr(abide, name))} <= known[name]


def test_a_model_reads_the_rules_and_mends_what_fails_its_proof():
    texts = {"AGENTS.md": "- Paketmanager ist pnpm.\n"}
    reading = {"at": "AGENTS.md:1", "name": "pnpm", "bad": "npm i x", "ok": "pnpm add x"}
    asked = []

    def model(text):
        asked.append(text)
        banned = "yarn" if len(asked) == 1 else "npm"
        return json.dumps(reading | {"command": {"commands": [banned]}}) + '\n{"read": ["AGENTS.md:1"]}'

    engine = Engine(instructions=texts)
    first, second = engine.read(model)
    assert "1| - Paketmanager" in asked[0] and "does not fire" in asked[1]
    assert (first.added[0].enforce, first.added[0].proof.failed, first.requests) == ("advise", "examples", 1)
    assert (second.added[0].enforce, second.requests, engine.requests()) == ("block", 0, ())

    later = Engine(instructions=texts, rubric=engine.rubric())
    assert [verdict.rule_id for verdict in later.check_command("npm ci").broken] == ["pnpm"]
    assert later.requests() == ()
    with pytest.raises(abide.InvalidError, match="no reading"):
        later.answer("I cannot help with that.")
