//! An engine that takes and gives JSON.

use std::path::Path;
use std::time::Duration;

use abide::{Action, ApprovalMode, Change, Event, EventKind, Lift, Moment, Review, Unchecked};
use abide_schema::embed;

use crate::callbacks::{APPROVER_FAILURE, Callbacks};
use crate::error::{Error, Result};
use crate::json;
use crate::options::{self, With};

/// The pipeline from an agent's action to a decision. Any number of threads may use one engine at once.
pub struct Engine(pub(crate) abide::Engine);

impl Engine {
    pub fn new(options: &str, callbacks: Callbacks) -> Result<Self> {
        options::build(options, callbacks).map(Self)
    }

    pub fn root(&self) -> Result<String> {
        json::write(&self.0.root())
    }

    pub fn rules(&self) -> Result<String> {
        json::write(&self.0.rules())
    }

    pub fn check(&self, change: &str) -> Result<String> {
        let change: Change = json::read_strictly("change", change, &[])?;
        validate(&change)?;
        json::write(&self.0.blocking().check(&change))
    }

    pub fn review(&self, review: &str) -> Result<String> {
        let mut review: embed::Review = json::read_strictly("review", review, &[])?;
        let (task, only) = (review.task.take(), review.only);
        if only.is_some_and(|only| ![Moment::Edit, Moment::Turn].contains(&only)) {
            return Err(Error::invalid(
                "review",
                "`only` must be \"edit\" or \"turn\"",
            ));
        }
        let review = self
            .gather(review)?
            .with(task, Review::task)
            .with(only, Review::only);
        json::write(&self.0.blocking().review(review))
    }

    fn gather(&self, review: embed::Review) -> Result<Review> {
        let invalid = |cause| Err(Error::invalid("review", cause));
        let is_of_git = review.uncommitted || review.staged || review.since.is_some();
        let paths = &review.paths;
        match (
            review.changes,
            review.patch,
            review.uncommitted,
            review.staged,
            review.since,
        ) {
            _ if is_of_git && self.0.root().is_none() => invalid("the engine has no `directory`"),
            _ if !is_of_git && !paths.is_empty() => {
                invalid("`paths` needs `uncommitted`, `staged` or `since`")
            }
            (Some(changes), None, false, false, None) => {
                changes.iter().try_for_each(validate)?;
                Ok(Review::new(changes))
            }
            (None, Some(diff), false, false, None) => Ok(self.0.patch(&diff)?),
            (None, None, true, false, None) => Ok(self.0.uncommitted(paths)?),
            (None, None, false, true, None) => Ok(self.0.staged(paths)?),
            (None, None, false, false, Some(base)) => Ok(self.0.since(&base, paths)?),
            _ => invalid(
                "it needs exactly one of `changes`, `patch`, `uncommitted`, `staged` and `since`",
            ),
        }
    }

    /// `folder` is absolute or starts from the repository's root, which is also the default.
    pub fn check_command(&self, line: &str, folder: Option<&str>) -> Result<String> {
        let folder = self
            .0
            .root()
            .unwrap_or(Path::new(""))
            .join(folder.unwrap_or_default());
        json::write(&self.0.blocking().check_command(line, &folder))
    }

    pub fn check_message(&self, message: &str) -> Result<String> {
        json::write(&pollster::block_on(self.0.check_message(message))?)
    }

    pub fn handle(&self, action: &str) -> Result<String> {
        let action: Action = json::read_strictly("action", action, &["session", "step"])?;
        let mut decision = self.0.blocking().handle(&action);
        if let Some(reason) = self.log_approver_failure(Some(action.session)) {
            let mut unchecked = Unchecked::default();
            decision.tell_user(format!("Abide: {reason}"));
            (unchecked.code, unchecked.reason) = (Some("approver".into()), reason);
            decision.unchecked.push(unchecked);
        }
        json::write(&decision)
    }

    pub fn handle_hook(&self, host: &str, payload: &[u8]) -> Result<Option<String>> {
        let reply = self.0.blocking().handle_hook(host, payload);
        self.log_approver_failure(None);
        Ok(reply?)
    }

    /// Gives its cause, if the approver has failed during this call.
    fn log_approver_failure(&self, session: Option<String>) -> Option<String> {
        let (reason, mut event) = (APPROVER_FAILURE.take()?, Event::default());
        (event.kind, event.code, event.message) = (
            EventKind::Error,
            Some("approver".into()),
            Some(reason.clone()),
        );
        (event.phase, event.session_id) = (Some(Moment::Call), session);
        self.0.log(event);
        Some(reason)
    }

    /// With no `session`, for all.
    pub fn lift(&self, lift: &str, session: Option<&str>) -> Result<()> {
        let lift = match json::read_strictly("lift", lift, &[])? {
            embed::Lift::ForTurn { rule } => Lift::ForTurn(rule),
            embed::Lift::ForSession { rule } => Lift::ForSession(rule),
            embed::Lift::Pause { seconds } => Lift::Pause(Duration::from_secs(seconds.into())),
            embed::Lift::Observe => Lift::Observe,
            embed::Lift::Resume => Lift::Resume,
        };
        Ok(match session {
            Some(session) => self.0.lift_for(session, &lift),
            None => self.0.lift(&lift),
        }?)
    }

    pub fn switch_mode(&self, mode: &str) -> Result<()> {
        let mode: ApprovalMode =
            serde_json::from_value(mode.into()).map_err(|cause| Error::invalid("mode", cause))?;
        Ok(self.0.switch_mode(mode)?)
    }

    pub fn grants(&self) -> Result<String> {
        let describe = |grant: &abide::Grant| embed::Grant {
            text: grant.to_string(),
            trusted: self.0.trusts(grant),
        };
        json::write(&Vec::from_iter(self.0.grants().iter().map(describe)))
    }

    /// A grant is known by the words that the user saw, so what a file has asked for since then is not trusted.
    pub fn trust(&self, grants: &str) -> Result<()> {
        let agreed: Vec<embed::Grant> =
            json::read(grants).map_err(|cause| Error::invalid("grants", cause))?;
        let asked = self.0.grants();
        let find = |agreed: &embed::Grant| {
            let grant = asked.iter().find(|it| it.to_string() == agreed.text);
            let gone = || format!("the repository does not ask for this now: {}", agreed.text);
            grant
                .cloned()
                .ok_or_else(|| Error::invalid("grants", gone()))
        };
        let grants: Vec<_> = agreed.iter().map(find).collect::<Result<_>>()?;
        Ok(self.0.trust(&grants)?)
    }

    pub fn events(&self) -> Result<String> {
        let (events, unreadable) = self.0.events();
        json::write(&serde_json::json!({"events": events, "unreadable": unreadable}))
    }

    pub fn log(&self, event: &str) -> Result<()> {
        self.0.log(json::read_strictly("event", event, &["kind"])?);
        Ok(())
    }

    pub fn adopt_repository(&self) -> Result<()> {
        Ok(self.0.adopt_repository()?)
    }
}

/// Such changes would be taken for none, and so pass unjudged.
fn validate(change: &Change) -> Result<()> {
    let cause = match change.path() {
        "" => "it needs a `path`",
        _ if change.before().or(change.after()).is_none() => "it needs `before`, `after` or both",
        _ => return Ok(()),
    };
    Err(Error::invalid(
        &format!("change {:?}", change.path()),
        cause,
    ))
}
