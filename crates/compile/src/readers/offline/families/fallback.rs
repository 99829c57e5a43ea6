//! Sentences that no exact check takes: a question to a model, or the reason why nothing judges them.

use abide_core::check::{ModelCheck, Reason};
use abide_core::{Check, Enforcement, Moment, build};

use super::{Draft, command};
use crate::readers::offline::grammar::Tag::*;
use crate::readers::offline::grammar::{Clause, Force, Place, Term, Terms};
use crate::readers::offline::reading::{Domain, Setting};

/// Verbs of how the agent works and talks, which leave no trace in a change.
const CONDUCT: &str = "ask think plan understand tell wait explain say guess assume read look search review consult summarize \
    clarify investigate claim propose suggest report discuss confirm concise brief honest direct polite proactive";
const WORDS_IN_ID: usize = 5;

/// Whether a clause asks for something. A description does not, nor does "Run `make` to build".
pub(crate) fn is_normative(clause: &Clause<'_>) -> bool {
    let terms = &clause.terms;
    match clause.force {
        Force::None | Force::May => false,
        Force::Ban | Force::Must => !clause.is_statement && terms.iter().any(|term| !term.is_idle()),
        Force::Order => {
            let is_how_to =
                terms.head().is_some_and(|verb| verb.is(Run) || verb.says("install build")) || terms[0].is(To);
            !terms[1..].are_all(Pronoun) && (!is_how_to || terms.has(Before | If) && !terms[0].is(To))
        }
    }
}

/// `text` is the rule's text, `sentence` its own terms, and `clause` the part that has its force.
pub(crate) fn fallback(text: &str, sentence: &[Term<'_>], clause: Option<&Clause<'_>>, setting: &Setting<'_>) -> Draft {
    let terms = clause.map_or(sentence, |clause| &clause.terms);
    let enforce = clause.map_or(Enforcement::Block, |clause| clause.enforce);
    let mut draft = Draft { name: name(terms, clause), enforce, ..Draft::default() };
    if let Some(check) = clause.and_then(|_| unjudged(terms, setting.domain)) {
        return Draft { check, enforce: Enforcement::Block, ..draft };
    }
    let section = match [&setting.meaning[..], &[setting.heading]].concat().iter().find(|words| !words.is_empty()) {
        Some(_) if setting.meaning.last().is_none_or(|last| *last == setting.heading) => {
            format!(" under \"{}\"", brief(setting.heading))
        }
        Some(_) => format!(" under \"{}\"", brief(setting.meaning[setting.meaning.len() - 1])),
        None => String::new(),
    };
    let question =
        format!("The project's instructions say{section}: \"{}\" Does this change break that rule?", brief(text));
    // Whether a test or a document was added, and whether a change strays, shows only in the whole turn.
    let needs_whole_turn =
        terms.has(Tests | Kind) && terms.has(Add | Need | Edit) && clause.is_some_and(|it| it.force != Force::Ban)
            || terms.says("unrelated scope minimal");
    draft.check = Check::Model(ModelCheck::asking(question));
    draft.when = Some(if needs_whole_turn { Moment::Turn } else { Moment::Edit });
    if !needs_whole_turn {
        let names = if setting.place.languages.is_empty() { Vec::new() } else { setting.place.names.clone() };
        draft.place = Place { paths: setting.place.paths.clone(), names, ..Place::default() };
    }
    draft
}

fn brief(text: &str) -> std::borrow::Cow<'_, str> {
    abide_core::text::shorten(text, 600)
}

/// Why a model that sees only the change cannot judge the clause.
fn unjudged(terms: &[Term<'_>], domain: Domain) -> Option<Check> {
    let reason = |reason: &str| build!(Reason { reason: reason.into() });
    let verb = terms.iter().find(|term| !term.is_idle() && !term.is(Hedge));
    let runs = terms.iter().any(|term| term.says("run rerun") || term.is(Span) && command::is_command(term.text));
    let is_about_git =
        terms.has(Message | PullRequest | Push) || verb.is_some_and(|verb| verb.says("rebase merge squash amend"));
    Some(match () {
        () if domain == Domain::Chat => Check::Unenforceable(reason("it is about replies, which are not judged")),
        () if runs && terms.has(Before | If) => {
            Check::Deferred(reason("it asks for a command to be run at some point"))
        }
        () if runs => Check::Deferred(reason("it is about commands, in words that no exact check can state")),
        () if is_about_git || domain != Domain::Files && !terms.has(File | Source | Tests | Comment) => {
            Check::Deferred(reason("it is about commits or pull requests, in words that no exact check can state"))
        }
        () if verb.is_some_and(|verb| verb.says(CONDUCT) || verb.says("reply respond answer apologize"))
            && !terms.has(Comment | Function) =>
        {
            Check::Unenforceable(reason("it is about how the agent works, which a change does not show"))
        }
        () => return None,
    })
}

fn name(terms: &[Term<'_>], clause: Option<&Clause<'_>>) -> String {
    let is_ban = clause.is_some_and(|clause| clause.force == Force::Ban);
    let is_telling = |term: &&Term<'_>| {
        !term.is_idle()
            && !term.is(And | In | To | For | With | From | If | Pronoun | Stop | Use | Open | Close | Colon | Break)
            && term.text.is_ascii()
    };
    let words = terms.iter().filter(is_telling).map(|term| term.text);
    is_ban.then_some("no").into_iter().chain(words).take(WORDS_IN_ID).collect::<Vec<_>>().join(" ")
}
