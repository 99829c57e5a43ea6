//! Runs another program until a deadline, under any executor.

use std::io::{self, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

/// No more is kept of either stream.
const MAX_OUTPUT_BYTES: u64 = 64 << 20;

/// How long a program's children may hold its pipes open after it has ended.
const GRACE: Duration = Duration::from_millis(200);

pub(crate) struct Output {
    /// Absent if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    /// What the program said of its failure.
    pub fn complaint(&self) -> String {
        let said = if self.stderr.trim().is_empty() { &self.stdout } else { &self.stderr };
        let status = self.status.map_or("was killed".into(), |status| format!("exited with {status}"));
        format!("{status}: {}", crate::secrets::quoted(said))
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error("is not installed")]
    Missing,
    #[error("did not finish in time, and was ended")]
    Late,
    #[error("could not be run: {0}")]
    Other(#[from] io::Error),
}

/// At the deadline the program is ended, with all that it has started.
pub(crate) async fn run(command: Command, input: String, deadline: Instant) -> Result<Output, Failure> {
    let (sender, receiver) = futures_channel::oneshot::channel();
    thread::Builder::new().spawn(move || sender.send(supervise(command, input, deadline)))?;
    receiver.await.map_err(io::Error::other)?
}

fn supervise(mut command: Command, input: String, deadline: Instant) -> Result<Output, Failure> {
    if Instant::now() >= deadline {
        return Err(Failure::Late);
    }
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut child = match command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Err(Failure::Missing),
        child => child?,
    };
    if let Some(mut stdin) = child.stdin.take().filter(|_| !input.is_empty()) {
        thread::spawn(move || stdin.write_all(input.as_bytes()));
    }
    let streams = [drain(child.stdout.take()), drain(child.stderr.take())];
    let status = loop {
        match child.try_wait()? {
            Some(status) => break status.code(),
            None if Instant::now() < deadline => thread::sleep(Duration::from_millis(1)),
            None => {
                end_group(&mut child);
                return Err(Failure::Late);
            }
        }
    };
    let [stdout, stderr] = streams.map(|stream| {
        stream.recv_timeout(GRACE).or_else(|_| {
            end_group(&mut child);
            stream.recv_timeout(deadline.saturating_duration_since(Instant::now()))
        })
    });
    Ok(Output { status, stdout: stdout.map_err(|_| Failure::Late)??, stderr: stderr.map_err(|_| Failure::Late)?? })
}

fn drain(stream: Option<impl Read + Send + 'static>) -> Receiver<io::Result<String>> {
    let (sender, receiver) = mpsc::channel();
    let read = move || {
        let mut bytes = Vec::new();
        if stream.map_or(Ok(0), |it| it.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes))? as u64 == MAX_OUTPUT_BYTES {
            return Err(io::Error::other("it printed more than 64 MiB"));
        }
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    };
    thread::spawn(move || sender.send(read()));
    receiver
}

fn end_group(child: &mut Child) {
    #[cfg(unix)]
    let _ = rustix::process::kill_process_group(rustix::process::Pid::from_child(child), rustix::process::Signal::KILL);
    let _ = child.kill();
    let _ = child.wait();
}
