//! Claude Code.

use async_trait::async_trait;
use serde_json::Value;

use super::host::{Call, Heard, Host, ROLE, texts};
use crate::model::headless;
use crate::process::{Failure, Output};

pub(super) struct Claude;

#[async_trait]
impl Host for Claude {
    fn title(&self) -> &'static str {
        "Claude Code"
    }

    async fn run(&self, call: &Call, text: &str) -> Result<Output, Failure> {
        let mut command = headless::claude(&call.folder);
        // At the output limit it has the model go on, and only the stream holds more than the last piece.
        command.args(["--disable-slash-commands", "--output-format", "stream-json", "--verbose"]);
        command.args(["--system-prompt", ROLE]);
        // Its ten tries take minutes to report a refused key.
        if std::env::var_os("CLAUDE_CODE_MAX_RETRIES").is_none() {
            command.env("CLAUDE_CODE_MAX_RETRIES", "4");
        }
        call.send(command, text).await
    }

    fn read(&self, events: &[Value]) -> Heard {
        // The host puts its own notices in the model's mouth.
        let said = events.iter().filter(|it| it["type"] == "assistant" && it["message"]["model"] != "<synthetic>");
        let blocks = said.filter_map(|it| it["message"]["content"].as_array());
        let reply: String = blocks.flat_map(|blocks| texts(blocks, "text", "/text")).collect();
        let result = events.iter().rfind(|it| it["type"] == "result");
        let cut = events.iter().any(|it| it["error"] == "max_output_tokens");
        let retry = || {
            let retry = events.iter().rfind(|it| it["subtype"] == "api_retry")?;
            Some(format!("it kept trying after `{}`", retry["error"].as_str()?))
        };
        let failed = result.filter(|it| it["is_error"] == true || reply.is_empty());
        let complaint = failed.and_then(|it| it["result"].as_str().or(it["errors"][0].as_str())).map(String::from);
        Heard {
            ended: cut || result.is_some_and(|it| it["is_error"] != true),
            complaint: complaint.or_else(retry),
            reply,
        }
    }
}
