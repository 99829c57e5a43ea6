//! Counts what the event log tells, for a screen, a table or a page.

mod activity;
mod count;
mod next;
mod overruling;
mod page;
mod tally;

pub use self::activity::{Activity, Counts, RuleActivity};
pub use self::count::{count, read, summarize};
pub use self::overruling::Overruling;
pub use self::page::page;
