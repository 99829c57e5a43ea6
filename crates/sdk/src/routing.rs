//! Which linters a repository uses, for the rules that were just compiled.

use std::collections::HashSet;
use std::path::Path;

use abide_core::Rubric;
use abide_core::check::Linter;

use crate::workspace::read_bytes;

/// Routes the rules that are not in `stored`: what is there, a person or their agent may have chosen.
pub(crate) fn route(root: &Path, rubric: &mut Rubric, stored: Option<&Rubric>) {
    let known: HashSet<&str> = stored.iter().flat_map(|stored| &stored.rules).map(|rule| rule.text.as_str()).collect();
    for rule in rubric.rules.iter_mut().filter(|rule| !known.contains(rule.text.as_str())) {
        let source = root.join(&rule.source.path);
        let folders = || source.ancestors().skip(1).take_while(|folder| folder.starts_with(root));
        abide_compile::route(rule, |linter| folders().any(|folder| uses(folder, linter)));
    }
}

fn uses(folder: &Path, linter: Linter) -> bool {
    linter.settings_files().iter().any(|name| match read_bytes(&folder.join(name)) {
        Ok(Some(bytes)) => *name != "pyproject.toml" || String::from_utf8_lossy(&bytes).contains("[tool.ruff"),
        _ => false,
    })
}
