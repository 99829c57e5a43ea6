//! A real repository's latest commits, as the edits that made them.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

/// An agent's turn seldom edits more.
const MAX_FILES: usize = 8;

pub struct Commit {
    pub subject: String,
    pub edits: Vec<Edit>,
}

pub struct Edit {
    pub path: String,
    /// Absent for a new file.
    pub before: Option<String>,
    pub after: String,
}

pub fn git(repository: &Path, arguments: &[&str]) -> Result<String> {
    let output = Command::new("git")
        .current_dir(repository)
        .args(arguments)
        .output()?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "git {arguments:?}: {complaint}");
    Ok(String::from_utf8(output.stdout)?)
}

/// The newest `count` commits that write text files, oldest first. `spared` are the files to leave out.
pub fn commits(repository: &Path, count: usize, spared: &[&str]) -> Result<Vec<Commit>> {
    let log = git(
        repository,
        &["log", "--no-merges", "--min-parents=1", "--format=%H %s"],
    )?;
    let mut commits = Vec::new();
    for (id, subject) in log.lines().filter_map(|line| line.split_once(' ')) {
        // Mode 100644 is a plain file: no link, and no submodule.
        let listing = [
            "diff-tree",
            "-r",
            "-z",
            "--no-commit-id",
            "--diff-filter=AM",
            id,
        ];
        let listing = git(repository, &listing)?;
        let fields: Vec<&str> = listing.split('\0').collect();
        let files = fields
            .chunks_exact(2)
            .filter(|it| it[0][8..].starts_with("100644"));
        let edit = |path: &str| {
            let text = |commit: &str| git(repository, &["show", &format!("{commit}:{path}")]).ok();
            Some(Edit {
                path: path.to_owned(),
                before: text(&format!("{id}~")),
                after: text(id).filter(|text| !text.contains('\0'))?,
            })
        };
        let paths = files.map(|it| it[1]).filter(|path| !spared.contains(path));
        let edits: Vec<Edit> = paths.filter_map(edit).take(MAX_FILES).collect();
        if !edits.is_empty() {
            let subject = subject.to_owned();
            commits.insert(0, Commit { subject, edits });
        }
        if commits.len() == count {
            break;
        }
    }
    Ok(commits)
}
