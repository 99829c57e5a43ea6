//! Puts questions to the embedder's model, or to the one that the settings name.

use std::sync::Arc;
use std::time::Instant;

use abide_core::{Judgment, Subject, Unchecked, build};
use abide_judge::model::{Inquiry, Memory, Model};

use super::questions::Stake;
use super::unchecked::NO_MODEL;
use crate::Engine;
use crate::store::Store;

impl Engine {
    pub(super) async fn ask_model(
        &self,
        subject: &Subject,
        stakes: &[&Stake<'_>],
        deadline: Instant,
    ) -> Judgment {
        let (reason, code) = match self.model_judge() {
            Ok(Some(model)) => {
                let (shown, unchecked) = self.without_ignored(subject);
                let inquiries: Vec<Inquiry> = stakes
                    .iter()
                    .map(|it| Inquiry {
                        rule: it.rule,
                        matches: &it.matches,
                    })
                    .collect();
                let mut judgment = model
                    .inquire(shown.as_ref().unwrap_or(subject), &inquiries, deadline)
                    .await;
                judgment.unchecked.extend(unchecked);
                return judgment;
            }
            Ok(None) => (NO_MODEL.to_owned(), None),
            Err(cause) => (
                format!("the model cannot be asked: {cause}"),
                Some("model-setup-settings".to_owned()),
            ),
        };
        let miss = |stake: &&Stake| {
            build!(Unchecked {
                rule_id: Some(stake.rule.id.clone()),
                reason: reason.clone(),
                code: code.clone()
            })
        };
        build!(Judgment {
            unchecked: stakes.iter().map(miss).collect()
        })
    }

    /// What git ignores is where people keep local secrets. `None` if the subject has no such file.
    fn without_ignored(&self, subject: &Subject) -> (Option<Subject>, Vec<Unchecked>) {
        let paths: Vec<&str> = subject.changes.iter().map(|change| change.path()).collect();
        let ignored = crate::workspace::ignored(&*self.workspace, paths.iter().copied());
        let mut shown = (!ignored.is_empty()).then(|| subject.clone());
        shown.iter_mut().for_each(|shown| {
            shown
                .changes
                .retain(|change| !ignored.contains(change.path()))
        });
        let miss =
            |path: &&str| Unchecked::file(*path, "a file that git ignores is not sent to a model");
        (
            shown,
            paths
                .iter()
                .filter(|path| ignored.contains(**path))
                .map(miss)
                .collect(),
        )
    }

    /// The model that answers questions, if there is one.
    pub(crate) fn model_judge(&self) -> Result<Option<Arc<Model>>, String> {
        let memory = || Arc::new(Stored(self.store.clone()));
        match &self.config.backend {
            Some(backend) => Ok(Some(Arc::new(Model::own(backend.clone(), memory())))),
            #[cfg(feature = "model")]
            None => self.model_of_settings(memory()),
            #[cfg(not(feature = "model"))]
            None => Ok(None),
        }
    }
}

struct Stored(Arc<dyn Store>);

impl Memory for Stored {
    fn read(&self, key: &str) -> Option<Vec<u8>> {
        self.0.read(key)
    }

    fn write(&self, key: &str, bytes: &[u8]) {
        let _ = self.0.write(key, bytes);
    }
}
