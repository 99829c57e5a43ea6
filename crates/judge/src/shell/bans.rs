//! The `command` check: which commands of a line, or of its scripts, a rule bans.

use abide_core::check::{CommandCheck, NamedAction};
use abide_core::{Rule, Subject};

use super::pattern::{Candidate, CommandPattern};
use super::places::Places;
use super::{actions, chains, databases, manager, paths, reach};

/// The indexes of the commands that make up one offence, and its detail.
pub(super) type Offence = (Vec<usize>, String);

/// Whether `rule` holds for a command that works in `folder`.
pub(super) fn covers(rule: &Rule, folder: &str) -> bool {
    // Globs name files, so the folder stands in as a file inside it.
    let file = paths::join(folder, "-");
    let is_in = |scope: &abide_core::Globs| scope.is_empty() || scope.matches(&file);
    is_in(&rule.source.scope) && is_in(&rule.scope) && !rule.exclude.matches(&file)
}

fn names_commands(check: &CommandCheck) -> bool {
    !check.commands.is_empty() || !check.actions.is_empty() || check.manager.is_some()
}

pub(super) fn problems(check: &CommandCheck) -> Vec<String> {
    let written = check.commands.iter().chain(&check.unless);
    let mut problems: Vec<String> = written
        .filter_map(|it| Some(CommandPattern::new(it).err()?.to_string()))
        .collect();
    if !names_commands(check) && check.chains.is_empty() {
        problems
            .push("`commands` is empty, and there is no `actions`, `manager` or `chains`".into());
    }
    problems.extend(
        check
            .manager
            .iter()
            .filter_map(|it| manager::rivals(it).err()),
    );
    let unknown = check
        .chains
        .iter()
        .filter(|it| !chains::OPERATORS.contains(&it.as_str()));
    problems.extend(unknown.map(|it| {
        format!(
            "`chains`: `{it}` is none of: {}",
            chains::OPERATORS.join(" ")
        )
    }));
    let nameless = check
        .places
        .iter()
        .filter(|it| !it.contains(char::is_alphanumeric));
    problems.extend(nameless.map(|it| format!("`places`: `{it}` is no name of a place")));
    problems
}

pub(super) fn offences(
    rule: &Rule,
    check: &CommandCheck,
    subject: &Subject,
    candidate: &Candidate,
) -> Result<Vec<Offence>, String> {
    let ban = Ban {
        rule,
        check,
        subject,
        patterns: patterns(&check.commands)?,
        places: Places::new(&check.places),
    };
    if check.chains.is_empty() {
        return ban.offences(candidate, None);
    }
    let Some(operator) = chains::first(candidate.line, &check.chains) else {
        return Ok(Vec::new());
    };
    if names_commands(check) {
        return ban.offences(candidate, None);
    }
    // The chain is the whole line's doing, so any command that `unless` names clears it.
    let first = (0..candidate.arguments.len())
        .find(|at| ban.applies(candidate, *at) && ban.is_in_place(candidate, *at));
    let is_cleared = !ban.cleared(candidate)?.is_empty();
    Ok(Vec::from_iter(
        first
            .filter(|_| !is_cleared)
            .map(|at| (vec![at], format!("joined by `{operator}`"))),
    ))
}

fn patterns(written: &[String]) -> Result<Vec<CommandPattern>, String> {
    written
        .iter()
        .map(|pattern| CommandPattern::new(pattern).map_err(|error| error.to_string()))
        .collect()
}

struct Ban<'a> {
    rule: &'a Rule,
    check: &'a CommandCheck,
    subject: &'a Subject,
    patterns: Vec<CommandPattern>,
    places: Places,
}

/// How a script came to be started.
#[derive(Clone, Copy)]
struct Inside {
    /// By a command that names one of the check's places.
    is_in_place: bool,
    /// By a command that the rule's own words leave alone, so that only named actions count.
    is_spared: bool,
    /// By a command that chooses the test database.
    is_for_tests: bool,
}

impl Ban<'_> {
    fn applies(&self, candidate: &Candidate, index: usize) -> bool {
        let folder =
            candidate.arguments[index].folder_in(self.subject, &candidate.line.commands[index]);
        covers(self.rule, &folder)
    }

    fn is_in_place(&self, candidate: &Candidate, index: usize) -> bool {
        self.places.is_empty() || self.places.are_named(self.subject, candidate, index)
    }

    /// Those of the agent's line, or `inside` those of a script.
    fn offences(
        &self,
        candidate: &Candidate,
        inside: Option<Inside>,
    ) -> Result<Vec<Offence>, String> {
        let is_in_place =
            |index| inside.is_some_and(|it| it.is_in_place) || self.is_in_place(candidate, index);
        let mut found = self.matches(candidate, inside)?;
        found.retain(|(indexes, _)| self.applies(candidate, indexes[0]) && is_in_place(indexes[0]));
        for (index, script) in reach::scripts(candidate.line) {
            let inside = Inside {
                is_in_place: is_in_place(index),
                is_spared: inside.is_some_and(|it| it.is_spared)
                    || reach::spares_script(self.rule, candidate.line, index),
                is_for_tests: databases::chooses_tests(candidate, index)
                    .unwrap_or(inside.is_some_and(|it| it.is_for_tests)),
            };
            let own = self.offences(&Candidate::new(script), Some(inside))?;
            found.extend(own.into_iter().map(|(_, detail)| (vec![index], detail)));
        }
        found.retain(|(indexes, _)| {
            inside.is_none() || reach::always_runs(candidate.line, indexes[0])
        });
        if !found.is_empty() {
            let cleared = self.cleared(candidate)?;
            let clears = |clear: &[usize], index: usize| {
                clear.contains(&index) || candidate.wrappers(index).any(|it| it == clear[0])
            };
            found.retain(|(indexes, _)| !cleared.iter().any(|clear| clears(clear, indexes[0])));
        }
        Ok(found)
    }

    fn matches(
        &self,
        candidate: &Candidate,
        inside: Option<Inside>,
    ) -> Result<Vec<Offence>, String> {
        let (rule, check, mut found) = (self.rule, self.check, Vec::new());
        for (pattern, written) in self.patterns.iter().zip(&check.commands) {
            if inside.is_some_and(|it| it.is_spared || !reach::is_grave(pattern)) {
                continue;
            }
            let counts = |indexes: &Vec<usize>| {
                let command = &candidate.line.commands[indexes[0]];
                let is_away = command.elsewhere && reach::spares_elsewhere(rule, check, pattern);
                !is_away
                    && !is_spared(check, pattern, &command.program)
                    && !reach::spares_counterpart(rule, pattern, command)
                    && !reach::only_quotes(pattern, candidate.line, indexes[0])
            };
            let equals = patterns(&reach::equals(rule, written, pattern))?;
            let matches = std::iter::once(pattern)
                .chain(&equals)
                .flat_map(|it| it.find_in(candidate));
            found.extend(matches.filter(counts).map(|it| (it, written.clone())));
        }
        let counts = |action: &NamedAction| inside.is_none() || reach::counts_inside(action);
        let wanted: Vec<NamedAction> = check.actions.iter().copied().filter(counts).collect();
        let mut deeds = actions::find(self.subject, candidate, &wanted);
        // With `places`, the rule says for itself which databases it means.
        if self.places.is_empty() {
            let is_for_tests = inside.is_some_and(|it| it.is_for_tests);
            deeds.retain(|it| !databases::wipes_only_tests(candidate, it, is_for_tests));
        }
        found.extend(deeds.into_iter().map(|it| (vec![it.command], it.pattern)));
        if let Some(manager) = check.manager.as_ref().filter(|_| inside.is_none()) {
            found.extend(manager::offences(manager, self.subject, candidate)?);
        }
        Ok(found)
    }

    /// The matches of `unless`.
    fn cleared(&self, candidate: &Candidate) -> Result<Vec<Vec<usize>>, String> {
        let mut unless = self.check.unless.clone();
        unless.extend(self.check.unless.iter().flat_map(|it| reach::spellings(it)));
        Ok(patterns(&unless)?
            .iter()
            .flat_map(|it| it.find_in(candidate))
            .collect())
    }
}

fn is_spared(check: &CommandCheck, pattern: &CommandPattern, program: &str) -> bool {
    let variant = program.split('.').next().unwrap_or(program);
    check.spares.iter().any(|it| it == variant)
        && variant != pattern.program()
        && variant.contains(pattern.program())
}
