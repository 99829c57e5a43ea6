//! The C interface. The comments on its items are the text of `include/abide.h`.

#![allow(unsafe_code)]

mod callbacks;
mod reading;
mod text;

use std::ffi::c_char;

use self::callbacks::{Callbacks, Functions};
use self::text::{Status, borrow, bytes, optional_text, respond, text};
use crate::engine::Engine;
use crate::error::{Error, Result, guarded};

/// The library's version, such as "1.2.3". Do not free it.
#[unsafe(no_mangle)]
pub extern "C" fn abide_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Makes an engine from `options` (options.json), and stores it in `*engine`; on failure, NULL.
///
/// `callbacks` may be NULL, and is copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn abide_engine_new(
    options: *const c_char,
    callbacks: *const Callbacks,
    engine: *mut *mut Engine,
    out: *mut *mut c_char,
) -> Status {
    unsafe {
        let callbacks = || Ok(callbacks.as_ref().map(Callbacks::bind).unwrap_or_default());
        respond(out, || {
            store_engine(options, callbacks, engine).map(|()| None)
        })
    }
}

/// As abide_engine_new, with all the host's `functions`. They may be NULL, and are copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn abide_engine_new_with(
    options: *const c_char,
    functions: *const Functions,
    engine: *mut *mut Engine,
    out: *mut *mut c_char,
) -> Status {
    unsafe {
        let callbacks = || Functions::read(functions);
        respond(out, || {
            store_engine(options, callbacks, engine).map(|()| None)
        })
    }
}

/// `engine` is null or may be written.
unsafe fn store_engine(
    options: *const c_char,
    callbacks: impl FnOnce() -> Result<crate::callbacks::Callbacks>,
    engine: *mut *mut Engine,
) -> Result<()> {
    if engine.is_null() {
        return Err(Error::invalid("engine", "it is NULL"));
    }
    unsafe {
        engine.write(std::ptr::null_mut());
        let new = Engine::new(text("options", options)?, callbacks()?)?;
        engine.write(Box::into_raw(Box::new(new)));
    }
    Ok(())
}

/// Frees an engine, on which no call may still be running. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn abide_engine_free(engine: *mut Engine) {
    let _ = guarded(|| {
        drop((!engine.is_null()).then(|| unsafe { Box::from_raw(engine) }));
        Ok(())
    });
}

/// Gives the rules in force, as an array of rule.json.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn abide_rules(engine: *const Engine, out: *mut *mut c_char) -> Status {
    unsafe { respond(out, || borrow(engine)?.rules().map(Some)) }
}

/// Judges one `change` (change.json) by the rules that apply after an edit. Gives report.json.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn abide_check(
    engine: *const Engine,
    change: *const c_char,
    out: *mut *mut c_char,
) -> Status {
    unsafe {
        respond(out, || {
            borrow(engine)?.check(text("change", change)?).map(Some)
        })
    }
}

/// Judges the changes of a `review` (review.json) together. Gives report.json.
///
/// It holds the changes or a `patch`, or asks for the work that is `uncommitted`, `staged` or done `since` a branch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn abide_review(
    engine: *const Engine,
    review: *const c_char,
    out: *mut *mut c_char,
) -> Status {
    unsafe {
        respond(out, || {
            borrow(engine)?.review(text("review", review)?).map(Some)
        })
    }
}

/// Judges a shell `line`, which is not run. Gives report.json.
///
/// `folder` is where it would start, from the repository's root. NULL is the root.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn abide_check_command(
    engine: *const Engine,
    line: *const c_char,
    folder: *const c_char,
    out: *mut *mut c_char,
) -> Status {
    unsafe {
        respond(out, || {
            borrow(engine)?
                .check_command(text("line", line)?, optional_text("folder", folder)?)
                .map(Some)
        })
    }
}

/// Decides what follows from one `action` (action.json) of an agent. Gives decision.json.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn abide_handle(
    engine: *const Engine,
    action: *const c_char,
    out: *mut *mut c_char,
) -> Status {
    unsafe {
        respond(out, || {
            borrow(engine)?.handle(text("action", action)?).map(Some)
        })
    }
}

/// Carries out the user's order to `lift` (lift.json) a rule or all rules, in all sessions.
///
/// Never call this on the agent's word.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn abide_lift(
    engine: *const Engine,
    lift: *const c_char,
    out: *mut *mut c_char,
) -> Status {
    unsafe {
        respond(out, || {
            borrow(engine)?
                .lift(text("lift", lift)?, None)
                .map(|()| None)
        })
    }
}

/// As abide_lift, for one `session` alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn abide_lift_for(
    engine: *const Engine,
    session: *const c_char,
    lift: *const c_char,
    out: *mut *mut c_char,
) -> Status {
    unsafe {
        respond(out, || {
            borrow(engine)?
                .lift(text("lift", lift)?, Some(text("session", session)?))
                .map(|()| None)
        })
    }
}

/// As abide_handle, for the `payload` of a hook of `host`, such as "claude". Gives that host's reply, or NULL for none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn abide_handle_hook(
    engine: *const Engine,
    host: *const c_char,
    payload: *const c_char,
    out: *mut *mut c_char,
) -> Status {
    unsafe {
        respond(out, || {
            borrow(engine)?.handle_hook(text("host", host)?, bytes("payload", payload)?)
        })
    }
}

/// Does all that `abide hook` does with a `payload`, as set up by `hook` (hook.json). Gives what it prints, or NULL.
///
/// The work has a thread of its own. After a panic or past the deadline that is left behind, and the reply says so.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn abide_hook(
    hook: *const c_char,
    payload: *const c_char,
    out: *mut *mut c_char,
) -> Status {
    unsafe {
        respond(out, || {
            crate::hook::answer(text("hook", hook)?, bytes("payload", payload)?)
        })
    }
}

/// Judges a commit `message` as git hands it to the commit-msg hook. Gives report.json.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn abide_check_message(
    engine: *const Engine,
    message: *const c_char,
    out: *mut *mut c_char,
) -> Status {
    unsafe {
        respond(out, || {
            borrow(engine)?
                .check_message(text("message", message)?)
                .map(Some)
        })
    }
}

/// Sets the `mode` of approvals to "ask", "accept-edits" or "auto". Never call this on the agent's word.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn abide_switch_mode(
    engine: *const Engine,
    mode: *const c_char,
    out: *mut *mut c_char,
) -> Status {
    unsafe {
        respond(out, || {
            borrow(engine)?
                .switch_mode(text("mode", mode)?)
                .map(|()| None)
        })
    }
}

/// Gives all that the repository asks for, trusted or not, as an array of grant.json.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn abide_grants(engine: *const Engine, out: *mut *mut c_char) -> Status {
    unsafe { respond(out, || borrow(engine)?.grants().map(Some)) }
}

/// Trusts `grants`, an array of those from abide_grants, and nothing else. Never call this on the agent's word.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn abide_trust(
    engine: *const Engine,
    grants: *const c_char,
    out: *mut *mut c_char,
) -> Status {
    unsafe {
        respond(out, || {
            borrow(engine)?
                .trust(text("grants", grants)?)
                .map(|()| None)
        })
    }
}

/// Gives an object with the logged `events` (event.json), oldest first, and the number of `unreadable` lines.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn abide_events(engine: *const Engine, out: *mut *mut c_char) -> Status {
    unsafe { respond(out, || borrow(engine)?.events().map(Some)) }
}

/// Appends an `event` (event.json) to the log, with the present time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn abide_log(
    engine: *const Engine,
    event: *const c_char,
    out: *mut *mut c_char,
) -> Status {
    unsafe {
        respond(out, || {
            borrow(engine)?.log(text("event", event)?).map(|()| None)
        })
    }
}

/// Gives the repository's root as a JSON string, or `null` for an engine in memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn abide_root(engine: *const Engine, out: *mut *mut c_char) -> Status {
    unsafe { respond(out, || borrow(engine)?.root().map(Some)) }
}

/// Gives the repository its .abide folder. From then on the log is kept there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn abide_adopt_repository(
    engine: *const Engine,
    out: *mut *mut c_char,
) -> Status {
    unsafe { respond(out, || borrow(engine)?.adopt_repository().map(|()| None)) }
}
