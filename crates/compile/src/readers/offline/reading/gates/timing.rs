//! When a duty falls due: "before you commit", "after changing `api/`", "when you are done".

use super::words::{Word, Words, among};
use crate::readers::offline::grammar::Place;
use crate::readers::offline::grammar::Tag::{File, Kind, Quote, Repository, Source, Tests};

const STOPS: &str = "finish finishing finished done complete completing completed completion stop stopping end ending hand handing \
    handoff declare declaring claim claiming success wrap wrapping conclude concluding finalize finalizing submit submitting \
    respond responding reply replying yield yielding return returning ready report reporting finishes ends works signing \
    closing asking requesting";
const COMMITS: &str = "commit commits committing committed";
const PUSHES: &str = "push pushes pushing pushed";
const REQUESTS: &str = "pr prs pull";
const MERGES: &str = "merge merging merged";
const EDITS: &str = "edit edits editing edited change changes changing changed modify modifying modified modification modifications \
    touch touching touched update updating updated write writing working coding implementing implement implemented \
    fixing refactor refactoring alter altering affect affects touches modifies";
const CREATES: &str = "create creating created add adding added";
pub(super) const PURPOSES: &str = "catch ensure verify confirm check avoid prevent keep make validate see";

/// These may stand in a timing and add nothing to it.
const IDLE: &str = "you you're you've your i we we're a an the any anything every each all it it's its they this that is are be been have \
    has to of in on under inside within or and as with up off back over out me user task tasks work turn session job answer final \
    feature fix make making made mark marking marked call calling consider considering considered say saying tell telling open opening \
    raise raising send sending request requests for review new first last start starting begin beginning something one time can other \
    control victory day series set batch round bug bugs bugfix features piece response results result summary summarizing \
    successful anyone them git remote origin upstream branch local locally directory folder subdirectory made more \
    gets get giving give presenting present proceeding moving item items step steps such kind these those think believe sure package module crate app github gitlab \
    yourself fixed place was were about message todo";

#[derive(Clone, Debug, Default)]
pub(super) struct Timing {
    /// Before the agent stops.
    pub stops: bool,
    /// Before these commands.
    pub commands: Vec<String>,
    /// A command is named in backticks.
    pub is_spelled: bool,
    /// What is done to the files of `place`.
    pub files: Option<Files>,
    /// It says "first" or "last" edit.
    pub is_exact_edit: bool,
    /// It says "after", not "when".
    pub is_past: bool,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Files {
    AboutToChange,
    Changed,
    Created,
}

impl Timing {
    pub fn at_stop() -> Self {
        Self { stops: true, ..Self::default() }
    }

    /// Before the git command that "pre-commit" or "pre-push" is named for.
    fn of_hook(name: &Word<'_>) -> Self {
        Self { commands: vec![format!("git {}", name.text["pre-".len()..].to_lowercase())], ..Self::default() }
    }

    /// "Definition of done", "Pre-commit checklist".
    pub fn of_title(words: &[Word<'_>]) -> Option<Self> {
        let padding = "definition of checklist checks check steps verification requirements a task required :";
        match &words.iter().filter(|word| !word.is(padding)).collect::<Vec<_>>()[..] {
            [word] if word.is("done") && words.has("definition") => Some(Self::at_stop()),
            [word] if word.is("completion completing finishing") && words.has("task") => Some(Self::at_stop()),
            [word] if word.is("pre-commit pre-push") && words.has("checklist steps") => Some(Self::of_hook(word)),
            _ => None,
        }
    }

    fn read(is_before: bool, words: &[Word<'_>]) -> Option<Self> {
        let mut timing = Self { is_exact_edit: words.has("first last final"), ..Self::default() };
        let named =
            [(COMMITS, "git commit"), (PUSHES, "git push"), (REQUESTS, "gh pr create"), (MERGES, "gh pr merge")];
        timing.commands.extend(named.iter().filter(|(list, _)| words.has(list)).map(|(_, it)| it.to_string()));
        timing.commands.retain(|command| command != "gh pr create" || !words.has(MERGES));
        let spelled = words.iter().filter(|word| word.is_command() && !word.is_path());
        timing.is_spelled = spelled.clone().next().is_some();
        timing.commands.extend(spelled.map(|word| word.text.to_owned()));
        // In "submitting a PR" the verb belongs to the noun; in "committing or finishing" it stands alone.
        let mut parts = words.split(|word| word.is("or and ,"));
        let stops = |part: &[Word<'_>]| {
            part.iter().any(is_stop)
                || (part.has("call") && part.has("day"))
                || (part.has("last final") && part.has("step answer response message"))
                || part.has("summary summarizing")
        };
        timing.stops = parts.any(|part| stops(part) && ![COMMITS, PUSHES, REQUESTS].iter().any(|it| part.has(it)));
        timing.place = words.place();

        // "After changing them" points at something that was said before.
        if words.windows(2).any(|it| it[0].is(EDITS) && it[1].is("it them these those one")) {
            return None;
        }
        let is_about_files = words.iter().any(|word| word.is_path() || word.term.is(File | Kind));
        timing.files = match (is_before, timing.stops || !timing.commands.is_empty()) {
            (false, _) if !timing.commands.is_empty() => return None,
            (false, _) if words.has(EDITS) => Some(Files::Changed),
            (_, true) => None,
            (true, false) if words.has(EDITS) || (words.has(CREATES) && is_about_files) => Some(Files::AboutToChange),
            (false, false) if (words.has(CREATES) || words.has("new")) && is_about_files => Some(Files::Created),
            _ => return None,
        };
        Some(timing)
    }

    /// "After changing `api/`, run X before you commit."
    fn and(mut self, other: Self) -> Self {
        self.stops |= other.stops;
        self.commands.extend(other.commands);
        self.files = self.files.or(other.files);
        self.place.add(other.place);
        self
    }
}

/// A sentence's timing, and its other words.
pub(super) fn split<'a>(words: &[Word<'a>]) -> (Option<Timing>, Vec<Word<'a>>) {
    if let Some((timing, duty)) = denied(words) {
        return (Some(timing), duty.to_vec());
    }
    let (mut timing, mut duty, mut at) = (None::<Timing>, Vec::new(), 0);
    if let Some((found, length)) = label(words).or_else(|| closing(words)).or_else(|| subject(words)) {
        (timing, at) = (Some(found), length);
    }
    while let Some(word) = words.get(at) {
        match marked(&words[at..]) {
            Some((found, length)) => {
                timing = Some(timing.into_iter().fold(found, Timing::and));
                at += length;
            }
            None => {
                duty.push(*word);
                at += 1;
            }
        }
    }
    // "Always run X to verify your changes."
    let verifies =
        |it: &[Word<'_>]| it[0].is("verify validate test check") && it[1].is("your") && it[2].is("changes work");
    if timing.is_none() && duty.has("always must") && duty.windows(3).any(verifies) {
        timing = Some(Timing::at_stop());
    }
    // "Run X first, then commit."
    if let [rest @ .., then, act] = &duty[..]
        && timing.is_none()
        && then.is("then")
        && act.is("commit push")
        && rest.has("first always")
    {
        timing = Timing::read(true, &[*act]);
        duty.pop();
    }
    // "In `api/`, run X after every change."
    if let (Some(timing), [within, path, comma, ..]) = (&mut timing, &duty[..])
        && within.is("in under inside")
        && path.is_path()
        && comma.is(",")
    {
        timing.place.add([*path].place());
        duty.drain(..3);
    }
    (timing, duty)
}

/// `"done"` counts in quotes too.
fn is_stop(word: &Word<'_>) -> bool {
    word.is(STOPS) || (word.term.is(Quote) && among("done finished complete", word.text))
}

/// The timing that a word such as "before" opens at the start of `words`, and its length.
fn marked(words: &[Word<'_>]) -> Option<(Timing, usize)> {
    let (word, rest) = words.split_first()?;
    let next_is = |list: &str| rest.first().is_some_and(|next| next.is(list));
    let is_marker = word.is("before prior ahead after when whenever if once upon anytime")
        || (word.is("every each any") && next_is("time"))
        || (word.is("following on for with")
            && next_is("any every each all changes edits creating adding finishing completion"))
        || (word.is("for") && rest.get(1).is_some_and(|it| it.is("changes edits")))
        || (word.is("as")
            && rest.iter().take(2).any(|it| it.is("last final"))
            && rest.iter().take(3).any(|it| it.is("step")))
        || (word.is("at") && rest.iter().take(2).any(|it| it.is("end")));
    let phrase = is_marker.then(|| phrase(rest))?;
    // A phrase that runs on in words that we do not know says more than we could check.
    let ends = |next: &Word<'_>| {
        let is_joined =
            next.is("and") && rest.get(phrase.len() + 1).is_some_and(|it| it.is("before after do don't fix make"));
        let is_purpose = phrase.last().is_some_and(|last| last.is("to")) && next.is(PURPOSES);
        next.is_sign()
            || next.is_command()
            || is_joined
            || is_purpose
            || next.is("before after if when whenever run re-run rerun always you make ensure please read so because")
            || next.is("mandatory required essential")
    };
    // "When committing, run X first" and "on every commit" mean before it.
    let is_eve = (phrase.has(COMMITS) || phrase.has(PUSHES))
        && !word.is("after once following")
        && (word.is("on") || phrase.has("about") || rest.has("first beforehand"));
    let mut timing = Timing::read(is_eve || word.is("before prior ahead"), phrase)
        .filter(|_| rest.get(phrase.len()).is_none_or(ends))?;
    timing.is_past = word.is("after once following");
    let purpose = usize::from(phrase.last().is_some_and(|last| last.is("to")));
    Some((timing, 1 + phrase.len() - purpose))
}

/// "Pre-commit: ...", "done means ...".
fn label(words: &[Word<'_>]) -> Option<(Timing, usize)> {
    match words {
        [done, means, ..] if is_stop(done) && means.is("means") => Some((Timing::at_stop(), 2)),
        [name, colon, run, ..] if name.is("pre-commit pre-push") && colon.is(":") && run.is("run always") => {
            Some((Timing::of_hook(name), 2))
        }
        _ => words.find(":").and_then(|colon| Some((Timing::of_title(&words[..colon])?, colon))),
    }
}

/// "Finish every task by running ...", "validate every change with ...", "keep working until ...".
fn closing(words: &[Word<'_>]) -> Option<(Timing, usize)> {
    let length = words.find("by with run running until")?;
    let moment = &words[..length];
    let is_idle = |word: &Word<'_>| {
        word.is_sign()
            || word.is(IDLE)
            || word.is("always must should important at change changes finish end conclude")
            || word.is("keep working going iterate iterating verify validate test check format lint")
    };
    let closes = moment.has("finish end conclude")
        || (moment.has("keep iterate") && words[length].is("until"))
        || (moment.has("always must every each all")
            && moment.has("verify validate test check format lint")
            && moment.has("work change changes"));
    let timing = Timing::at_stop();
    (closes && moment.iter().all(is_idle) && !moment.has("can start starting before"))
        .then_some((timing, length + usize::from(words[length].is("until"))))
}

/// "Changes to `api/` require ...", "every commit must pass ...", "new files in `db/` must follow ...".
fn subject(words: &[Word<'_>]) -> Option<(Timing, usize)> {
    let length = words.find("must require requires need needs")?;
    let subject = &words[..length];
    let is_noun = subject
        .has("change changes edit edits modification modifications commit commits committing push pushes pushing new");
    if !is_noun || phrase(subject).len() < length || subject.has("you we i") {
        return None;
    }
    let timing = Timing::read(subject.has(COMMITS) || subject.has(PUSHES), subject)?;
    Some((Timing { is_past: true, ..timing }, length))
}

/// "Never commit without ...", "you are not done until ...", "a task is only complete when ...".
fn denied<'w, 'a>(words: &'w [Word<'a>]) -> Option<(Timing, &'w [Word<'a>])> {
    const DENIALS: &str = "never not don't isn't aren't no nothing cannot can't";
    let turn = words.find("without until unless before when if once after while");
    let turn = turn.or_else(|| words.find("with that which").filter(|_| words.has(DENIALS)))?;
    let (moment, duty) = (&words[..turn], &words[turn + 1..]);
    let is_condition = words[turn].is("when if once after while with that which");
    // What "does not pass" fails, and so does what "you haven't run".
    let lack = duty.iter().take(3).position(|it| it.is("not doesn't don't hasn't haven't isn't"));
    let (duty, fails) = (&duty[lack.map_or(0, |at| at + 1)..], lack.is_some() != duty.has("fail fails failing red"));
    let fits = match moment.has(DENIALS) {
        // "Do not run X before you finish" only forbids.
        true if words[turn].is("before") && marked(&words[turn..]).is_some_and(|(it, _)| !it.is_spelled) => false,
        true => is_condition == fails && !words[turn].is("after once"),
        false => is_condition && moment.has("only") && !fails,
    };
    let rest: Vec<Word<'_>> = moment
        .iter()
        .filter(|word| !word.is(DENIALS) && !word.is("only do must may should counts please"))
        .copied()
        .collect();
    let timing =
        Timing::read(true, &rest).filter(|timing| fits && timing.files.is_none() && phrase(&rest).len() == rest.len());
    Some((timing?, duty))
}

/// The words at the start of `words` that can be part of a timing.
fn phrase<'w, 'a>(words: &'w [Word<'a>]) -> &'w [Word<'a>] {
    let is_telling = |word: &Word<'_>| {
        is_stop(word)
            || [COMMITS, PUSHES, REQUESTS, MERGES, EDITS, CREATES].iter().any(|list| word.is(list))
            || word.term.is(File | Kind | Source | Repository | Tests) && word.is_plain()
    };
    // In "a migration in `migrations/`" the word only repeats the path.
    let is_echo = |word: &Word<'_>| {
        let names = |path: &Word<'_>| {
            path.is_path() && path.text.to_lowercase().contains(word.text.to_lowercase().trim_end_matches('s'))
        };
        word.is_plain() && word.text.len() > 2 && words.iter().take_while(|it| !it.is(",")).any(names)
    };
    let fits = |at: usize| {
        let (word, before, next) = (&words[at], &words[..at], words.get(at + 1));
        let is_only_idle = || before.iter().all(|it| it.is(IDLE) || it.is("run running"));
        match word.text {
            "," => next.is_some_and(|it| {
                it.is_path() && !it.is_command() || it.is("or") || is_telling(it) && it.text.ends_with("ing")
            }),
            "(" => next.is_some_and(Word::is_path),
            ")" => before.iter().any(|it| it.text == "("),
            _ if word.is("run running") => is_only_idle() && next.is_some_and(Word::is_command),
            _ if word.is_command() && !word.is_path() => is_only_idle() || before.last().is_some_and(|it| it.is("or")),
            _ if word.is("staging") => before.is_empty(),
            _ if word.is("make you") && next.is_some_and(|it| it.is("sure must should need")) => false,
            _ => word.is(IDLE) || is_telling(word) || word.is_path() && !word.is_command() || is_echo(word),
        }
    };
    let length = (0..words.len()).take_while(|at| fits(*at)).count();
    let idle_end = words[..length].iter().rev().take_while(|word| word.is("and or ,")).count();
    &words[..length - idle_end]
}
