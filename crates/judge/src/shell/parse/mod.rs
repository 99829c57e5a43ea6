//! From the text of a line to its statements.

mod escapes;
mod lexer;
mod outline;
mod statements;
mod tokens;
mod words;

pub(super) use escapes::unescape;
pub(super) use lexer::name_length;
pub(super) use outline::{Outline, children};
pub use statements::shell_spans;
pub(super) use statements::tokens;
pub(super) use tokens::{Piece, RawWord, Redirect, Simple, Token};
