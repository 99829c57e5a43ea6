//! OpenCode.

use std::process::Command;
use std::{env, fs, io};

use async_trait::async_trait;
use serde_json::{Map, Value, json};
use tokio::sync::OnceCell;

use super::host::{Call, Heard, Host, ROLE, last_words, texts};
use crate::model::headless;
use crate::process::{Failure, Output};

/// A name that none of the user's agents has, since settings of the same name are merged.
const AGENT: &str = "abide-chat";

const LOGINS: &str = "select (select count(*) from account) + (select count(*) from credential) as logins";

#[derive(Default)]
pub(super) struct OpenCode {
    /// Each start of the program takes seconds, so the calls share this.
    setup: OnceCell<Setup>,
}

struct Setup {
    mcp_servers: Vec<String>,
    /// Most logins are in a file, but some are in the database of sessions.
    needs_database: bool,
}

#[async_trait]
impl Host for OpenCode {
    fn title(&self) -> &'static str {
        "OpenCode"
    }

    async fn run(&self, call: &Call, text: &str) -> Result<Output, Failure> {
        let setup = self.setup.get_or_try_init(|| Setup::find(call)).await?;
        let mut command = opencode(call, &["run", "--agent", AGENT, "--title", "Abide", "--format", "json"]);
        // Only the log tells why it is waiting to try again.
        command.args(["--print-logs", "--log-level", "ERROR"]).env("OPENCODE_CONFIG_CONTENT", setup.settings()?);
        if !setup.needs_database {
            command.env("OPENCODE_DB", ":memory:");
        }
        // The global AGENTS.md is looked for here instead. A folder of the user's own may name the provider.
        if env::var_os("OPENCODE_CONFIG_DIR").is_none() {
            // These keep it from downloading its package for plugins.
            let lock = json!({ "packages": { "": { "dependencies": { "@opencode-ai/plugin": "*" } } } });
            call.write("config/package-lock.json", lock)?;
            fs::create_dir(call.scratch().join("config/node_modules"))?;
            command.env("OPENCODE_CONFIG_DIR", call.scratch().join("config"));
        }
        let output = call.send(command, text).await?;
        if setup.needs_database
            && let Some(session) = headless::events(&output.stdout).iter().find_map(|it| it["sessionID"].as_str())
        {
            // A session that is left over is no reason to lose the reply.
            let _ = call.inquire(opencode(call, &["session", "delete", session])).await;
        }
        Ok(output)
    }

    fn read(&self, events: &[Value]) -> Heard {
        let error = events.iter().rfind(|it| it["type"] == "error").map(|it| &it["error"]);
        let complaint = error.and_then(|error| {
            let said = error["data"]["message"].as_str().or(error["name"].as_str())?;
            Some(error["data"]["statusCode"].as_u64().map_or(said.into(), |status| format!("{said} (HTTP {status})")))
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
fn opencode(call: &Call, arguments: &[&str]) -> Command {
    let mut command = headless::command("opencode", &call.folder);
    command.args(arguments).arg("--pure").env_remove("OPENCODE_AUTO_SHARE");
    for part in ["PROJECT_CONFIG", "CLAUDE_CODE", "EXTERNAL_SKILLS", "AUTOUPDATE", "AUTOCOMPACT"] {
        command.env(format!("OPENCODE_DISABLE_{part}"), "1");
    }
    command
}

impl Setup {
    async fn find(call: &Call) -> Result<Self, Failure> {
        let output = call.inquire(opencode(call, &["debug", "config"])).await?;
        // Its standard output holds keys, and is never quoted.
        let unreadable = |_| io::Error::other(format!("`opencode debug config` failed: {}", last_words(&output)));
        let settings: Value = serde_json::from_str(&output.stdout).map_err(unreadable)?;
        let mcp_servers = settings["mcp"].as_object().into_iter().flat_map(Map::keys).cloned().collect();
        let logins = call.inquire(opencode(call, &["db", LOGINS, "--format", "json"])).await?.stdout;
        let needs_database = !serde_json::from_str::<Value>(&logins).is_ok_and(|rows| rows[0]["logins"] == 0);
        Ok(Self { mcp_servers, needs_database })
    }

    /// Ours on top of those that the user gives the same way.
    fn settings(&self) -> io::Result<String> {
        let given = env::var("OPENCODE_CONFIG_CONTENT").ok().filter(|it| !it.trim().is_empty());
        let mut settings: Map<String, Value> = serde_json::from_str(given.as_deref().unwrap_or("{}"))
            .map_err(|_| io::Error::other("OPENCODE_CONFIG_CONTENT is not plain JSON"))?;
        let off = self.mcp_servers.iter().map(|name| (name.clone(), json!({ "enabled": false })));
        let agent = json!({ AGENT: { "mode": "primary", "prompt": ROLE, "permission": { "*": "deny" } } });
        let ours = [("mcp", off.collect()), ("agent", agent), ("share", json!("disabled")), ("snapshot", json!(false))];
        settings.extend(ours.map(|(name, value)| (name.to_owned(), value)));
        Ok(Value::Object(settings).to_string())
    }
}
