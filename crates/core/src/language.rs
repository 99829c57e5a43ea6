use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A programming language whose syntax Abide reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Language {
    /// C. A `.h` file counts as both C and C++.
    C,
    /// C++.
    Cpp,
    /// C#.
    CSharp,
    /// Go.
    Go,
    /// Java.
    Java,
    /// JavaScript, with JSX.
    JavaScript,
    /// Python.
    Python,
    /// Ruby.
    Ruby,
    /// Rust.
    Rust,
    /// Bash and POSIX shell.
    Shell,
    /// TypeScript, with TSX.
    TypeScript,
}

impl Language {
    /// Every language.
    pub const ALL: &[Self] = &[
        Self::Cpp,
        Self::C,
        Self::CSharp,
        Self::Go,
        Self::Java,
        Self::JavaScript,
        Self::Python,
        Self::Ruby,
        Self::Rust,
        Self::Shell,
        Self::TypeScript,
    ];

    /// The language's file extensions, without the dot.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::C => &["c", "h"],
            Self::Cpp => &["cpp", "cc", "cxx", "hpp", "hh", "hxx", "h"],
            Self::CSharp => &["cs"],
            Self::Go => &["go"],
            Self::Java => &["java"],
            Self::JavaScript => &["js", "jsx", "mjs", "cjs"],
            Self::Python => &["py", "pyi"],
            Self::Ruby => &["rb", "rake", "gemspec"],
            Self::Rust => &["rs"],
            Self::Shell => &["sh", "bash"],
            Self::TypeScript => &["ts", "tsx", "mts", "cts"],
        }
    }

    /// Whether `path` has one of the language's extensions, in any letter case.
    pub fn owns(self, path: &str) -> bool {
        // The engine shows a judge a notebook's cells as a script.
        let is_own = |(_, end): (&str, &str)| self.extensions().iter().any(|own| own.eq_ignore_ascii_case(end));
        path.rsplit_once('.').is_some_and(is_own) || (self == Self::Python && path.ends_with(".ipynb"))
    }

    /// The language of `path`. A `.h` file is read as C++, whose grammar also takes most C.
    pub fn of(path: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|language| language.owns(path))
    }
}
