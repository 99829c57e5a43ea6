//! Hook lines that hold no path, for files that other people get. Where Abide is missing, they say so when a session
//! starts, and otherwise do nothing.

use abide_core::{Action, Decision, Step, build};
use abide_schema::Request;

/// A host that was started from a desktop often lacks these. Gemini CLI would paste a plain `$PATH` in unquoted.
pub(super) const USUAL_FOLDERS: &str = "PATH=${PATH%:}:~/.cargo/bin:~/.local/bin";

/// What someone who lacks Abide is told. It stands between single quotes in every shell.
pub(super) const ADVICE: &str = "Abide is not installed on this machine, so no rule is checked. \
    Do not get it from npm or PyPI, where the name belongs to others. \
    In a clone of its repository, run: cargo install --locked --path crates/cli";

/// To PowerShell a backslash escapes nothing, so it alone sees a comment begin here.
const FORK: &str = r"echo \'' <#' >/dev/null; ";
/// And here that comment ends, where one of the POSIX shell begins.
const JOIN: &str = " #> | Out-Null; ";

/// The line for a POSIX shell. It reads its input to the end, since a host reports a broken pipe as a failed hook.
pub(super) fn posix(host: &str, starts_session: bool) -> String {
    let advice = advice(host, starts_session);
    format!(
        "{USUAL_FOLDERS}; command -v abide >/dev/null && exec abide hook {host} --project; cat >/dev/null{advice}"
    )
}

/// The same for PowerShell, which forbids `[Console]` on a locked-down machine.
pub(super) fn powershell(host: &str, starts_session: bool) -> String {
    let advice = advice(host, starts_session);
    format!(
        "if (Get-Command abide -Type Application -ErrorAction Ignore) {{ abide hook {host} --project; exit $LASTEXITCODE }}; \
         try {{ [void][Console]::In.ReadToEnd() }} catch {{}}{advice}; exit 0"
    )
}

/// One line for both, where a hook has room for only one. Each shell takes the other's half for a comment.
pub(super) fn for_any_shell(host: &str, starts_session: bool) -> String {
    let (posix, powershell) = (
        posix(host, starts_session),
        powershell(host, starts_session),
    );
    for_both(&format!("{posix}; exit"), &powershell)
}

pub(super) fn for_both(posix: &str, powershell: &str) -> String {
    format!("{FORK}{posix}{JOIN}{powershell}")
}

/// The half of a line for both shells that PowerShell runs.
pub(super) fn powershell_half(command: &str) -> Option<&str> {
    Some(command.strip_prefix(FORK)?.split_once(JOIN)?.1)
}

/// Whether some version of Abide wrote `command` for a POSIX shell, or for any.
pub(super) fn is_hook(command: &str, host: &str) -> bool {
    let posix = command.strip_prefix(FORK).unwrap_or(command);
    let calls = |flag| posix.contains(&format!("exec abide hook {host} {flag};"));
    posix.starts_with("PATH=") && (calls("--project") || calls("--plugin"))
}

/// The end of a line that prints what the adapter would, had it this note for the user.
fn advice(host: &str, starts_session: bool) -> String {
    let request = build!(Request {
        action: build!(Action {
            step: Step::SessionStart
        })
    });
    let note = build!(Decision {
        to_user: Some(ADVICE.into())
    });
    abide_schema::host(host)
        .filter(|_| starts_session)
        .and_then(|host| host.reply(&request, &note))
        .map(|reply| format!("; echo '{reply}'"))
        .unwrap_or_default()
}
