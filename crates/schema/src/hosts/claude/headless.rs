//! How it is run for one answer, with no tools and no hooks.

use std::{env, io};

use abide_core::Usage;
use abide_core::headless::{ChatRecipe, Heard, Job, JudgeRecipe, Run};
use serde_json::Value;

use crate::recipe::{heard_in_messages, last, usage};

pub(super) struct Chat;

impl ChatRecipe for Chat {
    fn run(&self, job: &Job) -> io::Result<Run> {
        let mut run = without_tools();
        // At the output limit it has the model go on, and only the stream holds more than the last piece.
        run.args([
            "--disable-slash-commands",
            "--output-format",
            "stream-json",
            "--verbose",
        ]);
        run.args(["--system-prompt", job.role]);
        // Its ten tries take minutes to report a refused key.
        if env::var_os("CLAUDE_CODE_MAX_RETRIES").is_none() {
            run.env("CLAUDE_CODE_MAX_RETRIES", "4");
        }
        Ok(run)
    }

    fn read(&self, events: &[Value]) -> Heard {
        heard_in_messages(events)
    }
}

pub(super) struct Judge;

impl JudgeRecipe for Judge {
    /// The smallest model is the likeliest to answer within the turn's deadline.
    fn model(&self) -> Option<&'static str> {
        Some("haiku")
    }

    fn run(&self, job: &Job, schema: &Value, model: Option<&str>) -> io::Result<Run> {
        let mut run = without_tools();
        run.args([
            "--output-format",
            "json",
            "--system-prompt",
            job.role,
            "--json-schema",
            &schema.to_string(),
            "--effort",
            "low",
        ]);
        run.args(model.map(|model| format!("--model={model}")));
        Ok(run)
    }

    fn read(&self, events: &[Value]) -> Option<(Value, Usage)> {
        let inputs = [
            "input_tokens",
            "cache_creation_input_tokens",
            "cache_read_input_tokens",
        ];
        Some((
            last(events, "/structured_output")?.clone(),
            usage(events, &inputs),
        ))
    }

    fn complaint<'a>(&self, events: &'a [Value]) -> Option<&'a str> {
        last(events, "/result")
            .or_else(|| last(events, "/error/message"))?
            .as_str()
    }
}

fn without_tools() -> Run {
    let mut run = Run::new(&[
        "--print",
        "--safe-mode",
        "--tools",
        "",
        "--strict-mcp-config",
        "--no-session-persistence",
    ]);
    // Else `@path` in the text sends that file along.
    run.env("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1");
    run
}
