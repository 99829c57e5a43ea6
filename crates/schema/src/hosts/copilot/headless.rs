//! How it is run for one answer, with no tools and no hooks.

use std::path::PathBuf;
use std::{env, fs, io};

use abide_core::headless::{ChatRecipe, Heard, Job, Run};
use abide_core::text::{decode, parse_jsonc};
use serde_json::{Value, json};

use crate::recipe::{ByPrompt, texts, write};

const HOME: &str = "COPILOT_HOME";

/// The files of its folder that say who is logged in, and to which provider.
const LOGIN: [&str; 2] = ["config.json", "providers.json"];

pub(super) const JUDGE: ByPrompt = ByPrompt {
    chat: &Chat,
    complaint,
};

pub(super) struct Chat;

impl ChatRecipe for Chat {
    fn run(&self, job: &Job) -> io::Result<Run> {
        let mut run = Run::new(&[
            "--output-format=json",
            // An empty list would leave every tool on.
            "--available-tools=none",
            "--no-custom-instructions",
            "--disable-builtin-mcps",
            "--no-remote-export",
        ]);
        run.env(HOME, lend_login(job)?);
        // Its system prompt cannot be replaced.
        run.preamble = format!("{}\n\n", job.role);
        Ok(run)
    }

    fn read(&self, events: &[Value]) -> Heard {
        Heard {
            reply: texts(events, "assistant.message", "/data/content").collect(),
            ended: events
                .iter()
                .any(|it| it["type"] == "result" && it["exitCode"] == 0),
            complaint: complaint(events).map(String::from),
        }
    }
}

fn complaint(events: &[Value]) -> Option<&str> {
    texts(events, "session.error", "/data/message").last()
}

/// A folder with the user's login and settings. No option keeps it from running hooks, starting the user's MCP servers
/// or saving the session.
fn lend_login(job: &Job) -> io::Result<PathBuf> {
    let moved = env::var_os(HOME).filter(|it| !it.is_empty());
    let own = moved
        .map(PathBuf::from)
        .or_else(|| Some(env::home_dir()?.join(".copilot")))
        .ok_or_else(|| io::Error::other("there is no home folder"))?;
    let text = |name: &str| decode(&fs::read(own.join(name)).ok()?);
    for name in LOGIN {
        if let Some(text) = text(name) {
            write(job, &format!("copilot/{name}"), text)?;
        }
    }
    let settings = text("settings.json").and_then(|text| parse_jsonc(&text).ok());
    let mut settings = settings.filter(Value::is_object).unwrap_or_default();
    settings["disableAllHooks"] = json!(true);
    settings["enabledPlugins"] = json!({});
    Ok(write(job, "copilot/settings.json", settings)?.with_file_name(""))
}
