//! `abide shared`.

use std::path::Path;

use abide::{Engine, SharedRubric, Status as RuleStatus};
use abide_core::build;
use abide_core::text::{count, printable};

use crate::output::{BOLD, ERROR};
use crate::status::Status;
use crate::{environment, reading};

#[derive(clap::Subcommand)]
pub enum Shared {
    /// Extend the rules of a folder, or of a git repository, which is fetched and pinned
    Add {
        /// A folder or a git URL. A path is taken for a URL if it ends in .git or comes with --ref
        source: String,
        /// The branch, tag or commit, if not the default branch
        #[arg(long = "ref", value_name = "REF")]
        reference: Option<String>,
        /// The folder inside it that has the rules
        #[arg(long, value_name = "FOLDER")]
        path: Option<String>,
        /// What its rules' ids start with, if not its own name
        #[arg(long)]
        name: Option<String>,
    },
    /// Fetch the pinned commits that this machine lacks
    Fetch {
        /// Also those that REF pins, for `abide check --base`
        #[arg(long, value_name = "REF")]
        base: Option<String>,
    },
    /// Pin the newest commit, and show which rules change
    Update {
        /// One shared rubric; with none, all
        name: Option<String>,
        /// Go to this branch, tag or commit
        #[arg(long = "ref", value_name = "REF", requires = "name")]
        reference: Option<String>,
    },
    /// Stop extending one
    Remove {
        /// Its name
        name: String,
    },
    /// Show each with its source and its rules; exit 2 if one cannot be used
    List,
}

impl Shared {
    pub fn run(self) -> anyhow::Result<Status> {
        let engine = environment::engine()?;
        let revision = match self {
            Self::Add {
                source,
                reference,
                path,
                name,
            } => engine.add_shared(
                entry(source, reference, path, name),
                &environment::current_folder()?,
            )?,
            Self::Update { name, reference } => {
                engine.update_shared(name.as_deref(), reference.as_deref())?
            }
            Self::Remove { name } => engine.remove_shared(&name)?,
            Self::Fetch { base } => {
                let failures = engine.fetch_shared(base.as_deref());
                failures.iter().for_each(error);
                return if failures.is_empty() {
                    list(&engine)
                } else {
                    Ok(Status::Failed)
                };
            }
            Self::List => return list(&engine),
        };
        reading::changes(&revision);
        let status = list(&engine)?;
        say!("Commit .abide/rubric.json.");
        Ok(status)
    }
}

fn entry(
    source: String,
    reference: Option<String>,
    path: Option<String>,
    name: Option<String>,
) -> SharedRubric {
    let path = path
        .map(|it| it.trim_matches('/').to_owned())
        .filter(|it| !matches!(it.as_str(), "" | "."));
    let is_git = reference.is_some()
        || source.trim_end_matches('/').ends_with(".git")
        || (SharedRubric::is_remote(&source) && !Path::new(&source).is_dir());
    let name = name.unwrap_or_else(|| name_of(path.as_deref().unwrap_or(&source)));
    if is_git {
        return build!(SharedRubric {
            name,
            git: Some(source),
            reference,
            path
        });
    }
    let path = Some(path.map_or_else(|| source.clone(), |inner| format!("{source}/{inner}")));
    build!(SharedRubric { name, path })
}

/// The last part of a path or URL, as the start of an id.
fn name_of(source: &str) -> String {
    let mut parts = source
        .rsplit(['/', '\\', ':'])
        .map(|it| it.trim_end_matches(".git"));
    let last = parts.find(|it| it.contains(|c: char| c.is_ascii_alphanumeric()));
    let words = last
        .unwrap_or("shared")
        .split(|c: char| !c.is_ascii_alphanumeric());
    Vec::from_iter(words.filter(|it| !it.is_empty()))
        .join("-")
        .to_lowercase()
}

fn list(engine: &Engine) -> anyhow::Result<Status> {
    let own = engine.compile(abide::Layer::Repository)?.problems;
    let (inheritance, running) = (engine.inheritance(), engine.rules());
    if inheritance.rubrics.is_empty() && own.is_empty() {
        say!("This repository extends no shared rubric. `abide shared add` names one.");
    }
    for shared in &inheritance.rubrics {
        let name = &shared.entry.name;
        let rules = inheritance
            .rules
            .iter()
            .filter(|it| it.source.shared.as_ref() == Some(name));
        let rules: Vec<_> = rules.filter(|it| it.status == RuleStatus::Active).collect();
        let through = shared.through.as_ref().map(|it| format!(", through {it}"));
        let line = format!(
            "{}{}: {}",
            shared.entry,
            through.unwrap_or_default(),
            count(rules.len(), "rule")
        );
        say!("{BOLD}{}{BOLD:#}  {}", printable(name), printable(&line));
        // The repository's own copy of a rule stands for it.
        for rule in rules {
            if !running
                .iter()
                .any(|it| (&it.text, &it.check) == (&rule.text, &rule.check))
            {
                say!("  off here: {}", printable(&rule.id));
            }
        }
    }
    let problems: Vec<_> = own.iter().chain(inheritance.problems()).collect();
    problems.iter().for_each(error);
    if !engine.grants().iter().all(|it| engine.trusts(it)) {
        say!("Some rules wait for your trust; `abide trust --list` shows for what.");
    }
    Ok(if problems.is_empty() {
        Status::Clean
    } else {
        Status::Failed
    })
}

fn error(cause: impl ToString) {
    warn!("{ERROR}error{ERROR:#}: {}", printable(&cause.to_string()));
}
