//! Runs cases in turn, round after round, so that whatever disturbs the machine disturbs them alike.

use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::{Command, Output};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::memory;

type Expectation<'a> = Box<dyn Fn(&str) -> bool + 'a>;

/// One process to run, and what it must answer.
pub struct Job<'a> {
    words: Vec<String>,
    folder: PathBuf,
    home: PathBuf,
    input: String,
    status: i32,
    expected: Expectation<'a>,
}

impl<'a> Job<'a> {
    /// A process that must exit 0. It gets no variable but `PATH` from this one.
    pub fn new(words: Vec<String>, folder: PathBuf, home: PathBuf) -> Self {
        Self {
            words,
            folder,
            home,
            input: String::new(),
            status: 0,
            expected: Box::new(|_| true),
        }
    }

    pub fn input(self, input: String) -> Self {
        Self { input, ..self }
    }

    pub fn exits(self, status: i32) -> Self {
        Self { status, ..self }
    }

    /// `expected` gets the standard output.
    pub fn expect(self, expected: impl Fn(&str) -> bool + 'a) -> Self {
        Self {
            expected: Box::new(expected),
            ..self
        }
    }

    /// The time from start to exit, and what was printed.
    pub fn run(&self) -> Result<(Duration, Output)> {
        let mut input = tempfile::tempfile()?;
        input.write_all(self.input.as_bytes())?;
        input.rewind()?;
        let mut command = Command::new(&self.words[0]);
        command
            .args(&self.words[1..])
            .current_dir(&self.folder)
            .stdin(input)
            .env_clear();
        command
            .env("PATH", std::env::var_os("PATH").unwrap_or_default())
            .env("HOME", &self.home);
        command
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("CLAUDE_PROJECT_DIR", &self.folder)
            .env("ABIDE_UNATTENDED", "0");

        let started = Instant::now();
        let output = command.output().with_context(|| self.words[0].clone())?;
        let time = started.elapsed();

        let [out, err] =
            [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        let is_right = output.status.code() == Some(self.status) && (self.expected)(&out);
        ensure!(
            is_right,
            "`{}` gave a wrong answer ({}): {out:.600} {err:.600}",
            self.words.join(" "),
            output.status
        );
        Ok((time, output))
    }

    fn peak(mut self) -> Result<Option<f64>> {
        self.words.splice(..0, memory::prefix()?);
        Ok(memory::megabytes(&self.run()?.1.stderr))
    }
}

/// Something to time. What it does to make its job ready is not timed.
pub struct Case<'a> {
    name: String,
    prepare: Box<dyn Fn() -> Result<Job<'a>> + 'a>,
}

impl<'a> Case<'a> {
    pub fn new(name: impl Into<String>, prepare: impl Fn() -> Result<Job<'a>> + 'a) -> Self {
        Self {
            name: name.into(),
            prepare: Box::new(prepare),
        }
    }
}

/// How a case fared.
pub struct Timing {
    pub name: String,
    pub median: Duration,
    pub peak_mb: Option<f64>,
}

impl Timing {
    pub fn of(name: &str, mut times: Vec<Duration>) -> Self {
        times.sort();
        Self {
            name: name.into(),
            median: times[times.len() / 2],
            peak_mb: None,
        }
    }
}

/// Times `cases`, after a round to warm the caches. One more round measures their memory.
pub fn race(rounds: usize, cases: &[Case]) -> Result<Vec<Timing>> {
    let mut times = vec![Vec::new(); cases.len()];
    for round in 0..=rounds.max(1) {
        for (case, times) in cases.iter().zip(&mut times) {
            let (time, _) = (case.prepare)()
                .and_then(|job| job.run())
                .with_context(|| case.name.clone())?;
            times.extend((round > 0).then_some(time));
        }
    }
    let timing = |(case, times): (&Case, _)| {
        Ok(Timing {
            peak_mb: (case.prepare)()?.peak()?,
            ..Timing::of(&case.name, times)
        })
    };
    cases.iter().zip(times).map(timing).collect()
}
