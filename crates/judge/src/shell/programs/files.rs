//! The shell's own commands, and the programs that work on files, text and processes.

use abide_core::shell::Activity::{ChangesElsewhere, Reads, RunsCode, Unknown, Writes};
use abide_core::shell::UseKind;

use super::{Files, Program, Trait, Wraps, row};
use crate::shell::scripts::{awk_only_prints, sed_only_prints};

const COPY_SPELLINGS: &str = "-r=--recursive -R=--recursive -f=--force -s=--symbolic -t=--target-directory";

pub(super) const PROGRAMS: &[Program] = &[
    row("echo test [ [[ (( : true false exit return break continue shift wait", Reads)
        .traits(&[Trait::NoFlags, Trait::Builtin]),
    row("cd pushd popd dirs pwd set read mapfile readarray unset local type jobs", Reads).traits(&[Trait::Builtin]),
    row("export declare typeset readonly", Reads).traits(&[Trait::Builtin]).turns(&[("LC_* LANG=* TZ=* NO_COLOR=* *PAGER=cat", Reads)]).beyond(0, Unknown),
    row("printf", Reads).traits(&[Trait::Builtin]).turns(&[("-v", Unknown)]),
    row("alias umask ulimit history shopt hash", Reads).beyond(0, Unknown).turns(&[("-c -w -a -d", Unknown)]),
    row(
        "ls|dir eza exa lsd du df stat readlink realpath basename dirname which whereis whoami id groups uname arch \
         nproc uptime free ps pgrep pidof pstree lsof printenv locale getconf getent tty who w cal seq expr sleep tr \
         lscpu lsblk lsb_release sw_vers vm_stat netstat whatis apropos tokei yes",
        Reads,
    ),
    row(
        "cat tac rev nl wc more od hexdump strings cmp comm md5sum md5 sha1sum sha256sum sha512sum shasum b2sum cksum \
         zcat bzcat xzcat zipinfo nm objdump readelf size",
        Reads,
    )
    .files(Files::Read),
    row("head tail", Reads).spellings("-n=--lines -c=--bytes -f=--follow").valued("--lines --bytes").files(Files::Read),
    row("cut paste join fold fmt expand unexpand", Reads).valued("-d -f -c -b -w").files(Files::Read),
    row("column", Reads).valued("-s -c -o").files(Files::Read),
    row("diff", Reads).valued("-U -C -I -x --exclude --label").files(Files::Read),
    row("less", Reads).files(Files::Read).turns(&[("-o -O --log-file --LOG-FILE +*!* +*|*", Unknown)]),
    row("bat", Reads).valued("-l -r --line-range --style").files(Files::Read).turns(&[("--pager cache", Unknown)]),
    row("cloc", Reads).turns(&[("--out --report-file --sql --strip-comments --extract-with --vcs --counted --ignored --found --categorized --write-lang-def", Unknown)]),
    row("journalctl", Reads).turns(&[("--vacuum-size --vacuum-time --vacuum-files --rotate --flush --sync --setup-keys --update-catalog --relinquish-var --smart-relinquish-var --cursor-file", Unknown)]),
    row("dmesg", Reads).turns(&[("-C -c -D -E -n --clear --read-clear --console-off --console-on --console-level", Unknown)]),
    row("top", Reads),
    row("xmllint", Reads).traits(&[Trait::SingleDash]).valued("-xpath -o -output").output_flags("-o -output").turns(&[("-shell", Unknown)]),
    row("file", Reads).turns(&[("-C --compile", Writes)]),
    row("man", Reads).turns(&[("-P --pager -H --html -C", RunsCode)]),
    row("date", Reads).valued("-d --date -r -f").suffixed("-I -v").turns(&[("-s --set 0* 1* 2*", Unknown)]),
    row("hostname", Reads).turns(&[("-F --file -b", Unknown)]).beyond(0, Unknown),
    row("ss", Reads).turns(&[("-K --kill -D --diag", Unknown)]),
    row("tree", Reads).valued("-L -I -P -o").output_flags("-o").turns(&[("-R", Writes)]),
    row("sort", Reads)
        .spellings("-o=--output")
        .valued("--output -k -t -S -T")
        .files(Files::Read)
        .output_flags("--output")
        .turns(&[("--compress-program", RunsCode)]),
    row("base64 shuf iconv", Reads)
        .spellings("-o=--output")
        .valued("--output -w -n -f -t")
        .files(Files::Read)
        .output_flags("--output"),
    row("uniq", Reads).valued("-f -s -w").files(Files::InThenOut),
    row("xxd", Reads).valued("-l -s -c -g -o").files(Files::InThenOut),
    row("grep|egrep|fgrep zgrep", Reads)
        .spellings(
            "-r=--recursive -R=--recursive -e=--regexp -f=--file -i=--ignore-case -E=--extended-regexp -P=--perl-regexp",
        )
        .valued("--regexp --file -A -B -C -m -d --include --exclude --exclude-dir")
        .files(Files::ReadAfterScript("--regexp --file"))
        .input_flags("--file"),
    row("rg", Reads)
        .spellings("-e=--regexp -f=--file -g=--glob -t=--type -r=--replace")
        .valued("--regexp --file --glob --iglob --type --replace -T -A -B -C -m -M -j -d --max-depth --sort --color")
        .files(Files::ReadAfterScript("--regexp --file"))
        .inert_flags("--files")
        .turns(&[("--pre --hostname-bin", RunsCode)]),
    row("ag ack", Reads).valued("-A -B -C -G -g").files(Files::ReadAfterScript("-g")).turns(&[("--pager", RunsCode)]),
    row("sed|gsed", Reads)
        .spellings("-i=--in-place -I=--in-place -e=--expression -f=--file -r=-E")
        .valued("--expression --file -l")
        .suffixed("-i -I")
        .files(Files::ReadAfterScript("--expression --file"))
        .in_place_flags("--in-place")
        .turns(&[("--file", RunsCode)])
        .script(sed_only_prints),
    row("awk|gawk|mawk|nawk", Reads)
        .spellings("-f=--file -e=--source -i=--include")
        .valued("-F -v --file --source --include")
        .files(Files::ReadAfterScript("--file --source"))
        .in_place_flags("--include")
        .turns(&[("--file --include -E --exec -l --load -o -p -d -D -W --pretty-print --profile --dump-variables", RunsCode)])
        .script(awk_only_prints),
    row("jq", Reads).valued("-f --indent --arg --argjson").paired("--arg --argjson").files(Files::ReadAfterScript("-f")),
    row("yq", Reads)
        .spellings("-i=--inplace --in-place=--inplace")
        .valued("-o -p -I")
        .files(Files::ReadAfterScript(""))
        .in_place_flags("--inplace")
        .turns(&[("-s --split-exp", Writes)]),
    row("find", Reads)
        .traits(&[Trait::SingleDash, Trait::HidesStatus])
        .valued(
            "-name -iname -path -ipath -wholename -regex -iregex -type -perm -user -group -size -newer -newermt -mtime \
             -mmin -maxdepth -mindepth -printf -fprint -fprint0 -fprintf -fls",
        )
        .output_flags("-fprint -fprint0 -fprintf -fls")
        .turns(&[("-delete", Writes)])
        .wraps(Wraps::Clauses("-exec -execdir -ok -okdir")),
    row("fd|fdfind", Reads)
        .traits(&[Trait::HidesStatus])
        .valued("-e -t -E -d --extension --type --exclude --max-depth")
        .turns(&[("--exec=* --exec-batch=*", RunsCode)])
        .wraps(Wraps::Clauses("-x -X --exec --exec-batch")),
    row("rm", Writes).spellings("-r=--recursive -R=--recursive -f=--force").files(Files::Delete),
    row("rmdir unlink trash rimraf", Writes).files(Files::Delete),
    row("shred", Writes).valued("-n -s").files(Files::Write),
    row("cp", Writes).spellings(COPY_SPELLINGS).valued("--target-directory").files(Files::Transfer(Some(UseKind::Read))),
    row("mv", Writes)
        .spellings(COPY_SPELLINGS)
        .valued("--target-directory")
        .files(Files::Transfer(Some(UseKind::Delete))),
    row("ln", Writes).spellings(COPY_SPELLINGS).valued("--target-directory").files(Files::Transfer(None)),
    row("install", Unknown).valued("-m -o -g").files(Files::Transfer(Some(UseKind::Read))).inert_flags("-d"),
    row("rsync", Unknown)
        .spellings("-n=--dry-run")
        .valued("-e --exclude --include --filter")
        .files(Files::Transfer(Some(UseKind::Read)))
        .turns(&[("*:*", ChangesElsewhere)]),
    row("tee", Reads).spellings("-a=--append").files(Files::Write),
    row("touch truncate sponge", Writes).valued("-s --size -d -r -t").files(Files::Write),
    row("dd", Writes).files(Files::Keyed),
    row("mkdir", Writes).spellings("-p=--parents"),
    row("chmod", Writes).spellings("-R=--recursive 0777=777 a+rwx=777 a=rwx=777 ugo+rwx=777 ugo=rwx=777 0666=666"),
    row("chown chgrp", Writes).spellings("-R=--recursive"),
    row("mktemp zip split patch", Writes),
    row("tar", Writes).spellings("-t=--list -x=--extract -c=--create -f=--file").valued("--file -C").turns(&[
        ("-I -F --use-compress-program --to-command --checkpoint-action --info-script --rsh-command", RunsCode),
        ("--extract --create -r -u -A --delete --index-file --volno-file", Writes),
        ("--list tf tvf tzf tzvf tvzf ztf ztvf tjf tJf", Reads),
    ]),
    row("unzip", Writes).valued("-d").turns(&[("-l -p -t -Z", Reads)]),
    row("gzip gunzip bzip2 xz zstd", Writes).turns(&[("-o --rm", Writes), ("-c --stdout -l --list -t --test", Reads)]),
    row("kill pkill killall", Unknown)
        .traits(&[Trait::SingleDash])
        .marks("KILL=-9 SIGKILL=-9")
.spellings("-KILL=-9 -SIGKILL=-9 -TERM=-15 -SIGTERM=-15 -full=-f"),
    row("shutdown reboot halt", Unknown).traits(&[Trait::NoShortHelp]),
    row("systemctl", Unknown).subcommands(&[row("status show cat is-active is-enabled list-units", Reads)]),
    row("crontab", Unknown).turns(&[("-r -e", Unknown), ("-l", Reads)]),
    row("vi vim nvim nano emacs open xdg-open tmux screen mkfs mount", Unknown),
];
