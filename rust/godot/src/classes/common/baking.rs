//! Baking on worker threads, with its methods and signals, for maps and for walls.

use godot::prelude::*;
use parking_lot::Mutex;

use crate::ffi::{Api, Class, Deferred, Handle};
use crate::support::error::Result;

/// The state of a resource that has the signals `bake_progressed` and `bake_finished`.
pub trait Bakeable: Sized + 'static {
    /// The core's handle to a background bake. Dropping it cancels the work.
    type Bake;

    fn bakes(&self) -> &Bakes<Self::Bake>;

    /// Waits for a bake, and lets queries use its data.
    fn apply(&self, bake: Self::Bake) -> fast_grid::Result<()>;
}

/// The background bakes of one resource that have not been applied yet.
pub struct Bakes<B> {
    object: Handle<Resource>,
    pending: Mutex<Vec<PendingBake<B>>>,
}

struct PendingBake<B> {
    bake: B,
    /// Distinguishes the progress reports of this bake from those of an earlier one.
    ticket: i64,
    applies_when_done: bool,
    has_signalled: bool,
}

pub fn register<S: Bakeable, C: Class<State = S>>(api: &Api<C>) {
    api.method("finish_bake()", |this: &S| finish(this, |_| true));
    api.getter("is_baking()", |this: &S| !this.bakes().pending.lock().is_empty());
    api.method("_hear_bake(ticket, fraction)", on_progress::<S>);
    api.method("_hear_refused_bake(ticket)", |this: &S, _: i64| this.bakes().signal_end(true));
}

impl<B> Bakes<B> {
    pub fn new(object: Handle<Resource>) -> Self {
        Self { object, pending: Mutex::default() }
    }

    /// Cancels the background bakes that `replaces` selects, and bakes on this thread instead.
    pub fn bake_now(
        &self,
        replaces: impl Fn(&B) -> bool,
        bake: impl FnOnce() -> fast_grid::Result<()>,
    ) -> Result<()> {
        let (_, is_awaited) = self.take(|pending| replaces(&pending.bake));
        let outcome = bake();
        self.signal_end(is_awaited);
        Ok(outcome?)
    }

    /// Starts a background bake in place of those that `replaces` selects. `start` receives the
    /// function that the bake must report its progress to.
    pub fn start(
        &self,
        applies_when_done: bool,
        replaces: impl Fn(&B) -> bool,
        start: impl FnOnce(Box<dyn Fn(f32) + Send>) -> fast_grid::Result<B>,
    ) -> Result<()> {
        let report = Deferred::new(self.object, "_hear_bake");
        let (ticket, mut pending) = (report.ticket(), self.pending.lock());
        // A script awaits the signal only after this call has returned, so a refusal is reported later.
        let bake = start(Box::new(move |fraction| report.call(Some(fraction.into()))))
            .inspect_err(|_| Deferred::new(self.object, "_hear_refused_bake").call(None))?;
        pending.retain(|pending| !replaces(&pending.bake));
        pending.push(PendingBake { bake, ticket, applies_when_done, has_signalled: false });
        Ok(())
    }

    /// Removes the bakes that `pick` selects. Also returns whether any of them has yet to emit
    /// `bake_finished`.
    fn take(&self, pick: impl Fn(&PendingBake<B>) -> bool) -> (Vec<PendingBake<B>>, bool) {
        let taken: Vec<_> = self.pending.lock().extract_if(.., |pending| pick(pending)).collect();
        let is_awaited = taken.iter().any(|pending| !pending.has_signalled);
        (taken, is_awaited)
    }

    /// Emits `bake_finished` if it is awaited and no other bake is running. This is also called after
    /// a failure, so that no script waits forever.
    fn signal_end(&self, is_awaited: bool) {
        if is_awaited && self.pending.lock().iter().all(|pending| pending.has_signalled) {
            self.object.emit("bake_finished", &[]);
        }
    }
}

fn finish<S: Bakeable>(this: &S, pick: impl Fn(&PendingBake<S::Bake>) -> bool) -> Result<()> {
    let (taken, is_awaited) = this.bakes().take(pick);
    let mut outcome = Ok(());
    for pending in taken {
        outcome = this.apply(pending.bake).and(outcome);
    }
    this.bakes().signal_end(is_awaited);
    Ok(outcome?)
}

fn on_progress<S: Bakeable>(this: &S, ticket: i64, fraction: f64) -> Result<()> {
    let (bakes, is_current) =
        (this.bakes(), |pending: &PendingBake<S::Bake>| pending.ticket == ticket);
    if bakes.pending.lock().iter().any(is_current) {
        bakes.object.emit("bake_progressed", vslice![fraction]);
    }
    let mut all = bakes.pending.lock();
    let Some(pending) = all.iter_mut().find(|pending| is_current(pending) && fraction == 1.0)
    else {
        return Ok(());
    };
    let applies_when_done = pending.applies_when_done;
    pending.has_signalled = !applies_when_done;
    drop(all);
    if applies_when_done {
        return finish(this, is_current);
    }
    bakes.signal_end(true);
    Ok(())
}
