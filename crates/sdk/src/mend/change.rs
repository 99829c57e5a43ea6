//! Carries out an order: changes the rule's override, stores it and logs it.

use std::path::PathBuf;

use abide_core::text::printable;
use abide_core::{Check, Enforcement, Event, EventKind, Override, Overrides, Rule, Status, build};

use super::order::{Mend, MendOrder};
use super::paths;
use super::words::override_words;
use crate::policy::protected_tests;
use crate::rules::likeness::{Bond, likeness};
use crate::rules::overrides::{Tier, amend, apply};
use crate::rules::rubrics::Outcomes;
use crate::{Engine, Error, Layer, write_atomically};

/// The rule that an order is about, among all rules as they were read.
struct Target {
    rules: Vec<Rule>,
    tiers: Vec<Tier>,
    at: usize,
    /// The layer that has the rule.
    layer: Layer,
    /// The index of the tier that takes the change.
    tier: usize,
}

impl Target {
    /// The rules under the first so many tiers.
    fn under(&self, tiers: usize) -> Vec<Rule> {
        let mut rules = self.rules.clone();
        apply(&self.tiers[..tiers], &mut rules);
        rules
    }

    /// Takes the rule's override out of the tier. Returns it with the rules that it is for.
    fn take_override(&mut self) -> (Override, Vec<usize>) {
        let tier = &mut self.tiers[self.tier];
        let mut bonds = tier.bonds(&self.rules);
        let own = bonds
            .extract_if(.., |it| it.rules.contains(&self.at))
            .next();
        let taken = own.and_then(|it| Some((tier.overrides.remove(&it.key)?, it.rules)));
        let taken = taken.unwrap_or_else(|| (Override::default(), vec![self.at]));
        // Another's override may still stand under the id that this rule has now.
        let id = &self.rules[taken.1[0]].id;
        let holder = bonds.iter().find(|it| it.key == *id);
        if let Some(&other) = holder.and_then(|it: &Bond| it.rules.first())
            && let Some(moved) = tier.overrides.remove(id)
        {
            tier.overrides.insert(self.rules[other].id.clone(), moved);
        }
        taken
    }
}

impl Engine {
    /// Carries out the user's order, and logs it. Returns the lines to show them. Never call this on the agent's word.
    #[doc(hidden)]
    pub fn mend(&self, order: &MendOrder) -> Result<Vec<String>, Error> {
        let _lock = self.store.lock("rubric.lock");
        let id = order.rule.clone().map_or_else(|| self.last_alarmed(), Ok)?;
        let (policy, tiers) = self.load_layers(Outcomes::Forget);
        let Some(at) = policy.rules.iter().position(|rule| rule.id == id) else {
            return self.mend_missing(order, id, &policy.rules, tiers);
        };
        let owner = tiers
            .iter()
            .position(|it| it.rules.contains(&at))
            .unwrap_or(0);
        let layer = tiers[owner].layer.unwrap_or(Layer::Given);
        let is_own = match layer {
            Layer::Repository => order.personal,
            // An alarm is about one repository's files.
            Layer::Global => order.personal || order.mend == Mend::Wrong,
            Layer::Personal | Layer::Given => true,
        };
        let mut target = Target {
            tier: if is_own { tiers.len() - 1 } else { owner },
            rules: policy.rules,
            tiers,
            at,
            layer,
        };

        let was = target.under(target.tiers.len())[at].enforce;
        let before = target.tiers[target.tier].overrides.clone();
        let (mut own, bound) = target.take_override();
        let mut lines = self.change(order, &mut own, &target)?;
        let first = &target.rules[bound[0]];
        if !own.is_empty() {
            own.was = Some(likeness(first, &target.rules));
            target.tiers[target.tier]
                .overrides
                .insert(first.id.clone(), own.clone());
        }
        let (rules, tier) = (target.under(target.tiers.len()), &target.tiers[target.tier]);
        let whose = match tier.layer {
            Some(Layer::Repository) => "the team",
            Some(_) => "you in every repository",
            None => "you in this repository",
        };
        let state = if own.is_empty() {
            "as it was read".into()
        } else {
            override_words(&own)
        };
        let summary = format!("Rule \"{id}\", for {whose}: {state}.");
        if tier.overrides != before {
            let state_folder = self.config.state.clone().unwrap_or_default();
            self.vouch_for(bound.iter().map(|at| &rules[*at]))
                .map_err(Error::io(state_folder))?;
            let file = self.store_overrides(tier.layer, &tier.overrides)?;
            lines.push(format!("That is stored in {}.", file.display()));
            self.log_mend(order, &id, &summary, was);
        }
        // The team's rubric is not read again for one user's sake.
        if order.mend == Mend::Wrong && !(is_own && target.layer == Layer::Repository) {
            lines.extend(self.read_again(target.layer, &target.rules[at], &own.pass));
        }
        lines.insert(0, summary);
        lines.insert(1, now_does(&rules[at]));
        lines.extend(other_override(&rules[at], &target));
        Ok(lines
            .iter()
            .map(|line| printable(line).into_owned())
            .collect())
    }

    /// Returns what the user is told besides.
    fn change(
        &self,
        order: &MendOrder,
        own: &mut Override,
        target: &Target,
    ) -> Result<Vec<String>, Error> {
        let below = target.under(target.tier).swap_remove(target.at);
        let mut lines = Vec::new();
        match (&order.mend, &below.check) {
            (Mend::Off, _) => own.status = Some(Status::Disabled),
            (Mend::On, _) => {
                own.status = (below.status != Status::Active).then_some(Status::Active)
            }
            (Mend::Reset, _) => *own = Override::default(),
            (_, Check::Deferred(why) | Check::Unenforceable(why)) => {
                let cause = format!("it has no check: {}", why.reason);
                return Err(Error::invalid(format!("rule \"{}\"", below.id), cause));
            }
            (Mend::Force(force), _) => own.enforce = Some(*force),
            (Mend::Wrong, _) => {
                let mut rule = below.clone();
                amend(&mut rule, own.clone());
                lines = self.mark_wrong(own, &rule)?;
            }
            (Mend::Include(typed) | Mend::Exclude(typed), _) => {
                for path in typed {
                    let glob = self.glob_of(path, &order.folder)?;
                    if matches!(order.mend, Mend::Include(_)) {
                        paths::include(own, &below, &glob)?;
                    } else {
                        paths::exclude(own, &glob);
                    }
                    if self.leads_nowhere(&glob) {
                        lines.push(format!("No file matches `{glob}` yet."));
                    }
                }
            }
        }
        Ok(lines)
    }

    /// All that can be done for a rule that is gone is to drop its override.
    fn mend_missing(
        &self,
        order: &MendOrder,
        id: String,
        rules: &[Rule],
        tiers: Vec<Tier>,
    ) -> Result<Vec<String>, Error> {
        if id == protected_tests().id {
            let cause = "it comes from the permissions; set `protect_tests` to false there";
            return Err(Error::invalid(format!("rule \"{id}\""), cause));
        }
        let holds_it = |tier: &Tier| {
            let is_lost = |bond: &Bond| bond.key == id && bond.rules.is_empty();
            tier.layer.is_none() == order.personal && tier.bonds(rules).iter().any(is_lost)
        };
        let Some(mut tier) = tiers
            .into_iter()
            .find(holds_it)
            .filter(|_| order.mend == Mend::Reset)
        else {
            return Err(Error::UnknownRule(id));
        };
        tier.overrides.remove(&id);
        self.store_overrides(tier.layer, &tier.overrides)?;
        let summary = format!(
            "Rule \"{}\" is gone, and so is what was changed of it.",
            printable(&id)
        );
        self.log_mend(order, &id, &summary, Enforcement::default());
        Ok(vec![summary])
    }

    /// Nothing else in the file changes, however stale it is. Returns the file, as the user knows it.
    fn store_overrides(
        &self,
        layer: Option<Layer>,
        overrides: &Overrides,
    ) -> Result<PathBuf, Error> {
        let Some(layer) = layer else {
            let file = self.own_overrides_file();
            let file = file
                .ok_or_else(|| Error::invalid("the engine", "it has no folder for this change"))?;
            self.own_overrides().map_err(|it| {
                Error::invalid(
                    it.place,
                    format!(
                        "{}; mend or delete the file, which is left as it is",
                        it.cause
                    ),
                )
            })?;
            let text = format!("{:#}\n", serde_json::json!(overrides));
            write_atomically(&file, text.as_bytes()).map_err(Error::io(&file))?;
            return Ok(file);
        };
        let compiled = self.compile(layer)?;
        compiled.save_overrides(overrides)?;
        if layer == Layer::Repository {
            self.adopt_repository()?;
        }
        let inside = self
            .root()
            .and_then(|root| compiled.path.strip_prefix(root).ok());
        Ok(inside.unwrap_or(&compiled.path).to_owned())
    }

    fn log_mend(&self, order: &MendOrder, id: &str, summary: &str, was: Enforcement) {
        // Only an alarm that is overruled counts against its rule.
        let kind = if order.mend == Mend::Wrong {
            EventKind::Override
        } else {
            EventKind::RuleChanged
        };
        let mend = match order.mend {
            Mend::Off => "off",
            Mend::On => "on",
            Mend::Force(force) if force < was => "weaken",
            Mend::Force(_) => "force",
            Mend::Include(_) => "include",
            Mend::Exclude(_) => "exclude",
            Mend::Wrong => "wrong",
            Mend::Reset => "reset",
        };
        self.log(build!(Event {
            kind,
            mend: Some(mend.into()),
            rule_ids: vec![id.to_owned()],
            reason: Some(summary.to_owned())
        }));
    }
}

fn now_does(rule: &Rule) -> String {
    if rule.status == Status::Active {
        abide_compile::plain_words(rule)
    } else {
        "It does not run.".into()
    }
}

/// The user's own change outranks the one that they have just made for all.
fn other_override(rule: &Rule, target: &Target) -> Option<String> {
    let own = target
        .tiers
        .last()
        .filter(|_| target.tier + 1 < target.tiers.len())?;
    let bond = own
        .bonds(&target.rules)
        .into_iter()
        .find(|it| it.rules.contains(&target.at))?;
    Some(format!(
        "Your own change holds on top of that: {}. To drop it: abide rule reset {} --personal",
        override_words(&own.overrides[&bond.key]),
        rule.id
    ))
}
