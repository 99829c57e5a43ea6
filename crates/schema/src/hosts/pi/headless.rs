//! How it is run for one answer, with no tools and no hooks.

use std::io;

use abide_core::headless::{ChatRecipe, Heard, Job, JudgeRecipe, Run};
use abide_core::{Usage, build};
use serde_json::Value;

use crate::recipe::{object_in, role_with_schema};
use crate::wire::text_of;

pub(super) struct Recipe;

impl ChatRecipe for Recipe {
    fn run(&self, job: &Job) -> io::Result<Run> {
        Ok(without_tools(job.role))
    }

    fn read(&self, events: &[Value]) -> Heard {
        let answer = answer(events).unwrap_or(&Value::Null);
        Heard {
            reply: text_of(&answer["content"]),
            ended: matches!(answer["stopReason"].as_str(), Some("stop" | "length")),
            complaint: self.complaint(events).map(String::from),
        }
    }
}

impl JudgeRecipe for Recipe {
    fn run(&self, job: &Job, schema: &Value, model: Option<&str>) -> io::Result<Run> {
        let mut run = without_tools(&role_with_schema(job, schema));
        run.args(["--thinking", "low"]);
        run.args(model.into_iter().flat_map(|model| ["--model", model]));
        Ok(run)
    }

    fn read(&self, events: &[Value]) -> Option<(Value, Usage)> {
        let answer = answer(events)?;
        let tokens = |name: &str| answer["usage"][name].as_u64().unwrap_or(0).min(1 << 32);
        let usage = build!(Usage {
            input_tokens: ["input", "cacheRead", "cacheWrite"]
                .map(tokens)
                .iter()
                .sum(),
            output_tokens: tokens("output"),
            cost_usd: answer["usage"]["cost"]["total"].as_f64().unwrap_or(0.0),
        });
        Some((object_in(&text_of(&answer["content"]))?, usage))
    }

    fn complaint<'a>(&self, events: &'a [Value]) -> Option<&'a str> {
        answer(events)?["errorMessage"].as_str()
    }
}

/// The model's last message. Those before it are tries that failed.
fn answer(events: &[Value]) -> Option<&Value> {
    let ended = events.iter().filter(|it| it["type"] == "message_end");
    ended
        .map(|it| &it["message"])
        .rfind(|it| it["role"] == "assistant")
}

fn without_tools(role: &str) -> Run {
    Run::new(&[
        "--mode",
        "json",
        "--no-tools",
        "--no-extensions",
        "--no-skills",
        "--no-prompt-templates",
        "--no-context-files",
        "--no-session",
        "--no-approve",
        "--system-prompt",
        role,
        // Else the user's APPEND_SYSTEM.md follows the role.
        "--append-system-prompt",
        "",
    ])
}
