//! Hands each changed file to the rules that cover it, and sums up their findings.

use std::cell::LazyCell;
use std::time::Instant;

use abide_core::{Check, Judgment, Rule, Subject, Unchecked, Verdict, build};

use super::cache::Cache;
use super::finding::Finding;
use super::{content, paths, together};
use crate::syntax::Source;

/// Decides those of `rules` that are about files, and passes over the others.
pub(crate) fn decide(
    cache: &Cache,
    subject: &Subject,
    rules: &[&Rule],
    deadline: Instant,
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
    for change in &subject.changes {
        let path = change.path();
        let source = LazyCell::new(|| Source::of_change(change));
        let covers_inner =
            |rule: &Rule| (source.inner_language()).is_some_and(|it| rule.covers_as(path, it));
        let applies = |tally: &&mut Tally| {
            tally.is_sound
                && tally.rule.check.reads_content()
                && (tally.rule.covers(path) || covers_inner(tally.rule))
        };
        let covering: Vec<&mut Tally> = tallies.iter_mut().filter(applies).collect();
        let rules: Vec<&Rule> = covering.iter().map(|tally| tally.rule).collect();
        if rules.is_empty() {
            continue;
        }
        let aliases = subject.aliases.get(path).map_or(&[][..], Vec::as_slice);
        let findings = content::decide(cache, change, *source, aliases, &rules, deadline);
        for (tally, finding) in covering.into_iter().zip(findings) {
            tally.add(Some(change.path()), finding);
        }
    }
    let mut judgment = Judgment::default();
    tallies
        .into_iter()
        .for_each(|tally| tally.report(&mut judgment));
    judgment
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
