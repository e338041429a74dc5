//! Runs many similar tasks in parallel, on every core.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::workers::Pool;

struct Batch<T, F> {
    work: F,
    results: Vec<OnceLock<Mutex<Option<T>>>>,
    taken: AtomicUsize,
}

impl<T, F: Fn(usize) -> T> Batch<T, F> {
    fn result(&self, index: usize) -> Option<&Mutex<Option<T>>> {
        Some(self.results.get(index)?.get_or_init(|| Mutex::new(Some((self.work)(index)))))
    }

    /// Runs the next task that no thread has taken. Returns false if there is none.
    fn run_next(&self) -> bool {
        self.result(self.taken.fetch_add(1, Ordering::Relaxed)).is_some()
    }
}

/// Calls `take` with the result of `work` for each index, in order and on this thread. This thread
/// runs tasks too, so it never waits for workers that are busy with something else.
pub(crate) fn in_parallel<T: Send + 'static>(
    count: usize,
    work: impl Fn(usize) -> T + Send + Sync + 'static,
    mut take: impl FnMut(T),
) {
    let batch = Arc::new(Batch {
        work,
        results: (0..count).map(|_| OnceLock::new()).collect(),
        taken: 0.into(),
    });
    for _ in 1..Pool::Batches.thread_count().min(count) {
        let batch = batch.clone();
        Pool::Batches.spawn(move |_| while batch.run_next() {});
    }
    for (index, result) in batch.results.iter().enumerate() {
        while result.get().is_none() && batch.run_next() {}
        batch.result(index).and_then(|result| result.lock().take()).map(&mut take);
    }
}
