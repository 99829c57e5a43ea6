//! Which linters a repository uses, for the rules that were just compiled.

use std::path::Path;

use abide_core::check::Linter;
use abide_core::{ReadBy, Rubric, Rule};

use crate::workspace::read_bytes;

const LINTERS: [Linter; 3] = [Linter::Ruff, Linter::Eslint, Linter::Clippy];

/// Routes the rules that the offline patterns have just made. The others, a person or a model may have chosen.
pub(crate) fn route(root: &Path, rubric: &mut Rubric) {
    let is_new =
        |rule: &Rule| rule.source.reader == Some(ReadBy::Offline) && rule.source.seal.is_none();
    for rules in rubric
        .rules
        .chunk_by_mut(|a, b| a.source.path == b.source.path)
        .filter(|it| it.iter().any(is_new))
    {
        let source = root.join(&rules[0].source.path);
        let folders = source
            .ancestors()
            .skip(1)
            .take_while(|folder| folder.starts_with(root));
        let used: Vec<Linter> = folders.flat_map(linters_in).collect();
        for rule in rules
            .iter_mut()
            .filter(|rule| !used.is_empty() && is_new(rule))
        {
            abide_compile::route(rule, |linter| used.contains(&linter));
        }
    }
}

/// The linters that have settings in `folder`.
pub(crate) fn linters_in(folder: &Path) -> Vec<Linter> {
    LINTERS
        .into_iter()
        .filter(|linter| uses(folder, *linter))
        .collect()
}

fn uses(folder: &Path, linter: Linter) -> bool {
    linter
        .settings_files()
        .iter()
        .any(|name| match read_bytes(&folder.join(name)) {
            Ok(Some(bytes)) => {
                *name != "pyproject.toml" || String::from_utf8_lossy(&bytes).contains("[tool.ruff")
            }
            _ => false,
        })
}
