//! Stores the user's choice of model, and its key, in a `.env` file.

use std::io::{ErrorKind, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use abide_core::text::{decode, env_line, line_end};
use abide_judge::model::Settings;
use anyhow::{Context, Result, anyhow, ensure};

/// A way to reach a model.
#[derive(Debug)]
pub struct Provider {
    /// The value of `ABIDE_PROVIDER`.
    pub name: &'static str,
    /// What it is, for the user.
    pub about: String,
    /// The setting that holds its key, if it takes one.
    pub key: Option<&'static str>,
    /// The setting that holds its address, if it has one.
    pub address: Option<&'static str>,
    /// It is a service with a known address, which needs a key.
    pub hosted: bool,
}

/// Every provider, the default first.
pub static PROVIDERS: LazyLock<Vec<Provider>> = LazyLock::new(|| {
    let services = [
        hosted(
            "typesafe",
            "TypeSafe's Jev, with a key from TypeSafe",
            "TYPESAFE_AI_API_KEY",
            "TYPESAFE_AI_BASE_URL",
        ),
        hosted(
            "gateway",
            "Jev through the Vercel AI Gateway, with zero data retention",
            "AI_GATEWAY_API_KEY",
            "ABIDE_GATEWAY_BASE_URL",
        ),
    ];
    let agents = abide_schema::judges().into_iter().map(|host| {
        keyless(
            host.name,
            &format!(
                "your {} login, once a turn; it spends your quota",
                host.title
            ),
        )
    });
    let others = [
        Provider {
            hosted: false,
            ..hosted(
                "openai",
                "your own llama.cpp, Ollama or vLLM server",
                "ABIDE_OPENAI_API_KEY",
                "ABIDE_OPENAI_BASE_URL",
            )
        },
        keyless("none", "no model; nothing leaves this machine"),
    ];
    services.into_iter().chain(agents).chain(others).collect()
});

fn hosted(name: &'static str, about: &str, key: &'static str, address: &'static str) -> Provider {
    Provider {
        name,
        about: about.into(),
        key: Some(key),
        address: Some(address),
        hosted: true,
    }
}

fn keyless(name: &'static str, about: &str) -> Provider {
    Provider {
        name,
        about: about.into(),
        key: None,
        address: None,
        hosted: false,
    }
}

/// What the user chose.
pub struct Login {
    /// The provider.
    pub provider: &'static Provider,
    /// Its key.
    pub key: Option<String>,
    /// Its address, in place of the usual one.
    pub address: Option<String>,
    /// The model, in place of the provider's usual one.
    pub model: Option<String>,
}

/// Settings with their values; `None` removes one.
type Lines<'a> = Vec<(&'static str, Option<&'a str>)>;

impl Login {
    /// Writes all of the choice to the user's own `file`.
    pub fn save(&self, file: &Path) -> Result<()> {
        update(file, &self.lines()?)
    }

    /// Writes only the key to a repository's `file`. All else there would need trust.
    pub fn save_key(&self, file: &Path) -> Result<()> {
        ensure!(
            self.provider.hosted && self.address.is_none() && self.model.is_none(),
            "only a key for typesafe or gateway can be kept in the project"
        );
        // A clone's link must not choose where a key is written.
        ensure!(
            !file.is_symlink(),
            "{}: it is a symbolic link, and is left as it is",
            file.display()
        );
        let lines: Lines = self
            .lines()?
            .into_iter()
            .filter(|(name, _)| Some(*name) == self.provider.key)
            .collect();
        update(file, &lines)
    }

    fn lines(&self) -> Result<Lines<'_>> {
        let Provider {
            name, key, address, ..
        } = *self.provider;
        ensure!(
            address.is_some() || self.address.is_none(),
            "{name} has no address"
        );
        let mut lines = vec![
            ("ABIDE_PROVIDER", Some(name)),
            ("ABIDE_MODEL", self.model.as_deref()),
        ];
        lines.extend(key.map(|setting| (setting, self.key.as_deref())));
        lines.extend(address.map(|setting| (setting, self.address.as_deref())));
        for (setting, value) in &lines {
            let plain = value
                .is_none_or(|value| value.bytes().all(|it| it.is_ascii_graphic() && it != b'\''));
            ensure!(
                plain,
                "{setting} cannot hold a space, a quote or a character outside ASCII"
            );
        }
        let lookup = |wanted: &str| {
            lines
                .iter()
                .find(|(setting, _)| *setting == wanted)?
                .1
                .map(String::from)
        };
        Settings::read(&[&lookup], &abide_schema::judges()).map_err(|cause| anyhow!(cause))?;
        Ok(lines)
    }
}

fn update(file: &Path, lines: &Lines) -> Result<()> {
    let write = || {
        let file = file.canonicalize().unwrap_or_else(|_| file.to_owned());
        ensure!(!file.exists() || file.is_file(), "it is not a regular file");
        let old = match std::fs::read(&file) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            old => old?,
        };
        let text = decode(&old).filter(|text| !text.contains(char::REPLACEMENT_CHARACTER));
        let text = text.context("it is not UTF-8 or UTF-16 text, and is left as it is")?;
        let folder = file.parent().context("it is no file")?;
        std::fs::create_dir_all(folder)?;
        // A temporary file has mode 0600 from its first byte on.
        let mut staged = tempfile::NamedTempFile::new_in(folder)?;
        staged.write_all(edited(&text, lines).as_bytes())?;
        staged.as_file().sync_all()?;
        Ok(staged.persist(&file).map(drop)?)
    };
    write().map_err(|error: anyhow::Error| anyhow!("{}: {error}", file.display()))
}

/// Each setting takes the place of its first line, or goes to the end. All other lines stay.
fn edited(text: &str, lines: &Lines) -> String {
    let end = line_end(text);
    let last = &end[end.len() - 1..];
    let written = |(name, value): &(&str, Option<&str>)| match value {
        Some(value) if value.contains(['#', '$', '"', '`', '\\']) => {
            format!("{name}='{value}'{end}")
        }
        Some(value) => format!("{name}={value}{end}"),
        None => String::new(),
    };
    let (mut pending, mut result) = (lines.clone(), String::new());
    for line in text.split_inclusive(last) {
        let is_here =
            |(name, _): &(&str, _)| env_line(line).is_some_and(|(found, _)| found == *name);
        if !lines.iter().any(is_here) {
            result += line;
            result += if line.ends_with(last) { "" } else { end };
        } else if let Some(setting) = pending
            .iter()
            .position(is_here)
            .map(|at| pending.remove(at))
        {
            result += if setting.1.is_some() && line.starts_with("export ") {
                "export "
            } else {
                ""
            };
            result += &written(&setting);
        }
    }
    result + &pending.iter().map(written).collect::<String>()
}

/// Whether `file` lies in a repository that tracks it, or would at the next `git add`.
pub fn git_would_track(file: &Path) -> bool {
    let (Some(folder), Some(name)) = (file.parent(), file.file_name()) else {
        return false;
    };
    let mut git = Command::new("git");
    git.arg("-C")
        .arg(folder)
        .args(["check-ignore", "--quiet", "--"])
        .arg(name)
        .stderr(Stdio::null());
    git.status().is_ok_and(|status| status.code() == Some(1))
}
