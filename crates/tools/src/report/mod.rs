//! Counts what the event log tells, for a table or a page.

mod activity;
mod count;
mod page;
mod tally;

pub use self::activity::{Activity, Counts, RuleActivity};
pub use self::count::{count, read};
pub use self::page::page;
