//! The check for one forbidden act. The offline reader makes it where it can, from the act as a plain sentence.

use abide_core::check::{CommandCheck, NamedAction, PathCheck};
use abide_core::english::Class::*;
use abide_core::english::Word;
use abide_core::{Access, Check, Enforcement, Rule, TestCode, build};
use abide_judge::programs::{self, Job, Naming, wordings};

use super::places::Place;
use super::said::Said;
use super::scene::{Scene, after, read, until, with_verb};
use crate::Layer;
use crate::session::prompt::naming::{By, is_idle, namings, thing_at_end};
use crate::session::prompt::skips::kind_of;
use crate::session::prompt::statement::{Stance, Statement};

const ANY_CHANGE: &[Access] = &[Access::Create, Access::Change, Access::Delete];

impl Scene<'_> {
    /// "Don't" and `words`, which start with a verb.
    pub fn act(&self, words: &[Word]) -> Option<Said> {
        let said = (self.on_files(words))
            .or_else(|| self.on_job(words))
            .or_else(|| self.on_program(&words[Using.starts(words).or(Running.starts(words))?..]))
            // "Don't rewrite it" leaves smaller changes.
            .or_else(|| {
                self.as_read("Never", words)
                    .filter(|it| !it.rules[0].protects_paths())
            })
            .or_else(|| {
                let naming = programs::naming(&words.first()?.text);
                (naming == Some(Naming::Unmistakable)).then(|| self.on_program(words))?
            })
            .or_else(|| on_action(words))
            .or_else(|| self.as_read("Never create", &words[Make.starts(words)?..]))
            .or_else(|| self.on_code(&words[Using.starts(words)?..]))?;
        Some(with_system_packages(said, words).named_by(words))
    }

    /// "No" and `words`.
    pub fn absence(&self, words: &[Word]) -> Option<Said> {
        let adding = with_verb("add", words);
        let is_further =
            |place: Place| Further.has_any(words) || (place.is_kind && !place.is_tests);
        let new_files = || {
            let is_meant = is_all_files(words) && Further.has_any(words);
            (is_meant || self.place(words).is_some_and(is_further))
                .then(|| self.on_files(&adding))?
        };
        let is_construct = |said: &Said| matches!(&said.rules[..], [rule] if matches!(rule.check, Check::Code(_) | Check::Text(_)));
        let said = (self.as_read("No", words))
            .filter(|it| !matches!(it.rules[0].check, Check::Path(_)))
            .or_else(|| {
                self.on_program(words)
                    .filter(|_| until(Command, words).len() == 1)
            })
            .or_else(|| on_action(words))
            .or_else(|| on_action(&adding))
            .or_else(new_files)
            .or_else(|| self.on_code(words).filter(is_construct))?;
        Some(said.named_by(words))
    }

    pub fn on_files(&self, words: &[Word]) -> Option<Said> {
        let (verb, length, forbid) = [
            ("edit", Updating, ANY_CHANGE),
            ("edit", Coding, ANY_CHANGE),
            ("delete", Deleting, &[Access::Delete][..]),
            ("create", Creating, &[Access::Create][..]),
        ]
        .into_iter()
        .find_map(|(verb, class, forbid)| Some((verb, class.starts(words)?, forbid)))?;
        let (own, object) = words.split_at(length);
        if Coding.is(own) && !Updating.is(own) {
            return (is_all_files(object) || is_idle(object)).then(freeze);
        }
        if object.is_empty() || is_all_files(object) {
            return match verb {
                "edit" => Touching.is(own).then(freeze),
                "create" if FileWord.has_any(object) && object.iter().all(|it| !it.is(Coding)) => {
                    Some(on_paths(
                        "no-new-files",
                        "creating files",
                        forbid,
                        &Place::default(),
                    ))
                }
                _ => None,
            };
        }
        let place = self.place(object)?;
        let means_file = own[0].text.starts_with("touch") || own[0].text.starts_with("edit");
        // A new migration changes none of the others.
        let is_add_only = verb == "edit"
            && (Existing.has_any(object) || (place.is_kind && !own[0].text.starts_with("touch")));
        let forbid = if is_add_only {
            &ANY_CHANGE[1..]
        } else {
            forbid
        };
        let name = object
            .iter()
            .rfind(|it| !it.is(AroundPlace))
            .or(object.last())?;
        let name: Vec<&str> = name
            .text
            .split(|c: char| !c.is_ascii_alphanumeric())
            .collect();
        let id = format!("no-{verb}-{}", name.join("-").trim_matches('-'));
        let breach = match verb {
            "edit" if is_add_only => "changes to existing files",
            "edit" => "changes to files",
            _ => "",
        };
        let mut said = on_paths(id.trim_end_matches('-'), breach, forbid, &place);
        said.sentence = format!("Never {verb} {}", place.spelled());
        if place.is_loose && !means_file {
            said.rules[0].enforce = Enforcement::Advise;
        }
        Some(said.named_by(&with_verb(verb, object)))
    }

    /// "Run the tests", "build".
    fn on_job(&self, words: &[Word]) -> Option<Said> {
        let object = match Running.starts(words) {
            Some(length) => after(AroundCheck, &words[length..]),
            None if words.len() == 1 => words,
            None => return None,
        };
        // "The whole suite" leaves single tests.
        let job = job_of(object)
            .filter(|_| !Vague.has_any(words) && words.iter().all(|it| it.text != "full"))?;
        let mut commands = self.scripts(job);
        commands.extend(job.tools().map(String::from).chain(job.tasks()));
        let name = job_name(job);
        Some(Said::of_check(
            &format!("no-{}", name.replace(' ', "-")),
            &format!("running the {name}"),
            Check::Command(build!(CommandCheck { commands })),
        ))
    }

    /// The project's own commands for `job`.
    pub fn scripts(&self, job: Job) -> Vec<String> {
        let mut scripts = self.engine.root_project(Layer::Repository).scripts();
        scripts.retain(|it| {
            it.rsplit(' ')
                .next()
                .is_some_and(|name| job.is_done_by(name))
        });
        scripts.sort_by_key(String::len);
        scripts
    }

    /// A command that is typed with no backticks.
    fn on_program(&self, words: &[Word]) -> Option<Said> {
        let words = until(Command, words);
        let length = words
            .iter()
            .take_while(|it| !it.is(EndsObject) && !it.is(Idle))
            .count();
        let (command, rest) = words.split_at(length);
        is_command(command).then_some(())?;
        match rest {
            _ if is_idle(rest) => sentence(format!("Never run {}", self.code(command))),
            _ => sentence(format!(
                "Never use {} {}",
                self.code(command),
                self.spelled(rest)
            )),
        }
    }

    /// A construct or a library that is typed with no backticks.
    fn on_code(&self, words: &[Word]) -> Option<Said> {
        let is_code = match words {
            [word] => word.text == "any" || !(word.is(Idle) || word.is(FileWord)),
            [_, last] => last.text == "any",
            _ => false,
        };
        is_code.then(|| sentence(format!("Never use {}", self.code(words))))?
    }

    fn as_read(&self, lead: &str, words: &[Word]) -> Option<Said> {
        let mut said = sentence(format!("{lead} {}", self.spelled(words)))?;
        for rule in &mut said.rules {
            // "No console.logs".
            if let Check::Code(check) = &mut rule.check {
                let singular = |name: &String| Some(name.strip_suffix('s')?.to_owned());
                let bare = check
                    .names
                    .iter()
                    .filter(|_| !words.iter().any(|it| it.is_code));
                check
                    .names
                    .extend(Vec::from_iter(bare.filter_map(singular)));
            }
        }
        Some(said)
    }
}

/// All files but those of `places`.
pub(super) fn outside(places: &[Place]) -> Option<Said> {
    let mut said = on_paths(
        "stay-in-place",
        "changes to files",
        ANY_CHANGE,
        &Place::default(),
    );
    spare(&mut said, places).then_some(said)
}

/// Takes `places` out of the rule. Returns whether it can say that.
pub(super) fn spare(said: &mut Said, places: &[Place]) -> bool {
    let mut is_exact = !places.is_empty();
    for rule in &mut said.rules {
        is_exact &= !matches!(rule.check, Check::Command(_) | Check::Commit(_));
        if places.iter().any(|it| it.globs.is_empty()) {
            is_exact &= rule.tests.is_none();
            rule.tests.get_or_insert(TestCode::Skip);
        }
        let spared = places.iter().flat_map(|it| &it.globs);
        rule.exclude = rule
            .exclude
            .as_slice()
            .iter()
            .chain(spared)
            .cloned()
            .collect();
    }
    said.sentence.clear();
    is_exact
}

pub(super) fn freeze() -> Said {
    on_paths(
        "read-only",
        "every change to a file",
        ANY_CHANGE,
        &Place::default(),
    )
}

fn on_paths(id: &str, breach: &str, forbid: &[Access], place: &Place) -> Said {
    let forbid = forbid.to_vec();
    let mut said = Said::of_check(id, breach, Check::Path(build!(PathCheck { forbid })));
    said.rules[0].scope = place.globs.iter().cloned().collect();
    said.rules[0].tests = place.is_tests.then_some(TestCode::Only);
    said
}

/// "Anything", "any of the code". "That file" is one that was named before.
fn is_all_files(words: &[Word]) -> bool {
    let points = |word: &Word| word.is(Pronoun) || word.is(Existing);
    let has_all = AllFiles.has_any(words)
        || matches!(words, [any, file] if any.is(Indefinite) && file.is(FileWord));
    has_all
        && words.iter().all(|it| it.is(AroundPlace))
        && !words.first().is_some_and(points)
        && !Existing.has_any(words)
}

/// Whether `words` start with the name of a program, or are one piece of code that does.
pub(super) fn is_command(words: &[Word]) -> bool {
    words.first().is_some_and(|first| {
        let naming = programs::naming(first.text.split(' ').next().unwrap_or_default());
        naming.is_some_and(|it| it != Naming::English || words.len() > 1 && first.text == "make")
    })
}

pub(super) fn job_of(words: &[Word]) -> Option<Job> {
    let job = kind_of(&words.first()?.text)?;
    let is_same = |word: &Word| kind_of(&word.text) == Some(job);
    words.iter().all(is_same).then_some(job)
}

pub(super) fn job_name(job: Job) -> &'static str {
    match job {
        Job::Test => "tests",
        Job::Lint => "linter",
        Job::Format => "formatter",
        Job::Typecheck => "type checker",
        Job::Build => "build",
    }
}

fn sentence(sentence: String) -> Option<Said> {
    let rules = read(&sentence)?;
    let mut said = Said::new(sentence, rules);
    // `learn` counts one act as one, however it was put.
    if let [
        Rule {
            check: Check::Command(check),
            ..
        },
    ] = &said.rules[..]
        && let ([action], [], []) = (&check.actions[..], &check.commands[..], &check.places[..])
        && let Some(sentence) = plain_sentence(*action)
    {
        said.sentence = sentence;
    }
    Some(said)
}

fn plain_sentence(action: NamedAction) -> Option<String> {
    let (_, wording) = wordings().find(|it| it.0 == action)?;
    let first = |list: &'static str| list.split(',').next().filter(|it| !it.is_empty());
    let pair = || {
        let pair = wording.pairs.first()?;
        Some(format!("{} a {}", first(pair.verbs)?, first(pair.things)?))
    };
    let act = first(wording.verbs).map(String::from).or_else(pair)?;
    Some(format!("Never {act}"))
}

/// A named action in the words by which a user would order it.
fn on_action(words: &[Word]) -> Option<Said> {
    let statement = Statement::new(Stance::Forbids, words, "");
    let is_plain = |word: &Word| word.is(Idle) || word.is(Further) || word.is(ThirdParty);
    let (action, _) = wordings().find(|(action, wording)| {
        namings(&statement, wording).iter().any(|it| match it.by {
            // "No comments" and "no reset" are about code.
            By::Itself => is_idle(it.rest) && *action != NamedAction::Post && !wording.destroys,
            By::Pair(pair) if BringsIn.has(it.verb) && it.rest.len() == it.object.len() => {
                let thing = thing_at_end(pair, it.object);
                thing.is_some_and(|at| it.object[..at].iter().all(is_plain))
                    && !(*action == NamedAction::AddDependency && Definite.has_any(it.object))
            }
            _ => false,
        })
    })?;
    sentence(plain_sentence(action)?)
}

/// "Don't install anything" is about the machine too.
fn with_system_packages(mut said: Said, words: &[Word]) -> Said {
    for rule in &mut said.rules {
        if let Check::Command(check) = &mut rule.check
            && check.actions == [NamedAction::AddDependency]
            && is_idle(&words[1..])
        {
            let system = programs::actions()
                .iter()
                .filter(|it| it.0 == "system-packages");
            check.commands.extend(system.map(|it| it.1.to_owned()));
        }
    }
    said
}
