//! Each rule's last alarm, for the user to call wrong. It quotes the agent's work, so it is kept apart from the log.

use std::collections::BTreeMap;

use abide_core::check::CommitPart;
use abide_core::text::shorten;
use abide_core::{Check, Example, Rule, Verdict, build};
use abide_judge::secrets::{is_secret_file, redact};
use serde::{Deserialize, Serialize};

use crate::Engine;
use crate::store::{SECOND, now};

const ALARMS: &str = "alarms.json";

/// Limit (storage): The age of an alarm that `abide rule wrong` can mark.
const ALARM_LIFE: u64 = 7 * 24 * 3600 * SECOND;

/// Limit (commands): Places of one alarm that `abide rule wrong` marks. Exclude a path for more.
const MAX_PLACES: usize = 20;
const MAX_TEXT_CHARS: usize = 400;

#[derive(Serialize, Deserialize)]
pub(crate) struct Alarm {
    pub at: u64,
    /// None if the rule is about the turn as a whole.
    pub places: Vec<Example>,
}

/// What `verdict` objects to, as narrowly as it can be told again. `branch` is the one that is checked out.
pub(crate) fn place_of(rule: &Rule, verdict: &Verdict, branch: Option<&String>) -> Option<Example> {
    let check = rule.trigger().unwrap_or(&rule.check);
    let masked = |text: &String| shorten(redact(text).trim(), MAX_TEXT_CHARS).into_owned();
    let Some(file) = &verdict.file else {
        let on_branch = matches!(check, Check::Commit(it) if matches!(it.part,
            CommitPart::CommitBranch | CommitPart::PushBranch | CommitPart::ForcePushBranch));
        return Some(build!(Example {
            command: Some(masked(
                verdict.excerpt.as_ref().filter(|_| !check.is_gate())?
            )),
            branch: branch.filter(|_| on_branch).cloned(),
        }));
    };
    let is_on_line =
        check.reads_content() && !matches!(check, Check::Size(_)) && !is_secret_file(file);
    (!check.is_gate()).then(|| {
        build!(Example {
            path: Some(file.clone()),
            after: verdict.excerpt.as_ref().filter(|_| is_on_line).map(masked),
        })
    })
}

pub(crate) fn places_of(
    rule: &Rule,
    verdicts: &[&Verdict],
    branch: Option<&String>,
) -> Vec<Example> {
    let mut places = Vec::new();
    for verdict in verdicts.iter().take(MAX_PLACES) {
        let place = place_of(rule, verdict, branch).filter(|it| !places.contains(it));
        places.extend(place);
    }
    places
}

impl Engine {
    pub(crate) fn remember_alarms(
        &self,
        broken: &[(&Rule, Vec<&Verdict>)],
        branch: Option<&String>,
    ) {
        if broken.is_empty() {
            return;
        }
        let (mut alarms, at) = (self.alarms(), now());
        for (rule, verdicts) in broken {
            let places = places_of(rule, verdicts, branch);
            alarms.insert(rule.id.clone(), Alarm { at, places });
        }
        let _ = self.store.write_json(ALARMS, &alarms);
    }

    /// By the ids of their rules.
    pub(crate) fn alarms(&self) -> BTreeMap<String, Alarm> {
        let mut alarms: BTreeMap<String, Alarm> = self.store.read_json(ALARMS).unwrap_or_default();
        alarms.retain(|_, alarm| now().saturating_sub(alarm.at) < ALARM_LIFE);
        alarms
    }
}
