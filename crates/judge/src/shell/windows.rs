//! What PowerShell and `cmd` mean by a command's words: which program, and which files.

use abide_core::build;
use abide_core::shell::{Dialect, Invocation, Word};
use abide_core::windows::{is_windows_path, without_ending};

use super::arguments::Arguments;
use super::limits::FOUND_LEVELS;
use crate::programs::{self, Files, Trait, listed};

/// Limit (shell): Folders, and filters, of one cmdlet that are looked into.
const MAX_FILTERED: usize = 16;

/// The dialect of a command that no shell is known to read, such as one in a rule. It is POSIX unless that is plainly wrong.
pub fn dialect_of(line: &str) -> Dialect {
    let mut words = line.split_ascii_whitespace();
    let first = words.next().unwrap_or_default();
    let name = first.to_ascii_lowercase();
    let is_cmdlet = programs::builtin(Dialect::PowerShell, &name).is_some_and(|entry| {
        let switches = entry.cmdlet.map_or("", |it| it.switches);
        let is_own = |word: &str| listed(switches, word) || word == "iex";
        entry.name.eq_ignore_ascii_case(first) || words.clone().any(is_own)
    });
    let has_switch = programs::builtin(Dialect::Cmd, &name).is_some_and(|entry| {
        let mut switches = words.filter_map(|word| word.strip_prefix('/'));
        switches.any(|it| {
            entry
                .usual(&format!("-{}", it.to_ascii_lowercase()))
                .is_some()
        })
    });
    if has_switch {
        Dialect::Cmd
    } else if is_cmdlet || name.starts_with("$env:") || names_windows_file(line) {
        Dialect::PowerShell
    } else {
        Dialect::Posix
    }
}

/// Whether a line of plain words has one such as `scripts\build.ps1`, whose backslash a POSIX shell would drop.
fn names_windows_file(line: &str) -> bool {
    let is_file = |word: &str| {
        let name = word.rsplit_once('\\').map_or("", |(_, name)| name);
        word.contains('.') && name.starts_with(char::is_alphanumeric)
    };
    line.contains('\\')
        && line.split(' ').all(looks_like_path)
        && !line.contains('$')
        && line.split(' ').any(is_file)
}

/// The name of the file at `path`.
pub(super) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The name by which the table knows the program at `path`: `git` for `C:/Git/cmd/Git.EXE`.
pub(super) fn program_name(path: &str, dialect: Dialect) -> String {
    let name = file_name(path);
    let stem = match dialect {
        Dialect::Posix => without_ending(name),
        // npm starts the programs of packages by such scripts.
        _ => without_ending(name)
            .or(name.strip_suffix(".ps1").filter(|_| name == path))
            .or(Some(name)),
    };
    let is_known = |stem: &String| {
        programs::find(stem).is_some_and(|it| stem.len() == name.len() || !it.is(Trait::Builtin))
    };
    let known = stem.map(str::to_ascii_lowercase).filter(is_known);
    known.unwrap_or_else(|| name.to_owned())
}

/// Gives a command's paths the `/` that rules have. Other words, such as regular expressions, keep their backslashes.
pub(super) fn turn_slashes(words: &mut [Word], dialect: Dialect) {
    for (at, word) in words.iter_mut().enumerate() {
        let is_path = match dialect {
            Dialect::Posix => at == 0 && is_windows_path(&word.text),
            _ => at == 0 || looks_like_path(&word.text),
        };
        if is_path && word.text.contains('\\') {
            word.text = word.text.replace('\\', "/");
        }
    }
}

fn looks_like_path(text: &str) -> bool {
    let is_plain = |c: char| c.is_alphanumeric() || r"\/._-~$:@*=".contains(c);
    is_windows_path(text)
        || [r".\", r"..\"].iter().any(|start| text.starts_with(start))
        || (!text.starts_with('\\') && text.chars().all(is_plain))
}

/// A word that is known to be a path. No name on Windows has a wildcard, so quotes do not make one plain.
pub(super) fn as_path(word: &Word, dialect: Dialect) -> Word {
    match dialect {
        Dialect::Posix => word.clone(),
        _ => build!(Word {
            text: word.text.replace('\\', "/"),
            dynamic: word.dynamic,
            is_glob: word.text.contains('*')
                || word.text.trim_start_matches(['\\', '/', '?']).contains('?'),
        }),
    }
}

/// The operands of a command as the files that it acts on, with what its filters and its input make of them.
pub(super) fn operands(command: &Invocation, arguments: &Arguments) -> Vec<Word> {
    let (program, words) = (arguments.program, arguments.words().into_iter());
    let mut files: Vec<Word> = words.map(|it| as_path(it, command.dialect)).collect();
    if program.is(Trait::Renames)
        && let [old, new] = &mut files[..]
        && let Some((folder, _)) = old
            .text
            .rsplit_once('/')
            .filter(|_| !new.text.contains('/'))
    {
        new.text = format!("{folder}/{}", new.text);
        new.dynamic |= old.dynamic;
    }
    if program.cmdlet.is_none() {
        return files;
    }
    let has_target = matches!(program.files, Files::Copy | Files::Move);
    let target = files.pop_if(|_| has_target);
    match (program.files, &command.stdin) {
        (Files::Write, _) => return made(files, arguments),
        (Files::Delete | Files::Move, Some(input))
            if files.is_empty() && (input.is_glob || !input.dynamic) =>
        {
            let path = |line: &str| as_path(&Word::literal(line), command.dialect);
            files.extend(
                input
                    .text
                    .lines()
                    .take(MAX_FILTERED * MAX_FILTERED)
                    .map(path),
            );
        }
        _ if arguments.has("-Filter -Include -Exclude") => files = found(files, arguments),
        _ => {}
    }
    files.extend(target);
    files
}

/// What `New-Item` makes. Like `mkdir`, it names no file when that is a folder.
fn made(paths: Vec<Word>, arguments: &Arguments) -> Vec<Word> {
    if (arguments.values("-ItemType -Type")).any(|kind| kind.text.starts_with(['d', 'D'])) {
        return Vec::new();
    }
    match arguments.values("-Name").next() {
        Some(name) => or_here(paths).iter().map(|it| inside(it, &name)).collect(),
        None => paths,
    }
}

fn or_here(paths: Vec<Word>) -> Vec<Word> {
    match paths.is_empty() {
        true => vec![Word::literal(".")],
        false => paths,
    }
}

pub(super) fn inside(folder: &Word, name: &Word) -> Word {
    let text = format!(
        "{}/{}",
        folder.text.trim_end_matches(['/', '\\']),
        name.text
    );
    let dynamic = folder.dynamic || name.dynamic;
    as_path(&build!(Word { text, dynamic }), Dialect::PowerShell)
}

/// Wildcards for what a cmdlet finds in `paths` by its filters. With `-Exclude`, only the run can tell.
pub(super) fn found(paths: Vec<Word>, arguments: &Arguments) -> Vec<Word> {
    let filters = arguments.values("-Filter -Include").take(MAX_FILTERED);
    let filters: Vec<String> = filters.map(|it| it.text.clone()).collect();
    if arguments.has("-Exclude") || arguments.values("-Filter -Include").any(|it| it.dynamic) {
        let text = "{}".to_owned();
        return vec![build!(Word {
            text,
            dynamic: true
        })];
    }
    let levels = match arguments.has("-Recurse --recursive") {
        true => FOUND_LEVELS,
        false => 1,
    };
    let mut all = Vec::new();
    for mut folder in or_here(paths).into_iter().take(MAX_FILTERED) {
        let mut names = filters.clone();
        if file_name(&folder.text).contains(['*', '?']) {
            let own = folder
                .text
                .split_off(folder.text.len() - file_name(&folder.text).len());
            folder.text.extend(folder.text.is_empty().then_some('.'));
            names.extend(names.is_empty().then_some(own));
        }
        names.extend(names.is_empty().then(|| "*".to_owned()));
        for (depth, name) in (0..levels).flat_map(|depth| names.iter().map(move |it| (depth, it))) {
            all.push(inside(&folder, &Word::literal("*/".repeat(depth) + name)));
        }
    }
    all
}

/// The whole new text of the file that a cmdlet writes, if the line spells that out.
pub(super) fn text_written(command: &Invocation, arguments: &Arguments) -> Option<Word> {
    let flags = arguments.program.cmdlet?.text;
    if flags.is_empty() || arguments.has("-Append") {
        return None;
    }
    let given = arguments
        .values(flags)
        .map(|it| it.into_owned())
        .reduce(|mut text, line| {
            text.text.extend(["\n", &line.text]);
            text.dynamic |= line.dynamic;
            text
        });
    given.or_else(|| command.stdin.clone())
}
