//! Puts a question to the approver.

use std::time::Instant;

use abide_core::permissions::{Answer, Question};
use abide_core::{Event, EventKind, build};
use abide_judge::foreign::{Mishap, within};

use crate::Engine;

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
        let Some(approver) = &self.config.approver else {
            return Reply::Nobody;
        };
        let deadline = Instant::now() + self.config.approval_timeout;
        match within(deadline, async { approver.ask(question).await }).await {
            Ok(Some(answer @ Answer::Refuse(_))) => Reply::Answered(answer),
            Ok(Some(answer)) if question.answers.contains(&answer) => Reply::Answered(answer),
            Ok(Some(_)) => Reply::Answered(Answer::Refuse(String::new())),
            Ok(None) => Reply::Nobody,
            Err(Mishap::Late) => Reply::Late,
            Err(panic) => {
                self.log(build!(Event {
                    kind: EventKind::Error,
                    code: Some("approver".into()),
                    message: Some(format!("the approver {panic}"))
                }));
                Reply::Nobody
            }
        }
    }
}
