//! Commands that a sentence puts together from several pieces: "pipe `make` into `tail`".

use abide_judge::programs;

use super::command::{is_command, pattern};
use crate::readers::offline::grammar::Tag::*;
use crate::readers::offline::grammar::{Term, Terms};
use crate::readers::offline::knowledge::tools;

/// The patterns of the commands that `terms` describe.
pub(super) fn read(terms: &[Term<'_>]) -> Option<Vec<String>> {
    let first = terms.find(Span)?;
    match terms[first].text.chars().next()? {
        '-' => flagged(&terms[first], terms),
        'A'..='Z' => query(&terms[first], terms),
        _ => piped(terms).or_else(|| targeted(terms)).or_else(|| sent_to(terms)),
    }
}

/// "Never build with `--release`", whichever program builds, or "never use `-target` with Terraform".
fn flagged(flag: &Term<'_>, terms: &[Term<'_>]) -> Option<Vec<String>> {
    let is_said = |term: &&Term<'_>| !term.is_idle() && !term.is(Use | Run | Command | With | To | Start);
    let [one, other] = terms.iter().filter(is_said).collect::<Vec<_>>()[..] else { return None };
    let word = [one, other].into_iter().find(|it| !it.is(Span)).filter(|_| terms.has(With | To | Start))?;
    let program = word.text.to_lowercase();
    if tools::is_program(&program) && !tools::is_english(&program) {
        return Some(vec![format!("{program} {}", flag.text)]);
    }
    if let Some(deed) = ["pull", "merge", "rebase", "stash", "reset"].into_iter().find(|it| word.says(it)) {
        return Some(vec![format!("git {deed} {}", flag.text)]);
    }
    let deed = ["build", "install", "test", "publish"].into_iter().find(|it| word.says(it))?;
    flag.text
        .starts_with("--")
        .then(|| programs::verb_takers().map(|tool| format!("{tool} {deed} {}", flag.text)).collect())
}

/// "Never run `DROP TABLE`", in the clients of a database.
fn query(statement: &Term<'_>, terms: &[Term<'_>]) -> Option<Vec<String>> {
    let verb = statement.text.split(' ').next()?;
    let clients = Some(programs::queries(verb)).filter(|clients| !clients.is_empty())?;
    let is_client = |term: &Term<'_>| clients.iter().any(|it| it.split(' ').next() == Some(term.text));
    let is_plain = |term: &Term<'_>| {
        term.text == statement.text
            || is_client(term)
            || [*term].are_all_or(Run | Use | Command | With | To | In | From, "database db redis statement query")
    };
    let is_run = terms.has(Run) || terms.iter().any(is_client) || verb.starts_with("FLUSH");
    let is_spelled = statement.text.chars().all(|c| c.is_ascii_uppercase() || c == ' ');
    let spellings = [statement.text.to_owned(), statement.text.to_lowercase()];
    let patterns = clients.iter().flat_map(|client| spellings.iter().map(|text| client.replace("QUERY", text)));
    (is_run && is_spelled && terms.iter().all(is_plain)).then(|| patterns.collect())
}

/// "Never pipe test output through `head` or `tail`".
fn piped(terms: &[Term<'_>]) -> Option<Vec<String>> {
    terms.head().filter(|verb| verb.says("pipe"))?;
    let (source, sink) = terms.split_at(terms.find(With | To)?);
    let commands = |terms: &[Term<'_>]| terms.texts(Span).into_iter().map(pattern).collect::<Option<Vec<_>>>();
    let sources = match () {
        () if source.has(Span) => commands(source)?,
        () if source.has(Tests) => programs::test_commands().iter().copied().map(String::from).collect(),
        () => vec!["*".into()],
    };
    let is_plain =
        source.are_all_or(Span | And | Tests | Command | Run, "pipe output") && sink[1..].are_all(Span | And);
    let sinks = commands(sink).filter(|sinks| is_plain && !sinks.is_empty())?;
    Some(sources.iter().flat_map(|source| sinks.iter().map(move |sink| format!("{source} | {sink}"))).collect())
}

/// "Never run `kubectl` against the `prod` context".
fn targeted(terms: &[Term<'_>]) -> Option<Vec<String>> {
    let [start @ .., target, noun] = terms else { return None };
    let flag = ["context", "namespace", "profile"].into_iter().find(|flag| target.is(Span) && noun.says(flag))?;
    let [command] = start.texts(Span)[..] else { return None };
    (is_command(command) && start.has(To | In | With) && start.are_all(Run | Use | Command | Span | To | In | With))
        .then(|| Some(vec![format!("{} --{flag} {}", pattern(command)?, target.text)]))?
}

/// "Never push to the `upstream` remote", "never open a pull request against `main`", "never check out `main`".
fn sent_to(terms: &[Term<'_>]) -> Option<Vec<String>> {
    let [name] = terms.texts(Span)[..] else { return None };
    if terms.says("check_out checkout") && terms.are_all_or(Span | Branch, "check_out checkout") && !terms.has(Path) {
        return Some(["checkout", "switch"].map(|deed| format!("git {deed} {name}")).into());
    }
    let is_remote = terms.has(Push) && (terms.says("remote") || ["upstream", "origin"].contains(&name));
    let command = match () {
        () if name.contains(' ') => return None,
        () if is_remote && terms.are_all_or(Push | To | Span, "remote") => "git push",
        () if terms.has(PullRequest)
            && terms.are_all_or(PullRequest | Span | Branch | Create, "open against target") =>
        {
            "gh pr create --base"
        }
        () => return None,
    };
    (terms.has(Push) || terms.says("against target")).then(|| vec![format!("{command} {name}")])
}
