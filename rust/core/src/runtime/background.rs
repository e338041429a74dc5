//! A long build on a worker thread, which reports its progress and can be awaited or cancelled.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;

use super::{Progress, workers};
use crate::{Error, Result};

/// Dropping this cancels the build.
pub(crate) struct Background<T>(Arc<Task<T>>);

type Build<T> = dyn Fn(&mut Progress) -> Result<T> + Send + Sync;

struct Task<T> {
    build: Box<Build<T>>,
    is_dropped: AtomicBool,
    /// The thread that is building holds the lock.
    result: Mutex<Option<T>>,
}

impl<T: Clone> Task<T> {
    fn run(&self, listener: &dyn Fn(f32), stop: &AtomicBool) -> Result<T> {
        let mut cached = self.result.lock();
        let result = match cached.take() {
            Some(result) => result,
            None => (self.build)(&mut Progress::new(listener, [&self.is_dropped, stop]))?,
        };
        Ok(cached.insert(result).clone())
    }
}

impl<T: Clone + Send + 'static> Background<T> {
    /// The worker calls `listener` with the fraction done, and with 1 at the end.
    pub fn start(
        build: impl Fn(&mut Progress) -> Result<T> + Send + Sync + 'static,
        listener: impl Fn(f32) + Send + 'static,
    ) -> Self {
        let task = Arc::new(Task {
            build: Box::new(build),
            is_dropped: false.into(),
            result: None.into(),
        });
        let handle = Self(task.clone());
        workers::spawn(move |stop| {
            if !matches!(task.run(&listener, stop), Err(Error::Cancelled)) {
                listener(1.0);
            }
        });
        handle
    }

    /// Waits for the result, or builds it on this thread if no worker has started.
    pub fn finish(self) -> Result<T> {
        self.0.run(&|_| {}, &self.0.is_dropped)
    }
}

impl<T> Drop for Background<T> {
    fn drop(&mut self) {
        self.0.is_dropped.store(true, Ordering::Relaxed);
    }
}
