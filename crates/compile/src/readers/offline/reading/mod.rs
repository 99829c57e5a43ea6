//! Walks a document and finds its normative sentences, each with the context that gives it meaning.

mod amendment;
mod doubt;
mod finding;
mod frame;
mod walk;

pub(crate) use finding::{Finding, quotation};
pub(crate) use frame::Frame;
pub(crate) use walk::Reader;
