//! The rubric under `git merge`: what merges by itself, and what `abide compile` makes of a conflict.

use std::collections::{BTreeMap, BTreeSet};

use abide::{Engine, Layer, Rule};
use serde_json::{Value, json};

use crate::scratch::{Scratch, run};
use crate::server::{assert_says, column};

const RUBRIC: &str = ".abide/rubric.json";

const RULES: &str = "# Rules\n\nThis is a shop.\n\n## Code\n\n- Never use `eval`.\n- The handlers are in one folder,\n  \
    and the views in another.\n- Never use `alert`.\n\n---\n\n## Layout\n\nThe code is in two parts.\n\n\
    | Folder | Holds |\n|---|---|\n| api | the server |\n\n## Work\n\n- Never run `git push --force`.\n";

const NESTED: &str = "- Never use `debugger`.\n\nThat is all.\n";

fn engine(scratch: &Scratch) -> Engine {
    Engine::builder().directory(scratch.root()).build().unwrap()
}

fn compile(scratch: &Scratch) {
    let ran = scratch.abide(&["compile"]);
    assert_eq!(ran.status, 0, "{ran:?}");
}

/// A model reads all that waits. It finds a command in each line that has `Finger weg`, and calls them all alike.
fn read(scratch: &Scratch) {
    let engine = engine(scratch);
    let mut answer = String::new();
    for (path, _) in engine.compile(Layer::Repository).unwrap().unread() {
        for (line, number) in scratch.read(&path).lines().zip(1..) {
            if let Some(command) = line
                .split('`')
                .nth(1)
                .filter(|_| line.contains("Finger weg"))
            {
                let reading = json!({"at": format!("{path}:{number}"), "name": "hands-off", "command": {"commands": [command]},
                                     "bad": command, "ok": "ls"});
                answer += &format!("{reading}\n");
            }
        }
        answer += &format!("{}\n", json!({"read": format!("{path}:1-999")}));
    }
    engine.answer(Layer::Repository, &answer).unwrap();
}

fn commit(scratch: &Scratch) {
    scratch.git("add -A");
    scratch.git("commit -q -m more");
}

/// Runs `ours` here and `theirs` on another branch, and merges. Returns the files that conflict.
fn merge(scratch: &Scratch, ours: impl FnOnce(), theirs: impl FnOnce()) -> String {
    scratch.git("checkout -q -B theirs");
    theirs();
    commit(scratch);
    scratch.git("checkout -q work");
    ours();
    commit(scratch);
    let merge = [
        "-c",
        "user.name=t",
        "-c",
        "user.email=t@example.invalid",
        "merge",
        "-q",
        "--no-edit",
        "theirs",
    ];
    run(scratch.command("git").args(merge), b"");
    scratch.git("diff --name-only --diff-filter=U")
}

fn compiled(files: &[(&str, &str)], reader: fn(&Scratch)) -> Scratch {
    let scratch = Scratch::new(files);
    reader(&scratch);
    commit(&scratch);
    scratch
}

fn rules(scratch: &Scratch) -> Vec<Rule> {
    engine(scratch).rules()
}

/// What each rule does, by its words.
fn readings(scratch: &Scratch) -> BTreeMap<(String, String), String> {
    let reading = |it: Rule| {
        (
            (it.source.path, it.text),
            format!("{:?}", (it.source.reader, it.enforce, it.check)),
        )
    };
    rules(scratch).into_iter().map(reading).collect()
}

#[track_caller]
fn assert_sound(scratch: &Scratch) {
    let compiled = engine(scratch).compile(Layer::Repository).unwrap();
    assert_eq!((compiled.validate(), &compiled.stale), (vec![], &vec![]));
    // Other programs read the file as plain JSON, and find every rule in its one list.
    let text = scratch.read(RUBRIC);
    let file: Value = serde_json::from_str(&text).unwrap();
    let whole = |entry: &Value| serde_json::from_value::<Rule>(entry.clone()).unwrap();
    let listed = Vec::from_iter(file["rules"].as_array().unwrap().iter().map(whole));
    let gists = |rules: &[Rule]| {
        let gist = |it: &Rule| json!([it.source.path, it.text, it.check]).to_string();
        let mut all = Vec::from_iter(rules.iter().map(gist));
        all.sort();
        all
    };
    assert_eq!(gists(&listed), gists(&compiled.rubric.rules));
    assert!(!compiled.save().unwrap() && scratch.read(RUBRIC) == text);
    let mut ids = BTreeSet::new();
    for rule in &compiled.rubric.rules {
        let text = scratch.read(&rule.source.path);
        let line = text.lines().nth(rule.source.line.unwrap() - 1).unwrap();
        assert!(
            line.contains(&rule.text) && ids.insert(&rule.id),
            "{rule:?} at {line}"
        );
    }
}

/// A rule that a branch adds.
#[derive(Debug)]
struct Addition {
    path: String,
    /// How many lines stay above it.
    after: usize,
    lines: String,
    by_model: bool,
}

impl Addition {
    fn random(random: &mut fastrand::Rng, branch: &str, near: Option<&Self>) -> Self {
        let path = match (near.filter(|_| random.u8(..4) > 0), random.u8(..5)) {
            (Some(other), _) if other.path.contains("rules/") => {
                format!(".cursor/rules/{branch}.mdc")
            }
            (Some(other), _) => other.path.clone(),
            (None, 0) => format!(".cursor/rules/{branch}.mdc"),
            (None, 1) => "api/AGENTS.md".into(),
            (None, _) => "AGENTS.md".into(),
        };
        let old: Vec<&str> = original(&path).lines().collect();
        // Lines in the middle of a passage, or between a table's rows, would make other passages of the old ones.
        let is_open = |at: &usize| {
            old.get(*at).is_none_or(|it| !it.starts_with([' ', '|']))
                && (*at > 0 || path != "AGENTS.md")
        };
        let is_near = |at: &usize| {
            near.is_none_or(|it| it.path != path || (1..4).contains(&it.after.abs_diff(*at)))
        };
        let places: Vec<usize> = (0..=old.len()).filter(is_open).filter(is_near).collect();
        let after = if random.u8(..4) == 0 {
            places[places.len() - 1]
        } else {
            random.choice(places).unwrap()
        };

        let by_model = random.bool();
        let sentence = if by_model {
            format!("Finger weg von `{branch}-tool`.")
        } else {
            format!("Never run `npm run {branch}`.")
        };
        let next = old[after..].iter().find(|it| !it.is_empty());
        let lines = match (random.u8(..3), old.get(after)) {
            (0, _) if next.is_none_or(|it| it.starts_with("## ")) => {
                format!("\n## Notes\n\n- {sentence}\n")
            }
            (_, Some(line)) if line.starts_with(char::is_alphabetic) => format!("{sentence}\n\n"),
            (1, None | Some(&"")) => format!("\n{sentence}\n"),
            _ => format!("- {sentence}\n"),
        };
        Self {
            path,
            after,
            lines,
            by_model,
        }
    }

    fn apply(&self, scratch: &Scratch) {
        let mut lines: Vec<&str> = original(&self.path).split_inclusive('\n').collect();
        lines.insert(self.after, &self.lines);
        scratch.put(&self.path, lines.concat());
        if self.by_model {
            read(scratch)
        } else {
            engine(scratch)
                .blocking()
                .read(Layer::Repository, &abide::Offline)
                .unwrap();
        }
    }
}

fn original(path: &str) -> &'static str {
    match path {
        "AGENTS.md" => RULES,
        "api/AGENTS.md" => NESTED,
        _ => "",
    }
}

#[test]
fn two_branches_that_each_add_a_rule_merge_whenever_their_instructions_do() {
    let cases = std::env::var("MERGE_CASES").map_or(30, |it| it.parse().unwrap());
    let (mut random, mut merged) = (fastrand::Rng::with_seed(18), 0);
    let files = [("AGENTS.md", RULES), ("api/AGENTS.md", NESTED)];
    let starts = [
        (compiled(&files, compile), false),
        (compiled(&files, read), true),
    ];
    starts
        .iter()
        .for_each(|(scratch, _)| drop(scratch.git("tag start")));
    for case in 0..cases {
        let (scratch, is_read) = &starts[case % 2];
        let ours = Addition::random(&mut random, "one", None);
        let mut theirs = Addition::random(&mut random, "two", Some(&ours));
        // Two readings of the same old lines are no addition.
        while !is_read && ours.by_model && theirs.by_model {
            theirs = Addition::random(&mut random, "two", Some(&ours));
        }
        scratch.git("reset -q --hard start");
        let added = std::cell::RefCell::new(BTreeMap::new());
        let add = |addition: &Addition| {
            addition.apply(scratch);
            let new = readings(scratch)
                .into_iter()
                .filter(|((_, text), _)| addition.lines.contains(text));
            added.borrow_mut().extend(new);
        };

        let conflicts = merge(scratch, || add(&ours), || add(&theirs));

        if conflicts.contains("AGENTS.md\n") {
            continue;
        }
        merged += 1;
        println!("{ours:?} {theirs:?}");
        assert_eq!(conflicts, "", "{}", scratch.git("diff"));
        assert_sound(scratch);
        let (added, all) = (added.into_inner(), readings(scratch));
        assert!(
            added.len() == 2 && added.iter().all(|(words, it)| all.get(words) == Some(it)),
            "{added:#?} {all:#?}"
        );
    }
    println!("{merged} of {cases} merged");
    assert!(merged > cases * 3 / 4, "{merged}");
}

#[test]
fn a_changed_word_or_a_new_sentence_changes_a_few_lines() {
    let scratch = compiled(&[("AGENTS.md", RULES)], compile);
    for (old, new, most) in [
        ("a shop", "a store", 2),
        ("`alert`", "`prompt`", 8),
        ("## Code\n\n", "## Code\n\n- Never use `confirm`.\n", 7),
    ] {
        scratch.put("AGENTS.md", RULES.replace(old, new));
        compile(&scratch);
        let counts = scratch.git("diff --numstat .abide");
        let lines: usize = counts
            .split('\t')
            .take(2)
            .map(|it| it.parse::<usize>().unwrap())
            .sum();
        assert!(lines <= most, "{}", scratch.git("diff .abide"));
        scratch.git("checkout -q .");
    }
}

#[test]
fn a_rule_written_by_hand_stores_no_line_that_could_move() {
    let rule = json!({"id": "mine", "text": "Never run `git push --force`.", "source": {"path": "AGENTS.md", "line": 24},
                      "check": {"type": "command", "commands": ["git push"]}});
    let rubric = json!({"version": 2, "rules": [rule]}).to_string();
    let scratch = compiled(&[("AGENTS.md", RULES), (RUBRIC, &rubric)], compile);
    let add = |old: &str, new: &str| {
        scratch.put("AGENTS.md", RULES.replace(old, new));
        compile(&scratch);
    };
    let conflicts = merge(
        &scratch,
        || add("shop.\n", "shop.\n\nIt sells.\n"),
        || add("`eval`.\n", "`eval`.\n- Never use `exec`.\n"),
    );
    assert_eq!(conflicts, "");
    assert_sound(&scratch);
    assert!(
        scratch
            .abide(&["explain", "mine"])
            .out
            .contains("AGENTS.md line 27")
    );
}

#[test]
fn every_rule_is_in_the_one_list_of_the_one_file_as_instruction_files_come_and_go() {
    let scratch = compiled(&[("AGENTS.md", RULES)], read);
    scratch.put("CLAUDE.md", "- Finger weg von `rmtool`.\n");
    read(&scratch);
    commit(&scratch);
    assert_sound(&scratch);
    assert_eq!(scratch.git("ls-files .abide").trim(), RUBRIC);
    assert_eq!(
        column(&scratch.rubric()["rules"], "id"),
        json!(Vec::from_iter(rules(&scratch).into_iter().map(|it| it.id)))
    );
    assert_eq!(scratch.abide(&["check", "--command", "rmtool"]).status, 1);

    scratch.put("web/AGENTS.md", "- Kein TODO.\n");
    let answer = json!({"at": "web/AGENTS.md:1", "name": "todo", "text": {"pattern": "TODO"}, "file": "web/a.txt", "bad": "TODO", "ok": "done"});
    engine(&scratch)
        .answer(Layer::Repository, &answer.to_string())
        .unwrap();
    commit(&scratch);
    scratch.put("web/a.txt", "TODO\n");
    assert_eq!(scratch.abide(&["check", "--base", "HEAD"]).status, 1);

    scratch.git("rm -q CLAUDE.md");
    compile(&scratch);
    assert_sound(&scratch);
}

/// Replaces words in `AGENTS.md`, and compiles.
fn edit(scratch: &Scratch, old: &str, new: &str) {
    scratch.put("AGENTS.md", scratch.read("AGENTS.md").replacen(old, new, 1));
    compile(scratch);
}

#[test]
fn merges_go_on_around_what_earlier_merges_have_added() {
    let scratch = compiled(&[("AGENTS.md", RULES)], compile);
    let above = |old: &str, new: &str| edit(&scratch, old, &format!("{new}{old}"));
    for [ours, theirs] in [
        [
            ("## Layout", "## New\n\n- Never use `a1`.\n\n"),
            ("The code is", "Never use `a2`.\n\n"),
        ],
        [
            ("## New", "Never use `b1`.\n\n"),
            ("- Never use `a1`", "- Never use `b2`.\n"),
        ],
        [
            ("| Folder", "It is small.\n\n"),
            ("## Work", "It is old.\n\nIt is slow.\n\n"),
        ],
        [
            ("This is", "It is ours.\n\n"),
            ("- Never use `eval`", "- Never use `c1`.\n"),
        ],
        [
            ("| Folder", "Never use `d1`.\n\n"),
            ("- Never run", "- Never use `d2`.\n"),
        ],
    ] {
        let conflicts = merge(
            &scratch,
            || above(ours.0, ours.1),
            || above(theirs.0, theirs.1),
        );
        assert_eq!(conflicts, "", "{}", scratch.git("diff"));
        assert_sound(&scratch);
    }
    assert_eq!(rules(&scratch).len(), 10);
}

#[test]
fn branches_that_disagree_on_the_last_rule_never_merge_into_broken_json() {
    let (one, two) = ("- Never use `eval`.\n", "- Never use `alert`.\n");
    let added = ("## Top\n", "## Top\n- Never use `exec`.\n");
    for (listed, ours, count) in [
        (
            String::new(),
            ("## End\n", "## End\n- Never use `eval`.\n"),
            2,
        ),
        (one.to_owned(), (one, ""), 1),
        (format!("{one}{two}"), (two, ""), 2),
    ] {
        let text = format!("## Top\n\nA shop.\n\n## End\n{listed}");
        let scratch = compiled(&[("AGENTS.md", &text)], compile);
        let conflicts = merge(
            &scratch,
            || edit(&scratch, ours.0, ours.1),
            || edit(&scratch, added.0, added.1),
        );
        if !conflicts.is_empty() {
            compile(&scratch);
        }
        assert_sound(&scratch);
        assert_eq!(rules(&scratch).len(), count);
    }
}

/// Both branches append a rule that only a model can read, and the user keeps both lines.
fn in_conflict(before_merge: impl FnOnce(&Scratch)) -> Scratch {
    let text = "- Finger weg von `old-tool`.\n";
    let scratch = compiled(&[("AGENTS.md", text)], read);
    let line = |name: &str| format!("- Finger weg von `{name}`.\n");
    let add = |name: &str| {
        scratch.put("AGENTS.md", text.to_owned() + &line(name));
        read(&scratch);
    };
    let ours = || {
        add("our-tool");
        before_merge(&scratch);
    };
    assert!(merge(&scratch, ours, || add("their-tool")).contains(RUBRIC));
    let refused = scratch.abide(&["compile"]);
    assert!(
        refused.status == 2 && refused.err.contains("AGENTS.md: line 2"),
        "{refused:?}"
    );
    scratch.put(
        "AGENTS.md",
        [text, &line("our-tool"), &line("their-tool")].concat(),
    );
    scratch
}

fn refuses(scratch: &Scratch, session: &str, command: &str) -> bool {
    let call = json!({"session_id": session, "tool_name": "Bash", "tool_use_id": command, "tool_input": {"command": command}});
    scratch.hook("PreToolUse", call)["hookSpecificOutput"]["permissionDecision"] == "deny"
}

#[test]
fn a_conflict_is_told_once_with_its_line_while_the_last_good_rules_hold() {
    let scratch = in_conflict(|scratch| drop(scratch.prompt("Merge it.")));
    let line = scratch
        .read(RUBRIC)
        .lines()
        .position(|it| it.starts_with("<<<<<<<"))
        .unwrap()
        + 1;
    let told = scratch.prompt("Go on.");
    assert_says(
        &told["systemMessage"],
        &format!("{RUBRIC}: line {line} has a conflict marker"),
    );
    assert_says(&told["systemMessage"], "`abide compile` resolves it");
    assert!(!scratch.prompt("More.").to_string().contains("conflict"));

    let start = |session: &str| {
        scratch.hook(
            "SessionStart",
            json!({"session_id": session, "source": "startup"}),
        )
    };
    assert_says(&start("new")["systemMessage"], "conflict marker");
    assert!(
        !scratch
            .hook(
                "UserPromptSubmit",
                json!({"session_id": "new", "prompt": "Go."})
            )
            .to_string()
            .contains("conflict")
    );
    assert!(
        ["s", "new"]
            .iter()
            .all(|it| refuses(&scratch, it, "our-tool") && refuses(&scratch, it, "old-tool"))
    );
    assert_eq!(
        [&["compile", "--check"][..], &["check"]].map(|it| scratch.abide(it).status),
        [2, 2]
    );

    // As in a fresh clone, before and after the markers are committed.
    for session in ["clone", "later"] {
        std::fs::remove_dir_all(scratch.home().join(".abide")).unwrap();
        assert!(refuses(&scratch, session, "our-tool"));
        scratch.git("commit -q --allow-empty -am markers");
    }
}

#[test]
fn a_rubric_that_was_never_committed_holds_on_when_it_is_garbled() {
    let scratch = Scratch::new(&[("AGENTS.md", "- Finger weg von `old-tool`.\n")]);
    read(&scratch);
    scratch.prompt("Go.");
    let garbled = format!("=======\n{}", scratch.read(RUBRIC));
    scratch.put(RUBRIC, &garbled);
    assert!(refuses(&scratch, "new", "old-tool"));
    let ran = scratch.abide(&["compile"]);
    assert!(
        ran.status == 2 && ran.err.contains("do not pair up") && scratch.read(RUBRIC) == garbled,
        "{ran:?}"
    );
}

#[test]
fn compile_resolves_a_conflict_with_both_readings_and_no_model() {
    for is_committed in [false, true] {
        let scratch = in_conflict(|_| {});
        if is_committed {
            scratch.put(RUBRIC, scratch.read(RUBRIC).replace('\n', "\r\n"));
            commit(&scratch);
        }
        let ran = scratch.abide(&["compile"]);
        assert!(
            ran.status == 0 && ran.out.contains("both sides kept"),
            "{ran:?}"
        );
        assert_sound(&scratch);
        assert_eq!(scratch.abide(&["compile", "--request"]).out, "");
        for tool in ["old-tool", "our-tool", "their-tool"] {
            assert_eq!(
                scratch.abide(&["check", "--command", tool]).status,
                1,
                "{tool}"
            );
        }
    }
}

#[test]
fn two_edits_of_one_rule_are_joined_or_both_kept_and_two_values_of_a_setting_are_left_to_the_user()
{
    let edited = |old: &str, ours: &str, theirs: &str| {
        let scratch = compiled(&[("AGENTS.md", "- Never use `eval`.\n")], compile);
        let edit = |new: &str| {
            scratch.put(
                RUBRIC,
                scratch
                    .read(RUBRIC)
                    .replacen(old, &format!("{old} {new},"), 1),
            )
        };
        assert!(merge(&scratch, || edit(ours), || edit(theirs)).contains(RUBRIC));
        let (before, ran) = (scratch.read(RUBRIC), scratch.abide(&["compile"]));
        (
            scratch.json(&["explain"]).1,
            before == scratch.read(RUBRIC),
            ran,
        )
    };
    let id = r#""id": "no-eval","#;
    let (rules, ..) = edited(id, r#""enforce": "ask""#, r#""exclude": ["a"]"#);
    assert_eq!(
        [column(&rules, "enforce"), column(&rules, "exclude")],
        [json!(["ask"]), json!([["a"]])]
    );

    let (rules, _, ran) = edited(id, r#""enforce": "ask""#, r#""enforce": "advise""#);
    assert!(
        column(&rules, "enforce") == json!(["ask", "advise"])
            && ran.out.contains("differ on rule \"no-eval\""),
        "{ran:?}"
    );

    let (_, is_kept, ran) = edited(
        r#""version": 4,"#,
        r#""thresholds": {"act": 0.9}"#,
        r#""thresholds": {"act": 0.7}"#,
    );
    assert!(
        is_kept && ran.status == 2 && ran.err.contains("`thresholds.act`: 0.9 and 0.7"),
        "{ran:?}"
    );
}

#[test]
fn compile_keeps_what_two_branches_have_each_mended() {
    let scratch = compiled(&[("AGENTS.md", RULES)], compile);
    let off = |id: &str| assert_eq!(scratch.abide(&["rule", "off", id]).status, 0);
    merge(&scratch, || off("no-eval"), || off("no-alert"));
    compile(&scratch);
    assert_sound(&scratch);
    assert_eq!(rules(&scratch).len(), 1);
}

#[test]
fn a_renamed_folder_keeps_its_readings_and_takes_their_paths_along() {
    let text = "- Kein TODO in den Quellen.\n- Never use `eval`.\n";
    let scratch = Scratch::new(&[
        ("api/AGENTS.md", text),
        ("api/src/a.txt", "a\n"),
        ("web/AGENTS.md", text),
        ("web/src/a.txt", "a\n"),
    ]);
    let reading = |folder: &str| {
        json!({"at": format!("{folder}/AGENTS.md:1"), "name": folder, "text": {"pattern": "TODO"}, "in": format!("{folder}/src/**"),
               "file": format!("{folder}/src/a.txt"), "bad": "TODO", "ok": "done"})
    };
    let all = json!({"read": ["api/AGENTS.md:1-2", "web/AGENTS.md:1-2"]});
    engine(&scratch)
        .answer(
            Layer::Repository,
            &format!("{}\n{}\n{all}", reading("api"), reading("web")),
        )
        .unwrap();
    let excluded = scratch.abide(&["rule", "exclude", "api", "api/src/old.txt"]);
    assert_eq!(excluded.status, 0, "{excluded:?}");
    commit(&scratch);
    scratch.put("apps/.keep", "");
    scratch.git("mv api web apps");
    scratch.git("mv apps/api server");

    compile(&scratch);

    assert_sound(&scratch);
    assert_eq!(scratch.abide(&["compile", "--request"]).out, "");
    commit(&scratch);
    for (path, broken) in [
        ("server/src/a.txt", Some("api")),
        ("apps/web/src/a.txt", Some("web")),
        ("server/b.txt", None),
        ("server/src/old.txt", None),
    ] {
        scratch.put(path, "TODO\n");
        let report = scratch.json(&["check", path]).1;
        assert_eq!(report["rules"][0]["id"].as_str(), broken, "{path}");
    }
}

#[test]
fn a_rubric_of_version_3_opens_whole_and_loses_nothing_when_it_is_next_written() {
    let (text, stored) = (
        include_str!("released/version-3/instructions.txt"),
        include_str!("released/version-3/rubric.json"),
    );
    let scratch = Scratch::new(&[("AGENTS.md", text), (RUBRIC, stored)]);
    let listed = || {
        let mut rules = scratch.json(&["explain"]).1;
        for rule in rules.as_array_mut().unwrap() {
            rule["source"]
                .as_object_mut()
                .unwrap()
                .remove("line")
                .unwrap();
        }
        rules
    };
    let old: Value = serde_json::from_str(stored).unwrap();
    compile(&scratch);
    assert_eq!(
        (&listed(), scratch.read(RUBRIC).as_str()),
        (&old["rules"], stored)
    );

    scratch.put("AGENTS.md", format!("{text}\nThat is all.\n"));
    compile(&scratch);
    assert!(scratch.read(RUBRIC).contains(r#""version": 4"#));
    assert_eq!(listed(), old["rules"]);
    assert_eq!(
        engine(&scratch)
            .compile(Layer::Repository)
            .unwrap()
            .unread(),
        [("AGENTS.md".to_owned(), 2)]
    );
}
