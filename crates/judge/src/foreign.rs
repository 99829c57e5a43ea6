//! Runs an embedder's own code, which may panic, hang or answer nonsense.

use std::any::Any;
use std::panic::AssertUnwindSafe;
use std::pin::pin;
use std::time::{Duration, Instant};

use abide_core::text::one_line;
use abide_core::{Check, Judgment, Rule, Subject, Unchecked, build};
use async_trait::async_trait;
use futures_timer::Delay;
use futures_util::FutureExt;
use futures_util::future::{Either, select};

use crate::judge::Judge;

/// A judge that works until its deadline needs a moment to hand over what it has.
const GRACE: Duration = Duration::from_millis(50);

/// Why such code gave no result. It is displayed as the end of a sentence about that code.
#[derive(Debug, thiserror::Error)]
pub enum Mishap {
    /// With the panic's message.
    #[error("panicked: {0}")]
    Panicked(String),
    /// Its time was over.
    #[error("did not answer in time")]
    Late,
}

/// The result of `work`, or the message of its panic.
pub async fn caught<T>(work: impl Future<Output = T>) -> Result<T, Mishap> {
    let message = |panic: Box<dyn Any + Send>| {
        let owned = panic.downcast_ref::<String>().map(String::as_str);
        let text = owned.or_else(|| panic.downcast_ref::<&str>().copied());
        Mishap::Panicked(one_line(text.unwrap_or("no message"), 300))
    };
    AssertUnwindSafe(work).catch_unwind().await.map_err(message)
}

/// The same, but `work` is dropped at `deadline`. If it blocks its thread past that, its result is.
pub async fn within<T>(deadline: Instant, work: impl Future<Output = T>) -> Result<T, Mishap> {
    // The timer starts a thread, which work that is ready at once is spared.
    let timer =
        pin!(async { Delay::new(deadline.saturating_duration_since(Instant::now())).await });
    // A result that was ready in time still counts if the executor was slow to poll for it.
    let (mut work, mut has_overrun) = (pin!(caught(work)), false);
    let watched = std::future::poll_fn(|context| {
        let was_in_time = Instant::now() <= deadline;
        let progress = work.as_mut().poll(context);
        has_overrun |= was_in_time && Instant::now() > deadline;
        progress
    });
    let result = match select(watched, timer).await {
        Either::Left((result, _)) => result,
        Either::Right(_) => Err(Mishap::Late),
    };
    if has_overrun {
        Err(Mishap::Late)
    } else {
        result
    }
}

/// An embedder's judge. Whatever goes wrong in it leaves its rules unchecked, and the others' verdicts standing.
pub struct Contained<J>(pub J);

#[async_trait]
impl<J: Judge> Judge for Contained<J> {
    /// One that panics here takes the check, so that [`judge`](Self::judge) can report it.
    fn accepts(&self, check: &Check) -> bool {
        std::panic::catch_unwind(AssertUnwindSafe(|| self.0.accepts(check)))
            .unwrap_or(!check.is_exact() && !check.is_gate())
    }

    async fn judge(&self, subject: &Subject, rules: &[&Rule], deadline: Instant) -> Judgment {
        let failed = |rule: &str, code: &str, reason: String| {
            build!(Unchecked {
                rule_id: Some(rule.into()),
                code: Some(code.into()),
                reason
            })
        };
        let work = async { self.0.judge(subject, rules, deadline).await };
        let mut judgment = within(deadline + GRACE, work)
            .await
            .unwrap_or_else(|mishap| {
                let code = match mishap {
                    Mishap::Late => "judge-timeout",
                    Mishap::Panicked(_) => "judge",
                };
                let miss = |rule: &&Rule| failed(&rule.id, code, format!("the judge {mishap}"));
                Judgment::new(Vec::new(), rules.iter().map(miss).collect())
            });
        let odd = (judgment.verdicts).extract_if(.., |it| !(0.0..=1.0).contains(&it.probability));
        for verdict in odd {
            let reason = format!(
                "the judge's probability {} is not between 0 and 1",
                verdict.probability
            );
            let mut miss = failed(&verdict.rule_id, "judge", reason);
            miss.file = verdict.file;
            judgment.unchecked.push(miss);
        }
        judgment
    }
}
