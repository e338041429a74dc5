//! Counts queries and the time that they take, for the editor's monitors.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Instant;

pub static IS_ON: AtomicBool = AtomicBool::new(false);
pub static QUERIES: AtomicU64 = AtomicU64::new(0);
pub static NANOSECONDS: AtomicU64 = AtomicU64::new(0);

/// Adds its own lifetime to the total time of the queries.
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
