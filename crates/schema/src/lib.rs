//! Other people's wire formats. Everything here translates, and nothing decides.
//!
//! A [`Host`] turns a hook's payload into an [`Action`] and a [`Decision`] into the reply that the host expects.
//! Each is a folder in `hosts/`, which holds all that Abide knows of it.
//! [`patch`] reads unified diffs, and [`published`] gives the JSON Schemas of Abide's own formats.
//!
//! ```
//! use abide_core::{Decision, Step};
//!
//! let host = abide_schema::host("claude").unwrap();
//! let payload = br#"{"session_id": "s", "hook_event_name": "UserPromptSubmit", "prompt": "Fix it."}"#;
//! let request = host.read(payload, &|_| None)?.unwrap();
//!
//! assert_eq!(request.action.step, Step::Prompt { text: "Fix it.".into() });
//! assert_eq!(host.reply(&request, &Decision::default()), None);
//! # Ok::<(), abide_schema::PayloadError>(())
//! ```

mod apply_patch;
mod delivery;
pub mod dialect;
pub mod embed;
mod envelope;
mod environment;
mod host;
mod hosts;
pub mod instructions;
pub mod notebook;
mod package;
pub mod patch;
mod plugin;
mod process;
mod published;
mod recipe;
mod request;
mod sender;
mod settings;
mod support;
mod tail;
mod tools;
pub mod transcript;
mod wire;

pub use delivery::{Background, Delivery};
pub use environment::Environment;
pub use host::Host;
pub use hosts::{HOSTS, host, host_names, judges};
pub use package::{DISTRIBUTION_NAME, PACKAGE_NAME, Package, Records};
pub use published::published;
pub use request::{LastMessage, PayloadError, Request};
pub use sender::{UnknownEvent, borrower};
pub use settings::{
    Acceptance, Borrowing, Entry, Form, Installed, InstructionFiles, Layout, Settings, Tolerance,
    Version, WindowsShell,
};
pub use support::{Ability, Basis, Support};
pub use tools::file_uses;
