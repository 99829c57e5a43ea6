//! Abide's entries under `hooks`, in Claude Code's layout or a host's variant of it.

use abide_core::text::fingerprint;
use abide_schema::{Background, Entry, Layout, WindowsShell};
use anyhow::{Result, bail};
use serde_json::{Map, Value, json};

use super::document::Document;
use super::{Registration, Scope, line, portable};

/// What decides the lines of a host's hooks.
#[derive(Clone, Copy)]
pub(super) struct Lines<'a> {
    pub host: &'a str,
    pub on_windows: WindowsShell,
    pub is_windows: bool,
    pub layout: Layout,
}

impl Lines<'_> {
    /// The keys of a hook that hold a line. A project's file, which names no `program`, serves every system.
    fn of(self, program: Option<&str>, starts_session: bool) -> Map<String, Value> {
        let posix = line::hook(self.host, program, starts_session);
        let powershell = line::powershell_hook(self.host, program, starts_session);
        let lines = match (self.on_windows, program) {
            (WindowsShell::PowerShell { .. }, Some(_)) if self.is_windows => {
                vec![("command", powershell)]
            }
            (WindowsShell::Bash, Some(program)) if self.is_windows => {
                vec![("command", line::windows_hook(self.host, program))]
            }
            (WindowsShell::PowerShell { key: Some(key) }, None) => {
                vec![("command", posix), (key, powershell)]
            }
            (_, None) => vec![(
                "command",
                portable::for_any_shell(self.host, starts_session),
            )],
            _ => vec![("command", posix)],
        };
        let is_powershell = self.is_windows && program.is_some();
        let shell = if is_powershell { "powershell" } else { "bash" };
        let shell = self.layout.shell_key.map(|key| (key, shell.to_owned()));
        let lines = lines.into_iter().chain(shell);
        lines.map(|(key, line)| (key.into(), line.into())).collect()
    }

    /// The key whose line runs on this machine, in a project's file.
    fn project_key(self) -> &'static str {
        match self.on_windows {
            WindowsShell::PowerShell { key: Some(key) } if self.is_windows => key,
            _ => "command",
        }
    }
}

fn path_of(entry: &Entry, layout: Layout) -> Vec<String> {
    let (group, hook) = entry.position;
    let mut path = vec!["hooks".into(), entry.event.into(), group.to_string()];
    if !layout.is_flat {
        path.extend(["hooks".into(), hook.to_string()]);
    }
    path
}

pub(crate) fn find<'a>(settings: &'a Value, host: &str, layout: Layout) -> Vec<Entry<'a>> {
    let list = |value: &'a Value| value.as_array().map_or(&[][..], Vec::as_slice);
    let mut entries = Vec::new();
    for (event, groups) in settings["hooks"].as_object().into_iter().flatten() {
        for (index, group) in list(groups).iter().enumerate() {
            let hooks = match layout.is_flat {
                true => std::slice::from_ref(group),
                false => list(&group["hooks"]),
            };
            entries.extend(hooks.iter().enumerate().map(|(place, hook)| Entry {
                event,
                position: (index, place),
                hook,
            }));
        }
    }
    entries.retain(|entry| {
        entry.hook["command"]
            .as_str()
            .is_some_and(|it| line::is_hook(it, host))
    });
    entries
}

/// An entry that is there keeps its place, by which Codex remembers that the user accepted it.
pub(super) fn add(
    document: &mut Document,
    lines: Lines,
    events: &[&str],
    background: Option<Background>,
    timeout: u32,
    program: Option<&str>,
) -> Result<()> {
    let layout = lines.layout;
    add_version(document, lines)?;
    let usual = events.iter().map(|event| (lines.host, event, None));
    let second = background
        .iter()
        .map(|it| (it.name, &it.event, Some(it.switch)));
    for (host, event, switch) in usual.chain(second) {
        let lines = Lines { host, ..lines };
        let commands = lines.of(program, *event == events[0]);
        let mut hook = Map::from_iter([("type".to_owned(), json!("command"))]);
        hook.extend(commands.clone());
        hook.insert("timeout".into(), timeout.into());
        hook.extend(switch.map(|switch| (switch.to_owned(), true.into())));
        let unlimited = layout.unlimited.filter(|(at, _)| at == event);
        hook.extend(unlimited.map(|(_, key)| (key.to_owned(), Value::Null)));
        let group = match layout.is_flat {
            true => json!(hook),
            false => json!({"hooks": [hook]}),
        };
        let settings = document.value()?;
        let own: Vec<Entry> = find(&settings, lines.host, layout)
            .into_iter()
            .filter(|entry| entry.event == *event)
            .collect();
        for entry in &own {
            for (key, command) in &commands {
                match entry.hook.get(key) {
                    Some(old) if old == command => {}
                    Some(_) => document.replace(
                        &[path_of(entry, layout), vec![key.clone()]].concat(),
                        command,
                    )?,
                    None => document.append(&path_of(entry, layout), Some(key), command)?,
                }
            }
        }
        match settings.get("hooks").map(|hooks| (hooks, hooks.get(event))) {
            _ if !own.is_empty() => {}
            None => document.append(&[], Some("hooks"), &json!({*event: [group]}))?,
            Some((Value::Object(_), None)) => {
                document.append(&["hooks".into()], Some(event), &json!([group]))?
            }
            Some((_, Some(Value::Array(_)))) => {
                document.append(&["hooks".into(), event.to_string()], None, &group)?
            }
            Some((_, None)) => bail!("`hooks` is not an object"),
            Some(_) => bail!("`hooks.{event}` is not a list"),
        }
    }
    Ok(())
}

fn add_version(document: &mut Document, lines: Lines) -> Result<()> {
    let Some(version) = lines.layout.version else {
        return Ok(());
    };
    let settings = document.value()?;
    if find(&settings, lines.host, lines.layout).is_empty() {
        document.blanks_mut().original = (settings != json!({})).then(|| name_of(&settings));
    }
    if settings.get(version.key).is_none() && (version.is_required || settings == json!({})) {
        document.append(&[], Some(version.key), &version.number.into())?;
    }
    Ok(())
}

pub(super) fn remove(document: &mut Document, host: &str, layout: Layout) -> Result<()> {
    let settings = document.value()?;
    let entries = find(&settings, host, layout);
    for entry in entries.iter().rev() {
        let path = path_of(entry, layout);
        let alone = document.value()?["hooks"][entry.event][entry.position.0]["hooks"]
            .as_array()
            .is_some_and(|it| it.len() == 1);
        document.remove(if alone { &path[..3] } else { &path })?;
    }
    match layout.version {
        Some(version) if !entries.is_empty() => remove_version(document, version.key),
        _ => Ok(()),
    }
}

/// The version goes only if the file is then as it was. What the user has added since may need it.
fn remove_version(document: &mut Document, key: &str) -> Result<()> {
    let mut rest = document.value()?;
    let had_it = rest.as_object_mut().and_then(|it| it.shift_remove(key));
    let original = document.blanks().original.clone();
    if had_it.is_some() && name_of(&rest) == original.unwrap_or_else(|| name_of(&json!({}))) {
        document.remove(&[key.into()])?;
    }
    Ok(())
}

fn name_of(settings: &Value) -> String {
    fingerprint(settings.to_string())
}

pub(super) fn registration(
    document: &Document,
    lines: Lines,
    scope: Scope,
    events: &[&'static str],
    background: Option<Background>,
) -> Result<Option<Registration>> {
    let settings = document.value()?;
    let entries = find(&settings, lines.host, lines.layout);
    let key = match scope {
        Scope::Personal => "command",
        Scope::Project => lines.project_key(),
    };
    let first = entries
        .iter()
        .find(|entry| entry.event == events[0])
        .or(entries.first());
    Ok(first.map(|first| Registration {
        line: first.hook[key].as_str().unwrap_or_default().to_owned(),
        missing: events
            .iter()
            .copied()
            .filter(|event| entries.iter().all(|entry| entry.event != *event))
            .collect(),
        lacks_background: background
            .is_some_and(|it| find(&settings, it.name, lines.layout).is_empty()),
        outdated: scope == Scope::Project
            && entries
                .iter()
                .any(|it| it.hook[key] != lines.of(None, it.event == events[0])[key]),
    }))
}
