//! Judges commit messages: the one that is being written, and those of a branch.

use std::collections::HashSet;
use std::path::Path;

use abide_core::check::CommitPart;
use abide_core::text::shell_word;
use abide_core::{Band, Check, Judgment, Rule, Unchecked, build};

use crate::judging::unread;
use crate::policy::Policy;
use crate::stages::{Case, Occasion, settle};
use crate::workspace::git::Git;
use crate::workspace::history::without_request_number;
use crate::{Engine, Error};

/// Git writes these subjects itself, or will rewrite them.
const GENERATED: &[&str] = &[
    "Merge ",
    "Revert \"",
    "Reapply \"",
    "fixup! ",
    "squash! ",
    "amend! ",
    "Squashed commit of the following:",
    "Squashed '",
];

/// Limit (commands): Commits whose messages `check --base` judges, newest first. It says so if there are more.
const MAX_COMMITS: usize = 1000;

/// The message of a commit that has been made.
#[derive(Clone, Debug)]
pub(crate) struct Message {
    commit: String,
    text: String,
}

impl Message {
    /// Of the commits that HEAD has and `base` lacks, newest first. With `paths`, only of those that change one.
    pub(super) fn since(git: &Git, base: &str, paths: &[String]) -> Result<Vec<Self>, Error> {
        let (limit, range) = (
            format!("--max-count={}", MAX_COMMITS + 1),
            format!("{base}..HEAD"),
        );
        let paths: Vec<String> = paths.iter().map(|it| format!(":(literal){it}")).collect();
        let listing = "log -z --no-merges --no-follow --encoding=UTF-8 --format=%H%n%B";
        let mut arguments: Vec<&str> = listing.split(' ').collect();
        arguments.extend([limit.as_str(), range.as_str(), "--"]);
        arguments.extend(paths.iter().map(String::as_str));
        let message = |entry: &String| {
            let (commit, text) = entry.split_once('\n')?;
            let (subject, body) = text.split_once('\n').unwrap_or((text, ""));
            Some(Self {
                commit: commit.to_owned(),
                text: format!("{}\n{body}", without_request_number(subject)),
            })
        };
        Ok(git
            .entries(&arguments)?
            .iter()
            .filter_map(message)
            .collect())
    }
}

/// Whether a commit's message is all that the rule needs.
pub(crate) fn reads_messages(rule: &Rule) -> bool {
    matches!(&rule.check, Check::Commit(it) if matches!(it.part, CommitPart::Subject | CommitPart::Message))
}

/// The other rules would have git asked about files for each message.
pub(super) fn on_messages(policy: &Policy) -> Policy {
    let mut policy = policy.clone();
    policy.rules.retain(reads_messages);
    policy
}

impl Engine {
    /// Judges a message as the agent's `git commit` with it would be, by a policy from [`on_messages`].
    pub(super) async fn judge_message(&self, policy: &Policy, text: &str) -> Judgment {
        let text = text.trim();
        if text.is_empty() || GENERATED.iter().any(|start| text.starts_with(start)) {
            return Judgment::default();
        }
        let line = format!("git commit -m {}", shell_word(text));
        let folder = self.root().unwrap_or(Path::new(""));
        let subject = self.shell_call(policy, &line, folder).subject;
        let case = Case::new(Occasion::Review, self, policy, &subject);
        let mut judgment = settle(&case, self.judge(policy, &subject, |_| true).await)
            .await
            .judgment;
        judgment.unchecked.extend(unread(&subject));
        judgment
    }

    /// The verdicts on a branch's messages, oldest first. `None` if there is no message, or no rule on them.
    pub(super) async fn judge_messages(
        &self,
        policy: &Policy,
        messages: &[Message],
    ) -> Option<Judgment> {
        if messages.is_empty() || !policy.rules.iter().any(reads_messages) {
            return None;
        }
        let (policy, mut all) = (on_messages(policy), Judgment::default());
        for Message { commit, text } in messages.iter().take(MAX_COMMITS).rev() {
            let mut judgment = self.judge_message(&policy, text).await;
            for verdict in (judgment.verdicts.iter_mut()).filter(|it| it.band != Band::Clear) {
                verdict.commit = Some(commit.clone());
                verdict.excerpt = text.trim().lines().next().map(String::from);
            }
            for miss in &mut judgment.unchecked {
                miss.reason = format!("commit {commit:.12}: {}", miss.reason);
            }
            all.merge(judgment);
        }
        // A rule is kept once, and only if every message keeps it.
        let broken = all.verdicts.iter().filter(|it| it.band != Band::Clear);
        let mut named: HashSet<String> = broken.map(|it| it.rule_id.clone()).collect();
        all.verdicts
            .retain(|it| it.band != Band::Clear || named.insert(it.rule_id.clone()));
        if messages.len() > MAX_COMMITS {
            all.unchecked.push(build!(Unchecked {
                reason: format!("the messages before the latest {MAX_COMMITS} commits")
            }));
        }
        Some(all)
    }
}
