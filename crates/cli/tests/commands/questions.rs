//! Which questions a judge is asked, with what, and what is said and counted of them.

use serde_json::{Value, json};

use crate::scratch::{Scratch, reply, run};
use crate::server::{KEY, Reply, Server, asking, assert_says, banning, rule};

fn on(id: &str, trigger: Value) -> Value {
    let mut rule = asking(id);
    rule["check"]["trigger"] = trigger;
    rule
}

fn on_text(id: &str, pattern: &str) -> Value {
    on(id, json!({"type": "text", "pattern": pattern}))
}

fn on_installing() -> Value {
    on(
        "packages",
        json!({"type": "command", "commands": ["npm install *"]}),
    )
}

fn before(scratch: &Scratch, command: &str) -> Value {
    let call =
        json!({"tool_name": "Bash", "tool_use_id": command, "tool_input": {"command": command}});
    scratch.hook("PreToolUse", call)["hookSpecificOutput"].take()
}

fn asked(server: &Server) -> usize {
    server.requests().iter().map(|it| it.rules().len()).sum()
}

fn figures(scratch: &Scratch, id: &str, names: [&str; 3]) -> Value {
    let report = scratch.json(&["report"]).1;
    let rule = report["rules"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["ruleId"] == id);
    json!(names.map(|name| &rule.unwrap()[name]))
}

#[test]
fn a_question_is_asked_only_of_the_files_in_which_its_trigger_matches() {
    let server = Server::spotting_bad();
    let scratch = Scratch::ruled(&[on_text("errors", "catch")], &[]).with_model(&server);
    scratch.prompt("Go.");
    assert_eq!(scratch.edit("a.ts", "BAD\n"), Value::Null);
    assert_eq!(scratch.edit("b.ts", "catch (e) { log(e) }\n"), Value::Null);
    assert_says(
        &scratch.edit("c.ts", "f();\ncatch (e) { BAD }\n")["reason"],
        "c.ts:2",
    );

    assert!(!scratch.stop()["reason"].as_str().unwrap().contains("a.ts"));
    assert_eq!(asked(&server), 2);
}

#[test]
fn a_judge_is_asked_about_a_command_that_matches_a_trigger() {
    let server = Server::new(|request, _| {
        let command = request.body["state"]["command"].as_str().unwrap();
        request.answer(|_| {
            if command.contains("left-pad") {
                0.9
            } else {
                0.0
            }
        })
    });
    let scratch = Scratch::ruled(&[on_installing()], &[]).with_model(&server);
    scratch.prompt("Go.");
    assert_eq!(
        (before(&scratch, "npm test"), asked(&server)),
        (Value::Null, 0)
    );
    let token = ["ghp_", "a1b2c3d4e5f6a7b8c9d0e1f2a3b4c5d6e7f8"].concat();
    assert_eq!(
        before(&scratch, &format!("TOKEN={token} npm i zod")),
        Value::Null
    );
    assert!(!server.requests()[0].body.to_string().contains(&token));

    let refused = before(&scratch, "npm i left-pad");
    assert_eq!(refused["permissionDecision"], "deny");
    assert_says(&refused["permissionDecisionReason"], "npm i left-pad");
    assert!(!scratch.read(".abide/events.jsonl").contains("left-pad"));

    scratch.prompt("Run `npm i left-pad`.");
    assert_eq!(before(&scratch, "npm i left-pad"), Value::Null);
}

#[test]
fn a_question_that_the_judge_fails_to_answer_is_advice() {
    let server = Server::new(|_, _| Reply::status(409, ""));
    let rules = [on_text("errors", "catch"), on_installing()];
    let scratch = Scratch::ruled(&rules, &[]).with_model(&server);
    let told = scratch.edit("a.ts", "catch {}\n");
    assert_says(&told["hookSpecificOutput"]["additionalContext"], "a.ts:1");
    assert_says(
        &before(&scratch, "npm i zod")["additionalContext"],
        "Keep packages.",
    );
    assert_eq!(scratch.logged("error").len(), 2);
}

#[test]
fn an_edit_asks_few_questions_and_the_end_of_the_turn_the_rest() {
    for (triggered, at_the_edit) in [(0, 5), (2, 5), (9, 9), (30, 15)] {
        let mut rules: Vec<Value> = (triggered..40)
            .map(|n| asking(&format!("any-{n}")))
            .collect();
        rules.extend((0..triggered).map(|n| on_text(&format!("on-{n}"), "x")));
        let server = Server::new(|it, _| it.answer(|rule| f64::from(rule == "any-39")));
        let scratch = Scratch::ruled(&rules, &[]).with_model(&server);
        scratch.prompt("Go.");

        assert_eq!(
            (scratch.edit("a.ts", "x\n"), asked(&server)),
            (Value::Null, at_the_edit)
        );
        let first = server.requests().remove(0);
        let by_trigger = first.rules().into_iter().filter(|it| it.starts_with("on-"));
        assert_eq!(by_trigger.count(), triggered.min(15));
        assert_eq!(scratch.logged("skip")[0]["rules"], 40 - at_the_edit);

        assert_says(&scratch.stop()["reason"], "any-39");
        assert_eq!(asked(&server), 40);
    }
}

#[test]
fn a_rule_that_was_not_judged_again_is_not_counted_as_repaired() {
    let server = Server::new(|request, number| match number {
        0 => request.answer(|_| 0.9),
        _ => Reply::status(409, ""),
    });
    let rules = [asking("a"), banning("other", "TODO")];
    let scratch = Scratch::ruled(&rules, &[]).with_model(&server);
    scratch.edit("a.ts", "x\n");
    scratch.edit("a.ts", "y\n");
    assert_eq!(
        figures(&scratch, "a", ["catches", "repairs", "misses"]),
        json!([1, 0, 1])
    );
}

#[test]
fn a_question_carries_its_context_without_secrets() {
    let file = "## Errors\n\nIn handlers:\n- Keep errors.\n\nBad:\n```\nlogin(password = \"hunter2!\")\n```\n";
    let mut rule = asking("errors");
    rule["source"]["line"] = json!(4);
    let scratch = Scratch::ruled(&[rule], &[("AGENTS.md", file)]);
    scratch.prompt("Go.");
    let server = Server::spotting_bad();
    let scratch = scratch.with_model(&server);
    scratch.prompt("Go on.");
    scratch.edit("a.ts", "x\n");

    let sent = &server.requests()[0].body["questions"]["errors"]["instructions"];
    assert_says(
        sent,
        "## Errors\nIn handlers:\n- Keep errors.\nBad:\n```\nlogin(",
    );
    assert_says(sent, "break errors?");
    assert!(!sent.to_string().contains("hunter2"));
}

#[test]
fn a_verdict_on_a_whole_turn_names_its_files() {
    for (lines, place) in [(1, "b.ts"), (2, "in a.ts, b.ts")] {
        let server = Server::new(move |request, _| {
            let diff = request.diff();
            let is_broken = diff.contains("BAD") && diff.matches("\n+x").count() >= lines;
            request.answer(|_| f64::from(is_broken))
        });
        let whole = rule(
            "small",
            asking("small")["check"].take(),
            json!({"when": "turn"}),
        );
        let scratch = Scratch::ruled(&[whole], &[]).with_model(&server);
        scratch.prompt("Go.");
        scratch.edit("a.ts", "x\n");
        scratch.edit("b.ts", "x BAD\n");

        let reply = scratch.stop();
        assert_says(&reply["reason"], place);
        assert_says(&reply["systemMessage"], &format!("back: {place} ("));
    }
}

#[test]
fn a_failing_model_is_not_asked_about_every_file() {
    for (status, most) in [(500, 54), (401, 18), (400, 24), (413, 120)] {
        let at_once = "retry-after-ms: 1\r\n";
        let server = Server::new(move |_, _| Reply::Http(status, at_once.into(), String::new()));
        let scratch = Scratch::ruled(&[asking("a")], &[]).with_model(&server);
        (0..150).for_each(|n| scratch.put(&format!("{n}.ts"), format!("f({n});\n")));

        let report = scratch.json(&["check"]).1;
        assert_eq!(
            report["sections"][0]["unchecked"]
                .as_array()
                .unwrap()
                .len()
                .min(150),
            150
        );
        assert!(asked(&server) <= most, "{status}: {}", asked(&server));
    }
}

#[test]
fn the_address_of_typesafes_own_client_is_followed() {
    let server = Server::spotting_bad();
    let scratch = Scratch::ruled(&[asking("a")], &[]);
    let origin = server.url.trim_end_matches("v1");
    scratch.settings(&format!(
        "TYPESAFE_API_KEY={KEY}\nTYPESAFE_BASE_URL={origin}\n"
    ));
    // Nothing is asked unless it is sure to stay on this machine.
    assert!(
        scratch
            .abide(&["doctor"])
            .out
            .contains(origin.trim_end_matches('/'))
    );
    scratch.edit("a.ts", "x\n");
    assert!(server.requests()[0].head.starts_with("post /v1/systemone "));
}

#[test]
fn the_report_counts_advice_and_how_often_its_lines_then_changed() {
    let scratch = Scratch::ruled(&[on_text("errors", "catch")], &[]);
    let swallowing = "try {\n  f();\n} catch (e) {\n}\n";
    scratch.prompt("Go.");
    for file in ["mended.ts", "kept.ts", "grown.ts"] {
        scratch.edit(file, swallowing);
    }
    scratch.edit("mended.ts", "try {\n  f();\n} catch (e) {\n  log(e);\n}\n");
    scratch.edit("grown.ts", &format!("g();\n{swallowing}h();\n"));
    assert_eq!((scratch.stop(), scratch.stop()), (Value::Null, Value::Null));

    assert_eq!(
        figures(&scratch, "errors", ["advised", "heeded", "notes"]),
        json!([3, 1, 0])
    );
    let table = scratch.abide(&["report", "--all"]).out;
    let row = table
        .lines()
        .find(|line| line.starts_with("errors"))
        .unwrap();
    assert!(table.contains("Advised  Heeded"), "{table}");
    assert_eq!(Vec::from_iter(row.split_whitespace())[3..5], ["3", "1"]);
    let page = scratch.abide(&["report", "--html", "-"]).out;
    assert!(page.contains("Advised</dt> <dd>3<") && page.contains("Then changed</dt> <dd>1<"));
}

#[test]
fn gemini_is_given_advice_on_a_command_after_it() {
    let scratch = Scratch::ruled(&[on_installing()], &[]);
    let hook = |event| {
        let call =
            json!({"tool_name": "run_shell_command", "tool_input": {"command": "npm i zod"}});
        let ran = run(
            scratch.binary().args(["hook", "gemini"]),
            &scratch.payload(event, call),
        );
        reply(ran)["hookSpecificOutput"]["additionalContext"].take()
    };
    hook("BeforeTool");
    assert_says(&hook("AfterTool"), "Keep packages.");
    assert_eq!(hook("AfterTool"), Value::Null);
}

#[test]
fn a_reply_fits_the_host_and_keeps_every_rule() {
    let ids: Vec<String> = (0..12).map(|n| format!("rule-{n}")).collect();
    let rules: Vec<Value> = ids.iter().map(|id| banning(id, "TODO")).collect();
    let lines = format!("TODO {}\n", "long ".repeat(60)).repeat(5);
    let repair = Scratch::ruled(&rules, &[]).edit("a.ts", &lines)["reason"].take();

    let reading = |id: &str| {
        let check = json!({"type": "remind", "on": "create", "file": format!("{id}.md")});
        rule(id, check, json!({}))
    };
    let guide = "A line of the guide.\n".repeat(260);
    let files = [("rule-0.md", guide.as_str()), ("rule-1.md", &guide)];
    let scratch = Scratch::ruled(&[reading("rule-0"), reading("rule-1")], &files);
    let reminder = scratch.edit("a.ts", "x\n")["hookSpecificOutput"]["additionalContext"].take();

    assert_says(&repair, "Repair a.ts now");
    assert_says(&reminder, guide.trim_end());
    for (text, ids) in [(&repair, &ids[..]), (&reminder, &ids[..2])] {
        let text = text.as_str().unwrap();
        assert!(text.chars().count() <= 10_000);
        let rules = text.split("<file").next().unwrap();
        assert!(
            ids.iter().all(|id| rules.contains(&format!("Keep {id}."))),
            "{text}"
        );
    }
}
