//! Commands that may not be run, or only in one way.

use abide_core::check::CommandCheck;
use abide_core::{Check, build};
use abide_judge::programs;

use super::ban::Thing;
use super::{Context, Draft, invocation};
use crate::readers::offline::grammar::Tag::*;
use crate::readers::offline::grammar::{Clause, Force, Place, Term, Terms};
use crate::readers::offline::knowledge::actions::{ACTIONS, HABITS};
use crate::readers::offline::knowledge::constructs::opens_code;
use crate::readers::offline::knowledge::tools;

/// Whether `code` reads as a shell command with nothing else to show it.
pub(crate) fn is_command(code: &str) -> bool {
    let mut words = code.trim_start_matches("$ ").split_whitespace().skip_while(|word| is_assignment(word)).peekable();
    let Some(program) = words.next() else { return false };
    let is_task = ["script/", "scripts/"].iter().any(|folder| program.starts_with(folder))
        && program.contains('-')
        && !program.contains(['.', '*']);
    let is_script = is_task
        || program.starts_with("./")
        || program.starts_with("bin/")
        || program.ends_with(".sh") && words.peek().is_some();
    let is_known = tools::is_program(program) || abide_judge::knows_program(program);
    match words.peek() {
        _ if program.contains('(') || code.contains(" = ") => false,
        Some(next) => {
            is_script
                || is_known && !next.starts_with(['(', '{']) && !next.contains('(')
                || next.starts_with("--") && !program.starts_with(['-', '/', '#'])
        }
        None => is_script && !program.ends_with('/') || tools::is_bare_program(program),
    }
}

fn is_assignment(word: &str) -> bool {
    word.split_once('=')
        .is_some_and(|(name, _)| !name.is_empty() && name.chars().all(|c| c.is_ascii_uppercase() || c == '_'))
}

pub(super) fn ban(thing: &Thing<'_, '_>) -> Option<Vec<Draft>> {
    // A command is judged wherever it is run, so a ban for some files or one folder cannot be exact.
    let is_in_shell = (thing.place.names.is_empty() || thing.clause.cure.has(Run))
        && thing.place.paths.is_empty()
        && (thing.place.tests.is_none() || !thing.clause.cure.is_empty());
    if !is_in_shell
        || thing.place.source
        || !thing.place.regions.is_empty()
        || !thing.context.setting.place.paths.is_empty()
    {
        return None;
    }
    let terms = thing.terms;
    if let Some(commands) = invocation::read(terms) {
        return Some(vec![draft(format!("no {}", commands.first()?), commands, Vec::new())]);
    }
    // "We use `pnpm`. Do not use any other."
    if terms.says("other another") && terms.are_all_or(Use | Command, "other another") {
        return thing.cures().find_map(rivals).map(|draft| vec![draft]);
    }
    if let Some(action) = ACTIONS.find(thing.terms, Use | Run | Command) {
        let (commands, mut unless) = action.meaning.patterns();
        unless.extend(commands.iter().flat_map(|command| spared(command, thing)));
        return Some(vec![draft(format!("no {}", action.id), commands, unless)]);
    }
    let spans: Vec<&Term<'_>> = terms.iter().filter(|term| term.is(Span)).collect();
    // "Never `kill -9` a process".
    let is_its_object = |term: &Term<'_>| {
        matches!(terms, [force, code, ..] if force.is(Pivot) && code.is(Span) && is_command(code.text)
            && tools::purposes(code.text).any(|words| term.says(words)))
    };
    let is_plain = terms.iter().all(|term| {
        let words = Use | Run | Command | Span | With | Without | To | And | Add | Commit | Push;
        [*term].are_all_or(words, "full whole entire argument git")
            || term.is(In) && terms.last().is_some_and(|it| it.is(Command))
            || is_its_object(term)
    });
    let (commands, mut unless) = match spans[..] {
        _ if !is_plain => return None,
        [span] if span.text.starts_with('-') => (flag(span.text, thing)?, Vec::new()),
        [span] if !terms.has(Add | Commit | Push | To) && (!terms.has(With) || terms.says("any")) => {
            (lines(span, thing)?, Vec::new())
        }
        [first, ref rest @ ..] if !rest.is_empty() => with_flags(first, rest, terms)?,
        _ => return None,
    };
    for command in &commands {
        let spared = spared(command, thing);
        if terms.has(Directly)
            && spared.is_empty()
            && command != "git"
            && !command.contains(' ')
            && !thing.cures().any(is_command)
        {
            unless.extend(programs::runners().iter().map(|runner| format!("{runner} {command}")));
        }
        if terms.says("full whole entire") || terms.has(Without) && terms.says("argument") {
            unless.push(format!("{command} *"));
        } else if terms.has(Without) && spans.len() == 1 {
            return None;
        }
        unless.extend(spared);
    }
    Some(vec![draft(format!("no {}", commands.first()?), commands, unless)])
}

pub(super) fn draft(name: String, commands: Vec<String>, unless: Vec<String>) -> Draft {
    Draft::new(name, Check::Command(build!(CommandCheck { commands, unless })), Place::default())
}

/// The patterns for a span or a block of commands.
fn lines(span: &Term<'_>, thing: &Thing<'_, '_>) -> Option<Vec<String>> {
    let is_said = thing.terms.says("run execute launch")
        || thing.terms.iter().any(|term| term.is(Command) && !term.is_participle() && !term.says("option target task"));
    let has_company = || {
        thing
            .cures()
            .chain(thing.clause.terms.texts(Span))
            .any(|code| is_command(code) || code != span.text && tools::is_program(code))
    };
    let is_shell_setting =
        is_assignment(span.text) && (span.text.starts_with("HUSKY") || span.text.starts_with("SKIP"));
    if is_shell_setting && !span.text.contains(' ') {
        let setting = span.text.split(['.', '…', '<']).next()?;
        let value = if setting.ends_with('=') { "*" } else { "" };
        return Some(["commit", "push"].map(|deed| format!("{setting}{value} git {deed}")).into());
    }
    if let Some(program) = owner(span.text, thing) {
        return Some(vec![format!("{program} {}", pattern(span.text)?)]);
    }
    let is_task = span.text.chars().all(|c| c.is_ascii_lowercase() || c == ':') && thing.terms.has(Run);
    if is_task && thing.terms.says("target") {
        return Some(vec![format!("make {}", span.text)]);
    }
    if is_said && ["dev", "build", "start", "lint"].contains(&span.text) || is_task && thing.terms.says("script") {
        let runners = ["npm run", "pnpm", "pnpm run", "yarn", "yarn run", "bun run"];
        return Some(runners.map(|runner| format!("{runner} {}", span.text)).into());
    }
    let is_meant = |line: &str| {
        let program = line.split(' ').next().unwrap_or(line);
        let is_spelled = program.chars().all(|c| c.is_ascii_alphanumeric() || "./_-".contains(c));
        let is_ambiguous = tools::is_program(line)
            && (has_company()
                || line == "cat"
                || !tools::is_english(line)
                    && !crate::readers::offline::knowledge::packages::is_package(line)
                    && thing.terms.has(Use | Run));
        // Two plain words that no language has are a program and its subcommand.
        let is_subcommand = line.split_once(' ').is_some_and(|(_, rest)| rest.chars().all(|c| c.is_ascii_lowercase()))
            && program.chars().all(|c| c.is_ascii_lowercase())
            && !opens_code(program)
            && thing.terms.has(Use);
        is_command(line)
            || is_subcommand
            || is_spelled
                && (is_said
                    || is_ambiguous
                    || line.contains(' ') && !line.contains(['(', '=', '{', ';']) && has_company())
    };
    let lines = span.text.lines().map(str::trim).filter(|line| !line.is_empty());
    let is_annotated = lines.clone().any(|line| line.starts_with('#')) || span.text.len() > 600;
    lines.map(|line| pattern(line).filter(|_| is_meant(line) && !is_annotated)).collect()
}

/// The program of a subcommand that stands alone: "`terraform apply` or `destroy`".
fn owner<'a>(code: &str, thing: &Thing<'_, 'a>) -> Option<&'a str> {
    code.split(' ').next().filter(|word| tools::is_subcommand(word) || word.starts_with("db:"))?;
    let earlier = thing.clause.terms.texts(Span).into_iter().take_while(|other| *other != code);
    let sibling = earlier.filter(|other| other.contains(' ') && is_command(other)).last();
    let command = sibling.or_else(|| thing.cures().find(|cure| tools::is_bare_program(cure) || *cure == "git"))?;
    let mut words = command.split(' ');
    words.next().filter(|_| words.next().is_none_or(|it| tools::is_subcommand(it) || it.contains(':')))
}

/// A command without what only stands for its arguments: `<branch>`, `...`, a comment.
pub(super) fn pattern(line: &str) -> Option<String> {
    let line = line.trim_start_matches("$ ").split(" #").next()?;
    let is_placeholder =
        |word: &&str| word.starts_with(['<', '[', '…']) && word.len() > 1 || word.trim_matches('"') == "...";
    let words: Vec<&str> = line.split_whitespace().filter(|word| !is_placeholder(word)).collect();
    let is_simple = !words.iter().any(|word| word.contains(['&', ';', '>', '<', '$', '(', '\\']) || *word == "||");
    let is_quoted_well = ['"', '\''].iter().all(|quote| line.matches(*quote).count().is_multiple_of(2));
    (is_simple
        && is_quoted_well
        && !words.is_empty()
        && !words[0].starts_with(['-', '|'])
        && words.last() != Some(&"|"))
    .then(|| words.join(" "))
}

/// The commands for a flag that stands alone.
fn flag(flag: &str, thing: &Thing<'_, '_>) -> Option<Vec<String>> {
    let subcommand = thing
        .terms
        .iter()
        .find(|term| term.is(Commit | Push))
        .map(|it| if it.is(Push) { "git push" } else { "git commit" });
    let is_lease = || thing.cures().any(|cure| cure.contains("--force-with-lease")).then_some("git push");
    let sibling = || {
        let command = thing.clause.terms.texts(Span).into_iter().find(|code| is_command(code))?;
        command.split(" -").next()
    };
    if let Some(command) = subcommand.or_else(is_lease) {
        return Some(vec![format!("{command} {flag}")]);
    }
    match Some(programs::commands_named_by(flag)).filter(|commands| !commands.is_empty()) {
        Some(commands) => Some(commands.iter().map(|it| it.to_string()).collect()),
        None if thing.terms.has(With | To | Without) && !thing.terms.has(Run) => None,
        None => match sibling() {
            Some(command) => Some(vec![format!("{command} {flag}")]),
            None if thing.terms.says("git")
                || thing.context.setting.domain == crate::readers::offline::reading::Domain::Commits
                    && flag.starts_with("--") =>
            {
                Some(vec![format!("git {flag}")])
            }
            None => (flag.starts_with("--") && flag != "--force").then(|| vec![format!("* {flag}")]),
        },
    }
}

/// "`X` with `--flag`", "`--flag` to `X`", "`X` without `--flag`".
fn with_flags(first: &Term<'_>, rest: &[&Term<'_>], terms: &[Term<'_>]) -> Option<(Vec<String>, Vec<String>)> {
    let all = || std::iter::once(first).chain(rest.iter().copied()).map(|term| term.text);
    let (flags, commands): (Vec<&str>, Vec<&str>) =
        all().partition(|code| code.starts_with('-') || is_assignment(code) || programs::runners().contains(code));
    if flags.is_empty()
        || !terms.has(With | Without | To)
        || !commands.iter().all(|it| is_command(it) || tools::is_program(it) || terms.has(Run))
    {
        return None;
    }
    let commands: Vec<String> = commands.into_iter().map(pattern).collect::<Option<_>>()?;
    let join = |command: &String, flag: &str| {
        if flag.starts_with('-') { format!("{command} {flag}") } else { format!("{flag} {command}") }
    };
    let flagged = commands.iter().flat_map(|command| flags.iter().map(move |flag| join(command, flag))).collect();
    Some(if terms.has(Without) { (commands, flagged) } else { (flagged, Vec::new()) })
}

/// The cures that are a form of `command`, or wrap it.
fn spared(command: &str, thing: &Thing<'_, '_>) -> Vec<String> {
    let words: Vec<&str> = command.split(' ').collect();
    let spare = |cure: &str| {
        let cure = pattern(cure).or_else(|| cure.starts_with("--").then(|| cure.to_owned()))?;
        let own: Vec<&str> = cure.split(' ').collect();
        match () {
            () if programs::runners().contains(&cure.as_str()) && !cure.starts_with(words[0]) && cure != "yarn" => {
                Some(format!("{cure} {command}"))
            }
            () if cure.starts_with("--") => {
                Some(format!("{} {cure}", command.split(" -").next()?)).filter(|_| !command.contains(" -"))
            }
            () if own[0] != words[0] => own.iter().position(|word| *word == words[0]).map(|at| own[..=at].join(" ")),
            () => (own.len() > words.len() && words.iter().all(|word| own.contains(word)))
                .then(|| generalized(&own, words.len())),
        }
    };
    thing.cures().filter_map(spare).collect()
}

/// A cure's own flags matter; the file or name in its example does not.
fn generalized(cure: &[&str], banned: usize) -> String {
    let extra = &cure[banned..];
    let flags: Vec<&str> = extra.iter().filter(|word| word.starts_with('-') && **word != "--").copied().collect();
    let extra = match () {
        () if !flags.is_empty() => flags,
        () if banned == 1 && !extra[0].contains(['/', '.']) => vec![extra[0]],
        () => vec!["*"],
    };
    [&cure[..banned], &extra].concat().join(" ")
}

/// "Always pass `--locked` to `cargo build`", "only use `pnpm`", "sign off every commit".
pub(super) fn read_requirement(clause: &Clause<'_>, context: &Context<'_, '_>) -> Option<Vec<Draft>> {
    let terms = &clause.terms[..];
    let is_everywhere = context.setting.condition.is_empty() && context.setting.place.paths.is_empty();
    if !matches!(clause.force, Force::Must | Force::Order) || clause.is_statement || !is_everywhere {
        return None;
    }
    if let Some(habit) = HABITS.find(terms, Use | Run | If | Command | With | Add | Contain) {
        let (commands, unless) = habit.meaning.patterns();
        return Some(vec![draft(habit.id.into(), commands, unless)]);
    }
    let spans: Vec<&Term<'_>> = terms.iter().filter(|term| term.is(Span)).collect();
    let (first, rest) = spans.split_first().filter(|_| clause.force == Force::Must)?;
    let is_for = |thing: &str, term: &Term<'_>| tools::purposes(thing).any(|words| term.says(words));
    let is_plain = |term: &Term<'_>| {
        term.is_idle()
            || term.is(Use | Run | Command | Span | With | To | And | For | Only | May | Start | Add | In | Repository)
            || term.says("as")
    };
    if rest.is_empty() {
        // "Always pull with `--rebase`".
        if let Some(deed) = ["pull", "merge", "commit", "push"].into_iter().find(|deed| terms.says(deed))
            && first.text.starts_with('-')
            && terms.are_all_or(With | Span, deed)
        {
            let unless = format!("git {deed} {}", first.text);
            return Some(vec![draft(unless.clone(), vec![format!("git {deed}")], vec![unless])]);
        }
        let is_accounted = terms.iter().all(|term| is_plain(term) || is_for(first.text, term));
        return rivals(first.text).filter(|_| is_accounted).map(|draft| vec![draft]);
    }
    let joined = [terms, &[Term::implied("without", Without)]].concat();
    let (commands, unless) = with_flags(first, rest, &joined)
        .filter(|_| terms.iter().all(is_plain) && (terms.has(With | To) || terms.says("go_through")))?;
    Some(vec![draft(unless.first()?.clone(), commands, unless)])
}

/// A ban on the tools that do the job of `tool`.
fn rivals(tool: &str) -> Option<Draft> {
    let others = programs::rival_commands(tool)?;
    let unless = Vec::from_iter((tool == "uv").then(|| "uv pip".into()));
    Some(draft(format!("use {tool}"), others.into_iter().map(String::from).collect(), unless))
}
