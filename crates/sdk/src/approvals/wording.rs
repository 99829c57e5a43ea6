//! What the agent and the user read about approvals.

use abide_core::Change;
use abide_core::permissions::{Need, Prefix};
use abide_core::text::{count, one_line};

use super::{PERMISSIONS_FILE, PermissionsStatus, Reply};

/// Hosts cut long messages. The dialog shows every reason.
const MAX_REASONS: usize = 12;

/// The user's note when a file changes in mid-turn.
pub(crate) const CHANGED: &str =
    "Abide: The permissions changed. What makes more ask applies now, the rest from the next turn.";

/// "+12 −3".
pub fn size(changes: &[Change]) -> String {
    let hunks = || changes.iter().flat_map(Change::hunks);
    let (added, removed): (usize, usize) = (
        hunks().map(|it| it.added.len()).sum(),
        hunks().map(|it| it.removed.len()).sum(),
    );
    match changes {
        [one] if one.before().is_none() => format!("new file, {}", count(added, "line")),
        [one] if one.after().is_none() => format!("deletes {}", count(removed, "line")),
        _ => format!("+{added} −{removed}"),
    }
}

/// One line for each reason, with a line break before it.
pub fn list(reasons: &[String]) -> String {
    let lines = reasons
        .iter()
        .take(MAX_REASONS)
        .map(|reason| format!("\n- {}", one_line(reason, 600)));
    let more = (reasons.len() > MAX_REASONS)
        .then(|| format!("\n- and {} more", reasons.len() - MAX_REASONS));
    lines.chain(more).collect()
}

/// Why a call that needs approval got none, completing "it needs approval, and".
pub fn why_refused(reply: &Reply) -> &'static str {
    match reply {
        Reply::Answered(_) => "the user refused it",
        Reply::Nobody => "nobody can be asked here",
        Reply::Late => "no answer came in time",
    }
}

/// How the user can let such a call through.
pub(crate) fn way_to_allow(needs: &[Need], prefix: Option<&Prefix>, awaits_trust: bool) -> String {
    let serve = "run `abide approvals` in a second terminal and answer there";
    let mut tools: Vec<String> = needs
        .iter()
        .filter_map(Need::allowing_tool)
        .map(|it| format!("\"{it}\""))
        .collect();
    tools.sort();
    tools.dedup();
    let setting = match needs
        .iter()
        .find(|need| need.scope().is_none())
        .or(needs.first())
    {
        Some(Need::Test(_)) => return format!("name the test in a prompt, or {serve}"),
        Some(Need::Unreadable(_)) => return format!("mend that file, or {serve}"),
        Some(Need::UsersOwn(_)) => return format!("do it by hand, or {serve}"),
        Some(Need::Edit(_)) => format!("add {} to allow_tools", tools.join(" and ")),
        Some(Need::UnknownTool(_)) => "declare the tool's contract under \"tools\"".into(),
        Some(Need::Run | Need::Write | Need::Command | Need::GitWrite | Need::Remote) => {
            let prefix = prefix.map_or("the command".into(), |it| {
                format!("`{}`", one_line(&it.to_string(), 200))
            });
            format!("add {prefix} to allow_commands")
        }
        _ => return serve.into(),
    };
    let untrusted = if awaits_trust {
        " (what it allows now is not trusted yet)"
    } else {
        ""
    };
    format!("{setting} in {PERMISSIONS_FILE}{untrusted} and run `abide trust`, or {serve}")
}

/// What the user is told when a session starts.
pub fn summary(status: &PermissionsStatus) -> String {
    let mut text = format!("Abide: Approvals are on, in mode {}.", status.terms.mode);
    if status.awaits_trust {
        text += &format!(" {PERMISSIONS_FILE} would allow more; `abide trust` shows what.");
    }
    let unreadable = status
        .unreadable
        .iter()
        .map(|it| format!("{it}. Until that is mended, all but reading asks"));
    text + &list(
        &unreadable
            .chain(status.ignored.iter().map(ToString::to_string))
            .collect::<Vec<_>>(),
    )
}
