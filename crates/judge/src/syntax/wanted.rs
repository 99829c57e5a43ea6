//! What the rules want to know of a file.

use std::collections::HashSet;

use ast_grep_config::RuleCore;

/// What one walk is to gather.
#[derive(Default)]
pub(crate) struct Wanted<'a> {
    /// Words whose mentions are sought.
    pub words: HashSet<&'a str>,
    /// Words whose members are sought.
    pub owners: HashSet<&'a str>,
    pub structures: Vec<&'a RuleCore>,
    pub imports: bool,
    pub functions: bool,
}
