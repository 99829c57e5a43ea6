//! How a host installs Abide by its own means, and where it notes that.

use std::path::{Path, PathBuf};

use abide_core::text::parse_jsonc;
use serde_json::Value;

/// The name of the plugin, of its marketplace and of the extension.
pub const PACKAGE_NAME: &str = "abide";

/// The name in a manifest for npm or PyPI, where `abide` is someone else's.
pub const DISTRIBUTION_NAME: &str = "abide-rules";

/// What a host finds in Abide's repository.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Package {
    /// The host's word for it.
    pub kind: &'static str,
    /// Its folder in the repository.
    pub folder: &'static str,
    /// The file in that folder that describes it.
    pub manifest: &'static str,
    /// The file in that folder that holds its hooks.
    pub hooks: &'static str,
    /// The command that removes it, less its id.
    pub removal: &'static str,
    /// Its id, if the host has it and it is enabled.
    pub find: fn(&Records) -> Option<String>,
}

impl Package {
    /// Whether these arguments have the host's program remove or disable it.
    pub fn is_dropped_by<'a>(&self, mut arguments: impl Iterator<Item = &'a str>) -> bool {
        let names_it = |word: &str| {
            let last = word.trim_end_matches('/').rsplit('/').next();
            last.is_some_and(|it| is_plugin(it.trim_end_matches(".git")))
        };
        arguments.any(|word| ["uninstall", "remove", "rm", "disable"].contains(&word))
            && arguments.any(names_it)
    }

    /// The marketplace's plugin. It is one folder, in which each host has a manifest and hooks of its own.
    pub(crate) const fn plugin(
        manifest: &'static str,
        hooks: &'static str,
        removal: &'static str,
        find: fn(&Records) -> Option<String>,
    ) -> Self {
        Self {
            kind: "plugin",
            folder: "packaging/plugin",
            manifest,
            hooks,
            removal,
            find,
        }
    }
}

/// The files in which a host notes what it has installed.
pub struct Records<'a> {
    /// The host's own folder.
    pub folder: &'a Path,
    /// The repository's root.
    pub root: &'a Path,
    /// Reads a file.
    pub read: &'a dyn Fn(&Path) -> Option<String>,
}

impl Records<'_> {
    /// Null for a file that is missing or does not parse, which the host passes over too.
    pub(crate) fn json(&self, file: &Path) -> Value {
        let text = (self.read)(file).unwrap_or_default();
        parse_jsonc(&text).unwrap_or_default()
    }

    /// The plugin under `enabledPlugins`, where the first file to name it decides: these of the project, then the user's.
    pub(crate) fn enabled_plugin(&self, in_project: &[&str]) -> Option<String> {
        let files = in_project.iter().map(|file| self.root.join(file));
        let files: Vec<PathBuf> = files.chain([self.folder.join("settings.json")]).collect();
        let mut states = serde_json::Map::new();
        for file in files.iter().rev() {
            if let Some(Value::Object(plugins)) = self.json(file).get("enabledPlugins") {
                states.extend(plugins.clone());
            }
        }
        let mut enabled = states.into_iter().filter(|(_, state)| *state == true);
        enabled.find_map(|(id, _)| is_plugin(&id).then_some(id))
    }
}

/// An id is `PLUGIN@MARKETPLACE`, and a team may list Abide in a marketplace of its own.
pub(crate) fn is_plugin(id: &str) -> bool {
    id.split('@').next() == Some(PACKAGE_NAME)
}
