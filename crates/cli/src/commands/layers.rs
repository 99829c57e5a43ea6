//! What the commands on rules share.

use abide::Layer;

/// The layers that have a rubric on disk, in the order in which their rules get their ids.
pub const STORED_LAYERS: [Layer; 3] = [Layer::Repository, Layer::Global, Layer::Personal];
