//! What the rest of a line may have kept from view of a command's output and end.

use abide_core::Outcome;
use abide_core::shell::{Invocation, ShellLine, UseKind};

use super::patterns::has;
use crate::programs::{self, AFTER_FAILURES, PASSES_ONLY, Prints, prints};

/// What `head` and `tail` show when they are given no number.
const DEFAULT_LINES: usize = 10;

/// A line that ends this soon after its time limit was ended by it.
const KILL_SECONDS: f64 = 2.0;

/// The commands that read the output of the one at `index`.
pub(super) fn readers(line: &ShellLine, index: usize) -> impl Iterator<Item = &Invocation> {
    line.commands
        .iter()
        .filter(move |command| command.fed_by.contains(&index))
}

/// Whether a command hands on what it reads, or one end of it.
pub(super) fn passes_through(command: &Invocation) -> bool {
    matches!(
        prints(&command.program),
        Prints::Files | Prints::Input | Prints::Start | Prints::End
    )
}

pub(super) fn is_redirected(line: &ShellLine) -> bool {
    let text = line.text.to_ascii_lowercase();
    ["/dev/null", ">$null", "> $null", ">nul", "> nul"]
        .iter()
        .any(|nowhere| text.contains(nowhere))
        || line
            .effects
            .files
            .iter()
            .any(|file| file.kind == UseKind::Write)
}

/// Whether `head`, `tail` or `grep` may have dropped a failure, and left the pass that `output` shows.
pub(super) fn may_hide_failure(line: &ShellLine, index: usize, output: &str) -> bool {
    readers(line, index).any(|reader| match prints(&reader.program) {
        Prints::Start => is_full(reader, output),
        Prints::End => is_full(reader, output) && has(AFTER_FAILURES, output),
        Prints::Findings => filters_failures(reader, output),
        _ => false,
    })
}

/// Whether `head` or `tail` may have dropped anything.
pub(super) fn is_cut(line: &ShellLine, index: usize, output: &str) -> bool {
    readers(line, index).any(|reader| {
        matches!(prints(&reader.program), Prints::Start | Prints::End) && is_full(reader, output)
    })
}

/// Whether `output` has all that a `head` or `tail` lets through.
fn is_full(reader: &Invocation, output: &str) -> bool {
    let mut words = reader.args.iter().map(|word| word.text.as_str());
    let number = words
        .clone()
        .find_map(|word| {
            let digits = word.trim_start_matches(|c: char| !c.is_ascii_digit());
            digits.parse().ok()
        })
        .unwrap_or(DEFAULT_LINES);
    let in_bytes = words.any(|word| word.starts_with("-c") || word.starts_with("--bytes"));
    let shown = if in_bytes {
        output.len()
    } else {
        output.lines().count()
    };
    // Hosts trim an empty line at the end.
    shown + usize::from(in_bytes || output.contains("\n\n")) >= number
}

fn filters_failures(filter: &Invocation, output: &str) -> bool {
    let words = || filter.args.iter().map(|word| word.text.as_str());
    let has_flag = |letters: &[char], name: &str| {
        words().any(|word| match word.strip_prefix("--") {
            Some(long) => long.contains(name),
            None => word.starts_with('-') && word.contains(letters),
        })
    };
    let names_failures = words().any(|word| word.to_ascii_lowercase().contains("fail"));
    if has_flag(&['v'], "invert") {
        return names_failures;
    }
    !names_failures && !has_flag(&['A', 'B', 'C'], "context") && has(PASSES_ONLY, output)
}

/// Whether the command at `index` was ended from outside, so that what it had printed by then is not all.
pub(super) fn was_killed(line: &ShellLine, index: usize, outcome: &Outcome) -> bool {
    let is_own = |at: &usize| line.commands[*at].wrapper.is_some_and(|by| by >= index);
    let mut later = (index + 1..line.commands.len())
        .filter(|at| !is_own(at))
        .map(|at| &line.commands[at]);
    // `tail` does not fail by itself.
    let line_was_ended = outcome.status.is_some_and(|status| status != 0)
        && later.all(|it| it.fed_by.contains(&index) && passes_through(it));
    let ran_out =
        |(limit, ms): (f64, u64)| (limit..limit + KILL_SECONDS).contains(&(ms as f64 / 1000.0));
    line_was_ended
        || time_limit(line, index)
            .zip(outcome.duration_ms)
            .is_some_and(ran_out)
}

/// The seconds that a wrapper such as `timeout` gives the command at `index`.
fn time_limit(line: &ShellLine, index: usize) -> Option<f64> {
    let wrapper = |command: &Invocation| line.commands.get(command.wrapper?);
    let timer = std::iter::successors(wrapper(&line.commands[index]), |it| wrapper(it))
        .find(|it| programs::find(&it.program).is_some_and(|it| it.tests.limits_time))?;
    // The limit stands last before the command; a number before it is an option's.
    let own = timer.args.iter().map(|word| word.text.as_str());
    own.skip_while(|word| seconds(word).is_none())
        .take_while(|word| word.starts_with('-') || seconds(word).is_some())
        .filter_map(seconds)
        .last()
}

fn seconds(word: &str) -> Option<f64> {
    let number = word.trim_end_matches(['s', 'm', 'h']);
    let unit = match &word[number.len()..] {
        "m" => 60.0,
        "h" => 3600.0,
        _ => 1.0,
    };
    Some(number.parse::<f64>().ok().filter(|it| *it > 0.0)? * unit)
}
