//! What searches, fields and routes have in common: work in slices or on workers, and a signal.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fast_grid::schedule::{Job, SharedJob};
use godot::prelude::*;

use crate::ffi::{Api, Counted, Deferred};
use crate::support::convert::deadline;
use crate::support::error::not_negative;

pub struct Work<J> {
    pub job: SharedJob<J>,
    is_on_workers: AtomicBool,
    /// Whether `completed` has been emitted for the work in hand.
    has_signalled: AtomicBool,
}

impl<J: Job> Work<J> {
    pub fn new(job: J) -> Self {
        Self { job: SharedJob::new(job), is_on_workers: false.into(), has_signalled: false.into() }
    }
}

pub trait Task: Counted {
    type Job: Job;

    fn work(&self) -> &Work<Self::Job>;

    fn object(&self) -> Gd<Self>;

    /// What `completed` is emitted with.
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

    /// One whose work was done before a script had it, so that it has nothing to signal.
    fn born_done(task: Gd<Self>) -> Gd<Self> {
        task.bind().work().has_signalled.store(true, Relaxed);
        task
    }

    /// Has `completed` emitted once more, and says who works from now on.
    fn begin_again(&self, is_on_workers: bool) {
        self.work().has_signalled.store(false, Relaxed);
        self.work().is_on_workers.store(is_on_workers, Relaxed);
        if is_on_workers {
            let deliver = Deferred::keeping(&self.object(), "_deliver");
            self.work().job.run_in_background(move || deliver.call(None));
        }
    }

    /// Does some work, and says whether it is done. A handler may free `self`.
    fn run(&self, work: impl FnOnce(&mut Self::Job) -> bool) -> bool {
        let is_done = self.with(work);
        // Work on the workers signals on the main thread, whoever ends it.
        if is_done && !self.is_on_workers() {
            self.signal_if_done();
        }
        is_done
    }

    fn signal_if_done(&self) {
        if self.is_done() && !self.work().has_signalled.swap(true, Relaxed) {
            self.object().upcast::<Object>().emit_signal("completed", &self.outcome());
        }
    }
}

/// For a class that has fields named `base` and `work`, and whose signal has no argument.
macro_rules! impl_task {
    ($class:ty, $job:ty) => {
        impl $crate::classes::common::task::Task for $class {
            type Job = $job;

            fn work(&self) -> &Work<$job> {
                &self.work
            }

            fn object(&self) -> Gd<Self> {
                self.to_gd()
            }
        }
    };
}
pub(crate) use impl_task;

pub fn register<T: Task>(api: &Api<T>) {
    api.getter("is_done()", T::is_done);
    api.getter("get_step_count()", |this: &T| this.with(|job| job.steps() as i64));
    api.timed(0).method("advance(steps)", |this: &T, steps| {
        not_negative(steps).map(|steps| this.run(|job| job.advance(steps)))
    });
    api.timed(0).method("advance_usec(usec)", |this: &T, usec| {
        deadline(usec).map(|deadline| this.run(|job| job.advance_until(deadline)))
    });
    api.method("cancel()", |this: &T| {
        this.with(Job::release);
        this.run(|_| true);
    });
    api.method("_deliver(ticket)", |this: &T, ticket| {
        let _alive = this.object();
        Deferred::release(ticket);
        this.signal_if_done();
    });
}

/// For a task whose result is read from itself. `finish` runs it to its end.
pub fn register_endings<T: Task>(api: &Api<T>, finish: fn(&mut T::Job) -> fast_grid::Result<()>) {
    api.timed(0).method("finish()", move |this: &T| {
        let outcome = this.with(finish);
        this.run(|_| true);
        outcome
            .or_else(|error| if error == fast_grid::Error::Cancelled { Ok(()) } else { Err(error) })
    });
    api.method("finish_async()", |this: &T| this.begin_again(true));
}
