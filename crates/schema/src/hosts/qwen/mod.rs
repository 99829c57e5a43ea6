//! Qwen Code.

mod headless;
mod payload;

use std::path::Path;

use abide_core::headless::{ChatRecipe, JudgeRecipe};
use abide_core::{Decision, Effect};

use self::payload::Tools;
use crate::delivery::Delivery;
use crate::envelope::{self, Payload};
use crate::environment::{Environment, attendance_by_terminal};
use crate::host::Host;
use crate::request::{PayloadError, Request};
use crate::settings::{Form, InstructionFiles, Layout, Settings, Tolerance, Version, WindowsShell};
use crate::support::{Ability, Basis, Support};
use crate::{dialect, process, recipe, wire};

pub(crate) struct Qwen;

impl Host for Qwen {
    fn name(&self) -> &'static str {
        "qwen"
    }

    fn title(&self) -> &'static str {
        "Qwen Code"
    }

    fn support(&self) -> Support {
        Support {
            ask: Ability::Partly("in a terminal"),
            advise: Ability::Partly("after a call"),
            ..Support::full(Basis::Run, &["0.24.4"])
        }
    }

    fn read(
        &self,
        payload: &[u8],
        environment: Environment,
    ) -> Result<Option<Request>, PayloadError> {
        let mut payload: Payload = serde_json::from_slice(payload)?;
        let (event, project) = (payload.hook_event_name.clone(), payload.cwd.clone());
        payload.cwd = payload::folder(&payload);
        let job = payload::job(&payload).map(String::from);
        let tools = Tools(dialect::of_comspec(project.as_deref(), environment));
        let Some(step) = payload.step(&event, &tools) else {
            return Ok(None);
        };
        let (attendance, is_askable_at_terminal) = attendance_by_terminal(environment);
        Ok(Some(Request {
            project,
            is_askable_at_terminal,
            job,
            ..payload.into_request(step, attendance)
        }))
    }

    /// A question that it cannot show refuses the call, so a wrong guess lets nothing through.
    fn is_at_terminal(&self) -> bool {
        process::is_interactive(&["/qwen", "/qwen-code/cli.js"]).unwrap_or(true)
    }

    fn reply(&self, request: &Request, decision: &Decision) -> Option<String> {
        let reply = match (decision.effect, &decision.to_agent) {
            (Effect::Ask, _) => {
                return Some(wire::permission(request, "ask", &decision.to_user).to_string());
            }
            (Effect::Deny, reason) => wire::permission(request, "deny", reason),
            (Effect::Repair, Some(reason)) if wire::is_stop(request) => wire::signed_block(reason),
            // After a tool, it ignores a block.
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
        Settings {
            file: ".qwen/settings.json",
            personal: ".qwen/settings.json",
            moved_by: ("QWEN_HOME", ".qwen"),
            switch: Some(("/disableAllHooks", true)),
            form: Form::Entries {
                events: envelope::EVENTS,
                timeout: wire::TIMEOUT_SECONDS,
                tolerates: Tolerance::Comments,
                on_windows: WindowsShell::PowerShell { key: None },
                layout: Layout {
                    // It rewrites a file that has none, and takes its absence for a call to migrate the settings.
                    version: Some(Version::for_new_files("$version", 4)),
                    shell_key: Some("shell"),
                    ..Layout::default()
                },
            },
            advice: None,
        }
    }

    fn probe(&self, command: &str, folder: &Path) -> String {
        wire::probe("PreToolUse", payload::SHELL, command, folder)
    }

    fn project_advice(&self) -> Option<&'static str> {
        Some("Qwen Code skips a project's hooks when started in a subfolder.")
    }

    fn instruction_files(&self) -> InstructionFiles {
        InstructionFiles {
            names: &["QWEN.md"],
            personal: &[".qwen/QWEN.local.md"],
            places: &[(".qwen/QWEN.local.md", ""), (".qwen/rules/", ".md")],
            folder: ".qwen",
            global: &["QWEN.md", "rules/"],
            ..InstructionFiles::default()
        }
    }

    fn chat(&self) -> Option<&'static dyn ChatRecipe> {
        Some(&headless::Chat)
    }

    fn judge(&self) -> Option<&'static dyn JudgeRecipe> {
        Some(&headless::JUDGE)
    }

    fn task_arguments(&self, task: &str) -> Vec<String> {
        let allowed = |it| format!("--allowed-tools={}(abide {it})", payload::SHELL);
        let others = [
            "--approval-mode=auto-edit".to_owned(),
            format!("--prompt={task}"),
        ];
        let commands = recipe::TASK_COMMANDS.map(allowed);
        others.into_iter().chain(commands).collect()
    }
}
