//! Writes Abide into a host's settings, and reads it there.

use std::fs;
use std::path::{Path, PathBuf};

use abide_core::text::{fingerprint, jsonc_options, printable};
use abide_schema::{Environment, Form, Host, Tolerance, WindowsShell};
use anyhow::{Context, Result, anyhow, bail};
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

use super::document::{Blanks, Document};
use super::files::{read, replace};
use super::{Outcome, Registration, Scope, entries, folders, line};

/// The line of a plugin that names the binary starts so.
const PLUGIN_PROGRAM: &str = "const PROGRAM = ";

/// The machine on which Abide is installed.
pub struct Installer<'a> {
    /// The user's home directory.
    pub home: PathBuf,
    /// `~/.abide`.
    pub state: PathBuf,
    /// The repository's root.
    pub root: PathBuf,
    /// The binary's absolute path.
    pub program: String,
    /// The user's variables.
    pub environment: Environment<'a>,
    /// Some hosts run their hooks in PowerShell there.
    pub is_windows: bool,
}

impl Installer<'_> {
    /// Whether the user has `host`: its program is on the `PATH`, or its folder is there.
    pub fn finds(&self, host: &dyn Host) -> bool {
        let (settings, folder) = (host.settings(), host.instruction_files().folder);
        let moved = (self.environment)(settings.moved_by.0).filter(|it| !it.is_empty());
        let own = match folder {
            "" => self.file(host, Scope::Personal).with_file_name(""),
            folder => settings.locate(folder, &self.home, moved.as_deref().map(Path::new)),
        };
        own.is_dir() || self.on_path(host.program()).is_some()
    }

    /// Whether the repository has a folder of `host`'s. One that it shares with others, such as `.github`, is no sign.
    pub fn finds_in_project(&self, host: &dyn Host) -> bool {
        let file = host.settings().file;
        let own = match file.split_once('/') {
            Some((top, _)) if top.contains(host.name()) => self.root.join(top),
            _ => self.root.join(file).with_file_name(""),
        };
        own.is_dir()
    }

    /// Where a shell would find `program`.
    pub fn on_path(&self, program: &str) -> Option<PathBuf> {
        line::on_path(program, self.environment).next()
    }

    /// The file in which `host` looks for hooks.
    pub fn file(&self, host: &dyn Host, scope: Scope) -> PathBuf {
        match scope {
            Scope::Personal => host.settings().personal_file(&self.home, self.environment),
            Scope::Project => self.root.join(host.settings().file),
        }
    }

    /// Makes `host` call Abide. Every byte that is not Abide's stays as it is.
    pub fn install(&self, host: &dyn Host, scope: Scope) -> Result<Outcome> {
        let program = (scope == Scope::Personal).then_some(self.program.as_str());
        let file = self.writable(host, scope)?;
        let missing = folders::missing(&file);
        let outcome = self.rewrite(&file, |old, note| match host.settings().form {
            Form::Entries {
                events,
                timeout,
                on_windows,
                ..
            } => {
                let mut document = Document::open(old, Blanks::read(note))?;
                let background = host.delivery().background;
                entries::add(
                    &mut document,
                    self.lines(host, on_windows),
                    events,
                    background,
                    timeout,
                    program,
                )?;
                document.blanks().write(note)?;
                Ok(document.into_bytes())
            }
            Form::Plugin(source) if old.is_none_or(|old| is_own_plugin(old, source)) => {
                Ok(Some(plugin(source, host.name(), program).into()))
            }
            Form::Plugin(_) => bail!("Abide did not write this file"),
        })?;
        folders::remember(&self.note(&file).with_extension("folders"), missing);
        abide::Calls::new(&self.state)
            .keep()
            .with_context(|| self.state.display().to_string())?;
        Ok(outcome)
    }

    /// Takes out what `install` put in.
    pub fn uninstall(&self, host: &dyn Host, scope: Scope) -> Result<Outcome> {
        let file = self.writable(host, scope)?;
        let outcome = self.rewrite(&file, |old, note| match (old, host.settings().form) {
            (None, _) => Ok(None),
            (_, Form::Entries { layout, .. }) => {
                let mut document = Document::open(old, Blanks::read(note))?;
                if let Some(background) = host.delivery().background {
                    entries::remove(&mut document, background.name, layout)?;
                }
                entries::remove(&mut document, host.name(), layout)?;
                Ok(document.into_bytes())
            }
            (Some(old), Form::Plugin(source)) => {
                Ok((!is_own_plugin(old, source)).then(|| old.to_vec()))
            }
        })?;
        let _ = fs::remove_file(self.note(&file));
        folders::remove(&file, &self.note(&file).with_extension("folders"));
        if outcome == Outcome::Changed && scope == Scope::Project {
            let folders = file
                .ancestors()
                .skip(1)
                .take_while(|folder| *folder != self.root);
            folders.for_each(|folder| drop(fs::remove_dir(folder)));
        }
        Ok(outcome)
    }

    /// What `host` is told to run; `None` if Abide is not installed there.
    pub fn registration(&self, host: &dyn Host, scope: Scope) -> Result<Option<Registration>> {
        let file = self.file(host, scope);
        let found = read(&file).and_then(|bytes| match (bytes, host.settings().form) {
            (None, _) => Ok(None),
            (
                Some(bytes),
                Form::Entries {
                    events, on_windows, ..
                },
            ) => entries::registration(
                &Document::open(Some(&bytes), Blanks::default())?,
                self.lines(host, on_windows),
                scope,
                events,
                host.delivery().background,
            ),
            (Some(bytes), Form::Plugin(source)) => {
                Ok(plugin_registration(&bytes, source, host.name(), scope))
            }
        });
        found.with_context(|| file.display().to_string())
    }

    /// What in the settings file makes `host` pass over all of it, Abide's entries included.
    pub fn unreadable_part(&self, host: &dyn Host, scope: Scope) -> Option<String> {
        let Form::Entries { tolerates, .. } = host.settings().form else {
            return None;
        };
        let file = self.file(host, scope);
        let bytes = read(&file).ok()??;
        let text = abide_core::text::decode(&bytes)?;
        let options = |allow_comments| ParseOptions {
            allow_comments,
            allow_trailing_commas: false,
            ..jsonc_options()
        };
        let parses =
            |comments| parse_to_ast(&text, &CollectOptions::default(), &options(comments)).is_ok();
        let part = match () {
            () if tolerates != Tolerance::Encodings && text.as_bytes() != bytes => {
                "a byte order mark or UTF-16"
            }
            () if !parses(true) => "a trailing comma",
            () if tolerates != Tolerance::Comments && !parses(false) => "comments",
            () => return None,
        };
        Some(format!(
            "{} does not read a file with {part}, so no hook in {} runs",
            host.title(),
            self.shown(&file)
        ))
    }

    /// A path as the user would write it.
    pub fn shown(&self, path: &Path) -> String {
        let in_project = path
            .strip_prefix(&self.root)
            .ok()
            .filter(|_| !self.home.starts_with(&self.root));
        let at_home = || {
            path.strip_prefix(&self.home)
                .ok()
                .map(|rest| Path::new("~").join(rest))
        };
        let short = in_project.map(Path::to_owned).or_else(at_home);
        printable(&short.as_deref().unwrap_or(path).to_string_lossy()).into()
    }

    fn lines(&self, host: &dyn Host, on_windows: WindowsShell) -> entries::Lines<'static> {
        entries::Lines {
            host: host.name(),
            on_windows,
            is_windows: self.is_windows,
            layout: host.settings().layout(),
        }
    }

    /// A clone's links must not choose which of the user's files is written.
    fn writable(&self, host: &dyn Host, scope: Scope) -> Result<PathBuf> {
        let file = self.file(host, scope);
        let real = file
            .ancestors()
            .find_map(|path| abide::real_path(path).ok())
            .unwrap_or_default();
        if scope == Scope::Project && !real.starts_with(&self.root) {
            bail!(
                "{}: it leads out of the repository, to {}",
                file.display(),
                real.display()
            );
        }
        if scope == Scope::Project && file == self.file(host, Scope::Personal) {
            bail!(
                "{}: this is your personal file; run the command in a repository",
                file.display()
            );
        }
        Ok(file)
    }

    /// Where the empty objects and lists that `file` had are noted.
    fn note(&self, file: &Path) -> PathBuf {
        self.state
            .join("installed")
            .join(fingerprint(file.as_os_str().as_encoded_bytes()))
    }

    /// Replaces `file` with what `change` makes of it; `None` is no file.
    fn rewrite(
        &self,
        file: &Path,
        change: impl FnOnce(Option<&[u8]>, &Path) -> Result<Option<Vec<u8>>>,
    ) -> Result<Outcome> {
        let result = read(file).and_then(|old| match change(old.as_deref(), &self.note(file))? {
            new if new == old => Ok(Outcome::Unchanged),
            new => replace(file, new.as_deref()).map(|()| Outcome::Changed),
        });
        result.map_err(|error| anyhow!("{}: {error:#}; the file is left as it is", file.display()))
    }
}

fn plugin(source: &str, host: &str, program: Option<&str>) -> String {
    let line = |program: &str| format!("{PLUGIN_PROGRAM}{};", serde_json::Value::from(program));
    let named = |host: &str| format!("const HOST = \"{host}\";");
    source
        .replacen(&named("opencode"), &named(host), 1)
        .replacen(&line("abide"), &line(program.unwrap_or("abide")), 1)
}

/// Every version's plugin starts with the same words.
fn is_own_plugin(bytes: &[u8], source: &str) -> bool {
    let signature = source.split(',').next().unwrap_or(source);
    abide_core::text::decode(bytes).is_some_and(|text| text.starts_with(signature))
}

fn plugin_registration(
    bytes: &[u8],
    source: &str,
    host: &str,
    scope: Scope,
) -> Option<Registration> {
    let text = abide_core::text::normalize(
        abide_core::text::decode(bytes).filter(|_| is_own_plugin(bytes, source))?,
    );
    let named = text
        .lines()
        .find_map(|line| line.strip_prefix(PLUGIN_PROGRAM)?.strip_suffix(';'));
    let program = named
        .and_then(|named| serde_json::from_str::<String>(named).ok())
        .filter(|_| scope == Scope::Personal);
    let outdated = text != plugin(source, host, program.as_deref());
    Some(Registration {
        line: line::hook(host, program.as_deref(), true),
        missing: Vec::new(),
        lacks_background: false,
        outdated,
    })
}
