//! Any server with OpenAI's chat API and log-probabilities: llama.cpp, Ollama, vLLM.

use std::time::{Duration, Instant};

use abide_core::Usage;
use abide_core::check::Question;
use async_trait::async_trait;
use serde_json::{Value, json};

use super::fault::{Fault, Kind};
use super::http::{Endpoint, Http, Load};
use super::provider::Provider;
use super::request::{Answer, Asked, Manner, Reply, Request, options};
use crate::secrets::redact;

/// Limit (judges): The diff in one request to a local server. These often start with a context of 4,096 tokens, and
/// Ollama silently cuts what does not fit; more is split.
const MAX_DIFF_BYTES: usize = 8000;

/// Ollama gives no more.
const TOP_TOKENS: usize = 20;

const LOAD: Load = Load {
    at_once: 2,
    pace: Duration::ZERO,
    patience: Duration::from_secs(120),
};

pub(super) struct OpenAi {
    http: Http,
    model: String,
    notes_only: bool,
}

impl OpenAi {
    pub fn new(endpoint: Endpoint, model: String, notes_only: bool) -> Self {
        Self {
            http: Http::new(endpoint, LOAD),
            model,
            notes_only,
        }
    }

    fn body(&self, prompt: String) -> Value {
        json!({
            "model": self.model,
            "messages": [{ "role": "user", "content": prompt }],
            "max_tokens": 1,
            "temperature": 0,
            "logprobs": true,
            "top_logprobs": TOP_TOKENS,
            // The one token must be the answer, not the start of a thought. Each server has its own switch.
            "chat_template_kwargs": { "enable_thinking": false },
            "reasoning_effort": "none",
        })
    }
}

#[async_trait]
impl Provider for OpenAi {
    fn manner(&self) -> Manner {
        Manner {
            max_diff_bytes: MAX_DIFF_BYTES,
            all_at_once: false,
            notes_only: self.notes_only,
            usd_per_token: 0.0,
        }
    }

    /// One question after the other, the diff first, so that the server reads the diff only once.
    async fn ask(&self, request: &Request<'_>, deadline: Instant) -> Result<Reply, Fault> {
        let file = request
            .only_file()
            .map(|file| format!(" to {file}"))
            .unwrap_or_default();
        let state = format!(
            "This is a change{file}. Lines that start with + were added.\n\n{}\n",
            request.diff()
        );
        let (mut answers, mut usage) = (Vec::new(), Usage::default());
        for asked in &request.questions {
            if labels(asked.question).len() > TOP_TOKENS {
                answers.push(Err(Fault::new(
                    Kind::Question,
                    "this provider takes at most 20 options",
                )));
                continue;
            }
            match self
                .http
                .post(&self.body(state.clone() + &prompt(asked)), deadline)
                .await
            {
                Ok(reply) => {
                    let tokens = |name| reply["usage"][name].as_u64().unwrap_or(0).min(1 << 32);
                    usage.input_tokens += tokens("prompt_tokens");
                    usage.output_tokens += tokens("completion_tokens");
                    answers.push(answer(asked.question, &reply));
                }
                Err(fault) if answers.is_empty() || fault.kind == Kind::TooLong => {
                    return Err(fault);
                }
                Err(fault) => {
                    answers.resize(request.questions.len(), Err(fault));
                    break;
                }
            }
        }
        Ok(Reply { answers, usage })
    }
}

/// What the model is to say for each option: one token each.
fn labels(question: &Question) -> Vec<String> {
    match question {
        Question::Boolean { .. } => vec!["Yes".into(), "No".into()],
        _ => ('A'..='Z')
            .take(options(question).len())
            .map(String::from)
            .collect(),
    }
}

fn prompt(asked: &Asked) -> String {
    let labels = labels(asked.question);
    let mut prompt = asked
        .task
        .as_ref()
        .map(|task| format!("The task: {task}\n\n"))
        .unwrap_or_default();
    prompt += &format!("{}\n", redact(asked.question.instructions()));
    for (label, (_, words, _)) in labels
        .iter()
        .zip(options(asked.question))
        .filter(|(_, it)| !it.1.is_empty())
    {
        prompt += &format!("{label}: {words}\n");
    }
    prompt + &format!("Answer with one word: {}.", labels.join(" or "))
}

fn answer(question: &Question, reply: &Value) -> Result<Answer, Fault> {
    let top = reply
        .pointer("/choices/0/logprobs/content/0/top_logprobs")
        .and_then(Value::as_array);
    let top = top.ok_or_else(|| Fault::reply("it has no log-probabilities"))?;
    let mass = |label: &String| -> f64 {
        let says = |it: &&Value| {
            it["token"]
                .as_str()
                .is_some_and(|token| token.trim().eq_ignore_ascii_case(label))
        };
        top.iter()
            .filter(says)
            .filter_map(|it| it["logprob"].as_f64())
            .map(f64::exp)
            .sum()
    };
    let shares: Vec<_> = labels(question)
        .iter()
        .map(mass)
        .zip(options(question))
        .collect();
    let total: f64 = shares.iter().map(|(share, _)| share).sum();
    if total < 0.5 {
        return Err(Fault::reply(
            "it is mostly not one of the answers that were offered",
        ));
    } else if total > 1.01 {
        return Err(Fault::reply("its probabilities add up to more than 1"));
    }
    let broken: f64 = shares
        .iter()
        .filter(|(_, (.., violating))| *violating)
        .map(|(share, _)| share)
        .sum();
    let likeliest = shares
        .into_iter()
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, (name, ..))| name.into());
    Ok(Answer::new(
        broken / total,
        likeliest.filter(|_| matches!(question, Question::Choice { .. })),
    ))
}
