//! The ids and globs of rules, spelt alike by both readers.

const LONGEST_ID: usize = 40;

pub(crate) fn under(folder: &str, glob: &str) -> String {
    if folder.is_empty() || !glob.contains('/') {
        glob.into()
    } else {
        format!("{folder}/{glob}")
    }
}

/// Kebab-case, cut at a word.
pub(crate) fn slug(name: &str) -> String {
    let (mut slug, mut last) = (String::new(), '-');
    for c in name.chars().take(4 * LONGEST_ID) {
        let starts_word =
            !last.is_ascii_alphanumeric() || (last.is_ascii_lowercase() && c.is_ascii_uppercase());
        if c.is_ascii_alphanumeric() {
            slug.extend((starts_word && !slug.is_empty()).then_some('-'));
            slug.push(c.to_ascii_lowercase());
        }
        last = c;
    }
    if slug.len() > LONGEST_ID {
        slug.truncate(slug[..=LONGEST_ID].rfind('-').unwrap_or(LONGEST_ID));
    }
    if slug.is_empty() { "rule".into() } else { slug }
}
