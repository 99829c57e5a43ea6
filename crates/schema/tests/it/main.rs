//! The wire formats, on what the real hosts were recorded to send.

mod dialects;
mod entries;
mod notebooks;
mod patches;
mod payloads;
mod plugins;
mod published;
mod replies;
mod transcripts;

use abide_schema::Request;
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

fn read(host: &str, payload: &Value) -> Option<Request> {
    abide_schema::host(host)
        .unwrap()
        .read(payload.to_string().as_bytes(), &|_| None)
        .unwrap()
}

fn seeded() -> Config {
    Config {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}
