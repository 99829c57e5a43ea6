//! Package managers, build tools and test runners.

use abide_core::shell::Activity::{ChangesElsewhere, Push, Reads, RunsCode, Unknown};

use super::wrappers::COMMAND;
use super::{Program, Trait, Wraps, row};

/// `pnpm NAME` and `yarn NAME` run these, and take any other name for a script.
pub(super) const JAVASCRIPT_TOOLS: &str = "jest vitest mocha playwright cypress tsc eslint prettier biome oxlint vite \
    webpack rollup esbuild next turbo nx lerna prisma drizzle-kit changeset";

const PACKAGES: &[Trait] = &[Trait::Packages];
const ORDERED: &[Trait] = &[Trait::Ordered];
const EXEC: Program = row("exec|x dlx", RunsCode).wraps(COMMAND).traits(PACKAGES).valued("--package");
const RUN: Program = row("run", RunsCode).wraps(COMMAND).valued("-n --name -e --env --spec");
const PUBLISH: Program = row("publish", Push);
const JAVASCRIPT_SPELLINGS: &str = "-g=--global -D=--save-dev --dev=--save-dev -E=--save-exact -f=--force -y=--yes \
    -v=--version -F=--filter -r=--recursive -s=--silent t=test tst=test";

const PIP: &[Program] = &[
    row("install", RunsCode)
        .traits(PACKAGES)
        .spellings("-r=--requirement -e=--editable -U=--upgrade -i=--index-url -q=--quiet")
        .valued("--requirement --editable --index-url -c -t --target"),
    row("uninstall download", RunsCode).traits(PACKAGES),
    row("list show freeze check tree", Reads).turns(&[("--log --python", Unknown)]),
];

pub(super) const PROGRAMS: &[Program] = &[
    row("npm", RunsCode)
        .spellings(JAVASCRIPT_SPELLINGS)
        .valued("--prefix -w --workspace --registry --tag --loglevel")
        .folder_flags("--prefix")
        .version_flags("-v")
        .implies("run")
        .subcommands(&[
            row("install|i|in|add uninstall|un|remove|rm|r update|up|upgrade ci|clean-install link", RunsCode)
                .traits(PACKAGES),
            row("run|run-script", RunsCode).traits(ORDERED),
            row("ls|list|ll view|info|show outdated explain|why root prefix whoami help", Reads),
            row("config", Unknown).subcommands(&[row("get list|ls", Reads)]),
            row("audit version init|create cache pack prune dedupe rebuild login pkg", RunsCode).traits(ORDERED),
            row("unpublish deprecate dist-tag owner", ChangesElsewhere),
            EXEC,
            PUBLISH,
        ]),
    row("pnpm yarn bun", RunsCode)
        .spellings(JAVASCRIPT_SPELLINGS)
        .valued("--filter -C --dir --cwd --registry --tag")
        .folder_flags("-C --dir --cwd")
        .bare("install")
        .version_flags("-v")
        .implies("run")
        .subcommands(&[
            row("install|i add remove|rm|uninstall update|up|upgrade link", RunsCode).traits(PACKAGES),
            row("run", RunsCode).wraps(Wraps::Tool).traits(ORDERED),
            row("list|ls why outdated", Reads),
            row("audit version init create config store global workspace workspaces pm", RunsCode).traits(ORDERED),
            row("npm", RunsCode).subcommands(&[PUBLISH]),
            EXEC,
            PUBLISH,
        ]),
    row("pip", RunsCode).version_flags("-V").subcommands(PIP),
    row("uv", RunsCode)
        .valued("--directory --project -p --python --group --extra --package --index")
        .folder_flags("--directory")
        .subcommands(&[
            row("run", RunsCode).wraps(COMMAND).valued("--with --with-requirements --env-file --only-group"),
            row("pip", RunsCode).subcommands(PIP),
            row("tool", RunsCode).subcommands(&[row("run", RunsCode).wraps(COMMAND).valued("--from --with")]),
            row("add remove", RunsCode).traits(PACKAGES),
            PUBLISH,
        ]),
    row("poetry pipenv pdm hatch rye pixi pipx conda mamba micromamba", RunsCode).subcommands(&[
        row("add install remove", RunsCode).traits(PACKAGES),
        row("show list", Reads),
        RUN,
        PUBLISH,
    ]),
    row("twine", RunsCode).subcommands(&[row("upload", Push)]),
    row("pytest|py.test", RunsCode)
        .spellings("-x=--exitfirst -q=--quiet -v=--verbose -n=--numprocesses --co=--collect-only --lf=--last-failed")
        .valued("-k -m -p -c -o -W --numprocesses --maxfail --tb --ignore --deselect"),
    row("coverage", RunsCode).subcommands(&[row("run", RunsCode).wraps(COMMAND).valued("--source --rcfile --omit")]),
    row("pre-commit", RunsCode).traits(ORDERED).spellings("-a=--all-files"),
    row("cargo", RunsCode)
        .spellings("-p=--package -r=--release -F=--features -q=--quiet -j=--jobs --all=--workspace -V=--version")
        .valued("--package --features --jobs --manifest-path --target --profile --bin --test --example --config -Z -C")
        .folder_flags("-C")
        .version_flags("-V")
        .subcommands(&[
            row("build|b check|c test|t run|r doc|d bench fmt fix clean update", RunsCode),
            row("clippy", RunsCode).spellings("-D=--deny -W=--warn -A=--allow").valued("--deny --warn --allow"),
            row("add remove|rm install", RunsCode).traits(PACKAGES).spellings("-f=--force"),
            row("locate-project", Reads).turns(&[("--config -Z", Unknown)]),
            row("publish", Push).spellings("-n=--dry-run"),
            row("yank owner", ChangesElsewhere),
        ]),
    row("rustup", RunsCode)
        .subcommands(&[row("run", RunsCode).wraps(Wraps::Command { skip: 1 }), row("show which", Reads)]),
    row("go", RunsCode)
        .traits(&[Trait::SingleDash])
        .valued("-C -o -run -tags -count -timeout -ldflags -bench")
        .folder_flags("-C")
        .subcommands(&[
            row("build test run vet fmt generate", RunsCode),
            row("get install", RunsCode).traits(PACKAGES),
            row("version doc env", Reads).turns(&[("-w -u -http", Unknown)]),
        ]),
    row("make|gmake", RunsCode)
        .spellings("-C=--directory -n=--dry-run --just-print=--dry-run -f=--file -j=--jobs -B=--always-make")
        .valued("--directory --file")
        .suffixed("-j")
        .folder_flags("--directory"),
    row("bundle", RunsCode).subcommands(&[row("exec", RunsCode).wraps(COMMAND), row("list", Reads)]),
    row("gem", RunsCode).subcommands(&[row("push", Push), row("list", Reads)]),
    row("dotnet", RunsCode).subcommands(&[row("nuget", RunsCode).subcommands(&[row("push", Push)])]),
    row("mvn gradle", RunsCode)
        .turns(&[("deploy publish", Push)])
        .spellings("-x=--exclude-task")
        .valued("--exclude-task -D -P"),
    row("mvnw gradlew", RunsCode).turns(&[("deploy publish", Push)]).traits(&[Trait::Local]),
    row("java javac", RunsCode).traits(&[Trait::SingleDash]).version_flags("-version"),
    row("gcc g++ cc clang clang++ rustc gofmt", RunsCode).traits(&[Trait::SingleDash]).version_flags("-V"),
    row("jest vitest", RunsCode).spellings("-u=--updateSnapshot --update=--updateSnapshot").valued("-t --config"),
    row(JAVASCRIPT_TOOLS, RunsCode).traits(ORDERED).turns(&[("publish", Push)]),
    row(
        "just task rake rails tox nox ruff black isort flake8 pylint mypy pyright rustfmt golangci-lint rspec rubocop \
         cmake ninja ctest meson bazel deno composer phpunit mix swift flutter dart zig sbt alembic \
         shellcheck clang-format clang-tidy uvicorn gunicorn virtualenv",
        RunsCode,
    )
    .traits(ORDERED)
    .turns(&[("publish", Push)]),
    row("apt|apt-get dnf yum apk pacman brew", Unknown)
        .spellings("-y=--yes")
        .subcommands(&[row("list search show info", Reads), row("install remove", Unknown).traits(PACKAGES)]),
];
