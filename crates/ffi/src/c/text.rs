//! Arguments in, and results out.

use std::ffi::{CStr, CString, c_char};

use crate::engine::Engine;
use crate::error::{Error, Result, guarded};

/// How a call ended. A broken rule is a result, not a failure.
#[repr(C)]
pub enum Status {
    /// It did its job.
    Ok = 0,
    /// An argument is NULL, is not UTF-8, does not fit its schema, or names what does not exist.
    Invalid = 1,
    /// The disk or git failed.
    System = 2,
    /// A bug in Abide.
    Panic = 3,
}

/// Frees a string that a call stored in `*out`. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn abide_string_free(string: *mut c_char) {
    if !string.is_null() {
        drop(unsafe { CString::from_raw(string) });
    }
}

/// Does `work`, and stores its result or its error's message in `out`, which is null or may be written.
pub(super) unsafe fn respond(
    out: *mut *mut c_char,
    work: impl FnOnce() -> Result<Option<String>>,
) -> Status {
    let (status, text) = match guarded(work) {
        Ok(result) => (Status::Ok, result),
        Err(Error::Invalid(message)) => (Status::Invalid, Some(message)),
        Err(Error::System(message)) => (Status::System, Some(message)),
        Err(Error::Panic(message)) => (Status::Panic, Some(message)),
    };
    if !out.is_null() {
        unsafe {
            out.write(text.map_or(std::ptr::null_mut(), |text| terminated(&text).into_raw()))
        };
    }
    status
}

/// JSON never holds a NUL, but a message may quote one.
pub(super) fn terminated(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).unwrap_or_default()
}

/// `engine` is null or live.
pub(super) unsafe fn borrow<'a>(engine: *const Engine) -> Result<&'a Engine> {
    unsafe { engine.as_ref() }.ok_or_else(|| Error::invalid("engine", "it is NULL"))
}

/// `string` is null or ends in a NUL.
pub(super) unsafe fn text<'a>(argument: &str, string: *const c_char) -> Result<&'a str> {
    unsafe { optional_text(argument, string) }?
        .ok_or_else(|| Error::invalid(argument, "it is NULL"))
}

/// `string` is null or ends in a NUL.
pub(super) unsafe fn optional_text<'a>(
    argument: &str,
    string: *const c_char,
) -> Result<Option<&'a str>> {
    let text = (!string.is_null())
        .then(|| unsafe { CStr::from_ptr(string) }.to_str())
        .transpose();
    text.map_err(|error| {
        Error::invalid(
            argument,
            format!("it is not UTF-8 at byte {}", error.valid_up_to()),
        )
    })
}

/// `string` is null or ends in a NUL. A host's payload is for its adapter to read, UTF-8 or not.
pub(super) unsafe fn bytes<'a>(argument: &str, string: *const c_char) -> Result<&'a [u8]> {
    let bytes = (!string.is_null()).then(|| unsafe { CStr::from_ptr(string) }.to_bytes());
    bytes.ok_or_else(|| Error::invalid(argument, "it is NULL"))
}
