//! Cline's command line. `plugin.js` runs inside it and passes its hooks on.
//!
//! It is no reader and no judge: it sends along any file that a text names as `@path`, and has no switch for that.

use std::path::{Path, PathBuf};

use abide_core::text::shell_word;
use abide_core::{
    Action, Attendance, Decision, FileEdit, Operation, Outcome, Step, ToolCall, build,
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::environment::{Environment, attended};
use crate::host::Host;
use crate::request::{PayloadError, Request};
use crate::settings::{Form, InstructionFiles, Settings};
use crate::support::{Ability, Basis, Support};
use crate::wire::{self, take};
use crate::{apply_patch, dialect, plugin};

/// Tools that change no file.
const READING_TOOLS: &[&str] = &[
    "ask_question",
    "fetch_web_content",
    "search_codebase",
    "skills",
];

/// The keys under which `read_files` takes its files, at any depth.
const FILE_KEYS: &[&str] = &[
    "filePath",
    "file_path",
    "file_paths",
    "files",
    "path",
    "paths",
];

pub(crate) struct Cline;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Payload {
    /// The name of the host's hook, or `session.start` or `stop`.
    hook: String,
    session: String,
    cwd: Option<PathBuf>,
    /// `act`, `plan` or `yolo`.
    mode: String,
    /// The prompt, the last message, or what a command printed.
    text: Option<String>,
    tool: String,
    id: String,
    /// The tool's arguments. For `run_commands`, one of its commands.
    input: Value,
    failed: bool,
    error: Option<String>,
    #[serde(skip)]
    unread: Option<String>,
}

impl Host for Cline {
    fn name(&self) -> &'static str {
        "cline"
    }

    fn title(&self) -> &'static str {
        "Cline"
    }

    fn support(&self) -> Support {
        Support {
            ask: Ability::No,
            refuse_stop: Ability::Partly("not headless with `--act`"),
            ..Support::full(Basis::Run, &["3.0.76"])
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
        let action = build!(Action {
            session: payload.session,
            cwd: payload.cwd.clone(),
            planning: payload.mode == "plan",
            // A plugin runs in a service, and is not told whether a person has started the run.
            attendance: if attended(environment, || false) {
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
            file: ".cline/plugins/abide.js",
            personal: ".cline/plugins/abide.js",
            moved_by: ("CLINE_DIR", ".cline"),
            switch: None,
            form: Form::Plugin(include_str!("plugin.js")),
            advice: None,
        }
    }

    fn probe(&self, command: &str, folder: &Path) -> String {
        let cwd = folder.to_string_lossy();
        json!({"hook": "beforeTool", "session": "probe", "cwd": cwd, "tool": "run_commands", "input": command})
            .to_string()
    }

    fn instruction_files(&self) -> InstructionFiles {
        InstructionFiles {
            places: &[
                (".clinerules", ""),
                (".clinerules/", ".md"),
                (".cline/rules/", ".md"),
            ],
            except: &[
                ".clinerules/hooks/",
                ".clinerules/skills/",
                ".clinerules/workflows/",
            ],
            folder: ".cline",
            global: &["rules/"],
            ..InstructionFiles::default()
        }
    }

    fn task_arguments(&self, task: &str) -> Vec<String> {
        ["--", task].map(String::from).into()
    }
}

impl Payload {
    fn step(&mut self) -> Option<Step> {
        let text = self.text.take().unwrap_or_default();
        Some(match self.hook.as_str() {
            "session.start" => Step::SessionStart,
            "beforeRun" if text.trim().is_empty() => Step::Notification,
            "beforeRun" => Step::Prompt { text },
            "beforeTool" => Step::Call { call: self.call() },
            "afterTool" => {
                let mut call = self.call();
                apply_patch::leave_to_disk(&mut call.operation);
                Step::Done {
                    outcome: Outcome::new(self.status(&call.operation), text),
                    call,
                }
            }
            "stop" => Step::Stop {
                message: text,
                busy: false,
            },
            _ => return None,
        })
    }

    fn call(&mut self) -> ToolCall {
        let input = &mut self.input;
        let operation = match self.tool.as_str() {
            "run_commands" => line(input).map(|command| Operation::Shell { command }),
            "editor" => file_edit(input).map(|file| Operation::Edit { files: vec![file] }),
            "apply_patch" => (input.as_str().or(input["input"].as_str()))
                .map(|patch| apply_patch::operation(patch, &mut self.unread)),
            "read_files" => Some(Operation::Read {
                paths: paths_in(input),
            }),
            tool if tool == "spawn_agent" || tool.starts_with("team_") => Some(Operation::Delegate),
            tool => READING_TOOLS
                .contains(&tool)
                .then(|| Operation::Read { paths: Vec::new() }),
        };
        ToolCall::new(&self.id, &self.tool, operation.unwrap_or_default())
            .in_dialect(dialect::of_system(self.cwd.as_deref()))
            .with_input(self.input.take())
    }

    /// The host gives a command's status only in the words of its error.
    fn status(&self, operation: &Operation) -> i32 {
        if !self.failed || !matches!(operation, Operation::Shell { .. }) {
            return i32::from(self.failed);
        }
        let error = self.error.as_deref().unwrap_or_default();
        let code = error.strip_prefix("Command exited with code ");
        code.and_then(|it| it.parse().ok()).unwrap_or(wire::KILLED)
    }
}

/// A shell line, or a program with arguments that no shell reads.
fn line(entry: &Value) -> Option<String> {
    let command = entry.as_str().or(entry["command"].as_str())?;
    let Some(arguments) = entry["args"].as_array() else {
        return Some(command.to_owned());
    };
    let words = std::iter::once(command).chain(arguments.iter().filter_map(Value::as_str));
    Some(words.map(shell_word).collect::<Vec<_>>().join(" "))
}

fn file_edit(input: &mut Value) -> Option<FileEdit> {
    let path = take(input, "path")?;
    let inserts = !input["insert_line"].is_null();
    Some(match (take(input, "old_text"), take(input, "new_text")) {
        (Some(old), Some(new)) if !inserts && !old.is_empty() => FileEdit::replace(path, old, new),
        (_, Some(text)) if !inserts => FileEdit::write(path, text),
        _ => build!(FileEdit { path: path.into() }),
    })
}

fn paths_in(input: &Value) -> Vec<PathBuf> {
    match input {
        Value::String(path) => vec![path.into()],
        Value::Array(items) => items.iter().flat_map(paths_in).collect(),
        _ => {
            let named = FILE_KEYS.iter().filter_map(|key| input.get(key));
            named.flat_map(paths_in).collect()
        }
    }
}
