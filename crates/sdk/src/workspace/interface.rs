//! What every workspace can do.

use std::io;
use std::path::Path;

use super::git::Git;
use super::{Content, read_bytes};

/// Paths are relative to the root and use `/`.
pub(crate) trait Workspace: Send + Sync {
    fn root(&self) -> Option<&Path>;

    /// The path inside the workspace to which `path` leads, through `..` and symbolic links. Empty for the root.
    fn locate(&self, path: &Path) -> Option<String>;

    /// The same for a file that a tool names. Where nothing is known of the root, an absolute path stays so.
    fn locate_file(&self, path: &Path) -> Option<String> {
        self.locate(path)
    }

    fn read(&self, path: &str) -> Content;

    /// A file in `.abide/`, which a sparse checkout leaves off the disk unless it is asked for.
    fn read_setting(&self, path: &str) -> io::Result<Option<Vec<u8>>> {
        match self
            .git()
            .and_then(|git| git.off_disk(&[path]).remove(path))
        {
            Some(None) => Err(io::Error::other(
                "it was never fetched; run `git sparse-checkout add .abide`",
            )),
            Some(bytes) => Ok(bytes),
            None => self
                .root()
                .map_or(Ok(None), |root| read_bytes(&root.join(path))),
        }
    }

    /// When the file last changed; for one that is gone, when the folder that held it did.
    fn changed(&self, path: &str) -> Option<u64>;

    /// Learns what an edit tool wrote. A disk knows already.
    fn remember(&self, _path: &str, _content: &Content) {}

    /// The files that git tracks; none if it cannot tell.
    fn tracked(&self) -> Vec<String> {
        let listed = self
            .git()
            .and_then(|git| git.entries(&["ls-files", "-z"]).ok());
        listed.unwrap_or_default()
    }

    /// The branch that is checked out.
    fn branch(&self) -> Option<String> {
        self.git()?.branch()
    }

    /// Learns which branch an example is played on. A disk knows already.
    fn remember_branch(&self, _branch: &str) {}

    fn git(&self) -> Option<&Git> {
        None
    }

    /// The repository whose root is `folder`, if it is one.
    fn repository(&self, _folder: &str) -> Option<Git> {
        None
    }

    /// Whether the user's home directory lies in it, and with that all their private files.
    fn holds_home(&self) -> bool {
        false
    }
}
