//! The programs are in `bin`. This only makes the Rust code in the guide to embedding a test.

#[cfg(doctest)]
#[doc = include_str!("../../docs/embedding.md")]
struct Guide;
