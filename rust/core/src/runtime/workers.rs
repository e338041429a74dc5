//! The threads that work in the background.
//!
//! Work that cannot be paused keeps its thread until it ends. Each kind of work therefore has its own
//! pool of threads, and the operating system shares the cores between the pools.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};

use parking_lot::Mutex;
use rayon_core::{ThreadPool, ThreadPoolBuilder};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pool {
    /// Searches, fields and routes, which take turns.
    Jobs,
    /// Parts of a batch that a thread is waiting for.
    Batches,
    /// Long tasks such as baking. There are two threads for each core, so that a small map can be
    /// baked while every core is baking a large one.
    Builds,
}

struct Workers {
    kind: Pool,
    pool: ThreadPool,
    threads: Vec<JoinHandle<()>>,
    stop: Arc<AtomicBool>,
}

static WORKERS: Mutex<Vec<Workers>> = Mutex::new(Vec::new());

impl Pool {
    /// Starts this pool's threads. Returns `None` on platforms without threads.
    fn start(self) -> Option<Workers> {
        // A browser starts a thread only after the page's main thread has returned to it, so a call
        // that waited for a new worker would wait forever.
        if cfg!(target_family = "wasm") {
            return None;
        }
        let (cores, mut threads) =
            (thread::available_parallelism().map_or(1, usize::from), Vec::new());
        let pool = ThreadPoolBuilder::new()
            // With 0, the library starts one thread for each core.
            .num_threads(if self == Self::Builds { 2 * cores } else { 0 })
            // A job's panic has been logged by the hook, and must not end the process.
            .panic_handler(drop)
            .spawn_handler(|worker| {
                threads
                    .push(thread::Builder::new().name("FastGrid".into()).spawn(|| worker.run())?);
                Ok(())
            })
            .build();
        pool.ok().map(|pool| Workers { kind: self, pool, threads, stop: Arc::default() })
    }

    /// Calls `call` with this pool's workers, which start on first use.
    fn with_workers<R>(self, call: impl FnOnce(Option<&Workers>) -> R) -> R {
        let mut all = WORKERS.lock();
        if all.iter().all(|workers| workers.kind != self) {
            all.extend(self.start());
        }
        call(all.iter().find(|workers| workers.kind == self))
    }

    pub fn thread_count(self) -> usize {
        self.with_workers(|workers| workers.map_or(1, |workers| workers.threads.len()))
    }

    /// Runs a task on this pool, or on this thread if there are no workers. The task should return
    /// soon after its stop flag is set.
    pub fn spawn(self, task: impl FnOnce(&AtomicBool) + Send + 'static) {
        let left = self.with_workers(|workers| {
            let Some(Workers { pool, stop, .. }) = workers else { return Some(task) };
            let stop = stop.clone();
            pool.spawn_fifo(move || task(&stop));
            None
        });
        if let Some(task) = left {
            task(&AtomicBool::new(false));
        }
    }
}

/// Runs a long task that cannot be paused in the background. See [`Pool::spawn`].
pub(crate) fn spawn(task: impl FnOnce(&AtomicBool) + Send + 'static) {
    Pool::Builds.spawn(task);
}

/// Drops a value on a worker thread. A worker drops the value itself, so that it cannot restart the
/// workers while they shut down.
pub(crate) fn drop_elsewhere(value: impl Send + 'static) {
    if rayon_core::current_thread_index().is_none() {
        Pool::Batches.spawn(move |_| drop(value));
    }
}

/// Cancels all work in the background and waits for the threads to end, as a library must before
/// it is unloaded. Later work starts them again.
pub fn shut_down() {
    // A task that is still running may start another pool, so this repeats until none is left.
    while let Some(Workers { pool, threads, stop, .. }) = { WORKERS.lock().pop() } {
        stop.store(true, Ordering::Relaxed);
        drop(pool);
        threads.into_iter().for_each(|thread| drop(thread.join()));
    }
}
