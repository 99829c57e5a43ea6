//! The dependencies that each ecosystem's manifest declares, by name.

use abide_core::check::Region;
use abide_core::language::{self, Format, Manifest, fits};
use abide_core::text::parse_jsonc;
use serde_json::Value;
use toml_edit::{DocumentMut, Item};

use crate::syntax::{Regions, is_word_char};

/// The kind of the manifest at `path`, if it is one.
pub(super) fn of(path: &str) -> Option<&'static Manifest> {
    let last_segments = |count: usize| {
        path.rmatch_indices('/')
            .nth(count - 1)
            .map_or(path, |(at, _)| &path[at + 1..])
    };
    let is_named = |pattern: &&str| fits(pattern, last_segments(pattern.split('/').count()));
    let is_meant = |it: &&Manifest| {
        it.files.iter().any(is_named) && !it.not_at.iter().any(|it| fits(it, path))
    };
    language::manifests().iter().find(is_meant)
}

/// Whether the file at `path` declares dependencies.
pub fn is_manifest(path: &str) -> bool {
    of(path).is_some()
}

/// The names of the dependencies in `text`.
pub(super) fn read(manifest: &Manifest, text: &str) -> Result<Vec<String>, String> {
    let mut names = match manifest.format {
        Format::Json => declared(manifest, &parse_jsonc(text)?),
        Format::Toml => declared(manifest, &parse_toml(text)?),
        Format::Requirements => text.lines().filter_map(required_name).collect(),
        Format::GoMod => go(text),
        Format::Maven => maven(text),
        Format::Gradle => gradle(text),
        Format::GradleCatalog => gradle_catalog(&parse_toml(text)?),
        Format::Nuget => nuget(text),
        Format::Gems => gems(text),
        Format::Conan => conan(text),
        Format::SwiftPackage => swift_packages(text),
        Format::Pods => pods(text),
        Format::Pubspec => pubspec(manifest, text),
    };
    names.retain(|name| !manifest.skip.iter().any(|pattern| fits(pattern, name)));
    Ok(names)
}

/// Whether `c` can be part of a dependency's name.
pub(super) fn is_name_char(c: char) -> bool {
    is_word_char(c) || "-./@".contains(c)
}

fn declared(manifest: &Manifest, document: &Value) -> Vec<String> {
    let entries = manifest
        .lists
        .iter()
        .flat_map(|path| select(document, path))
        .filter_map(Value::as_array)
        .flatten();
    let specifiers =
        entries.filter_map(|entry| entry.get(manifest.name_key).unwrap_or(entry).as_str());
    let tables = manifest
        .tables
        .iter()
        .flat_map(|path| select(document, path))
        .filter_map(Value::as_object);
    let keyed = tables
        .flatten()
        .map(|(key, entry)| entry[manifest.name_key].as_str().unwrap_or(key).to_owned());
    specifiers.filter_map(required_name).chain(keyed).collect()
}

/// The values at a dotted `path`, in which `*` is any key.
fn select<'a>(document: &'a Value, path: &str) -> Vec<&'a Value> {
    path.split('.').fold(vec![document], |values, step| {
        let children = values.into_iter().filter_map(Value::as_object).flatten();
        children
            .filter(|(key, _)| step == "*" || step == *key)
            .map(|(_, value)| value)
            .collect()
    })
}

/// The tables, lists and strings of a TOML text.
fn parse_toml(text: &str) -> Result<Value, String> {
    fn convert(item: &Item) -> Value {
        match (item.as_table_like(), item.as_array()) {
            (Some(table), _) => table
                .iter()
                .map(|(key, item)| (key, convert(item)))
                .collect(),
            (_, Some(list)) => list
                .iter()
                .map(|value| Value::from(value.as_str()))
                .collect(),
            _ => item.as_str().into(),
        }
    }
    let document: DocumentMut = text
        .parse()
        .map_err(|error: toml_edit::TomlError| error.message().to_owned())?;
    Ok(convert(document.as_item()))
}

/// The name in a specifier such as `requests[socks]>=2`. Options, paths, addresses and prose have none.
fn required_name(specifier: &str) -> Option<String> {
    let specifier = specifier.trim();
    let end = specifier
        .find(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c))
        .unwrap_or(specifier.len());
    let (name, rest) = specifier.split_at(end);
    let ends_well = rest
        .trim_start()
        .chars()
        .next()
        .is_none_or(|next| "[<>=!~;@(#\\".contains(next));
    (ends_well && name.starts_with(|c: char| c.is_ascii_alphanumeric())).then(|| name.to_owned())
}

fn go(text: &str) -> Vec<String> {
    let (mut in_block, mut names) = (false, Vec::new());
    for line in text.lines() {
        let (code, comment) = line.split_once("//").unwrap_or((line, ""));
        // A module that was only needed indirectly was not the repository's choice.
        let is_direct = !comment.trim_start().starts_with("indirect");
        match code.split_whitespace().collect::<Vec<_>>().as_slice() {
            ["require", "("] | ["require("] => in_block = true,
            [")"] => in_block = false,
            ["require", name, _] if is_direct => names.push(name.trim_matches('"').to_owned()),
            [name, _] if in_block && is_direct => names.push(name.trim_matches('"').to_owned()),
            _ => {}
        }
    }
    names
}

fn without_xml_comments(text: &str) -> String {
    let mut pieces = text.split("<!--");
    pieces
        .next()
        .into_iter()
        .chain(pieces.filter_map(|piece| Some(piece.split_once("-->")?.1)))
        .collect()
}

fn between<'a>(text: &'a str, open: &str, close: &str) -> Option<&'a str> {
    Some(text.split_once(open)?.1.split_once(close)?.0.trim())
}

fn maven(text: &str) -> Vec<String> {
    let name = |element: &str| {
        let element = element.split("<exclusions>").next()?;
        let group = between(element, "<groupId>", "</groupId>")?;
        Some(format!(
            "{group}:{}",
            between(element, "<artifactId>", "</artifactId>")?
        ))
    };
    without_xml_comments(text)
        .split("<dependency>")
        .skip(1)
        .filter_map(name)
        .collect()
}

fn nuget(text: &str) -> Vec<String> {
    let text = without_xml_comments(text);
    let tags = text
        .split('<')
        .filter(|tag| tag.starts_with("PackageReference") || tag.starts_with("PackageVersion"));
    tags.filter_map(|tag| first_quoted(tag.split_once("Include")?.1))
        .map(String::from)
        .collect()
}

fn first_quoted(text: &str) -> Option<&str> {
    text.split(['"', '\'']).nth(1)
}

/// `group:artifact`, from coordinates that may go on with a version.
fn coordinates(text: &str) -> Option<String> {
    let mut parts = text
        .split(':')
        .map(|part| Some(part).filter(|it| !it.is_empty() && it.chars().all(is_name_char)));
    Some(format!("{}:{}", parts.next()??, parts.next()??))
}

fn gradle(text: &str) -> Vec<String> {
    let name = |line: &str| {
        let line = line.trim_start().trim_start_matches("dependencies {");
        let configuration = line
            .trim_start()
            .split(|c: char| !c.is_alphanumeric())
            .next()?
            .to_lowercase();
        let kinds = [
            "implementation",
            "api",
            "only",
            "processor",
            "kapt",
            "ksp",
            "classpath",
            "compile",
        ];
        kinds.iter().find(|kind| configuration.ends_with(*kind))?;
        match (line.split_once("group"), line.split_once("name")) {
            (Some((head, group)), Some((_, name))) if !head.contains(['"', '\'']) => {
                Some(format!("{}:{}", first_quoted(group)?, first_quoted(name)?))
            }
            _ => coordinates(first_quoted(line)?),
        }
    };
    text.lines().filter_map(name).collect()
}

fn gradle_catalog(document: &Value) -> Vec<String> {
    let name = |library: &Value| match library.get("module").unwrap_or(library).as_str() {
        Some(module) => coordinates(module),
        None => Some(format!(
            "{}:{}",
            library.get("group")?.as_str()?,
            library.get("name")?.as_str()?
        )),
    };
    select(document, "libraries.*")
        .into_iter()
        .filter_map(name)
        .collect()
}

fn gems(text: &str) -> Vec<String> {
    let declares = |line: &&str| {
        let method = line
            .trim_start()
            .split([' ', '('])
            .next()
            .unwrap_or_default();
        method == "gem"
            || (method.contains(".add_")
                && method.ends_with("_dependency")
                && !method.starts_with('#'))
    };
    text.lines()
        .filter(declares)
        .filter_map(first_quoted)
        .map(String::from)
        .collect()
}

fn conan(text: &str) -> Vec<String> {
    let (mut is_required, mut names) = (false, Vec::new());
    for line in text
        .lines()
        .map(str::trim)
        .filter(|line| !line.starts_with('#'))
    {
        if line.starts_with('[') {
            is_required = line.ends_with("requires]");
        } else if is_required {
            names.extend(line.split_once('/').map(|(name, _)| name.to_owned()));
        }
    }
    names
}

/// Each package by the name that SwiftPM knows it by: the end of its address or id. One at a `path` has neither.
fn swift_packages(text: &str) -> Vec<String> {
    let regions = Regions::of_c_text(text);
    let name = |arguments: &str| {
        let arguments = arguments.split(')').next()?;
        let name = match arguments.split_once("url:") {
            Some((_, url)) => {
                let address = first_quoted(url)?.trim_end_matches('/');
                address.trim_end_matches(".git").rsplit('/').next()?
            }
            None => first_quoted(arguments.split_once("id:")?.1)?
                .rsplit('.')
                .next()?,
        };
        Some(name.to_owned()).filter(|it| !it.is_empty() && it.chars().all(is_name_char))
    };
    text.match_indices(".package(")
        .filter(|(at, _)| regions.is_in(*at, &[Region::Code]))
        .filter_map(|(at, call)| name(text[at + call.len()..].split(call).next()?))
        .collect()
}

fn pods(text: &str) -> Vec<String> {
    let declares = |line: &&str| {
        let method = line.split([' ', '(']).next().unwrap_or_default();
        let is_local = line.contains(":path") || line.contains(" path:");
        (method == "pod" || method.ends_with(".dependency")) && !line.starts_with('#') && !is_local
    };
    text.lines()
        .map(str::trim_start)
        .filter(declares)
        .filter_map(first_quoted)
        .map(String::from)
        .collect()
}

/// The keys of the manifest's tables, but for those that come with the SDK or from a folder.
fn pubspec(manifest: &Manifest, text: &str) -> Vec<String> {
    // The keys that lead to the line, each with its indentation.
    let (mut keys, mut names) = (Vec::<(usize, &str)>::new(), Vec::<String>::new());
    let is_local = |key: &str| matches!(key, "path" | "sdk");
    for line in text.lines().filter(|it| !it.trim_start().starts_with('#')) {
        let Some((key, value)) = line.split_once(':') else {
            continue;
        };
        let indent = key.len() - key.trim_start().len();
        keys.truncate(keys.partition_point(|(outer, _)| *outer < indent));
        keys.push((indent, key.trim().trim_matches(['"', '\''])));
        let inline = (value.trim_start().strip_prefix('{')).and_then(|it| it.split(':').next());
        match keys[..] {
            [(_, table), ..] if !manifest.tables.contains(&table) => {}
            [_, (_, name)] if !inline.map(str::trim).is_some_and(is_local) => {
                names.push(name.into())
            }
            [_, (_, name), (_, source)] if is_local(source) => _ = names.pop_if(|it| it == name),
            _ => {}
        }
    }
    names
}
