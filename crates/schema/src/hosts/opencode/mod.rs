//! OpenCode. It has no command hooks, so `plugin.js` runs inside it and passes its own hooks' arguments on.

mod headless;

use std::path::{Path, PathBuf};

use abide_core::headless::ChatRecipe;
use abide_core::{
    Action, Agent, Attendance, Decision, Effect, FileEdit, Operation, Outcome, Step, ToolCall,
    build,
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::apply_patch;
use crate::environment::{Environment, attended};
use crate::host::Host;
use crate::request::{PayloadError, Request};
use crate::settings::{Form, InstructionFiles, Settings};
use crate::support::{Ability, Basis, Support};
use crate::wire::{self, take};

/// Tools that change no file. Some wait for the user, who may be editing meanwhile.
const READING_TOOLS: &[&str] = &[
    "codesearch",
    "glob",
    "invalid",
    "list",
    "lsp",
    "plan_enter",
    "plan_exit",
    "question",
    "skill",
    "todoread",
    "todowrite",
    "webfetch",
    "websearch",
];

pub(crate) struct OpenCode;

#[derive(Deserialize)]
struct Payload {
    /// The name of the host's hook, or `session.start`, `tool.error` or `stop`.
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
            ..Support::full(Basis::Run, &["1.19.5"])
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
        let Some(step) = payload.step(own == session) else {
            return Ok(None);
        };
        let action = build!(Action {
            planning: kind == "plan",
            agent: (own != session).then(|| build!(Agent { id: own, kind })),
            session,
            cwd,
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
        let (key, text) = match (decision.effect, &decision.to_agent) {
            (Effect::Ask | Effect::Deny, reason) => {
                ("deny", reason.as_ref().or(decision.to_user.as_ref()))
            }
            (effect, text) => (
                "toAgent",
                text.as_ref()
                    .filter(|_| effect == Effect::Repair || !wire::is_stop(request)),
            ),
        };
        let reply = text.map_or(Value::Null, |text| json!({key: text}));
        wire::with_note(reply, &decision.to_user)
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
        Some(&headless::Chat)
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
            "stop" => Step::Stop {
                message: take(&mut self.output, "text").unwrap_or_default(),
                busy: false,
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
            "bash" => take(args, "command").map(|command| Operation::Shell { command }),
            "write" | "edit" => take(args, "filePath").map(|path| {
                let file = build!(FileEdit {
                    path: path.into(),
                    creates: self.output["metadata"]["exists"] == false,
                    after: take(args, "content"),
                    replacements: take(args, "oldString")
                        .zip(take(args, "newString"))
                        .into_iter()
                        .collect(),
                });
                Operation::Edit { files: vec![file] }
            }),
            "apply_patch" => take(args, "patchText")
                .map(|patch| apply_patch::operation(&patch, &mut self.unread)),
            "read" | "grep" => {
                let path = take(args, "filePath").or_else(|| take(args, "path"));
                Some(Operation::Read {
                    paths: path.into_iter().map(PathBuf::from).collect(),
                })
            }
            "task" => Some(Operation::Delegate),
            tool => READING_TOOLS
                .contains(&tool)
                .then(|| Operation::Read { paths: Vec::new() }),
        };
        build!(ToolCall {
            id: id.unwrap_or_default(),
            tool,
            operation: operation.unwrap_or_default()
        })
        .with_input(args.take())
    }

    fn outcome(&mut self, operation: &Operation) -> Outcome {
        if !matches!(operation, Operation::Shell { .. }) {
            return build!(Outcome { status: Some(0) });
        }
        let status = match self.output["metadata"].get("exit") {
            Some(Value::Null) => Some(wire::KILLED),
            exit => exit
                .and_then(Value::as_i64)
                .and_then(|status| status.try_into().ok()),
        };
        build!(Outcome {
            status,
            output: take(&mut self.output, "output").unwrap_or_default()
        })
    }
}
