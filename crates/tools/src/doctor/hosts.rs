//! Whether each host will call Abide, and whether the call works. A host carries on silently if it does not.

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::SystemTime;

use abide::Calls;
use abide_core::text::{count, shorten};
use abide_schema::{Form, HOSTS, Host, WindowsShell};
use anyhow::{Result, bail};
use serde_json::json;

use super::probe::{self, PROBE};
use super::{Finding, accepted, packages, versions};
use crate::install::{Installer, Registration, Scope};

/// What a program that was started from a desktop can count on.
const BARE_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

pub(super) fn examine(installer: &Installer) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (host, version) in HOSTS.iter().zip(versions::installed(installer, HOSTS)) {
        findings.extend(examine_host(installer, *host));
        findings.extend(version.and_then(|version| versions::examine(*host, &version)));
    }
    if findings.is_empty() {
        findings
            .push(Finding::note("hosts", "no coding agent was found").with_fix("abide init HOST"));
    }
    for switch in ["ABIDE_OFF", "ABIDE_OBSERVE"] {
        if (installer.environment)(switch)
            .is_some_and(|value| !["0", "false", "no", "off"].contains(&&*value))
        {
            findings.push(Finding::problem(
                "hosts",
                format!("{switch} is set, so nothing is blocked"),
                format!("unset {switch}"),
            ));
        }
    }
    findings
}

fn examine_host(installer: &Installer, host: &dyn Host) -> Vec<Finding> {
    let (name, mut findings, mut installed) = (host.name(), Vec::new(), Vec::new());
    for scope in [Scope::Personal, Scope::Project] {
        match installer.registration(host, scope) {
            _ if scope == Scope::Project
                && installer.file(host, scope) == installer.file(host, Scope::Personal) => {}
            Ok(registration) => {
                installed.extend(registration.map(|registration| (scope, registration)))
            }
            Err(error) => {
                findings.push(Finding::problem(
                    name,
                    format!("{error:#}"),
                    format!("mend the file, then: {}", init(host, scope)),
                ));
            }
        }
    }
    if let Some(package) = installer.package(host) {
        findings.extend(packages::examine(installer, host, &package));
        findings.extend(installed.is_empty().then(|| last_heard(installer, name)));
    }
    if installed.is_empty() && findings.is_empty() && installer.finds(host) {
        return vec![Finding::problem(
            name,
            "it is here, but does not call Abide",
            init(host, Scope::Personal),
        )];
    }
    for (scope, registration) in &installed {
        findings.extend(examine_file(installer, host, *scope, registration));
    }
    // One line that works is enough, and the personal one comes first.
    if let Some((scope, registration)) = installed
        .first()
        .filter(|(_, registration)| !registration.outdated)
    {
        findings.push(match self_test(installer, host, &registration.line) {
            Ok(()) => Finding::good(name, "self-test passed"),
            Err(error) => {
                let (line, hint) = match scope {
                    Scope::Personal => ("the registered line", ""),
                    _ => (
                        "the project's line",
                        "; it seeks `abide` only on the PATH and in ~/.cargo/bin and ~/.local/bin",
                    ),
                };
                Finding::problem(
                    name,
                    format!("self-test of {line} failed: {error}{hint}"),
                    init(host, Scope::Personal),
                )
            }
        });
        findings.push(last_heard(installer, name));
    }
    findings
}

fn last_heard(installer: &Installer, name: &'static str) -> Finding {
    match Calls::new(&installer.state).last(name) {
        Some(time) => Finding::good(name, format!("last heard from {}", ago(time))),
        None => Finding::note(name, "not heard from yet; hooks load when a session starts"),
    }
}

fn examine_file(
    installer: &Installer,
    host: &dyn Host,
    scope: Scope,
    registration: &Registration,
) -> Vec<Finding> {
    let (name, file) = (host.name(), installer.shown(&installer.file(host, scope)));
    let mut findings = vec![match registration.missing.join(", ") {
        _ if registration.outdated => Finding::problem(
            name,
            format!("{file} is not as this version writes it"),
            init(host, scope),
        ),
        missing if missing.is_empty() => Finding::good(name, format!("installed in {file}")),
        missing => Finding::problem(
            name,
            format!("{file} has no hook for {missing}"),
            init(host, scope),
        ),
    }];
    if registration.lacks_background {
        let lack = format!("{file} has no hook that lets your agent judge a turn while you go on");
        findings.push(Finding::note(name, lack).with_fix(init(host, scope)));
    }
    let fault = installer.unreadable_part(host, scope);
    findings.extend(fault.map(|fault| Finding::problem(name, fault, format!("$EDITOR {file}"))));
    findings.extend(accepted::examine(installer, host, scope));
    findings
}

fn init(host: &dyn Host, scope: Scope) -> String {
    format!(
        "abide init {}{}",
        host.name(),
        if scope == Scope::Project {
            " --project"
        } else {
            ""
        }
    )
}

/// Runs `line` as the host would, on a forbidden command in a scratch project, and expects a refusal.
fn self_test(installer: &Installer, host: &dyn Host, line: &str) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    // The command is never run.
    let check = json!({"type": "command", "commands": [PROBE]});
    let project = probe::project(scratch.path(), &[check])?;

    let mut shell = shell(installer, host);
    shell
        .arg(line)
        .current_dir(&project)
        .env("HOME", &installer.home)
        .env("ABIDE_HOME", scratch.path().join("state"));
    let mut child = shell
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    // A line that fails at once has closed the pipe, and its status says more.
    let _ = child
        .stdin
        .take()
        .map(|mut input| input.write_all(host.probe(PROBE, &project).as_bytes()));
    let output = child.wait_with_output()?;
    let [reply, complaint] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    if !output.status.success() {
        bail!("{} ({})", shorten(complaint.trim(), 200), output.status);
    }
    if !reply.contains("\"deny\"") || !reply.contains(PROBE) {
        bail!("with PATH={BARE_PATH} it let a forbidden command through");
    }
    Ok(())
}

/// The shell to which `host` hands a line, with as few variables as it can start with.
fn shell(installer: &Installer, host: &dyn Host) -> Command {
    let (program, flags) = match host.settings().form {
        _ if !installer.is_windows => ("/bin/sh", &["-c"][..]),
        Form::Entries {
            on_windows: WindowsShell::PowerShell { .. },
            ..
        } => (
            "powershell",
            &["-NoProfile", "-NonInteractive", "-Command"][..],
        ),
        _ => ("bash", &["-c"][..]),
    };
    let mut shell = Command::new(program);
    shell.args(flags).env_clear().env("PATH", BARE_PATH);
    if installer.is_windows {
        let needed = ["PATH", "PATHEXT", "SystemRoot"].into_iter();
        shell.envs(needed.filter_map(|it| Some((it, (installer.environment)(it)?))));
    }
    shell
}

fn ago(time: SystemTime) -> String {
    let seconds = time.elapsed().unwrap_or_default().as_secs() as usize;
    let units = [(86_400, "day"), (3600, "hour"), (60, "minute")];
    let largest = units.into_iter().find(|(length, _)| seconds >= *length);
    largest.map_or("just now".into(), |(length, unit)| {
        format!("{} ago", count(seconds / length, unit))
    })
}
