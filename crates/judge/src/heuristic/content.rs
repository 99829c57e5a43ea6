//! The checks on what is inside one changed file.

use std::time::Instant;

use abide_core::check::{Measure, Mode, TextCheck};
use abide_core::generated::is_signed;
use abide_core::text::shorten;
use abide_core::{Alias, Change, Check, Rule, TestCode, Verdict};

use super::cache::Cache;
use super::code::CodeSearch;
use super::dependencies;
use super::finding::{Finding, MAX_EXCERPT_CHARS, broken_in, located};
use super::import::ImportSearch;
use super::pairing::{Hit, unpaired};
use super::search::{Scanner, Search, Sought};
use super::side::Side;
use crate::human_language::HumanLanguage;
use crate::syntax::{OUT_OF_TIME, Source};

/// Limit (files): A text that is searched, such as one handed to the library.
const MAX_FILE_BYTES: usize = 32 << 20;

/// Limit (files): Lines that one rule reports in one file.
const MAX_VERDICTS: usize = 10_000;

/// What each of `rules` finds in `change`.
pub(super) fn decide(
    cache: &Cache,
    change: &Change,
    source: Source,
    aliases: &[Alias],
    rules: &[&Rule],
    deadline: Instant,
) -> Vec<Finding> {
    let mut findings: Vec<Finding> = vec![Ok(Vec::new()); rules.len()];
    let Some(after) = change
        .after()
        .filter(|after| !rules.is_empty() && Some(*after) != change.before())
    else {
        return findings;
    };
    if is_signed(after) && change.before().is_none_or(is_signed) {
        return findings;
    }
    if Instant::now() >= deadline {
        return vec![Err(OUT_OF_TIME.into()); rules.len()];
    }
    if after.len().max(change.before().map_or(0, str::len)) > MAX_FILE_BYTES {
        return vec![Err(format!("it is larger than {} MiB", MAX_FILE_BYTES >> 20)); rules.len()];
    }
    let file = File {
        change,
        source,
        aliases,
        old: Side::before(change),
        new: Side::after(change),
    };
    let (mut places, mut searches) = (Vec::new(), Vec::new());
    for (place, rule) in rules.iter().enumerate() {
        match file.search_for(cache, rule) {
            Ok(Some(search)) => {
                places.push(place);
                searches.push(search);
            }
            Ok(None) => {}
            Err(reason) => findings[place] = Err(reason),
        }
    }
    for (place, finding) in places.into_iter().zip(file.run(cache, &searches, deadline)) {
        findings[place] = finding;
    }
    dependencies::add_to(change, &file.new, rules, &mut findings);
    findings
}

struct File<'a> {
    change: &'a Change,
    source: Source<'a>,
    aliases: &'a [Alias],
    old: Side<'a>,
    new: Side<'a>,
}

impl<'a> File<'a> {
    /// The search that decides `rule`, unless the changed lines show that it is kept.
    fn search_for(&self, cache: &Cache, rule: &'a Rule) -> Result<Option<Search<'a>>, String> {
        let path = self.change.path();
        let (sought, mode) = match &rule.check {
            Check::Code(check) => (
                CodeSearch::new(check, &self.source)?.map(Sought::Code),
                check.mode,
            ),
            Check::Import(check) => (
                ImportSearch::new(check, &self.source, self.aliases).map(Sought::Import),
                Mode::Ban,
            ),
            Check::Text(TextCheck {
                language: Some(name),
                regions,
                ..
            }) => (
                Some(Sought::Foreign(HumanLanguage::named(name)?, regions)),
                Mode::Ban,
            ),
            Check::Text(check) => {
                let unless = check
                    .unless
                    .as_deref()
                    .map(|it| cache.pattern(it))
                    .transpose()?;
                (
                    Some(Sought::Text(
                        cache.pattern(&check.pattern)?,
                        &check.regions,
                        unless,
                    )),
                    check.mode,
                )
            }
            Check::Size(check) => {
                let needs_grammar =
                    matches!(check.measure, Measure::FunctionLines | Measure::Parameters);
                (
                    Some(Sought::Size(check))
                        .filter(|_| !needs_grammar || self.source.language.is_some()),
                    Mode::Ban,
                )
            }
            _ => (None, Mode::Ban),
        };
        let Some(sought) = sought else {
            return Ok(None);
        };
        let unless = match (&rule.unless, mode) {
            // What is missing stands on no line, so any line may excuse it.
            (Some(unless), Mode::Require) if cache.matches(unless, self.new.text)? => {
                return Ok(None);
            }
            (Some(unless), Mode::Ban | Mode::Keep) => Some(cache.pattern(unless)?),
            _ => None,
        };
        let mut search = Search {
            rule,
            sought,
            mode,
            unless,
        };
        let is_at_stake = match mode {
            Mode::Require if search.tests_inside(path) == Some(TestCode::Only) => false,
            Mode::Require if self.change.before().is_none() => !self.new.text.trim().is_empty(),
            Mode::Require if matches!(search.sought, Sought::Text(..)) => true,
            Mode::Require | Mode::Keep => search.could_match(&self.old),
            _ => search.could_match(&self.new),
        };
        if is_at_stake && let Sought::Code(code) = &mut search.sought {
            let may_be_absent = |literals: &[String]| {
                mode == Mode::Ban
                    && !literals
                        .iter()
                        .any(|literal| self.new.changed_text().contains(literal))
            };
            code.compile(cache, &self.source, |literals| {
                literals.is_empty() || !may_be_absent(literals)
            })?;
        }
        Ok(is_at_stake.then_some(search))
    }

    fn run(&self, cache: &Cache, searches: &[Search], deadline: Instant) -> Vec<Finding> {
        let mut scanner = Scanner {
            source: self.source,
            deadline,
            parsed: cache.take_tree(self.change.path()),
        };
        let new_hits = scanner.scan(&self.new, &Vec::from_iter(searches));
        let needs_old: Vec<bool> = (searches.iter().zip(&new_hits))
            .map(|(search, hits)| hits.as_ref().is_ok_and(|hits| self.needs_old(search, hits)))
            .collect();
        let again: Vec<&Search> = searches
            .iter()
            .zip(&needs_old)
            .filter(|(_, needs)| **needs)
            .map(|it| it.0)
            .collect();
        let mut old_hits = scanner.scan(&self.old, &again).into_iter();
        if let Some(tree) = scanner.parsed {
            cache.keep_tree(self.change.path(), tree);
        }
        let settle = |((search, new), needs_old): ((&Search, Result<Vec<Hit>, String>), bool)| {
            let old = if needs_old { old_hits.next() } else { None };
            if Instant::now() >= deadline {
                return Err(OUT_OF_TIME.into());
            }
            Ok(self.settle(search, old.transpose()?.unwrap_or_default(), new?))
        };
        searches
            .iter()
            .zip(new_hits)
            .zip(needs_old)
            .map(settle)
            .collect()
    }

    /// Whether the old text could change the outcome.
    fn needs_old(&self, search: &Search, new: &[Hit]) -> bool {
        let mut touched = new
            .iter()
            .filter_map(|hit| Some((&hit.lines, &self.new.hunks[hit.hunk?])))
            .peekable();
        match search.mode {
            _ if self.old.text.is_empty() => false,
            Mode::Require => new.is_empty(),
            Mode::Keep => true,
            _ => {
                touched.peek().is_some()
                    && (search.could_match(&self.old)
                        || touched
                            .any(|(lines, hunk)| lines.start < hunk.start || hunk.end < lines.end))
            }
        }
    }

    fn settle(&self, search: &Search, old: Vec<Hit>, new: Vec<Hit>) -> Vec<Verdict> {
        let verdict =
            |detail: &str| broken_in(search.rule, self.change.path(), Some(detail.into()));
        match search.mode {
            Mode::Require if !new.is_empty() => Vec::new(),
            Mode::Require if self.change.before().is_none() => {
                vec![verdict("the new file lacks what is required")]
            }
            Mode::Require => Vec::from_iter(
                old.first()
                    .map(|_| verdict("the file no longer has what is required")),
            ),
            Mode::Keep => {
                let gone = unpaired(&self.old, old, &self.new, new)
                    .into_iter()
                    .take(MAX_VERDICTS);
                gone.map(|hit| self.removal(verdict("this was removed"), &hit))
                    .collect()
            }
            _ => {
                let added = unpaired(&self.new, new, &self.old, old)
                    .into_iter()
                    .take(MAX_VERDICTS);
                let mut verdicts: Vec<Verdict> =
                    added.map(|hit| self.addition(search.rule, hit)).collect();
                verdicts.dedup_by_key(|verdict| verdict.line);
                verdicts
            }
        }
    }

    fn addition(&self, rule: &Rule, hit: Hit) -> Verdict {
        let verdict = broken_in(rule, self.change.path(), hit.spot.detail.clone());
        located(
            verdict,
            &self.new,
            first_changed(&self.new, &hit),
            &hit.spot.bytes,
        )
    }

    /// Shows the old line, at the place in the new text where it stood.
    fn removal(&self, mut verdict: Verdict, hit: &Hit) -> Verdict {
        let line = self.old.line(first_changed(&self.old, hit));
        verdict.excerpt = Some(shorten(line, MAX_EXCERPT_CHARS).into());
        verdict.line = hit
            .hunk
            .map(|hunk| (self.new.hunks[hunk].start + 1).min(self.new.line_count().max(1)));
        verdict
    }
}

/// The line of a hit that is the change's doing; its first, if the change only took lines out of it.
fn first_changed(side: &Side, hit: &Hit) -> usize {
    let hunk = hit
        .hunk
        .map(|hunk| &side.hunks[hunk])
        .filter(|hunk| !hunk.is_empty());
    hunk.map_or(hit.lines.start, |hunk| hunk.start.max(hit.lines.start))
}
