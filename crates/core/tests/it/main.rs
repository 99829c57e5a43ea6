//! Tests of the public interface.

mod english;
mod frozen;
mod permissions;
mod windows;
