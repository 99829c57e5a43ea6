//! What the agent and the user read. Text from files is cut to one safe line.

use std::collections::BTreeSet;

use abide_compile::letters;
use abide_core::check::RemindCheck;
use abide_core::journal::STRIKES;
use abide_core::text::{count, one_line, shorten};
use abide_core::{Band, Check, Enforcement, Rule, Severity, Verdict};

use crate::Standing;
use crate::policy::{Policy, protected_tests};
use crate::stages::MARKER;

/// Limit (turns): Rules in one message. Hosts cut long messages, so the rest are only counted.
const MAX_RULES: usize = 12;
/// Limit (turns): Places for each rule in one message. The rest are only counted.
const MAX_PLACES: usize = 5;

pub(super) fn repair(policy: &Policy, verdicts: &[&Verdict]) -> String {
    let asks = |(rule, _): &(&Rule, _)| rule.enforce == Enforcement::Ask;
    let order = if by_rule(policy, verdicts).iter().all(asks) {
        "Unless the user has agreed to this, undo it and ask them.".to_owned()
    } else {
        format!(
            "Repair {} now, then continue with the task.",
            files(verdicts)
        )
    };
    format!("{}\n{order}", findings("This edit", policy, verdicts))
}

pub(super) fn send_back(policy: &Policy, verdicts: &[&Verdict], strike: usize) -> String {
    if verdicts.iter().all(|verdict| verdict.failure.is_some()) {
        return needs_work(policy, verdicts);
    }
    let findings = findings("This turn's work", policy, verdicts);
    let mut text = format!("{findings}\nRepair this now, then finish. (Try {strike}/{STRIKES})");
    let contestable = |(rule, verdicts): &(&Rule, Vec<&Verdict>)| {
        rule.severity != Severity::Critical && !rule.check.is_gate() && verdicts[0].line.is_some()
    };
    if let Some((rule, _)) = by_rule(policy, verdicts)
        .into_iter()
        .find(contestable)
        .filter(|_| strike == 1)
    {
        text += &format!(
            "\nOnly if the rule is truly wrong for a line, add the comment `{MARKER} {} <reason>` to it. \
             The user will read your reason.",
            rule.id
        );
    }
    text
}

pub(super) fn refusal(
    policy: &Policy,
    verdicts: &[&Verdict],
    is_shell: bool,
    needs_consent: bool,
) -> String {
    let (what, outcome) = if is_shell {
        ("This command", "No part of the line ran.")
    } else {
        ("This call", "It did not run.")
    };
    let order = if needs_consent {
        "It needs the user's consent, and they cannot be asked here. Tell them what you wanted to do, and go on without it."
    } else {
        "Go on in a way that keeps the rule. If there is none, tell the user; do not work around it."
    };
    format!("{}\n{outcome} {order}", findings(what, policy, verdicts))
}

pub(super) fn needs_work(policy: &Policy, verdicts: &[&Verdict]) -> String {
    format!("Abide: NEEDS WORK.{}", list(policy, verdicts))
}

pub(super) fn held_back(policy: &Policy, verdicts: &[&Verdict]) -> String {
    let spent = verdicts
        .iter()
        .filter_map(|it| it.failure.as_ref())
        .any(|it| it.retry_count >= STRIKES);
    let order = if spent {
        " The user has been told. You may stop, and tell them what stands in the way."
    } else {
        ""
    };
    format!(
        "{}\nNo part of the line ran.{order}",
        needs_work(policy, verdicts)
    )
}

pub(super) fn unverified(rule: &Rule) -> String {
    let what = match &rule.check {
        Check::Evidence(check) if check.committed => "As you asked, this work is not committed.",
        _ => "This work is unverified. As you asked, a check was skipped.",
    };
    format!("Abide: {what}{}", entry(rule, &[]))
}

pub(super) const REPEAT_THE_CALL: &str = "The call was held back this once so that you read this first. It did not run. Do as the rule says, then repeat it.";

/// With `must_open`, the file does not come whole, so the agent has to read it itself.
pub(super) fn reminder(rule: &Rule, check: &RemindCheck, must_open: bool) -> String {
    let mut text = format!("Abide: This rule applies now.{}", entry(rule, &[]));
    if let Some(agent) = &check.agent {
        text += &format!("\n  Run the `{}` agent.", one_line(agent, 100));
    }
    if let Some(file) = check.file.as_ref().filter(|_| must_open) {
        text += &format!("\n  Read {}.", one_line(file, 300));
    }
    text
}

pub(super) fn attachment(file: &str, content: &str) -> String {
    let file = one_line(file, 300);
    format!("<file path=\"{file}\">\n{}\n</file>", content.trim_end())
}

pub(super) const PINNED: &str =
    "Abide: These rules from the instructions matter most here. Keep to them as you work.";

pub(super) fn pinned(rule: &Rule) -> String {
    entry(rule, &[])
}

pub(super) fn habits(rules: &[&Rule]) -> String {
    let line = |rule: &&Rule| format!("\n- {} ({})", one_line(&rule.text, 200), rule.source);
    format!(
        "Abide: Agents keep breaking these rules in this repository. Take care with them.{}",
        rules.iter().map(line).collect::<String>()
    )
}

pub(super) fn reminded(rule: &Rule) -> String {
    format!(
        "Abide reminded the agent of {}. {}",
        rule.source,
        overrule(rule)
    )
}

/// The line that lifts the rule for now, and the one that mends it.
fn overrule(rule: &Rule) -> String {
    let id = &rule.id;
    let for_good = match rule.check {
        _ if *id == protected_tests().id => String::new(),
        _ if rule.source.is_chat() => format!(" (for the session: abide allow {id} --session)"),
        Check::Remind(_) => format!(" (for good: abide rule off {id})"),
        _ => format!(" (for good: abide rule wrong {id})"),
    };
    format!("To overrule, type: abide allow {id}{for_good}")
}

pub(super) fn question(policy: &Policy, verdicts: &[&Verdict]) -> String {
    format!(
        "Abide: The instructions leave this to you.{}",
        list(policy, verdicts)
    )
}

/// Every refusal shows the user how to overrule it.
pub(super) fn way_out(what: &str, policy: &Policy, verdicts: &[&Verdict]) -> String {
    let rules = by_rule(policy, verdicts);
    let line = |(rule, verdicts): &(&Rule, Vec<&Verdict>)| {
        let issue = verdicts[0]
            .failure
            .as_ref()
            .map(|failure| one_line(failure.issue.trim_end_matches('.'), 100));
        let place = Some(place(verdicts[0])).filter(|it| !it.is_empty());
        let place = place.or_else(|| Some(one_line(verdicts[0].detail.as_ref()?, 100)));
        let place = issue.unwrap_or_else(|| shorten(&place.unwrap_or_default(), 100).into_owned());
        format!(
            "Abide {what}: {place} ({}). {}",
            rule.source,
            overrule(rule)
        )
    };
    rules
        .iter()
        .take(MAX_RULES)
        .map(line)
        .collect::<Vec<_>>()
        .join("\n")
}

pub(super) fn escalation(policy: &Policy, verdicts: &[&Verdict]) -> String {
    let list = list(policy, verdicts);
    let id = match by_rule(policy, verdicts)[..] {
        [(rule, _)] if rule.source.is_chat() => {
            return format!(
                "Abide: The agent was sent back for this and has not repaired it.{list}\n{}",
                overrule(rule)
            );
        }
        [(rule, _)] => &rule.id,
        _ => "RULE",
    };
    format!(
        "Abide: The agent was sent back for this and has not repaired it. It is yours to decide.{list}\nIf the rule is wrong, reword it, or type: abide rule wrong {id}"
    )
}

pub(super) fn not_sent_back(policy: &Policy, verdicts: &[&Verdict], why: &str) -> String {
    format!(
        "Abide: The agent was not sent back for this, since {why}.{}",
        list(policy, verdicts)
    )
}

pub(super) fn note(rule: &Rule, verdicts: &[&Verdict]) -> String {
    let why = if verdicts[0].advice {
        "this rule only advises"
    } else {
        "the agent was not told"
    };
    format!("Abide: A note; {why}.{}", entry(rule, verdicts))
}

pub(super) fn advice(policy: &Policy, verdicts: &[&Verdict]) -> String {
    format!(
        "Abide: Advice; nothing was blocked. See whether this keeps the instructions, and mend it if not.{}",
        list(policy, verdicts)
    )
}

pub(super) fn objection(rule: &Rule, verdict: &Verdict, reason: &str) -> String {
    let file = one_line(verdict.file.as_deref().unwrap_or_default(), 300);
    format!(
        "Abide: The agent objects to rule \"{}\" ({}) in {file}: \"{}\"",
        rule.id,
        rule.source,
        one_line(reason, 300)
    )
}

pub(super) fn loosened(ids: &[String]) -> String {
    let more = if ids.len() > MAX_RULES { ", …" } else { "" };
    let names = ids[..ids.len().min(MAX_RULES)].join(", ");
    format!(
        "Abide: {} changed or went during this turn ({names}{more}). That applies from the next turn.",
        count(ids.len(), "rule")
    )
}

pub(super) fn summary(policy: &Policy, standings: &[Standing]) -> String {
    let sources: BTreeSet<&str> = policy
        .rules
        .iter()
        .map(|rule| rule.source.path.as_str())
        .collect();
    let sources = if sources.is_empty() {
        "no file".into()
    } else {
        names(sources)
    };
    let mut text = format!(
        "Abide: {} from {sources}.{} `abide explain` lists them.",
        count(standings.len(), "rule"),
        Standing::by_kind(standings)
    );
    for problem in policy
        .problems
        .iter()
        .chain(&policy.skipped)
        .take(MAX_RULES)
    {
        text += &format!("\nAbide: {}", one_line(&problem.to_string(), 400));
    }
    text
}

pub(super) fn reworded(files: &[String]) -> String {
    format!(
        "Abide: {} changed since a model read the rules, so some may only advise. `abide compile` reads what changed.",
        names(files.iter().map(String::as_str).collect())
    )
}

pub(super) fn reading_request(stale: &[String]) -> String {
    format!(
        "Abide enforces this repository's instruction files, and these are new or changed: {}. Until a model has read \
         them, it checks only their plainest sentences. Once the user's own request is done, run \
         `abide compile --print` and follow what it prints. You are asked only once.",
        names(stale.iter().map(String::as_str).collect())
    )
}

/// The verdicts of each rule, in the order of the rules' first verdicts.
pub(super) fn by_rule<'a>(
    policy: &'a Policy,
    verdicts: &[&'a Verdict],
) -> Vec<(&'a Rule, Vec<&'a Verdict>)> {
    let mut groups: Vec<(&Rule, Vec<&Verdict>)> = Vec::new();
    for verdict in verdicts {
        match groups
            .iter_mut()
            .find(|(rule, _)| rule.id == verdict.rule_id)
        {
            Some((_, group)) => group.push(verdict),
            None => groups.extend(
                policy
                    .rule(&verdict.rule_id)
                    .map(|rule| (rule, vec![*verdict])),
            ),
        }
    }
    groups
}

fn findings(what: &str, policy: &Policy, verdicts: &[&Verdict]) -> String {
    let rules = by_rule(policy, verdicts);
    let verb = if rules.iter().any(|(rule, _)| rule.check.is_exact()) {
        "breaks"
    } else {
        "appears to break"
    };
    let how_many = if rules.len() == 1 {
        "a rule".to_owned()
    } else {
        count(rules.len(), "rule")
    };
    let is_users = |rule: &Rule| rule.source.is_personal() || rule.source.is_chat();
    let whose = if rules.iter().all(|(rule, _)| is_users(rule)) {
        "the user's"
    } else {
        "this repository's"
    };
    format!(
        "Abide: {what} {verb} {how_many} from {whose} instructions.{}",
        list(policy, verdicts)
    )
}

fn list(policy: &Policy, verdicts: &[&Verdict]) -> String {
    let rules = by_rule(policy, verdicts);
    let mut text: String = rules
        .iter()
        .take(MAX_RULES)
        .map(|(rule, verdicts)| entry(rule, verdicts))
        .collect();
    if rules.len() > MAX_RULES {
        text += &format!(
            "\n- and {} more; `abide check` lists them",
            rules.len() - MAX_RULES
        );
    }
    text
}

fn entry(rule: &Rule, verdicts: &[&Verdict]) -> String {
    let mut text = format!(
        "\n- Rule \"{}\" from {}: \"{}\"",
        rule.id,
        rule.source,
        one_line(&rule.text, 600)
    );
    if matches!(rule.check, Check::Model(_)) && verdicts.iter().all(|verdict| !verdict.advice) {
        text += &format!(
            " ({:.2})",
            verdicts
                .iter()
                .map(|verdict| verdict.probability)
                .fold(0.0, f64::max)
        );
    }
    // A list item or a table's row says little without the lines around it.
    let gist = rule
        .gist
        .iter()
        .filter(|gist| !letters(&rule.text).contains(&letters(gist)));
    text.extend(gist.map(|gist| format!("\n  That is: {}", one_line(gist, 200))));
    if let [
        verdict @ Verdict {
            failure: Some(failure),
            ..
        },
    ] = verdicts
    {
        // A note asks nothing of anyone, so the issue is all of it.
        let fields = failure.fields().take(if verdict.band == Band::Act {
            usize::MAX
        } else {
            1
        });
        for (index, (name, value)) in fields.enumerate() {
            text += &format!("\n  {name}: {}", one_line(&value, 600));
            text.extend(
                verdict
                    .excerpt
                    .iter()
                    .filter(|_| index == 0)
                    .map(|line| format!("\n    {}", one_line(line, 200))),
            );
        }
        return text;
    }
    for verdict in verdicts.iter().take(MAX_PLACES) {
        // A command check's detail is its own pattern. That is news only if the command does not show its program.
        let is_news = |pattern: &&str| {
            let program = pattern.split(' ').next().unwrap_or_default();
            !program.contains(['*', '=', '/'])
                && verdict
                    .excerpt
                    .as_ref()
                    .is_some_and(|it| !it.contains(program))
        };
        let detail = verdict
            .detail
            .as_deref()
            .filter(|it| !matches!(rule.check, Check::Command(_)) || is_news(it));
        text += &format!(
            "\n  {}{}",
            place(verdict),
            detail
                .map(|it| format!("  ({})", one_line(it, 200)))
                .unwrap_or_default()
        );
    }
    if verdicts.len() > MAX_PLACES {
        text += &format!("\n  and {} more", verdicts.len() - MAX_PLACES);
    }
    if let Some(fix) = rule.further_fix() {
        text += &format!("\n  Fix: {}", one_line(fix, 300));
    }
    text
}

fn place(verdict: &Verdict) -> String {
    let file = verdict.file.as_deref().map(|file| {
        one_line(file, 300) + &verdict.line.map(|it| format!(":{it}")).unwrap_or_default()
    });
    file.into_iter()
        .chain(verdict.excerpt.as_deref().map(|line| one_line(line, 200)))
        .collect::<Vec<_>>()
        .join("  ")
}

fn files(verdicts: &[&Verdict]) -> String {
    let files: BTreeSet<&str> = verdicts
        .iter()
        .filter_map(|verdict| verdict.file.as_deref())
        .collect();
    if files.is_empty() {
        "it".into()
    } else {
        names(files)
    }
}

pub(super) fn names(all: BTreeSet<&str>) -> String {
    let shown: Vec<String> = all
        .iter()
        .take(MAX_PLACES)
        .map(|name| one_line(name, 300))
        .collect();
    let more = all.len() - shown.len();
    shown.join(", ")
        + &if more > 0 {
            format!(" and {more} more")
        } else {
            String::new()
        }
}
