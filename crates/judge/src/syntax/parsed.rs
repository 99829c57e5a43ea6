//! A text with its syntax tree.

use std::ops::ControlFlow;
use std::time::Instant;

use abide_core::Language;
use ast_grep_core::AstGrep;
use ast_grep_core::tree_sitter::{LanguageExt, StrDoc};
use ast_grep_language::SupportLang;
use tree_sitter::{InputEdit, ParseOptions, ParseState, Parser, Point, Tree};

use super::grammar::Grammar;

/// Limit (files): A file that a check must parse. A syntax tree takes some thirty times the memory of its text.
const MAX_PARSED_BYTES: usize = 2 << 20;

/// Why a file past that limit is not judged.
pub const TOO_LARGE: &str = "it is larger than the 2 MiB that are parsed";

/// Why work stopped at the deadline.
pub const OUT_OF_TIME: &str = "the time for checks ran out";

/// A text with its syntax tree.
pub(crate) struct Parsed {
    pub(super) language: Language,
    pub(super) root: AstGrep<StrDoc<SupportLang>>,
}

impl Parsed {
    /// Parses `text`, taking over from `other`, a version of the same file, all that the two share.
    pub fn new(
        grammar: Grammar,
        text: &str,
        other: Option<&Self>,
        deadline: Instant,
    ) -> Result<Self, String> {
        if text.len() > MAX_PARSED_BYTES {
            return Err(TOO_LARGE.into());
        }
        let mut parser = Parser::new();
        parser
            .set_language(&grammar.dialect.get_ts_language())
            .map_err(|error| error.to_string())?;
        let mut in_time = |_: &ParseState| {
            if Instant::now() < deadline {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        let options = ParseOptions::new().progress_callback(&mut in_time);
        let reusable = other
            .filter(|other| other.doc().lang == grammar.dialect)
            .filter(|other| !other.doc().tree.root_node().has_error())
            .map(|it| it.edited_into(text));
        let mut read = |at: usize, _| text.as_bytes().get(at..).unwrap_or_default();
        let tree = parser
            .parse_with_options(&mut read, reusable.as_ref(), Some(options))
            .ok_or(OUT_OF_TIME)?;
        let root = AstGrep::doc(StrDoc {
            src: text.to_owned(),
            lang: grammar.dialect,
            tree,
        });
        Ok(Self {
            language: grammar.language,
            root,
        })
    }

    pub(super) fn doc(&self) -> &StrDoc<SupportLang> {
        self.root.root().get_doc()
    }

    fn edited_into(&self, text: &str) -> Tree {
        let (old, new) = (self.doc().src.as_bytes(), text.as_bytes());
        let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let tail = old[start..]
            .iter()
            .rev()
            .zip(new[start..].iter().rev())
            .take_while(|(a, b)| a == b)
            .count();
        let mut tree = self.doc().tree.clone();
        tree.edit(&InputEdit {
            start_byte: start,
            old_end_byte: old.len() - tail,
            new_end_byte: new.len() - tail,
            start_position: end_of(&old[..start]),
            old_end_position: end_of(&old[..old.len() - tail]),
            new_end_position: end_of(&new[..new.len() - tail]),
        });
        tree
    }
}

fn end_of(text: &[u8]) -> Point {
    let line_start = memchr::memrchr(b'\n', text).map_or(0, |at| at + 1);
    Point::new(
        memchr::memchr_iter(b'\n', text).count(),
        text.len() - line_start,
    )
}
