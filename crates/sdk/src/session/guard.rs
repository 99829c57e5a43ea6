//! Lifting a rule is for the user. The agent's own try at it is put to them.

use std::path::{Path, PathBuf};

use abide_core::shell::Invocation;
use abide_core::{FileEdit, Operation};

use super::targets::Call;
use super::{Session, edit};
use crate::workspace::{Content, read_bytes, resolve};

/// `hook` would let the agent forge the user's prompt.
const USERS_COMMANDS: &[&str] = &["allow", "pause", "observe", "trust", "approvals", "uninstall", "hook"];

/// In a host's settings, each of these stops Abide as surely as removing its entries.
const SWITCHES: &[&str] = &["disableAllHooks", "ABIDE_OFF", "ABIDE_OBSERVE", "ABIDE_HOME"];

impl Session<'_> {
    /// What the call would do that only the user may.
    pub(super) fn guard(&self, call: &Call, operation: &Operation) -> Option<String> {
        let commands = call.subject.shell.iter().flat_map(|line| &line.commands);
        if let Some(name) = commands.filter_map(users_command).next() {
            return Some(format!("runs `abide {name}`"));
        }
        call.written.iter().find_map(|written| {
            let real = resolve(written);
            let state = self.engine.config.state.as_deref().map(resolve);
            // The global rubric is the agent's to refine, like the repository's.
            if state.is_some_and(|state| real.starts_with(&state) && real != state.join("rubric.json")) {
                return Some("writes to Abide's own state".into());
            }
            let settings = self.settings_files().find(|file| resolve(file).starts_with(&real))?;
            let edit = match operation {
                Operation::Edit { files } => files.iter().find(|file| self.cwd().join(&file.path) == *written),
                _ => None,
            };
            let line = call.subject.shell.as_ref().map_or("", |line| line.text.as_str());
            unhooks(&settings, edit, line).then(|| format!("may switch off Abide's hooks in {}", settings.display()))
        })
    }

    fn settings_files(&self) -> impl Iterator<Item = PathBuf> {
        let (root, home) = (self.engine.root(), self.engine.config.home.as_deref());
        let places = abide_schema::HOSTS.iter().map(|host| host.settings());
        let files = places.flat_map(move |it| [root.map(|at| at.join(it.file)), home.map(|at| at.join(it.personal))]);
        files.flatten().flat_map(|file| [file.with_extension("local.json"), file])
    }
}

fn users_command(command: &Invocation) -> Option<&str> {
    let mut words = command.args.iter().map(|word| word.text.as_str());
    let asks_for_help = words.clone().any(|word| matches!(word, "--help" | "-h"));
    let is_abide = matches!(command.program.as_str(), "abide" | "abide.exe");
    words.find(|word| !word.starts_with('-')).filter(|name| is_abide && !asks_for_help && USERS_COMMANDS.contains(name))
}

/// Whether an edit or a shell line can take our entries out of a settings file, or add a switch to it.
fn unhooks(settings: &Path, edit: Option<&FileEdit>, line: &str) -> bool {
    let before = read_bytes(settings).ok().flatten().map_or(Content::Absent, |bytes| Content::decode(&bytes));
    let after = edit.and_then(|edit| edit::result_of(edit, &before)).and_then(Content::into_text);
    let (before, after) = (before.text().unwrap_or_default(), after.as_deref().unwrap_or(line));
    let entries = |text: &str| {
        text.lines().filter(|line| line.contains("abide")).map(|it| it.matches(" hook ").count()).sum::<usize>()
    };
    entries(after) < entries(before) || SWITCHES.iter().any(|it| after.matches(it).count() > before.matches(it).count())
}
