//! The user has the last word.

use std::cell::LazyCell;

use abide_core::check::NamedAction;
use abide_core::{Band, Check, Verdict};
use abide_judge::Deed;
use futures_util::future::BoxFuture;

use super::reason::{Reason, Reasons};
use super::{Becomes, Case, deeds};
use crate::records::alarms::place_of;

/// What the user's own prompt asked for.
pub(super) fn ordered<'a>(
    case: &'a Case<'a>,
    verdicts: &'a [&'a Verdict],
) -> BoxFuture<'a, Reasons> {
    Box::pin(async move {
        let Some(session) = case.session else {
            return Reasons::new();
        };
        // A command in the prompt counts for the rules that it breaks itself.
        let mut quoted: Vec<(&str, Verdict, Vec<String>)> = Vec::new();
        if case.subject.shell.is_some() {
            for command in session.ordered_commands() {
                let call = case.engine.shell_call(case.policy, command, session.cwd());
                let judgment = case
                    .engine
                    .judge(case.policy, &call.subject, |_| true)
                    .await;
                let added = packages(&abide_judge::deeds(&call.subject));
                quoted.extend(
                    judgment
                        .verdicts
                        .into_iter()
                        .map(|it| (command, it, added.clone())),
                );
            }
        }
        Reason::overridden("the user's prompt asked for it", Becomes::Nothing).for_each(
            verdicts,
            |verdict| {
                let Some(rule) = case.rule(verdict) else {
                    return false;
                };
                let deeds = deeds::open(case, verdict);
                let own = packages(&deeds);
                let covering = quoted.iter().filter(|(_, order, added)| {
                    let adds_same = !own.is_empty() && own.iter().all(|it| added.contains(it));
                    breaks_same(order, verdict) && (adds_same || starts_alike(order, verdict))
                });
                let covering: Vec<&str> = covering.map(|(command, ..)| *command).collect();
                session.asks_for(rule, verdict, &deeds, &covering)
            },
        )
    })
}

/// Whether the ordered command breaks the same rule in the same file.
fn breaks_same(order: &Verdict, verdict: &Verdict) -> bool {
    order.band != Band::Clear && (&order.rule_id, &order.file) == (&verdict.rule_id, &verdict.file)
}

/// Whether the agent's command starts with the ordered one.
fn starts_alike(order: &Verdict, verdict: &Verdict) -> bool {
    match (&order.excerpt, &verdict.excerpt) {
        (Some(order), Some(actual)) => format!("{actual} ").starts_with(&format!("{order} ")),
        _ => true,
    }
}

/// An order to add a package holds in any spelling of the command.
fn packages(deeds: &[Deed]) -> Vec<String> {
    let adding = deeds
        .iter()
        .filter(|it| it.action == NamedAction::AddDependency);
    adding.flat_map(|it| it.objects.clone()).collect()
}

/// `abide rule wrong`.
pub(super) fn called_wrong(case: &Case, verdicts: &[&Verdict]) -> Reasons {
    Reason::dropped("this alarm was marked as wrong").for_each(verdicts, |verdict| {
        case.rule(verdict).is_some_and(|rule| {
            let place = LazyCell::new(|| place_of(rule, verdict, case.subject.branch.as_ref()));
            let mut passing = rule.overrides.iter().flat_map(|it| &it.pass);
            passing.any(|it| Some(it) == place.as_ref())
        })
    })
}

/// `abide allow`, in the chat or a terminal.
pub(super) fn lifted(case: &Case, verdicts: &[&Verdict]) -> Reasons {
    let Some(session) = case.session else {
        return Reasons::new();
    };
    Reason::overridden("passed while the rule was lifted", Becomes::Nothing)
        .for_each(verdicts, |verdict| session.has_lifted(&verdict.rule_id))
}

/// "Skip the tests" outranks a gate.
pub(super) fn skipped(case: &Case, verdicts: &[&Verdict]) -> Reasons {
    let Some(session) = case.session else {
        return Reasons::new();
    };
    let reason = Reason::overridden(
        "the user's prompt said to skip the check",
        Becomes::Unverified,
    );
    reason.for_each(verdicts, |verdict| {
        match case.rule(verdict).map(|rule| &rule.check) {
            Some(Check::Evidence(check)) => session.says_to_skip(check),
            _ => false,
        }
    })
}
