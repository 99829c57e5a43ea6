//! Finds what goes wrong again and again in the log, and proposes a skill and a rule for each.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use abide::{
    Band, Change, Check, Engine, Event, EventKind, Example, Layer, Rubric, Rule, write_atomically,
};
use abide_core::build;
use abide_core::text::{count, printable};
use anyhow::{Context, anyhow};
use serde::Serialize;

/// A rule that was broken in this many turns, or that went to the user even once, is worth a lesson.
const REPEATS: usize = 3;
const MAX_EXAMPLES: usize = 3;

/// One mistake that keeps being made, and what would stop it.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Lesson {
    /// What the log shows.
    pub reason: String,
    /// The rule, with real examples.
    pub rule: Rule,
    /// Its sentence is not in an instruction file yet.
    pub is_new: bool,
    /// Where the skill goes, relative to the repository. Empty for a rule from the chat, which needs none.
    pub skill_path: String,
    /// The text of the skill.
    pub skill: String,
}

/// The lessons in `events`, which are the engine's own.
pub fn propose(engine: &Engine, events: &[Event]) -> Vec<Lesson> {
    let (rules, root) = (engine.rules(), engine.root().unwrap_or(Path::new("")));
    let mut lessons = Vec::new();
    for rule in &rules {
        if let Some(reason) = record_of(&rule.id, events) {
            lessons.push(lesson(
                root,
                reason,
                rule.clone(),
                engine.mistakes(&rule.id),
                false,
            ));
        }
    }
    let mut notes: BTreeMap<&str, Vec<&Event>> = BTreeMap::new();
    for event in events
        .iter()
        .filter(|event| event.kind == EventKind::Refused)
    {
        event
            .message
            .iter()
            .for_each(|note| notes.entry(note).or_default().push(event));
    }
    let file = abide_schema::instructions::MAIN
        .iter()
        .copied()
        .find(|name| root.join(name).is_file());
    for (note, refusals) in notes {
        let examples = engine.mistakes(note);
        let Some(mut rule) = rule_from(note, &examples, file.unwrap_or("AGENTS.md")) else {
            continue;
        };
        if rules
            .iter()
            .chain(lessons.iter().map(|it| &it.rule))
            .all(|known| known.text != rule.text)
        {
            let reason = format!(
                "{} refused with the note \"{note}\"",
                count(refusals.len(), "call")
            );
            rule.fix = Some(note.to_owned());
            lessons.push(lesson(root, reason, rule, examples, true));
        }
    }
    for (sentence, sessions) in engine.often_said() {
        let Some(rule) = rule_of(&sentence, file.unwrap_or("AGENTS.md")) else {
            continue;
        };
        let is_same = |known: &Rule| {
            known.text == rule.text
                || (&known.check, &known.scope, known.tests)
                    == (&rule.check, &rule.scope, rule.tests)
        };
        if !rules.iter().any(is_same) {
            lessons.push(Lesson {
                reason: format!("said in the chat in {}", count(sessions, "session")),
                rule,
                is_new: true,
                skill_path: String::new(),
                skill: String::new(),
            });
        }
    }
    lessons
}

/// What the log holds against a rule, if that is enough for a lesson.
fn record_of(id: &str, events: &[Event]) -> Option<String> {
    let breaks = |event: &&Event| {
        event
            .verdicts
            .iter()
            .flatten()
            .any(|it| it.rule_id == id && it.band == Band::Act)
    };
    let turn = |event: &'_ Event| {
        (
            event.session_id.clone(),
            event.prompt_id.clone().unwrap_or_else(|| event.at.clone()),
        )
    };
    let turns = events
        .iter()
        .filter(breaks)
        .map(turn)
        .collect::<BTreeSet<_>>()
        .len();
    let escalates = |event: &&Event| {
        event.kind == EventKind::Escalation && event.rule_ids.iter().any(|it| it == id)
    };
    match events.iter().filter(escalates).count() {
        0 => (turns >= REPEATS).then(|| format!("broken in {}", count(turns, "turn"))),
        times => Some(format!(
            "broken in {}, and escalated {}",
            count(turns, "turn"),
            count(times, "time")
        )),
    }
}

/// The rule that a refusal stands for: against the command or file that was refused, or else the note itself.
fn rule_from(note: &str, refused: &[Example], file: &str) -> Option<Rule> {
    let command = refused
        .iter()
        .find_map(|it| it.command.as_deref())
        .and_then(head);
    let path = refused
        .iter()
        .find_map(|it| it.path.as_deref())
        .filter(|path| !path.contains(['`', '\n']));
    let ban = command
        .map(|it| format!("Never run `{it}`."))
        .or(path.map(|it| format!("Never edit `{it}`.")));
    rule_of(&ban.unwrap_or_else(|| printable(note).into_owned()), file)
}

/// What `sentence` will come to once it stands in `file`.
fn rule_of(sentence: &str, file: &str) -> Option<Rule> {
    let engine = Engine::builder()
        .instructions(file, format!("- {sentence}"))
        .build()
        .ok()?;
    let mut rule = engine.rules().into_iter().next()?;
    rule.source.line = None;
    Some(rule)
}

/// A command's program and subcommands. Nothing for a line of several, since any of them may have been meant.
fn head(line: &str) -> Option<String> {
    let is_name = |word: &&str| {
        word.chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_:".contains(c))
    };
    let words: Vec<&str> = line.split_whitespace().collect();
    let head = 1 + words
        .iter()
        .skip(1)
        .take(2)
        .take_while(|word| is_name(word))
        .count();
    (!line.contains(['|', '&', ';', '`', '$', '\n'])).then_some(words.get(..head)?.join(" "))
}

fn lesson(
    root: &Path,
    reason: String,
    mut rule: Rule,
    mistakes: Vec<Example>,
    is_new: bool,
) -> Lesson {
    let mut seen: Vec<Example> = Vec::new();
    for mistake in mistakes {
        if seen.len() < MAX_EXAMPLES && !seen.contains(&mistake) {
            seen.push(mistake);
        }
    }
    let pinned: Vec<Example> = seen
        .iter()
        .filter(|it| !rule.examples.fire.contains(it) && fires(&rule, it))
        .cloned()
        .collect();
    rule.examples.fire.extend(pinned);

    let name: String = format!("abide-{}", rule.id)
        .to_lowercase()
        .replace('_', "-")
        .chars()
        .take(64)
        .collect();
    let name = name.trim_end_matches('-');
    let folder = if root.join(".agents").is_dir() && !root.join(".claude").is_dir() {
        ".agents"
    } else {
        ".claude"
    };
    let (skill_path, skill) = (
        format!("{folder}/skills/{name}/SKILL.md"),
        skill(name, &reason, &rule, &seen),
    );
    Lesson {
        reason,
        rule,
        is_new,
        skill_path,
        skill,
    }
}

/// A line out of its file may no longer break the rule, and would then fail `abide rubric validate`.
fn fires(rule: &Rule, example: &Example) -> bool {
    let Ok(engine) = Engine::builder()
        .rubric(build!(Rubric {
            rules: vec![rule.clone()]
        }))
        .build()
    else {
        return false;
    };
    let report = match (&example.command, &example.path, &example.after) {
        _ if matches!(rule.check, Check::Model(_)) => return example.after.is_some(),
        (Some(line), ..) => pollster::block_on(engine.check_command(line, Path::new(""))),
        (_, Some(path), Some(text)) => {
            pollster::block_on(engine.check(&Change::created(path, text)))
        }
        _ => return false,
    };
    report.broken().next().is_some()
}

fn skill(name: &str, reason: &str, rule: &Rule, mistakes: &[Example]) -> String {
    let when = match (&rule.check, rule.scope.as_slice()) {
        (Check::Command(_) | Check::Commit(_), _) => "before running shell commands".into(),
        (check, _) if check.is_gate() => "before finishing or committing work".into(),
        (_, []) => "when writing code".into(),
        (_, scope) => format!("when working on {}", scope.join(", ")),
    };
    let sentence = printable(&rule.text);
    // A JSON string is valid YAML, whatever the sentence holds.
    let description = serde_json::Value::from(format!("Use {when} in this repository. {sentence}"));
    let mut text =
        format!("---\nname: {name}\ndescription: {description}\n---\n\n# {sentence}\n\n");
    text += &format!(
        "Agents have got this wrong here before: {}.\n",
        printable(reason)
    );
    text.extend(
        rule.fix
            .iter()
            .map(|fix| format!("\nDo this instead: {}\n", printable(fix))),
    );
    if !mistakes.is_empty() {
        text += "\nDo not repeat these:\n\n";
    }
    for mistake in mistakes {
        let parts = [&mistake.path, &mistake.command, &mistake.after]
            .into_iter()
            .flatten();
        text += &format!(
            "    {}\n",
            parts
                .map(|it| printable(it.trim()))
                .collect::<Vec<_>>()
                .join(": ")
        );
    }
    text
}

/// Writes a lesson, and returns the files that changed. A skill that exists is left alone: it may have been edited.
pub fn write(engine: &Engine, lesson: &Lesson) -> anyhow::Result<Vec<String>> {
    let root = engine.root().context("the engine has no repository")?;
    let put = |path: &str, bytes: &[u8]| {
        write_atomically(&root.join(path), bytes).map_err(|it| anyhow!("{path}: {it}"))
    };
    let source = &lesson.rule.source.path;
    let layer = if source.starts_with('~') {
        Layer::Global
    } else {
        Layer::Repository
    };
    if let Some(problem) = engine.compile(layer)?.problems.first() {
        anyhow::bail!("{problem}; nothing is written until that is mended");
    }
    let mut written = Vec::new();
    if lesson.is_new {
        put(
            source,
            with_item(&root.join(source), &lesson.rule.text)?.as_bytes(),
        )?;
        written.push(source.clone());
    }
    let mut compiled = engine.compile(layer)?;
    let same = |rule: &&mut Rule| {
        rule.text == lesson.rule.text && (lesson.is_new || rule.check == lesson.rule.check)
    };
    if let Some(rule) = compiled.rubric.rules.iter_mut().find(same) {
        (rule.examples, rule.fix) = (lesson.rule.examples.clone(), lesson.rule.fix.clone());
    }
    if compiled.save()? {
        written.push(
            compiled
                .path
                .strip_prefix(root)
                .unwrap_or(&compiled.path)
                .display()
                .to_string(),
        );
    }
    if !lesson.skill.is_empty() && root.join(&lesson.skill_path).symlink_metadata().is_err() {
        put(&lesson.skill_path, lesson.skill.as_bytes())?;
        written.push(lesson.skill_path.clone());
    }
    Ok(written)
}

/// The file's text with one more rule, under a heading of its own so that it inherits no scope or negation.
fn with_item(file: &Path, sentence: &str) -> anyhow::Result<String> {
    const HEADING: &str = "# Lessons";
    let text = match std::fs::read_to_string(file) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => String::new(),
        read => read.map_err(|error| {
            anyhow!(
                "{}: {error}; add the rule by hand: {sentence}",
                file.display()
            )
        })?,
    };
    let has_heading = text.split(['\n', '\r']).rfind(|line| line.starts_with('#')) == Some(HEADING);
    let gap = if text.is_empty() || text.ends_with(['\n', '\r']) {
        ""
    } else {
        "\n"
    };
    let heading = if has_heading {
        String::new()
    } else {
        format!("{}{HEADING}\n\n", if text.is_empty() { "" } else { "\n" })
    };
    let added = format!("{gap}{heading}- {sentence}\n");
    let added = added.replace('\n', abide_core::text::line_end(&text));
    Ok(text + &added)
}
