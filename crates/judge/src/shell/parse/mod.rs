//! From the text of a line to its statements.
//!
//! A lexer of our own (`statements`, `words`) cuts the line into `tokens`, and tree-sitter nests an `outline` of those.
//! No library does both steps well enough. The tests hold the lines below, with how they must be read.
//! `powershell` and `cmd` give the same tokens, by way of `shapes`, so that all from here on is shared.
//!
//! # Why not tree-sitter-bash alone
//!
//! It is fast enough, but 0.25.1 misreads common lines, most of them without reporting an error.
//!
//! | Line | It reads | So that |
//! |---|---|---|
//! | `cat <<'EOF'\n  EOF\nnpm ci\nEOF` | the indented `EOF` as the end | text is judged as a command |
//! | ``cat <<EOF\n`npm ci`\nEOF`` | the backticks as text | a command is missed |
//! | `cat <<A; npm ci\ntext\nA` | an error | a command is missed |
//! | `cd a && ls > b` | the redirect as that of the whole chain | the wrong file is written |
//! | `a \| b \| c && d` | `a \| (b \| c && d)` | `a` seems to feed `d` |
//!
//! # Why not brush-parser
//!
//! Version 0.4.0 misreads some lines too, and has no limits, so that a hook could not bound its time or its stack.
//!
//! | Line | It gives |
//! |---|---|
//! | `( (npm ci) )` | arithmetic, and no command |
//! | `x=$(case a in a) npm ci;; esac)`, `select a in b; do npm ci; done` | a syntax error |
//! | `npm ci\nif` | only the error, though bash runs the first line |
//! | `(` 25 times, then `ls` | an error after 6 s; each `(` doubles the time, as does each nested `case` |
//! | `$(` 10,000 times | a stack overflow, which aborts the process |

mod cmd;
mod dialects;
mod escapes;
mod lexer;
mod outline;
mod powershell;
mod shapes;
mod statements;
mod tokens;
mod words;

pub(super) use cmd::split_arguments;
pub use dialects::shell_spans;
pub(super) use dialects::{spans, tokens};
pub(super) use escapes::unescape;
pub(super) use lexer::name_length;
pub(super) use outline::{Outline, children};
pub(super) use tokens::{Piece, RawWord, Redirect, Simple, Token};
