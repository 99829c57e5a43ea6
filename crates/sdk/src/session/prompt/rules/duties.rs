//! "Run the tests before you finish": what must pass before the agent stops, commits or pushes.

use abide_core::check::EvidenceCheck;
use abide_core::english::Class::*;
use abide_core::english::Word;
use abide_core::{Check, Enforcement};
use abide_judge::programs::Job;

use super::acts::{is_command, job_name, job_of};
use super::address::{Address, Opening};
use super::said::{Lasts, Said};
use super::scene::{Scene, after, members, read, until};
use super::voice::Sentence;
use crate::Layer;

/// No more checks are read of one sentence, and no more sentences of one prompt.
const MAX_CHECKS: usize = 4;

/// The moment by which a check must have passed.
#[derive(Clone, Copy)]
struct Due {
    /// As it follows "before you".
    act: &'static str,
    lasts: Lasts,
}

impl Scene<'_> {
    /// Each with the byte at which it is stated.
    pub fn duties(&self) -> Vec<(usize, Said)> {
        let duties = self.sentences.iter().filter_map(|it| self.duty(it));
        duties.take(MAX_CHECKS).flatten().collect()
    }

    fn duty(&self, sentence: &Sentence) -> Option<Vec<(usize, Said)>> {
        let words = &sentence.words[..];
        let (at, due, checks) = (0..words.len()).find_map(|at| {
            let (due, checks) = self.forbidden_without(&words[at..]).or_else(|| {
                let checks = self
                    .demands(&words[at..])
                    .filter(|_| !words[at].is(OpensWait))?;
                let is_told = words[at].is(Running)
                    || MeansPlease.has(self.typed_phrase(&words[at]))
                    || words[at].is(Must);
                Some((
                    due_in(words, !words[at].is(Running)).filter(|_| is_told)?,
                    checks,
                ))
            })?;
            Some((words[at].span.start, due, checks))
        })?;
        let opening = Opening::new(sentence, at);
        let is_time = |part: &[Word]| {
            Before
                .starts(part)
                .or(SureTime.starts(part))
                .or(EachChange.starts(part))
                .is_some()
        };
        let is_lead = |it: &Word| {
            it.is(Must) || it.is(Agent) || it.is(Modal) || it.is(Wish) || it.text == "to"
        };
        let is_order =
            is_time(opening.own) || opening.own.iter().all(|it| is_lead(it) && it.text != "i");
        let is_denied = opening
            .earlier
            .last()
            .is_some_and(|it| Negation.has_any(it) && !it[it.len() - 1].has_comma);
        (is_order && !is_denied && !sentence.text.ends_with('?') && !self.voice.is_quoted(at))
            .then_some(())?;
        let is_conditional = words.iter().any(|it| matches!(&*it.text, "if" | "unless"));
        let is_sure = opening.frame(sentence)? == Address::Sure
            || opening.earlier.iter().any(|it| is_time(it));
        (is_sure && !is_conditional && !sentence.may_be_pasted && !opening.describes_tool())
            .then_some(())?;
        let lasts = if sentence.has(Standing) {
            Lasts::Standing
        } else {
            due.lasts
        };
        let quote = self.quote(sentence, at, &[]);
        let rules = checks.iter().filter_map(|it| self.evidence(it, due.act));
        Some(
            rules
                .map(|it| (at, it.stated(&quote, Enforcement::Block, lasts)))
                .collect(),
        )
    }

    fn typed_phrase(&self, word: &Word) -> &str {
        self.voice.text.get(word.span.clone()).unwrap_or_default()
    }

    /// "Don't commit until the tests pass."
    fn forbidden_without<'w>(&self, words: &'w [Word]) -> Option<(Due, Vec<&'w [Word]>)> {
        let rest = &words[Never.starts(words)?..];
        let link = rest
            .iter()
            .position(|it| matches!(&*it.text, "until" | "till" | "without" | "before"))?;
        let act = act_in(&rest[..link]).filter(|_| link <= MAX_CHECKS)?;
        let lasts = Lasts::Session;
        Some((Due { act, lasts }, self.demands(&rest[link..])?))
    }

    /// The checks in "run the tests and the linter" or "until `make check` passes".
    pub fn demands<'w>(&self, words: &'w [Word]) -> Option<Vec<&'w [Word]>> {
        let (first, rest) = words.split_first()?;
        let opens =
            first.is(OpensWait) || first.is(Before) || first.is(Must) || first.text == "please";
        let runs = |words: &'w [Word]| Some(&words[Running.starts(words)?..]);
        let listed = match runs(words).or_else(|| {
            runs(after(Agent, rest)).filter(|_| first.is(OpensWait) || first.is(Before))
        }) {
            Some(listed) => listed,
            None if opens => &rest[..rest.iter().position(|it| it.is(Passes))?],
            None => return None,
        };
        let ends = |at: &usize| {
            let rest = &listed[*at..];
            [Before, SureTime, EachChange, Supposes]
                .iter()
                .any(|it| it.starts(rest).is_some())
        };
        let listed = &listed[..(0..listed.len()).find(ends).unwrap_or(listed.len())];
        let checks =
            members(listed).map(|it| until(AroundCheck, until(AfterBan, after(AroundCheck, it))));
        let is_check = |words: &&[Word]| {
            job_of(words).is_some() || is_command(words) || matches!(words, [code] if code.is_code)
        };
        let checks: Vec<&[Word]> = checks.take_while(is_check).take(MAX_CHECKS).collect();
        Some(checks).filter(|it| !it.is_empty())
    }

    fn evidence(&self, words: &[Word], act: &str) -> Option<Said> {
        let job = job_of(words);
        let commands = job.map(|it| self.commands_for(it));
        let code = match &commands {
            Some(commands) => format!("`{}`", commands.first()?),
            None => self.code(words),
        };
        let sentence = format!("Run {code} before you {act}");
        let mut said = Said::new(String::new(), read(&sentence)?).named_by(words);
        said.sentence = sentence;
        let Check::Evidence(EvidenceCheck {
            commands: own,
            partial,
            ..
        }) = &mut said.rules[0].check
        else {
            return None;
        };
        if let Some((job, commands)) = job.zip(commands) {
            // The user has named no command, so the agent's own choice will do.
            (*own, *partial) = (commands, true);
            said.breach = format!("an attempt to {act} without running the {}", job_name(job));
        }
        Some(said)
    }

    /// The commands for `job` that the repository shows signs of. For tests it may have none, and any will do.
    fn commands_for(&self, job: Job) -> Vec<String> {
        let files = self.engine.root_project(Layer::Repository).files;
        let is_used = |tool: &&str| {
            let program = tool.split(' ').next().unwrap_or_default();
            let name = |file: &String| {
                file.trim_start_matches('.')
                    .split('.')
                    .next()
                    .map(str::to_lowercase)
            };
            files.iter().filter_map(name).any(|it| it == program)
        };
        let mut commands = self.scripts(job);
        commands.truncate(MAX_CHECKS);
        let has_program = |task: &String| task.split(' ').count() == 2 && is_used(&task.as_str());
        commands.extend(job.tools().filter(is_used).map(String::from));
        if commands.is_empty() {
            commands.extend(job.tasks().filter(has_program));
        }
        if commands.is_empty() && job == Job::Test {
            commands.extend(job.tools().chain(["* test"]).map(String::from));
        }
        commands
    }
}

/// With `is_outcome`, the sentence says that the check must pass, which needs no time.
fn due_in(words: &[Word], is_outcome: bool) -> Option<Due> {
    let due = |act, lasts| Some(Due { act, lasts });
    if let Some(before) = Before.find(words) {
        let rest = &words[before.end..];
        let end = rest
            .iter()
            .position(|it| it.has_comma || it.is(Running))
            .map_or(rest.len(), |at| at + 1);
        return due(
            act_in(&rest[..end]).filter(|_| !OwnPerson.has_any(&rest[..1.min(end)]))?,
            Lasts::Session,
        );
    }
    if EachChange.find(words).is_some() {
        return due("finish", Lasts::Session);
    }
    let is_at_end = SureTime.find(words).is_some() && Finishing.find(words).is_some();
    due("finish", Lasts::Turn).filter(|_| is_at_end || is_outcome)
}

fn act_in(words: &[Word]) -> Option<&'static str> {
    match words {
        _ if Committing.has_any(words) => Some("commit"),
        _ if words.iter().any(|it| it.text.starts_with("push")) => Some("push"),
        _ if words.iter().any(|it| it.text == "pr") => Some("open a PR"),
        _ => Finishing.find(words).map(|_| "finish"),
    }
}
