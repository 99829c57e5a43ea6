//! GitHub Copilot CLI.

mod headless;
mod payload;
mod transcript;

use std::path::{Path, PathBuf};

use abide_core::headless::{ChatRecipe, JudgeRecipe};
use abide_core::{Decision, Effect};
use serde_json::{Value, json};

use crate::delivery::Delivery;
use crate::environment::{Environment, attendance_by_terminal};
use crate::host::Host;
use crate::package::Package;
use crate::request::{LastMessage, PayloadError, Request};
use crate::settings::{
    Borrowing, Form, InstructionFiles, Layout, Settings, Tolerance, Version, WindowsShell,
};
use crate::support::{Ability, Basis, Support};
use crate::{process, wire};

const PROJECT: &str = "COPILOT_PROJECT_DIR";

/// Limit (turns): A hook's reply to Copilot CLI. It would cut the end off a longer one.
const MAX_TEXT_BYTES: usize = 10_000;

pub(crate) struct Copilot;

impl Host for Copilot {
    fn name(&self) -> &'static str {
        "copilot"
    }

    fn title(&self) -> &'static str {
        "Copilot CLI"
    }

    fn support(&self) -> Support {
        Support {
            ask: Ability::Partly("in a terminal"),
            ..Support::full(Basis::Run, &["1.0.102"])
        }
    }

    fn read(
        &self,
        payload: &[u8],
        environment: Environment,
    ) -> Result<Option<Request>, PayloadError> {
        let mut payload = payload::parse(payload)?;
        let Some((step, job)) = payload::step(&mut payload) else {
            return Ok(None);
        };
        // A subagent has a session of its own.
        if let Some(parent) = payload.text("parent_agent_id") {
            payload.session_id = parent.to_owned();
        }
        let last_message = match payload.text("transcript_path") {
            Some(file) if payload.hook_event_name == "Stop" => LastMessage::Recorded {
                transcript: file.into(),
                stopped_at: payload.text("timestamp").unwrap_or_default().into(),
            },
            _ => LastMessage::Given,
        };
        let (attendance, is_askable_at_terminal) = attendance_by_terminal(environment);
        Ok(Some(Request {
            project: environment(PROJECT).map(PathBuf::from),
            is_askable_at_terminal,
            job,
            last_message,
            ..payload.into_request(step, attendance)
        }))
    }

    /// A question that it cannot show refuses the call, so a wrong guess lets nothing through.
    fn is_at_terminal(&self) -> bool {
        process::is_interactive(&["/copilot"]).unwrap_or(true)
    }

    fn recorded_message(&self, transcript: &Path, stopped_at: Option<&str>) -> Option<String> {
        transcript::last_message(transcript, stopped_at)
    }

    fn reply(&self, request: &Request, decision: &Decision) -> Option<String> {
        let reply = match (decision.effect, &decision.to_agent) {
            (Effect::Ask, _) => {
                return Some(wire::permission(request, "ask", &decision.to_user).to_string());
            }
            (Effect::Deny, reason) => wire::permission(request, "deny", reason),
            (Effect::Repair, Some(reason)) if wire::is_stop(request) => wire::signed_block(reason),
            // After a tool, a block would replace the tool's output.
            (_, Some(text)) if !wire::is_stop(request) => json!({"additionalContext": text}),
            _ => Value::Null,
        };
        // Only a line of progress is shown to the user.
        let note = decision.to_user.as_ref();
        let note = note.map(|note| json!({"type": "progress", "message": note}));
        let lines = note.into_iter().chain([reply]).filter(|it| !it.is_null());
        lines.map(|it| it.to_string()).reduce(|a, b| a + "\n" + &b)
    }

    fn delivery(&self) -> Delivery {
        Delivery {
            room: MAX_TEXT_BYTES,
            ..Delivery::default()
        }
    }

    fn settings(&self) -> Settings {
        // In its own spelling, `preToolUse`, a payload would not name its event.
        let events = &[
            "SessionStart",
            "UserPromptSubmit",
            "PreToolUse",
            "PostToolUse",
            "PostToolUseFailure",
            "Notification",
            "SubagentStart",
            "SubagentStop",
            "Stop",
        ];
        Settings {
            file: ".github/hooks/abide.json",
            personal: ".copilot/hooks/abide.json",
            moved_by: ("COPILOT_HOME", ".copilot"),
            switch: Some(("/disableAllHooks", true)),
            form: Form::Entries {
                events,
                timeout: wire::TIMEOUT_SECONDS,
                tolerates: Tolerance::Nothing,
                on_windows: WindowsShell::PowerShell {
                    key: Some("powershell"),
                },
                layout: Layout {
                    is_flat: true,
                    version: Some(Version::required("version", 1)),
                    ..Layout::default()
                },
            },
            advice: None,
        }
    }

    fn other_settings(&self) -> Option<(&'static str, &'static str)> {
        Some((".github/copilot/settings.json", ".copilot/settings.json"))
    }

    /// Its variable alone would also mark a Claude Code that was started from it.
    fn borrowing(&self) -> Option<Borrowing> {
        Some(Borrowing {
            owner: "claude",
            is_sender: |has, environment| {
                let is_claudes =
                    has("permission_mode") || (has("transcript_path") && !has("stop_reason"));
                !is_claudes && (has("timestamp") || environment(PROJECT).is_some())
            },
        })
    }

    fn package(&self) -> Option<Package> {
        Some(Package::plugin(
            ".github/plugin/plugin.json",
            "hooks/copilot.json",
            "copilot plugin uninstall",
            |records| {
                records.enabled_plugin(&[
                    ".github/copilot/settings.local.json",
                    ".github/copilot/settings.json",
                ])
            },
        ))
    }

    fn project_advice(&self) -> Option<&'static str> {
        Some("Copilot CLI runs a project's hooks only in a folder that you have trusted.")
    }

    fn instruction_files(&self) -> InstructionFiles {
        InstructionFiles {
            places: &[
                (".github/copilot-instructions.md", ""),
                (".github/instructions/", ".instructions.md"),
            ],
            folder: ".copilot",
            global: &["copilot-instructions.md", "instructions/"],
            ..InstructionFiles::default()
        }
    }

    fn chat(&self) -> Option<&'static dyn ChatRecipe> {
        Some(&headless::Chat)
    }

    fn judge(&self) -> Option<&'static dyn JudgeRecipe> {
        Some(&headless::JUDGE)
    }

    /// It tells subcommands apart only for `git` and `gh`.
    fn task_arguments(&self, task: &str) -> Vec<String> {
        let allowed = ["--allow-tool=write", "--allow-tool=shell(abide:*)"].map(String::from);
        [&allowed[..], &[format!("--prompt={task}")]].concat()
    }
}
