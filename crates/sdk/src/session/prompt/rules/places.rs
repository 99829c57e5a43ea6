//! The files that some words stand for. People name them loosely, so the words are held against the repository.

use std::collections::BTreeSet;

use abide_core::english::Class::*;
use abide_core::english::Word;
use abide_core::{Access, Check, TestCode, is_test_path};

use super::scene::{Scene, read};

/// A name that more files or folders have is sought anywhere.
const MAX_PATHS: usize = 8;

#[derive(Default)]
pub(super) struct Place {
    pub globs: Vec<String>,
    /// Only the tests among them, or all tests.
    pub is_tests: bool,
    /// It is a kind of file, of which there will be more.
    pub is_kind: bool,
    /// The words may as well mean a thing in the code: "the API".
    pub is_loose: bool,
}

impl Place {
    fn of(globs: Vec<String>) -> Option<Self> {
        (!globs.is_empty()).then(|| Self {
            globs,
            ..Self::default()
        })
    }

    pub fn spelled(&self) -> String {
        let globs: Vec<String> = self.globs.iter().map(|it| format!("`{it}`")).collect();
        match (self.is_tests, globs.join(" or ")) {
            (true, globs) if globs.is_empty() => "the tests".into(),
            (true, globs) => format!("the tests in {globs}"),
            (false, globs) => globs,
        }
    }
}

impl Scene<'_> {
    pub fn place(&self, words: &[Word]) -> Option<Place> {
        // "The backend (`api/`)".
        let named = words.iter().position(|it| it.is_set_off && it.is_name());
        let words = &words[named.unwrap_or(0)..];
        let mut own: Vec<&Word> = words.iter().filter(|it| !it.is(AroundPlace)).collect();
        if own.is_empty() {
            // "The app folder".
            own.extend(
                words
                    .iter()
                    .rev()
                    .skip(1)
                    .take(1)
                    .filter(|it| it.is(FileWord)),
            );
        }
        // "The legacy code in `src/legacy`".
        let is_echo = |word: &Word| {
            let mut names = words.iter().filter(|it| it.is_name());
            !word.is_name() && !word.is(TestCheck) && names.any(|it| it.text.contains(&word.text))
        };
        own.retain(|it| !is_echo(it));
        match own[..] {
            [] => None,
            [name] if name.is_name() => Place::of(self.paths(name)).or_else(|| self.kind(words)),
            [word] if word.is(TestCheck) => self.kind(words),
            [word] => self.place_of_word(word, words),
            [topic, tests] if tests.is(TestCheck) => {
                self.kind(words).or_else(|| self.tests_of(topic))
            }
            _ if own.iter().all(|it| it.is_name()) => {
                let paths = own
                    .iter()
                    .map(|it| Some(self.place(&[(*it).clone()])?.globs));
                Place::of(paths.collect::<Option<Vec<_>>>()?.concat())
            }
            _ => self.kind(words).or_else(|| self.file_called(&own, words)),
        }
    }

    /// The files and folders that are called `name`: the one at the root, or else all.
    pub fn paths(&self, name: &Word) -> Vec<String> {
        let typed = self.typed(name);
        let typed = typed.trim_start_matches('@').trim_end_matches(['*', '/']);
        let inside = self.engine.workspace.locate(typed.as_ref());
        let name = inside.filter(|_| typed.starts_with('/'));
        let name = name.as_deref().unwrap_or(typed).trim_start_matches("./");
        let wanted = format!("/{}/", name.trim_matches('/').to_ascii_lowercase());
        let mut found = BTreeSet::new();
        for file in self.files() {
            let at = format!("/{file}/").to_ascii_lowercase().find(&wanted);
            found.extend(at.map(|at| (at > 0, &file[..at + wanted.len() - 2])));
        }
        let is_nested = found.first().is_some_and(|it| it.0);
        found.retain(|it| it.0 == is_nested);
        if found.len() > MAX_PATHS {
            return vec![format!("**/{}", glob::Pattern::escape(name))];
        }
        found.iter().map(|it| glob::Pattern::escape(it.1)).collect()
    }

    fn place_of_word(&self, word: &Word, words: &[Word]) -> Option<Place> {
        let is_bare = !FileWord.has_any(words);
        let loosely = |is_loose: bool| move |place: Place| Place { is_loose, ..place };
        let folders = || Place::of(self.paths(word)).map(loosely(is_bare && word.is(AlsoIdea)));
        let kind = self.kind(words);
        let is_kind = kind.is_some();
        // "The docs" are the folder of that name, where there is one.
        let folders = folders().map(|it| Place { is_kind, ..it });
        // A tool stands for its settings: "don't touch CI".
        let settings = || {
            self.kind(&[
                word.clone(),
                Word {
                    text: "config".into(),
                    ..Word::default()
                },
            ])
        };
        folders
            .or(kind)
            .or_else(|| self.file_called(&[word], words))
            .or_else(settings)
    }

    /// The one file that has the last of `own` for its stem and the others in its path: "the prisma schema".
    fn file_called(&self, own: &[&Word], words: &[Word]) -> Option<Place> {
        let (last, others) = own.split_last()?;
        let is_called = |file: &&String| {
            let path = file.to_lowercase();
            let name = path.rsplit('/').next().unwrap_or_default();
            let has = |word: &&Word| path.split(['/', '.', '_', '-']).any(|it| it == word.text);
            let is_stem = name.trim_start_matches('.').split('.').next() == Some(&last.text);
            let is_named = is_stem
                || (!others.is_empty()
                    && has(last)
                    && others.iter().all(|it| name.contains(&it.text)));
            is_named && others.iter().all(has) && !is_test_path(file)
        };
        let files = self.files().iter().filter(is_called);
        let place = Place::of(files.map(|it| glob::Pattern::escape(it)).collect())?;
        let is_loose = !FileWord.has_any(words);
        (place.globs.len() == 1).then_some(Place { is_loose, ..place })
    }

    /// What the offline reader makes of it.
    fn kind(&self, words: &[Word]) -> Option<Place> {
        let is_plain = |word: &&Word| !word.is(Existing) && !word.is(Further) && word.text != "to";
        let words: Vec<Word> = words.iter().filter(is_plain).cloned().collect();
        let rule = read(&format!("Never edit {}", self.spelled(&words)))?.swap_remove(0);
        let Check::Path(check) = &rule.check else {
            return None;
        };
        check.protects().then(|| Place {
            globs: rule.scope.as_slice().to_vec(),
            is_tests: rule.tests == Some(TestCode::Only),
            is_kind: !check.forbid.contains(&Access::Create),
            is_loose: false,
        })
    }

    /// "The auth tests".
    fn tests_of(&self, topic: &Word) -> Option<Place> {
        let has_topic = |file: &String| file.contains(&topic.text) && is_test_path(file);
        self.files().iter().any(has_topic).then(|| Place {
            globs: vec![format!("*{}*", glob::Pattern::escape(&topic.text))],
            is_tests: true,
            ..Place::default()
        })
    }
}
