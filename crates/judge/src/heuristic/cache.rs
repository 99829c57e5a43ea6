//! Compiled patterns, kept so that a run over many files compiles each once.

use std::collections::HashMap;
use std::error::Error;
use std::sync::{Arc, Mutex, PoisonError};

use abide_core::check::Structure;
use ast_grep_config::{DeserializeEnv, RuleCore, SerializableRuleCore};

use super::pattern::Pattern;
use crate::syntax::{Grammar, Parsed};

/// A long-lived engine whose rules keep changing starts afresh at this many entries.
const MAX_ENTRIES: usize = 10_000;

type Shelf<T> = Mutex<HashMap<String, Result<Arc<T>, String>>>;

/// Patterns by their text.
#[derive(Default)]
pub(crate) struct Cache {
    patterns: Shelf<Pattern>,
    structures: Shelf<RuleCore>,
    /// An edit is searched once for the triggers of questions, and again for the checks.
    tree: Mutex<Option<(String, Parsed)>>,
}

impl Cache {
    pub(super) fn pattern(&self, text: &str) -> Result<Arc<Pattern>, String> {
        fetch(&self.patterns, text, || Pattern::new(text))
    }

    pub(crate) fn matches(&self, pattern: &str, text: &str) -> Result<bool, String> {
        self.pattern(pattern)?.is_match(text)
    }

    /// The tree that was parsed last, if it is of the file at `path`.
    pub(super) fn take_tree(&self, path: &str) -> Option<Parsed> {
        let mut last = self.tree.lock().unwrap_or_else(PoisonError::into_inner);
        Some(last.take_if(|(own, _)| own == path)?.1)
    }

    pub(super) fn keep_tree(&self, path: &str, tree: Parsed) {
        let mut last = self.tree.lock().unwrap_or_else(PoisonError::into_inner);
        let _outdated = last.replace((path.to_owned(), tree));
        drop(last);
    }

    pub(super) fn structure(
        &self,
        structure: &Structure,
        grammar: Grammar,
    ) -> Result<Arc<RuleCore>, String> {
        let constraints = structure.constraints.as_ref().unwrap_or_default();
        let key = format!("{} {} {constraints}", grammar.dialect, structure.rule);
        fetch(&self.structures, &key, || compile(structure, grammar))
    }
}

fn fetch<T>(
    shelf: &Shelf<T>,
    key: &str,
    compile: impl FnOnce() -> Result<T, String>,
) -> Result<Arc<T>, String> {
    let mut shelf = shelf.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = shelf.get(key) {
        return known.clone();
    }
    if shelf.len() == MAX_ENTRIES {
        shelf.clear();
    }
    shelf
        .entry(key.to_owned())
        .or_insert(compile().map(Arc::new))
        .clone()
}

/// Compiles an ast-grep rule. The error is for whoever wrote it.
fn compile(structure: &Structure, grammar: Grammar) -> Result<RuleCore, String> {
    let describe = |error: &(dyn Error + 'static)| {
        let causes = std::iter::successors(Some(error), |error| (*error).source());
        let causes: Vec<String> = causes
            .map(|cause| cause.to_string().trim_end_matches('.').to_owned())
            .collect();
        format!(
            "structure {} is not valid for {:?}: {}",
            structure.rule,
            grammar.language,
            causes.join(": ")
        )
    };
    let written =
        serde_json::json!({ "rule": structure.rule, "constraints": structure.constraints });
    let core: SerializableRuleCore =
        serde_json::from_value(written).map_err(|error| describe(&error))?;
    core.get_matcher(DeserializeEnv::new(grammar.dialect))
        .map_err(|error| describe(&error))
}
