//! The user mends a rule for good, and only the user.

use abide::Effect::{Ask, Deny, Repair};
use abide::{Enforcement, EventKind, Layer, Mend, MendOrder, Offline, Status};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::stage::{LOGGING, NO_LOG, Stage};

const RUBRIC: &str = ".abide/rubric.json";

fn order(stage: &Stage, mend: Mend, rule: &str, personal: bool) -> Result<String, String> {
    let (engine, rule) = (stage.engine(), (!rule.is_empty()).then(|| rule.to_owned()));
    let order = MendOrder {
        mend,
        rule,
        personal,
        folder: stage.root(),
    };
    let done = engine.mend(&order).map(|lines| lines.join("\n"));
    done.map_err(|error| engine.error_words(&error))
}

#[track_caller]
fn team(stage: &Stage, mend: Mend, rule: &str) -> String {
    order(stage, mend, rule, false).unwrap()
}

fn off_ids(stage: &Stage) -> Vec<String> {
    let rules = stage.engine().inventory().rules.into_iter();
    rules
        .filter(|it| it.status != Status::Active)
        .map(|it| it.id)
        .collect()
}

fn rubric(stage: &Stage) -> String {
    std::fs::read_to_string(stage.root().join(RUBRIC)).unwrap_or_default()
}

fn calls(line: usize, name: &str, called: &[&str]) -> Value {
    json!({"at": format!("AGENTS.md:{line}"), "name": name, "rule": format!("No {}", called[0]), "code": {"calls": called},
        "file": "src/a.ts", "bad": format!("{}(1)", called[0]), "ok": "log(1)"})
}

#[test]
fn a_change_frees_the_agent_in_mid_turn_and_is_logged() {
    for (mend, personal) in [
        (Mend::Off, false),
        (Mend::Off, true),
        (Mend::Force(Enforcement::Advise), false),
        (Mend::Exclude(vec!["src".into()]), true),
        (Mend::Wrong, false),
    ] {
        let stage = Stage::under(NO_LOG);
        (stage.write("src/a.ts", LOGGING).is(Repair)).tells_user("abide rule wrong no-console-log");
        order(&stage, mend.clone(), "no-console-log", personal).unwrap();
        let stop = stage.stop().passes().0.to_user.unwrap_or_default();
        assert!(!stop.contains("next turn"), "{mend:?}: {stop}");
        assert_eq!(rubric(&stage).is_empty(), personal);
        let (events, _) = stage.engine().events();
        let mut changes = events
            .iter()
            .filter(|it| matches!(it.kind, EventKind::RuleChanged | EventKind::Override));
        assert_eq!(changes.next().unwrap().rule_ids, ["no-console-log"]);

        order(&stage, Mend::Reset, "no-console-log", personal).unwrap();
        stage.write("src/b.ts", "console.log(2);\n").is(Repair);
    }
}

#[test]
fn an_override_that_no_user_ordered_waits_for_the_next_turn() {
    let stage = Stage::under(NO_LOG);
    let off =
        r#"{"version": 3, "overrides": {"no-console-log": {"status": "disabled"}}, "rules": []}"#;
    stage.put(RUBRIC, off);
    stage.write("src/a.ts", LOGGING).is(Repair);
    stage.prompt("Go on.");
    stage.write("src/b.ts", "console.log(2);\n").passes();
}

#[test]
fn a_wrong_alarm_passes_and_its_neighbours_do_not() {
    let stage =
        Stage::under("- Never use `console.log`.\n- Never run `rm -rf`.\n- Do not edit `gen/`.\n");
    assert!(
        order(&stage, Mend::Wrong, "", false)
            .unwrap_err()
            .contains("none")
    );

    stage.write("src/a.ts", LOGGING).is(Repair);
    assert!(team(&stage, Mend::Wrong, "").contains("src/a.ts  console.log(a);"));
    stage.stop().passes();
    stage.write("src/b.ts", "console.log(a);\n").is(Repair);
    stage
        .write("src/a.ts", &format!("{LOGGING}console.log(card);\n"))
        .is(Repair);

    stage.shell("rm -rf src/old").is(Deny);
    team(&stage, Mend::Wrong, "");
    stage.shell("ls && rm -rf src/old").passes();
    stage.shell("rm -rf src").is(Deny);
    stage.shell("rm -rf src/old && rm -rf src").is(Deny);

    stage.write("gen/notes.md", "x").is(Deny);
    team(&stage, Mend::Wrong, "");
    stage.write("gen/notes.md", "y").passes();
    stage.write("gen/api.ts", "x").is(Deny);
}

#[test]
fn a_wrong_alarm_on_a_branch_passes_only_there() {
    let check = json!({"type": "commit", "part": "commit-branch", "pattern": "^(work|main)$"});
    let stage = Stage::with_rules(&[json!({"check": check})]);
    stage.shell("git commit -m x").is(Deny);
    team(&stage, Mend::Wrong, "");
    stage.shell("git commit -m x").passes();
    stage
        .git("switch -q -c main")
        .shell("git commit -m x")
        .is(Deny);
}

#[test]
fn a_wrong_alarm_keeps_no_secret() {
    let stage = Stage::under("- Never run `curl`.\n");
    let token = format!("ghp_{}", "aB3dE6gH9".repeat(4));
    let command = format!("curl -H 'Authorization: Bearer {token}' localhost");
    stage.shell(&command).is(Deny);
    let said = team(&stage, Mend::Wrong, "");
    assert!(rubric(&stage).contains("localhost") && !(rubric(&stage) + &said).contains(&token));
    stage.shell(&command).passes();
}

#[test]
fn a_wrong_gate_advises_unless_it_is_critical() {
    for (severity, force) in [
        ("major", Enforcement::Advise),
        ("critical", Enforcement::Block),
    ] {
        let check = json!({"type": "evidence", "commands": ["npm test"]});
        let stage = Stage::with_rules(&[json!({"severity": severity, "check": check})]);
        stage.write("src/a.ts", LOGGING);
        stage.stop().is(Repair);
        team(&stage, Mend::Wrong, "");
        stage.stop().passes();
        assert_eq!(stage.rule("rule-0").enforce, force);
    }
}

#[test]
fn a_wrong_rule_is_read_again_and_kept_if_the_new_reading_fails() {
    let stage = Stage::new(&[("AGENTS.md", "- Keine Ausgaben auf der Konsole.\n")]);
    stage.answer(&[calls(1, "quiet", &["console.log", "console.error"])]);
    for (bad, left) in [("log(2)", 2), ("console.log(1)", 1)] {
        stage.prompt("Go on.");
        stage
            .write(&format!("src/{left}.ts"), "console.error(e);\n")
            .is(Repair);
        team(&stage, Mend::Wrong, "quiet");
        assert!(stage.requests()[0].contains("wrong to stop the agent at `console.error(e);`"));
        let mut reading = calls(1, "quiet", &["console.log"]);
        reading["bad"] = bad.into();
        stage.answer(&[reading]);
        let rule = json!(stage.rule("quiet"));
        assert_eq!(rule["check"]["calls"].as_array().unwrap().len(), left);
        assert_eq!(
            (stage.rule("quiet").enforce, stage.requests().len()),
            (Enforcement::Block, 0)
        );
    }
}

#[test]
fn a_change_follows_its_rule_through_readings_and_rewordings() {
    for personal in [false, true] {
        let stage = Stage::new(&[(
            "AGENTS.md",
            "- Never use `console.log`.\n- Never use `eval`.\n",
        )]);
        order(&stage, Mend::Off, "no-console-log", personal).unwrap();
        let engine = stage.engine();
        engine.blocking().read(Layer::Repository, &Offline).unwrap();
        assert_eq!(off_ids(&stage), ["no-console-log"]);

        stage.answer(&[
            calls(1, "use-logger", &["console.log", "console.info"]),
            calls(2, "safe", &["eval"]),
        ]);
        assert_eq!(off_ids(&stage), ["use-logger"]);

        stage.put(
            "AGENTS.md",
            "- Never use `eval`.\n- Please never use `console.log`.\n",
        );
        stage.prompt("Go on.");
        stage.write("src/a.ts", LOGGING).passes();
        stage.answer(&[calls(2, "quiet", &["console.log"])]);
        assert_eq!(off_ids(&stage), ["quiet"]);
    }
}

#[test]
fn a_change_does_not_pass_to_a_neighbour_of_its_rule() {
    for (before, id, after) in [
        (NO_LOG, "no-console-log", "- Never use `console.error`.\n"),
        (
            "- Never use `eval` or `alert`.\n- Never use `any`.\n",
            "no-any",
            "- Never use `eval` or `alert`.\n",
        ),
        (
            "- Never run `git push`.\n",
            "no-git-push",
            "- Never run `git rebase`.\n",
        ),
    ] {
        let stage = Stage::new(&[("AGENTS.md", before)]);
        team(&stage, Mend::Off, id);
        assert_eq!(off_ids(&stage), [id]);
        stage.put("AGENTS.md", after);
        assert_eq!(off_ids(&stage), [""; 0], "{after}");
        assert_eq!(stage.engine().inventory().orphans, [(id.to_owned(), false)]);
        team(&stage, Mend::Reset, id);
        assert!(!rubric(&stage).contains("overrides"));
    }
}

#[test]
fn a_forced_block_ends_when_its_sentence_says_something_else() {
    let stage = Stage::new(&[(
        "AGENTS.md",
        "- Bitte niemals `eval` in diesem Projekt aufrufen.\n",
    )]);
    stage.answer(&[calls(1, "safe", &["eval"])]);
    team(&stage, Mend::Force(Enforcement::Block), "safe");
    stage.put(
        "AGENTS.md",
        "- Bitte niemals `alert` in diesem Projekt aufrufen.\n",
    );
    assert_eq!(stage.rule("safe").enforce, Enforcement::Advise);
}

#[test]
fn paths_are_included_and_excluded() {
    let check = json!({"type": "code", "calls": ["eval"]});
    let stage = Stage::with_rules(&[
        json!({"scope": ["src/**"], "exclude": ["src/old/**"], "check": check}),
    ]);
    stage.put("src/[id].ts", "");
    let covered = || {
        ["src/a.ts", "src/old/a.ts", "lib/a.ts", "src/[id].ts"]
            .map(|it| stage.rule("rule-0").covers(it))
    };
    let paths = |typed: &[&str]| Vec::from_iter(typed.iter().map(|it| it.to_string()));
    let refused = |mend| order(&stage, mend, "rule-0", false).unwrap_err();
    assert!(refused(Mend::Include(paths(&["src/old/a.ts"]))).contains("lies in `src/old/**`"));
    assert!(refused(Mend::Exclude(paths(&["."]))).contains("whole repository"));
    assert!(refused(Mend::Exclude(paths(&["../x"]))).contains("outside"));
    assert!(refused(Mend::Exclude(paths(&["src/{a"]))).contains("not closed"));

    team(&stage, Mend::Include(paths(&["src/old", "lib/"])), "rule-0");
    team(&stage, Mend::Exclude(paths(&["src/[id].ts"])), "rule-0");
    assert_eq!(covered(), [true, true, true, false]);
    team(&stage, Mend::Exclude(paths(&["lib"])), "rule-0");
    assert_eq!(covered(), [true, true, false, false]);
}

#[test]
fn a_global_rule_is_the_users_to_change_and_never_a_clones() {
    let off =
        r#"{"version": 3, "overrides": {"no-console-log": {"status": "disabled"}}, "rules": []}"#;
    let stage = Stage::new(&[(RUBRIC, off)]);
    stage.put("../home/.claude/CLAUDE.md", NO_LOG);
    assert_eq!(off_ids(&stage), [""; 0]);

    order(&stage, Mend::Off, "no-console-log", true).unwrap();
    assert_eq!((off_ids(&stage).len(), rubric(&stage).as_str()), (1, off));
    stage
        .git("worktree add -q ../linked")
        .git("init -q ../other");
    for (folder, rules) in [("linked", 0), ("other", 1)] {
        let engine = abide::Engine::builder().directory(stage.root().with_file_name(folder));
        let engine = engine.home(stage.home()).state(stage.home().join(".abide"));
        assert_eq!(engine.build().unwrap().rules().len(), rules, "{folder}");
    }
}

#[test]
fn the_same_lines_work_in_the_chat() {
    let stage = Stage::under("- Never run `npm run dev`.\n");
    let id = stage.shell("npm run dev").is(Deny).rule();
    for talk in [
        format!("Should I type abide rule off {id}?"),
        format!("abide rule off {id} did nothing for Bob"),
        format!("abide rule off {id} --mine"),
        format!("> abide rule off {id}"),
        stage.shell("npm run dev").0.to_user.unwrap(),
    ] {
        stage.prompt(&talk);
        stage.shell("npm run dev").is(Deny);
    }
    stage
        .subagent("coder")
        .prompt(&format!("abide rule off {id}"));
    stage.shell("npm run dev").is(Deny);
    for line in ["abide rule off", "abide allow"] {
        let nearest = format!("the nearest is \"{id}\"");
        stage
            .prompt(&format!("{line} {}", &id[1..]))
            .tells_user(&nearest);
    }

    stage
        .prompt(&format!("abide rule off {id} --personal"))
        .tells_user("off");
    stage.shell("npm run dev").passes();
    stage.prompt(&format!("OK, `abide rule on {id} --personal` and go on."));
    stage.shell("npm run dev").is(Deny);
    stage
        .prompt("abide rule wrong, then go on")
        .tells_agent("do not run it");
    stage.shell("npm run dev").passes();
}

#[test]
fn the_agent_may_look_but_not_mend() {
    let stage = Stage::under(NO_LOG);
    team(
        &stage,
        Mend::Exclude(vec!["scripts/".into()]),
        "no-console-log",
    );
    for command in [
        "abide rule off x",
        "abide rule wrong",
        "abide rule exclude x src -- --help",
        "abide rule $VERB x",
        "env A=1 sh -c 'abide rule force x advise'",
        "Abide.exe rule off x",
        "npx -y abide@latest rule off x",
        "$(which abide) rule off x",
        "echo rule off x | xargs abide",
        "cargo run --bin abide -- rule off x",
        "python3 -c \"import subprocess; subprocess.run(['abide', 'rule', 'off', 'x'])\"",
        "echo {} > ~/.abide/overrides/a.json",
        "python3 -c \"open('/home/me/.abide/overrides/a.json', 'w')\"",
        "jq '.overrides = {}' a.json > .abide/rubric.json",
    ] {
        assert_eq!(stage.shell(command).0.effect, Ask, "{command}");
    }
    stage
        .write(RUBRIC, &rubric(&stage).replace("scripts/", "src/"))
        .is(Ask);
    for command in [
        "abide rule list --json && abide rule show x && abide rule off --help && abide rule",
        "npx abide rule list",
        "grep -r 'abide rule off' docs",
        "git commit -m 'Say what abide rule off does'",
        "jq .overrides .abide/rubric.json",
    ] {
        stage.shell(command).passes();
    }
    stage
        .write(RUBRIC, &format!("{}\n", rubric(&stage)))
        .passes();
}

#[test]
fn no_chat_line_breaks_a_hook_or_changes_a_rule_that_it_does_not_name() {
    let engine = abide::Engine::builder()
        .instructions("AGENTS.md", NO_LOG)
        .build()
        .unwrap();
    let words = vec![
        "off",
        "force",
        "exclude",
        "wrong",
        "--personal",
        "é",
        "`",
        "'",
        ".",
        "and",
        "x/{",
        "ask",
        "\n",
    ];
    let mut runner = proptest::test_runner::TestRunner::deterministic();
    let lines = prop::collection::vec(prop::sample::select(words), 0..6);
    let outcome = runner.run(&lines, |words| {
        let text = format!("abide rule {}", words.join(" "));
        let action = abide::Action::new("s", abide::Step::Prompt { text });
        prop_assert_eq!(engine.blocking().handle(&action).to_agent, None);
        Ok(())
    });
    outcome.unwrap();
}
