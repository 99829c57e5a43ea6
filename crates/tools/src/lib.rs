//! The commands of the abide binary that are not the pipeline.

pub mod install;
pub mod refine;
pub mod replay;
