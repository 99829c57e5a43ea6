//! How it is run for one answer, with no tools. The user's hooks cannot be switched off.

use std::io;

use abide_core::headless::{ChatRecipe, Heard, Job, Run};
use serde_json::{Value, json};

use crate::recipe::{ByPrompt, heard_in_messages, result_of, write_inside};

pub(super) const JUDGE: ByPrompt = ByPrompt {
    chat: &Chat,
    complaint: result_of,
};

pub(super) struct Chat;

impl ChatRecipe for Chat {
    fn run(&self, job: &Job) -> io::Result<Run> {
        // The mode `ask` still reads files, and only a folder's permissions overrule the user's.
        let denied = [
            "Shell(*)",
            "Read(**)",
            "Read(/**)",
            "Write(**)",
            "WebFetch(*)",
            "Mcp(*:*)",
        ];
        let permissions = json!({"permissions": {"allow": [], "deny": denied}});
        write_inside(job, ".cursor/cli.json", permissions)?;
        let mut run = Run::new(&[
            "--print",
            "--output-format=stream-json",
            "--mode=ask",
            "--trust",
        ]);
        // Its system prompt cannot be replaced.
        run.preamble = format!("{}\n\n", job.role);
        Ok(run)
    }

    fn read(&self, events: &[Value]) -> Heard {
        heard_in_messages(events)
    }
}
