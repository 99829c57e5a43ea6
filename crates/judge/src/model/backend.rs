//! An embedder's own model, as a provider.

use std::sync::Arc;
use std::time::{Duration, Instant};

use abide_core::Usage;
use abide_core::check::Question;
use async_trait::async_trait;

use super::fault::{Fault, Kind};
use super::provider::Provider;
use super::request::{Answer, Asked, Manner, Reply, Request, options};
use crate::foreign::{Mishap, within};
use crate::secrets::quoted;

/// Limit (judges): The diff in one request to an embedder's model, unless that sets its own. More is split.
const MAX_DIFF_BYTES: usize = 32_000;

/// Your own model, for the rules that need understanding: questions and a redacted change in, probabilities out.
///
/// It is treated like the built-in ones. It sees no secret and no file that git ignores, a long change comes in parts,
/// no question is asked twice, and after repeated failures it is left alone for a while.
#[async_trait]
pub trait ModelBackend: Send + Sync {
    /// Its answers are cached under this name, so a new model or prompt needs a new one.
    fn name(&self) -> String;

    /// A longer diff comes in several requests. The default is 32,000.
    fn max_diff_bytes(&self) -> usize {
        MAX_DIFF_BYTES
    }

    /// For each of the request's questions, in their order, the probability that the answer is yes.
    /// The future is dropped at the request's deadline.
    async fn ask(&self, request: &ModelRequest) -> Result<Vec<f64>, ModelError>;
}

/// What a [`ModelBackend`] is asked. Secrets are masked in all of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ModelRequest {
    /// One for each rule that is at stake.
    pub questions: Vec<ModelQuestion>,
    /// The changed files.
    pub files: Vec<String>,
    /// Their change as a unified diff, which names them if there are several.
    pub diff: String,
    /// In place of a change, the shell line that is about to run.
    pub command: Option<String>,
    /// The user's request, if a rule is about it.
    pub task: Option<String>,
    /// When the answer must be there.
    pub deadline: Instant,
}

/// A question to which yes means that a rule is broken.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ModelQuestion {
    /// That rule.
    pub rule_id: String,
    /// The question, with all that is needed to understand it.
    pub text: String,
}

/// Why a [`ModelBackend`] has no answer. The rules are reported as unchecked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// It is asked again, in smaller parts.
    #[error("the diff is too long for the model")]
    TooLong,
    /// It is not asked for this long.
    #[error("the model is being asked too often")]
    Busy(Duration),
    /// With the cause, for the user.
    #[error("the model failed: {}", quoted(.0))]
    Failed(String),
}

impl From<ModelError> for Fault {
    fn from(error: ModelError) -> Self {
        let (kind, wait) = match error {
            ModelError::TooLong => (Kind::TooLong, None),
            ModelError::Busy(wait) => (Kind::Unavailable("rate-limit"), Some(wait)),
            ModelError::Failed(_) => (Kind::Unavailable("server"), None),
        };
        Self {
            wait,
            ..Self::new(kind, error.to_string())
        }
    }
}

#[async_trait]
impl Provider for Arc<dyn ModelBackend> {
    fn manner(&self) -> Manner {
        Manner {
            max_diff_bytes: self.max_diff_bytes().max(1000),
            context_lines: 3,
            all_at_once: false,
            notes_only: false,
            usd_per_token: 0.0,
        }
    }

    async fn ask(&self, request: &Request<'_>, deadline: Instant) -> Result<Reply, Fault> {
        let mut files: Vec<String> = request.pieces.iter().map(|it| it.path.into()).collect();
        files.dedup();
        let shown = ModelRequest {
            questions: request.questions.iter().map(yes_or_no).collect(),
            files,
            diff: request.diff(),
            command: request.command.clone(),
            task: request.task().map(String::from),
            deadline,
        };
        let work = async { ModelBackend::ask(&**self, &shown).await };
        let probabilities = within(deadline, work).await.map_err(|mishap| {
            let kind = match mishap {
                Mishap::Late => Kind::Timeout,
                Mishap::Panicked(_) => Kind::Reply,
            };
            Fault::new(kind, format!("the model {mishap}"))
        })??;
        let (given, asked) = (probabilities.len(), shown.questions.len());
        if given != asked {
            return Err(Fault::reply(format!(
                "{given} answers to {asked} questions"
            )));
        }
        let answer = |number| Answer::probability(number).map(|it| Answer::new(it, None));
        Ok(Reply {
            answers: probabilities.into_iter().map(answer).collect(),
            usage: Usage::default(),
        })
    }
}

/// A choice or a score becomes the question whether the answer is one of those that break the rule.
fn yes_or_no(asked: &Asked) -> ModelQuestion {
    let (mut text, options) = (asked.instructions(), options(asked.question));
    for (name, meaning, _) in options.iter().filter(|it| !it.1.is_empty()) {
        text += &format!("\n- {name}: {meaning}");
    }
    if !matches!(asked.question, Question::Boolean { .. }) {
        let broken = options.iter().filter(|it| it.2).map(|it| it.0.as_str());
        text += &format!("\nIs the answer {}?", Vec::from_iter(broken).join(" or "));
    }
    ModelQuestion {
        rule_id: asked.rule.id.clone(),
        text,
    }
}
