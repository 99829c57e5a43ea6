//! Shells, interpreters and the programs that start another.

use abide_core::shell::Activity::{Reads, RunsCode, Unknown};

use super::{Files, Program, Trait, Wraps, row};

pub(super) const COMMAND: Wraps = Wraps::Command { skip: 0 };
const AFTER_OPERAND: Wraps = Wraps::Command { skip: 1 };

pub(super) const PROGRAMS: &[Program] = &[
    row("sh bash zsh dash ksh ash", Reads)
        .wraps(Wraps::Shell)
        .valued("-o +o -O --rcfile --init-file")
        .inert_flags("-n")
        .turns(&[("--rcfile --init-file -i", RunsCode)]),
    row("source|.", RunsCode).wraps(Wraps::Shell).traits(&[Trait::Builtin]),
    row("eval", Reads).wraps(Wraps::Line).traits(&[Trait::Builtin, Trait::NoFlags]),
    row("trap", Unknown).wraps(Wraps::FirstLine).traits(&[Trait::HidesStatus]),
    row("command builtin", Reads).wraps(COMMAND).inert_flags("-v -V").traits(&[Trait::Builtin]),
    row("exec", Reads).wraps(COMMAND).valued("-a"),
    row("time", Reads).wraps(COMMAND).spellings("-o=--output").valued("-f --format --output").output_flags("--output"),
    row("env", Reads)
        .wraps(COMMAND)
        .spellings("-C=--chdir -S=--split-string")
        .valued("-u --unset --chdir --split-string")
        .folder_flags("--chdir")
        .line_flags("--split-string")
        .turns(&[("--split-string", Unknown)]),
    row("sudo doas", Unknown)
        .wraps(COMMAND)
        .spellings("-u=--user -g=--group -D=--chdir")
        .valued("--user --group --chdir -C -p -r -t -T -U")
        .inert_flags("-l")
        .folder_flags("--chdir"),
    row("su runuser script nix-shell", Unknown).valued("-c --command --run -s").line_flags("-c --command --run"),
    row("timeout|gtimeout", Reads).wraps(AFTER_OPERAND).valued("-s --signal -k --kill-after"),
    row("nice stdbuf", Reads).wraps(COMMAND).valued("-n --adjustment -i -o -e"),
    row("nohup ionice caffeinate chronic unbuffer busybox cross-env xvfb-run", Unknown).wraps(COMMAND).valued("-c -n"),
    row("strace ltrace valgrind dotenv", Unknown).wraps(COMMAND).valued("-e -o -p -s"),
    row("setsid", Unknown).wraps(COMMAND).traits(&[Trait::Detaches]),
    row("flock taskset chroot", Unknown).wraps(AFTER_OPERAND).valued("-w -E"),
    row("watch", Reads).wraps(Wraps::Line).valued("-n --interval").traits(&[Trait::HidesStatus]),
    row("xargs", Reads)
        .wraps(COMMAND)
        .traits(&[Trait::PassesInput, Trait::HidesStatus])
        .valued("-I -n -P -L -s -d -E -a --max-args --max-procs --delimiter --arg-file")
        .suffixed("-i -l -e"),
    row("parallel", RunsCode)
        .wraps(COMMAND)
        .traits(&[Trait::PassesInput, Trait::HidesStatus])
        .valued("-j --jobs -n -I"),
    row("npx bunx pnpx uvx", RunsCode)
        .wraps(COMMAND)
        .traits(&[Trait::Packages])
        .valued("-p --package -c --call -w --workspace --from --with --python")
        .line_flags("-c --call"),
    row("corepack", RunsCode).wraps(COMMAND).traits(&[Trait::Packages]),
    row("direnv", RunsCode).subcommands(&[row("exec", RunsCode).wraps(AFTER_OPERAND)]),
    row("mise", RunsCode).subcommands(&[row("exec|x", RunsCode).wraps(Wraps::AfterSeparator)]),
    row("asdf rbenv pyenv", RunsCode).subcommands(&[row("exec|x", RunsCode).wraps(COMMAND)]),
    row("python|py", RunsCode)
        .wraps(Wraps::Script)
        .valued("-c -W -X")
        .inert_flags("-c")
        .spellings("-V=--version")
        .version_flags("-V"),
    row("node tsx ts-node", RunsCode)
        .wraps(Wraps::Script)
        .spellings("-e=--eval -p=--print -r=--require -v=--version")
        .valued("--eval --print --require --import --loader")
        .inert_flags("--eval --print --test --check")
        .version_flags("-v"),
    row("perl ruby", RunsCode)
        .valued("-e -E")
        .suffixed("-i -I -M -m -r -F")
        .files(Files::ReadAfterScript("-e -E"))
        .in_place_flags("-i")
        .version_flags("-v"),
    row("php", RunsCode).wraps(Wraps::Script).valued("-r -d").inert_flags("-r -l").version_flags("-v"),
];
