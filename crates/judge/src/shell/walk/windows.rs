//! What PowerShell and `cmd` start, and what their own commands do to the shell.

use std::rc::Rc;

use abide_core::build;
use abide_core::shell::{Activity, Dialect, Invocation, Word};
use abide_core::windows::{is_windows_path, without_ending};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::expand::joined;
use super::walker::{Context, Outcome, Walker};
use crate::programs::{self, Files, Prints};
use crate::shell::arguments::Arguments;
use crate::shell::parse::split_arguments;
use crate::shell::paths::is_rooted;
use crate::shell::windows::{self, as_path, inside};

impl Walker<'_> {
    /// `pwsh` or `powershell`.
    pub fn start_powershell(
        &mut self,
        index: usize,
        command: &Invocation,
        arguments: &Arguments,
        context: &Context,
    ) -> Outcome {
        self.shell.dialect = Dialect::PowerShell;
        // Without a flag, only Windows PowerShell takes its words for a command.
        let is_file = arguments.has("-file")
            || (command.program != "powershell" && !arguments.has("-command -commandwithargs"));
        let script = match (arguments.values("-encodedcommand").next(), arguments.rest) {
            (Some(encoded), _) => decoded(&encoded),
            (_, []) => command.stdin.clone(),
            (_, [only]) if only.text == "-" => command.stdin.clone(),
            // A script block has been walked where it stands.
            (_, [block, ..]) if block.dynamic && block.text.starts_with('{') => {
                return Outcome::default();
            }
            (_, words) if is_file => {
                self.line.effects.activities[index] = Activity::RunsCode;
                // It is a file of this folder, even if a program has its name.
                let mut words = words.to_vec();
                if !words[0].text.contains(['/', '\\']) && !words[0].dynamic {
                    words[0].text.insert_str(0, "./");
                }
                return self.run_script(index, &words, context);
            }
            (_, [script, ..]) if arguments.has("-commandwithargs") => Some(script.clone()),
            (_, words) => Some(joined(words)),
        };
        self.run_if_known(index, script, arguments, context)
    }

    pub fn start_cmd(
        &mut self,
        index: usize,
        command: &Invocation,
        arguments: &Arguments,
        context: &Context,
    ) -> Outcome {
        self.shell.dialect = Dialect::Cmd;
        let script = match arguments.rest {
            _ if !arguments.has("-c -k -r") => command.stdin.clone(),
            [line] => {
                let mut line = line.clone();
                if command.dialect == Dialect::Cmd || line.text.starts_with("\"\"") {
                    line.text = without_outer_quotes(&line.text);
                }
                Some(line)
            }
            words => Some(joined(&words.iter().map(quoted).collect::<Vec<_>>())),
        };
        self.run_if_known(index, script, arguments, context)
    }

    /// `Invoke-Expression`.
    pub fn start_expression(
        &mut self,
        index: usize,
        command: &Invocation,
        arguments: &Arguments,
        context: &Context,
    ) -> Outcome {
        let script = arguments.rest.first().or(command.stdin.as_ref());
        self.run_if_known(index, script.cloned(), arguments, context)
    }

    fn run_if_known(
        &mut self,
        index: usize,
        script: Option<Word>,
        arguments: &Arguments,
        context: &Context,
    ) -> Outcome {
        // The commands in a word that is all one expansion have been walked where it stands.
        let is_known = |it: &Word| !it.dynamic || !it.text.starts_with("$(");
        let Some(script) = script.filter(is_known) else {
            if !arguments.only_informs() {
                self.line.effects.activities[index] = Activity::RunsCode;
            }
            return Outcome::default();
        };
        let context = Context {
            stdin: None,
            ..context.clone()
        };
        self.run_line(index, &script, &context)
    }

    /// `Start-Process`, which joins its list of arguments with no quotes, or the `start` of `cmd`.
    pub fn start_process(
        &mut self,
        command: &Invocation,
        arguments: &Arguments,
        context: &Context,
    ) -> Outcome {
        self.shell.dialect = command.dialect;
        let mut words = arguments.rest.to_vec();
        if arguments.program.cmdlet.is_some() && !words.is_empty() {
            let line = joined(&words.split_off(1));
            words.extend(split_arguments(&line.text).into_iter().map(|text| {
                let dynamic = line.dynamic && text.contains('$');
                build!(Word { text, dynamic })
            }));
        }
        let context = Context {
            background: context.background || !arguments.has("-Wait -wait"),
            ..context.clone()
        };
        self.run(words, Vec::new(), &context)
    }

    /// The commands of these shells that change the shell, or whose output is plain from their words.
    pub fn windows_builtin(
        &mut self,
        command: &Invocation,
        arguments: &Arguments,
    ) -> Option<Outcome> {
        let program = arguments.program;
        let paths = || windows::operands(command, arguments);
        let output = match program.counterpart {
            _ if command.dialect == Dialect::Posix => return None,
            "cd" | "pushd" => {
                paths()
                    .iter()
                    .take(1)
                    .for_each(|to| self.change_folder(&to.text));
                None
            }
            "popd" => {
                self.change_folder("-");
                None
            }
            "pwd" => Some(here()),
            "echo" if !command.args.is_empty() => Some(joined(&command.args)),
            "cat" => match &paths()[..] {
                [file] => self.text_of(file).map(Rc::unwrap_or_clone),
                _ => None,
            },
            _ if program.cmdlet.is_none() => return None,
            _ if program.name == "Join-Path" => paths().into_iter().reduce(|a, b| inside(&a, &b)),
            _ if program.name == "Resolve-Path" => match &paths()[..] {
                [path] if !path.is_glob => Some(resolved(path)),
                _ => None,
            },
            _ if program.prints == Prints::Paths => Some(listing(command, arguments)),
            _ if program.prints == Prints::Input => command.stdin.clone(),
            _ if program.files == Files::Delete => {
                for path in paths() {
                    let path = path.text.to_ascii_uppercase();
                    let name = path
                        .strip_prefix("ENV:")
                        .map(|it| it.trim_start_matches('/'));
                    Rc::make_mut(&mut self.shell.exported).retain(|(it, _)| Some(&**it) != name);
                }
                None
            }
            _ => return None,
        };
        Some(Outcome {
            output: output.filter(|it| self.spend(it.text.len())).map(Rc::new),
            ..Outcome::default()
        })
    }

    /// Whether the last command, as a stage of a pipeline, lets the failure of an earlier stage through. A cmdlet does,
    /// unless it ends them early.
    pub fn hands_failure_on(&self) -> bool {
        self.line.commands.last().is_some_and(|last| {
            self.shell.dialect == Dialect::PowerShell
                && programs::find(&last.program).is_some_and(|it| it.cmdlet.is_some())
                && !Arguments::of(last).has("-First -Index")
        })
    }
}

fn here() -> Word {
    build!(Word {
        text: "$PWD".into(),
        dynamic: true
    })
}

fn resolved(path: &Word) -> Word {
    match is_rooted(&path.text) || path.text.starts_with('$') {
        true => path.clone(),
        false => inside(&here(), path),
    }
}

/// What `Get-ChildItem` hands on: a wildcard a line, and no text that is known.
fn listing(command: &Invocation, arguments: &Arguments) -> Word {
    let folders = arguments
        .words()
        .into_iter()
        .map(|it| as_path(it, command.dialect));
    let found = windows::found(folders.collect(), arguments);
    let is_known = found.iter().all(|it| !it.dynamic)
        && (arguments.has("-Filter -Include")
            || !arguments.has("-Directory -File -Hidden -Attributes"));
    let lines: Vec<&str> = found.iter().map(|it| it.text.as_str()).collect();
    build!(Word {
        text: if is_known {
            lines.join("\n")
        } else {
            format!("$({command})")
        },
        dynamic: true,
        is_glob: is_known,
    })
}

/// The script in `-EncodedCommand`: Base64 of UTF-16.
fn decoded(word: &Word) -> Option<Word> {
    let bytes = STANDARD.decode(word.text.trim()).ok()?;
    let units = bytes
        .as_chunks()
        .0
        .iter()
        .map(|pair| u16::from_le_bytes(*pair));
    let text: Result<String, _> = char::decode_utf16(units).collect();
    text.ok().map(Word::literal)
}

/// The word as a shell hands it to `cmd`.
fn quoted(word: &Word) -> Word {
    let mut word = word.clone();
    if word.text.is_empty() || (word.text.contains(char::is_whitespace) && !word.text.contains('"'))
    {
        word.text = format!("\"{}\"", word.text);
    }
    word
}

/// `cmd /c` drops the first and the last quote of a line that starts with one, unless they hold a program's path.
fn without_outer_quotes(line: &str) -> String {
    match line.strip_prefix('"').and_then(|it| it.rsplit_once('"')) {
        Some((path, _)) if is_windows_path(path) && without_ending(path).is_some() => {
            line.to_owned()
        }
        Some((inside, after)) => [inside, after].concat(),
        None => line.to_owned(),
    }
}
