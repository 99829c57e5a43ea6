//! How far a banned pattern reaches: to other spellings, and into containers and scripts.
//!
//! A ban of what destroys data or acts on the outside world is *grave*: it is about the deed, however that is done.
//! Any other ban is about the way of doing something, and leaves alone the other ways that its rule names.

use abide_core::Rule;
use abide_core::check::{CommandCheck, NamedAction};
use abide_core::shell::{Activity, Invocation, ShellLine};
use abide_core::windows::without_ending;

use super::arguments::Arguments;
use super::pattern::CommandPattern;
use super::walk::parse_shell;
use crate::programs::{
    self, COUNTERPARTS, DIRECT_WORDS, ELSEWHERE_WORDS, EVERYDAY_WORDS, GRAVE_WORDS, Job, Prints,
    Program, SYSTEM_WORDS, Trait, VARIANTS,
};

pub(super) fn is_grave(pattern: &CommandPattern) -> bool {
    let line = pattern.line();
    let (Some(command), Some(activity)) = (line.commands.last(), line.effects.activities.last())
    else {
        return false;
    };
    match activity {
        Activity::Reads | Activity::Writes => false,
        // A program alone is a choice of tool.
        Activity::Push | Activity::Send | Activity::ChangesElsewhere
            if !command.args.is_empty() =>
        {
            true
        }
        _ => {
            let arguments = Arguments::of(command);
            let flags = arguments.flags.iter().map(|flag| &*flag.name);
            let typed = command.args.iter().map(|word| word.text.as_str());
            let mut words = arguments.names.iter().copied().chain(flags).chain(typed);
            !arguments.program.is(Trait::Packages) && words.any(has_grave_word)
        }
    }
}

fn has_grave_word(text: &str) -> bool {
    words(text).any(|word| is_among(GRAVE_WORDS, word))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
}

fn is_among(list: &[&str], word: &str) -> bool {
    list.iter().any(|entry| entry.eq_ignore_ascii_case(word))
}

/// The rule's quote, and what it says to do instead.
fn sentences(rule: &Rule) -> impl Iterator<Item = &str> {
    std::iter::once(rule.text.as_str()).chain(rule.fix.as_deref())
}

/// The code spans of those.
fn spans(rule: &Rule) -> impl Iterator<Item = &str> {
    sentences(rule).flat_map(|text| text.split('`').skip(1).step_by(2))
}

/// Each group's other starts, with the rest of `pattern`, and whether the pattern's own is the group's first.
fn alternatives(pattern: &str, groups: &[&'static str]) -> Vec<(&'static str, String, bool)> {
    let mut found = Vec::new();
    let program = pattern.split(' ').next().unwrap_or(pattern);
    for group in groups.iter().filter(|group| group.contains(program)) {
        for (at, start) in group.split(" | ").enumerate() {
            let rest = pattern.strip_prefix(start);
            let Some(rest) = rest.filter(|rest| rest.is_empty() || rest.starts_with(' ')) else {
                continue;
            };
            let others = group.split(" | ").filter(|other| *other != start);
            found.extend(others.map(|other| (other, format!("{other}{rest}"), at == 0)));
        }
    }
    found
}

/// The other ways to write the very same command: `docker-compose up` for `docker compose up`.
pub(crate) fn spellings(pattern: &str) -> impl Iterator<Item = String> + use<> {
    alternatives(pattern, VARIANTS)
        .into_iter()
        .map(|(_, other, _)| other)
}

/// The patterns that plainly do what the one `written` does, but for those of a program that the rule names itself.
pub(super) fn equals(rule: &Rule, written: &str, pattern: &CommandPattern) -> Vec<String> {
    let (mut others, counterparts) = (
        alternatives(written, VARIANTS),
        alternatives(written, COUNTERPARTS),
    );
    if (!others.is_empty() || !counterparts.is_empty()) && is_grave(pattern) {
        others.extend(counterparts);
    } else {
        others.retain(|(.., is_usual)| *is_usual);
    }
    let is_named = |start: &str| {
        let is_part = |c: char| c.is_alphanumeric() || c == '-';
        let program = start
            .split(' ')
            .next()
            .filter(|it| written.split(' ').next() != Some(it));
        sentences(rule).any(|text| match program {
            Some(program) => text
                .split(|c| !is_part(c))
                .any(|word| word.eq_ignore_ascii_case(program)),
            None => text.contains(start),
        })
    };
    others
        .into_iter()
        .filter(|(start, ..)| !is_named(start))
        .map(|(_, other, _)| other)
        .collect()
}

/// Whether the rule keeps `pattern` only off this machine: "never run `pytest` here; use the container".
pub(super) fn spares_elsewhere(
    rule: &Rule,
    check: &CommandCheck,
    pattern: &CommandPattern,
) -> bool {
    let is_offered = |span: &str| {
        let line = parse_shell(span, &[]);
        !check.commands.iter().any(|banned| banned == span)
            && pattern
                .find(&line)
                .any(|index| line.commands[index].elsewhere)
    };
    let is_runner = |word: &str| {
        is_among(ELSEWHERE_WORDS, word)
            || programs::find(&word.to_lowercase()).is_some_and(starts_elsewhere)
    };
    let mut said = sentences(rule)
        .chain(check.unless.iter().map(String::as_str))
        .flat_map(words);
    check.places.is_empty()
        && !pattern.line().commands.iter().any(|it| it.elsewhere)
        && (spans(rule).any(is_offered) || (!is_grave(pattern) && said.any(is_runner)))
}

/// Whether `command` only does the work of the banned program, and the rule leaves it alone: "use `Remove-Item`, not `rm`".
pub(super) fn spares_counterpart(
    rule: &Rule,
    pattern: &CommandPattern,
    command: &Invocation,
) -> bool {
    let (banned, typed) = (pattern.program(), &command.path.text);
    let is_other = !typed.eq_ignore_ascii_case(banned)
        && programs::find(&command.program).is_some_and(|it| it.counterpart == banned);
    let is_named = |span: &str| {
        let first = span.split(' ').next().unwrap_or(span);
        is_among(&[typed, &command.program], first)
    };
    let is_whole = matches!(&pattern.line().commands[..], [only] if only.args.is_empty());
    let mut said = sentences(rule).flat_map(words);
    // "Use `curl.exe`, not `curl`", which is an alias there.
    let has_ending = |it: &Invocation| without_ending(&it.path.text).is_some();
    let is_offered = has_ending(command)
        && !pattern.line().commands.iter().any(has_ending)
        && spans(rule).any(|span| {
            span.split(' ')
                .next()
                .is_some_and(|it| it.eq_ignore_ascii_case(typed))
        });
    is_offered
        || (is_other
            && (spans(rule).any(is_named)
                || sentences(rule).any(|text| text.contains(&command.program))
                || (is_whole && said.any(|word| is_among(SYSTEM_WORDS, word)))))
}

/// Whether `pattern` bans a whole program, and the command at `index` is only the shell's way to quote a long text:
/// `"$(cat <<EOF ...)"`.
pub(super) fn only_quotes(pattern: &CommandPattern, line: &ShellLine, index: usize) -> bool {
    let command = &line.commands[index];
    command.substituted
        && command.stdin.is_some()
        && command.args.iter().all(|word| word.text == "-")
        && programs::prints(&command.program) == Prints::Files
        && !line
            .effects
            .files
            .iter()
            .any(|it| it.fed_by.last() == Some(&index))
        && matches!(&pattern.line().commands[..], [only] if only.args.is_empty())
}

fn starts_elsewhere(program: &Program) -> bool {
    program.is(Trait::Elsewhere) || program.sub.iter().any(starts_elsewhere)
}

/// Whether a check has a ban that counts inside scripts.
pub(super) fn looks_inside(check: &CommandCheck) -> bool {
    let is_grave = |pattern: &String| CommandPattern::new(pattern).is_ok_and(|it| is_grave(&it));
    check.chains.is_empty()
        && (check.actions.iter().any(counts_inside) || check.commands.iter().any(is_grave))
}

/// Scripts clear their own output and fetch their own tools all day.
pub(super) fn counts_inside(action: &NamedAction) -> bool {
    !matches!(
        action,
        NamedAction::DeleteFiles | NamedAction::AddDependency
    )
}

/// Whether the name of the script that `command` starts says that it tests, checks or builds, and nothing worse.
pub(super) fn is_everyday(command: &Invocation) -> bool {
    let operands = Arguments::of(command).words();
    let file = command
        .path
        .text
        .contains(['/', '.'])
        .then_some(command.program.as_str());
    let mut names = file
        .into_iter()
        .chain(operands.iter().map(|it| it.text.as_str()));
    let has_job = |name: &str| {
        [
            Job::Test,
            Job::Lint,
            Job::Format,
            Job::Typecheck,
            Job::Build,
        ]
        .iter()
        .any(|job| job.is_done_by(name))
            || words(name).any(|word| is_among(EVERYDAY_WORDS, word))
    };
    names.clone().any(has_job) && !names.any(has_grave_word)
}

/// The scripts of `line` into which bans look, each with the index of the command that starts it.
pub(super) fn scripts(line: &ShellLine) -> impl Iterator<Item = (usize, &ShellLine)> {
    let commands = line.commands.iter().enumerate();
    commands
        .filter_map(|(at, it)| Some((at, &it.script.as_ref().filter(|_| !is_everyday(it))?.line)))
}

/// Whether the rule leaves the script at `index` alone: it is about typing a command, or it names the script itself.
pub(super) fn spares_script(rule: &Rule, line: &ShellLine, index: usize) -> bool {
    let names_it = |span: &str| {
        span.contains([' ', '/', '.'])
            && CommandPattern::new(span).is_ok_and(|it| it.matches(line, index))
    };
    sentences(rule)
        .flat_map(words)
        .any(|word| is_among(DIRECT_WORDS, word))
        || spans(rule).any(names_it)
}

/// Whether the command at `index` of a script runs whatever the script is asked to do.
pub(super) fn always_runs(script: &ShellLine, index: usize) -> bool {
    let command = &script.commands[index];
    let is_test = |at: &usize| matches!(script.commands[*at].program.as_str(), "test" | "[" | "[[");
    !command.conditional && !command.after.iter().any(is_test)
}
