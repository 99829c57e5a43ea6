//! Commit messages, branches and pull requests.

use abide_core::check::{CommitPart, Mode};

use super::draft::Draft;
use super::thing::Thing;
use crate::readers::offline::matcher::{set, table};
use crate::readers::offline::words::Terms;

/// Subjects that git writes itself.
const BY_GIT: &str = r#"^(?:Merge |Revert "|(?:fixup|squash|amend)! )"#;

/// The parts that the terms name, or that their section is about.
pub(super) fn named_parts(thing: &Thing<'_, '_>) -> Vec<CommitPart> {
    table::MESSAGE_PART
        .all(thing.terms, &thing.scene)
        .filter_map(|found| found.variant("part"))
        .collect()
}

/// The first line of each part.
fn subjects(parts: &mut Vec<CommitPart>, keeps_body: bool) {
    parts.retain(|part| *part != CommitPart::PrBody || keeps_body);
    parts
        .iter_mut()
        .filter(|part| **part == CommitPart::Message)
        .for_each(|part| *part = CommitPart::Subject);
}

pub(super) fn ban(thing: &Thing<'_, '_>) -> Option<Vec<Draft>> {
    let found = thing.find(&table::BANNED_COMMIT, &[])?;
    let Some(text) = found.thing else {
        let pattern =
            |name: &str| regex::escape(name.trim_start_matches("origin/")).replace(r"\*", ".*");
        let named = found.part("branches").those(|term| set::BRANCH.has(term));
        let mut branches: Vec<String> = named.iter().map(|term| pattern(term.text)).collect();
        let default = table::DEFAULT_BRANCH.find(found.part("branches"));
        branches.extend(
            default
                .iter()
                .flat_map(|it| it.list("branches"))
                .map(String::from),
        );
        let (name, pattern) = (
            format!("{} {}", found.get("name"), branches.first()?),
            format!("^(?:{})$", branches.join("|")),
        );
        return Some(vec![Draft::commit(
            &name,
            found.variant("part")?,
            &pattern,
            Mode::Ban,
        )]);
    };
    let mut parts = thing.place.commit_parts.clone();
    if parts.is_empty() || set::COMMIT_OR_REQUEST.any(thing.terms) {
        parts.extend(named_parts(thing));
    }
    if text.flag("subject") {
        subjects(&mut parts, false);
    } else if parts.is_empty() {
        parts.push(CommitPart::Message);
    }
    parts.dedup();
    let draft = |part| {
        Draft::commit(
            &format!("no {}", text.get("id")),
            part,
            text.get("pattern"),
            Mode::Ban,
        )
    };
    (!parts.is_empty()).then(|| parts.into_iter().map(draft).collect())
}

/// What a message, title or branch name must look like.
pub(super) fn require(thing: &Thing<'_, '_>) -> Option<Vec<Draft>> {
    thing.find(&table::ABOUT_GIT, &[])?;
    let mut parts = named_parts(thing);
    let facts = [
        ("branch", parts.contains(&CommitPart::NewBranch)),
        ("branch_alone", parts == [CommitPart::NewBranch]),
    ];
    let found = thing.find(&table::REQUIRED_MESSAGE, &facts)?;
    let (name, pattern) = (found.one("name")?, found.one("pattern")?);
    if !found.thing.unwrap_or(&found).flag("whole") || set::SUBJECT_LINE.any(thing.terms) {
        subjects(&mut parts, set::BODY.any(thing.terms));
    } else if parts.contains(&CommitPart::PrBody) {
        parts.retain(|part| *part != CommitPart::PrTitle);
    }
    let draft = |part| match part {
        CommitPart::Subject => Draft::commit(
            &format!("commit {name}"),
            part,
            &format!("{pattern}|{BY_GIT}"),
            Mode::Require,
        ),
        CommitPart::Message => {
            Draft::commit(&format!("commit {name}"), part, &pattern, Mode::Require)
        }
        CommitPart::NewBranch => Draft::commit("branch name", part, &pattern, Mode::Require),
        _ => Draft::commit(&format!("pr {name}"), part, &pattern, Mode::Require),
    };
    (!parts.is_empty()).then(|| parts.into_iter().map(draft).collect())
}
