//! The files in a folder that is about to be deleted which somebody would miss.

use std::cell::Cell;
use std::path::Path;

use crate::workspace::installed::is_filled_by_tools;

/// Limit (shell): Entries that are looked at in the folders that a line deletes. You are told if there are more.
const MAX_ENTRIES: usize = 1_000_000;

/// Each rule gets its own share, so that one on all files cannot crowd out one on a few.
const MAX_FOUND: usize = 5000;

/// By this file a tool says that it can make its folder again.
const CACHE_TAG: &str = "CACHEDIR.TAG";

type Covers<'a> = Box<dyn Fn(&str) -> bool + 'a>;

/// The kinds of file to look for, each with how many have been found.
#[derive(Default)]
pub(crate) struct Guarded<'a> {
    kinds: Vec<(Covers<'a>, Cell<usize>)>,
    entries: Cell<usize>,
}

impl<'a> Guarded<'a> {
    pub fn new(kinds: impl IntoIterator<Item = impl Fn(&str) -> bool + 'a>) -> Self {
        let kind = |covers| (Box::new(covers) as Covers, Cell::new(0));
        Self {
            kinds: kinds.into_iter().map(kind).collect(),
            entries: Cell::new(0),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.kinds.is_empty()
    }

    pub fn covers(&self, path: &str) -> bool {
        self.kinds.iter().any(|(covers, _)| covers(path))
    }

    pub fn is_cut_short(&self) -> bool {
        self.entries.get() >= MAX_ENTRIES
    }

    /// Those below `folder`, whether git ignores them or not. A folder that a tool fills counts only if it is guarded
    /// as a whole: the tests and lock files of installed packages are not what a rule means.
    pub fn below(&self, root: &Path, folder: &str) -> Vec<String> {
        let (mut found, mut open) = (Vec::new(), vec![folder.to_owned()]);
        while let Some(folder) = open.pop().filter(|_| !self.is_cut_short()) {
            let whole = |name: &str| match folder.as_str() {
                "" => name.to_owned(),
                folder => format!("{folder}/{name}"),
            };
            let place = root.join(&folder);
            let is_of_tool =
                folder.split('/').any(is_filled_by_tools) || place.join(CACHE_TAG).exists();
            if is_of_tool && !self.covers(&whole("_")) {
                continue;
            }
            for entry in place.read_dir().into_iter().flatten().flatten() {
                self.entries.set(self.entries.get() + 1);
                let name = entry.file_name();
                let path = whole(&name.to_string_lossy());
                if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    let is_taken = self.takes(&path);
                    found.extend(is_taken.then_some(path));
                } else if name != ".git" {
                    open.push(path);
                }
            }
        }
        found
    }

    /// Whether `path` is one to look for, of a kind that has room for more.
    pub fn takes(&self, path: &str) -> bool {
        let mut kinds = self.kinds.iter();
        let kind = kinds.find(|(covers, found)| found.get() < MAX_FOUND && covers(path));
        kind.inspect(|(_, found)| found.set(found.get() + 1))
            .is_some()
    }
}
