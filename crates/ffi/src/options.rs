//! From options and callbacks to an engine.

use std::collections::BTreeMap;
use std::time::Duration;

use abide::{EngineBuilder, Hint, Permissions, Review, Rubric};
use abide_schema::embed::{self, Options};
use serde_json::Value;

use crate::callbacks::{Callback, Callbacks, ForeignApprover, call_now};
use crate::error::{Error, Result};
use crate::json;
use crate::judge::ForeignJudge;
use crate::model::ForeignModel;

/// The default that options.json promises. The approver is told it, so it is set here.
const APPROVAL_TIMEOUT_MS: u32 = 240_000;

pub fn build(options: &str, callbacks: Callbacks) -> Result<abide::Engine> {
    let mut options: Options =
        json::read(options).map_err(|cause| Error::invalid("options", cause))?;
    if callbacks.reword.is_some() && options.reword.is_some() {
        return Err(Error::invalid(
            "reword",
            "give the texts or the callback, not both",
        ));
    }
    let judge = (callbacks.judge)
        .map(|judge| ForeignJudge::new(judge, options.judge_types.take()))
        .transpose()?;
    let model = (callbacks.model)
        .map(|model| {
            ForeignModel::new(
                model,
                options.model_name.take(),
                options.model_max_diff_bytes,
            )
        })
        .transpose()?;
    let timeout = options.approval_timeout_ms.unwrap_or(APPROVAL_TIMEOUT_MS);
    let timeout = Duration::from_millis(timeout.into());
    let builder = configured(options)?
        .with(judge, EngineBuilder::judge)
        .with(model, EngineBuilder::model)
        .approval_timeout(timeout)
        .with(callbacks.approver, |builder, callback| {
            builder.approver(ForeignApprover { callback, timeout })
        })
        .with(callbacks.event_sink, |builder, sink| {
            builder.event_sink(move |event| drop(call_now(&sink, event)))
        })
        .with(callbacks.reword, |builder, callback| {
            builder.reword(move |hint| from_callback(&callback, hint))
        });
    Ok(builder.build()?)
}

fn configured(options: Options) -> Result<EngineBuilder> {
    let time = |milliseconds: Option<u32>| milliseconds.map(|it| Duration::from_millis(it.into()));
    let permissions = options
        .permissions
        .map(|it| Permissions::parse(&text_of(it)))
        .transpose();
    let builder = abide::Engine::builder()
        .with(options.directory, EngineBuilder::directory)
        .with(options.fallback_root, EngineBuilder::fallback_root)
        .with(options.virtual_root, EngineBuilder::virtual_root)
        .with(options.home, EngineBuilder::home)
        .with(options.state, EngineBuilder::state)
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
        .with(options.reword, |builder, texts| {
            builder.reword(move |hint| from_map(&texts, hint))
        });
    let rubrics = match options.rubric {
        Some(Value::Array(several)) => several,
        one => Vec::from_iter(one),
    };
    let builder = rubrics.into_iter().try_fold(builder, |builder, given| {
        rubric(given).map(|it| builder.rubric(it))
    })?;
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

fn from_map(texts: &BTreeMap<String, String>, hint: &Hint) -> String {
    match texts.get(&hint.command).or(texts.get("*")) {
        Some(text) => text.replace("{rule}", hint.rule.as_deref().unwrap_or_default()),
        None => hint.text.clone(),
    }
}

/// A fault in the wording must not cost the decision.
fn from_callback(callback: &Callback, hint: &Hint) -> String {
    let request = embed::Hint {
        command: &hint.command,
        rule: hint.rule.as_deref(),
        text: &hint.text,
    };
    call_now(callback, &request).unwrap_or_else(|_| hint.text.clone())
}

/// Calls a builder's method only if there is a value for it.
pub trait With: Sized {
    fn with<T>(self, value: Option<T>, set: impl FnOnce(Self, T) -> Self) -> Self {
        match value {
            Some(value) => set(self, value),
            None => self,
        }
    }
}

impl With for EngineBuilder {}
impl With for Review {}
