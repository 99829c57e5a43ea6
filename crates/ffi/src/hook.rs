//! `abide hook` in the embedder's process.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use abide::{Environment, Hook};
use abide_schema::embed::{self, Route};

use crate::error::{Error, Result, guarded};
use crate::json;

/// Syntax trees are walked by recursion. Only the pages that are touched cost anything.
const STACK_BYTES: usize = 256 << 20;

/// The hook's limit moves while it works, so it is asked for again this often.
const POLL: Duration = Duration::from_secs(1);

/// Unlike the binary it catches no signals, which belong to the embedder.
pub fn answer(options: &str, payload: &[u8]) -> Result<Option<String>> {
    let hook = configured(json::read(options).map_err(|cause| Error::invalid("hook", cause))?)?;
    let (watch, started, payload) = (hook.watch(), Instant::now(), payload.to_vec());
    let (sender, receiver) = mpsc::channel();
    std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || drop(sender.send(guarded(|| Ok(hook.answer_blocking(payload))))))
        .map_err(|error| Error::System(format!("no thread can be started: {error}")))?;
    let (code, message) = loop {
        let Some(left) = watch.limit().checked_sub(started.elapsed()) else {
            break (
                "timeout",
                format!("the check took over {} ms", watch.limit().as_millis()),
            );
        };
        match receiver.recv_timeout(left.min(POLL)) {
            Ok(Err(Error::Panic(message))) => break ("panic", message),
            Ok(reply) => return reply,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break ("crash", "the check crashed".into()),
        }
    };
    // The stuck thread may hold the log's lock, so the reply is not kept waiting for the log.
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || watch.give_up(code, &message, |reply| drop(sender.send(reply))));
    Ok(receiver.recv_timeout(2 * POLL).ok())
}

fn configured(options: embed::Hook) -> Result<Hook> {
    let (variables, is_at_terminal) = (options.environment, options.terminal);
    let environment = Environment::new(move |name| variables.get(name).map(Into::into));
    let environment = options
        .home
        .into_iter()
        .fold(environment, Environment::home);
    let folder = options.folder.unwrap_or_else(|| ".".into());
    let hook = Hook::new(&options.host, folder, environment)?.terminal(move || is_at_terminal);
    Ok(match options.route {
        Route::Personal => hook,
        Route::Project => hook.project(),
        Route::Plugin => hook.plugin(),
    })
}
