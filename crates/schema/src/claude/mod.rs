//! Claude Code.

mod transcript;

use std::path::PathBuf;

use abide_core::{Action, Agent, Attendance, Decision, Effect, FileEdit, Operation, Outcome, Step, ToolCall, build};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::transcript::Transcripts;
use crate::wire::{self, take};
use crate::{Environment, Form, Host, PayloadError, Request, Settings, Tolerance, attended};

/// Tools that change no file. Some wait for the user, who may be editing meanwhile.
const READING_TOOLS: &[&str] = &[
    "AskUserQuestion",
    "BashOutput",
    "EnterPlanMode",
    "ExitPlanMode",
    "Glob",
    "LS",
    "LSP",
    "ListMcpResourcesTool",
    "ReadMcpResourceTool",
    "Skill",
    "TaskCreate",
    "TaskGet",
    "TaskList",
    "TaskOutput",
    "TaskUpdate",
    "TodoWrite",
    "ToolSearch",
    "WebFetch",
    "WebSearch",
];

pub(crate) struct Claude;

#[derive(Default, Deserialize)]
struct Payload {
    hook_event_name: String,
    #[serde(default)]
    session_id: String,
    prompt_id: Option<String>,
    cwd: Option<PathBuf>,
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
    #[serde(default)]
    error: Value,
    duration_ms: Option<f64>,
    last_assistant_message: Option<String>,
    #[serde(default)]
    background_tasks: Value,
}

impl Host for Claude {
    fn name(&self) -> &'static str {
        "claude"
    }

    fn title(&self) -> &'static str {
        "Claude Code"
    }

    fn read(&self, payload: &[u8], environment: Environment) -> Result<Option<Request>, PayloadError> {
        let mut payload: Payload = serde_json::from_slice(payload)?;
        let Some(step) = payload.step() else { return Ok(None) };
        let mode = payload.permission_mode.as_deref().unwrap_or("default");
        let present = attended(environment, || environment("CLAUDE_CODE_SESSION_ATTENDED").as_deref() == Some("1"));
        let action = build!(Action {
            session: payload.session_id,
            prompt_id: payload.prompt_id,
            agent: payload.agent_id.map(|id| build!(Agent { id, kind: payload.agent_type.unwrap_or_default() })),
            cwd: payload.cwd,
            // In its other modes the host is reported to run a call without showing the question.
            attendance: match (present, mode) {
                (false, _) => Attendance::Absent,
                (true, "default" | "acceptEdits" | "plan") => Attendance::Askable,
                (true, _) => Attendance::Watching,
            },
            planning: mode == "plan",
            step,
        });
        let project = environment("CLAUDE_PROJECT_DIR").map(PathBuf::from);
        Ok(Some(Request { action, event: payload.hook_event_name, project, ..Request::default() }))
    }

    fn reply(&self, request: &Request, decision: &Decision) -> Option<String> {
        let reply = match (decision.effect, &decision.to_agent) {
            (Effect::Ask, _) => return Some(wire::permission(request, "ask", &decision.to_user).to_string()),
            (Effect::Deny, reason) => wire::permission(request, "deny", reason),
            (Effect::Repair, reason) => json!({"decision": "block", "reason": reason}),
            (_, text) => wire::context(request, text),
        };
        wire::with_note(reply, &decision.to_user)
    }

    fn settings(&self) -> Settings {
        let events = &[
            "SessionStart",
            "UserPromptSubmit",
            "PreToolUse",
            "PostToolUse",
            "PostToolUseFailure",
            "SubagentStart",
            "SubagentStop",
            "Stop",
        ];
        Settings {
            file: ".claude/settings.json",
            personal: ".claude/settings.json",
            moved_by: ("CLAUDE_CONFIG_DIR", ".claude"),
            form: Form::Entries { events, timeout: wire::TIMEOUT_SECONDS, tolerates: Tolerance::Encodings },
            advice: None,
        }
    }

    fn transcripts(&self) -> Option<Transcripts> {
        Some(Transcripts { folder: "projects", reader: || Box::new(transcript::Lines::default()) })
    }

    fn headless(&self, task: &str) -> Vec<String> {
        let tools =
            "Read,Edit,Write,Bash(abide rubric:*),Bash(abide compile:*),Bash(abide explain:*),Bash(abide check:*)";
        ["--allowedTools", tools, "-p", "--", task].map(String::from).into()
    }
}

impl Payload {
    fn step(&mut self) -> Option<Step> {
        Some(match self.hook_event_name.as_str() {
            "SessionStart" => Step::SessionStart,
            "UserPromptSubmit" => prompt(self.prompt.take().unwrap_or_default()),
            "PreToolUse" => Step::Call { call: self.call() },
            "PostToolUse" => Step::Done { call: self.call(), outcome: self.success() },
            "PostToolUseFailure" => Step::Done { call: self.call(), outcome: self.failure() },
            "SubagentStart" => Step::AgentStart,
            // Compaction ends in a SubagentStop with no type.
            "SubagentStop" if self.agent_type.as_deref().is_none_or(str::is_empty) => return None,
            "Stop" | "SubagentStop" => {
                Step::Stop { message: self.last_assistant_message.take().unwrap_or_default(), busy: self.is_busy() }
            }
            "SessionEnd" => Step::SessionEnd,
            _ => return None,
        })
    }

    /// A subagent's list is the whole session's, and holds the subagent itself.
    fn is_busy(&self) -> bool {
        let working = |task: &Value| task["status"] == "running";
        self.agent_id.is_none() && self.background_tasks.as_array().is_some_and(|tasks| tasks.iter().any(working))
    }

    fn call(&mut self) -> ToolCall {
        let input = &mut self.tool_input;
        let operation = match self.tool_name.as_str() {
            "Bash" => take(input, "command").map(|command| Operation::Shell { command }),
            "Write" | "Edit" | "MultiEdit" | "NotebookEdit" => {
                file_edit(input, &mut self.tool_response).map(|file| Operation::Edit { files: vec![file] })
            }
            "Read" | "Grep" => {
                let path = take(input, "file_path").or_else(|| take(input, "path"));
                Some(Operation::Read { paths: path.into_iter().map(PathBuf::from).collect() })
            }
            "Agent" | "Task" | "SendMessage" => Some(Operation::Delegate),
            tool => READING_TOOLS.contains(&tool).then(|| Operation::Read { paths: Vec::new() }),
        };
        let (id, tool) = (self.tool_use_id.clone(), self.tool_name.clone());
        build!(ToolCall { id, tool, operation: operation.unwrap_or_default() }).with_input(self.tool_input.take())
    }

    fn success(&mut self) -> Outcome {
        let running = self.tool_response.get("backgroundTaskId").is_some_and(Value::is_string);
        // This event also follows a command that was interrupted, or whose status the host chose to forgive.
        let unknown =
            self.tool_response["interrupted"] == true || self.tool_response["returnCodeInterpretation"].is_string();
        build!(Outcome {
            status: (!running && !unknown).then_some(0),
            output: take(&mut self.tool_response, "stdout").unwrap_or_default(),
            running,
            duration_ms: self.duration_ms.map(|ms| ms as u64),
        })
    }

    fn failure(&self) -> Outcome {
        let error = self.error.as_str().unwrap_or_default();
        let (first, rest) = error.split_once('\n').unwrap_or((error, ""));
        let status = first.strip_prefix("Exit code ").and_then(|code| code.parse().ok());
        build!(Outcome {
            status: status.or(Some(1)),
            output: if status.is_some() { rest } else { error }.to_owned(),
            duration_ms: self.duration_ms.map(|ms| ms as u64),
        })
    }
}

/// A finished background task also arrives as a prompt.
fn prompt(text: String) -> Step {
    if text.trim().is_empty() {
        return Step::Notification;
    }
    if !text.trim_start().starts_with("<task-notification>") {
        return Step::Prompt { text };
    }
    let element = |name: &str| text.split_once(&format!("<{name}>"))?.1.split_once('<').map(|(inner, _)| inner);
    let Some(call) = element("tool-use-id") else { return Step::Notification };
    let status = element("status").map(|status| i32::from(status != "completed"));
    Step::BackgroundEnd { call: call.to_owned(), outcome: build!(Outcome { status }) }
}

fn file_edit(input: &mut Value, response: &mut Value) -> Option<FileEdit> {
    let replacement = |edit: &mut Value| Some((take(edit, "old_string")?, take(edit, "new_string")?));
    let replacements = match input.get_mut("edits").and_then(Value::as_array_mut) {
        Some(edits) => edits.iter_mut().filter_map(replacement).collect(),
        None => replacement(input).into_iter().collect(),
    };
    Some(build!(FileEdit {
        path: take(input, "file_path").or_else(|| take(input, "notebook_path"))?.into(),
        creates: response["type"] == "create",
        before: take(response, "originalFile").or_else(|| take(response, "original_file")),
        after: take(input, "content"),
        replacements,
    }))
}
