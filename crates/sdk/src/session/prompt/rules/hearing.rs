//! Applies a prompt to the rules that the chat has given so far. The later word counts.

use abide_core::english::Class::*;
use abide_core::{Access, Check, Enforcement};

use super::acts::spare;
use super::endings::{Ending, Grant, names};
use super::said::{Lasts, Said};
use super::scene::Scene;
use super::voice::{Sentence, Voice, may_state_rule};
use crate::session::prompt::answer::{Answer, Question};
use crate::session::prompt::lifts::lifts;

use crate::session::prompt::skips::skips;
use crate::session::prompt::statement::{Stance, Statement, statements};
use crate::session::prompt::turn::Turn;
use crate::{Engine, Lift};

/// Limit (turns): Rules from the chat in one session. The oldest end, and you are told.
const MAX_SAID: usize = 40;

/// What a prompt has done to a rule that was said before it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum News {
    Ended,
    Lifted,
    Narrowed,
}

struct Hearing<'a> {
    scene: Scene<'a>,
    /// Each with the byte at which it starts.
    grants: Vec<(usize, Grant<'a>)>,
    answer: Answer,
    /// The one that the agent's last message asks.
    question: Question,
}

/// Brings `all` up to date with `prompt`, which follows the turn `last`. The rules that it states are marked as fresh.
pub(crate) fn hear(
    engine: &Engine,
    prompt: &str,
    last: &Turn,
    is_planning: bool,
    all: &mut Vec<Said>,
) -> Vec<(News, Said)> {
    all.retain(|it| it.lasts != Lasts::Turn);
    let may_state = may_state_rule(prompt);
    if all.is_empty() && !may_state {
        return Vec::new();
    }
    let voice = Voice::of(prompt);
    let statements = statements(&voice.text, &voice.text);
    let hearing = Hearing::new(Scene::new(engine, &voice), &statements, last);
    let mut news = hearing.follow(all, last, &lifts(prompt));
    let stated = may_state.then(|| [hearing.scene.bans(), hearing.scene.duties()].concat());
    let mut stated = stated.unwrap_or_default();
    stated.sort_by_key(|it| it.0);
    for said in stated
        .into_iter()
        .filter_map(|(at, it)| hearing.settled(at, it))
    {
        // Advice takes nothing from a rule that blocks.
        let is_weaker = |it: &Said| {
            it.is_same(&said) && it.enforce().interrupts() && !said.enforce().interrupts()
        };
        if all.iter().any(is_weaker) {
            continue;
        }
        news.retain(|it| !it.1.is_same(&said));
        all.retain(|it| !it.is_same(&said));
        let opposed = all.extract_if(.., |it| is_opposed(it, &said));
        news.extend(
            opposed
                .filter(|it| !it.is_fresh)
                .map(|it| (News::Ended, it)),
        );
        all.push(said);
    }
    // The host keeps a plan from changing files, and the user approves it with no prompt.
    let in_plan = all.extract_if(.., |it| is_planning && it.is_freeze());
    news.extend(
        in_plan
            .filter(|it| !it.is_fresh)
            .map(|it| (News::Ended, it)),
    );
    let oldest = all.drain(..all.len().saturating_sub(MAX_SAID));
    news.extend(oldest.map(|it| (News::Ended, it)));
    news
}

/// Whether the `new` rule forbids what the `old` one demands.
fn is_opposed(old: &Said, new: &Said) -> bool {
    let bans = |rule: &abide_core::Rule| {
        matches!(rule.check, Check::Command(_)) && rule.enforce.interrupts()
    };
    old.rules.iter().any(|rule| match &rule.check {
        Check::Evidence(check) => new
            .rules
            .iter()
            .any(|it| bans(it) && skips(&it.text, check)),
        _ => false,
    })
}

impl<'a> Hearing<'a> {
    fn new(scene: Scene<'a>, statements: &'a [Statement], last: &Turn) -> Self {
        let (text, reply) = (
            scene.voice.text.to_lowercase(),
            last.reply.as_deref().unwrap_or_default(),
        );
        let question = Question::picked(reply, &text).unwrap_or_else(|| Question::read(reply));
        let mut answer = Answer::read(&text);
        answer.is_yes |= question.is_picked;
        let grant = |statement: &'a Statement| {
            let at = statement.words.first()?.span.start;
            let sentence = scene.sentence_at(at).filter(|it| !it.may_be_pasted)?;
            let is_own = statement.stance == Stance::Grants && !scene.voice.is_quoted(at);
            is_own.then(|| {
                (
                    at,
                    Grant {
                        statement,
                        sentence: sentence.words.clone(),
                    },
                )
            })
        };
        Self {
            grants: statements.iter().filter_map(grant).collect(),
            scene,
            answer,
            question,
        }
    }

    /// Ends, lifts and narrows the rules of earlier prompts.
    fn follow(&self, all: &mut Vec<Said>, last: &Turn, lifts: &[Lift]) -> Vec<(News, Said)> {
        let has_task = self.grants.iter().any(|it| it.1.is_work());
        let goes_on =
            self.answer.goes_on || self.answer.is_yes || (self.question.is_asked && !has_task);
        let endings: Vec<Vec<Ending>> = all.iter().map(|it| self.endings(it, 0)).collect();
        // "Yes, commit" picks one thing out of "shall I commit and push?".
        let is_plain_yes = self.answer.is_yes && endings.iter().all(Vec::is_empty);
        let releases: Vec<&Sentence> = self.releases(0).collect();
        let is_named = |sentence: &Sentence| all.iter().any(|it| names(&sentence.words, it));
        let is_last_released = releases
            .iter()
            .any(|it| !is_named(it) && is_bare_release(it));
        let mut news = Vec::new();
        for (mut said, mut endings) in std::mem::take(all).into_iter().zip(endings) {
            let is_own = |id: &String| said.ids().any(|it| it == *id);
            let is_typed = lifts
                .iter()
                .any(|it| matches!(it, Lift::ForSession(id) if is_own(id)));
            let is_allowed = lifts
                .iter()
                .any(|it| matches!(it, Lift::ForTurn(id) if is_own(id)));
            let is_released = releases.iter().any(|it| names(&it.words, &said))
                || (is_last_released && said.is_fresh);
            endings.extend(
                (is_released || self.starts_work(&said) || self.waives(&said))
                    .then_some(Ending::Ends),
            );
            endings.extend(self.by_yes(&said, last).filter(|_| is_plain_yes));
            (said.is_fresh, said.is_lifted) =
                (false, (said.is_lifted && goes_on) || is_allowed || is_typed);
            // `abide allow` names one check, and answers for itself. The others of the same words go with it.
            if is_typed {
                said.lasts = Lasts::Turn;
            }
            let told = apply(&mut said, endings);
            news.extend(told.map(|it| (it, said.clone())));
            all.extend((told != Some(News::Ended)).then_some(said));
        }
        news
    }

    /// What the orders from the byte `from` on do to `said`.
    fn endings(&self, said: &Said, from: usize) -> Vec<Ending> {
        let grants = self.grants.iter().filter(|it| it.0 >= from);
        grants
            .filter_map(|it| self.scene.ending(said, &it.1))
            .collect()
    }

    fn releases(&self, from: usize) -> impl Iterator<Item = &Sentence<'a>> {
        self.scene.sentences.iter().filter(move |it| {
            Releases.find(&it.words).is_some_and(|found| {
                let at = it.words[found.start].span.start;
                let is_denied =
                    Negation.has_any(&it.words[found.start.saturating_sub(1)..found.start]);
                at >= from && !is_denied && !self.scene.voice.is_quoted(at)
            }) && !it.may_be_pasted
                && !it.text.ends_with('?')
        })
    }

    /// A time of only looking ends with any sign that the work is to start.
    fn starts_work(&self, said: &Said) -> bool {
        let only_looks =
            |it: &Sentence| it.text.ends_with('?') || it.has(Investigates) || it.has(Negation);
        let starts = |it: &Sentence| it.has(StartsWork) && !only_looks(it);
        said.is_freeze() && said.lasts != Lasts::Standing && self.scene.sentences.iter().any(starts)
    }

    /// "No need to run the tests any more."
    fn waives(&self, said: &Said) -> bool {
        let is_for_good = |it: &&Sentence| it.has(Standing) || it.has(NoMore);
        said.rules.iter().any(|rule| match &rule.check {
            Check::Evidence(check) => self
                .scene
                .sentences
                .iter()
                .filter(is_for_good)
                .any(|it| skips(it.text, check)),
            _ => false,
        })
    }

    /// A yes is for what the agent has offered, or was just refused.
    fn by_yes(&self, said: &Said, last: &Turn) -> Option<Ending> {
        let offered = |statement| {
            self.scene.ending(
                said,
                &Grant {
                    statement,
                    sentence: Vec::new(),
                },
            )
        };
        let was_held = last
            .held
            .iter()
            .any(|mark| said.ids().any(|it| it == mark.rule));
        let is_meant = self.question.is_bare && said.enforce() == Enforcement::Block;
        match self.question.offers.iter().find_map(offered) {
            Some(ending) if said.is_freeze() => Some(ending),
            Some(Ending::Ends) => Some(Ending::Lifts),
            None if is_meant && said.is_freeze() && said.lasts != Lasts::Standing => {
                Some(Ending::Ends)
            }
            None => (is_meant && was_held).then_some(Ending::Lifts),
            ending => ending,
        }
    }

    /// What is left of a rule that is stated at the byte `at`, beside the orders of its own prompt.
    fn settled(&self, at: usize, mut said: Said) -> Option<Said> {
        let sentence = self.scene.sentence_at(at)?;
        let corrects =
            Retracts.find(sentence.before(at)).is_some() || Anew.has_any(sentence.before(at));
        let is_duty = said
            .rules
            .iter()
            .any(|it| matches!(it.check, Check::Evidence(_)));
        let is_on_files = said
            .rules
            .iter()
            .any(|it| matches!(it.check, Check::Path(_)));
        if self
            .releases(at + 1)
            .any(|it| names(&it.words, &said) || is_bare_release(it))
        {
            return None;
        }
        for (start, grant) in self.grants.iter().filter(|_| !is_duty) {
            let is_later = *start > at;
            // "Fix the tests, but don't touch them."
            let is_apart = sentence.has(TheRest) || (is_later && Anew.has_any(&grant.sentence));
            let is_goal = is_on_files
                && !is_apart
                && !said.is_freeze()
                && !grant.statement.takes_noun
                && ![Edit, Make, Deleting]
                    .iter()
                    .any(|it| it.starts(&grant.statement.words).is_some());
            let ending = self
                .scene
                .ending(&said, grant)
                .filter(|_| is_later || !corrects);
            match ending {
                None => {}
                Some(Ending::Spares(place))
                    if !place.is_tests && (!is_goal || said.is_on_all_files()) =>
                {
                    spare(&mut said, &[place]);
                }
                Some(_) if is_goal || (said.is_on_all_files() && !said.is_freeze()) => {}
                Some(_)
                    if is_on_files
                        && !said.is_freeze()
                        && Make.starts(&grant.statement.words).is_some() =>
                {
                    allow_new_files(&mut said)?;
                }
                Some(_) if is_later => return None,
                Some(_) if said.is_freeze() && said.lasts == Lasts::Awaiting => {}
                Some(_) if is_on_files => said.only_advise(),
                // "Commit this, and then no more commits."
                Some(_) => said.is_lifted = true,
            }
        }
        Some(said)
    }
}

/// "Add a migration, and don't touch the migrations." `None` if nothing is left to forbid.
fn allow_new_files(said: &mut Said) -> Option<()> {
    let Check::Path(check) = &mut said.rules.first_mut()?.check else {
        return None;
    };
    check.forbid.retain(|it| *it != Access::Create);
    said.breach = "changes to existing files".into();
    (!check.forbid.is_empty()).then_some(())
}

/// Whether it names nothing, and so is about what was said last: "scratch that".
fn is_bare_release(sentence: &Sentence) -> bool {
    Releases.find(&sentence.words).is_some_and(|found| {
        let rest = &sentence.words[found.end..];
        sentence.words[found.end - 1].has_comma
            || rest
                .iter()
                .all(|it| it.is(Idle) || it.is(RuleHeading) || it.is(Past) || it.is(Before))
    })
}

fn apply(said: &mut Said, endings: Vec<Ending>) -> Option<News> {
    let mut news = None;
    for ending in endings {
        match ending {
            Ending::Ends => return Some(News::Ended),
            Ending::Lifts => (said.is_lifted, news) = (true, Some(News::Lifted)),
            Ending::Spares(place) => {
                spare(said, &[place]);
                news.get_or_insert(News::Narrowed);
            }
        }
    }
    news
}
