//! The commands that another command starts.

use std::rc::Rc;

use abide_core::build;
use abide_core::shell::{Activity, Invocation, Word};

use super::command::assignment;
use super::expand::joined;
use super::walker::{Context, Outcome, Shell, Walker};
use crate::programs::{self, Prints, Program, Trait, Wraps};
use crate::shell::arguments::Arguments;
use crate::shell::inline::{self, Started};
use crate::shell::{effects, paths};

/// `xargs` is taken to pass on at most this much known input, in bytes.
const MAX_INPUT: usize = 4096;

impl Walker<'_> {
    pub fn start_wrapped(
        &mut self,
        index: usize,
        command: &Invocation,
        arguments: &Arguments,
        context: &Context,
    ) -> Outcome {
        let program = arguments.program;
        if let Some(code) = inline::code(command, arguments) {
            self.start_inline(index, command, arguments.levels[0], code, context);
            return Outcome::default();
        }
        if (program.wraps == Wraps::Nothing && program.line_flags.is_empty())
            || arguments.has(program.inert_flags)
        {
            return Outcome::default();
        }
        let mut context = Context {
            wrapper: Some(index),
            ..context.clone()
        };
        let detaches = program.is(Trait::Detaches) || arguments.has(program.detach_flags);
        context.background |= detaches;
        context.elsewhere |= program.is(Trait::Elsewhere);
        let start = |walker: &mut Self| match program.is(Trait::Elsewhere) {
            true => walker.apart(|walker| walker.start(index, command, arguments, &context)),
            false => walker.start(index, command, arguments, &context),
        };
        let mut outcome = if program.is(Trait::Builtin) {
            start(self)
        } else {
            self.subshell(|walker| {
                walker.shell = Shell {
                    folder: arguments.folder(command).into(),
                    exported: Rc::new(command.assignments.clone()),
                    ..Shell::default()
                };
                start(walker)
            })
        };
        if program.is(Trait::HidesStatus) || detaches {
            outcome = Outcome::default();
        }
        outcome
    }

    /// Walks commands whose paths do not lead from the line's folders. They name none of its files.
    fn apart(&mut self, walk: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let (first, folder) = (self.line.commands.len(), Rc::clone(&self.shell.folder));
        let (files, unnamed_writes) = (
            self.line.effects.files.len(),
            self.line.effects.unnamed_writes,
        );
        let outcome = walk(self);
        self.line.effects.files.truncate(files);
        self.line.effects.unnamed_writes = unnamed_writes;
        for command in &mut self.line.commands[first..] {
            if paths::is_rooted(&command.folder) {
                command.folder = folder.to_string();
            }
        }
        outcome
    }

    /// The commands that a one-liner spells out. Whether they run, and what becomes of their status, is up to its code.
    fn start_inline(
        &mut self,
        index: usize,
        command: &Invocation,
        interpreter: &Program,
        code: Word,
        context: &Context,
    ) {
        let context = Context {
            wrapper: Some(index),
            stdin: None,
            branched: true,
            ..context.clone()
        };
        let moves = inline::changes_folder(&code.text);
        for started in inline::commands(&code.text, interpreter) {
            let start = |walker: &mut Self| match started {
                Started::Line(line) => walker.run_line(index, &line, &context),
                Started::Words(words) => walker.run(words, Vec::new(), &context),
            };
            self.subshell(|walker| {
                walker.shell = Shell {
                    folder: command.folder.as_str().into(),
                    exported: Rc::new(command.assignments.clone()),
                    ..Shell::default()
                };
                if moves {
                    walker.apart(start)
                } else {
                    start(walker)
                }
            });
        }
    }

    fn start(
        &mut self,
        index: usize,
        command: &Invocation,
        arguments: &Arguments,
        context: &Context,
    ) -> Outcome {
        let (program, rest) = (arguments.program, arguments.rest);
        if let Some(line) = arguments.values(program.line_flags).next() {
            return self.run_line(index, &line, context);
        }
        match program.wraps {
            Wraps::Command
            | Wraps::CommandAfterOperand
            | Wraps::AfterSeparator
            | Wraps::Script
            | Wraps::Tool => self.run_rest(command, arguments, context),
            Wraps::Line | Wraps::LineAfterOperand if !rest.is_empty() => {
                self.run_line(index, &joined(rest), context)
            }
            Wraps::LineAfterOperand => {
                let context = Context {
                    stdin: None,
                    ..context.clone()
                };
                let input = command.stdin.as_ref();
                input.map_or_else(Outcome::default, |line| {
                    self.run_line(index, line, &context)
                })
            }
            Wraps::EachLine => {
                let mut all = Outcome::default();
                for line in arguments.words() {
                    let one = self.subshell(|walker| walker.run_line(index, line, context));
                    all.ensures.extend(one.ensures);
                }
                all
            }
            Wraps::FirstLine if !rest.is_empty() => self.run_line(index, &rest[0], context),
            Wraps::Shell => {
                self.set_options(&command.args[..command.args.len() - rest.len()]);
                let reads_stdin = rest
                    .first()
                    .is_none_or(|first| paths::is_stream(&first.text))
                    || arguments.has("-s");
                match (rest.first(), &command.stdin) {
                    (Some(line), _) if arguments.has("-c") => self.run_line(index, line, context),
                    (_, Some(line)) if reads_stdin => self.run_line(
                        index,
                        line,
                        &Context {
                            stdin: None,
                            ..context.clone()
                        },
                    ),
                    _ if reads_stdin => Outcome::default(),
                    _ => self.run_script(index, rest, context),
                }
            }
            Wraps::PowerShell => self.start_powershell(index, command, arguments, context),
            Wraps::Cmd => self.start_cmd(index, command, arguments, context),
            Wraps::Expression => self.start_expression(index, command, arguments, context),
            Wraps::Process => self.start_process(command, arguments, context),
            Wraps::Clauses => {
                for clause in &arguments.clauses {
                    let found = clause
                        .iter()
                        .cloned()
                        .map(|word| with_placeholder(word, "{}"));
                    let unnamed = clause
                        .iter()
                        .all(|word| !word.text.contains("{}"))
                        .then(|| input("{}"));
                    self.run(found.chain(unnamed).collect(), Vec::new(), context);
                }
                Outcome::default()
            }
            _ => Outcome::default(),
        }
    }

    /// A wrapper does nothing itself once its script is read, unless part of that script is made at run time.
    pub fn run_line(&mut self, index: usize, line: &Word, context: &Context) -> Outcome {
        let activity = &mut self.line.effects.activities[index];
        if line.dynamic && *activity == Activity::Reads {
            *activity = Activity::RunsCode;
        }
        if self.spend(line.text.len()) {
            self.text(&line.text, context)
        } else {
            Outcome::default()
        }
    }

    /// A script file, which the line may have written itself.
    pub fn run_script(&mut self, index: usize, words: &[Word], context: &Context) -> Outcome {
        let written = effects::text_of(&self.line.effects, &self.shell.folder, &words[0]).cloned();
        let outcome = self.run(words.to_vec(), Vec::new(), context);
        if let Some(text) = written {
            self.run_line(index, &text, context);
        }
        outcome
    }

    fn run_rest(
        &mut self,
        command: &Invocation,
        arguments: &Arguments,
        context: &Context,
    ) -> Outcome {
        let assignments: Vec<_> = arguments.rest.iter().map_while(assignment).collect();
        let entry = arguments.values(arguments.program.entry_flags).last();
        let begins = entry
            .as_ref()
            .map_or(arguments.program.begins, |it| &it.text);
        let mut words: Vec<Word> = begins.split_whitespace().map(Word::literal).collect();
        words.extend_from_slice(&arguments.rest[assignments.len()..]);
        let Some(first) = words.first_mut() else {
            return Outcome::default();
        };
        if arguments.program.is(Trait::Packages)
            && let Some((version, _)) = first.text.match_indices(['@', '=']).find(|(at, _)| *at > 0)
        {
            first.text.truncate(version);
        }
        if !arguments.program.is(Trait::PassesInput) {
            return self.run(words, assignments, context);
        }
        let known = command
            .stdin
            .as_ref()
            .filter(|input| !input.dynamic && input.text.len() <= MAX_INPUT);
        match (arguments.values("-I --replace").next(), known) {
            (Some(mark), _) => {
                words = words
                    .into_iter()
                    .map(|word| with_placeholder(word, &mark.text))
                    .collect()
            }
            (None, Some(known)) => words.extend(known.text.split_whitespace().map(Word::literal)),
            (None, None) if self.is_fed_paths(command) => words.push(input("{}")),
            (None, None) => words.push(input("$@")),
        }

        self.run(
            words,
            assignments,
            &Context {
                stdin: None,
                ..context.clone()
            },
        )
    }

    fn is_fed_paths(&self, command: &Invocation) -> bool {
        let source = command
            .fed_by
            .first()
            .map(|source| programs::prints(&self.line.commands[*source].program));
        matches!(source, Some(Prints::Paths | Prints::Findings))
    }
}

/// Stands for the arguments that `xargs` or `fd` appends: `{}` for paths, `$@` for anything.
fn input(text: &str) -> Word {
    build!(Word {
        text: text.into(),
        dynamic: true
    })
}

fn with_placeholder(mut word: Word, placeholder: &str) -> Word {
    word.dynamic |= word.text.contains(placeholder);
    word
}
