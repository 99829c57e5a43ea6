//! The readers that Abide can reach by itself.

use std::time::{Duration, Instant};

use abide_core::ReadingRequest;
use abide_judge::model::Chat;
use async_trait::async_trait;

use super::Reader;
use crate::{Engine, Error};

/// Limit (time): One request to a reader. A model that thinks first may take minutes over a long file.
const PATIENCE: Duration = Duration::from_secs(900);

/// The user's own coding agent, or their model server, as a [`Reader`]. It is displayed as who gets the text.
#[derive(Clone)]
pub struct ModelReader {
    chat: Chat,
    timeout: Duration,
}

impl ModelReader {
    /// A host by its name, such as `claude` or `codex`: headless, on the user's login, with no tools or hooks.
    pub fn host(name: &str) -> Option<Self> {
        Chat::host(abide_schema::host(name)?.headless()).map(|chat| Self {
            chat,
            timeout: PATIENCE,
        })
    }

    /// How long one request may take. The default is 15 minutes.
    #[must_use]
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }
}

impl Engine {
    /// The server with OpenAI's chat API that the engine's settings name, if they name one.
    pub fn server_reader(&self) -> Result<Option<ModelReader>, Error> {
        let settings = self
            .model_settings()
            .map_err(|cause| Error::invalid("the model", cause))?;
        Ok(settings
            .as_ref()
            .and_then(Chat::server)
            .map(|chat| ModelReader {
                chat,
                timeout: PATIENCE,
            }))
    }
}

impl std::fmt::Display for ModelReader {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.chat.fmt(out)
    }
}

#[async_trait]
impl Reader for ModelReader {
    async fn read(&self, request: &ReadingRequest) -> Result<Option<String>, String> {
        self.chat
            .ask(&request.text, Instant::now() + self.timeout)
            .await
            .map(Some)
    }
}
