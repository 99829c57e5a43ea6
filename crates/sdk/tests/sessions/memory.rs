//! An engine with no disk: paths as tools send them, and sessions that never meet.

use std::time::Duration;

use abide::{
    Action, Change, Decision, Effect, Engine, EngineBuilder, EventKind, FileEdit, Lift, Outcome,
    Permissions, Rubric, Step, ToolCall,
};
use serde_json::{Value, json};

const BAD: &str = "print(1)\n";
const PUSH: &str = "git push --force";

fn rubric(id: &str, scope: &[&str], check: Value) -> Rubric {
    let source = json!({"path": "AGENTS.md", "line": 1});
    let rule = json!({"id": id, "text": id, "source": source, "scope": scope, "check": check});
    let text = json!({"version": 2, "manual": true, "rules": [rule]}).to_string();
    Rubric::parse(&text).unwrap().0
}

fn builder(scope: &[&str]) -> EngineBuilder {
    Engine::builder()
        .rubric(rubric(
            "print",
            scope,
            json!({"type": "code", "calls": ["print"]}),
        ))
        .rubric(rubric(
            "push",
            &[],
            json!({"type": "command", "commands": [PUSH]}),
        ))
}

fn engine(scope: &[&str]) -> Engine {
    builder(scope).build().unwrap()
}

struct Agent<'a> {
    engine: &'a Engine,
    session: String,
    cwd: Option<&'a str>,
}

impl<'a> Agent<'a> {
    fn new(engine: &'a Engine, session: impl ToString) -> Self {
        let (session, cwd) = (session.to_string(), None);
        Self {
            engine,
            session,
            cwd,
        }
    }

    fn within(self, cwd: &'a str) -> Self {
        Self {
            cwd: Some(cwd),
            ..self
        }
    }

    fn step(&self, step: Step) -> Decision {
        let mut action = Action::new(&self.session, step);
        action.cwd = self.cwd.map(Into::into);
        self.engine.blocking().handle(&action)
    }

    fn prompt(&self, text: &str) -> Decision {
        self.step(Step::Prompt { text: text.into() })
    }

    fn edit(&self, file: FileEdit) -> Decision {
        let (call, outcome) = (ToolCall::edit("1", [file]), Outcome::new(0, ""));
        let mut decision = self.step(Step::Call { call: call.clone() });
        decision.merge(self.step(Step::Done { call, outcome }));
        decision
    }

    fn push(&self) -> Decision {
        let call = ToolCall::shell("2", PUSH);
        self.step(Step::Call { call })
    }

    fn stop(&self) -> Decision {
        let (message, busy) = ("Done.".into(), false);
        self.step(Step::Stop { message, busy })
    }
}

#[derive(Debug, PartialEq)]
enum Fate {
    SentBack,
    Unchecked,
    Passed,
}

fn fate(decision: Decision) -> Fate {
    match (decision.effect, decision.unchecked.is_empty()) {
        (Effect::Repair, _) => Fate::SentBack,
        (_, false) => Fate::Unchecked,
        (_, true) => Fate::Passed,
    }
}

#[test]
fn an_edit_is_judged_or_reported_however_its_path_is_spelt() {
    use Fate::*;
    let (all, api): (&[&str], &[&str]) = (&[], &["api/**"]);
    for (scope, root, cwd, path, expected) in [
        (all, None, None, "/srv/app/a.py", SentBack),
        (all, None, Some("/srv/app"), "a.py", SentBack),
        (all, None, Some("/srv/app"), "/tmp/a.py", Unchecked),
        (all, None, None, "../a.py", Unchecked),
        (&["*.py"], None, None, "/srv/app/a.py", SentBack),
        (api, None, None, "./api/a.py", SentBack),
        (api, None, Some("/srv/app"), "/srv/app/api/a.py", SentBack),
        (api, None, Some("/srv/app"), "/srv/app/web/a.py", Passed),
        (api, None, None, "/srv/app/api/a.py", Unchecked),
        (api, None, None, "/srv/app/web/a.py", Passed),
        (api, None, Some("/srv/app/api"), "a.py", Unchecked),
        (
            api,
            Some("/srv/app"),
            Some("/srv/app/api"),
            "a.py",
            SentBack,
        ),
        (api, Some("/srv/app"), None, "/srv/app/api/a.py", SentBack),
        (api, Some("/srv/api"), None, "/srv/api/a.py", Passed),
        (
            api,
            Some("/srv/app"),
            None,
            "/srv/other/api/a.py",
            Unchecked,
        ),
    ] {
        let builder = root
            .into_iter()
            .fold(builder(scope), EngineBuilder::virtual_root);
        let engine = builder.build().unwrap();
        let agent = Agent {
            cwd,
            ..Agent::new(&engine, "s")
        };
        agent.prompt("Go on.");
        let found = fate(agent.edit(FileEdit::write(path, BAD)));
        assert_eq!(found, expected, "{scope:?} {root:?} {cwd:?} {path}");
        assert_eq!(
            agent.stop().effect == Effect::Repair,
            expected == SentBack,
            "{path}"
        );
        if cwd.is_none() {
            let report = engine.blocking().check(&Change::created(path, BAD));
            let counts = (report.broken().count(), report.unchecked().len());
            assert_eq!(
                counts,
                (
                    usize::from(expected == SentBack),
                    usize::from(expected == Unchecked)
                ),
                "{path}"
            );
        }
    }
}

#[test]
fn a_review_on_a_directory_takes_any_spelling_of_a_path() {
    let scratch = tempfile::tempdir().unwrap();
    let engine = builder(&["api/**"])
        .directory(scratch.path())
        .build()
        .unwrap();
    let check = |path: &str| engine.blocking().check(&Change::created(path, BAD));
    let whole = scratch.path().join("api/a.py");
    for path in ["./api/a.py", "web/../api//a.py", whole.to_str().unwrap()] {
        assert_eq!(
            check(path).broken().next().unwrap().file.as_deref(),
            Some("api/a.py")
        );
    }
    assert_eq!(check("../api/a.py").unchecked().len(), 1);
}

#[test]
fn a_replacement_is_judged_only_where_the_whole_text_is_known() {
    let engine = engine(&[]);
    let agent = Agent::new(&engine, "s").within("/srv/app");
    let replace = |old| FileEdit::replace("a.py", old, "print(1)");
    agent.prompt("Go on.");
    assert_eq!(fate(agent.edit(replace("pass"))), Fate::Unchecked);
    assert_eq!(fate(agent.stop()), Fate::Unchecked);

    assert_eq!(
        fate(agent.edit(FileEdit::write("a.py", "pass\n"))),
        Fate::Passed
    );
    assert_eq!(fate(agent.edit(replace("pass"))), Fate::SentBack);
    assert_eq!(
        fate(agent.edit(replace("what a command wrote"))),
        Fate::Unchecked
    );

    let mut told = replace("pass");
    told.before = Some("pass\n".into());
    assert_eq!(fate(agent.edit(told)), Fate::SentBack);
}

#[test]
fn a_replacement_changes_a_file_that_was_never_seen() {
    let check = json!({"type": "path", "forbid": ["change"]});
    let engine = Engine::builder()
        .rubric(rubric("old", &["db/**"], check))
        .build()
        .unwrap();
    let call = ToolCall::edit("1", [FileEdit::replace("db/1.sql", "a", "b")]);
    assert_eq!(
        Agent::new(&engine, "s").step(Step::Call { call }).effect,
        Effect::Deny
    );
}

#[test]
fn an_order_for_one_session_reaches_no_other() {
    let lift_for =
        |lift: Lift| move |agent: &Agent| agent.engine.lift_for(&agent.session, &lift).unwrap();
    let typed = |text: &'static str| move |agent: &Agent| drop(agent.prompt(text));
    let orders: [&dyn Fn(&Agent); 6] = [
        &typed("abide pause"),
        &typed("abide observe"),
        &typed("abide allow push --session"),
        &lift_for(Lift::ForTurn("push".into())),
        &lift_for(Lift::ForSession("push".into())),
        &lift_for(Lift::Pause(Duration::from_secs(60))),
    ];
    let state = tempfile::tempdir().unwrap();
    for (index, order) in orders.iter().enumerate() {
        let on_disk = builder(&[]).state(state.path().join(index.to_string()));
        for engine in [engine(&[]), on_disk.build().unwrap()] {
            let [a, b] = ["a", "b"].map(|name| Agent::new(&engine, name));
            a.prompt("Go on.");
            b.prompt("Go on.");
            order(&a);
            assert_eq!(
                (a.push().effect, b.push().effect),
                (Effect::Proceed, Effect::Deny),
                "{index}"
            );
        }
    }
}

#[test]
fn the_later_of_an_order_for_all_and_one_for_a_session_holds() {
    let engine = engine(&[]);
    let [a, b] = ["a", "b"].map(|name| Agent::new(&engine, name));
    let effects = || [a.push().effect, b.push().effect];
    b.prompt("Go on.");
    a.prompt("abide pause");
    engine.lift(&Lift::Resume).unwrap();
    assert_eq!(effects(), [Effect::Deny; 2]);
    for lift in [
        Lift::ForSession("push".into()),
        Lift::Pause(Lift::DEFAULT_PAUSE),
    ] {
        engine.clone().lift(&lift).unwrap();
        assert_eq!(effects(), [Effect::Proceed; 2]);
        a.prompt("abide resume");
        assert_eq!(effects(), [Effect::Deny, Effect::Proceed]);
    }
}

#[test]
fn a_lift_for_a_turn_waits_for_that_session_and_ends_with_the_turn() {
    let engine = engine(&[]);
    let [a, b] = ["a", "b"].map(|name| Agent::new(&engine, name));
    engine.lift_for("a", &Lift::ForTurn("push".into())).unwrap();
    b.prompt("Go on.");
    a.prompt("Go on.");
    assert_eq!(a.push().effect, Effect::Proceed);
    a.stop();
    a.prompt("Go on.");
    assert_eq!(a.push().effect, Effect::Deny);
    assert!(engine.lift_for("a", &Lift::ForTurn("typo".into())).is_err());
}

/// The steps of session `number`. All write the same files, and some lift or pause.
fn script(number: usize) -> Vec<Step> {
    let prompt = [
        "Go on.",
        "abide pause",
        "abide allow push",
        "abide observe",
        "Fix it.",
    ][number % 5];
    let text = [BAD, "log(1)\n", "print(2)\n"][number % 3];
    let write = ToolCall::edit("1", [FileEdit::write("a.py", text)]);
    let replace = ToolCall::edit(
        "2",
        [FileEdit::replace(
            ["a.py", "b.py"][number % 2],
            "log",
            "print",
        )],
    );
    let mut steps = vec![
        Step::SessionStart,
        Step::Prompt {
            text: prompt.into(),
        },
    ];
    for call in [write, replace, ToolCall::shell("3", PUSH)] {
        steps.push(Step::Call { call: call.clone() });
        steps.push(Step::Done {
            call,
            outcome: Outcome::new(0, ""),
        });
    }
    let stop = Step::Stop {
        message: "Done.".into(),
        busy: false,
    };
    steps.extend([stop.clone(), stop, Step::SessionEnd]);
    steps
}

#[test]
fn a_thousand_sessions_at_once_decide_as_each_does_alone() {
    const KINDS: usize = 30;
    let alone = |number| {
        let engine = engine(&[]);
        let steps = script(number).into_iter();
        steps
            .map(|step| Agent::new(&engine, "alone").step(step))
            .collect()
    };
    let (expected, shared): (Vec<Vec<Decision>>, _) =
        ((0..KINDS).map(alone).collect(), engine(&[]));
    assert!(expected[0].iter().any(|it| it.effect == Effect::Repair) && expected[0] != expected[1]);
    let (shared, expected, in_step) = (&shared, &expected, &std::sync::Barrier::new(8));
    let work = move |thread: usize| {
        let mut wrong = Vec::new();
        for (at, _) in script(0).iter().enumerate() {
            in_step.wait();
            for number in (thread..1000).step_by(8) {
                let decision = Agent::new(shared, number).step(script(number).swap_remove(at));
                wrong.extend(
                    (decision != expected[number % KINDS][at]).then_some((number, at, decision)),
                );
            }
        }
        assert_eq!(wrong.first(), None);
    };
    std::thread::scope(|scope| (0..8).for_each(|thread| drop(scope.spawn(move || work(thread)))));
}

#[test]
fn an_ended_session_is_forgotten_but_for_its_events() {
    let engine = engine(&[]);
    let agent = Agent::new(&engine, "s");
    agent.prompt("abide allow push --session");
    assert_eq!(
        fate(agent.edit(FileEdit::write("a.py", BAD))),
        Fate::SentBack
    );
    agent.step(Step::SessionEnd);
    assert!(
        engine
            .events()
            .0
            .iter()
            .any(|event| event.kind == EventKind::Override)
    );

    agent.prompt("Go on.");
    assert_eq!(agent.push().effect, Effect::Deny);
    assert_eq!(
        fate(agent.edit(FileEdit::write("a.py", BAD))),
        Fate::SentBack
    );
}

#[test]
fn the_log_in_memory_keeps_only_the_newest_events() {
    let engine = engine(&[]);
    for number in 0..5000 {
        let mut event = abide::Event::default();
        event.reason = Some(format!("{number:1000}"));
        engine.log(event);
    }
    let (events, unreadable) = engine.events();
    assert!(
        (2000..3200).contains(&events.len()) && unreadable == 0,
        "{}",
        events.len()
    );
    assert!(
        events
            .last()
            .unwrap()
            .reason
            .as_ref()
            .unwrap()
            .ends_with("4999")
    );
}

#[test]
fn hints_at_our_commands_take_the_embedders_words() {
    let texts = |decision: Decision| decision.to_agent.unwrap() + &decision.to_user.unwrap();
    let wording = |hint: &abide::Hint| match (hint.command.as_str(), &hint.rule) {
        ("allow", Some(rule)) => format!("Press Override ({rule})."),
        ("approvals", _) => "An admin can approve it.".into(),
        _ => String::new(),
    };
    let asking = || builder(&[]).permissions(Permissions::default());
    let refusal = |builder: EngineBuilder| {
        let call = ToolCall::shell("1", "make deploy");
        texts(Agent::new(&builder.build().unwrap(), "s").step(Step::Call { call }))
    };
    let own = texts(Agent::new(&builder(&[]).reword(wording).build().unwrap(), "s").push());
    assert!(
        own.contains("Press Override (push).") && !own.contains("abide "),
        "{own}"
    );
    let (worded, usual) = (refusal(asking().reword(wording)), refusal(asking()));
    assert!(worded.contains("An admin can approve it."), "{worded}");
    for text in [worded, usual] {
        assert!(
            text.contains("needs approval") && !text.contains("abide"),
            "{text}"
        );
    }
}

#[test]
fn a_hosts_payload_gets_that_hosts_reply() -> Result<(), abide::Error> {
    Permissions::parse("{}")?;
    Rubric::parse(r#"{"version": 2, "rules": []}"#)?;
    let engine = engine(&["api/**"]);
    let payload = json!({
        "hook_event_name": "PostToolUse", "session_id": "s", "cwd": "/srv/app", "tool_name": "Write",
        "tool_input": {"file_path": "/srv/app/api/a.py", "content": BAD},
    });
    let reply = engine
        .blocking()
        .handle_hook("claude", payload.to_string())?;
    assert!(
        reply.is_some_and(|it| it.contains(r#""decision":"block""#) && it.contains("api/a.py:1"))
    );
    assert!(engine.blocking().handle_hook("claude", "{").is_err());
    assert!(engine.blocking().handle_hook("nobody", "{}").is_err());
    Ok(())
}

#[test]
fn edits_of_one_file_that_run_at_once_are_all_the_agents() {
    for (is_on_disk, order) in [false, true]
        .into_iter()
        .flat_map(|it| [(it, [0, 1]), (it, [1, 0])])
    {
        let scratch = tempfile::tempdir().unwrap();
        let folder = is_on_disk.then(|| scratch.path());
        let engine = folder
            .into_iter()
            .fold(builder(&[]), EngineBuilder::directory)
            .build()
            .unwrap();
        let (agent, file) = (Agent::new(&engine, "s"), scratch.path().join("a.py"));
        let mut text = "a = 1\nb = 2\n".to_owned();
        std::fs::write(&file, &text).unwrap();
        agent.prompt("Go on.");
        agent.edit(FileEdit::write("a.py", &text));

        let parts = [("a = 1", "print(1)"), ("b = 2", "b = 3")];
        let calls =
            parts.map(|(old, new)| ToolCall::edit(old, [FileEdit::replace("a.py", old, new)]));
        for (call, (old, new)) in calls.clone().into_iter().zip(parts) {
            agent.step(Step::Call { call });
            text = text.replace(old, new);
        }
        std::fs::write(&file, &text).unwrap();
        for index in order {
            let (call, outcome) = (calls[index].clone(), Outcome::new(0, ""));
            let effect = agent.step(Step::Done { call, outcome }).effect;
            assert_eq!(effect == Effect::Repair, index == 0);
        }
        assert_eq!(fate(agent.stop()), Fate::SentBack, "{is_on_disk} {order:?}");
    }
}

#[test]
fn a_repair_counts_only_as_far_as_it_reached_the_disk() {
    let bad = "print(1)\nprint(2)\n";
    for (repair, left) in [
        (FileEdit::replace("a.py", "print(", "log("), bad),
        (
            FileEdit::replace("a.py", "print(", "log("),
            "log(1)\nprint(2)\n",
        ),
        (FileEdit::write("a.py", "pass\n"), bad),
        (FileEdit::delete("a.py"), bad),
    ] {
        let scratch = tempfile::tempdir().unwrap();
        let engine = builder(&[]).directory(scratch.path()).build().unwrap();
        let agent = Agent::new(&engine, "s");
        agent.prompt("Go on.");
        for (id, edit, text) in [
            ("1", FileEdit::write("a.py", bad), bad),
            ("2", repair.clone(), left),
        ] {
            let (call, outcome) = (ToolCall::edit(id, [edit]), Outcome::new(0, ""));
            agent.step(Step::Call { call: call.clone() });
            std::fs::write(scratch.path().join("a.py"), text).unwrap();
            agent.step(Step::Done { call, outcome });
        }
        assert_eq!(fate(agent.stop()), Fate::SentBack, "{repair:?} {left:?}");
    }
}

#[test]
fn a_containers_paths_are_placed_on_the_disk_or_reported() {
    for (root, path, expected) in [
        (None, "/workspace/api/a.py", Fate::Unchecked),
        (Some("/workspace"), "/workspace/api/a.py", Fate::SentBack),
        (Some("/workspace"), "/workspace/web/a.py", Fate::Passed),
        (Some("/workspace"), "/other/api/a.py", Fate::Unchecked),
        (Some("/"), "/api/a.py", Fate::SentBack),
    ] {
        let scratch = tempfile::tempdir().unwrap();
        let builder = builder(&["api/**"]).directory(scratch.path());
        let engine = root
            .into_iter()
            .fold(builder, EngineBuilder::virtual_root)
            .build()
            .unwrap();
        let agent = Agent::new(&engine, "s");
        agent.prompt("Go on.");
        assert_eq!(
            fate(agent.edit(FileEdit::write(path, BAD))),
            expected,
            "{root:?} {path}"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_path_of_another_system_is_reported_where_its_folder_matters() {
    let engine = engine(&["api/**"]);
    let written = |path: &str| fate(Agent::new(&engine, path).edit(FileEdit::write(path, BAD)));
    for path in [r"api\a.py", r"C:\app\api\a.py", "~/app/api/a.py"] {
        assert_eq!(written(path), Fate::Unchecked, "{path}");
    }
    assert_eq!(written(r"web\a.py"), Fate::Passed);
}

#[test]
fn a_write_that_may_replace_a_protected_file_is_reported() {
    let check = json!({"type": "path", "forbid": ["change", "delete"]});
    let engine = Engine::builder()
        .rubric(rubric("old", &["db/**"], check))
        .build()
        .unwrap();
    let agent = Agent::new(&engine, "s");
    let mut new = FileEdit::write("db/2.sql", "a");
    new.creates = true;
    assert_eq!(fate(agent.edit(new)), Fate::Passed);
    assert_eq!(
        fate(agent.edit(FileEdit::write("web/1.sql", "a"))),
        Fate::Passed
    );
    assert_eq!(
        fate(agent.edit(FileEdit::write("db/1.sql", "a"))),
        Fate::Unchecked
    );
}

#[test]
fn a_file_that_a_command_may_have_mended_is_reported_and_not_sent_back() {
    for (line, expected) in [
        ("rm tmp/a.py", Fate::Unchecked),
        ("rm -r tmp", Fate::Unchecked),
        ("sed -i s/print/log/ tmp/a.py", Fate::Unchecked),
        ("cat tmp/a.py > tmp/b.py", Fate::SentBack),
        ("cp /tmp/x.txt .", Fate::SentBack),
        ("mv notes.txt tmp", Fate::SentBack),
        ("rm tmp/a.py && false", Fate::SentBack),
    ] {
        let engine = engine(&[]);
        let agent = Agent::new(&engine, "s");
        agent.prompt("Go on.");
        agent.edit(FileEdit::write("tmp/a.py", BAD));
        let (call, outcome) = (
            ToolCall::shell("2", line),
            Outcome::new(i32::from(line.ends_with("false")), ""),
        );
        agent.step(Step::Call { call: call.clone() });
        let told = fate(agent.step(Step::Done { call, outcome }));
        assert_eq!(
            told == Fate::Unchecked,
            expected == Fate::Unchecked,
            "{line}"
        );
        assert_eq!(fate(agent.stop()), expected, "{line}");
    }
}

#[test]
fn a_hosts_reply_tells_of_an_edit_that_could_not_be_judged() {
    for (tool, input) in [
        ("Write", json!({"file_path": "/tmp/a.py", "content": BAD})),
        (
            "Edit",
            json!({"file_path": "/srv/app/a.py", "old_string": "x", "new_string": BAD}),
        ),
    ] {
        let payload = json!({
            "hook_event_name": "PostToolUse", "session_id": "s", "cwd": "/srv/app", "tool_name": tool, "tool_input": input,
        });
        let reply = engine(&[])
            .blocking()
            .handle_hook("claude", payload.to_string());
        assert!(
            reply
                .unwrap()
                .is_some_and(|it| it.contains("a.py was not checked in full")),
            "{tool}"
        );
    }
}

#[test]
fn quoted_code_is_no_hint() {
    let engine = builder(&[]).reword(|_| String::new()).build().unwrap();
    let line = r#"print("run `abide check`"); y = 1"#;
    let told = Agent::new(&engine, "s")
        .edit(FileEdit::write("a.py", line))
        .to_user
        .unwrap();
    assert!(told.contains(line) && told.ends_with("line 1)."), "{told}");
}

#[test]
fn edits_that_tell_their_old_text_may_be_reported_in_any_order() {
    let texts = ["a = 1\nb = 2\n", "print(1)\nb = 2\n", "print(1)\nb = 3\n"];
    let scratch = tempfile::tempdir().unwrap();
    let engine = builder(&[]).directory(scratch.path()).build().unwrap();
    let (agent, file) = (Agent::new(&engine, "s"), scratch.path().join("a.py"));
    std::fs::write(&file, texts[0]).unwrap();
    agent.prompt("Go on.");
    let calls = [0, 1].map(|at| {
        let mut edit = FileEdit::write("a.py", texts[at + 1]);
        edit.before = Some(texts[at].into());
        let call = ToolCall::edit(at.to_string(), [edit]);
        agent.step(Step::Call { call: call.clone() });
        call
    });
    std::fs::write(&file, texts[2]).unwrap();
    for call in calls.into_iter().rev() {
        let outcome = Outcome::new(0, "");
        agent.step(Step::Done { call, outcome });
    }
    assert_eq!(fate(agent.stop()), Fate::SentBack);
}

#[test]
fn a_line_that_the_user_saves_during_a_replacement_stays_theirs() {
    let scratch = tempfile::tempdir().unwrap();
    let engine = builder(&[]).directory(scratch.path()).build().unwrap();
    let (agent, file) = (Agent::new(&engine, "s"), scratch.path().join("a.py"));
    std::fs::write(&file, "x = 1\nx = 1\n").unwrap();
    agent.prompt("Go on.");
    let (call, outcome) = (
        ToolCall::edit("1", [FileEdit::replace("a.py", "1", "2")]),
        Outcome::new(0, ""),
    );
    agent.step(Step::Call { call: call.clone() });
    std::fs::write(&file, "x = 2\nx = 2\nprint(0)\n").unwrap();
    assert_eq!(fate(agent.step(Step::Done { call, outcome })), Fate::Passed);
    assert_eq!(fate(agent.stop()), Fate::Passed);
}

#[cfg(unix)]
#[test]
fn a_shell_lines_paths_in_a_container_are_placed_on_the_disk() {
    let scratch = tempfile::tempdir().unwrap();
    std::fs::create_dir(scratch.path().join("db")).unwrap();
    std::fs::write(scratch.path().join("db/1.sql"), "").unwrap();
    let check = json!({"type": "path", "forbid": ["change", "delete"]});
    let builder = Engine::builder().rubric(rubric("old", &["db/**"], check));
    let engine = builder
        .directory(scratch.path())
        .virtual_root("/ws")
        .build()
        .unwrap();
    for line in [
        "rm /ws/db/1.sql",
        "cd /ws && rm db/1.sql",
        "rm /ws/*/*.sql",
        "rm /other/db/1.sql",
    ] {
        let call = ToolCall::shell("1", line);
        let effect = Agent::new(&engine, line).step(Step::Call { call }).effect;
        assert_eq!(effect == Effect::Deny, line.contains("/ws"), "{line}");
    }
}
