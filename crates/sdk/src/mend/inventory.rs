//! Every rule, running or not, and how to name one.

use abide_core::text::{one_line, shorten};
use abide_core::{Origin, Problem, Rule, Status};

use crate::rules::overrides::{self, Tier};
use crate::rules::rubrics::Outcomes;
use crate::{Engine, Error, Layer};

/// An id that is less like the one that was typed is no help.
const LEAST_LIKENESS: f64 = 0.25;

/// The rules of all layers.
#[derive(Clone, Debug, Default)]
pub struct Inventory {
    /// With their overrides applied, and those that are off among them.
    pub rules: Vec<Rule>,
    /// What could not be loaded.
    pub problems: Vec<Problem>,
    /// The ids of the overrides whose rules are gone, each with whether it is the user's own.
    pub orphans: Vec<(String, bool)>,
}

impl Engine {
    /// All rules, also those that are off.
    #[doc(hidden)]
    pub fn inventory(&self) -> Inventory {
        let (mut policy, tiers) = self.load_layers(Outcomes::Forget);
        let mut orphans = Vec::new();
        // A global rule may be missing only here, where the repository says the same.
        for tier in tiers.iter().filter(|it| it.layer != Some(Layer::Global)) {
            let lost = Tier::bonds(tier, &policy.rules)
                .into_iter()
                .filter(|it| it.rules.is_empty());
            orphans.extend(lost.map(|it| (it.key, tier.layer.is_none())));
        }
        overrides::apply(&tiers, &mut policy.rules);
        Inventory {
            rules: policy.rules,
            problems: [policy.problems, policy.skipped].concat(),
            orphans,
        }
    }

    /// `error` in words. For an id that no running rule has, they name the nearest.
    #[doc(hidden)]
    pub fn error_words(&self, error: &Error) -> String {
        let Error::UnknownRule(id) = error else {
            return error.to_string();
        };
        let (rules, typed) = (self.inventory().rules, shorten(id, 100).to_lowercase());
        let likeness = |rule: &Rule| {
            let by_pairs = strsim::sorensen_dice(&typed, &rule.id);
            let by_edits = strsim::normalized_damerau_levenshtein(&typed, &rule.id);
            by_pairs.max(by_edits) + f64::from(rule.id.contains(&typed)) / 2.0
        };
        let scored = rules.iter().rev().map(|rule| (likeness(rule), rule));
        match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, rule)) if rule.id == *id && rule.status != Status::Active => {
                format!("rule \"{id}\" is off already")
            }
            _ if id.starts_with(Origin::CHAT_PREFIX) => format!(
                "no rule \"{}\" is stored; one that was said in the chat holds only in its session, until you end it there",
                one_line(id, 100)
            ),
            Some((likeness, rule)) if likeness >= LEAST_LIKENESS => format!(
                "there is no rule \"{}\"; the nearest is \"{}\", and `abide rule list` has them all",
                one_line(id, 100),
                rule.id
            ),
            _ => error.to_string(),
        }
    }
}
