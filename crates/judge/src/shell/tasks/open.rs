//! Finds the script that a command starts, and reads it as a line of its own.

use abide_core::shell::{Activity, Invocation, Script, ShellLine, Word};
use abide_core::text::shell_word;

use super::call::Call;
use super::{file, json, just, make, mise, taskfile};
use crate::programs::{self, Program, Syntax, listed};
use crate::shell::arguments::Arguments;
use crate::shell::paths;
use crate::shell::walk::parse_shell;

/// Limit (shell): Scripts and targets that are looked into for one line. The others are judged by their names.
const MAX_SCRIPTS: usize = 64;
/// Limit (shell): Levels of scripts that start scripts. A deeper one is judged by its name.
const MAX_NESTING: usize = 8;
/// Limit (shell): Bytes of a manifest or script that is looked into. A larger one is judged by its name.
const MAX_SCRIPT_BYTES: usize = 256 << 10;
/// A manifest is sought in so many folders above the command's.
const MAX_CLIMB: usize = 8;

pub(super) struct Opener<'a> {
    wrappers: &'a [String],
    read: &'a dyn Fn(&str) -> Option<String>,
    /// The folder and text of each script that is being read, which cannot start itself.
    stack: Vec<(String, String)>,
    opened: usize,
}

/// Whether `command` may start a script of the project. This reads nothing.
pub(super) fn may_start_script(command: &Invocation) -> bool {
    runner(command).is_some() || is_script_file(command)
}

fn runner(command: &Invocation) -> Option<&'static Program> {
    programs::find(&command.program).filter(|it| it.scripts.syntax != Syntax::None)
}

fn is_script_file(command: &Invocation) -> bool {
    let is_path = command.path.text.contains('/') && !command.program.contains('.');
    !command.path.dynamic
        && (command.program.ends_with(".sh")
            || (is_path && !programs::knows_program(&command.program)))
}

impl<'a> Opener<'a> {
    pub fn new(wrappers: &'a [String], read: &'a dyn Fn(&str) -> Option<String>) -> Self {
        Self {
            wrappers,
            read,
            stack: Vec::new(),
            opened: 0,
        }
    }

    /// Gives each command of `line` its script.
    pub fn open(&mut self, line: &mut ShellLine) {
        for command in line.commands.iter_mut().filter(|it| may_start_script(it)) {
            if self.opened >= MAX_SCRIPTS || self.stack.len() >= MAX_NESTING {
                return;
            }
            let Some(script) = self
                .script_of(command)
                .filter(|it| !self.stack.contains(it))
            else {
                continue;
            };
            let mut line = self.line_in(&script.0, &script.1);
            self.opened += 1;
            self.stack.push(script);
            self.open(&mut line);
            self.stack.pop();
            command.script = Some(Box::new(Script {
                line,
                repeats: Vec::new(),
            }));
        }
    }

    /// Reads `text` as a line that starts in `folder`. The files that a script names are its own affair.
    pub fn line_in(&self, folder: &str, text: &str) -> ShellLine {
        let mut line = parse_shell(text, self.wrappers);
        line.commands
            .iter_mut()
            .for_each(|it| it.folder = paths::join(folder, &it.folder));
        line.effects.files.clear();
        line
    }

    fn text(&self, folder: &str, file: &str) -> Option<String> {
        let path = Some(paths::join(folder, file)).filter(|path| !paths::is_dynamic(path))?;
        (self.read)(&path).filter(|text| text.len() <= MAX_SCRIPT_BYTES)
    }

    /// The folder in which the script runs, and its text.
    fn script_of(&self, command: &Invocation) -> Option<(String, String)> {
        let arguments = Arguments::of(command);
        let folder = arguments.folder(command);
        if arguments.only_informs() || arguments.is_dry_run() {
            return None;
        }
        let Some(runner) = runner(command) else {
            let text = self.text(&folder, &command.path.text)?;
            let is_script = command.program.ends_with(".sh") || text.starts_with("#!");
            return Some((folder, file::shell_script(&text).filter(|_| is_script)?));
        };
        let (folder, lines) = self.lines_of(runner, command, &arguments, &folder)?;
        let steps: Vec<String> = lines.iter().map(|line| format!("(\n{line}\n)")).collect();
        (!steps.is_empty()).then(|| (folder, steps.join(" && ")))
    }

    fn lines_of(
        &self,
        runner: &Program,
        command: &Invocation,
        arguments: &Arguments,
        folder: &str,
    ) -> Option<(String, Vec<String>)> {
        let scripts = runner.scripts;
        let is_other = command
            .args
            .first()
            .is_some_and(|first| listed(scripts.unless, &first.text));
        if is_other
            || arguments.flags.iter().any(|flag| {
                listed(scripts.unless, &flag.name) && is_own(command, arguments, &flag.written)
            })
        {
            return None;
        }
        let (form, operands) = operands(runner, arguments)?;
        let folder = &match &Vec::from_iter(arguments.values(scripts.package_flags))[..] {
            [] => folder.to_owned(),
            [package] => upwards(folder, MAX_CLIMB).find_map(|root| {
                json::package(&root, &package.text, &|folder, file| {
                    self.text(folder, file)
                })
            })?,
            _ => return None,
        };
        let named = arguments
            .values("--file")
            .last()
            .filter(|_| scripts.syntax == Syntax::Make);
        let files = named.as_ref().map_or(scripts.manifests, |it| &it.text);
        let climb = if scripts.syntax == Syntax::Make {
            0
        } else {
            MAX_CLIMB
        };
        let (folder, text) = upwards(folder, climb).find_map(|folder| {
            let text = files.split(' ').find_map(|file| self.text(&folder, file))?;
            Some((folder, text))
        })?;
        let first = operands
            .first()
            .and_then(|first| command.args.iter().position(|it| std::ptr::eq(it, *first)));
        let call = Call {
            text: &text,
            again: named.as_ref().map_or(form.into(), |file| {
                format!("{form} -f {}", shell_word(&file.text))
            }),
            operands: &operands,
            passed: first.map_or(&[], |at| &command.args[at + 1..]),
        };
        let lines = match scripts.syntax {
            Syntax::Json => {
                let name = call.names().next()?;
                let hooks = scripts.hooks && !arguments.has("--ignore-scripts");
                json::lines(&call, runner.usual(name).unwrap_or(name), hooks)
            }
            Syntax::JsonNames => json::named(&call),
            Syntax::Make => make::lines(&call, &|file| self.text(&folder, file)),
            Syntax::Just => just::lines(&call),
            Syntax::Taskfile => taskfile::lines(&call),
            Syntax::Mise => mise::lines(&call),
            Syntax::None => None,
        };
        Some((folder, lines?))
    }
}

/// `folder`, and so many above it.
fn upwards(folder: &str, levels: usize) -> impl Iterator<Item = String> {
    (0..=levels).map(move |up| paths::join(folder, &"../".repeat(up)))
}

/// Whether a flag is the runner's, and not one that stands after `--` for the script.
fn is_own(command: &Invocation, arguments: &Arguments, flag: &str) -> bool {
    let mut passed = command.args.iter().skip_while(|word| word.text != "--");
    !arguments.forwards || !passed.any(|word| word.text.starts_with(flag))
}

/// The runner's form of starting scripts that the command takes, and the operands after that.
fn operands<'w>(
    runner: &Program,
    arguments: &Arguments<'w>,
) -> Option<(&'static str, Vec<&'w Word>)> {
    let mut forms = runner.scripts.commands.iter().chain(runner.scripts.also);
    forms.find_map(|form| {
        let (verbs, operands) = (form.split(' ').skip(1), arguments.words());
        let taken = verbs
            .clone()
            .count()
            .checked_sub(arguments.names.len() - 1)?;
        let (own, rest) = operands.split_at_checked(taken)?;
        let typed = arguments.names[1..]
            .iter()
            .copied()
            .chain(own.iter().map(|it| it.text.as_str()));
        typed.eq(verbs).then(|| (*form, rest.to_vec()))
    })
}

/// The commands of `line` and its scripts that do the work, each with whether its failure fails the line.
pub(super) fn leaves(line: &ShellLine) -> Vec<(&Invocation, bool)> {
    let mut found = Vec::new();
    for (at, command) in line.commands.iter().enumerate() {
        let starts_other = line.commands.iter().any(|it| it.wrapper == Some(at));
        match &command.script {
            Some(script) => found.extend(
                leaves(&script.line)
                    .into_iter()
                    .map(|(it, decides)| (it, decides && command.decides_status)),
            ),
            None if starts_other || line.effects.activities[at] == Activity::Reads => {}
            None => found.push((command, command.decides_status)),
        }
    }
    found
}
