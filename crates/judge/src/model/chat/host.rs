//! A coding agent as a chat: its recipe is run, and a failure is put into words.

use std::sync::LazyLock;
use std::time::Instant;
use std::{env, io};

use abide_core::headless::{ChatRecipe, Headless, Heard, Printed, Run};
use regex::Regex;
use tokio::sync::Mutex;

use crate::model::headless::{self, Scratch, last_words};
use crate::process::{self, Failure, Output};
use crate::secrets::quoted;

const ROLE: &str =
    "Answer the user's message in one reply, in the form that it asks for. Use no tools.";

pub(super) struct Host {
    pub title: &'static str,
    program: &'static str,
    recipe: &'static dyn ChatRecipe,
    /// What the inquiries printed, for a host that is slow to start.
    setup: Mutex<Option<Vec<Printed>>>,
}

/// The place and time of one request.
struct Call {
    program: &'static str,
    scratch: Scratch,
    deadline: Instant,
}

impl Host {
    pub fn new(host: Headless) -> Option<Self> {
        Some(Self {
            title: host.title,
            program: host.program,
            recipe: host.chat?,
            setup: Mutex::default(),
        })
    }

    /// The error goes on from the host's name.
    pub async fn ask(&self, text: &str, deadline: Instant) -> Result<String, String> {
        let scratch =
            Scratch::new().map_err(|error| format!("got no temporary folder: {error}"))?;
        let call = Call {
            program: self.program,
            scratch,
            deadline,
        };
        let output = self
            .run(&call, text)
            .await
            .map_err(|failure| without_keys(&failure.to_string()))?;
        reply_of(
            self.recipe.read(&headless::events(&output.stdout)),
            &output,
            &call.scratch,
        )
    }

    async fn run(&self, call: &Call, text: &str) -> Result<Output, Failure> {
        let setup = self.setup(call).await?;
        let job = call.scratch.job(ROLE, text, &setup);
        let run = self.recipe.run(&job);
        if run.is_err() {
            // The user may mend the setup before the next request.
            *self.setup.lock().await = None;
        }
        let output = call.send(&run?, text).await?;
        if let Some(run) = self
            .recipe
            .clean_up(&job, &headless::events(&output.stdout))
        {
            // A session that is left over is no reason to lose the reply.
            let _ = call.send(&run, "").await;
        }
        Ok(output)
    }

    async fn setup(&self, call: &Call) -> Result<Vec<Printed>, Failure> {
        if !self.recipe.is_slow_to_start() {
            return call.inquire(self.recipe.inquiries()).await;
        }
        let mut kept = self.setup.lock().await;
        match &*kept {
            Some(setup) => Ok(setup.clone()),
            None => Ok(kept
                .insert(call.inquire(self.recipe.inquiries()).await?)
                .clone()),
        }
    }
}

impl Call {
    async fn send(&self, run: &Run, text: &str) -> Result<Output, Failure> {
        // Claude Code and Gemini CLI take a text that starts with a slash for a command.
        let input = [
            run.preamble.as_str(),
            if text.starts_with('/') { "\n" } else { "" },
            text,
        ]
        .concat();
        process::run_tethered(
            self.scratch.command(self.program, run),
            input,
            self.deadline,
            self.scratch.path(),
        )
        .await
    }

    async fn inquire(&self, inquiries: Vec<Run>) -> Result<Vec<Printed>, Failure> {
        let mut setup = Vec::new();
        for run in inquiries {
            match self.send(&run, "").await? {
                output if output.late => return Err(Failure::Late),
                output if output.status.is_none() => {
                    return Err(io::Error::from(io::ErrorKind::Interrupted).into());
                }
                output => setup.push(headless::printed(output)),
            }
        }
        Ok(setup)
    }
}

fn reply_of(
    Heard {
        reply,
        ended,
        complaint,
    }: Heard,
    output: &Output,
    scratch: &Scratch,
) -> Result<String, String> {
    if ended && !reply.trim().is_empty() {
        return Ok(reply);
    }
    let said = complaint.unwrap_or_else(|| last_words(output));
    // Gemini CLI takes the temporary folder for the user's home.
    let said = without_keys(&said.replace(&*scratch.path().to_string_lossy(), "~"));
    let what = match (cause(&said), output.status) {
        // Hosts wait and try again for minutes, so the deadline often comes first.
        (Some(cause), _) => cause.to_owned(),
        _ if output.late => Failure::Late.to_string(),
        (_, None) => return Err("was interrupted".into()),
        (_, Some(0)) => "gave no reply".into(),
        (_, Some(status)) => format!("failed with status {status}"),
    };
    Err(if said.is_empty() {
        what
    } else {
        format!("{what}: {said}")
    })
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

fn cause(said: &str) -> Option<&'static str> {
    static CAUSES: LazyLock<[(Regex, &str); 2]> = LazyLock::new(|| {
        let quota = r"(?i)\b(402|429)\b|quota|(rate|usage|hit your( \w+)?).limit|credit balance|usage exceeded";
        let login = r"(?i)\b401\b|authenticat|unauthorized|auth method|authorization|\blog(ged)? ?in\b|api.?key";
        [
            (pattern(quota), "is out of quota"),
            (pattern(login), "is not logged in"),
        ]
    });
    CAUSES
        .iter()
        .find(|(marks, _)| marks.is_match(said))
        .map(|(_, cause)| *cause)
}

/// Servers repeat a key that they refuse, and not every key looks like one.
fn without_keys(said: &str) -> String {
    static TELLING: LazyLock<Regex> = LazyLock::new(|| pattern("(?i)key|token|secret|password"));
    static NAMED: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"(?i)((?:key|token)(?: \w+){0,2} ?[:=] *["']?)[\w.*+/=-]{8,}"#));
    let variables = env::vars_os().filter(|(name, _)| TELLING.is_match(&name.to_string_lossy()));
    let keys = variables
        .filter_map(|(_, value)| value.into_string().ok())
        .filter(|value| value.len() >= 8);
    let said = keys.fold(said.replace(char::is_control, " "), |said, key| {
        said.replace(&key, "[key]")
    });
    quoted(&NAMED.replace_all(&said, "$1[key]"))
}
