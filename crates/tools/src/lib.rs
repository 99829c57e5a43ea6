//! The commands of the abide binary that are not the pipeline.

pub mod audit;
pub mod bench;
pub mod calibrate;
pub mod doctor;
pub mod export;
pub mod install;
pub mod integrate;
pub mod learn;
pub mod login;
pub mod logs;
mod misses;
mod narrowing;
pub mod refine;
pub mod replay;
pub mod report;
mod sentences;
mod statistics;
mod steps;
pub mod tune;

pub use misses::Miss;
pub use statistics::{Latency, dollars};
pub use steps::Step;
