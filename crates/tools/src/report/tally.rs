//! Follows each catch through the log to what came of it.

use std::collections::{BTreeMap, HashMap, HashSet};

use abide::{Band, Event, EventKind, Moment, Rule, Unchecked, Verdict};

use super::overruling::{Overruling, uses_lift};
use super::{Activity, Counts};
use crate::misses;
use crate::sentences::Sentences;

/// A rule and a file.
pub(super) type Place<'a> = (&'a str, Option<&'a str>);

type Session<'a> = Option<&'a str>;

/// A refused call, or a file that broke a rule.
#[derive(Clone, Copy)]
pub(super) struct Catch<'a> {
    /// The index of the event in which it was first seen.
    pub event: usize,
    pub place: Place<'a>,
    /// It is in the agent's changes, not in a call or its result.
    pub repairable: bool,
    pub outcome: Outcome,
}

/// What is known of a catch so far.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outcome {
    Broken,
    Repaired,
    /// Its rule was lifted, escalated or not judged, as the kind tells, and so looks clean without a repair.
    Hidden(EventKind),
    /// The call was refused, or its result sent back.
    Stopped,
    /// The call was put to the user, or only observed.
    Told,
}

impl Outcome {
    pub fn is_left_broken(self) -> bool {
        matches!(self, Self::Broken | Self::Hidden(EventKind::Escalation))
    }
}

/// The first time that the log tells of something.
pub(super) struct Sighting<'a> {
    pub event: usize,
    pub rule: &'a str,
    pub what: Seen<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Seen<'a> {
    /// With the index of its catch.
    Caught(&'a Verdict, usize),
    /// Advice, or a note.
    Flagged(&'a Verdict),
    Overruled,
}

/// What stands against a rule as it is now.
#[derive(Clone, Copy, Default)]
pub(super) struct Dispute {
    /// The overrides that speak against it, since it was last changed.
    pub objections: usize,
    /// The index of the event of that change.
    pub changed: usize,
    /// The index of the event in which `abide rule` last did anything to it.
    pub answered: usize,
}

#[derive(Default)]
pub(super) struct Tally<'a> {
    pub activity: Activity,
    /// Without catches and repairs, which follow from `catches`.
    pub by_rule: BTreeMap<&'a str, Counts>,
    pub catches: Vec<Catch<'a>>,
    pub sightings: Vec<Sighting<'a>>,
    pub ways: HashMap<&'a str, BTreeMap<Overruling, usize>>,
    pub disputes: HashMap<&'a str, Dispute>,
    pub latencies: Vec<f64>,
    model_rules: HashSet<&'a str>,
    sentences: Sentences<'a>,
    /// For each file, the catches that no end of a turn has settled, by rule.
    open: HashMap<(Session<'a>, Option<&'a str>), HashMap<&'a str, usize>>,
    /// For each rule, the catches that may still be broken.
    broken: HashMap<(Session<'a>, &'a str), Vec<usize>>,
    /// For each rule, the last call that it refused.
    refused: HashMap<(Session<'a>, &'a str), usize>,
    /// The sentences and files of which somebody has been told.
    told: HashSet<(Session<'a>, Place<'a>)>,
    /// The turn's overrides in files, which its end logs again.
    excused: HashMap<Session<'a>, HashSet<(Place<'a>, Overruling)>>,
}

pub(super) fn place<'a>(event: &'a Event, verdict: &'a Verdict) -> Place<'a> {
    // Version 1 names no file in the verdict on an edit.
    let only_file = event
        .files
        .as_deref()
        .filter(|files| files.len() == 1)
        .map(|files| files[0].as_str());
    (&verdict.rule_id, verdict.file.as_deref().or(only_file))
}

/// At a stop the agent cannot be advised, and the user gets a note.
pub(super) fn is_advice(event: &Event, verdict: &Verdict) -> bool {
    verdict.advice && event.phase != Some(Moment::Turn)
}

/// Every verdict was dropped, so the event tells of no catch and no repair.
fn only_gives_reasons(event: &Event) -> bool {
    !event.softened.is_empty() && event.rules == Some(0) && event.usage == abide::Usage::default()
}

impl<'a> Tally<'a> {
    pub fn of(events: &'a [Event], rules: &'a [Rule]) -> Self {
        let questions = rules.iter().filter(|rule| rule.is_question());
        let mut tally = Self {
            model_rules: questions.map(|rule| rule.id.as_str()).collect(),
            sentences: Sentences::new(rules),
            ..Self::default()
        };
        events
            .iter()
            .enumerate()
            .for_each(|(at, event)| tally.add(at, event));
        tally
    }

    fn add(&mut self, at: usize, event: &'a Event) {
        let count: fn(&mut Counts) = match event.kind {
            _ if event.mend.is_some() => return self.mend(at, event),
            EventKind::Check if only_gives_reasons(event) => return,
            EventKind::Check => return self.check(at, event),
            EventKind::Advice | EventKind::Heeded => return self.advice(event),
            // The end of the turn asks it, or logs why not.
            EventKind::Skip if event.reason.as_deref() == Some(Unchecked::PUT_OFF) => return,
            EventKind::Skip | EventKind::Error => {
                let reason = event
                    .reason
                    .as_ref()
                    .or(event.message.as_ref())
                    .map_or("no reason", String::as_str);
                let count = event
                    .rules
                    .unwrap_or(event.rule_ids.len())
                    .clamp(1, 1 << 20);
                misses::count(
                    &mut self.activity.unchecked,
                    reason,
                    event.code.as_deref(),
                    count,
                );
                |counts| counts.misses += 1
            }
            EventKind::Override => {
                self.overrule(at, event);
                |_| {}
            }
            EventKind::Escalation => |counts| counts.escalations += 1,
            _ => return,
        };
        for rule in &event.rule_ids {
            count(self.by_rule.entry(rule).or_default());
            for index in self
                .broken
                .remove(&(event.session_id.as_deref(), rule.as_str()))
                .unwrap_or_default()
            {
                if self.catches[index].outcome == Outcome::Broken {
                    self.catches[index].outcome = Outcome::Hidden(event.kind);
                }
            }
        }
    }

    fn overrule(&mut self, at: usize, event: &'a Event) {
        let session = event.session_id.as_deref();
        if uses_lift(event) && event.phase == Some(Moment::Call) {
            for rule in &event.rule_ids {
                if let Some(index) = self.refused.remove(&(session, rule.as_str())) {
                    self.catches[index].outcome = Outcome::Hidden(EventKind::Override);
                }
            }
        }
        let Some(way) = Overruling::of(event) else {
            return;
        };
        let mut is_news = event.rule_ids.is_empty();
        for rule in &event.rule_ids {
            let sentence = self.sentences.of(rule);
            let own = event.softened.iter().filter(|it| it.rule_id == *rule);
            let files: HashSet<&str> = own.filter_map(|it| it.file.as_deref()).collect();
            let excused = self.excused.entry(session).or_default();
            let new_files = (files.iter())
                .filter(|file| excused.insert(((sentence, Some(**file)), way)))
                .count();
            if files.is_empty() || new_files > 0 {
                is_news = true;
                self.by_rule.entry(rule).or_default().overrides += 1;
                *self.ways.entry(rule).or_default().entry(way).or_default() += 1;
                self.disputes.entry(rule).or_default().objections +=
                    usize::from(way.is_objection());
                // The catch that a lift answers tells of it already.
                let last = self.sightings.last().filter(|it| it.rule == rule.as_str());
                if !(way == Overruling::Lifted
                    && last.is_some_and(|it| matches!(it.what, Seen::Caught(..))))
                {
                    self.see(at, rule, Seen::Overruled);
                }
            }
        }
        if is_news {
            self.activity.totals.overrides += 1;
            *self.activity.ways.entry(way).or_default() += 1;
        }
    }

    /// `abide rule` knows no session. What the rule caught last would look repaired from now on.
    fn mend(&mut self, at: usize, event: &'a Event) {
        self.overrule(at, event);
        let way = Overruling::of(event);
        for rule in &event.rule_ids {
            let dispute = self.disputes.entry(rule).or_default();
            dispute.answered = at;
            if way != Some(Overruling::Wrong) {
                (dispute.objections, dispute.changed) = (0, at);
            }
            let own = self
                .catches
                .iter_mut()
                .rev()
                .filter(|it| it.place.0 == rule.as_str());
            let ended: Vec<&mut Catch> = match way {
                None => Vec::new(),
                Some(Overruling::Wrong) => own.take(1).collect(),
                Some(_) => own.take_while(|it| it.outcome.is_left_broken()).collect(),
            };
            for catch in ended {
                catch.outcome = Outcome::Hidden(EventKind::Override);
            }
        }
    }

    fn see(&mut self, event: usize, rule: &'a str, what: Seen<'a>) {
        self.sightings.push(Sighting { event, rule, what });
    }

    fn advice(&mut self, event: &'a Event) {
        for rule in &event.rule_ids {
            let counts = self.by_rule.entry(rule).or_default();
            match event.kind {
                EventKind::Heeded => counts.heeded += 1,
                _ => counts.advised += 1,
            }
        }
    }

    fn check(&mut self, at: usize, event: &'a Event) {
        self.latencies.push(event.latency_ms.unwrap_or(0.0));
        self.activity.usage += event.usage;
        let verdicts = event.verdicts.as_deref().unwrap_or_default();
        self.share_price(event, verdicts);

        let session = event.session_id.as_deref();
        let is_followed = |verdict: &'a Verdict| {
            let (rule, file) = place(event, verdict);
            (self.open.get(&(session, file))).is_some_and(|open| open.contains_key(rule))
        };
        let violations = self.sentences.violations(verdicts, is_followed);
        let (broken, flagged): (Vec<_>, Vec<_>) =
            violations.into_iter().partition(|it| it.band == Band::Act);
        let is_change = matches!(event.phase, Some(Moment::Edit | Moment::Turn));
        let mut caught: HashMap<Place, usize> = HashMap::new();
        for verdict in broken {
            let place = place(event, verdict);
            let index = *caught.entry(place).or_insert_with(|| {
                if is_change {
                    self.catch_change(at, event, place)
                } else {
                    self.catch_call(at, event, place)
                }
            });
            if self.catches[index].event == at {
                self.see(at, place.0, Seen::Caught(verdict, index));
            }
            self.told
                .insert((session, (self.sentences.of(place.0), place.1)));
        }
        for verdict in flagged {
            let (rule, file) = place(event, verdict);
            if self.told.insert((session, (self.sentences.of(rule), file))) {
                self.by_rule.entry(rule).or_default().notes +=
                    usize::from(!is_advice(event, verdict));
                self.see(at, rule, Seen::Flagged(verdict));
            }
        }
        if event.phase == Some(Moment::Turn) && event.blocked != Some(true) {
            self.excused.remove(&session);
        }
        if is_change {
            let found = verdicts.iter().filter(|it| it.band != Band::Clear);
            let found: HashSet<Place> = found.map(|verdict| place(event, verdict)).collect();
            self.settle(event, |place| {
                !found.contains(place) && event.rule_ids.iter().all(|rule| rule != place.0)
            });
        }
    }

    /// Each call is a catch of its own. Returns its index.
    fn catch_call(&mut self, at: usize, event: &'a Event, place: Place<'a>) -> usize {
        let (session, index) = (event.session_id.as_deref(), self.catches.len());
        let outcome = if event.blocked == Some(true) {
            self.refused.insert((session, place.0), index);
            Outcome::Stopped
        } else {
            // The write may go ahead, and is then seen again as a change.
            if place.1.is_some() {
                let open = self.open.entry((session, place.1)).or_default();
                open.insert(place.0, index);
            }
            Outcome::Told
        };
        self.catches.push(Catch {
            event: at,
            place,
            repairable: false,
            outcome,
        });
        index
    }

    /// Opens a catch, unless the file has one that was not repaired. Returns its index.
    fn catch_change(&mut self, at: usize, event: &'a Event, place: Place<'a>) -> usize {
        let session = event.session_id.as_deref();
        let open = self.open.entry((session, place.1)).or_default();
        // An edit is judged on its own lines only. The end of the turn shows that it repaired nothing.
        let goes_on = |it: &usize| {
            self.catches[*it].outcome != Outcome::Repaired || event.phase == Some(Moment::Turn)
        };
        let index = open
            .get(place.0)
            .copied()
            .filter(goes_on)
            .unwrap_or(self.catches.len());
        match self.catches.get_mut(index) {
            // The check of the last strike follows its escalation in the log.
            Some(catch) if catch.outcome == Outcome::Hidden(EventKind::Escalation) => {}
            Some(catch) => (catch.outcome, catch.repairable) = (Outcome::Broken, true),
            None => self.catches.push(Catch {
                event: at,
                place,
                repairable: true,
                outcome: Outcome::Broken,
            }),
        }
        open.insert(place.0, index);
        self.broken
            .entry((session, place.0))
            .or_default()
            .push(index);
        index
    }

    /// Marks the catches that the event's check found clean as repaired.
    fn settle(&mut self, event: &'a Event, is_clean: impl Fn(&Place<'a>) -> bool) {
        let is_turn = event.phase == Some(Moment::Turn);
        let files = event.files.iter().flatten().map(|file| Some(file.as_str()));
        for file in files.chain(is_turn.then_some(None)) {
            let Some(open) = self.open.get_mut(&(event.session_id.as_deref(), file)) else {
                continue;
            };
            open.retain(|_, index| {
                let catch = &mut self.catches[*index];
                let clean = is_clean(&catch.place);
                if clean && catch.outcome == Outcome::Broken {
                    catch.outcome = Outcome::Repaired;
                }
                !(is_turn && clean)
            });
        }
    }

    fn share_price(&mut self, event: &Event, verdicts: &'a [Verdict]) {
        let asked =
            |it: &&Verdict| it.probability < 1.0 || self.model_rules.contains(it.rule_id.as_str());
        let asked: Vec<&Verdict> = verdicts
            .iter()
            .filter(asked)
            .filter(|_| event.usage.cost_usd > 0.0)
            .collect();
        for verdict in &asked {
            self.by_rule.entry(&verdict.rule_id).or_default().spend_usd +=
                event.usage.cost_usd / asked.len() as f64;
        }
    }
}
