//! Sentences that no exact check takes: a question to a model, or the reason why nothing judges them.

use abide_core::check::{ModelCheck, Reason};
use abide_core::text::shorten;
use abide_core::{Check, Moment, build};

use super::draft::Draft;
use crate::readers::offline::grammar::{Clause, Force, Place, Setting};
use crate::readers::offline::matcher::{set, table};
use crate::readers::offline::words::Term;

const WORDS_IN_ID: usize = 5;
const LONGEST_QUOTE: usize = 600;

/// `text` is the rule's text, `sentence` its own terms, and `clause` the part that has its force.
pub(crate) fn fallback(
    text: &str,
    sentence: &[Term<'_>],
    clause: Option<&Clause<'_>>,
    setting: &Setting<'_>,
) -> Draft {
    let (terms, none) = (
        clause.map_or(sentence, |clause| &clause.terms),
        Clause::default(),
    );
    let (is_read, clause) = (clause.is_some(), clause.unwrap_or(&none));
    let words = terms
        .iter()
        .filter(|term| !set::NOT_IN_ID.has(term) && term.text.is_ascii())
        .map(|term| term.text);
    let name = (clause.force == Force::Ban)
        .then_some("no")
        .into_iter()
        .chain(words)
        .take(WORDS_IN_ID);
    let draft = Draft {
        name: name.collect::<Vec<_>>().join(" "),
        ..Draft::default()
    };

    let found = table::FALLBACK.first(
        terms,
        &clause
            .scene()
            .and(&setting.facts())
            .and(&[("read", is_read)]),
    );
    let reason = |key| {
        Some(build!(Reason {
            reason: found.as_ref()?.one(key)?
        }))
    };
    if let Some(check) = reason("deferred")
        .map(Check::Deferred)
        .or(reason("unenforceable").map(Check::Unenforceable))
    {
        return Draft { check, ..draft };
    }
    let title =
        Some(*setting.meaning.last().unwrap_or(&setting.heading)).filter(|it| !it.is_empty());
    let section = title
        .map(|it| format!(" under \"{}\"", shorten(it, LONGEST_QUOTE)))
        .unwrap_or_default();
    let text = shorten(text, LONGEST_QUOTE);
    let question = format!(
        "The project's instructions say{section}: \"{text}\" Does this change break that rule?"
    );
    let draft = Draft {
        check: Check::Model(ModelCheck::asking(question)),
        enforce: clause.enforce,
        ..draft
    };
    if found.is_some() {
        return Draft {
            when: Some(Moment::Turn),
            ..draft
        };
    }
    let names = if setting.place.languages.is_empty() {
        Vec::new()
    } else {
        setting.place.names.clone()
    };
    Draft {
        when: Some(Moment::Edit),
        place: Place {
            names,
            ..Place::of_paths(&setting.place.paths)
        },
        ..draft
    }
}
