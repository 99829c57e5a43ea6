//! A scripted server on the loopback interface.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::thread;
use std::time::Duration;

use abide_judge::model::{Chat, Settings};
use serde_json::{Value, json};

const KEY: &str = "plainkey";

fn chat(provider: &str, url: &str) -> Option<Chat> {
    let settings = [
        ("PROVIDER", provider),
        ("MODEL", "small"),
        ("OPENAI_BASE_URL", url),
        ("OPENAI_API_KEY", KEY),
    ];
    let lookup = |name: &str| {
        settings
            .iter()
            .find(|it| name == format!("ABIDE_{}", it.0))
            .map(|it| it.1.to_owned())
    };
    Chat::server(
        &Settings::read(&[&lookup], &abide_schema::judges())
            .unwrap()
            .unwrap(),
    )
}

/// The outcome of one request, and its body.
fn exchange(status: u16, response: Value) -> (Result<String, String>, Value) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let chat = chat(
        "openai",
        &format!("http://{}/v1", listener.local_addr().unwrap()),
    )
    .unwrap();
    let server = thread::spawn(move || {
        let mut stream = BufReader::new(listener.accept().unwrap().0);
        let head: Vec<_> = (&mut stream)
            .lines()
            .map(Result::unwrap)
            .take_while(|line| !line.is_empty())
            .collect();
        let length = head
            .iter()
            .find_map(|line| line.strip_prefix("content-length: "))
            .unwrap();
        let body = serde_json::from_reader((&mut stream).take(length.parse().unwrap())).unwrap();
        write!(
            stream.get_mut(),
            "HTTP/1.1 {status} -\r\nconnection: close\r\n\r\n{response}"
        )
        .unwrap();
        body
    });
    (
        super::ask(&chat, "Read this.", Duration::from_secs(60)),
        server.join().unwrap(),
    )
}

fn completion(content: Value, reason: &str) -> Value {
    json!({"choices": [{"message": {"content": content, "reasoning_content": "Hm."}, "finish_reason": reason}]})
}

#[test]
fn only_the_openai_provider_is_a_server() {
    assert_eq!(
        chat("openai", "http://127.0.0.1:1/v1").unwrap().to_string(),
        "small at http://127.0.0.1:1"
    );
    assert!(chat("claude", "").is_none());
}

#[test]
fn the_reply_comes_without_the_thinking() {
    let cases = [
        (json!("  - a\n"), "stop", "  - a\n"),
        (json!("- a\n- cut o"), "length", "- a\n- cut o"),
        (json!("<think>\nHm.\n</think>\n\n- a"), "stop", "- a"),
        (json!("Hm.\n</think>\n\n- a"), "stop", "- a"),
        (json!("- bad: '</think>'"), "stop", "- bad: '</think>'"),
        (
            json!([{"type": "thinking", "text": "Hm."}, {"type": "text", "text": "- a"}]),
            "stop",
            "- a",
        ),
    ];
    for (content, reason, expected) in cases {
        let (reply, request) = exchange(200, completion(content, reason));
        assert_eq!(reply.as_deref(), Ok(expected));
        assert_eq!(
            request,
            json!({"model": "small", "messages": [{"role": "user", "content": "Read this."}]})
        );
    }
}

#[test]
fn a_failure_is_told_without_the_key() {
    let error = |words: &str| json!({"error": {"message": format!("{words}\n{KEY}")}});
    let cases = [
        (
            401,
            error("Who is"),
            "key was refused; run `abide login` (HTTP 401: Who is [key])",
        ),
        (
            400,
            error("maximum context length"),
            "the request is too long",
        ),
        (
            200,
            error("No credit for"),
            "gave no reply: No credit for [key]",
        ),
        (
            200,
            completion(json!("<think>Hm"), "length"),
            "reached its limit before it answered",
        ),
    ];
    for (status, response, expected) in cases {
        let error = exchange(status, response).0.unwrap_err();
        assert!(error.contains(expected) && !error.contains(KEY), "{error}");
    }
}
