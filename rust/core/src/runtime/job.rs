//! Work that can be paused.

use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;

/// Keeps `Job` to this crate's types, so that it can gain methods.
pub trait Sealed {}

/// Work that can be done a few steps at a time.
pub trait Job: Sealed + Send + 'static {
    /// Runs at most `steps` steps, and returns whether the job is done.
    fn advance(&mut self, steps: u64) -> bool;

    /// Runs until `deadline`, and for at least a few microseconds. Returns whether the job is done.
    fn advance_until(&mut self, deadline: Instant) -> bool {
        while !self.advance(4) && Instant::now() < deadline {}
        self.is_done()
    }

    /// Whether the job has no more work to do.
    fn is_done(&self) -> bool;

    /// The number of steps that the job has run.
    fn steps(&self) -> u64;

    /// Stops the job if it is still running, and frees everything except its result.
    fn release(&mut self);

    /// The working memory that the job holds, in bytes.
    fn bytes_used(&self) -> usize;
}

/// A job that any thread may advance, inspect or cancel.
#[derive(Debug)]
pub struct SharedJob<J>(pub(super) Arc<Mutex<J>>);

impl<J> Clone for SharedJob<J> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<J: Job> SharedJob<J> {
    /// Shares a job.
    pub fn new(job: J) -> Self {
        Self(Arc::new(Mutex::new(job)))
    }

    /// Whether both values share the same job.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Runs `call` while no other thread has the job.
    #[inline]
    pub fn with<R>(&self, call: impl FnOnce(&mut J) -> R) -> R {
        call(&mut self.0.lock())
    }

    /// Runs the job to its end on a worker thread, which then releases it and calls `when_done`.
    pub fn run_in_background(&self, when_done: impl FnOnce() + Send + 'static) {
        super::job_queue::add(self.0.clone(), Box::new(when_done));
    }
}
