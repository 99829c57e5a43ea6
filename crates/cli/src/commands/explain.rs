//! `abide explain`, and the list of rules that other commands print too.

use std::collections::HashSet;

use abide::{
    Band, Check, Enforcement, Engine, Example, Rule, Softened, Standing, TestCode, override_words,
    plain_words,
};
use abide_core::text::{one_line, printable, shorten};

use crate::output::{self, BOLD, DIM, GOOD};
use crate::status::Status;
use crate::{environment, reading};

pub const NO_RULES: &str = "There are no rules here. Write some in AGENTS.md or CLAUDE.md.";

/// Limit (commands): Dropped and softened verdicts that `explain` shows for a rule.
const MAX_REASONS: usize = 10;

#[derive(clap::Args)]
pub struct Explain {
    /// The rule's id; with none, all rules are listed
    rule: Option<String>,
    /// Print the rule, or all of them, as JSON
    #[arg(long)]
    json: bool,
}

impl Explain {
    pub fn run(self) -> anyhow::Result<Status> {
        show(self.rule, self.json)
    }
}

/// One rule, or with no id all of them.
pub fn show(id: Option<String>, json: bool) -> anyhow::Result<Status> {
    let engine = environment::engine()?;
    let rules = all_rules(&engine);
    match id {
        Some(id) => {
            let rule = rules
                .iter()
                .find(|rule| rule.id == id)
                .ok_or(abide::Error::UnknownRule(id))?;
            if json {
                output::json(rule)?
            } else {
                describe(&engine, rule)?
            }
        }
        None if json => output::json(&rules)?,
        None => list(&engine, &rules),
    }
    Ok(Status::Clean)
}

/// Also those that are off. Warns of what could not be loaded.
pub fn all_rules(engine: &Engine) -> Vec<Rule> {
    let inventory = engine.inventory();
    inventory.problems.iter().for_each(output::warning);
    inventory.rules
}

/// "team: off", "you: not in scripts/**".
pub fn changes(rule: &Rule) -> impl Iterator<Item = String> {
    let whose = |personal: bool| if personal { "you" } else { "team" };
    (rule.overrides.iter()).map(move |it| format!("{}: {}", whose(it.personal), override_words(it)))
}

/// What became of each rule, under its file, and the totals.
pub fn list(engine: &Engine, rules: &[Rule]) {
    let width = rules
        .iter()
        .map(|rule| rule.id.len())
        .max()
        .unwrap_or(0)
        .min(32);
    for file in rules.chunk_by(|a, b| a.source.path == b.source.path) {
        let mut lines = vec![format!("{BOLD}{}{BOLD:#}", printable(&file[0].source.path))];
        for rule in file {
            let line = rule
                .source
                .line
                .map(|line| line.to_string())
                .unwrap_or_default();
            let style = if rule.check.is_exact() { GOOD } else { DIM };
            let (id, text) = (printable(&rule.id), shorten(&rule.text, 70));
            lines.push(format!(
                "{line:>5}  {style}{:13}{style:#}  {id:width$}  {}",
                judge(rule),
                printable(&text)
            ));
            lines.extend(
                remarks(rule).map(|remark| format!("{DIM}{:22}{}{DIM:#}", "", printable(&remark))),
            );
        }
        say!("{}", lines.join("\n"));
    }
    say!("{}", totals(engine, rules));
}

/// "12 rules. 7 run: 6 block, 1 asks. 5 do not: 5 need a judge."
pub fn totals(engine: &Engine, rules: &[Rule]) -> String {
    if rules.is_empty() {
        NO_RULES.into()
    } else {
        Standing::totals(&engine.standings(rules))
    }
}

fn judge(rule: &Rule) -> &'static str {
    match &rule.check {
        _ if rule.status != abide::Status::Active => "off",
        Check::Lint(_) => "linter",
        check if check.is_exact() => "exact",
        check => check.kind(),
    }
}

fn remarks(rule: &Rule) -> impl Iterator<Item = String> {
    let (does, proof) = match &rule.check {
        Check::Deferred(why) | Check::Unenforceable(why) => (Some(why.reason.clone()), None),
        _ => (
            rule.exact_part().map(|_| plain_words(rule)),
            reading::proof_note(rule),
        ),
    };
    let changed: Vec<String> = changes(rule).map(|it| format!("[{it}]")).collect();
    does.into_iter().chain(proof).chain(changed)
}

fn consequence(rule: &Rule) -> &'static str {
    match rule.enforce {
        _ if rule.status != abide::Status::Active => "nothing: the rule is switched off",
        _ if matches!(rule.check, Check::Deferred(_) | Check::Unenforceable(_)) => {
            "nothing: the rule is not checked"
        }
        Enforcement::Note => "only you are told",
        Enforcement::Ask => "you are asked",
        Enforcement::Advise => "the agent is shown the rule, and goes on",
        _ => "the agent is refused or sent back",
    }
}

fn describe(engine: &Engine, rule: &Rule) -> anyhow::Result<()> {
    say!(
        "{BOLD}{}{BOLD:#}: {}",
        printable(&rule.id),
        printable(&rule.text)
    );
    field("Source", &rule.source.to_string());
    rule.gist.iter().for_each(|gist| field("Read as", gist));
    field("Does", &plain_words(rule));
    field("Scope", &scope(rule));
    field("If broken", consequence(rule));
    changes(rule).for_each(|change| field("Changed", &change));
    reading::proof_note(rule).inspect(|note| field("Proof", note));
    if rule.enforce == Enforcement::Advise {
        field("To block", &format!("abide rule force {} block", rule.id));
    }
    rule.fix.iter().for_each(|fix| field("Fix", fix));
    if let Some(calibration) = &rule.calibration {
        field(
            "History",
            &format!(
                "fired on {} of {}: {}",
                calibration.fired, calibration.hunks, calibration.verdict
            ),
        );
    }
    field(
        "Check",
        &format!(
            "{}\n{}",
            judge(rule),
            serde_json::to_string_pretty(&rule.check)?
        ),
    );
    rule.examples
        .fire
        .iter()
        .for_each(|example| field("Fires on", &shown(example)));
    (rule.examples.pass.iter())
        .chain(rule.overrides.iter().flat_map(|it| &it.pass))
        .for_each(|example| field("Passes", &shown(example)));
    field("Lately", &lately(engine, rule).join("\n"));
    Ok(())
}

/// The latest times that the rule was broken and did not hold up the agent, newest first.
fn lately(engine: &Engine, rule: &Rule) -> Vec<String> {
    let (events, _) = engine.events();
    let softened = events
        .iter()
        .rev()
        .flat_map(|event| &event.softened)
        .filter(|it| it.rule_id == rule.id);
    // An edit and the stop after it give the same reason.
    let mut seen = HashSet::new();
    softened
        .map(in_words)
        .filter(|line| seen.insert(line.clone()))
        .take(MAX_REASONS)
        .collect()
}

/// "cleared at src/a.ts:3: the line was there before"
fn in_words(softened: &Softened) -> String {
    let verb = if softened.band == Band::Clear {
        "cleared"
    } else {
        "only noted"
    };
    let line = softened
        .line
        .map(|line| format!(":{line}"))
        .unwrap_or_default();
    let place = softened
        .file
        .as_ref()
        .map(|file| format!(" at {file}{line}"))
        .unwrap_or_default();
    one_line(&format!("{verb}{place}: {}", softened.reason), 500)
}

fn field(name: &str, value: &str) {
    for (index, line) in value.lines().enumerate() {
        say!(
            "  {DIM}{:10}{DIM:#} {}",
            if index == 0 { name } else { "" },
            printable(line)
        );
    }
}

fn scope(rule: &Rule) -> String {
    let lists = [
        ("below", &rule.source.scope),
        ("in", &rule.scope),
        ("except", &rule.exclude),
    ];
    let lists = lists.into_iter().filter(|(_, globs)| !globs.is_empty());
    let mut parts: Vec<String> = lists
        .map(|(word, globs)| format!("{word} {}", globs.as_slice().join(", ")))
        .collect();
    parts.extend(rule.tests.map(|it| {
        if it == TestCode::Only {
            "only test code"
        } else {
            "not test code"
        }
        .into()
    }));
    if parts.is_empty() {
        "the whole repository".into()
    } else {
        parts.join("; ")
    }
}

fn shown(example: &Example) -> String {
    let mut lines: Vec<String> = example
        .command
        .iter()
        .map(|command| format!("$ {command}"))
        .collect();
    lines.extend(
        example
            .output
            .iter()
            .flat_map(|text| text.lines())
            .map(String::from),
    );
    lines.extend(
        example
            .branch
            .iter()
            .map(|branch| format!("on branch {branch}")),
    );
    lines.extend(example.path.iter().chain(&example.with).cloned());
    for (sign, text) in [('-', &example.before), ('+', &example.after)] {
        lines.extend(
            text.iter()
                .flat_map(|text| text.lines())
                .map(|line| format!("{sign} {line}")),
        );
    }
    lines.join("\n")
}
