//! Two rules that cannot both be kept. The checks themselves decide that, on what the other rule demands.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use abide::checks::Mode;
use abide::{Band, Change, Check, Enforcement, Moment, ReadBy, Rule, Subject};
use abide_compile::ordered_spans;
use abide_core::build;
use abide_core::english::Class;
use abide_core::text::{one_line, shell_word};
use abide_core::words::limiting;
use abide_judge::{Heuristic, parse_shell};

use super::tree::{Tree, has_word};
use crate::doctor::finding::{Ailment, Finding};

pub(super) fn examine(tree: &Tree, rules: &[Rule]) -> Vec<Finding> {
    let trial = Trial {
        tree,
        judge: Heuristic::default(),
    };
    let (mut seen, mut findings) = (HashSet::new(), Vec::new());
    let place = |rule: &Rule| rule.source.to_string();
    for ban in rules
        .iter()
        .filter(|it| is_meant_to_block(it) || is_doubted(it))
    {
        // What made the patterns doubt a ban is often its exception: "Use `any` in tests."
        let is_firm =
            |other: &Rule| is_meant_to_block(ban) || other.check.is_exact() || is_always(other);
        for other in rules
            .iter()
            .filter(|it| place(it) != place(ban) && is_firm(it))
        {
            let Some(clash) = trial.clash(ban, other) else {
                continue;
            };
            let mut pair = [place(ban), place(other)];
            pair.sort();
            if seen.insert(pair) {
                let text = format!("contradicts \"{}\" ({}): {clash}", other.id, other.source);
                findings.push(Finding::of_rule(
                    Ailment::Contradiction,
                    ban,
                    &text,
                    mend(ban, other),
                ));
            }
        }
    }
    findings
}

/// The proof demotes a ban on what another line orders, and the two still disagree.
fn is_meant_to_block(rule: &Rule) -> bool {
    let wanted = rule.failure().and(rule.proof.as_ref()).map(|it| it.wanted);
    rule.check.is_exact() && wanted.unwrap_or(rule.enforce) == Enforcement::Block
}

/// The offline patterns make a firm ban advise if another sentence asks for the same thing.
fn is_doubted(rule: &Rule) -> bool {
    let words = rule.text.to_lowercase();
    rule.check.is_exact()
        && (rule.enforce, rule.source.reader) == (Enforcement::Advise, Some(ReadBy::Offline))
        && rule.overrides.is_empty()
        && !Class::Hedge.phrases().any(|it| words.contains(it))
}

/// Whether an order leaves no room: no more words follow what it orders, or it starts with "always".
fn is_always(rule: &Rule) -> bool {
    let rest = rule.text.splitn(3, '`').nth(2).unwrap_or_default();
    let is_stressed = rule.text.to_lowercase().starts_with("always");
    limiting(&rule.text).is_empty() && (is_stressed || !rest.contains(char::is_alphanumeric))
}

/// The commands, calls or modules that the rule bans outright.
fn banned(rule: &Rule) -> Vec<String> {
    match &rule.check {
        Check::Command(it)
            if it.unless.is_empty() && it.chains.is_empty() && it.places.is_empty() =>
        {
            it.commands.clone()
        }
        Check::Code(it) if it.mode == Mode::Ban => [&it.calls[..], &it.names].concat(),
        Check::Import(it) if !it.exact && it.except.is_empty() => it.modules.clone(),
        _ => Vec::new(),
    }
}

/// A folder's own file outranks the one above it, and the team's a user's.
fn mend(one: &Rule, other: &Rule) -> String {
    for (outer, inner) in [(one, other), (other, one)] {
        if outer.source.is_personal() && !inner.source.is_personal() {
            return format!("abide rule off {} --personal", outer.id);
        }
        if folder(outer).len() < folder(inner).len() {
            return format!(
                "abide rule exclude {} {}/",
                outer.id,
                shell_word(folder(inner))
            );
        }
    }
    format!("reword one of them, or: abide rule off {}", one.id)
}

/// The folder that the rule's file speaks for.
fn folder(rule: &Rule) -> &str {
    let scope = rule.source.scope.as_slice().first();
    scope.map_or("", |glob| glob.trim_end_matches("/**"))
}

struct Trial<'a> {
    tree: &'a Tree,
    judge: Heuristic,
}

impl Trial<'_> {
    /// In words, what `other` demands and `ban` forbids.
    fn clash(&self, ban: &Rule, other: &Rule) -> Option<String> {
        let by_checks = || match (&ban.check, &other.check) {
            (Check::Command(_), _) => self.refused_command(ban, other),
            (Check::Path(own), Check::Together(theirs))
                if own.protects() && !ban.spares_generator() =>
            {
                // A tool may write what the agent's hand may not, but no tool writes prose.
                let is_both = |file: &&String| {
                    file.ends_with(".md")
                        && theirs.needs.as_slice().contains(file)
                        && ban.covers(file)
                };
                let file = self
                    .tree
                    .files
                    .iter()
                    .find(is_both)
                    .filter(|_| own.branch.is_none())?;
                Some(format!("it protects {file}, which that needs changed"))
            }
            (Check::Size(own), Check::Size(theirs)) => {
                let reach = |it: &Rule| {
                    (
                        it.scope.clone(),
                        it.source.scope.clone(),
                        it.exclude.clone(),
                        it.tests,
                    )
                };
                (own.measure == theirs.measure
                    && own.max < theirs.max
                    && reach(ban) == reach(other)
                    && is_meant_to_block(other))
                .then(|| format!("its limit is {}, and that one's {}", own.max, theirs.max))
            }
            _ if is_opposite(&ban.check, &other.check) && self.meet(ban, other) => {
                Some("it bans what that requires".into())
            }
            _ => None,
        };
        by_checks()
            .or_else(|| self.refused_name(ban, other))
            .or_else(|| self.swapped(ban, other))
            .or_else(|| self.refused_samples(ban, other))
    }

    /// Whether some file is under both. Where either makes exceptions, they may be just what the other means.
    fn meet(&self, one: &Rule, other: &Rule) -> bool {
        let is_whole =
            |it: &Rule| it.unless.is_none() && it.tests.is_none() && it.exclude.is_empty();
        let is_under_both = |file: &String| one.concerns(file) && other.concerns(file);
        is_whole(one) && is_whole(other) && self.tree.files.iter().any(is_under_both)
    }

    fn refused_command(&self, ban: &Rule, other: &Rule) -> Option<String> {
        let inner = [folder(other), folder(ban)]
            .into_iter()
            .max_by_key(|it| it.len())?;
        let is_refused = |command: &String| {
            let subject = build!(Subject {
                moment: Moment::Call,
                shell: Some(parse_shell(command, &[])),
                folder: inner.into()
            });
            // `go test` is also run by the `go test -race` that the ban asks for.
            let has_way = matches!(&ban.check, Check::Command(it) if it.unless.iter().any(|it| it.contains(command)));
            !has_way && self.fires(ban, &subject)
        };
        // A file may write its samples as chains, and still have the agent run one command at a time.
        if !inner.starts_with(folder(other))
            || matches!(&ban.check, Check::Command(it) if !it.chains.is_empty())
        {
            return None;
        }
        let ordered = || {
            ordered_spans(&other.text)
                .into_iter()
                .map(String::from)
                .find(is_refused)
        };
        let command = match &other.check {
            Check::Evidence(check) if check.committed => {
                Some("git commit".into()).filter(is_refused)
            }
            Check::Evidence(check)
                if check.agent.is_none() && check.commands.iter().all(is_refused) =>
            {
                check.commands.first().cloned()
            }
            Check::Command(check)
                if check.manager.is_some()
                    && other.scope.is_empty()
                    && other.covers(&format!("{inner}/-")) =>
            {
                check
                    .manager
                    .as_ref()
                    .map(|it| format!("{it} install"))
                    .filter(is_refused)
            }
            // Its words may order a command for one case, which the ban cannot tell from the others.
            _ if !other.scope.is_empty() => None,
            _ => ordered(),
        };
        Some(format!(
            "it refuses `{}`, which that demands",
            one_line(&command?, 100)
        ))
    }

    /// "Never use `axios`", and elsewhere "Always use `axios`".
    fn refused_name(&self, ban: &Rule, other: &Rule) -> Option<String> {
        let banned = Some(banned(ban)).filter(|_| ban.check.reads_content())?;
        let is_banned = |span: &&str| banned.iter().any(|it| it == span.trim_end_matches("()"));
        let name = ordered_spans(&other.text).into_iter().find(is_banned)?;
        self.meet(ban, other)
            .then(|| format!("it bans `{name}`, which that demands"))
    }

    /// "Use pnpm, not npm", and elsewhere "Use npm, not pnpm".
    fn swapped(&self, one: &Rule, other: &Rule) -> Option<String> {
        let asked_for = |asking: &Rule, banning: &Rule| {
            let own = banned(asking);
            let is_asked = |name: &String| !own.contains(name) && has_word(&asking.text, name);
            banned(banning).into_iter().find(is_asked)
        };
        let (banned, wanted) = (asked_for(other, one)?, asked_for(one, other)?);
        (one.check.kind() == other.check.kind() && self.meet(one, other))
            .then(|| format!("it bans `{banned}` in favour of `{wanted}`, and that the reverse"))
    }

    /// Tabs against spaces: what each shows as right, the other refuses.
    fn refused_samples(&self, one: &Rule, other: &Rule) -> Option<String> {
        let is_ban = |rule: &Rule| match &rule.check {
            Check::Code(check) => check.mode == Mode::Ban,
            Check::Text(check) => check.mode == Mode::Ban,
            check => matches!(check, Check::Import(_)),
        };
        let refuses_all = |rule: &Rule, shown: &Rule| {
            let mut samples = shown.examples.pass.iter().peekable();
            samples.peek().is_some()
                && samples.all(|it| {
                    let change = it
                        .path
                        .as_ref()
                        .zip(it.after.as_ref())
                        .map(|(path, text)| Change::created(path, text));
                    change
                        .is_some_and(|it| self.fires(rule, &build!(Subject { changes: vec![it] })))
                })
        };
        (is_ban(one)
            && is_ban(other)
            && is_meant_to_block(other)
            && refuses_all(one, other)
            && refuses_all(other, one))
        .then(|| "each refuses the code that the other asks for".into())
    }

    fn fires(&self, rule: &Rule, subject: &Subject) -> bool {
        let judgment =
            self.judge
                .decide(subject, &[rule], Instant::now() + Duration::from_secs(600));
        judgment.verdicts.iter().any(|it| it.band != Band::Clear)
    }
}

/// Whether `ban` is `other` with its mode turned round.
fn is_opposite(ban: &Check, other: &Check) -> bool {
    let mut turned = other.clone();
    let mode = match &mut turned {
        Check::Code(it) => &mut it.mode,
        Check::Text(it) => &mut it.mode,
        Check::Commit(it) => &mut it.mode,
        Check::Reply(it) => &mut it.mode,
        Check::Output(it) => &mut it.mode,
        _ => return false,
    };
    std::mem::replace(mode, Mode::Ban) == Mode::Require && turned == *ban
}
