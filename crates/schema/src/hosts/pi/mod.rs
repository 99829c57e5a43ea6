//! Pi. It has no command hooks, so `extension.js` runs inside it and passes its events on.

mod headless;
mod package;

use std::path::{Path, PathBuf};

use abide_core::headless::{ChatRecipe, JudgeRecipe};
use abide_core::{
    Action, Attendance, Decision, Effect, FileEdit, Operation, Outcome, Step, ToolCall, build,
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::environment::{Environment, attended};
use crate::host::Host;
use crate::package::Package;
use crate::request::{PayloadError, Request};
use crate::settings::{Form, InstructionFiles, Settings};
use crate::support::{Ability, Basis, Support};
use crate::wire::{self, take, text_of};
use crate::{dialect, plugin};

/// Tools that change no file. Each call that a `codemode` script makes has events of its own.
const READING_TOOLS: &[&str] = &["codemode", "find", "ls", "tool_search"];

pub(crate) struct Pi;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Payload {
    /// The host's name for the event.
    hook: String,
    session: String,
    cwd: Option<PathBuf>,
    /// `tui`, `rpc`, `print` or `json`.
    mode: String,
    text: String,
    /// Who wrote `text`.
    source: String,
    tool_name: String,
    tool_call_id: String,
    input: Value,
    content: Value,
    structured_content: Value,
    is_error: bool,
}

impl Host for Pi {
    fn name(&self) -> &'static str {
        "pi"
    }

    fn title(&self) -> &'static str {
        "Pi"
    }

    fn support(&self) -> Support {
        Support {
            ask: Ability::Partly("in a terminal"),
            ..Support::full(Basis::Run, &["1.11.0"])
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
        let mode = payload.mode.as_str();
        let action = build!(Action {
            session: payload.session,
            cwd: payload.cwd.clone(),
            // A program that drives it over RPC need not show a dialog.
            attendance: match (attended(environment, || mode == "tui"), mode) {
                (false, _) => Attendance::Absent,
                (true, "tui") => Attendance::Askable,
                (true, _) => Attendance::Watching,
            },
            step,
        });
        Ok(Some(Request {
            action,
            event: payload.hook,
            project: payload.cwd,
            ..Request::default()
        }))
    }

    fn reply(&self, request: &Request, decision: &Decision) -> Option<String> {
        match (decision.effect, &decision.to_user) {
            (Effect::Ask, Some(question)) => Some(json!({"ask": question}).to_string()),
            _ => plugin::reply(request, decision),
        }
    }

    fn settings(&self) -> Settings {
        Settings {
            file: ".pi/extensions/abide.js",
            personal: ".pi/agent/extensions/abide.js",
            moved_by: ("PI_CODING_AGENT_DIR", ".pi/agent"),
            switch: None,
            form: Form::Plugin(include_str!("extension.js")),
            advice: None,
        }
    }

    fn probe(&self, command: &str, folder: &Path) -> String {
        let (cwd, input) = (folder.to_string_lossy(), json!({"command": command}));
        json!({"hook": "tool_call", "session": "probe", "cwd": cwd, "toolName": "bash", "input": input})
            .to_string()
    }

    fn package(&self) -> Option<Package> {
        Some(package::PACKAGE)
    }

    fn project_advice(&self) -> Option<&'static str> {
        Some(
            "Pi loads it only when started in this folder, once you trust that (headless: --approve).",
        )
    }

    fn instruction_files(&self) -> InstructionFiles {
        InstructionFiles {
            places: &[(".pi/APPEND_SYSTEM.md", "")],
            folder: ".pi/agent",
            global: &["AGENTS.override.md|AGENTS.md", "APPEND_SYSTEM.md"],
            ..InstructionFiles::default()
        }
    }

    fn chat(&self) -> Option<&'static dyn ChatRecipe> {
        Some(&headless::Recipe)
    }

    fn judge(&self) -> Option<&'static dyn JudgeRecipe> {
        Some(&headless::Recipe)
    }

    fn task_arguments(&self, task: &str) -> Vec<String> {
        ["--print", "--", task].map(String::from).into()
    }
}

impl Payload {
    fn step(&mut self) -> Option<Step> {
        Some(match self.hook.as_str() {
            "session_start" | "session_compact" => Step::SessionStart,
            "input" => match typed(&self.text) {
                text if text.is_empty() || self.source == "extension" => Step::Notification,
                text => Step::Prompt { text },
            },
            "tool_call" => Step::Call { call: self.call() },
            "tool_result" => {
                let call = self.call();
                Step::Done {
                    outcome: self.outcome(&call.operation),
                    call,
                }
            }
            "agent_before_settle" => Step::Stop {
                message: text_of(&self.content),
                busy: false,
            },
            _ => return None,
        })
    }

    fn call(&mut self) -> ToolCall {
        let input = &mut self.input;
        let operation = match self.tool_name.as_str() {
            "bash" | "powershell" => {
                take(input, "command").map(|command| Operation::Shell { command })
            }
            "write" | "edit" => file_edit(input).map(|file| Operation::Edit { files: vec![file] }),
            "read" | "grep" => Some(Operation::Read {
                paths: path(input).into_iter().collect(),
            }),
            tool => READING_TOOLS
                .contains(&tool)
                .then(|| Operation::Read { paths: Vec::new() }),
        };
        ToolCall::new(
            &self.tool_call_id,
            &self.tool_name,
            operation.unwrap_or_default(),
        )
        .in_dialect(dialect::of_tool(&self.tool_name))
        .with_input(self.input.take())
    }

    fn outcome(&mut self, operation: &Operation) -> Outcome {
        if !matches!(operation, Operation::Shell { .. }) {
            return Outcome::new(i32::from(self.is_error), "");
        }
        let exit = self.structured_content["exit_code"].as_i64();
        // A command that timed out has no status. Nor has any, if another extension has rewritten its result.
        let guess = if self.is_error { wire::KILLED } else { 0 };
        Outcome::new(
            exit.and_then(|it| it.try_into().ok()).unwrap_or(guess),
            take(&mut self.structured_content, "output").unwrap_or_else(|| text_of(&self.content)),
        )
    }
}

fn file_edit(input: &mut Value) -> Option<FileEdit> {
    let replacement = |edit: &mut Value| take(edit, "oldText").zip(take(edit, "newText"));
    let edits = input.get_mut("edits").and_then(Value::as_array_mut);
    let replacements = edits
        .into_iter()
        .flatten()
        .filter_map(replacement)
        .collect();
    Some(build!(FileEdit {
        path: path(input)?,
        after: take(input, "content"),
        replacements,
    }))
}

/// Its tools drop the `@` that a model copies from a mention of a file.
fn path(input: &mut Value) -> Option<PathBuf> {
    let path = take(input, "path")?;
    Some(path.strip_prefix('@').unwrap_or(&path).into())
}

/// The prompt without the files that `@path` on the command line puts before it.
fn typed(text: &str) -> String {
    let around =
        |(before, rest): (&str, &str)| Some([before, rest.rsplit_once("</file>")?.1].concat());
    let own = text.split_once("<file name=\"").and_then(around);
    own.as_deref().unwrap_or(text).trim().to_owned()
}
