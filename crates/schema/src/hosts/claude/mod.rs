//! Claude Code.

mod headless;
mod payload;
mod transcript;

use std::path::PathBuf;

use abide_core::headless::{ChatRecipe, JudgeRecipe};
use abide_core::{Attendance, Decision, Effect};
use serde_json::json;

use crate::delivery::{Background, Delivery};
use crate::envelope::{self, Payload};
use crate::environment::{Environment, attended};
use crate::host::Host;
use crate::package::Package;
use crate::request::{PayloadError, Request};
use crate::settings::{Form, InstructionFiles, Layout, Settings, Tolerance, WindowsShell};
use crate::support::{Ability, Basis, Support};
use crate::transcript::Transcripts;
use crate::{recipe, wire};

/// `1` if a person follows the session, else `0`.
const ATTENDED: &str = "CLAUDE_CODE_SESSION_ATTENDED";

/// Limit (turns): Characters of a hook's reply to Claude Code. It would show its model only a preview of a longer one,
/// so attached files are cut first, then places, then rules.
const MAX_TEXT_CHARS: usize = 10_000;

pub(crate) struct Claude;

impl Host for Claude {
    fn name(&self) -> &'static str {
        "claude"
    }

    fn title(&self) -> &'static str {
        "Claude Code"
    }

    fn support(&self) -> Support {
        Support {
            ask: Ability::Partly("in most modes"),
            ..Support::full(Basis::Run, &["2.1.358"])
        }
    }

    fn read(
        &self,
        payload: &[u8],
        environment: Environment,
    ) -> Result<Option<Request>, PayloadError> {
        let mut payload: Payload = serde_json::from_slice(payload)?;
        let event = payload.hook_event_name.clone();
        let Some(step) = payload.step(&event, &payload::Tools) else {
            return Ok(None);
        };
        let mode = payload.permission_mode.as_deref().unwrap_or("default");
        let present = attended(environment, || {
            environment(ATTENDED).as_deref() == Some("1")
        });
        // In its other modes the host is reported to run a call without showing the question.
        let attendance = match (present, mode) {
            (false, _) => Attendance::Absent,
            (true, "default" | "acceptEdits" | "auto" | "plan") => Attendance::Askable,
            (true, _) => Attendance::Watching,
        };
        Ok(Some(Request {
            project: environment("CLAUDE_PROJECT_DIR").map(PathBuf::from),
            ..payload.into_request(step, attendance)
        }))
    }

    fn reply(&self, request: &Request, decision: &Decision) -> Option<String> {
        let reply = match (decision.effect, &decision.to_agent) {
            (Effect::Ask, _) => {
                return Some(wire::permission(request, "ask", &decision.to_user).to_string());
            }
            (Effect::Deny, reason) => wire::permission(request, "deny", reason),
            (Effect::Repair, reason) => json!({"decision": "block", "reason": reason}),
            (_, text) => wire::context(request, text),
        };
        wire::with_note(reply, &decision.to_user)
    }

    fn delivery(&self) -> Delivery {
        Delivery {
            room: MAX_TEXT_CHARS,
            size: |text| text.encode_utf16().count(),
            background: Some(Background {
                name: "claude-background",
                event: "Stop",
                switch: "asyncRewake",
            }),
            ..Delivery::default()
        }
    }

    fn settings(&self) -> Settings {
        Settings {
            file: ".claude/settings.json",
            personal: ".claude/settings.json",
            moved_by: ("CLAUDE_CONFIG_DIR", ".claude"),
            switch: Some(("/disableAllHooks", true)),
            form: Form::Entries {
                events: envelope::EVENTS,
                timeout: wire::TIMEOUT_SECONDS,
                tolerates: Tolerance::Encodings,
                on_windows: WindowsShell::Bash,
                layout: Layout::default(),
            },
            advice: None,
        }
    }

    fn transcripts(&self) -> Option<Transcripts> {
        Some(Transcripts {
            folder: "projects",
            reader: || Box::new(transcript::Lines::default()),
        })
    }

    fn package(&self) -> Option<Package> {
        Some(Package::plugin(
            ".claude-plugin/plugin.json",
            "hooks/claude.json",
            "claude plugin uninstall",
            |records| {
                records.enabled_plugin(&[".claude/settings.local.json", ".claude/settings.json"])
            },
        ))
    }

    fn project_advice(&self) -> Option<&'static str> {
        Some("Claude Code skips a project's hooks when started in a subfolder.")
    }

    fn instruction_files(&self) -> InstructionFiles {
        InstructionFiles {
            names: &["CLAUDE.md"],
            personal: &["CLAUDE.local.md"],
            places: &[(".claude/CLAUDE.md", ""), (".claude/rules/", ".md")],
            except: &[],
            above: &["CLAUDE.md", "CLAUDE.local.md"],
            folder: ".claude",
            global: &["CLAUDE.md", "rules/"],
        }
    }

    fn chat(&self) -> Option<&'static dyn ChatRecipe> {
        Some(&headless::Chat)
    }

    fn judge(&self) -> Option<&'static dyn JudgeRecipe> {
        Some(&headless::Judge)
    }

    fn is_unattended(&self, environment: Environment) -> bool {
        environment(ATTENDED).as_deref() == Some("0")
    }

    fn task_arguments(&self, task: &str) -> Vec<String> {
        let commands = recipe::TASK_COMMANDS.map(|it| format!("Bash(abide {it}:*)"));
        let tools = format!("Read,Edit,Write,{}", commands.join(","));
        ["--allowedTools", &tools, "-p", "--", task]
            .map(String::from)
            .into()
    }
}
