//! Gathers the layers into the policy.

use std::sync::{Arc, PoisonError};

use abide_core::text::fingerprint;
use abide_core::{Problem, Rubric, Rule, SharedRubric, Status, build};
use abide_schema::instructions::{NAMES, PLACES};

use super::discovery;
use super::overrides::{self, Tier};
use super::rubrics::{IGNORE_FILE, Outcomes, RUBRIC};
use crate::policy::{Ignored, Policy};
use crate::{Compiled, Engine, Layer};

impl Engine {
    /// The rules in force: the repository's, the user's own for it, the global ones, and those given to the builder.
    pub fn rules(&self) -> Vec<Rule> {
        self.current_policy().rules.clone()
    }

    /// The last policy that was loaded, if its files have not changed.
    pub(crate) fn current_policy(&self) -> Arc<Policy> {
        let known = self
            .policy
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone();
        known
            .filter(|policy| policy.is_current())
            .unwrap_or_else(|| self.load_policy())
    }

    pub(crate) fn load_policy(&self) -> Arc<Policy> {
        self.load(Outcomes::Forget)
    }

    /// The same for a session, whose every start and changed turn would prove the same rules again.
    pub(crate) fn load_policy_for_session(&self) -> Arc<Policy> {
        self.load(Outcomes::Keep)
    }

    fn load(&self, outcomes: Outcomes) -> Arc<Policy> {
        let (mut policy, tiers) = self.load_layers(outcomes);
        overrides::apply(&tiers, &mut policy.rules);
        policy.rules.retain(|rule| rule.status == Status::Active);

        let policy = Arc::new(policy);
        *self.policy.lock().unwrap_or_else(PoisonError::into_inner) = Some(policy.clone());
        policy
    }

    /// The policy with every rule as it was read, running or not, and the overrides that are still to be applied.
    pub(crate) fn load_layers(&self, outcomes: Outcomes) -> (Policy, Vec<Tier>) {
        let (mut policy, mut tiers) = (Policy::new(self.revision()), Vec::new());
        if let Some(root) = self.root() {
            let places = PLACES.iter().map(|(place, _)| place);
            policy.watch(
                NAMES
                    .iter()
                    .chain(places)
                    .chain(&[RUBRIC, IGNORE_FILE])
                    .map(|path| root.join(path)),
            );
        }
        policy.watch(self.permissions_files().into_iter().flatten());
        policy.permissions = self.read_permissions();
        policy.ignored = Ignored::new(&self.ignore_patterns());

        policy.index = self
            .workspace
            .git()
            .and_then(discovery::indexed_instructions);
        let files = discovery::instruction_files(&*self.workspace);
        policy.found.clone_from(&files);
        for layer in [
            Layer::Repository,
            Layer::Global,
            Layer::Personal,
            Layer::Given,
        ] {
            if layer == Layer::Given {
                let others = self
                    .config
                    .rubrics
                    .iter()
                    .filter(|it| !self.is_of_given_texts(it));
                for rubric in others {
                    policy.add_rubric(rubric);
                    self.add_inherited(&mut policy, layer, &rubric.extends, outcomes);
                }
            } else if layer == Layer::Global && self.config.covered {
                continue;
            }
            let mut compiled = self.unproved(layer, &files, outcomes);
            self.prove_offline(&mut compiled, outcomes);
            if layer == Layer::Repository {
                policy.stale.clone_from(&compiled.stale);
                policy.reworded = reworded(&compiled);
            }
            if compiled.rubric.rules.iter().any(Rule::is_question) {
                // `abide login` in mid-session makes the context wanted.
                policy.watch(self.config.state.iter().map(|state| state.join(".env")));
                if self.has_judge() {
                    compiled.rubric = compiled.with_context();
                }
            }
            policy.add_rubric(&compiled.rubric);
            policy.problems.extend(compiled.problems);
            policy.skipped.extend(compiled.skipped);
            policy.watch(compiled.files);
            self.add_inherited(&mut policy, layer, &compiled.rubric.extends, outcomes);
            tiers.push(Tier::of_layer(layer, &mut policy, &tiers));
        }
        tiers.push(self.own_tier(&mut policy));
        (policy, tiers)
    }

    /// Shared rules count as the repository's, so that its overrides reach them.
    fn add_inherited(
        &self,
        policy: &mut Policy,
        layer: Layer,
        extends: &[SharedRubric],
        outcomes: Outcomes,
    ) {
        if extends.is_empty() {
            return;
        }
        if layer != Layer::Repository {
            let cause = format!("only a repository's {RUBRIC} can extend others");
            return policy.problems.push(Problem::new(
                "`extends` of a personal or given rubric",
                cause,
            ));
        }
        let found = self.inherit(extends, outcomes);
        policy.problems.extend(found.problems().cloned());
        policy.skipped.extend(found.skipped);
        policy.watch(found.files);
        policy.add_rubric(&build!(Rubric {
            rules: found.rules,
            wrappers: found.wrappers
        }));
    }

    pub(crate) fn revision(&self) -> u64 {
        self.revisions.load(std::sync::atomic::Ordering::Relaxed)
    }
}

fn reworded(compiled: &Compiled) -> Option<(Vec<String>, String)> {
    let sources = &compiled.rubric.sources;
    let was_read = sources
        .iter()
        .any(|source| !source.read_by_model.is_empty());
    let unread = if was_read && !compiled.stale.is_empty() {
        compiled.unread()
    } else {
        Vec::new()
    };
    let digests: String = sources
        .iter()
        .flat_map(|source| &source.read_offline)
        .map(String::as_str)
        .collect();
    (!unread.is_empty()).then(|| {
        (
            unread.into_iter().map(|(path, _)| path).collect(),
            fingerprint(digests),
        )
    })
}
