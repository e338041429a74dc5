//! Progress reports and cancellation for long tasks such as baking.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Error, Result};

pub(crate) struct Progress<'a> {
    listener: &'a dyn Fn(f32),
    stops: [&'a AtomicBool; 2],
    /// The part of the whole task, between 0 and 1, that the current stage covers.
    stage: Range<f32>,
    reported: f32,
}

impl<'a> Progress<'a> {
    /// The build ends once either of `stops` is set.
    pub fn new(listener: &'a dyn Fn(f32), stops: [&'a AtomicBool; 2]) -> Self {
        Self { listener, stops, stage: 0.0..1.0, reported: 0.0 }
    }

    pub fn begin_stage(&mut self, stage: Range<f32>) {
        self.stage = stage;
    }

    #[inline]
    pub fn check(&self) -> Result<()> {
        match self.stops.iter().any(|stop| stop.load(Ordering::Relaxed)) {
            true => Err(Error::Cancelled),
            false => Ok(()),
        }
    }

    /// Calls the listener after each further 2% of progress, but not at 100%.
    pub fn report(&mut self, done: usize, total: usize) -> Result<()> {
        let Range { start, end } = self.stage;
        let fraction = start + (end - start) * done as f32 / total as f32;
        if fraction >= self.reported + 0.02 && fraction < 1.0 {
            self.reported = fraction;
            (self.listener)(fraction);
        }
        self.check()
    }
}
