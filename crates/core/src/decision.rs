use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Unchecked, Verdict};

/// The engine's answer to an action. It is the same for every host.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Decision {
    /// What must happen next.
    pub effect: Effect,
    /// Text for the agent's model.
    pub to_agent: Option<String>,
    /// Text for the person. With `ask`, it is the question.
    pub to_user: Option<String>,
    /// The verdicts behind the decision.
    pub verdicts: Vec<Verdict>,
    /// The checks that did not run.
    pub unchecked: Vec<Unchecked>,
}

impl Decision {
    /// Adds a paragraph for the agent.
    pub fn tell_agent(&mut self, text: impl AsRef<str>) {
        append(&mut self.to_agent, text.as_ref());
    }

    /// Adds a paragraph for the person.
    pub fn tell_user(&mut self, text: impl AsRef<str>) {
        append(&mut self.to_user, text.as_ref());
    }

    /// Adds another decision on the same action. The stricter effect holds.
    pub fn merge(&mut self, other: Self) {
        let by_strictness = [Effect::Deny, Effect::Repair, Effect::Ask, Effect::Escalate];
        self.effect = by_strictness
            .into_iter()
            .find(|it| [self.effect, other.effect].contains(it))
            .unwrap_or_default();
        for (message, text) in [
            (&mut self.to_agent, other.to_agent),
            (&mut self.to_user, other.to_user),
        ] {
            text.filter(|text| message.as_ref() != Some(text))
                .inspect(|text| append(message, text));
        }
        self.verdicts.extend(other.verdicts);
        self.unchecked.extend(other.unchecked);
    }
}

fn append(message: &mut Option<String>, text: &str) {
    *message = Some(
        message
            .take()
            .map_or_else(|| text.to_owned(), |earlier| format!("{earlier}\n{text}")),
    );
}

/// What must happen next. There is no "allow": Abide never widens a host's own permissions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Effect {
    /// The host goes on as it would without Abide.
    #[default]
    Proceed,
    /// The call runs only if the person agrees.
    Ask,
    /// The call must not run.
    Deny,
    /// The agent must repair its work before it goes on or stops.
    Repair,
    /// A rule is still broken, the person is told, and the agent may stop.
    Escalate,
}
