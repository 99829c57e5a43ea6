//! How it is run for one answer, with no tools and no hooks.

use std::{env, fs, io};

use abide_core::headless::{ChatRecipe, Heard, Job, Run};
use serde_json::{Map, Value, json};

use crate::recipe::{texts, write};

/// A name that none of the user's agents has, since settings of the same name are merged.
const AGENT: &str = "abide-chat";

const LOGINS: &str =
    "select (select count(*) from account) + (select count(*) from credential) as logins";

pub(super) struct Chat;

struct Setup {
    mcp_servers: Vec<String>,
    /// Most logins are in a file, but some are in the database of sessions.
    needs_database: bool,
}

impl ChatRecipe for Chat {
    fn inquiries(&self) -> Vec<Run> {
        vec![
            opencode(&["debug", "config"]),
            opencode(&["db", LOGINS, "--format", "json"]),
        ]
    }

    fn is_slow_to_start(&self) -> bool {
        true
    }

    fn run(&self, job: &Job) -> io::Result<Run> {
        let setup = Setup::of(job)?;
        let mut run = opencode(&[
            "run", "--agent", AGENT, "--title", "Abide", "--format", "json",
        ]);
        // Only the log tells why it is waiting to try again.
        run.args(["--print-logs", "--log-level", "ERROR"])
            .env("OPENCODE_CONFIG_CONTENT", setup.settings(job.role)?);
        if !setup.needs_database {
            run.env("OPENCODE_DB", ":memory:");
        }
        // The global AGENTS.md is looked for here instead. A folder of the user's own may name the provider.
        if env::var_os("OPENCODE_CONFIG_DIR").is_none() {
            // These keep it from downloading its package for plugins.
            let lock =
                json!({ "packages": { "": { "dependencies": { "@opencode-ai/plugin": "*" } } } });
            write(job, "config/package-lock.json", lock)?;
            fs::create_dir(job.scratch.join("config/node_modules"))?;
            run.env("OPENCODE_CONFIG_DIR", job.scratch.join("config"));
        }
        Ok(run)
    }

    fn clean_up(&self, job: &Job, events: &[Value]) -> Option<Run> {
        let session = events.iter().find_map(|it| it["sessionID"].as_str())?;
        Setup::of(job)
            .ok()?
            .needs_database
            .then(|| opencode(&["session", "delete", session]))
    }

    fn read(&self, events: &[Value]) -> Heard {
        let error = events
            .iter()
            .rfind(|it| it["type"] == "error")
            .map(|it| &it["error"]);
        let complaint = error.and_then(|error| {
            let said = error["data"]["message"]
                .as_str()
                .or(error["name"].as_str())?;
            Some(
                error["data"]["statusCode"]
                    .as_u64()
                    .map_or(said.into(), |status| format!("{said} (HTTP {status})")),
            )
        });
        let reason = texts(events, "step_finish", "/part/reason").last();
        Heard {
            reply: texts(events, "text", "/part/text").collect(),
            ended: reason == Some("length") || (reason.is_some() && error.is_none()),
            complaint,
        }
    }
}

/// `--pure` leaves out the user's plugins, which are its hooks.
fn opencode(arguments: &[&str]) -> Run {
    let mut run = Run::new(arguments);
    run.args(["--pure"]).env_remove("OPENCODE_AUTO_SHARE");
    for part in [
        "PROJECT_CONFIG",
        "CLAUDE_CODE",
        "EXTERNAL_SKILLS",
        "AUTOUPDATE",
        "AUTOCOMPACT",
    ] {
        run.env(format!("OPENCODE_DISABLE_{part}"), "1");
    }
    run
}

impl Setup {
    fn of(job: &Job) -> io::Result<Self> {
        let (config, logins) = (&job.setup[0], &job.setup[1]);
        // Its standard output holds keys, and is never quoted.
        let unreadable = |_| {
            io::Error::other(format!(
                "`opencode debug config` failed: {}",
                config.last_words
            ))
        };
        let settings: Value = serde_json::from_str(&config.stdout).map_err(unreadable)?;
        let mcp_servers = settings["mcp"]
            .as_object()
            .into_iter()
            .flat_map(Map::keys)
            .cloned()
            .collect();
        let needs_database =
            !serde_json::from_str::<Value>(&logins.stdout).is_ok_and(|rows| rows[0]["logins"] == 0);
        Ok(Self {
            mcp_servers,
            needs_database,
        })
    }

    /// Ours on top of those that the user gives the same way.
    fn settings(&self, role: &str) -> io::Result<String> {
        let given = env::var("OPENCODE_CONFIG_CONTENT")
            .ok()
            .filter(|it| !it.trim().is_empty());
        let mut settings: Map<String, Value> =
            serde_json::from_str(given.as_deref().unwrap_or("{}"))
                .map_err(|_| io::Error::other("OPENCODE_CONFIG_CONTENT is not plain JSON"))?;
        let off = self
            .mcp_servers
            .iter()
            .map(|name| (name.clone(), json!({ "enabled": false })));
        let agent =
            json!({ AGENT: { "mode": "primary", "prompt": role, "permission": { "*": "deny" } } });
        let ours = [
            ("mcp", off.collect()),
            ("agent", agent),
            ("share", json!("disabled")),
            ("snapshot", json!(false)),
        ];
        settings.extend(ours.map(|(name, value)| (name.to_owned(), value)));
        Ok(Value::Object(settings).to_string())
    }
}
