use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::check::{Mode, ModelCheck, Trigger};
use crate::language::{self, Template};
use crate::{
    Check, Enforcement, Examples, Globs, Language, Override, Proof, ProofStep, Status, generated,
    is_default, is_test_path,
};

/// One sentence of an instruction file, and how to tell that it was broken.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Rule {
    /// Unique in its rubric, in kebab-case.
    pub id: String,
    /// The user's own words, at most 600 characters.
    pub text: String,
    /// The rule in its reader's words, with the context that the quote lacks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gist: Option<String>,
    /// Where the user's words stand.
    pub source: Origin,
    /// The files that the rule is about; all of them if empty.
    #[serde(default, skip_serializing_if = "Globs::is_empty")]
    pub scope: Globs,
    /// Files that are exempt.
    #[serde(default, skip_serializing_if = "Globs::is_empty")]
    pub exclude: Globs,
    /// A regular expression that clears a match: on its lines with the comment above them, or on the command or message.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unless: Option<String>,
    /// Whether test code is exempt, or is all that the rule is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tests: Option<TestCode>,
    /// When a model or linter rule is judged. An exact check has its own moment.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub when: Option<Moment>,
    /// Only active rules run.
    #[serde(default, skip_serializing_if = "is_default")]
    pub status: Status,
    /// What breaking the rule leads to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub enforce: Enforcement,
    /// How much it matters.
    #[serde(default, skip_serializing_if = "is_default")]
    pub severity: Severity,
    /// What to do instead.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fix: Option<String>,
    /// Phrases by which the user's prompt orders the command, and so lifts the rule.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub asked: Vec<String>,
    /// How the rule is decided.
    pub check: Check,
    /// Cases that `abide rubric validate` runs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub examples: Examples,
    /// How the rule fared on the repository's history.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub calibration: Option<Calibration>,
    /// What the proof had to say; absent if it found nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proof: Option<Proof>,
    /// What the team, and then the user, has changed of it. Filled in when rules are loaded.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub overrides: Vec<Override>,
}

impl Rule {
    /// Whether the file at `path` is in the rule's scope. Test code inside a file is the judge's to tell.
    pub fn covers(&self, path: &str) -> bool {
        let covers = |path: &str| self.has_in_scope(path) && self.reaches(path);
        // Nobody knows where in an absolute path the repository begins, so each place must agree.
        if path.starts_with('/') {
            return crate::text::path_tails(path).all(covers);
        }
        covers(path)
    }

    /// Whether the scope takes in all files of `language` that could stand at `path`, and so the code of that language
    /// in a script or template there. A scope such as `*.ts` names only some files.
    #[doc(hidden)]
    pub fn covers_as(&self, path: &str, language: Language) -> bool {
        // A header that each source file needs has no place in a template.
        let is_header = matches!(&self.check, Check::Text(check) if check.mode == Mode::Require);
        let mut names = language
            .extensions()
            .iter()
            .map(|end| format!("{path}.{end}"));
        !is_header && names.all(|name| self.has_in_scope(&name)) && self.reaches(path)
    }

    /// Whether the rule is meant for templates like the one at `path`, and does not just take them in with other code.
    #[doc(hidden)]
    pub fn speaks_of(&self, template: &Template, path: &str) -> bool {
        let sources = template.languages.iter().map(|it| it.extensions()[0]);
        let mut sources = sources.map(|end| format!("{path}.{end}"));
        let mut words = self.text.split(|c: char| !c.is_alphanumeric());
        let mut shown = self.examples.fire.iter().filter_map(|it| it.path.as_ref());
        let is_named = !template.name.is_empty()
            && (words.any(|word| word.eq_ignore_ascii_case(template.name))
                || shown.any(|path| path.ends_with(template.ending)));
        is_named || !sources.any(|name| self.has_in_scope(&name))
    }

    fn has_in_scope(&self, path: &str) -> bool {
        (self.source.scope.is_empty() || self.source.scope.matches(path))
            && (self.scope.is_empty() || self.scope.matches(path))
    }

    /// Whether `path` is not exempt, by its role or by name.
    fn reaches(&self, path: &str) -> bool {
        let holds_own_tests =
            || Language::of(path).is_some_and(|language| language.facts().tests.by_attribute);
        let by_role = match self.tests {
            Some(TestCode::Skip) => !is_test_path(path),
            Some(TestCode::Only) => {
                is_test_path(path) || (holds_own_tests() && self.check.reads_content())
            }
            None => true,
        };
        by_role && !self.exclude.matches(path)
    }

    /// Narrower than the rule's scope: a rule for Python is not kept by a change to the README.
    #[doc(hidden)]
    pub fn concerns(&self, path: &str) -> bool {
        let inner = language::template(path).map_or(&[][..], |it| it.languages);
        self.concerns_with(path, inner)
    }

    /// Whether the rule could concern the file at `path` by its `#!` line.
    #[doc(hidden)]
    pub fn may_concern_script(&self, path: &str) -> bool {
        language::has_no_extension(path) && self.concerns_with(path, Language::ALL)
    }

    /// `inner` are the languages that the file may hold, whatever its extension.
    fn concerns_with(&self, path: &str, inner: &[Language]) -> bool {
        let among = |languages: &[Language]| {
            (languages.iter()).any(|language| language.owns(path) || inner.contains(language))
        };
        let covers_inner = || {
            self.check.is_exact()
                && self.check.reads_content()
                && inner.iter().any(|it| self.covers_as(path, *it))
        };
        let fits = |languages: &[Language]| {
            among(if languages.is_empty() {
                Language::ALL
            } else {
                languages
            })
        };
        (self.covers(path) || covers_inner())
            && match &self.check {
                Check::Code(check) => {
                    let by_name = !(check.calls.is_empty() && check.names.is_empty())
                        && fits(&check.languages);
                    by_name
                        || check
                            .structures
                            .iter()
                            .any(|structure| among(&structure.languages))
                }
                // What is neither source code nor prose may be a manifest.
                Check::Import(check) => {
                    fits(&check.languages) || !(among(Language::ALL) || path.ends_with(".md"))
                }
                Check::Lint(check) if check.command.is_empty() => {
                    check.linter.is_some_and(|linter| linter.reads(path))
                }
                _ => true,
            }
    }

    /// Whether the rule is on files that a generator makes, so that the generator's output may go there.
    #[doc(hidden)]
    pub fn spares_generator(&self) -> bool {
        let Check::Path(check) = &self.check else {
            return false;
        };
        let words = [Some(&self.text), self.gist.as_ref(), self.fix.as_ref()];
        let is_by_hand = || {
            words
                .into_iter()
                .flatten()
                .any(|it| generated::speaks_of_hand(it))
        };
        check.name.is_none() && check.branch.is_none() && (check.generated || is_by_hand())
    }

    /// Whether the rule guards files against the agent's hand alone, which is judged before the call.
    #[doc(hidden)]
    pub fn protects_paths(&self) -> bool {
        matches!(&self.check, Check::Path(check) if check.protects() || check.branch.is_some())
            || self.spares_generator()
    }

    /// The fix, unless the sentence says it already.
    #[doc(hidden)]
    pub fn further_fix(&self) -> Option<&str> {
        self.fix.as_deref().filter(|fix| {
            !self
                .text
                .to_lowercase()
                .contains(fix.to_lowercase().trim_end_matches('.'))
        })
    }

    /// The exact part of the rule as a rule of its own: itself, or a question's trigger.
    #[doc(hidden)]
    pub fn exact_part(&self) -> Option<Self> {
        match &self.check {
            Check::Model(check) => Some(Self {
                check: *check.trigger.clone()?,
                ..self.clone()
            }),
            check => check.is_exact().then(|| self.clone()),
        }
    }

    /// The exact check that says when a question is at stake.
    #[doc(hidden)]
    pub fn trigger(&self) -> Option<&Check> {
        match &self.check {
            Check::Model(check) => check.trigger.as_deref(),
            _ => None,
        }
    }

    /// Whether the rule is a question for a judge.
    #[doc(hidden)]
    pub fn is_question(&self) -> bool {
        matches!(self.check, Check::Model(_))
    }

    /// How narrow its scope is: the length of the longest folder or name that a glob spells out.
    #[doc(hidden)]
    pub fn narrowness(&self) -> usize {
        let globs = self.scope.as_slice().iter();
        globs
            .chain(self.source.scope.as_slice())
            .map(|glob| glob.find('*').unwrap_or(glob.len()))
            .max()
            .unwrap_or(0)
    }

    /// A hash of all that a person might change. See [`Origin::seal`].
    #[doc(hidden)]
    pub fn seal(&self) -> String {
        let reach = (
            &self.scope,
            &self.exclude,
            self.tests,
            self.when,
            &self.asked,
        );
        let force = (self.status, self.enforce, self.severity);
        let written = serde_json::to_vec(&(&self.check, reach, force, &self.fix, &self.examples));
        // Appended, so that a rule without it keeps the seal that was stored.
        let mut written = written.unwrap_or_default();
        written.extend(self.unless.iter().flat_map(|it| it.bytes()));
        crate::text::fingerprint(written)[..6].to_owned()
    }

    /// Whether the rule is still as its reader left it, so that a later reading may take its place.
    #[doc(hidden)]
    pub fn is_untouched(&self) -> bool {
        self.source.reader.is_some()
            && self
                .source
                .seal
                .as_ref()
                .is_none_or(|seal| *seal == self.seal())
    }

    /// Whether the rule is judged at `moment`. The end of a turn judges the edit rules again, on the whole turn.
    pub fn runs_at(&self, moment: Moment) -> bool {
        let own = match &self.check {
            Check::Deferred(_) | Check::Unenforceable(_) => return false,
            Check::Model(ModelCheck {
                trigger: Some(trigger),
                ..
            }) => match &**trigger {
                // Reading leaves no change to be judged afterwards.
                Check::Path(check) if moment == Moment::Call => {
                    return check.forbids_reading();
                }
                Check::Command(_) | Check::Commit(_) => Moment::Call,
                Check::Together(_) => Moment::Turn,
                _ => Moment::Edit,
            },
            Check::Path(_) if moment == Moment::Call => return true,
            // To ask first is to ask before the package manager runs.
            Check::Import(check) if moment == Moment::Call => {
                return check.any_dependency && self.enforce == Enforcement::Ask;
            }
            Check::Command(_) | Check::Commit(_) => Moment::Call,
            Check::Together(_) | Check::Reply(_) | Check::Confidence(_) => Moment::Turn,
            // A subagent's report is judged when it stops, whenever its pass is needed.
            Check::Evidence(check) if moment == Moment::Turn => {
                return check.before.is_empty() || check.agent.is_some();
            }
            Check::Evidence(check) => return moment == Moment::Call && !check.before.is_empty(),
            Check::Output(_) => Moment::Result,
            Check::Remind(check) => match check.on {
                Trigger::Prompt | Trigger::Opening => Moment::Prompt,
                Trigger::Command | Trigger::FirstEdit => Moment::Call,
                Trigger::Create => Moment::Edit,
                Trigger::LastEdit => Moment::Turn,
            },
            _ => self.when.unwrap_or(Moment::Edit),
        };
        own == moment || (own == Moment::Edit && moment == Moment::Turn)
    }

    /// Makes the rule advise because it failed `step`, and remembers the force that it was to have.
    #[doc(hidden)]
    pub fn demote(&mut self, step: ProofStep, cause: impl Into<String>) {
        let earlier = self.proof.take().unwrap_or_default();
        let wanted = if earlier.failed.is_some() {
            earlier.wanted
        } else {
            self.enforce
        };
        self.proof = Some(Proof {
            failed: Some(step),
            cause: cause.into(),
            wanted,
            ..earlier
        });
        if self.enforce.interrupts() {
            self.enforce = Enforcement::Advise;
        }
    }

    /// Whether the rule failed `step`, whatever its force is now.
    #[doc(hidden)]
    pub fn failed(&self, step: ProofStep) -> bool {
        self.proof
            .as_ref()
            .is_some_and(|proof| proof.failed == Some(step))
    }

    /// The step of the proof that keeps the rule from blocking, and the cause.
    #[doc(hidden)]
    pub fn failure(&self) -> Option<(ProofStep, &str)> {
        let proof = self.proof.as_ref().filter(|_| !self.enforce.interrupts())?;
        Some((proof.failed?, &proof.cause))
    }
}

/// Whether `name` can stand in an id.
pub(crate) fn is_id(name: &str) -> bool {
    !name.is_empty() && (name.chars()).all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_')
}

/// Where a rule is written.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Origin {
    /// Relative to the repository, or starting with `~/`, or with a shared rubric's name and a colon.
    pub path: String,
    /// The name of the shared rubric that the rule comes from. Filled in when rules are loaded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shared: Option<String>,
    /// The line on which the sentence starts, from 1. With `passages` it is not stored, but found when rules are loaded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// The digests of the passages that the rule rests on, the quoted one first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub passages: Vec<String>,
    /// Who made the rule; absent for a person.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reader: Option<ReadBy>,
    /// A hash of the rule as its reader left it. Once it no longer fits, the rule counts as a person's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seal: Option<String>,
    /// For the offline patterns: a hash of the sentence with the text that gives it meaning.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
    /// The part of the repository that the file speaks for. Filled in from the rubric's `sources` when rules are loaded.
    #[serde(default, skip_serializing_if = "Globs::is_empty")]
    pub scope: Globs,
    /// For a question: its passage, with the headings and lead-in above it and the samples below it. Filled in when
    /// rules are loaded and there is a judge to show it to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub context: Option<String>,
}

/// Who turned a passage into a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ReadBy {
    /// Abide's own patterns for English sentences.
    Offline,
    /// A language model.
    Model,
}

impl Origin {
    /// The `path` of a rule that the user has said in a session.
    #[doc(hidden)]
    pub const CHAT: &str = "the chat";

    /// How the id of a rule from the chat starts, which is all that the log knows of it.
    #[doc(hidden)]
    pub const CHAT_PREFIX: &str = "chat-";

    /// Whether the user has said the rule in a session, and no file holds it.
    #[doc(hidden)]
    pub fn is_chat(&self) -> bool {
        self.path == Self::CHAT
    }

    /// Whether the file is the user's own, and no part of the repository.
    #[doc(hidden)]
    pub fn is_personal(&self) -> bool {
        self.path.starts_with(['~', '/']) || self.path.starts_with("../")
    }
}

impl std::fmt::Display for Origin {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}", crate::text::printable(&self.path))?;
        self.line.map_or(Ok(()), |line| write!(out, " line {line}"))
    }
}

/// A point in the agent's work at which rules are judged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Moment {
    /// The session starts.
    Session,
    /// The user's words have arrived.
    Prompt,
    /// A tool is about to run.
    Call,
    /// Files have changed.
    #[default]
    Edit,
    /// A command has run.
    Result,
    /// The agent wants to stop.
    Turn,
}

/// How a rule treats test code: test files by name and folder, and Rust's `#[cfg(test)]` and `#[test]` items.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum TestCode {
    /// Test code is exempt.
    Skip,
    /// Only test code is judged.
    Only,
}

/// How much a rule matters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// A matter of style.
    Minor,
    /// The usual.
    #[default]
    Major,
    /// The agent may not object to it.
    Critical,
}

/// How a rule fared on hunks of the repository's history.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Calibration {
    /// When it was measured, in RFC 3339.
    pub at: String,
    /// How many hunks were judged.
    pub hunks: usize,
    /// The median probability.
    pub median: f64,
    /// The lowest.
    pub min: f64,
    /// The highest.
    pub max: f64,
    /// On how many hunks the rule fired.
    pub fired: usize,
    /// `decisive`, `weak`, `noisy` or `skipped`.
    pub verdict: String,
}
