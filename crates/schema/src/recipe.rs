//! What the hosts' recipes for a headless run have in common.

use std::path::PathBuf;
use std::{fs, io};

use abide_core::headless::{ChatRecipe, Heard, Job, JudgeRecipe, Run};
use abide_core::{Usage, build};
use serde_json::Value;

/// The commands of `abide` that a host may run for a task.
pub(crate) const TASK_COMMANDS: [&str; 4] = ["rubric", "compile", "explain", "check"];

/// A chat as a judge, for a host that takes no JSON Schema: the model is shown it.
pub(crate) struct ByPrompt {
    pub chat: &'static dyn ChatRecipe,
    pub complaint: fn(&[Value]) -> Option<&str>,
}

impl JudgeRecipe for ByPrompt {
    fn run(&self, job: &Job, schema: &Value, model: Option<&str>) -> io::Result<Run> {
        let role = &role_with_schema(job, schema);
        let mut run = self.chat.run(&Job { role, ..*job })?;
        run.args(model.map(|model| format!("--model={model}")));
        Ok(run)
    }

    fn read(&self, events: &[Value]) -> Option<(Value, Usage)> {
        let Heard { reply, ended, .. } = self.chat.read(events);
        Some((
            object_in(&reply).filter(|_| ended)?,
            usage(events, &["input_tokens"]),
        ))
    }

    fn complaint<'a>(&self, events: &'a [Value]) -> Option<&'a str> {
        (self.complaint)(events)
    }
}

/// What a stream of messages in Claude Code's format says.
pub(crate) fn heard_in_messages(events: &[Value]) -> Heard {
    // Claude Code puts its own notices in the model's mouth.
    let said = events
        .iter()
        .filter(|it| it["type"] == "assistant" && it["message"]["model"] != "<synthetic>");
    let blocks = said.filter_map(|it| it["message"]["content"].as_array());
    let reply: String = blocks
        .flat_map(|blocks| texts(blocks, "text", "/text"))
        .collect();
    let result = events.iter().rfind(|it| it["type"] == "result");
    let cut = events.iter().any(|it| it["error"] == "max_output_tokens");
    let retry = || {
        let retry = events.iter().rfind(|it| it["subtype"] == "api_retry")?;
        Some(format!(
            "it kept trying after `{}`",
            retry["error"].as_str()?
        ))
    };
    let failed = result.filter(|it| it["is_error"] == true || reply.is_empty());
    let complaint = failed.and_then(|_| result_of(events)).map(String::from);
    Heard {
        ended: cut || result.is_some_and(|it| it["is_error"] != true),
        complaint: complaint.or_else(retry),
        reply,
    }
}

/// The last word of such a stream.
pub(crate) fn result_of(events: &[Value]) -> Option<&str> {
    let result = events.iter().rfind(|it| it["type"] == "result")?;
    let places = ["/result", "/errors/0", "/error/message"];
    places.iter().find_map(|it| result.pointer(it)?.as_str())
}

/// Writes a file under the job's scratch folder.
pub(crate) fn write(job: &Job, name: &str, content: impl ToString) -> io::Result<PathBuf> {
    write_at(job.scratch.join(name), content)
}

/// Writes a file under the folder in which the host runs.
pub(crate) fn write_inside(job: &Job, name: &str, content: impl ToString) -> io::Result<PathBuf> {
    write_at(job.folder.join(name), content)
}

fn write_at(path: PathBuf, content: impl ToString) -> io::Result<PathBuf> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(&path, content.to_string())?;
    Ok(path)
}

/// The text at `place` in each event whose `type` is `kind`.
pub(crate) fn texts<'a>(
    events: &'a [Value],
    kind: &'a str,
    place: &'a str,
) -> impl Iterator<Item = &'a str> {
    events
        .iter()
        .filter(move |event| event["type"] == kind)
        .filter_map(move |event| event.pointer(place)?.as_str())
}

/// What the last event that has something at `place` has there.
pub(crate) fn last<'a>(events: &'a [Value], place: &str) -> Option<&'a Value> {
    events.iter().rev().find_map(|event| event.pointer(place))
}

/// The price that the events report, where the keys `inputs` of their `usage` count input tokens.
pub(crate) fn usage(events: &[Value], inputs: &[&str]) -> Usage {
    let count = |name: &str| last(events, &format!("/usage/{name}")).and_then(Value::as_u64);
    let tokens = |name: &&str| count(name).unwrap_or(0).min(1 << 32);
    build!(Usage {
        input_tokens: inputs.iter().map(tokens).sum(),
        output_tokens: tokens(&"output_tokens"),
        cost_usd: last(events, "/total_cost_usd")
            .and_then(Value::as_f64)
            .unwrap_or(0.0),
    })
}

/// The job's role for a host that cannot hold its model to a schema.
pub(crate) fn role_with_schema(job: &Job, schema: &Value) -> String {
    format!(
        "{}\nAnswer with one JSON object and nothing else. Its JSON Schema is: {schema}",
        job.role
    )
}

/// The JSON object in such a model's reply, which may have put words or a fence around it.
pub(crate) fn object_in(reply: &str) -> Option<Value> {
    let parse = |(start, _)| {
        let mut values =
            serde_json::Deserializer::from_str(reply.get(start..)?).into_iter::<Value>();
        values.next()?.ok()
    };
    let is_filled = |it: &Value| it.as_object().is_some_and(|it| !it.is_empty());
    reply.match_indices('{').filter_map(parse).find(is_filled)
}
