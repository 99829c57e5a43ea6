//! Codex CLI.

mod acceptance;
mod headless;
mod plugin;
mod prompt;
mod rollout;
mod transcript;

use std::path::{Path, PathBuf};

use abide_core::headless::{ChatRecipe, JudgeRecipe};
use abide_core::{
    Action, Agent, Attendance, Decision, Effect, Operation, Outcome, Step, ToolCall, build,
};
use serde::Deserialize;
use serde_json::{Value, json};

use self::prompt::is_users;
use crate::apply_patch;
use crate::delivery::Delivery;
use crate::environment::{Environment, attended};
use crate::host::Host;
use crate::package::Package;
use crate::request::{PayloadError, Request};
use crate::settings::{
    Acceptance, Form, Installed, InstructionFiles, Layout, Settings, Tolerance, WindowsShell,
};
use crate::support::{Ability, Basis, Support};
use crate::transcript::Transcripts;
use crate::wire;

/// Tools that change no file.
const READING_TOOLS: &[&str] = &[
    "clocksleep",
    "close_agent",
    "interrupt_agent",
    "list_agents",
    "list_mcp_resource_templates",
    "list_mcp_resources",
    "read_mcp_resource",
    "request_user_input",
    "stop_agent",
    "tool_search",
    "update_plan",
    "view_image",
    "wait_agent",
    "web_search",
];

/// What the `apply_patch` program prints when it has written all files.
const PATCH_APPLIED: &str = "Success. Updated the following files:";

/// Limit (turns): A hook's reply to Codex. It would cut the middle out of a longer one.
const MAX_TEXT_BYTES: usize = 10_000;

pub(crate) struct Codex;

#[derive(Deserialize)]
struct Payload {
    hook_event_name: String,
    #[serde(default)]
    session_id: String,
    turn_id: Option<String>,
    transcript_path: Option<PathBuf>,
    cwd: Option<PathBuf>,
    /// For a patch that the host took out of a shell line: the folder to which that line had changed.
    workspace_cwd: Option<PathBuf>,
    /// For such a patch: the call of that line.
    parent_tool_use_id: Option<String>,
    permission_mode: Option<String>,
    agent_id: Option<String>,
    agent_type: Option<String>,
    prompt: Option<String>,
    #[serde(default)]
    tool_name: String,
    #[serde(default)]
    tool_use_id: String,
    #[serde(default)]
    tool_input: Value,
    #[serde(default)]
    tool_response: Value,
    last_assistant_message: Option<String>,
    #[serde(skip)]
    unread: Option<String>,
}

impl Host for Codex {
    fn name(&self) -> &'static str {
        "codex"
    }

    fn title(&self) -> &'static str {
        "Codex"
    }

    fn support(&self) -> Support {
        Support {
            ask: Ability::No,
            ..Support::full(Basis::Run, &["0.177.3"])
        }
    }

    fn read(
        &self,
        payload: &[u8],
        environment: Environment,
    ) -> Result<Option<Request>, PayloadError> {
        let mut payload: Payload = serde_json::from_slice(payload)?;
        let Some(step) = payload.step() else {
            return Ok(None);
        };
        let present = attended(environment, || {
            payload
                .transcript_path
                .as_deref()
                .is_some_and(rollout::is_interactive)
        });
        let action = build!(Action {
            session: payload.session_id,
            prompt_id: payload.turn_id,
            agent: payload.agent_id.map(|id| build!(Agent {
                id,
                kind: payload.agent_type.unwrap_or_default()
            })),
            cwd: payload.workspace_cwd.or_else(|| payload.cwd.clone()),
            // The host takes a hook's question for a failure, and runs the call.
            attendance: if present {
                Attendance::Watching
            } else {
                Attendance::Absent
            },
            planning: payload.permission_mode.as_deref() == Some("plan"),
            step,
        });
        let carried = match payload.parent_tool_use_id {
            Some(line) => end_of_line(&action, line),
            None => carried_patch(&action, &mut payload.unread),
        };
        Ok(Some(Request {
            action,
            event: payload.hook_event_name,
            project: payload.cwd,
            carried,
            unread: payload.unread,
            ..Request::default()
        }))
    }

    fn reply(&self, request: &Request, decision: &Decision) -> Option<String> {
        let reply = match (decision.effect, &decision.to_agent) {
            (Effect::Ask | Effect::Deny, reason) => wire::permission(
                request,
                "deny",
                &reason.clone().or_else(|| decision.to_user.clone()),
            ),
            (Effect::Repair, reason) if wire::is_stop(request) => {
                json!({"decision": "block", "reason": reason})
            }
            // After a tool, a block would replace the tool's output.
            (_, text) => wire::context(request, text),
        };
        wire::with_note(reply, &decision.to_user)
    }

    fn delivery(&self) -> Delivery {
        Delivery {
            room: MAX_TEXT_BYTES,
            ..Delivery::default()
        }
    }

    fn settings(&self) -> Settings {
        let events = &[
            "SessionStart",
            "UserPromptSubmit",
            "PreToolUse",
            "PostToolUse",
            "SubagentStart",
            "SubagentStop",
            "Stop",
        ];
        Settings {
            file: ".codex/hooks.json",
            personal: ".codex/hooks.json",
            moved_by: ("CODEX_HOME", ".codex"),
            switch: None,
            form: Form::Entries {
                events,
                timeout: wire::TIMEOUT_SECONDS,
                tolerates: Tolerance::Nothing,
                on_windows: WindowsShell::PowerShell {
                    key: Some(acceptance::WINDOWS_COMMAND),
                },
                layout: Layout::default(),
            },
            advice: Some(
                "Codex skips new hooks until you accept them: start `codex`, type /hooks and trust Abide's.",
            ),
        }
    }

    /// By the tool `write_stdin`.
    fn types_unseen(&self) -> bool {
        true
    }

    fn transcripts(&self) -> Option<Transcripts> {
        Some(Transcripts {
            folder: "sessions",
            reader: || Box::new(transcript::Lines::default()),
        })
    }

    fn package(&self) -> Option<Package> {
        Some(plugin::PLUGIN)
    }

    fn instruction_files(&self) -> InstructionFiles {
        InstructionFiles {
            folder: ".codex",
            global: &["AGENTS.override.md|AGENTS.md"],
            ..InstructionFiles::default()
        }
    }

    fn chat(&self) -> Option<&'static dyn ChatRecipe> {
        Some(&headless::Chat)
    }

    fn judge(&self) -> Option<&'static dyn JudgeRecipe> {
        Some(&headless::Judge)
    }

    fn acceptance(&self, installed: &Installed) -> Option<Acceptance> {
        Some(acceptance::examine(installed))
    }

    fn task_arguments(&self, task: &str) -> Vec<String> {
        [
            "exec",
            "--skip-git-repo-check",
            "--sandbox",
            "workspace-write",
            "--",
            task,
        ]
        .map(String::from)
        .into()
    }
}

impl Payload {
    fn step(&mut self) -> Option<Step> {
        Some(match self.hook_event_name.as_str() {
            "SessionStart" => Step::SessionStart,
            "UserPromptSubmit" => match self.prompt.take() {
                Some(text) if self.agent_id.is_none() && is_users(&text) => Step::Prompt { text },
                _ => Step::Notification,
            },
            "PreToolUse" => Step::Call { call: self.call() },
            "PostToolUse" => {
                let mut call = self.call();
                apply_patch::leave_to_disk(&mut call.operation);
                Step::Done {
                    outcome: self.outcome(&call.operation),
                    call,
                }
            }
            "SubagentStart" => Step::AgentStart,
            "Stop" | "SubagentStop" => Step::Stop {
                message: self.last_assistant_message.take().unwrap_or_default(),
                busy: false,
            },
            "SessionEnd" => Step::SessionEnd,
            _ => return None,
        })
    }

    fn call(&mut self) -> ToolCall {
        let command = self.tool_input["command"].as_str().map(String::from);
        // The host joins a tool's namespace to its name, with nothing between them.
        let name = self
            .tool_name
            .strip_prefix("collaboration")
            .unwrap_or(&self.tool_name);
        let operation = match (name, command) {
            ("Bash", Some(command)) => Operation::Shell { command },
            ("apply_patch", patch) => {
                apply_patch::operation(&patch.unwrap_or_default(), &mut self.unread)
            }
            (
                "spawn_agent" | "send_input" | "send_message" | "followup_task" | "resume_agent",
                _,
            ) => Operation::Delegate,
            (tool, _) if READING_TOOLS.contains(&tool) => Operation::Read { paths: Vec::new() },
            _ => Operation::Unknown,
        };
        build!(ToolCall {
            id: self.tool_use_id.clone(),
            tool: self.tool_name.clone(),
            operation
        })
        .in_dialect(crate::dialect::of_system(self.cwd.as_deref()))
        .with_input(self.tool_input.take())
    }

    /// Only a command is reported after it failed, and only the transcript has its status.
    fn outcome(&self, operation: &Operation) -> Outcome {
        let output = wire::text_of(&self.tool_response);
        let status = match operation {
            Operation::Shell { .. } => self
                .transcript_path
                .as_deref()
                .and_then(|path| rollout::exit_status(path, &self.tool_use_id)),
            _ => Some(0),
        };
        build!(Outcome { status, output })
    }
}

/// The host never reports the end of a shell line that was only a patch.
fn end_of_line(patch: &Action, id: String) -> Option<Action> {
    let Step::Done {
        call: ToolCall {
            operation: Operation::Edit { .. },
            ..
        },
        ..
    } = patch.step
    else {
        return None;
    };
    let mut end = patch.clone();
    end.step = Step::Done {
        call: build!(ToolCall { id }),
        outcome: build!(Outcome { status: Some(0) }),
    };
    Some(end)
}

/// The host reports a patch that is a whole shell line as a call of its own, but not one among other commands.
fn carried_patch(action: &Action, unread: &mut Option<String>) -> Option<Action> {
    let (Step::Call { call } | Step::Done { call, .. }) = &action.step else {
        return None;
    };
    let Operation::Shell { command } = &call.operation else {
        return None;
    };
    let (before, patch) = apply_patch::in_shell(command)?;
    let folder = folder_after(before)?;
    let files = apply_patch::edits(patch)
        .inspect_err(|error| *unread = Some(error.to_string()))
        .ok()?;

    let id = format!("{}/patch", call.id);
    let mut call = build!(ToolCall {
        id,
        tool: "apply_patch".into(),
        operation: Operation::Edit { files }
    });
    let mut carried = action.clone();
    carried.cwd = Some(action.cwd.as_deref().unwrap_or(Path::new("")).join(folder));
    carried.step = match &action.step {
        Step::Done { outcome, .. } if !outcome.output.contains(PATCH_APPLIED) => return None,
        Step::Done { .. } => {
            apply_patch::leave_to_disk(&mut call.operation);
            Step::Done {
                call,
                outcome: build!(Outcome { status: Some(0) }),
            }
        }
        _ => Step::Call { call },
    };
    Some(carried)
}

/// Where the start of a shell line leads; `None` if that takes a shell to tell, or if the patch is another heredoc's text.
fn folder_after(start: &str) -> Option<PathBuf> {
    let plain = |folder: &&str| {
        !folder.contains(['$', '`', '~', '*', '\'', '"', '\\']) && !folder.starts_with('-')
    };
    let commands = start
        .split(['\n', ';', '&', '|'])
        .map(|command| command.trim_matches([' ', '(', '{']));
    let mut folder = PathBuf::new();
    for command in commands {
        match command.split_once(' ').unwrap_or((command, "")) {
            ("cd", to) => folder.push(Some(to.trim().trim_matches(['\'', '"'])).filter(plain)?),
            ("pushd" | "popd", _) => return None,
            _ => {}
        }
    }
    (start.matches("<<").count() == 1 && !start.contains('(')).then_some(folder)
}
