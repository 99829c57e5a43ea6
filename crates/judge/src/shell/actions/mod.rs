//! Named actions: which commands of a line do one, and to what.
//!
//! `find` matches the commands against the table. `objects`, `queries` and `tasks` read the operands, the statements
//! given to a database and the names of a project's scripts. `decide` has the verdicts that no `command` pattern gives.

mod decide;
mod find;
mod objects;
mod queries;
mod tasks;

pub(crate) use decide::decide;
pub(super) use find::find;
pub use find::{Deed, deeds};
pub(super) use objects::is_disposable;
