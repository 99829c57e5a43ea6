//! Hands each changed file to the rules that cover it, and sums up their findings.

use std::cell::LazyCell;
use std::time::Instant;

use abide_core::{Change, Check, Judgment, Rule, Subject, Unchecked, Verdict, build};

use super::cache::Cache;
use super::finding::Finding;
use super::{content, paths, together};
use crate::parallel;
use crate::syntax::Source;

/// A thread pays for its start if there is so much text beside the largest file.
const BYTES_FOR_A_THREAD: usize = 8 << 10;
/// Each holds a file's syntax tree.
const MAX_THREADS: usize = 4;

/// A changed file, with the places of the tallies whose rules cover it.
struct Job<'a> {
    change: &'a Change,
    source: Source<'a>,
    places: Vec<usize>,
}

/// Decides those of `rules` that are about files, and passes over the others.
pub(crate) fn decide(
    cache: &Cache,
    subject: &Subject,
    rules: &[&Rule],
    deadline: Instant,
    has_threads: bool,
) -> Judgment {
    let mut tallies: Vec<Tally> = rules
        .iter()
        .filter(|rule| is_about_files(rule))
        .map(|it| Tally::new(it))
        .collect();
    let touches = paths::touches_of(subject);
    for tally in tallies.iter_mut().filter(|tally| tally.is_sound) {
        let finding = match &tally.rule.check {
            Check::Path(check) => paths::decide_path(cache, tally.rule, check, subject, &touches),
            Check::Together(check) => {
                together::decide(cache, tally.rule, check, subject, &touches, deadline)
            }
            _ => None,
        };
        finding
            .into_iter()
            .for_each(|finding| tally.add(None, finding));
    }
    let jobs = Vec::from_iter(
        subject
            .changes
            .iter()
            .filter_map(|it| job_for(it, &tallies)),
    );
    let rules = Vec::from_iter(tallies.iter().map(|tally| tally.rule));
    let work = |job: &Job| {
        let rules = Vec::from_iter(job.places.iter().map(|place| rules[*place]));
        let aliases = subject
            .aliases
            .get(job.change.path())
            .map_or(&[][..], Vec::as_slice);
        content::decide(cache, job.change, job.source, aliases, &rules, deadline)
    };
    let mut findings = Vec::new();
    match if has_threads { threads_for(&jobs) } else { 1 } {
        1 => findings.extend(jobs.iter().map(work)),
        threads => parallel::in_order(threads, jobs.iter(), work, |it| findings.push(it)),
    }
    for (job, findings) in jobs.iter().zip(findings) {
        for (place, finding) in job.places.iter().zip(findings) {
            tallies[*place].add(Some(job.change.path()), finding);
        }
    }
    let mut judgment = Judgment::default();
    tallies
        .into_iter()
        .for_each(|tally| tally.report(&mut judgment));
    judgment
}

fn job_for<'a>(change: &'a Change, tallies: &[Tally]) -> Option<Job<'a>> {
    let (path, source) = (change.path(), LazyCell::new(|| Source::of_change(change)));
    let covers_inner =
        |rule: &Rule| (source.inner_language()).is_some_and(|it| rule.covers_as(path, it));
    let applies = |place: &usize| {
        let Tally { rule, is_sound, .. } = tallies[*place];
        is_sound && rule.check.reads_content() && (rule.covers(path) || covers_inner(rule))
    };
    let places = Vec::from_iter((0..tallies.len()).filter(applies));
    (!places.is_empty()).then(|| Job {
        change,
        source: *source,
        places,
    })
}

fn threads_for(jobs: &[Job]) -> usize {
    let sizes = || {
        jobs.iter()
            .map(|job| job.change.after().map_or(0, str::len))
    };
    match sizes().sum::<usize>() - sizes().max().unwrap_or(0) {
        ..BYTES_FOR_A_THREAD => 1,
        _ => parallel::cores().min(jobs.len()).min(MAX_THREADS),
    }
}

pub(super) fn is_about_files(rule: &Rule) -> bool {
    rule.check.is_exact()
        && (rule.check.reads_content() || matches!(rule.check, Check::Path(_) | Check::Together(_)))
}

/// A rule's findings over all files.
struct Tally<'a> {
    rule: &'a Rule,
    /// Its globs are valid. With a broken `exclude` it would fire where it must not.
    is_sound: bool,
    was_judged: bool,
    broken: Vec<Verdict>,
    unchecked: Vec<Unchecked>,
}

impl<'a> Tally<'a> {
    fn new(rule: &'a Rule) -> Self {
        let problem = rule.scope.problem().or_else(|| rule.exclude.problem());
        let unchecked = Vec::from_iter(problem.map(|problem| Unchecked::rule(&rule.id, problem)));
        Self {
            rule,
            is_sound: unchecked.is_empty(),
            was_judged: false,
            broken: Vec::new(),
            unchecked,
        }
    }

    fn add(&mut self, file: Option<&str>, finding: Finding) {
        self.was_judged = true;
        match finding {
            Ok(verdicts) => self.broken.extend(verdicts),
            Err(reason) => {
                let (rule_id, file) = (Some(self.rule.id.clone()), file.map(String::from));
                self.unchecked.push(build!(Unchecked {
                    rule_id,
                    file,
                    reason
                }));
            }
        }
    }

    fn report(self, judgment: &mut Judgment) {
        if self.was_judged && self.broken.is_empty() && self.unchecked.is_empty() {
            judgment.verdicts.push(Verdict::clear(&self.rule.id));
        }
        judgment.verdicts.extend(self.broken);
        judgment.unchecked.extend(self.unchecked);
    }
}
