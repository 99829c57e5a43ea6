//! The switches by which a host skips hooks that are installed.

use std::path::Path;

use abide_core::text::{decode, parse_jsonc, sha256};
use abide_schema::Host;
use serde_json::{Value, json};
use toml_edit::{DocumentMut, Item};

use super::Finding;
use crate::install::entries::{self, Entry};
use crate::install::{Installer, Scope, read};

pub(super) fn examine(installer: &Installer, host: &dyn Host, scope: Scope) -> Option<Finding> {
    let (personal, project) = (installer.file(host, Scope::Personal), installer.file(host, Scope::Project));
    let (key, off) = match host.name() {
        "codex" => return Some(codex(installer, host, scope)),
        "claude" => ("/disableAllHooks", true),
        "gemini" => ("/hooksConfig/enabled", false),
        _ => return None,
    };
    // The first file that has the key decides.
    let files = [project.with_extension("local.json"), project, personal];
    let (file, value) = files.iter().find_map(|file| Some((file, settings(file).pointer(key)?.as_bool()?)))?;
    let (file, key) = (installer.shown(file), key[1..].replace('/', "."));
    (value == off).then(|| {
        Finding::problem(host.name(), format!("`{key}` in {file} switches hooks off"), format!("$EDITOR {file}"))
    })
}

/// Codex keeps a hash of each hook that the user accepted, under the hook's place in its file.
fn codex(installer: &Installer, host: &dyn Host, scope: Scope) -> Finding {
    let (file, config) =
        (installer.file(host, scope), installer.file(host, Scope::Personal).with_file_name("config.toml"));
    let config: DocumentMut = text(&config).and_then(|text| text.parse().ok()).unwrap_or_default();
    let at = |keys: &[&str]| keys.iter().try_fold(config.as_item(), |item, key| item.get(key));
    let is_accepted = |entry: &Entry| {
        let (event, (group, hook)) = (snake_case(entry.event), entry.position);
        let key = format!("{}:{event}:{group}:{hook}", file.display());
        let state = |name| at(&["hooks", "state", &key, name]);
        let hook = json!({"async": false, "command": entry.hook["command"], "timeout": entry.hook["timeout"], "type": "command"});
        let hash = format!("sha256:{}", sha256(json!({"event_name": event, "hooks": [hook]}).to_string()));
        state("trusted_hash").and_then(Item::as_str) == Some(&hash)
            && state("enabled").and_then(Item::as_bool) != Some(false)
    };
    let (settings, shown) = (settings(&file), installer.shown(&file));
    let skipped: Vec<&str> =
        entries::find(&settings, host.name()).iter().filter(|it| !is_accepted(it)).map(|it| it.event).collect();
    if at(&["features", "hooks"]).and_then(Item::as_bool) == Some(false) {
        Finding::problem(host.name(), "its feature `hooks` is switched off", "codex features enable hooks")
    } else if skipped.is_empty() {
        Finding::good(host.name(), format!("the hooks in {shown} are accepted"))
    } else {
        let text = format!("not accepted in {shown}, so skipped: {}", skipped.join(", "));
        Finding::problem(host.name(), text, "start `codex`, type /hooks and trust Abide's")
    }
}

fn snake_case(name: &str) -> String {
    let parts = name.char_indices().map(|(at, c)| format!("{}{c}", if at > 0 && c.is_uppercase() { "_" } else { "" }));
    parts.collect::<String>().to_lowercase()
}

fn text(file: &Path) -> Option<String> {
    decode(&read(file).ok()??)
}

fn settings(file: &Path) -> Value {
    text(file).and_then(|text| parse_jsonc(&text).ok()).unwrap_or_default()
}
