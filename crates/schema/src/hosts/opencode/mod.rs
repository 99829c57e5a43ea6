//! OpenCode 1 and 2. It has no command hooks, so `plugin.js` runs inside it and passes its own hooks' arguments on.

mod headless;

use std::path::{Path, PathBuf};

use abide_core::headless::{ChatRecipe, JudgeRecipe};
use abide_core::shell::Dialect;
use abide_core::{
    Action, Agent, Attendance, Decision, FileEdit, Operation, Outcome, Step, ToolCall, build,
};
use serde::Deserialize;
use serde_json::{Value, json};

pub(super) use self::headless::Recipe;
use crate::environment::{Environment, attended};
use crate::host::Host;
use crate::request::{PayloadError, Request};
use crate::settings::{Form, InstructionFiles, Settings};
use crate::support::{Ability, Basis, Support};
use crate::wire::{self, take};
use crate::{apply_patch, dialect, plugin};

const RECIPE: Recipe = Recipe {
    program: "opencode",
    prefix: "OPENCODE",
    package: "@opencode-ai/plugin",
    switches: &[],
};

/// Tools that change no file, Kilo's among them. Some wait for the user, who may be editing meanwhile.
const READING_TOOLS: &[&str] = &[
    "board_post",
    "board_read",
    "cancel_wakeup",
    "codesearch",
    "glob",
    "invalid",
    "kilo_local_recall",
    "list",
    "lsp",
    "plan_enter",
    "plan_exit",
    "question",
    "schedule_wakeup",
    "skill",
    "todoread",
    "todowrite",
    "webfetch",
    "websearch",
];

pub(crate) struct OpenCode;

#[derive(Deserialize)]
struct Payload {
    /// The name of the hook in version 1, or `session.start`, `tool.error`, `shell.exited` or `stop`.
    hook: String,
    #[serde(default)]
    input: Value,
    #[serde(default)]
    output: Value,
    cwd: Option<PathBuf>,
    /// A subagent has a session of its own; this is the one that the user started.
    root: Option<String>,
    /// The name of the agent that runs the session.
    agent: Option<String>,
    #[serde(default)]
    attended: bool,
    /// At a stop, the shell lines that still run.
    #[serde(default)]
    background: Vec<String>,
    /// At a stop, a subagent still runs.
    #[serde(default)]
    busy: bool,
    #[serde(skip)]
    dialect: Dialect,
    #[serde(skip)]
    unread: Option<String>,
}

impl Host for OpenCode {
    fn name(&self) -> &'static str {
        "opencode"
    }

    fn title(&self) -> &'static str {
        "OpenCode"
    }

    fn support(&self) -> Support {
        Support {
            ask: Ability::No,
            ..Support::full(Basis::Run, &["1.19.5", "2.2.5"])
        }
    }

    fn read(
        &self,
        payload: &[u8],
        environment: Environment,
    ) -> Result<Option<Request>, PayloadError> {
        let mut payload: Payload = serde_json::from_slice(payload)?;
        let own = take(&mut payload.input, "sessionID").unwrap_or_default();
        let session = payload.root.take().unwrap_or_else(|| own.clone());
        let kind = payload.agent.take().unwrap_or_default();
        let folder = payload.input["args"]["workdir"]
            .as_str()
            .or(payload.output["args"]["workdir"].as_str());
        let cwd = payload
            .cwd
            .as_ref()
            .map(|cwd| folder.map_or_else(|| cwd.clone(), |folder| cwd.join(folder)));
        payload.dialect = dialect::of_users_shell(payload.cwd.as_deref(), environment);
        let Some(step) = payload.step(own == session) else {
            return Ok(None);
        };
        let action = build!(Action {
            planning: kind == "plan",
            agent: (own != session).then(|| build!(Agent { id: own, kind })),
            session,
            cwd,
            background: payload.background,
            // A plugin cannot put a question.
            attendance: if attended(environment, || payload.attended) {
                Attendance::Watching
            } else {
                Attendance::Absent
            },
            step,
        });
        Ok(Some(Request {
            action,
            event: payload.hook,
            project: payload.cwd,
            unread: payload.unread,
            ..Request::default()
        }))
    }

    fn reply(&self, request: &Request, decision: &Decision) -> Option<String> {
        plugin::reply(request, decision)
    }

    fn settings(&self) -> Settings {
        Settings {
            file: ".opencode/plugins/abide.js",
            personal: ".config/opencode/plugins/abide.js",
            moved_by: ("XDG_CONFIG_HOME", ".config"),
            switch: None,
            form: Form::Plugin(include_str!("plugin.js")),
            advice: None,
        }
    }

    fn probe(&self, command: &str, folder: &Path) -> String {
        let (input, output) = (
            json!({"sessionID": "probe", "tool": "bash"}),
            json!({"args": {"command": command}}),
        );
        json!({"hook": "tool.execute.before", "cwd": folder.to_string_lossy(), "input": input, "output": output})
            .to_string()
    }

    fn instruction_files(&self) -> InstructionFiles {
        InstructionFiles {
            folder: ".config/opencode",
            global: &["AGENTS.md"],
            ..InstructionFiles::default()
        }
    }

    fn chat(&self) -> Option<&'static dyn ChatRecipe> {
        Some(&RECIPE)
    }

    fn judge(&self) -> Option<&'static dyn JudgeRecipe> {
        Some(&RECIPE)
    }

    fn task_arguments(&self, task: &str) -> Vec<String> {
        ["run", "--", task].map(String::from).into()
    }
}

impl Payload {
    fn step(&mut self, is_main: bool) -> Option<Step> {
        Some(match self.hook.as_str() {
            "session.start" if is_main => Step::SessionStart,
            "session.start" => Step::AgentStart,
            "chat.message" => {
                let parts = self.output["parts"].as_array().into_iter().flatten();
                let typed = parts
                    .filter(|part| is_main && part["synthetic"] != true)
                    .filter_map(|it| it["text"].as_str());
                let text = typed.collect::<Vec<_>>().join("\n");
                if text.trim().is_empty() {
                    Step::Notification
                } else {
                    Step::Prompt { text }
                }
            }
            "tool.execute.before" => Step::Call { call: self.call() },
            "tool.execute.after" => {
                let mut call = self.call();
                apply_patch::leave_to_disk(&mut call.operation);
                Step::Done {
                    outcome: self.outcome(&call.operation),
                    call,
                }
            }
            "tool.error" => Step::Done {
                call: self.call(),
                outcome: build!(Outcome { status: Some(1) }),
            },
            "shell.exited" => Step::BackgroundEnd {
                call: take(&mut self.input, "callID").unwrap_or_default(),
                outcome: self.shell_outcome(),
            },
            "stop" => Step::Stop {
                message: take(&mut self.output, "text").unwrap_or_default(),
                busy: self.busy,
            },
            _ => return None,
        })
    }

    fn call(&mut self) -> ToolCall {
        let (id, tool) = (
            take(&mut self.input, "callID"),
            take(&mut self.input, "tool").unwrap_or_default(),
        );
        let args = self.input.get_mut("args").or(self.output.get_mut("args"));
        let args = &mut args.map(Value::take).unwrap_or_default();
        let operation = match tool.as_str() {
            "bash" | "shell" | "background_process" => {
                take(args, "command").map(|command| Operation::Shell { command })
            }
            "write" | "edit" => path(args).map(|path| {
                let file = build!(FileEdit {
                    path,
                    creates: self.output["metadata"]["exists"] == false,
                    after: take(args, "content"),
                    replacements: take(args, "oldString")
                        .zip(take(args, "newString"))
                        .into_iter()
                        .collect(),
                });
                Operation::Edit { files: vec![file] }
            }),
            "apply_patch" | "patch" => take(args, "patchText")
                .map(|patch| apply_patch::operation(&patch, &mut self.unread)),
            "read" | "grep" => Some(Operation::Read {
                paths: path(args).into_iter().collect(),
            }),
            "task" | "subagent" => Some(Operation::Delegate),
            tool => READING_TOOLS
                .contains(&tool)
                .then(|| Operation::Read { paths: Vec::new() }),
        };
        build!(ToolCall {
            id: id.unwrap_or_default(),
            tool,
            operation: operation.unwrap_or_default()
        })
        .in_dialect(self.dialect)
        .with_input(args.take())
    }

    fn outcome(&mut self, operation: &Operation) -> Outcome {
        if !matches!(operation, Operation::Shell { .. }) {
            return build!(Outcome { status: Some(0) });
        }
        self.shell_outcome()
    }

    fn shell_outcome(&mut self) -> Outcome {
        let metadata = &self.output["metadata"];
        let running = metadata["status"] == "running";
        let status = match metadata.get("exit") {
            Some(Value::Null) => Some(wire::KILLED),
            None if metadata["timeout"] == true || metadata["signal"].is_string() => {
                Some(wire::KILLED)
            }
            exit => exit
                .and_then(Value::as_i64)
                .and_then(|status| status.try_into().ok()),
        };
        build!(Outcome {
            status,
            running,
            output: take(&mut self.output, "output").unwrap_or_default()
        })
    }
}

/// Version 1 mostly calls it `filePath`.
fn path(args: &mut Value) -> Option<PathBuf> {
    let path = take(args, "filePath").or_else(|| take(args, "path"));
    path.map(PathBuf::from)
}
