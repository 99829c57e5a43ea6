//! What the lexer makes of a script.

use std::cell::OnceCell;
use std::rc::Rc;

pub enum Token<'a> {
    Simple(Simple<'a>),
    /// An operator, a keyword, or the line end after a command.
    Mark(&'static str),
    /// The redirects after a compound command.
    Redirects(Vec<Redirect<'a>>),
    /// `for NAME in WORDS`.
    For(&'a str, Vec<RawWord<'a>>),
    /// `case WORD in`.
    Case(RawWord<'a>),
    /// `a | b)`.
    Patterns(Vec<RawWord<'a>>),
    /// `NAME()`.
    Function(&'a str),
}

#[derive(Default)]
pub struct Simple<'a> {
    pub assignments: Vec<(&'a str, RawWord<'a>)>,
    pub words: Vec<RawWord<'a>>,
    pub redirects: Vec<Redirect<'a>>,
    /// The entry of the cmdlet or the command of `cmd` that the first word names.
    pub program: Option<&'static str>,
    /// What an expression of PowerShell gives. It has no words.
    pub values: Vec<RawWord<'a>>,
}

pub struct Redirect<'a> {
    pub descriptor: &'a str,
    pub operator: &'static str,
    /// A heredoc's body is filled in when its line ends.
    pub target: Rc<OnceCell<RawWord<'a>>>,
}

#[derive(Default)]
pub struct RawWord<'a> {
    pub written: &'a str,
    pub pieces: Vec<Piece<'a>>,
}

pub enum Piece<'a> {
    Bare(&'a str),
    Quoted(std::borrow::Cow<'a, str>),
    Variable {
        name: &'a str,
        written: &'a str,
        quoted: bool,
    },
    /// `$(...)`, backticks, `<(...)` or `>(...)`.
    Substitution {
        script: Vec<Token<'a>>,
        written: &'a str,
        quoted: bool,
    },
    /// Arithmetic, an array or `${...}` with an operator. Only the substitutions inside it matter.
    Opaque {
        inner: Vec<Piece<'a>>,
        written: &'a str,
    },
}

impl Simple<'_> {
    pub fn is_empty(&self) -> bool {
        self.assignments.is_empty() && self.words.is_empty() && self.redirects.is_empty()
    }
}

impl Token<'_> {
    pub fn closes_compound(&self) -> bool {
        matches!(self, Self::Mark(")" | "}" | "fi" | "done" | "esac"))
    }
}
