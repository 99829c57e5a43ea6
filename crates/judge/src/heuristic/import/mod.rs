//! The `import` check: modules in source files, and dependencies in manifests.

mod folders;
mod manifests;

use std::collections::HashSet;

use abide_core::check::ImportCheck;
use abide_core::{Change, Check, Language, Rule};
use manifests::Manifest;

use super::code::has_word;
use super::content::located;
use super::pairing::Spot;
use super::side::Side;
use super::{Finding, broken_in};
use crate::syntax::{Import, Survey, is_word_char};

/// An `import` check, for one source file.
pub(super) struct ImportSearch<'a> {
    check: &'a ImportCheck,
    path: &'a str,
    language: Language,
}

impl<'a> ImportSearch<'a> {
    /// `None` if the check is not about the language of `path`.
    pub fn new(check: &'a ImportCheck, path: &'a str) -> Option<Self> {
        let fits = check.languages.is_empty() || check.languages.iter().any(|language| language.owns(path));
        Some(Self { check, path, language: Language::of(path).filter(|_| fits)? })
    }

    pub fn could_match(&self, text: &str) -> bool {
        let last_word = |name: &'a str| name.rsplit(|c: char| !c.is_alphanumeric()).find(|word| !word.is_empty());
        let modules = self.check.modules.iter().map(|module| last_word(module));
        let folders = self.check.folders.iter().map(|folder| last_word(folders::stem(folder)));
        modules.chain(folders).any(|word| word.is_none_or(|word| text.contains(word)))
    }

    pub fn spots(&self, survey: &Survey) -> Vec<Spot> {
        // A path that starts with an imported name is no import itself.
        let is_local = |import: &Import| {
            let first = import.path.split(|c| !is_word_char(c)).next().unwrap_or_default();
            import.is_inline && survey.imports.bindings.contains_key(first)
        };
        let spot = |import: &Import| {
            let from = import.from.iter().map(|(module, range)| (module, range));
            let mut spellings = from.chain([(&import.path, &import.range)]);
            spellings.find(|(module, _)| self.bans(module, import.is_inline)).map(|it| Spot::from(it.1.clone()))
        };
        let is_excepted = |import: &Import| {
            self.check.except.iter().any(|allowed| covers(allowed, &import.path, self.language, false))
        };
        survey.imports.list.iter().filter(|it| !is_local(it) && !is_excepted(it)).filter_map(spot).collect()
    }

    fn bans(&self, module: &str, is_inline: bool) -> bool {
        // In Java and C#, `name.member` may be a variable's.
        let is_certain = |banned: &str| !is_inline || self.language == Language::Rust || banned.contains(['.', '/']);
        let (modules, folders) = (self.check.modules.iter(), self.check.folders.iter());
        modules.filter(|it| is_certain(it)).any(|banned| covers(banned, module, self.language, self.check.exact))
            || folders.filter(|it| is_certain(it)).any(|it| folders::leads_into(it, module, self.path, self.language))
    }
}

/// Whether `module` is `banned` or, unless `exact`, lies below it.
fn covers(banned: &str, module: &str, language: Language, exact: bool) -> bool {
    let banned = banned.trim_matches(['<', '>', '"']);
    let banned = ["/...", "/**", "::*", ".*"].iter().find_map(|all| banned.strip_suffix(all)).unwrap_or(banned);
    let (separator, banned) = match language {
        Language::Rust => ("::", banned.replace('-', "_")),
        Language::Python => (".", banned.replace('-', "_")),
        Language::Java | Language::CSharp => (".", banned.to_owned()),
        _ => ("/", banned.to_owned()),
    };
    // `node:fs` is `fs`, unless the rule is about the spelling.
    let is_respelled = !exact && !banned.starts_with("node:");
    let module = module.strip_prefix("node:").filter(|_| is_respelled).unwrap_or(module);
    match banned.strip_suffix('*') {
        Some(prefix) => module.starts_with(prefix),
        None => (module.strip_prefix(banned.trim_end_matches('/')))
            .is_some_and(|rest| rest.is_empty() || (!exact && rest.starts_with(separator))),
    }
}

/// If `change` is to a manifest, adds to each `import` rule's finding the banned dependencies that are new in it.
pub(super) fn add_dependencies(change: &Change, new: &Side, rules: &[&Rule], findings: &mut [Finding]) {
    let Some(manifest) = Manifest::of(change.path()) else { return };
    let mut added = None;
    for (rule, finding) in rules.iter().zip(findings) {
        let (Check::Import(check), Ok(verdicts)) = (&rule.check, &mut *finding) else { continue };
        let fits = check.languages.is_empty() || manifest.languages.iter().any(|it| check.languages.contains(it));
        if !fits || (!check.any_dependency && (check.exact || check.modules.is_empty())) {
            continue;
        }
        let names = match added.get_or_insert_with(|| new_dependencies(manifest, change)) {
            Ok(names) => names,
            Err(reason) => {
                *finding = Err(reason.clone());
                continue;
            }
        };
        let listed = |list: &[String], name: &str| list.iter().any(|module| manifest.provides(name, module));
        let is_banned =
            |it: &&String| (check.any_dependency || listed(&check.modules, it)) && !listed(&check.except, it);
        for name in names.iter().filter(is_banned).take(MAX_DEPENDENCIES) {
            let place = place_of(name, new);
            if !listed(&check.modules, name) && place.as_ref().is_some_and(|(line, _)| is_at_hand(new.line(*line))) {
                continue;
            }
            let verdict = broken_in(rule, change.path(), Some(format!("`{name}` is a new dependency")));
            verdicts.push(match place {
                Some((line, bytes)) => located(verdict, new, line, &bytes),
                None => verdict,
            });
        }
        verdicts.sort_by_key(|verdict| verdict.line);
        verdicts.dedup_by_key(|verdict| verdict.line);
    }
}

/// Whether a declaration takes a package of the workspace, or one that the workspace has chosen already.
fn is_at_hand(declaration: &str) -> bool {
    let packed: String = declaration.split_whitespace().collect();
    ["workspace=true", "{path=", ",path=", ":\"workspace:", ":\"catalog:"].iter().any(|mark| packed.contains(mark))
}

/// Limit (files): Dependencies that one rule reports in one manifest.
const MAX_DEPENDENCIES: usize = 200;

fn new_dependencies(manifest: &Manifest, change: &Change) -> Result<Vec<String>, String> {
    let read = |text: Option<&str>, which: &str| match text.filter(|text| !text.trim().is_empty()) {
        Some(text) => (manifest.read)(text).map_err(|cause| format!("its {which} text does not parse: {cause}")),
        None => Ok(Vec::new()),
    };
    let mut known: HashSet<String> = read(change.before(), "old")?.iter().map(|name| manifest.key(name)).collect();
    Ok(read(change.after(), "new")?.into_iter().filter(|name| known.insert(manifest.key(name))).collect())
}

/// The added line that declares a dependency, and the name's bytes.
fn place_of(name: &str, side: &Side) -> Option<(usize, std::ops::Range<usize>)> {
    let word = name.rsplit(':').next().unwrap_or(name);
    // A declaration has the name among its first words; a script or a comment has it later.
    let position = |line: usize| {
        let mut words = side.line(line).split(|c| !is_name_char(c)).filter(|found| !found.is_empty());
        let is_dotted_key = |found: &str| found.split_once('.').is_some_and(|(key, _)| key == word);
        words.position(|found| found == word || is_dotted_key(found)).unwrap_or(usize::MAX)
    };
    let lines = side.hunks.iter().cloned().flatten().filter(|line| has_word(side.line(*line), word));
    let line = lines.min_by_key(|line| position(*line))?;
    let start = side.start_of(line) + side.line(line).find(word)?;
    Some((line, start..start + word.len()))
}

fn is_name_char(c: char) -> bool {
    is_word_char(c) || "-./@".contains(c)
}
