//! Generates what the hosts' own installers read: the marketplace, its plugin, the extension and the package.

use std::fs;
use std::path::{Path, PathBuf};

use abide_schema::{DISTRIBUTION_NAME, Form, HOSTS, PACKAGE_NAME, Package};
use abide_tools::install::package_hooks;
use serde_json::{Value, json};

use crate::{UPDATE, repository};

const DESCRIPTION: &str =
    "Makes the agent keep the rules in AGENTS.md and CLAUDE.md. Needs the abide command.";

fn manifest(package: &Package) -> Value {
    let mut manifest = json!({"name": PACKAGE_NAME, "version": env!("CARGO_PKG_VERSION"), "description": DESCRIPTION});
    let hooks = format!("./{}", package.hooks);
    let more = match package.kind {
        "plugin" => {
            json!({"author": {"name": "Abide"}, "license": env!("CARGO_PKG_LICENSE"), "hooks": hooks})
        }
        "package" => {
            json!({"name": DISTRIBUTION_NAME, "private": true, "type": "module", "pi": {"extensions": [hooks]}})
        }
        _ => json!({}),
    };
    for (key, value) in more.as_object().unwrap() {
        manifest[key] = value.clone();
    }
    manifest
}

fn marketplace(plugin: &Package) -> Value {
    let source = format!("./{}", plugin.folder);
    json!({
        "name": PACKAGE_NAME,
        "owner": {"name": "Abide"},
        "description": DESCRIPTION,
        "plugins": [{"name": PACKAGE_NAME, "source": source, "description": DESCRIPTION}],
    })
}

fn files() -> Vec<(PathBuf, String)> {
    let text = |value: Value| format!("{value:#}\n");
    let mut files = Vec::new();
    for (host, package) in HOSTS.iter().filter_map(|it| Some((*it, it.package()?))) {
        let folder = Path::new(package.folder);
        files.push((folder.join(package.manifest), text(manifest(&package))));
        let hooks = folder.join(package.hooks);
        match host.settings().form {
            Form::Entries { .. } => files.push((hooks, package_hooks(host).unwrap())),
            _ => assert!(repository::path(".").join(hooks).is_file()),
        }
        if package.kind == "plugin" {
            let file = ".claude-plugin/marketplace.json".into();
            files.push((file, text(marketplace(&package))));
        }
    }
    files
}

#[test]
fn the_hosts_packages_are_current() {
    for (name, text) in files() {
        let file = repository::path(".").join(&name);
        if std::env::var_os("UPDATE_DOCS").is_some() {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(&file, &text).unwrap();
        }
        let stored = fs::read_to_string(file).unwrap_or_default();
        assert!(
            stored.replace("\r\n", "\n") == text,
            "{} is stale; run: {UPDATE}",
            name.display()
        );
    }
}
