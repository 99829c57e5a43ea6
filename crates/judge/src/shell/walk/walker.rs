//! The state of one line's walk, and the limits on it.

use std::collections::HashMap;
use std::rc::Rc;

use abide_core::build;
use abide_core::shell::{Dialect, ShellLine, Word};

use crate::shell::limits::{MAX_DEPTH, MAX_EXPANDED};

pub(super) struct Walker<'a> {
    pub line: ShellLine,
    pub wrappers: &'a [String],
    pub shell: Shell,
    pub depth: usize,
    expanded: usize,
}

/// What a subshell inherits and cannot hand back.
#[derive(Clone, Default)]
pub(super) struct Shell {
    pub dialect: Dialect,
    pub folder: Rc<str>,
    pub previous_folder: Option<Rc<str>>,
    /// The variables whose values the line gives.
    pub variables: Rc<HashMap<String, Word>>,
    pub exported: Rc<Vec<(String, Word)>>,
    pub errexit: bool,
    pub pipefail: bool,
    /// An `exit 0` may have run, so that success says nothing about what follows it.
    pub may_have_left: bool,
}

/// Where a statement stands.
#[derive(Clone, Default)]
pub(super) struct Context {
    pub after: Vec<usize>,
    pub fed_by: Vec<usize>,
    pub stdin: Option<Rc<Word>>,
    pub wrapper: Option<usize>,
    pub background: bool,
    pub elsewhere: bool,
    /// Its status is tested, which turns `set -e` off.
    pub tested: bool,
    /// It may run any number of times, or not at all.
    pub branched: bool,
    pub in_loop: bool,
    pub substituted: bool,
}

/// What is known once a statement has run.
#[derive(Default)]
pub(super) struct Outcome {
    /// The commands that succeeded if it did.
    pub ensures: Vec<usize>,
    /// The commands that succeeded if the shell goes on at all.
    pub survived: Vec<usize>,
    /// It never succeeds.
    pub fails: bool,
    /// It ends the shell.
    pub exits: bool,
    /// It exits with the status in this variable; `?` is that of the statement before it.
    pub exits_with: Option<String>,
    /// It keeps the status of the statement before it in this variable: `status=$?`.
    pub saves_status: Option<String>,
    /// What it prints, if the line spells that out.
    pub output: Option<Rc<Word>>,
}

impl<'a> Walker<'a> {
    pub fn new(text: &str, dialect: Dialect, wrappers: &'a [String]) -> Self {
        let line = build!(ShellLine {
            text: text.to_owned(),
            dialect
        });
        Self {
            line,
            wrappers,
            shell: Shell {
                dialect,
                ..Shell::default()
            },
            depth: 0,
            expanded: 0,
        }
    }

    pub fn give_up(&mut self, why: impl Into<String>) {
        self.line.unread.get_or_insert_with(|| why.into());
    }

    /// Accounts for text that is about to be copied. False once there has been too much.
    pub fn spend(&mut self, bytes: usize) -> bool {
        self.expanded += bytes;
        if self.expanded > MAX_EXPANDED {
            self.give_up(format!(
                "it expands to more than {} MiB",
                MAX_EXPANDED >> 20
            ));
        }
        self.is_within_budget()
    }

    pub fn is_within_budget(&self) -> bool {
        self.expanded <= MAX_EXPANDED
    }

    pub fn nested(&mut self, walk: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        if self.depth >= MAX_DEPTH {
            self.give_up(format!("it nests deeper than {MAX_DEPTH} levels"));
            return Outcome::default();
        }
        self.depth += 1;
        let outcome = walk(self);
        self.depth -= 1;
        outcome
    }

    pub fn subshell(&mut self, walk: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let outer = self.shell.clone();
        let Outcome {
            ensures,
            fails,
            output,
            ..
        } = walk(self);
        self.shell = outer;
        Outcome {
            ensures,
            fails,
            output,
            ..Outcome::default()
        }
    }
}
