//! Spreads work over threads and keeps its order.

use std::sync::mpsc::sync_channel;
use std::sync::{Mutex, PoisonError};
use std::thread;

/// Syntax trees are walked by recursion. Only the pages that are touched cost anything.
const STACK_BYTES: usize = 256 << 20;

/// How many threads can run at once.
pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// Gives `take` the result of `work` on each item, in order. Only a few items for each thread are held at a time.
pub fn in_order<T: Send, R: Send>(
    threads: usize,
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> R + Sync,
    mut take: impl FnMut(R),
) {
    let (queue, promises) = sync_channel(8 * threads);
    // Taking an item and its place in the queue is one step.
    let source = Mutex::new((items, Some(queue)));
    let next = || {
        let (items, queue) = &mut *source.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(item) = queue.as_ref().and_then(|_| items.next()) else {
            return queue.take().and(None);
        };
        let (result, promise) = sync_channel(1);
        queue.as_ref()?.send(promise).ok().map(|()| (item, result))
    };
    thread::scope(|scope| {
        for _ in 0..threads {
            let worker = || {
                std::iter::from_fn(next).for_each(|(item, result)| drop(result.send(work(item))))
            };
            thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, worker)
                .expect("a thread can start");
        }
        // A broken promise is a panic, which the scope passes on.
        promises
            .into_iter()
            .map_while(|promise| promise.recv().ok())
            .for_each(&mut take);
    });
}
