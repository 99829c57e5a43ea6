//! Rules that name what is no longer there.

use std::collections::HashSet;

use abide::Rule;

use super::tree::Tree;
use super::{commands, paths};
use crate::doctor::finding::{Ailment, Finding};

pub(super) fn examine(tree: &Tree, rules: &[Rule]) -> Vec<Finding> {
    // One sentence may have given several rules.
    let (mut seen, mut findings) = (HashSet::new(), Vec::new());
    // The user's own rules speak of other repositories too.
    for rule in rules
        .iter()
        .filter(|it| !it.source.is_personal() && !tree.files.is_empty())
    {
        let gone = paths::gone(tree, rule)
            .into_iter()
            .map(|it| (Ailment::MissingPath, it));
        let gone = gone.chain(
            commands::gone(tree, rule)
                .into_iter()
                .map(|it| (Ailment::MissingCommand, it)),
        );
        for (ailment, (text, mend)) in gone {
            if seen.insert((&rule.source.path, rule.source.line, text.clone())) {
                let fix = format!("{mend}, or: abide rule off {}", rule.id);
                findings.push(Finding::of_rule(ailment, rule, &text, fix));
            }
        }
    }
    findings
}
