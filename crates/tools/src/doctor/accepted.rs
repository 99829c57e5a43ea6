//! The switches by which a host skips hooks that are installed.

use std::path::Path;

use abide_core::text::{decode, parse_jsonc};
use abide_schema::{Acceptance, Host, Installed};
use serde_json::Value;

use super::Finding;
use crate::install::entries;
use crate::install::{Installer, Scope, read};

pub(super) fn examine(installer: &Installer, host: &dyn Host, scope: Scope) -> Option<Finding> {
    let file = installer.file(host, scope);
    switched_off(installer, host).or_else(|| acceptance(installer, host, &file, &settings(&file)))
}

/// The same for the `hooks` of a package, which the host knows by `place`.
pub(super) fn examine_package(
    installer: &Installer,
    host: &dyn Host,
    place: &str,
    hooks: &str,
) -> Option<Finding> {
    switched_off(installer, host)
        .or_else(|| acceptance(installer, host, Path::new(place), &parse_jsonc(hooks).ok()?))
}

fn switched_off(installer: &Installer, host: &dyn Host) -> Option<Finding> {
    let (key, off) = host.settings().switch?;
    let (personal, project) = (
        installer.file(host, Scope::Personal),
        installer.file(host, Scope::Project),
    );
    // The first file that has the key decides.
    let mut files = vec![project.with_extension("local.json"), project, personal];
    if let Some((project, personal)) = host.other_settings() {
        let (settings, project) = (host.settings(), installer.root.join(project));
        let moved = (installer.environment)(settings.moved_by.0).filter(|it| !it.is_empty());
        let personal = settings.locate(personal, &installer.home, moved.as_deref().map(Path::new));
        files.extend([project.with_extension("local.json"), project, personal]);
    }
    let (file, value) = files
        .iter()
        .find_map(|file| Some((file, settings(file).pointer(key)?.as_bool()?)))?;
    let (file, key) = (installer.shown(file), key[1..].replace('/', "."));
    (value == off).then(|| {
        Finding::problem(
            host.name(),
            format!("`{key}` in {file} switches hooks off"),
            format!("$EDITOR {file}"),
        )
    })
}

fn acceptance(
    installer: &Installer,
    host: &dyn Host,
    file: &Path,
    settings: &Value,
) -> Option<Finding> {
    let shown = installer.shown(file);
    let installed = Installed {
        file,
        entries: &entries::find(settings, host.name(), host.settings().layout()),
        read_personal: &|name| text(&installer.file(host, Scope::Personal).with_file_name(name)),
    };
    Some(match host.acceptance(&installed)? {
        Acceptance::Accepted => {
            Finding::good(host.name(), format!("the hooks in {shown} are accepted"))
        }
        Acceptance::Off { cause, fix } => Finding::problem(host.name(), cause, fix),
        Acceptance::Skipped { events, fix } => Finding::problem(
            host.name(),
            format!("not accepted in {shown}, so skipped: {}", events.join(", ")),
            fix,
        ),
    })
}

fn text(file: &Path) -> Option<String> {
    decode(&read(file).ok()??)
}

fn settings(file: &Path) -> Value {
    text(file)
        .and_then(|text| parse_jsonc(&text).ok())
        .unwrap_or_default()
}
