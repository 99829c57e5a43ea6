//! Abide as a host's own plugin, extension or package.

use std::fs;
use std::path::Path;

use abide_core::text::{decode, printable};
use abide_schema::{Host, Package, Records};
use anyhow::Result;

use super::files::read;
use super::installer::Installer;
use super::registration::Scope;

/// A package of Abide's that a host has, and has not disabled.
pub struct Enabled {
    /// How the host takes it.
    pub package: Package,
    /// What the host calls it.
    pub id: String,
}

impl Enabled {
    /// The command that removes it.
    pub fn removal(&self) -> String {
        let id = printable(&self.id);
        let word = shlex::try_quote(&id).unwrap_or_default();
        format!("{} {word}", self.package.removal)
    }
}

impl Installer<'_> {
    /// What the user installed with `host`'s own installer, as far as it holds in this repository.
    pub fn package(&self, host: &dyn Host) -> Option<Enabled> {
        let (package, settings) = (host.package()?, host.settings());
        let moved = (self.environment)(settings.moved_by.0).filter(|it| !it.is_empty());
        let folder = host.instruction_files().folder;
        let id = (package.find)(&Records {
            folder: &settings.locate(folder, &self.home, moved.as_deref().map(Path::new)),
            root: &self.root,
            read: &|file| decode(&read(file).ok()??),
        })?;
        Some(Enabled { package, id })
    }
}

/// The hooks file in `host`'s package. It is what a project gets, with a flag by which its calls are told apart.
pub fn package_hooks(host: &dyn Host) -> Result<String> {
    let scratch = tempfile::tempdir()?;
    let root = scratch.path().canonicalize()?;
    let installer = Installer {
        home: root.join("home"),
        state: root.join("state"),
        root,
        program: String::new(),
        environment: &|_| None,
        is_windows: false,
    };
    installer.install(host, Scope::Project)?;
    let hooks = fs::read_to_string(installer.file(host, Scope::Project))?;
    Ok(hooks.replace(" --project", " --plugin"))
}
