//! From a document to its findings, and from a finding to its rules.

use abide_core::text::shorten;
use abide_core::{Check, Globs, Origin, ReadBy, Rule, TestCode, build};
use abide_judge::CommandPattern;

use super::checks::Draft;
use super::gates;
use super::knowledge::code::first_word;
use super::knowledge::commands::is_program;
use super::knowledge::files::{self, SOURCE};
use super::reading::{Finding, Reader};
use super::tables::NOT_LIBRARY;
use crate::passages::{Document, markdown};
use crate::readers::names::{slug, under};

const LONGEST_TEXT: usize = 600;
const LONGEST_FIX: usize = 200;

/// The sentences of a document that ask for something.
pub(crate) fn findings(text: &str) -> Vec<Finding> {
    let passages = markdown::passages(text);
    let mut reader = Reader::read(&passages);
    gates::add(&passages, &reader.frames, &mut reader.findings);
    reader.finish(&passages)
}

/// `globs` are those of the document's front matter. The ids are not unique yet.
pub(crate) fn rules_of(
    finding: Finding,
    document: &Document,
    globs: &[String],
    digest: &str,
) -> Vec<Rule> {
    let folder = document
        .scope
        .as_deref()
        .and_then(|scope| scope.strip_suffix("/**"))
        .unwrap_or_default();
    let globs: Vec<String> = globs.iter().map(|glob| under(folder, glob)).collect();
    let (path, line, digest) = (
        document.path.clone(),
        Some(finding.line),
        Some(digest.into()),
    );
    let source = build!(Origin {
        path,
        line,
        digest,
        reader: Some(ReadBy::Offline)
    });
    let text = shorten(&finding.text, LONGEST_TEXT).into_owned();
    let fix = finding
        .fix
        .as_deref()
        .map(|fix| shorten(fix, LONGEST_FIX).into_owned());

    let is_partial = finding.is_partial || finding.drafts.is_empty();
    let mut rules: Vec<Rule> = finding
        .drafts
        .into_iter()
        .map(|draft| rule(draft, folder, &globs))
        .collect();
    rules.dedup_by(|later, earlier| later == earlier);
    let count = rules.len();
    rules.retain(is_usable);
    if is_partial || rules.len() < count {
        let mut fallback = rule(finding.fallback, folder, &globs);
        if !is_usable(&fallback) {
            (fallback.scope, fallback.exclude) = Default::default();
        }
        rules.push(fallback);
    }
    for rule in &mut rules {
        (rule.text, rule.source, rule.fix) = (text.clone(), source.clone(), fix.clone());
        abide_core::wording::spell_out(rule);
    }
    rules
}

fn is_usable(rule: &Rule) -> bool {
    // Parsing is slow, and plain words cannot fail.
    let is_plain = |pattern: &str| {
        pattern
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || " -_./*:".contains(c))
    };
    let is_valid =
        |it: &String| is_plain(it) && is_program(first_word(it)) || CommandPattern::new(it).is_ok();
    let is_sound = match &rule.check {
        Check::Together(check) => check.needs.problem().is_none(),
        Check::Command(check) => check.commands.iter().chain(&check.unless).all(is_valid),
        _ => true,
    };
    is_sound
        && rule
            .scope
            .problem()
            .or_else(|| rule.exclude.problem())
            .is_none()
}

fn rule(draft: Draft, folder: &str, front_matter: &[String]) -> Rule {
    let Draft {
        name,
        mut check,
        mut place,
        except,
        enforce,
        when,
        ..
    } = draft;
    let knows_languages =
        matches!(check, Check::Code(_) | Check::Import(_)) && !place.languages.is_empty();
    if knows_languages
        && place
            .names
            .iter()
            .all(|name| files::is_whole_language(name))
    {
        place.names.clear();
    }
    if check.reads_content() && place.paths.is_empty() && place.names.is_empty() {
        place.names = front_matter.to_vec();
    }
    let in_folders = place.paths.iter().all(|path| files::is_folder(path));
    if place.source
        && place.names.is_empty()
        && in_folders
        && matches!(check, Check::Text(_) | Check::Size(_))
    {
        place.names.push(SOURCE.clone());
    }
    if let Check::Together(together) = &mut check {
        together.needs = together
            .needs
            .as_slice()
            .iter()
            .map(|path| files::as_glob(path, folder))
            .collect();
    }
    let mut exclude: Vec<String> = except
        .iter()
        .flat_map(|place| place.globs(folder))
        .collect();
    exclude.extend(
        NOT_LIBRARY
            .iter()
            .filter(|_| place.library)
            .map(String::from),
    );
    exclude.extend(place.root.then(|| "*/*".to_owned()));
    let exempt = except.iter().find_map(|place| place.tests);
    let tests = exempt
        .map(|it| {
            if it == TestCode::Only {
                TestCode::Skip
            } else {
                TestCode::Only
            }
        })
        .or(place.tests);
    let (scope, exclude) = (distinct(place.globs(folder)), distinct(exclude));
    build!(Rule {
        id: slug(&name),
        scope,
        exclude,
        tests,
        when,
        enforce,
        check
    })
}

fn distinct(globs: Vec<String>) -> Globs {
    globs
        .iter()
        .enumerate()
        .filter(|(at, glob)| !globs[..*at].contains(glob))
        .map(|(_, glob)| glob)
        .collect()
}
