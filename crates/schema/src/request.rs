//! What an adapter makes of a payload.

use std::path::PathBuf;

use abide_core::Action;

/// One payload, understood.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Request {
    /// What happens.
    pub action: Action,
    /// The host's name for the event.
    pub event: String,
    /// The folder in which the session was started, if the host tells.
    pub project: Option<PathBuf>,
    /// What happens together with `action` and has no event of its own, such as a patch inside a shell line.
    pub carried: Option<Action>,
    /// Why a part of the payload was not understood, for the log.
    pub unread: Option<String>,
    /// The host can put a question if it runs in a terminal, which its payload does not tell.
    pub is_askable_at_terminal: bool,
    /// The host's name for a call that goes on in the background. Its end will come under that name, not the call's id.
    pub job: Option<String>,
    /// Where the agent's last message is.
    pub last_message: LastMessage,
}

/// Where a host tells what the agent said before it stopped.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum LastMessage {
    /// In the stop.
    #[default]
    Given,
    /// In an event of its own, which may be fired together with the stop.
    Apart {
        /// The message, if this is that event.
        said: Option<String>,
    },
    /// In a transcript, which may lag behind the stop.
    Recorded {
        /// Its file.
        transcript: PathBuf,
        /// The time of the stop, as the host writes times.
        stopped_at: String,
    },
}

/// Why a payload could not be read.
#[derive(Debug, thiserror::Error)]
#[error("the hook's payload cannot be read: {0}")]
pub struct PayloadError(#[from] serde_json::Error);
