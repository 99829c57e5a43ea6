//! What follows on this machine from the user's change to a rule.

use std::collections::BTreeMap;
use std::io;

use abide_compile::Repair;
use abide_core::text::fingerprint;
use abide_core::{Rule, Status};
use serde_json::json;

use crate::policy::Policy;
use crate::store::{SECOND, now};
use crate::{Engine, Layer};

/// What the user has lately made of each rule, and when. The agent may write a rubric, but not this.
const MENDED: &str = "mended.json";

/// No turn lasts longer.
const MENDED_LIFE: u64 = 24 * 3600 * SECOND;

pub(crate) fn repairs_key(layer: Layer) -> String {
    format!("repairs-{layer:?}.json").to_lowercase()
}

impl Engine {
    /// Notes that `rules` are as the user wants them.
    pub(crate) fn vouch_for<'a>(&self, rules: impl Iterator<Item = &'a Rule>) -> io::Result<()> {
        let mut mended = self.mended();
        mended.extend(rules.map(|rule| (rule.id.clone(), (state_of(Some(rule)), now()))));
        self.store.write_json(MENDED, &mended)
    }

    /// A turn keeps a rule that is weakened under it. Not so one that the user has made what it is in `newer`.
    pub(crate) fn release_mended(&self, pinned: &mut Policy, newer: &Policy) {
        let mended = self.mended();
        pinned.rules.retain(|old| {
            mended.get(&old.id).is_none_or(|(wanted, _)| {
                *wanted == state_of(Some(old)) || *wanted != state_of(newer.rule(&old.id))
            })
        });
    }

    fn mended(&self) -> BTreeMap<String, (String, u64)> {
        let mut mended: BTreeMap<_, (String, u64)> =
            self.store.read_json(MENDED).unwrap_or_default();
        mended.retain(|_, (_, at)| now().saturating_sub(*at) < MENDED_LIFE);
        mended
    }

    /// Puts `repair` into the next request for `layer`.
    pub(crate) fn ask_reader(&self, layer: Layer, repair: Repair) -> io::Result<()> {
        let key = repairs_key(layer);
        let mut repairs: Vec<Repair> = self.store.read_json(&key).unwrap_or_default();
        repairs.retain(|other| !other.is_like(&repair));
        repairs.push(repair);
        self.store.write_json(&key, &repairs)
    }
}

fn state_of(rule: Option<&Rule>) -> String {
    let running = rule.filter(|it| it.status == Status::Active);
    let state = running.map(|it| {
        json!([
            it.check,
            it.enforce,
            it.scope,
            it.exclude,
            it.unless,
            it.overrides
        ])
    });
    fingerprint(json!(state).to_string())
}
