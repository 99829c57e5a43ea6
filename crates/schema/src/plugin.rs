//! What Abide's own plugins are told. They run inside the hosts that have no command hooks.

use abide_core::{Decision, Effect};
use serde_json::{Value, json};

use crate::request::Request;
use crate::wire;

/// A plugin refuses the call with `deny`, gives `toAgent` to the model, and shows `systemMessage` to the user.
/// At a stop, any `toAgent` sends the agent back.
pub(crate) fn reply(request: &Request, decision: &Decision) -> Option<String> {
    let (key, text) = match (decision.effect, &decision.to_agent) {
        (Effect::Ask | Effect::Deny, reason) => {
            ("deny", reason.as_ref().or(decision.to_user.as_ref()))
        }
        (effect, text) => (
            "toAgent",
            text.as_ref()
                .filter(|_| effect == Effect::Repair || !wire::is_stop(request)),
        ),
    };
    let reply = text.map_or(Value::Null, |text| json!({key: text}));
    wire::with_note(reply, &decision.to_user)
}
