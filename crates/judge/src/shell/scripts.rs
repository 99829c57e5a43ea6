//! Whether a program for `sed` or `awk` only prints.

use std::str::Chars;

use abide_core::shell::Word;

/// No `w`, `W` or `e`, as a command or as a flag of `s`, and nothing that is not understood.
pub(super) fn sed_only_prints(script: &Word) -> bool {
    let mut chars = script.text.chars();
    while let Some(command) = chars.next() {
        let is_understood = match command {
            '/' => skip_regex(&mut chars, '/'),
            '\\' => chars.next().is_some_and(|end| skip_regex(&mut chars, end)),
            's' | 'y' => {
                let is_closed = chars
                    .next()
                    .is_some_and(|end| skip_regex(&mut chars, end) && skip_past(&mut chars, end));
                chars = chars
                    .as_str()
                    .trim_start_matches(|c| " gpiImM0123456789".contains(c))
                    .chars();
                is_closed
            }
            ':' | 'b' | 't' | 'T' => {
                chars = chars
                    .as_str()
                    .trim_start_matches(' ')
                    .trim_start_matches(char::is_alphanumeric)
                    .chars();
                true
            }
            '#' | 'a' | 'c' | 'i' => {
                chars.find(|c| *c == '\n');
                true
            }
            _ => command.is_ascii_digit() || " \t\n;,$!~+{}=dDgGhHIlMnNpPqQxz".contains(command),
        };
        if !is_understood {
            return false;
        }
    }

    !script.dynamic
}

/// No `system`, no pipe, no redirect after `print`, and no extension.
pub(super) fn awk_only_prints(script: &Word) -> bool {
    let (mut chars, mut previous, mut brackets, mut printing) = (script.text.chars(), '{', 0, None);
    while let Some(c) = chars.next() {
        let after = chars.as_str();
        match c {
            '"' if !skip_past(&mut chars, c) => return false,
            '/' if "{}(,;~!&|=\n".contains(previous) && !skip_regex(&mut chars, c) => return false,
            '#' => drop(chars.find(|c| *c == '\n')),
            '|' if after.starts_with('|') => drop(chars.next()),
            '|' | '@' => return false,
            's' if after.starts_with("ystem") => return false,
            'p' if after.starts_with("rint") => printing = Some(brackets),
            '>' if printing == Some(brackets) => return false,
            '(' => brackets += 1,
            ')' => brackets -= 1,
            '\n' if matches!(previous, ',' | '\\') => {}
            ';' | '}' | '\n' => printing = None,
            _ => {}
        }
        previous = if matches!(c, ' ' | '\t') { previous } else { c };
    }
    !script.dynamic
}

/// Like [`skip_past`], but an `end` inside `[...]` does not count.
fn skip_regex(chars: &mut Chars, end: char) -> bool {
    while let Some(c) = chars.next() {
        match c {
            _ if c == end => return true,
            '\\' => drop(chars.next()),
            '[' => {
                let set = chars.as_str().trim_start_matches('^');
                *chars = set.strip_prefix(']').unwrap_or(set).chars();
                chars.find(|c| *c == ']');
            }
            _ => {}
        }
    }
    false
}

/// Moves past the next `end` that is not escaped. False if there is none.
fn skip_past(chars: &mut Chars, end: char) -> bool {
    while let Some(c) = chars.next() {
        if c == end {
            return true;
        }
        if c == '\\' {
            chars.next();
        }
    }
    false
}
