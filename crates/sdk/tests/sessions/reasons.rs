//! The log says why a broken rule did not hold up the agent.

use abide::{Band, Lift, Softened};
use serde_json::json;

use crate::stage::{CLEAN, EDITED, LOGGING, NO_LOG, Stage};

fn softened(stage: &Stage) -> Vec<Softened> {
    stage
        .engine()
        .events()
        .0
        .into_iter()
        .flat_map(|event| event.softened)
        .collect()
}

/// The stages that have decided, each once.
fn stages(stage: &Stage) -> Vec<String> {
    let mut names: Vec<String> = softened(stage).into_iter().map(|it| it.stage).collect();
    names.dedup();
    names
}

#[test]
fn a_reason_names_its_rule_and_place_and_quotes_nothing() {
    let stage = Stage::under(NO_LOG);
    stage
        .write(
            "src/a.ts",
            "private();\nconsole.log(secret); // abide-allow: no-console-log my words\n",
        )
        .passes();
    let expected = json!([{
        "ruleId": "no-console-log", "file": "src/a.ts", "line": 2, "band": "flag",
        "stage": "marker", "reason": "the agent objects in an abide-allow comment",
    }]);
    assert_eq!(json!(softened(&stage)), expected);
    let log = json!(stage.engine().events().0).to_string();
    assert!(
        !log.contains("secret") && !log.contains("my words"),
        "{log}"
    );
}

#[test]
fn the_first_stage_with_a_reason_decides() {
    let stage = Stage::new(&[("AGENTS.md", NO_LOG), ("src/old.ts", LOGGING)]);
    stage.prompt("abide allow no-console-log");
    stage.write("src/old.ts", CLEAN).passes();
    stage.write("src/a.ts", LOGGING).passes();
    assert_eq!(stages(&stage), ["moved"]);
    stage.write("src/b.ts", "console.log('new');\n").passes();
    assert_eq!(stages(&stage), ["moved", "lifted"]);
    assert!(softened(&stage).iter().all(|it| it.band == Band::Clear));
}

#[test]
fn whose_change_it_is_has_its_reasons() {
    let stage = Stage::new(&[("AGENTS.md", NO_LOG), (".gitignore", "out/\n")]);
    stage
        .git("checkout -q -b theirs")
        .put("src/theirs.ts", LOGGING);
    stage.commit().git("checkout -q work");

    stage.prompt("Go.");
    stage.write("out/a.ts", LOGGING).passes();
    assert_eq!(stages(&stage), ["ignored"]);

    stage.prompt("Go.");
    stage.doing("git merge theirs", || stage.git("merge -q theirs"));
    stage.stop().passes();
    assert_eq!(stages(&stage)[1..], ["pulled-file"]);

    stage.prompt("Go.");
    stage.write("src/a.ts", EDITED).passes();
    stage.put("src/a.ts", &format!("{EDITED}console.log('mine');\n"));
    stage.put("src/mine.ts", "console.log('mine too');\n");
    stage.stop().passes();
    assert_eq!(stages(&stage)[2..], ["by-others", "unknown-author"]);
}

#[test]
fn the_users_word_has_its_reasons() {
    let stage = Stage::under("- Never run `npm run dev`.\n- Run `npm test` before you finish.\n");
    stage.prompt("Run `npm run dev`. Skip the tests.");
    stage.shell("npm run dev").passes();
    stage.write("src/a.ts", EDITED).passes();
    stage.stop().passes();
    stage.engine().lift(&Lift::Observe).unwrap();
    stage.prompt("Go.");
    stage.shell("npm run dev").passes();
    assert_eq!(stages(&stage), ["ordered", "skipped", "observed"]);
}
