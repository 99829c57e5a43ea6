//! Backslash escapes.

/// Resolves backslash escapes, as `$'...'` and `printf` do.
pub fn unescape(mut text: &str) -> String {
    const NAMES: &[u8] = b"abeEfnrtv\\'\"?";
    const VALUES: &[u8] = b"\x07\x08\x1b\x1b\x0c\n\r\t\x0b\\'\"?";
    let mut bytes = Vec::with_capacity(text.len());
    while let Some((before, after)) = text.split_once('\\') {
        bytes.extend(before.bytes());
        let letter = after.bytes().next().unwrap_or_default();
        let (skip, most, radix) = match letter {
            b'x' => (1, 2, 16),
            b'u' => (1, 4, 16),
            b'U' => (1, 8, 16),
            _ => (0, 3, 8),
        };
        let end = skip
            + after[skip..]
                .chars()
                .take(most)
                .take_while(|c| c.is_digit(radix))
                .count();
        let (value, length) = match (
            NAMES.iter().position(|name| *name == letter),
            u32::from_str_radix(&after[skip..end], radix),
        ) {
            (Some(index), _) => (vec![VALUES[index]], 1),
            (_, Ok(code)) if most < 4 => (vec![code as u8], end),
            (_, Ok(code)) => (
                char::from_u32(code)
                    .unwrap_or(char::REPLACEMENT_CHARACTER)
                    .to_string()
                    .into_bytes(),
                end,
            ),
            _ => (vec![b'\\'], 0),
        };
        bytes.extend(value);
        text = &after[length..];
    }
    bytes.extend(text.bytes());
    String::from_utf8_lossy(&bytes).into_owned()
}
