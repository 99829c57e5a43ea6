//! What the judges and the permissions need trust for.

use crate::{Engine, Grant};

impl Engine {
    /// All that the repository asks for as its files stand now, trusted or not.
    pub fn grants(&self) -> Vec<Grant> {
        let mut grants: Vec<Grant> = Vec::new();
        #[cfg(feature = "linter")]
        grants.extend(self.linter_grants());
        #[cfg(feature = "model")]
        grants.extend(self.model_grants());
        grants.extend(self.permission_grants());
        grants.extend(self.inheritance().grants);
        grants.sort();
        grants.dedup();
        grants
    }
}
