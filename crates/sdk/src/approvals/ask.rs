//! Puts a question to the approver.

use std::pin::pin;
use std::time::Instant;

use abide_core::permissions::{Answer, Question};
use futures_timer::Delay;
use futures_util::future::{Either, select};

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
        // The timer starts a thread, which a call with nobody to ask is spared.
        let timer = pin!(async { Delay::new(self.config.approval_timeout).await });
        let asked = Instant::now();
        match select(approver.ask(question), timer).await {
            // An approver that blocks its thread keeps the timer from being heard.
            _ if asked.elapsed() > self.config.approval_timeout => Reply::Late,
            Either::Left((Some(answer @ Answer::Refuse(_)), _)) => Reply::Answered(answer),
            Either::Left((Some(answer), _)) if question.answers.contains(&answer) => {
                Reply::Answered(answer)
            }
            Either::Left((Some(_), _)) => Reply::Answered(Answer::Refuse(String::new())),
            Either::Left((None, _)) => Reply::Nobody,
            Either::Right(_) => Reply::Late,
        }
    }
}
