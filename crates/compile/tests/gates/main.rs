//! Sentences about the course of a session.

use abide_compile::{Document, compile, find_quote};
use abide_core::{Check, Enforcement, Rule};
use proptest::prelude::*;

fn gates(text: &str) -> Vec<Rule> {
    let rubric = compile(
        &[Document {
            path: "AGENTS.md".into(),
            text: text.into(),
            ..Document::default()
        }],
        None,
    );
    rubric
        .rules
        .into_iter()
        .filter(|rule| rule.check.is_gate())
        .collect()
}

fn short(rule: &Rule) -> String {
    let mut parts = match &rule.check {
        Check::Evidence(it) => {
            let names: Vec<String> = it
                .commands
                .iter()
                .cloned()
                .chain(it.agent.iter().map(|it| format!("@{it}")))
                .collect();
            vec![
                names.join(" | "),
                if it.before.is_empty() {
                    String::new()
                } else {
                    format!("> {}", it.before.join(", "))
                },
            ]
        }
        Check::Remind(it) => {
            let words = it
                .words
                .iter()
                .take(3)
                .chain(&it.commands)
                .cloned()
                .collect::<Vec<_>>()
                .join(", ");
            vec![
                format!("{:?}", it.on),
                words,
                it.file.clone().unwrap_or_default(),
                it.agent.iter().map(|it| format!("@{it}")).collect(),
            ]
        }
        Check::Output(it) => {
            vec![
                format!("{:?}", it.mode),
                it.commands.join(", "),
                if it.pattern.starts_with("(?i)") {
                    "~".into()
                } else {
                    it.pattern.clone()
                },
            ]
        }
        Check::Confidence(it) => vec![it.agents.join(", "), it.threshold.to_string()],
        _ => unreachable!(),
    };
    parts.extend(
        rule.scope
            .as_slice()
            .iter()
            .map(|glob| format!("in {glob}")),
    );
    parts.extend((rule.enforce == Enforcement::Advise).then(|| "(advice)".into()));
    parts.retain(|part| !part.is_empty());
    parts.join(" ")
}

/// Each line is a text, `=>`, and its gates parted by `;`.
fn check(table: &str) {
    let mut wrong = Vec::new();
    for (text, wanted) in table
        .lines()
        .filter_map(|line| line.trim().split_once(" =>"))
    {
        let text = text.replace("\\n", "\n");
        let rules = gates(&text);
        let got = rules.iter().map(short).collect::<Vec<_>>().join("; ");
        let faults: Vec<String> = rules.iter().flat_map(abide_judge::validate).collect();
        if got != wanted.trim()
            || !faults.is_empty()
            || rules
                .iter()
                .any(|rule| find_quote(&text, &rule.text).is_none())
        {
            wrong.push(format!("{text:?} => {got} {faults:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn evidence_before_stopping() {
    check(
        r#"
        Always run `npm test` before you finish. => npm test
        Run `cargo test --workspace` before marking a task as complete. => cargo test --workspace
        Before you say you're done, run `pytest -q` and fix any failures. => pytest -q
        Make sure `make check` passes before handing the work back. => make check
        `go test ./...` must pass. => go test ./...
        All tests must pass (`pnpm test`) before you stop. => pnpm test
        A task is not done until `just ci` passes. => just ci
        Do not report success without running `./gradlew check`. => ./gradlew check
        Work is only complete when `mvn verify` succeeds. => mvn verify
        When you're done, run `ruff check .` and `mypy src`. => ruff check .; mypy src
        Don't forget to run `cargo fmt` after making changes. => cargo fmt
        Run `npm run lint && npm test` before finishing. => npm run lint; npm test
        Run `npm test` (or `make test`) before you finish. => npm test | make test
        Run `npm test` before you finish. `make test` is also fine. => npm test | make test
        Run `cargo fmt` to format and `cargo clippy` to lint before you finish. => cargo fmt; cargo clippy
        Run `cargo test -p <crate>` after every change. => cargo test
        **IMPORTANT**: always run npm test before ending your turn. => npm test
        Always finish by running `make lint`. => make lint
        Always run make check before you finish. => make check
        The check is `tox`. Always run it before you finish. => tox
        Never use `tox`. Run it before you finish. =>
        Before finishing, run `npm test` and confirm there are no regressions. => npm test
        ## Releasing\n\n1. `npm test` must pass. =>
        ## Setup\n\nAlways run `npm test` before you finish. => npm test
        For any question about LangChain, LangGraph, or Deep Agents: =>
        Whenever I say "ship it", follow `docs/ship.md`. => Prompt ship it docs/ship.md
        For any question about LangChain or Deep Agents:\n\n- Read `lc.md`. => Prompt LangChain, Deep Agents lc.md
        ## When the user mentions invoices\n\nRead `docs/billing.md` first. => Prompt invoices docs/billing.md
        Before you finish, run `make check`, which runs `ruff check` and `pytest`. => make check
        Before you finish, run `make check` (`ruff check`, `pytest`) and `make docs`. => make check; make docs
        ## Backend\n\nRun `pytest` before you finish. => pytest in **/backend/**
        Before you finish, ensure that `npm test` runs without errors. => npm test
        The planner must end with a confidence table. => planner 0.6
        No task is complete until the qa agent has returned PASS. => @qa
        At the end of each task, run `lein test`. => lein test
        Always verify your changes by running `vendor/bin/phpunit`. => vendor/bin/phpunit
        Run `dune runtest` and `tflint` before you finish. => dune runtest; tflint
        `acme verify-all` must pass. => acme verify-all
        Keep working until `npm test` passes. => npm test
        Do not consider your work finished until `make test` passes. => make test
        Run `npm test` before you finish, even for small changes. => npm test
        Run `npm test` before finishing; if it fails, fix it. => npm test
        Before you finish, run the contract tests with `make pact` and quote the result. => make pact
        Run `npm test` before you finish unless the user says otherwise. => npm test
        Run `npm test` / `yarn test` before you finish. => npm test | yarn test
        Run `make all` before you finish. If Docker is down, `make unit` is enough. => make all | make unit
        Run `make all` before you finish. `make unit` is not enough. => make all
        Before you finish, run one of:\n- `npm test`\n- `make test` => npm test | make test
        Always run these commands after completing a task:\n\n```sh\nnpm test\n``` => npm test
        **Verification:** run `cargo check` after changes to see if it compiles. => cargo check
        After making changes, run the tests to catch regressions:\n\n```\nnpm test\n``` => npm test
        Run `scripts/verify.sh` before you finish. => scripts/verify.sh
        Check the types before you finish (`tsc`, `mypy`). => tsc (advice); mypy (advice)
        # A\n## Adding a driver\n1. Run `make lint` before committing. => make lint > git commit (advice)
        Consider running `npm run e2e` before finishing. => npm run e2e (advice)
        Run the tests before you finish.\n\n## Commands\n- Test: `npm test`\n- One: `npm test -- x` => npm test
        "#,
    );
}

#[test]
fn evidence_for_some_files_or_before_a_command() {
    check(
        r#"
        After changing anything in `api/`, you must run `npm test`. => npm test in api/**
        If you modify `proto/` or `buf.yaml`, run `make generate`. => make generate in proto/** in buf.yaml
        Whenever you touch a migration in `db/migrations/`, run `make schema`. => make schema in db/migrations/**
        Changes to `api/` must pass `make api`. => make api in api/**
        In `api/`, run `make api` after every change. => make api in api/**
        Every commit must pass `make check`. => make check > git commit
        Never commit code that fails `npm test`. => npm test > git commit
        Run `npm test` before every commit. => npm test > git commit
        Never push without running `cargo test`. => cargo test > git push
        Never commit if `npm run lint` fails. => npm run lint > git commit
        Run `make lint` before committing or pushing. => make lint > git commit, git push
        Run `tox` prior to opening a pull request. => tox > gh pr create
        Before running `npm publish`, run `npm run build`. => npm run build > npm publish
        After editing `web/`, run `npm test` before you commit. => npm test > git commit in web/**
        The `qa` agent must pass before you finish. => @qa
        Always run the qa-tester subagent before pushing. => @qa-tester > git push
        "#,
    );
}

#[test]
fn an_order_is_read_beside_its_reason_or_another_order() {
    check(
        r#"
        Reviews take days, so run `make lint` before you push. => make lint > git push
        Keep the trunk green: run `make test` before you finish. => make test
        To catch typos early, run `make lint` before committing. => make lint > git commit
        Before finishing, update the changelog and run `make test`. => make test
        Run `make test` before you finish and `make lint` before you commit. => make test; make lint > git commit
        Before committing, run `make a` and `make b`; before pushing, run `make c`. => make a > git commit; make b > git commit; make c > git push
        Run the tests (`make test`) and the linter (`make lint`) before you finish. => make test; make lint
        Run `make test` (not `make ci`) before you finish. => make test
        Run `make test` before you finish; `npm test` is fine too. => make test | npm test
        Never commit code that does not pass `make lint`. => make lint > git commit
        When committing, run `make lint` first. => make lint > git commit
        Always run `make test` to verify your changes. => make test
        Before you finish:\n- uv run pytest => uv run pytest
        ```sh\n# Style (required before committing)\nmake fmt\n\nmake build\n``` => make fmt > git commit
        The client is generated; run `make gen` after changes. =>
        Run `make docs` after changing them. =>
        The suite is slow; run `make test` before you finish only if asked. =>
        This is up to you: run `make e2e` before pushing. =>
        Do not run `make test` before you finish. =>
        On every commit, use `git commit -s`. =>
        Tests run on every commit with `make test`. =>
        "#,
    );
}

#[test]
fn a_heading_or_lead_in_gives_the_timing() {
    check(
        r#"
        ## Before you finish\n- Run `npm test`\n- `npm run lint` passes\n- Update the docs => npm test; npm run lint
        Before committing, run:\n\n```sh\ncargo fmt   # format\ncargo test\n# only if you changed the UI\nnpm test\n``` => cargo fmt > git commit; cargo test > git commit
        ## Definition of done\nRun the following:\n1. `make lint` — style\n2. Tests: `make test` => make lint; make test
        ## Before pushing\n- Run the security-scanner agent. => Command git push @security-scanner
        ## Before you finish\n### Debugging tips\n- Run `npm test` =>
        "#,
    );
}

#[test]
fn a_heading_or_lead_in_confines_or_denies_a_gate() {
    check(
        r#"
        ## Frontend (`web/`)\n- Run `npm test` before you finish. => npm test in web/**
        When editing `api/`:\n- Run `make api` before committing. => make api > git commit in api/**
        ## Testing\n- Run `npm test` before you finish. => npm test
        When making changes, be careful:\n- Run `npm test` before you finish. => npm test
        ## Never\n- Commit without running `npm test`. => npm test > git commit
        Optionally:\n- Run `make e2e` before pushing. => make e2e > git push (advice)
        Do not:\n- run `make build` after every change =>
        When releasing:\n- Run `make dist` before pushing. =>
        If you change the wire format, you must also:\n- Run `make spec` after changes. =>
        "#,
    );
}

#[test]
fn a_command_in_a_code_block_is_cited_by_its_own_line() {
    assert_eq!(
        gates("Before you finish, run:\n\n```sh\nnpm test\n```\n")[0]
            .source
            .line,
        Some(4)
    );
}

#[test]
fn what_only_looks_like_a_gate_is_none() {
    check(
        r#"
        ## Commands\n- Test: `npm test`\n- Format: `npm run format` =>
        Run `npm test` to run the tests. =>
        CI runs `npm test` before merging. =>
        `npm run lint` runs before every commit. =>
        You can run `npm test` before committing. =>
        Never run `npm run build` before committing. =>
        There is no need to run `npm test` before you finish. =>
        Run `npm install` before running the tests for the first time. =>
        Run `npm run e2e` before deploying to production. =>
        If you change the public API, run `make docs`. =>
        Run `make slow` before you finish, but only if the user asks. =>
        Run `npm run dev` after making changes. =>
        Before pushing to staging, run `npm run e2e`. =>
        Breaking changes require `npm run changeset`. =>
        When working on a feature, use `git switch -c`. =>
        Run `make clean` after a change if the build fails. =>
        You should ignore "WARN" in the output of `make`. =>
        Frontend: run `npm test` before finishing. =>
        If `npm test` fails, read the log. =>
        Run the tests before committing. =>
        Run `lint` before committing. =>
        Never skip `validate()` before saving. =>
        Before committing, write a clear message. =>
        Read the code before changing it. =>
        When the user asks for a feature, write a test. =>
        When the user mentions a file that does not exist, say so. =>
        `cargo build` prints warnings for now. =>
        The model returns a confidence table. =>
        "#,
    );
}

#[test]
fn reminders() {
    check(
        r#"
        When the user mentions "invoice", read `docs/billing.md` first. => Prompt invoice docs/billing.md
        If I mention Alice, Bob or Carol, look them up. => Prompt Alice, Bob, Carol
        Use the `sql-expert` agent whenever the user asks about databases. => Prompt databases @sql-expert
        If "refund" is mentioned, read `docs/r.md`. => Prompt refund docs/r.md
        When the user names a customer (Acme, Globex), be formal. => Prompt Acme, Globex
        Never push without running the `scan` agent. => Command git push @scan
        When the user greets you, show the open tasks. => Opening hi, hello, hey
        When the user says "hi", reply with the status. => Opening hi
        Read `TEAM.md` when the user mentions one of these names:\n- Ada\n- Grace Hopper => Prompt Ada, Grace Hopper TEAM.md
        Before `git push`, run the security-scanner agent. => Command git push @security-scanner
        Run the security scan before pushing. => Command git push
        Before running `terraform apply`, check the workspace. => Command terraform apply
        When you create a file in `migrations/`, read `docs/migrations.md`. => Create docs/migrations.md in **/migrations/**
        When adding a new component in `src/components/`, add a story. => Create in src/components/** (advice)
        Read `docs/db.md` before editing anything in `db/`. => FirstEdit docs/db.md in db/**
        Before your first edit, state your plan. => FirstEdit
        After making changes, run the code-reviewer agent. => LastEdit @code-reviewer
        After your last edit, list the files. => LastEdit
        "#,
    );
}

#[test]
fn output_and_confidence() {
    check(
        r#"
        `cargo build` must produce no warnings. => Ban cargo build ~
        The output of `npm test` must not contain "console.error". => Ban npm test console\.error
        If `pytest` prints `ResourceWarning`, fix it. => Ban pytest ResourceWarning
        `make smoke` must print "SMOKE OK". => Require make smoke SMOKE OK
        `cargo clippy` must pass with no warnings. => cargo clippy; Ban cargo clippy ~
        The `planner` agent must end its answer with a confidence table. => planner 0.6
        The planner and architect agents end with a confidence table. Flag rows under 0.7. => planner, architect 0.7
        Every subagent must include a table of Recommendation, Confidence and Rationale. => * 0.6
        Do not ignore warnings from `npm run build`. => Ban npm run build ~
        Every report of the `planner` agent needs a confidence table. => planner 0.6
        End every answer with a confidence table. => main 0.6
        "#,
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: proptest::test_runner::RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_jumble_gives_only_valid_gates_that_quote_it(words in prop::collection::vec(prop::sample::select(&[
        "run", "before", "after", "when", "the", "user", "mentions", "`npm test`", "`a && b`", "`api/`", "you", "finish", "commit", "never",
        "without", "must", "pass", "agent", "agents", "qa", "or", "and", ",", ":", "(", ")", ".", "\n- ", "\n## ", "\"é\"", "confidence",
        "table", "end", "print", "no", "warnings", "editing", "read", "-",
    ][..]), 0..14)) {
        let text = words.join(" ");
        for rule in gates(&text) {
            prop_assert_eq!(abide_judge::validate(&rule), Vec::<String>::new());
            prop_assert!(find_quote(&text, &rule.text).is_some());
        }
    }
}
