//! Finds patterns in terms. It knows no sentence; `data/README.md` gives the syntax.

pub(crate) mod catalog;
mod patterns;
mod search;
mod shapes;
mod syntax;
mod template;

/// The tables of `data/patterns`.
pub(crate) mod table {
    use super::patterns::Patterns;

    include!(concat!(env!("OUT_DIR"), "/patterns.rs"));
}

#[cfg(test)]
pub(crate) use patterns::TRIED;
pub(crate) use patterns::{Found, Patterns};
pub(crate) use search::Scene;
pub(crate) use syntax::set;
