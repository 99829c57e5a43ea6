//! Sees to it that what is said reaches the host's model: at a moment when it listens, and within its size limit.

use abide_core::text::fingerprint;
use abide_core::{Action, Decision, Effect, Step};
use abide_schema::Delivery;

use crate::Engine;
use crate::store::keys::session_folder;

const CUT: &str = "(Abide cut this message to the size that the host takes.)";

impl Engine {
    pub(super) fn deliver(&self, delivery: Delivery, action: &Action, decision: &mut Decision) {
        if delivery.is_deaf_before_a_call {
            self.say_after_the_call(action, decision);
        }
        for text in [&mut decision.to_agent, &mut decision.to_user]
            .into_iter()
            .flatten()
        {
            if (delivery.size)(text) > delivery.room {
                *text = fitted(text, delivery);
            }
        }
    }

    fn say_after_the_call(&self, action: &Action, decision: &mut Decision) {
        let (Step::Call { call } | Step::Done { call, .. }) = &action.step else {
            return;
        };
        let (session, call) = (session_folder(&action.session), fingerprint(&call.id));
        let key = format!("{session}/turn/unsaid/{call}");
        if matches!(action.step, Step::Done { .. }) {
            if let Some(earlier) = self.store.read_json::<String>(&key) {
                self.store.remove(&key);
                decision.tell_agent(earlier);
            }
        } else if let Some(text) = &decision.to_agent
            && decision.effect == Effect::Proceed
        {
            let _ = self.store.write_json(&key, text);
        }
    }
}

/// What a line of a message is. The first kinds are the first to go.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Attached,
    FurtherDetail,
    FirstDetail,
    Rule,
    /// What was found, and what the agent is to do.
    Frame,
}

/// Drops the least of the lines, the last ones first, until the rest fits.
fn fitted(text: &str, delivery: Delivery) -> String {
    let size = |line: &str| (delivery.size)(line) + 1;
    let (mut is_attached, mut last) = (false, Part::Frame);
    let mut lines: Vec<(Part, Option<&str>)> = Vec::new();
    for line in text.lines() {
        is_attached &= line != "</file>";
        last = match () {
            () if is_attached => Part::Attached,
            () if line.starts_with("- ") => Part::Rule,
            () if !line.starts_with(' ') => Part::Frame,
            () if last == Part::Rule => Part::FirstDetail,
            () => Part::FurtherDetail,
        };
        is_attached |= line.starts_with("<file path=");
        lines.push((last, Some(line)));
    }
    let mut order: Vec<usize> = (0..lines.len()).rev().collect();
    order.sort_by_key(|at| lines[*at].0);
    let mut total = text.lines().chain([CUT]).map(size).sum::<usize>();
    for at in order {
        if total <= delivery.room {
            break;
        }
        total -= lines[at].1.take().map_or(0, size);
    }
    let kept = lines.into_iter().filter_map(|(_, line)| line);
    kept.chain([CUT]).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_text_fits_and_keeps_its_rules_while_there_is_room_for_them(
            text in "((- |  |A)[a-cé]{0,30}\n){0,40}",
            room in 100_usize..900,
        ) {
            let mut delivery = Delivery::default();
            delivery.room = room;
            let cut = fitted(&text, delivery);
            prop_assert!(cut.len() <= room);
            let rules = |text: &str| text.lines().filter(|it| it.starts_with("- ")).count();
            prop_assert!(rules(&cut) == rules(&text) || !cut.lines().any(|it| it.starts_with(' ')));
        }
    }
}
