//! The patch format of the `apply_patch` tool, which Codex and OpenCode give to OpenAI's models.

use std::collections::HashMap;
use std::path::PathBuf;

use abide_core::{FileEdit, Operation, build};

const BEGIN: &str = "*** Begin Patch";
const END: &str = "*** End Patch";

/// Why a text is not a patch. It never quotes the text, since it goes to the log.
#[derive(Debug, thiserror::Error)]
#[error(
    "a patch cannot be read (line {line}: {cause}); the end of the turn will judge what it wrote"
)]
pub(crate) struct Malformed {
    line: usize,
    cause: &'static str,
}

/// One file of a patch.
struct Section<'a> {
    path: &'a str,
    moved_to: Option<&'a str>,
    body: Body,
}

enum Body {
    Add(String),
    Delete,
    /// Each hunk's old and new text.
    Update(Vec<(String, String)>),
}

/// What a call of the tool does. A patch that cannot be read may write anything, and `unread` then says why.
pub(crate) fn operation(patch: &str, unread: &mut Option<String>) -> Operation {
    edits(patch).map_or_else(
        |error| {
            *unread = Some(error.to_string());
            Operation::Unknown
        },
        |files| Operation::Edit { files },
    )
}

/// The files that `patch` writes, each once. A move is a deletion and a write.
pub(crate) fn edits(patch: &str) -> Result<Vec<FileEdit>, Malformed> {
    let mut edits: Vec<FileEdit> = Vec::new();
    let mut places: HashMap<PathBuf, usize> = HashMap::new();
    for edit in sections(patch)?.into_iter().flat_map(Section::into_edits) {
        match places.get(&edit.path) {
            // Hunks on a text that the same patch has just written say nothing about the old file.
            Some(&place) => {
                edits[place] = build!(FileEdit {
                    path: edit.path,
                    deletes: edit.deletes,
                    after: edit.after
                })
            }
            None => {
                places.insert(edit.path.clone(), edits.len());
                edits.push(edit);
            }
        }
    }
    Ok(edits)
}

/// The patch that a shell line feeds to the `apply_patch` program in a heredoc, and the part of the line before it.
pub(crate) fn in_shell(line: &str) -> Option<(&str, &str)> {
    let start = line.find(&format!("\n{BEGIN}"))?;
    let (before, patch) = (&line[..start], &line[start + 1..]);
    let last = before.rsplit(['\n', ';', '&', '|']).next()?.trim_start();
    let rest = last
        .strip_prefix("apply_patch")
        .or_else(|| last.strip_prefix("applypatch"))?;
    rest.trim_start()
        .starts_with("<<")
        .then_some((before, patch))
}

fn sections(patch: &str) -> Result<Vec<Section<'_>>, Malformed> {
    // Models wrap a patch in a heredoc even where no shell reads it.
    let mut lines = patch
        .lines()
        .zip(1..)
        .skip_while(|(line, _)| line.trim() != BEGIN);
    let (_, mut last) = lines.next().ok_or(Malformed {
        line: 1,
        cause: "no `*** Begin Patch`",
    })?;
    let mut sections: Vec<Section> = Vec::new();
    for (line, number) in lines {
        last = number;
        // Inside an update, a marker behind a space is a line of context.
        let in_update = sections
            .last()
            .is_some_and(|section| matches!(section.body, Body::Update(_)));
        let marker = if in_update {
            line.trim_end()
        } else {
            line.trim()
        };
        if marker == END {
            return Ok(sections);
        }
        let taken = match Section::open(marker) {
            Some(section) if section.path.is_empty() => Err("a file has no name"),
            Some(section) => {
                sections.push(section);
                Ok(())
            }
            None if sections.is_empty() && (marker.is_empty() || marker.starts_with("*** ")) => {
                Ok(())
            }
            None => sections
                .last_mut()
                .map_or(Err("text before the first file"), |section| {
                    section.take(line)
                }),
        };
        taken.map_err(|cause| Malformed {
            line: number,
            cause,
        })?;
    }
    Err(Malformed {
        line: last,
        cause: "no `*** End Patch`",
    })
}

impl<'a> Section<'a> {
    fn open(marker: &'a str) -> Option<Self> {
        let (verb, path) = marker.strip_prefix("*** ")?.split_once(" File:")?;
        let body = match verb {
            "Add" => Body::Add(String::new()),
            "Delete" => Body::Delete,
            "Update" => Body::Update(Vec::new()),
            _ => return None,
        };
        Some(Self {
            path: path.trim(),
            moved_to: None,
            body,
        })
    }

    fn take(&mut self, line: &'a str) -> Result<(), &'static str> {
        match &mut self.body {
            Body::Add(text) if line.starts_with('+') => text.extend([&line[1..], "\n"]),
            Body::Add(_) | Body::Delete if line.trim().is_empty() => {}
            Body::Add(_) => return Err("a line of a new file does not start with `+`"),
            Body::Delete => return Err("text after a deletion"),
            Body::Update(hunks) => match line.strip_prefix("*** Move to:") {
                Some(path) => self.moved_to = Some(path.trim()).filter(|path| !path.is_empty()),
                None => extend_hunks(hunks, line)?,
            },
        }
        Ok(())
    }

    fn into_edits(self) -> Vec<FileEdit> {
        let deletion = build!(FileEdit {
            path: self.path.into(),
            deletes: true
        });
        match (self.body, self.moved_to.filter(|to| *to != self.path)) {
            (Body::Add(text), _) => vec![build!(FileEdit {
                path: self.path.into(),
                after: Some(text)
            })],
            (Body::Delete, _) => vec![deletion],
            (Body::Update(replacements), None) => vec![build!(FileEdit {
                path: self.path.into(),
                replacements
            })],
            (Body::Update(replacements), Some(to)) => {
                vec![
                    deletion,
                    build!(FileEdit {
                        path: to.into(),
                        replacements
                    }),
                ]
            }
        }
    }
}

fn extend_hunks(hunks: &mut Vec<(String, String)>, line: &str) -> Result<(), &'static str> {
    if line.trim_end() == "*** End of File" {
        return Ok(());
    }
    let opens = line.starts_with("@@");
    if hunks
        .last()
        .is_none_or(|(old, new)| opens && !(old.is_empty() && new.is_empty()))
    {
        hunks.push(Default::default());
    }
    let Some((old, new)) = hunks.last_mut().filter(|_| !opens) else {
        return Ok(());
    };
    let sides = match line.bytes().next() {
        None | Some(b' ') => [Some(old), Some(new)],
        Some(b'-') => [Some(old), None],
        Some(b'+') => [None, Some(new)],
        Some(_) => return Err("a line of a hunk does not start with a space, `-` or `+`"),
    };
    sides
        .into_iter()
        .flatten()
        .for_each(|side| side.extend([line.get(1..).unwrap_or_default(), "\n"]));
    Ok(())
}

/// Drops what a call said it would write. Hosts match hunks loosely and run formatters, so only the disk knows.
pub(crate) fn leave_to_disk(operation: &mut Operation) {
    if let Operation::Edit { files } = operation {
        files
            .iter_mut()
            .for_each(|file| (file.after, file.replacements) = (None, Vec::new()));
    }
}
