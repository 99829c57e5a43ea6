//! From a subject and rules to verdicts.

mod call;
mod files;
mod grants;
mod guarded;
mod line;
#[cfg(feature = "linter")]
mod linters;
#[cfg(feature = "model")]
mod model_settings;
mod models;
mod pipeline;
mod questions;
pub(crate) mod standing;
mod subject;
mod unchecked;
mod unplaced;

pub(crate) use call::{Call, Target, working_folder};
pub(crate) use guarded::Guarded;
pub(crate) use questions::as_advice;
pub(crate) use subject::{change_of, files_of, subject_of};
pub(crate) use unchecked::{NO_MODEL, UNTRUSTED, skips, unread};
pub(crate) use unplaced::{BY_COMMAND, NOT_TOLD, is_untold};
