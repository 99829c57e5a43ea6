//! Whose change is it? People and other agents work in the same tree.

use std::collections::{BTreeMap, HashSet};

use abide_core::journal::{Fact, Journal, Window};
use abide_core::shell::{Invocation, ShellLine, UseKind};
use abide_core::{Change, Unchecked, build};
use abide_judge::programs::may_rewrite_sources;

use super::{Session, name_of};
use crate::judging::change_of;
use crate::policy::Policy;
use crate::stages::Work;
use crate::store::keys::{JOURNAL, SESSIONS, SNAPSHOT};
use crate::workspace::Content;
use crate::workspace::snapshot::{Difference, Snapshot};

/// Nobody edits more files than this by hand in one turn.
const MAX_KEPT_FILES: usize = 50;

/// One write of an edit tool, by the names of the texts.
struct Write<'a> {
    agent: Option<&'a str>,
    before: Option<&'a str>,
    after: Option<&'a str>,
    /// When the file had last changed before.
    changed: Option<u64>,
    /// The host never reported that it was done.
    unconfirmed: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Author {
    Own,
    Other,
    Unknown,
}

/// When the calls of this session and of the others ran.
struct Timeline<'a> {
    agent: Option<&'a str>,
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
        let found = match &snapshot {
            Some(snapshot) => snapshot
                .differences(workspace, &|path| !policy.ignored.hides(path))
                .map_err(|it| it.to_string()),
            None => Err("the turn has no snapshot".to_owned()),
        };
        let found = found.unwrap_or_else(|cause| {
            let reason = format!("what commands wrote was not checked: {cause}");
            self.decision.unchecked.push(build!(Unchecked { reason }));
            Vec::new()
        });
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
        let hidden = self.hidden_by_name(files.values(), snapshot.as_ref().map_or(0, |it| it.at));
        for file in hidden
            .into_iter()
            .filter(|file| !policy.ignored.hides(&file.path))
        {
            files.entry(file.path.clone()).or_insert(file);
        }

        let journal = self.journal();
        let mut writes = writes_of(&journal);
        for (path, writes) in writes
            .iter()
            .filter(|(path, _)| !policy.ignored.hides(path))
        {
            // The snapshot may have come late, or have no copy.
            if files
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
        let timeline = self.timeline(&journal);
        let work = (files.into_values())
            .filter(|file| file.before != file.after || matches!(file.after, Content::Opaque(_)))
            .filter_map(|file| {
                self.attribute(
                    writes.remove(file.path.as_str()).unwrap_or_default(),
                    file,
                    &timeline,
                )
            });
        (work.collect(), snapshot)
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
        for file in snapshot
            .differences(workspace, &is_by_others)
            .unwrap_or_default()
            .into_iter()
            .take(MAX_KEPT_FILES)
        {
            let known = writes
                .get(file.path.as_str())
                .and_then(|writes| writes.last()?.after);
            if file.after.text().is_some() && known != name_of(&file.after).as_deref() {
                let (text, changed) = (self.keep(&file.after), workspace.changed(&file.path));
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
            let only_records = write.before.is_some() && write.before == write.after;
            if write.unconfirmed
                && !only_records
                && (write.after.is_none() || next.as_deref() != write.after)
            {
                continue;
            }
            let before = self.kept(write.before);
            let gap = timeline.author(&path, &before, write.changed);
            steps.push((before, gap, false));
            if only_records {
                continue;
            }
            let after = if write.unconfirmed && index + 1 == writes.len() {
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
                true,
            ));
        }
        let last = timeline.author(&path, &file.after, self.engine.workspace.changed(&path));
        steps.push((file.after.clone(), last, false));

        let mut state = file.before.clone();
        let mut work = Work {
            file,
            own: false,
            by_command: false,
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
        let mut timeline = Timeline {
            agent: self.agent(),
            own: journal.windows(),
            others: Vec::new(),
            claimed: HashSet::new(),
        };
        let turn_start = journal.turn().first().map_or(0, |record| record.at);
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

/// Another session that has been silent for longer before this turn has no command still running.
const LONGEST_COMMAND: u64 = 600 * crate::store::SECOND;

fn writes_of(journal: &Journal) -> BTreeMap<&str, Vec<Write<'_>>> {
    let mut files: BTreeMap<&str, Vec<Write>> = BTreeMap::new();
    for record in journal.turn() {
        let agent = record.agent.as_deref();
        match &record.fact {
            Fact::Intended {
                path,
                before,
                after,
                changed,
                ..
            } => {
                let (before, after) = (before.as_deref(), after.as_deref());
                files.entry(path).or_default().push(Write {
                    agent,
                    before,
                    after,
                    changed: *changed,
                    unconfirmed: true,
                });
            }
            Fact::Wrote {
                path,
                before,
                after,
                ..
            } => {
                let writes = files.entry(path).or_default();
                let changed = writes
                    .pop_if(|last| last.unconfirmed)
                    .and_then(|intent| intent.changed);
                let (before, after) = (before.as_deref(), after.as_deref());
                // A doubled event tells nothing new.
                if writes
                    .last()
                    .is_none_or(|last| (last.before, last.after) != (before, after))
                {
                    writes.push(Write {
                        agent,
                        before,
                        after,
                        changed,
                        unconfirmed: false,
                    });
                }
            }
            _ => {}
        }
    }
    files
}
