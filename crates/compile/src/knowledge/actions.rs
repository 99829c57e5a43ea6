//! Things done in a shell or to a commit message that people name in words.

use crate::grammar::{Catalog, entry};

/// Command patterns, and those that clear a match.
type Commands = (&'static [&'static str], &'static [&'static str]);

/// Deeds that are banned by name.
#[rustfmt::skip]
pub(crate) static ACTIONS: Catalog<Commands> = Catalog::new(&[&[
    entry("force-push", "force push + git branch to remote commit change", &[], (&["git push --force"], &[])),
    entry("push", "push + git to remote change code commit origin upstream github branch", &[], (&["git push"], &["git push --dry-run"])),
    entry("commit", "commit + git create make change code work", &[], (&["git commit"], &[])),
    entry("amend", "amend + git commit existing previous", &[], (&["git commit --amend"], &[])),
    entry("rebase", "rebase + git branch commit", &[], (&["git rebase", "git pull --rebase"], &["git rebase --abort"])),
    entry("interactive-rebase", "interactive|interactively rebase + git", &[], (&["git rebase --interactive"], &[])),
    entry("history-rewrite", "rewrite history + git commit", &[], (&["git push --force", "git rebase", "git commit --amend", "git filter-branch", "git filter-repo"], &["git rebase --abort"])),
    entry("published-rewrite", "rewrite published|shared|public|pushed history + git", &[], (&["git push --force"], &[])),
    entry("skipping-hooks", "skip|bypass|disable|circumvent hook + git pre commit push", &[], (&["git commit --no-verify", "git push --no-verify", "HUSKY=0 git commit"], &[])),
    entry("hard-reset", "hard reset + git", &[], (&["git reset --hard"], &[])),
    entry("stash", "stash + git change work", &[], (&["git stash"], &["git stash list", "git stash show"])),
    entry("cherry-pick", "cherry_pick + git commit", &[], (&["git cherry-pick"], &[])),
    entry("merging-prs", "merge pr|pull_request", &[], (&["gh pr merge"], &[])),
    entry("opening-prs", "open|create|submit pr|pull_request", &[], (&["gh pr create"], &[])),
    entry("new-branch", "create branch + git", &[], (&["git checkout -b", "git switch -c"], &[])),
    entry("deleting-branches", "delete branch + git", &[], (&["git branch -d", "git branch -D", "git push --delete"], &[])),
    entry("deleting-remote-branches", "delete remote branch + git", &[], (&["git push --delete"], &[])),
    entry("tagging", "create tag + git release", &[], (&["git tag *"], &["git tag --list", "git tag --contains"])),
    entry("pushing-tags", "push tag + git", &[], (&["git push --tags", "git push --follow-tags"], &[])),
    entry("git-config", "change|modify|edit|update|touch git config|configuration + global", &["git config"], (&["git config * *"], &["git config --get", "git config --list"])),
    entry("stage-all", "stage everything + at once", &[], (&["git add --all", "git add ."], &[])),
    entry("publishing", "publish + package crate release to registry npm pypi gem", &[], (&["npm publish", "pnpm publish", "yarn publish", "cargo publish", "twine upload", "uv publish", "poetry publish", "gem push"], &["npm publish --dry-run", "pnpm publish --dry-run", "cargo publish --dry-run"])),
    entry("global-install", "install global|globally + package tool dependency npm", &[], (&["npm install --global", "pnpm add --global", "yarn global add", "bun add --global"], &[])),
    entry("pipe-to-shell", "pipe curl|wget|download|script shell|sh|bash + to into from remote internet output", &["curl | sh", "curl | bash", "curl ... | sh", "curl ... | bash", "curl … | sh"], (&["curl | sh", "curl | bash", "wget | sh", "wget | bash"], &[])),
    entry("sudo", "as root + with", &[], (&["sudo"], &[])),
]]);

/// Ways of running a command that are asked for by name.
#[rustfmt::skip]
pub(crate) static HABITS: Catalog<Commands> = Catalog::new(&[&[
    entry("sign-off", "sign off commit + dco git", &["git commit -s", "git commit --signoff", "-s", "--signoff"], (&["git commit"], &["git commit --signoff", "git commit --no-edit", "git commit -m *Signed-off-by*"])),
    entry("draft-prs", "draft pr|pull_request + open create as in mode", &["--draft", "gh pr create --draft"], (&["gh pr create"], &["gh pr create --draft"])),
]]);

/// What a message may not have: its pattern, and whether that is about the subject alone.
#[rustfmt::skip]
pub(crate) static MESSAGE_BANS: Catalog<(&str, bool)> = Catalog::new(&[&[
    entry("co-author", "co author|authored; coauthor + by trailer footer as yourself ai attribution list credit tag", &["Co-Authored-By", "Co-authored-by", "Co-Authored-By:", "Co-authored-by:", "co-authored-by"], (r"(?i)^\s*co-authored-by:", false)),
    entry("signed-off", "sign off + by trailer footer tag", &["Signed-off-by", "Signed-off-by:"], (r"(?i)^\s*signed-off-by:", false)),
    entry("ai-attribution", "ai|claude|agent|tool|assistant|claude_code attribution|signature|footer; mention ai|claude|claude_code; attribution + generated anthropic", &[],
        (r"(?i)^\s*co-authored-by:.*(?:claude|codex|copilot|gemini|cursor|assistant|\bai\b)|generated (?:with|by) \[?(?:claude|codex|copilot|gemini|ai\b)", false)),
    entry("final-period", "period|full_stop|dot end|end_with|end_in|trailing + at", &[], (r"[^.]\.$", true)),
    entry("conventional-prefix", "conventional commit + prefix style format", &[], (r"^(?:feat|fix|docs|style|refactor|perf|test|build|ci|chore)(?:\([^)]*\))?!?:", true)),
    entry("wip", "wip", &["WIP", "wip"], (r"(?i)^\W*wip\b", true)),
]]);

/// What a message must look like: its pattern, and whether that is about the whole message. `TYPE` is a commit type.
#[rustfmt::skip]
pub(crate) static MESSAGE_FORMS: Catalog<(&str, bool)> = Catalog::new(&[&[
    entry("conventional", "conventional|semantic commit|commit_message + message guideline as", &[], (r"^TYPE(?:\([^)]+\))?!?: \S", false)),
    entry("lower-case", "lowercase; lower case + letter message", &[], ("^[^A-Z]", false)),
    entry("capitalized", "capital|uppercase letter; capitalize|capitalise + first word message", &[], ("^[^a-z]", false)),
    entry("ticket", "ticket|issue|jira number|id|key|reference + reference message", &[], (r"#\d+|\b[A-Z][A-Z0-9]+-\d+", true)),
]]);
