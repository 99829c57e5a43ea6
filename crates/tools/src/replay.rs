//! Judges past sessions by today's exact rules. It reads the host's transcripts, and writes and sends nothing.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use abide::{Action, Band, Decision, Engine, Moment, Operation, Rubric, Rule, Step};
use abide_core::build;
use abide_schema::transcript::{Transcript, Transcripts};
use anyhow::Result;
use serde::Serialize;

/// This many places are kept of each rule.
const MAX_EXAMPLES: usize = 3;

/// What the transcripts show.
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Replay {
    /// How many sessions worked in the repository.
    pub sessions: usize,
    /// How many edits they made there.
    pub edits: usize,
    /// How many commands they ran there.
    pub commands: usize,
    /// The rules that were broken, the most often broken first.
    pub broken: Vec<Tally>,
    /// How many rules were applied.
    pub rules: usize,
    /// The rules that a transcript is not enough for.
    pub not_replayed: Vec<String>,
    /// How many lines were passed over.
    pub corrupt_lines: usize,
    /// The files that could not be read, each with the cause.
    pub unreadable: Vec<String>,
}

/// How often one rule was broken.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Tally {
    /// The rule.
    pub rule: Rule,
    /// By how many edits, commands or turns.
    pub times: usize,
    /// In which sessions.
    pub sessions: BTreeSet<String>,
    /// The first few places.
    pub examples: Vec<String>,
}

/// Replays the transcripts at or below `places` that were recorded in the repository at `root`.
pub async fn replay(
    root: &Path,
    rules: Vec<Rule>,
    format: Transcripts,
    places: &[PathBuf],
) -> Result<Replay> {
    let (rules, rest): (Vec<Rule>, Vec<Rule>) = rules.into_iter().partition(is_replayable);
    let totals = Replay {
        rules: rules.len(),
        not_replayed: rest.into_iter().map(|it| it.id).collect(),
        ..Replay::default()
    };
    let mut player = Player {
        root,
        rules,
        totals,
        calls: HashSet::new(),
        sessions: HashSet::new(),
        tallies: BTreeMap::new(),
    };
    for file in places.iter().flat_map(|place| files(place)) {
        let related = |cwd: &Path| cwd.starts_with(root) || root.starts_with(cwd);
        match File::open(&file).and_then(|file| format.read(BufReader::new(file), &related)) {
            Ok(Some(transcript)) => player.play(transcript).await?,
            Ok(None) => {}
            Err(error) => player
                .totals
                .unreadable
                .push(format!("{}: {error}", file.display())),
        }
    }
    let mut broken: Vec<Tally> = player.tallies.into_values().collect();
    broken.sort_by_key(|tally| std::cmp::Reverse(tally.times));
    Ok(Replay {
        sessions: player.sessions.len(),
        broken,
        ..player.totals
    })
}

/// Gates need the state of the tree as it was, and reminders cannot be broken.
fn is_replayable(rule: &Rule) -> bool {
    rule.check.is_exact() && !rule.check.is_gate()
}

fn files(place: &Path) -> Vec<PathBuf> {
    let pattern = format!(
        "{}/**/*.jsonl",
        glob::Pattern::escape(&place.to_string_lossy())
    );
    let below = glob::glob(&pattern).into_iter().flatten().flatten();
    below
        .chain([place.to_owned()])
        .filter(|file| file.is_file())
        .collect()
}

struct Player<'a> {
    root: &'a Path,
    rules: Vec<Rule>,
    totals: Replay,
    /// A session that was forked holds its parent's calls again.
    calls: HashSet<String>,
    sessions: HashSet<String>,
    tallies: BTreeMap<String, Tally>,
}

impl Player<'_> {
    /// Feeds one transcript to an engine in memory, so that a replay judges as the hooks do.
    async fn play(&mut self, transcript: Transcript) -> Result<()> {
        let engine = Engine::builder()
            .rubric(build!(Rubric {
                rules: self.rules.clone()
            }))
            .observe()
            .build()?;
        self.totals.corrupt_lines += transcript.corrupt_lines;
        let stop = Action::new(
            &transcript.session,
            Step::Stop {
                message: String::new(),
                busy: false,
            },
        );
        // What a subagent did stands in another file, so neither side knows the whole turn.
        let mut whole = !transcript.delegated;
        for mut action in transcript.actions {
            match &action.step {
                Step::Prompt { .. } => {
                    if std::mem::replace(&mut whole, true) {
                        self.count(&stop, engine.handle(&stop).await);
                    }
                    action.cwd = None;
                    engine.handle(&action).await;
                }
                Step::Done { call, .. } if call.operation == Operation::Delegate => whole = false,
                Step::Done { call, .. }
                    if call.id.is_empty() || self.calls.insert(call.id.clone()) =>
                {
                    for action in self.localized(action) {
                        self.count(&action, engine.handle(&action).await);
                    }
                }
                _ => {}
            }
        }
        if whole {
            self.count(&stop, engine.handle(&stop).await);
        }
        Ok(())
    }

    /// A call's start and end with paths from the root, or nothing if it happened elsewhere.
    fn localized(&mut self, mut done: Action) -> Vec<Action> {
        let cwd = done.cwd.take().unwrap_or_default();
        let inside = |path: &Path| {
            cwd.join(path)
                .strip_prefix(self.root)
                .ok()
                .map(Path::to_owned)
        };
        let Step::Done { call, .. } = &mut done.step else {
            return Vec::new();
        };
        match &mut call.operation {
            Operation::Edit { files } => {
                files.retain_mut(|file| inside(&file.path).map(|path| file.path = path).is_some());
                if files.is_empty() {
                    return Vec::new();
                }
                self.totals.edits += 1;
            }
            Operation::Read { paths } => {
                *paths = paths.iter().filter_map(|path| inside(path)).collect()
            }
            Operation::Shell { .. } if cwd.starts_with(self.root) => {
                done.cwd = inside(Path::new(""));
                self.totals.commands += 1;
            }
            _ => return Vec::new(),
        }
        if !matches!(call.operation, Operation::Read { .. }) {
            self.sessions.insert(done.session.clone());
        }
        let mut start = Action::new(&done.session, Step::Call { call: call.clone() });
        start.cwd = done.cwd.clone();
        vec![start, done]
    }

    fn count(&mut self, action: &Action, decision: Decision) {
        // The end of a turn judges each edit again.
        let counts = |rule: &&Rule| action.moment() != Moment::Turn || !rule.runs_at(Moment::Edit);
        for rule in self.rules.iter().filter(counts) {
            let Some(verdict) = decision
                .verdicts
                .iter()
                .find(|it| it.rule_id == rule.id && it.band == Band::Act)
            else {
                continue;
            };
            let new = || Tally {
                rule: rule.clone(),
                times: 0,
                sessions: BTreeSet::new(),
                examples: Vec::new(),
            };
            let tally = self.tallies.entry(rule.id.clone()).or_insert_with(new);
            tally.times += 1;
            tally.sessions.insert(action.session.clone());
            let parts = [&verdict.file, &verdict.excerpt]
                .into_iter()
                .flatten()
                .map(|part| part.trim());
            let example = parts.collect::<Vec<_>>().join("  ");
            if tally.examples.len() < MAX_EXAMPLES
                && !example.is_empty()
                && !tally.examples.contains(&example)
            {
                tally.examples.push(example);
            }
        }
    }
}
