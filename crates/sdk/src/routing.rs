//! Which linters a repository uses, for the rules that were just compiled.

use std::collections::HashSet;
use std::path::Path;

use abide_core::check::Linter;
use abide_core::{Rubric, Rule};

use crate::workspace::read_bytes;

/// Routes the rules that are not in `stored`: what is there, a person or their agent may have chosen.
pub(crate) fn route(root: &Path, rubric: &mut Rubric, stored: Option<&Rubric>) {
    let known: HashSet<&str> = stored.iter().flat_map(|stored| &stored.rules).map(|rule| rule.text.as_str()).collect();
    let is_new = |rule: &Rule| !known.contains(rule.text.as_str());
    for rules in rubric.rules.chunk_by_mut(|a, b| a.source.path == b.source.path).filter(|it| it.iter().any(is_new)) {
        let source = root.join(&rules[0].source.path);
        let folders = || source.ancestors().skip(1).take_while(|folder| folder.starts_with(root));
        let mut used = vec![Linter::Ruff, Linter::Eslint, Linter::Clippy];
        used.retain(|linter| folders().any(|folder| uses(folder, *linter)));
        for rule in rules.iter_mut().filter(|rule| !used.is_empty() && is_new(rule)) {
            abide_compile::route(rule, |linter| used.contains(&linter));
        }
    }
}

fn uses(folder: &Path, linter: Linter) -> bool {
    linter.settings_files().iter().any(|name| match read_bytes(&folder.join(name)) {
        Ok(Some(bytes)) => *name != "pyproject.toml" || String::from_utf8_lossy(&bytes).contains("[tool.ruff"),
        _ => false,
    })
}
