//! The C interface. The comments on its items are the text of `include/abide.h`.

#![allow(unsafe_code)]

mod callbacks;
mod text;

use std::ffi::c_char;

use self::callbacks::Callbacks;
use self::text::{Status, borrow, optional_text, respond, text};
use crate::engine::Engine;
use crate::error::{Error, guarded};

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
        respond(out, || {
            if engine.is_null() {
                return Err(Error::invalid("engine", "it is NULL"));
            }
            engine.write(std::ptr::null_mut());
            let callbacks = callbacks.as_ref().map(Callbacks::bind).unwrap_or_default();
            engine.write(Box::into_raw(Box::new(Engine::new(
                text("options", options)?,
                callbacks,
            )?)));
            Ok(None)
        })
    }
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

/// Carries out the user's order to `lift` (lift.json) a rule or all rules. Never call this on the agent's word.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn abide_lift(
    engine: *const Engine,
    lift: *const c_char,
    out: *mut *mut c_char,
) -> Status {
    unsafe {
        respond(out, || {
            borrow(engine)?.lift(text("lift", lift)?).map(|()| None)
        })
    }
}

/// Gives the requests that are due for a model, as an array of request.json. It is empty when all is read.
///
/// `layer` is "repository", "global", "personal" or "given". NULL is the repository's rules or, with no directory, the
/// given texts'.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn abide_requests(
    engine: *const Engine,
    layer: *const c_char,
    out: *mut *mut c_char,
) -> Status {
    unsafe {
        respond(out, || {
            borrow(engine)?
                .requests(optional_text("layer", layer)?)
                .map(Some)
        })
    }
}

/// Proves and stores a model's `reply` to a request, as it came. Gives revision.json.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn abide_answer(
    engine: *const Engine,
    reply: *const c_char,
    layer: *const c_char,
    out: *mut *mut c_char,
) -> Status {
    unsafe {
        respond(out, || {
            borrow(engine)?
                .answer(text("reply", reply)?, optional_text("layer", layer)?)
                .map(Some)
        })
    }
}

/// Gives a layer's rubric.json. That of the given texts can be passed to a later engine with them, as `rubric`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn abide_rubric(
    engine: *const Engine,
    layer: *const c_char,
    out: *mut *mut c_char,
) -> Status {
    unsafe {
        respond(out, || {
            borrow(engine)?
                .rubric(optional_text("layer", layer)?)
                .map(Some)
        })
    }
}
