//! Moves all followers of a scene tree from one signal. That is several times faster than a call
//! from the engine to each follower.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Weak};

use fast_grid::follow::MapDiffCache;
use godot::prelude::*;
use parking_lot::Mutex;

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
    diffs: Arc<Mutex<MapDiffCache>>,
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

/// Adds a follower to the tree's ticker for as long as the follower lives. Returns the cache of map
/// differences that all followers of the tree share.
pub(super) fn add(
    mut tree: Gd<SceneTree>,
    follower: &Arc<FollowerState>,
) -> Arc<Mutex<MapDiffCache>> {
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
    ticker.diffs.clone()
}

impl TickerState {
    fn tick(&self, callback: Callback) {
        // The list is taken out of its lock, because signal handlers may add followers.
        let mut followers = std::mem::take(&mut *self.followers.lock());
        let mut delta = None;
        followers.retain(|follower| {
            let Some(follower) = follower.upgrade() else { return false };
            if catch_unwind(AssertUnwindSafe(|| follower.tick(callback, &mut delta))).is_err() {
                follower.stop_after_panic();
            }
            true
        });
        let mut added = self.followers.lock();
        followers.append(&mut added);
        *added = followers;
        *self.diffs.lock() = MapDiffCache::default();
    }
}
