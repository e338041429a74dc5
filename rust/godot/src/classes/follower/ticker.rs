//! Moves all followers of a scene tree from one signal. That is several times faster than a call
//! from the engine to each follower.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicU32;
use std::sync::{Arc, Weak};

use godot::prelude::*;
use parking_lot::Mutex;

use super::avoidance::Roster;
use super::planning::Queue;
use super::{Callback, FollowerState};
use crate::ffi::{Api, GetState, class};

/// The key in the scene tree's metadata that holds its ticker.
pub const KEY: &str = "_fast_grid_ticker";

class!(
    FastGridTicker(TickerState): RefCounted, internal;
    IRefCounted::init = |_| TickerState::default()
);

#[derive(Default)]
pub struct TickerState {
    followers: Mutex<Vec<Weak<FollowerState>>>,
    /// The number of followers that are in the tree.
    pub(super) count: AtomicU32,
    queues: [Queue; 3],
    pub(super) rosters: [Roster; 3],
}

pub(super) fn register() {
    let api = Api::<FastGridTicker>::new();
    api.method("_tick_physics()", |this: &TickerState| this.tick(Callback::Physics));
    api.method("_tick_idle()", |this: &TickerState| this.tick(Callback::Idle));
    // No input is known to cause a panic, so the tests need a way to ask for one.
    #[cfg(debug_assertions)]
    api.method(
        "_cause_panic(follower)",
        |_: &TickerState, follower: Gd<super::FastGridFollower>| {
            follower.state().inner.lock().must_panic = true;
        },
    );
}

/// Adds a follower to the tree's ticker for as long as the follower lives.
pub(super) fn add(mut tree: Gd<SceneTree>, follower: &Arc<FollowerState>) -> Arc<TickerState> {
    let ticker = tree
        .has_meta(KEY)
        .then(|| tree.get_meta(KEY).try_to::<Gd<FastGridTicker>>().ok())
        .flatten();
    let ticker = ticker.unwrap_or_else(|| {
        let ticker = FastGridTicker::new_gd();
        tree.set_meta(KEY, &ticker.to_variant());
        tree.connect("physics_frame", &ticker.callable("_tick_physics"));
        tree.connect("process_frame", &ticker.callable("_tick_idle"));
        ticker
    });
    let ticker = ticker.state();
    ticker.followers.lock().push(Arc::downgrade(follower));
    ticker
}

/// Does some work for a follower. A panic stops that follower and no other.
#[inline]
pub(super) fn guard<R: Default>(follower: &FollowerState, work: impl FnOnce() -> R) -> R {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        follower.stop_after_panic();
        R::default()
    })
}

impl TickerState {
    #[inline]
    pub(super) fn queue(&self, callback: Callback) -> &Queue {
        &self.queues[callback as usize]
    }

    /// Moves the followers that have a path, lets the others plan, and then moves those.
    fn tick(&self, callback: Callback) {
        self.queue(callback).restart(false);
        // The list is taken out of its lock, because signal handlers may add followers.
        let mut followers = std::mem::take(&mut *self.followers.lock());
        let (mut delta, mut waiting) = (None, Vec::new());
        followers.retain(|follower| {
            let Some(follower) = follower.upgrade() else { return false };
            if guard(&follower, || follower.tick(callback, &mut delta, true)) {
                waiting.push(follower);
            }
            true
        });
        self.queue(callback).serve();
        for follower in waiting {
            guard(&follower, || follower.tick(callback, &mut delta, false));
        }
        self.rosters[callback as usize].advance(callback, None);
        if !self.has_budget() {
            // This frees the snapshots that the manual followers have compared.
            self.queue(Callback::Manual).restart(true);
        }
        let mut added = self.followers.lock();
        followers.append(&mut added);
        *added = followers;
    }
}
