//! Where a rule holds: "in `src/`", "outside tests", "in Python comments".

use abide_core::check::{CommitPart, Region};
use abide_core::{Language, TestCode};

use super::tag::Tag::*;
use super::tag::{Tags, VERBS};
use super::term::{Term, Terms};
use crate::readers::offline::knowledge::files;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Place {
    /// Folders, files and globs, as written.
    pub paths: Vec<String>,
    /// Globs over file names. With `paths`, both must hold.
    pub names: Vec<String>,
    pub languages: Vec<Language>,
    pub tests: Option<TestCode>,
    /// Not the programs, examples and scripts beside a library.
    pub library: bool,
    /// Not in any folder.
    pub root: bool,
    /// Source files, of any language.
    pub source: bool,
    pub regions: Vec<Region>,
    pub commit_parts: Vec<CommitPart>,
}

fn place_words() -> Tags {
    Path | Kind | File | Source | Repository | Root | Tests | Production | Comment | Literal | Message | PullRequest
}

impl Place {
    /// The place that `terms` name, if they name nothing else.
    pub fn read(terms: &[Term<'_>]) -> Option<Self> {
        // "In models": a role that a folder is named for.
        if let [start @ .., role] = terms
            && role.text.ends_with('s')
            && !role.is(Span)
            && start.iter().all(|term| term.is(Filler | Kind) && !term.is(Be))
            && files::ROLES.has(&role.text.to_lowercase())
        {
            return Some(Self { paths: vec![format!("**/{}/", role.text.to_lowercase())], ..Self::gather(start) });
        }
        let named = terms.has(place_words() | Here | Module);
        let is_own_package = terms.windows(2).any(|it| it[0].says("this our") && it[1].says("crate package library"));
        let is_role = |term: &Term<'_>| {
            term.text.ends_with('s') && !term.is(Span) && !terms.has(Path) && files::ROLES.has(term.text)
        };
        let fits = |at: usize| terms[at].is_idle() || Self::fits(terms, at) && !is_role(&terms[at]);
        (named && (0..terms.len()).all(fits))
            .then(|| Self::gather(terms))
            .filter(|it| !it.is_empty() || !terms.has(Module) || is_own_package)
    }

    /// The places of a list, one by one: "tests and `scripts/`".
    pub fn each(terms: &[Term<'_>]) -> impl Iterator<Item = Self> {
        terms.split(|term| term.is(And | Comma)).map(Self::gather).filter(|place| !place.is_empty())
    }

    /// Whether the term at `at` can be part of a place.
    fn fits(terms: &[Term<'_>], at: usize) -> bool {
        let term = &terms[at];
        if term.is(Span) {
            return term.is(Path) || Self::is_folder_name(terms, at);
        }
        let is_about_commits =
            || terms.has(Message | PullRequest) && (term.is(Subject | Commit) || term.says("body description"));
        // "Route handlers in `src/routes/`": the words only repeat what the path says.
        let is_echo = |term: &Term<'_>| terms.iter().any(|path| path.is(Path) && files::mentions(path.text, term.stem));
        let is_gloss = || {
            terms.has(Path)
                && (is_echo(term)
                    || term.says("class handler script kubernetes helm ansible")
                    || term.text.ends_with('s')
                        && term.says(files::WHOLE_FILES)
                        && !terms.texts(Path).into_iter().any(files::is_mixed)
                    || terms.get(at + 1).is_some_and(is_echo))
        };
        term.is(place_words() | And | In | Here | Module)
            || term.says("identifier")
            || term.text.ends_with('s') && files::ROLES.has(term.text) && !terms.has(Path | File)
            || term.says("function method") && at > 0 && terms[at - 1].is(Kind) && terms.get(at + 1).is_none()
            || is_about_commits()
            || !term.is(Use | Import | Edit | Create | Put | Delete | If | To | From | For | With | Except)
                && is_gloss()
    }

    /// "the `core` crate".
    fn is_folder_name(terms: &[Term<'_>], at: usize) -> bool {
        let is_name = terms[at].text.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
        let is_folder = |noun: &Term<'_>| noun.says("crate package folder directory module layer app");
        let is_called = |pair: &[Term<'_>]| pair[0].says("folder directory") && pair[1].says("named called");
        is_name && (terms.get(at + 1).is_some_and(is_folder) || terms[..at].windows(2).any(is_called))
    }

    /// All that `terms` say of a place. Other words are passed over.
    pub fn gather(terms: &[Term<'_>]) -> Self {
        let mut place = Self::default();
        // In "C++ `.h` files", the extension says it better.
        let has_extension =
            !terms.has(And) && terms.iter().any(|it| it.is(Path) && files::as_name_glob(it.text).is_some());
        for (at, term) in terms.iter().enumerate() {
            let is_alone = |tags: Tags| !terms[..at].last().is_some_and(|before| before.is(tags));
            if term.is(Path) {
                place.add_path(term.text);
            } else if term.is(Span) {
                place.paths.extend(Self::is_folder_name(terms, at).then(|| format!("**/{}/", term.text)));
            } else if let Some(kind) = files::kind(term).filter(|kind| !(kind.is_nickname && terms.has(Path))) {
                place.languages.extend(kind.languages);
                place.names.extend(kind.globs.split(' ').filter(|_| !has_extension).map(String::from));
            } else if term.is(Production) {
                place.tests = Some(TestCode::Skip);
                place.library |= term.text.to_lowercase().starts_with("lib");
            } else if term.is(Tests) {
                place.tests = Some(TestCode::Only);
            } else if term.is(Comment | Literal) {
                place.regions.push(if term.is(Comment) { Region::Comments } else { Region::Strings });
            } else if term.says("identifier") {
                place.regions.push(Region::Code);
            } else if term.is(Message | PullRequest) {
                place.commit_parts.extend(commit_parts(term, &terms[at + 1..]));
            } else if term.is(Source) && is_alone(Kind | Path | Tests) {
                place.source |= !terms.get(at + 1).is_some_and(|next| next.is(Comment));
            }
            place.root |= term.is(Root) && !terms.has(Path);
        }
        place.widen_lists(terms);
        place.languages.sort();
        place.languages.dedup();
        place
    }

    /// "In code, comments or docs" is all of them, where "in Python comments" is what they share.
    fn widen_lists(&mut self, terms: &[Term<'_>]) {
        if !terms.has(And) {
            return;
        }
        let has_other_files = self.languages.is_empty() && !self.names.is_empty();
        if has_other_files && (self.source || !self.regions.is_empty()) {
            self.names.push(files::SOURCE.clone());
        }
        if self.source || has_other_files {
            self.regions.clear();
        }
        if self.tests == Some(TestCode::Only) && (self.source || terms.has(Production)) {
            self.tests = None;
        }
    }

    pub fn add_path(&mut self, path: &str) {
        match files::as_name_glob(path) {
            Some(glob) => {
                let languages = Language::ALL.iter().filter(|language| language.owns(&glob));
                self.languages.extend(languages);
                self.names.push(glob);
            }
            None => self.paths.push(path.into()),
        }
    }

    /// Takes out of `terms` each place that follows one of `prepositions`.
    pub fn take(terms: &mut Vec<Term<'_>>, prepositions: impl Into<Tags>) -> Self {
        let (prepositions, mut place, mut at) = (prepositions.into(), Self::default(), 0);
        while at < terms.len() {
            match terms[at].is(prepositions).then(|| Self::longest(&terms[at + 1..])).flatten() {
                Some((length, found)) => {
                    terms.drain(at..=at + length);
                    place.add(found);
                }
                None => at += 1,
            }
        }
        place
    }

    /// The place at the start of `terms` and how many terms it takes, if it ends where a phrase ends.
    pub fn longest(terms: &[Term<'_>]) -> Option<(usize, Self)> {
        let phrase = &terms[..terms.find(Pivot | Except).unwrap_or(terms.len())];
        let length = (0..phrase.len()).take_while(|at| phrase[*at].is_idle() || Self::fits(phrase, *at)).count();
        (1..=length).rev().find_map(|length| {
            let is_whole = terms.get(length).is_none_or(|next| {
                next.is(And
                    | Comma
                    | In
                    | Pivot
                    | Except
                    | With
                    | Without
                    | To
                    | If
                    | Span
                    | Be
                    | Directly
                    | Together
                    | For)
                    || next.is(VERBS | Filler | Exceed | AtMost | Only | May | From) && !next.is(Syntax | Function)
            });
            let ends_well = !terms[length - 1].is(And | Comma | In)
                && (!terms[length - 1].is(Filler) || terms[length - 1].is(Here));
            (is_whole && ends_well).then(|| Self::read(&terms[..length])).flatten().map(|place| (length, place))
        })
    }

    pub fn add(&mut self, other: Self) {
        self.paths.extend(other.paths);
        self.names.extend(other.names);
        self.languages.extend(other.languages);
        self.regions.extend(other.regions);
        self.commit_parts.extend(other.commit_parts);
        self.tests = other.tests.or(self.tests);
        self.library |= other.library;
        self.root |= other.root;
        self.source |= other.source;
    }

    /// This place, with `outer` filling in whatever it does not say.
    pub fn within(mut self, outer: &Self) -> Self {
        let says_where = self.names_files();
        if self.paths.is_empty() {
            self.paths.clone_from(&outer.paths);
        } else if let [folder] = &outer.paths[..] {
            // Under a heading that names a folder, a path may start there or at the root.
            let inner = self.paths.iter().filter(|path| !path.starts_with(folder) && files::is_folder(folder));
            let joined: Vec<String> =
                inner.map(|path| format!("{}/{path}", folder.trim_end_matches(['/', '*']))).collect();
            self.paths.extend(joined);
        }
        if self.names.is_empty() && self.paths.iter().all(|path| files::is_folder(path)) {
            (self.names, self.languages) = (outer.names.clone(), outer.languages.clone());
        }
        if !says_where && !self.source {
            (self.tests, self.library) = (outer.tests, outer.library);
        }
        self
    }

    pub fn names_files(&self) -> bool {
        !self.paths.is_empty() || !self.names.is_empty() || self.tests.is_some() || self.root
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// One glob for each path and name. `folder` is where a nested instruction file stands.
    pub fn globs(&self, folder: &str) -> Vec<String> {
        let paths = self.paths.iter().map(|path| (path, files::as_glob(path, folder)));
        let mut globs = Vec::new();
        for (path, glob) in paths {
            if self.names.is_empty() || !files::is_folder(path) {
                globs.push(glob);
                continue;
            }
            let inside = glob.trim_end_matches("/**");
            globs.extend(self.names.iter().map(|name| format!("{inside}/**/{}", name.trim_start_matches("**/"))));
        }
        if !self.paths.iter().any(|path| files::is_folder(path)) && (self.paths.is_empty() || self.languages.is_empty())
        {
            globs.extend(self.names.iter().cloned());
        }
        globs
    }
}

fn commit_parts(noun: &Term<'_>, after: &[Term<'_>]) -> Vec<CommitPart> {
    let after = &after[..after.len().min(3)];
    match (noun.is(Message), after.has(Subject), after.says("body description")) {
        (true, true, false) => vec![CommitPart::Subject],
        (true, ..) => vec![CommitPart::Message],
        (false, true, false) => vec![CommitPart::PrTitle],
        (false, false, true) => vec![CommitPart::PrBody],
        (false, ..) => vec![CommitPart::PrTitle, CommitPart::PrBody],
    }
}
