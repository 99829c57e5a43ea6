//! An engine that takes and gives JSON.

use std::path::Path;
use std::time::Duration;

use abide::{
    Action, Change, EngineBuilder, Event, EventKind, Layer, Lift, Moment, Permissions, Review,
    Rubric, Unchecked,
};
use abide_schema::embed::{self, Options};
use serde_json::Value;

use crate::callbacks::{APPROVER_FAILURE, Callbacks, ForeignApprover};
use crate::error::{Error, Result};
use crate::json;
use crate::judge::ForeignJudge;

/// The pipeline from an agent's action to a decision. Any number of threads may use one engine at once.
pub struct Engine(abide::Engine);

impl Engine {
    pub fn new(options: &str, callbacks: Callbacks) -> Result<Self> {
        let mut options: Options =
            json::read(options).map_err(|cause| Error::invalid("options", cause))?;
        let judge = callbacks
            .judge
            .map(|judge| ForeignJudge::new(judge, options.judge_types.take()))
            .transpose()?;
        let builder = configured(options)?
            .with(judge, EngineBuilder::judge)
            .with(
                callbacks.approver.map(ForeignApprover),
                EngineBuilder::approver,
            )
            .with(callbacks.event_sink, |builder, sink| {
                builder.event_sink(move |event| drop(json::write(event).map(|event| sink(&event))))
            });
        Ok(Self(builder.build()?))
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
        let embed::Review {
            changes,
            task,
            only,
        } = json::read_strictly("review", review, &[])?;
        changes.iter().try_for_each(validate)?;
        if only.is_some_and(|only| ![Moment::Edit, Moment::Turn].contains(&only)) {
            return Err(Error::invalid(
                "review",
                "`only` must be \"edit\" or \"turn\"",
            ));
        }
        json::write(
            &self.0.blocking().review(
                Review::new(changes)
                    .with(task, Review::task)
                    .with(only, Review::only),
            ),
        )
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

    pub fn handle(&self, action: &str) -> Result<String> {
        let action: Action = json::read_strictly("action", action, &["session", "step"])?;
        let mut decision = self.0.blocking().handle(&action);
        if let Some(reason) = APPROVER_FAILURE.take() {
            let (mut event, mut unchecked) = (Event::default(), Unchecked::default());
            decision.tell_user(format!("Abide: {reason}"));
            (unchecked.code, unchecked.reason) = (Some("approver".into()), reason.clone());
            (event.kind, event.code, event.message) =
                (EventKind::Error, unchecked.code.clone(), Some(reason));
            (event.phase, event.session_id) = (Some(action.moment()), Some(action.session));
            decision.unchecked.push(unchecked);
            self.0.log(event);
        }
        json::write(&decision)
    }

    pub fn requests(&self, layer: Option<&str>) -> Result<String> {
        json::write(&self.0.requests(self.layer(layer)?)?)
    }

    pub fn answer(&self, reply: &str, layer: Option<&str>) -> Result<String> {
        json::write(&self.0.answer(self.layer(layer)?, reply)?)
    }

    pub fn rubric(&self, layer: Option<&str>) -> Result<String> {
        Ok(self.0.compile(self.layer(layer)?)?.rubric.to_json())
    }

    fn layer(&self, name: Option<&str>) -> Result<Layer> {
        match name.unwrap_or(if self.0.root().is_some() {
            "repository"
        } else {
            "given"
        }) {
            "repository" => Ok(Layer::Repository),
            "global" => Ok(Layer::Global),
            "personal" => Ok(Layer::Personal),
            "given" => Ok(Layer::Given),
            _ => Err(Error::invalid(
                "layer",
                "it must be \"repository\", \"global\", \"personal\" or \"given\"",
            )),
        }
    }

    pub fn lift(&self, lift: &str) -> Result<()> {
        Ok(self
            .0
            .lift(&match json::read_strictly("lift", lift, &[])? {
                embed::Lift::ForTurn { rule } => Lift::ForTurn(rule),
                embed::Lift::ForSession { rule } => Lift::ForSession(rule),
                embed::Lift::Pause { seconds } => Lift::Pause(Duration::from_secs(seconds.into())),
                embed::Lift::Observe => Lift::Observe,
                embed::Lift::Resume => Lift::Resume,
            })?)
    }
}

fn configured(options: Options) -> Result<EngineBuilder> {
    let time = |milliseconds: Option<u32>| milliseconds.map(|it| Duration::from_millis(it.into()));
    let permissions = options
        .permissions
        .map(|it| Permissions::parse(&text_of(it)))
        .transpose();
    let builder = abide::Engine::builder()
        .with(options.directory, EngineBuilder::directory)
        .with(options.home, EngineBuilder::home)
        .with(options.state, EngineBuilder::state)
        .with(
            options.rubric.map(rubric).transpose()?,
            EngineBuilder::rubric,
        )
        .with(
            permissions.map_err(|cause| Error::invalid("permissions", cause))?,
            EngineBuilder::permissions,
        )
        .with(options.environment, |builder, variables| {
            builder.environment(move |name| variables.get(name).cloned())
        })
        .with(options.observe.then_some(()), |builder, ()| {
            builder.observe()
        })
        .with(time(options.edit_timeout_ms), EngineBuilder::edit_timeout)
        .with(time(options.turn_timeout_ms), EngineBuilder::turn_timeout)
        .with(
            time(options.approval_timeout_ms),
            EngineBuilder::approval_timeout,
        );
    Ok(options
        .instructions
        .into_iter()
        .fold(builder, |builder, (path, text)| {
            builder.instructions(path, text)
        }))
}

/// A rule that cannot be read is an error: nothing later could tell of it.
fn rubric(given: Value) -> Result<Rubric> {
    let (rubric, problems) =
        Rubric::parse(&text_of(given)).map_err(|cause| Error::invalid("rubric", cause))?;
    problems
        .first()
        .map_or(Ok(rubric), |problem| Err(Error::invalid("rubric", problem)))
}

/// A file's content, which may be given as its text or as the JSON in it.
fn text_of(given: Value) -> String {
    match given {
        Value::String(text) => text,
        json => json.to_string(),
    }
}

/// Such changes would match no rule's scope, and so pass unjudged.
fn validate(change: &Change) -> Result<()> {
    let cause = match change.path() {
        path if path.is_empty() || Path::new(path).has_root() => {
            "its path must be relative to the repository"
        }
        _ if change.before().or(change.after()).is_none() => "it needs `before`, `after` or both",
        _ => return Ok(()),
    };
    Err(Error::invalid(
        &format!("change {:?}", change.path()),
        cause,
    ))
}

/// Calls a builder's method only if there is a value for it.
trait With: Sized {
    fn with<T>(self, value: Option<T>, set: impl FnOnce(Self, T) -> Self) -> Self {
        match value {
            Some(value) => set(self, value),
            None => self,
        }
    }
}

impl With for EngineBuilder {}
impl With for Review {}
