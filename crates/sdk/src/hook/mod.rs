//! What a host's hook does around a session: a payload in, the host's reply out.

mod answer;
mod calls;
mod delivery;
mod recall;
mod reply;
mod unknown;
mod unseen;
mod watch;

pub use answer::Hook;
pub use calls::Calls;
pub use watch::HookWatch;
