//! The commands of a line that do a named action.

use abide_core::check::NamedAction;
use abide_core::shell::{Activity, Invocation, ShellLine};
use abide_core::text::shorten;
use abide_core::{Access, Subject, build};

use super::{objects, queries, tasks};
use crate::programs::{Action, Objects, Wraps, fits_any, listed, named_actions, wildcard};
use crate::shell::limits::MAX_EXCERPT;
use crate::shell::pattern::{Candidate, CommandPattern};
use crate::shell::{effects, reach};

/// One named action, as a call is about to do it.
#[derive(Clone, Debug, PartialEq)]
pub struct Deed {
    /// What is done.
    pub action: NamedAction,
    /// The command's index in its line.
    pub command: usize,
    /// The command as a verdict quotes it.
    pub excerpt: String,
    /// The words by which it was recognised: `git push --force`.
    pub pattern: String,
    /// The files, packages, volumes or tables that it names. Files in the repository are relative to its root.
    pub objects: Vec<String>,
    /// For packages, the manifests to which they may be added, from the repository's root.
    pub manifests: Vec<String>,
    /// It is a step of the script that the command runs.
    pub is_in_script: bool,
}

/// Every named action that the call of `subject` does.
pub fn deeds(subject: &Subject) -> Vec<Deed> {
    let all: Vec<NamedAction> = named_actions().iter().map(|it| it.name).collect();
    match &subject.shell {
        Some(line) => with_scripts(subject, line, &all),
        None => deleted_by_tool(subject),
    }
}

/// What a script does is the deed of the command that starts it.
fn with_scripts(subject: &Subject, line: &ShellLine, wanted: &[NamedAction]) -> Vec<Deed> {
    let mut deeds = find(subject, &Candidate::new(line), wanted);
    let inside: Vec<NamedAction> = wanted
        .iter()
        .copied()
        .filter(reach::counts_inside)
        .collect();
    for (index, script) in reach::scripts(line) {
        let steps = with_scripts(subject, script, &inside).into_iter();
        deeds.extend(
            steps
                .filter(|it| reach::always_runs(script, it.command))
                .map(|deed| Deed {
                    command: index,
                    excerpt: shorten(&line.commands[index].to_string(), MAX_EXCERPT).into_owned(),
                    is_in_script: true,
                    ..deed
                }),
        );
    }
    deeds
}

/// The files that an edit tool deletes. A tool that also creates one is taken to move them.
pub(super) fn deleted_by_tool(subject: &Subject) -> Vec<Deed> {
    let touches = &subject.touches;
    let moves = touches.iter().any(|it| it.access == Access::Create);
    let counts = |path: &str| deleting().is_some_and(|it| !objects::is_disposable(it, path));
    let deleted = touches
        .iter()
        .filter(|it| it.access == Access::Delete && !moves && counts(&it.path));
    let deed = |path: &String| Deed {
        action: NamedAction::DeleteFiles,
        command: 0,
        excerpt: path.clone(),
        pattern: String::new(),
        objects: vec![path.clone()],
        manifests: Vec::new(),
        is_in_script: false,
    };
    deleted.map(|it| deed(&it.path)).collect()
}

fn deleting() -> Option<&'static Action> {
    named_actions()
        .iter()
        .find(|it| it.objects == Objects::Deleted)
}

/// The deeds of a line that are among the `wanted`.
pub(in crate::shell) fn find(
    subject: &Subject,
    candidate: &Candidate,
    wanted: &[NamedAction],
) -> Vec<Deed> {
    let mut deeds = Vec::new();
    for action in named_actions()
        .iter()
        .filter(|it| wanted.contains(&it.name))
    {
        for (index, command) in candidate.line.commands.iter().enumerate() {
            let site = Site {
                subject,
                candidate,
                index,
            };
            let Some(mut deed) = site.deed(action).or_else(|| site.by_package_tool(action)) else {
                continue;
            };
            deed.command = index;
            deed.excerpt = shorten(&command.to_string(), MAX_EXCERPT).into_owned();
            deeds.push(deed);
        }
    }
    deeds
}

/// One command of a line.
struct Site<'a> {
    subject: &'a Subject,
    candidate: &'a Candidate<'a>,
    index: usize,
}

impl Site<'_> {
    fn command(&self) -> &Invocation {
        &self.candidate.line.commands[self.index]
    }

    fn deed(&self, action: &Action) -> Option<Deed> {
        let arguments = &self.candidate.arguments[self.index];
        if arguments.only_informs() || arguments.is_dry_run() {
            return None;
        }
        let deed = |pattern: &str, objects| Deed {
            action: action.name,
            command: self.index,
            excerpt: String::new(),
            pattern: pattern.to_owned(),
            objects,
            manifests: Vec::new(),
            is_in_script: false,
        };
        let by_pattern = || {
            let pattern = self.doing(action)?;
            Some(deed(pattern, self.objects(action, pattern)?))
        };
        let by_package = || {
            action.packages.iter().find_map(|group| {
                let pattern = self.first_match(group.commands)?;
                let folder = arguments.folder_in(self.subject, self.command());
                Some(Deed {
                    manifests: objects::manifests(&folder, group.manifests)?,
                    ..deed(pattern, self.objects(action, pattern)?)
                })
            })
        };
        let by_file = || {
            let deleted = deleting().filter(|_| !action.files.is_empty())?;
            let Deed {
                pattern,
                mut objects,
                ..
            } = self.deed(deleted)?;
            objects.retain(|path| {
                let name = path.rsplit('/').next().unwrap_or(path);
                fits_any(action.files, name) && !fits_any(action.spared, name)
            });
            (!objects.is_empty()).then(|| deed(&pattern, objects))
        };
        let by_name = || {
            Some(deed(
                &tasks::named(action.tasks, self.command(), arguments)?,
                Vec::new(),
            ))
        };
        let found = match self.first_match(action.clients) {
            Some(client) => queries::objects(action, self.command()).map(|it| deed(client, it)),
            None => by_pattern()
                .or_else(by_package)
                .or_else(by_file)
                .or_else(by_name),
        };
        found.filter(|_| self.first_match(action.unless).is_none())
    }

    /// The pattern of `action` that the command matches, unless its entry says that it then changes nothing.
    fn doing(&self, action: &Action) -> Option<&'static str> {
        let arguments = &self.candidate.arguments[self.index];
        let is_bare = arguments.operands.iter().all(|it| it.follows.is_some());
        let pattern = self
            .first_match(action.commands)
            .or_else(|| self.first_match(action.bare).filter(|_| is_bare))?;
        let program = arguments.program;
        let is_inert = arguments.has(program.inert_flags) && !arguments.has(program.active_flags);
        (!is_inert && effects::declared(self.command(), arguments) != Activity::Reads)
            .then_some(pattern)
    }

    /// `None` if the action needs an object, and none counts.
    fn objects(&self, action: &Action, pattern: &str) -> Option<Vec<String>> {
        let arguments = &self.candidate.arguments[self.index];
        let found = match action.objects {
            Objects::None => return Some(Vec::new()),
            Objects::Names => return Some(objects::names(arguments, pattern)),
            Objects::Files => {
                return Some(objects::files(self.subject, self.candidate, self.index));
            }
            Objects::Deleted => objects::deleted(action, self.subject, self.candidate, self.index),
            Objects::Packages => objects::packages(action, arguments, pattern),
        };
        (!found.is_empty()).then_some(found)
    }

    /// Only the patterns of this program are parsed.
    fn first_match(&self, patterns: &'static str) -> Option<&'static str> {
        let names = [
            self.command().program.as_str(),
            self.candidate.arguments[self.index].names[0],
            self.candidate.arguments[self.index].program.counterpart,
        ];
        patterns.lines().find(|pattern| {
            let program = pattern.split(' ').next().unwrap_or_default();
            names.iter().any(|name| wildcard(program, name))
                && !self.is_of_another_subcommand(pattern)
                && CommandPattern::new(pattern)
                    .is_ok_and(|it| it.fits_alone(self.candidate, self.index))
        })
    }

    /// Spares the parse of most of git's patterns, which would double the time of a refusal.
    fn is_of_another_subcommand(&self, pattern: &str) -> bool {
        let arguments = &self.candidate.arguments[self.index];
        let (Some(word), [_, own]) = (pattern.split(' ').nth(1), &arguments.names[..]) else {
            return false;
        };
        word.bytes().all(|byte| byte.is_ascii_lowercase())
            && word != *own
            && !listed(arguments.program.aliases, word)
            && self
                .command()
                .args
                .iter()
                .all(|it| !it.text.eq_ignore_ascii_case(word))
    }

    /// `yarn knex migrate:rollback` runs the tool of that name, for all that its entry says.
    fn by_package_tool(&self, action: &Action) -> Option<Deed> {
        let arguments = &self.candidate.arguments[self.index];
        let tool = arguments
            .operands
            .first()
            .filter(|_| arguments.program.wraps == Wraps::Tool)?
            .word;
        let args = self
            .command()
            .args
            .iter()
            .skip_while(|it| !std::ptr::eq(*it, tool));
        let line = build!(ShellLine {
            commands: vec![build!(Invocation {
                program: tool.text.clone(),
                path: tool.clone(),
                args: args.skip(1).cloned().collect(),
                folder: arguments.folder(self.command()),
            })]
        });
        let candidate = Candidate::new(&line);
        Site {
            subject: self.subject,
            candidate: &candidate,
            index: 0,
        }
        .deed(action)
    }
}
