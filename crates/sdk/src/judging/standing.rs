//! What each rule really does on this machine, for every figure that a user is shown.

use abide_core::text::count;
use abide_core::{Check, Enforcement, Moment, Rule, Status};

use crate::Engine;

/// What a rule does when it is broken, or why it does nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// The agent is refused, sent back or held once.
    Blocks,
    /// The user is asked.
    Asks,
    /// The agent is shown the rule.
    Advises,
    /// Only the user is told.
    Notes,
    /// It is a question, and no model is set up.
    NeedsJudge,
    /// Its linter is not trusted.
    NeedsTrust,
    /// No hook can see it.
    Unchecked,
    /// It is switched off.
    Off,
}

impl Standing {
    /// Whether the rule is checked.
    pub fn runs(self) -> bool {
        self <= Self::Notes
    }

    /// "blocks", "is off".
    pub fn name(self) -> &'static str {
        self.names().1
    }

    /// "3 block", "1 asks".
    fn counted(self, number: usize) -> String {
        let (many, one) = self.names();
        format!("{number} {}", if number == 1 { one } else { many })
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Blocks => ("block", "blocks"),
            Self::Asks => ("ask", "asks"),
            Self::Advises => ("advise", "advises"),
            Self::Notes => ("only tell you", "only tells you"),
            Self::NeedsJudge => ("need a judge", "needs a judge"),
            Self::NeedsTrust => ("need `abide trust`", "needs `abide trust`"),
            Self::Unchecked => ("cannot be checked", "cannot be checked"),
            Self::Off => ("are off", "is off"),
        }
    }

    /// "45 rules. 5 run: 3 block, 2 advise. 40 do not: 30 need a judge, 10 cannot be checked."
    pub fn totals(all: &[Self]) -> String {
        format!("{}.{}", count(all.len(), "rule"), Self::by_kind(all))
    }

    /// The sentences of [`Self::totals`] after the first, each with a space before it.
    pub(crate) fn by_kind(all: &[Self]) -> String {
        let mut all = all.to_vec();
        all.sort();
        let (running, idle) = all.split_at(all.partition_point(|it| it.runs()));
        let part = |some: &[Self], many: &str, one: &str| {
            let kinds: Vec<String> = some
                .chunk_by(|a, b| a == b)
                .map(|it| it[0].counted(it.len()))
                .collect();
            let verb = if some.len() == 1 { one } else { many };
            if some.is_empty() {
                String::new()
            } else {
                format!(" {} {verb}: {}.", some.len(), kinds.join(", "))
            }
        };
        let idle = if running.is_empty() {
            part(idle, "do not run", "does not run")
        } else {
            part(idle, "do not", "does not")
        };
        part(running, "run", "runs") + &idle
    }
}

impl Engine {
    /// The standing of each of `rules`.
    #[doc(hidden)]
    pub fn standings(&self, rules: &[Rule]) -> Vec<Standing> {
        let has_judge = std::cell::LazyCell::new(|| self.has_judge());
        let is_slow = std::cell::LazyCell::new(|| self.has_slow_judge());
        let standing = |rule: &Rule| match (&rule.check, rule.enforce) {
            _ if rule.status != Status::Active => Standing::Off,
            (Check::Deferred(_) | Check::Unenforceable(_), _) => Standing::Unchecked,
            (Check::Lint(check), _) if !check.runs() || cfg!(not(feature = "linter")) => {
                Standing::Unchecked
            }
            #[cfg(feature = "linter")]
            (Check::Lint(_), _) if !self.may_lint(rule) => Standing::NeedsTrust,
            (Check::Model(_), _) if !*has_judge && rule.trigger().is_none() => Standing::NeedsJudge,
            (Check::Model(_), _) if !*has_judge => Standing::Advises,
            (Check::Model(_), _) if !rule.runs_at(Moment::Turn) && *is_slow => Standing::Advises,
            (_, Enforcement::Block) => Standing::Blocks,
            (_, Enforcement::Ask) => Standing::Asks,
            (_, Enforcement::Advise) => Standing::Advises,
            _ => Standing::Notes,
        };
        rules.iter().map(standing).collect()
    }
}
