//! Applies what users have changed of the rules, once all layers are loaded.

use std::ops::Range;
use std::path::PathBuf;

use abide_core::text::{decode, fingerprint, parse_jsonc};
use abide_core::{Enforcement, Override, Overrides, Problem, ProofStep, Rule};
use serde::Deserialize;

use super::likeness::{self, Bond};
use super::rubrics::Layer;
use crate::Engine;
use crate::policy::Policy;
use crate::workspace::read_bytes;

/// A rubric's key, and the folder in the user's state with their own for each repository.
pub(crate) const OVERRIDES: &str = "overrides";

/// The overrides of one file, and the rules that they may change. A clone's rubric has no say over the user's own.
#[derive(Clone)]
pub(crate) struct Tier {
    /// The layer in whose rubric they stand; `None` for the user's own, which reach every rule.
    pub layer: Option<Layer>,
    pub rules: Range<usize>,
    pub overrides: Overrides,
}

impl Tier {
    /// For the rules and overrides that `policy` has gained since the `earlier` tiers.
    pub fn of_layer(layer: Layer, policy: &mut Policy, earlier: &[Self]) -> Self {
        Self {
            layer: Some(layer),
            rules: earlier.last().map_or(0, |it| it.rules.end)..policy.rules.len(),
            overrides: std::mem::take(&mut policy.overrides),
        }
    }

    /// The indexes in these are into all `rules`.
    pub fn bonds(&self, rules: &[Rule]) -> Vec<Bond> {
        let mut bonds = likeness::bonds(&self.overrides, &rules[self.rules.clone()]);
        let indexes = bonds.iter_mut().flat_map(|bond| &mut bond.rules);
        indexes.for_each(|at| *at += self.rules.start);
        bonds
    }
}

/// Changes `rules`, which are as they were read. A later tier has the last word.
pub(crate) fn apply(tiers: &[Tier], rules: &mut [Rule]) {
    let mut due: Vec<(usize, Override)> = Vec::new();
    for tier in tiers.iter().filter(|tier| !tier.overrides.is_empty()) {
        for bond in tier.bonds(rules) {
            for at in bond.rules {
                let mut own = tier.overrides[&bond.key].clone();
                own.personal = tier.layer != Some(Layer::Repository);
                if own.enforce.is_some_and(Enforcement::interrupts)
                    && !is_vouched_for(&own, &rules[at])
                {
                    own.enforce = None;
                }
                due.push((at, own));
            }
        }
    }
    for (at, own) in due.into_iter().filter(|(_, own)| !own.is_empty()) {
        amend(&mut rules[at], own);
    }
}

/// Changes `rule`, and notes `own` in it.
pub(crate) fn amend(rule: &mut Rule, mut own: Override) {
    rule.status = own.status.unwrap_or(rule.status);
    rule.enforce = own.enforce.unwrap_or(rule.enforce);
    for glob in own.include.as_slice() {
        if Override::take_glob(&mut rule.exclude, glob) {
            continue;
        }
        // With no globs, a scope is the whole repository already.
        if !rule.scope.is_empty() {
            Override::add_glob(&mut rule.scope, glob);
        }
        // `*.js` adds a kind of file, and leaves the rule in its folder.
        if !rule.source.scope.is_empty() && !glob.starts_with('*') {
            Override::add_glob(&mut rule.source.scope, glob);
        }
    }
    for glob in own.exclude.as_slice() {
        Override::add_glob(&mut rule.exclude, glob);
    }
    own.was = None;
    rule.overrides.push(own);
}

/// Who overrules a proof speaks for the check and the words that they saw, and not for later ones that fail it.
fn is_vouched_for(own: &Override, rule: &Rule) -> bool {
    match (rule.failure(), &own.was) {
        (Some((step, _)), Some(was)) => {
            was.check == likeness::digest(rule)
                && (step != ProofStep::Passage || likeness::has_same_words(was, rule))
        }
        _ => true,
    }
}

impl Engine {
    /// All worktrees of a repository share it.
    pub(crate) fn own_overrides_file(&self) -> Option<PathBuf> {
        let (state, root) = (self.config.state.as_ref()?, self.root()?);
        let linked = self.workspace.git().filter(|git| git.is_linked());
        let common = linked.map(|git| git.common_folder());
        let repository = match common.as_deref() {
            Some(folder) if folder.ends_with(".git") => folder.parent()?,
            folder => folder.unwrap_or(root),
        };
        let name = fingerprint(repository.as_os_str().as_encoded_bytes());
        Some(state.join(OVERRIDES).join(name + ".json"))
    }

    pub(crate) fn own_overrides(&self) -> Result<Overrides, Problem> {
        let Some(path) = self.own_overrides_file() else {
            return Ok(Overrides::new());
        };
        let read = || {
            let Some(bytes) = read_bytes(&path).map_err(|error| error.to_string())? else {
                return Ok(Overrides::new());
            };
            let json = parse_jsonc(&decode(&bytes).ok_or("it is not text")?)?;
            Overrides::deserialize(json).map_err(|error| error.to_string())
        };
        read().map_err(|cause: String| Problem::new(path.display().to_string(), cause))
    }

    /// The last tier of `policy`.
    pub(super) fn own_tier(&self, policy: &mut Policy) -> Tier {
        policy.watch(self.own_overrides_file());
        let overrides = self.own_overrides().unwrap_or_else(|problem| {
            policy.problems.push(problem);
            Overrides::new()
        });
        Tier {
            layer: None,
            rules: 0..policy.rules.len(),
            overrides,
        }
    }
}
