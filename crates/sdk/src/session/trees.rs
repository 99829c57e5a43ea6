//! One session across several working trees.
//!
//! The tree in which a session starts is its home. Its rules hold for every call, and for all files below it. Any
//! other repository that the session works in, such as a submodule, a linked worktree or a child of the starting
//! folder, is a guest: it has its own engine, and its rules hold for what is done inside it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use abide_core::shell::{ShellLine, UseKind};
use abide_core::text::printable;
use abide_core::{Action, Decision, Effect, FileEdit, Moment, Operation, Step, ToolCall, build};

use crate::engine::StopHook;
use crate::judging::working_folder;
use crate::records::lifts::Mode;
use crate::store::keys::{guests_key, session_folder};
use crate::workspace::git::Git;
use crate::workspace::nested::{self, MAX_NESTED};
use crate::workspace::resolve;
use crate::{Engine, Error, Lift};

/// Where a call acts.
#[derive(Default)]
struct Reach {
    /// The folders in which the commands of a shell line run.
    folders: Vec<PathBuf>,
    /// The files that it names as written.
    files: Vec<FileEdit>,
    /// It may write files that it does not name.
    writes: bool,
}

impl Engine {
    /// Carries out the user's order for one session alone, and logs it. Never call this on the agent's word.
    pub fn lift_for(&self, session: &str, lift: &Lift) -> Result<(), Error> {
        let at_home = self.lift_here(session, lift);
        let roots: Vec<PathBuf> = self
            .store
            .read_json(&guests_key(session))
            .unwrap_or_default();
        let guests = roots.iter().filter_map(|root| self.guest(root));
        // Only one of the trees need have the rule.
        guests.fold(at_home, |so_far, guest| {
            so_far.or(guest.lift_here(session, lift))
        })
    }

    /// Decides for a session that started in this engine's tree and may work in others too.
    pub(super) async fn follow(&self, action: &Action) -> Decision {
        let reach = self.reach(action);
        let (roots, known) = self.guest_roots(action, &reach);
        let mut decision = self.handle_here(action).await;
        for (index, root) in roots.iter().enumerate() {
            let Some(mut guest) = self.guest(root).filter(|_| decision.effect != Effect::Deny)
            else {
                continue;
            };
            match self.mode(&format!("{}/", session_folder(&action.session))) {
                Mode::Paused { .. }
                    if !matches!(action.moment(), Moment::Prompt | Moment::Session) =>
                {
                    break;
                }
                Mode::Observe => guest.configure().observe = true,
                _ => {}
            }
            if index >= known && !matches!(action.step, Step::Prompt { .. } | Step::SessionStart) {
                guest.join(action, self.prompt_of(action)).await;
            }
            let mut theirs = guest.take_part(action, &reach).await;
            // Its paths start at its own root.
            if theirs.effect == Effect::Repair {
                theirs.tell_agent(format!(
                    "These files are in {}.",
                    printable(&root.to_string_lossy())
                ));
            }
            merge(&mut decision, theirs, action);
        }
        if matches!(&action.step, Step::Done { call, .. } if matches!(call.operation, Operation::Edit { .. }))
            && !self.config.is_for_one_hook
        {
            let paths = reach.files.iter().map(|file| &file.path);
            let strays = paths.filter(|path| !roots.iter().any(|root| path.starts_with(root)));
            let misses = strays.flat_map(|path| self.unplaced(path, Moment::Edit));
            decision.unchecked.extend(misses);
        }
        decision
    }

    /// `None` in the place of a worktree that was removed. The repository around it has had its say.
    fn guest(&self, root: &Path) -> Option<Self> {
        let mut guest = self.for_repository(root).ok()?;
        let covered = self.covers(root);
        if covered {
            guest.given = Arc::default();
        }
        let config = guest.configure();
        (config.covered, config.stop_hook) = (covered, StopHook::Alone);
        config.governed = self.read_permissions().is_on();
        if covered {
            (config.texts, config.rubrics) = Default::default();
        }
        if config.state.is_none() {
            // Nobody can read a guest's log in memory.
            let home = self.clone();
            config.event_sink = Some(Arc::new(move |event| home.log(event.clone())));
        }
        (guest.root() == Some(root)).then_some(guest)
    }

    fn reach(&self, action: &Action) -> Reach {
        let cwd = action
            .cwd
            .clone()
            .or_else(|| self.root().map(Path::to_owned))
            .unwrap_or_default();
        let (Step::Call { call } | Step::Done { call, .. }) = &action.step else {
            return Reach::default();
        };
        match &call.operation {
            Operation::Edit { files } => {
                let placed = |file: &FileEdit| {
                    build!(FileEdit {
                        path: resolve(&cwd.join(&file.path))
                    })
                };
                Reach {
                    files: files.iter().map(placed).collect(),
                    ..Reach::default()
                }
            }
            Operation::Shell { command } => reach_of(
                &abide_judge::parse_shell_as(command, call.dialect, &[]),
                &cwd,
            ),
            operation => Reach {
                writes: *operation == Operation::Unknown,
                ..Reach::default()
            },
        }
    }

    /// The session's guests, and how many of them it had before this action.
    fn guest_roots(&self, action: &Action, reach: &Reach) -> (Vec<PathBuf>, usize) {
        let Some(home) = self.root() else {
            return (Vec::new(), 0);
        };
        let key = guests_key(&action.session);
        let mut roots: Vec<PathBuf> = self.store.read_json(&key).unwrap_or_default();
        let (mut places, known) = (
            BTreeSet::from_iter(action.cwd.iter().map(|cwd| resolve(cwd))),
            roots.len(),
        );
        places.extend(
            reach
                .folders
                .iter()
                .cloned()
                .chain(reach.files.iter().map(|file| file.path.clone())),
        );
        if matches!(action.step, Step::SessionStart | Step::Prompt { .. }) {
            places.extend(
                nested::repositories(&*self.workspace)
                    .iter()
                    .map(|path| home.join(path)),
            );
        }
        let found = places.iter().filter_map(|place| repository_of(place, home));
        for root in found.filter(|root| self.may_have_rules(root)) {
            if !roots.contains(&root) && roots.len() < MAX_NESTED {
                roots.push(root);
            }
        }
        if roots.len() > known {
            let _ = self.store.write_json(&key, &roots);
        }
        (roots, known)
    }

    /// Whether the files of the repository at `root` are judged by this engine too.
    fn covers(&self, root: &Path) -> bool {
        let path = self.workspace.locate(root);
        path.is_some_and(|path| !nested::in_other_worktree(&*self.workspace, &format!("{path}/_")))
    }

    /// Where no rule is in force nothing is written, not even the list of guests.
    fn may_have_rules(&self, root: &Path) -> bool {
        crate::rules::discovery::has_instructions(root)
            || root.join(crate::approvals::PERMISSIONS_FILE).exists()
            || (!self.covers(root) && self.has_rules_for_any_tree())
    }

    fn has_rules_for_any_tree(&self) -> bool {
        !(self.config.texts.is_empty()
            && self.config.rubrics.is_empty()
            && self.read_global().documents.is_empty())
    }

    /// Starts a guest's turn late, with the words that began it at home. Their orders have been answered there.
    async fn join(&self, action: &Action, text: String) {
        let cwd = self.root().map(Path::to_owned);
        self.handle_here(&build!(Action {
            session: action.session.clone(),
            cwd,
            step: Step::Prompt { text }
        }))
        .await;
    }

    /// A guest judges what is done inside it. Of other commands it only notes when they ran, for the blame.
    async fn take_part(&self, action: &Action, reach: &Reach) -> Decision {
        let (Step::Call { call } | Step::Done { call, .. }) = &action.step else {
            return self.handle_here(action).await;
        };
        let inside = |path: &Path| self.root().is_some_and(|root| path.starts_with(root));
        let files: Vec<FileEdit> = reach
            .files
            .iter()
            .filter(|file| inside(&file.path))
            .cloned()
            .collect();
        let concerned = match &call.operation {
            Operation::Shell { .. } => {
                !reach.folders.is_empty() && reach.folders.iter().all(|folder| inside(folder))
            }
            Operation::Read { paths } => paths.iter().any(|path| inside(path)),
            _ => !files.is_empty(),
        };
        if concerned {
            return self.handle_here(action).await;
        }
        let mut decision = Decision::default();
        if matches!(action.step, Step::Call { .. }) && !files.is_empty() {
            let mut edit = action.clone();
            let operation = Operation::Edit { files };
            edit.step = Step::Call {
                call: build!(ToolCall {
                    id: call.id.clone(),
                    tool: call.tool.clone(),
                    operation
                }),
            };
            decision = self.handle_here(&edit).await;
        }
        if reach.writes && decision.effect != Effect::Deny {
            self.note_call_elsewhere(action);
        }
        decision
    }
}

fn reach_of(line: &ShellLine, cwd: &Path) -> Reach {
    let working = line
        .commands
        .iter()
        .filter(|command| !abide_judge::programs::changes_folder(&command.program));
    let folders = working.map(|command| working_folder(command, cwd));
    let written = line
        .effects
        .files
        .iter()
        .filter(|file| file.kind != UseKind::Read && !file.is_glob);
    let files = written.map(|file| {
        build!(FileEdit {
            path: resolve(&cwd.join(&file.path)),
            deletes: file.kind == UseKind::Delete
        })
    });
    Reach {
        folders: folders
            .collect::<BTreeSet<_>>()
            .iter()
            .map(|folder| resolve(folder))
            .collect(),
        files: files.collect(),
        writes: !line.effects.reads_only,
    }
}

/// The root of the repository that holds `place`, unless that is `home`.
fn repository_of(place: &Path, home: &Path) -> Option<PathBuf> {
    place
        .ancestors()
        .take_while(|folder| *folder != home)
        .find_map(Git::at)
        .map(|git| git.root().to_owned())
}

fn merge(decision: &mut Decision, mut theirs: Decision, action: &Action) {
    // `abide allow RULE` goes to every tree, and only one of them has the rule. That one answers the agent too.
    if matches!(action.step, Step::Prompt { .. }) {
        match (&decision.to_agent, &theirs.to_agent) {
            (None, Some(_)) => decision.to_user = None,
            (Some(_), None) => theirs.to_user = None,
            _ => {}
        }
    }
    decision.merge(theirs);
}
