//! `abide hook HOST`: one payload in, at most one reply out, and exit 0 whatever happens.
//!
//! Only a hook in the background ends otherwise, when it has something to wake the agent for.

use std::io::{self, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

use abide::{Hook, HookWatch};

use crate::environment;
use crate::status::Status;
use crate::watchdog::{self, Failure};

pub fn run(name: &str) -> Status {
    let is_named = |it: abide_schema::Background| it.name == name;
    let mut hosts = abide_schema::HOSTS.iter();
    let behind = hosts.find(|host| host.delivery().background.is_some_and(is_named));
    let hook = match behind {
        Some(host) => hook(host.name()).map(Hook::background),
        None => hook(name),
    };
    let Some(hook) = hook else {
        warn!("abide: {name:?} is no host that this version knows, so nothing was checked");
        return Status::Clean;
    };
    let watch = hook.watch();
    let answer = move || match payload() {
        Ok(payload) => Ok(hook.answer_blocking(payload)),
        Err(error) => Err(Failure::new(HookWatch::PAYLOAD, error)),
    };
    match watchdog::supervise(|| watch.limit(), answer) {
        Ok(Some(text)) if behind.is_some() => {
            let _ = writeln!(io::stderr(), "{text}");
            return Status::Failed;
        }
        Ok(reply) => reply.into_iter().for_each(print),
        Err(Failure { code, message }) => drop(catch_unwind(AssertUnwindSafe(|| {
            watch.give_up(code, &message, print)
        }))),
    }
    // The process ends here, and freeing is work.
    std::mem::forget(watch);
    Status::Clean
}

fn hook(name: &str) -> Option<Hook> {
    let hook = Hook::new(name, ".", environment::of_process()).ok()?;
    let watch = hook.watch();
    let hook = hook.terminal(move || watch.is_host_at_terminal());
    let has = |flag| std::env::args_os().any(|word| word == flag);
    Some(if has("--project") {
        hook.project()
    } else if has("--plugin") {
        hook.plugin()
    } else {
        hook
    })
}

fn payload() -> io::Result<Vec<u8>> {
    let (mut input, mut payload) = (io::stdin().lock(), Vec::new());
    (&mut input)
        .take(Hook::MAX_PAYLOAD_BYTES as u64 + 1)
        .read_to_end(&mut payload)?;
    if payload.len() > Hook::MAX_PAYLOAD_BYTES {
        // A host reports a broken pipe as a failed hook.
        let _ = io::copy(&mut input, &mut io::sink());
    }
    Ok(payload)
}

fn print(reply: String) {
    let _ = writeln!(io::stdout(), "{reply}");
}
