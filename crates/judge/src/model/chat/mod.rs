//! One text to the user's own model, and its reply.

mod host;
mod server;

use std::fmt;
use std::sync::Arc;
use std::time::Instant;

use abide_core::headless::Headless;

use self::host::Host;
use self::server::Server;
use super::settings::Settings;

/// A model that answers a text with a text, and can do nothing else.
///
/// It is displayed as who gets the text. It works under any executor, and from several calls at once.
#[derive(Clone)]
pub struct Chat(Route);

#[derive(Clone)]
enum Route {
    Host(Arc<Host>),
    Server(Arc<Server>),
}

impl Chat {
    /// A coding agent, on the user's login and default model; `None` if it has no recipe for a chat.
    pub fn host(host: Headless) -> Option<Self> {
        Host::new(host).map(|host| Self(Route::Host(Arc::new(host))))
    }

    /// The server of `abide login openai`; `None` if the settings choose another provider.
    pub fn server(settings: &Settings) -> Option<Self> {
        Server::new(settings).map(|server| Self(Route::Server(Arc::new(server))))
    }

    /// One text in, the model's whole reply out, or as much as an output limit let through.
    ///
    /// The error is one line for the user: not installed, not logged in, out of quota, too slow, with the host's own
    /// words. A host is ended, with all that it started, by the deadline, by Ctrl-C and by dropping the future.
    pub async fn ask(&self, text: &str, deadline: Instant) -> Result<String, String> {
        match &self.0 {
            Route::Host(host) => host
                .ask(text, deadline)
                .await
                .map_err(|what| format!("{self} {what}")),
            Route::Server(server) => server
                .ask(text, deadline)
                .await
                .map_err(|what| format!("{self}: {what}")),
        }
    }
}

impl fmt::Display for Chat {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match &self.0 {
            Route::Host(host) => host.title,
            Route::Server(server) => &server.title,
        })
    }
}
