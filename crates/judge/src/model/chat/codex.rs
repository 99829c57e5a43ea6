//! Codex.

use std::collections::BTreeSet;

use async_trait::async_trait;
use serde_json::{Value, json};

use super::host::{Call, Heard, Host, texts};
use crate::model::headless;
use crate::process::{Failure, Output};

const SETTINGS: &[&str] = &[
    "agents.enabled=false",
    "tools.experimental_request_user_input.enabled=false",
    "notify=[]",
    "developer_instructions=\"\"",
    "project_doc_max_bytes=0",
    "skills.include_instructions=false",
    // Else it waits for a network until the deadline.
    "features.unbounded_connection_retries=false",
];

pub(super) struct Codex;

#[async_trait]
impl Host for Codex {
    fn title(&self) -> &'static str {
        "Codex"
    }

    async fn run(&self, call: &Call, text: &str) -> Result<Output, Failure> {
        let mut command = headless::codex(&call.folder);
        command.args(headless::without_mcp_servers(&call.inquire(headless::codex_mcp_list(&call.folder)).await?)?);
        command.args(SETTINGS.iter().flat_map(|setting| ["-c", setting])).args(["-c", &without_skills(text)]);
        let mut models = headless::command("codex", &call.folder);
        models.args(["debug", "models"]);
        // Without the catalog the tools stay, and the read-only sandbox refuses them.
        if let Some(catalog) = without_tools(&call.inquire(models).await?.stdout) {
            let path = call.write("models.json", catalog)?;
            command.args(["-c", &format!("model_catalog_json={}", json!(path.to_string_lossy()))]);
        }
        call.send(command, text).await
    }

    fn read(&self, events: &[Value]) -> Heard {
        let items = events.iter().filter(|it| it["type"] == "item.completed").map(|it| &it["item"]);
        let messages = items.filter(|it| it["type"] == "agent_message").filter_map(|it| it["text"].as_str());
        let complaint =
            texts(events, "turn.failed", "/error/message").last().or_else(|| texts(events, "error", "/message").last());
        let cut = complaint.is_some_and(|it| it.contains("max_output_tokens"));
        Heard {
            // An answer may come in several messages, after a remark or before one.
            reply: messages.collect::<Vec<_>>().join("\n"),
            ended: cut || events.iter().any(|it| it["type"] == "turn.completed"),
            complaint: complaint.map(String::from),
        }
    }
}

/// `$name` in the text sends the user's skill of that name along, and skills are only switched off by name.
fn without_skills(text: &str) -> String {
    let is_outside = |c: char| !c.is_ascii_alphanumeric() && !"_-:".contains(c);
    let names: BTreeSet<&str> = text.split('$').skip(1).filter_map(|rest| rest.split(is_outside).next()).collect();
    let entries = names.iter().filter(|it| !it.is_empty()).map(|name| format!("{{name=\"{name}\",enabled=false}}"));
    format!("skills.config=[{}]", entries.collect::<Vec<_>>().join(","))
}

/// Some tools come with a model's entry in the catalog, and no setting takes them away.
fn without_tools(catalog: &str) -> Option<Value> {
    let mut catalog: Value = serde_json::from_str(catalog).ok()?;
    for model in catalog.get_mut("models")?.as_array_mut().filter(|models| !models.is_empty())? {
        let model = model.as_object_mut()?;
        model.extend(["tool_mode", "multi_agent_version", "apply_patch_tool_type"].map(|it| (it.into(), Value::Null)));
        model.insert("experimental_supported_tools".into(), json!([]));
        model.insert("supports_search_tool".into(), json!(false));
    }
    Some(catalog)
}
