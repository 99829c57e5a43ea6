//! Counts what the event log tells, for a screen, a table or a page.

mod activity;
mod count;
mod disputed;
mod next;
mod overruling;
mod page;
mod tally;

pub use self::activity::{Activity, Counts, RuleActivity};
pub use self::count::{count, read, summarize};
pub(crate) use self::disputed::{Disputed, disputed};
pub use self::overruling::Overruling;
pub use self::page::page;
