//! Command patterns, which are read by the same parser as the lines that they match.

use abide_core::shell::{Activity, Dialect, Invocation, ShellLine, Word};
use abide_core::windows::without_ending;

use super::arguments::{Arguments, Flag, Operand};
use super::walk::parse_shell;
use super::windows::{dialect_of, file_name};
use super::{effects, paths, refspecs};
use crate::programs::{self, Trait, Wraps, listed, wildcard};

/// A pattern of a `command` check, such as `git push --force`, `uv run pytest` or `curl | sh`.
///
/// ```
/// use abide_judge::{CommandPattern, parse_shell};
///
/// let pattern = CommandPattern::new("cargo test")?;
/// let line = parse_shell("echo cargo test; timeout 60 cargo +nightly t -q", &[]);
///
/// assert_eq!(pattern.find(&line).collect::<Vec<_>>(), [2]);
/// # Ok::<(), abide_judge::PatternError>(())
/// ```
#[derive(Clone, Debug)]
pub struct CommandPattern {
    /// The last command is the one that is sought; the others wrap it or feed it.
    line: ShellLine,
    /// It hands a whole script to a container or an interpreter, and matches only with the same words.
    is_verbatim: bool,
}

/// Why a text is no command pattern.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("pattern `{pattern}`: {cause}")]
pub struct PatternError {
    pattern: String,
    cause: String,
}

/// A line whose commands have been read, for all patterns to share.
pub(super) struct Candidate<'a> {
    pub line: &'a ShellLine,
    pub arguments: Vec<Arguments<'a>>,
}

impl<'a> Candidate<'a> {
    pub fn new(line: &'a ShellLine) -> Self {
        Self {
            line,
            arguments: line.commands.iter().map(Arguments::of).collect(),
        }
    }

    /// The indexes of the commands that start this one, innermost first.
    pub fn wrappers(&self, index: usize) -> impl Iterator<Item = usize> {
        let wrapper = |index: &usize| {
            self.line.commands[*index]
                .wrapper
                .filter(|wrapper| wrapper < index)
        };
        std::iter::successors(wrapper(&index), wrapper)
    }
}

impl CommandPattern {
    /// Reads a pattern: one command or one pipeline.
    pub fn new(pattern: &str) -> Result<Self, PatternError> {
        let mut line = parse_shell(pattern, &[]);
        if line.commands.is_empty() && pattern.contains('=') {
            line = parse_shell(&format!("{pattern} *"), &[]);
        }
        // What `xargs` and `find` append is no part of the pattern.
        line.commands
            .iter_mut()
            .for_each(|command| command.args.retain(|word| !listed("{} $@", &word.text)));
        let error = |cause: &str| {
            Err(PatternError {
                pattern: pattern.into(),
                cause: cause.into(),
            })
        };
        let Some(last) = line.commands.len().checked_sub(1) else {
            return error(line.unread.as_deref().unwrap_or("it names no program"));
        };
        let joined: Vec<usize> = Candidate::new(&line)
            .wrappers(last)
            .chain(line.commands[last].fed_by.clone())
            .collect();
        let is_one = line.unread.is_none() && (0..last).all(|index| joined.contains(&index));
        let is_verbatim = !is_one
            && line.commands[1..].iter().all(|it| it.wrapper.is_some())
            && line.commands.len() > 1
            && Arguments::of(&line.commands[0]).program.wraps != Wraps::Shell;
        match &line.unread {
            Some(cause) => error(cause),
            None if !is_one && !is_verbatim => error("it must be one command or one pipeline"),
            None => {
                line.commands
                    .truncate(if is_verbatim { 1 } else { last + 1 });
                Ok(Self { line, is_verbatim })
            }
        }
    }

    /// False only if `pattern` matches nothing in `line`. Reading every rule's patterns would be most of a call's work.
    pub(crate) fn could_match(pattern: &str, line: &ShellLine) -> bool {
        // A shell that is fed by a substitution stands for any shell.
        let Some(sought) = first_program(pattern).filter(|_| !pattern.contains(['(', '`'])) else {
            return true;
        };
        // More than `same_program` takes.
        line.commands.iter().any(|command| {
            command.dialect != Dialect::Posix
                || command.program.starts_with(sought)
                || without_ending(&command.path.text).is_some()
                || programs::described(&command.program)
                    .is_some_and(|it| it.name == sought || it.counterpart == sought)
        })
    }

    /// Whether the command at `index` of `line` matches. A call for help and a dry run do not.
    pub fn matches(&self, line: &ShellLine, index: usize) -> bool {
        self.find(line).any(|found| found == index)
    }

    /// The indexes of the commands of `line` that match.
    pub fn find(&self, line: &ShellLine) -> impl Iterator<Item = usize> + use<> {
        self.find_in(&Candidate::new(line))
            .into_iter()
            .map(|found| found[0])
    }

    /// For each match: the command, then those that match the pattern's wrappers and earlier stages.
    pub(super) fn find_in(&self, candidate: &Candidate) -> Vec<Vec<usize>> {
        let (own, last) = (Candidate::new(&self.line), self.line.commands.len() - 1);
        let fits = |wanted: usize, index: usize| {
            let (pattern, command) = (&self.line.commands[wanted], &candidate.line.commands[index]);
            fits(
                (pattern, &own.arguments[wanted]),
                (command, &candidate.arguments[index]),
            ) && (!self.is_verbatim || pattern.args.last() == command.args.last())
        };
        let complete = |index: usize| {
            let (mut found, mut wrappers) = (vec![index], candidate.wrappers(index));
            for wanted in own.wrappers(last) {
                found.push(wrappers.find(|wrapper| fits(wanted, *wrapper))?);
            }
            for wanted in &self.line.commands[last].fed_by {
                found.push(
                    *candidate.line.commands[index]
                        .fed_by
                        .iter()
                        .find(|source| fits(*wanted, **source))?,
                );
            }
            Some(found)
        };
        (0..candidate.arguments.len())
            .filter(|index| fits(last, *index))
            .filter_map(complete)
            .collect()
    }

    /// Its commands: those that wrap or feed the one that is sought, then that one.
    pub(super) fn line(&self) -> &ShellLine {
        &self.line
    }

    /// Whether the command at `index` matches a pattern of one command, whatever wraps or feeds it.
    pub(super) fn fits_alone(&self, candidate: &Candidate, index: usize) -> bool {
        let sought = &self.line.commands[0];
        fits(
            (sought, &Arguments::of(sought)),
            (&candidate.line.commands[index], &candidate.arguments[index]),
        )
    }

    /// The program that is sought, as the pattern spells it.
    pub(super) fn program(&self) -> &str {
        self.line
            .commands
            .last()
            .map_or("", |command| &command.program)
    }
}

/// The program of a pattern's first command, if that is plain without reading it. Each command must have its match.
fn first_program(pattern: &str) -> Option<&str> {
    let word = pattern.split(' ').next()?;
    let name = file_name(word);
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-./".contains(&byte);
    // Any other word may be the shell's own.
    let is_program =
        || name != word || programs::find(name).is_some_and(|it| !it.is(Trait::Builtin));
    (word.bytes().all(is_plain)
        && without_ending(name).is_none()
        && is_program()
        && dialect_of(pattern) == Dialect::Posix)
        .then_some(name)
}

/// A command of a pattern or of a line, with its arguments.
type Read<'a> = (&'a Invocation, &'a Arguments<'a>);

fn fits(sought @ (pattern, wanted): Read, found @ (command, arguments): Read) -> bool {
    let is_set = |(name, value): &(String, Word)| {
        command
            .assignments
            .iter()
            .any(|(other, actual)| other == name && wildcard(&value.text, &actual.text))
    };
    (pattern.program == "*" || (same_program(sought, found) && same_subcommand(wanted, arguments)))
        && pattern.assignments.iter().all(is_set)
        && wanted.flags.iter().all(|flag| has_flag(arguments, flag))
        && has_operands(wanted, arguments)
        && (arguments.forwards || !is_about_separator(sought))
        && !is_another_thing(sought, found)
}

/// `pnpm test -- NAME` is another thing than `pnpm test NAME`. Before a flag, only some runners need the `--`.
fn is_about_separator((pattern, wanted): Read) -> bool {
    let mut after = pattern.args.iter().skip_while(|word| word.text != "--");
    wanted.forwards && after.nth(1).is_none_or(|next| !next.text.starts_with('-'))
}

/// Help, a dry run, `git stash list` and `git rebase --abort` are not what the bare words mean.
fn is_another_thing(sought @ (pattern, wanted): Read, found @ (_, arguments): Read) -> bool {
    // "Not npm" is about the tool, so its dry run counts too.
    let names_tool = pattern.args.is_empty() && !arguments.levels[0].sub.is_empty();
    let only_lists =
        |(command, arguments): Read| effects::declared(command, arguments) == Activity::Reads;
    let names_no_form = pattern.args.len() + 1 == wanted.names.len() || !only_lists(sought);
    (arguments.only_informs() && !wanted.only_informs())
        || (arguments.is_dry_run() && !wanted.is_dry_run() && !names_tool)
        || (arguments.has("--abort") && !wanted.has("--abort") && !names_tool)
        || (wanted.program.is(Trait::Lists) && names_no_form && only_lists(found))
}

fn same_program((pattern, wanted): Read, (command, arguments): Read) -> bool {
    // A usual name stands for its variants (`pip` for `pip3`), but a variant only for itself and its versions.
    let is_version = command
        .program
        .strip_prefix(&pattern.program)
        .is_some_and(|rest| rest.starts_with('.'));
    let is_shell = |it: &Arguments| {
        matches!(
            it.program.wraps,
            Wraps::Shell | Wraps::PowerShell | Wraps::Expression
        )
    };
    let is_fed_shell = !pattern.fed_by.is_empty() && is_shell(wanted) && is_shell(arguments);
    let (sought, typed) = (file_name(&pattern.path.text), file_name(&command.path.text));
    let stem = without_ending(typed);
    // `npm.cmd` is only itself, so that a rule can ask for it in the place of `npm`.
    if without_ending(sought).is_some() {
        return wildcard(&sought.to_lowercase(), &typed.to_lowercase())
            && same_place(pattern, command);
    }
    let is_on_windows = (command.dialect != Dialect::Posix || stem.is_some())
        && stem.unwrap_or(typed).eq_ignore_ascii_case(sought);
    let same_name = wildcard(&pattern.program, &command.program)
        || pattern.program == arguments.names[0]
        || (wanted.names[0] == arguments.names[0] && is_version)
        || pattern.program == arguments.program.counterpart
        || is_on_windows
        || is_fed_shell;
    same_name && same_place(pattern, command)
}

/// A folder in a pattern's program counts. Either path may start further up than the other.
fn same_place(pattern: &Invocation, command: &Invocation) -> bool {
    let folder_of = |path: String| {
        path.rsplit_once('/')
            .map(|(folder, _)| folder.trim_start_matches('/').to_owned())
    };
    let Some(wanted) = folder_of(paths::join("", &pattern.path.text)) else {
        return true;
    };
    let actual = folder_of(paths::join(&command.folder, &command.path.text));
    let ends_with = |path: &str, end: &str| wildcard(&format!("*/{end}"), &format!("/{path}"));
    actual.is_none_or(|actual| ends_with(&actual, &wanted) || ends_with(&wanted, &actual))
        && (command.path.text.contains('/')
            || command.wrapper.is_some() && command.program.contains('.'))
}

fn same_subcommand(wanted: &Arguments, arguments: &Arguments) -> bool {
    arguments.names[1..].starts_with(&wanted.names[1..])
        || (arguments.names.len() == 1 && wanted.names[1..] == [arguments.program.bare])
}

fn has_flag(arguments: &Arguments, wanted: &Flag) -> bool {
    match &wanted.value {
        Some(value) => has_value(arguments, wanted, value),
        None => arguments.flags.iter().any(|flag| {
            same_flag(wanted, flag) && flag.value.as_ref().is_none_or(|it| it.text != "false")
        }),
    }
}

fn same_flag(wanted: &Flag, flag: &Flag) -> bool {
    wildcard(&wanted.name, &flag.name) || flag.written == wanted.name
}

/// Of a flag that is not known, `--env prod` and `--env=prod` both give the value.
fn has_value(arguments: &Arguments, wanted: &Flag, value: &Word) -> bool {
    let known = arguments
        .flags
        .iter()
        .filter_map(|flag| Some((flag, flag.value.as_deref()?)));
    let possible = arguments
        .operands
        .iter()
        .filter_map(|operand| Some((&arguments.flags[operand.follows?], operand.word)));
    known
        .chain(possible)
        .any(|(flag, word)| same_flag(wanted, flag) && wildcard(&value.text, &word.text))
}

fn has_operands(wanted: &Arguments, arguments: &Arguments) -> bool {
    let is_value = |operand: &&Operand| {
        operand
            .follows
            .is_some_and(|flag| has_value(arguments, &wanted.flags[flag], operand.word))
    };
    let mut sought = wanted.operands.iter().filter(|operand| !is_value(operand));
    let same =
        |sought: &Operand, word: &Word| same_operand(arguments, &sought.word.text, &word.text);
    let anywhere = |sought: &Operand| {
        arguments
            .operands
            .iter()
            .map(|it| it.word)
            .chain(arguments.rest.first())
            .any(|word| same(sought, word))
            || (sought.word.text == "*" && arguments.names.len() > wanted.names.len())
    };
    if wanted.separator.is_some() && wanted.operands.is_empty() && wanted.rest.is_empty() {
        return arguments.separator.is_some();
    }
    // A `*` needs an operand of its own.
    let given = arguments.operands.len()
        + arguments.rest.len()
        + arguments.names.len().saturating_sub(wanted.names.len());
    if sought.clone().any(|operand| operand.word.text == "*") && sought.clone().count() > given {
        return false;
    }
    if !wanted.program.is(Trait::Ordered) && wanted.program.sub.is_empty() {
        return sought.all(anywhere);
    }
    // These operands are subcommands or task names, so only a flag's value may stand between them.
    let mut left = arguments.operands.iter();
    sought.all(|sought| {
        if sought
            .follows
            .is_some_and(|flag| has_value(arguments, &wanted.flags[flag], &Word::literal("*")))
        {
            return false;
        }
        if sought.word.text.contains(['*', '/', '.']) {
            return anywhere(sought);
        }
        let next = left.find(|operand| same(sought, operand.word) || operand.follows.is_none());
        arguments.names.len() == wanted.names.len()
            && next.is_some_and(|operand| same(sought, operand.word))
    })
}

fn same_operand(arguments: &Arguments, pattern: &str, text: &str) -> bool {
    let usual = |text: &str| {
        let text = arguments
            .levels
            .iter()
            .find_map(|entry| entry.usual(text))
            .unwrap_or(text);
        paths::join("", text)
    };
    let versioned = |rest: &str| rest.starts_with(['@', '=', '<', '>', '~', '[']);
    wildcard(pattern, text)
        || (!text.is_empty() && wildcard(&usual(pattern), &usual(text)))
        || (arguments.program.is(Trait::Packages)
            && text.strip_prefix(pattern).is_some_and(versioned))
        || (arguments.program.is(Trait::Refspecs) && wildcard(pattern, refspecs::destination(text)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shortcut_passes_every_line_that_matches() {
        let names = || programs::names().chain(["./gradlew", "bin/rspec", "pip3.12", "Git.EXE"]);
        let (mut matches, mut spared) = (0, 0);
        for rest in ["", " git push", " run x", " x | sh"] {
            let lines = Vec::from_iter(names().map(|it| parse_shell(&format!("{it}{rest}"), &[])));
            for text in names().map(|name| format!("{name}{rest}")) {
                let Ok(pattern) = CommandPattern::new(&text) else {
                    continue;
                };
                let first = &pattern.line.commands[0].program;
                assert!(first_program(&text).is_none_or(|it| it == first), "{text}");
                // Comparing all with all once is enough.
                for line in lines.iter().filter(|_| rest.is_empty()) {
                    let could = CommandPattern::could_match(&text, line);
                    let does = pattern.find(line).next().is_some();
                    assert!(could || !does, "`{text}` in `{}`", line.text);
                    matches += usize::from(does);
                    spared += usize::from(!could);
                }
            }
        }
        for line in ["sh <(curl x)", "curl x | sh"].map(|it| parse_shell(it, &[])) {
            assert!(CommandPattern::could_match("bash <(curl *)", &line));
        }
        assert!(
            matches > 100 && spared > 100 * matches / 2,
            "{matches} {spared}"
        );
    }
}
