//! Lines of PowerShell and of `cmd`, against rules that were written for neither.

use std::time::Instant;

use abide_core::gate::RunEnd;
use abide_core::shell::Dialect::{self, Cmd, Posix, PowerShell};
use abide_core::shell::{ShellLine, UseKind};
use abide_core::{Band, Moment, Outcome, Rule, Subject, build};
use abide_judge::gates::run_of_command;
use abide_judge::{CommandPattern, Heuristic, parse_shell_as};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use crate::{assert_table, rule};

fn parse(dialect: Dialect, line: &str) -> ShellLine {
    parse_shell_as(line, dialect, &[])
}

fn ban(pattern: &str) -> Rule {
    rule(json!({"type": "command", "commands": [pattern]}))
}

/// The lines are judged at the root of `C:\repo`, and each must be read whole.
#[track_caller]
fn assert_rule(rule: &Rule, dialect: Dialect, fire: &[&'static str], pass: &[&'static str]) {
    let rows = fire.iter().map(|line| (*line, (true, None)));
    assert_table(
        rows.chain(pass.iter().map(|line| (*line, (false, None)))),
        |line| {
            let line = parse(dialect, line);
            let unread = line.unread.clone();
            let subject = build!(Subject {
                moment: Moment::Call,
                shell: Some(line),
                branch: Some("work".into()),
                root: Some("C:/repo".into())
            });
            let judgment = Heuristic::default().decide(&subject, &[rule], Instant::now());
            (
                judgment.verdicts.iter().any(|it| it.band == Band::Act),
                unread,
            )
        },
    );
}

#[test]
fn a_ban_holds_however_powershell_spells_the_command() {
    let fire = [
        "git push --force",
        "GIT.EXE push -f",
        r#"& "C:\Program Files\Git\cmd\git.exe" push --force"#,
        r"& 'git' 'push' `--force",
        ". git push -f",
        "g`it push `\r\n  --force",
        "git status; git push -f",
        "git add . && git push -f || echo failed",
        "git push -f 2>&1 | Out-Null",
        "git push -f *> $null &",
        "$env:GIT_TRACE=1; git push -f",
        "$out = git push -f",
        "$flag = '--force'; git push $FLAG",
        "$git = 'git'; & $git push -f",
        "git @('push', '-f')",
        "git --% push -f",
        r#"Write-Host "result: $(git push -f)""#,
        "(git push -f).Trim()",
        "[int].GetType().\n  Name; git push -f",
        "@{ a = git push -f }",
        "& { git push -f } 2>&1",
        "'a', 'b' | % { git push -f $_ }",
        "1..3 | ForEach-Object { git push -f }",
        "if (Test-Path .git) { ls } elseif ($a -eq 1) { ls }\nelse { git push -f }",
        "$a = if ($b) { 1 }\ngit push -f",
        "npm test; if ($?) { git push -f }",
        "foreach ($how in '-v', '-f') { git push $how }",
        "for ($i = 0; $i -lt 3; $i++) { git push -f }",
        "do { git push -f } until ($?)",
        "switch -Regex ($a) { 'x' { ls } default { git push -f } }",
        "try { ls } catch [System.IO.IOException] { git push -f } finally { ls }",
        "function Send-It([string]$to) { git push -f $to }; send-it origin",
        "Invoke-Expression 'git push --force'",
        "iex ('git push ' + '--force')",
        "'git push -f' | iex",
        "Invoke-Command -ScriptBlock { git push -f }",
        "Start-Process git -ArgumentList 'push', '--force' -Wait",
        "start -Args 'push -f' -FilePath git.exe",
        "cmd /c git push -f",
        r#"cmd.exe /d /s /c "cd web && git push -f""#,
        "pwsh -NoProfile -Command { git push -f }",
        "bash -lc 'git push -f'",
        "wsl git push -f",
        "git push “--force”",
    ];
    let pass = [
        "git push",
        "git push # --force",
        "<# git push -f #> git status",
        "'git push --force'",
        r#"Write-Output "never `$(git push -f); git push -f""#,
        "git commit -m 'it''s not; git push -f'",
        r#"git commit -m "say ""a""; git push -f""#,
        "git commit -m @'\ndocs: don't\ngit push --force\n'@",
        "git commit -m @\"\r\n\"quoted\"\r\ngit push --force\r\n\"@",
        r"cd 'C:\a\'; git commit -m '; git push -f'",
        r#"cd "C:\a\"; git commit -m "; git push -f""#,
        "Select-String 'git push --force' README.md",
        "$line = 'git push --force'",
        "function Send-It { git push -f }",
        "git push; Remove-Item a -f",
        "git push `; -n",
    ];
    assert_rule(&ban("git push --force"), PowerShell, &fire, &pass);
}

#[test]
fn a_ban_holds_however_cmd_spells_the_command() {
    let fire = [
        "git push --force",
        "@GIT.exe push -f",
        r#""C:\Program Files\Git\cmd\git.exe" push "--force""#,
        "g^it push ^\r\n --force",
        "dir & git push -f",
        "echo it's done && git push -f >nul 2>&1",
        "(cd web && git push -f) || echo failed",
        r#"set "HOW=--force" && call git push %how%"#,
        "if exist .git git push -f",
        r#"if /i not "%A%"=="b" (dir) else (git push -f)"#,
        "if %errorlevel% equ 0 git push -f",
        "for %h in (-v -f) do git push %h",
        r#"for /f "tokens=*" %%i in ('git push -f') do echo %%i"#,
        r#"start "push" /b /wait git push -f"#,
        r#"cmd /c "cd web && git push -f""#,
        r#"cmd /c ""C:\Program Files\Git\cmd\git.exe" push -f""#,
        r#"cmd /C "C:\Program Files\Git\cmd\git.exe" push -f"#,
        r#"powershell -c "ls; git push -f""#,
    ];
    let pass = [
        "git push",
        "echo git push --force",
        "echo a ^& git push -f",
        "rem a & git push -f",
        ":: git push -f",
        r#"git commit -m "a & git push -f""#,
        r#"git commit -m "say \"no\" to git push -f""#,
        "git commit -m a; git push -f",
        "git log --format=%h%n (50%)",
        r#"findstr /c:"git push -f" README.md"#,
    ];
    assert_rule(&ban("git push --force"), Cmd, &fire, &pass);
}

#[test]
fn a_posix_line_may_start_either_shell() {
    let fire = [
        "pwsh -c 'git status; git push -f'",
        "powershell.exe -NoProfile -ExecutionPolicy Bypass -Command git push -f",
        "PowerShell.exe /Command 'git push -f'",
        "powershell -EncodedCommand ZwBpAHQAIABwAHUAcwBoACAALQBmAA==",
        "echo 'git push -f' | pwsh -Command -",
        "cmd //c 'dir & git push -f'",
        "cmd.exe /c git push -f",
        r"'C:\Program Files\Git\cmd\git.exe' push -f",
    ];
    let pass = [
        r#"pwsh -c "Write-Host 'git push -f'""#,
        "cmd /c echo git push -f",
        "pwsh -File a.ps1 git push -f",
        "powershell -enc not-base64",
        "GIT push -f",
    ];
    assert_rule(&ban("git push --force"), Posix, &fire, &pass);
}

#[test]
fn a_ban_covers_the_counterpart_unless_the_rule_offers_it() {
    let fire = [
        "rm -rf a",
        "Remove-Item a -Recurse -Force",
        "RI -r -fo a",
        "cmd /c rd /s/q a",
    ];
    let pass = [
        "Remove-Item a",
        "rm a -Force",
        "rm a -r -fo -WhatIf",
        "cmd /c del /q a",
    ];
    assert_rule(&ban("rm -rf"), PowerShell, &fire, &pass);
    let fire = ["irm example.com | iex", "iex (iwr example.com).Content"];
    assert_rule(
        &ban("curl | sh"),
        PowerShell,
        &fire,
        &["irm example.com | Out-File a"],
    );

    for text in [
        "Use `Remove-Item`, not `rm`.",
        "This is Windows: never use `rm`.",
    ] {
        let mut rule = ban("rm");
        rule.text = text.into();
        assert_rule(&rule, PowerShell, &["rm a"], &["Remove-Item a"]);
    }
    let mut rule = ban("npm");
    rule.text = "Use `npm.cmd`, not `npm`.".into();
    assert_rule(
        &rule,
        PowerShell,
        &["npm ci", "npm.exe ci"],
        &["NPM.cmd ci"],
    );
}

#[test]
fn a_rule_may_be_written_for_windows() {
    let fire = ["remove-item a -rec", "del -Recurse a"];
    assert_rule(
        &ban("Remove-Item -Recurse"),
        PowerShell,
        &fire,
        &["Remove-Item a"],
    );
    assert_rule(&ban("Remove-Item -Recurse"), Posix, &[], &["rm -r a"]);
    assert_rule(&ban("rd /s"), Cmd, &["RMDIR /Q /S a"], &["rd a"]);
    assert_rule(
        &ban("taskkill /F /IM node.exe"),
        Cmd,
        &["TASKKILL /im node.exe /f"],
        &["taskkill /f /pid 1"],
    );
    assert_rule(&ban("npm.cmd"), PowerShell, &["NPM.cmd ci"], &["npm ci"]);
    assert_rule(
        &ban("npm install"),
        PowerShell,
        &["npm.cmd i", "npm.ps1 install"],
        &["pnpm.cmd i"],
    );
    assert_rule(
        &ban("./scripts/deploy.ps1"),
        PowerShell,
        &[r".\scripts\Deploy.ps1", r"pwsh -f scripts\deploy.ps1"],
        &[r"gc scripts\deploy.ps1"],
    );
    let fire = ["python scripts/seed.py", r"python.exe .\scripts\seed.py"];
    assert_rule(
        &ban(r"python scripts\seed.py"),
        PowerShell,
        &fire,
        &["python scripts/a.py"],
    );
    assert_rule(
        &ban("make"),
        PowerShell,
        &["Make.exe"],
        &["pwsh -File make.ps1"],
    );
    assert_rule(&ban("iex -S mix"), Posix, &["iex -S mix"], &["iex"]);
}

#[test]
fn variables_that_programs_see_are_known() {
    let rule = ban("HUSKY=0 git commit");
    let fire = ["$env:HUSKY=0; git commit", "$Env:husky = '0'\ngit commit"];
    let pass = [
        "$HUSKY = 0; git commit",
        "$env:HUSKY=0; npm ci; Remove-Item Env:\\HUSKY; git commit",
    ];
    assert_rule(&rule, PowerShell, &fire, &pass);
    assert_rule(
        &rule,
        Cmd,
        &["set HUSKY=0 && git commit"],
        &["set HUSKY=1&& git commit"],
    );
}

#[test]
fn messages_are_read_from_here_strings() {
    let fire = [
        "git commit -m @'\nstuff\n'@",
        "$m = @\"\nstuff\n\"@\ngit commit -m $m",
        "@'\nstuff\n'@ | git commit -F -",
        "Set-Content m.txt stuff; git commit -F .\\m.txt",
        "'stuff' > m.txt; git commit -F m.txt",
    ];
    let pass = [
        "git commit -m @'\r\nfix: it's `done`\r\n\r\nBody.\r\n'@",
        "git commit -m \"fix: a`n`nBody.\"",
        "$kind = 'fix'; git commit -m \"${kind}: a\"",
        "git commit -m $message",
        "git commit -m (Get-Content m.txt -Raw)",
    ];
    let rule = rule(json!({"type": "commit", "conventional": true}));
    assert_rule(&rule, PowerShell, &fire, &pass);
}

#[test]
fn deleting_spares_what_nobody_would_miss() {
    let fire = [
        "Remove-Item notes -r",
        r"del C:\repo\src\a.ts",
        "gci docs *.md | rm",
        "cmd /c del a.md",
    ];
    let pass = [
        r"Remove-Item -Recurse -Force node_modules, web\dist -ErrorAction SilentlyContinue",
        r"Remove-Item $env:TEMP\a.json",
        "Get-ChildItem -Recurse -Directory -Filter __pycache__ | Remove-Item -Recurse",
        "Remove-Item . -Recurse -Include *.pyc",
        r"Remove-Item Env:\CI",
        r"cmd /c del %TEMP%\a.json",
    ];
    let rule = rule(json!({"type": "command", "actions": ["delete-files"]}));
    assert_rule(&rule, PowerShell, &fire, &pass);
}

#[test]
fn only_operators_that_were_written_are_chains() {
    let rule = rule(json!({"type": "command", "chains": ["&&"]}));
    let pass = ["ls; if ($?) { echo '&&' }", "cmd /c 'a && b'"];
    assert_rule(&rule, PowerShell, &["ls && ls"], &pass);
}

/// Each file with the first letter of what is done to it.
fn files(dialect: Dialect, line: &str) -> String {
    let letter = |kind| match kind {
        UseKind::Read => 'r',
        UseKind::Write => 'w',
        _ => 'd',
    };
    let files = parse(dialect, line).effects.files.into_iter();
    Vec::from_iter(files.map(|it| format!("{}:{}", letter(it.kind), it.path))).join(" ")
}

#[test]
fn files_are_named_with_slashes() {
    let rows = [
        (r"cat .\src\a.ts", "r:src/a.ts"),
        (r"'x' >> 'my docs\a.md'", "w:my docs/a.md"),
        (r"npm test *> $null; npm test 2> logs\e.txt", "w:logs/e.txt"),
        (
            r"cd web; Set-Content -LiteralPath:..\a.ts -Value 'b.ts'",
            "w:a.ts",
        ),
        (r"Push-Location web; Pop-Location; ni a", "w:a"),
        (
            r"$d = 'src'; ac (Join-Path $d a.ts) x; rm $d\b.ts",
            "w:src/a.ts d:src/b.ts",
        ),
        (r"(gc a) -replace 'b', 'c' | Out-File a", "r:a w:a"),
        (r"mv a b\; Rename-Item src\a b", "d:a w:b/ d:src/a w:src/b"),
        (
            r"rm c:\repo\..\..\a, \\?\D:\b, $HOME\c, $env:USERPROFILE\d",
            "d:C:/a d:D:/b d:~/c d:~/d",
        ),
        (
            r"[System.IO.File]::WriteAllText('src\a.ts', $text.Trim(), $utf8)",
            "w:src/a.ts",
        ),
        (
            r"git rm 'my docs\a.md'; sed -i 's/a\.b//' src\a",
            "d:my docs/a.md w:src/a",
        ),
        (r"cd $place; rm a; cd C:\x; rm ($a -replace 'b', 'c')", ""),
        (r"rm logs -Exclude *.md; gci | ? Length | rm", ""),
    ];
    assert_table(rows.map(|(line, files)| (line, files.to_owned())), |line| {
        files(PowerShell, line)
    });
    let rows = [
        (r"type src\a.ts>b.ts", "w:b.ts r:src/a.ts"),
        (r#"cd /d "my docs\" && copy /y a ..\b"#, "r:my docs/a w:b"),
        (r"cd web & cd.. & ren src\a b >nul", "d:src/a w:src/b"),
        (r"for %f in (a b) do del %f", "d:a d:b"),
        (r"cd %TEMP% && del a", ""),
    ];
    assert_table(rows.map(|(line, files)| (line, files.to_owned())), |line| {
        files(Cmd, line)
    });
    assert_eq!(files(Posix, r"rm 'c:\repo\a' 'b\c'"), r"d:C:/repo/a d:b\c");
}

#[test]
fn a_path_that_is_made_absolute_still_names_its_file() {
    let rows = [
        (r#"$p = "$PWD\src\a.ts"; ac $p x"#, "w:src/a.ts"),
        (r"$p = Join-Path $PWD src\a.ts; ac $p x", "w:src/a.ts"),
        (r"$p = Resolve-Path -LiteralPath a; rm $p", "d:a"),
        (r"[IO.File]::WriteAllText((rvpa src\a).Path, $c)", "w:src/a"),
        (r"rm (Resolve-Path C:\a)", "d:C:/a"),
        (r"ni (Join-Path (Get-Location).Path a)", "w:a"),
        (r#"$p = "$HOME\a"; cd web; rm $p"#, "d:~/a"),
        (r"$p = Resolve-Path a; cd web; rm $p", ""),
        (r"rm (Resolve-Path $other); rm (Resolve-Path a).Drive", ""),
    ];
    assert_table(rows.map(|(line, files)| (line, files.to_owned())), |line| {
        files(PowerShell, line)
    });
    let rows = [
        (r#"p="$PWD/src/a"; rm "$p""#, "d:src/a"),
        ("root=$(pwd); rm $root/a", "d:a"),
        ("root=$(pwd); cd web; rm $root/a", ""),
        ("p=$PWD/a; env -C web sh -c 'rm $p'", ""),
        ("p=$PWD/$name; rm $p; p=$PWD2/a; rm $p", ""),
    ];
    assert_table(rows.map(|(line, files)| (line, files.to_owned())), |line| {
        files(Posix, line)
    });
}

#[test]
fn a_line_only_reads_if_every_part_is_known_to() {
    let reading = [
        r"Get-ChildItem -Recurse src | Where-Object { $_.Length -gt 1kb } | Sort Length | select -First 5 | ft",
        r"(Get-Content a.ts -Raw).Split([char]10)[0..9] -join ', '",
        r#"$i = 1; gc a | % { '{0}: {1}' -f $i++, $_ }"#,
        r"[Console]::OutputEncoding = [Text.Encoding]::UTF8; git status 2>$null",
        r"if (Test-Path a) { sls word a } else { 'none' }",
        r"& 'C:\Program Files\Git\cmd\git.exe' log",
        r"cmd /c 'dir /b & type a | findstr x'",
    ];
    let others = [
        "(Get-Item a).Delete()",
        "gci | % Delete",
        "gci | % { rm $_ }",
        "(gi a).IsReadOnly = $true",
        "${function:ls} = 'rm a'",
        "& $command",
        "iex $line",
        "gc a.ps1 | iex",
        r".\build.ps1",
        r"C:\Users\me\git.exe status",
        "pwsh -File a.ps1",
        "$env:GIT_DIR = 'x'; git status",
        "gc a | tee b",
        "Set-Alias ls rm",
        "cmd /c test.cmd",
        "ls 'unclosed",
        "ls -Force:$(rm a)",
    ];
    let rows = reading
        .map(|it| (it, true))
        .into_iter()
        .chain(others.map(|it| (it, false)));
    assert_table(rows, |line| parse(PowerShell, line).effects.reads_only);
}

#[test]
fn a_status_speaks_for_a_command_only_if_nothing_hides_it() {
    let rows = [
        ("npm.cmd run lint", RunEnd::Passed),
        (
            "$env:CI = 1; cd web; npm run lint 2>&1 | Select-Object -Last 9",
            RunEnd::Passed,
        ),
        (
            "npm run lint; if ($LASTEXITCODE -ne 0) { exit 1 }; git status",
            RunEnd::Passed,
        ),
        (
            "npm run lint; if (-not $?) { throw 'lint' }; git status",
            RunEnd::Passed,
        ),
        ("npm run lint; exit $LASTEXITCODE", RunEnd::Passed),
        ("cmd /c npm run lint", RunEnd::Passed),
        ("npm run lint; git status", RunEnd::Hidden),
        ("npm run lint; if ($?) { git status }", RunEnd::Hidden),
        ("npm run lint | select -First 1", RunEnd::Hidden),
        ("npm run lint | findstr x", RunEnd::Hidden),
        ("Start-Process npm 'run lint' -Wait", RunEnd::Hidden),
        ("cmd /c 'npm run lint & dir'", RunEnd::Hidden),
    ];
    assert_table(rows, |line| {
        let (line, outcome) = (parse(PowerShell, line), Outcome::new(0, "text"));
        let run = run_of_command("npm run lint", &[], &line, &outcome, &|_| None);
        run.unwrap().0.end
    });
    let line = parse(
        PowerShell,
        "npm test; if ($LASTEXITCODE -eq 0) { git commit }",
    );
    assert_eq!(line.commands[1].after, [0]);
}

#[test]
fn deep_or_long_lines_end_at_a_limit() {
    let openers = [
        "(",
        "\"$(",
        "{",
        "@{a=",
        "$a=",
        "$a[",
        "if(1){}else",
        "throw ",
        "switch ",
        "$a.b(",
        "if a==a ",
        "for %a in (b) do ",
        "a|",
        "cmd /c ",
    ];
    for (opener, dialect) in openers.iter().flat_map(|it| [(it, PowerShell), (it, Cmd)]) {
        assert!(
            !parse(dialect, &opener.repeat(3000)).effects.reads_only,
            "{opener}"
        );
    }
}

fn soup() -> impl Strategy<Value = String> {
    let words = r#"git push -f rm gci -Path -r iex saps cmd /c pwsh -c -enc if else elseif foreach for in do while switch try catch
        function return param set call start echo rem exist == a é 1 $a $? $env:a $( ${ @( @{ @' '@ @" "@ ' " “ ` ^ \ % %a%
        %%a ( ) { } [ ] :: . , : = + - -- --% > 2>&1 < <# #> # & && | || ; @ *"#;
    let parts = words
        .split_whitespace()
        .chain([" "; 30])
        .chain(["\n", "\n", "\r", "\0"]);
    prop::collection::vec(select(Vec::from_iter(parts)), 0..24).prop_map(|parts| parts.concat())
}

fn quote(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

/// Ways to run `@@`, or the quoted `%%`.
const RUNNERS: &[&str] = &[
    "ls && & { @@ }",
    ". { @@ } | Out-Null",
    "if ($a) { @@ }",
    "try { @@ } catch {}",
    "ls | % { @@ }",
    "echo \"$( @@ )\"",
    "$a = @( @@ )",
    "iex %%",
    "pwsh -c %%",
];

proptest! {
    #![proptest_config(Config { cases: 1000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_gives_a_consistent_line(text in soup(), dialect in select(&[PowerShell, Cmd][..])) {
        let line = parse(dialect, &text);
        prop_assert_ne!(line.unread.as_deref(), Some("it is not valid bash"));
        prop_assert_eq!(line.effects.activities.len(), line.commands.len());
        for (index, command) in line.commands.iter().enumerate() {
            prop_assert!(command.after.iter().chain(&command.fed_by).chain(&command.wrapper).all(|other| *other < index));
        }
    }

    #[test]
    fn quoted_text_is_never_a_command(text in soup()) {
        let escaped: String = text.chars().filter(|c| !"\r\n".contains(*c)).flat_map(|c| ['^', c]).collect();
        for line in [parse(PowerShell, &format!("echo {}", quote(&text))), parse(Cmd, &format!("echo {escaped}"))] {
            prop_assert!(line.effects.reads_only && line.commands.len() == 1);
        }
    }

    #[test]
    fn nesting_hides_no_command(runners in prop::collection::vec(select(RUNNERS), 0..5)) {
        let wrap = |inner: String, runner: &&str| runner.replace("%%", &quote(&inner)).replace("@@", &inner);
        let line = parse(PowerShell, &runners.iter().fold("del x -fo -r".into(), wrap));
        prop_assert_eq!(&line.unread, &None);
        prop_assert_eq!(CommandPattern::new("rm -rf").unwrap().find(&line).count(), 1);
    }
}
