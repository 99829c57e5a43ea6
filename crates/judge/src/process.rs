//! Runs another program until a deadline, under any executor.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

/// Limit (judges): What is kept of each output stream of a linter or an agent.
const MAX_OUTPUT_BYTES: u64 = 64 << 20;

/// How long a program's children may hold its pipes open after it has ended.
const GRACE: Duration = Duration::from_millis(200);

/// The command that starts the program `name`. On Windows, what npm installs is a batch file, which is not found by itself.
pub fn command_for(name: &str) -> Command {
    let path = std::env::var_os("PATH").filter(|_| cfg!(windows));
    let folders = path.iter().flat_map(std::env::split_paths);
    let mut files = folders
        .filter(|folder| folder.is_absolute())
        .flat_map(|folder| ["exe", "cmd"].map(|ending| folder.join(format!("{name}.{ending}"))));
    Command::new(files.find(|it| it.is_file()).unwrap_or_else(|| name.into()))
}

pub(crate) struct Output {
    /// Absent if a signal ended it.
    pub status: Option<i32>,
    /// The deadline ended it.
    pub late: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    /// What the program said of its failure.
    pub fn complaint(&self) -> String {
        let said = if self.stderr.trim().is_empty() {
            &self.stdout
        } else {
            &self.stderr
        };
        let status = self.status.map_or("was killed".into(), |status| {
            format!("exited with {status}")
        });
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

/// At the deadline, or when the future is dropped, the program is ended, with all that it has started.
pub(crate) async fn run(
    mut command: Command,
    input: String,
    deadline: Instant,
) -> Result<Output, Failure> {
    command.stdout(Stdio::piped());
    let output = start(command, input, deadline, None).await?;
    if output.late {
        Err(Failure::Late)
    } else {
        Ok(output)
    }
}

/// As [`run`], for a program that a user waits minutes for. Ctrl-C or the end of this process ends it too, and
/// then removes the temporary folder `scratch`. If it is late, what it had printed is returned.
#[cfg(feature = "model")]
pub(crate) async fn run_tethered(
    mut command: Command,
    input: String,
    deadline: Instant,
    scratch: &Path,
) -> Result<Output, Failure> {
    // OpenCode exits without waiting for a pipe to take a long output.
    let mut stdout = tempfile::tempfile_in(scratch)?;
    command.stdout(stdout.try_clone()?);
    let output = start(command, input, deadline, Some(scratch.to_owned())).await?;
    io::Seek::rewind(&mut stdout)?;
    Ok(Output {
        stdout: read(stdout)?,
        ..output
    })
}

async fn start(
    command: Command,
    input: String,
    deadline: Instant,
    scratch: Option<PathBuf>,
) -> Result<Output, Failure> {
    let (sender, receiver) = futures_channel::oneshot::channel();
    thread::Builder::new().spawn(move || {
        let outcome = supervise(command, input, deadline, scratch.as_deref(), || {
            !sender.is_canceled()
        });
        sender.send(outcome)
    })?;
    receiver.await.map_err(io::Error::other)?
}

fn supervise(
    mut command: Command,
    input: String,
    deadline: Instant,
    scratch: Option<&Path>,
    is_awaited: impl Fn() -> bool,
) -> Result<Output, Failure> {
    if Instant::now() >= deadline {
        return Err(Failure::Late);
    }
    // Windows has no groups here, so its console's Ctrl-C reaches the program by itself.
    let mut tether = scratch
        .filter(|_| cfg!(unix))
        .map(Tether::new)
        .transpose()?;
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut child = match command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Err(Failure::Missing),
        child => child?,
    };
    if let Some(tether) = &mut tether {
        tether.hold(&child).inspect_err(|_| end_group(&mut child))?;
    }
    if let Some(mut stdin) = child.stdin.take().filter(|_| !input.is_empty()) {
        thread::spawn(move || stdin.write_all(input.as_bytes()));
    }
    let streams = [drain(child.stdout.take()), drain(child.stderr.take())];
    let pause = Duration::from_millis(if scratch.is_some() { 10 } else { 1 });
    let status = loop {
        match child.try_wait()? {
            Some(status) => break status.code(),
            None if Instant::now() < deadline && is_awaited() => thread::sleep(pause),
            None => {
                end_group(&mut child);
                let patience = if scratch.is_some() {
                    GRACE
                } else {
                    Duration::ZERO
                };
                let [stdout, stderr] = streams.map(|it| it.recv_timeout(patience).ok()?.ok());
                let (stdout, stderr) = (stdout.unwrap_or_default(), stderr.unwrap_or_default());
                return Ok(Output {
                    status: None,
                    late: true,
                    stdout,
                    stderr,
                });
            }
        }
    };
    if tether.is_some() {
        end_group(&mut child);
    }
    let [stdout, stderr] = streams.map(|stream| {
        stream.recv_timeout(GRACE).or_else(|_| {
            end_group(&mut child);
            stream.recv_timeout(deadline.saturating_duration_since(Instant::now()))
        })
    });
    let (stdout, stderr) = (
        stdout.map_err(|_| Failure::Late)??,
        stderr.map_err(|_| Failure::Late)??,
    );
    Ok(Output {
        status,
        late: false,
        stdout,
        stderr,
    })
}

/// A shell that stays in our process group, where the terminal's signals arrive, and ends the program's group when
/// one comes or when its input closes because we died. A library may not install a signal handler of its own.
struct Tether(Child);

impl Tether {
    /// Not a trap on `EXIT`: Ctrl-C brings the signal and the input's end together, and one would cut the other short.
    const SCRIPT: &str = r#"scratch=$1 group=
        end() {
            trap '' HUP INT QUIT TERM
            [ -z "$group" ] || kill -s KILL -- "-$group"
            command -p rm -rf -- "$scratch"
            exit
        }
        trap end HUP INT QUIT TERM
        echo; read group; read never; end"#;

    fn new(scratch: &Path) -> io::Result<Self> {
        let mut shell = Command::new("/bin/sh");
        shell
            .args(["-c", Self::SCRIPT, "abide-tether"])
            .arg(scratch);
        let mut tether = Self(
            shell
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()?,
        );
        // Its line says that the traps are set.
        tether
            .0
            .stdout
            .take()
            .map_or(Ok(()), |mut stdout| stdout.read_exact(&mut [0]))?;
        Ok(tether)
    }

    fn hold(&mut self, leader: &Child) -> io::Result<()> {
        self.0.stdin.as_mut().map_or(Ok(()), |stdin| {
            stdin.write_all(format!("{}\n", leader.id()).as_bytes())
        })
    }
}

impl Drop for Tether {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn drain(stream: Option<impl Read + Send + 'static>) -> Receiver<io::Result<String>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(stream.map_or(Ok(String::new()), read)));
    receiver
}

fn read(stream: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    if stream.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes)? as u64 == MAX_OUTPUT_BYTES {
        return Err(io::Error::other("it printed more than 64 MiB"));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn end_group(child: &mut Child) {
    #[cfg(unix)]
    let _ = rustix::process::kill_process_group(
        rustix::process::Pid::from_child(child),
        rustix::process::Signal::KILL,
    );
    let _ = child.kill();
    let _ = child.wait();
}
