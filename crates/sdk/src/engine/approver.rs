//! How an engine reaches a person.

use abide_core::permissions::{Answer, Question};
use async_trait::async_trait;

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
