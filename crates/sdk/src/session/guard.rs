//! Lifting a rule or granting a permission is for the user. The agent's own try at it is put to them.

use std::path::{Path, PathBuf};

use abide_core::Operation;
use abide_core::shell::{Activity, Invocation, ShellLine};

use super::{Session, edit};
use crate::Engine;
use crate::approvals::PERMISSIONS_FILE;
use crate::judging::Call;
use crate::workspace::{Content, read_bytes, resolve};

/// `hook` would let the agent forge the user's prompt.
const USERS_COMMANDS: &[&str] = &[
    "allow",
    "pause",
    "observe",
    "trust",
    "approvals",
    "uninstall",
    "hook",
    "rule",
];

/// In a host's settings, each of these stops Abide as surely as removing its entries.
const SWITCHES: &[&str] = &[
    "disableAllHooks",
    "ABIDE_OFF",
    "ABIDE_OBSERVE",
    "ABIDE_HOME",
];

impl Session<'_> {
    /// What the call would do that only the user may.
    pub(super) fn guard(&self, call: &Call, operation: &Operation) -> Option<String> {
        if self.engine.config.governed {
            return None;
        }
        let line = call.subject.shell.as_ref();
        if let Some(name) = line
            .iter()
            .flat_map(|line| &line.commands)
            .find_map(users_command)
        {
            return Some(format!("runs `abide {name}`"));
        }
        let by_file = call.written.iter().find_map(|target| {
            let edit = match operation {
                Operation::Edit { files } => files
                    .iter()
                    .find(|file| self.cwd().join(&file.path) == target.path),
                _ => None,
            };
            let after = |before: &Content| {
                let edited = edit
                    .and_then(|edit| edit::result_of(edit, before))
                    .and_then(Content::into_text);
                edited.or_else(|| Some(line?.text.clone()))
            };
            self.engine.guard_file(&target.path, target.deletes, after)
        });
        by_file.or_else(|| {
            line.filter(|it| hands_over_permissions(it))
                .map(|_| "may change a permissions file".into())
        })
    }
}

impl Engine {
    /// What a write to `path` does that only the user may. `after` gives the new text from the old, if it is known.
    pub(crate) fn guard_file(
        &self,
        path: &Path,
        deletes: bool,
        after: impl Fn(&Content) -> Option<String>,
    ) -> Option<String> {
        let real = resolve(path);
        let mut ours = self
            .permissions_files()
            .into_iter()
            .flatten()
            .map(|file| resolve(&file));
        let is_named = |path: &Path| {
            Path::new(&path.to_string_lossy().to_lowercase()).ends_with(PERMISSIONS_FILE)
        };
        let holds =
            |file: &Path| file.parent() == Some(&real) || (deletes && file.starts_with(&real));
        if is_named(&real) || ours.any(|file| file == real || (holds(&file) && file.exists())) {
            return Some("changes a permissions file".into());
        }
        let state = self.config.state.as_deref().map(resolve);
        // The global rubric is the agent's to refine, like the repository's.
        if state.is_some_and(|state| real.starts_with(&state) && real != state.join("rubric.json"))
        {
            return Some("writes to Abide's own state".into());
        }
        // Most of these files do not exist, and resolving them all would take a tenth of the hook's time.
        let may_be_hit = |file: &PathBuf| {
            file.iter().any(|part| Some(part) == real.file_name())
                || file.symlink_metadata().is_ok()
        };
        let settings = self
            .settings_files()
            .filter(may_be_hit)
            .filter(|file| resolve(file).starts_with(&real))
            .find(|file| {
                let before = read_bytes(file)
                    .ok()
                    .flatten()
                    .map_or(Content::Absent, |bytes| Content::decode(&bytes));
                unhooks(
                    before.text().unwrap_or_default(),
                    &after(&before).unwrap_or_default(),
                )
            });
        settings.map(|file| format!("may switch off Abide's hooks in {}", file.display()))
    }

    fn settings_files(&self) -> impl Iterator<Item = PathBuf> {
        let (root, home) = (self.root(), self.config.home.as_deref());
        let places = abide_schema::HOSTS.iter().map(|host| host.settings());
        let files = places.flat_map(move |it| {
            [
                root.map(|at| at.join(it.file)),
                home.map(|at| at.join(it.personal)),
            ]
        });
        files
            .flatten()
            .flat_map(|file| [file.with_extension("local.json"), file])
    }
}

fn users_command(command: &Invocation) -> Option<&str> {
    let words = command.args.iter().map(|word| word.text.as_str());
    let asks_for_help = words.clone().any(|word| matches!(word, "--help" | "-h"));
    let is_abide = matches!(command.program.as_str(), "abide" | "abide.exe");
    let mut names = words.filter(|word| is_abide && !asks_for_help && !word.starts_with('-'));
    match names.next()? {
        "lock" => (names.next()? == "acquire").then_some("lock acquire"),
        name => USERS_COMMANDS.contains(&name).then_some(name),
    }
}

/// Whether a program that may do anything, such as `python -c`, is told of a permissions file.
fn hands_over_permissions(line: &ShellLine) -> bool {
    let is_free = |activity: &Activity| matches!(activity, Activity::RunsCode | Activity::Unknown);
    let commands = line
        .commands
        .iter()
        .zip(&line.effects.activities)
        .filter(|(_, activity)| is_free(activity));
    let mut words = commands.flat_map(|(command, _)| command.args.iter().chain(&command.stdin));
    words.any(|word| word.text.contains(".abide") && word.text.contains("permissions.json"))
}

/// Whether the new text of a settings file, or the shell line that writes it, lacks our entries or adds a switch.
fn unhooks(before: &str, after: &str) -> bool {
    let entries = |text: &str| {
        text.lines()
            .filter(|line| line.contains("abide"))
            .map(|it| it.matches(" hook ").count())
            .sum::<usize>()
    };
    entries(after) < entries(before)
        || SWITCHES
            .iter()
            .any(|it| after.matches(it).count() > before.matches(it).count())
}
