//! Gemini CLI keeps each extension in a folder, and beside them the folders in which each is disabled.

use crate::package::{PACKAGE_NAME, Package, Records};

/// The host looks only at a repository's root, and only for these names.
pub(super) const EXTENSION: Package = Package {
    kind: "extension",
    folder: ".",
    manifest: "gemini-extension.json",
    hooks: "hooks/hooks.json",
    removal: "gemini extensions uninstall",
    find,
};

fn find(records: &Records) -> Option<String> {
    let extensions = records.folder.join("extensions");
    let receipt = extensions
        .join(PACKAGE_NAME)
        .join(".gemini-extension-install.json");
    (records.read)(&receipt)?;

    let root = records.root.to_string_lossy().replace('\\', "/");
    let root = format!("/{}/", root.trim_matches('/'));
    let holds_here = |rule: &&str| {
        let folder = rule.trim_start_matches('!');
        folder
            .strip_suffix('*')
            .map_or(root == folder, |above| root.starts_with(above))
    };
    let enablement = records.json(&extensions.join("extension-enablement.json"));
    let rules = enablement[PACKAGE_NAME]["overrides"].as_array();
    let mut rules = rules.into_iter().flatten().filter_map(|rule| rule.as_str());
    let is_disabled = rules
        .rfind(holds_here)
        .is_some_and(|it| it.starts_with('!'));
    (!is_disabled).then(|| PACKAGE_NAME.into())
}
