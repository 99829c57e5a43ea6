//! How far a deletion goes, where the paths that it names do not tell.

use abide_core::check::NamedAction;
use abide_core::shell::{Dialect, Invocation};

use super::actions::is_disposable;
use super::arguments::Arguments;
use super::paths;
use crate::programs::{Trait, named_actions};

/// Whether `command` leaves the files in a folder that it names alone, as `rm` does without `-r`.
pub fn spares_folders(command: &Invocation) -> bool {
    let arguments = Arguments::of(command);
    command.dialect == Dialect::Posix
        && arguments.program.is(Trait::SparesFolders)
        && !arguments
            .flags
            .iter()
            .any(|flag| flag.name.starts_with("--r"))
        && !command.args.iter().any(|word| word.dynamic)
}

/// What a `git clean` deletes.
pub struct Cleaning {
    /// Where it works, from the folder in which the line starts.
    pub folder: String,
    /// The arguments with which git lists those files there, and changes nothing.
    pub listing: Vec<String>,
}

impl Cleaning {
    /// `None` for any other command, and for one whose words are not all known.
    pub fn of(command: &Invocation) -> Option<Self> {
        if command.program != "git" || command.elsewhere {
            return None;
        }
        let arguments = Arguments::of(command);
        let (folder, places) = (arguments.folder(command), arguments.words());
        let deletes = arguments.names == ["git", "clean"]
            && arguments.has("--force")
            && !arguments.is_dry_run();
        if !deletes || paths::is_dynamic(&folder) || command.args.iter().any(|it| it.dynamic) {
            return None;
        }
        let options = [
            (!arguments.has("-x"), "--exclude-standard"),
            (arguments.has("-X"), "--ignored"),
            // It then enters no untracked folder.
            (!arguments.has("-d") && places.is_empty(), "--directory"),
        ];
        let mut listing = Vec::from(["ls-files", "-z", "--others"].map(String::from));
        listing.extend(options.iter().filter(|it| it.0).map(|it| it.1.to_owned()));
        let kept = arguments.values("--exclude");
        listing.extend(kept.map(|it| format!("--exclude={}", it.text)));
        listing.push("--".into());
        listing.extend(places.iter().map(|word| word.text.clone()));
        Some(Self { folder, listing })
    }

    /// Whether this entry of the listing is a file that somebody would miss. Build output is what people clean.
    pub fn loses(entry: &str) -> bool {
        let mut deleting = named_actions()
            .iter()
            .filter(|it| it.name == NamedAction::DeleteFiles);
        !entry.ends_with('/') && !deleting.any(|action| is_disposable(action, entry))
    }
}
