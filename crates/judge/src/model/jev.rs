//! TypeSafe's Jev, reached directly or through the Vercel AI Gateway.

use std::time::{Duration, Instant};

use abide_core::check::Question;
use abide_core::{Usage, build};
use async_trait::async_trait;
use serde_json::{Map, Value, json};

use super::fault::Fault;
use super::http::{Endpoint, Http, Load};
use super::provider::Provider;
use super::request::{Answer, Asked, Manner, Reply, Request, options};

/// Output is free.
const USD_PER_TOKEN: f64 = 0.042 / 1e6;

/// Limit (judges): The diff in one request to the decision model. It is within 24,000 tokens even at three bytes each;
/// more is split.
const MAX_DIFF_BYTES: usize = 64_000;

/// The service allows 1,200 requests a minute.
const LOAD: Load = Load {
    at_once: 16,
    pace: Duration::from_millis(60),
    patience: Duration::from_secs(20),
};

/// The two routes differ in a few names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Route {
    Direct,
    Gateway,
}

pub(super) struct Jev {
    http: Http,
    route: Route,
    model: String,
}

impl Jev {
    pub fn new(endpoint: Endpoint, route: Route, model: String) -> Self {
        Self {
            http: Http::new(endpoint, LOAD),
            route,
            model,
        }
    }

    fn name(&self, direct: &'static str, gateway: &'static str) -> &'static str {
        if self.route == Route::Direct {
            direct
        } else {
            gateway
        }
    }

    fn kind(&self, question: &Question) -> &'static str {
        match question {
            Question::Choice { .. } => "choice",
            Question::Score { .. } => "score",
            _ => self.name("noul", "boolean"),
        }
    }

    fn body(&self, request: &Request) -> Value {
        let mut state = request
            .task()
            .map_or(json!({}), |task| json!({ "task": task }));
        match (&request.command, request.only_file()) {
            (Some(command), _) => state["command"] = command.as_str().into(),
            (None, Some(file)) => state["file"] = file.into(),
            (None, None) => state["files"] = request.pieces.iter().map(|it| it.path).collect(),
        }
        if request.command.is_none() {
            state["diff"] = request.diff().into();
        }
        let questions: Map<_, _> = request
            .questions
            .iter()
            .map(|asked| (asked.rule.id.clone(), self.question(asked)))
            .collect();
        let mut body = json!({ "model": self.model, "state": state, "questions": questions });
        if self.route == Route::Gateway {
            body["providerOptions"] = json!({ "gateway": { "zeroDataRetention": true } });
        }
        body
    }

    /// Which answers mean "broken" stays with us.
    fn question(&self, asked: &Asked) -> Value {
        let question = asked.question;
        let mut sent = json!({ "type": self.kind(question), "instructions": asked.instructions() });
        let options = options(question).into_iter();
        sent["criteria"] = match question {
            Question::Choice { .. } => options.map(|(name, words, _)| (name, words)).collect(),
            Question::Score { .. } => options.map(|(_, words, _)| words).collect(),
            Question::Boolean {
                criteria: Some(_), ..
            } => options
                .filter(|it| !it.1.is_empty())
                .map(|(_, words, yes)| (yes.to_string(), words))
                .collect(),
            _ => return sent,
        };
        sent
    }

    fn answer(&self, question: &Question, answer: &Value) -> Result<Answer, Fault> {
        let kind = self.kind(question);
        match answer["type"].as_str() {
            _ if answer.is_null() => return Err(Fault::reply("the answer is missing")),
            Some("refusal") => return Err(Fault::reply("it refused to answer")),
            Some(other) if other != kind => {
                return Err(Fault::reply("the answer is of another type"));
            }
            _ => {}
        }
        if let Question::Boolean { .. } = question {
            return Ok(Answer::new(
                probability(&answer[self.name("noul", "probability")])?,
                None,
            ));
        }
        let (options, mut broken) = (options(question), 0.0);
        for (name, _, violating) in &options {
            let share = probability(&answer["probabilities"][name])?;
            broken += if *violating { share } else { 0.0 };
        }
        let said = &answer[kind];
        let known = said.is_number() || options.iter().any(|(name, ..)| said == name);
        Ok(Answer::new(broken, known.then(|| said.clone())))
    }
}

fn probability(value: &Value) -> Result<f64, Fault> {
    let number = value.as_f64();
    Answer::probability(number.ok_or_else(|| Fault::reply("a probability is missing"))?)
}

#[async_trait]
impl Provider for Jev {
    fn manner(&self) -> Manner {
        Manner {
            max_diff_bytes: MAX_DIFF_BYTES,
            context_lines: 3,
            all_at_once: false,
            notes_only: false,
            usd_per_token: USD_PER_TOKEN,
        }
    }

    async fn ask(&self, request: &Request<'_>, deadline: Instant) -> Result<Reply, Fault> {
        let reply = self.http.post(&self.body(request), deadline).await?;
        let answers = request
            .questions
            .iter()
            .map(|it| self.answer(it.question, &reply["answers"][&it.rule.id]));
        let tokens = |direct, gateway| {
            reply["usage"][self.name(direct, gateway)]
                .as_u64()
                .map(|it| it.min(1 << 32))
        };
        let input_tokens =
            tokens("input_tokens", "inputTokens").unwrap_or_else(|| request.tokens());
        let output_tokens = tokens("output_tokens", "outputTokens").unwrap_or(0);
        let usage = build!(Usage {
            input_tokens,
            output_tokens,
            cost_usd: input_tokens as f64 * USD_PER_TOKEN
        });
        Ok(Reply {
            answers: answers.collect(),
            usage,
        })
    }
}
