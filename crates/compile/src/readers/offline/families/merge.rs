//! Joins the checks of one sentence, so that a list of things gives one rule.

use abide_core::Check;

use super::Draft;

/// Adds `draft`, as part of an earlier one where one check can hold both.
pub(super) fn merge(drafts: &mut Vec<Draft>, draft: Draft) {
    for earlier in drafts.iter_mut().filter(|earlier| earlier.enforce == draft.enforce) {
        let is_same_place = earlier.place == draft.place;
        match (&mut earlier.check, draft.check.clone()) {
            (Check::Code(one), Check::Code(other)) if is_same_place && one.languages == other.languages => {
                one.calls.extend(other.calls);
                one.names.extend(other.names);
                one.structures.extend(other.structures);
            }
            (Check::Import(one), Check::Import(other)) if is_same_place && one.exact == other.exact => {
                one.modules.extend(other.modules);
                one.folders.extend(other.folders);
                one.except.extend(other.except);
                one.any_dependency |= other.any_dependency;
            }
            (Check::Command(one), Check::Command(other)) => {
                let more: Vec<_> = other.commands.into_iter().filter(|it| !one.commands.contains(it)).collect();
                one.commands.extend(more);
                one.unless.extend(other.unless);
            }
            (Check::Commit(one), Check::Commit(other)) if one.part == other.part => {
                one.pattern = either(&one.pattern, &other.pattern)
            }
            (Check::Text(one), Check::Text(other)) if is_same_place && one.mode == other.mode => {
                one.pattern = either(&one.pattern, &other.pattern)
            }
            (Check::Path(one), Check::Path(other)) if is_same_place => {
                let more: Vec<_> = other.forbid.into_iter().filter(|access| !one.forbid.contains(access)).collect();
                one.forbid.extend(more);
            }
            (Check::Path(one), Check::Path(other))
                if *one == other
                    && earlier.place.paths == draft.place.paths
                    && !earlier.place.names.is_empty()
                    && !draft.place.names.is_empty() =>
            {
                earlier.place.names.extend(draft.place.names);
            }
            (Check::Path(one), Check::Path(other))
                if *one == other
                    && earlier.place.names == draft.place.names
                    && earlier.place.tests == draft.place.tests =>
            {
                earlier.place.paths.extend(draft.place.paths);
            }
            _ => continue,
        }
        return;
    }
    drafts.push(draft);
}

/// An inline flag would reach into the alternatives after it.
fn either(one: &str, other: &str) -> String {
    if one.starts_with("(?i)") && !other.starts_with("(?i)") {
        format!("{other}|{one}")
    } else {
        format!("{one}|{other}")
    }
}
