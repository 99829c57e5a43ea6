//! What a verdict needs the user's word for, and whether a statement is about that.

use abide_core::check::NamedAction;
use abide_core::english::{self, Class};
use abide_core::{Check, Enforcement, Rule, Verdict};
use abide_judge::Deed;
use abide_judge::programs::{Wording, wordings};

use super::answer::Question;
use super::foreign::{self, Finding, Phrase, Source};
use super::literal;
use super::naming::{By, Naming, is_own_word, namings};
use super::objects::Target;
use super::order::Order;
use super::statement::{Stance, Statement};
use super::turn::Mark;

/// A verdict that the user's word may lift.
pub(crate) struct Request<'a> {
    pub rule: &'a Rule,
    pub verdict: &'a Verdict,
    /// The named actions that its command does.
    pub deeds: &'a [Deed],
    /// The commands that the user quotes, and that cover it.
    pub quoted: &'a [&'a str],
}

/// A named action, with its objects in lower case.
pub(super) type Act = (NamedAction, Vec<String>);

pub(super) fn wording(action: NamedAction) -> Option<&'static Wording> {
    wordings().find(|it| it.0 == action).map(|it| it.1)
}

impl Request<'_> {
    /// Only a rule that asks first is met by more than a plain order in the present prompt.
    pub(super) fn asks_first(&self) -> bool {
        self.rule.enforce == Enforcement::Ask
    }

    /// The ways to order the command, each by all of its actions. A script is ordered by its name, or step by step.
    pub(super) fn acts(&self) -> Vec<Vec<Act>> {
        let detail = self.verdict.detail.as_deref().unwrap_or_default();
        let is_rules = |deed: &&Deed| match &self.rule.check {
            Check::Command(check) if check.actions.contains(&deed.action) => true,
            // "Commit it" is no order for `git commit --no-verify`.
            Check::Command(_) if self.asks_first() => {
                let length = |pattern: &str| pattern.split(' ').filter(|it| *it != "*").count();
                length(detail) <= length(&deed.pattern) || deed.action == NamedAction::DeleteFiles
            }
            Check::Import(_) => deed.action == NamedAction::AddDependency,
            _ => false,
        };
        let destroys = |deed: &Deed| wording(deed.action).is_some_and(|it| it.destroys);
        let own: Vec<&Deed> = self.deeds.iter().filter(is_rules).collect();
        let is_grave = match &self.rule.check {
            Check::Command(check) if !check.actions.is_empty() => own.iter().any(|it| destroys(it)),
            _ => own.iter().all(|it| destroys(it)),
        };
        if !own.is_empty() {
            let act = |deed: &Deed| {
                (
                    deed.action,
                    deed.objects.iter().map(|it| it.to_lowercase()).collect(),
                )
            };
            let enough = self
                .deeds
                .iter()
                .filter(|it| !it.is_in_script && (destroys(it) || !is_grave));
            let steps: Vec<Act> = own
                .iter()
                .filter(|it| it.is_in_script)
                .map(|it| act(it))
                .collect();
            let steps = Some(steps).filter(|it| !it.is_empty());
            return enough.map(|it| vec![act(it)]).chain(steps).collect();
        }
        let command = self.verdict.excerpt.as_deref().unwrap_or_default();
        let is_by_name = self.asks_first() || self.rule.source.is_chat();
        match &self.rule.check {
            // The verdict is on a manifest, and names the package.
            Check::Import(check) if check.any_dependency && is_by_name => Vec::from_iter(
                detail
                    .split('`')
                    .nth(1)
                    .map(|name| vec![(NamedAction::AddDependency, vec![name.to_lowercase()])]),
            ),
            Check::Command(_) if self.asks_first() => {
                let is_step = |it: &Wording| {
                    it.steps
                        .lines()
                        .any(|step| step.starts_with(detail) && command.starts_with(step))
                };
                wordings()
                    .filter(|it| is_step(it.1))
                    .map(|it| vec![(it.0, Vec::new())])
                    .collect()
            }
            _ => Vec::new(),
        }
    }
}

/// One thing for which a request needs consent.
pub(super) struct Aim<'a> {
    pub request: &'a Request<'a>,
    /// Absent if the rule is about no named action.
    pub target: Option<Target<'a>>,
    /// The target is not the command's own action, but one that needs it.
    pub is_implied: bool,
}

impl Aim<'_> {
    fn wording(&self) -> Option<&'static Wording> {
        wording(self.target?.action)
    }

    pub fn is_in(&self, statement: &Statement) -> bool {
        self.is_named_in(statement)
            || (!self.is_implied
                && statement
                    .order
                    .as_ref()
                    .is_some_and(|it| self.is_spelled_in(statement, it)))
    }

    fn is_named_in(&self, statement: &Statement) -> bool {
        let (Some(target), Some(wording)) = (self.target, self.wording()) else {
            return false;
        };
        let is_figurative = |verb: &str, naming: &Naming| {
            let mut order = Order::of_words(naming.rest, "");
            order.words.insert(0, verb.to_owned());
            order.is_figurative(target.command)
        };
        let counts = |naming: &Naming| match naming.by {
            By::Verb if is_figurative(naming.verb, naming) => false,
            By::Loosely if !self.request.asks_first() => false,
            _ => target.is_meant(statement, naming),
        };
        // "Get this committed", "finish by pushing".
        let is_roundabout = |order: &Order| {
            let verb = wording.verbs.split(',').next().unwrap_or_default();
            let is_first = order.parts().iter().take(2).any(|it| *it == verb);
            !verb.is_empty()
                && !is_first
                && !order.starts_with(Class::Make)
                && !order.starts_with(Class::Run)
                && order.asks_for(verb)
        };
        // "Delete the notes except plan.md."
        let is_left_out = statement.stance == Stance::Forbids
            && target.needs_object()
            && statement
                .words
                .iter()
                .find(|it| !it.is(Class::Idle))
                .is_some_and(|it| target.is_named_by(&it.text));
        is_left_out
            || namings(statement, wording).iter().any(counts)
            || statement.order.as_ref().is_some_and(is_roundabout)
    }

    fn is_spelled_in(&self, statement: &Statement, order: &Order) -> bool {
        let Request {
            rule,
            verdict,
            quoted,
            ..
        } = self.request;
        let command = verdict.excerpt.as_deref().unwrap_or_default();
        let is_ban = statement.stance == Stance::Forbids;
        let is_quoted = |span: &str| {
            let adds_it = self.target.is_some_and(|it| {
                verdict.file.is_some() && span.split(' ').skip(2).any(|word| it.is_named_by(word))
            });
            quoted.contains(&span)
                || adds_it
                || (is_ban && format!("{command} ").starts_with(&format!("{span} ")))
        };
        if order.commands().any(is_quoted) {
            return true;
        }
        let lower = command.to_lowercase();
        let takes_object = self.request.asks_first() && !order.is_figurative(&lower);
        let uses_phrase = self
            .phrases()
            .iter()
            .any(|it| it.source == Source::Rule && order.echoes(it.text, takes_object));
        let is_on_command = matches!(rule.check, Check::Command(_) | Check::Commit(_));
        match self.target {
            // A ban with a thing of its own in it, such as "don't touch a.ts", is no ban of the whole command.
            None if is_ban => false,
            _ if uses_phrase && !is_ban && self.has_object(&order.words.join(" ")) => true,
            None if is_on_command => literal::says_to_run(order, rule, verdict),
            Some(_) if verdict.file.is_none() => !is_ban && literal::spells_out(order, verdict),
            _ => {
                !is_ban
                    && !is_on_command
                    && self.request.asks_first()
                    && literal::mentions(order, verdict)
            }
        }
    }

    /// Whether `text` names the file or package, where an order must.
    fn has_object(&self, text: &str) -> bool {
        let mut words = text.split(|c: char| !c.is_ascii_alphanumeric() && !"@/-_.*".contains(c));
        self.target.is_none_or(|it| {
            !it.needs_object() || words.any(|word| it.is_named_by(word.trim_end_matches('.')))
        })
    }

    /// The rule's phrases, but for those of its other actions, and the action's own.
    fn phrases(&self) -> Vec<Phrase<'_>> {
        let asked = self
            .request
            .rule
            .asked
            .iter()
            .map(String::as_str)
            .filter(|_| !self.is_implied);
        let Some(own) = self.wording() else {
            return asked
                .map(|text| Phrase {
                    text,
                    source: Source::Rule,
                })
                .collect();
        };
        let is_plain_english = |text: &str| wordings().any(|it| is_own_word(it.1, text));
        let is_own =
            |text: &&str| is_about(own, text) || !wordings().any(|it| is_about(it.1, text));
        let asked = asked.filter(|text| !is_plain_english(text)).filter(is_own);
        let list = |list: &'static str, source| {
            list.split(',')
                .filter(|it| !it.is_empty())
                .map(move |text| Phrase { text, source })
        };
        let asked = asked.map(|text| Phrase {
            text,
            source: Source::Rule,
        });
        asked
            .chain(list(own.foreign, Source::Table))
            .chain(list(own.nouns, Source::English))
            .collect()
    }

    /// What the clauses of `text` that are not English say of it.
    pub fn foreign<'t>(&self, text: &'t str) -> Vec<Finding<'t>> {
        let mut found = foreign::findings(text, &self.phrases());
        found.retain(|it| self.has_object(it.clause));
        found
    }

    /// Whether a yes to `question` is for it, after a turn in which the rules have `held` these back.
    pub fn is_asked_about(&self, question: &Question, held: &[Mark]) -> bool {
        let verdict = self.request.verdict;
        let command = verdict
            .excerpt
            .as_deref()
            .unwrap_or_default()
            .to_lowercase();
        let is_quoted = || {
            let mut spans = question.text.split('`').skip(1).step_by(2);
            // The verdict quotes a command without its launcher.
            let has_it = |span: &str| {
                let mut ends = std::iter::successors(Some(span), |it| Some(it.split_once(' ')?.1));
                ends.any(|it| {
                    it.contains(' ') && format!("{command} ").starts_with(&format!("{it} "))
                })
            };
            !self.is_implied && spans.any(has_it)
        };
        let is_in_other_language = || {
            let is_named = self
                .phrases()
                .iter()
                .any(|it| question.text.contains(it.text));
            foreign::is_foreign(&question.text)
                && !foreign::is_english(&question.text)
                && is_named
                && self.has_object(&question.text)
        };
        let was_held = held.iter().any(|it| {
            it.is_like(verdict)
                && self.has_object(
                    &format!("{} {}", it.excerpt, it.file.as_deref().unwrap_or_default())
                        .to_lowercase(),
                )
        });
        let is_mentioned = || {
            let own = command
                .split('"')
                .next()
                .unwrap_or_default()
                .split(' ')
                .skip(1);
            let mut own = own.chain(verdict.file.as_deref()).filter(|it| it.len() > 3);
            !self.target.is_some_and(|it| it.needs_object())
                && own.any(|word| question.text.contains(word))
        };
        question.offers.iter().any(|it| self.is_in(it))
            || is_quoted()
            || is_in_other_language()
            || (!self.is_implied
                && !question.is_picked
                && was_held
                && (question.is_bare || is_mentioned()))
    }
}

/// Whether a rule's `phrase` is one for this action, to judge by its words in any language.
fn is_about(wording: &'static Wording, phrase: &str) -> bool {
    let stems = [wording.nouns, wording.foreign]
        .into_iter()
        .flat_map(|it| it.split(','));
    let has = |stem: &str| {
        if stem.len() > 3 {
            phrase.contains(stem)
        } else {
            phrase.split(' ').any(|it| it == stem)
        }
    };
    let statement = Statement::new(Stance::Grants, &english::words(phrase), phrase);
    stems.filter(|it| !it.is_empty()).any(has) || names_action(&statement, wording)
}

pub(super) fn names_action(statement: &Statement, wording: &'static Wording) -> bool {
    namings(statement, wording)
        .iter()
        .any(|it| !matches!(it.by, By::Object))
}
