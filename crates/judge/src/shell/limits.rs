//! How much of a line is read.

/// Limit (shell): The length of a line.
pub(super) const MAX_LENGTH: usize = 16 << 20;
/// Limit (shell): Words, blanks, quoted parts and expansions in one line.
pub(super) const MAX_PIECES: usize = 100_000;
/// Limit (shell): Commands in one line.
pub(super) const MAX_COMMANDS: usize = 1000;
/// Limit (shell): Levels of brackets, substitutions, wrappers and shells.
pub(super) const MAX_DEPTH: usize = 40;
/// Limit (shell): A line once its variables, heredocs and wrappers are filled in.
pub(super) const MAX_EXPANDED: usize = 4 * MAX_LENGTH;

/// The most characters of a command that a verdict quotes.
pub(super) const MAX_EXCERPT: usize = 300;

/// Each level costs a walk of the disk. What `find` or a cmdlet changes further down is seen at the end of the turn.
pub(super) const FOUND_LEVELS: usize = 3;
