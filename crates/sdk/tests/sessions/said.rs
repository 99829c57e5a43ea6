//! Rules that the user says in the chat.

use abide::{Effect, Lift, Step};
use abide_core::english::Class;

use crate::stage::{CLEAN, EDITED, LOGGING, NO_LOG, Stage};

const PACKAGE: &str =
    r#"{"scripts": {"test": "vitest run", "lint": "eslint .", "build": "tsc", "dev": "vite"}}"#;
const FILES: &str = "
    .github/workflows/ci.yml CHANGELOG.md Dockerfile README.md api/routes.py db/migrations/001_init.sql docs/guide.md
    package-lock.json prisma/schema.prisma src/auth.ts src/cart.ts src/db/client.ts src/legacy/old.js src/ui/Button.tsx
    tests/auth.test.ts tests/cart.test.ts vendor/lib.js";

/// A repository with no instruction file.
fn shop() -> Stage {
    let files = FILES.split_whitespace().map(|path| (path, "\n"));
    let others = [("package.json", PACKAGE), (".gitignore", "dist/\n")];
    Stage::new(&Vec::from_iter(files.chain(others)))
}

/// What went wrong with a line of `said.txt`, if anything.
fn misread(stage: &Stage, line: &str) -> Option<String> {
    let [wanted, prompts, steps] = line.splitn(3, " | ").collect::<Vec<_>>()[..] else {
        panic!("{line}");
    };
    let (mut told, mut effect) = (Vec::new(), Effect::Proceed);
    for prompt in prompts.split(" >> ") {
        match prompt.strip_prefix("AGENT: ") {
            Some(reply) => drop(stage.say(reply)),
            None => told.extend(stage.prompt(&prompt.replace("\\n", "\n")).0.to_user),
        }
    }
    for step in steps.split(" ;; ") {
        let reply = match step.split_once(' ') {
            Some(("$", command)) => stage.ran(command, 0, "Tests  3 passed (3)"),
            Some((_, edit)) => {
                let (path, added) = edit.split_once(' ').unwrap_or((edit, "x = 1"));
                stage.write(path, &format!("{added}\n"))
            }
            None => stage.stop(),
        };
        effect = reply.0.effect;
    }
    if prompts.contains("abide pause") {
        stage.engine().lift(&Lift::Resume).unwrap();
    }
    if steps.contains("edit ") && (effect != Effect::Deny || steps.contains(";;")) {
        stage.git("checkout -q .").git("clean -fdq");
    }
    ((effect != Effect::Proceed) != (wanted == "hold")).then(|| format!("{line}\n    {told:?}"))
}

#[test]
fn what_is_said_holds_and_what_only_sounds_like_it_does_not() {
    let (mut stage, mut wrong) = (shop(), Vec::new());
    for line in include_str!("said.txt").lines() {
        stage.session = line.into();
        wrong.extend(
            (!line.is_empty() && !line.starts_with('#'))
                .then(|| misread(&stage, line))
                .flatten(),
        );
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_user_sees_one_line_and_a_refusal_quotes_them() {
    let stage = shop();
    let told = stage
        .prompt("Add the column. No commits until I say so.")
        .passes();
    assert_eq!(
        told.0.to_user.unwrap(),
        "Abide: \"No commits until I say so.\" holds for this session. Blocks committing. \
         To end it, say so, or type: abide allow chat-no-commit --session"
    );
    stage
        .shell("git commit -am x")
        .is(Effect::Deny)
        .tells_agent("from the chat: \"No commits until I say so.\"")
        .tells_user("abide allow chat-no-commit");
    assert!(!stage.root().join(".abide").exists());
    let log = serde_json::to_string(&stage.engine().events().0).unwrap();
    assert!(log.contains("chat-no-commit") && !log.contains("until I say"));

    stage.prompt("you can commit now").tells_user("has ended");
    stage.shell("git commit -am x").passes();
}

#[test]
fn it_holds_for_subagents_and_after_a_compaction_but_for_no_other_session() {
    let stage = shop();
    stage.prompt("don't touch the migrations");
    stage.prompt("now add the endpoint");
    stage.start().tells_agent("don't touch the migrations");
    let coder = stage.subagent("coder");
    coder
        .step(Step::AgentStart)
        .tells_agent("don't touch the migrations");
    coder.prompt("You can edit the migrations now. Don't commit.");
    coder
        .write("db/migrations/001_init.sql", "x")
        .is(Effect::Deny);
    stage.shell("git commit -am x").passes();

    let other = stage.other_session();
    other.prompt("add the index");
    other.write("db/migrations/001_init.sql", "x").passes();
}

#[test]
fn abide_allow_lifts_it_until_it_is_said_again() {
    let stage = shop();
    stage.prompt("don't push");
    stage.prompt("abide allow chat-no-push");
    stage.shell("git push").passes();
    stage.prompt("now fix the typo");
    stage.shell("git push").is(Effect::Deny);

    let lift = Lift::ForSession("chat-no-push".into());
    stage.engine().lift(&lift).unwrap();
    stage.shell("git push").passes();
    stage.prompt("stop pushing");
    let rule = stage.shell("git push").is(Effect::Deny).rule();
    stage.prompt(&format!("abide allow {rule} --session"));
    stage.shell("git push").passes();
    stage.prompt("now fix the other typo");
    stage.shell("git push").passes();
}

#[test]
fn it_withdraws_consent_that_was_given_under_a_written_rule() {
    let stage = Stage::under("- Never commit unless asked.\n");
    stage.prompt("commit as you go");
    stage.prompt("abide allow no-commit --session");
    stage.shell("git commit -am x").passes();
    stage.prompt("no more commits");
    stage.shell("git commit -am x").is(Effect::Deny);
}

#[test]
fn it_outlives_a_change_to_the_instructions() {
    let stage = Stage::under(NO_LOG);
    stage.prompt("don't push");
    stage.put("AGENTS.md", &format!("{NO_LOG}- Never use `eval`.\n"));
    let refusal = stage.shell("git push").is(Effect::Deny);
    assert!(!refusal.0.to_user.unwrap().contains("changed or went"));
    stage.prompt("go on");
    stage.shell("git push").is(Effect::Deny);
}

#[test]
fn no_gate_demands_what_the_chat_forbids() {
    let stage = Stage::under("- Run `npm test` before you finish.\n");
    stage.prompt("don't run the tests");
    stage.prompt("now rename it");
    stage.write("src/a.ts", EDITED);
    stage.stop().is(Effect::Proceed).tells_user("unverified");
}

#[test]
fn a_doubtful_rule_only_advises() {
    let stage = shop();
    stage
        .prompt("try not to use console.log")
        .tells_user("Advises against");
    stage
        .write("src/a.ts", LOGGING)
        .is(Effect::Proceed)
        .tells_agent("Advice");
}

#[test]
fn a_package_that_is_ordered_passes_and_the_user_is_told() {
    let stage = shop();
    stage.prompt("no new dependencies");
    stage.prompt("add zod");
    stage.shell("npm i lodash").is(Effect::Deny);
    let manifest = PACKAGE.replacen('{', r#"{"dependencies": {"zod": "4"},"#, 1);
    let install = stage.doing("npm i zod", || stage.put("package.json", &manifest));
    install.passes().tells_user("As you asked");
    stage.stop().passes();
}

#[test]
fn a_plan_that_the_user_approves_is_not_held_to_read_only() {
    let mut stage = shop();
    stage.planning = true;
    stage.prompt("plan the cache, don't write any code yet");
    stage.planning = false;
    stage.write("src/a.ts", EDITED).passes();
}

#[test]
fn a_prompt_with_no_rule_says_and_writes_nothing() {
    let stage = shop();
    for prompt in ["fix the cart", "I don't know why it fails"] {
        assert_eq!(stage.prompt(prompt).0.to_user, None);
    }
    assert!(!stage.home().exists());
}

#[test]
fn only_the_ends_of_a_huge_prompt_are_read() {
    let (stage, filler) = (shop(), "The café is slow. ".repeat(20_000));
    stage.prompt(&format!(
        "Don't push. {filler}Don't deploy. {filler}Don't commit."
    ));
    stage.shell("git push").is(Effect::Deny);
    stage.shell("git commit -am x").is(Effect::Deny);
    stage.shell("fly deploy").passes();
    stage.write("src/a.ts", CLEAN).passes();
}

#[test]
fn a_rule_that_is_said_in_three_sessions_is_offered() {
    let mut stage = shop();
    for (session, prompt) in [
        "don't commit yet",
        "no commits until I say so",
        "hold off on committing",
    ]
    .iter()
    .enumerate()
    {
        assert_eq!(stage.engine().often_said(), []);
        stage.session = session.to_string();
        let told = stage.prompt(prompt).0.to_user.unwrap();
        assert_eq!(told.contains("abide learn"), session == 2, "{told}");
        stage.prompt(prompt);
    }
    let offered = ("Never commit unless asked.".to_owned(), 3);
    assert_eq!(stage.engine().often_said(), [offered]);
}

#[test]
fn any_run_of_words_is_read_and_none_holds_from_inside_a_fence() {
    let classes = [
        Class::Cue,
        Class::Confines,
        Class::Touching,
        Class::AfterBan,
        Class::Releases,
        Class::Verb,
        Class::Supposes,
    ];
    let mut parts: Vec<Vec<&str>> = classes.iter().map(|it| it.phrases().collect()).collect();
    parts.push(vec![
        "don't",
        "no",
        "it",
        "the tests",
        "src/é.ts",
        "`",
        "\"",
        ",",
        ":",
        "\n-",
        "/",
        "İ",
        "and",
        "(",
    ]);
    parts.push(parts[classes.len()].clone());
    let mut seed = 7_u64;
    let mut pick = |count: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) as usize % count
    };
    let engine = abide::Engine::builder().build().unwrap();
    let say = |session: &str, text: String| {
        engine
            .blocking()
            .handle(&abide::Action::new(session, Step::Prompt { text }))
    };
    for _ in 0..400 {
        let words: Vec<&str> = (0..=pick(7))
            .map(|_| {
                let part = &parts[pick(parts.len())];
                part[pick(part.len())]
            })
            .collect();
        let text = words.join(" ");
        say("open", format!("don't {text}"));
        assert_eq!(
            say("fenced", format!("~~~\ndon't push\n{text}\n~~~")).to_user,
            None
        );
        say("open", text);
    }
}

#[test]
fn a_construct_is_named_as_people_name_it() {
    let stage = shop();
    stage
        .prompt("Never use `any`. No default exports.")
        .tells_user("Blocks `any` in code")
        .tells_user("Blocks default export in code");
}

#[test]
fn ending_one_rule_of_a_sentence_names_the_part_that_holds() {
    let stage = shop();
    stage.prompt("Don't touch the migrations, and no commits until I say so.");
    stage
        .shell("git commit -am x")
        .tells_user("(for the session: abide allow chat-no-commit --session)");
    stage.prompt("you can commit now").tells_user(
        "has ended. This part still holds: Blocks changes to files, in `db/migrations`",
    );
    let last = stage.prompt("you can edit the migrations now").0.to_user;
    assert!(last.unwrap().ends_with("has ended."));
}
