//! Whether an import leads into a folder of the repository. Only paths are known, so doubt means no.

use abide_core::Language;

/// Folders that an import's path starts below.
const SOURCE_ROOTS: &[&str] = &["src", "lib", "include", "java", "python"];

/// First segments of Go import paths that are not the repository's own.
const FOREIGN_GO_ROOTS: &str = "archive compress container crypto database debug encoding go hash html image index io \
    log math mime net os path regexp runtime sync testing text time unicode golang.org google.golang.org \
    cloud.google.com k8s.io sigs.k8s.io gopkg.in go.uber.org go.opentelemetry.io go.mongodb.org";

/// A folder or file as imports name it: without a closing glob or an extension.
pub(super) fn stem(folder: &str) -> &str {
    let folder = folder.trim_start_matches("./").trim_end_matches(['*', '/']);
    folder.rsplit_once('.').filter(|_| Language::of(folder).is_some()).map_or(folder, |(stem, _)| stem)
}

/// Whether `module`, imported by the file at `importer`, lies in `folder`. A folder may import itself.
pub(super) fn leads_into(folder: &str, module: &str, importer: &str, language: Language) -> bool {
    let separators: &[char] = if language == Language::CSharp { &['/', '.'] } else { &['/'] };
    let (folder, file) = (split(stem(folder), separators), split(stem(importer), separators));
    let Some((_, here)) = file.split_last().filter(|_| !folder.is_empty() && !lies_in(&file, &folder)) else {
        return false;
    };
    let place = Place { folder: &folder, here };
    match language {
        Language::Rust => place.by_rust_path(&split(module, &[':']), &file),
        Language::Go => place.by_go_path(&split(module, &['/'])),
        Language::Python => {
            let (dots, path) = (module.len() - module.trim_start_matches('.').len(), split(module, &['.']));
            match dots {
                0 => place.starts_at_root(&path),
                _ => place.starts_here(&[vec![".."; dots - 1], path].concat()),
            }
        }
        Language::Java => place.starts_at_root(&split(module, &['.'])),
        Language::CSharp => match split(module, &['.']).as_slice() {
            [] | ["System" | "Microsoft", ..] => false,
            // The root namespace need not be a folder.
            path @ [_, rest @ ..] => place.starts_at_root(path) || place.starts_at_root(rest),
        },
        Language::JavaScript | Language::TypeScript => match split(stem_of_module(module), &['/']).as_slice() {
            _ if module.starts_with('.') => place.starts_here(&split(stem_of_module(module), &['/'])),
            ["@" | "~" | "#", path @ ..] => place.starts_at_root(path) || place.starts_above(path),
            // A single word is a package.
            path => path.len() > 1 && lies_in(path, &folder),
        },
        _ => {
            let path = split(stem_of_module(module), &['/']);
            place.starts_here(&path) || (path.len() > 1 && place.starts_at_root(&path))
        }
    }
}

struct Place<'a> {
    folder: &'a [&'a str],
    /// The folder of the importing file.
    here: &'a [&'a str],
}

impl Place<'_> {
    fn starts_here(&self, path: &[&str]) -> bool {
        let mut resolved = self.here.to_vec();
        for segment in path {
            match *segment {
                "." => {}
                ".." if resolved.pop().is_none() => return false,
                ".." => {}
                name => resolved.push(name),
            }
        }
        lies_in(&resolved, self.folder)
    }

    /// `path` starts at the repository's root, at a source root, or with two names below a folder above the importer.
    fn starts_at_root(&self, path: &[&str]) -> bool {
        self.splits().any(|(root, rest)| {
            let is_root = root.last().is_none_or(|last| SOURCE_ROOTS.contains(last));
            (is_root || (rest.len() > 1 && self.here.starts_with(root))) && lies_in(path, rest)
        })
    }

    /// `path` starts at some folder above the importer.
    fn starts_above(&self, path: &[&str]) -> bool {
        self.splits().any(|(root, rest)| self.here.starts_with(root) && lies_in(path, rest))
    }

    fn splits(&self) -> impl Iterator<Item = (&[&str], &[&str])> {
        (0..self.folder.len()).map(|at| self.folder.split_at(at))
    }

    fn by_go_path(&self, path: &[&str]) -> bool {
        let module_lengths = match path.first() {
            None => return false,
            Some(root) if FOREIGN_GO_ROOTS.split(' ').any(|foreign| foreign == *root) => return false,
            Some(&("github.com" | "gitlab.com" | "bitbucket.org")) => 3..=4,
            Some(root) if root.contains('.') => 1..=3,
            Some(_) => 1..=1,
        };
        module_lengths.filter_map(|length| path.get(length..)).any(|inside| self.starts_above(inside))
    }

    fn by_rust_path(&self, path: &[&str], file: &[&str]) -> bool {
        let module = file.strip_suffix(&["mod"]).or(file.strip_suffix(&["lib"])).or(file.strip_suffix(&["main"]));
        let source_root = self.here.iter().rposition(|folder| *folder == "src").map_or(0, |at| at + 1);
        match path {
            ["crate", rest @ ..] => lies_in(&[&self.here[..source_root], rest].concat(), self.folder),
            ["self" | "super", ..] => {
                let steps = path.iter().filter(|it| **it != "self").map(|it| if *it == "super" { ".." } else { it });
                Place { here: module.unwrap_or(file), ..*self }.starts_here(&steps.collect::<Vec<_>>())
            }
            [] | ["std" | "core" | "alloc", ..] => false,
            [name, ..] => matches!(self.folder, [.., "crates", package] if package.replace('-', "_") == *name),
        }
    }
}

fn stem_of_module(module: &str) -> &str {
    module.rsplit_once('.').filter(|_| Language::of(module).is_some()).map_or(module, |(stem, _)| stem)
}

fn split<'a>(path: &'a str, separators: &[char]) -> Vec<&'a str> {
    path.split(separators).filter(|segment| !segment.is_empty()).collect()
}

/// A `*` in `folder` stands for any one name.
fn lies_in(path: &[&str], folder: &[&str]) -> bool {
    path.len() >= folder.len() && path.iter().zip(folder).all(|(name, wanted)| name == wanted || *wanted == "*")
}
