//! Git.

use abide_core::shell::Activity::{GitWrite, Push, Reads, RunsCode, Send, Unknown};
use abide_core::shell::UseKind;

use super::{Files, Program, Trait, Wraps, row};

pub(super) const PROGRAMS: &[Program] = &[row("git", Reads)
    .beyond(0, Unknown)
    .traits(&[Trait::OwnFlags])
    .spellings("-P=--no-pager")
    .valued("-C -c --git-dir --work-tree --namespace --config-env")
    .folder_flags("-C")
    .setting_flags("-c --config-env --exec-path")
    .subcommands(SUBCOMMANDS)];

const SUBCOMMANDS: &[Program] = &[
    row("push", Push)
        .traits(&[Trait::Refspecs])
        .spellings("-f=--force -n=--dry-run -u=--set-upstream -d=--delete -o=--push-option -q=--quiet --branches=--all")
        .valued("--push-option --repo --receive-pack --exec")
        .marks("+=--force :=--delete"),
    row("commit", GitWrite)
        .spellings(
            "-m=--message -F=--file -a=--all -n=--no-verify -s=--signoff -S=--gpg-sign -C=--reuse-message -e=--edit \
             -c=--reedit-message -t=--template -p=--patch -q=--quiet -u=--untracked-files",
        )
        .valued(
            "--message --file --reuse-message --reedit-message --template --author --date --trailer --fixup --squash \
             --cleanup",
        )
        .suffixed("-S -u"),
    row("log show diff whatchanged shortlog rev-list diff-tree diff-index diff-files range-diff blame annotate", Reads)
        .spellings("--staged=--cached")
        .valued("-S -G -L -n --grep --author --committer --since --until --after --before --output")
        .output_flags("--output")
        .turns(&[("--ext-diff", RunsCode)]),
    row(
        "status rev-parse ls-files ls-tree cat-file describe merge-base name-rev show-ref show-branch for-each-ref \
         count-objects check-ignore check-attr check-ref-format cherry var version verify-commit verify-tag",
        Reads,
    ),
    row("help", Reads).turns(&[("-w --web", Unknown)]),
    row("fsck", Reads).turns(&[("--lost-found", GitWrite)]),
    row("hash-object", Reads).turns(&[("-w", GitWrite)]),
    row("ls-remote", Reads).turns(&[("-u --upload-pack --exec", RunsCode)]),
    row("symbolic-ref", Reads).turns(&[("-d --delete", GitWrite)]).beyond(1, GitWrite),
    row("grep", Reads).valued("-e -f -A -B -C -m").turns(&[("-O --open-files-in-pager", RunsCode)]),
    row("branch", Reads)
        .traits(&[Trait::Lists])
        .spellings(
            "-d=--delete -D=--delete,--force -m=--move -M=--move,--force -c=--copy -C=--copy,--force -f=--force \
             -l=--list -a=--all -r=--remotes -u=--set-upstream-to -t=--track",
        )
        .valued("--set-upstream-to --sort --format --points-at")
        .turns(&[
            ("--delete --move --copy --force --set-upstream-to --unset-upstream --edit-description --track", GitWrite),
            ("--list --contains --no-contains --merged --no-merged", Reads),
        ])
        .beyond(0, GitWrite),
    row("tag", Reads)
        .traits(&[Trait::Lists])
        .spellings("-d=--delete -f=--force -a=--annotate -s=--sign -m=--message -F=--file -l=--list")
        .valued("--message --file --sort --format --points-at -u")
        .suffixed("-n")
        .turns(&[
            ("--delete --force --annotate --sign --message --file -u", GitWrite),
            ("--list -n --contains --no-contains --merged --no-merged", Reads),
        ])
        .beyond(0, GitWrite),
    row("config", Reads)
        .traits(&[Trait::Lists])
        .valued("-f --file --type --default")
        .turns(&[
            ("--unset --unset-all --add --replace-all --rename-section --remove-section -e --edit edit", GitWrite),
            ("--get --get-all --get-regexp --get-urlmatch get", Reads),
        ])
        .beyond(1, GitWrite),
    row("remote", Reads)
        .traits(&[Trait::Lists])
        .beyond(0, GitWrite)
        .subcommands(&[row("show get-url", Reads), row("add remove|rm rename set-url", GitWrite)]),
    row("stash", GitWrite)
        .traits(&[Trait::Lists])
        .implies("push")
        .spellings("-m=--message")
        .valued("--message")
        .subcommands(&[
            row("list show", Reads).valued("--output").output_flags("--output"),
            row("push|save pop apply drop clear branch create store", GitWrite).spellings("-u=--include-untracked"),
        ]),
    row("reflog", Reads)
        .valued("-n --output")
        .output_flags("--output")
        .subcommands(&[row("expire delete drop write", GitWrite)]),
    row("worktree", GitWrite).traits(&[Trait::Lists]).spellings("-f=--force").subcommands(&[
        row("list", Reads),
        row("add", GitWrite).valued("-b -B --reason"),
        row("remove prune move", GitWrite),
    ]),
    row("submodule", Reads).traits(&[Trait::Lists]).beyond(0, GitWrite).subcommands(&[
        row("status summary", Reads),
        row("foreach", RunsCode).wraps(Wraps::Line).traits(&[Trait::HidesStatus]),
    ]),
    row("bisect", GitWrite).subcommands(&[
        row("log", Reads),
        row("run", RunsCode).wraps(Wraps::Command { skip: 0 }).traits(&[Trait::HidesStatus]),
    ]),
    row("notes sparse-checkout", GitWrite).subcommands(&[row("list show", Reads)]),
    row("lfs subtree", GitWrite).subcommands(&[row("ls-files status env", Reads), row("push", Push)]),
    row("add|stage", GitWrite)
        .spellings("-A=--all -u=--update -f=--force -p=--patch -i=--interactive -n=--dry-run -N=--intent-to-add"),
    row("checkout", GitWrite).spellings("-f=--force -t=--track").valued("-b -B --orphan").files(Files::Restore),
    row("switch", GitWrite)
        .spellings("-c=--create -C=--force-create -f=--force --discard-changes=--force -d=--detach -t=--track")
        .valued("--create --force-create --orphan"),
    row("restore", GitWrite)
        .spellings("-S=--staged -W=--worktree -s=--source")
        .valued("--source")
        .files(Files::Write)
        .inert_flags("--staged")
        .active_flags("--worktree"),
    row("rm", GitWrite).spellings("-f=--force -n=--dry-run").files(Files::Delete).inert_flags("--cached"),
    row("mv", GitWrite).spellings("-f=--force -n=--dry-run").files(Files::Transfer(Some(UseKind::Delete))),
    row("clean", GitWrite)
        .spellings("-f=--force -n=--dry-run -e=--exclude")
        .valued("--exclude")
        .turns(&[("--no-dry-run", GitWrite), ("--dry-run", Reads)]),
    row("rebase", GitWrite)
        .spellings("-i=--interactive -x=--exec")
        .valued("--exec --onto -X -s")
        .line_flags("--exec")
        .traits(&[Trait::HidesStatus]),
    row("merge", GitWrite).spellings("-m=--message").valued("--message -F -X -s"),
    row("pull", GitWrite).spellings("-r=--rebase -f=--force"),
    row("fetch", GitWrite).spellings("-f=--force -p=--prune"),
    row("cherry-pick revert", GitWrite).spellings("-n=--no-commit").valued("-m -X"),
    row("clone", GitWrite).spellings("-b=--branch").valued("--branch --depth -o -c"),
    row("apply", GitWrite)
        .traits(&[Trait::Lists])
        .turns(&[("--apply", GitWrite), ("--check --stat --numstat --summary", Reads)]),
    row(
        "reset init am gc prune repack update-ref update-index read-tree write-tree commit-tree replace maintenance \
         filter-branch filter-repo format-patch archive bundle",
        GitWrite,
    ),
    row("send-email", Send),
];
