//! Hands a script to the reader of its dialect.

use abide_core::shell::{Dialect, Role, Span};

use super::lexer::Lexer;
use super::tokens::Token;
use super::{cmd, powershell};

/// The tokens of a script that stands `depth` levels deep, and why they stop short if they do.
pub fn tokens(text: &str, dialect: Dialect, depth: usize) -> (Vec<Token<'_>>, Option<String>) {
    let mut lexer = Lexer::new(text, depth);
    (read(&mut lexer, dialect), lexer.problem)
}

/// Cuts a line into stretches to colour. They are in order and cover all of it.
pub fn shell_spans(line: &str) -> Vec<Span> {
    spans(line, Dialect::Posix)
}

pub fn spans(line: &str, dialect: Dialect) -> Vec<Span> {
    let mut lexer = Lexer::new(line, 0);
    read(&mut lexer, dialect);
    lexer.take(line.len() - lexer.at, Role::Plain);
    lexer.spans
}

fn read<'a>(lexer: &mut Lexer<'a>, dialect: Dialect) -> Vec<Token<'a>> {
    match dialect {
        Dialect::PowerShell => powershell::script(lexer),
        Dialect::Cmd => cmd::script(lexer),
        _ => lexer.script(false),
    }
}
