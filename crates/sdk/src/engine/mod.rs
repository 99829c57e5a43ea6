//! The engine as a record of its parts, and its builder.

mod approver;
mod builder;
mod environment;
mod hints;
mod parts;

pub use approver::Approver;
pub use builder::EngineBuilder;
pub use environment::Environment;
pub use hints::Hint;
pub(crate) use hints::reworded;
pub use parts::Engine;
pub(crate) use parts::StopHook;
