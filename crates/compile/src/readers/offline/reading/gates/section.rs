//! What the headings and lead-ins above a gate say of it, beside its timing.

use abide_core::{Check, Enforcement};

use super::words::{self, Sentence, Word, Words};
use super::{HEDGES, Lead, timing};
use crate::passages::markdown::Passage;
use crate::readers::offline::grammar::Place;
use crate::readers::offline::grammar::Tag::{Cross, Forbidden, Never};
use crate::readers::offline::reading::{Finding, Frame};

/// A longer lead-in says something of its own.
const SHORT: usize = 3;

/// A section about one of these gives the steps of that job, and not of every task.
const OCCASIONS: &str =
    "release releases releasing publishing deploying deployment setup installation troubleshooting upgrading";

/// A section that is called by one of these alone is about that part of the repository.
const PARTS: &str = "backend frontend server client mobile android ios";

/// Under "Never:", makes "commit without running X" a whole sentence.
pub(super) fn complete(sentence: &mut Sentence<'_>, above: &Frame<'_>) {
    let Some(terms) = above.lead.as_ref().filter(|lead| lead.binds).map(|lead| &lead.part.terms) else { return };
    let is_ban = terms.len() <= SHORT
        && terms.iter().any(|term| term.is(Never | Forbidden | Cross))
        && !terms.iter().any(|term| term.says("skip forget"));
    if is_ban && !sentence.words.has("always must never don't not no instead") {
        sentence.words.insert(0, Word::implied("never"));
    }
}

/// Under "`web/`" evidence is owed for that folder only. Under "When releasing:" nothing tells whether it is owed.
pub(super) fn confine(
    mut gate: Finding,
    parent: &Passage,
    above: &Frame<'_>,
    lead: Option<&Lead<'_>>,
) -> Option<Finding> {
    let setting = &above.setting;
    if !gate.has(|check| matches!(check, Check::Evidence(_))) {
        return Some(gate);
    }
    // "If you change the API, you must also:" is a sentence, and so no label of the setting.
    let title = words::sentences(parent).pop().map(|it| it.words).unwrap_or_default();
    let timing = title.first().filter(|it| it.is("if when whenever")).map(|_| timing::split(&title).0);
    let is_short = title.len() <= SHORT;
    let is_understood =
        lead.is_some() || matches!(timing, Some(Some(_))) || (is_short && title.has("committing pushing"));
    if !is_understood && (timing.is_some() || !setting.condition.is_empty()) {
        return None;
    }
    let is_occasion =
        title.has(OCCASIONS) && title.iter().all(|it| it.is(OCCASIONS) || it.is("process checklist steps :"));
    if is_occasion && !words::of(&gate.text).has("always before after every") {
        return None;
    }
    let is_hedged = (setting.is_hedged || (is_short && title.has(HEDGES))) && !words::of(&gate.text).has("always must");
    let outer = timing.flatten().map(|it| it.place).filter(|it| !it.paths.is_empty());
    let part = title.first().filter(|it| title.len() == 1 && it.is(PARTS) && setting.place.paths.is_empty());
    let folder =
        |part: &Word<'_>| Place { paths: vec![format!("**/{}/", part.text.to_lowercase())], ..Place::default() };
    let outer = outer.or(part.map(folder));
    let outer = outer.as_ref().unwrap_or(&setting.place);
    for draft in &mut gate.drafts {
        // "Testing" is the section's topic, not its files.
        if !draft.place.names_files() && draft.place.languages.is_empty() {
            let Place { paths, languages, .. } = outer.clone();
            draft.place = Place { paths, languages, ..Place::default() };
        }
        if is_hedged {
            draft.enforce = Enforcement::Advise;
        }
    }
    gate.context.extend(setting.meaning.iter().copied());
    Some(gate)
}
