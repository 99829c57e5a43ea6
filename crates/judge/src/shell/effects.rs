//! What one command does, and to which files.

use std::borrow::Cow;

use abide_core::build;
use abide_core::shell::{Activity, Dialect, Effects, FileUse, Invocation, UseKind, Word};

use super::arguments::{Arguments, Flag};
use super::limits::FOUND_LEVELS;
use super::scripts::{awk_only_prints, sed_only_prints};
use super::{paths, windows};
use crate::programs::{
    Files, NEVER_FLAGS, Program, Trait, When, Wraps, fits_any, listed, wildcard,
};

/// The text of a written file is sought among this many of the latest.
const MAX_REMEMBERED: usize = 256;

/// A program that is named by its path is the well-known one only in these folders.
const SYSTEM_FOLDERS: &str = "/bin /usr/bin /sbin /usr/sbin /usr/local/bin /opt/homebrew/bin";

/// And below these on Windows, in lower case and after the drive's letter.
const WINDOWS_FOLDERS: &[&str] = &[
    ":/program files/",
    ":/program files (x86)/",
    ":/windows/system32/",
];

/// Variables and `git -c` settings, in lower case, that change only how output looks.
const HARMLESS_SETTINGS: &str = "lc_* lang=* language=* tz=* term=* columns=* lines=* ifs=* ci=* no_color=* \
    force_color=* clicolor* grep_color* ls_colors=* time_style=* *pager= *pager=cat pager.*=false color.* \
    core.quotepath=* core.abbrev=* log.date=* diff.renames=* diff.noprefix=* git_optional_locks=* \
    git_terminal_prompt=*";

/// Variables that hold a path, and never a flag.
const PATH_VARIABLES: &[&str] = &["$HOME", "${HOME}", "$PWD", "${PWD}", "$TMPDIR"];

/// Whether `command` is known to leave the files of the working tree as they are, its redirects and the files that it
/// names aside.
pub fn keeps_tree(command: &Invocation) -> bool {
    Arguments::of(command).program.keeps_tree
}

/// Adds a command's activity and files to the line's.
pub(super) fn record(effects: &mut Effects, command: &Invocation, arguments: &Arguments) {
    let (index, folder) = (effects.activities.len(), arguments.folder(command));
    let own = (command.dialect != Dialect::Posix).then(|| windows::operands(command, arguments));
    let words = own
        .as_ref()
        .map_or_else(|| operands(arguments), |own| own.iter().collect());
    let mut uses = uses(arguments, &words);
    let writes = uses.iter().any(|(_, kind, _)| *kind != UseKind::Read);
    let activity = match activity(command, arguments) {
        Activity::Reads if writes => Activity::Writes,
        activity => activity,
    };
    effects.activities.push(activity);
    if arguments.only_informs() || arguments.is_dry_run() {
        uses.clear();
    }
    effects.unnamed_writes |= activity == Activity::Writes
        && (!writes || uses.is_empty() || arguments.program.is(Trait::FindExpression));
    let mut text = windows::text_written(command, arguments).filter(|_| uses.len() == 1);
    for (word, kind, sources) in uses {
        let word = windows::as_path(&word, command.dialect);
        let Some(path) = paths::file(&folder, &word) else {
            effects.unnamed_writes |= kind != UseKind::Read && activity == Activity::Writes;
            continue;
        };
        let from = sources
            .iter()
            .map(|source| paths::join(&folder, &source.text))
            .collect();
        let is_glob =
            word.is_glob || (arguments.levels[0].is(Trait::Pathspecs) && word.text.contains('*'));
        effects.files.push(build!(FileUse {
            path,
            is_glob,
            kind,
            from,
            named_by: Some(index),
            text: text.take()
        }));
    }
}

/// The text that the line has last written to `file`.
pub(super) fn text_of<'a>(effects: &'a Effects, folder: &str, file: &Word) -> Option<&'a Word> {
    let path = paths::file(folder, file)?;
    effects
        .files
        .iter()
        .rev()
        .take(MAX_REMEMBERED)
        .find(|it| it.kind == UseKind::Write && it.path == path)?
        .text
        .as_ref()
}

fn activity(command: &Invocation, arguments: &Arguments) -> Activity {
    let declared = declared(command, arguments);
    if !matches!(
        declared,
        Activity::Reads | Activity::Writes | Activity::Unknown
    ) {
        return declared;
    }
    let folder = command.path.text.rsplit_once('/').map(|(folder, _)| folder);
    if command.path.dynamic || folder.is_some_and(|folder| !is_system_folder(folder)) {
        return Activity::RunsCode;
    }
    let own = arguments
        .flags
        .iter()
        .filter(|flag| listed(arguments.levels[flag.level].setting_flags, &flag.name));
    let own = own.map(|flag| {
        flag.value
            .as_ref()
            .map(|value| value.text.clone())
            .unwrap_or_default()
    });
    let mut settings = command
        .assignments
        .iter()
        .map(|(name, value)| format!("{name}={}", value.text))
        .chain(own);
    let is_steered =
        settings.any(|setting| !fits_any(HARMLESS_SETTINGS, &setting.to_ascii_lowercase()));
    if is_steered && !arguments.program.is(Trait::Builtin) && arguments.program.cmdlet.is_none() {
        Activity::Unknown
    } else {
        declared
    }
}

fn is_system_folder(folder: &str) -> bool {
    let on_drive = || paths::join(folder, "-").to_ascii_lowercase();
    listed(SYSTEM_FOLDERS, folder)
        || (WINDOWS_FOLDERS.iter())
            .any(|it| on_drive().get(1..).is_some_and(|rest| rest.starts_with(it)))
}

/// What the program's entry says of these arguments.
pub(super) fn declared(command: &Invocation, arguments: &Arguments) -> Activity {
    let program = arguments.program;
    let only_flag = if let [only] = &command.args[..] {
        only.text.as_str()
    } else {
        ""
    };
    let asks_version = only_flag == "--version" || listed(program.version_flags, only_flag);
    let asks_help = command.args.last().is_some_and(|last| last.text == "--help")
        && command.args.len() == arguments.names.len()
        && arguments.has("--help")
        // `pytest --help` loads the project's plugins, and `rake --help` its tasks.
        && program.does != Activity::RunsCode;
    if (asks_version || asks_help)
        && arguments.levels[0].is_described
        && !arguments.levels[0].is(Trait::Local)
    {
        return Activity::Reads;
    }
    let case = arguments
        .levels
        .iter()
        .enumerate()
        .find_map(|(level, entry)| case_of(entry, level, arguments));
    let beyond = program
        .beyond
        .filter(|beyond| arguments.operands.len() > beyond.operands);
    let does = case
        .map(|case| case.does)
        .or(beyond.map(|beyond| beyond.does))
        .unwrap_or(program.does);
    if does != Activity::Reads {
        return does;
    }
    let runs_file = program.wraps == Wraps::Shell
        && !arguments.has("-c")
        && !(arguments.rest.is_empty() && command.stdin.is_some());
    if runs_file || has_active_script(arguments) {
        return Activity::RunsCode;
    }
    let may_be_flag = |word: &Word| {
        word.dynamic
            && word.text.starts_with(['$', '`', '-'])
            && !PATH_VARIABLES
                .iter()
                .chain(NEVER_FLAGS)
                .any(|it| word.text.starts_with(it))
    };
    let before_separator =
        &arguments.operands[..arguments.separator.unwrap_or(arguments.operands.len())];
    let hides_flag = before_separator
        .iter()
        .any(|operand| may_be_flag(operand.word))
        || arguments
            .flags
            .iter()
            .any(|flag| paths::is_dynamic(&flag.name));
    if hides_flag && program.has_risky_flags() {
        Activity::Unknown
    } else {
        Activity::Reads
    }
}

/// The first of an entry's `when` that applies.
fn case_of(program: &Program, level: usize, arguments: &Arguments) -> Option<&'static When> {
    let applies = |flag: &&Flag| !program.is(Trait::OwnFlags) || flag.level == level;
    let has = |entry: &str, activity: Activity| match entry.split_once('=') {
        _ if !entry.starts_with('-') => {
            let count = if activity == Activity::Reads {
                1
            } else {
                usize::MAX
            };
            arguments
                .operands
                .iter()
                .take(count)
                .any(|it| wildcard(entry, &it.word.text))
        }
        Some((name, values)) => arguments.flags.iter().filter(applies).any(|flag| {
            let value = flag.value.as_ref().filter(|_| flag.name == name);
            value.is_some_and(|value| {
                value.dynamic
                    || values
                        .split(',')
                        .any(|it| wildcard(it, &value.text.to_ascii_uppercase()))
            })
        }),
        None if activity == Activity::Reads => arguments
            .flags
            .iter()
            .filter(applies)
            .any(|flag| flag.name == entry),
        None => arguments
            .flags
            .iter()
            .filter(applies)
            .any(|flag| abbreviates(&flag.name, entry)),
    };
    program.when.iter().copied().find(|case| {
        case.given
            .split_ascii_whitespace()
            .any(|it| has(it, case.does))
    })
}

/// GNU programs and git take any unambiguous start of a long flag.
fn abbreviates(flag: &str, full: &str) -> bool {
    flag == full || (flag.len() > 2 && flag.starts_with("--") && full.starts_with(flag))
}

fn flags<'a>(arguments: &'a Arguments, names: &'static str) -> impl Iterator<Item = &'a Flag<'a>> {
    arguments.flags.iter().filter(move |flag| {
        names
            .split_ascii_whitespace()
            .any(|name| abbreviates(&flag.name, name))
    })
}

/// The operands, without the empty suffix of BSD's `sed -i ''`.
fn operands<'a>(arguments: &Arguments<'a>) -> Vec<&'a Word> {
    let mut words = arguments.words();
    if arguments.has(arguments.program.in_place_flags) {
        words.retain(|word| !word.text.is_empty());
    }
    words
}

/// Whether a script for `sed` or `awk` may do more than print.
fn has_active_script(arguments: &Arguments) -> bool {
    let only_prints = match arguments.program {
        program if program.is(Trait::SedScript) => sed_only_prints,
        program if program.is(Trait::AwkScript) => awk_only_prints,
        _ => return false,
    };
    let mut scripts: Vec<_> = arguments.values(arguments.program.script_flags).collect();
    if scripts.is_empty() {
        scripts.extend(operands(arguments).first().copied().map(Cow::Borrowed));
    }
    scripts.iter().any(|script| !only_prints(script))
}

/// Each file, what is done to it, and the files that are copied to it.
fn uses<'a>(arguments: &Arguments, words: &[&'a Word]) -> Vec<(Word, UseKind, Vec<&'a Word>)> {
    let (program, mut uses) = (arguments.program, Vec::new());
    let mut add = |words: &[&Word], kind: UseKind| {
        uses.extend(words.iter().map(|word| ((*word).clone(), kind, Vec::new())))
    };
    let read = if flags(arguments, program.in_place_flags).next().is_some() {
        UseKind::Write
    } else {
        UseKind::Read
    };
    let from = |start: usize| words.get(start..).unwrap_or_default();
    for (names, kind) in [
        (program.input_flags, UseKind::Read),
        (program.output_flags, UseKind::Write),
    ] {
        add(
            &flags(arguments, names)
                .filter_map(|flag| flag.value.as_deref())
                .collect::<Vec<_>>(),
            kind,
        );
    }
    match program.files {
        _ if arguments.has(program.inert_flags) && !arguments.has(program.active_flags) => {}
        Files::None if program.wraps == Wraps::Shell && !arguments.has("-c") => {
            add(arguments.rest.first().as_slice(), UseKind::Read);
        }
        Files::None => {}
        Files::Read => add(words, read),
        Files::ReadAfterScript => add(
            from(usize::from(!arguments.has(program.script_flags))),
            read,
        ),
        Files::Write => add(words, UseKind::Write),
        Files::Delete => add(words, UseKind::Delete),
        Files::InThenOut => {
            add(&words[..words.len().min(1)], UseKind::Read);
            add(from(1), UseKind::Write);
        }
        Files::Restore => {
            let is_plainly_path = words.len() == 1 && fits_any(". ./*", &words[0].text);
            add(
                from(arguments.separator.unwrap_or(usize::from(!is_plainly_path))),
                UseKind::Write,
            );
        }
        Files::Keyed => {
            for (key, kind) in [("if=", UseKind::Read), ("of=", UseKind::Write)] {
                let named = words
                    .iter()
                    .find_map(|word| Some((word.text.strip_prefix(key)?, word.dynamic)));
                named.into_iter().for_each(|(path, dynamic)| {
                    add(
                        &[&build!(Word {
                            text: path.into(),
                            dynamic
                        })],
                        kind,
                    )
                });
            }
        }
        Files::Copy | Files::Move | Files::Link => {
            let (target, sources) = match (
                arguments.values("--target-directory").next(),
                words.split_last(),
            ) {
                (Some(folder), _) => (Some(folder.into_owned()), words),
                (None, Some((last, sources))) if !sources.is_empty() => {
                    (Some((*last).clone()), sources)
                }
                _ => (None, &[][..]),
            };
            match program.files {
                Files::Copy => add(sources, UseKind::Read),
                Files::Move => add(sources, UseKind::Delete),
                _ => {}
            }
            uses.extend(target.map(|target| (target, UseKind::Write, sources.to_vec())));
        }
    }
    uses.extend(found_and_changed(arguments));
    uses.retain(|(word, ..)| !paths::is_stream(&word.text));
    uses
}

/// What `find` deletes or rewrites, if only names select it: wildcards for the first levels below each start.
fn found_and_changed<'a, 'w>(arguments: &Arguments<'a>) -> Vec<(Word, UseKind, Vec<&'w Word>)> {
    let is_plain = |flag: &Flag| match &*flag.name {
        "-type" => flag.value.as_ref().is_some_and(|value| value.text == "f"),
        name => listed("-name -delete -exec -print", name),
    };
    let kind = match &arguments.clauses[..] {
        _ if !arguments.program.is(Trait::FindExpression)
            || !arguments.flags.iter().all(is_plain) =>
        {
            return Vec::new();
        }
        [] if arguments.has("-delete") => UseKind::Delete,
        [[program, ..]] if program.text == "rm" => UseKind::Delete,
        [[program, rest @ ..]]
            if program.text == "sed" && rest.iter().any(|it| it.text.starts_with("-i")) =>
        {
            UseKind::Write
        }
        _ => return Vec::new(),
    };
    let (names, starts): (Vec<_>, _) = (arguments.values("-name").collect(), arguments.words());
    let name = match &names[..] {
        _ if starts
            .iter()
            .any(|start| start.dynamic || listed("! ( )", &start.text)) =>
        {
            return Vec::new();
        }
        [name] if !name.dynamic => name.text.as_str(),
        [] => "*",
        _ => return Vec::new(),
    };
    let wildcards = |start: &'a Word| {
        (0..FOUND_LEVELS).map(move |depth| {
            format!(
                "{}/{}{name}",
                start.text.trim_end_matches('/'),
                "*/".repeat(depth)
            )
        })
    };
    starts
        .into_iter()
        .flat_map(wildcards)
        .map(|text| {
            (
                build!(Word {
                    text,
                    is_glob: true
                }),
                kind,
                Vec::new(),
            )
        })
        .collect()
}
