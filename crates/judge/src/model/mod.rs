//! Decides the rules that need understanding, by a typed question to a model.

#[cfg(feature = "model")]
mod agent;
mod backend;
#[cfg(feature = "model")]
mod chat;
#[cfg(feature = "model")]
mod courier;
mod diff;
#[cfg_attr(not(feature = "model"), allow(dead_code))]
mod fault;
#[cfg(feature = "model")]
mod headless;
#[cfg(feature = "model")]
mod http;
#[cfg(feature = "model")]
mod jev;
mod memory;
#[cfg(feature = "model")]
mod openai;
mod provider;
mod request;
mod sender;
#[cfg(feature = "model")]
mod settings;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use abide_core::{Band, Check, Judgment, Moment, Rule, Subject, Unchecked, Usage, Verdict, build};
use async_trait::async_trait;
#[cfg(feature = "model")]
pub use reqwest::Url;

pub use self::backend::{ModelBackend, ModelError, ModelQuestion, ModelRequest};
#[cfg(feature = "model")]
pub use self::chat::Chat;
#[cfg(feature = "model")]
pub use self::courier::{Courier, Response};
pub use self::memory::Memory;
use self::memory::{Answers, Outage};
use self::provider::Provider;
pub use self::request::Inquiry;
use self::request::{Answer, Reply, Request};
use self::sender::Sender;
#[cfg(feature = "model")]
pub use self::settings::{Lookup, SETTINGS, Settings};
use crate::judge::Judge;

/// From here on somebody may be told of an answer, so it needs a place.
const TELLING: f64 = 0.5;

/// Limit (judges): Files that are asked about one by one, to place a verdict on a whole turn. With more, it has no place.
const MAX_FILES_TO_PLACE: usize = 30;

/// Decides `model` checks. Nothing is connected or started until there is a question to ask.
pub struct Model {
    sender: Sender,
    answers: Answers,
}

impl Model {
    /// A judge that asks the provider of `settings`, and keeps its answers and failures in `memory`.
    #[cfg(feature = "model")]
    pub fn new(settings: &Settings, memory: Arc<dyn Memory>) -> Self {
        let (name, identity) = (settings.to_string(), settings.identity());
        Self::of(settings.provider(), name, &identity, memory)
    }

    /// The same for an embedder's own model.
    pub fn own(backend: Arc<dyn ModelBackend>, memory: Arc<dyn Memory>) -> Self {
        let name = backend.name();
        let identity = abide_core::text::fingerprint(&name);
        Self::of(Box::new(backend), name, &identity, memory)
    }

    fn of(
        provider: Box<dyn Provider>,
        name: String,
        identity: &str,
        memory: Arc<dyn Memory>,
    ) -> Self {
        Self {
            answers: Answers::new(memory.clone(), name),
            sender: Sender {
                provider,
                outage: Outage::new(memory, identity),
            },
        }
    }

    /// The requests that judging `subject` would take if no answer were cached, and their likely tokens and cost.
    pub fn estimate(&self, subject: &Subject, rules: &[&Rule]) -> (usize, Usage) {
        let manner = self.sender.provider.manner();
        let requests = request::plan(subject, &everywhere(rules), manner, &mut Vec::new());
        let input_tokens = requests.iter().map(Request::tokens).sum::<u64>();
        (
            requests.len(),
            build!(Usage {
                input_tokens,
                cost_usd: input_tokens as f64 * manner.usd_per_token
            }),
        )
    }

    /// Like [`Judge::judge`], but each question is asked only where it is at stake.
    pub async fn inquire(
        &self,
        subject: &Subject,
        inquiries: &[Inquiry<'_>],
        deadline: Instant,
    ) -> Judgment {
        let (manner, mut judgment) = (self.sender.provider.manner(), Judgment::default());
        let is_call = subject.moment == Moment::Call;
        if manner.all_at_once && (subject.provisional || is_call) {
            let reason = if is_call {
                "the agent is too slow a judge to be asked before a call"
            } else {
                Unchecked::PUT_OFF
            };
            let misses = inquiries
                .iter()
                .map(|it| Unchecked::rule(&it.rule.id, reason));
            return Judgment::new(Vec::new(), misses.collect());
        }
        let requests = request::plan(subject, inquiries, manner, &mut judgment.unchecked);
        let of_several_files = |it: &&Request| it.only_file().is_none() && it.command.is_none();
        let wide: Vec<Request> = requests.iter().filter(of_several_files).cloned().collect();
        let mut tally = self.gather(requests, deadline, &mut judgment).await;
        if !manner.all_at_once {
            self.place(&wide, &mut tally, deadline, &mut judgment).await;
        }
        judgment.verdicts = tally.verdicts(subject, manner.notes_only);
        judgment
    }

    /// The answers, known or asked for. Their cost and the misses go to `judgment`.
    async fn gather<'a>(
        &self,
        mut requests: Vec<Request<'a>>,
        deadline: Instant,
        judgment: &mut Judgment,
    ) -> Tally<'a> {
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
        if requests.is_empty() {
            return tally;
        }

        let started = Instant::now();
        let exchanges = self.sender.send(requests, deadline).await;
        *judgment.model_time.get_or_insert_default() += started.elapsed();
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
        tally
    }

    /// A probability for several files names none to repair, so a rule that they break is asked of each alone.
    async fn place<'a>(
        &self,
        wide: &[Request<'a>],
        tally: &mut Tally<'a>,
        deadline: Instant,
        judgment: &mut Judgment,
    ) {
        let mut requests = Vec::new();
        for request in wide
            .iter()
            .filter(|it| it.pieces.len() <= MAX_FILES_TO_PLACE)
        {
            for asked in &request.questions {
                let answer = tally.highest.get(&(None, asked.rule.id.as_str()));
                if answer.is_some_and(|it| it.probability >= TELLING) {
                    requests.extend(request.by_file(asked));
                }
            }
        }
        // The rule has been judged, so a miss here only leaves its verdict without a place.
        let judged = judgment.unchecked.len();
        let alone = self.gather(requests, deadline, judgment).await;
        judgment.unchecked.truncate(judged);
        tally.place_by(alone);
    }
}

fn everywhere<'a>(rules: &[&'a Rule]) -> Vec<Inquiry<'a>> {
    let inquiry = |rule: &&'a Rule| Inquiry { rule, matches: &[] };
    rules.iter().map(inquiry).collect()
}

#[async_trait]
impl Judge for Model {
    fn accepts(&self, check: &Check) -> bool {
        matches!(check, Check::Model(_))
    }

    async fn judge(&self, subject: &Subject, rules: &[&Rule], deadline: Instant) -> Judgment {
        self.inquire(subject, &everywhere(rules), deadline).await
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

    /// Moves each answer that has no file to the one that, `alone`, most likely breaks its rule.
    fn place_by(&mut self, alone: Self) {
        let mut suspects: Vec<_> = alone.highest.into_iter().collect();
        suspects.retain(|(_, answer)| answer.probability >= TELLING);
        suspects.sort_by(|a, b| (b.1.probability.total_cmp(&a.1.probability)).then(a.0.cmp(&b.0)));
        for ((file, rule), _) in suspects {
            if let Some(answer) = self.highest.remove(&(None, rule)) {
                self.highest.insert((file, rule), answer);
            }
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
                place.map(|(_, line)| line).filter(|line| *line > 0),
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
