//! Function pointers as callbacks.

use std::ffi::{CStr, c_char, c_int, c_void};

use super::text::terminated;
use crate::callbacks::{self, Callback};

/// Where a callback leaves its answer. It is valid until the callback returns.
#[derive(Default)]
pub struct Reply(Option<Vec<u8>>);

/// Answers a `request`, which is valid until it returns.
///
/// It returns 0 and sets `reply` to JSON, or returns anything else and may set `reply` to the cause.
pub type Responder = Option<
    unsafe extern "C" fn(data: *mut c_void, request: *const c_char, reply: *mut Reply) -> c_int,
>;

/// Takes an `event` (event.json), which is valid until it returns.
pub type EventSink = Option<unsafe extern "C" fn(data: *mut c_void, event: *const c_char)>;

/// The host's own functions. Any of them may be NULL.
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
        let data = Data(self.data);
        let event_sink = self.event_sink.map(|sink| -> Callback {
            Box::new(move |event| {
                unsafe { sink(data.pointer(), terminated(event).as_ptr()) };
                Ok(String::new())
            })
        });
        callbacks::Callbacks {
            judge: bind(self.judge, data),
            approver: bind(self.approver, data),
            event_sink,
        }
    }
}

fn bind(responder: Responder, data: Data) -> Option<Callback> {
    let responder = responder?;
    Some(Box::new(move |request| {
        let mut reply = Reply::default();
        match (
            unsafe { responder(data.pointer(), terminated(request).as_ptr(), &raw mut reply) },
            reply.0,
        ) {
            (0, Some(json)) => String::from_utf8(json).map_err(|_| "its reply is not UTF-8".into()),
            (0, None) => Err("it set no reply".into()),
            (_, Some(cause)) => Err(String::from_utf8_lossy(&cause).into_owned()),
            (code, None) => Err(format!("it returned {code}")),
        }
    }))
}
