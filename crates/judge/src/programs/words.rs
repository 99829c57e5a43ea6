//! Lists of words that are separated by spaces, as the table holds them.

pub(crate) fn listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|entry| entry == word)
}

/// Whether `text` matches `pattern`, in which `*` is any text.
pub(crate) fn wildcard(pattern: &str, text: &str) -> bool {
    let Some((head, rest)) = pattern.split_once('*') else {
        return pattern == text;
    };
    let (middle, tail) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = text
        .strip_prefix(head)
        .and_then(|text| text.strip_suffix(tail));
    inner
        .and_then(|inner| {
            middle
                .split('*')
                .try_fold(inner, |left, part| Some(left.split_once(part)?.1))
        })
        .is_some()
}

/// Whether `text` matches any wildcard pattern of a list.
pub(crate) fn fits_any(patterns: &str, text: &str) -> bool {
    patterns
        .split_ascii_whitespace()
        .any(|pattern| wildcard(pattern, text))
}
