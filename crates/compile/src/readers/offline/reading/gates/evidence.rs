//! "Run `npm test` before you finish", "`make check` must pass", "the `qa` agent must approve".

use abide_core::check::EvidenceCheck;
use abide_core::{Check, build};

use super::timing::{Files, PURPOSES, Timing};
use super::words::{self, Word, Words, among, is_command, is_script};
use super::{Context, agent, clauses};
use crate::readers::offline::families::Draft;

const RUNS: &str = "run re-run rerun running execute executing verify validate check format lint test build typecheck type-check regenerate use ran double-check validated verified checked tested compile confirm";
const PASSES: &str = "pass passes passing passed succeed succeeds green clean fail fails failing red exit exits approve approves approved approval sign signs signed sign-off successful succeeded";

/// With the two lists above, all that a duty may say beside its commands.
const IDLE: &str = "always must should need needs have has to make sure ensure confirm that it they both all successfully cleanly is are be \
    been the a an you your we please remember and or then with via using by tests suite unit full entire whole linter linters linting \
    formatter formatting type types checker checks code change changes locally first following these command commands 0 zero no errors \
    warnings without failures again once also important at least from in order of repo repository project root every each task work \
    either still off agent subagent sub-agent steps do complete required mandatory consider ideally preferably usually generally try \
    if when where possible status get require requires its them on completes completed works everything afterwards afterward \
    critical note rule been codebase workspace files changed touched modified yourself actually new any issues problems \
    wait you've reports responsibility job equivalently equivalent faster quicker shorter \
    verification validation testing quality automated gate gates through last final more time prove compiles project's \
    agents claude assistant essential crucial expected just right immediately existing leave followed follow this exact sequence \
    style static builds finds nothing formatted linted beforehand certain habit specs making";

/// After a command, what follows one of these only explains.
const ASIDES: &str = "to because so since which fix address resolve ( — – - ; : → ->";
const CONDITIONS: &str = "if unless except only when whenever optional not never don't";
const OFFERS: &str =
    "fine ok okay works accepted acceptable alternatively counts instead equivalent enough suffices sufficient";
const CHOICES: &str = "or alternatively / equivalently equivalent aka alias same";

/// These do not end, or check nothing.
const ENDLESS: &str = "dev serve start watch --watch up";

/// What the name of a check stands for, in the commands that a document lists.
const KINDS: &[(&str, &[&str])] = &[
    ("tests suite", &["test", "rspec", "jest"]),
    ("linter linters lint", &["lint", "clippy", "ruff check"]),
    ("formatter", &["fmt", "format"]),
];

fn is_known(word: &Word<'_>) -> bool {
    word.is_sign() || word.is(IDLE) || word.is(RUNS) || word.is(PASSES)
}

/// Whether a lead-in says no more than that what follows is to be run.
pub(super) fn is_neutral(duty: &[Word<'_>]) -> bool {
    let purpose =
        duty.windows(2).position(|it| it[0].is("to") && it[1].is(PURPOSES)).filter(|at| duty[..*at].has("run"));
    let remedy = duty.find("fix address resolve").filter(|at| duty[..*at].has("run"));
    let order = &duty[..remedy.unwrap_or(duty.len())];
    duty[..purpose.unwrap_or(order.len())].iter().all(is_known) && !order.has("or either consider try ideally if when")
}

/// Whether a sentence leaves its commands to the list or code block below it.
pub(super) fn is_announcement(words: &[Word<'_>]) -> bool {
    words.last().is_some_and(|last| last.text == ":") && !words.iter().any(Word::is_command)
}

/// Whether a bracket lists commands, as instances of what the words say: "type-check it (`tsc`, `mypy`)".
pub(super) fn lists_samples(duty: &[Word<'_>]) -> bool {
    let Some(open) = duty.find("(").filter(|at| !duty[..*at].iter().any(Word::is_command)) else { return false };
    matches!(&duty[open + 1..], [one, comma, other, ..] if one.is_command() && comma.is(",") && other.is_command())
}

/// Whether the items below a lead-in are alternatives: "run one of:".
pub(super) fn offers_choice(words: &[Word<'_>]) -> bool {
    is_announcement(words) && (words.has("either") || words.windows(2).any(|it| it[0].is("one any") && it[1].is("of")))
}

pub(super) fn read(timing: Option<&Timing>, duty: &[Word<'_>], context: &Context<'_, '_>) -> Option<Vec<Draft>> {
    let forgets = duty.find("forget skip").filter(|at| duty[..*at].has("don't never not") && *at <= 3);
    let (duty, must_run) = forgets.map_or((duty, false), |at| (&duty[at + 1..], true));
    let must_pass = duty.has(PASSES) && duty.has("must should sure ensure need needs has have");
    let at_stop = Timing::at_stop();
    let timing = timing.or(must_pass.then_some(&at_stop))?;
    if let Some((at, name)) = agent(duty) {
        let is_qa = duty.has(PASSES) || name.split(['-', '_']).any(|part| among("qa tester verifier validator", part));
        let is_plain = duty.iter().enumerate().all(|(index, it)| {
            index == at || is_known(it) || it.is("invoke call spawn launch delegate ask hand for from review reviewed report reports reported return returns returned give gives given verdict")
        });
        return drafts(timing, &build!(EvidenceCheck { agent: Some(name.into()) })).filter(|_| is_qa && is_plain);
    }
    // "Tests run on every commit" tells what a machine does.
    if duty.windows(2).any(|it| it[0].is("tests checks linters") && it[1].is("run")) {
        return None;
    }
    // "When working on a feature, use `X`" offers a tool.
    if duty.has("use") && !duty.has(PASSES) && !timing.stops && !timing.is_past && timing.commands.is_empty() {
        return None;
    }
    if offers_choice(duty) && duty.iter().all(|it| is_known(it) || it.is("one")) {
        let items = context.items();
        let commands = items.map(|item| required(item.text.split('`').nth(1)?).pop()).collect::<Option<Vec<_>>>()?;
        return of_commands(timing, [commands]);
    }
    let mut groups = groups(clauses::last_duty(duty))?;
    if groups.is_empty() && duty.windows(2).any(|it| it[0].is("run") && it[1].is("it them this")) {
        groups.extend(context.previous.and_then(|previous| only_command(&previous.words)));
    }
    if groups.is_empty() && (must_run || duty.has("run running") || duty.has(PASSES)) {
        groups = listed(duty, context);
    }
    if let ([only], Some(next)) = (&mut groups[..], context.next) {
        only.extend(alternatives(&next.words));
    }
    of_commands(timing, groups).filter(|drafts| !drafts.is_empty())
}

/// What "run it" means after "The test command is `X`."
fn only_command(previous: &[Word<'_>]) -> Option<Vec<String>> {
    let mut spans = previous.iter().filter(|word| !word.is_plain() && !word.is_sign());
    let command = spans.next().filter(|it| it.is_command() && spans.next().is_none() && !previous.has(CONDITIONS))?;
    Some(required(command.text)).filter(|commands| commands.len() == 1)
}

/// One rule for each group; any command of a group will do.
pub(super) fn of_commands(timing: &Timing, groups: impl IntoIterator<Item = Vec<String>>) -> Option<Vec<Draft>> {
    let drafts = groups.into_iter().map(|commands| drafts(timing, &build!(EvidenceCheck { commands })));
    Some(drafts.collect::<Option<Vec<_>>>()?.concat())
}

fn drafts(timing: &Timing, check: &EvidenceCheck) -> Option<Vec<Draft>> {
    // "On every commit, use `git commit -s`" is about the guarded command itself.
    let is_guarded = |command: &String| timing.commands.iter().any(|it| command.starts_with(&format!("{it} -")));
    if !timing.is_spelled && check.commands.iter().any(is_guarded) {
        return None;
    }
    let what = check.commands.first().or(check.agent.as_ref())?;
    let what = what.split_once(" -m ").map_or(what.as_str(), |(_, module)| module);
    let what = what.split(" -").next().unwrap_or(what).replace(" run ", " ");
    let draft = |before: &[String]| {
        let moment =
            before.first().map(|it| format!(" before {}", it.trim_start_matches("git ").replace("gh pr create", "pr")));
        let mut check = check.clone();
        check.before = before.to_vec();
        Draft::new(format!("run {what}{}", moment.unwrap_or_default()), Check::Evidence(check), timing.place.clone())
    };
    let at_stop = (timing.stops || timing.commands.is_empty()).then(|| draft(&[]));
    let guarded = (!timing.commands.is_empty()).then(|| draft(&timing.commands));
    matches!(timing.files, None | Some(Files::Changed)).then(|| at_stop.into_iter().chain(guarded).collect())
}

/// The commands of a duty, with alternatives together. Nothing if it says anything that is not understood.
fn groups(duty: &[Word<'_>]) -> Option<Vec<Vec<String>>> {
    let (mut groups, mut is_aside, mut link) = (Vec::<Vec<String>>::new(), false, 0);
    let named = naming(duty);
    for (at, word) in duty.iter().enumerate() {
        let since_last = &duty[link..at];
        if word.is_command() {
            let is_offered = since_last.has(";") && !alternatives(&duty[at..]).is_empty();
            let is_choice = (since_last.has(CHOICES) || is_offered) && !groups.is_empty();
            let is_next =
                since_last.iter().rev().find(|it| !it.is("the")).is_some_and(|it| it.is("and then , run with"));
            // "The tests (`a`) and the linter (`b`)."
            let is_named = since_last.has("and ,") && since_last.iter().all(is_known) && duty[at - 1].is("(");
            match (patterns(word.text, word.is_run), groups.last_mut()) {
                _ if is_aside && !is_choice && is_describing(since_last) => continue,
                _ if is_aside && !is_choice && !is_next && !is_named => continue,
                (commands, _) if commands.is_empty() => return None,
                (commands, Some(group)) if is_choice => group.extend(commands.last().cloned()),
                (commands, _) => groups.extend(commands.into_iter().map(|command| vec![command])),
            }
            (is_aside, link) = (is_offered, at + 1);
        } else if word.is(CONDITIONS) && !is_harmless_condition(duty, at) {
            return None;
        } else if !groups.is_empty() && word.is(ASIDES) {
            is_aside = true;
        } else if word.is("runs") && duty[..at].has("ensure sure") {
            continue;
        } else if !is_aside && !is_known(word) && !named.contains(&at) && (groups.is_empty() || !word.is("one for")) {
            // "... and paste its output" is a second duty, which takes nothing from the first.
            is_aside = !groups.is_empty() && since_last.has("and then") && !duty[at..].iter().any(Word::is_command);
            if !is_aside {
                return None;
            }
        }
    }
    // In "`A`, `B` or `C`" the commas are alternatives too.
    let is_one_choice = duty.has("or") && !duty.has("and then") && groups.last().is_some_and(|last| last.len() > 1);
    Some(if is_one_choice { vec![groups.concat()] } else { groups })
}

/// Whether the words after a command still tell what it is made of: "which runs `a` and", "(`a`,".
fn is_describing(aside: &[Word<'_>]) -> bool {
    let is_open = aside.has("runs includes covers wraps calls executes invokes combines")
        || (aside.has("(") && aside.iter().any(Word::is_command));
    is_open && !aside.has(") run")
}

/// "If possible" only hedges, and "to see if" only explains.
fn is_harmless_condition(duty: &[Word<'_>], at: usize) -> bool {
    duty.get(at + 1).is_some_and(|next| next.is("possible")) || duty[..at].last().is_some_and(|it| it.is("see check"))
}

/// In "run the contract tests with `X`", the words that only say what the command is.
fn naming(duty: &[Word<'_>]) -> std::ops::Range<usize> {
    let Some(command) = duty.iter().position(Word::is_command) else { return 0..0 };
    // "The contract tests (`X`) must pass" has its verb behind.
    let is_subject = duty[0].is("the all") && duty[command..].has("must");
    let Some(verb) = is_subject.then_some(0).or(duty.find(RUNS)) else { return 0..0 };
    let name = duty.get(verb..command).unwrap_or_default();
    let is_introduced = name.last().is_some_and(|last| last.is("with via using running ( :"));
    let is_narrowed = name.has("for in on single one or") || name.iter().any(|it| !it.is_plain() && !it.is_sign());
    if is_introduced && !is_narrowed { verb..command } else { 0..0 }
}

/// The patterns that a line of code asks for: each command of a chain, up to its first placeholder or pipe.
pub(super) fn required(code: &str) -> Vec<String> {
    patterns(code, false)
}

/// Where the sentence says that it `is_run`, its program need not be known.
fn patterns(code: &str, is_run: bool) -> Vec<String> {
    let pattern = |command: &str| {
        let all: Vec<&str> = command.trim().trim_start_matches("$ ").split_whitespace().collect();
        let is_open = |word: &&str| {
            word.contains(['<', '>', '[', '{', '$', '|', '…', '\\', '*']) || *word == "..." || word.contains("path/to")
        };
        let mut words = &all[..all.iter().position(is_open).unwrap_or(all.len())];
        if words.len() < all.len() && words.last()?.starts_with('-') {
            words = &words[..words.len() - 1];
        }
        let text = words.join(" ");
        let is_runnable = is_command(&text)
            || is_script(&text)
            || (is_run && words::can_be_command(&text))
            || text.ends_with(".sh")
            || abide_judge::knows_program(words.first()?);
        (is_runnable && !words.iter().any(|word| among(ENDLESS, word))).then_some(text)
    };
    let commands = code.split("&&").flat_map(|part| part.split(';')).filter(|it| !it.trim_start().starts_with("cd "));
    commands.map(pattern).collect::<Option<_>>().filter(|_| !code.contains("||")).unwrap_or_default()
}

/// "`make test` is also fine." The condition of such an offer cannot be checked, so it is taken as met.
fn alternatives(next: &[Word<'_>]) -> Vec<String> {
    let main = &next[next.find(",").filter(|_| next[0].is("if when on for")).map_or(0, |comma| comma + 1)..];
    let is_offer = main.has(OFFERS) && !main.has("not never don't doesn't isn't no");
    main.iter().filter(|word| is_offer && word.is_command()).filter_map(|word| required(word.text).pop()).collect()
}

/// "Run the tests": any test command that the document gives will do.
fn listed(duty: &[Word<'_>], context: &Context<'_, '_>) -> Vec<Vec<String>> {
    let all = context.commands.get_or_init(|| {
        let code = context.passages.iter().flat_map(|passage| match passage.role {
            crate::passages::markdown::Role::Sample => {
                passage.text.lines().map(|line| line.split('#').next().unwrap_or(line)).collect()
            }
            _ if words::among("never don't", passage.text.split(' ').next().unwrap_or_default()) => Vec::new(),
            _ => passage.text.split('`').skip(1).step_by(2).collect::<Vec<_>>(),
        });
        code.map(str::trim).filter(|code| is_command(code)).take(200).collect()
    });
    let of_kind = |marks: &[&str]| {
        let mut commands: Vec<String> = all.iter().flat_map(|code| required(code)).collect();
        commands.retain(|command| {
            command.split(' ').take(3).any(|word| marks.iter().any(|mark| word.contains(mark)))
                || marks.contains(&command.as_str())
        });
        commands.sort_by_key(String::len);
        let mut shortest: Vec<String> = Vec::new();
        for command in commands {
            if !shortest.iter().any(|known| format!("{command} ").starts_with(&format!("{known} "))) {
                shortest.push(command);
            }
        }
        shortest.truncate(4);
        shortest
    };
    let groups: Vec<Vec<String>> =
        KINDS.iter().filter(|(names, _)| duty.has(names)).map(|(_, marks)| of_kind(marks)).collect();
    if groups.iter().any(Vec::is_empty) { Vec::new() } else { groups }
}
