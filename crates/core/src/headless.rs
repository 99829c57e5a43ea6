//! How a coding agent is run for one answer, with no tools and no hooks.
//!
//! A host's adapter writes these recipes, and the judge runs them. So neither crate knows the other.

use std::ffi::OsString;
use std::io;
use std::path::Path;

use serde_json::Value;

use crate::Usage;

/// A coding agent on the user's own login.
#[derive(Clone, Copy)]
pub struct Headless {
    /// Its name on Abide's command line and in `ABIDE_PROVIDER`.
    pub name: &'static str,
    /// The name of its program.
    pub program: &'static str,
    /// The name for people.
    pub title: &'static str,
    /// How it answers a text with a text, if it can.
    pub chat: Option<&'static dyn ChatRecipe>,
    /// How it gives verdicts, if it can.
    pub judge: Option<&'static dyn JudgeRecipe>,
}

/// How a host answers a text with a text.
pub trait ChatRecipe: Sync {
    /// Runs that tell how the host is set up. Their outputs come back in [`Job::setup`].
    fn inquiries(&self) -> Vec<Run> {
        Vec::new()
    }

    /// Whether one round of inquiries is to serve all jobs, because the program takes seconds to start.
    fn is_slow_to_start(&self) -> bool {
        false
    }

    /// The run that gets the text on its standard input.
    fn run(&self, job: &Job) -> io::Result<Run>;

    /// What the lines of JSON on its standard output say.
    fn read(&self, events: &[Value]) -> Heard;

    /// A run that removes what the host has stored of the job.
    fn clean_up(&self, _job: &Job, _events: &[Value]) -> Option<Run> {
        None
    }
}

/// How a host gives an answer that fits a JSON Schema.
pub trait JudgeRecipe: Sync {
    /// The model to ask in place of the host's default.
    fn model(&self) -> Option<&'static str> {
        None
    }

    /// As [`ChatRecipe::inquiries`].
    fn inquiries(&self) -> Vec<Run> {
        Vec::new()
    }

    /// The run that gets the question on its standard input.
    fn run(&self, job: &Job, schema: &Value, model: Option<&str>) -> io::Result<Run>;

    /// The answer and its price, from the lines of JSON on its standard output.
    fn read(&self, events: &[Value]) -> Option<(Value, Usage)>;

    /// What those lines say went wrong.
    fn complaint<'a>(&self, events: &'a [Value]) -> Option<&'a str>;

    /// As [`ChatRecipe::clean_up`].
    fn clean_up(&self, _job: &Job, _events: &[Value]) -> Option<Run> {
        None
    }
}

/// One request to a host.
pub struct Job<'a> {
    /// Takes the place of the host's own system prompt, which is long and about tools.
    pub role: &'a str,
    /// What the host is asked.
    pub text: &'a str,
    /// The host runs in this empty folder, where it finds no repository's instructions or settings.
    pub folder: &'a Path,
    /// A temporary folder around `folder`, for files that no `@path` in the text may reach.
    pub scratch: &'a Path,
    /// What each of the recipe's inquiries printed.
    pub setup: &'a [Printed],
}

/// What an inquiry printed.
#[derive(Clone)]
pub struct Printed {
    /// Its standard output, which may hold keys.
    pub stdout: String,
    /// How it exited, and what it said on either stream.
    pub complaint: String,
    /// What it last said on its standard error alone.
    pub last_words: String,
}

/// One run of a host's program.
#[derive(Default)]
pub struct Run {
    /// Its arguments.
    pub arguments: Vec<OsString>,
    /// Variables to set, or with `None` to remove.
    pub variables: Vec<(String, Option<OsString>)>,
    /// What goes before the text on its standard input.
    pub preamble: String,
}

impl Run {
    /// A run with these arguments.
    pub fn new(arguments: &[&str]) -> Self {
        Self {
            arguments: arguments.iter().map(Into::into).collect(),
            ..Self::default()
        }
    }

    /// Adds arguments.
    pub fn args(&mut self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> &mut Self {
        self.arguments.extend(arguments.into_iter().map(Into::into));
        self
    }

    /// Sets a variable.
    pub fn env(&mut self, name: impl Into<String>, value: impl Into<OsString>) -> &mut Self {
        self.variables.push((name.into(), Some(value.into())));
        self
    }

    /// Removes a variable.
    pub fn env_remove(&mut self, name: &str) -> &mut Self {
        self.variables.push((name.into(), None));
        self
    }
}

/// What a host said in a chat.
pub struct Heard {
    /// The model's words.
    pub reply: String,
    /// The reply came to its end, or to the output limit.
    pub ended: bool,
    /// The host's last word on what went wrong.
    pub complaint: Option<String>,
}
