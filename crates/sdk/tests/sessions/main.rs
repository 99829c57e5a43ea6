//! Whole sessions in a real git repository, through `Engine::handle`.

mod approvals;
mod blame;
mod embedding;
mod evidence;
mod gates;
mod lifts;
mod policy;
mod stage;
