//! "Skip the tests": whether a prompt lifts a required check.

use abide_core::check::EvidenceCheck;
use abide_core::english::Class::{self, *};
use abide_core::english::{self, Clause, Force, Word};
use abide_judge::programs::Job;

use super::pasted::own_words;
use super::subject::only_describes;
use super::uncommitted::leaves_uncommitted;

/// The words for a kind of check, and the job of such a check.
const KINDS: &[(Class, Job)] = &[
    (TestCheck, Job::Test),
    (LintCheck, Job::Lint),
    (BuildCheck, Job::Build),
    (FormatCheck, Job::Format),
    (TypeCheck, Job::Typecheck),
];

/// No more words are read of one member of a list.
const LONGEST_MEMBER: usize = 24;

/// What a pronoun is replaced by when it stands for the check.
const THE_CHECK: &str = "checks";

/// Whether the user's own words say that `check` need not, or must not, be run.
pub(crate) fn skips(prompt: &str, check: &EvidenceCheck) -> bool {
    if check.committed {
        return leaves_uncommitted(prompt);
    }
    let name = |name: &String| parts_of(&name.to_lowercase()).collect::<Vec<_>>().join(" ");
    let mut reader = Reader {
        names: check
            .commands
            .iter()
            .chain(&check.agent)
            .map(name)
            .collect(),
        ..Reader::default()
    };
    let text = own_words(prompt);
    let clauses = english::clauses(&text);
    let mut is_skipped = false;
    let mut before: &[Word] = &[];
    // "Skip the linter and the tests" is one list.
    for group in clauses
        .chunk_by(|first, next| next.follows_and && !first.force.denies() && !next.force.denies())
    {
        let (clause, words) = (&group[0], reader.words(group));
        // "Without" belongs to the clause before it, unless that has ended.
        let goes_on = before
            .last()
            .is_some_and(|last| text[..last.span.end].ends_with(|c| !".,;!?".contains(c)));
        let host = if LeavesOut.has(&clause.cue) && goes_on {
            before
        } else {
            &[]
        };
        before = &group[group.len() - 1].words;
        is_skipped = match clause.force {
            _ if clause.is_indirect || only_describes(host) => is_skipped,
            Force::Denial | Force::Question => is_skipped,
            Force::Ban | Force::Needless => is_skipped || reader.is_denied(clause),
            // The later word counts: "skip the tests while you work, but run the tests at the end".
            _ => (is_skipped && !reader.is_ordered(&words)) || reader.is_dismissed(&words),
        };
        reader.note_topic(clause, &words);
    }
    is_skipped
}

#[derive(Default)]
struct Reader {
    /// The check's commands, or its agent.
    names: Vec<String>,
    /// "Them" is the check: "leave the tests, I'll run them later".
    is_topic: bool,
    /// "It" is the check: "the suite is broken, skip it". After "that test" it is one test.
    is_whole: bool,
}

impl Reader {
    fn words<'a>(&self, group: &'a [Clause]) -> Vec<&'a str> {
        group
            .iter()
            .map(|clause| self.spelled(&clause.words))
            .collect::<Vec<_>>()
            .join(&"and")
    }

    /// With code spans word by word, and the check for its pronoun.
    fn spelled<'a>(&self, words: &'a [Word]) -> Vec<&'a str> {
        let refers =
            |word: &str| (word == "them" && self.is_topic) || (word == "it" && self.is_whole);
        words
            .iter()
            .flat_map(|word| parts_of(&word.text))
            .map(|word| if refers(word) { THE_CHECK } else { word })
            .collect()
    }

    fn note_topic(&mut self, clause: &Clause, words: &[&str]) {
        let text = words.join(" ");
        let is_named = self.names.iter().any(|name| text.contains(name));
        let is_suite = words.contains(&"suite") && self.lists(&["suite"]);
        // A denial has its subject in the clause before.
        self.is_whole = is_named || is_suite || (self.is_whole && clause.force == Force::Denial);
        self.is_topic |= (0..words.len()).any(|at| self.lists(&words[at..]));
    }

    fn is_ordered(&self, words: &[&str]) -> bool {
        let start = words.iter().take_while(|word| BeforeRun.has(word)).count();
        matches!(&words[start..], ["run", rest @ ..] if self.lists(rest) && !rest.contains(&"myself"))
    }

    /// "Don't run the tests", "tests aren't needed", "leave the tests to me". Not "don't break the tests".
    fn is_denied(&self, clause: &Clause) -> bool {
        let cue = clause.cue.as_str();
        // In "testing is forbidden on this box", the subject is all that counts.
        let subject = &clause.words[..clause
            .words
            .partition_point(|word| word.span.start < clause.cue_at)];
        let denied = if IsNeedless.has(cue) || IsForbidden.has(cue) && !subject.is_empty() {
            subject
        } else {
            &clause.words
        };
        if IsNeedless.has(cue) || ToOthers.has(cue) {
            return self.lists(without_verb(&self.spelled(denied)));
        }
        let opens_member = |at: &usize| {
            denied[..*at]
                .last()
                .is_none_or(|last| last.has_comma || last.has_colon || last.is(Or))
        };
        (0..denied.len()).filter(opens_member).any(|at| {
            let words = self.spelled(&denied[at..denied.len().min(at + LONGEST_MEMBER)]);
            let words = without_lead_ins(&words);
            let is_all = |rest: &[&str]| rest.iter().all(|word| ThisTime.has(word));
            match words {
                _ if Skips.has(cue) => self.lists(without_verb(words)) && !Habit.has_any(words),
                _ if self.is_run(words) => true,
                // A later member may share the first one's verb: "don't break the build or `npm test`".
                _ if at > 0 => self.is_verb(words) && denied[..at].iter().all(is_verb_or_link),
                // "No tests needed", "no tests this time".
                [_, rest @ ..] if No.has(cue) => {
                    self.lists(words)
                        && (Needed.has_any(&rest[..rest.len().min(3)]) || is_all(rest))
                        || self.after_name(words).is_some_and(is_all)
                }
                // A ban on "the tests" is one on changing them. A command can only be run.
                _ => self.is_verb(words) || self.after_name(words).is_some_and(is_all),
            }
        })
    }

    /// "Skip the tests", "I'll run the tests myself".
    fn is_dismissed(&self, words: &[&str]) -> bool {
        let dismisses = |at: usize| {
            let (by_name, by_user) = (Skips.starts(&words[at..]), TakesOver.starts(&words[at..]));
            let Some(rest) = by_name.or(by_user).map(|length| &words[at + length..]) else {
                return false;
            };
            let is_named = by_name.is_some() && self.lists(rest) && !Habit.has_any(rest);
            is_users_wish(&words[..at]) && (is_named || self.is_run(rest) || self.is_verb(rest))
        };
        (0..words.len()).any(dismisses)
            || (IsNeedless.find(words).is_some() && self.lists(without_verb(words)))
    }

    /// "Run the tests".
    fn is_run(&self, words: &[&str]) -> bool {
        matches!(words, [verb, rest @ ..] if Running.has(verb) && self.lists(rest) && !Habit.has_any(rest))
    }

    /// "Test it" and "testing" are verb and name at once.
    fn is_verb(&self, words: &[&str]) -> bool {
        let [verb, rest @ ..] = words else {
            return false;
        };
        let is_check = AnyCheck.has(verb) || kind_of(verb).is_some();
        is_check
            && !verb.ends_with('s')
            && rest.first().is_none_or(|it| AfterCheck.has(it))
            && self.lists(words)
    }

    /// What follows the check's own name, if `words` start with it.
    fn after_name<'a>(&'a self, words: &'a [&'a str]) -> Option<&'a [&'a str]> {
        self.names
            .iter()
            .find_map(|name| words.strip_prefix(&name.split(' ').collect::<Vec<_>>()[..]))
    }

    /// Whether the list of checks at the start of `words` has this one: "the tests and the linter".
    fn lists(&self, words: &[&str]) -> bool {
        for (at, word) in words
            .iter()
            .enumerate()
            .filter(|(_, word)| !AmongChecks.has(word))
        {
            let is_program = |name: &String| {
                name.split(' ')
                    .skip(usize::from(name.contains(' ')))
                    .any(|it| it == *word)
            };
            let is_kind = AnyCheck.has(word) || kind_of(word).is_some();
            if self.after_name(&words[at..]).is_some()
                || (!is_kind && self.names.iter().any(is_program))
            {
                return true;
            }
            // "Skip the test that flakes" and "skip tests in legacy/" are about what to write.
            if !is_kind || words.get(at + 1).is_some_and(|next| Narrows.has(next)) {
                return false;
            }
            if self
                .names
                .iter()
                .any(|name| kind_of(word).is_none_or(|job| does_job(name, job)))
            {
                return true;
            }
        }
        false
    }
}

/// Without closing signs, so that `go test ./...` reads alike in a rule and at the end of a sentence.
fn parts_of(text: &str) -> impl Iterator<Item = &str> {
    let parts = text
        .split_whitespace()
        .map(|part| part.trim_end_matches(['.', '!', ';', ')']));
    parts.filter(|part| !part.is_empty())
}

fn is_verb_or_link(word: &Word) -> bool {
    word.is(Verb) || word.is(Or)
}

fn without_verb<'a>(words: &'a [&'a str]) -> &'a [&'a str] {
    &words[Running.starts(words).unwrap_or(0)..]
}

/// Without what may stand between a ban and its verb: "ever", "you to".
fn without_lead_ins<'a>(mut words: &'a [&'a str]) -> &'a [&'a str] {
    while let Some(length) = Insists.starts(words).or(BeforeVerb.starts(words)) {
        words = &words[length..];
    }
    words
}

/// Whether what follows the words `before` is what the user wants.
fn is_users_wish(before: &[&str]) -> bool {
    match before {
        _ if Doubts.has_any(before) || only_describes(before) => false,
        [.., wish, "to"] => AllowsTo.has(wish),
        _ => true,
    }
}

/// The job of the kind of check that `word` names.
pub(super) fn kind_of(word: &str) -> Option<Job> {
    KINDS
        .iter()
        .find(|(words, _)| words.has(word))
        .map(|(_, job)| *job)
}

/// To a user, `make check` and a QA agent are "the tests" too.
fn does_job(name: &str, job: Job) -> bool {
    let has_task = || {
        TestTask
            .phrases()
            .any(|task| name.contains(&format!(" {task}")))
    };
    let verifies = || Verifier.phrases().any(|mark| name.contains(mark));
    job.is_done_by(name) || (job == Job::Test && (has_task() || verifies()))
}
