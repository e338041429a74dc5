//! What searches, fields and routes have in common. Each is a task that runs in slices or on worker
//! threads, and emits `completed` when it is done.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fast_grid::schedule::{Job, SharedJob};
use godot::prelude::*;

use crate::ffi::{Api, Class, Deferred, GetState, Handle};
use crate::support::convert::deadline;
use crate::support::error::not_negative;

/// The part of a task's state that does not depend on its class.
pub struct Work<J> {
    object: Handle<RefCounted>,
    pub job: SharedJob<J>,
    is_on_workers: AtomicBool,
    /// Whether `completed` has been emitted for the current work.
    has_signalled: AtomicBool,
}

impl<J: Job> Work<J> {
    pub fn new(object: Handle<RefCounted>, job: J) -> Self {
        Self {
            object,
            job: SharedJob::new(job),
            is_on_workers: false.into(),
            has_signalled: false.into(),
        }
    }
}

/// The state of a search, a field or a route.
pub trait Task: 'static {
    type Job: Job;

    fn work(&self) -> &Work<Self::Job>;

    /// Returns the arguments of `completed`.
    fn outcome(&self) -> Vec<Variant> {
        Vec::new()
    }

    #[inline]
    fn with<R>(&self, call: impl FnOnce(&mut Self::Job) -> R) -> R {
        self.work().job.with(call)
    }

    fn is_done(&self) -> bool {
        self.with(|job| job.is_done())
    }

    fn is_on_workers(&self) -> bool {
        self.work().is_on_workers.load(Relaxed)
    }

    /// Lets `completed` be emitted again, and hands the work to the worker threads if asked to.
    fn restart_work(&self, is_on_workers: bool) {
        self.work().has_signalled.store(false, Relaxed);
        self.work().is_on_workers.store(is_on_workers, Relaxed);
        if is_on_workers {
            let deliver = Deferred::keeping(self.work().object, "_deliver");
            self.work().job.run_in_background(move || deliver.call(None));
        }
    }

    /// Runs `work`, which returns whether the task is done, and emits `completed` if it is.
    fn run(&self, work: impl FnOnce(&mut Self::Job) -> bool) -> bool {
        let is_done = self.with(work);
        // A task on the workers always signals from `_deliver`, on the main thread.
        if is_done && !self.is_on_workers() {
            self.signal_if_done();
        }
        is_done
    }

    fn signal_if_done(&self) {
        if self.is_done() && !self.work().has_signalled.swap(true, Relaxed) {
            self.work().object.emit("completed", &self.outcome());
        }
    }
}

/// Marks a task whose work was done before any script had it, so that it emits no signal.
pub fn already_done<C: Class<State: Task>>(task: Gd<C>) -> Gd<C> {
    task.state().work().has_signalled.store(true, Relaxed);
    task
}

/// Registers the methods that every task has.
pub fn register<T: Task, C: Class<State = T>>(api: &Api<C>) {
    api.getter("is_done()", T::is_done);
    api.getter("get_step_count()", |this: &T| this.with(|job| job.steps() as i64));
    api.timed(0).method("advance(steps)", |this: &T, steps| {
        not_negative("steps", steps).map(|steps| this.run(|job| job.advance(steps)))
    });
    api.timed(0).method("advance_usec(usec)", |this: &T, usec| {
        deadline(usec).map(|deadline| this.run(|job| job.advance_until(deadline)))
    });
    api.method("cancel()", |this: &T| {
        this.with(Job::release);
        this.run(|_| true);
    });
    api.method("_deliver(ticket)", |this: &T, ticket| {
        let _kept = Deferred::release(ticket);
        this.signal_if_done();
    });
}

/// Registers `finish()` and `finish_async()`, for a task that holds its own result.
pub fn register_finish<T: Task, C: Class<State = T>>(
    api: &Api<C>,
    finish: fn(&mut T::Job) -> fast_grid::Result<()>,
) {
    api.timed(0).method("finish()", move |this: &T| {
        let outcome = this.with(finish);
        this.run(|_| true);
        outcome
            .or_else(|error| if error == fast_grid::Error::Cancelled { Ok(()) } else { Err(error) })
    });
    api.method("finish_async()", |this: &T| this.restart_work(true));
}
