//! An embedder's own judge, model, approver and reader: what they get, and what becomes of their faults.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use abide::shell::ShellLine;
use abide::{
    Action, Answer, Approver, Change, Check, Effect, Engine, EngineBuilder, Judge, Judgment, Layer,
    ModelBackend, ModelError, ModelRequest, Permissions, Question, Reader, ReadingRequest, Report,
    Review, Rubric, Rule, Step, Subject, ToolCall, Verdict, async_trait,
};
use serde_json::json;

use crate::stage::Stage;

const PATIENCE: Duration = Duration::from_millis(100);

fn builder() -> EngineBuilder {
    let rule = |id: &str, check| json!({"id": id, "text": id, "source": {"path": "AGENTS.md"}, "check": check});
    let question = json!({"type": "boolean", "instructions": "Is a raw error shown?"});
    let rules = [
        rule("print", json!({"type": "code", "calls": ["print"]})),
        rule("raw", json!({"type": "model", "question": question})),
    ];
    let text = json!({"version": 2, "manual": true, "rules": rules}).to_string();
    Engine::builder().rubric(Rubric::parse(&text).unwrap().0)
}

fn check(engine: &Engine, text: &str) -> Report {
    engine.blocking().check(&Change::created("a.py", text))
}

fn broken(report: &Report) -> Vec<&str> {
    report.broken().map(|it| it.rule_id.as_str()).collect()
}

#[derive(Clone, Copy, Debug)]
enum Faulty {
    Hangs,
    Blocks,
    Panics,
    Says(f64),
}

impl Faulty {
    async fn probability(self) -> f64 {
        match self {
            Self::Hangs => std::future::pending().await,
            Self::Blocks => {
                std::thread::sleep(PATIENCE * 4);
                1.0
            }
            Self::Panics => panic!("out of tokens"),
            Self::Says(number) => number,
        }
    }
}

#[async_trait]
impl Judge for Faulty {
    fn accepts(&self, check: &Check) -> bool {
        matches!(check, Check::Model(_))
    }

    async fn judge(&self, subject: &Subject, rules: &[&Rule], _: Instant) -> Judgment {
        let _: &Option<ShellLine> = &subject.shell;
        let verdict = Verdict::likely(&rules[0].id, self.probability().await);
        Judgment::new(vec![verdict], Vec::new())
    }
}

#[async_trait]
impl ModelBackend for Faulty {
    fn name(&self) -> String {
        "faulty".into()
    }

    async fn ask(&self, _: &ModelRequest) -> Result<Vec<f64>, ModelError> {
        Ok(vec![self.probability().await])
    }
}

#[async_trait]
impl Approver for Faulty {
    async fn ask(&self, _: &Question) -> Option<Answer> {
        (self.probability().await > 0.0).then_some(Answer::Once)
    }
}

#[test]
fn a_faulty_judge_or_model_leaves_its_rules_unchecked_and_the_exact_verdicts_standing() {
    for (fault, cause) in [
        (Faulty::Hangs, "in time"),
        (Faulty::Blocks, "in time"),
        (Faulty::Panics, "out of tokens"),
        (Faulty::Says(f64::NAN), "NaN"),
        (Faulty::Says(1.5), "1.5"),
    ] {
        for builder in [builder().judge(fault), builder().model(fault)] {
            let is_slow = cause == "in time";
            let engine = builder.edit_timeout(PATIENCE * if is_slow { 1 } else { 600 });
            let report = check(&engine.build().unwrap(), "print(1)\n");
            let misses = report.unchecked();
            let miss = misses
                .iter()
                .find(|it| it.rule_id.as_deref() == Some("raw"));
            // On a loaded machine the short time may be gone before the model is asked.
            assert!(
                miss.is_some_and(|it| it.reason.contains(if is_slow { "time" } else { cause })),
                "{fault:?}: {misses:?}"
            );
            assert!(!broken(&report).contains(&"raw"));
            assert!(is_slow || broken(&report) == ["print"], "{fault:?}");
        }
    }
}

#[test]
fn a_faulty_approver_or_sink_lets_nothing_through() {
    for fault in [Faulty::Hangs, Faulty::Blocks, Faulty::Panics] {
        let builder = builder()
            .permissions(Permissions::default())
            .approver(fault);
        let engine = builder
            .approval_timeout(PATIENCE)
            .event_sink(|_| panic!("full"))
            .build();
        let call = ToolCall::shell("1", "make deploy");
        let decision = engine
            .unwrap()
            .blocking()
            .handle(&Action::new("s", Step::Call { call }));
        assert_eq!(decision.effect, Effect::Deny, "{fault:?}");
    }
}

#[test]
fn a_panic_inside_fails_open_for_rules_and_closed_for_permissions() {
    let call = ToolCall::shell("1", "make deploy");
    let action = Action::new("s", Step::Call { call });
    let faulty = || builder().reword(|_| panic!("no such words"));
    let start = Action::new("s", Step::SessionStart);
    let open = faulty().build().unwrap().blocking().handle(&start);
    assert_eq!(open.effect, Effect::Proceed);
    assert!(open.unchecked[0].reason.contains("no such words"));
    let asking = faulty()
        .permissions(Permissions::default())
        .build()
        .unwrap();
    let closed = asking.blocking().handle(&action);
    assert_eq!((closed.effect, closed.unchecked.len()), (Effect::Deny, 1));
}

/// Says yes to a diff with "raw" in it, and keeps what it was asked.
#[derive(Clone, Default)]
struct Recorder {
    requests: Arc<Mutex<Vec<ModelRequest>>>,
    failure: Option<ModelError>,
}

impl Recorder {
    fn requests(&self) -> Vec<ModelRequest> {
        self.requests.lock().unwrap().clone()
    }
}

#[async_trait]
impl ModelBackend for Recorder {
    fn name(&self) -> String {
        "recorder".into()
    }

    fn max_diff_bytes(&self) -> usize {
        4000
    }

    async fn ask(&self, request: &ModelRequest) -> Result<Vec<f64>, ModelError> {
        self.requests.lock().unwrap().push(request.clone());
        match &self.failure {
            Some(ModelError::TooLong) if request.diff.len() < 2000 => {}
            Some(failure) => return Err(failure.clone()),
            None => {}
        }
        Ok(vec![f64::from(request.diff.contains("raw"))])
    }
}

#[test]
fn an_own_model_sees_no_secret_and_is_asked_nothing_twice() {
    let (stage, model) = (
        Stage::new(&[(".gitignore", "local.py\n")]),
        Recorder::default(),
    );
    let engine = builder()
        .directory(stage.root())
        .model(model.clone())
        .build()
        .unwrap();
    let files = [
        ("a.py", "password = \"hunter2-x9\"\nshow(raw)\n"),
        (".env", "KEY=hunter2-x9\n"),
        ("local.py", "hunter2 = 1\n"),
    ];
    for _ in 0..3 {
        let review = Review::new(files.map(|(path, text)| Change::created(path, text)));
        let report = engine.blocking().review(review);
        assert_eq!(
            (broken(&report), report.unchecked().len()),
            (vec!["raw"], 2)
        );
    }
    let [request] = &model.requests()[..] else {
        panic!("{:?}", model.requests())
    };
    assert_eq!(request.files, ["a.py"]);
    assert_eq!(request.questions[0].text, "Is a raw error shown?");
    assert!(!format!("{request:?}").contains("hunter2"));
}

#[test]
fn an_own_model_gets_a_long_change_in_parts() {
    let text: String = (0..1500).map(|line| format!("x = {line}\n")).collect();
    for (failure, most) in [(None, 4500), (Some(ModelError::TooLong), usize::MAX)] {
        let model = Recorder {
            failure,
            ..Recorder::default()
        };
        let report = check(
            &builder().model(model.clone()).build().unwrap(),
            &format!("{text}show(raw)\n"),
        );
        assert_eq!(
            (broken(&report), report.unchecked().len()),
            (vec!["raw"], 0)
        );
        assert!(
            model.requests().len() > 3 && model.requests().iter().all(|it| it.diff.len() < most)
        );
    }
}

#[test]
fn an_own_model_that_fails_is_left_alone() {
    let busy = ModelError::Busy(Duration::from_secs(60));
    for (failure, asked) in [(ModelError::Failed("down".into()), 2), (busy, 1)] {
        let model = Recorder {
            failure: Some(failure),
            ..Recorder::default()
        };
        let engine = builder().model(model.clone()).build().unwrap();
        for line in 0..6 {
            assert_eq!(
                check(&engine, &format!("x = {line}\n")).unchecked().len(),
                1
            );
        }
        assert_eq!(model.requests().len(), asked);
    }
}

#[derive(Default)]
struct BrokenReader(Mutex<Vec<String>>);

#[async_trait]
impl Reader for BrokenReader {
    async fn read(&self, request: &ReadingRequest) -> Result<Option<String>, String> {
        self.0.lock().unwrap().push(request.text.clone());
        panic!("out of tokens")
    }
}

#[test]
fn an_own_reader_sees_no_secret_and_is_left_alone_when_it_fails() {
    let text =
        "Here we keep a part of the shop, which takes password = \"hunter2-x9\".\n\n".repeat(300);
    let add = |builder: EngineBuilder, part| {
        builder.instructions(format!("{part}/AGENTS.md"), format!("{part}. {text}"))
    };
    let engine = (0..8).fold(Engine::builder(), add).build().unwrap();
    let reader = BrokenReader::default();
    let revision = engine.blocking().read(Layer::Given, &reader).unwrap();
    let requests = reader.0.into_inner().unwrap();
    assert!(revision.failures[0].cause.contains("out of tokens"));
    assert!(
        requests.len() == 3 && revision.requests > 3,
        "{} of {}",
        requests.len(),
        revision.requests
    );
    assert!(!requests.concat().contains("hunter2"));
}
