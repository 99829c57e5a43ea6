//! Whose change is it? People and other agents work in the same tree.

use std::collections::{BTreeMap, HashSet};

use abide_core::journal::{Fact, Journal, Window};
use abide_core::shell::{Invocation, ShellLine, UseKind};
use abide_core::{Change, Check, Rule, Unchecked, build};
use abide_judge::programs::may_rewrite_sources;

use super::state::OPAQUE;
use super::{Session, name_of};
use crate::judging::change_of;
use crate::policy::Policy;
use crate::stages::{Work, follow_checkouts};
use crate::store::keys::{JOURNAL, SESSIONS, SNAPSHOT};
use crate::workspace::differences::Scan;
use crate::workspace::snapshot::{Difference, Snapshot};
use crate::workspace::{Content, incoming};

/// Nobody edits more files than this by hand in one turn.
const MAX_KEPT_FILES: usize = 50;

/// Stands for the call in the record of a write that an interrupted turn made.
pub(super) const TAKEN_OVER: &str = "interrupted turn";
/// The same for a by-product of one of its commands.
pub(super) const LEFT_OVER: &str = "interrupted turn's command";

/// One write of an edit tool, by the names of the texts.
struct Write<'a> {
    agent: Option<&'a str>,
    before: Option<&'a str>,
    after: Option<&'a str>,
    /// When the file had last changed before.
    changed: Option<u64>,
    /// The host never reported that it was done.
    unconfirmed: bool,
    call: &'a str,
}

#[derive(Clone, Copy, PartialEq)]
enum Author {
    Own,
    Other,
    Unknown,
    /// It was so before the turn.
    Earlier,
}

/// When the calls of this session and of the others ran.
struct Timeline<'a> {
    agent: Option<&'a str>,
    turn_start: u64,
    own: Vec<Window>,
    others: Vec<Window>,
    /// The paths and texts that other sessions' edit tools wrote.
    claimed: HashSet<(String, Option<String>)>,
}

impl Timeline<'_> {
    fn author(&self, path: &str, content: &Content, changed: Option<u64>) -> Author {
        if !self.claimed.is_empty() && self.claimed.contains(&(path.to_owned(), name_of(content))) {
            return Author::Other;
        }
        let Some(changed) = changed else {
            return Author::Unknown;
        };
        let open = |window: &&Window| window.span.contains(&changed);
        let (mine, siblings): (Vec<_>, Vec<_>) = self
            .own
            .iter()
            .filter(open)
            .partition(|it| self.answers_for(it.agent.as_deref()));
        let contested = siblings
            .into_iter()
            .chain(self.others.iter().filter(open))
            .any(|window| window.certain)
            || self
                .others
                .iter()
                .filter(open)
                .any(|window| !window.detached);
        match (mine.iter().any(|window| window.certain), contested) {
            (true, false) => Author::Own,
            (false, true) if mine.is_empty() => Author::Other,
            _ => Author::Unknown,
        }
    }

    /// A subagent answers for its own work, the main agent for all of the session's.
    fn answers_for(&self, agent: Option<&str>) -> bool {
        self.agent.is_none() || self.agent == agent
    }
}

impl Session<'_> {
    /// The turn's changed files that are, or may be, this agent's work.
    pub(super) fn work_of_turn(&mut self, policy: &Policy) -> (Vec<Work>, Option<Snapshot>) {
        let workspace = &*self.engine.workspace;
        let snapshot = self.engine.store.read_json::<Snapshot>(&self.key(SNAPSHOT));
        let journal = self.journal();
        let mut writes = writes_of(&journal);
        // The journal tells how such a file began the turn, which spares two runs of git.
        let began = snapshot.as_ref().map_or(0, |it| it.at);
        let is_told = |first: &Write| {
            first.changed.is_some_and(|at| at < began)
                && !matches!(self.kept(first.before), Content::Opaque(_))
        };
        let told = writes.iter().filter(|(_, writes)| is_told(&writes[0]));
        let told: HashSet<&str> = told.map(|(path, _)| *path).collect();
        let Scan {
            files: found,
            has_moved,
            dirty,
            ..
        } = self.scan(policy, snapshot.as_ref(), &told);
        self.dirty = dirty;
        let omitted = snapshot.iter().flat_map(|snapshot| &snapshot.omitted);
        let reason =
            "what commands wrote in this inner repository was not checked: it has no snapshot";
        self.decision
            .unchecked
            .extend(omitted.map(|folder| Unchecked::file(folder, reason)));
        let mut files: BTreeMap<String, Difference> = found
            .into_iter()
            .map(|file| (file.path.clone(), file))
            .collect();
        for (path, writes) in writes
            .iter()
            .filter(|(path, _)| !policy.ignored.hides(path))
        {
            // The snapshot may have come late, or have no copy.
            if [TAKEN_OVER, LEFT_OVER].contains(&writes[0].call)
                || files
                    .get(*path)
                    .is_none_or(|file| matches!(file.before, Content::Opaque(_)))
            {
                let (before, after) = (self.kept(writes[0].before), workspace.read(path));
                files.insert(
                    path.to_string(),
                    Difference {
                        path: path.to_string(),
                        before,
                        after,
                    },
                );
            }
        }
        let hidden = self.hidden_by_name(files.values(), began);
        for file in hidden
            .into_iter()
            .filter(|file| !policy.ignored.hides(&file.path))
        {
            files.entry(file.path.clone()).or_insert(file);
        }
        let mut pulled = HashSet::new();
        if let Some(snapshot) = snapshot.as_ref().filter(|_| has_moved) {
            let paths: Vec<&str> = files.keys().map(String::as_str).collect();
            let checkouts = incoming::checkouts(workspace, snapshot, &paths)
                .inspect_err(|error| self.log_error("git", error.to_string()));
            let checkouts = checkouts.unwrap_or_default();
            for (path, (then, _)) in &checkouts {
                let is_gone = || !policy.ignored.hides(path) && !workspace.read(path).exists();
                if !then.exists() && !files.contains_key(path) && is_gone() {
                    let (before, after) = (Content::Absent, Content::Absent);
                    files.insert(
                        path.clone(),
                        Difference {
                            path: path.clone(),
                            before,
                            after,
                        },
                    );
                }
            }
            pulled = follow_checkouts(&mut files, &checkouts);
            pulled.retain(|path| !writes.contains_key(path.as_str()));
        }
        let timeline = self.timeline(&journal);
        let work = (files.into_values())
            .filter(|file| file.before != file.after || matches!(file.after, Content::Opaque(_)))
            .filter_map(|file| {
                let is_pulled = pulled.contains(&file.path);
                let writes = writes.remove(file.path.as_str()).unwrap_or_default();
                Some(Work {
                    is_pulled,
                    ..self.attribute(writes, file, &timeline)?
                })
            });
        (work.collect(), snapshot)
    }

    /// What has changed on the disk, besides the `told` files. What cannot be found out is logged, and the user is told.
    fn scan(&mut self, policy: &Policy, snapshot: Option<&Snapshot>, told: &HashSet<&str>) -> Scan {
        let matters = |path: &str| policy.rules.iter().any(|rule| reads_large_file(rule, path));
        let scan = snapshot.map(|it| {
            it.scan(
                &*self.engine.workspace,
                &|path| !told.contains(path) && !policy.ignored.hides(path),
                &matters,
            )
        });
        let cause = match scan {
            Some(Ok(scan)) => {
                self.mention_left_out(&scan);
                return scan;
            }
            Some(Err(error)) => {
                self.mention_no_scan(&error.to_string());
                error.to_string()
            }
            None => {
                self.mention_no_snapshot("the turn has no snapshot; the next prompt takes one");
                "the turn has no snapshot".to_owned()
            }
        };
        let reason = format!("what commands wrote was not checked: {cause}");
        self.decision.unchecked.push(build!(Unchecked { reason }));
        Scan::default()
    }

    /// Keeps the text of the files that others have changed in this turn, before `call` may rewrite them. Their lines
    /// would otherwise pass for the command's. This asks git, so it is done only for a line that looks like rewriting.
    pub(super) fn keep_work_of_others(&mut self, policy: &Policy, call: &str, line: &ShellLine) {
        let is_rewriter = |command: &Invocation| {
            let mut words =
                std::iter::once(&command.program).chain(command.args.iter().map(|word| &word.text));
            words.any(|word| word.len() < 30 && may_rewrite_sources(word))
        };
        let names_a_write = line
            .effects
            .files
            .iter()
            .any(|file| file.kind != UseKind::Read && file.named_by.is_some());
        let snapshot = || self.engine.store.read_json::<Snapshot>(&self.key(SNAPSHOT));
        let Some(snapshot) = (names_a_write || line.commands.iter().any(is_rewriter))
            .then(snapshot)
            .flatten()
        else {
            return;
        };
        let (workspace, journal) = (&*self.engine.workspace, self.journal());
        let (windows, writes) = (journal.windows(), writes_of(&journal));
        let is_by_others = |path: &str| {
            let by_command = |at: u64| {
                windows
                    .iter()
                    .any(|window| window.certain && window.span.contains(&at))
            };
            !policy.ignored.hides(path) && workspace.changed(path).is_some_and(|at| !by_command(at))
        };
        let scan = snapshot
            .scan(workspace, &is_by_others, &|_| true)
            .unwrap_or_default();
        let texts = scan
            .files
            .into_iter()
            .filter(|file| file.after.text().is_some());
        for file in texts.take(MAX_KEPT_FILES) {
            let known = writes
                .get(file.path.as_str())
                .and_then(|writes| writes.last()?.after);
            if known != name_of(&file.after).as_deref() {
                let (text, changed) = (
                    self.keep(&file.path, &file.after),
                    workspace.changed(&file.path),
                );
                let (call, path) = (call.to_owned(), file.path);
                self.record(Fact::Intended {
                    call,
                    path,
                    before: text.clone(),
                    after: text,
                    changed,
                });
            }
        }
    }

    /// What the session's edit tools have made of each file since their first write in this turn.
    pub(super) fn edits_of_turn(&self) -> Vec<Change> {
        let journal = self.journal();
        let change = |(path, writes): (&str, Vec<Write>)| {
            let mut done = writes.iter().filter(|write| !write.unconfirmed);
            let first = done.next()?;
            let (before, after) = (
                self.kept(first.before),
                self.kept(done.next_back().unwrap_or(first).after),
            );
            Some(change_of(path, before.into_text(), after.into_text()))
        };
        writes_of(&journal).into_iter().filter_map(change).collect()
    }

    /// Walks a file's history through the turn: each write of an edit tool, and each gap between two of them.
    fn attribute(&self, writes: Vec<Write>, file: Difference, timeline: &Timeline) -> Option<Work> {
        let path = file.path.clone();
        let mut steps: Vec<(Content, Author, bool)> = Vec::new();
        for (index, write) in writes.iter().enumerate() {
            let next = writes.get(index + 1).map_or_else(
                || name_of(&file.after),
                |next| next.before.map(String::from),
            );
            // A write that changes nothing only records how the file stood.
            let only_records =
                write.before.is_some_and(|name| name != OPAQUE) && write.before == write.after;
            if write.unconfirmed
                && !only_records
                && (write.after.is_none() || next.as_deref() != write.after)
            {
                continue;
            }
            let before = self.kept(write.before);
            let is_untouched = write.changed.is_some_and(|at| at < timeline.turn_start);
            let gap = if index == 0 && is_untouched {
                Author::Earlier
            } else {
                timeline.author(&path, &before, write.changed)
            };
            steps.push((before, gap, false));
            // A tool may fail and report success. The old text is then not someone else's doing.
            let is_undone = write.before != Some(OPAQUE) && next.as_deref() == write.before;
            if only_records || is_undone {
                continue;
            }
            // No copy is kept of a secret file, but the disk has it.
            let is_present =
                index + 1 == writes.len() && (write.unconfirmed || next.as_deref() == write.after);
            let after = if is_present {
                file.after.clone()
            } else {
                self.kept(write.after)
            };
            steps.push((
                after,
                if timeline.answers_for(write.agent) {
                    Author::Own
                } else {
                    Author::Other
                },
                write.call != LEFT_OVER,
            ));
        }
        let last = timeline.author(&path, &file.after, self.engine.workspace.changed(&path));
        steps.push((file.after.clone(), last, false));

        let mut state = file.before.clone();
        let mut work = Work {
            file,
            own: false,
            by_command: false,
            is_pulled: false,
            typed: Vec::new(),
            by_others: Vec::new(),
        };
        let mut unknown = false;
        for (next, author, typed) in steps {
            if next == state && !matches!(next, Content::Opaque(_)) {
                continue;
            }
            let change = || {
                change_of(
                    &path,
                    state.text().map(String::from),
                    next.text().map(String::from),
                )
            };
            match author {
                Author::Own if typed => work.typed.push(change()),
                Author::Own => work.by_command = true,
                Author::Earlier => {}
                _ => work.by_others.push(change()),
            }
            work.own |= author == Author::Own;
            unknown |= author == Author::Unknown;
            state = next;
        }
        if !work.own {
            work.by_others.clear();
            work.by_command = true;
        }
        (work.own || (unknown && self.agent().is_none())).then_some(work)
    }

    fn timeline(&self, journal: &Journal) -> Timeline<'_> {
        let turn_start = journal.turn().first().map_or(0, |record| record.at);
        let mut timeline = Timeline {
            agent: self.agent(),
            turn_start,
            own: journal.windows(),
            others: Vec::new(),
            claimed: HashSet::new(),
        };
        // Sessions in memory share no files.
        if self.engine.root().is_none() {
            return timeline;
        }
        let store = &self.engine.store;
        for folder in store
            .children(SESSIONS)
            .iter()
            .map(|name| format!("{SESSIONS}/{name}"))
        {
            let last = store.written(&format!("{folder}/{JOURNAL}")).unwrap_or(0);
            if folder == self.folder || last.saturating_add(LONGEST_COMMAND) < turn_start {
                continue;
            }
            let other = self.read_journal(&folder);
            timeline.others.extend(other.windows());
            timeline.claimed.extend(other.records().iter().filter_map(
                |record| match &record.fact {
                    Fact::Wrote { path, after, .. } if record.at >= turn_start => {
                        Some((path.clone(), after.clone()))
                    }
                    _ => None,
                },
            ));
        }
        timeline
    }
}

/// Whether `rule` has something to say of the text of a large new file, which is no manifest.
fn reads_large_file(rule: &Rule, path: &str) -> bool {
    match &rule.check {
        Check::Import(_) => abide_core::Language::of(path).is_some() && rule.covers(path),
        Check::Together(_) => rule.covers(path),
        check => check.reads_content() && rule.concerns(path),
    }
}

/// Another session that has been silent for longer before this turn has no command still running.
const LONGEST_COMMAND: u64 = 600 * crate::store::SECOND;

fn writes_of(journal: &Journal) -> BTreeMap<&str, Vec<Write<'_>>> {
    let mut files: BTreeMap<&str, Vec<Write>> = BTreeMap::new();
    for record in journal.turn() {
        let agent = record.agent.as_deref();
        match &record.fact {
            Fact::Intended {
                call,
                path,
                before,
                after,
                changed,
            } => {
                let (before, after) = (before.as_deref(), after.as_deref());
                files.entry(path).or_default().push(Write {
                    agent,
                    before,
                    after,
                    changed: *changed,
                    unconfirmed: true,
                    call,
                });
            }
            Fact::Wrote {
                call,
                path,
                before,
                after,
            } => {
                let writes = files.entry(path).or_default();
                // Calls that run at once end in any order. Not every host gives both halves of one the same id.
                let own = (writes.iter()).rposition(|it| it.unconfirmed && it.call == call);
                let intent = match own {
                    Some(place) => Some(writes.remove(place)),
                    None => writes.pop_if(|last| last.unconfirmed),
                };
                let changed = intent.and_then(|intent| intent.changed);
                let (before, after) = (before.as_deref(), after.as_deref());
                // A doubled event tells nothing new.
                if writes
                    .last()
                    .is_none_or(|last| (last.before, last.after) != (before, after))
                {
                    let write = Write {
                        agent,
                        before,
                        after,
                        changed,
                        unconfirmed: false,
                        call,
                    };
                    writes.insert(place_of(&write, writes, own), write);
                }
            }
            _ => {}
        }
    }
    files
}

/// A write comes last, unless one that ran at the same time, from `began` on, started from its text.
fn place_of(write: &Write, writes: &[Write], began: Option<usize>) -> usize {
    let follows = |at: &usize| !writes[*at].unconfirmed && writes[*at].before == write.after;
    let is_in_order = writes
        .last()
        .is_some_and(|last| !last.unconfirmed && last.after == write.before);
    let place = began
        .filter(|_| !is_in_order)
        .and_then(|began| (began..writes.len()).find(follows));
    place.unwrap_or(writes.len())
}
