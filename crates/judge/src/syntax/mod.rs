//! Reading source files: grammars, parsing, and the one walk that serves all rules.

mod functions;
mod imports;
mod mentions;
mod regions;
mod walk;

use std::ops::ControlFlow;
use std::time::Instant;

use abide_core::Language;
use ast_grep_core::AstGrep;
use ast_grep_core::tree_sitter::{LanguageExt, StrDoc};
use ast_grep_language::SupportLang;
pub(crate) use imports::Import;
pub(crate) use mentions::{Mention, is_word_char};
pub(crate) use regions::Regions;
use tree_sitter::{InputEdit, Node, ParseOptions, ParseState, Parser, Point, Tree};
pub(crate) use walk::{Survey, Wanted};

/// Limit (files): A file that a check must parse. A syntax tree takes some thirty times the memory of its text.
const MAX_PARSED_BYTES: usize = 2 << 20;

/// Why work stopped at the deadline.
pub(crate) const OUT_OF_TIME: &str = "the time for checks ran out";

/// The grammar that reads a file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Grammar {
    pub language: Language,
    pub dialect: SupportLang,
}

impl Grammar {
    /// The grammar of `language`, unless it was left out of this build.
    pub fn new(language: Language) -> Result<Self, String> {
        let (built, dialect) = match language {
            Language::C => (cfg!(feature = "c"), SupportLang::C),
            Language::Cpp => (cfg!(feature = "cpp"), SupportLang::Cpp),
            Language::CSharp => (cfg!(feature = "csharp"), SupportLang::CSharp),
            Language::Go => (cfg!(feature = "go"), SupportLang::Go),
            Language::Java => (cfg!(feature = "java"), SupportLang::Java),
            Language::JavaScript => (cfg!(feature = "javascript"), SupportLang::JavaScript),
            Language::Python => (cfg!(feature = "python"), SupportLang::Python),
            Language::Ruby => (cfg!(feature = "ruby"), SupportLang::Ruby),
            Language::Rust => (cfg!(feature = "rust"), SupportLang::Rust),
            Language::TypeScript => (cfg!(feature = "typescript"), SupportLang::TypeScript),
            // Shell lines need this grammar, so every build has it.
            Language::Shell => (true, SupportLang::Bash),
            _ => (false, SupportLang::Bash),
        };
        built.then_some(Self { language, dialect }).ok_or_else(|| format!("this build has no {language:?} grammar"))
    }

    /// The grammar for the file at `path`.
    pub fn of(path: &str) -> Result<Self, String> {
        let grammar = Self::new(Language::of(path).ok_or("its language is not one that Abide parses")?)?;
        Ok(grammar.twin().filter(|_| path.ends_with(['x', 'X'])).unwrap_or(grammar))
    }

    /// TypeScript has two grammars: one with JSX, and one with `<T>x` casts.
    pub fn twin(self) -> Option<Self> {
        match self.dialect {
            SupportLang::TypeScript => Some(Self { dialect: SupportLang::Tsx, ..self }),
            SupportLang::Tsx => Some(Self { dialect: SupportLang::TypeScript, ..self }),
            _ => None,
        }
    }
}

/// A text with its syntax tree.
pub(crate) struct Parsed {
    language: Language,
    root: AstGrep<StrDoc<SupportLang>>,
}

impl Parsed {
    /// Parses `text`, taking over from `other`, a version of the same file, all that the two share.
    pub fn new(grammar: Grammar, text: &str, other: Option<&Self>, deadline: Instant) -> Result<Self, String> {
        if text.len() > MAX_PARSED_BYTES {
            return Err(format!("it is larger than the {} MiB that are parsed", MAX_PARSED_BYTES >> 20));
        }
        let mut parser = Parser::new();
        parser.set_language(&grammar.dialect.get_ts_language()).map_err(|error| error.to_string())?;
        let mut in_time =
            |_: &ParseState| if Instant::now() < deadline { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
        let options = ParseOptions::new().progress_callback(&mut in_time);
        let reusable = other.filter(|other| !other.doc().tree.root_node().has_error()).map(|it| it.edited_into(text));
        let mut read = |at: usize, _| text.as_bytes().get(at..).unwrap_or_default();
        let tree = parser.parse_with_options(&mut read, reusable.as_ref(), Some(options)).ok_or(OUT_OF_TIME)?;
        let root = AstGrep::doc(StrDoc { src: text.to_owned(), lang: grammar.dialect, tree });
        Ok(Self { language: grammar.language, root })
    }

    fn doc(&self) -> &StrDoc<SupportLang> {
        self.root.root().get_doc()
    }

    fn edited_into(&self, text: &str) -> Tree {
        let (old, new) = (self.doc().src.as_bytes(), text.as_bytes());
        let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let tail = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(a, b)| a == b).count();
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
    Point::new(memchr::memchr_iter(b'\n', text).count(), text.len() - line_start)
}

fn text_of<'a>(node: Node, source: &'a str) -> &'a str {
    source.get(node.byte_range()).unwrap_or_default()
}

/// The named children of `node`, without comments.
fn parts_of(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| !child.kind().ends_with("comment")).collect()
}
