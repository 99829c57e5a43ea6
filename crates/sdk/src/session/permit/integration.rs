//! A coder's whole change, which `abide integrate` puts to the user as one question.

use abide_core::permissions::{
    Answer, Circumstances, Edit, Need, Question, Ruling, Terms, Writers, is_test,
};
use abide_core::text::{count, fingerprint};
use abide_core::{Change, build};

use crate::approvals::wording;
use crate::workspace::Content;
use crate::{Engine, Error};

/// Fingerprints of the tests that approved changes wrote, with their new text.
const INTEGRATED: &str = "integrated.json";
const MAX_INTEGRATED: usize = 2000;

impl Engine {
    /// The question that must be answered before `changes` are applied; `None` if the permissions lift it.
    /// `rules` says where the rubric leaves the decision to the user.
    ///
    /// # Errors
    /// If `writers` does not let the `coder`, or without a name any one writer, change these files.
    #[doc(hidden)]
    pub fn question_on(
        &self,
        changes: &[Change],
        rules: Vec<String>,
        coder: Option<&str>,
        attended: bool,
    ) -> Result<Option<Question>, Error> {
        let permissions = self.read_permissions();
        let terms = self.terms(&permissions).unwrap_or_default();
        let paths: Vec<Option<String>> = changes
            .iter()
            .map(|it| self.workspace.locate(it.path().as_ref()))
            .collect();
        if let Some(objection) = terms
            .writers
            .iter()
            .find_map(|writers| objection(writers, coder, &paths))
        {
            return Err(Error::invalid("the change is refused", objection));
        }
        let mut needs: Vec<Need> = rules.into_iter().map(Need::UsersOwn).collect();
        needs.extend(self.needs_of_change(changes, &terms));
        needs.extend(
            permissions
                .unreadable()
                .map(|problem| Need::Unreadable(problem.to_string())),
        );
        needs.retain(|need| {
            terms.rule_on(
                need,
                Circumstances {
                    attended,
                    answered: &[],
                },
            ) == Ruling::Ask
        });
        Ok((!needs.is_empty()).then(|| {
            build!(Question {
                title: format!("Integrate {}", count(changes.len(), "file")),
                size: wording::size(changes),
                reasons: needs.iter().map(ToString::to_string).collect(),
                high_risk: needs.iter().any(Need::is_high_risk),
                changes: changes.to_vec(),
                answers: vec![Answer::Once, Answer::Refuse(String::new())],
            })
        }))
    }

    fn needs_of_change(&self, changes: &[Change], terms: &Terms) -> Vec<Need> {
        let (mut always, mut edits, request) = (Vec::new(), Vec::new(), self.latest_request());
        for change in changes {
            let (path, whole) = (
                change.path(),
                self.root().unwrap_or("".as_ref()).join(change.path()),
            );
            always.extend(
                self.guard_file(&whole, change.after().is_none(), |_| {
                    change.after().map(String::from)
                })
                .map(Need::UsersOwn),
            );
            if terms.protect_tests
                && is_test(path)
                && change.before().is_some_and(|old| !request.names(path, old))
            {
                always.push(Need::Test(path.to_owned()));
            }
            let edit = Need::Edit(match (change.before(), change.after()) {
                (None, _) => Edit::Create,
                (_, None) => Edit::Delete,
                _ => Edit::Change,
            });
            edits.extend(Some(edit).filter(|edit| !edits.contains(edit)));
        }
        [always, edits].concat()
    }

    /// Notes that `changes` were approved and applied, so that no agent is sent back for their tests.
    #[doc(hidden)]
    pub fn note_integrated(&self, changes: &[Change]) {
        let _lock = self.store.lock("lock");
        let mut known: Vec<String> = self.store.read_json(INTEGRATED).unwrap_or_default();
        let tests = changes
            .iter()
            .map(Change::path)
            .filter(|path| is_test(path));
        known.extend(tests.map(|path| state(path, &self.workspace.read(path))));
        // If this fails, the user is asked once more.
        let _ = self.store.write_json(
            INTEGRATED,
            &&known[known.len().saturating_sub(MAX_INTEGRATED)..],
        );
    }

    pub(crate) fn was_integrated(&self, path: &str, content: &Content) -> bool {
        self.store
            .read_json::<Vec<String>>(INTEGRATED)
            .is_some_and(|known| known.contains(&state(path, content)))
    }
}

fn state(path: &str, content: &Content) -> String {
    fingerprint(format!("{path}\0{content:?}"))
}

fn objection(writers: &Writers, coder: Option<&str>, paths: &[Option<String>]) -> Option<String> {
    match coder {
        Some(coder) => writers.objection(coder, paths),
        None if writers
            .names()
            .any(|name| writers.objection(name, paths).is_none()) =>
        {
            None
        }
        None => Some("no writer may change all of these files".into()),
    }
}
