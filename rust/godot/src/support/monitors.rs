//! Adds the number of queries in each frame, and their time, to the editor's monitors.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use godot::classes::{Engine, Os};
use godot::prelude::*;
use parking_lot::Mutex;

use crate::ffi::timing::{IS_ON, NANOSECONDS, QUERIES};
use crate::support::engine::Performance;

/// The name of each monitor, its running total, and the divisor that gives the unit shown.
static MONITORS: [(&str, &AtomicU64, f64); 2] = [
    ("FastGrid/queries_per_frame", &QUERIES, 1.0),
    ("FastGrid/query_msec_per_frame", &NANOSECONDS, 1e6),
];

/// Adds the monitors. A release build has no debugger to show them, so it does not time queries.
pub fn add() {
    let Some(mut performance) =
        Performance::singleton().filter(|_| Os::singleton().is_debug_build())
    else {
        return;
    };
    for &(name, total, unit) in &MONITORS {
        // This holds the frame in which the monitor was last read, and the mean up to that frame.
        let last = Mutex::new((0, 0.0));
        let read = crate::ffi::callable(name, move || {
            let (mut last, frame) = (last.lock(), Engine::singleton().get_process_frames());
            if frame > last.0 {
                *last = (frame, total.swap(0, Relaxed) as f64 / unit / (frame - last.0) as f64);
            }
            last.1
        });
        performance.add_custom_monitor(name, read);
    }
    IS_ON.store(true, Relaxed);
}

pub fn remove() {
    if IS_ON.swap(false, Relaxed)
        && let Some(mut performance) = Performance::singleton()
    {
        for (name, ..) in MONITORS {
            if performance.has_custom_monitor(name) {
                performance.remove_custom_monitor(name);
            }
        }
    }
}
