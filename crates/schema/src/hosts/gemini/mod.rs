//! Gemini CLI.

mod extension;
mod headless;

use std::path::{Path, PathBuf};

use abide_core::headless::ChatRecipe;
use abide_core::text::fingerprint;
use abide_core::{Action, Decision, Effect, Operation, Outcome, Step, ToolCall, build};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::delivery::Delivery;
use crate::environment::{Environment, attendance_by_terminal};
use crate::host::Host;
use crate::package::Package;
use crate::request::{PayloadError, Request};
use crate::settings::{Form, InstructionFiles, Layout, Settings, Tolerance, WindowsShell};
use crate::support::{Ability, Basis, Support};
use crate::wire::{self, take};
use crate::{process, recipe};

/// Tools that change no file. Some wait for the user, who may be editing meanwhile.
const READING_TOOLS: &[&str] = &[
    "activate_skill",
    "ask_user",
    "complete_task",
    "enter_plan_mode",
    "exit_plan_mode",
    "get_internal_docs",
    "glob",
    "google_web_search",
    "list_background_processes",
    "list_directory",
    "read_background_output",
    "update_topic",
    "web_fetch",
    "write_todos",
];

/// What the host gives for the last message when there was none.
const NO_RESPONSE: &str = "[no response text]";

pub(crate) struct Gemini;

#[derive(Deserialize)]
struct Payload {
    hook_event_name: String,
    #[serde(default)]
    session_id: String,
    cwd: Option<PathBuf>,
    prompt: Option<String>,
    prompt_response: Option<String>,
    #[serde(default)]
    tool_name: String,
    #[serde(default)]
    tool_input: Value,
    #[serde(default)]
    tool_response: Value,
}

impl Host for Gemini {
    fn name(&self) -> &'static str {
        "gemini"
    }

    fn title(&self) -> &'static str {
        "Gemini CLI"
    }

    fn support(&self) -> Support {
        Support {
            ask: Ability::Partly("in a Linux terminal"),
            advise: Ability::Partly("after a call"),
            ..Support::full(Basis::Run, &["0.72.0"])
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
        let folder = payload.tool_input["dir_path"]
            .as_str()
            .filter(|_| payload.tool_name == "run_shell_command");
        // With nobody there, the host waits for the answer to a question for ever.
        let (attendance, is_askable_at_terminal) = attendance_by_terminal(environment);
        let action = build!(Action {
            session: payload.session_id,
            cwd: payload
                .cwd
                .as_ref()
                .map(|cwd| folder.map_or_else(|| cwd.clone(), |folder| cwd.join(folder))),
            attendance,
            step,
        });
        Ok(Some(Request {
            action,
            event: payload.hook_event_name,
            project: payload.cwd,
            is_askable_at_terminal,
            ..Request::default()
        }))
    }

    fn is_at_terminal(&self) -> bool {
        process::is_interactive(&["/gemini", "/gemini.js"]).unwrap_or(false)
    }

    fn reply(&self, request: &Request, decision: &Decision) -> Option<String> {
        let reply = match (decision.effect, &decision.to_agent) {
            (Effect::Ask, _) => json!({"decision": "ask"}),
            (Effect::Deny, reason) => json!({"decision": "deny", "reason": reason}),
            (Effect::Repair, Some(reason)) if wire::is_stop(request) => wire::signed_block(reason),
            // After a tool, a block would replace the tool's output.
            (_, text) => wire::context(request, text),
        };
        wire::with_note(reply, &decision.to_user)
    }

    fn delivery(&self) -> Delivery {
        Delivery {
            is_deaf_before_a_call: true,
            ..Delivery::default()
        }
    }

    fn settings(&self) -> Settings {
        let events = &[
            "SessionStart",
            "BeforeAgent",
            "BeforeTool",
            "AfterTool",
            "AfterAgent",
        ];
        Settings {
            file: ".gemini/settings.json",
            personal: ".gemini/settings.json",
            moved_by: ("GEMINI_CLI_HOME", ""),
            switch: Some(("/hooksConfig/enabled", false)),
            form: Form::Entries {
                events,
                timeout: wire::TIMEOUT_SECONDS * 1000,
                tolerates: Tolerance::Comments,
                on_windows: WindowsShell::PowerShell { key: None },
                layout: Layout::default(),
            },
            advice: Some(
                "Gemini CLI shows AGENTS.md to its model only if its setting `context.fileName` lists it.",
            ),
        }
    }

    fn probe(&self, command: &str, folder: &Path) -> String {
        wire::probe("BeforeTool", "run_shell_command", command, folder)
    }

    fn package(&self) -> Option<Package> {
        Some(extension::EXTENSION)
    }

    fn project_advice(&self) -> Option<&'static str> {
        Some("Gemini CLI skips a project's hooks when started in a subfolder.")
    }

    fn instruction_files(&self) -> InstructionFiles {
        InstructionFiles {
            names: &["GEMINI.md"],
            folder: ".gemini",
            global: &["GEMINI.md"],
            ..InstructionFiles::default()
        }
    }

    fn chat(&self) -> Option<&'static dyn ChatRecipe> {
        Some(&headless::Chat)
    }

    fn task_arguments(&self, task: &str) -> Vec<String> {
        let allowed = recipe::TASK_COMMANDS
            .map(|command| format!("--allowed-tools=run_shell_command(abide {command})"));
        [
            "--approval-mode=auto_edit".to_owned(),
            format!("--prompt={task}"),
        ]
        .into_iter()
        .chain(allowed)
        .collect()
    }
}

impl Payload {
    fn step(&mut self) -> Option<Step> {
        Some(match self.hook_event_name.as_str() {
            "SessionStart" => Step::SessionStart,
            "BeforeAgent" => wire::prompt(self.prompt.as_deref().unwrap_or_default()),
            "BeforeTool" => Step::Call { call: self.call() },
            "AfterTool" => Step::Done {
                call: self.call(),
                outcome: self.outcome(),
            },
            "AfterAgent" => Step::Stop {
                message: self
                    .prompt_response
                    .take()
                    .filter(|it| it != NO_RESPONSE)
                    .unwrap_or_default(),
                busy: false,
            },
            "SessionEnd" => Step::SessionEnd,
            _ => return None,
        })
    }

    fn call(&mut self) -> ToolCall {
        let input = &mut self.tool_input;
        // The host gives calls no id. The user may change an edit's text in its dialog, but not its file.
        let subject = input
            .get("command")
            .or(input.get("file_path"))
            .unwrap_or(input);
        let id = fingerprint(format!("{} {subject}", self.tool_name));
        let operation = match self.tool_name.as_str() {
            "run_shell_command" => {
                take(input, "command").map(|command| Operation::Shell { command })
            }
            "write_file" | "replace" => {
                let creates = self.tool_response["returnDisplay"]["isNewFile"] == true;
                wire::shown_edit(input, &mut self.tool_response, creates)
                    .map(|file| Operation::Edit { files: vec![file] })
            }
            "read_file" | "grep_search" | "search_file_content" => {
                let path = take(input, "file_path").or_else(|| take(input, "dir_path"));
                Some(Operation::Read {
                    paths: path.into_iter().map(PathBuf::from).collect(),
                })
            }
            "read_many_files" => {
                let named = input["include"].as_array().into_iter().flatten();
                Some(Operation::Read {
                    paths: named.filter_map(Value::as_str).map(PathBuf::from).collect(),
                })
            }
            "invoke_agent" => Some(Operation::Delegate),
            tool => READING_TOOLS
                .contains(&tool)
                .then(|| Operation::Read { paths: Vec::new() }),
        };
        build!(ToolCall {
            id,
            tool: self.tool_name.clone(),
            operation: operation.unwrap_or_default()
        })
        .in_dialect(crate::dialect::of_system(self.cwd.as_deref()))
        .with_input(self.tool_input.take())
    }

    fn outcome(&self) -> Outcome {
        let text = wire::text_of(&self.tool_response["llmContent"]);
        let failed = !self.tool_response["error"].is_null();
        let mut outcome = match self.tool_name.as_str() {
            "run_shell_command" => shell_outcome(&text),
            _ => build!(Outcome { status: Some(0) }),
        };
        if failed && outcome.status.is_none_or(|status| status == 0) {
            outcome.status = Some(1);
        }
        outcome
    }
}

/// After the output come lines like `Exit Code: 3`. That one stands there only if the command failed.
fn shell_outcome(report: &str) -> Outcome {
    let report = report
        .trim()
        .trim_start_matches("<untrusted_context>")
        .trim_end_matches("</untrusted_context>")
        .trim();
    let Some(mut output) = report.strip_prefix("Output: ") else {
        // It was cancelled, ran out of time or goes on.
        return build!(Outcome {
            status: report.starts_with("Command was ").then_some(wire::KILLED),
            running: report.starts_with("Command moved to background"),
            output: report.into()
        });
    };
    let mut field = |name: &str| {
        let (rest, last) = output.rsplit_once('\n')?;
        last.strip_prefix(name).inspect(|_| output = rest)
    };
    let _ = (field("Process Group PGID: "), field("Background PIDs: "));
    let (signal, code) = (field("Signal: "), field("Exit Code: "));
    let status = code.map_or(Some(signal.map_or(0, |_| wire::KILLED)), |code| {
        code.parse().ok()
    });
    build!(Outcome {
        status,
        output: if output == "(empty)" { "" } else { output }.into()
    })
}
