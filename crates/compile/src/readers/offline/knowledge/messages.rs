//! What people ban from a commit message, or ask of it, in words.

use crate::readers::offline::grammar::{Catalog, entry};

/// What a message may not have: its pattern, and whether that is about the subject alone.
#[rustfmt::skip]
pub(crate) static MESSAGE_BANS: Catalog<(&str, bool)> = Catalog::new(&[&[
    entry("co-author", "co author|authored; coauthor + by trailer footer as yourself ai attribution list credit tag", &["Co-Authored-By", "Co-authored-by", "Co-Authored-By:", "Co-authored-by:", "co-authored-by"], (r"(?i)^\s*co-authored-by:", false)),
    entry("signed-off", "sign off + by trailer footer tag", &["Signed-off-by", "Signed-off-by:"], (r"(?i)^\s*signed-off-by:", false)),
    entry("ai-attribution", "ai|claude|agent|tool|assistant|claude_code attribution|signature|footer; mention ai|claude|claude_code; attribution + generated anthropic", &[],
        (r"(?i)^\s*co-authored-by:.*(?:claude|codex|copilot|gemini|cursor|assistant|\bai\b)|generated (?:with|by) \[?(?:claude|codex|copilot|gemini|ai\b)", false)),
    entry("final-period", "period|full_stop|dot end|end_with|end_in|trailing + at", &[], (r"[^.]\.$", true)),
    entry("conventional-prefix", "conventional commit + prefix style format", &[], (r"^(?:feat|fix|docs|style|refactor|perf|test|build|ci|chore)(?:\([^)]*\))?!?:", true)),
    entry("fixup", "fixup", &["fixup", "fixup!"], (r"(?i)^fixup\b", true)),
    entry("wip", "wip", &["WIP", "wip"], (r"(?i)^\W*wip\b", true)),
]]);

/// What a message must look like: its pattern, and whether that is about the whole message. `TYPE` is a commit type.
#[rustfmt::skip]
pub(crate) static MESSAGE_FORMS: Catalog<(&str, bool)> = Catalog::new(&[&[
    entry("conventional", "conventional|semantic commit|commit_message + message guideline as", &[], (r"^TYPE(?:\([^)]+\))?!?: \S", false)),
    entry("lower-case", "lowercase; lower case + letter message", &[], ("^[^A-Z]", false)),
    entry("capitalized", "capital|uppercase letter; capitalize|capitalise + first word message", &[], ("^[^a-z]", false)),
    entry("single-line", "single|one line + liner", &[], (r"\A[^\n]*\s*\z", true)),
    entry("ticket", "ticket|issue|jira number|id|key|reference + reference message", &[], (r"#\d+|\b[A-Z][A-Z0-9]+-\d+", true)),
]]);
