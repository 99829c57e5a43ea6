//! Questions to all languages at once.

use super::facts::Words;
use super::known::Language;
use super::table::List;

/// The languages in whose `list` the name stands: `having(|words| words.keywords, "defer")`.
pub fn having(list: fn(&Words) -> List, name: &str) -> Vec<Language> {
    Language::ALL
        .iter()
        .copied()
        .filter(|language| list(&language.facts().words).contains(&name))
        .collect()
}

/// Whether any language has the name in its `list`.
pub fn knows(list: fn(&Words) -> List, name: &str) -> bool {
    all(list).any(|known| known == name)
}

/// The names in each language's `list`. One that several have comes several times.
pub fn all(list: fn(&Words) -> List) -> impl Iterator<Item = &'static str> {
    Language::ALL
        .iter()
        .flat_map(move |language| list(&language.facts().words))
        .copied()
}

/// The glob for the files of `languages`: `*.{py,pyi}`.
pub fn glob(languages: &[Language]) -> String {
    let mut extensions: Vec<&str> = Vec::new();
    for extension in languages.iter().flat_map(|language| language.extensions()) {
        if !extensions.contains(extension) {
            extensions.push(extension);
        }
    }
    match extensions[..] {
        [only] => format!("*.{only}"),
        _ => format!("*.{{{}}}", extensions.join(",")),
    }
}

/// Whether `name` fits `pattern`, in which a `*` stands for any text.
pub fn fits(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else {
        return pattern == name;
    };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = name
        .strip_prefix(start)
        .and_then(|name| name.strip_suffix(end));
    inner.is_some_and(|inner| {
        middle
            .split('*')
            .try_fold(inner, |rest, piece| Some(rest.split_once(piece)?.1))
            .is_some()
    })
}
