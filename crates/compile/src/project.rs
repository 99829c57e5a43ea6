//! What a reader is told of the repository, and what the proof holds a check against.

use abide_core::check::Linter;
use abide_core::text::parse_jsonc;
use abide_judge::programs::script_commands;

/// No more manifests are read, the outermost first.
const MAX_MANIFESTS: usize = 200;

/// The facts of a repository. With no repository it is empty, and contradicts nothing.
#[derive(Clone, Debug, Default)]
pub struct Project {
    /// Every file that git tracks or would, in order.
    pub files: Vec<String>,
    /// The linters that it has settings for.
    pub linters: Vec<Linter>,
    pub(crate) manifests: Vec<Manifest>,
}

/// A file that defines scripts.
#[derive(Clone, Debug)]
pub(crate) struct Manifest {
    pub path: String,
    /// How its scripts can be started, this repository's way first.
    pub runners: Vec<&'static str>,
    /// Each script's name and what it runs.
    pub scripts: Vec<(String, String)>,
    /// It may have more scripts than are listed, as a Makefile does that includes another.
    pub is_open: bool,
}

impl Project {
    /// The project that has `files`. `read` gives the text of one.
    pub fn new(mut files: Vec<String>, read: impl Fn(&str) -> Option<String>) -> Self {
        files.sort();
        files.dedup();
        let runners_of = |path: &str| script_commands(path.rsplit('/').next().unwrap_or(path));
        let mut paths: Vec<&String> = files
            .iter()
            .filter(|path| !runners_of(path).is_empty())
            .collect();
        paths.sort_by_key(|path| path.matches('/').count());
        let has_all = paths.len() <= MAX_MANIFESTS;
        let manifest = |path: &String| {
            let runners = runners_of(path);
            let (folder, _) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
            let locked_in = |folder: &str| {
                let is_there =
                    |lock: &&str| files.binary_search(&format!("{folder}{lock}")).is_ok();
                runners
                    .iter()
                    .find(|(_, locks)| locks.iter().any(is_there))
                    .map(|(runner, _)| *runner)
            };
            let locked = locked_in(folder).or_else(|| locked_in(""));
            let mut runners: Vec<&str> = runners.into_iter().map(|(runner, _)| runner).collect();
            runners.sort_by_key(|runner| Some(*runner) != locked);
            let text = read(path)?;
            let (scripts, is_open) = if path.ends_with(".json") {
                json_scripts(&text)
            } else {
                targets(&text)
            };
            Some(Manifest {
                path: path.clone(),
                runners,
                scripts,
                is_open: is_open || !has_all,
            })
        };
        let manifests = paths
            .into_iter()
            .take(MAX_MANIFESTS)
            .filter_map(manifest)
            .collect();
        Self {
            files,
            linters: Vec::new(),
            manifests,
        }
    }

    /// The commands that run the scripts of the manifests in the root.
    pub fn scripts(&self) -> Vec<String> {
        let in_root = self.manifests.iter().filter(|it| !it.path.contains('/'));
        in_root
            .flat_map(|it| {
                it.scripts
                    .iter()
                    .map(|(name, _)| format!("{} {name}", it.runners[0]))
            })
            .collect()
    }
}

fn json_scripts(text: &str) -> (Vec<(String, String)>, bool) {
    let Ok(json) = parse_jsonc(text) else {
        return (Vec::new(), true);
    };
    let scripts = json["scripts"]
        .as_object()
        .or(json["tasks"].as_object())
        .into_iter()
        .flatten();
    let body = |value: &serde_json::Value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), String::from)
    };
    (
        scripts
            .map(|(name, value)| (name.clone(), body(value)))
            .collect(),
        false,
    )
}

/// The targets of a Makefile or justfile, each with its prerequisites and recipe.
fn targets(text: &str) -> (Vec<(String, String)>, bool) {
    let (mut targets, mut is_open, mut in_recipe) = (Vec::<(String, String)>::new(), false, false);
    for line in text
        .lines()
        .filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'))
    {
        if line.starts_with(char::is_whitespace) {
            let command = line.trim().trim_start_matches('@');
            if let Some((_, body)) = targets
                .last_mut()
                .filter(|_| in_recipe && !command.starts_with("echo"))
            {
                *body += &format!("{}{command}", if body.is_empty() { "" } else { "; " });
            }
            continue;
        }
        let first = line.split_whitespace().next().unwrap_or_default();
        is_open |= ["include", "-include", "sinclude", "import", "mod", "alias"].contains(&first);
        let rule = line
            .split_once(':')
            .filter(|(_, rest)| !rest.starts_with('=') && !first.starts_with('.'));
        let name =
            rule.and_then(|(head, _)| head.trim_start_matches('@').split_whitespace().next());
        in_recipe = name.is_some_and(|name| {
            name.chars()
                .all(|c| c.is_alphanumeric() || "-_./".contains(c))
        });
        is_open |= rule
            .is_some_and(|(head, _)| head.contains(['%', '$', ' ', '\\']) && !head.contains('='));
        if let Some((name, (_, needs))) = name.zip(rule).filter(|_| in_recipe) {
            targets.push((
                name.to_owned(),
                needs
                    .split('#')
                    .next()
                    .unwrap_or_default()
                    .trim()
                    .to_owned(),
            ));
        }
    }
    (targets, is_open)
}
