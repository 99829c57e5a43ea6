//! A rule in plain words. They are made from its check, so they say what is enforced and not what a reader meant.

use abide_core::check::{
    CommandCheck, CommitCheck, CommitPart, Measure, Mode, NamedAction, Region, RemindCheck,
    ReplyCheck, Structure, Trigger,
};
use abide_core::text::one_line;
use abide_core::{Access, Check, Enforcement, Rule, TestCode, language};
use serde_json::Value;

/// No more entries of a list are named.
const MAX_NAMED: usize = 4;

/// What the rule does: "Blocks `npm install` and `npm ci`, anywhere."
pub fn plain_words(rule: &Rule) -> String {
    let verb = match rule.enforce {
        Enforcement::Block => "Blocks",
        Enforcement::Ask => "Asks you about",
        Enforcement::Advise => "Advises against",
        _ => "Tells you of",
    };
    match &rule.check {
        Check::Deferred(why) | Check::Unenforceable(why) => {
            format!("Not checked: {}.", one_line(&why.reason, 300))
        }
        Check::Remind(check) => format!(
            "Shows the rule {}{}.",
            moment(check),
            files(rule).unwrap_or_default()
        ),
        Check::Model(check) => match &check.trigger {
            Some(trigger) => format!(
                "Shows the rule, or asks a judge, on {}{}.",
                breach(trigger),
                reach(rule)
            ),
            None => format!(
                "Asks a judge: {}",
                one_line(check.question.instructions(), 200)
            ),
        },
        check => format!("{verb} {}{}.", breach(check), reach(rule)),
    }
}

fn breach(check: &Check) -> String {
    let by_mode = |mode: Mode, what: String| match mode {
        Mode::Require => format!("a new file without {what}"),
        Mode::Keep => format!("removing {what}"),
        _ => what,
    };
    let unless = |list: &[String]| {
        if list.is_empty() {
            String::new()
        } else {
            format!(" (but not {})", named(list, "or"))
        }
    };
    let matching = |mode: Mode| {
        if mode == Mode::Require {
            "does not match"
        } else {
            "matches"
        }
    };
    match check {
        Check::Command(it) => banned_commands(it) + &unless(&it.unless),
        Check::Commit(it) => format!(
            "{} that {}",
            part(it.part),
            commit_faults(it, matching(it.mode))
        ),
        Check::Output(it) => {
            format!(
                "output of {} that {} {}",
                named(&it.commands, "or"),
                matching(it.mode),
                code(&it.pattern)
            )
        }
        Check::Code(it) => {
            let names = it.calls.iter().chain(&it.names).map(|it| code(it));
            let all = names.chain(it.structures.iter().map(structure));
            by_mode(it.mode, format!("{} in code", listed(all, "and")))
        }
        Check::Import(it) if it.any_dependency => format!("a new dependency{}", unless(&it.except)),
        Check::Import(it) => {
            format!(
                "importing {}{}",
                named(&[&it.modules[..], &it.folders].concat(), "or"),
                unless(&it.except)
            )
        }
        Check::Text(it) => {
            let region = |region: &Region| format!("{region:?}").to_lowercase();
            let regions = it
                .regions
                .iter()
                .map(region)
                .collect::<Vec<_>>()
                .join(" or ");
            let what = if regions.is_empty() { "text" } else { &regions };
            if let Some(language) = &it.language {
                return format!("{what} in a language other than {}", one_line(language, 60));
            }
            by_mode(
                it.mode,
                format!(
                    "{what} matching {}{}",
                    code(&it.pattern),
                    unless(it.unless.as_slice())
                ),
            )
        }
        Check::Path(it) => {
            let act = |access: &Access| {
                format!(
                    "{}ing",
                    format!("{access:?}").to_lowercase().trim_end_matches('e')
                )
            };
            let files = if it.generated {
                " files with a generator's header"
            } else {
                " files"
            };
            let mut acts = it.forbid.iter().map(act).collect::<Vec<_>>().join(" or ") + files;
            acts.extend(
                it.branch
                    .iter()
                    .map(|it| format!(" on a branch that matches {}", code(it))),
            );
            let acts = Some(acts);
            let names = it
                .name
                .iter()
                .map(|name| format!("a new file whose name does not match {}", code(name)));
            acts.filter(|_| !it.forbid.is_empty())
                .into_iter()
                .chain(names)
                .collect::<Vec<_>>()
                .join(", and ")
        }
        Check::Size(it) => match it.measure {
            Measure::FunctionLines => format!("functions of over {} lines", it.max),
            Measure::LineWidth => format!("lines of over {} characters", it.max),
            Measure::Parameters => format!("functions with over {} parameters", it.max),
            _ => format!("files of over {} lines", it.max),
        },
        Check::Together(it) => {
            let adds = it.adds.iter().map(|it| format!(" that adds {}", code(it)));
            let introduces = it
                .introduces
                .iter()
                .map(|it| format!(" with a new {}", code(it)));
            let adds: String = adds.chain(introduces).collect();
            let any = if it.every { "any of " } else { "" };
            let change = if it.created { "a new file" } else { "a change" };
            format!(
                "stopping with {any}{} unchanged, after {change}{adds}",
                named(it.needs.as_slice(), "or")
            )
        }
        Check::Reply(ReplyCheck {
            language: Some(language),
            ..
        }) => {
            format!(
                "a last message in a language other than {}",
                one_line(language, 60)
            )
        }
        Check::Reply(it) => format!(
            "a last message that {} {}",
            matching(it.mode),
            code(&it.pattern)
        ),
        Check::Evidence(it) if it.committed => {
            "stopping with uncommitted changes of the agent's".into()
        }
        Check::Evidence(it) => {
            let held = if it.before.is_empty() {
                "stopping".into()
            } else {
                named(&it.before, "and")
            };
            let agent = it.agent.iter().map(|agent| format!("@{agent}"));
            let ways: Vec<String> = it.commands.iter().cloned().chain(agent).collect();
            format!(
                "{held} until {} has passed, after a change",
                named(&ways, "or")
            )
        }
        Check::Confidence(it) => format!(
            "a last message of {} with no confidence table",
            named(&it.agents, "or")
        ),
        Check::Lint(it) => {
            let program = it
                .command
                .first()
                .map(String::as_str)
                .or(it.linter.map(|it| it.name()))
                .unwrap_or("a linter");
            let codes = if it.codes.is_empty() && it.warnings {
                ", warnings included".into()
            } else if it.codes.is_empty() {
                String::new()
            } else {
                format!(" ({})", named(&it.codes, "and"))
            };
            format!("what {} finds{codes}", one_line(program, 60))
        }
        _ => "what a judge finds".into(),
    }
}

/// A grammar's name for a node means little to a user, and alone it claims too much: few `if_statement`s lack braces.
fn structure(structure: &Structure) -> String {
    let rule = &structure.rule;
    if let Some(pattern) = rule["pattern"].as_str() {
        return code(pattern);
    }
    let is_it = |tree: &str| serde_json::from_str::<Value>(tree).is_ok_and(|tree| tree == *rule);
    let mut known = language::constructs().iter();
    match known.find(|it| it.forms.iter().any(|form| is_it(form.tree))) {
        Some(it) if it.id.contains('-') => return it.id.replace('-', " "),
        Some(it) => return code(it.id),
        None => {}
    }
    let is_whole = rule.as_object().is_some_and(|keys| keys.len() == 1);
    let what = match rule["kind"]
        .as_str()
        .map(|it| one_line(&it.replace('_', " "), 60))
    {
        Some(kind) if is_whole => return format!("any {kind}"),
        Some(kind) => format!("a form of {kind}"),
        None => "a construct".into(),
    };
    if structure.literals.is_empty() {
        what
    } else {
        format!("{what} with {}", named(&structure.literals, "or"))
    }
}

fn part(part: CommitPart) -> &'static str {
    match part {
        CommitPart::Subject => "a commit subject",
        CommitPart::NewBranch => "a new branch's name",
        CommitPart::CommitBranch => "a commit on a branch",
        CommitPart::PushBranch => "a push to a branch",
        CommitPart::ForcePushBranch => "a forced push to a branch",
        CommitPart::PrTitle => "a pull request's title",
        CommitPart::PrBody => "a pull request's body",
        CommitPart::Comment => "a comment or issue",
        CommitPart::Posted => "posted text",
        CommitPart::Staged => "staging or committing a path",
        _ => "a commit message",
    }
}

fn moment(check: &RemindCheck) -> String {
    match check.on {
        Trigger::Command => format!("before {}", named(&check.commands, "or")),
        Trigger::Create => "when a file is created".into(),
        Trigger::FirstEdit => "at the first edit".into(),
        Trigger::LastEdit => "after the last edit".into(),
        _ if check.words.is_empty() => "with each prompt".into(),
        _ => format!("when the prompt has {}", named(&check.words, "or")),
    }
}

fn reach(rule: &Rule) -> String {
    let mut reach = files(rule).unwrap_or_else(|| ", anywhere".into());
    reach.extend(
        rule.unless
            .iter()
            .map(|it| format!(", unless it matches {}", code(it))),
    );
    reach
}

fn files(rule: &Rule) -> Option<String> {
    let scope = if rule.scope.is_empty() {
        &rule.source.scope
    } else {
        &rule.scope
    };
    let lists = [(", in", scope), (", except", &rule.exclude)]
        .into_iter()
        .filter(|(_, globs)| !globs.is_empty());
    let mut text: String = lists
        .map(|(word, globs)| format!("{word} {}", named(globs.as_slice(), "and")))
        .collect();
    text.extend(rule.tests.map(|it| {
        if it == TestCode::Only {
            ", only in tests"
        } else {
            ", outside tests"
        }
    }));
    Some(text).filter(|text| !text.is_empty())
}

fn code(text: &str) -> String {
    format!("`{}`", one_line(text, 60))
}

fn banned_commands(check: &CommandCheck) -> String {
    let in_words = |action: &NamedAction| match action {
        NamedAction::Commit => "committing",
        NamedAction::Push => "pushing",
        NamedAction::ForcePush => "pushing by force",
        NamedAction::Merge => "merging",
        NamedAction::PullRequest => "opening a pull request",
        NamedAction::Post => "posting a comment, review or issue",
        NamedAction::Release => "publishing a release",
        NamedAction::Deploy => "deploying",
        NamedAction::AddDependency => "adding a package",
        NamedAction::WipeDatabase => "wiping a database",
        NamedAction::DeleteVolumes => "deleting volumes or infrastructure",
        NamedAction::DeleteFiles => "deleting files",
        _ => "discarding uncommitted work",
    };
    let patterns = named(&check.commands, "and");
    let mut all: Vec<&str> = check.actions.iter().map(in_words).collect();
    all.extend(Some(patterns.as_str()).filter(|it| !it.is_empty()));
    let rivals = check
        .manager
        .as_deref()
        .map(|it| format!("managing packages with a rival of {}", code(it)));
    all.extend(rivals.as_deref());
    let mut text = all.join(", ");
    if !check.chains.is_empty() {
        let line = if text.is_empty() {
            "commands"
        } else {
            " in a line"
        };
        text += &format!("{line} joined by {}", named(&check.chains, "or"));
    }
    if !check.places.is_empty() {
        text += &format!(", where the command names {}", named(&check.places, "or"));
    }
    text
}

fn commit_faults(check: &CommitCheck, matching: &str) -> String {
    let has = if check.mode == Mode::Require {
        "lacks"
    } else {
        "has"
    };
    let mut faults = Vec::from_iter(
        check
            .trailer
            .iter()
            .map(|it| format!("{has} the trailer {}", code(it))),
    );
    if !check.types.is_empty() {
        faults.push(format!(
            "is no Conventional Commit of the type {}",
            named(&check.types, "or")
        ));
    } else if check.conventional {
        faults.push("does not follow Conventional Commits".into());
    }
    let foreign = |name: &String| format!("is in a language other than {}", one_line(name, 60));
    faults.extend(check.language.iter().map(foreign));
    if !check.pattern.is_empty() || faults.is_empty() {
        faults.push(format!("{matching} {}", code(&check.pattern)));
    }
    faults.join(", or ")
}

fn named(all: &[String], last_word: &str) -> String {
    listed(all.iter().map(|it| code(it)), last_word)
}

fn listed(all: impl Iterator<Item = String>, last_word: &str) -> String {
    let mut seen = std::collections::HashSet::new();
    let all: Vec<String> = all.filter(|it| seen.insert(it.clone())).collect();
    let mut names: Vec<String> = all.iter().take(MAX_NAMED).cloned().collect();
    names.extend((all.len() > MAX_NAMED).then(|| format!("{} more", all.len() - MAX_NAMED)));
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => {
            format!("{} {last_word} {last}", others.join(", "))
        }
        _ => names.concat(),
    }
}
