//! `abide completions` and `abide man`, both made from the definition of the arguments.

use std::io::Write;
use std::path::PathBuf;

use anyhow::anyhow;

use crate::status::Status;

#[derive(clap::Args)]
pub struct Completions {
    /// The shell that will load the script
    shell: clap_complete::Shell,
}

#[derive(clap::Args)]
pub struct Man {
    /// Write a page for every command into this folder, such as ~/.local/share/man/man1
    folder: Option<PathBuf>,
}

impl Completions {
    pub fn run(self, mut arguments: clap::Command) -> anyhow::Result<Status> {
        // The generator panics on a closed pipe, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut arguments, "abide", &mut script);
        let _ = std::io::stdout().write_all(&script);
        Ok(Status::Clean)
    }
}

impl Man {
    pub fn run(self, arguments: clap::Command) -> anyhow::Result<Status> {
        let command = arguments.disable_help_subcommand(true);
        match self.folder {
            Some(folder) => std::fs::create_dir_all(&folder)
                .and_then(|()| clap_mangen::generate_to(command, &folder))
                .map_err(|error| anyhow!("{}: {error}", folder.display()))?,
            None => drop(clap_mangen::Man::new(command).render(&mut std::io::stdout())),
        }
        Ok(Status::Clean)
    }
}
