//! The repository, in the few words that a reader needs to name its files and commands rightly.

use std::collections::{BTreeMap, BTreeSet};

use abide_core::text::{one_line, printable};

use crate::project::Project;

/// The characters that each section may take.
const TREE: usize = 2000;
const SCRIPTS: usize = 3000;
const NAMED: usize = 1000;

/// `text` is that of the lines to be read.
pub(crate) fn describe(project: &Project, text: &str) -> String {
    if project.files.is_empty() {
        return "Nothing is known of its files.\n".into();
    }
    let in_root = project
        .files
        .iter()
        .filter(|path| !path.contains('/'))
        .cloned();
    let linters: Vec<&str> = project.linters.iter().map(|linter| linter.name()).collect();
    let sections = [
        ("Kinds of file", kinds(project.files.iter(), 14)),
        ("Files in the root", within(900, in_root, " ")),
        (
            "Folders, with their commonest kinds of file",
            folders(&project.files),
        ),
        (
            "Where files that the lines name are",
            within(NAMED, named(project, text), "; "),
        ),
        ("Scripts", scripts(project, text)),
        ("Linters that `lint` can run here", linters.join(" ")),
    ];
    sections
        .iter()
        .filter(|(_, body)| !body.is_empty())
        .map(|(title, body)| format!("{title}: {body}\n"))
        .collect()
}

fn within(limit: usize, items: impl Iterator<Item = String>, gap: &str) -> String {
    let mut text = String::new();
    for item in items {
        if text.len() + item.len() > limit {
            return text + gap + "…";
        }
        text += &format!(
            "{}{}",
            if text.is_empty() { "" } else { gap },
            printable(&item)
        );
    }
    text
}

fn kinds<'a>(files: impl Iterator<Item = &'a String>, most: usize) -> String {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    let endings = files.filter_map(|path| Some(path.rsplit('/').next()?.rsplit_once('.')?.1));
    endings
        .filter(|it| it.len() < 12)
        .for_each(|ending| *counts.entry(ending).or_default() += 1);
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    within(
        200,
        counts
            .iter()
            .take(most)
            .map(|(ending, count)| format!("{count} .{ending}")),
        ", ",
    )
}

/// The folders that hold most, for their depth.
fn folders(files: &[String]) -> String {
    let mut below: BTreeMap<&str, Vec<&String>> = BTreeMap::new();
    for path in files {
        path.match_indices('/')
            .take(5)
            .for_each(|(at, _)| below.entry(&path[..=at]).or_default().push(path));
    }
    let mut ranked: Vec<(&str, Vec<&String>)> = below.into_iter().collect();
    let depth = |folder: &str| folder.matches('/').count();
    ranked.sort_by_key(|(folder, files)| {
        (
            depth(folder) > 1,
            std::cmp::Reverse(files.len() * 100 / depth(folder).pow(2)),
        )
    });
    let lines = ranked
        .into_iter()
        .map(|(folder, files)| format!("{folder} ({})", kinds(files.into_iter(), 2)));
    let mut size = 0;
    let fits = |line: &String| {
        size += line.len() + 1;
        size < TREE
    };
    let shown: BTreeSet<String> = lines.take_while(fits).collect();
    within(TREE, shown.into_iter(), " ")
}

/// The real places of the files and folders that the text names by a part of their path.
fn named(project: &Project, text: &str) -> impl Iterator<Item = String> {
    let is_path = |span: &&str| {
        span.contains(['.', '/']) && !span.contains([' ', '*', '(']) && span.len() > 3
    };
    let spans: BTreeSet<&str> = text
        .lines()
        .flat_map(|line| line.split('`').skip(1).step_by(2))
        .filter(is_path)
        .collect();
    spans.into_iter().take(200).filter_map(|span| {
        let name = span.trim_start_matches("./").trim_matches('/');
        let (file, folder) = (format!("/{name}"), format!("/{name}/"));
        if project
            .files
            .iter()
            .any(|path| path == name || path.starts_with(&folder[1..]))
        {
            return None;
        }
        let place = |path: &'_ String| match path.find(&folder) {
            Some(at) => Some(path[..at + folder.len()].to_owned()),
            None => path.ends_with(&file).then(|| path.clone()),
        };
        let places: BTreeSet<String> = project.files.iter().filter_map(place).collect();
        (!places.is_empty()).then(|| within(160, places.into_iter(), " "))
    })
}

/// What the scripts run, those that the text names first. The others are at least named.
fn scripts(project: &Project, text: &str) -> String {
    let mut left = SCRIPTS;
    let mut lines = String::new();
    for manifest in project.manifests.iter().filter(|it| !it.scripts.is_empty()) {
        let mut scripts: Vec<&(String, String)> = manifest.scripts.iter().collect();
        scripts.sort_by_key(|(name, _)| !text.contains(&format!(" {name}")));
        let mut room = left * 3 / 5;
        let script = |(name, body): &(String, String)| {
            let whole = format!("{name} = {}", one_line(body, 130));
            room.checked_sub(whole.len())
                .inspect(|rest| room = *rest)
                .map_or_else(|| name.clone(), |_| whole)
        };
        let listed = within(left * 4 / 5, scripts.into_iter().map(script), " | ");
        let line = format!(
            "\n- {}, by `{}`: {listed}",
            printable(&manifest.path),
            manifest.runners[0]
        );
        left = left.saturating_sub(line.len());
        lines += &line;
        if left < 200 {
            break;
        }
    }
    lines
}
