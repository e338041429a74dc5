//! The threads that work in the background.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;

use parking_lot::Mutex;
use rayon_core::{ThreadPool, ThreadPoolBuilder};

struct Workers {
    pool: ThreadPool,
    threads: Vec<JoinHandle<()>>,
    stop: Arc<AtomicBool>,
}

static WORKERS: Mutex<Option<Workers>> = Mutex::new(None);

/// Calls `call` with the workers, starting one per core on first use. It passes `None` on platforms
/// without threads.
fn with_workers<R>(call: impl FnOnce(Option<&Workers>) -> R) -> R {
    let mut workers = WORKERS.lock();
    if workers.is_none() {
        let mut threads = Vec::new();
        let pool = ThreadPoolBuilder::new()
            // A job's panic has been logged by the hook, and must not end the process.
            .panic_handler(drop)
            .spawn_handler(|thread| {
                threads.push(
                    std::thread::Builder::new().name("FastGrid".into()).spawn(|| thread.run())?,
                );
                Ok(())
            })
            .build();
        *workers = pool.ok().map(|pool| Workers { pool, threads, stop: Arc::default() });
    }
    call(workers.as_ref())
}

pub(super) fn count() -> usize {
    with_workers(|workers| workers.map_or(1, |workers| workers.threads.len()))
}

/// Runs a job in the background, or on this thread if there are no workers. The job should return
/// soon after its stop flag is set.
pub(crate) fn spawn(job: impl FnOnce(&AtomicBool) + Send + 'static) {
    let left = with_workers(|workers| {
        let Some(Workers { pool, stop, .. }) = workers else { return Some(job) };
        let stop = stop.clone();
        pool.spawn_fifo(move || job(&stop));
        None
    });
    if let Some(job) = left {
        job(&AtomicBool::new(false));
    }
}

/// Drops a value on a worker thread. A worker drops the value itself, so that it cannot restart the
/// workers while they shut down.
pub(crate) fn drop_elsewhere(value: impl Send + 'static) {
    if rayon_core::current_thread_index().is_none() {
        spawn(move |_| drop(value));
    }
}

/// Cancels all work in the background and waits for the threads to end, as a library must before
/// it is unloaded. Later work starts them again.
pub fn shut_down() {
    let workers = WORKERS.lock().take();
    if let Some(Workers { pool, threads, stop }) = workers {
        stop.store(true, Ordering::Relaxed);
        drop(pool);
        threads.into_iter().for_each(|thread| drop(thread.join()));
    }
}
