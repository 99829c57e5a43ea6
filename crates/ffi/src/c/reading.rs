//! The part of the C interface that reads instruction files and keeps rubrics.

use std::ffi::{c_char, c_int, c_uint, c_void};

use super::callbacks::{Responder, bind};
use super::text::{Status, borrow, optional_text, respond, text};
use crate::engine::Engine;
use crate::error::Error;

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

/// Has `reader` read all of a layer that is unread, and mend what fails its proof. Gives revision.json.
///
/// It gets `data` and request.json, and replies with a model's text as it came. An empty text leaves those lines to the
/// offline patterns. Its failures are in the result, and after three in a row it is asked no more.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn abide_read(
    engine: *const Engine,
    reader: Responder,
    data: *mut c_void,
    layer: *const c_char,
    out: *mut *mut c_char,
) -> Status {
    unsafe {
        respond(out, || {
            let reader =
                bind(reader, data).ok_or_else(|| Error::invalid("reader", "it is NULL"))?;
            borrow(engine)?
                .read(reader, optional_text("layer", layer)?)
                .map(Some)
        })
    }
}

/// As abide_read, by a `reader` of Abide's: "offline", the "server" in the options' environment, or a host such as
/// "claude", which runs on the user's login. One request may take `timeout_ms`; with 0, 15 minutes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn abide_read_by(
    engine: *const Engine,
    reader: *const c_char,
    timeout_ms: c_uint,
    layer: *const c_char,
    out: *mut *mut c_char,
) -> Status {
    unsafe {
        respond(out, || {
            let timeout = Some(timeout_ms).filter(|it| *it > 0);
            borrow(engine)?
                .read_by(
                    text("reader", reader)?,
                    optional_text("layer", layer)?,
                    timeout,
                )
                .map(Some)
        })
    }
}

/// Brings a layer's rubric in step with its instruction files, and stores it unless `save` is 0. Gives compiled.json.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn abide_compile(
    engine: *const Engine,
    layer: *const c_char,
    save: c_int,
    out: *mut *mut c_char,
) -> Status {
    unsafe {
        respond(out, || {
            borrow(engine)?
                .compile(optional_text("layer", layer)?, save != 0)
                .map(Some)
        })
    }
}

/// Gives what the proof has against a layer's rules, as an array of objects with a `place` and a `cause`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn abide_prove(
    engine: *const Engine,
    layer: *const c_char,
    out: *mut *mut c_char,
) -> Status {
    unsafe {
        respond(out, || {
            borrow(engine)?
                .prove(optional_text("layer", layer)?)
                .map(Some)
        })
    }
}

/// Gives what the check of the `rule` with this id does, in plain words, as a JSON string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn abide_plain_words(
    engine: *const Engine,
    rule: *const c_char,
    out: *mut *mut c_char,
) -> Status {
    unsafe {
        respond(out, || {
            borrow(engine)?.plain_words(text("rule", rule)?).map(Some)
        })
    }
}
