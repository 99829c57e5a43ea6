//! `abide export`, to a scripted collector. e2e/test_export.py reads the requests with the official types.

use std::fs;
use std::net::TcpListener;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::scratch::{Ran, Scratch, run};
use crate::server::{Reply, Request, Server, banning, rule};

const LOG: &str = ".abide/events.jsonl";
const SINGLY: (&str, &str) = ("OTEL_BLRP_MAX_EXPORT_BATCH_SIZE", "1");

fn accepting() -> Server {
    Server::new(|_, _| Reply::ok(json!({})))
}

/// Events that are told apart by their latency.
fn lines(numbers: impl IntoIterator<Item = usize>) -> String {
    let line = |it| json!({"kind": "check", "at": "2026-03-01T00:00:00.000Z", "latencyMs": it});
    numbers
        .into_iter()
        .map(|it| format!("{}\n", line(it)))
        .collect()
}

fn logged(events: usize) -> Scratch {
    let scratch = Scratch::new(&[]);
    scratch.put(LOG, lines(0..events));
    scratch
}

fn export_with(scratch: &Scratch, arguments: &[&str], variables: &[(&str, &str)]) -> Ran {
    let mut command = scratch.binary();
    command.arg("export").args(arguments);
    run(command.envs(variables.iter().copied()), b"")
}

fn export(scratch: &Scratch, server: &Server) -> Ran {
    export_with(scratch, &["--endpoint", &server.url], &[])
}

fn records(body: &Value) -> &Vec<Value> {
    let records = &body["resourceLogs"][0]["scopeLogs"][0]["logRecords"];
    records.as_array().unwrap()
}

fn attribute<'a>(owner: &'a Value, key: &str) -> &'a Value {
    let mut all = owner["attributes"].as_array().unwrap().iter();
    all.find(|it| it["key"] == key)
        .map_or(&Value::Null, |it| &it["value"])
}

fn numbers(requests: &[Request]) -> Vec<usize> {
    let all = requests.iter().flat_map(|it| records(&it.body));
    all.map(|it| {
        attribute(it, "abide.latency_ms")["doubleValue"]
            .as_f64()
            .unwrap() as usize
    })
    .collect()
}

#[test]
fn each_event_goes_once_whatever_becomes_of_the_log() {
    let (scratch, server, mut random) = (logged(0), accepting(), fastrand::Rng::with_seed(3));
    let name = |age: usize| scratch.root().join(format!(".abide/events.{age}.jsonl"));
    let mut next = 0;
    for round in 0..24 {
        let mut log = scratch.read(LOG);
        let ends: Vec<usize> = log.match_indices('\n').map(|it| it.0 + 1).collect();
        let end = random.choice(ends).unwrap_or(0);
        match round % 4 {
            0 => log.truncate(end),
            1 => log = log.split_off(end),
            _ => {}
        }
        let more = random.usize(1..6);
        scratch.put(LOG, log + &lines(next..next + more));
        next += more;
        if round % 4 == 2 {
            for age in [2, 1] {
                let _ = fs::rename(name(age), name(age + 1));
            }
            fs::rename(scratch.root().join(LOG), name(1)).unwrap();
            scratch.put(LOG, lines([next]));
            next += 1;
        }

        assert_eq!(export(&scratch, &server).status, 0);
        assert_eq!(numbers(&server.requests()), Vec::from_iter(0..next));
    }
    assert!(export(&scratch, &server).out.starts_with("Nothing is new"));
    assert_eq!(server.requests().len(), 24);
}

#[test]
fn a_torn_line_waits_for_its_end_and_a_bad_one_is_mentioned_once() {
    let (scratch, server) = (logged(0), accepting());
    scratch.put(LOG, &lines(0..2)[..lines(0..2).len() - 9]);
    assert_eq!(export(&scratch, &server).err, "");

    scratch.put(LOG, lines(0..2) + "{\"kind\":\0\n" + &lines([2, 2]));

    assert!(
        export(&scratch, &server)
            .err
            .contains("1 line of the log could not be read")
    );
    assert_eq!(export(&scratch, &server).err, "");
    assert_eq!(numbers(&server.requests()), [0, 1, 2, 2]);
}

#[test]
fn exports_that_run_at_once_send_nothing_twice_and_each_endpoint_gets_all() {
    let slow = Server::new(|_, _| {
        std::thread::sleep(Duration::from_millis(50));
        Reply::ok(json!({}))
    });
    let (scratch, other) = (logged(1200), accepting());

    std::thread::scope(|scope| {
        for server in [&slow, &slow, &slow, &other] {
            scope.spawn(|| assert_eq!(export(&scratch, server).status, 0));
        }
    });

    for requests in [slow.requests(), other.requests()] {
        assert_eq!(numbers(&requests), Vec::from_iter(0..1200));
        assert_eq!(
            Vec::from_iter(requests.iter().map(|it| records(&it.body).len())),
            [512, 512, 176]
        );
    }
}

#[test]
fn a_request_is_bounded_in_bytes_too() {
    let (scratch, server) = (logged(0), accepting());
    let ids: Vec<String> = (0..500)
        .map(|it| format!("{}-{it}", "rule".repeat(20)))
        .collect();
    let event = json!({"kind": "skip", "at": "never", "ruleIds": ids});
    scratch.put(LOG, format!("{event}\n").repeat(40));

    assert!(export(&scratch, &server).out.starts_with("Sent 40 events"));

    let sizes = Vec::from_iter(server.requests().iter().map(|it| it.body.to_string().len()));
    assert!(sizes.len() == 2 && sizes[0] < 520 << 10, "{sizes:?}");
}

#[test]
fn only_the_statuses_that_otlp_names_are_tried_again_and_no_other_loses_an_event() {
    for status in [429, 502, 503, 504, 307, 400, 401, 404, 408, 413, 500] {
        let elsewhere = accepting();
        let headers = format!("location: {}\r\n", elsewhere.url);
        let server = Server::new(move |_, number| match number {
            1 => Reply::Http(
                status,
                headers.clone(),
                json!({"message": "not now"}).to_string(),
            ),
            _ => Reply::ok(json!({})),
        });
        let scratch = logged(3);

        let ran = export_with(&scratch, &["--endpoint", &server.url], &[SINGLY]);

        if [429, 502, 503, 504].contains(&status) {
            assert_eq!((ran.status, ran.err.as_str()), (0, ""));
        } else {
            assert_eq!((ran.status, server.requests().len()), (2, 2), "{status}");
            let said = [&format!("HTTP {status}: not now"), "keeps 2 events"];
            assert!(said.iter().all(|it| ran.err.contains(it)), "{ran:?}");
            assert_eq!(export(&scratch, &server).status, 0);
        }
        assert_eq!(numbers(&server.requests()), [0, 1, 1, 2], "{status}");
        assert!(elsewhere.requests().is_empty());
    }
}

#[test]
fn retry_after_is_waited_for_or_ends_the_export() {
    let asking = |wait: &'static str| {
        Server::new(move |_, number| match number {
            0 => Reply::Http(429, format!("retry-after: {wait}\r\n"), String::new()),
            _ => Reply::ok(json!({})),
        })
    };
    let (scratch, start) = (logged(1), Instant::now());
    assert_eq!(export(&scratch, &asking("1")).status, 0);
    assert!(start.elapsed() >= Duration::from_secs(1));

    for wait in ["3600", "Fri, 01 Jan 2100 00:00:00 GMT"] {
        let server = asking(wait);
        let ran = export(&scratch, &server);
        assert!(
            ran.status == 2 && ran.err.contains("asks to wait"),
            "{ran:?}"
        );
        assert_eq!(server.requests().len(), 1);
    }
}

#[test]
fn what_is_rejected_in_part_or_given_up_is_not_sent_again() {
    let partial = json!({"partialSuccess": {"rejectedLogRecords": "2", "errorMessage": "too old"}});
    let (scratch, server) = (
        logged(3),
        Server::new(move |_, _| Reply::ok(partial.clone())),
    );

    let ran = export(&scratch, &server);

    assert!(
        ran.status == 2 && ran.out.starts_with("Sent 1 event "),
        "{ran:?}"
    );
    assert!(
        ran.err.contains("rejected 2 events for good: too old"),
        "{ran:?}"
    );
    assert_eq!(
        (export(&scratch, &server).status, server.requests().len()),
        (0, 1)
    );

    let server = Server::new(|_, number| Reply::status(if number == 0 { 400 } else { 200 }, ""));
    let ran = export_with(
        &scratch,
        &["--endpoint", &server.url, "--skip-refused"],
        &[SINGLY],
    );
    assert!(
        ran.status == 0 && ran.err.contains("rejected 1 event"),
        "{ran:?}"
    );
    export(&scratch, &server);
    assert_eq!(numbers(&server.requests()), [0, 1, 2]);
}

#[test]
fn a_collector_that_is_down_loses_nothing_and_is_mentioned_once() {
    let scratch = logged(3);
    let hanging_up = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://user:hunter2@{}", hanging_up.local_addr().unwrap());
    std::thread::spawn(move || hanging_up.incoming().for_each(drop));
    let silent = Server::new(|_, _| Reply::Hang);
    let page = Server::new(|_, _| Reply::status(200, "<!DOCTYPE html><p>Log in"));

    for endpoint in [&address, &silent.url, &page.url] {
        let variables = [SINGLY, ("OTEL_EXPORTER_OTLP_TIMEOUT", "500")];
        let ran = export_with(&scratch, &["--endpoint", endpoint], &variables);

        assert_eq!(
            (ran.status, ran.out.as_str(), ran.err.lines().count()),
            (2, "", 2),
            "{ran:?}"
        );
        assert!(
            ran.err.contains("keeps 3 events") && !ran.err.contains("hunter2"),
            "{ran:?}"
        );
        let pending = export_with(&scratch, &["--endpoint", endpoint, "--dry-run"], &[]).out;
        assert_eq!(records(&serde_json::from_str(&pending).unwrap()).len(), 3);
    }
}

#[test]
fn the_standard_variables_are_honoured() {
    let server = Server::new(|_, _| Reply::status(401, "who is s3cret-word?"));
    let (scratch, whole) = (logged(1), format!("{}/as-is", server.url));
    let mut variables = vec![
        ("OTEL_EXPORTER_OTLP_ENDPOINT", server.url.as_str()),
        (
            "OTEL_EXPORTER_OTLP_HEADERS",
            "authorization=Bearer%20s3cret-word, x-team = a=b",
        ),
        (
            "OTEL_RESOURCE_ATTRIBUTES",
            "service.name=lost,team=pay%2Cments",
        ),
        ("OTEL_SERVICE_NAME", "shop"),
    ];
    let ran = export_with(&scratch, &[], &variables);
    variables.extend([
        ("OTEL_EXPORTER_OTLP_LOGS_ENDPOINT", whole.as_str()),
        ("OTEL_EXPORTER_OTLP_LOGS_HEADERS", "x-own=1"),
        ("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc"),
        ("OTEL_EXPORTER_OTLP_LOGS_PROTOCOL", "http/protobuf"),
    ]);
    export_with(&scratch, &[], &variables);
    export_with(
        &scratch,
        &["--endpoint", &format!("{}/logs", server.url)],
        &variables,
    );

    assert!(ran.err.contains("who is [key]?"), "{ran:?}");
    let requests = server.requests();
    let heads: [&[&str]; 3] = [
        &[
            "post /v1/v1/logs ",
            "authorization: bearer s3cret-word",
            "x-team: a=b",
            "application/json",
        ],
        &["post /v1/as-is ", "x-own: 1", "application/x-protobuf"],
        &["post /v1/logs "],
    ];
    for (at, parts) in heads.iter().enumerate() {
        assert!(
            parts.iter().all(|it| requests[at].head.contains(it)),
            "{}",
            requests[at].head
        );
    }
    let resource = &requests[0].body["resourceLogs"][0]["resource"];
    let values = ["service.name", "team", "vcs.repository.name"];
    let values = values.map(|key| &attribute(resource, key)["stringValue"]);
    assert_eq!(json!(values), json!(["shop", "pay,ments", "repo"]));
}

#[test]
fn a_bad_setting_is_named_and_no_key_is_shown() {
    let (scratch, server) = (logged(1), accepting());
    for (name, value) in [
        ("OTEL_EXPORTER_OTLP_LOGS_ENDPOINT", "s3cret"),
        ("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc"),
        ("OTEL_EXPORTER_OTLP_TIMEOUT", "10s"),
        ("OTEL_EXPORTER_OTLP_HEADERS", "a=1,Authorization: s3cret"),
        ("OTEL_EXPORTER_OTLP_HEADERS", "Authorization: s3cret=="),
        ("OTEL_EXPORTER_OTLP_HEADERS", "a=s3cret%0D%0Ab: c"),
        ("OTEL_RESOURCE_ATTRIBUTES", "=s3cret"),
        ("OTEL_BLRP_MAX_EXPORT_BATCH_SIZE", "0"),
    ] {
        let variables = [
            ("OTEL_EXPORTER_OTLP_ENDPOINT", server.url.as_str()),
            (name, value),
        ];
        let ran = export_with(&scratch, &[], &variables);
        assert!(
            ran.status == 2 && ran.err.contains(name) && !ran.err.contains("s3cret"),
            "{ran:?}"
        );
    }
    assert!(server.requests().is_empty());
}

#[test]
fn neither_a_clone_nor_a_hook_nor_the_agent_sends_anything() {
    let server = accepting();
    let setting = format!("OTEL_EXPORTER_OTLP_ENDPOINT={}\n", server.url);
    let files = [".env", ".env.local", ".abide/.env"].map(|file| (file, setting.as_str()));
    let scratch = Scratch::ruled(&[banning("a", "BAD")], &files);
    scratch.abide(&["trust"]);
    let payload = scratch.payload("PostToolUse", scratch.wrote("a.ts", "BAD\n"));
    let mut hook = scratch.binary();
    run(
        hook.args(["hook", "claude"])
            .env("OTEL_EXPORTER_OTLP_ENDPOINT", &server.url),
        &payload,
    );

    let ran = export_with(&scratch, &[], &[]);
    let call = json!({"tool_name": "Bash", "tool_input": {"command": "abide export"}});

    assert!(
        ran.status == 2 && ran.err.contains("name the collector"),
        "{ran:?}"
    );
    assert!(
        scratch
            .hook("PreToolUse", call)
            .to_string()
            .contains("abide export")
    );
    assert!(server.requests().is_empty() && scratch.logged("check").len() == 1);
}

#[test]
fn nothing_that_was_planted_leaves_and_a_dry_run_shows_what_does() {
    let key = format!("ghp_{}", "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hJ3lMx");
    let no_curl = rule(
        "no-curl",
        json!({"type": "command", "commands": ["curl"]}),
        json!({}),
    );
    let scratch = Scratch::ruled(&[banning("no-bad", "BAD"), no_curl], &[]);
    scratch.prompt("Use the PLANTED word.");
    scratch.edit("src/a.ts", "\nBAD('PLANTED');\n");
    scratch.edit("b.ts", "BAD // abide-allow: no-bad it is PLANTED\n");
    scratch.edit(&format!("{key}.ts"), "BAD\n");
    let call = json!({"tool_name": "Bash", "tool_input": {"command": "curl -o PLANTED x"}});
    scratch.hook("PreToolUse", call);
    scratch.abide(&["allow", "no-curl"]);
    let words = "some PLANTED words";
    let verdict = json!({
        "ruleId": key, "probability": 0.9, "band": "act", "file": "../PLANTED", "excerpt": words, "detail": words,
        "answer": words, "commit": words,
    });
    let softened =
        json!({"ruleId": words, "file": words, "stage": words, "reason": words, "band": "flag"});
    let event = json!({
        "kind": "error", "at": words, "sessionId": "PLANTED", "promptId": "PLANTED", "files": [words], "sources": [words],
        "ruleIds": [words, "chat-no-PLANTED"], "reason": words, "code": words, "message": words, "verdicts": [verdict],
        "softened": [softened], "later": words,
    });
    scratch.put(LOG, format!("{}{event}\n", scratch.read(LOG)));
    let server = accepting();

    let shown = export_with(&scratch, &["--dry-run", "--endpoint", &server.url], &[]).out;
    assert!(server.requests().is_empty());
    export(&scratch, &server);

    let (shown, sent): (Value, _) = (
        serde_json::from_str(&shown).unwrap(),
        server.requests().remove(0).body,
    );
    let attributes = |body| Vec::from_iter(records(body).iter().map(|it| it["attributes"].clone()));
    assert_eq!(attributes(&shown), attributes(&sent));
    assert_eq!(records(&sent).len(), scratch.read(LOG).lines().count());
    let text = sent.to_string();
    for planted in [
        "PLANTED",
        "BAD",
        "Keep",
        "is lifted",
        &key,
        scratch.root().to_str().unwrap(),
    ] {
        assert!(!text.contains(planted), "{planted} is in {text}");
    }
    for kept in [
        "\"src/a.ts\"",
        "\"no-curl\"",
        "\"lifted\"",
        "\"comment\"",
        "\"abide.check\"",
    ] {
        assert!(text.contains(kept), "{kept} is not in {text}");
    }
}
