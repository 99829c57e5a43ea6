//! Reading source files: grammars, parsing, and the one walk that serves all rules.
//!
//! Nothing here names a language. What differs between them is in [`abide_core::language`].

mod functions;
mod grammar;
mod imports;
mod mentions;
mod nodes;
mod parsed;
mod regions;
mod source;
mod template;
mod walk;
mod wanted;

pub(crate) use grammar::Grammar;
pub(crate) use imports::Import;
pub(crate) use mentions::Mention;
pub(crate) use nodes::is_word_char;
pub(crate) use parsed::Parsed;
pub use parsed::{OUT_OF_TIME, TOO_LARGE};
pub(crate) use regions::Regions;
pub(crate) use source::Source;
pub(crate) use template::Layout;
pub(crate) use walk::Survey;
pub(crate) use wanted::Wanted;
