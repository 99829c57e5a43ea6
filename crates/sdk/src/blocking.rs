//! The engine for callers that have no executor.

use std::path::Path;

use pollster::block_on;

use crate::{Action, Change, Decision, Engine, Error, Layer, Reader, Report, Review, Revision};

/// The async methods of an [`Engine`], run to their end on the calling thread.
///
/// ```
/// use abide::{Action, Effect, Engine, Step, ToolCall};
///
/// let engine = Engine::builder().instructions("AGENTS.md", "- Never run `git push --force`.").build()?;
/// let call = ToolCall::shell("1", "git push -f origin main");
///
/// let decision = engine.blocking().handle(&Action::new("session", Step::Call { call }));
///
/// assert_eq!(decision.effect, Effect::Deny);
/// # Ok::<(), abide::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Blocking<'a>(&'a Engine);

impl Engine {
    /// For code that is not async. A custom judge or approver must then need no particular runtime.
    pub fn blocking(&self) -> Blocking<'_> {
        Blocking(self)
    }
}

impl Blocking<'_> {
    /// See [`Engine::check`].
    pub fn check(self, change: &Change) -> Report {
        block_on(self.0.check(change))
    }

    /// See [`Engine::review`].
    pub fn review(self, review: Review) -> Report {
        block_on(self.0.review(review))
    }

    /// See [`Engine::check_command`].
    pub fn check_command(self, line: &str, folder: &Path) -> Report {
        block_on(self.0.check_command(line, folder))
    }

    /// See [`Engine::read`].
    pub fn read(self, layer: Layer, reader: &dyn Reader) -> Result<Revision, Error> {
        block_on(self.0.read(layer, reader))
    }

    /// See [`Engine::handle`].
    pub fn handle(self, action: &Action) -> Decision {
        block_on(self.0.handle(action))
    }

    /// See [`Engine::handle_hook`].
    pub fn handle_hook(
        self,
        host: &str,
        payload: impl AsRef<[u8]>,
    ) -> Result<Option<String>, Error> {
        block_on(self.0.handle_hook(host, payload))
    }
}
