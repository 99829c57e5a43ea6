//! Pi lists the sources of its packages in its settings.

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::package::{DISTRIBUTION_NAME, Package, Records};

pub(super) const PACKAGE: Package = Package {
    kind: "package",
    folder: ".",
    manifest: "package.json",
    hooks: "crates/schema/src/hosts/pi/extension.js",
    removal: "pi remove",
    find,
};

fn find(records: &Records) -> Option<String> {
    let folders = [records.root.join(".pi"), records.folder.to_owned()];
    folders.iter().find_map(|folder| {
        let settings = records.json(&folder.join("settings.json"));
        settings["packages"].as_array()?.iter().find_map(|entry| {
            let source = entry.as_str().or(entry["source"].as_str())?;
            let clone = clone_of(source, folder);
            let place = clone.clone().unwrap_or_else(|| folder.join(source));
            let is_ours = records.json(&place.join(PACKAGE.manifest))["name"] == DISTRIBUTION_NAME;
            let id = clone.map_or_else(|| place.display().to_string(), |_| source.into());
            (is_ours && entry["extensions"] != json!([])).then_some(id)
        })
    })
}

/// Where Pi clones `git:host/owner/name@tag`, or the same as a URL. `None` for a path.
fn clone_of(source: &str, folder: &Path) -> Option<PathBuf> {
    let address = match source.split_once("://") {
        Some((_, address)) => address,
        None => source.strip_prefix("git:")?,
    };
    let (host, path) = address.split_once(['/', ':'])?;
    let (host, path) = (host.rsplit('@').next()?, path.split('@').next()?);
    Some(
        folder
            .join("git")
            .join(host)
            .join(path.trim_end_matches(".git")),
    )
}
