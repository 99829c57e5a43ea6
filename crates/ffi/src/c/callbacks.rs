//! Function pointers as callbacks.

use std::ffi::{CStr, c_char, c_int, c_void};

use super::text::terminated;
use crate::callbacks::{self, Callback, Pending};
use crate::error::{Error, Result};

/// No release will have a longer `Functions`, so a larger `size` was never set.
const MAX_SIZE: usize = 4096;

/// Where a callback leaves its answer. It is valid until the callback returns.
#[derive(Default)]
pub struct Reply(Option<Vec<u8>>);

/// Answers a `request`, which is valid until it returns.
///
/// It returns 0 and sets `reply` to its answer, or returns anything else and may set `reply` to the cause.
pub type Responder = Option<
    unsafe extern "C" fn(data: *mut c_void, request: *const c_char, reply: *mut Reply) -> c_int,
>;

/// Takes an `event` (event.json), which is valid until it returns.
pub type EventSink = Option<unsafe extern "C" fn(data: *mut c_void, event: *const c_char)>;

/// The host's own functions, for abide_engine_new. Any of them may be NULL. This struct never grows.
#[repr(C)]
pub struct Callbacks {
    /// Gets docket.json and replies with judgment.json. If it fails, its rules are reported as unchecked.
    pub judge: Responder,
    /// Gets question.json and replies with answer.json, or `null` if nobody is there. If it fails, the call is denied.
    pub approver: Responder,
    /// Gets each event as it is logged.
    pub event_sink: EventSink,
    /// The first argument of each. It must outlive the engine.
    pub data: *mut c_void,
}

/// The host's own functions, for abide_engine_new_with. Any of them may be NULL. Later releases add fields at the end.
///
/// Start from `{.size = sizeof(abide_functions)}`. The library takes fields that lie beyond `size` for NULL, and
/// refuses a field that is set if it does not know it.
#[repr(C)]
pub struct Functions {
    /// The size of this struct as the host was compiled.
    pub size: usize,
    /// The first argument of each. It must outlive the engine.
    pub data: *mut c_void,
    /// As in abide_callbacks. It sees all, secrets too.
    pub judge: Responder,
    /// As in abide_callbacks.
    pub approver: Responder,
    /// As in abide_callbacks.
    pub event_sink: EventSink,
    /// Gets model-request.json, which holds no secret, and replies with model-reply.json. It needs the option
    /// `modelName`. If it fails, its rules are reported as unchecked.
    pub model: Responder,
    /// Gets hint.json and replies with the plain text to say in its place, which may be empty. If it fails, the
    /// sentence stays.
    pub reword: Responder,
}

/// Sets a callback's answer to a copy of `text`. If either is NULL, nothing is set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn abide_reply_set(reply: *mut Reply, text: *const c_char) {
    if let Some(reply) = unsafe { reply.as_mut() }.filter(|_| !text.is_null()) {
        reply.0 = Some(unsafe { CStr::from_ptr(text) }.to_bytes().to_vec());
    }
}

#[derive(Clone, Copy)]
struct Data(*mut c_void);

// SAFETY: the pointer is only handed back, and the header says that callbacks run on every thread that calls.
unsafe impl Send for Data {}
unsafe impl Sync for Data {}

impl Data {
    /// A closure that named the field would capture the bare pointer.
    fn pointer(self) -> *mut c_void {
        self.0
    }
}

impl Callbacks {
    pub(super) fn bind(&self) -> callbacks::Callbacks {
        let functions = Functions {
            size: size_of::<Functions>(),
            data: self.data,
            judge: self.judge,
            approver: self.approver,
            event_sink: self.event_sink,
            model: None,
            reword: None,
        };
        functions.bind()
    }
}

impl Functions {
    /// `given` is null, or points to as many bytes as its first field says.
    pub(super) unsafe fn read(given: *const Self) -> Result<callbacks::Callbacks> {
        if given.is_null() {
            return Ok(callbacks::Callbacks::default());
        }
        let size = unsafe { given.cast::<usize>().read() };
        if size == 0 || size > MAX_SIZE || !size.is_multiple_of(size_of::<usize>()) {
            let cause = format!("its `size` is {size}; set it to sizeof(abide_functions)");
            return Err(Error::invalid("functions", cause));
        }
        let bytes = unsafe { std::slice::from_raw_parts(given.cast::<u8>(), size) };
        let (known, newer) = bytes.split_at(size.min(size_of::<Self>()));
        if newer.iter().any(|byte| *byte != 0) {
            return Err(Error::invalid(
                "functions",
                "a field is set that only a later release knows",
            ));
        }
        // SAFETY: zeroes are null pointers, and `known` is whole fields of this struct.
        let functions = unsafe {
            let mut functions: Self = std::mem::zeroed();
            (&raw mut functions)
                .cast::<u8>()
                .copy_from_nonoverlapping(known.as_ptr(), known.len());
            functions
        };
        Ok(functions.bind())
    }

    fn bind(&self) -> callbacks::Callbacks {
        let data = Data(self.data);
        let event_sink = self.event_sink.map(|sink| -> Callback {
            Box::new(move |event: &str| -> Pending {
                unsafe { sink(data.pointer(), terminated(event).as_ptr()) };
                Box::new(|| Ok(String::new()))
            })
        });
        callbacks::Callbacks {
            judge: bind(self.judge, self.data),
            approver: bind(self.approver, self.data),
            event_sink,
            model: bind(self.model, self.data),
            reword: bind(self.reword, self.data),
        }
    }
}

pub(super) fn bind(responder: Responder, data: *mut c_void) -> Option<Callback> {
    let (responder, data) = (responder?, Data(data));
    Some(Box::new(move |request: &str| -> Pending {
        let mut reply = Reply::default();
        let code =
            unsafe { responder(data.pointer(), terminated(request).as_ptr(), &raw mut reply) };
        Box::new(move || match (code, reply.0) {
            (0, Some(json)) => String::from_utf8(json).map_err(|_| "its reply is not UTF-8".into()),
            (0, None) => Err("it set no reply".into()),
            (_, Some(cause)) => Err(String::from_utf8_lossy(&cause).into_owned()),
            (code, None) => Err(format!("it returned {code}")),
        })
    }))
}
