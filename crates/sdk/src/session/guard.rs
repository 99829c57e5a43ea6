//! Lifting a rule or granting a permission is for the user. The agent's own try at it is put to them.

use std::path::{Path, PathBuf};

use abide_core::shell::{Activity, Invocation, ShellLine};
use abide_core::{Operation, Overrides, Rubric};

use super::{Session, edit};
use crate::Engine;
use crate::approvals::PERMISSIONS_FILE;
use crate::judging::Call;
use crate::rules::overrides::OVERRIDES;
use crate::rules::rubrics::{OWN_RUBRIC, RUBRIC};
use crate::workspace::{Content, read_bytes, resolve};

/// `hook` would let the agent forge the user's prompt.
const USERS_COMMANDS: &[&str] = &[
    "allow",
    "pause",
    "observe",
    "trust",
    "approvals",
    "uninstall",
    "export",
    "hook",
];

/// The subcommands of `abide rule` that change nothing.
const RULE_VIEWS: &[&str] = &["list", "show", "help"];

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
            .find_map(|line| line.commands.iter().find_map(|it| users_command(line, it)))
        {
            return Some(format!("runs `abide {name}`"));
        }
        if line.is_some_and(|line| line.commands.iter().any(drops_package)) {
            return Some("takes Abide out of a host".into());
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
            let line = line?;
            if hands_over(line, "permissions.json") {
                return Some("may change a permissions file".into());
            }
            (hands_over(line, OVERRIDES) || hands_over_mend(line))
                .then(|| "may change a rule".into())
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
        if state
            .as_ref()
            .is_some_and(|state| real.starts_with(state) && real != state.join(OWN_RUBRIC))
        {
            return Some("writes to Abide's own state".into());
        }
        if real.ends_with(RUBRIC) || state.is_some_and(|state| real == state.join(OWN_RUBRIC)) {
            let before = content_of(&real);
            let after = after(&before);
            return (after.filter(|after| changes_overrides(before.text(), after)))
                .map(|_| "changes what `abide rule` has stored".into());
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
                let before = content_of(file);
                unhooks(
                    before.text().unwrap_or_default(),
                    &after(&before).unwrap_or_default(),
                )
            });
        settings.map(|file| format!("may switch off Abide's hooks in {}", file.display()))
    }

    fn settings_files(&self) -> impl Iterator<Item = PathBuf> {
        let (root, home) = (self.root(), self.config.home.as_deref());
        let places = abide_schema::HOSTS.iter().flat_map(|host| {
            let hooks = host.settings();
            std::iter::once((hooks.file, hooks.personal)).chain(host.other_settings())
        });
        let files = places.flat_map(move |(file, personal)| {
            [
                root.map(|at| at.join(file)),
                home.map(|at| at.join(personal)),
            ]
        });
        files
            .flatten()
            .flat_map(|file| [file.with_extension("local.json"), file])
    }
}

fn content_of(file: &Path) -> Content {
    let bytes = read_bytes(file).ok().flatten();
    bytes.map_or(Content::Absent, |bytes| Content::decode(&bytes))
}

fn users_command<'a>(line: &ShellLine, command: &'a Invocation) -> Option<&'a str> {
    let mut options = command.args.iter().take_while(|word| word.text != "--");
    if !is_abide(&command.program) || options.any(|it| matches!(it.text.as_str(), "--help" | "-h"))
    {
        return None;
    }
    let mut names = command.args.iter().filter(|it| !it.text.starts_with('-'));
    let name = names.next()?;
    match name.text.as_str() {
        "lock" => (names.next()?.text == "acquire").then_some("lock acquire"),
        "rule" => (!RULE_VIEWS.contains(&names.next()?.text.as_str())).then_some("rule"),
        "shared" => {
            matches!(names.next()?.text.as_str(), "add" | "update" | "remove").then_some("shared")
        }
        _ if name.dynamic => line.text.contains("rule ").then_some("rule"),
        name => USERS_COMMANDS.contains(&name).then_some(name),
    }
}

fn drops_package(command: &Invocation) -> bool {
    let mut hosts = abide_schema::HOSTS.iter();
    let host = hosts.find(|host| host.program() == command.program);
    let words = command.args.iter().map(|word| word.text.as_str());
    host.and_then(|host| host.package())
        .is_some_and(|package| package.is_dropped_by(words))
}

/// However the file or package is called: `bin/abide`, `Abide.exe`, `abide@latest`, `abide-cli`.
fn is_abide(program: &str) -> bool {
    let name = program.rsplit(['/', '\\']).next().unwrap_or(program);
    let stem = name.split(['.', '@', '-']).next().unwrap_or(name);
    stem.eq_ignore_ascii_case("abide")
}

/// The commands that may do anything with their words, such as `python -c`.
fn free_commands(line: &ShellLine) -> impl Iterator<Item = &Invocation> {
    let is_free = |activity: &Activity| matches!(activity, Activity::RunsCode | Activity::Unknown);
    let all = line.commands.iter().zip(&line.effects.activities);
    all.filter(move |(_, activity)| is_free(activity))
        .map(|(command, _)| command)
}

/// Whether one of them is told of a file in Abide's folder that has this `name`.
fn hands_over(line: &ShellLine, name: &str) -> bool {
    let mut words = free_commands(line).flat_map(|it| it.args.iter().chain(&it.stdin));
    words.any(|word| word.text.contains(".abide") && word.text.contains(name))
}

/// Whether one of them is told to change a rule, through a runner, a variable or a line of code.
fn hands_over_mend(line: &ShellLine) -> bool {
    let is_part = |c: char| c.is_alphanumeric() || "-_./@".contains(c);
    let tells = |command: &Invocation| {
        let words = [&command.path]
            .into_iter()
            .chain(&command.args)
            .chain(&command.stdin);
        let parts = words.flat_map(|word| word.text.split(|c| !is_part(c)));
        let parts: Vec<&str> = parts.filter(|it| !it.is_empty()).collect();
        let names: Vec<&str> = parts
            .iter()
            .copied()
            .filter(|it| !it.starts_with('-'))
            .collect();
        let changes =
            |it: &[&str]| is_abide(it[0]) && it[1] == "rule" && !RULE_VIEWS.contains(&it[2]);
        !is_abide(&command.program) && !parts.contains(&"--help") && names.windows(3).any(changes)
    };
    line.text.contains("rule") && free_commands(line).any(tells)
}

/// Whether the new text of a rubric, or the shell line that writes it, changes what `abide rule` has stored.
fn changes_overrides(before: Option<&str>, after: &str) -> bool {
    let stored = |text: &str| Some(Rubric::parse(text).ok()?.0.overrides);
    match (before.map_or(Some(Overrides::new()), stored), stored(after)) {
        // To resolve a conflict is to keep what both sides have.
        (None, _) => false,
        (Some(before), Some(after)) => before != after,
        (_, None) => after.contains(OVERRIDES) && !after.trim_start().starts_with('{'),
    }
}

/// Whether the new text of a settings file, or the shell line that writes it, lacks our entries or adds a switch.
fn unhooks(before: &str, after: &str) -> bool {
    let entries = |text: &str| {
        text.lines()
            .filter(|line| line.contains("abide"))
            .map(|it| it.matches(" hook ").count())
            .sum::<usize>()
    };
    let plugins = |text: &str| {
        let states = text.split("\"abide@").skip(1);
        let states = states.filter_map(|rest| rest.split_once(':'));
        states
            .filter(|(_, state)| state.trim_start().starts_with("true"))
            .count()
    };
    entries(after) < entries(before)
        || plugins(after) < plugins(before)
        || SWITCHES
            .iter()
            .any(|it| after.matches(it).count() > before.matches(it).count())
}
