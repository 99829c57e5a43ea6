//! One simple command: its assignments and redirects, and what it does to the shell that runs it.

use std::rc::Rc;

use abide_core::build;
use abide_core::shell::{FileUse, Invocation, UseKind, Word};

use super::expand::{echoed, printed};
use super::variables::key;
use super::walker::{Context, Outcome, Walker};
use crate::programs::fits_any;
use crate::shell::arguments::Arguments;
use crate::shell::limits::MAX_COMMANDS;
use crate::shell::parse::{Redirect, Simple, name_length};
use crate::shell::{effects, paths, windows};

/// Variables that are usually exported already, and that decide which code a program runs.
const STEERING: &str = "PATH HOME ENV SHELL CDPATH PS4 PROMPT_COMMAND BASH* LD_* DYLD_* GIT_* XDG_* LESS* *PAGER \
    EDITOR VISUAL *_OPTIONS *_CONFIG_PATH";

pub(super) type Assignments = Vec<(String, Word)>;

impl Walker<'_> {
    pub fn simple(&mut self, simple: &Simple, context: &Context) -> Outcome {
        let (start, mut context) = (self.line.commands.len(), context.clone());
        let words = self.words(&simple.words, &context);
        let (mut assignments, mut outcome) = (Assignments::new(), Outcome::default());
        for (name, raw) in &simple.assignments {
            let (value, substituted) = self.value(raw, &context);
            if words.is_empty() {
                outcome.saves_status = (value.text == "$?").then(|| (*name).to_owned());
                self.assign(name, Some(value).filter(|_| !context.branched));
            } else {
                assignments.push(((*name).to_owned(), value));
            }
            outcome.ensures = substituted.ensures;
        }
        if let Ok([value]) = <[Word; 1]>::try_from(self.words(&simple.values, &context)) {
            outcome.output = Some(Rc::new(value));
        }
        let stdout = self.redirect(&simple.redirects, &mut context);
        if !words.is_empty() {
            context.fed_by.extend(start..self.line.commands.len());
            outcome = self.run_as(simple.program, words, assignments, &context);
        }
        if let Some(file) = stdout {
            let own = start..self.line.commands.len();
            self.line.effects.files[file].fed_by =
                context.fed_by.iter().copied().chain(own).collect();
            self.line.effects.files[file].text = outcome.output.take().map(Rc::unwrap_or_clone);
        }
        outcome
    }

    /// Sets a variable; `None` is a value that is not known.
    pub fn assign(&mut self, name: &str, value: Option<Word>) {
        let path = value.as_ref().and_then(|it| self.known_path(it));
        let value =
            value.filter(|value| !value.dynamic || !value.text.starts_with(['$', '`', '(']));
        let (name, is_exported) = key(name, self.shell.dialect);
        let name = &*name;
        if is_exported
            || fits_any(STEERING, name)
            || self
                .shell
                .exported
                .iter()
                .any(|(exported, _)| exported == name)
        {
            self.export(name, value.clone());
        }
        if self.spend(self.shell.variables.len()) {
            let variables = Rc::make_mut(&mut self.shell.variables);
            variables.remove(name);
            variables.extend(value.or(path).map(|value| (name.to_owned(), value)));
        }
    }

    /// A value such as `$PWD/src`, of which only the folder at its start is expanded.
    fn known_path(&self, value: &Word) -> Option<Word> {
        let is_expanded = value.dynamic && value.text.starts_with('$');
        let path = is_expanded.then(|| windows::as_path(value, self.shell.dialect))?;
        let (_, rest) = paths::from_known_folder(&path.text)?;
        (!paths::is_dynamic(rest)).then_some(path)
    }

    fn export(&mut self, name: &str, value: Option<Word>) {
        if self.spend(self.shell.exported.len() * size_of::<Word>()) {
            let value = value.unwrap_or_else(|| {
                build!(Word {
                    text: format!("${name}"),
                    dynamic: true
                })
            });
            let exported = Rc::make_mut(&mut self.shell.exported);
            exported.retain(|(other, _)| other != name);
            exported.push((name.to_owned(), value));
        }
    }

    /// Applies redirects. Gives the index, among the line's files, of the one that standard output replaces.
    pub fn redirect(&mut self, redirects: &[Redirect], context: &mut Context) -> Option<usize> {
        let mut stdout = None;
        for Redirect {
            descriptor,
            operator,
            target,
        } in redirects
        {
            let Some(target) = target.get() else { continue };
            let (mut word, substituted) = self.value(target, context);
            let is_descriptor = word
                .text
                .bytes()
                .all(|byte| byte.is_ascii_digit() || byte == b'-');
            match *operator {
                "<<<" | "<<" | "<<-" => {
                    if *operator == "<<-" {
                        word.text = word
                            .text
                            .split_inclusive('\n')
                            .map(|line| line.trim_start_matches('\t'))
                            .collect();
                    }
                    word.text.extend((*operator == "<<<").then_some('\n'));
                    context.stdin = Some(Rc::new(word));
                }
                "<&" | ">&" if is_descriptor => {}
                "<" | "<&" => {
                    self.line.effects.unnamed_writes |=
                        fits_any("/dev/tcp/* /dev/udp/*", &word.text);
                    context.stdin = self.text_of(&word).or(substituted.output);
                    self.use_file(&word, UseKind::Read);
                }
                _ => {
                    let replaces =
                        matches!((*descriptor, *operator), ("" | "1", ">" | ">|" | "&>"));
                    stdout = self
                        .use_file(&word, UseKind::Write)
                        .filter(|_| replaces)
                        .or(stdout);
                }
            }
        }
        stdout
    }

    fn use_file(&mut self, word: &Word, kind: UseKind) -> Option<usize> {
        let word = &windows::as_path(word, self.shell.dialect);
        if paths::is_stream(&word.text) && word.text != "-" {
            return None;
        }
        let path = self
            .spend(self.shell.folder.len())
            .then(|| paths::file(&self.shell.folder, word))
            .flatten();
        let effects = &mut self.line.effects;
        effects.unnamed_writes |= path.is_none() && kind != UseKind::Read;
        effects.files.push(build!(FileUse {
            path: path?,
            is_glob: word.is_glob,
            kind
        }));
        Some(effects.files.len() - 1)
    }

    /// What the line has written to a file so far.
    pub fn text_of(&mut self, file: &Word) -> Option<Rc<Word>> {
        let text = effects::text_of(&self.line.effects, &self.shell.folder, file)?.clone();
        self.spend(text.text.len()).then(|| Rc::new(text))
    }

    /// Records a command, and all that it starts.
    pub fn run(&mut self, words: Vec<Word>, own: Assignments, context: &Context) -> Outcome {
        self.run_as(None, words, own, context)
    }

    /// `builtin` is the entry of the shell's own command that the first word names.
    fn run_as(
        &mut self,
        builtin: Option<&str>,
        mut words: Vec<Word>,
        own: Assignments,
        context: &Context,
    ) -> Outcome {
        let index = self.line.commands.len();
        if index >= MAX_COMMANDS {
            self.give_up(format!("it has more than {MAX_COMMANDS} commands"));
        }
        let inherited = self
            .shell
            .exported
            .iter()
            .map(|(_, value)| value)
            .chain(context.stdin.as_deref());
        let size: usize = words
            .iter()
            .chain(inherited)
            .map(|word| word.text.len() + size_of::<Word>())
            .sum();
        if words.is_empty()
            || index >= MAX_COMMANDS
            || !self.spend(size + words.len() * self.shell.folder.len())
        {
            return Outcome::default();
        }
        let dialect = self.shell.dialect;
        windows::turn_slashes(&mut words, dialect);
        let (path, mut assignments) = (words.remove(0), Assignments::clone(&self.shell.exported));
        assignments.retain(|(name, _)| own.iter().all(|(other, _)| other != name));
        assignments.extend(own);
        let command = build!(Invocation {
            program: builtin
                .map_or_else(|| windows::program_name(&path.text, dialect), String::from),
            dialect,
            path,
            args: words,
            folder: self.shell.folder.to_string(),
            assignments,
            wrapper: context.wrapper,
            fed_by: context.fed_by.clone(),
            stdin: context.stdin.as_deref().cloned(),
            after: context.after.clone(),
            background: context.background,
            elsewhere: context.elsewhere,
            conditional: context.branched,
            substituted: context.substituted,
        });
        let arguments = Arguments::with_wrappers(&command, self.wrappers);
        effects::record(&mut self.line.effects, &command, &arguments);
        self.line.commands.push(Invocation::default());
        let mut outcome = match (self.windows_builtin(&command, &arguments))
            .or_else(|| self.builtin(&command, context))
        {
            Some(outcome) => outcome,
            None => {
                self.nested(|walker| walker.start_wrapped(index, &command, &arguments, context))
            }
        };
        outcome.ensures.push(index);
        self.line.commands[index] = command;
        outcome
    }

    /// The commands that change the shell, or whose status or output is plain from their words.
    fn builtin(&mut self, command: &Invocation, context: &Context) -> Option<Outcome> {
        let (args, mut outcome) = (&command.args[..], Outcome::default());
        let mut operands = args
            .iter()
            .filter(|word| !word.text.starts_with('-') || word.text == "-");
        match command.program.as_str() {
            "cd" | "pushd" => self.change_folder(operands.next().map_or("~", |word| &word.text)),
            "popd" => self.change_folder("-"),
            "set" => self.set_options(args),
            "export" | "declare" | "typeset" | "local" | "readonly" => {
                let exports =
                    command.program == "export" || args.iter().any(|word| word.text == "-x");
                operands.for_each(|word| self.declare(word, exports, context));
            }
            "unset" => operands.for_each(|name| {
                self.assign(&name.text, None);
                Rc::make_mut(&mut self.shell.exported).retain(|(other, _)| *other != name.text);
            }),
            "read" | "mapfile" | "readarray" => {
                operands.for_each(|name| self.assign(&name.text, None))
            }
            "false" => outcome.fails = true,
            "exit" | "return" => {
                outcome.exits = true;
                let status = args.first().map_or("$?", |status| &status.text);
                outcome.exits_with = status
                    .strip_prefix('$')
                    .map(|name| name.trim_matches(['{', '}']).to_owned());
                outcome.fails = status.parse().is_ok_and(|code: u8| code > 0);
                self.shell.may_have_left |= !outcome.fails && status != "$?";
            }
            "echo" => outcome.output = Some(Rc::new(echoed(args))),
            "printf" => outcome.output = printed(args).map(Rc::new),
            "cat" => match args {
                [file] if file.text != "-" => outcome.output = self.text_of(file),
                [] | [_] => outcome.output.clone_from(&context.stdin),
                _ => {}
            },
            _ => return None,
        }
        Some(outcome)
    }

    pub fn change_folder(&mut self, path: &str) {
        let folder = match path {
            "-" => self
                .shell
                .previous_folder
                .take()
                .unwrap_or_else(|| "$OLDPWD".into()),
            _ => paths::join(&self.shell.folder, path).into(),
        };
        self.shell.previous_folder = Some(std::mem::replace(&mut self.shell.folder, folder));
        // A `$PWD` that was saved is the folder that has been left.
        if self.spend(self.shell.variables.len()) {
            Rc::make_mut(&mut self.shell.variables).retain(|_, value| {
                !value.dynamic || !matches!(paths::from_known_folder(&value.text), Some((".", _)))
            });
        }
    }

    /// The options of `set`, which a shell also takes when it starts.
    pub fn set_options(&mut self, args: &[Word]) {
        let mut on = true;
        for Word { text, .. } in args {
            if text.starts_with(['-', '+']) {
                on = text.starts_with('-');
            }
            if text == "errexit"
                || (text.starts_with(['-', '+']) && !text.starts_with("--") && text.contains('e'))
            {
                self.shell.errexit = on;
            } else if text == "pipefail" {
                self.shell.pipefail = on;
            }
        }
    }

    fn declare(&mut self, word: &Word, exports: bool, context: &Context) {
        let (name, value) = match assignment(word) {
            Some((name, value)) => (name, Some(value)),
            None => (
                word.text.clone(),
                self.shell.variables.get(&word.text).cloned(),
            ),
        };
        self.assign(&name, value.clone().filter(|_| !context.branched));
        if exports {
            self.export(&name, value);
        }
    }
}

/// `NAME=value`, as an argument of `export` or `env`.
pub(super) fn assignment(word: &Word) -> Option<(String, Word)> {
    let (name, value) = word.text.split_once('=').filter(|(name, value)| {
        !value.starts_with('=') && !name.is_empty() && name_length(name) == name.len()
    })?;
    Some((
        name.to_owned(),
        build!(Word {
            text: value.to_owned(),
            dynamic: word.dynamic
        }),
    ))
}
