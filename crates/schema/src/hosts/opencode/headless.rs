//! How it is run for one answer, with no tools and no hooks.

use std::{env, fs, io};

use abide_core::headless::{ChatRecipe, Heard, Job, JudgeRecipe, Run};
use abide_core::{Usage, build};
use serde_json::{Map, Value, json};

use crate::recipe::{last, object_in, role_with_schema, texts, write};

/// A name that none of the user's agents has, since settings of the same name are merged.
const AGENT: &str = "abide-chat";

const LOGINS: &str =
    "select (select count(*) from account) + (select count(*) from credential) as logins";

/// What version 2 loads: its own plugins, but for those that bring tools, servers, skills or instructions.
const OWN_PLUGINS: [&str; 7] = [
    "-*",
    "opencode.*",
    "-opencode.tool.*",
    "-opencode.config.mcp",
    "-opencode.config.skill",
    "-opencode.config.instruction",
    "-opencode.config.compatibility",
];

/// The names that differ between OpenCode and a host that grew out of it.
pub(crate) struct Recipe {
    pub program: &'static str,
    /// What its variables start with.
    pub prefix: &'static str,
    /// Its package for plugins.
    pub package: &'static str,
    /// More variables that are set to 1.
    pub switches: &'static [&'static str],
}

struct Setup {
    /// OpenCode 2 has other flags, and runs in a service unless it is told not to.
    is_second: bool,
    mcp_servers: Vec<String>,
    /// In version 1 most logins are in a file, but some are in the database of sessions.
    needs_database: bool,
}

impl ChatRecipe for Recipe {
    /// Version 2 knows no `--pure`, so it refuses the first two at once.
    fn inquiries(&self) -> Vec<Run> {
        vec![
            self.command(&["debug", "config", "--pure"]),
            self.command(&["db", LOGINS, "--format", "json", "--pure"]),
            self.command(&["--version"]),
        ]
    }

    fn is_slow_to_start(&self) -> bool {
        true
    }

    fn run(&self, job: &Job) -> io::Result<Run> {
        self.ask(job, job.role)
    }

    fn clean_up(&self, job: &Job, events: &[Value]) -> Option<Run> {
        let session = events.iter().find_map(|it| it["sessionID"].as_str())?;
        let setup = self.setup(job).ok().filter(|it| it.needs_database)?;
        Some(self.command(&["session", "delete", session, setup.alone()]))
    }

    fn read(&self, events: &[Value]) -> Heard {
        let error = error(events);
        let status =
            error.and_then(|it| it["data"]["statusCode"].as_u64().or(it["status"].as_u64()));
        let complaint = self
            .complaint(events)
            .map(|said| status.map_or(said.into(), |status| format!("{said} (HTTP {status})")));
        let reason = texts(events, "step_finish", "/part/reason").last();
        Heard {
            reply: texts(events, "text", "/part/text").collect(),
            ended: reason == Some("length") || (reason.is_some() && error.is_none()),
            complaint,
        }
    }
}

impl JudgeRecipe for Recipe {
    fn inquiries(&self) -> Vec<Run> {
        ChatRecipe::inquiries(self)
    }

    fn run(&self, job: &Job, schema: &Value, model: Option<&str>) -> io::Result<Run> {
        let mut run = self.ask(job, &role_with_schema(job, schema))?;
        run.args(model.map(|model| format!("--model={model}")));
        Ok(run)
    }

    fn read(&self, events: &[Value]) -> Option<(Value, Usage)> {
        let number = |place: &str| last(events, &format!("/part/{place}"));
        let tokens = |name: &str| {
            let count = number(&format!("tokens/{name}")).and_then(Value::as_u64);
            count.unwrap_or(0).min(1 << 32)
        };
        let usage = build!(Usage {
            input_tokens: ["input", "cache/read", "cache/write"]
                .map(tokens)
                .iter()
                .sum(),
            output_tokens: tokens("output"),
            cost_usd: number("cost").and_then(Value::as_f64).unwrap_or(0.0),
        });
        let reply: String = texts(events, "text", "/part/text").collect();
        Some((object_in(&reply)?, usage))
    }

    fn complaint<'a>(&self, events: &'a [Value]) -> Option<&'a str> {
        let error = error(events)?;
        ["/data/message", "/message", "/name"]
            .into_iter()
            .find_map(|place| error.pointer(place)?.as_str())
    }

    fn clean_up(&self, job: &Job, events: &[Value]) -> Option<Run> {
        ChatRecipe::clean_up(self, job, events)
    }
}

fn error(events: &[Value]) -> Option<&Value> {
    Some(&events.iter().rfind(|it| it["type"] == "error")?["error"])
}

impl Recipe {
    fn ask(&self, job: &Job, role: &str) -> io::Result<Run> {
        let setup = self.setup(job)?;
        let mut run = self.command(&[
            "run", "--agent", AGENT, "--title", "Abide", "--format", "json",
        ]);
        let level = if setup.is_second { "error" } else { "ERROR" };
        // Only the log tells why it is waiting to try again.
        run.args([setup.alone(), "--print-logs", "--log-level", level])
            .env(
                self.variable("CONFIG_CONTENT"),
                self.settings(&setup, role)?,
            );
        if !setup.needs_database {
            run.env(self.variable("DB"), ":memory:");
        }
        // The global AGENTS.md is looked for here instead. A folder of the user's own may name the provider.
        if !setup.is_second && env::var_os(self.variable("CONFIG_DIR")).is_none() {
            // These keep it from downloading its package for plugins.
            let lock = json!({ "packages": { "": { "dependencies": { self.package: "*" } } } });
            write(job, "config/package-lock.json", lock)?;
            fs::create_dir(job.scratch.join("config/node_modules"))?;
            run.env(self.variable("CONFIG_DIR"), job.scratch.join("config"));
        }
        Ok(run)
    }

    fn variable(&self, name: &str) -> String {
        format!("{}_{name}", self.prefix)
    }

    fn command(&self, arguments: &[&str]) -> Run {
        let mut run = Run::new(arguments);
        run.env_remove(&self.variable("AUTO_SHARE"));
        for part in [
            "PROJECT_CONFIG",
            "CLAUDE_CODE",
            "EXTERNAL_SKILLS",
            "AUTOUPDATE",
            "AUTOCOMPACT",
        ] {
            run.env(self.variable(&format!("DISABLE_{part}")), "1");
        }
        for switch in self.switches {
            run.env(*switch, "1");
        }
        run
    }

    fn setup(&self, job: &Job) -> io::Result<Setup> {
        let (config, logins, version) = (&job.setup[0], &job.setup[1], &job.setup[2]);
        // Version 1 prints a bare number.
        if version.stdout.starts_with("opencode v") {
            return Ok(Setup {
                is_second: true,
                mcp_servers: Vec::new(),
                needs_database: true,
            });
        }
        // Its standard output holds keys, and is never quoted.
        let unreadable = |_| {
            io::Error::other(format!(
                "`{} debug config` failed: {}",
                self.program, config.last_words
            ))
        };
        let settings: Value = serde_json::from_str(&config.stdout).map_err(unreadable)?;
        let servers = settings["mcp"].as_object().into_iter();
        Ok(Setup {
            is_second: false,
            mcp_servers: servers.flat_map(Map::keys).cloned().collect(),
            needs_database: !serde_json::from_str::<Value>(&logins.stdout)
                .is_ok_and(|rows| rows[0]["logins"] == 0),
        })
    }

    /// Ours on top of those that the user gives the same way.
    fn settings(&self, setup: &Setup, role: &str) -> io::Result<String> {
        let variable = self.variable("CONFIG_CONTENT");
        let given = env::var(&variable).ok().filter(|it| !it.trim().is_empty());
        let mut settings: Map<String, Value> =
            serde_json::from_str(given.as_deref().unwrap_or("{}"))
                .map_err(|_| io::Error::other(format!("{variable} is not plain JSON")))?;
        let off = setup
            .mcp_servers
            .iter()
            .map(|name| (name.clone(), json!({ "enabled": false })));
        let agent =
            json!({ AGENT: { "mode": "primary", "prompt": role, "permission": { "*": "deny" } } });
        let ours = [
            if setup.is_second {
                ("plugins", json!(OWN_PLUGINS))
            } else {
                ("mcp", off.collect())
            },
            ("agent", agent),
            ("share", json!("disabled")),
            ("snapshot", json!(false)),
        ];
        settings.extend(ours.map(|(name, value)| (name.to_owned(), value)));
        Ok(Value::Object(settings).to_string())
    }
}

impl Setup {
    /// The flag that keeps the user's plugins, which are its hooks, out of a run.
    fn alone(&self) -> &'static str {
        if self.is_second {
            "--standalone"
        } else {
            "--pure"
        }
    }
}
