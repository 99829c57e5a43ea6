//! The scripts of `package.json`, `composer.json` and `deno.json`.

use abide_core::text::parse_jsonc;
use abide_core::text::shell_word;
use serde_json::{Map, Value};

use super::call::Call;
use crate::programs::wildcard;
use crate::shell::paths;

/// Composer's `@NAME` is another script, unless it is one of these programs.
const PROGRAMS: &[&str] = &["php", "composer", "putenv"];

fn scripts(text: &str) -> Option<Map<String, Value>> {
    let Value::Object(mut manifest) = parse_jsonc(text).ok()? else {
        return None;
    };
    match manifest
        .remove("scripts")
        .or_else(|| manifest.remove("tasks"))?
    {
        Value::Object(scripts) => Some(scripts),
        _ => None,
    }
}

/// The script `name`; with `hooks`, between those that run before and after it.
pub(super) fn lines(call: &Call, name: &str, hooks: bool) -> Option<Vec<String>> {
    let scripts = scripts(call.text)?;
    let script = scripts.get(name)?;
    let hook =
        |when: &str| Some(format!("{when}{name}")).filter(|it| hooks && scripts.contains_key(it));
    let needs = texts(&script["dependencies"])
        .map(String::from)
        .chain(hook("pre"));
    let own = texts(script)
        .chain(texts(&script["command"]))
        .filter_map(|line| {
            let line = match line.strip_prefix('@') {
                Some(rest) if PROGRAMS.contains(&rest.split(' ').next()?) => rest.to_owned(),
                Some(rest) => format!("{} {rest}", call.again),
                None => line.to_owned(),
            };
            (!line.trim().is_empty()).then(|| line + &call.arguments())
        });
    let other = |name: String| call.other(&name);
    Some(
        needs
            .map(other)
            .chain(own)
            .chain(hook("post").map(other))
            .collect(),
    )
}

/// The scripts that `run-s lint test:*` stands for.
pub(super) fn named(call: &Call) -> Option<Vec<String>> {
    let scripts = scripts(call.text)?;
    let fits = |pattern: &str, name: &str| {
        wildcard(pattern, name)
            && (pattern.contains("**") || pattern.matches(':').count() == name.matches(':').count())
    };
    let names = call
        .names()
        .flat_map(|pattern| scripts.keys().filter(move |name| fits(pattern, name)));
    Some(
        names
            .map(|name| format!("npm run {}", shell_word(name)))
            .collect(),
    )
}

/// The folder of the package that `selector` names in the workspace at `root`, by its path or its name. No folder is
/// listed, so the package is found only in one that is called like it.
pub(super) fn package(
    root: &str,
    selector: &str,
    read: &dyn Fn(&str, &str) -> Option<String>,
) -> Option<String> {
    let manifest = |folder: &str| parse_jsonc(&read(folder, "package.json")?).ok();
    let (own, listed) = (
        manifest(root)?,
        read(root, "pnpm-workspace.yaml").unwrap_or_default(),
    );
    let listed = listed
        .lines()
        .filter_map(|line| line.trim().strip_prefix("- "));
    let globs = texts(&own["workspaces"]).chain(listed.map(|it| it.trim_matches(['"', '\''])));
    let short = selector.rsplit('/').next()?;
    let mut folders =
        globs.map(|glob| paths::join(root, &glob.replace("**", "*").replace('*', short)));
    folders.find(|folder| {
        let is_named = |name: &str| name == selector || name.rsplit('/').next() == Some(selector);
        manifest(folder).is_some_and(|it| {
            *folder == paths::join(root, selector) || it["name"].as_str().is_some_and(is_named)
        })
    })
}

/// A string, or those of an array.
fn texts(value: &Value) -> impl Iterator<Item = &str> {
    let all = value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice);
    all.iter().filter_map(Value::as_str)
}
