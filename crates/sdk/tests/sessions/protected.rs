//! A protected file is protected wherever it lies, and from whichever tool.

use abide::Effect::{Deny, Proceed};
use abide::{Operation, Step, ToolCall};
use serde_json::{Value, json};

use crate::crowds::fill;
use crate::stage::Stage;

fn guarding(scope: &str, forbid: &[&str]) -> Value {
    json!({"scope": [scope], "check": {"type": "path", "forbid": forbid}})
}

#[test]
fn a_folder_is_not_deleted_with_a_protected_file_in_it() {
    let stage = Stage::with_rules(&[guarding("*.db", &["delete"])]);
    stage.put("data/.gitignore", "*\n");
    stage.put("data/deep/shop.db", "rows");
    stage.put("web/node_modules/a/test.db", "rows");
    stage.put("web/build/CACHEDIR.TAG", "");
    stage.put("web/build/cache.db", "rows");
    stage.shell("rm -rf data").is(Deny);
    stage.shell("rm -rf web").passes();
    stage.shell("rm -rf web/node_modules").passes();

    fill(&stage, "many", 5500);
    stage.shell("rm -rf many").passes();
    stage.put("many/p9/z.db", "rows");
    stage.shell("rm -rf many").is(Deny);
    stage.shell("rm many/*/*.*").is(Deny);
}

#[test]
fn another_servers_tool_is_judged_by_the_files_that_it_names() {
    let stage = Stage::with_rules(&[
        guarding("dist/**", &["create", "change", "delete"]),
        guarding("keys.txt", &["read"]),
    ]);
    stage.put("dist/a.js", "a();\n");
    let cases = [
        (
            "mcp__files__write_file",
            json!({"path": stage.root().join("dist/a.js"), "content": ""}),
            Deny,
        ),
        (
            "mcp__files__edit_file",
            json!({"path": "dist/a.js", "edits": []}),
            Deny,
        ),
        (
            "mcp__files__move_file",
            json!({"source": "dist", "destination": "old"}),
            Deny,
        ),
        (
            "mcp__files__move_file",
            json!({"source": "b.js", "destination": "dist/b.js"}),
            Deny,
        ),
        (
            "mcp__files__read_multiple_files",
            json!({"paths": ["a", "keys.txt"]}),
            Deny,
        ),
        (
            "ide_replaceTextInFile",
            json!({"pathInProject": "dist/a.js"}),
            Deny,
        ),
        (
            "mcp__code__delete_lines",
            json!({"relative_path": "dist/a.js"}),
            Deny,
        ),
        (
            "mcp__files__write_file",
            json!({"path": "src/a.ts", "content": "dist/a.js"}),
            Proceed,
        ),
        (
            "mcp__files__edit_file",
            json!({"path": "dist/a.js", "dryRun": true}),
            Proceed,
        ),
        (
            "mcp__files__read_text_file",
            json!({"path": "dist/a.js"}),
            Proceed,
        ),
        (
            "mcp__files__get_file_info",
            json!({"path": "keys.txt"}),
            Proceed,
        ),
        (
            "mcp__files__copy_file",
            json!({"source": "dist/a.js", "destination": "b.js"}),
            Proceed,
        ),
        (
            "mcp__write__list_directory",
            json!({"path": "dist"}),
            Proceed,
        ),
        (
            "mcp__forge__delete_file",
            json!({"repo": "other", "path": "dist/a.js"}),
            Proceed,
        ),
        (
            "mcp__tracker__create_attachment",
            json!({"file_path": "dist/a.js"}),
            Proceed,
        ),
    ];
    for (tool, input, effect) in cases {
        let call = ToolCall::new("1", tool, Operation::Unknown).with_input(input.clone());
        assert_eq!(
            stage.step(Step::Call { call }).0.effect,
            effect,
            "{tool} {input}"
        );
    }
}

#[test]
fn a_deletion_counts_as_far_as_it_reaches() {
    let stage = Stage::with_rules(&[guarding("*.db", &["delete"])]);
    stage.put("data/deep/shop.db", "rows");
    for line in ["rm -rf ..", "rm -R data/*", "rm $FLAGS data", "rm data/*/*"] {
        stage.shell(line).is(Deny);
    }
    for line in ["rm -f data/*", "rmdir data/deep", "rm -rf ../other"] {
        stage.shell(line).passes();
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_deleted_without_what_it_leads_to() {
    let stage = Stage::with_rules(&[guarding("*.db", &["delete"])]);
    stage.put("data/shop.db", "rows");
    for (link, target) in [("latest", "data"), ("live.db", "src/a.ts")] {
        std::os::unix::fs::symlink(target, stage.root().join(link)).unwrap();
    }
    stage.shell("rm -rf latest").passes();
    stage.shell("rm -rf latest/").is(Deny);
    stage.shell("rm live.db").is(Deny);
}

#[test]
fn git_clean_is_refused_only_if_it_takes_a_protected_file() {
    let stage = Stage::with_rules(&[guarding("*.db", &["delete"])]);
    stage.put(".gitignore", "shop.db\n");
    stage.put("data/shop.db", "rows");
    stage.put("dist/made.db", "rows");
    for flags in ["-fdx", "-fdX", "-xf data"] {
        let line = format!("git clean {flags}");
        stage.shell(&line).is(Deny).tells_agent("data/shop.db");
    }
    stage.shell("cd src && git clean -fdx ..").is(Deny);
    for flags in ["-fd", "-fx", "-fdxn", "-fdx src", "-fdx -e '*.db'"] {
        stage.shell(&format!("git clean {flags}")).passes();
    }
    stage.shell("git -C src clean -fdx").passes();
}
