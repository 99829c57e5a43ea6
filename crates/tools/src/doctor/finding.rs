//! What the doctor reports.

use abide::Rule;
use serde::Serialize;

/// The subject of what is found about single rules.
pub(super) const HEALTH: &str = "health";

/// One thing that was looked at.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    /// A host's name, or `state`, `git`, `rules`, `health`, `approvals`, `model` or `linters`.
    pub subject: &'static str,
    /// How it stands.
    pub health: Health,
    /// What was found.
    pub text: String,
    /// What to run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<String>,
    /// For what is wrong with one rule.
    #[serde(flatten)]
    pub case: Option<Case>,
}

/// The rule that a finding is about.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Case {
    /// What is wrong with it.
    pub kind: Ailment,
    /// Its id.
    pub rule_id: String,
    /// Its instruction file.
    pub file: String,
    /// Its line there.
    pub line: Option<usize>,
}

/// What can be wrong with a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ailment {
    /// It names a file or folder that is gone.
    MissingPath,
    /// It names a script or tool that is gone.
    MissingCommand,
    /// It cannot be kept together with another.
    Contradiction,
    /// It is overruled more often than it is kept.
    Overruled,
    /// A linter enforces it too. That does no harm, so it is only a note.
    Linted,
}

/// How a thing stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    /// It works.
    Good,
    /// It is not in use, which may be as wanted.
    Note,
    /// It keeps rules from holding.
    Problem,
}

impl Finding {
    pub(super) fn good(subject: &'static str, text: impl Into<String>) -> Self {
        Self {
            subject,
            health: Health::Good,
            text: text.into(),
            fix: None,
            case: None,
        }
    }

    pub(super) fn note(subject: &'static str, text: impl Into<String>) -> Self {
        Self {
            health: Health::Note,
            ..Self::good(subject, text)
        }
    }

    pub(super) fn problem(
        subject: &'static str,
        text: impl Into<String>,
        fix: impl Into<String>,
    ) -> Self {
        Self {
            health: Health::Problem,
            ..Self::good(subject, text).with_fix(fix)
        }
    }

    /// `text` follows the rule's place and name.
    pub(super) fn of_rule(kind: Ailment, rule: &Rule, text: &str, fix: String) -> Self {
        let (rule_id, file, line) = (rule.id.clone(), rule.source.path.clone(), rule.source.line);
        let place = line.map_or_else(|| file.clone(), |line| format!("{file}:{line}"));
        let found = Self::problem(HEALTH, format!("{place}: \"{rule_id}\" {text}"), fix);
        Self {
            health: if kind == Ailment::Linted {
                Health::Note
            } else {
                Health::Problem
            },
            case: Some(Case {
                kind,
                rule_id,
                file,
                line,
            }),
            ..found
        }
    }

    pub(super) fn with_fix(self, fix: impl Into<String>) -> Self {
        Self {
            fix: Some(fix.into()),
            ..self
        }
    }
}
