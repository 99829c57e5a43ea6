//! Which files a rule has something to say about.

use abide::{Check, Language, Rule};

/// Narrower than the rule's scope: a rule for Python is not kept by a change to the README.
pub(crate) fn concerns(rule: &Rule, path: &str) -> bool {
    let among = |languages: &[Language]| languages.iter().any(|language| language.owns(path));
    let fits = |languages: &[Language]| among(if languages.is_empty() { Language::ALL } else { languages });
    rule.covers(path)
        && match &rule.check {
            Check::Code(check) => {
                let by_name = !(check.calls.is_empty() && check.names.is_empty()) && fits(&check.languages);
                by_name || check.structures.iter().any(|structure| among(&structure.languages))
            }
            // What is neither source code nor prose may be a manifest.
            Check::Import(check) => fits(&check.languages) || !(among(Language::ALL) || path.ends_with(".md")),
            Check::Lint(check) if check.command.is_empty() => check.linter.is_some_and(|linter| linter.reads(path)),
            _ => true,
        }
}
