//! The files that a call names, found on the disk.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use abide_core::shell::{Dialect, FileUse, Invocation, ShellLine, UseKind};
use abide_core::windows::is_windows_path;
use abide_core::{Access, Check, Moment, Rule, Subject, Touch, build};
use abide_judge::{Cleaning, spares_folders};

use super::guarded::Guarded;
use crate::Engine;
use crate::policy::Policy;
use crate::workspace::git::Git;
use crate::workspace::{resolve, with_slashes, without_dots};

/// Limit (shell): Files that a wildcard stands for. Past it, only as many folders and protected files again are judged.
const MAX_EXPANSION: usize = 5000;

/// A call, ready to be judged.
#[derive(Default)]
pub(crate) struct Call {
    pub subject: Subject,
    /// What it writes or deletes, inside the repository or not.
    pub written: Vec<Target>,
    /// It deletes more files than were looked at.
    pub is_cut_short: bool,
}

/// A file or folder that a call writes or deletes.
pub(crate) struct Target {
    pub path: PathBuf,
    pub deletes: bool,
}

impl Engine {
    pub(crate) fn shell_call(&self, policy: &Policy, line: &str, cwd: &Path) -> Call {
        self.shell_call_as(policy, line, abide_judge::dialect_of(line), cwd)
    }

    pub(crate) fn shell_call_as(
        &self,
        policy: &Policy,
        line: &str,
        dialect: Dialect,
        cwd: &Path,
    ) -> Call {
        let mut shell = self.read_line(policy, line, dialect, cwd, Moment::Call);
        let mut call = self.call_on_files(policy, &shell.effects.files, &shell.commands, cwd);
        if call.is_cut_short {
            shell
                .unread
                .get_or_insert_with(|| "it deletes too many files to look at".into());
        }
        let has = |kind: &str| {
            policy
                .rules
                .iter()
                .any(|rule| rule.trigger().unwrap_or(&rule.check).kind() == kind)
        };
        let subject = &mut call.subject;
        // Outside the repository its own folders mean nothing.
        subject.folder = self.workspace.locate(cwd).unwrap_or_else(|| "..".into());
        subject.branch = self
            .root()
            .filter(|_| has("commit"))
            .and_then(|root| branch_of(&shell, &root.join(cwd)));
        subject.root = self
            .root()
            .map(|root| root.to_string_lossy().replace(MAIN_SEPARATOR, "/"));
        subject.shell = Some(shell);
        self.add_commit_facts(policy, subject, cwd);
        call
    }

    /// A call of which nothing is known but what it does to `files`, and the `commands` that name them.
    pub(crate) fn call_on_files(
        &self,
        policy: &Policy,
        files: &[FileUse],
        commands: &[Invocation],
        cwd: &Path,
    ) -> Call {
        let rules = policy.rules.iter().filter(|rule| is_on_paths(rule));
        let guarded = Guarded::new(rules.map(|rule| move |path: &str| rule.covers(path)));
        let (mut touches, mut written) = (Vec::new(), Vec::new());
        for file in files {
            if file.kind == UseKind::Read && guarded.is_empty() {
                continue;
            }
            let deletes = file.kind == UseKind::Delete;
            let command = file.named_by.and_then(|index| commands.get(index));
            let is_shallow = deletes && !guarded.is_empty() && command.is_some_and(spares_folders);
            for path in self.paths_among(file, cwd, &guarded) {
                let is_spared =
                    is_shallow && self.root().is_some() && path.is_dir() && !path.is_symlink();
                if !guarded.is_empty() && !is_spared {
                    touches.extend(self.touches(&path, file.kind, &guarded));
                }
                written.extend((file.kind != UseKind::Read).then_some(Target { path, deletes }));
            }
        }
        if !guarded.is_empty() {
            let cleaned = commands.iter().filter_map(|it| self.cleaned(it, cwd));
            let lost = cleaned.flatten().filter(|path| guarded.takes(path));
            touches.extend(lost.map(|path| Touch::new(path, Access::Delete)));
        }
        touches.retain(|touch| !policy.ignored.hides(&touch.path) || touch.access == Access::Read);
        Call {
            subject: build!(Subject {
                moment: Moment::Call,
                touches
            }),
            written,
            is_cut_short: guarded.is_cut_short(),
        }
    }

    /// The files that a `git clean` deletes. No stop could tell that an ignored one is gone.
    fn cleaned(&self, command: &Invocation, cwd: &Path) -> Option<Vec<String>> {
        let Cleaning { folder, listing } = Cleaning::of(command)?;
        let inside = self.workspace.locate(&cwd.join(folder))?;
        let mut arguments = vec!["-C", inside.as_str()];
        arguments.extend(listing.iter().map(String::as_str));
        let entries = self.workspace.git()?.entries(&arguments).ok()?;
        let lost = entries.iter().filter(|entry| Cleaning::loses(entry));
        let whole = |entry: &String| with_slashes(&without_dots(&Path::new(&inside).join(entry)));
        Some(lost.map(whole).collect())
    }

    pub(crate) fn paths_of(&self, file: &FileUse, cwd: &Path) -> Vec<PathBuf> {
        self.paths_among(file, cwd, &Guarded::default())
    }

    fn paths_among(&self, file: &FileUse, cwd: &Path, guarded: &Guarded) -> Vec<PathBuf> {
        // Under WSL, a line may name a file of Windows.
        if !cfg!(windows) && is_windows_path(&file.path) {
            return Vec::new();
        }
        let split = |path: &'_ str| match (path.strip_prefix("~/"), &self.config.home) {
            (Some(rest), Some(home)) => (home.clone(), rest.to_owned()),
            _ => match self.below_virtual_root(Path::new(path)) {
                Some((root, inside)) => (root.to_owned(), with_slashes(inside)),
                None => (cwd.to_owned(), path.to_owned()),
            },
        };
        let (base, path) = split(&file.path);
        let whole = base.join(&path);
        let on_disk = self.root().is_some();
        if on_disk && file.is_glob {
            let pattern = Path::new(&glob::Pattern::escape(&base.to_string_lossy()))
                .join(path.replace("**", "*"));
            let options = glob::MatchOptions {
                require_literal_leading_dot: true,
                case_sensitive: !cfg!(windows),
                ..glob::MatchOptions::new()
            };
            let mut all = glob::glob_with(&pattern.to_string_lossy(), options)
                .into_iter()
                .flatten()
                .flatten();
            let mut found: Vec<PathBuf> = all.by_ref().take(MAX_EXPANSION).collect();
            let is_at_stake = |path: &PathBuf| {
                self.workspace
                    .locate(path)
                    .is_some_and(|it| guarded.covers(&it) || path.is_dir())
            };
            found.extend(all.filter(is_at_stake).take(if guarded.is_empty() {
                0
            } else {
                MAX_EXPANSION
            }));
            // The shell hands on a wildcard that matches nothing as it stands, but no file lies in a folder `*`.
            if !found.is_empty() || (file.named_by.is_some() && format!("/{path}").contains("/*/"))
            {
                return found;
            }
        }
        if !file.from.is_empty() && (file.path.ends_with('/') || (on_disk && whole.is_dir())) {
            return file
                .from
                .iter()
                .map(|source| whole.join(Path::new(source).file_name().unwrap_or_default()))
                .collect();
        }
        vec![whole]
    }

    /// Of the files in a folder that is deleted, only the `guarded` ones are given.
    pub(crate) fn touches(&self, path: &Path, kind: UseKind, guarded: &Guarded) -> Vec<Touch> {
        let deletes_in = self.root().filter(|_| kind == UseKind::Delete);
        if deletes_in.is_some() && path.is_symlink() {
            // The link goes, and what it leads to stays.
            let folder = path.parent().and_then(|it| self.workspace.locate(it));
            let link = (folder.zip(path.file_name()))
                .map(|(folder, name)| with_slashes(&Path::new(&folder).join(name)));
            return Vec::from_iter(link.map(|link| Touch::new(link, Access::Delete)));
        }
        let holds_root = || deletes_in.is_some_and(|root| root.starts_with(resolve(path)));
        let Some(inside) = (self.workspace.locate(path)).or_else(|| holds_root().then(String::new))
        else {
            return Vec::new();
        };
        let on_disk = self
            .root()
            .and_then(|root| root.join(&inside).metadata().ok());
        let access = match kind {
            UseKind::Read => Access::Read,
            UseKind::Delete => Access::Delete,
            _ => Access::between(
                on_disk.is_some() || self.workspace.read(&inside).exists(),
                true,
            ),
        };
        let below = match self.root().zip(on_disk) {
            Some((root, metadata)) if metadata.is_dir() && access == Access::Delete => {
                guarded.below(root, &inside)
            }
            _ => Vec::new(),
        };
        below
            .into_iter()
            .chain([inside])
            .filter(|path| !path.is_empty())
            .map(|path| Touch::new(path, access))
            .collect()
    }
}

fn is_on_paths(rule: &Rule) -> bool {
    matches!(rule.trigger().unwrap_or(&rule.check), Check::Path(_))
}

/// A session may have gone on to another repository or worktree, which has its own branch.
fn branch_of(line: &ShellLine, cwd: &Path) -> Option<String> {
    let git = line
        .commands
        .iter()
        .find(|command| command.program == "git" && !command.elsewhere);
    let folder = git.map_or_else(|| cwd.to_owned(), |git| working_folder(git, cwd));
    resolve(&folder).ancestors().find_map(Git::at)?.branch()
}

/// Where a command of a line that starts in `cwd` does its work.
pub(crate) fn working_folder(command: &Invocation, cwd: &Path) -> PathBuf {
    let option = command
        .args
        .first()
        .filter(|word| command.program == "git" && word.text == "-C");
    cwd.join(&command.folder).join(
        option
            .and(command.args.get(1))
            .map_or("", |word| &word.text),
    )
}
