//! A model that is reached from another language.

use std::time::Duration;

use abide::{ModelBackend, ModelError, ModelRequest, async_trait};
use abide_schema::embed::{self, ModelQuestion, ModelReply};

use crate::callbacks::{Callback, call, time_left};
use crate::error::{Error, Result};

/// The default that options.json promises.
const MAX_DIFF_BYTES: usize = 32_000;

pub struct ForeignModel {
    callback: Callback,
    name: String,
    max_diff_bytes: usize,
}

impl ForeignModel {
    /// There is no default name, since two models with one state folder would then get each other's answers.
    pub fn new(
        callback: Callback,
        name: Option<String>,
        max_diff_bytes: Option<usize>,
    ) -> Result<Self> {
        let unnamed = || {
            Error::invalid(
                "modelName",
                "a model needs a name, under which its answers are cached",
            )
        };
        Ok(Self {
            callback,
            name: name.filter(|it| !it.is_empty()).ok_or_else(unnamed)?,
            max_diff_bytes: max_diff_bytes.unwrap_or(MAX_DIFF_BYTES),
        })
    }
}

#[async_trait]
impl ModelBackend for ForeignModel {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn max_diff_bytes(&self) -> usize {
        self.max_diff_bytes
    }

    async fn ask(&self, request: &ModelRequest) -> std::result::Result<Vec<f64>, ModelError> {
        let timeout_ms = time_left(request.deadline).await;
        let shown = embed::ModelRequest {
            questions: (request.questions.iter())
                .map(|it| ModelQuestion {
                    rule_id: &it.rule_id,
                    text: &it.text,
                })
                .collect(),
            files: &request.files,
            diff: &request.diff,
            command: request.command.as_deref(),
            task: request.task.as_deref(),
            timeout_ms,
        };
        match call(&self.callback, &shown)
            .await
            .map_err(ModelError::Failed)?
        {
            ModelReply::Probabilities(probabilities) => Ok(probabilities),
            ModelReply::TooLong => Err(ModelError::TooLong),
            ModelReply::BusyMs(wait) => Err(ModelError::Busy(Duration::from_millis(wait.into()))),
        }
    }
}
