//! Rules say what must never happen. Permissions say what needs a person.
//!
//! The [`Permissions`] files add up to [`Terms`]. A call has [`Need`]s, and the terms sort them into those that are
//! granted and those that become a [`Question`].
//!
//! ```
//! use abide_core::permissions::{Circumstances, Need, Permissions, Ruling, Terms};
//!
//! let mut terms = Terms::default();
//! terms.add(&Permissions::parse(r#"{"mode": "auto"}"#)?);
//! let attended = Circumstances { attended: true, answered: &[] };
//!
//! assert_eq!(terms.rule_on(&Need::Run, attended), Ruling::Free);
//! assert_eq!(terms.rule_on(&Need::Push, attended), Ruling::Ask);
//! # Ok::<(), String>(())
//! ```

mod file;
mod line;
mod prefix;
mod protected;
mod question;
mod request;
mod table;
mod terms;
mod writers;

pub use file::{Contract, Mode, Permissions};
pub use line::LineNeeds;
pub use prefix::Prefix;
pub use protected::{UNNAMED_TEST, is_test};
pub use question::{Answer, Question};
pub use request::Request;
pub use table::{Circumstances, Edit, Need, Ruling, Scope};
pub use terms::Terms;
pub use writers::{Lease, Leases, MAIN_AGENT, Writers};
