//! The judges, through their public interface.

#[cfg(feature = "model")]
mod chat;
mod files;
