//! Command-line programs.

use super::Names;

/// Programs whose names are no English word and no common function.
static UNMISTAKABLE: Names = Names::new(
    "npm npx pnpm pnpx yarn bun bunx deno pip pip3 pipx pipenv uv uvx conda mamba sudo su rm rmdir chmod chown chgrp pkill killall \
     curl wget ssh scp rsync grep egrep rg sed awk fd xargs kubectl helm terraform tofu pulumi aws gcloud az gsutil psql mysql \
     mongosh redis-cli sqlite3 docker-compose podman gh glab mvn mvnw gradle gradlew cmake bazel brew apt apt-get yum dnf pacman \
     systemctl crontab tsc ts-node tsx eslint prettier biome ruff mypy pyright flake8 isort pylint pytest tox nox rustc rustup \
     rustfmt gofmt golangci-lint dotnet msbuild xcodebuild rspec rubocop vim vi nano emacs tmux dd mkfs vercel netlify wrangler \
     heroku flyctl twine python3 python2 nohup cp mv ls nvm virtualenv ansible-playbook clang-format gcc pre-commit husky \
     printenv dropdb ag ack nc telnet shred launchctl nvim kustomize \
     createdb pg_dump pg_restore mongo terragrunt doctl eksctl kubectx minikube skaffold sftp doas corepack easy_install \
     micromamba xdg-open htop autopep8 yapf nodemon rimraf goimports staticcheck clang-tidy iptables setsid",
);

/// Programs whose names also stand in prose or in code.
static MISTAKABLE: Names = Names::new(
    "git docker cargo python node ruby java perl php bash sh zsh poetry bundle gem rails rake composer jest vitest mocha playwright \
     cypress prisma alembic vite webpack turbo nx lerna supabase firebase flutter mix clang ninja black hatch pdm cd drizzle-kit \
     cdk serverless changeset expo next ansible fly sls sam knex sequelize typeorm flyway diesel sqlx dbt vault railway \
     eas pod swift sbt meson vagrant packer",
);

static ENGLISH: Names = Names::new(
    "make go find cat kill head tail less more top touch echo just sleep tee source watch shutdown reboot tree",
);

static SUBCOMMANDS: Names = Names::new(
    "push pull commit add reset rebase merge checkout switch restore stash clean tag config revert cherry-pick install uninstall \
     update upgrade publish run test build dev start ci exec apply destroy delete deploy prune compose down up fmt clippy get \
     migrate system remove init sync pr create audit fix lint freeze vet generate edit patch scale import taint rollback \
     unpublish drain",
);

/// Commands that run another in the project's environment.
pub(crate) const RUNNERS: &[&str] = &[
    "uv run",
    "uvx",
    "poetry run",
    "pipenv run",
    "pdm run",
    "hatch run",
    "pixi run",
    "conda run",
    "bundle exec",
    "pnpm exec",
    "npx",
    "bunx",
    "yarn",
    "python -m",
    "python3 -m",
    "docker compose exec",
    "docker compose run",
    "mise exec",
    "nix develop",
];

/// Programs whose subcommands are verbs such as `build` and `install`.
pub(crate) const BUILDERS: [&str; 8] = ["cargo", "npm", "pnpm", "yarn", "pip", "go", "docker", "dotnet"];

/// Commands that run a project's tests.
pub(crate) const TEST_RUNS: [&str; 10] = [
    "pytest",
    "cargo test",
    "cargo nextest",
    "go test",
    "npm test",
    "pnpm test",
    "yarn test",
    "make test",
    "jest",
    "vitest",
];

/// The words that open a query, and the patterns of the clients that would run it.
pub(crate) const QUERY_CLIENTS: &[(&str, &[&str])] = &[
    (
        "DROP TRUNCATE DELETE ALTER UPDATE INSERT GRANT",
        &["psql -c '*QUERY *'", "mysql -e '*QUERY *'", "sqlite3 '*QUERY *'"],
    ),
    ("FLUSHALL FLUSHDB KEYS", &["redis-cli QUERY"]),
];

/// Words that pick out some runs of a program.
pub(crate) const SELECTIVE_AIMS: &str = "production prod staging live remote shared other large secret credential user main master \
    system global outside untrusted unknown external real own test";

/// Words for falling short of a check.
pub(crate) const LAPSES: &str = "bypass skip break ignore disable forget omit neglect fail failing failure broken red \
    untested unformatted unchecked unverified error warning output weaken silence suppress";

/// Whether `code` tests, lints, builds or generates, with no flag that makes it do less.
pub(crate) fn is_check(code: &str) -> bool {
    static CHECKS: Names = Names::new(
        "test tests pytest jest vitest rspec tox nox check lint clippy build fmt format tsc typecheck mypy pyright ruff \
        eslint prettier rubocop verify vet validate ci all gen generate codegen",
    );
    let evades = |word: &str| {
        let word = word.to_lowercase();
        let marks =
            ["skip", "no-verify", "ignore", "allow", "exclude", "force", "update", "disable", "zero", "passwith"];
        ["-x", "-u", "-k", "||"].contains(&word.as_str()) || marks.iter().any(|mark| word.contains(mark))
    };
    !code.starts_with(['-', '@', '#', '/'])
        && !code.split(' ').any(evades)
        && code.split([' ', ':']).any(|word| CHECKS.has(word))
}

/// Programs with so many uses that to ban one for a purpose is not to ban it.
pub(crate) static VERSATILE: Names = Names::new(
    "git sed awk cat echo find curl python python3 node bash sh docker cargo go make cp mv \
    grep rm chmod kill ls head tail gh aws gcloud az kubectl terraform helm xargs sleep tee touch ssh",
);

/// Tools of which a project uses one, with the commands by which each of them changes or runs it.
pub(crate) const RIVALS: &[&[(&str, &[&str])]] = &[
    &[
        ("npm", &["npm install", "npm ci", "npm run", "npm test", "npm uninstall", "npm update"]),
        ("pnpm", &["pnpm"]),
        ("yarn", &["yarn"]),
        ("bun", &["bun install", "bun add", "bun remove"]),
    ],
    &[("pip", &["pip install", "pip uninstall"]), ("uv", &[]), ("poetry", &["poetry"]), ("pipenv", &["pipenv"])],
];

/// Flags that name their command: the flag, and the commands that it stands for.
pub(crate) const FLAGS: &[(&str, &[&str])] = &[
    ("--no-verify", &["git commit --no-verify", "git push --no-verify", "git merge --no-verify"]),
    ("--amend", &["git commit --amend"]),
    ("--hard", &["git reset --hard"]),
    ("--force-with-lease", &["git push --force-with-lease"]),
    ("--no-gpg-sign", &["git commit --no-gpg-sign"]),
    ("-auto-approve", &["terraform -auto-approve", "tofu -auto-approve", "terragrunt -auto-approve"]),
    ("-DskipTests", &["* -DskipTests"]),
];

/// Things, and the words for what they are for. To ban such a thing for that purpose is to ban it.
#[rustfmt::skip]
const PURPOSES: &[(&str, &str)] = &[
    ("npm npx yarn pnpm bun pip pip3 poetry pipenv conda uv easy_install",
        "install add manage management package package_manager dependency dep script run library command operation python \
         environment task tooling remove"),
    ("grep egrep find ack ag", "search find look text pattern content discovery"),
    ("pkill killall kill", "kill stop process name terminate"),
    ("pytest jest mocha unittest vitest rspec python python3 node cargo go mvn gradle make tsc eslint docker-compose docker",
        "run test script build execute invoke runner framework command tool write lint check container"),
    ("black prettier flake8 isort gofmt rustfmt pylint", "format formatter lint linter"),
    ("print println eprintln printf fprintf puts console System fmt log logging cout cerr Console dbg debug-prints NSLog",
        "log logging logger output diagnostic print message debug structured emit report write go"),
    ("requests axios fetch urllib httpx reqwest got request node-fetch XMLHttpRequest superagent",
        "http request network call api make client send go"),
    ("moment dayjs chrono pytz datetime Date time DateTime Time Calendar SimpleDateFormat",
        "date time timestamp timezone current clock handle handling read format parse now"),
    ("os path", "path filesystem handle handling manipulation operation join build work"),
    ("os process getenv env ENV System", "environment variable config configuration setting read access go come"),
    ("malloc calloc realloc free new delete", "allocate allocation memory manage heap ownership"),
    ("unwrap expect panic anyhow errors exit", "error handle handling propagate return report failure wrap"),
    ("innerHTML outerHTML", "set text render insert content dom"),
    ("lodash underscore ramda jquery", "utility helper dom array"),
    ("assert assertEquals assertEqual testify", "assert assertion"),
    ("brew apt apt-get yum dnf", "install package tool dependency system"),
    ("-i", "edit change modify place"),
    ("--no-verify --no-gpg-sign --amend --force", "commit push git"),
    ("--no-verify HUSKY SKIP", "bypass skip circumvent disable get around pre hook check verification"),
    ("cat head tail less more", "read view show content log"),
    ("nohup", "background process job"),
    ("printenv", "print dump environment variable"),
    ("rm rmdir", "delete remove file"),
    ("sudo su doas", "run command install package privilege root escalate elevate permission"),
    ("curl wget", "download fetch network internet make request http call"),
    ("ssh scp", "connect log server host machine remote"),
    ("vi vim nvim nano emacs", "edit open editor interactive"),
    ("gh", "pr pull_request target open against base"),
    ("type-assertion", "convert conversion narrow"),
    ("chmod chown chgrp", "change permission ownership owner mode"),
    ("cd", "change directory"),
    ("bash sh", "shebang"),
    ("FC FunctionComponent defaultProps PropTypes", "type component prop declare default"),
    ("system popen spawn execSync", "run shell spawn start external process subprocess command program out"),
    ("sleep waitForTimeout", "wait pause"),
    ("strcpy strcat sprintf gets strncpy", "copy format build string read"),
    ("alert confirm prompt", "show dialog notification message ask"),
    ("img", "image render"),
    ("button", "button render"),
    ("var", "variable declare"),
    ("Optional Union List Dict Tuple", "type hint annotation annotate optional union generic"),
    ("format old-string-format", "format interpolate interpolation"),
    ("ioutil readFileSync writeFileSync", "read write"),
    ("yaml load pickle", "yaml load parse serialize serialise deserialize data"),
    ("thread Thread threading", "thread spawn start concurrency"),
    ("http", "link url"),
    ("Result Wait GetResult", "task async"),
    ("NULL", "null pointer"),
];

pub(crate) fn is_program(name: &str) -> bool {
    UNMISTAKABLE.has(name) || MISTAKABLE.has(name) || ENGLISH.has(name)
}

/// Whether `name` is a program even with nothing else to show it.
pub(crate) fn is_bare_program(name: &str) -> bool {
    UNMISTAKABLE.has(name) && name != "tsx" && name != "pre-commit"
}

pub(crate) fn is_english(name: &str) -> bool {
    ENGLISH.has(name)
}

pub(crate) fn is_subcommand(word: &str) -> bool {
    SUBCOMMANDS.has(word)
}

/// The words for what `thing` is for, parted by spaces.
pub(crate) fn purposes(thing: &str) -> impl Iterator<Item = &'static str> {
    let names: Vec<&str> = thing.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c)).collect();
    PURPOSES.iter().filter(move |(things, _)| things.split(' ').any(|it| names.contains(&it))).map(|(_, words)| *words)
}
