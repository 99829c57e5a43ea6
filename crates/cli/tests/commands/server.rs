//! A scripted model on the loopback interface. No test reaches any other.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::{fs, thread};

use serde_json::{Map, Value, json};

use crate::scratch::Scratch;

pub const KEY: &str = "test-key";

#[derive(Clone, Debug)]
pub struct Request {
    /// The request line and the headers, in lower case.
    pub head: String,
    pub body: Value,
}

pub enum Reply {
    /// A status, further header lines, and a body.
    Http(u16, String, String),
    Hang,
}

pub struct Server {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Reply {
    pub fn ok(body: Value) -> Self {
        Self::status(200, body)
    }

    pub fn status(status: u16, body: impl ToString) -> Self {
        Self::Http(status, String::new(), body.to_string())
    }
}

impl Request {
    pub fn diff(&self) -> &str {
        self.body["state"]["diff"].as_str().unwrap()
    }

    pub fn rules(&self) -> Vec<&str> {
        self.body["questions"]
            .as_object()
            .unwrap()
            .keys()
            .map(String::as_str)
            .collect()
    }

    /// Jev's reply to yes-or-no questions.
    pub fn answer(&self, probability: impl Fn(&str) -> f64) -> Reply {
        let answer = |rule: &str| {
            (
                rule.to_owned(),
                json!({"type": "noul", "noul": probability(rule)}),
            )
        };
        let answers: Map<_, _> = self.rules().into_iter().map(answer).collect();
        Reply::ok(json!({"answers": answers, "usage": {"input_tokens": 1000}}))
    }
}

impl Server {
    /// `script` gets each request with its number, from 0.
    pub fn new(script: impl Fn(&Request, usize) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            url: format!("http://{}/v1", listener.local_addr().unwrap()),
            requests: Arc::default(),
        };
        let (script, requests) = (Arc::new(script), server.requests.clone());
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (script, requests) = (script.clone(), requests.clone());
                thread::spawn(move || serve(stream, &*script, &requests));
            }
        });
        server
    }

    /// Says that every rule is broken by a diff that adds `BAD`, and by no other.
    pub fn spotting_bad() -> Self {
        Self::new(|request, _| {
            let bad = request
                .diff()
                .lines()
                .any(|line| line.starts_with('+') && line.contains("BAD"));
            request.answer(|_| if bad { 0.96 } else { 0.02 })
        })
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

fn serve(
    mut stream: TcpStream,
    script: &dyn Fn(&Request, usize) -> Reply,
    requests: &Mutex<Vec<Request>>,
) {
    let mut reader = BufReader::new(stream.try_clone().unwrap());
    let lines = (&mut reader)
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty());
    let head = lines.collect::<Vec<_>>().join("\n").to_lowercase();
    let length = head
        .lines()
        .find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body).unwrap();
    let request = Request {
        head,
        body: serde_json::from_slice(&body).unwrap_or_default(),
    };
    let number = {
        let mut requests = requests.lock().unwrap();
        requests.push(request.clone());
        requests.len() - 1
    };
    let _ = match script(&request, number) {
        Reply::Hang => reader.read(&mut [0]).map(drop),
        Reply::Http(status, headers, body) => {
            let head = format!(
                "HTTP/1.1 {status} X\r\n{headers}content-length: {}\r\nconnection: close",
                body.len()
            );
            stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes())
        }
    };
}

/// A rule with this check, and any further fields.
pub fn rule(id: &str, check: Value, mut fields: Value) -> Value {
    fields["id"] = id.into();
    fields["text"] = format!("Keep {id}.").into();
    fields["source"] = json!({"path": "AGENTS.md", "line": 1});
    fields["check"] = check;
    fields
}

pub fn asking(id: &str) -> Value {
    let question =
        json!({"type": "boolean", "instructions": format!("Do the added lines break {id}?")});
    rule(
        id,
        json!({"type": "model", "question": question}),
        json!({}),
    )
}

/// An exact rule against `word`.
pub fn banning(id: &str, word: &str) -> Value {
    rule(id, json!({"type": "text", "pattern": word}), json!({}))
}

impl Scratch {
    /// A repository with these rules and files committed.
    pub fn ruled(rules: &[Value], files: &[(&str, &str)]) -> Self {
        let rubric = json!({"version": 2, "manual": true, "sources": [{"path": "AGENTS.md"}], "rules": rules});
        Self::new(
            &[
                &[
                    ("AGENTS.md", "Keep the rules.\n"),
                    (".abide/rubric.json", &rubric.to_string()),
                ],
                files,
            ]
            .concat(),
        )
    }

    /// Writes the user's own `~/.abide/.env`.
    pub fn settings(&self, text: &str) {
        fs::create_dir_all(self.home().join(".abide")).unwrap();
        fs::write(self.home().join(".abide/.env"), text).unwrap();
    }

    pub fn with_model(self, server: &Server) -> Self {
        self.settings(&format!(
            "TYPESAFE_AI_API_KEY={KEY}\nTYPESAFE_AI_BASE_URL={}\n",
            server.url
        ));
        self
    }

    /// The hook's reply to an edit that creates `path`.
    pub fn edit(&self, path: &str, content: &str) -> Value {
        self.hook("PostToolUse", self.wrote(path, content))
    }

    pub fn prompt(&self, text: &str) -> Value {
        self.hook("UserPromptSubmit", json!({"prompt": text}))
    }

    pub fn stop(&self) -> Value {
        self.hook("Stop", json!({}))
    }

    /// The logged events of one kind.
    pub fn logged(&self, kind: &str) -> Vec<Value> {
        let log = fs::read_to_string(self.root().join(".abide/events.jsonl")).unwrap_or_default();
        log.lines()
            .map(|line| serde_json::from_str::<Value>(line).unwrap())
            .filter(|it| it["kind"] == kind)
            .collect()
    }

    /// The exit status and output of a command with `--json`.
    pub fn json(&self, arguments: &[&str]) -> (i32, Value) {
        let ran = self.abide(&[arguments, &["--json"]].concat());
        (
            ran.status,
            serde_json::from_str(&ran.out).unwrap_or_else(|_| panic!("{ran:?}")),
        )
    }
}

/// The values of `field` in a list, for comparing.
pub fn column(list: &Value, field: &str) -> Value {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item[field].clone())
        .collect()
}

#[track_caller]
pub fn assert_says(text: &Value, words: &str) {
    assert!(
        text.as_str().is_some_and(|text| text.contains(words)),
        "{text} lacks {words:?}"
    );
}
