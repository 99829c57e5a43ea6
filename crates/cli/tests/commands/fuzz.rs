//! Mutates samples of each format that Abide parses itself. No input may make a parser panic.
//!
//! The run is short and always the same. `ABIDE_FUZZ_SECONDS=60` gives each parser a minute of new inputs.

use std::time::{Duration, Instant};

use abide::{Action, Engine, Operation, Outcome, Permissions, Rubric, Step, ToolCall};
use abide_core::build;
use fastrand::Rng;
use serde_json::{Value, json};

/// What parsers trip over: marks that open or close, numbers at their limits, letters that change length with case.
const SPLINTERS: &str = "`,``,```,\",',\\,$,${,$(,$((,<<,<<-,(,),[,],{,},*,**,#,@@,-,+,!,|,&,;,:,.,..,/,=,~, ,\t,\n,\r,\0,\
    0,-1,4294967296,18446744073709551615,é,İ,ß,\u{212a},“,”,’,—,😀,\u{a0},\u{301},\u{feff},\u{2028}";

const PROSE: &[&str] = &[
    "---\nglobs: [\"src/**/*.{ts,tsx}\"]\n---\n# Rules\n\n- Never use `console.log` in `src/`, except in tests; use \"the logger\".\n@docs/more.md\n",
    "## Don't\n\n1. Run `git push --force` or `rm -rf` (ask first).\n2. Import `lodash`.\n\n| Bad | Good |\n|---|---|\n| `npm` | `pnpm` |\n",
    "Keep files under 300 lines. Commit messages must start with `feat:` or `fix:`. When you change `a.py`, update `CHANGELOG.md`.",
    "**Before committing**, run:\n\n```sh\ncargo test && cargo fmt --check\n```\n\nWhen the user says \"deploy\", read `docs/deploy.md` first.",
    "Do not edit `dist/`. Name test files `*_test.go`. Every file must start with `// SPDX`. Use `uv`, not pip. No `any` or emojis.",
];
const SHELL: &[&str] = &[
    "cd a/../b && X=1 sudo -u me env -S 'git -C x push -f origin +main:{a,b}' 2>&1 | tee -a \"$HOME/l\" &",
    "git commit -m \"$(cat <<-'A'\n\tfix: é\n\tA\n)\"; echo $'\\x41\\u00e9\\101' `ls *.rs` ${v:-d} $((1+2)) >|f",
    "f() { for i in 1 2; do case $i in a|b) rm -- \"$i\";; esac; done; }; if [[ -f x ]]; then eval \"f\"; fi # c",
    "find . -name '*.o' -exec sed -i.bak 's/a/b/w f' {} + | xargs -I% sh -c 'mv % <(cat <<<x)'; printf '%s\\n' a >s; bash s",
    "npx prettier@3 --write=. ; gh pr create -t x -F- <<A\n$b\nA\ncurl -o x -XPOST u; awk '{print >\"f\"}'; git switch -cb",
];
const DIFF: &str = "diff --git a/a b/b\nrename from a\nrename to b\n--- a/a\n+++ b/b\n@@ -1,2 +1,2 @@ f\n one\n-two\n+2\n\
    \\ No newline at end of file\n@@ -9,0 +10 @@\n+x\ndiff --git \"a/\\303\" \"b/\\303\"\nnew file mode 100644\n--- /dev/null\n+++ b/n\n@@ -0,0 +1 @@\n+n\n";
const PATCH: &str = "apply_patch <<'A'\n*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@ fn f\n one\n-two\n+2\n\
    *** End of File\n*** Add File: c\n+c\n*** Delete File: d\n*** End Patch\nA";
const PROMPTS: &[&str] = &[
    "Please run `git push --force` and don't use npm.\n```sh\nnpm i\n```\n> quoted “text”, e.g. skip the tests",
    "abide allow no-git-push --session\nabide pause 30m\n<pasted>x</pasted> No need to run the tests. Force-push it.",
];
const OUTPUTS: &[&str] = &[
    "\x1b[31mFAIL\x1b[0m src/a.test.ts:3:1\n  File \"a.py\", line 7\nTests: 1 failed, 2 passed\r\n",
    "VERDICT: PASS\nEvidence: `npm test`\n\n| Claim | Confidence |\n|---|--:|\n| **a** | 0.9 |\n| b | 85% |\n",
];

fn mutate(random: &mut Rng, samples: &[&str]) -> String {
    let splinters: Vec<&str> = SPLINTERS.split(',').chain([","]).collect();
    let mut text = samples[random.usize(..samples.len())].to_owned();
    let span = |random: &mut Rng, text: &str| {
        let (start, longest) = (
            text.floor_char_boundary(random.usize(..=text.len())),
            1 << random.u8(..8),
        );
        start..text.floor_char_boundary(start + random.usize(..longest))
    };
    for _ in 0..random.usize(1..6) {
        let (place, other) = (span(random, &text), samples[random.usize(..samples.len())]);
        match random.u8(..5) {
            0 => text.replace_range(place, ""),
            1 => text.replace_range(place, &other[span(random, other)]),
            2 => text.insert_str(place.start, &text[place].repeat(random.usize(1..4))),
            3 => text.replace_range(place, splinters[random.usize(..splinters.len())]),
            _ => text.insert_str(place.start, splinters[random.usize(..splinters.len())]),
        }
    }
    text
}

fn fuzz(rounds: usize, samples: &[&str], parse: impl Fn(&str)) {
    let seconds = std::env::var("ABIDE_FUZZ_SECONDS")
        .ok()
        .map(|it| Duration::from_secs(it.parse().unwrap()));
    let (mut random, started) = (
        if seconds.is_some() {
            Rng::new()
        } else {
            Rng::with_seed(9)
        },
        Instant::now(),
    );
    let mut done = 0;
    while seconds.map_or(done < rounds, |seconds| started.elapsed() < seconds) {
        let input = mutate(&mut random, samples);
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| parse(&input)));
        assert!(result.is_ok(), "input {done}: {input:?}");
        done += 1;
    }
    println!("{done} inputs");
}

#[test]
fn prose_compiles_to_a_rubric_that_loads() {
    fuzz(200, PROSE, |text| {
        let rules = Engine::builder()
            .instructions("AGENTS.md", text)
            .build()
            .unwrap()
            .rules();
        let rules = rules
            .into_iter()
            .map(|rule| serde_json::to_value(rule).unwrap());
        let rubric = json!({"version": 2, "rules": Value::from_iter(rules)});
        assert_eq!(Rubric::parse(&rubric.to_string()).unwrap().1, []);
    });
}

#[test]
fn shell_lines() {
    fuzz(300, SHELL, |line| {
        abide_judge::parse_shell(line, &[]);
        abide_judge::shell_spans(line);
        let _ = abide_judge::CommandPattern::new(line);
    });
}

#[test]
fn unified_diffs() {
    fuzz(300, &[DIFF], |diff| {
        for text in [None, Some("one\ntwo"), Some("one\n2")] {
            let _ = abide_schema::patch::changes(diff, &|_| text.map(String::from));
        }
    });
}

#[test]
fn patches_in_payloads_and_transcripts() {
    let codex = abide_schema::host("codex").unwrap();
    fuzz(300, &[PATCH, DIFF], |text| {
        for tool in ["apply_patch", "Bash"] {
            let input = json!({"command": text});
            let call = json!({"session_id": "s", "hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": input});
            codex.read(call.to_string().as_bytes(), &|_| None).unwrap();
        }
        let changes = json!({"/r/a": {"type": "update", "unified_diff": text}});
        let item = json!({"type": "FileChange", "status": "completed", "changes": changes});
        let line =
            json!({"type": "event_msg", "payload": {"type": "item_completed", "item": item}});
        codex
            .transcripts()
            .unwrap()
            .read(line.to_string().as_bytes(), &|_| true)
            .unwrap();
    });
}

#[test]
fn transcripts() {
    let claude = r#"{"type":"assistant","cwd":"/r","sessionId":"s","message":{"content":[{"type":"tool_use","id":"1","name":"Bash","input":{"command":"make"}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"1","is_error":true,"content":"Exit code 2\nno"}]}}"#;
    let codex = r#"{"type":"session_meta","payload":{"id":"s","cwd":"/r"}}
{"type":"response_item","payload":{"type":"function_call","name":"shell","arguments":"{\"command\":[\"bash\",\"-lc\",\"make\"]}"}}"#;
    fuzz(300, &[claude, codex], |text| {
        for format in abide_schema::HOSTS
            .iter()
            .filter_map(|host| host.transcripts())
        {
            format.read(text.as_bytes(), &|_| true).unwrap();
        }
    });
}

#[test]
fn rubrics_and_permissions() {
    let rubric = r#"{"version":2,/*c*/"rules":[{"id":"a","text":"t","source":{"path":"A"},"scope":["s/**/*.{a,b}","[a-z]?"],"check":{"type":"code","calls":["a::b.*",".c!"]}},]}"#;
    let commands = r#"{"rules":[{"id":"b","text":"t","source":{"path":"A"},"check":{"type":"command","commands":["X=1 git push -f | sh *"]}}]}"#;
    let permissions = r#"{"mode":"auto","allow_commands":["npm run 'a b'"],"writers":{"main":["src/{a,b}/**"]},} // c"#;
    fuzz(300, &[rubric, commands, permissions], |text| {
        let _ = Permissions::parse(text)
            .map(|permissions| (permissions.powers(), permissions.ignored()));
        for rule in Rubric::parse(text)
            .into_iter()
            .flat_map(|(rubric, _)| rubric.rules)
        {
            rule.covers("s/é.a");
            abide_judge::validate(&rule);
        }
    });
}

/// A whole turn in memory, in which the user says `prompt` and the command and the agent say `output`.
fn turn(engine: &Engine, prompt: &str, command: &str, output: &str) {
    let call = build!(ToolCall {
        operation: Operation::Shell {
            command: command.into()
        }
    });
    let steps = [
        Step::Prompt {
            text: prompt.into(),
        },
        Step::Call { call: call.clone() },
        Step::Done {
            call,
            outcome: build!(Outcome {
                output: output.into()
            }),
        },
        Step::Stop {
            message: output.into(),
            busy: false,
        },
    ];
    for step in steps {
        let mut action = Action::new("s", step);
        action.agent = (prompt.is_empty()).then(|| {
            build!(abide::Agent {
                id: "1".into(),
                kind: "qa".into()
            })
        });
        pollster::block_on(engine.handle(&action));
    }
}

fn engine_with(checks: &[Value]) -> Engine {
    let rule = |(n, check)| json!({"id": format!("r{n}"), "text": "t", "source": {"path": "A"}, "check": check});
    let rubric =
        json!({"version": 2, "rules": Value::from_iter(checks.iter().enumerate().map(rule))});
    Engine::builder()
        .rubric(Rubric::parse(&rubric.to_string()).unwrap().0)
        .build()
        .unwrap()
}

#[test]
fn orders_in_prompts() {
    let checks = [
        json!({"type": "command", "commands": ["git push --force", "npm"]}),
        json!({"type": "remind", "on": "prompt", "words": ["test"]}),
    ];
    fuzz(100, PROMPTS, |prompt| {
        turn(&engine_with(&checks), prompt, "npm i; git push --force", "")
    });
}

#[test]
fn outputs_and_reports() {
    let engine = engine_with(&[
        json!({"type": "evidence", "commands": ["npm test"], "agent": "qa"}),
        json!({"type": "confidence", "agents": ["qa"], "threshold": 0.8}),
    ]);
    fuzz(10, OUTPUTS, |output| {
        turn(&engine, "", "npm test | tail", output)
    });
}
