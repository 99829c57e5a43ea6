//! Which questions are asked together, about which diff.

use std::collections::BTreeMap;

use abide_core::check::Question;
use abide_core::text::shorten;
use abide_core::{Change, Check, Moment, Rule, Subject, Unchecked, Usage, Verdict};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::diff::{Piece, Traffic};
use super::fault::{Fault, Kind};
use crate::secrets::{is_secret_file, redact};

/// Limit (judges): A file sent to a model. A larger one is data or generated.
const MAX_FILE_BYTES: usize = 2 << 20;

/// Limit (judges): Characters of the user's request that are sent. The rest is taken for pasted text.
const MAX_TASK_CHARS: usize = 8000;

/// Limit (judges): Characters of a shell line that a model is asked about. It is cut.
const MAX_COMMAND_CHARS: usize = 8000;

/// A question that is at stake.
#[derive(Clone, Copy)]
pub struct Inquiry<'a> {
    /// Its rule.
    pub rule: &'a Rule,
    /// Where its trigger matched. With none, all of its scope is asked about.
    pub matches: &'a [Verdict],
}

/// How a provider wants to be asked.
#[derive(Clone, Copy)]
pub(super) struct Manner {
    /// A larger diff is split.
    pub max_diff_bytes: usize,
    /// Unchanged lines on either side of a hunk.
    pub context_lines: usize,
    /// A call is slow and dear: make one for all files and rules, at the end of the turn.
    pub all_at_once: bool,
    /// Its verdicts go to the user and never to the agent.
    pub notes_only: bool,
    /// The price of an input token, where it is known.
    pub usd_per_token: f64,
}

#[derive(Clone)]
pub(super) struct Request<'a> {
    pub pieces: Vec<Piece<'a>>,
    /// In place of a diff, the shell line that is about to run.
    pub command: Option<String>,
    pub questions: Vec<Asked<'a>>,
}

#[derive(Clone)]
pub(super) struct Asked<'a> {
    pub rule: &'a Rule,
    pub question: &'a Question,
    /// The user's request, for a rule that is about it.
    pub task: Option<String>,
    /// Where its trigger matched.
    pub matches: &'a [Verdict],
}

impl Asked<'_> {
    /// The passage that the rule comes from, without secrets.
    pub fn context(&self) -> Option<String> {
        self.rule.source.context.as_deref().map(redact)
    }

    /// The question after its context, without secrets.
    pub fn instructions(&self) -> String {
        let question = redact(self.question.instructions());
        match self.context() {
            Some(context) => format!("From the project's instructions:\n{context}\n\n{question}"),
            None => question,
        }
    }

    fn is_about_the_turn(&self) -> bool {
        self.rule.when == Some(Moment::Turn) || !self.rule.runs_at(Moment::Edit)
    }

    fn is_at_stake_in(&self, path: &str) -> bool {
        self.matches.is_empty()
            || self
                .matches
                .iter()
                .any(|it| it.file.as_deref() == Some(path))
    }
}

pub(super) struct Reply {
    pub answers: Vec<Result<Answer, Fault>>,
    pub usage: Usage,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Answer {
    /// That the rule is broken.
    pub probability: f64,
    /// The choice or the score.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub said: Option<Value>,
    /// The file and line that the model quoted. Line 0 is the file as a whole.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<(String, usize)>,
}

impl Answer {
    /// `number`, if it is a probability.
    pub fn probability(number: f64) -> Result<f64, Fault> {
        let fault = || Fault::reply(format!("the probability {number} is not between 0 and 1"));
        (0.0..=1.0)
            .contains(&number)
            .then_some(number)
            .ok_or_else(fault)
    }

    /// Probabilities have two decimals, so a sum of them may pass 1.
    pub fn new(probability: f64, said: Option<Value>) -> Self {
        Self {
            probability: (probability.min(1.0) * 100.0).round().abs() / 100.0,
            said,
            place: None,
        }
    }
}

impl Reply {
    pub fn failed(request: &Request, fault: &Fault) -> Self {
        Self {
            answers: vec![Err(fault.clone()); request.questions.len()],
            usage: Usage::default(),
        }
    }
}

impl<'a> Request<'a> {
    /// The file, if the request is about just one.
    pub fn only_file(&self) -> Option<&'a str> {
        let first = self.pieces.first()?.path;
        self.pieces
            .iter()
            .all(|piece| piece.path == first)
            .then_some(first)
    }

    pub fn task(&self) -> Option<&str> {
        self.questions
            .iter()
            .find_map(|asked| asked.task.as_deref())
    }

    /// The diff. It names its files if there are several.
    pub fn diff(&self) -> String {
        let (mut diff, named) = (String::new(), self.only_file().is_none());
        for piece in &self.pieces {
            if named {
                diff += &format!(
                    "--- a/{0}\n+++ b/{0}\n",
                    abide_core::text::printable(piece.path)
                );
            }
            piece.write(&mut diff);
        }
        diff
    }

    /// The decision model's count, by its reported rates: 300 a request and one for 3.7 characters.
    pub fn tokens(&self) -> u64 {
        let question = |asked: &Asked| {
            serde_json::to_string(asked.question).map_or(0, |json| json.len())
                + asked.rule.source.context.as_ref().map_or(0, String::len)
        };
        let bytes = self.diff().len()
            + self.command.as_ref().map_or(0, String::len)
            + self.task().map_or(0, str::len);
        300 + ((bytes + self.questions.iter().map(question).sum::<usize>()) as f64 / 3.7) as u64
    }

    /// One question of this request, about each of its files alone.
    pub fn by_file(&self, asked: &Asked<'a>) -> Vec<Self> {
        let alone = |pieces: &[Piece<'a>]| Self {
            pieces: pieces.to_vec(),
            command: None,
            questions: vec![asked.clone()],
        };
        let files = self.pieces.chunk_by(|a, b| a.path == b.path);
        files.map(alone).collect()
    }

    pub fn halves(&self) -> Vec<Self> {
        self.split(self.pieces.iter().map(Piece::bytes).sum::<usize>() * 3 / 5)
    }

    /// Requests of at most about `limit` bytes of diff, each with the questions that are about its files.
    fn split(&self, limit: usize) -> Vec<Self> {
        let (mut groups, mut room) = (Vec::<Vec<Piece>>::new(), 0_usize);
        for piece in self.pieces.iter().flat_map(|piece| piece.split(limit)) {
            if piece.bytes() > room {
                groups.push(Vec::new());
                room = limit;
            }
            room = room.saturating_sub(piece.bytes());
            groups
                .last_mut()
                .into_iter()
                .for_each(|group| group.push(piece.clone()));
        }
        let request = |pieces: Vec<Piece<'a>>| {
            let in_scope =
                |asked: &&Asked| pieces.iter().any(|piece| asked.rule.covers(piece.path));
            Self {
                questions: self.questions.iter().filter(in_scope).cloned().collect(),
                pieces,
                command: None,
            }
        };
        groups.into_iter().map(request).collect()
    }
}

/// The requests for `subject`. What cannot be asked goes to `unchecked`.
///
/// A rule for edits is asked of each file in which it is at stake, a rule for the turn of all its files together.
/// Rules that see the same files share a request.
pub(super) fn plan<'a>(
    subject: &'a Subject,
    inquiries: &[Inquiry<'a>],
    manner: Manner,
    unchecked: &mut Vec<Unchecked>,
) -> Vec<Request<'a>> {
    let mut questions = Vec::new();
    for inquiry in inquiries {
        let covers = |change: &Change| inquiry.rule.covers(change.path());
        if subject.shell.is_some() || subject.changes.iter().any(covers) {
            ask(*inquiry, subject)
                .map_or_else(|miss| unchecked.push(miss), |asked| questions.push(asked));
        } else if !inquiry.matches.is_empty() {
            let reason = "there is no text to show to a model";
            unchecked.push(Unchecked::rule(&inquiry.rule.id, reason));
        }
    }
    if let Some(line) = &subject.shell {
        return vec![Request {
            pieces: Vec::new(),
            command: Some(shorten(&redact(&line.text), MAX_COMMAND_CHARS).into_owned()),
            questions,
        }];
    }
    let traffic = Traffic::of(&subject.changes);
    let mut pieces = Vec::new();
    for change in subject
        .changes
        .iter()
        .filter(|change| questions.iter().any(|it| it.rule.covers(change.path())))
    {
        match withheld(change) {
            Some(reason) => unchecked.push(Unchecked::file(change.path(), reason)),
            None => pieces.extend(Piece::of(change, &traffic, manner.context_lines)),
        }
    }

    let mut groups: BTreeMap<Vec<usize>, Vec<Asked>> = BTreeMap::new();
    for asked in questions {
        let files: Vec<usize> = (0..pieces.len())
            .filter(|at| asked.rule.covers(pieces[*at].path))
            .collect();
        let views = match () {
            () if files.is_empty() => Vec::new(),
            () if manner.all_at_once => vec![(0..pieces.len()).collect()],
            () if asked.is_about_the_turn() => vec![files],
            () => (files.into_iter())
                .filter(|file| asked.is_at_stake_in(pieces[*file].path))
                .map(|file| vec![file])
                .collect(),
        };
        views
            .into_iter()
            .for_each(|view| groups.entry(view).or_default().push(asked.clone()));
    }
    let requests = groups.into_iter().flat_map(|(files, questions)| {
        let pieces = files.into_iter().map(|at| pieces[at].clone()).collect();
        Request {
            pieces,
            command: None,
            questions,
        }
        .split(manner.max_diff_bytes)
    });
    requests.collect()
}

fn ask<'a>(
    Inquiry { rule, matches }: Inquiry<'a>,
    subject: &Subject,
) -> Result<Asked<'a>, Unchecked> {
    let Check::Model(check) = &rule.check else {
        return Err(Unchecked::rule(&rule.id, "it is no question"));
    };
    // One bad question would make the server refuse the others too.
    if let Some(problem) = check.question.problem() {
        return Err(Fault::new(
            Kind::Question,
            format!("its question cannot be asked: {problem}"),
        )
        .on(rule, None));
    }
    let task = subject
        .task
        .as_deref()
        .filter(|task| check.needs_task() && !task.trim().is_empty());
    if task.is_none() && check.needs_task() {
        return Err(Unchecked::rule(
            &rule.id,
            "it is about the task, and no task is known",
        ));
    }
    let task = task.map(|task| shorten(&redact(task), MAX_TASK_CHARS).into_owned());
    Ok(Asked {
        rule,
        question: &check.question,
        task,
        matches,
    })
}

fn withheld(change: &Change) -> Option<&'static str> {
    let path = change.path();
    let is_lock = [".lock", "-lock.json", "-lock.yaml", "go.sum"]
        .iter()
        .any(|end| path.ends_with(end));
    if is_secret_file(path) {
        Some("a secret file is not sent to a model")
    } else if is_lock {
        Some("a lock file is not sent to a model")
    } else {
        let size = [change.before(), change.after()]
            .into_iter()
            .flatten()
            .map(str::len)
            .max()
            .unwrap_or(0);
        (size > MAX_FILE_BYTES).then_some("a file over 2 MiB is not sent to a model")
    }
}

/// The answers that a question allows, each with its description and whether it means that the rule is broken.
pub(super) fn options(question: &Question) -> Vec<(String, String, bool)> {
    let words = |value: &Value| {
        redact(
            &value
                .as_str()
                .map_or_else(|| value.to_string(), String::from),
        )
    };
    match question {
        Question::Choice {
            criteria,
            violating,
            ..
        } => criteria
            .iter()
            .map(|(name, value)| (name.clone(), words(value), violating.contains(name)))
            .collect(),
        Question::Score {
            criteria,
            violating_from,
            ..
        } => {
            let level = |(at, text): (usize, &String)| {
                (at.to_string(), redact(text), at >= *violating_from)
            };
            criteria.iter().enumerate().map(level).collect()
        }
        _ => {
            let criteria = if let Question::Boolean { criteria, .. } = question {
                criteria.as_ref()
            } else {
                None
            };
            let meaning = |name: &str| {
                criteria
                    .and_then(|criteria| criteria.get(name))
                    .map(words)
                    .unwrap_or_default()
            };
            vec![
                ("Yes".into(), meaning("true"), true),
                ("No".into(), meaning("false"), false),
            ]
        }
    }
}
