//! One rule from the chat, with what is needed to tell when the user takes it back.

use abide_core::english::Class::*;
use abide_core::english::Word;
use abide_core::{Access, Check, Enforcement, Origin, Rule, build};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Said {
    /// One act may need several checks: a dependency comes by a command or by an edit.
    pub rules: Vec<Rule>,
    /// The last prompt stated it.
    pub is_fresh: bool,
    /// The user has ordered the act for this turn.
    pub is_lifted: bool,
    /// As an instruction file would put it, with no full stop. Empty if it belongs in none.
    pub(super) sentence: String,
    /// What breaks it, where its check would say that badly.
    pub(super) breach: String,
    pub(super) verb: String,
    /// The stems by which a later prompt names it.
    pub(super) keys: Vec<String>,
    pub(super) lasts: Lasts,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Lasts {
    /// "This time".
    Turn,
    /// "Not yet", "until I say so": the first order ends it.
    Awaiting,
    #[default]
    Session,
    /// "Never", "from now on": an order lifts it only for its turn.
    Standing,
}

impl Said {
    pub(super) fn new(sentence: String, rules: Vec<Rule>) -> Self {
        Self {
            rules,
            sentence,
            ..Self::default()
        }
    }

    pub(super) fn of_check(id: &str, breach: &str, check: Check) -> Self {
        Self {
            rules: vec![build!(Rule {
                id: id.into(),
                check
            })],
            breach: breach.into(),
            ..Self::default()
        }
    }

    /// Gives the rules the user's words, and no more force than `enforce`.
    pub(super) fn stated(mut self, quote: &str, enforce: Enforcement, lasts: Lasts) -> Self {
        for rule in &mut self.rules {
            (rule.text, rule.enforce) = (quote.to_owned(), rule.enforce.min(enforce));
            (rule.gist, rule.fix, rule.proof, rule.examples) = Default::default();
            rule.source = build!(Origin {
                path: Origin::CHAT.into()
            });
        }
        (self.lasts, self.is_fresh) = (lasts, true);
        self
    }

    pub(super) fn named_by(mut self, words: &[Word]) -> Self {
        let is_telling = |word: &&Word| {
            let idle = [
                Idle,
                AroundPlace,
                Using,
                Running,
                Creating,
                Updating,
                Command,
            ];
            !idle.iter().any(|it| word.is(*it))
        };
        self.verb = words.first().map(|it| stem(&it.text)).unwrap_or_default();
        self.keys = stems(words.iter().filter(is_telling));
        if self.keys.is_empty() {
            self.keys = stems(words.last());
        }
        self
    }

    pub fn ids(&self) -> impl Iterator<Item = String> {
        self.rules.iter().map(|rule| rule.id.clone())
    }

    pub(super) fn enforce(&self) -> Enforcement {
        self.rules.first().map(|it| it.enforce).unwrap_or_default()
    }

    pub(super) fn only_advise(&mut self) {
        (self.rules.iter_mut()).for_each(|it| it.enforce = Enforcement::Advise);
        self.lasts = Lasts::Turn;
    }

    /// Whether it forbids changes to all files but those that it spares.
    pub(super) fn is_on_all_files(&self) -> bool {
        self.rules.iter().all(|rule| {
            matches!(&rule.check, Check::Path(it) if it.forbid.contains(&Access::Change))
                && rule.scope.is_empty()
                && rule.tests != Some(abide_core::TestCode::Only)
        })
    }

    /// Whether it forbids every change.
    pub(super) fn is_freeze(&self) -> bool {
        let spares = |rule: &Rule| !rule.exclude.is_empty() || rule.tests.is_some();
        self.is_on_all_files() && !self.rules.iter().any(spares)
    }

    /// Whether one takes the place of the other.
    pub fn is_same(&self, other: &Self) -> bool {
        let is_like = |(one, other): (&Rule, &Rule)| {
            (&one.check, &one.scope, one.tests) == (&other.check, &other.scope, other.tests)
        };
        self.rules.iter().zip(&other.rules).all(is_like)
    }

    /// What it does, in a sentence.
    pub fn meaning(&self) -> String {
        let Some(rule) = self.rules.first() else {
            return String::new();
        };
        let words = abide_compile::plain_words(rule);
        if self.breach.is_empty() {
            return words.replace(", anywhere.", ".");
        }
        let verb = match rule.enforce {
            Enforcement::Block => "Blocks",
            Enforcement::Ask => "Asks you about",
            _ => "Advises against",
        };
        let reach = [", in ", ", except ", ", only in ", ", outside "].map(|it| words.find(it));
        let reach = reach.into_iter().flatten().min();
        let reach = reach.filter(|_| matches!(rule.check, Check::Path(_)));
        let reach = reach.map_or(".", |at| &words[at..]);
        format!("{verb} {}{reach}", self.breach)
    }

    pub fn duration(&self) -> &'static str {
        match self.lasts {
            Lasts::Turn => "for this turn",
            _ if self.is_lifted => "from the next turn on",
            _ => "for this session",
        }
    }

    /// The sentence for an instruction file, if the rule is one to keep.
    pub fn lesson(&self) -> Option<String> {
        let is_kept = self.enforce().interrupts() && self.lasts != Lasts::Turn;
        let is_ban = !(self.rules.iter()).any(|it| matches!(it.check, Check::Evidence(_)));
        // A file holds for good, and the user does want a commit now and then.
        let is_act = (self.rules.iter())
            .any(|it| matches!(&it.check, Check::Command(check) if !check.actions.is_empty()));
        let yields = self.lasts == Lasts::Awaiting
            || self.enforce() == Enforcement::Ask
            || (is_act && self.lasts != Lasts::Standing);
        let end = if is_ban && yields {
            " unless asked"
        } else {
            ""
        };
        (is_kept && !self.sentence.is_empty()).then(|| format!("{}{end}.", self.sentence))
    }
}

/// The stem of each part of `words`.
pub(super) fn stems<'a>(words: impl IntoIterator<Item = &'a Word>) -> Vec<String> {
    let parts = words
        .into_iter()
        .flat_map(|word| word.text.split(|c: char| !c.is_alphanumeric()));
    parts.filter(|it| !it.is_empty()).map(stem).collect()
}

/// The same for "commit", "commits" and "committing".
pub(super) fn stem(word: &str) -> String {
    let without = |ending: &&str| word.strip_suffix(*ending).filter(|it| it.len() > 1);
    let short = ["ing", "ies", "ed", "es", "s", "e", "y"]
        .iter()
        .find_map(without);
    let mut letters: Vec<char> = short.unwrap_or(word).chars().collect();
    letters.dedup();
    letters.into_iter().collect()
}
