//! Queries and their time each frame, among the editor's monitors.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use godot::classes::{Engine, Os};
use godot::prelude::*;
use parking_lot::Mutex;

static IS_ON: AtomicBool = AtomicBool::new(false);
static QUERIES: AtomicU64 = AtomicU64::new(0);
static NANOSECONDS: AtomicU64 = AtomicU64::new(0);

/// Each with its total, and the unit in which that is shown.
static MONITORS: [(&str, &AtomicU64, f64); 2] = [
    ("FastGrid/queries_per_frame", &QUERIES, 1.0),
    ("FastGrid/query_msec_per_frame", &NANOSECONDS, 1e6),
];

/// Adds the time for which it lives.
pub struct Timer(Instant);

impl Drop for Timer {
    fn drop(&mut self) {
        NANOSECONDS.fetch_add(self.0.elapsed().as_nanos() as u64, Relaxed);
    }
}

#[inline]
pub fn time(queries: u64) -> Option<Timer> {
    IS_ON.load(Relaxed).then(|| {
        count(queries);
        Timer(Instant::now())
    })
}

pub fn count(queries: u64) {
    QUERIES.fetch_add(queries, Relaxed);
}

/// A release build has no debugger, so it is spared the clock.
pub fn add() {
    let Some(mut performance) = Engine::singleton()
        .get_singleton("Performance")
        .filter(|_| Os::singleton().is_debug_build())
    else {
        return;
    };
    for &(name, total, unit) in &MONITORS {
        // The frame at which it was last read, and the mean up to then.
        let last = Mutex::new((0, 0.0));
        let read = crate::engine::callable(name, move || {
            let (mut last, frame) = (last.lock(), Engine::singleton().get_process_frames());
            if frame > last.0 {
                *last = (frame, total.swap(0, Relaxed) as f64 / unit / (frame - last.0) as f64);
            }
            last.1
        });
        performance.call("add_custom_monitor", vslice![name, read]);
    }
    IS_ON.store(true, Relaxed);
}

pub fn remove() {
    if IS_ON.swap(false, Relaxed)
        && let Some(mut performance) = Engine::singleton().get_singleton("Performance")
    {
        for (name, ..) in MONITORS {
            if performance.call("has_custom_monitor", vslice![name]).booleanize() {
                performance.call("remove_custom_monitor", vslice![name]);
            }
        }
    }
}
