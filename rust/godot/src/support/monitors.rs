//! Queries and their time each frame, among the editor's monitors.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use godot::classes::{Engine, Os};
use godot::prelude::*;
use parking_lot::Mutex;

use crate::ffi::timing::{IS_ON, NANOSECONDS, QUERIES};

/// Each with its total, and the unit in which that is shown.
static MONITORS: [(&str, &AtomicU64, f64); 2] = [
    ("FastGrid/queries_per_frame", &QUERIES, 1.0),
    ("FastGrid/query_msec_per_frame", &NANOSECONDS, 1e6),
];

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
        let read = crate::ffi::callable(name, move || {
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
