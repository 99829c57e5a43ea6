//! Carries out the `abide rule` lines of a prompt.

use abide_core::text::printable;

use super::{Session, prompt};

impl Session<'_> {
    /// To be called before the turn begins, so that it begins under the changed rules.
    pub(super) fn mend_rules(&mut self, text: &str) {
        let engine = self.engine;
        for order in prompt::mends(text, self.cwd()) {
            match order.and_then(|it| engine.mend(&it).map_err(|error| engine.error_words(&error)))
            {
                Ok(lines) => {
                    self.decision
                        .tell_user(format!("Abide: {}", lines.join("\n  ")));
                    self.decision.tell_agent(format!(
                        "Abide has carried out the user's order; do not run it. {}",
                        lines[0]
                    ));
                }
                Err(cause) => self
                    .decision
                    .tell_user(format!("Abide: {}", printable(&cause))),
            }
        }
    }
}
