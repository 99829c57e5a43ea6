//! The ways in which somebody's word outranks a rule.

use abide::{Event, EventKind, Lift};
use serde::Serialize;

/// How a rule was overruled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Overruling {
    /// By `abide allow`.
    Lifted,
    /// By an `abide-allow` comment.
    Comment,
    /// The user's prompt asked for the deed.
    Ordered,
    /// All rules at once.
    Paused,
    /// By `abide rule wrong`.
    Wrong,
    /// By `abide rule exclude`.
    Excluded,
    /// By `abide rule force`, to a weaker one.
    Weakened,
    /// By `abide rule off`.
    Off,
}

impl Overruling {
    /// One `abide allow` overrules once, however often it is then used.
    pub(crate) fn of(event: &Event) -> Option<Self> {
        if let Some(mend) = &event.mend {
            return match mend.as_str() {
                "wrong" => Some(Self::Wrong),
                "exclude" => Some(Self::Excluded),
                "weaken" => Some(Self::Weakened),
                "off" => Some(Self::Off),
                _ => None,
            };
        }
        let stage = event.softened.first().map(|it| it.stage.as_str());
        let reason = event.reason.as_deref().unwrap_or_default();
        match stage {
            _ if event.kind != EventKind::Override || uses_lift(event) => None,
            _ if reason == Lift::Resume.to_string() => None,
            Some("marker") => Some(Self::Comment),
            Some(_) => Some(Self::Ordered),
            // "You can commit now" ends a rule that was meant to end.
            None if reason.ends_with("from the chat") => Some(Self::Ordered),
            None if event.rule_ids.is_empty() => Some(Self::Paused),
            None => Some(Self::Lifted),
        }
    }

    /// Whether it speaks against the rule. "Unless I ask" is kept when the user asks.
    pub(super) fn is_objection(self) -> bool {
        self != Self::Ordered
    }

    /// As it follows a number.
    pub(super) fn words(self) -> &'static str {
        match self {
            Self::Lifted => "lifted",
            Self::Comment => "by a comment",
            Self::Ordered => "by a prompt",
            Self::Paused => "paused",
            Self::Wrong => "marked wrong",
            Self::Excluded => "narrowed",
            Self::Weakened => "weakened",
            Self::Off => "switched off",
        }
    }
}

/// Whether something passed under a lift that was logged earlier.
pub(super) fn uses_lift(event: &Event) -> bool {
    let reason = event.reason.as_deref().unwrap_or_default();
    event.kind == EventKind::Override && reason.contains("while the rule was")
}
