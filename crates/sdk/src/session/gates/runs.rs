//! Records each run that a rule names, with the state of the tree that it ran on.

use std::collections::BTreeSet;

use abide_core::gate::{Facts, Run, RunEnd};
use abide_core::journal::{Fact, Record};
use abide_core::shell::{Invocation, ShellLine, UseKind};
use abide_core::text::fingerprint;
use abide_core::{Check, Outcome};
use abide_judge::gates::{matching, run_of_agent, run_of_command, went_well};
use abide_judge::keeps_tree;
use abide_judge::programs::{is_meant_to_write, passes_text_on};

use crate::policy::Policy;
use crate::session::Session;
use crate::workspace::resolve;
use crate::workspace::snapshot::Snapshot;

impl Session<'_> {
    pub(super) fn record_runs(
        &mut self,
        policy: &Policy,
        call: &str,
        line: &ShellLine,
        outcome: &Outcome,
    ) {
        let required = policy.rules.iter().filter_map(|rule| match &rule.check {
            Check::Evidence(check) => Some(&check.commands),
            _ => None,
        });
        let required: BTreeSet<&str> = required.flatten().map(String::as_str).collect();
        let in_repository = |file: &str| {
            let workspace = &self.engine.workspace;
            let mut candidates = [self.cwd().join(file), file.into()]
                .into_iter()
                .filter_map(|it| workspace.locate(&it));
            candidates.find(|path| {
                !path.contains("node_modules/") && workspace.read(path).text().is_some()
            })
        };
        let runs: Vec<_> = required
            .iter()
            .filter_map(|it| run_of_command(it, &policy.rules, line, outcome, &in_repository))
            .filter(|(_, index)| !self.is_elsewhere(&line.commands[*index]))
            .collect();
        if !outcome.running {
            let ended_well = |(run, _): &(Run, _)| {
                run.end == RunEnd::Passed || (run.end == RunEnd::Empty && run.finding.is_some())
            };
            let passed = || went_well(outcome) && runs.iter().all(ended_well);
            self.note_checking(policy, (!line.effects.reads_only).then_some(&passed));
        }
        let mut tree = None;
        for (mut run, index) in runs {
            run.call = call.to_owned();
            match self
                .started(call)
                .filter(|_| may_write_after(line, index, &run.of, &required))
            {
                Some(started) => self.record_run(
                    Run {
                        since: started,
                        ..run
                    },
                    None,
                ),
                None => self.record_run(run, Some(&mut tree)),
            }
        }
    }

    /// After a `cd` to another project, a command says nothing of this one. A folder above may well include it.
    fn is_elsewhere(&self, command: &Invocation) -> bool {
        let Some(root) = self.engine.root().filter(|_| !command.folder.is_empty()) else {
            return false;
        };
        let Ok(folder) = crate::workspace::real_path(&self.cwd().join(&command.folder)) else {
            return false;
        };
        self.engine.workspace.locate(&folder).is_none() && !resolve(root).starts_with(&folder)
    }

    /// A subagent's report is a run, if a rule names that subagent.
    pub(super) fn record_report(&mut self, policy: &Policy, facts: &Facts) {
        let named = policy.rules.iter().filter_map(|rule| match &rule.check {
            Check::Evidence(check) => check.agent.as_deref(),
            Check::Remind(check) => check.agent.as_deref(),
            _ => None,
        });
        let named: Vec<String> = named.map(Run::of_agent).collect();
        if let Some(run) = run_of_agent(facts).filter(|run| named.contains(&run.of)) {
            self.record_run(run, Some(&mut None));
        }
    }

    /// With `tree`, the run speaks for the files as they are now, and its own changes do not void it.
    fn record_run(&mut self, mut run: Run, tree: Option<&mut Option<Snapshot>>) {
        if let Some(tree) = tree {
            run.since = tree
                .as_ref()
                .map_or_else(|| self.tick().end, |tree| tree.at);
            if tree.is_none() && matches!(run.end, RunEnd::Passed | RunEnd::Running) {
                *tree = Snapshot::take(&*self.engine.workspace, run.since).ok();
            }
            if let Some(tree) = tree
                .as_ref()
                .filter(|_| matches!(run.end, RunEnd::Passed | RunEnd::Running))
            {
                self.stored(
                    self.engine
                        .store
                        .write_json(&self.tree_key(&run.of, run.end == RunEnd::Running), tree),
                );
            }
        }
        self.record(Fact::Ran { run });
    }

    /// A run in the background speaks for the files as they were when it began.
    pub(in crate::session) fn end_background_runs(
        &mut self,
        policy: &Policy,
        call: &str,
        outcome: &Outcome,
    ) {
        if !policy.rules.iter().any(|rule| rule.check.is_gate()) {
            return;
        }
        let end = outcome.status.map_or(RunEnd::Unknown, |it| {
            if it == 0 {
                RunEnd::Passed
            } else {
                RunEnd::Failed
            }
        });
        for run in self
            .journal()
            .runs()
            .filter(|run| run.call == call && run.end == RunEnd::Running)
        {
            self.record(Fact::Ran {
                run: Run { end, ..run.clone() },
            });
        }
    }

    /// A pass must outlive a later run that is still in the background, so each has its own place.
    fn tree_key(&self, of: &str, in_background: bool) -> String {
        self.key(&format!(
            "runs/{}{}.json",
            fingerprint(of),
            if in_background { "-background" } else { "" }
        ))
    }

    /// The runs that still tell something, each with the files that have changed since. Only the agent's own count.
    pub(super) fn runs(&self, due: &[String]) -> Vec<(Run, Vec<String>)> {
        let journal = self.journal();
        let mut candidates = self.typed_paths();
        candidates.extend(due.iter().cloned());
        let changed_since =
            |run: &Run| {
                let mut changed = self.changed_since(run, &candidates);
                // Another agent's edit while the command ran may have come too late for it. The journal's order tells which
                // came after the start: a call's time is from the file system's clock, which lags behind an edit's.
                changed.extend(from_start_of(&run.call, journal.turn()).iter().filter_map(
                    |record| match &record.fact {
                        Fact::Wrote { path, .. } if record.at < run.since => Some(path.clone()),
                        _ => None,
                    },
                ));
                changed
            };
        journal
            .runs()
            .map(|run| (run.clone(), changed_since(run)))
            .collect()
    }

    /// A file that was touched, or changed and changed back, is still the one that the run saw.
    fn changed_since(&self, run: &Run, candidates: &BTreeSet<String>) -> Vec<String> {
        let read = |in_background| {
            self.engine
                .store
                .read_json::<Snapshot>(&self.tree_key(&run.of, in_background))
        };
        let kept =
            self.engine.root().is_some() && run.end == RunEnd::Passed && !candidates.is_empty();
        let tree = [false, true]
            .into_iter()
            .filter(|_| kept)
            .filter_map(read)
            .find(|tree| tree.at == run.since);

        // A command that undoes a change leaves nothing in the turn's work, yet the run saw that change.
        let windows = self.journal().windows();
        let by_command = |path: &&String| {
            self.changed_at(path)
                .is_some_and(|at| windows.iter().any(|it| it.certain && it.span.contains(&at)))
        };
        let undone = tree
            .iter()
            .flat_map(|tree| tree.dirty.keys())
            .filter(by_command);
        let is_later = |path: &&String| self.changed_at(path).is_some_and(|at| at >= run.since);
        let touched: BTreeSet<String> = candidates
            .iter()
            .chain(undone)
            .filter(is_later)
            .cloned()
            .collect();

        let compare = |tree: Snapshot| {
            tree.differences(&*self.engine.workspace, &|path| touched.contains(path))
                .ok()
        };
        match tree.filter(|_| !touched.is_empty()).and_then(compare) {
            Some(differences) => differences.into_iter().map(|file| file.path).collect(),
            None => touched.into_iter().collect(),
        }
    }

    /// An engine in memory has only the journal to tell.
    pub(super) fn changed_at(&self, file: &str) -> Option<u64> {
        let is_write = |fact: &Fact| matches!(fact, Fact::Wrote { path, .. } if path == file);
        let written = || {
            self.journal()
                .records()
                .iter()
                .rfind(|record| is_write(&record.fact))
                .map(|record| record.at)
        };
        self.engine.workspace.changed(file).or_else(written)
    }

    fn started(&self, id: &str) -> Option<u64> {
        from_start_of(id, self.journal().turn())
            .first()
            .map(|record| record.at)
    }

    /// Notes a call of a QA subagent: a command with its result, or with `None` only a look at something.
    pub(super) fn note_checking(&mut self, policy: &Policy, passed: Option<&dyn Fn() -> bool>) {
        let Some(kind) = self
            .action
            .agent
            .as_ref()
            .map(|agent| Run::of_agent(&agent.kind))
        else {
            return;
        };
        let names_it = |check: &Check| matches!(check, Check::Evidence(it) if it.agent.as_deref().map(Run::of_agent).as_ref() == Some(&kind));
        if policy.rules.iter().any(|rule| names_it(&rule.check)) {
            self.record(Fact::Checked {
                passed: passed.map(|passed| passed()),
            });
        }
    }

    /// Whether this subagent's last command succeeded. One that ran none may cite what it read, or a standing pass.
    pub(super) fn has_checked(&self, runs: &[(Run, Vec<String>)], report: &str) -> bool {
        let journal = self.journal();
        let own = journal
            .turn()
            .iter()
            .filter(|record| record.agent.as_deref() == self.agent());
        let checks: Vec<Option<bool>> = own
            .filter_map(|it| {
                if let Fact::Checked { passed } = it.fact {
                    Some(passed)
                } else {
                    None
                }
            })
            .collect();
        let stands = |(run, changed): &(Run, Vec<String>)| {
            run.end == RunEnd::Passed && changed.is_empty() && report.contains(&run.of)
        };
        let cites = || {
            runs.iter().any(stands)
                || (!checks.is_empty() && report.to_lowercase().contains("evidence"))
        };
        checks
            .iter()
            .flatten()
            .next_back()
            .copied()
            .unwrap_or_else(cites)
    }
}

/// The records from the one that opened the call `id`; none if no record did.
fn from_start_of<'a>(id: &str, turn: &'a [Record]) -> &'a [Record] {
    let start = turn
        .iter()
        .rposition(|record| matches!(&record.fact, Fact::Opened { call } if call == id));
    start.map_or(&[], |start| &turn[start..])
}

/// Whether something after the command at `index` may have changed files, which the run then has not seen.
fn may_write_after(
    line: &ShellLine,
    index: usize,
    pattern: &str,
    required: &BTreeSet<&str>,
) -> bool {
    if is_meant_to_write(pattern) {
        return false;
    }
    let checks = required
        .iter()
        .filter(|pattern| !is_meant_to_write(pattern));
    let checks: BTreeSet<usize> = checks.flat_map(|pattern| matching(line, pattern)).collect();
    let is_log = |path: &str| {
        path.starts_with(['/', '~']) || [".log", ".out", ".txt"].iter().any(|it| path.ends_with(it))
    };
    let names_a_write = line
        .effects
        .files
        .iter()
        .any(|file| file.kind != UseKind::Read && !is_log(&file.path));
    // What a wrapper starts comes after it in the line, and is part of the same run.
    let mut later = (index + 1..line.commands.len())
        .filter(|it| line.commands[*it].wrapper.is_none_or(|by| by > index));
    later.any(|it| {
        let command = &line.commands[it];
        let is_harmless = checks.contains(&it) || keeps_tree(command);
        !is_harmless || (names_a_write && passes_text_on(&command.program))
    })
}
