//! Counts what the event log tells. Rendering is the caller's.

use std::collections::{BTreeMap, HashMap, HashSet};

use abide::{Band, Check, Engine, Event, EventKind, Moment, Rule, Usage, Verdict};
use serde::Serialize;

use crate::misses::{self, Miss};
use crate::statistics::Latency;

/// What Abide has done in one repository.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Activity {
    /// The time of the first event, in RFC 3339.
    pub from: Option<String>,
    /// The time of the last.
    pub to: Option<String>,
    /// The sessions that left events.
    pub sessions: usize,
    /// The calls, edits and turns that were judged, and how long that took.
    pub checks: Latency,
    /// The sums over all rules. Its overrides include those that lifted all rules at once.
    pub totals: Counts,
    /// Each rule that the log names, the most caught first.
    pub rules: Vec<RuleActivity>,
    /// The checks that did not run, the commonest reason first.
    pub unchecked: Vec<Miss>,
    /// The model's tokens.
    pub usage: Usage,
    /// What the model was paid, in US dollars.
    pub spend_usd: f64,
    /// The lines of the log that could not be read.
    pub unreadable_lines: usize,
}

/// What came of one rule.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RuleActivity {
    /// The rule.
    pub rule_id: String,
    /// Its sentence, if it is still in force.
    pub text: Option<String>,
    /// Its figures.
    #[serde(flatten)]
    pub counts: Counts,
}

/// The figures of one rule, or of all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Counts {
    /// Refused calls, and files that broke the rule. A file counts once until it is settled.
    pub catches: usize,
    /// The catches after which the file was judged clean.
    pub repairs: usize,
    /// The times that only the user was told.
    pub notes: usize,
    /// The times that the rule was lifted or objected to.
    pub overrides: usize,
    /// The times that the agent was let go with the rule broken.
    pub escalations: usize,
    /// The times that it could not be checked.
    pub misses: usize,
    /// An even share of each check's price, in US dollars.
    pub spend_usd: f64,
}

/// Reads the engine's log and counts it.
pub fn read(engine: &Engine) -> Activity {
    let (events, unreadable_lines) = engine.events();
    Activity { unreadable_lines, ..count(&events, &engine.rules()) }
}

/// Counts `events`, which are in the order of time. `rules` are those in force now.
pub fn count(events: &[Event], rules: &[Rule]) -> Activity {
    let asked = rules.iter().filter(|rule| matches!(rule.check, Check::Model(_))).map(|rule| rule.id.as_str());
    let mut tally = Tally { model_rules: asked.collect(), ..Tally::default() };
    events.iter().for_each(|event| tally.add(event));

    let Tally { mut activity, by_rule, latencies, .. } = tally;
    let row = |(id, counts): (&str, Counts)| {
        let text = rules.iter().find(|rule| rule.id == id).map(|rule| rule.text.clone());
        RuleActivity { rule_id: id.to_owned(), text, counts }
    };
    activity.rules = by_rule.into_iter().map(row).collect();
    activity.rules.sort_by_key(|rule| std::cmp::Reverse((rule.counts.catches, rule.counts.notes)));
    for RuleActivity { counts, .. } in &activity.rules {
        let totals = &mut activity.totals;
        totals.catches += counts.catches;
        totals.repairs += counts.repairs;
        totals.notes += counts.notes;
        totals.escalations += counts.escalations;
    }
    activity.unchecked.sort_by_key(|miss| std::cmp::Reverse(miss.count));
    activity.totals.misses = activity.unchecked.iter().map(|miss| miss.count).sum();
    (activity.spend_usd, activity.totals.spend_usd) = (activity.usage.cost_usd, activity.usage.cost_usd);
    (activity.from, activity.to) = (events.first().map(|it| it.at.clone()), events.last().map(|it| it.at.clone()));
    activity.sessions = events.iter().filter_map(|event| event.session_id.as_ref()).collect::<HashSet<_>>().len();
    activity.checks = Latency::of(&latencies);
    activity
}

/// A rule and a file.
type Place<'a> = (&'a str, Option<&'a str>);

/// What is known of a catch so far.
#[derive(Clone, Copy, PartialEq)]
enum State {
    Broken,
    Repaired,
    /// Its rule was lifted or not judged, and so looks clean without a repair.
    Hidden,
}

#[derive(Default)]
struct Tally<'a> {
    activity: Activity,
    by_rule: BTreeMap<&'a str, Counts>,
    latencies: Vec<f64>,
    model_rules: HashSet<&'a str>,
    /// Each session's catches that no end of a turn has settled.
    open: HashMap<Option<&'a str>, HashMap<Place<'a>, State>>,
    noted: HashSet<(Option<&'a str>, Place<'a>)>,
}

impl<'a> Tally<'a> {
    fn add(&mut self, event: &'a Event) {
        let count: fn(&mut Counts) = match event.kind {
            EventKind::Check => return self.check(event),
            EventKind::Skip | EventKind::Error => {
                let reason = event.reason.as_ref().or(event.message.as_ref()).map_or("no reason", String::as_str);
                let count = event.rules.unwrap_or(event.rule_ids.len()).clamp(1, 1 << 20);
                misses::count(&mut self.activity.unchecked, reason, event.code.as_deref(), count);
                |counts| counts.misses += 1
            }
            // One `abide allow` is one override, however often it is then used.
            EventKind::Override if event.reason.as_deref().is_some_and(|it| it.contains("while the rule was")) => {
                |_| {}
            }
            EventKind::Override if event.reason == Some(abide::Lift::Resume.to_string()) => return,
            EventKind::Override => {
                self.activity.totals.overrides += 1;
                |counts| counts.overrides += 1
            }
            EventKind::Escalation => |counts| counts.escalations += 1,
            _ => return,
        };
        event.rule_ids.iter().for_each(|rule| count(self.by_rule.entry(rule).or_default()));
        for ((rule, _), state) in self.open.entry(event.session_id.as_deref()).or_default() {
            if *state == State::Broken && event.rule_ids.iter().any(|id| id == rule) {
                *state = State::Hidden;
            }
        }
    }

    fn check(&mut self, event: &'a Event) {
        self.latencies.push(event.latency_ms.unwrap_or(0.0));
        self.activity.usage += event.usage;
        let verdicts = event.verdicts.as_deref().unwrap_or_default();
        self.share_price(event, verdicts);

        // Version 1 names no file in the verdict on an edit.
        let only_file = event.files.as_deref().filter(|files| files.len() == 1).map(|files| files[0].as_str());
        let places = |band: Band| -> HashSet<Place> {
            let in_band = verdicts.iter().filter(|verdict| verdict.band == band);
            in_band.map(|it| (it.rule_id.as_str(), it.file.as_deref().or(only_file))).collect()
        };
        let (session, broken, noted) = (event.session_id.as_deref(), places(Band::Act), places(Band::Flag));
        for place in noted.iter().filter(|place| self.noted.insert((session, **place))) {
            self.by_rule.entry(place.0).or_default().notes += 1;
        }
        if !matches!(event.phase, Some(Moment::Edit | Moment::Turn)) {
            return broken.iter().for_each(|(rule, _)| self.by_rule.entry(rule).or_default().catches += 1);
        }

        let (open, is_turn) = (self.open.entry(session).or_default(), event.phase == Some(Moment::Turn));
        for place in &broken {
            let counts = self.by_rule.entry(place.0).or_default();
            match open.insert(*place, State::Broken) {
                // An edit is judged on its own lines only. The end of the turn shows that it repaired nothing.
                Some(State::Repaired) if is_turn => counts.repairs -= 1,
                Some(State::Broken | State::Hidden) => {}
                _ => counts.catches += 1,
            }
        }
        let judged =
            |file: Option<&str>| file.map_or(is_turn, |file| event.files.iter().flatten().any(|it| it == file));
        open.retain(|place, state| {
            let clean = judged(place.1) && !broken.contains(place) && !noted.contains(place);
            if clean && *state == State::Broken {
                *state = State::Repaired;
                self.by_rule.entry(place.0).or_default().repairs += 1;
            }
            !(is_turn && clean)
        });
    }

    fn share_price(&mut self, event: &Event, verdicts: &'a [Verdict]) {
        let asked = |it: &&Verdict| it.probability < 1.0 || self.model_rules.contains(it.rule_id.as_str());
        let asked: Vec<&Verdict> = verdicts.iter().filter(asked).filter(|_| event.usage.cost_usd > 0.0).collect();
        for verdict in &asked {
            self.by_rule.entry(&verdict.rule_id).or_default().spend_usd += event.usage.cost_usd / asked.len() as f64;
        }
    }
}
