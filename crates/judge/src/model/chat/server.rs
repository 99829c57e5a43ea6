//! A plain chat completion.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::model::fault::{Kind, message_in};
use crate::model::http::{Http, Load};
use crate::model::settings::Settings;
use crate::secrets::quoted;

/// A local model writes some ten tokens a second, and may serve the other request first.
const LOAD: Load = Load {
    at_once: 2,
    pace: Duration::ZERO,
    patience: Duration::from_secs(30 * 60),
};

pub(super) struct Server {
    pub title: String,
    http: Http,
    model: String,
    key: Option<String>,
}

impl Server {
    pub fn new(settings: &Settings) -> Option<Self> {
        let (endpoint, model) = settings.server()?;
        let http = Http::new(endpoint.clone(), LOAD);
        Some(Self {
            title: settings.to_string(),
            http,
            model: model.into(),
            key: endpoint.key.clone(),
        })
    }

    pub async fn ask(&self, text: &str, deadline: Instant) -> Result<String, String> {
        // No limit and no temperature: some models refuse either, and thinking counts against a limit.
        let body =
            json!({ "model": self.model, "messages": [{ "role": "user", "content": text }] });
        let reply = self
            .http
            .post(&body, deadline)
            .await
            .map_err(|fault| match fault.kind {
                Kind::TooLong => fault.message.replacen("the diff", "the request", 1),
                _ => fault.message,
            })?;
        let choice = &reply["choices"][0];
        let content = match &choice["message"]["content"] {
            Value::Array(parts) => parts
                .iter()
                .filter(|it| it["type"] == "text")
                .filter_map(|it| it["text"].as_str())
                .collect(),
            content => content.as_str().unwrap_or_default().to_owned(),
        };
        match without_thinking(&content) {
            answer if !answer.trim().is_empty() => Ok(answer.to_owned()),
            _ if choice["finish_reason"] == "length" => {
                Err("the model reached its limit before it answered".into())
            }
            _ => {
                // Some gateways report a failure under status 200.
                let said = message_in(&reply.to_string());
                let said = quoted(
                    &self
                        .key
                        .iter()
                        .fold(said, |said, key| said.replace(key, "[key]")),
                );
                Err(format!(
                    "the model gave no reply{}{said}",
                    if said.is_empty() { "" } else { ": " }
                ))
            }
        }
    }
}

/// A server that does not set the thinking apart leaves it in front of the answer.
fn without_thinking(content: &str) -> &str {
    let opened = content.trim_start().starts_with("<think>");
    match content.split_once("</think>") {
        Some((_, answer)) if opened => answer.trim_start(),
        // The chat template may have opened it. In the middle of a line, the tag is only being quoted.
        Some((before, answer))
            if !before.contains("<think>")
                && (before.ends_with('\n') || answer.starts_with('\n')) =>
        {
            answer.trim_start()
        }
        None if opened => "",
        _ => content,
    }
}
