//! What needs a person, and how one is asked. The policy itself is in `abide_core::permissions`.

mod change;
pub(crate) mod choices;
mod files;
mod leases;
mod queue;
pub mod wording;

use std::pin::pin;
use std::time::Instant;

use abide_core::permissions::{Answer, Question};
use async_trait::async_trait;
pub(crate) use files::Permits;
pub use files::{PERMISSIONS_FILE, PermissionsStatus};
use futures_timer::Delay;
use futures_util::future::{Either, select};
pub use queue::{Desk, Queue, Ticket};

use crate::Engine;

/// Puts a question to a person, where the host is not certain to.
///
/// ```
/// use abide::{Action, Answer, Approver, Effect, Engine, Permissions, Question, Step, ToolCall};
///
/// struct Sceptic;
///
/// #[abide::async_trait]
/// impl Approver for Sceptic {
///     async fn ask(&self, _question: &Question) -> Option<Answer> {
///         Some(Answer::Refuse("Open a pull request instead.".into()))
///     }
/// }
///
/// # tokio::runtime::Builder::new_current_thread().build()?.block_on(async {
/// let engine = Engine::builder().permissions(Permissions::default()).approver(Sceptic).build()?;
/// let call = ToolCall::shell("1", "git push");
///
/// let decision = engine.handle(&Action::new("session", Step::Call { call })).await;
///
/// assert_eq!(decision.effect, Effect::Deny);
/// assert!(decision.to_agent.unwrap().contains("Open a pull request instead."));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// # })?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[async_trait]
pub trait Approver: Send + Sync {
    /// The person's answer; `None` if nobody is there. The future is dropped when the engine's time is up.
    async fn ask(&self, question: &Question) -> Option<Answer>;
}

/// What came of a question.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    /// One of the answers that were offered.
    Answered(Answer),
    /// There is no one to ask.
    Nobody,
    /// No answer came in time.
    Late,
}

impl Engine {
    /// Asks the approver, for as long as the engine waits.
    #[doc(hidden)]
    pub async fn ask(&self, question: &Question) -> Reply {
        let Some(approver) = &self.config.approver else { return Reply::Nobody };
        // The timer starts a thread, which a call with nobody to ask is spared.
        let timer = pin!(async { Delay::new(self.config.approval_timeout).await });
        let asked = Instant::now();
        match select(approver.ask(question), timer).await {
            // An approver that blocks its thread keeps the timer from being heard.
            _ if asked.elapsed() > self.config.approval_timeout => Reply::Late,
            Either::Left((Some(answer @ Answer::Refuse(_)), _)) => Reply::Answered(answer),
            Either::Left((Some(answer), _)) if question.answers.contains(&answer) => Reply::Answered(answer),
            Either::Left((Some(_), _)) => Reply::Answered(Answer::Refuse(String::new())),
            Either::Left((None, _)) => Reply::Nobody,
            Either::Right(_) => Reply::Late,
        }
    }
}
