//! How a long build says how far it is, and learns that it is no longer wanted.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Error, Result};

pub(crate) struct Progress<'a> {
    listener: &'a dyn Fn(f32),
    stops: [&'a AtomicBool; 2],
    /// The part of the whole that the stage in hand stands for.
    stage: Range<f32>,
    told: f32,
}

impl<'a> Progress<'a> {
    /// The build ends once either of `stops` is set.
    pub fn new(listener: &'a dyn Fn(f32), stops: [&'a AtomicBool; 2]) -> Self {
        Self { listener, stops, stage: 0.0..1.0, told: 0.0 }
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

    /// The listener hears of each further fiftieth, short of the end.
    pub fn report(&mut self, done: usize, total: usize) -> Result<()> {
        let Range { start, end } = self.stage;
        let fraction = start + (end - start) * done as f32 / total as f32;
        if fraction >= self.told + 0.02 && fraction < 1.0 {
            self.told = fraction;
            (self.listener)(fraction);
        }
        self.check()
    }
}
