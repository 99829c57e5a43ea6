//! From the program files to Rust. `format` says which keys there are, `source` reads a value or says where it is
//! wrong, and `tables` writes the code.

mod format;
mod source;
mod tables;

pub use tables::generate;
