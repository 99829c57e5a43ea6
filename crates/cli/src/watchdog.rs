//! Runs work so that nothing in it can take the process down: no panic, stack overflow, crash in C or endless loop.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError, mpsc};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

/// Syntax trees are walked by recursion. Only the pages that are touched cost anything.
const STACK_BYTES: usize = 256 << 20;

/// The work may shorten its own limit, so that is asked for again this often.
const POLL: Duration = Duration::from_secs(1);

static WAITER: OnceLock<Thread> = OnceLock::new();
static CRASHED: AtomicBool = AtomicBool::new(false);
static PANIC: Mutex<String> = Mutex::new(String::new());

/// Why there is no result.
#[derive(Debug)]
pub struct Failure {
    pub code: &'static str,
    pub message: String,
}

impl Failure {
    pub fn new(code: &'static str, message: impl ToString) -> Self {
        Self {
            code,
            message: message.to_string(),
        }
    }
}

/// Runs `work` on another thread, for as long as `limit` allows.
///
/// Call it once, and end the process soon after: failed work is left where it stands.
pub fn supervise<T: Send + 'static>(
    limit: impl Fn() -> Duration,
    work: impl FnOnce() -> Result<T, Failure> + Send + 'static,
) -> Result<T, Failure> {
    let started = Instant::now();
    WAITER.get_or_init(thread::current);
    std::panic::set_hook(Box::new(|info| {
        *PANIC.lock().unwrap_or_else(PoisonError::into_inner) = info.to_string()
    }));
    #[cfg(unix)]
    signals::catch();

    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    tune_the_heap();

    let (sender, receiver) = mpsc::channel();
    let worker = move || {
        let panicked = |_| {
            Err(Failure::new(
                "panic",
                PANIC.lock().unwrap_or_else(PoisonError::into_inner),
            ))
        };
        let _ = sender.send(catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(panicked));
        wake();
    };
    thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(worker)
        .map_err(|error| Failure::new("thread", error))?;
    let failure = loop {
        if let Ok(result) = receiver.try_recv() {
            return result;
        }
        if CRASHED.load(Ordering::SeqCst) {
            break Failure::new("crash", "the check crashed or ran out of stack");
        }
        match limit().checked_sub(started.elapsed()) {
            Some(left) => thread::park_timeout(left.min(POLL)),
            None => {
                break Failure::new(
                    "timeout",
                    format!("the check took over {} ms", limit().as_millis()),
                );
            }
        }
    };
    #[cfg(unix)]
    signals::exit_soon();
    Err(failure)
}

/// A second thread's own heap would grow by a system call for each page. And a page that is handed back costs a
/// fault when it is needed again, which in so short a life is soon.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
fn tune_the_heap() {
    for (setting, value) in [
        (libc::M_ARENA_MAX, 1),
        (libc::M_TOP_PAD, 4 << 20),
        (libc::M_MMAP_THRESHOLD, 2 << 20),
        (libc::M_TRIM_THRESHOLD, 16 << 20),
    ] {
        // SAFETY: no other thread runs yet.
        unsafe { libc::mallopt(setting, value) };
    }
}

fn wake() {
    WAITER.get().into_iter().for_each(Thread::unpark);
}

#[cfg(unix)]
#[allow(unsafe_code)]
mod signals {
    use libc::c_int;

    use super::{CRASHED, Ordering, wake};

    pub fn catch() {
        for signal in [
            libc::SIGSEGV,
            libc::SIGBUS,
            libc::SIGILL,
            libc::SIGFPE,
            libc::SIGABRT,
        ] {
            handle(signal, on_crash);
        }
        // A limit on file sizes is then a failed write.
        // SAFETY: ignoring a signal runs no code.
        unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
    }

    /// The stuck thread may hold a lock that logging needs, so the last steps get two seconds.
    pub fn exit_soon() {
        handle(libc::SIGALRM, on_alarm);
        // SAFETY: `alarm` has no preconditions.
        unsafe { libc::alarm(2) };
    }

    fn handle(signal: c_int, handler: extern "C" fn(c_int)) {
        // SAFETY: zeroes are a valid `sigaction`, and the handlers use only atomics and system calls. The standard
        // library gives each thread the alternate stack on which a stack overflow is handled.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            (action.sa_sigaction, action.sa_flags) =
                (handler as libc::sighandler_t, libc::SA_ONSTACK);
            libc::sigaction(signal, &action, std::ptr::null_mut());
        }
    }

    extern "C" fn on_crash(_: c_int) {
        CRASHED.store(true, Ordering::SeqCst);
        exit_soon();
        wake();
        loop {
            // SAFETY: `pause` has no preconditions. Returning would repeat the fault.
            unsafe { libc::pause() };
        }
    }

    extern "C" fn on_alarm(_: c_int) {
        // SAFETY: `_exit` may be called in a signal handler.
        unsafe { libc::_exit(0) }
    }
}
