//! From a clause to its check. Each file knows one family of sentences.
//!
//! A family answers only if it accounts for every word of what it is given. To add one, write a function of the type
//! [`Family`] and list it in [`FAMILIES`]; for one more kind of thing that can be banned, list it in `ban::THINGS`.

mod ban;
mod code;
mod command;
mod commit;
mod fallback;
mod gloss;
mod guess;
mod import;
mod invocation;
mod merge;
mod path;
mod placement;
mod required;
mod size;
mod text;
mod together;

use abide_core::check::{Mode, Question, Region, TextCheck};
use abide_core::{Check, Enforcement, Language, Moment, build};
pub(crate) use command::is_command;
pub(crate) use fallback::{fallback, is_normative};

use crate::readers::offline::grammar::{Clause, Force, Place, Tag, Terms};
use crate::readers::offline::knowledge::files;
use crate::readers::offline::reading::{Domain, Setting};

/// What a family may know beyond its clause.
pub(crate) struct Context<'c, 'a> {
    pub setting: &'c Setting<'a>,
    /// Where a rule holds that names no place of its own.
    pub outer: Place,
    /// Code that the passage names without banning it.
    pub cures: &'c [&'a str],
}

/// A rule before it has its words, its source and a unique id.
#[derive(Clone, Debug, Default)]
pub(crate) struct Draft {
    /// The words of its id.
    pub name: String,
    pub check: Check,
    pub place: Place,
    pub except: Vec<Place>,
    pub enforce: Enforcement,
    pub when: Option<Moment>,
    /// Its check leaves part of the clause out.
    is_partial: bool,
}

type Family = fn(&Clause<'_>, &Context<'_, '_>) -> Option<Vec<Draft>>;

/// The first to answer is taken.
const FAMILIES: &[Family] =
    &[size::read, together::read, commit::read, command::read_requirement, ban::read, placement::read, required::read];

/// The exact checks of `clause`, and whether they leave some of it out.
pub(crate) fn compile(clause: &Clause<'_>, context: &Context<'_, '_>) -> Option<(Vec<Draft>, bool)> {
    // With no force, only a limit or a statement about files or commits can be a rule.
    let may_be_rule = || {
        let nouns = Tag::Number
            | Tag::File
            | Tag::Tests
            | Tag::Commit
            | Tag::Message
            | Tag::Subject
            | Tag::Branch
            | Tag::PullRequest;
        clause.terms.has(nouns | Tag::Path | Tag::Kind | Tag::Act | Tag::Need)
            || context.setting.domain != Domain::Files
    };
    if clause.force == Force::May || clause.force == Force::None && !may_be_rule() {
        return None;
    }
    let mut drafts = FAMILIES.iter().find_map(|family| family(clause, context))?;
    for draft in &mut drafts {
        let is_about_files = !matches!(draft.check, Check::Command(_) | Check::Commit(_));
        if !is_about_files && !clause.except.is_empty() {
            return None;
        }
        clause
            .except
            .iter()
            .chain(context.setting.except.iter().filter(|_| is_about_files))
            .for_each(|it| draft.exempt(it));
        draft.enforce = draft.enforce.min(clause.enforce);
        let is_wrapped = match &draft.check {
            Check::Code(check) => !check.calls.is_empty() || !check.names.is_empty() || clause.terms.has(Tag::Span),
            check => matches!(check, Check::Import(_)),
        };
        if guess::is_guess(draft, clause, context) {
            draft.doubt();
        }
        if is_wrapped {
            spare_wrappers(draft, clause, context);
        }
    }
    let is_partial = drafts.iter().any(|draft| draft.is_partial);
    (!(drafts.is_empty() || is_partial && clause.is_statement)).then_some((drafts, is_partial))
}

/// The file that is offered instead of a call or module has to use that call or module itself.
fn spare_wrappers(draft: &mut Draft, clause: &Clause<'_>, context: &Context<'_, '_>) {
    let is_file =
        |code: &&str| files::looks_like_path(code) && (files::starts_like_folder(code) || Language::of(code).is_some());
    let is_apart = |code: &&str| {
        let is_scope = draft.place.paths.iter().any(|path| path.starts_with(code.trim_end_matches('/')));
        !is_scope
            && !code.contains('*')
            && !code.starts_with('.')
            && !clause.terms.iter().any(|term| term.text == *code)
    };
    let offered = clause.cure.texts(Tag::Path).into_iter().chain(context.cures.iter().copied());
    // `@/lib/db` is how a file is imported, without its root and its extension.
    let spellings = |code: &str| match code.strip_prefix("@/").or(code.strip_prefix("~/")).filter(|it| it.len() > 1) {
        Some(aliased) => vec![format!("**/{aliased}.*"), format!("**/{aliased}/")],
        None => Vec::from_iter(is_file(&code).then(|| code.to_owned())),
    };
    let paths: Vec<String> = offered.filter(is_apart).flat_map(spellings).collect();
    draft.except.extend((!paths.is_empty()).then(|| Place { paths, ..Place::default() }));
}

impl Draft {
    pub fn new(name: impl Into<String>, check: Check, place: Place) -> Self {
        Self { name: name.into(), check, place, ..Self::default() }
    }

    fn text(name: impl Into<String>, pattern: impl Into<String>, mode: Mode, place: Place) -> Self {
        let check = build!(TextCheck { pattern: pattern.into(), regions: place.regions.clone(), mode });
        Self::new(name, Check::Text(check), place)
    }

    /// Leaves it to the agent whether the rule holds.
    pub fn doubt(&mut self) {
        self.enforce = Enforcement::Advise;
    }

    pub fn exempt(&mut self, place: &Place) {
        if place.names_files() {
            let folders = Place { paths: self.place.paths.clone(), ..Place::default() };
            self.except.push(if place.paths.is_empty() { place.clone() } else { place.clone().within(&folders) });
        } else if let Check::Text(check) = &mut self.check {
            if check.regions.is_empty() {
                check.regions = vec![Region::Code, Region::Comments, Region::Strings];
            }
            check.regions.retain(|region| !place.regions.contains(region));
        }
    }

    /// Tells the model of an exception that stands in another sentence.
    pub fn qualify(&mut self, words: &str) {
        if let Check::Model(check) = &mut self.check
            && let Question::Boolean { instructions, .. } = &mut check.question
        {
            *instructions += &format!(" The instructions add: \"{words}\"");
        }
    }
}
