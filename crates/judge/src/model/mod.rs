//! Decides the rules that need understanding, by a typed question to a model.

mod agent;
mod chat;
mod diff;
mod fault;
mod headless;
mod http;
mod jev;
mod memory;
mod openai;
mod provider;
mod request;
mod settings;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use abide_core::{Band, Check, Judgment, Rule, Subject, Usage, Verdict, build};
use async_trait::async_trait;
use futures_util::future::join_all;

pub use self::chat::Chat;
use self::fault::{Fault, Kind};
pub use self::memory::Memory;
use self::memory::{Answers, Outage};
use self::provider::Provider;
use self::request::{Answer, Reply, Request};
pub use self::settings::{Lookup, SETTINGS, Settings};
use crate::judge::Judge;

/// How often a request that the model finds too long is halved.
const MAX_HALVINGS: u32 = 4;

/// Decides `model` checks. Nothing is connected or started until there is a question to ask.
pub struct Model {
    settings: Settings,
    provider: Box<dyn Provider>,
    answers: Answers,
    outage: Outage,
}

impl Model {
    /// A judge that asks the provider of `settings`, and keeps its answers and failures in `memory`.
    pub fn new(settings: Settings, memory: Arc<dyn Memory>) -> Self {
        Self {
            provider: settings.provider(),
            answers: Answers::new(memory.clone(), settings.to_string()),
            outage: Outage::new(memory, &settings.identity()),
            settings,
        }
    }

    /// What it was made from.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The requests that judging `subject` would take if no answer were cached, and their likely tokens and cost.
    pub fn estimate(&self, subject: &Subject, rules: &[&Rule]) -> (usize, Usage) {
        let manner = self.provider.manner();
        let requests = request::plan(subject, rules, manner, &mut Vec::new());
        let input_tokens = requests.iter().map(Request::tokens).sum::<u64>();
        (
            requests.len(),
            build!(Usage {
                input_tokens,
                cost_usd: input_tokens as f64 * manner.usd_per_token
            }),
        )
    }

    /// Asks, and asks again in halves if the model finds the request too long.
    async fn ask<'a>(
        &self,
        request: Request<'a>,
        halvings: u32,
        deadline: Instant,
    ) -> Vec<Exchange<'a>> {
        let reply = self.provider.ask(&request, deadline).await;
        if reply
            .as_ref()
            .is_err_and(|fault| fault.kind == Kind::TooLong)
            && halvings < MAX_HALVINGS
        {
            let parts = request
                .halves()
                .into_iter()
                .map(|part| Box::pin(self.ask(part, halvings + 1, deadline)));
            return join_all(parts).await.into_iter().flatten().collect();
        }
        vec![(request, reply)]
    }

    async fn ask_all<'a>(
        &self,
        requests: Vec<Request<'a>>,
        deadline: Instant,
    ) -> Vec<Exchange<'a>> {
        let late = || {
            (Instant::now() >= deadline)
                .then(|| Fault::new(Kind::Timeout, "no time was left for the model"))
        };
        if let Some(fault) = self.outage.present().or_else(late) {
            return requests
                .into_iter()
                .map(|request| (request, Err(fault.clone())))
                .collect();
        }
        let exchanges = join_all(
            requests
                .into_iter()
                .map(|request| self.ask(request, 0, deadline)),
        )
        .await;
        let exchanges: Vec<Exchange> = exchanges.into_iter().flatten().collect();
        if exchanges.iter().any(|(_, reply)| reply.is_ok()) {
            self.outage.end();
        } else if let Some(fault) = exchanges.iter().find_map(|(_, reply)| reply.as_ref().err()) {
            self.outage.count(fault);
        }
        exchanges
    }
}

type Exchange<'a> = (Request<'a>, Result<Reply, Fault>);

#[async_trait]
impl Judge for Model {
    fn accepts(&self, check: &Check) -> bool {
        matches!(check, Check::Model(_))
    }

    async fn judge(&self, subject: &Subject, rules: &[&Rule], deadline: Instant) -> Judgment {
        let (manner, mut judgment) = (self.provider.manner(), Judgment::default());
        if manner.all_at_once && subject.provisional {
            return judgment;
        }
        let mut requests = request::plan(subject, rules, manner, &mut judgment.unchecked);
        let mut tally = Tally::default();
        for request in &mut requests {
            let mut known = self.answers.recall(request).into_iter();
            let file = request.only_file();
            request.questions.retain(|it| {
                known
                    .next()
                    .flatten()
                    .map(|known| tally.add(it.rule, file, known))
                    .is_none()
            });
        }
        requests.retain(|request| !request.questions.is_empty());

        if !requests.is_empty() {
            let started = Instant::now();
            let exchanges = self.ask_all(requests, deadline).await;
            judgment.model_time = Some(started.elapsed());
            for (request, reply) in exchanges {
                let Reply { answers, usage } =
                    reply.unwrap_or_else(|fault| Reply::failed(&request, &fault));
                self.answers.keep(&request, &answers);
                judgment.usage += usage;
                for (question, answer) in request.questions.iter().zip(answers) {
                    match answer {
                        Ok(answer) => tally.add(question.rule, request.only_file(), answer),
                        Err(fault) => judgment
                            .unchecked
                            .push(fault.on(question.rule, request.only_file())),
                    }
                }
            }
        }
        judgment.verdicts = tally.verdicts(subject, manner.notes_only);
        judgment
    }
}

/// The highest answer for each rule and file, over the parts of a split diff.
#[derive(Default)]
struct Tally<'a> {
    highest: HashMap<(Option<String>, &'a str), Answer>,
}

impl<'a> Tally<'a> {
    fn add(&mut self, rule: &'a Rule, file: Option<&str>, answer: Answer) {
        let file = answer
            .place
            .as_ref()
            .map(|(file, _)| file.as_str())
            .or(file);
        let key = (file.map(String::from), rule.id.as_str());
        if self
            .highest
            .get(&key)
            .is_none_or(|known| known.probability < answer.probability)
        {
            self.highest.insert(key, answer);
        }
    }

    fn verdicts(self, subject: &Subject, notes_only: bool) -> Vec<Verdict> {
        let mut answers: Vec<_> = self.highest.into_iter().collect();
        answers.sort_by(|a, b| a.0.cmp(&b.0));
        let verdict = |(
            (file, rule),
            Answer {
                probability,
                said,
                place,
            },
        ): ((Option<String>, &str), Answer)| {
            let excerpt = place.as_ref().and_then(|(path, line)| {
                let change = subject
                    .changes
                    .iter()
                    .find(|change| change.path() == path)?;
                change
                    .after()?
                    .lines()
                    .nth(line.checked_sub(1)?)
                    .map(String::from)
            });
            let (line, band) = (
                place.map(|(_, line)| line),
                if notes_only { Band::Flag } else { Band::Clear },
            );
            build!(Verdict {
                rule_id: rule.to_owned(),
                probability,
                band,
                answer: said,
                file,
                line,
                excerpt
            })
        };
        answers.into_iter().map(verdict).collect()
    }
}
