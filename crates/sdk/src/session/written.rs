//! Advice on the files that a shell line names as written. Whatever else it wrote waits for the end of the turn.

use abide_core::shell::{FileUse, ShellLine, UseKind};
use abide_core::text::fingerprint;
use abide_core::{Check, Enforcement, Moment, Outcome, Rule, ToolCall};

use super::Session;
use crate::judging::{Call, subject_of};
use crate::policy::Policy;
use crate::stages::{Occasion, follow_renames};
use crate::workspace::snapshot::Difference;

/// Limit (shell): Files that a line names as written, to be advised on. More are no work by hand, and get no advice.
const MAX_NAMED_FILES: usize = 20;

/// Each path with the name of its text before the call.
type Kept = Vec<(String, Option<String>)>;

impl Session<'_> {
    fn named_key(&self, call: &str) -> String {
        self.key(&format!("turn/named/{}", fingerprint(call)))
    }

    pub(super) fn keep_named_files(&self, policy: &Policy, id: &str, call: &Call) {
        let is_by_hand = call
            .subject
            .shell
            .as_ref()
            .is_some_and(|it| !writes_through_git(it));
        if !is_by_hand || !(1..=MAX_NAMED_FILES).contains(&call.written.len()) || !self.may_advise()
        {
            return;
        }
        let workspace = &self.engine.workspace;
        let mut paths: Vec<String> = (call.written.iter())
            .filter_map(|target| workspace.locate(&target.path))
            .filter(|path| {
                !policy.ignored.hides(path) && !abide_judge::secrets::is_secret_file(path)
            })
            .collect();
        paths.sort();
        paths.dedup();
        if paths.is_empty() {
            return;
        }
        let policy = self.whole(policy);
        let mut rules = policy.rules.iter().filter(|rule| may_be_advice(rule));
        if rules.any(|rule| paths.iter().any(|path| rule.covers(path))) {
            let keep = |path: String| {
                let before = self.keep(&path, &workspace.read(&path));
                (path, before)
            };
            let kept: Kept = paths.into_iter().map(keep).collect();
            self.stored(self.engine.store.write_json(&self.named_key(id), &kept));
        }
    }

    pub(super) async fn advise_on_named_files(
        &mut self,
        policy: &Policy,
        call: &ToolCall,
        outcome: &Outcome,
    ) {
        let (store, key) = (&self.engine.store, self.named_key(&call.id));
        let Some(kept) = store.read_json::<Kept>(&key).filter(|_| !outcome.running) else {
            return;
        };
        store.remove(&key);
        let difference = |(path, before): (String, Option<String>)| Difference {
            before: self.kept(before.as_deref()),
            after: self.engine.workspace.read(&path),
            path,
        };
        let mut files: Vec<Difference> = kept.into_iter().map(difference).collect();
        files.retain(|file| file.before != file.after);
        follow_renames(&mut files);
        let (mut subject, _) = subject_of(Moment::Edit, files);
        subject.provisional = true;

        let policy = &*self.whole(policy);
        let has_judge = self.engine.has_judge();
        let wanted = |rule: &Rule| may_be_advice(rule) && !(has_judge && rule.is_question());
        let mut judgment = self.engine.judge(policy, &subject, wanted).await;
        // The end of the turn judges these files, and logs what it cannot.
        judgment.unchecked.clear();
        judgment.verdicts.retain(|verdict| verdict.advice);
        if !judgment.verdicts.is_empty() {
            let settled = self
                .settle(Occasion::Edit, policy, &subject, judgment)
                .await;
            self.conclude(policy, &subject, settled);
        }
    }
}

/// Paths had their advice before the call.
fn may_be_advice(rule: &Rule) -> bool {
    let is_hedged = rule.enforce == Enforcement::Advise
        && rule.check.is_exact()
        && !matches!(rule.check, Check::Path(_));
    (is_hedged || rule.trigger().is_some()) && !rule.check.is_gate() && rule.runs_at(Moment::Edit)
}

/// What git puts into a file comes from a commit.
fn writes_through_git(line: &ShellLine) -> bool {
    let is_git = |index: usize| {
        line.commands
            .get(index)
            .is_some_and(|it| it.program == "git")
    };
    let is_gits = |file: &FileUse| file.kind != UseKind::Read && file.named_by.is_some_and(is_git);
    line.effects.files.iter().any(is_gits)
}
