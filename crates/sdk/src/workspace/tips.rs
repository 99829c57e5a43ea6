//! The commits at which branches, remote branches and stashes stand.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::ErrorKind;

use super::git::Git;

const BRANCHES: [&str; 2] = ["refs/heads/", "refs/remotes/"];
const STASH: &str = "refs/stash";

impl Git {
    pub(super) fn tips(&self) -> Vec<String> {
        let mut ids = self.tips_in_files().unwrap_or_else(|| self.ask_for_tips());
        let mut seen = BTreeSet::new();
        ids.retain(|id| seen.insert(id.clone()));
        ids
    }

    /// Spares a turn's start a process. `None` where there is a stash, or the refs are not plain files.
    fn tips_in_files(&self) -> Option<Vec<String>> {
        let folder = self.common_folder();
        if folder.join("reftable").exists() || folder.join(STASH).exists() {
            return None;
        }
        // Git writes the packed file before it removes the loose ones, so they are read first.
        let (mut refs, mut open) = (BTreeMap::new(), Vec::from(BRANCHES.map(String::from)));
        while let Some(parent) = open.pop() {
            for entry in fs::read_dir(folder.join(&parent)).into_iter().flatten() {
                let entry = entry.ok()?;
                let name = format!("{parent}{}", entry.file_name().to_str()?);
                if entry.file_type().ok()?.is_dir() {
                    open.push(name + "/");
                } else if !name.ends_with(".lock") {
                    refs.insert(name, fs::read_to_string(entry.path()).ok()?);
                }
            }
        }
        let packed = match fs::read_to_string(folder.join("packed-refs")) {
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            text => text.ok()?,
        };
        for (id, name) in packed.lines().filter_map(|line| line.split_once(' ')) {
            if name == STASH {
                return None;
            }
            if BRANCHES.iter().any(|it| name.starts_with(it)) {
                refs.entry(name.to_owned()).or_insert_with(|| id.to_owned());
            }
        }
        // A symbolic ref names another, which is here too.
        let is_id = |text: &&str| text.len() >= 40 && text.bytes().all(|it| it.is_ascii_hexdigit());
        let ids = refs.values().map(|text| text.trim_end()).filter(is_id);
        Some(ids.map(String::from).collect())
    }

    fn ask_for_tips(&self) -> Vec<String> {
        let listing = ["for-each-ref", "--format=%(objectname) %(refname)", STASH];
        let mut lines = (self.lines(&[&listing[..], &BRANCHES].concat(), "")).unwrap_or_default();
        let is_stash = |line: &String| line.split(' ').nth(1) == Some(STASH);
        if lines.last().is_some_and(is_stash) {
            // A stash keeps its untracked files in a parent.
            let stashes = self.lines(&["log", "-g", "--format=%H %P", STASH], "");
            lines.splice(..0, stashes.unwrap_or_default());
        }
        let words = lines.iter().flat_map(|line| line.split(' '));
        let ids = words.filter(|word| !word.starts_with("refs/"));
        ids.map(String::from).collect()
    }
}
