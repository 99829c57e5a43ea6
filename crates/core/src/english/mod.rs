//! The English that all of Abide's readers share. Its words are in `data/english.toml`.
//!
//! ```
//! use abide_core::english::Class;
//!
//! assert!(Class::Never.has("Don’t"));
//! assert_eq!(Class::Never.starts(&["must", "not", "push"]), Some(2));
//! assert!(Class::Forbidden.phrases().any(|phrase| phrase == "off limits"));
//! ```

mod class;

pub use class::Class;
