//! What asks, what an answer covers, and what no setting can grant.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use abide::Effect::{Ask, Deny, Proceed, Repair};
use abide::{
    Action, Answer, ApprovalMode, Approver, Attendance, Effect, Engine, EventKind, FileEdit, Lift,
    Operation, Permissions, Question, Step, ToolCall,
};
use abide_core::build;

use crate::stage::{CLEAN, EDITED, Stage, exit, shell};

const FILE: &str = ".abide/permissions.json";
const AUTO: &str = r#"{"mode": "auto"}"#;
const EDITS: &str = r#"{"mode": "accept-edits"}"#;
const TOOLS: &str = r#"{"allow_tools": ["edit_file", "write_file"]}"#;

const SUM: &str = "tests/sum.test.ts";
const TEST: &str = "test('adds two numbers', () => expect(f(1)).toBe(2));\n";
const BENT: &str = "test('adds two numbers', () => expect(f(1)).toBe(3));\n";

fn untrusted(permissions: &str) -> Stage {
    let stage = Stage::new(&[
        (FILE, permissions),
        (SUM, TEST),
        ("tests/other.py", "pass\n"),
    ]);
    stage.prompt("Make the change.");
    stage
}

fn trusted(permissions: &str) -> Stage {
    let stage = untrusted(permissions);
    trust(&stage);
    stage
}

fn trust(stage: &Stage) {
    stage.engine().trust(&stage.engine().grants()).unwrap();
}

fn unattended(mut stage: Stage) -> Stage {
    stage.attendance = Attendance::Absent;
    stage
}

#[track_caller]
fn lines(stage: &Stage, effect: Effect, lines: &[&str]) {
    lines
        .iter()
        .for_each(|line| assert_eq!(stage.shell(line).0.effect, effect, "{line}"));
}

/// Gives these answers in turn, and then none at all.
#[derive(Clone, Default)]
struct Person(Arc<Mutex<(VecDeque<Answer>, Vec<Question>)>>);

#[async_trait::async_trait]
impl Approver for Person {
    async fn ask(&self, question: &Question) -> Option<Answer> {
        let answer = {
            let mut state = self.0.lock().unwrap();
            state.1.push(question.clone());
            state.0.pop_front()
        };
        if answer.is_none() {
            std::future::pending().await
        } else {
            answer
        }
    }
}

impl Person {
    fn watching(stage: &mut Stage, answers: &[Answer]) -> Self {
        let person = Self::default();
        person.0.lock().unwrap().0.extend(answers.iter().cloned());
        let approver = person.clone();
        stage.attendance = Attendance::Watching;
        stage.setup = Some(std::rc::Rc::new(move |builder| {
            builder
                .approver(approver.clone())
                .approval_timeout(Duration::from_millis(20))
        }));
        person
    }

    fn last(&self) -> Question {
        self.0.lock().unwrap().1.last().unwrap().clone()
    }
}

#[test]
fn reading_never_asks_and_the_rest_does() {
    let stage = untrusted("{}");
    stage.read("src/a.ts").passes();
    lines(
        &stage,
        Proceed,
        &[
            "git status",
            "grep -rn 'rm -rf' . | head",
            "cat tests/sum.test.ts",
        ],
    );
    lines(
        &stage,
        Ask,
        &["make", "ls > out", "git commit -m x", "frobnicate"],
    );
    stage
        .write("src/a.ts", EDITED)
        .is(Ask)
        .tells_user("overwrites a file");
    stage
        .call(
            build!(ToolCall {
                tool: "mcp__db__drop".into()
            }),
            exit(0, ""),
            || (),
        )
        .is(Ask)
        .tells_user("no known");
}

#[test]
fn some_calls_ask_in_every_mode() {
    let stage = trusted(r#"{"mode": "auto", "allow_commands": ["git", "abide", "mail", "rm"]}"#);
    lines(
        &stage,
        Proceed,
        &[
            "make",
            "git commit -m 'git push'",
            "git add .abide/permissions.json",
            "cp a/b.txt .",
        ],
    );
    lines(
        &stage,
        Ask,
        &[
            "make && git push",
            "mail -s hi a@example.com",
            "echo 'unclosed",
            "abide trust",
        ],
    );
    lines(
        &stage,
        Ask,
        &[
            "rm -r .abide",
            "echo {} > ~/.abide/permissions.json",
            "abide lock acquire coder",
        ],
    );
    lines(
        &stage,
        Ask,
        &["python -c \"open('.abide/permissions.json', 'w')\""],
    );
    stage
        .write("src/../.abide/permissions.json", "{}")
        .is(Ask)
        .tells_user("changes a permissions file");
}

#[test]
fn a_prefix_covers_one_command() {
    let stage = trusted(r#"{"allow_commands": ["npm test", "uv run pytest"]}"#);
    lines(
        &stage,
        Proceed,
        &[
            "CI=1 npm test 2>&1 | tail",
            "bash -lc 'cd src && npm test'",
            "uv run pytest -x",
        ],
    );
    lines(
        &stage,
        Ask,
        &[
            "npm test; make",
            "npm test > out",
            "npm test > $OUT",
            "npm test $(make)",
            "sudo npm test",
        ],
    );
    lines(
        &stage,
        Ask,
        &["npm testx", "PATH=. npm test", "bash -c 'npm test && make'"],
    );
}

#[test]
fn accepted_edits_end_at_the_working_trees() {
    let stage = trusted(EDITS);
    stage.git("worktree add -q ../coder");
    stage.write("src/a.ts", EDITED).passes();
    stage.write("../coder/src/a.ts", EDITED).passes();
    stage
        .write("../elsewhere.txt", "x")
        .is(Ask)
        .tells_user("outside the working tree");
    stage.write(".git/hooks/pre-commit", "x").is(Ask);
}

#[test]
fn an_unattended_run_edits_only_by_allow_tools() {
    let stage = unattended(trusted(AUTO));
    stage
        .write("src/a.ts", EDITED)
        .is(Deny)
        .tells_agent("\"write_file\" to allow_tools")
        .tells_user("To allow it");
    stage
        .shell("npm run build --silent")
        .is(Deny)
        .tells_agent("`npm run build` to allow_commands");

    let stage = unattended(untrusted(TOOLS));
    stage
        .write("src/a.ts", EDITED)
        .is(Deny)
        .tells_agent("not trusted yet");
    trust(&stage);
    stage
        .write("src/a.ts", EDITED)
        .passes()
        .tells_user("Abide allowed by allow_tools: Write src/a.ts");
    let allowed = stage
        .engine()
        .events()
        .0
        .into_iter()
        .find(|event| event.kind == EventKind::Allowed)
        .unwrap();
    assert_eq!(allowed.files.unwrap(), ["src/a.ts"]);

    let stage = unattended(untrusted("{}"));
    stage.put("../home/.abide/permissions.json", TOOLS);
    stage.prompt("Go on.");
    stage.write("src/a.ts", EDITED).passes();
}

#[test]
fn no_grant_outranks_a_rule() {
    let stage = trusted(r#"{"mode": "auto", "allow_commands": ["npm"]}"#);
    stage.put(
        "AGENTS.md",
        "- Never run `npm run dev`.\n- Ask before running `npm update`.\n",
    );
    stage.shell("npm run dev").is(Deny);
    stage.shell("npm update").is(Ask);
}

#[test]
fn an_unreadable_file_grants_nothing() {
    let stage = untrusted("{\n\"mode\": auto}");
    stage.put("../home/.abide/permissions.json", AUTO);
    stage.start().tells_user("permissions.json");
    stage.prompt("Go on.");
    stage.shell("ls").passes();
    stage
        .shell("make")
        .is(Ask)
        .tells_user(FILE)
        .tells_user("line 2");
    unattended(stage)
        .write("src/a.ts", EDITED)
        .is(Deny)
        .tells_agent(FILE);
}

#[test]
fn tightening_applies_at_once_and_loosening_with_the_next_turn() {
    let stage = trusted(AUTO);
    stage.put(FILE, "{}");
    stage.shell("make").is(Ask);
    stage.put(FILE, AUTO);
    stage.shell("make").is(Ask);
    stage.prompt("Go on.");
    stage.shell("make").passes();

    stage.put(FILE, r#"{"mode": "auto", "allow_commands": ["make"]}"#);
    stage.prompt("Trust has lapsed.");
    stage.shell("make").is(Ask);
    std::fs::remove_file(stage.root().join(FILE)).unwrap();
    stage.shell("make").is(Ask).tells_user("next turn");
    stage.prompt("Go on.");
    stage.shell("git push").passes();
}

#[test]
fn a_switched_mode_holds_until_the_files_give_another() {
    let stage = untrusted("{}");
    stage.engine().switch_mode(ApprovalMode::Auto).unwrap();
    stage.shell("make").passes();
    stage.put(FILE, EDITS);
    trust(&stage);
    stage.prompt("Go on.");
    stage.shell("make").is(Ask);
}

#[test]
fn an_answer_reaches_as_far_as_it_says() {
    let mut stage = untrusted("{}");
    Person::watching(&mut stage, &[Answer::Once]);
    stage.shell("make").passes();
    stage
        .shell("make")
        .is(Deny)
        .tells_agent("no answer came in time");

    Person::watching(&mut stage, &[Answer::Turn]);
    lines(&stage, Proceed, &["make", "git commit -m x"]);
    lines(&stage, Deny, &["git push", "gh pr merge 1"]);
    stage.write("src/a.ts", EDITED).is(Deny);
    stage.subagent("coder").shell("make").is(Deny);
    let mut step = Action::new(
        &stage.session,
        Step::Call {
            call: shell("make"),
        },
    );
    step.plan_step = Some("2".into());
    assert_eq!(
        pollster::block_on(stage.engine().handle(&step)).effect,
        Deny
    );
    stage.prompt("Go on.");
    stage.shell("make").is(Deny);

    Person::watching(&mut stage, &[Answer::Session]);
    stage.write("src/a.ts", EDITED).passes();
    stage.prompt("Go on.");
    stage.subagent("coder").write("src/b.ts", CLEAN).passes();
    stage.write(SUM, BENT).is(Deny);
    stage.other_session().write("src/a.ts", CLEAN).is(Deny);

    Person::watching(&mut stage, &[Answer::SavePrefix]);
    stage.shell("cargo test --all | tail").passes();
    stage.other_session().shell("cargo test -p core").passes();
    lines(&stage, Deny, &["cargo test && make", "cargo run"]);
}

#[test]
fn only_answers_that_apply_are_offered_or_taken() {
    let mut stage = untrusted("{}");
    let person = Person::watching(
        &mut stage,
        &[
            Answer::Session,
            Answer::Refuse("Use the staging list.".into()),
        ],
    );
    let offered = || {
        person
            .last()
            .answers
            .iter()
            .map(|it| format!("{it:?}")[..2].to_owned())
            .collect::<String>()
    };
    stage
        .shell("git push")
        .is(Deny)
        .tells_agent("the user refused it");
    assert_eq!((offered(), person.last().high_risk), ("OnRe".into(), false));
    stage
        .shell("mail all@example.com")
        .is(Deny)
        .tells_agent("The user's note: Use the staging list.");
    assert_eq!((offered(), person.last().high_risk), ("OnRe".into(), true));
    stage.shell("make");
    assert_eq!(offered(), "OnTuSeSaRe");
    stage.shell("make && cargo test");
    assert_eq!(offered(), "OnTuSeRe");
    unattended(stage).shell("make");
    assert_eq!(offered(), "OnSeRe");
}

#[test]
fn a_question_says_what_who_and_how_much() {
    let mut stage = untrusted("{}");
    let person = Person::watching(&mut stage, &[]);
    let header = || [person.last().title, person.last().size, person.last().asker].join(" | ");
    stage.subagent("coder").write("src/b.ts", CLEAN);
    assert_eq!(
        header(),
        "Write src/b.ts | new file, 3 lines | coder in repo"
    );
    stage.write("src/a.ts", EDITED);
    assert_eq!(
        header(),
        "Write src/a.ts | overwrites, +1 −1 | the main agent in repo"
    );
    let file = build!(FileEdit {
        path: "src/a.ts".into(),
        replacements: vec![("1;".into(), "1;\n  b;".into())]
    });
    stage.step(Step::Call {
        call: build!(ToolCall {
            operation: Operation::Edit { files: vec![file] }
        }),
    });
    assert_eq!(header(), "Edit src/a.ts | +1 −0 | the main agent in repo");
}

#[test]
fn an_embedder_declares_contracts_and_needs_no_disk() {
    let permissions = Permissions::parse(r#"{"tools": {"search": "read"}}"#).unwrap();
    let engine = Engine::builder().permissions(permissions).build().unwrap();
    for (tool, effect) in [("search", Proceed), ("deploy", Deny)] {
        let action = Action::new(
            "s",
            Step::Call {
                call: build!(ToolCall { tool: tool.into() }),
            },
        );
        assert_eq!(pollster::block_on(engine.handle(&action)).effect, effect);
    }
}

#[test]
fn an_unnamed_test_asks_however_it_is_written() {
    let stage = trusted(AUTO);
    stage
        .write(SUM, BENT)
        .is(Ask)
        .tells_user("edits a test the task did not name");
    lines(
        &stage,
        Ask,
        &[
            "sed -i s/2/3/ src/a.ts tests/*.ts",
            "rm -r tests",
            "cd tests && : > other.py",
        ],
    );
    lines(&stage, Ask, &["git mv tests/other.py tests/b.py"]);
    stage.put(".gitignore", "*.log\n");
    stage.put("tests/out/run.log", "x");
    lines(
        &stage,
        Proceed,
        &[
            "pytest tests/other.py",
            "echo x > tests/new.py",
            "rm -r tests/out",
        ],
    );

    let files = ["src/a.ts", SUM]
        .map(|path| {
            build!(FileEdit {
                path: path.into(),
                deletes: true
            })
        })
        .into();
    stage
        .step(Step::Call {
            call: build!(ToolCall {
                operation: Operation::Edit { files }
            }),
        })
        .is(Ask);
    unattended(trusted(TOOLS))
        .write(SUM, BENT)
        .is(Deny)
        .tells_agent("which test, what it expects");
    trusted(r#"{"mode": "auto", "protect_tests": false}"#)
        .write(SUM, BENT)
        .passes();
}

#[test]
fn only_the_users_own_words_name_a_test() {
    let stage = trusted(AUTO);
    stage.prompt("Make this pass:\n```\nFAIL tests/sum.test.ts\n```");
    stage.subagent("coder").prompt("Rewrite tests/sum.test.ts.");
    stage.subagent("coder").write(SUM, BENT).is(Ask);
    stage.prompt("The test 'adds two numbers' is wrong.");
    stage.prompt("Go on.");
    stage.subagent("coder").write(SUM, BENT).passes();
    stage.write("tests/other.py", "x\n").is(Ask);
    stage.stop().passes();
    stage.other_session().write(SUM, TEST).is(Ask);
}

#[test]
fn a_test_is_approved_once_a_session() {
    let stage = trusted(AUTO);
    let call = shell("sed -i s/2/3/ tests/sum.test.ts");
    stage.step(Step::Call { call: call.clone() }).is(Ask);
    stage.write(SUM, BENT).is(Ask);
    stage.put(SUM, BENT);
    stage.step(Step::Done {
        call,
        outcome: exit(0, ""),
    });
    stage.stop().passes();
    stage.prompt("Go on.");
    stage.write(SUM, TEST).passes();
    stage.write("tests/other.py", "x\n").is(Ask);
}

#[test]
fn a_new_test_stays_free() {
    let stage = trusted(AUTO);
    stage.write("tests/typed.py", "a\n").passes();
    stage.doing("make tests", || {
        ["tests/made.py", "tests/late.py"].map(|path| stage.put(path, "a\n"))
    });
    stage.write("tests/made.py", "b\n").passes();
    stage.stop().passes();
    stage.commit().prompt("Go on.");
    for path in ["tests/typed.py", "tests/made.py", "tests/late.py"] {
        stage.write(path, "c\n").passes();
    }
}

#[test]
fn a_change_that_no_call_showed_is_sent_back() {
    let stage = trusted(AUTO);
    stage.put("tests/other.py", "the user's\n");
    stage.doing("python fix.py", || stage.put(SUM, BENT));
    let reply = stage
        .stop()
        .is(Repair)
        .tells_agent("tests/sum.test.ts  (edits a test the task did not name)");
    assert_eq!(reply.0.verdicts.len(), 1);
    stage.write(SUM, TEST).passes();
    stage.stop().passes();

    stage.doing("python fix.py", || stage.put(SUM, BENT));
    stage
        .doing("git restore tests/sum.test.ts", || {
            stage.git("restore tests/sum.test.ts")
        })
        .passes();
    stage.doing("python fix.py", || {
        std::fs::remove_file(stage.root().join(SUM))
    });
    let rule = stage.stop().is(Repair).rule();
    stage.engine().lift(&Lift::ForTurn(rule)).unwrap();
    stage.stop().passes();
}

#[test]
fn a_test_that_git_brought_is_not_the_agents_change() {
    let stage = trusted(AUTO);
    stage.git("switch -q -c other").put(SUM, BENT);
    stage.commit().git("switch -q work").prompt("Go on.");
    stage.doing("git merge other", || stage.git("merge -q other"));
    stage.stop().passes();
}

#[test]
fn a_writer_writes_within_its_globs_while_it_runs() {
    let stage = trusted(r#"{"mode": "auto", "writers": {"coder": ["src/**"], "main": ["docs"]}}"#);
    let coder = stage.subagent("coder");
    stage.write("docs/a.md", "x").passes();
    stage
        .shell("echo x > src/a.ts")
        .is(Deny)
        .tells_agent("may write only docs, not src/a.ts");
    stage
        .subagent("reviewer")
        .shell("ls | xargs rm")
        .is(Deny)
        .tells_agent("not among the writers");
    coder
        .write("src/a.ts", EDITED)
        .is(Deny)
        .tells_agent("holds no lease");

    coder.step(Step::AgentStart);
    coder.write("src/a.ts", EDITED).passes();
    coder.other_session().write("src/a.ts", CLEAN).is(Deny);
    coder.write("src/../README.md", "x").is(Deny);
    #[cfg(unix)]
    for (link, target) in [
        ("src/to-docs", "../docs/a.md"),
        ("src/to-nothing", "../new.md"),
    ] {
        std::os::unix::fs::symlink(target, stage.root().join(link)).unwrap();
        coder.write(link, "x").is(Deny);
    }
    stage.git("worktree add -q ../coder");
    coder.write("../coder/src/a.ts", EDITED).passes();
    coder.write("../coder/README.md", "x").is(Deny);

    coder.doing("python fix.py", || stage.put(SUM, BENT));
    coder.stop().is(Repair);
    coder.write("src/a.ts", CLEAN).passes();
    stage.put(SUM, TEST);
    coder.stop().passes();
    coder.write("src/a.ts", EDITED).is(Deny);
}

#[test]
fn a_lock_file_can_stand_for_a_lease() {
    let stage = trusted(
        r#"{"mode": "auto", "writers": {"coder": ["src"]}, "lock_files": {"coder": "coder.lock"}}"#,
    );
    let coder = stage.subagent("coder");
    coder.step(Step::AgentStart);
    coder
        .write("src/a.ts", EDITED)
        .is(Deny)
        .tells_agent("coder.lock does not exist");
    coder.shell("touch coder.lock").is(Ask);
    stage
        .doing("touch coder.lock", || stage.put("coder.lock", ""))
        .passes();
    coder.write("src/a.ts", EDITED).passes();
}
