//! One session across several working trees.
//!
//! The tree in which a session starts is its home. Its rules hold for every call, and for all files below it. Any
//! other repository that the session works in, such as a submodule, a linked worktree or a child of the starting
//! folder, is a guest: it has its own engine, and its rules hold for what is done inside it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use abide_core::shell::{ShellLine, UseKind};
use abide_core::text::{fingerprint, printable};
use abide_core::{Action, Decision, Effect, FileEdit, Operation, Step, ToolCall, build};

use crate::Engine;
use crate::judging::working_folder;
use crate::store::keys::GUESTS;
use crate::workspace::git::Git;
use crate::workspace::nested::{self, MAX_NESTED};
use crate::workspace::resolve;

/// Builds the engine of the repository at a root.
type Guests<'a> = &'a (dyn Fn(&Path) -> Option<Engine> + Sync);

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
    /// Like [`Engine::handle`], for a session that started in this engine's tree and may work in others too.
    pub(super) async fn follow(&self, action: &Action, guests: Guests<'_>) -> Decision {
        let reach = self.reach(action);
        let (roots, known) = self.guest_roots(action, &reach);
        let mut decision = self.handle(action).await;
        for (index, root) in roots.iter().enumerate() {
            let Some(mut guest) = guests(root).filter(|guest| is_wanted(guest, root, &decision))
            else {
                continue;
            };
            guest.config.covered = self.covers(root);
            guest.config.governed = self.read_permissions().is_on();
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
        decision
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
            Operation::Shell { command } => reach_of(&abide_judge::parse_shell(command, &[]), &cwd),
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
        let key = format!("{GUESTS}/{}", fingerprint(&action.session));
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
            || (!self.covers(root) && !self.read_global().documents.is_empty())
    }

    /// Starts a guest's turn late, with the words that began it at home. Their orders have been answered there.
    async fn join(&self, action: &Action, text: String) {
        let cwd = self.root().map(Path::to_owned);
        self.handle(&build!(Action {
            session: action.session.clone(),
            cwd,
            step: Step::Prompt { text }
        }))
        .await;
    }

    /// A guest judges what is done inside it. Of other commands it only notes when they ran, for the blame.
    async fn take_part(&self, action: &Action, reach: &Reach) -> Decision {
        let (Step::Call { call } | Step::Done { call, .. }) = &action.step else {
            return self.handle(action).await;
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
            return self.handle(action).await;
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
            decision = self.handle(&edit).await;
        }
        if reach.writes && decision.effect != Effect::Deny {
            self.note_call_elsewhere(action);
        }
        decision
    }
}

/// In the place of a worktree that was removed stands the repository around it, which has had its say.
fn is_wanted(guest: &Engine, root: &Path, so_far: &Decision) -> bool {
    guest.root() == Some(root) && so_far.effect != Effect::Deny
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
