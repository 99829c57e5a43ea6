//! `abide rule`.

use abide::{Check, Enforcement, Error, plain_words};
use abide_core::text::printable;

use super::layers::STORED_LAYERS;
use crate::environment;
use crate::status::Status;

#[derive(clap::Subcommand)]
pub enum Rule {
    /// Set what breaking a rule leads to, whatever its proof said
    Force {
        /// The rule's id
        rule: String,
        force: Force,
    },
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Force {
    /// The agent is refused or sent back
    Block,
    /// You are asked
    Ask,
    /// The agent is shown the rule, and goes on
    Advise,
}

impl Rule {
    pub fn run(self) -> anyhow::Result<Status> {
        let Self::Force { rule: id, force } = self;
        let engine = environment::engine()?;
        // An id that two layers share has a number in the later one.
        let shown = engine
            .rules()
            .into_iter()
            .find(|rule| rule.id == id)
            .ok_or_else(|| Error::UnknownRule(id.clone()))?;
        if let Check::Deferred(why) | Check::Unenforceable(why) = &shown.check {
            anyhow::bail!("rule \"{id}\" has no check: {}", why.reason);
        }
        let is_it = |rule: &&mut abide::Rule| {
            id.starts_with(&rule.id)
                && (
                    &rule.source.path,
                    rule.source.line,
                    &rule.check,
                    &rule.scope,
                ) == (
                    &shown.source.path,
                    shown.source.line,
                    &shown.check,
                    &shown.scope,
                )
        };
        for layer in STORED_LAYERS {
            let mut compiled = engine.compile(layer)?;
            let Some(rule) = compiled.rubric.rules.iter_mut().find(is_it) else {
                continue;
            };
            rule.enforce = match force {
                Force::Block => Enforcement::Block,
                Force::Ask => Enforcement::Ask,
                Force::Advise => Enforcement::Advise,
            };
            let words = plain_words(rule);
            compiled.save()?;
            say!(
                "{}: {words}\nThat is stored in {}.",
                printable(&id),
                printable(&compiled.path.to_string_lossy())
            );
            return Ok(Status::Clean);
        }
        Err(Error::UnknownRule(id).into())
    }
}
