//! Cursor: its editor, and its command `cursor-agent`.

mod headless;
mod payload;

use std::path::Path;

use abide_core::headless::{ChatRecipe, JudgeRecipe};
use abide_core::{Attendance, Decision, Effect, Step};
use serde_json::json;

use crate::delivery::Delivery;
use crate::envelope::Payload;
use crate::environment::{Environment, attended, is_in_ci};
use crate::host::Host;
use crate::request::{LastMessage, PayloadError, Request};
use crate::settings::{
    Borrowing, Form, InstructionFiles, Layout, Settings, Tolerance, Version, WindowsShell,
};
use crate::support::{Ability, Basis, Support};
use crate::wire;

pub(crate) struct Cursor;

impl Host for Cursor {
    fn name(&self) -> &'static str {
        "cursor"
    }

    fn program(&self) -> &'static str {
        "cursor-agent"
    }

    fn title(&self) -> &'static str {
        "Cursor"
    }

    fn support(&self) -> Support {
        Support {
            ask: Ability::No,
            refuse_stop: Ability::Partly("unless headless"),
            advise: Ability::Partly("after a call"),
            ..Support::full(Basis::Docs, &[])
        }
    }

    fn read(
        &self,
        payload: &[u8],
        environment: Environment,
    ) -> Result<Option<Request>, PayloadError> {
        let mut payload: Payload = serde_json::from_slice(payload)?;
        let project = payload::locate(&mut payload, environment);
        let Some(step) = payload::step(&mut payload) else {
            return Ok(None);
        };
        let is_response = payload.hook_event_name == payload::RESPONSE;
        let said = payload
            .text("text")
            .filter(|_| is_response)
            .map(String::from);
        let is_remote = *payload.field("is_background_agent") == true;
        // It takes "ask" from a hook, and runs the call.
        let attendance = match attended(environment, || !is_remote && !is_in_ci(environment)) {
            true => Attendance::Watching,
            false => Attendance::Absent,
        };
        Ok(Some(Request {
            project,
            last_message: LastMessage::Apart { said },
            ..payload.into_request(step, attendance)
        }))
    }

    /// It shows the user a text only with a refusal. At the start of a session the agent is asked to pass one on.
    fn reply(&self, request: &Request, decision: &Decision) -> Option<String> {
        let reply = match (decision.effect, &decision.to_agent) {
            (Effect::Ask | Effect::Deny, reason) => {
                let texts = [reason, &decision.to_user].map(Option::as_deref);
                let mut texts: Vec<&str> = texts.into_iter().flatten().collect();
                texts.dedup();
                // Its docs give `user_message` as what stands for the reason that Claude Code tells its model.
                json!({"permission": "deny", "agent_message": texts.first(), "user_message": texts.join("\n")})
            }
            (Effect::Repair, Some(reason)) if wire::is_stop(request) => {
                json!({"followup_message": wire::signed(reason)})
            }
            (_, text) if request.action.step == Step::SessionStart => {
                let note = decision
                    .to_user
                    .iter()
                    .map(|note| format!("Pass this on to the user: {note}"));
                let text = text
                    .iter()
                    .cloned()
                    .chain(note)
                    .reduce(|a, b| a + "\n" + &b)?;
                json!({"additional_context": text})
            }
            (_, Some(text)) if payload::LISTENING.contains(&request.event.as_str()) => {
                json!({"additional_context": text})
            }
            _ => return None,
        };
        Some(reply.to_string())
    }

    fn delivery(&self) -> Delivery {
        Delivery {
            is_deaf_before_a_call: true,
            ..Delivery::default()
        }
    }

    fn settings(&self) -> Settings {
        // One name that it does not know voids the whole file.
        let events = &[
            "sessionStart",
            "beforeSubmitPrompt",
            "preToolUse",
            "postToolUse",
            "postToolUseFailure",
            payload::RESPONSE,
            "stop",
        ];
        Settings {
            file: ".cursor/hooks.json",
            personal: ".cursor/hooks.json",
            // No variable moves it.
            moved_by: ("", ""),
            switch: None,
            form: Form::Entries {
                events,
                timeout: wire::TIMEOUT_SECONDS,
                tolerates: Tolerance::Nothing,
                on_windows: WindowsShell::PowerShell { key: None },
                layout: Layout {
                    is_flat: true,
                    version: Some(Version::required("version", 1)),
                    // It counts follow-ups over the whole conversation.
                    unlimited: Some(("stop", "loop_limit")),
                    ..Layout::default()
                },
            },
            advice: None,
        }
    }

    fn borrowing(&self) -> Option<Borrowing> {
        Some(Borrowing {
            owner: "claude",
            is_sender: |has, _| {
                has("cursor_version") || (has("workspace_roots") && has("conversation_id"))
            },
        })
    }

    fn probe(&self, command: &str, folder: &Path) -> String {
        wire::probe("preToolUse", "Shell", command, folder)
    }

    fn project_advice(&self) -> Option<&'static str> {
        Some("Cursor runs a project's hooks only in a workspace that you have trusted.")
    }

    fn instruction_files(&self) -> InstructionFiles {
        InstructionFiles {
            names: &[".cursorrules"],
            places: &[(".cursor/rules/", ".mdc")],
            folder: ".cursor",
            ..InstructionFiles::default()
        }
    }

    fn chat(&self) -> Option<&'static dyn ChatRecipe> {
        Some(&headless::Chat)
    }

    fn judge(&self) -> Option<&'static dyn JudgeRecipe> {
        Some(&headless::JUDGE)
    }

    /// No option allows single commands, so it gets all of them in its sandbox.
    fn task_arguments(&self, task: &str) -> Vec<String> {
        ["--print", "--force", "--sandbox", "enabled", "--", task]
            .map(String::from)
            .into()
    }
}
