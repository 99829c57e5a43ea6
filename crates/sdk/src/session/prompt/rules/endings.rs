//! What an order or a leave does to a rule from the chat.

use abide_core::check::{CommandCheck, NamedAction};
use abide_core::english::Class::{self, *};
use abide_core::english::Word;
use abide_core::{Access, Check, Enforcement, Rule};
use abide_judge::programs::wordings;

use super::places::Place;
use super::said::{Lasts, Said, stem, stems};
use super::scene::{Scene, after};
use crate::session::prompt::aim::names_action;
use crate::session::prompt::naming::{By, is_idle, namings};
use crate::session::prompt::order::Order;
use crate::session::prompt::statement::Statement;

/// No more words of an order are held against the repository's files.
const MAX_NAMES: usize = 12;

pub(super) enum Ending {
    Ends,
    /// For this turn.
    Lifts,
    /// These files are no longer covered.
    Spares(Place),
}

/// A statement that orders or allows something.
pub(super) struct Grant<'a> {
    pub statement: &'a Statement,
    /// The words of its sentence. None for an offer of the agent's.
    pub sentence: Vec<Word>,
}

impl Grant<'_> {
    fn has(&self, class: Class) -> bool {
        class.find(&self.sentence).is_some()
    }

    fn is_leave(&self) -> bool {
        self.has(GivesLeave) || (self.statement.takes_noun && !self.sentence.is_empty())
    }

    fn starts_with(&self, class: Class) -> bool {
        class.starts(&self.statement.words).is_some()
    }

    /// Its words, without those on what is only looked at or is to follow from it.
    fn words(&self) -> Vec<Word> {
        let words = &self.statement.words;
        let ends = |at: &usize| {
            let word = &words[*at];
            AsSource.starts(&words[*at..]).is_some() || (word.is(Subordinate) && !word.is(Pronoun))
        };
        match (1..words.len()).find(ends) {
            Some(end) => words[..end].to_vec(),
            None => [&words[..], &self.statement.members].concat(),
        }
    }

    /// Whether it orders a change to some file.
    pub fn is_work(&self) -> bool {
        let words = &self.statement.words;
        let object = words.iter().skip(1).take(3);
        self.starts_with(ChangesFiles) && !object.into_iter().any(|it| it.is(TalkThing))
    }

    /// Whether it names `said` by all of its keys.
    fn names(&self, said: &Said) -> bool {
        names(&self.words(), said)
    }
}

pub(super) fn names(words: &[Word], said: &Said) -> bool {
    let own = stems(words);
    !said.keys.is_empty() && said.keys.iter().all(|it| own.contains(it))
}

impl Scene<'_> {
    pub fn ending(&self, said: &Said, grant: &Grant) -> Option<Ending> {
        let rule = said.rules.first()?;
        let actions = said.rules.iter().find_map(|it| match &it.check {
            Check::Command(check) if !check.actions.is_empty() && check.places.is_empty() => {
                Some(check)
            }
            _ => None,
        });
        let ending = match (&rule.check, actions) {
            (Check::Evidence(_), _) => return None,
            (_, Some(check)) => on_actions(check, said, grant)?,
            (Check::Path(_), _) if said.is_freeze() => {
                let is_leave = grant.is_leave() && grant.starts_with(Touching);
                (grant.is_work() || is_leave).then_some(Ending::Ends)?
            }
            (Check::Path(check), _) => self.on_paths(rule, &check.forbid, said, grant)?,
            _ => on_words(said, grant)?,
        };
        let is_standing = said.lasts == Lasts::Standing && !grant.is_leave();
        match ending {
            // Each order is weighed when the call comes, as under any rule that asks first.
            _ if said.enforce() == Enforcement::Ask => {
                grant.statement.is_standing.then_some(ending)
            }
            Ending::Ends if is_standing || grant.has(ThisOnce) => Some(Ending::Lifts),
            ending => Some(ending),
        }
    }

    fn on_paths(
        &self,
        rule: &Rule,
        forbid: &[Access],
        said: &Said,
        grant: &Grant,
    ) -> Option<Ending> {
        let words = grant.words();
        let is_verb = match forbid {
            [Access::Read] => grant.starts_with(Investigates) || grant.starts_with(Make),
            [Access::Delete] => grant.starts_with(Deleting),
            [Access::Create] => grant.starts_with(Creating),
            // Whatever work the user now orders in another place, they mean it to be done there.
            _ if said.is_on_all_files() => {
                !(grant.starts_with(Investigates) || grant.starts_with(Running))
            }
            // A new migration is no leave to change the old ones.
            [Access::Change, ..] if grant.starts_with(Make) && !words.iter().any(Word::is_name) => {
                false
            }
            _ => grant.is_work() || grant.starts_with(Harming) || grant.starts_with(Updating),
        };
        // "The tests are fine" is more often why they must stay.
        let mut pairs = grant.sentence.windows(2);
        let is_exception =
            pairs.any(|it| it[0].text == "but" && it[1].is_name() && words.first() == Some(&it[1]));
        let is_allowed = grant.statement.takes_noun
            && (grant.has(Anew) || is_exception)
            && !grant.starts_with(Running);
        // "Make the tests pass" is an order to change the code.
        let is_goal = Passes.has_any(&words) || words.iter().any(|it| it.text == "failing");
        ((is_verb && !is_goal) || is_allowed).then_some(())?;
        if rule.scope.is_empty() && rule.tests.is_none() && forbid == [Access::Create] {
            let is_file =
                |it: &Word| it.is(FileWord) || (it.is_name() && self.paths(it).is_empty());
            return words.iter().any(is_file).then_some(Ending::Lifts);
        }
        let is_confined = said.is_on_all_files();
        if is_confined
            && grant.is_leave()
            && (TheRest.has_any(&words) || Indefinite.has_any(&words) || AllFiles.has_any(&words))
        {
            return Some(Ending::Ends);
        }
        let is_name = |word: &&Word| word.is_name() || (is_confined && !word.is(AroundPlace));
        let named = words
            .iter()
            .skip(usize::from(!is_allowed))
            .filter(is_name)
            .take(MAX_NAMES);
        let paths = |word: &Word| match self.paths(word) {
            paths if paths.is_empty() && word.text.contains('/') => vec![self.typed(word)],
            paths => paths,
        };
        let mut globs: Vec<String> = named.flat_map(paths).filter(|it| rule.covers(it)).collect();
        let is_whole = globs.iter().any(|it| rule.scope.as_slice().contains(it));
        globs.dedup();
        if !globs.is_empty() && !is_whole {
            return Some(Ending::Spares(Place {
                globs,
                ..Place::default()
            }));
        }
        if is_confined {
            let is_tests = TestCheck.has_any(&words) && rule.tests.is_none();
            return is_tests.then(|| {
                Ending::Spares(Place {
                    is_tests,
                    ..Place::default()
                })
            });
        }
        let plain: Vec<Word> = words.iter().filter(|it| !it.is_name()).cloned().collect();
        let by_name = said.keys.len() > 1 && grant.names(said);
        (is_whole || by_name || names(&plain, said)).then_some(Ending::Ends)
    }
}

fn on_actions(check: &CommandCheck, said: &Said, grant: &Grant) -> Option<Ending> {
    let statement = grant.statement;
    let is_figurative = |action: NamedAction| {
        matches!(action, NamedAction::Commit | NamedAction::Push)
            && matches!(&*statement.words[0].text, "commit" | "push")
            && Order::of_words(&statement.words, "").is_figurative("git ")
    };
    let mut ending = None;
    for (action, wording) in wordings().filter(|it| !is_figurative(it.0)) {
        let (is_own, ways) = (check.actions.contains(&action), namings(statement, wording));
        let is_general = match action {
            // An order for one file or package is weighed when the call comes.
            NamedAction::DeleteFiles => grant.is_leave(),
            NamedAction::AddDependency => {
                grant.is_leave() || ways.iter().any(|it| BringsIn.has(it.verb))
            }
            _ => true,
        };
        let is_named = names_action(statement, wording) && is_general;
        let is_loose = ways
            .iter()
            .all(|it| matches!(it.by, By::Loosely | By::Object));
        let is_final = grant.is_leave() || said.lasts == Lasts::Awaiting;
        if is_own && is_named && is_final && !is_loose {
            return Some(Ending::Ends);
        }
        let is_needed = wording.needs.iter().any(|it| check.actions.contains(it));
        let installs =
            is_own && action == NamedAction::AddDependency && statement.words[0].text == "install";
        if (is_named && (is_own || is_needed)) || installs {
            ending = Some(Ending::Lifts);
        }
    }
    ending
}

/// A command or a construct, by the words that forbade it.
fn on_words(said: &Said, grant: &Grant) -> Option<Ending> {
    let words = &grant.statement.words;
    let verb = stem(words.first()?.text.split(' ').next()?);
    let is_verb = verb == said.verb
        || said.keys.contains(&verb)
        || grant.starts_with(Run)
        || grant.statement.takes_noun
        || (grant.starts_with(Make) && !Running.phrases().any(|it| stem(it) == said.verb));
    let means = words
        .iter()
        .position(|it| it.is(Means) && it.text != "with");
    let is_means = means.is_some_and(|at| names(after(Means, &words[at..]), said));
    let is_goal = Passes.has_any(words) && words.first()?.is(Determiner);
    let points_back = words.len() > 1 && is_idle(&words[1..]);
    let more = if points_back {
        &grant.statement.context
    } else {
        &grant.statement.members
    };
    let all = [&words[..], more].concat();
    ((is_verb || is_goal) && names(&all, said) || is_means).then_some(Ending::Ends)
}
