//! What a command does its action to: files, packages or other names.

use abide_core::Subject;

use crate::programs::{Action, Files, Trait, fits_any, listed, wildcard};
use crate::shell::arguments::{Arguments, Operand};
use crate::shell::pattern::Candidate;
use crate::shell::{paths, windows};

/// The operands after those that `pattern` itself has.
fn own_operands<'a>(arguments: &'a Arguments<'a>, pattern: &str) -> &'a [Operand<'a>] {
    let last = pattern.rsplit(' ').next().unwrap_or_default();
    let at = arguments
        .operands
        .iter()
        .position(|it| wildcard(last, &it.word.text));
    let of_pattern = || {
        let is_own = |it: &&Operand| listed(pattern, &it.word.text);
        arguments.operands.iter().take_while(is_own).count()
    };
    &arguments.operands[at.map_or_else(of_pattern, |at| at + 1)..]
}

pub(super) fn names(arguments: &Arguments, pattern: &str) -> Vec<String> {
    let operands = own_operands(arguments, pattern).iter();
    operands
        .filter(|it| !it.word.dynamic)
        .map(|it| it.word.text.clone())
        .collect()
}

/// Without their versions and extras.
pub(super) fn packages(action: &Action, arguments: &Arguments, pattern: &str) -> Vec<String> {
    let is_package = |it: &&Operand| {
        let is_value = it
            .follows
            .is_some_and(|flag| !listed(action.switches, &arguments.flags[flag].name));
        !is_value && !it.word.dynamic && !fits_any(action.spared, &it.word.text)
    };
    let name = |it: &Operand| {
        let text = it.word.text.as_str();
        let text = ["npm:", "jsr:", "dev:"]
            .iter()
            .find_map(|it| text.strip_prefix(it))
            .unwrap_or(text);
        let ends = |(at, c): &(usize, char)| {
            *at > 0 && ("@=<>~^![ ".contains(*c) || (*c == ':' && !text.contains("://")))
        };
        text[..text
            .char_indices()
            .find(ends)
            .map_or(text.len(), |(at, _)| at)]
            .to_owned()
    };
    let names = own_operands(arguments, pattern)
        .iter()
        .filter(is_package)
        .map(name);
    names
        .filter(|it| !it.is_empty() && !fits_any(action.spared, it))
        .collect()
}

/// The paths of the manifests called `names`. `None` in a scratch folder, which is no part of the project.
pub(super) fn manifests(folder: &str, names: &str) -> Option<Vec<String>> {
    let all = names.split(' ').map(|name| paths::join(folder, name));
    (!paths::is_within(folder, "/tmp")).then(|| all.collect())
}

/// The paths that the command at `index` names; `.` for the repository's root.
pub(super) fn files(subject: &Subject, candidate: &Candidate, index: usize) -> Vec<String> {
    let (command, arguments) = (&candidate.line.commands[index], &candidate.arguments[index]);
    let operands = windows::operands(command, arguments).into_iter();
    let mut words: Vec<String> = operands.map(|it| it.text).collect();
    match arguments.program.files {
        Files::Copy => drop(words.drain(..words.len().saturating_sub(1))),
        Files::Restore => {
            drop(words.drain(..arguments.separator.unwrap_or(usize::from(words.len() > 1))))
        }
        _ => {}
    }
    if words.iter().any(|word| listed("{} $@", word)) {
        let is_finder =
            |at: &usize| *at < index && candidate.arguments[*at].program.is(Trait::FindExpression);
        let mut sources = candidate
            .wrappers(index)
            .chain(command.fed_by.iter().copied());
        if let Some(finder) = sources.find(is_finder) {
            return files(subject, candidate, finder);
        }
    }
    if words.is_empty() {
        words.push(".".into());
    }
    let names: Vec<_> = arguments.values("-name -iname").collect();
    if arguments.program.is(Trait::FindExpression) && !names.is_empty() && !arguments.has("-not") {
        // Among the operands of `find` are the brackets of its expression.
        let starts = words.iter().filter(|word| !listed("( )", word));
        let below = |start: &String| {
            Vec::from_iter(names.iter().map(|name| format!("{start}/{}", name.text)))
        };
        words = starts.flat_map(below).collect();
    }
    let folder = arguments.folder_in(subject, command);
    let place = |word: &String| {
        let path = paths::join(&folder, word);
        let root = subject
            .root
            .as_deref()
            .filter(|root| paths::is_within(&path, root));
        match root.map_or(path.as_str(), |root| {
            path[root.len()..].trim_start_matches('/')
        }) {
            "" => ".".to_owned(),
            path => path.to_owned(),
        }
    };
    words.iter().map(place).collect()
}

/// Those of its files that somebody might miss.
pub(super) fn deleted(
    action: &Action,
    subject: &Subject,
    candidate: &Candidate,
    index: usize,
) -> Vec<String> {
    let makes_scratch = candidate
        .line
        .commands
        .iter()
        .any(|it| it.program == "mktemp");
    let is_scratch = |path: &str| {
        path.starts_with('$') && (makes_scratch || fits_any("$*tmp* $*temp*", &path.to_lowercase()))
    };
    let mut found = files(subject, candidate, index);
    found.retain(|path| !is_disposable(action, path) && !is_scratch(path));
    found
}

pub(in crate::shell) fn is_disposable(action: &Action, path: &str) -> bool {
    // Outside the repository, a folder far above that is called `build` or `tmp` says nothing.
    let depth = if paths::is_rooted(path) {
        1
    } else {
        usize::MAX
    };
    let is_spared = |part: &str| fits_any(action.spared, part);
    path != "/tmp" && (is_spared(path) || path.rsplit('/').take(depth).any(is_spared))
}
