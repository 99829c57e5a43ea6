//! What one command does, and to which files.

use abide_core::build;
use abide_core::shell::{Activity, Effects, FileUse, Invocation, UseKind, Word};

use super::programs::{Files, Program, Trait, Wraps};
use super::reading::{Flag, Reading};
use super::{fits_any, listed, paths, wildcard};

/// The text of a written file is sought among this many of the latest.
const MAX_REMEMBERED: usize = 256;

/// Each level costs a walk of the disk. What `find` changes further down is seen at the end of the turn.
const FOUND_LEVELS: usize = 3;

/// A program that is named by its path is the well-known one only in these folders.
const SYSTEM_FOLDERS: &str = "/bin /usr/bin /sbin /usr/sbin /usr/local/bin /opt/homebrew/bin";

/// Variables and `git -c` settings, in lower case, that change only how output looks.
const HARMLESS_SETTINGS: &str = "lc_* lang=* language=* tz=* term=* columns=* lines=* ifs=* ci=* no_color=* \
    force_color=* clicolor* grep_color* ls_colors=* time_style=* *pager= *pager=cat pager.*=false color.* \
    core.quotepath=* core.abbrev=* log.date=* diff.renames=* diff.noprefix=* git_optional_locks=* \
    git_terminal_prompt=*";

/// Expansions that give a path or a revision, and never a flag.
const NEVER_FLAGS: &[&str] = &[
    "$HOME",
    "${HOME}",
    "$PWD",
    "${PWD}",
    "$TMPDIR",
    "$(pwd)",
    "$(which ",
    "$(command -v ",
    "$(dirname ",
    "$(realpath ",
    "$(find ",
    "$(git merge-base ",
    "$(git rev-parse ",
    "$(git rev-list ",
    "$(git describe",
    "$(git ls-files",
    "$(git branch --show-current)",
    "$(git diff --name-only",
];

/// Adds a command's activity and files to the line's.
pub(super) fn record(effects: &mut Effects, command: &Invocation, reading: &Reading) {
    let (index, folder) = (effects.activities.len(), reading.folder(command));
    let mut uses = uses(reading);
    let writes = uses.iter().any(|(_, kind, _)| *kind != UseKind::Read);
    let activity = match activity(command, reading) {
        Activity::Reads if writes => Activity::Writes,
        activity => activity,
    };
    effects.activities.push(activity);
    if reading.only_informs() || reading.is_dry_run() {
        uses.clear();
    }
    effects.unnamed_writes |=
        activity == Activity::Writes && (!writes || uses.is_empty() || reading.names[0] == "find");
    for (word, kind, sources) in uses {
        let Some(path) = paths::file(&folder, &word) else {
            effects.unnamed_writes |= kind != UseKind::Read && activity == Activity::Writes;
            continue;
        };
        let from = sources.iter().map(|source| paths::join(&folder, &source.text)).collect();
        let is_glob = word.is_glob || (reading.names[0] == "git" && word.text.contains('*'));
        effects.files.push(build!(FileUse { path, is_glob, kind, from, named_by: Some(index) }));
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

fn activity(command: &Invocation, reading: &Reading) -> Activity {
    let declared = declared(command, reading);
    if !matches!(declared, Activity::Reads | Activity::Writes | Activity::Unknown) {
        return declared;
    }
    let folder = command.path.text.rsplit_once('/').map(|(folder, _)| folder);
    if command.path.dynamic || folder.is_some_and(|folder| !listed(SYSTEM_FOLDERS, folder)) {
        return Activity::RunsCode;
    }
    let own = reading.flags.iter().filter(|flag| listed(reading.levels[flag.level].setting_flags, &flag.name));
    let own = own.map(|flag| flag.value.as_ref().map(|value| value.text.clone()).unwrap_or_default());
    let mut settings = command.assignments.iter().map(|(name, value)| format!("{name}={}", value.text)).chain(own);
    let is_steered = settings.any(|setting| !fits_any(HARMLESS_SETTINGS, &setting.to_ascii_lowercase()));
    if is_steered && !reading.program.is(Trait::Builtin) { Activity::Unknown } else { declared }
}

/// What the program's row says of these arguments.
pub(super) fn declared(command: &Invocation, reading: &Reading) -> Activity {
    let program = reading.program;
    let only_flag = if let [only] = &command.args[..] { only.text.as_str() } else { "" };
    let asks_version = only_flag == "--version" || listed(program.version_flags, only_flag);
    let asks_help = command.args.last().is_some_and(|last| last.text == "--help")
        && command.args.len() == reading.names.len()
        && reading.has("--help")
        // `pytest --help` loads the project's plugins, and `rake --help` its tasks.
        && program.does != Activity::RunsCode;
    if (asks_version || asks_help) && !reading.levels[0].names.is_empty() && !reading.levels[0].is(Trait::Local) {
        return Activity::Reads;
    }
    let turned = reading.levels.iter().enumerate().find_map(|(level, row)| turn(row, level, reading));
    let does = match (turned, program.beyond) {
        (Some(activity), _) => activity,
        (None, Some((most, activity))) if reading.operands.len() > most => activity,
        _ => program.does,
    };
    if does != Activity::Reads {
        return does;
    }
    let scripts = scripts(reading);
    let runs_file =
        program.wraps == Wraps::Shell && !reading.has("-c") && !(reading.rest.is_empty() && command.stdin.is_some());
    if runs_file || program.script_is_harmless.is_some_and(|is_harmless| scripts.iter().any(|it| !is_harmless(it))) {
        return Activity::RunsCode;
    }
    let may_be_flag = |word: &Word| {
        word.dynamic
            && word.text.starts_with(['$', '`', '-'])
            && !NEVER_FLAGS.iter().any(|it| word.text.starts_with(it))
    };
    let before_separator = &reading.operands[..reading.separator.unwrap_or(reading.operands.len())];
    let hides_flag = before_separator.iter().any(|operand| may_be_flag(operand.word))
        || reading.flags.iter().any(|flag| paths::is_dynamic(&flag.name));
    if hides_flag && program.has_risky_flags() { Activity::Unknown } else { Activity::Reads }
}

fn turn(row: &Program, level: usize, reading: &Reading) -> Option<Activity> {
    let applies = |flag: &&Flag| !row.is(Trait::OwnFlags) || flag.level == level;
    let has = |entry: &str, activity: Activity| match entry.split_once('=') {
        _ if !entry.starts_with('-') => {
            let count = if activity == Activity::Reads { 1 } else { usize::MAX };
            reading.operands.iter().take(count).any(|it| wildcard(entry, &it.word.text))
        }
        Some((name, values)) => reading.flags.iter().filter(applies).any(|flag| {
            let value = flag.value.as_ref().filter(|_| flag.name == name);
            value.is_some_and(|value| {
                value.dynamic || values.split(',').any(|it| wildcard(it, &value.text.to_ascii_uppercase()))
            })
        }),
        None if activity == Activity::Reads => reading.flags.iter().filter(applies).any(|flag| flag.name == entry),
        None => reading.flags.iter().filter(applies).any(|flag| abbreviates(&flag.name, entry)),
    };
    let found =
        row.turns.iter().find(|(entries, activity)| entries.split_ascii_whitespace().any(|it| has(it, *activity)));
    found.map(|(_, activity)| *activity)
}

/// GNU programs and git take any unambiguous start of a long flag.
fn abbreviates(flag: &str, full: &str) -> bool {
    flag == full || (flag.len() > 2 && flag.starts_with("--") && full.starts_with(flag))
}

fn flags<'a>(reading: &'a Reading, names: &'static str) -> impl Iterator<Item = &'a Flag<'a>> {
    reading.flags.iter().filter(move |flag| names.split_ascii_whitespace().any(|name| abbreviates(&flag.name, name)))
}

/// The operands, without the empty suffix of BSD's `sed -i ''`.
fn operands<'a>(reading: &Reading<'a>) -> Vec<&'a Word> {
    let mut words = reading.words();
    if reading.has(reading.program.in_place_flags) {
        words.retain(|word| !word.text.is_empty());
    }
    words
}

/// The programs of `sed` or `awk`.
fn scripts(reading: &Reading) -> Vec<Word> {
    let Files::ReadAfterScript(script_flags) = reading.program.files else { return Vec::new() };
    let mut scripts: Vec<Word> = reading.values(script_flags).map(|value| value.into_owned()).collect();
    if scripts.is_empty() {
        scripts.extend(operands(reading).first().copied().cloned());
    }
    scripts
}

/// Each file, what is done to it, and the files that are copied to it.
fn uses<'a>(reading: &Reading<'a>) -> Vec<(Word, UseKind, Vec<&'a Word>)> {
    let (program, words, mut uses) = (reading.program, operands(reading), Vec::new());
    let mut add =
        |words: &[&Word], kind: UseKind| uses.extend(words.iter().map(|word| ((*word).clone(), kind, Vec::new())));
    let read = if flags(reading, program.in_place_flags).next().is_some() { UseKind::Write } else { UseKind::Read };
    let from = |start: usize| words.get(start..).unwrap_or_default();
    for (names, kind) in [(program.input_flags, UseKind::Read), (program.output_flags, UseKind::Write)] {
        add(&flags(reading, names).filter_map(|flag| flag.value.as_deref()).collect::<Vec<_>>(), kind);
    }
    match program.files {
        _ if reading.has(program.inert_flags) && !reading.has(program.active_flags) => {}
        Files::None if program.wraps == Wraps::Shell && !reading.has("-c") => {
            add(reading.rest.first().as_slice(), UseKind::Read);
        }
        Files::None => {}
        Files::Read => add(&words, read),
        Files::ReadAfterScript(script_flags) => add(from(usize::from(!reading.has(script_flags))), read),
        Files::Write => add(&words, UseKind::Write),
        Files::Delete => add(&words, UseKind::Delete),
        Files::InThenOut => {
            add(&words[..words.len().min(1)], UseKind::Read);
            add(from(1), UseKind::Write);
        }
        Files::Restore => {
            let is_plainly_path = words.len() == 1 && fits_any(". ./*", &words[0].text);
            add(from(reading.separator.unwrap_or(usize::from(!is_plainly_path))), UseKind::Write);
        }
        Files::Keyed => {
            for (key, kind) in [("if=", UseKind::Read), ("of=", UseKind::Write)] {
                let named = words.iter().find_map(|word| Some((word.text.strip_prefix(key)?, word.dynamic)));
                named
                    .into_iter()
                    .for_each(|(path, dynamic)| add(&[&build!(Word { text: path.into(), dynamic })], kind));
            }
        }
        Files::Transfer(of_source) => {
            let (target, sources) = match (reading.values("--target-directory").next(), words.split_last()) {
                (Some(folder), _) => (Some(folder.into_owned()), &words[..]),
                (None, Some((last, sources))) if !sources.is_empty() => (Some((*last).clone()), sources),
                _ => (None, &[][..]),
            };
            of_source.into_iter().for_each(|kind| add(sources, kind));
            uses.extend(target.map(|target| (target, UseKind::Write, sources.to_vec())));
        }
    }
    uses.extend(found_and_changed(reading));
    uses.retain(|(word, ..)| !paths::is_stream(&word.text));
    uses
}

/// What `find` deletes or rewrites, if only names select it: wildcards for the first levels below each start.
fn found_and_changed<'a>(reading: &Reading<'a>) -> Vec<(Word, UseKind, Vec<&'a Word>)> {
    let is_plain = |flag: &Flag| match &*flag.name {
        "-type" => flag.value.as_ref().is_some_and(|value| value.text == "f"),
        name => listed("-name -delete -exec -print", name),
    };
    let kind = match &reading.clauses[..] {
        _ if reading.names[0] != "find" || !reading.flags.iter().all(is_plain) => return Vec::new(),
        [] if reading.has("-delete") => UseKind::Delete,
        [[program, ..]] if program.text == "rm" => UseKind::Delete,
        [[program, rest @ ..]] if program.text == "sed" && rest.iter().any(|it| it.text.starts_with("-i")) => {
            UseKind::Write
        }
        _ => return Vec::new(),
    };
    let (names, starts): (Vec<_>, _) = (reading.values("-name").collect(), reading.words());
    let name = match &names[..] {
        _ if starts.iter().any(|start| start.dynamic || listed("! ( )", &start.text)) => return Vec::new(),
        [name] if !name.dynamic => name.text.as_str(),
        [] => "*",
        _ => return Vec::new(),
    };
    let wildcards = |start: &'a Word| {
        (0..FOUND_LEVELS).map(move |depth| format!("{}/{}{name}", start.text.trim_end_matches('/'), "*/".repeat(depth)))
    };
    starts
        .into_iter()
        .flat_map(wildcards)
        .map(|text| (build!(Word { text, is_glob: true }), kind, Vec::new()))
        .collect()
}
