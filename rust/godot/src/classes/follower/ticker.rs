//! Moves all the followers of a scene tree from one call, which is several times as quick as a call
//! from the engine for each.

use std::sync::{Arc, Weak};

use fast_grid::follow::Bulletin;
use godot::prelude::*;
use parking_lot::Mutex;

use super::{Callback, Follower};
use crate::ffi::{Api, Shortcut, impl_class};

pub const KEY: &str = "_fast_grid_ticker";

#[derive(GodotClass)]
#[class(base = RefCounted, init, tool, internal)]
pub struct FastGridTicker {
    shortcut: Shortcut,
    followers: Mutex<Vec<Weak<Follower>>>,
    bulletin: Arc<Mutex<Bulletin>>,
}

impl_class!(FastGridTicker);

pub(super) fn register() {
    let api = Api::<FastGridTicker>::new();
    api.method("_tick_physics()", |this: &FastGridTicker| this.tick(Callback::Physics));
    api.method("_tick_idle()", |this: &FastGridTicker| this.tick(Callback::Idle));
}

/// Has a follower moved for as long as it lives, and gives the news that all of them share.
pub(super) fn enlist(mut tree: Gd<SceneTree>, follower: &Arc<Follower>) -> Arc<Mutex<Bulletin>> {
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
    let ticker = ticker.bind();
    ticker.followers.lock().push(Arc::downgrade(follower));
    ticker.bulletin.clone()
}

impl FastGridTicker {
    fn tick(&self, callback: Callback) {
        // Handlers may add followers meanwhile.
        let mut followers = std::mem::take(&mut *self.followers.lock());
        let mut delta = None;
        followers.retain(|follower| {
            follower.upgrade().map(|follower| follower.tick(callback, &mut delta)).is_some()
        });
        let mut added = self.followers.lock();
        followers.append(&mut added);
        *added = followers;
        *self.bulletin.lock() = Bulletin::default();
    }
}
