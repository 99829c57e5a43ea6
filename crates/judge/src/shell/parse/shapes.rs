//! The tokens by which other shells' constructs are said in the terms of `sh`, so that one walk follows them all.

use std::cell::OnceCell;
use std::rc::Rc;

use super::tokens::{Piece, RawWord, Redirect, Simple, Token};

/// The end of a statement.
pub(super) fn end<'a>() -> Token<'a> {
    Token::Mark(";")
}

/// A command that runs nothing, but works out `values`.
pub(super) fn evaluation(values: Vec<RawWord>) -> Token {
    Token::Simple(Simple {
        values,
        ..Simple::default()
    })
}

/// The statements as one. Each of them has its end.
pub(super) fn group(body: Vec<Token>) -> Vec<Token> {
    enclosed([Token::Mark("{")], body, "}")
}

/// Statements that may run any number of times, or not at all.
pub(super) fn maybe(body: Vec<Token>) -> Vec<Token> {
    let head = [
        Token::Mark("if"),
        evaluation(Vec::new()),
        end(),
        Token::Mark("then"),
    ];
    enclosed(head, body, "fi")
}

pub(super) fn each<'a>(
    name: &'a str,
    values: Vec<RawWord<'a>>,
    body: Vec<Token<'a>>,
) -> Vec<Token<'a>> {
    let head = [Token::For(name, values), end(), Token::Mark("do")];
    enclosed(head, body, "done")
}

/// `sh` has no empty block.
pub(super) fn filled(body: Vec<Token>) -> Vec<Token> {
    match body.is_empty() {
        true => vec![evaluation(Vec::new()), end()],
        false => body,
    }
}

/// The statement with its end.
pub(super) fn ended(mut statement: Vec<Token>) -> Vec<Token> {
    statement.push(end());
    statement
}

fn enclosed<'a>(
    head: impl IntoIterator<Item = Token<'a>>,
    body: Vec<Token<'a>>,
    closer: &'static str,
) -> Vec<Token<'a>> {
    let tokens = head.into_iter().chain(filled(body));
    tokens.chain([Token::Mark(closer)]).collect()
}

pub(super) fn literal<'a>(text: impl Into<std::borrow::Cow<'a, str>>) -> RawWord<'a> {
    RawWord {
        written: "",
        pieces: vec![Piece::Quoted(text.into())],
    }
}

/// A value that only the run can tell. What stands in its `parts` still runs.
pub(super) fn opaque<'a>(written: &'a str, parts: Vec<RawWord<'a>>) -> RawWord<'a> {
    let inner = parts.into_iter().flat_map(|part| part.pieces).collect();
    RawWord {
        written,
        pieces: vec![Piece::Opaque { inner, written }],
    }
}

/// What `script` prints.
pub(super) fn output_of<'a>(written: &'a str, script: Vec<Token<'a>>) -> RawWord<'a> {
    RawWord {
        written,
        pieces: vec![Piece::Substitution {
            script,
            written,
            quoted: true,
        }],
    }
}

/// The word's text, if nothing in it is expanded.
pub(super) fn plain_text(word: &RawWord) -> Option<String> {
    let texts = word.pieces.iter().map(|piece| match piece {
        Piece::Bare(text) => Some(*text),
        Piece::Quoted(text) => Some(&**text),
        _ => None,
    });
    texts.collect()
}

/// `nowhere` is the shell's name for `/dev/null`.
pub(super) fn redirect<'a>(
    descriptor: &'a str,
    operator: &'static str,
    target: RawWord<'a>,
    nowhere: &str,
) -> Redirect<'a> {
    let target = match target.written.eq_ignore_ascii_case(nowhere) {
        true => literal("/dev/null"),
        false => target,
    };
    Redirect {
        descriptor,
        operator,
        target: Rc::new(OnceCell::from(target)),
    }
}
