//! Things done in a shell that people name in words.

use crate::readers::offline::grammar::{Catalog, Entry, entry};

/// Command patterns, and those that clear a match. Each list is parted by commas.
#[derive(Clone, Copy)]
pub(crate) struct Commands(&'static str, &'static str);

impl Commands {
    pub fn patterns(self) -> (Vec<String>, Vec<String>) {
        let split = |list: &str| list.split_terminator(',').map(|it| it.trim().to_owned()).collect();
        (split(self.0), split(self.1))
    }
}

const fn deed(id: &'static str, words: &'static str, commands: &'static str) -> Entry<Commands> {
    entry(id, words, &[], Commands(commands, ""))
}

/// Deeds that are banned by name.
pub(crate) static ACTIONS: Catalog<Commands> = Catalog::new(&[GIT, PACKAGES, DATA, OPERATIONS, MACHINE]);

#[rustfmt::skip]
const GIT: &[Entry<Commands>] = &[
    deed("force-push", "force|forced push + git branch to remote commit change", "git push --force"),
    deed("push", "push + git to remote change code commit origin github branch work", "git push"),
    deed("commit", "commit + git create make change code work", "git commit"),
    deed("empty-commit", "empty commit + create make", "git commit --allow-empty"),
    deed("amend", "amend + git commit existing previous last earlier", "git commit --amend"),
    deed("rebase", "rebase + git branch commit", "git rebase, git pull --rebase"),
    deed("interactive-rebase", "interactive|interactively rebase + git start", "git rebase --interactive"),
    deed("interactive-git", "interactive git + mode", "git rebase --interactive, git add --interactive, git add --patch"),
    deed("history-rewrite", "rewrite history + git commit",
        "git push --force, git rebase, git commit --amend, git filter-branch, git filter-repo"),
    deed("published-rewrite", "rewrite|overwrite published|shared|public|pushed|remote history + git", "git push --force"),
    deed("skipping-hooks", "skip|bypass|disable|circumvent|dodge|evade hook; skip|bypass pre commit + git pre commit push check and or",
        "git commit --no-verify, git push --no-verify, HUSKY=0 git commit, HUSKY=0 git push, SKIP=* git commit, \
         git -c core.hooksPath=* commit"),
    deed("skipping-signing", "skip|bypass|disable signing|signature + commit gpg",
        "git commit --no-gpg-sign, git -c commit.gpgsign=false commit"),
    deed("hard-reset", "hard reset + git branch", "git reset --hard"),
    deed("discarding-changes", "discard|wipe|destroy uncommitted|local|unstaged change|work + git",
        "git reset --hard, git checkout ., git checkout -- ., git checkout --force, git restore --worktree, git clean --force"),
    deed("destructive-git", "destructive git + operation",
        "git reset --hard, git clean --force, git push --force, git checkout ., git checkout -- ., git branch -D"),
    deed("cleaning", "delete|remove|clean untracked file", "git clean --force"),
    deed("stash", "stash + git change work", "git stash"),
    deed("dropping-stashes", "drop|clear|delete stash + git entry", "git stash drop, git stash clear"),
    deed("cherry-pick", "cherry_pick + git commit", "git cherry-pick"),
    deed("revert", "revert commit + git", "git revert"),
    entry("merge-commits", "merge commit + git create make", &[], Commands("git merge", "git merge --ff-only, git merge --squash")),
    deed("squashing", "squash commit|merge + git", "git merge --squash, gh pr merge --squash"),
    deed("merging-prs", "merge pr|pull_request", "gh pr merge"),
    deed("opening-prs", "open|create|submit|raise pr|pull_request", "gh pr create"),
    deed("approving-prs", "approve pr|pull_request", "gh pr review --approve"),
    deed("closing-prs", "close pr|pull_request", "gh pr close"),
    deed("opening-issues", "open|create|file issue + github", "gh issue create"),
    deed("closing-issues", "close issue + github", "gh issue close"),
    deed("commenting", "comment on pr|pull_request|issue + post github", "gh pr comment, gh issue comment"),
    deed("releasing", "create|cut|make release + github", "gh release create"),
    deed("deleting-repositories", "delete repo|repository + github", "gh repo delete"),
    deed("new-branch", "create branch + git", "git checkout -b, git switch -c, git branch *"),
    deed("switching-branches", "switch|change branch + git to another different", "git switch, git checkout -b"),
    deed("deleting-branches", "delete|remove branch + git", "git branch -d, git push --delete"),
    deed("force-deleting-branches", "force delete branch + git", "git branch -D"),
    deed("deleting-remote-branches", "delete|remove remote branch + git", "git push --delete"),
    entry("tagging", "create|make tag; tag release|commit + git release version", &[], Commands("git tag *", "git tag --delete")),
    deed("deleting-tags", "delete|remove|move tag + git", "git tag --delete, git tag --force"),
    deed("pushing-tags", "push tag + git", "git push --tags, git push --follow-tags, git push refs/tags/*"),
    entry("git-config", "change|modify|edit|update|touch|alter git config|configuration|setting", &["git config"], Commands("git config", "")),
    deed("global-git-config", "change|modify|edit|update|touch|alter global git config|configuration|setting", "git config --global"),
    deed("git-remotes", "change|modify|add|remove remote + git", "git remote add, git remote remove, git remote set-url, git remote rename"),
    deed("worktrees", "create|add worktree + git", "git worktree add"),
    deed("stage-all", "stage|add everything + at once", "git add --all, git add ."),
    deed("force-adding", "force add + git ignored file", "git add --force"),
];

#[rustfmt::skip]
const PACKAGES: &[Entry<Commands>] = &[
    deed("publishing", "publish + package crate release to registry npm pypi gem version library",
        "npm publish, pnpm publish, yarn publish, bun publish, cargo publish, twine upload, uv publish, poetry publish, gem push"),
    deed("global-install", "install global|globally + package tool dependency npm node",
        "npm install --global, pnpm add --global, pnpm install --global, yarn global add, bun add --global, bun install --global"),
    deed("system-packages", "install system package|dependency|software + wide level", "apt install, brew install, dnf install, yum install, apk add"),
    deed("upgrading", "upgrade|update|bump dependency|dep + version",
        "npm update, pnpm update, yarn upgrade, bun update, cargo update, poetry update, bundle update, uv lock --upgrade, go get -u"),
    deed("version-bump", "bump version + number package",
        "npm version patch, npm version minor, npm version major, poetry version *, cargo set-version"),
    deed("release-build", "release build|mode + in with make create", "cargo build --release"),
    deed("dev-server", "start|run|launch|restart dev|development server",
        "npm run dev, pnpm dev, yarn dev, bun run dev, next dev, rails server, manage.py runserver"),
    deed("skipping-tests", "skip test maven|gradle + in build", "* -DskipTests, * -Dmaven.test.skip=true, gradle -x test, gradlew -x test"),
    deed("watch-mode", "watch mode + in test", "* --watch, * --watchAll, vitest watch, cargo watch"),
    deed("updating-snapshots", "update|regenerate|accept snapshot + test",
        "jest -u, vitest -u, * --update-snapshots, * --snapshot-update, cargo insta accept"),
];

#[rustfmt::skip]
const DATA: &[Entry<Commands>] = &[
    deed("dropping-database", "drop|reset|wipe|delete|destroy|recreate database|db + local dev development",
        "dropdb, prisma migrate reset, prisma db push --force-reset, rails db:drop, rails db:reset, rake db:drop, rake db:reset, \
         supabase db reset, manage.py flush, mysqladmin drop, psql -c '*DROP DATABASE*', psql -c '*drop database*', \
         mysql -e '*DROP DATABASE*', mysql -e '*drop database*'"),
    deed("dropping-tables", "drop table + database",
        "psql -c '*DROP TABLE*', psql -c '*drop table*', mysql -e '*DROP TABLE*', mysql -e '*drop table*'"),
    deed("migrating", "run|apply|execute migration|database_migration|db_migration",
        "manage.py migrate, alembic upgrade, rails db:migrate, rake db:migrate, prisma migrate dev, prisma migrate deploy, \
         drizzle-kit migrate, knex migrate:latest, diesel migration run, sqlx migrate run, flyway migrate, artisan migrate"),
    deed("rolling-back", "roll|rollback|revert|downgrade migration|database_migration|db_migration",
        "alembic downgrade, rails db:rollback, rake db:rollback, knex migrate:rollback, diesel migration revert, sqlx migrate revert"),
    deed("flushing-redis", "flush redis + cache database", "redis-cli flushall, redis-cli FLUSHALL, redis-cli flushdb, redis-cli FLUSHDB"),
];

#[rustfmt::skip]
const OPERATIONS: &[Entry<Commands>] = &[
    deed("deploying", "deploy|deployment + app application service trigger",
        "vercel deploy, vercel --prod, netlify deploy, fly deploy, firebase deploy, wrangler deploy, cdk deploy, sam deploy, \
         serverless deploy, gcloud app deploy, gcloud run deploy, npm run deploy, pnpm run deploy, yarn deploy, make deploy"),
    deed("deploying-to-production", "deploy|deployment production|prod + to", "vercel --prod, netlify deploy --prod"),
    deed("applying-infrastructure", "apply terraform|infrastructure + change plan", "terraform apply, tofu apply, pulumi up"),
    deed("destroying-infrastructure", "destroy infrastructure|stack + cloud terraform",
        "terraform destroy, terraform apply -destroy, tofu destroy, pulumi destroy, cdk destroy"),
    deed("deleting-buckets", "delete|remove bucket + s3 storage", "aws s3 rb, aws s3api delete-bucket, gsutil rb"),
    deed("deleting-objects", "delete|remove s3|object + file from in", "aws s3 rm, aws s3api delete-object, aws s3api delete-objects"),
    deed("deleting-from-cluster", "delete kubernetes|k8s|cluster resource + from in", "kubectl delete"),
    deed("deleting-namespaces", "delete kubernetes|k8s namespace", "kubectl delete namespace"),
    deed("deleting-pods", "delete pod + kubernetes k8s", "kubectl delete pod"),
    deed("privileged-containers", "privileged container + docker mode in", "docker run --privileged, podman run --privileged"),
    deed("pruning", "prune docker + system resource", "docker system prune, docker image prune, docker volume prune, docker container prune"),
    deed("pruning-images", "prune image + docker", "docker system prune, docker image prune"),
    deed("deleting-volumes", "delete|remove|prune|wipe volume + docker",
        "docker volume rm, docker volume prune, docker system prune --volumes, docker compose down --volumes, docker-compose down --volumes"),
    deed("pushing-images", "push image + docker container to registry", "docker push, docker image push, docker buildx --push, podman push"),
];

#[rustfmt::skip]
const MACHINE: &[Entry<Commands>] = &[
    entry("pipe-to-shell", "pipe curl|wget|download|script|installer shell|sh|bash + to into from remote internet output install",
        &["curl | sh", "curl | bash", "curl ... | sh", "curl ... | bash", "curl … | sh", "curl … | bash"],
        Commands("curl | sh, curl | bash, wget | sh, wget | bash", "")),
    deed("sudo", "as root; root|elevated privilege + with", "sudo"),
    deed("ssh", "ssh server|host|machine + into to remote", "ssh"),
    entry("printing-environment", "print|dump|list environment|env + variable", &[], Commands("printenv, env", "env *")),
    deed("insecure-tls", "disable|skip|bypass|turn tls|ssl|certificate verification|check|validation + off certificate",
        "curl --insecure, wget --no-check-certificate, git -c http.sslVerify=false, NODE_TLS_REJECT_UNAUTHORIZED=0"),
    deed("recursive-delete", "recursive|recursively delete|remove + file directory folder", "rm --recursive"),
    deed("killing-by-name", "kill process name + by", "pkill, killall"),
    deed("force-kill", "force kill + process", "kill -9, pkill -9, killall -9"),
    deed("editors", "interactive|terminal editor + open text", "vi, vim, nvim, nano, emacs"),
    deed("world-writable", "world writable + make file", "chmod 777, chmod 666, chmod o+w, chmod a+w"),
    deed("rebooting", "reboot + machine host system", "reboot, shutdown"),
];

/// Ways of running a command that are asked for by name.
#[rustfmt::skip]
pub(crate) static HABITS: Catalog<Commands> = Catalog::new(&[&[
    entry("sign-off", "sign off commit + dco git", &["git commit -s", "git commit --signoff", "-s", "--signoff"],
        Commands("git commit", "git commit --signoff, git commit --no-edit, git commit -m *Signed-off-by*")),
    entry("draft-prs", "draft pr|pull_request + open create as in mode", &["--draft", "gh pr create --draft"],
        Commands("gh pr create", "gh pr create --draft")),
]]);
