//! How it is run for one answer, with no tools and no hooks.

use std::io;

use abide_core::headless::{ChatRecipe, Heard, Job, Run};
use serde_json::Value;

use crate::recipe::{ByPrompt, heard_in_messages, result_of};

/// What it offers the model when nobody can approve a call. It has no one switch for them.
const TOOLS: &str = "agent,cron_create,cron_delete,cron_list,enter_worktree,exit_worktree,get_goal,glob,grep_search,\
    list_agents,loop_wakeup,read_file,read_mcp_resource,record_artifact,report_findings,send_message,skill,task_stop,\
    tool_call,tool_search,update_goal,web_fetch,zoom_image";

pub(super) const JUDGE: ByPrompt = ByPrompt {
    chat: &Chat,
    complaint: result_of,
};

pub(super) struct Chat;

impl ChatRecipe for Chat {
    fn run(&self, job: &Job) -> io::Result<Run> {
        // `--bare` would also drop the user's login.
        let mut run = Run::new(&[
            "--safe-mode",
            "--output-format=stream-json",
            "--chat-recording=false",
            "--approval-mode=default",
            // Stops a tool that a later version adds.
            "--max-tool-calls=0",
        ]);
        run.args([
            format!("--exclude-tools={TOOLS}"),
            format!("--system-prompt={}", job.role),
        ]);
        Ok(run)
    }

    fn read(&self, events: &[Value]) -> Heard {
        heard_in_messages(events)
    }
}
