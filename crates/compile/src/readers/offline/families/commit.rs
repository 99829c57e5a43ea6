//! Commit messages, branches and pull requests.

use abide_core::check::{CommitCheck, CommitPart, Mode};
use abide_core::{Check, build};

use super::ban::Thing;
use super::text::literal;
use super::{Context, Draft};
use crate::readers::offline::grammar::Tag::*;
use crate::readers::offline::grammar::{Clause, Force, Place, Tags, Term, Terms};
use crate::readers::offline::knowledge::messages::{MESSAGE_BANS, MESSAGE_FORMS};
use crate::readers::offline::reading::Domain;

const COMMIT_TYPES: &str = "feat fix docs style refactor perf test build ci chore revert";
/// Subjects that git writes itself.
const BY_GIT: &str = r#"^(?:Merge |Revert "|(?:fixup|squash|amend)! )"#;

pub(super) fn draft(name: &str, part: CommitPart, pattern: &str, mode: Mode) -> Draft {
    Draft::new(name, Check::Commit(build!(CommitCheck { part, pattern: pattern.into(), mode })), Place::default())
}

fn git_words() -> Tags {
    Commit | Message | Subject | PullRequest | Branch | In | To | For | And
}

pub(super) fn ban(thing: &Thing<'_, '_>) -> Option<Vec<Draft>> {
    if thing.place.names_files() || thing.place.source {
        return None;
    }
    protected_branch(thing.terms).or_else(|| banned_in_message(thing))
}

/// "Never push to `main`".
fn protected_branch(terms: &[Term<'_>]) -> Option<Vec<Draft>> {
    let is_trunk = |term: &Term<'_>| term.says("main master develop trunk dev staging production");
    let target = &terms[terms.find(To | In).or(terms.find(Push).filter(|_| terms.says("force")))? + 1..];
    let is_branch = |term: &&Term<'_>| {
        term.is(Span | Quote) && !term.text.contains(' ') && !term.text.starts_with('-') && !term.text.ends_with('/')
            || is_trunk(term)
    };
    let mut branches: Vec<String> = target.iter().filter(is_branch).map(|term| branch_pattern(term.text)).collect();
    if target.says("default") && target.has(Branch) {
        branches.extend(["main".into(), "master".into()]);
    }
    let said = |command: &str| terms.iter().any(|term| term.is(Span) && term.text.starts_with(command));
    let is_forced = terms.says("force")
        || terms.iter().any(|term| term.is(Span) && (term.text.contains("--force") || term.text.ends_with("-f")));
    let part = match () {
        () if terms.has(Push) || said("git push") => {
            if is_forced {
                CommitPart::ForcePushBranch
            } else {
                CommitPart::PushBranch
            }
        }
        () if terms.has(Commit) || said("git commit") || terms.says("work") => CommitPart::CommitBranch,
        () => return None,
    };
    let is_git = |term: &Term<'_>| {
        !term.is(Span)
            || term.text.starts_with("git ")
            || term.text.starts_with('-')
            || target.iter().any(|it| it.start == term.start)
    };
    let is_plain = |term: &Term<'_>| {
        is_trunk(term)
            || [*term].are_all_or(
                Push | Commit | To | In | Branch | Span | Quote | And | Use | Run | Create | Source,
                "force work default change git origin",
            )
    };
    if branches.is_empty()
        || !terms.iter().all(|term| is_plain(term) && is_git(term))
        || terms.has(Push) && terms.says("commit") && terms.has(And) && terms.find(And) < terms.find(To)
    {
        return None;
    }
    let deed = match part {
        CommitPart::CommitBranch => "commit",
        CommitPart::PushBranch => "push",
        _ => "force push",
    };
    Some(vec![draft(
        &format!("no {deed} to {}", branches[0]),
        part,
        &format!("^(?:{})$", branches.join("|")),
        Mode::Ban,
    )])
}

fn branch_pattern(name: &str) -> String {
    regex::escape(name.trim_start_matches("origin/")).replace(r"\*", ".*")
}

fn banned_in_message(thing: &Thing<'_, '_>) -> Option<Vec<Draft>> {
    let terms = thing.terms;
    let words = (git_words() - Branch) | Use | Add | Contain | Put | Write | Line | With | Syntax | Create;
    let entry = MESSAGE_BANS.find(terms, words)?;
    let (pattern, needs_context) = entry.meaning;
    let mut parts = thing.place.commit_parts.clone();
    if parts.is_empty() || terms.has(Commit | PullRequest) {
        parts.extend(named_parts(terms, thing.context.setting.domain));
    }
    if parts.is_empty() && !needs_context {
        parts.push(CommitPart::Message);
    }
    if needs_context {
        parts.retain(|part| *part != CommitPart::PrBody);
        parts.iter_mut().filter(|part| **part == CommitPart::Message).for_each(|part| *part = CommitPart::Subject);
    }
    parts.dedup();
    let drafts = parts.into_iter().map(|part| draft(&format!("no {}", entry.id), part, pattern, Mode::Ban));
    Some(drafts.collect::<Vec<_>>()).filter(|drafts| !drafts.is_empty())
}

/// The parts that `terms` name, or that their section is about.
pub(super) fn named_parts(terms: &[Term<'_>], domain: Domain) -> Vec<CommitPart> {
    let is_body = terms.says("body description");
    let is_style = |at: usize| at > 0 && terms[at - 1].says("conventional semantic") && terms.has(PullRequest);
    let is_commit = (0..terms.len()).any(|at| terms[at].is(Message | Commit) && !is_style(at)) || terms.says("subject subject_line summary_line commit_summary commit_header commit_subject commit_title commit_subject_line");
    let is_named = is_commit || terms.has(PullRequest | Branch);
    let mut parts = Vec::new();
    if is_commit && !terms.has(Branch) || !is_named && domain == Domain::Commits {
        parts.push(if terms.has(Subject) && !is_body { CommitPart::Subject } else { CommitPart::Message });
    }
    if terms.has(PullRequest) && !terms.has(Branch) || !is_named && domain == Domain::PullRequests {
        parts.extend((!is_body || terms.has(Subject)).then_some(CommitPart::PrTitle));
        parts.extend((is_body || !terms.has(Subject)).then_some(CommitPart::PrBody));
    }
    if terms.has(Branch) || !is_named && domain == Domain::Branches {
        parts.push(CommitPart::NewBranch);
    }
    parts
}

/// What a message, title or branch name must look like.
pub(super) fn read<'a>(clause: &Clause<'a>, context: &Context<'_, '_>) -> Option<Vec<Draft>> {
    // "Start each message with ...".
    let opens = |term: &Term<'_>| term.says("start begin") && clause.terms.has(With);
    let retag = |term: &Term<'a>| if opens(term) { Term { tags: Start.into(), ..*term } } else { *term };
    let terms = &clause.terms.iter().map(retag).collect::<Vec<_>>()[..];
    let domain = context.setting.domain;
    if clause.force == Force::Ban
        || domain == Domain::Files && !terms.has(Commit | Message | Subject | PullRequest | Branch)
        || !context.setting.condition.is_empty()
    {
        return None;
    }
    let mut parts = named_parts(terms, domain);
    let words = git_words()
        | Use
        | Follow
        | Write
        | Start
        | Name
        | With
        | Contain
        | Add
        | Need
        | Like
        | Repository
        | Create
        | Line
        | Syntax;
    let form = MESSAGE_FORMS.find(terms, words | Span).filter(|_| !parts.contains(&CommitPart::NewBranch));
    let code: Vec<&str> = terms.texts(Span | Quote);
    let is_in_body = terms.has(Contain | Add) && !terms.has(Start | Follow) || terms.says("end_with trailer footer");
    let (name, pattern) = match form {
        Some(form) => (form.id, form.meaning.0.replace("TYPE", &commit_types(&code))),
        None if !terms.are_all_or(
            words | Span | Quote,
            "message body description trailer footer feature type scheme template",
        ) || clause.force == Force::None && !terms.has(Follow | Name | Start | Use) =>
        {
            return None;
        }
        None if is_in_body => {
            ("text", code.iter().map(|code| template(code, false)).reduce(|one, other| format!("{one}|{other}"))?)
        }
        None if !terms.has(Follow | Name | Start) && !code.iter().any(|code| code.contains('<')) => return None,
        None => ("format", formats(&code, terms.has(Start))?),
    };
    let is_whole_message = form.map_or(is_in_body, |form| form.meaning.1) && !terms.has(Subject);
    if !is_whole_message {
        parts.retain(|part| *part != CommitPart::PrBody || terms.says("body description"));
        parts.iter_mut().filter(|part| **part == CommitPart::Message).for_each(|part| *part = CommitPart::Subject);
    } else if parts.contains(&CommitPart::PrBody) {
        parts.retain(|part| *part != CommitPart::PrTitle);
    }
    // "Feature branches start with `feat/`" says nothing of the others.
    let is_partial = terms.says("feature") || terms.has(For) && parts == [CommitPart::NewBranch] && !terms.has(Name);
    let drafts = parts.iter().filter(|_| !is_partial).map(|part| match part {
        CommitPart::Subject => draft(&format!("commit {name}"), *part, &format!("{pattern}|{BY_GIT}"), Mode::Require),
        CommitPart::Message => draft(&format!("commit {name}"), *part, &pattern, Mode::Require),
        CommitPart::NewBranch => draft("branch name", *part, &pattern, Mode::Require),
        _ => draft(&format!("pr {name}"), *part, &pattern, Mode::Require),
    });
    Some(drafts.collect::<Vec<_>>()).filter(|drafts| !drafts.is_empty())
}

/// Conventional Commits allows any type, so only a sentence that lists several narrows them.
fn commit_types(code: &[&str]) -> String {
    let listed: Vec<&str> = code
        .iter()
        .map(|code| code.trim_end_matches([':', ' ']))
        .filter(|it| it.chars().all(char::is_alphabetic))
        .collect();
    let is_list = listed.len() > 4 && listed.iter().any(|it| COMMIT_TYPES.contains(it));
    if is_list { format!("(?:{})", listed.join("|")) } else { "[A-Za-z]+".into() }
}

fn formats(code: &[&str], is_prefix: bool) -> Option<String> {
    let is_template = |code: &&str| {
        is_prefix
            || code.contains(['<', '{', '*'])
            || code.ends_with('/')
            || code.ends_with("...")
            || words(code).any(is_placeholder)
    };
    let patterns: Vec<String> =
        code.iter().map(|code| template(code.lines().next().unwrap_or(code), is_prefix)).collect();
    (!code.is_empty() && code.iter().all(is_template)).then(|| format!("^(?:{})", patterns.join("|")))
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric())
}

fn is_placeholder(word: &str) -> bool {
    let known = "type scope area component module package pkg crate subsystem description desc summary subject message title name \
        short brief topic slug ticket issue number id user username your initials branch";
    known.split_whitespace().any(|it| it.eq_ignore_ascii_case(word))
        || word.len() > 2 && word.chars().all(|c| "xXN".contains(c))
}

/// A pattern for a template such as `<type>(<scope>): <summary>` or `[PROJ-123] title`.
fn template(code: &str, is_prefix: bool) -> String {
    let is_word = |c: char| c.is_alphanumeric();
    if is_prefix && code.strip_suffix(':').is_some_and(|kind| COMMIT_TYPES.split(' ').any(|it| it == kind)) {
        return format!(r"{}(?:\([^)]*\))?!?:", code.trim_end_matches(':'));
    }
    let (mut pattern, mut rest) = (String::new(), code);
    while let Some(first) = rest.chars().next() {
        let closer = match first {
            '<' => rest.find('>'),
            '{' => rest.find('}'),
            '(' => rest.find(')').filter(|end| rest[..*end].contains("scope")),
            '[' => rest.find(']').filter(|end| rest[..*end].contains("optional")),
            _ => None,
        };
        let word = rest.find(|c| !is_word(c)).unwrap_or(rest.len());
        let (piece, after) = rest.split_at(closer.map_or(word.max(first.len_utf8()), |end| end + 1));
        let part = match first {
            '(' | '[' if closer.is_some() => r"(?:\([^)]*\))?!?".into(),
            _ if closer.is_some() || first == '*' || is_placeholder(piece) || rest.starts_with("...") => ".+".into(),
            _ if piece.chars().all(|c| c.is_ascii_digit()) => r"\d+".into(),
            _ if after.starts_with('-') && matches!(piece, "PROJ" | "ABC" | "JIRA" | "KEY") => "[A-Z][A-Z0-9]+".into(),
            // "Title of the task" is one placeholder.
            _ if is_word(first) && pattern.ends_with(".+ ") => ".+".into(),
            _ => regex::escape(piece),
        };
        // "short-description" is one placeholder.
        let joined = pattern
            .strip_suffix(r"\-")
            .or(pattern.strip_suffix(' '))
            .filter(|start| start.ends_with(".+") && part == ".+" && closer.is_none());
        pattern = joined.map_or(format!("{pattern}{part}"), String::from);
        rest = rest.strip_prefix("...").unwrap_or(after);
    }
    if code.chars().all(|c| is_word(c) || c == '-') && !is_prefix { format!("(?i:{})", literal(code)) } else { pattern }
}
