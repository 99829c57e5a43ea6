//! Tests of the public interface.

mod permissions;
