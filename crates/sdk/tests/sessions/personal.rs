//! Which instruction files are read, and which of them may enter the repository's rubric.

use std::rc::Rc;

use abide::{Layer, Offline};

use crate::stage::Stage;

fn banning(word: &str) -> String {
    format!("- Never use `{word}()`.\n")
}

fn sources(stage: &Stage) -> Vec<String> {
    let mut paths: Vec<String> = stage
        .engine()
        .rules()
        .into_iter()
        .map(|rule| rule.source.path)
        .collect();
    paths.sort();
    paths
}

#[test]
fn the_users_own_files_hold_and_stay_out_of_the_rubric() {
    let stage = Stage::new(&[("AGENTS.md", &banning("a"))]);
    let own = [
        "../CLAUDE.md",
        "../home/.claude/rules/style/b.md",
        "../home/.codex/AGENTS.md",
        "CLAUDE.local.md",
    ];
    own.iter()
        .enumerate()
        .for_each(|(number, path)| stage.put(path, &banning(&format!("own{number}"))));

    stage
        .engine()
        .blocking()
        .read(Layer::Repository, &Offline)
        .unwrap();

    let expected = [
        "../CLAUDE.md",
        "AGENTS.md",
        "CLAUDE.local.md",
        "~/.claude/rules/style/b.md",
        "~/.codex/AGENTS.md",
    ];
    assert_eq!(sources(&stage), expected);
    let rubric = std::fs::read_to_string(stage.root().join(".abide/rubric.json")).unwrap();
    assert!(
        !rubric.contains("own") && !stage.requests()[0].contains("own0"),
        "{rubric}"
    );
}

#[test]
fn a_hosts_variable_moves_its_folder() {
    let mut stage = Stage::new(&[]);
    let files = [
        ".claude/CLAUDE.md",
        ".codex/AGENTS.md",
        "work/CLAUDE.md",
        "work/rules/a.md",
        "work/AGENTS.md",
    ];
    files.iter().enumerate().for_each(|(number, path)| {
        stage.put(&format!("../home/{path}"), &banning(&format!("f{number}")))
    });
    let folder = stage.home().join("work").to_string_lossy().into_owned();
    stage.setup = Some(Rc::new(move |builder| {
        let folder = folder.clone();
        builder.environment(move |name| {
            ["CLAUDE_CONFIG_DIR", "CODEX_HOME"]
                .contains(&name)
                .then(|| folder.clone())
        })
    }));
    assert_eq!(
        sources(&stage),
        ["~/work/AGENTS.md", "~/work/CLAUDE.md", "~/work/rules/a.md"]
    );
}

#[test]
fn a_vendored_skill_does_not_speak_for_the_repository() {
    let (a, b, c) = (banning("a"), banning("b"), banning("c"));
    let stage = Stage::new(&[
        (".agents/skills/react/AGENTS.md", &a),
        ("vendor/react/AGENTS.md", &b),
        ("vendor/react/SKILL.md", "A skill.\n"),
        ("src/skills/AGENTS.md", &c),
    ]);
    assert_eq!(sources(&stage), ["src/skills/AGENTS.md"]);
}
