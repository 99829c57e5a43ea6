//! The user calls an alarm wrong. Only that alarm ends; the rule is then read again.

use abide_compile::Repair;
use abide_core::text::{one_line, shell_word};
use abide_core::{Band, Enforcement, Example, Override, ReadBy, Rule, Severity};

use crate::records::alarms::places_of;
use crate::{Engine, Error, Layer, Lift};

impl Engine {
    /// The id of the rule that raised the last alarm.
    pub(super) fn last_alarmed(&self) -> Result<String, Error> {
        let alarms = self.alarms();
        let last = alarms.values().map(|alarm| alarm.at).max();
        let together = alarms.iter().filter(|(_, alarm)| Some(alarm.at) == last);
        let ids: Vec<&str> = together.map(|(id, _)| id.as_str()).collect();
        let cause = match ids[..] {
            [id] => return Ok(id.to_owned()),
            [] => "there has been none in a session here; name the rule".to_owned(),
            _ => format!("several rules raised it; name one of {}", ids.join(", ")),
        };
        Err(Error::invalid("the last alarm", cause))
    }

    /// Makes `own` end the last alarm of `rule`. Returns what to tell the user.
    pub(super) fn mark_wrong(&self, own: &mut Override, rule: &Rule) -> Result<Vec<String>, Error> {
        let (places, id) = (self.alarmed_places(rule)?, &rule.id);
        if places.is_empty() && rule.severity == Severity::Critical {
            self.lift(&Lift::ForSession(id.clone()))?;
            return Ok(vec![format!(
                "It is critical, and its alarm is about no one line, so it is lifted for this session only. \
                 For good: abide rule exclude {id} PATH, or abide rule force {id} advise"
            )]);
        }
        if places.is_empty() {
            own.enforce = Some(Enforcement::Advise);
            return Ok(vec![format!(
                "Its alarm is about no one line, so all of it only advises. To undo that: abide rule force {id} block"
            )]);
        }
        let mut lines: Vec<String> = places
            .iter()
            .map(|it| format!("Passes: {}", shown(it)))
            .collect();
        let file = places[0]
            .path
            .as_ref()
            .filter(|_| places[0].after.is_some());
        lines.extend(file.map(|it| {
            format!(
                "For all of that file: abide rule exclude {id} {}",
                shell_word(it)
            )
        }));
        for place in places {
            if !own.pass.contains(&place) {
                own.pass.push(place);
            }
        }
        Ok(lines)
    }

    /// With no alarm in a session, it is the one that `abide check` raises.
    fn alarmed_places(&self, rule: &Rule) -> Result<Vec<Example>, Error> {
        if let Some(alarm) = self.alarms().remove(&rule.id) {
            return Ok(alarm.places);
        }
        let mut places = Vec::new();
        if rule.check.is_exact() && self.workspace.git().is_some() {
            let review = self.uncommitted(&[])?.accepted([rule.clone()].into());
            let report = pollster::block_on(self.review(review));
            let broken = report.verdicts().filter(|it| it.band != Band::Clear);
            places = places_of(rule, &Vec::from_iter(broken), None);
        }
        if places.is_empty() {
            let cause = "it has raised no alarm here in a week, and the uncommitted work keeps it";
            return Err(Error::invalid(format!("rule \"{}\"", rule.id), cause));
        }
        Ok(places)
    }

    /// Has the reader of `layer` look at the rule again. Returns what to tell the user, if it will.
    pub(super) fn read_again(
        &self,
        layer: Layer,
        rule: &Rule,
        alarms: &[Example],
    ) -> Option<String> {
        let flag = match layer {
            Layer::Repository => "",
            Layer::Global => " --global",
            Layer::Personal => " --personal",
            Layer::Given => return None,
        };
        let compiled = self.compile(layer).ok()?;
        // In its own rubric, its id may lack a number.
        let is_it =
            |it: &&Rule| (&it.text, &it.check, &it.scope) == (&rule.text, &rule.check, &rule.scope);
        let stored = compiled.rubric.rules.iter().find(is_it)?;
        match Repair::for_wrong_alarms(stored, alarms) {
            Some(repair) => self.ask_reader(layer, repair).ok()?,
            None if stored.source.reader == Some(ReadBy::Offline)
                && !compiled.unread().is_empty() => {}
            None => return None,
        }
        Some(format!(
            "`abide compile{flag}` has a model read the rule again."
        ))
    }
}

fn shown(place: &Example) -> String {
    let branch = place.branch.as_ref().map(|it| format!("on branch {it}"));
    let parts = [&place.path, &place.after, &place.command, &branch];
    let parts = parts.into_iter().flatten().map(|it| one_line(it, 200));
    Vec::from_iter(parts).join("  ")
}
