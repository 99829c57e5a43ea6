use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};

use super::hooks::CLEAN_LINE;
use crate::Bench;
use crate::project::Project;
use crate::race::{Case, Job, Timing, race};
use crate::table::{self, Target};
use crate::workload::{numbered, source};

const DELAY: Duration = Duration::from_millis(300);
const FILES: usize = 33;

static ANSWERED: AtomicUsize = AtomicUsize::new(0);

pub fn run(bench: &Bench) -> Result<()> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let settings = format!(
        "TYPESAFE_AI_API_KEY=bench\nTYPESAFE_AI_BASE_URL=http://{}/v1\n",
        listener.local_addr()?
    );
    thread::spawn(move || {
        listener
            .incoming()
            .flatten()
            .for_each(|stream| drop(thread::spawn(|| answer(stream))))
    });

    let question = |n| json!({"type": "boolean", "instructions": format!("Do the added lines break rule {n}?")});
    let rule = |n| {
        numbered(
            n,
            json!({"check": {"type": "model", "question": question(n)}}),
        )
    };
    let project = &Project::with_rules(bench, &Vec::from_iter((0..13).map(rule)))?;
    project.put("../home/.abide/.env", &settings)?;

    let cases = [
        Case::new("after an edit", || {
            Ok(asking(
                project.hook("PostToolUse", project.edit(CLEAN_LINE)?),
                1,
            ))
        }),
        Case::new("`abide audit`, 33 files", || {
            // New text each round, since answers are cached.
            let text = || format!("// {}\n{}", project.serial(), source(30));
            (0..FILES).try_for_each(|file| project.put(&format!("lib/f{file}.ts"), &text()))?;
            Ok(asking(project.abide("audit lib"), FILES))
        }),
    ];
    let (timings, model) = (
        race(bench.rounds / 20, &cases)?,
        Timing::of("the model", vec![DELAY]),
    );
    table::heading("13 rules for a scripted model that takes 300 ms");
    table::baseline(&model);
    table::row(&timings[0], &model, &[Target::Ratio(1.1)]);
    table::row(&timings[1], &model, &[Target::Seconds(2.0)]);
    Ok(())
}

fn asking(job: Job<'_>, requests: usize) -> Job<'_> {
    let earlier = ANSWERED.load(SeqCst);
    job.expect(move |_| ANSWERED.load(SeqCst) == earlier + requests)
}

/// Says after the delay that no rule is broken.
fn answer(stream: TcpStream) -> Result<()> {
    let mut reader = BufReader::new(&stream);
    let head: Vec<String> = (&mut reader)
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty())
        .collect();
    let length = head
        .iter()
        .find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let request: Value = serde_json::from_reader(reader.take(length.context("no length")?))?;
    let rules = request["questions"]
        .as_object()
        .context("no questions")?
        .keys();
    let answers: Map<_, _> = rules
        .map(|rule| (rule.clone(), json!({"type": "noul", "noul": 0.02})))
        .collect();
    let body = json!({"answers": answers}).to_string();

    thread::sleep(DELAY);
    ANSWERED.fetch_add(1, SeqCst);
    let reply = format!(
        "HTTP/1.1 200 OK\r\ncontent-length: {}\r\nconnection: close\r\n\r\n{body}",
        body.len()
    );
    Ok((&stream).write_all(reply.as_bytes())?)
}
