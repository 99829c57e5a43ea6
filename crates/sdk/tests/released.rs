//! A program written against release 9750d83. It names each documented item of that release with its type, and must
//! compile unchanged with every later one.

#![cfg(all(feature = "model", feature = "linter"))]
#![allow(
    deprecated,
    dead_code,
    unused_imports,
    clippy::all,
    reason = "it only has to compile"
)]

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use abide::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

struct Own;

#[async_trait]
impl Judge for Own {
    fn accepts(&self, _: &Check) -> bool {
        any()
    }

    async fn judge(&self, _: &Subject, _: &[&Rule], _: Instant) -> Judgment {
        any()
    }
}

#[async_trait]
impl Approver for Own {
    async fn ask(&self, _: &Question) -> Option<Answer> {
        any()
    }
}

fn any<T>() -> T {
    unreachable!()
}

macro_rules! is {
    ($type:ty: $($bound:path),*) => {{
        fn has_traits<T: $($bound +)*>() {}
        has_traits::<$type>();
    }};
}

#[rustfmt::skip]
async fn every_item() {
    is!(Access: Clone, Copy, Debug, DeserializeOwned, Eq, PartialEq, Send, Serialize, Sync);
    let _ = Access::Read;
    let _ = Access::Create;
    let _ = Access::Change;
    let _ = Access::Delete;
    let _: Access = Access::between(any::<bool>(), any::<bool>());

    is!(Action: Clone, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _: String = any::<Action>().session;
    let _: Option<String> = any::<Action>().prompt_id;
    let _: Option<Agent> = any::<Action>().agent;
    let _: Option<String> = any::<Action>().plan_step;
    let _: Option<PathBuf> = any::<Action>().cwd;
    let _: Attendance = any::<Action>().attendance;
    let _: bool = any::<Action>().planning;
    let _: Step = any::<Action>().step;
    let _: Action = Action::new(any::<String>(), any::<Step>());
    let _: Moment = Action::moment(any::<&Action>());

    is!(Agent: Clone, Debug, Default, DeserializeOwned, Eq, PartialEq, Send, Serialize, Sync);
    let _: String = any::<Agent>().id;
    let _: String = any::<Agent>().kind;
    let _: Agent = Agent::new(any::<String>(), any::<String>());

    is!(Answer: Clone, Debug, DeserializeOwned, Eq, PartialEq, Send, Serialize, Sync);
    let _ = Answer::Once;
    let _ = Answer::Turn;
    let _ = Answer::Session;
    let _ = Answer::SavePrefix;
    let _ = Answer::Refuse(any::<String>());

    is!(ApprovalMode: Clone, Copy, Debug, Default, DeserializeOwned, Display, Eq, Ord, PartialEq, Send, Serialize, Sync);
    let _ = ApprovalMode::Ask;
    let _ = ApprovalMode::AcceptEdits;
    let _ = ApprovalMode::Auto;
    let _: ApprovalMode = ApprovalMode::toggled(any::<ApprovalMode>(), any::<ApprovalMode>());

    is!(Attendance: Clone, Copy, Debug, Default, DeserializeOwned, Eq, PartialEq, Send, Serialize, Sync);
    let _ = Attendance::Absent;
    let _ = Attendance::Watching;
    let _ = Attendance::Askable;

    is!(Band: Clone, Copy, Debug, Default, DeserializeOwned, Eq, Ord, PartialEq, Send, Serialize, Sync);
    let _ = Band::Clear;
    let _ = Band::Flag;
    let _ = Band::Act;

    is!(Blocking: Clone, Copy, Send, Sync);
    let _: Report = Blocking::check(any::<Blocking>(), any::<&Change>());
    let _: Report = Blocking::review(any::<Blocking>(), any::<Review>());
    let _: Report = Blocking::check_command(any::<Blocking>(), any::<&str>(), any::<&Path>());
    let _: Decision = Blocking::handle(any::<Blocking>(), any::<&Action>());

    is!(Calibration: Clone, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _: String = any::<Calibration>().at;
    let _: usize = any::<Calibration>().hunks;
    let _: f64 = any::<Calibration>().median;
    let _: f64 = any::<Calibration>().min;
    let _: f64 = any::<Calibration>().max;
    let _: usize = any::<Calibration>().fired;
    let _: String = any::<Calibration>().verdict;

    is!(Change: Clone, Debug, DeserializeOwned, Send, Serialize, Sync);
    let _: Change = Change::new(any::<String>(), any::<Option<String>>(), any::<Option<String>>());
    let _: Change = Change::created(any::<String>(), any::<String>());
    let _: Change = Change::modified(any::<String>(), any::<String>(), any::<String>());
    let _: &str = Change::path(any::<&Change>());
    let _: Option<&str> = Change::before(any::<&Change>());
    let _: Option<&str> = Change::after(any::<&Change>());
    let _: &[Hunk] = Change::hunks(any::<&Change>());
    let _: _ = Change::added_lines(any::<&Change>());
    let _: _ = Change::removed_lines(any::<&Change>());

    is!(checks::Check: Clone, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _ = checks::Check::Code(any::<checks::CodeCheck>());
    let _ = checks::Check::Import(any::<checks::ImportCheck>());
    let _ = checks::Check::Text(any::<checks::TextCheck>());
    let _ = checks::Check::Path(any::<checks::PathCheck>());
    let _ = checks::Check::Size(any::<checks::SizeCheck>());
    let _ = checks::Check::Together(any::<checks::TogetherCheck>());
    let _ = checks::Check::Command(any::<checks::CommandCheck>());
    let _ = checks::Check::Commit(any::<checks::CommitCheck>());
    let _ = checks::Check::Evidence(any::<checks::EvidenceCheck>());
    let _ = checks::Check::Output(any::<checks::OutputCheck>());
    let _ = checks::Check::Remind(any::<checks::RemindCheck>());
    let _ = checks::Check::Confidence(any::<checks::ConfidenceCheck>());
    let _ = checks::Check::Lint(any::<checks::LintCheck>());
    let _ = checks::Check::Model(any::<checks::ModelCheck>());
    let _ = checks::Check::Deferred(any::<checks::Reason>());
    let _ = checks::Check::Unenforceable(any::<checks::Reason>());
    let _: &str = checks::Check::kind(any::<&checks::Check>());
    let _: bool = checks::Check::is_exact(any::<&checks::Check>());
    let _: bool = checks::Check::is_gate(any::<&checks::Check>());
    let _: bool = checks::Check::reads_content(any::<&checks::Check>());

    is!(checks::CodeCheck: Clone, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _: Vec<Language> = any::<checks::CodeCheck>().languages;
    let _: Vec<String> = any::<checks::CodeCheck>().calls;
    let _: Vec<String> = any::<checks::CodeCheck>().names;
    let _: Vec<checks::Structure> = any::<checks::CodeCheck>().structures;
    let _: checks::Mode = any::<checks::CodeCheck>().mode;

    is!(checks::CommandCheck: Clone, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _: Vec<String> = any::<checks::CommandCheck>().commands;
    let _: Vec<String> = any::<checks::CommandCheck>().unless;

    is!(checks::CommitCheck: Clone, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _: checks::CommitPart = any::<checks::CommitCheck>().part;
    let _: String = any::<checks::CommitCheck>().pattern;
    let _: checks::Mode = any::<checks::CommitCheck>().mode;

    is!(checks::CommitPart: Clone, Copy, Debug, Default, DeserializeOwned, Eq, PartialEq, Send, Serialize, Sync);
    let _ = checks::CommitPart::Message;
    let _ = checks::CommitPart::Subject;
    let _ = checks::CommitPart::NewBranch;
    let _ = checks::CommitPart::CommitBranch;
    let _ = checks::CommitPart::PushBranch;
    let _ = checks::CommitPart::ForcePushBranch;
    let _ = checks::CommitPart::PrTitle;
    let _ = checks::CommitPart::PrBody;

    is!(checks::ConfidenceCheck: Clone, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _: Vec<String> = any::<checks::ConfidenceCheck>().agents;
    let _: f64 = any::<checks::ConfidenceCheck>().threshold;

    is!(checks::EvidenceCheck: Clone, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _: Vec<String> = any::<checks::EvidenceCheck>().commands;
    let _: Option<String> = any::<checks::EvidenceCheck>().agent;
    let _: Vec<String> = any::<checks::EvidenceCheck>().before;

    is!(checks::ImportCheck: Clone, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _: Vec<Language> = any::<checks::ImportCheck>().languages;
    let _: Vec<String> = any::<checks::ImportCheck>().modules;
    let _: Vec<String> = any::<checks::ImportCheck>().folders;
    let _: Vec<String> = any::<checks::ImportCheck>().except;
    let _: bool = any::<checks::ImportCheck>().exact;
    let _: bool = any::<checks::ImportCheck>().any_dependency;

    is!(checks::LintCheck: Clone, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _: Option<checks::Linter> = any::<checks::LintCheck>().linter;
    let _: Vec<String> = any::<checks::LintCheck>().command;
    let _: Vec<String> = any::<checks::LintCheck>().codes;
    let _: Option<String> = any::<checks::LintCheck>().how;
    let _: Option<String> = any::<checks::LintCheck>().pattern;
    let _: Option<serde_json::Value> = any::<checks::LintCheck>().overlaps;
    let _: bool = checks::LintCheck::runs(any::<&checks::LintCheck>());

    is!(checks::Linter: Clone, Copy, Debug, DeserializeOwned, Eq, PartialEq, Send, Serialize, Sync);
    let _ = checks::Linter::Ruff;
    let _ = checks::Linter::Eslint;
    let _ = checks::Linter::Clippy;
    let _: &str = checks::Linter::name(any::<checks::Linter>());
    let _: bool = checks::Linter::reads(any::<checks::Linter>(), any::<&str>());

    is!(checks::Measure: Clone, Copy, Debug, Default, DeserializeOwned, Eq, PartialEq, Send, Serialize, Sync);
    let _ = checks::Measure::FileLines;
    let _ = checks::Measure::FunctionLines;
    let _ = checks::Measure::LineWidth;
    let _ = checks::Measure::Parameters;

    is!(checks::Mode: Clone, Copy, Debug, Default, DeserializeOwned, Eq, PartialEq, Send, Serialize, Sync);
    let _ = checks::Mode::Ban;
    let _ = checks::Mode::Require;
    let _ = checks::Mode::Keep;

    is!(checks::ModelCheck: Clone, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _: checks::Question = any::<checks::ModelCheck>().question;
    let _: Option<serde_json::Value> = any::<checks::ModelCheck>().overlaps;
    let _: Option<serde_json::Value> = any::<checks::ModelCheck>().context;
    let _: checks::ModelCheck = checks::ModelCheck::asking(any::<String>());
    let _: bool = checks::ModelCheck::needs_task(any::<&checks::ModelCheck>());

    is!(checks::OutputCheck: Clone, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _: Vec<String> = any::<checks::OutputCheck>().commands;
    let _: String = any::<checks::OutputCheck>().pattern;
    let _: checks::Mode = any::<checks::OutputCheck>().mode;

    is!(checks::PathCheck: Clone, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _: Vec<Access> = any::<checks::PathCheck>().forbid;
    let _: Option<String> = any::<checks::PathCheck>().name;
    let _: bool = checks::PathCheck::protects(any::<&checks::PathCheck>());

    is!(checks::Question: Clone, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _ = checks::Question::Boolean { instructions: any::<String>(), criteria: any::<Option<_>>() };
    let _ = checks::Question::Choice { instructions: any::<String>(), criteria: any::<_>(), violating: any::<Vec<String>>() };
    let _ = checks::Question::Score { instructions: any::<String>(), criteria: any::<Vec<String>>(), violating_from: any::<usize>() };
    let _: &str = checks::Question::instructions(any::<&checks::Question>());
    let _: Option<&str> = checks::Question::problem(any::<&checks::Question>());

    is!(checks::Reason: Clone, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _: String = any::<checks::Reason>().reason;

    is!(checks::Region: Clone, Copy, Debug, DeserializeOwned, Eq, PartialEq, Send, Serialize, Sync);
    let _ = checks::Region::Code;
    let _ = checks::Region::Comments;
    let _ = checks::Region::Strings;

    is!(checks::RemindCheck: Clone, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _: checks::Trigger = any::<checks::RemindCheck>().on;
    let _: Vec<String> = any::<checks::RemindCheck>().words;
    let _: Vec<String> = any::<checks::RemindCheck>().commands;
    let _: Option<String> = any::<checks::RemindCheck>().file;
    let _: Option<String> = any::<checks::RemindCheck>().agent;

    is!(checks::SizeCheck: Clone, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _: checks::Measure = any::<checks::SizeCheck>().measure;
    let _: usize = any::<checks::SizeCheck>().max;

    is!(checks::Structure: Clone, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _: Vec<Language> = any::<checks::Structure>().languages;
    let _: serde_json::Value = any::<checks::Structure>().rule;
    let _: Option<serde_json::Value> = any::<checks::Structure>().constraints;
    let _: Vec<String> = any::<checks::Structure>().literals;

    is!(checks::TextCheck: Clone, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _: String = any::<checks::TextCheck>().pattern;
    let _: Vec<checks::Region> = any::<checks::TextCheck>().regions;
    let _: checks::Mode = any::<checks::TextCheck>().mode;

    is!(checks::TogetherCheck: Clone, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _: Globs = any::<checks::TogetherCheck>().needs;

    is!(checks::Trigger: Clone, Copy, Debug, Default, DeserializeOwned, Eq, PartialEq, Send, Serialize, Sync);
    let _ = checks::Trigger::Prompt;
    let _ = checks::Trigger::Opening;
    let _ = checks::Trigger::Command;
    let _ = checks::Trigger::Create;
    let _ = checks::Trigger::FirstEdit;
    let _ = checks::Trigger::LastEdit;

    is!(Compiled: Clone, Debug, Default, Send, Sync);
    let _: Rubric = any::<Compiled>().rubric;
    let _: PathBuf = any::<Compiled>().path;
    let _: Vec<String> = any::<Compiled>().stale;
    let _: Vec<Problem> = any::<Compiled>().problems;
    let _: Vec<Problem> = any::<Compiled>().skipped;
    let _: Result<bool, Error> = Compiled::save(any::<&Compiled>());
    let _: Vec<Problem> = Compiled::validate(any::<&Compiled>());
    let _: Result<bool, Error> = Compiled::fill_hashes(any::<&Compiled>());

    is!(Contract: Clone, Copy, Debug, DeserializeOwned, Display, Eq, PartialEq, Send, Serialize, Sync);
    let _ = Contract::Read;
    let _ = Contract::Edit;
    let _ = Contract::Run;
    let _ = Contract::Remote;
    let _ = Contract::Send;

    is!(Decision: Clone, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _: Effect = any::<Decision>().effect;
    let _: Option<String> = any::<Decision>().to_agent;
    let _: Option<String> = any::<Decision>().to_user;
    let _: Vec<Verdict> = any::<Decision>().verdicts;
    let _: Vec<Unchecked> = any::<Decision>().unchecked;
    Decision::tell_agent(any::<&mut Decision>(), any::<&str>());
    Decision::tell_user(any::<&mut Decision>(), any::<&str>());
    Decision::merge(any::<&mut Decision>(), any::<Decision>());

    is!(Effect: Clone, Copy, Debug, Default, DeserializeOwned, Eq, PartialEq, Send, Serialize, Sync);
    let _ = Effect::Proceed;
    let _ = Effect::Ask;
    let _ = Effect::Deny;
    let _ = Effect::Repair;
    let _ = Effect::Escalate;

    is!(Enforcement: Clone, Copy, Debug, Default, DeserializeOwned, Eq, Ord, PartialEq, Send, Serialize, Sync);
    let _ = Enforcement::Note;
    let _ = Enforcement::Ask;
    let _ = Enforcement::Block;

    is!(Engine: Send, Sync);
    let _: Result<(), Error> = Engine::switch_mode(any::<&Engine>(), any::<ApprovalMode>());
    let _: Blocking = Engine::blocking(any::<&Engine>());
    let _: Report = Engine::check(any::<&Engine>(), any::<&Change>()).await;
    let _: Report = Engine::review(any::<&Engine>(), any::<Review>()).await;
    let _: Report = Engine::check_command(any::<&Engine>(), any::<&str>(), any::<&Path>()).await;
    let _: Result<Review, Error> = Engine::uncommitted(any::<&Engine>(), any::<&[PathBuf]>());
    let _: Result<Review, Error> = Engine::patch(any::<&Engine>(), any::<&str>());
    let _: Result<Review, Error> = Engine::staged(any::<&Engine>(), any::<&[PathBuf]>());
    let _: Result<Review, Error> = Engine::since(any::<&Engine>(), any::<&str>(), any::<&[PathBuf]>());
    let _: Result<Report, Error> = Engine::check_message(any::<&Engine>(), any::<&str>()).await;
    let _: EngineBuilder = Engine::builder();
    let _: Option<&Path> = Engine::root(any::<&Engine>());
    Engine::log(any::<&Engine>(), any::<Event>());
    let _: (Vec<Event>, usize) = Engine::events(any::<&Engine>());
    let _: Result<(), Error> = Engine::adopt_repository(any::<&Engine>());
    let _: Result<(), Error> = Engine::lift(any::<&Engine>(), any::<&Lift>());
    let _: Vec<Rule> = Engine::rules(any::<&Engine>());
    let _: Result<Compiled, Error> = Engine::compile(any::<&Engine>(), any::<Layer>());
    let _: Decision = Engine::handle(any::<&Engine>(), any::<&Action>()).await;
    let _: Vec<Grant> = Engine::grants(any::<&Engine>());
    let _: bool = Engine::trusts(any::<&Engine>(), any::<&Grant>());
    let _: Result<(), Error> = Engine::trust(any::<&Engine>(), any::<&[Grant]>());

    is!(EngineBuilder: Send, Sync);
    let _: EngineBuilder = EngineBuilder::directory(any::<EngineBuilder>(), any::<PathBuf>());
    let _: EngineBuilder = EngineBuilder::fallback_root(any::<EngineBuilder>(), any::<PathBuf>());
    let _: EngineBuilder = EngineBuilder::home(any::<EngineBuilder>(), any::<PathBuf>());
    let _: EngineBuilder = EngineBuilder::state(any::<EngineBuilder>(), any::<PathBuf>());
    let _: EngineBuilder = EngineBuilder::environment(any::<EngineBuilder>(), any::<fn(&str) -> Option<String>>());
    let _: EngineBuilder = EngineBuilder::instructions(any::<EngineBuilder>(), any::<String>(), any::<String>());
    let _: EngineBuilder = EngineBuilder::rubric(any::<EngineBuilder>(), any::<Rubric>());
    let _: EngineBuilder = EngineBuilder::judge(any::<EngineBuilder>(), any::<Own>());
    let _: EngineBuilder = EngineBuilder::permissions(any::<EngineBuilder>(), any::<Permissions>());
    let _: EngineBuilder = EngineBuilder::approver(any::<EngineBuilder>(), any::<Own>());
    let _: EngineBuilder = EngineBuilder::approval_timeout(any::<EngineBuilder>(), any::<Duration>());
    let _: EngineBuilder = EngineBuilder::event_sink(any::<EngineBuilder>(), any::<fn(&Event)>());
    let _: EngineBuilder = EngineBuilder::observe(any::<EngineBuilder>());
    let _: EngineBuilder = EngineBuilder::edit_timeout(any::<EngineBuilder>(), any::<Duration>());
    let _: EngineBuilder = EngineBuilder::turn_timeout(any::<EngineBuilder>(), any::<Duration>());
    let _: Result<Engine, Error> = EngineBuilder::build(any::<EngineBuilder>());

    is!(Error: Debug, Display, Send, Sync, std::error::Error);
    if let Error::Io { path: it, .. } = any() { let _: PathBuf = it; }
    if let Error::Io { source: it, .. } = any() { let _: std::io::Error = it; }
    let _ = Error::Git(any::<String>());
    let _ = Error::Invalid(any::<Problem>());
    let _ = Error::UnknownRule(any::<String>());

    is!(Event: Clone, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _: EventKind = any::<Event>().kind;
    let _: String = any::<Event>().at;
    let _: Option<Moment> = any::<Event>().phase;
    let _: Option<String> = any::<Event>().session_id;
    let _: Option<String> = any::<Event>().prompt_id;
    let _: Option<Vec<String>> = any::<Event>().files;
    let _: Option<usize> = any::<Event>().rules;
    let _: Vec<String> = any::<Event>().rule_ids;
    let _: Option<f64> = any::<Event>().latency_ms;
    let _: Option<f64> = any::<Event>().model_latency_ms;
    let _: Usage = any::<Event>().usage;
    let _: Option<Vec<Verdict>> = any::<Event>().verdicts;
    let _: Option<bool> = any::<Event>().blocked;
    let _: Option<String> = any::<Event>().reason;
    let _: Option<String> = any::<Event>().code;
    let _: Option<String> = any::<Event>().message;
    let _: Option<Vec<String>> = any::<Event>().sources;

    is!(EventKind: Clone, Copy, Debug, Default, DeserializeOwned, Eq, PartialEq, Send, Serialize, Sync);
    let _ = EventKind::Check;
    let _ = EventKind::Skip;
    let _ = EventKind::Error;
    let _ = EventKind::CompileNeeded;
    let _ = EventKind::Override;
    let _ = EventKind::Escalation;
    let _ = EventKind::Reminder;
    let _ = EventKind::Allowed;
    let _ = EventKind::Refused;

    is!(Example: Clone, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _: Option<String> = any::<Example>().command;
    let _: Option<String> = any::<Example>().branch;
    let _: Option<String> = any::<Example>().path;
    let _: Option<String> = any::<Example>().before;
    let _: Option<String> = any::<Example>().after;
    let _: Vec<String> = any::<Example>().with;

    is!(Examples: Clone, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _: Vec<Example> = any::<Examples>().fire;
    let _: Vec<Example> = any::<Examples>().pass;

    is!(Failure: Clone, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _: String = any::<Failure>().issue;
    let _: Severity = any::<Failure>().severity;
    let _: String = any::<Failure>().location;
    let _: String = any::<Failure>().fix_instructions;
    let _: String = any::<Failure>().expected_outcome;
    let _: usize = any::<Failure>().retry_count;
    let _: Option<String> = any::<Failure>().analysis;
    let _: [&str; 6] = Failure::FIELDS;
    let _: _ = Failure::fields(any::<&Failure>());

    is!(FileEdit: Clone, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _: PathBuf = any::<FileEdit>().path;
    let _: bool = any::<FileEdit>().deletes;
    let _: bool = any::<FileEdit>().creates;
    let _: Option<String> = any::<FileEdit>().before;
    let _: Option<String> = any::<FileEdit>().after;
    let _: Vec<(String, String)> = any::<FileEdit>().replacements;
    let _: FileEdit = FileEdit::write(any::<PathBuf>(), any::<String>());
    let _: FileEdit = FileEdit::replace(any::<PathBuf>(), any::<String>(), any::<String>());
    let _: FileEdit = FileEdit::delete(any::<PathBuf>());

    is!(Globs: Clone, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _: bool = Globs::matches(any::<&Globs>(), any::<&str>());
    let _: &[String] = Globs::as_slice(any::<&Globs>());
    let _: bool = Globs::is_empty(any::<&Globs>());
    let _: Option<String> = Globs::problem(any::<&Globs>());

    is!(Grant: Clone, Debug, Display, Eq, Ord, PartialEq, Send, Sync);

    is!(Hunk: Clone, Debug, Eq, PartialEq, Send, Sync);
    let _: _ = any::<Hunk>().removed;
    let _: _ = any::<Hunk>().added;

    is!(Judgment: Clone, Debug, Default, PartialEq, Send, Sync);
    let _: Vec<Verdict> = any::<Judgment>().verdicts;
    let _: Vec<Unchecked> = any::<Judgment>().unchecked;
    let _: Usage = any::<Judgment>().usage;
    let _: Option<Duration> = any::<Judgment>().model_time;
    let _: Judgment = Judgment::new(any::<Vec<Verdict>>(), any::<Vec<Unchecked>>());
    Judgment::merge(any::<&mut Judgment>(), any::<Judgment>());

    is!(Language: Clone, Copy, Debug, DeserializeOwned, Eq, Hash, Ord, PartialEq, Send, Serialize, Sync);
    let _ = Language::C;
    let _ = Language::Cpp;
    let _ = Language::CSharp;
    let _ = Language::Go;
    let _ = Language::Java;
    let _ = Language::JavaScript;
    let _ = Language::Python;
    let _ = Language::Ruby;
    let _ = Language::Rust;
    let _ = Language::Shell;
    let _ = Language::TypeScript;
    let _: &[Language] = Language::ALL;
    let _: &[&str] = Language::extensions(any::<Language>());
    let _: bool = Language::owns(any::<Language>(), any::<&str>());
    let _: Option<Language> = Language::of(any::<&str>());

    is!(Layer: Clone, Copy, Debug, Eq, PartialEq, Send, Sync);
    let _ = Layer::Repository;
    let _ = Layer::Global;

    is!(Lift: Clone, Debug, Display, Eq, PartialEq, Send, Sync);
    let _ = Lift::ForTurn(any::<String>());
    let _ = Lift::ForSession(any::<String>());
    let _ = Lift::Pause(any::<Duration>());
    let _ = Lift::Observe;
    let _ = Lift::Resume;
    let _: Duration = Lift::DEFAULT_PAUSE;
    let _: Result<Duration, Error> = Lift::parse_duration(any::<&str>());

    is!(Moment: Clone, Copy, Debug, Default, DeserializeOwned, Eq, PartialEq, Send, Serialize, Sync);
    let _ = Moment::Session;
    let _ = Moment::Prompt;
    let _ = Moment::Call;
    let _ = Moment::Edit;
    let _ = Moment::Result;
    let _ = Moment::Turn;

    is!(Operation: Clone, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _ = Operation::Shell { command: any::<String>() };
    let _ = Operation::Edit { files: any::<Vec<FileEdit>>() };
    let _ = Operation::Read { paths: any::<Vec<PathBuf>>() };
    let _ = Operation::Delegate;
    let _ = Operation::Unknown;

    is!(Origin: Clone, Debug, Default, DeserializeOwned, Display, PartialEq, Send, Serialize, Sync);
    let _: String = any::<Origin>().path;
    let _: Option<usize> = any::<Origin>().line;
    let _: Option<String> = any::<Origin>().digest;
    let _: Globs = any::<Origin>().scope;

    is!(Outcome: Clone, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _: Option<i32> = any::<Outcome>().status;
    let _: String = any::<Outcome>().output;
    let _: bool = any::<Outcome>().running;
    let _: Option<u64> = any::<Outcome>().duration_ms;
    let _: Outcome = Outcome::new(any::<Option<i32>>(), any::<String>());

    is!(Permissions: Clone, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _: Option<ApprovalMode> = any::<Permissions>().mode;
    let _: Vec<String> = any::<Permissions>().allow_tools;
    let _: Vec<String> = any::<Permissions>().allow_commands;
    let _: Option<bool> = any::<Permissions>().protect_tests;
    let _: Option<BTreeMap<String, Globs>> = any::<Permissions>().writers;
    let _: BTreeMap<String, String> = any::<Permissions>().lock_files;
    let _: BTreeMap<String, Contract> = any::<Permissions>().tools;
    let _: Result<Permissions, String> = Permissions::parse(any::<&str>());

    is!(Problem: Clone, Debug, DeserializeOwned, Display, Eq, PartialEq, Send, Serialize, Sync);
    let _: String = any::<Problem>().place;
    let _: String = any::<Problem>().cause;
    let _: Problem = Problem::new(any::<String>(), any::<String>());

    is!(Question: Clone, Debug, Default, DeserializeOwned, Send, Serialize, Sync);
    let _: String = any::<Question>().title;
    let _: String = any::<Question>().asker;
    let _: String = any::<Question>().size;
    let _: Vec<String> = any::<Question>().reasons;
    let _: bool = any::<Question>().high_risk;
    let _: Option<String> = any::<Question>().command;
    let _: Vec<Change> = any::<Question>().changes;
    let _: Vec<String> = any::<Question>().details;
    let _: Vec<Answer> = any::<Question>().answers;
    let _: Option<String> = any::<Question>().scope;
    let _: Option<String> = any::<Question>().prefix;

    is!(Report: Clone, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _: Option<PathBuf> = any::<Report>().root;
    let _: Vec<Section> = any::<Report>().sections;
    let _: Vec<Rule> = any::<Report>().rules;
    let _: Vec<Problem> = any::<Report>().problems;
    let _: f64 = any::<Report>().spend_usd;
    let _: Usage = any::<Report>().usage;
    let _: _ = Report::verdicts(any::<&Report>());
    let _: _ = Report::broken(any::<&Report>());
    let _: Vec<&Unchecked> = Report::unchecked(any::<&Report>());
    let _: Option<&Rule> = Report::rule(any::<&Report>(), any::<&Verdict>());

    is!(Review: Clone, Debug, Default, Send, Sync);
    let _: Review = Review::new(any::<Vec<Change>>());
    let _: Review = Review::only(any::<Review>(), any::<Moment>());
    let _: Review = Review::task(any::<Review>(), any::<String>());

    is!(Rubric: Clone, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _: u32 = any::<Rubric>().version;
    let _: Option<String> = any::<Rubric>().compiled_at;
    let _: Option<String> = any::<Rubric>().compiled_by;
    let _: bool = any::<Rubric>().manual;
    let _: Thresholds = any::<Rubric>().thresholds;
    let _: Vec<String> = any::<Rubric>().wrappers;
    let _: Vec<Source> = any::<Rubric>().sources;
    let _: Vec<Rule> = any::<Rubric>().rules;
    let _: Result<(Rubric, Vec<Problem>), RubricError> = Rubric::parse(any::<&str>());
    let _: String = Rubric::to_json(any::<&Rubric>());
    let _: _ = Rubric::active_rules(any::<&Rubric>());

    is!(RubricError: Debug, Display, Send, Sync, std::error::Error);
    let _ = RubricError::Syntax(any::<String>());
    let _ = RubricError::Shape(any::<String>());
    let _ = RubricError::Version(any::<u64>());

    is!(Rule: Clone, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _: String = any::<Rule>().id;
    let _: String = any::<Rule>().text;
    let _: Origin = any::<Rule>().source;
    let _: Globs = any::<Rule>().scope;
    let _: Globs = any::<Rule>().exclude;
    let _: Option<TestCode> = any::<Rule>().tests;
    let _: Option<Moment> = any::<Rule>().when;
    let _: Status = any::<Rule>().status;
    let _: Enforcement = any::<Rule>().enforce;
    let _: Severity = any::<Rule>().severity;
    let _: Option<String> = any::<Rule>().fix;
    let _: checks::Check = any::<Rule>().check;
    let _: Examples = any::<Rule>().examples;
    let _: Option<Calibration> = any::<Rule>().calibration;
    let _: bool = Rule::covers(any::<&Rule>(), any::<&str>());
    let _: bool = Rule::runs_at(any::<&Rule>(), any::<Moment>());

    is!(Section: Clone, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _: Moment = any::<Section>().phase;
    let _: Vec<String> = any::<Section>().files;
    let _: Vec<Verdict> = any::<Section>().verdicts;
    let _: Vec<Unchecked> = any::<Section>().unchecked;

    is!(Severity: Clone, Copy, Debug, Default, DeserializeOwned, Eq, PartialEq, Send, Serialize, Sync);
    let _ = Severity::Minor;
    let _ = Severity::Major;
    let _ = Severity::Critical;

    is!(Source: Clone, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _: String = any::<Source>().path;
    let _: Option<String> = any::<Source>().sha;
    let _: Option<String> = any::<Source>().scope;
    let _: bool = any::<Source>().imported;

    is!(Status: Clone, Copy, Debug, Default, DeserializeOwned, Eq, PartialEq, Send, Serialize, Sync);
    let _ = Status::Active;
    let _ = Status::Weak;
    let _ = Status::Noisy;
    let _ = Status::Disabled;

    is!(Step: Clone, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _ = Step::SessionStart;
    let _ = Step::Prompt { text: any::<String>() };
    let _ = Step::Notification;
    let _ = Step::BackgroundEnd { call: any::<String>(), outcome: any::<Outcome>() };
    let _ = Step::AgentStart;
    let _ = Step::Call { call: any::<ToolCall>() };
    let _ = Step::Done { call: any::<ToolCall>(), outcome: any::<Outcome>() };
    let _ = Step::Stop { message: any::<String>(), busy: any::<bool>() };
    let _ = Step::SessionEnd;

    is!(Subject: Clone, Debug, Default, Send, Sync);
    let _: Moment = any::<Subject>().moment;
    let _: Vec<Change> = any::<Subject>().changes;
    let _: Vec<Touch> = any::<Subject>().touches;
    let _: Option<_> = any::<Subject>().shell;
    let _: String = any::<Subject>().folder;
    let _: Option<String> = any::<Subject>().root;
    let _: Option<String> = any::<Subject>().branch;
    let _: Option<String> = any::<Subject>().task;
    let _: bool = any::<Subject>().provisional;

    is!(TestCode: Clone, Copy, Debug, DeserializeOwned, Eq, PartialEq, Send, Serialize, Sync);
    let _ = TestCode::Skip;
    let _ = TestCode::Only;

    is!(Thresholds: Clone, Copy, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _: f64 = any::<Thresholds>().act;
    let _: f64 = any::<Thresholds>().flag;
    let _: Band = Thresholds::band(any::<Thresholds>(), any::<f64>());

    is!(ToolCall: Clone, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _: String = any::<ToolCall>().id;
    let _: String = any::<ToolCall>().tool;
    let _: Operation = any::<ToolCall>().operation;
    let _: serde_json::Value = any::<ToolCall>().input;
    let _: ToolCall = ToolCall::new(any::<String>(), any::<String>(), any::<Operation>());
    let _: ToolCall = ToolCall::shell(any::<String>(), any::<String>());
    let _: ToolCall = ToolCall::edit(any::<String>(), any::<Vec<FileEdit>>());

    is!(Touch: Clone, Debug, Eq, PartialEq, Send, Sync);
    let _: String = any::<Touch>().path;
    let _: Access = any::<Touch>().access;
    let _: Touch = Touch::new(any::<String>(), any::<Access>());

    is!(Unchecked: Clone, Debug, Default, DeserializeOwned, Eq, PartialEq, Send, Serialize, Sync);
    let _: Option<String> = any::<Unchecked>().rule_id;
    let _: Option<String> = any::<Unchecked>().file;
    let _: String = any::<Unchecked>().reason;
    let _: Option<String> = any::<Unchecked>().code;
    let _: Unchecked = Unchecked::rule(any::<String>(), any::<String>());
    let _: Unchecked = Unchecked::file(any::<String>(), any::<String>());

    is!(Usage: Clone, Copy, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _: u64 = any::<Usage>().input_tokens;
    let _: u64 = any::<Usage>().output_tokens;
    let _: f64 = any::<Usage>().cost_usd;

    is!(Verdict: Clone, Debug, Default, DeserializeOwned, PartialEq, Send, Serialize, Sync);
    let _: String = any::<Verdict>().rule_id;
    let _: f64 = any::<Verdict>().probability;
    let _: Band = any::<Verdict>().band;
    let _: Option<serde_json::Value> = any::<Verdict>().answer;
    let _: Option<String> = any::<Verdict>().file;
    let _: Option<usize> = any::<Verdict>().line;
    let _: Option<usize> = any::<Verdict>().column;
    let _: Option<usize> = any::<Verdict>().end_column;
    let _: Option<String> = any::<Verdict>().excerpt;
    let _: Option<String> = any::<Verdict>().detail;
    let _: Option<Failure> = any::<Verdict>().failure;
    let _: Verdict = Verdict::broken(any::<String>());
    let _: Verdict = Verdict::clear(any::<String>());
    let _: Verdict = Verdict::likely(any::<String>(), any::<f64>());
    let _: Verdict = Verdict::at(any::<Verdict>(), any::<String>(), any::<usize>(), any::<String>());
}
