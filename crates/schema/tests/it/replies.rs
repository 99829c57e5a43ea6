use abide_core::{Decision, Effect, Step, build};
use serde_json::{Value, json};

use crate::read;

fn reply(host: &str, event: &str, effect: Effect, to_user: Option<&str>) -> Value {
    let request = read(host, &json!({"hook_event_name": event, "hook": event})).unwrap();
    let decision = build!(Decision {
        effect,
        to_agent: Some("A".into()),
        to_user: to_user.map(String::from)
    });
    let reply = abide_schema::host(host).unwrap().reply(&request, &decision);
    reply.map_or(Value::Null, |reply| serde_json::from_str(&reply).unwrap())
}

#[test]
fn each_host_is_answered_in_the_form_that_reaches_its_model() {
    let context =
        |event| json!({"hookSpecificOutput": {"hookEventName": event, "additionalContext": "A"}});
    let denial = json!({"hookSpecificOutput": {
        "hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "A",
    }});
    let block = json!({"decision": "block", "reason": "A"});
    let table = [
        ("claude", "PreToolUse", Effect::Deny, denial.clone()),
        ("claude", "PostToolUse", Effect::Repair, block.clone()),
        ("claude", "Stop", Effect::Repair, block.clone()),
        ("claude", "Stop", Effect::Proceed, Value::Null),
        ("codex", "PreToolUse", Effect::Deny, denial.clone()),
        ("codex", "PreToolUse", Effect::Ask, denial),
        (
            "codex",
            "PostToolUse",
            Effect::Repair,
            context("PostToolUse"),
        ),
        ("codex", "Stop", Effect::Repair, block),
        ("codex", "Stop", Effect::Escalate, Value::Null),
        (
            "gemini",
            "BeforeTool",
            Effect::Deny,
            json!({"decision": "deny", "reason": "A"}),
        ),
        ("gemini", "AfterTool", Effect::Repair, context("AfterTool")),
        (
            "opencode",
            "tool.execute.before",
            Effect::Ask,
            json!({"deny": "A"}),
        ),
        (
            "opencode",
            "tool.execute.after",
            Effect::Repair,
            json!({"toAgent": "A"}),
        ),
        ("opencode", "stop", Effect::Proceed, Value::Null),
    ];
    for (host, event, effect, expected) in table {
        assert_eq!(
            reply(host, event, effect, None),
            expected,
            "{host} {event} {effect:?}"
        );
    }
}

#[test]
fn a_question_stands_where_the_hosts_dialog_shows_it() {
    assert_eq!(
        reply("claude", "PreToolUse", Effect::Ask, Some("Q"))["hookSpecificOutput"]["permissionDecisionReason"],
        "Q"
    );
    assert_eq!(
        reply("gemini", "BeforeTool", Effect::Ask, Some("Q")),
        json!({"decision": "ask", "systemMessage": "Q"})
    );
}

#[test]
fn a_send_back_that_gemini_returns_as_a_prompt_starts_no_turn() {
    let reason = reply("gemini", "AfterAgent", Effect::Repair, None)["reason"].take();
    for prompt in [
        reason.clone(),
        json!(format!(
            "Another hook objects.\n{}",
            reason.as_str().unwrap()
        )),
    ] {
        let request = read(
            "gemini",
            &json!({"hook_event_name": "BeforeAgent", "prompt": prompt}),
        )
        .unwrap();
        assert_eq!(request.action.step, Step::Notification);
    }
}
