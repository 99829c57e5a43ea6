//! Whether a part's text breaks a check.

use abide_core::check::{CommitCheck, CommitPart, Mode};
use abide_core::shell::Word;
use abide_core::text::shorten;

use super::part::Part;
use crate::heuristic::Pattern;
use crate::human_language::HumanLanguage;
use crate::shell::paths;

/// The starts of the subjects that git writes itself.
const BY_GIT: &[&str] = &[
    "Merge ", "Revert ", "Reapply ", "fixup! ", "squash! ", "amend! ",
];

/// The most characters of a name that a verdict quotes.
const MAX_NAME: usize = 300;

/// One thing that a check asks of a text.
enum Demand<'a> {
    Pattern(Box<Pattern>),
    Trailer(&'a str),
    Conventional,
    Language(&'static HumanLanguage),
}

/// What a demand makes of a text.
enum Finding {
    Kept,
    Broken(String),
    Unknown,
}

fn is_conventional(check: &CommitCheck) -> bool {
    check.conventional || !check.types.is_empty()
}

fn has_stock_idea(check: &CommitCheck) -> bool {
    is_conventional(check) || check.trailer.is_some() || check.language.is_some()
}

fn demands(check: &CommitCheck) -> Result<Vec<Demand<'_>>, String> {
    if check.mode == Mode::Keep {
        return Err("a commit check's mode is `ban` or `require`".into());
    }
    let mut demands = Vec::from_iter(check.trailer.as_deref().map(Demand::Trailer));
    demands.extend(is_conventional(check).then_some(Demand::Conventional));
    if let Some(name) = &check.language {
        demands.push(Demand::Language(HumanLanguage::named(name)?));
    }
    if !check.pattern.is_empty() || !has_stock_idea(check) {
        demands.push(Demand::Pattern(Box::new(Pattern::new(&check.pattern)?)));
    }
    Ok(demands)
}

pub(in crate::shell) fn problems(check: &CommitCheck) -> Vec<String> {
    use CommitPart::{Message, Posted, PrBody, PrTitle, Subject};
    let is_empty = check.pattern.is_empty() && !has_stock_idea(check);
    let trailer = check.trailer.as_deref().map(|it| split_trailer(it).0);
    let faults = [
        (
            is_empty && (matches!(check.part, Message | Subject) || check.mode == Mode::Require),
            "a `commit` check needs `pattern`, `conventional`, `trailer` or `language`",
        ),
        (
            is_conventional(check) && !matches!(check.part, Message | Subject | PrTitle),
            "`conventional` is about the part `message`, `subject` or `pr-title`",
        ),
        (
            check.types.iter().any(|it| !is_type(it)),
            "each of `types` is one word, such as `feat`",
        ),
        (
            trailer.is_some() && !matches!(check.part, Message | PrBody | Posted),
            "`trailer` is about the part `message`, `pr-body` or `posted`",
        ),
        (
            trailer.is_some_and(|name| name.is_empty() || name.contains('\n')),
            "`trailer` is a name, such as `Signed-off-by`",
        ),
    ];
    let faults = faults
        .into_iter()
        .filter(|(is, _)| *is)
        .map(|(_, it)| it.to_owned());
    let compiled = demands(check).and_then(|_| Pattern::new(&check.pattern)?.is_match("é"));
    compiled.err().into_iter().chain(faults).collect()
}

/// For each of `parts` that breaks the check, the index of its command and what is wrong.
pub(in crate::shell) fn broken(
    check: &CommitCheck,
    parts: Vec<&Part>,
) -> Result<Vec<(Vec<usize>, String)>, String> {
    if parts.is_empty() {
        return Ok(Vec::new());
    }
    let (demands, mut found, mut is_unknown) = (demands(check)?, Vec::new(), false);
    for part in parts
        .iter()
        .filter(|part| !part.lacks_body || check.mode == Mode::Ban)
    {
        for demand in &demands {
            match demand.of(check, part)? {
                Finding::Kept => {}
                Finding::Broken(how) => {
                    found.push((vec![part.command], format!("{} {how}", describe(part))))
                }
                Finding::Unknown => is_unknown = true,
            }
        }
    }
    if found.is_empty() && is_unknown {
        return Err("the line does not spell out the text that the rule is about".into());
    }
    Ok(found)
}

impl Demand<'_> {
    fn of(&self, check: &CommitCheck, Part { kind, text, .. }: &Part) -> Result<Finding, String> {
        let (is_found, has, lacks) = match self {
            Self::Conventional => return Ok(conventional(text, &check.types)),
            Self::Language(language) => return Ok(written_in(language, text)),
            Self::Trailer(trailer) => (
                has_trailer(&text.text, trailer),
                format!("has the trailer `{trailer}`"),
                format!("lacks the trailer `{trailer}`"),
            ),
            Self::Pattern(pattern) => {
                // A line without an expansion is what it is, whatever the others turn out to be.
                let is_known = |line: &&str| !line.is_empty() && !paths::is_dynamic(line);
                let mut texts = match (text.dynamic, check.mode) {
                    (true, Mode::Ban) => text
                        .text
                        .lines()
                        .filter(is_known)
                        .map(String::from)
                        .collect(),
                    (true, _) => Vec::new(),
                    (false, _) => vec![text.text.replace("\r\n", "\n")],
                };
                // A path that git does not list may be a folder.
                if *kind == CommitPart::Staged && !text.dynamic {
                    texts.push(format!("{}/", text.text));
                }
                let mut is_found = false;
                for text in &texts {
                    is_found = is_found || pattern.is_match(text)?;
                }
                (
                    is_found,
                    format!("matches `{}`", check.pattern),
                    format!("does not match `{}`", check.pattern),
                )
            }
        };
        Ok(match (is_found, check.mode == Mode::Ban) {
            (true, true) => Finding::Broken(has),
            (false, _) if text.dynamic => Finding::Unknown,
            (false, false) => Finding::Broken(lacks),
            _ => Finding::Kept,
        })
    }
}

/// A trailer's name, and what its value must hold: `Co-authored-by: Claude`.
fn split_trailer(trailer: &str) -> (&str, &str) {
    let (name, value) = trailer.split_once(':').unwrap_or((trailer, ""));
    (name.trim(), value.trim())
}

fn has_trailer(message: &str, trailer: &str) -> bool {
    let (name, wanted) = split_trailer(trailer);
    // Inside quotes `\n` is no line end, but it is meant as one.
    let mut lines = message.lines().flat_map(|line| line.split("\\n"));
    lines.any(|line| {
        let (key, value) = split_trailer(line);
        line.contains(':')
            && key.eq_ignore_ascii_case(name)
            && value.to_lowercase().contains(&wanted.to_lowercase())
    })
}

fn is_type(word: &str) -> bool {
    word.starts_with(char::is_alphabetic) && word.chars().all(|c| c.is_alphanumeric() || c == '-')
}

/// The type of a subject of the form `type(scope)!: summary`.
fn type_of(subject: &str) -> Option<&str> {
    let (head, summary) = subject.split_once(": ")?;
    let head = head.strip_suffix('!').unwrap_or(head);
    let name = match head.split_once('(') {
        Some((name, scope)) => scope
            .strip_suffix(')')
            .filter(|it| !it.is_empty())
            .map(|_| name)?,
        None => head,
    };
    (is_type(name) && !summary.trim().is_empty()).then_some(name)
}

fn conventional(text: &Word, types: &[String]) -> Finding {
    let subject = text.text.trim_start().lines().next().unwrap_or_default();
    match type_of(subject) {
        _ if BY_GIT.iter().any(|start| subject.starts_with(start)) => Finding::Kept,
        Some(name) if types.is_empty() || types.iter().any(|it| it == name) => Finding::Kept,
        Some(name) => Finding::Broken(format!(
            "has the type `{name}`, which is none of: {}",
            types.join(", ")
        )),
        None if text.dynamic && paths::is_dynamic(subject) => Finding::Unknown,
        None => {
            Finding::Broken("does not start with `type: summary` or `type(scope): summary`".into())
        }
    }
}

/// A body may cite a log or a name, so only its first line is judged by itself.
fn written_in(language: &HumanLanguage, text: &Word) -> Finding {
    let subject = text.text.trim_start().lines().next().unwrap_or_default();
    let summary = type_of(subject)
        .and(subject.split_once(": "))
        .map_or(subject, |it| it.1);
    if BY_GIT.iter().any(|start| subject.starts_with(start)) {
        Finding::Kept
    } else if language.rejects(summary) || language.rejects(&text.text) {
        Finding::Broken(language.objection())
    } else if text.dynamic {
        Finding::Unknown
    } else {
        Finding::Kept
    }
}

fn describe(part: &Part) -> String {
    let name = || shorten(&part.text.text, MAX_NAME);
    match part.kind {
        CommitPart::Message => "the message".into(),
        CommitPart::Subject => format!(
            "the subject ({} characters)",
            part.text.text.chars().count()
        ),
        CommitPart::PrTitle => "the title".into(),
        CommitPart::PrBody | CommitPart::Comment => "the body".into(),
        CommitPart::Posted => "the posted text".into(),
        CommitPart::Staged => format!("the file `{}`", name()),
        _ => format!("the branch `{}`", name()),
    }
}
