//! What the four coding agents have in common: a temporary folder, a run, and the words for a failure.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::Instant;
use std::{env, fs, io};

use async_trait::async_trait;
use regex::Regex;
use serde_json::Value;
use tempfile::TempDir;

use crate::model::headless;
use crate::process::{self, Failure, Output};
use crate::secrets::quoted;

/// Takes the place of a host's own system prompt, which is long and about tools.
pub(super) const ROLE: &str = "Answer the user's message in one reply, in the form that it asks for. Use no tools.";

#[async_trait]
pub(super) trait Host: Send + Sync {
    fn title(&self) -> &'static str;

    /// Runs the host on `text`.
    async fn run(&self, call: &Call, text: &str) -> Result<Output, Failure>;

    /// What the events on its standard output say.
    fn read(&self, events: &[Value]) -> Heard;
}

pub(super) struct Heard {
    pub reply: String,
    /// The reply came to its end, or to the output limit.
    pub ended: bool,
    /// The host's last word on what went wrong.
    pub complaint: Option<String>,
}

/// The place and time of one request.
pub(super) struct Call {
    scratch: TempDir,
    /// The host runs here. Our own files lie outside it, where no `@path` reaches them.
    pub folder: PathBuf,
    deadline: Instant,
}

impl Call {
    fn new(deadline: Instant) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let scratch = builder.prefix("abide-").tempdir()?;
        let folder = scratch.path().join("empty");
        fs::create_dir(&folder)?;
        Ok(Self { scratch, folder, deadline })
    }

    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// Writes a file under [`Self::scratch`].
    pub fn write(&self, name: &str, content: impl ToString) -> io::Result<PathBuf> {
        let path = self.scratch().join(name);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(&path, content.to_string())?;
        Ok(path)
    }

    pub async fn send(&self, command: Command, text: &str) -> Result<Output, Failure> {
        // Claude Code and Gemini CLI take a text that starts with a slash for a command.
        let input = if text.starts_with('/') { format!("\n{text}") } else { text.to_owned() };
        process::run_tethered(command, input, self.deadline, self.scratch()).await
    }

    /// Runs a command that tells how the host is set up.
    pub async fn inquire(&self, command: Command) -> Result<Output, Failure> {
        match self.send(command, "").await? {
            output if output.late => Err(Failure::Late),
            output if output.status.is_none() => Err(io::Error::from(io::ErrorKind::Interrupted).into()),
            output => Ok(output),
        }
    }
}

/// The error goes on from the host's name.
pub(super) async fn ask(host: &dyn Host, text: &str, deadline: Instant) -> Result<String, String> {
    let call = Call::new(deadline).map_err(|error| format!("got no temporary folder: {error}"))?;
    let output = host.run(&call, text).await.map_err(|failure| without_keys(&failure.to_string()))?;
    let Heard { reply, ended, complaint } = host.read(&headless::events(&output.stdout));
    if ended && !reply.trim().is_empty() {
        return Ok(reply);
    }
    let said = complaint.unwrap_or_else(|| last_words(&output));
    // Gemini CLI takes the temporary folder for the user's home.
    let said = without_keys(&said.replace(&*call.scratch().to_string_lossy(), "~"));
    let what = match (cause(&said), output.status) {
        // Hosts wait and try again for minutes, so the deadline often comes first.
        (Some(cause), _) => cause.to_owned(),
        _ if output.late => Failure::Late.to_string(),
        (_, None) => return Err("was interrupted".into()),
        (_, Some(0)) => "gave no reply".into(),
        (_, Some(status)) => format!("failed with status {status}"),
    };
    Err(if said.is_empty() { what } else { format!("{what}: {said}") })
}

/// The text at `place` in each event whose `type` is `kind`.
pub(super) fn texts<'a>(events: &'a [Value], kind: &'a str, place: &'a str) -> impl Iterator<Item = &'a str> {
    events.iter().filter(move |event| event["type"] == kind).filter_map(move |event| event.pointer(place)?.as_str())
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

fn cause(said: &str) -> Option<&'static str> {
    static CAUSES: LazyLock<[(Regex, &str); 2]> = LazyLock::new(|| {
        let quota = r"(?i)\b(402|429)\b|quota|(rate|usage|hit your( \w+)?).limit|credit balance|usage exceeded";
        let login = r"(?i)\b401\b|authenticat|unauthorized|auth method|authorization|\blog(ged)? ?in\b|api.?key";
        [(pattern(quota), "is out of quota"), (pattern(login), "is not logged in")]
    });
    CAUSES.iter().find(|(marks, _)| marks.is_match(said)).map(|(_, cause)| *cause)
}

/// Warnings come before the cause of a failure, and a stack trace or advice after it.
pub(super) fn last_words(output: &Output) -> String {
    static COLOUR: LazyLock<Regex> = LazyLock::new(|| pattern(r"\x1b\[[0-9;?]*[A-Za-z]"));
    let plain = COLOUR.replace_all(&output.stderr, "");
    let lines: Vec<&str> = plain.lines().filter(|line| !line.trim().is_empty()).collect();
    let is_error = |line: &&str| !line.starts_with(' ') && line.to_lowercase().contains("error");
    let last = lines.len().checked_sub(1).filter(|_| output.status.is_some_and(|status| status != 0));
    let Some(start) = lines.iter().rposition(is_error).or(last) else { return String::new() };
    let words = lines[start..].iter().take_while(|line| !line.starts_with("    at ")).copied();
    let words = words.collect::<Vec<_>>().join(" ");
    // In OpenCode's log, the message is the last of many fields.
    words.rsplit("error.error=").next().unwrap_or_default().trim_matches('"').to_owned()
}

/// Servers repeat a key that they refuse, and not every key looks like one.
fn without_keys(said: &str) -> String {
    static TELLING: LazyLock<Regex> = LazyLock::new(|| pattern("(?i)key|token|secret|password"));
    static NAMED: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"(?i)((?:key|token)(?: \w+){0,2} ?[:=] *["']?)[\w.*+/=-]{8,}"#));
    let variables = env::vars_os().filter(|(name, _)| TELLING.is_match(&name.to_string_lossy()));
    let keys = variables.filter_map(|(_, value)| value.into_string().ok()).filter(|value| value.len() >= 8);
    let said = keys.fold(said.replace(char::is_control, " "), |said, key| said.replace(&key, "[key]"));
    quoted(&NAMED.replace_all(&said, "$1[key]"))
}
