//! The judges, through their public interface.

mod files;
