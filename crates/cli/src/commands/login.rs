//! `abide login`. No flag takes a key: it would show in the shell's history and the list of processes.

use std::io::{BufRead, Read};
use std::time::Duration;

use abide_core::text::printable;
use abide_tools::login::{self, PROVIDERS, Provider};
use anyhow::{Context, anyhow, ensure};

use crate::status::Status;
use crate::{environment, output};

/// Limit (time): The wait for a key on a pipe, in `abide login` without `--stdin`.
const PATIENCE: Duration = Duration::from_secs(1);

const MAX_KEY_BYTES: u64 = 8192;

#[derive(clap::Args)]
pub struct Login {
    #[arg(help = crate::names::one_of(PROVIDERS.iter().map(|provider| provider.name)))]
    provider: Option<String>,
    /// Keep the key in this repository's .env.local, not in ~/.abide/.env
    #[arg(long)]
    project: bool,
    /// The server's address, up to and with /v1
    #[arg(long, value_name = "URL")]
    url: Option<String>,
    /// The model, in place of the provider's usual one
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// Wait for the key on standard input, however long it takes
    #[arg(long)]
    stdin: bool,
}

impl Login {
    pub fn run(mut self) -> anyhow::Result<Status> {
        let engine = environment::engine()?;
        let (provider, project) = self.choose()?;
        if provider.address.is_some() && !provider.hosted && self.url.is_none() {
            ensure!(
                output::can_ask(),
                "{} needs --url, such as http://localhost:11434/v1",
                provider.name
            );
            self.url = Some(output::ask("The server's address, up to and with /v1:")?);
        }
        let key = if provider.key.is_some() {
            self.key(provider)?
        } else {
            None
        };
        ensure!(
            key.is_some() || !provider.hosted,
            "no key was given; type it at a terminal, or pipe it in"
        );

        let login = login::Login {
            provider,
            key,
            address: self.url,
            model: self.model,
        };
        let file = if project {
            let file = engine
                .root()
                .context("there is no repository")?
                .join(".env.local");
            login.save_key(&file).map(|()| file)?
        } else {
            let file = environment::state()
                .context("there is no home directory; set ABIDE_HOME")?
                .join(".env");
            login.save(&file).map(|()| file)?
        };
        say!(
            "Saved in {}, which only you can read.",
            printable(&file.to_string_lossy())
        );
        if login.key.is_some() && login::git_would_track(&file) {
            output::warning(format!(
                "git would track {}; add it to .gitignore before you commit",
                file.display()
            ));
        }
        // A setting earlier in the order of lookup may win over the new one.
        match engine.model() {
            Ok(Some(model)) => say!(
                "Here, model rules go to {}. `abide bench` tries it.",
                printable(&model)
            ),
            Ok(None) => say!("Here, no model is asked."),
            Err(error) => output::warning(error),
        }
        Ok(Status::Clean)
    }

    /// The provider, and whether its key is kept in the project.
    fn choose(&self) -> anyhow::Result<(&'static Provider, bool)> {
        let asks = self.provider.is_none() && output::can_ask();
        let mut choice = self.provider.clone().unwrap_or_default();
        if asks {
            PROVIDERS
                .iter()
                .zip(1..)
                .for_each(|(it, number)| warn!("{number}  {:<9} {}", it.name, it.about));
            choice = output::ask("Which provider? [1]")?;
        }
        let chosen = |(it, number): &(&Provider, u8)| {
            choice.is_empty() || choice == it.name || choice == number.to_string()
        };
        // The word is not repeated: it may be a key, typed in the wrong place.
        let unknown = || {
            anyhow!(
                "the providers are {}",
                PROVIDERS
                    .iter()
                    .map(|it| it.name)
                    .collect::<Vec<_>>()
                    .join(", ")
            )
        };
        let (provider, _) = PROVIDERS.iter().zip(1..).find(chosen).ok_or_else(unknown)?;
        let question =
            "Keep the key for all repositories (1), or in this one's .env.local (2)? [1]";
        Ok((
            provider,
            self.project || (asks && provider.hosted && output::ask(question)? == "2"),
        ))
    }

    fn key(&self, provider: &Provider) -> anyhow::Result<Option<String>> {
        let line = if output::can_ask() {
            rpassword::prompt_password(if provider.hosted {
                "Key (not shown): "
            } else {
                "Key, if any (not shown): "
            })?
        } else {
            let (sender, receiver) = std::sync::mpsc::channel();
            std::thread::spawn(move || {
                let mut bytes = Vec::new();
                sender.send(
                    std::io::stdin()
                        .lock()
                        .take(MAX_KEY_BYTES)
                        .read_until(b'\n', &mut bytes)
                        .map(|_| bytes),
                )
            });
            let bytes = if self.stdin {
                receiver.recv().ok()
            } else {
                receiver.recv_timeout(PATIENCE).ok()
            };
            let bytes = bytes.transpose()?.unwrap_or_default();
            ensure!(
                (bytes.len() as u64) < MAX_KEY_BYTES,
                "that is too long for a key"
            );
            abide_core::text::decode(&bytes).context("that is not a key")?
        };
        Ok(Some(line.trim().to_owned()).filter(|key| !key.is_empty()))
    }
}
