//! Whether a program for `sed` or `awk` only prints.

use std::str::Chars;

use abide_core::shell::Word;

/// No `w`, `W` or `e`, as a command or as a flag of `s`, and nothing that is not understood.
pub(super) fn sed_only_prints(script: &Word) -> bool {
    let mut chars = script.text.chars();
    while let Some(command) = chars.next() {
        let is_understood = match command {
            '/' => skip_past(&mut chars, '/'),
            '\\' => chars.next().is_some_and(|end| skip_past(&mut chars, end)),
            // The flags that follow read as commands, and the same letters are harmless.
            's' | 'y' => chars.next().is_some_and(|end| skip_past(&mut chars, end) && skip_past(&mut chars, end)),
            'i' if chars.as_str().starts_with([';', '}', 'g', 'p', 'w', 'e']) => true,
            ':' | 'b' | 't' | 'T' => {
                chars.find(|c| matches!(c, ';' | '\n'));
                true
            }
            '#' => {
                chars.find(|c| *c == '\n');
                true
            }
            'a' | 'c' | 'i' => !chars.as_str().contains(['w', 'W', 'e']) || chars.as_str().starts_with('\\'),
            _ => command.is_ascii_digit() || " \t\n;,$!~+{}=dDgGhHIlmMnNpPqQxz".contains(command),
        };
        if !is_understood {
            return false;
        }
        if matches!(command, 'a' | 'c') {
            chars.find(|c| *c == '\n');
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
            '/' if "{}(,;~!&|=\n".contains(previous) && !skip_past(&mut chars, c) => return false,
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
