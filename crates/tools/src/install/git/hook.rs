//! The two hooks, and the line that each runs.

use crate::install::line::quoted;
use crate::install::portable::{ADVICE, USUAL_FOLDERS};

/// One of git's hooks.
#[derive(Clone, Copy)]
pub(crate) struct Hook {
    pub name: &'static str,
    arguments: &'static str,
}

pub(crate) const HOOKS: [Hook; 2] = [
    Hook {
        name: "pre-commit",
        arguments: "check --staged",
    },
    Hook {
        name: "commit-msg",
        arguments: r#"check --message-file "$1""#,
    },
];

impl Hook {
    /// A shell line that fails for a broken rule, and never because Abide is missing or failed. With no `program` it
    /// holds no path, and can be committed.
    pub fn line(self, program: Option<&str>) -> String {
        let arguments = self.arguments;
        let call = match program {
            Some(program) => format!("{} {arguments}", quoted(program)),
            None => format!(
                "({USUAL_FOLDERS}; command -v abide >/dev/null && exec abide {arguments}; echo '{ADVICE}')"
            ),
        };
        format!("{call} || [ $? -ne 1 ] || exit 1")
    }
}
