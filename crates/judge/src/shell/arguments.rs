//! A command's words as its program will read them: subcommand, flags and operands.

use std::borrow::Cow;

use abide_core::shell::{Activity, Invocation, Word};
use abide_core::{Subject, build};

use super::paths;
use crate::programs::{self, COMMON_VALUED, Program, Trait, Wraps, listed};

/// How many short flags are read from one word, and how many folders from one command.
const MAX_JOINED: usize = 64;
/// How many values of unknown flags may stand before a subcommand.
const MAX_SKIPPED: usize = 8;

pub(super) struct Arguments<'a> {
    /// The usual names of the program and its subcommands.
    pub names: Vec<&'a str>,
    /// Their entries, outermost first.
    pub levels: Vec<&'static Program>,
    /// The innermost of those entries.
    pub program: &'static Program,
    pub flags: Vec<Flag<'a>>,
    pub operands: Vec<Operand<'a>>,
    /// How many operands stand before `--`, if that is there.
    pub separator: Option<usize>,
    /// It has a `--` that only hands the words after it on to a script.
    pub forwards: bool,
    /// For a wrapper, the words that it runs.
    pub rest: &'a [Word],
    /// The commands of `find -exec`.
    pub clauses: Vec<&'a [Word]>,
}

pub(super) struct Flag<'a> {
    /// In its usual spelling.
    pub name: Cow<'a, str>,
    pub written: Cow<'a, str>,
    pub value: Option<Cow<'a, Word>>,
    /// The index of the subcommand after which it stands.
    pub level: usize,
}

pub(super) struct Operand<'a> {
    pub word: &'a Word,
    /// The index of the flag just before it, whose value it may be.
    pub follows: Option<usize>,
}

impl<'a> Arguments<'a> {
    pub fn of(command: &'a Invocation) -> Self {
        Self::with_wrappers(command, &[])
    }

    pub fn with_wrappers(command: &'a Invocation, wrappers: &[String]) -> Self {
        let words =
            || std::iter::once(&command.program).chain(command.args.iter().map(|word| &word.text));
        let length = |wrapper: &String| {
            let count = wrapper.split_whitespace().count();
            (count > 0 && wrapper.split_whitespace().eq(words().take(count))).then_some(count)
        };
        let (name, program, args) = match (
            wrappers.iter().filter_map(length).max(),
            programs::described(&command.program),
        ) {
            (Some(count), _) => (
                command.program.as_str(),
                &programs::USERS_WRAPPER,
                &command.args[count - 1..],
            ),
            (None, Some(program)) => (program.name, program, &command.args[..]),
            (None, None) => (
                command.program.as_str(),
                &programs::UNKNOWN,
                &command.args[..],
            ),
        };
        let (flags, operands, clauses) = Default::default();
        let mut arguments = Self {
            names: vec![name],
            levels: vec![program],
            program,
            flags,
            operands,
            separator: None,
            forwards: false,
            rest: &[],
            clauses,
        };
        arguments.read(args);
        arguments
    }

    fn read(&mut self, mut args: &'a [Word]) {
        let mut follows = None;
        while let [word, tail @ ..] = args {
            let (text, before) = (word.text.as_str(), std::mem::replace(&mut args, tail));
            let takes_flags = self.separator.is_none() && !self.program.is(Trait::NoFlags);
            if listed(self.program.clause_flags, text) {
                let ends = |at: &usize| {
                    tail[*at].text == ";" || (tail[*at].text == "+" && before[*at].text == "{}")
                };
                let length = (0..tail.len()).find(ends).unwrap_or(tail.len());
                self.push_flag(text.into(), None);
                self.clauses.push(&tail[..length]);
                args = tail.get(length + 1..).unwrap_or_default();
            } else if !self.operands.is_empty() && self.has(self.program.entry_flags) {
                self.rest = before;
                return;
            } else if takes_flags && (text == "--" || listed(self.program.separator_flags, text)) {
                let forwards =
                    self.program.does == Activity::RunsCode && !self.starts_command(None);
                self.forwards |= forwards;
                (self.separator, follows) = ((!forwards).then_some(self.operands.len()), None);
            } else if takes_flags && self.program.is(Trait::SlashFlags) && is_switch(text) {
                self.read_switches(word, &mut args);
                follows = self.flags.len().checked_sub(1);
            } else if takes_flags && text.len() > 1 && text.starts_with(self.program.flag_signs()) {
                self.read_flag(word, &mut args);
                if listed(self.program.paired, text) {
                    args.split_off_first();
                }
                follows = self
                    .flags
                    .len()
                    .checked_sub(1)
                    .filter(|last| self.may_take_value(&self.flags[*last]));
            } else if self.awaits_subcommand() && self.descend(text, follows) {
                follows = None;
            } else if self.starts_command(Some(text)) {
                self.rest = before;
                return;
            } else {
                self.program
                    .marks_of(text)
                    .for_each(|flag| self.push_flag(flag.into(), None));
                self.operands.push(Operand {
                    word,
                    follows: follows.take(),
                });
            }
        }
    }

    fn awaits_subcommand(&self) -> bool {
        self.operands.len() <= MAX_SKIPPED
            && self
                .operands
                .iter()
                .all(|operand| operand.follows.is_some())
    }

    /// Steps into a subcommand. False if `word` is an operand, be it of an implied subcommand: `yarn build`.
    fn descend(&mut self, word: &str, follows: Option<usize>) -> bool {
        let named = self.program.subcommand(word);
        let implied = || {
            self.program
                .subcommand(self.program.implies)
                .filter(|_| follows.is_none() || self.operands.is_empty())
        };
        let Some(program) = named.or_else(implied) else {
            return false;
        };
        for operand in std::mem::take(&mut self.operands) {
            operand
                .follows
                .into_iter()
                .for_each(|flag| self.flags[flag].value = Some(Cow::Borrowed(operand.word)));
        }
        self.names.push(program.name);
        self.levels.push(program);
        self.program = program;
        named.is_some()
    }

    /// Whether this operand, or with `None` some operand, is the first word of a wrapped command.
    fn starts_command(&mut self, word: Option<&str>) -> bool {
        match self.program.wraps {
            Wraps::Nothing | Wraps::Clauses | Wraps::EachLine => false,
            _ if self.has(self.program.inert_flags) => false,
            Wraps::CommandAfterOperand | Wraps::LineAfterOperand => {
                !self.operands.is_empty() || word.is_none()
            }
            Wraps::AfterSeparator => self.separator.is_some() || word.is_none(),
            Wraps::Tool => {
                self.operands.is_empty()
                    && word
                        .and_then(programs::find)
                        .is_some_and(|it| it.is(Trait::PackageTool))
            }
            _ => true,
        }
    }

    /// `/s`, `/S/Q`, `/c:text`, or one flag of a program that [`Trait::Abbreviates`].
    fn read_switches(&mut self, word: &'a Word, args: &mut &'a [Word]) {
        let text = word.text.trim_start_matches(['/', '-']);
        let (names, attached) = text
            .split_once(':')
            .map_or((text, None), |(names, value)| (names, Some(value)));
        for name in names.split('/').take(MAX_JOINED) {
            let name = format!("-{}", name.to_ascii_lowercase());
            let name = self
                .program
                .completed(&name)
                .map_or(name.into(), Cow::Borrowed);
            let value = match attached {
                Some(text) => Some(Cow::Owned(build!(Word {
                    text: text.to_owned(),
                    dynamic: word.dynamic
                }))),
                None if self.takes_value(&name) => args.split_off_first().map(Cow::Borrowed),
                None => None,
            };
            self.push_flag(name, value);
        }
    }

    fn read_flag(&mut self, word: &'a Word, args: &mut &'a [Word]) {
        if self.program.is(Trait::Abbreviates) {
            return self.read_switches(word, args);
        }
        let part = |text: &str| {
            Cow::Owned(build!(Word {
                text: text.to_owned(),
                dynamic: word.dynamic
            }))
        };
        let mut next = || args.split_off_first().map(Cow::Borrowed);
        let text = word.text.as_str();
        let (name, attached) = text
            .split_once('=')
            .map_or((text, None), |(name, value)| (name, Some(value)));
        let single_dash = self.levels[0].is(Trait::SingleDash);
        let is_whole = text.starts_with("--")
            || single_dash
            || self.program.cmdlet.is_some()
            || self.takes_value(name)
            || text[1..].bytes().all(|byte| byte.is_ascii_digit())
            || (!self.levels[0].is_described && text.len() > 4);
        if is_whole {
            let name = if single_dash && name.starts_with("--") {
                &name[1..]
            } else {
                name
            };
            let value = attached
                .map(part)
                .or_else(|| self.takes_value(name).then(&mut next).flatten());
            return self.push_flag(name.into(), value);
        }
        for (at, letter) in text.char_indices().skip(1) {
            // No flag is passed over: it could be the one that writes.
            if at > MAX_JOINED {
                return self.push_flag("-$".into(), None);
            }
            let (name, tail) = (format!("-{letter}"), &text[at + letter.len_utf8()..]);
            let takes_value = self.takes_value(&name);
            if takes_value || listed(self.program.suffixed, &name) {
                let value = if tail.is_empty() {
                    takes_value.then(&mut next).flatten()
                } else {
                    Some(part(tail))
                };
                return self.push_flag(name.into(), value);
            }
            self.push_flag(name.into(), None);
        }
    }

    /// The entries whose flags count after the subcommand at `level`, innermost first.
    fn entries_at(&self, level: usize) -> impl Iterator<Item = &'static Program> + use<'_> {
        let outer = self.levels[..level]
            .iter()
            .rev()
            .filter(|entry| !entry.is(Trait::OwnFlags));
        std::iter::once(self.levels[level]).chain(outer.copied())
    }

    fn entries(&self) -> impl Iterator<Item = &'static Program> + use<'_> {
        self.entries_at(self.levels.len() - 1)
    }

    fn usual(&self, flag: &str) -> Option<&'static str> {
        self.entries().find_map(|entry| entry.usual(flag))
    }

    fn takes_value(&self, flag: &str) -> bool {
        let usual = self.usual(flag).unwrap_or(flag);
        self.entries().any(|entry| listed(entry.valued, usual))
            || (self.program.cmdlet.is_some() && COMMON_VALUED.contains(&flag))
    }

    fn may_take_value(&self, flag: &Flag) -> bool {
        flag.value.is_none() && self.entries().all(|entry| !entry.spells(&flag.name))
    }

    fn push_flag(&mut self, written: Cow<'a, str>, value: Option<Cow<'a, Word>>) {
        let level = self.levels.len() - 1;
        match self.usual(&written) {
            Some(names) => self.flags.extend(names.split(',').map(|name| Flag {
                name: name.into(),
                written: written.clone(),
                value: value.clone(),
                level,
            })),
            None => self.flags.push(Flag {
                name: written.clone(),
                written,
                value,
                level,
            }),
        }
    }

    /// The flags of the innermost subcommand that are in the list `names`.
    fn named(&self, names: &'static str) -> impl Iterator<Item = &Flag<'a>> {
        let counts = |flag: &Flag| {
            flag.level + 1 == self.levels.len() || !self.levels[flag.level].is(Trait::OwnFlags)
        };
        let flags = if names.is_empty() {
            &[]
        } else {
            &self.flags[..]
        };
        flags
            .iter()
            .filter(move |flag| listed(names, &flag.name) && counts(flag))
    }

    pub fn has(&self, names: &'static str) -> bool {
        self.named(names).next().is_some()
    }

    pub fn values(&self, names: &'static str) -> impl Iterator<Item = Cow<'a, Word>> {
        self.named(names).filter_map(|flag| flag.value.clone())
    }

    pub fn words(&self) -> Vec<&'a Word> {
        self.operands.iter().map(|operand| operand.word).collect()
    }

    /// The folder in which the command works, after `cd` and its own `-C`.
    pub fn folder(&self, command: &Invocation) -> String {
        let moves = |flag: &&Flag| {
            self.entries_at(flag.level)
                .any(|entry| listed(entry.folder_flags, &flag.name))
        };

        let folders = self
            .flags
            .iter()
            .filter(moves)
            .filter_map(|flag| flag.value.as_ref())
            .take(MAX_JOINED);
        folders.fold(command.folder.clone(), |folder, next| {
            paths::join(&folder, &next.text)
        })
    }

    /// That folder, relative to the repository if it is inside.
    pub fn folder_in(&self, subject: &Subject, command: &Invocation) -> String {
        let own = self.folder(command);
        if let Some(rest) = own.strip_prefix("$(git rev-parse --show-toplevel)") {
            return rest.trim_start_matches('/').to_owned();
        }
        let folder = paths::join(&subject.folder, &own);
        match subject
            .root
            .as_deref()
            .filter(|root| paths::is_within(&folder, root))
        {
            Some(root) => folder[root.len()..].trim_start_matches('/').to_owned(),
            None => folder,
        }
    }

    /// Whether the command only prints its help or its version.
    pub fn only_informs(&self) -> bool {
        let is_alone = self.flags.len() == 1 && self.operands.is_empty() && self.rest.is_empty();
        let is_reader = self.program.does == Activity::Reads && self.program.sub.is_empty();
        self.has("--help -help -?")
            || (is_alone && self.has("-h") && !is_reader && !self.program.is(Trait::NoShortHelp))
            || (is_alone && self.levels.len() == 1 && self.has("--version -version"))
    }

    pub fn is_dry_run(&self) -> bool {
        let is_on = |flag: &Flag| {
            flag.value
                .as_ref()
                .is_none_or(|value| !listed("false none 0", &value.text))
        };
        self.named("--dry-run -dry-run --dryrun -WhatIf").any(is_on)
    }
}

/// Whether a word is a flag in the manner of Windows, and no path. Git's Bash needs the slash twice.
fn is_switch(text: &str) -> bool {
    let names = text.split(':').next().unwrap_or(text);
    names.starts_with('/')
        && !names.ends_with('/')
        && (names.chars()).all(|c| c.is_ascii_alphanumeric() || "/-?".contains(c))
}
