//! Bakes a map automatically once its searches have cost as much as baking would.
//!
//! Work is counted in steps, never timed. The data is baked in the background, and takes effect at
//! a fixed count, by which it is almost always ready. The same calls therefore give the same paths
//! on every machine.

use super::Bake;
use crate::geometry::LocalCell;
use crate::{Map, Tables};

/// Larger maps are never baked automatically, because their baked data could take over 100 MB.
const MAX_CELLS: usize = 1 << 22;

#[derive(Default)]
pub(crate) struct AutoBake {
    /// The steps of searches that had no up-to-date baked data, since the last bake.
    work: u64,
    bake_work: Option<u64>,
    bake: Option<Bake>,
    /// How many bakes in a row became outdated before they had saved enough work.
    failures: u32,
    /// The number of searches that used the last baked data.
    served: u64,
}

impl AutoBake {
    /// Counts a search of `map`, and returns baked data when it is time to use it.
    pub fn record(&mut self, map: &Map, work: u64) -> Option<Tables> {
        let cells = map.plain().grid.size().area();
        self.served += u64::from(map.plain().baked_data().is_some());
        if map.plain().is_baked() {
            return None;
        }
        self.work += work;
        if cells > MAX_CELLS || self.work < cells as u64 / 16 + 4096 {
            return None;
        }
        let bake_work = *self.bake_work.get_or_insert_with(|| bake_work(map));
        let (was_worth_it, due) = (self.served >= 256, bake_work << self.failures);
        if self.bake.is_none() && self.work >= if was_worth_it { bake_work } else { due } {
            (self.bake, self.work) = (Bake::start(map, |_| {}).ok(), due);
        } else if self.bake.is_some() && self.work >= due + 2 * bake_work {
            let (bake, failures) =
                (self.bake.take()?, if was_worth_it { 1 } else { (self.failures + 1).min(8) });
            *self = Self { failures, ..Self::default() };
            return bake.finish().ok();
        }
        None
    }
}

/// About how many steps of a search take as long as baking, judged from a sample of the cells.
fn bake_work(map: &Map) -> u64 {
    const SAMPLES: usize = 1 << 12;
    let state = map.state();
    let (size, blocked) = (state.plain.grid.size(), state.plain.grid.blocked());
    let samples = (0..SAMPLES).map(|sample| {
        let index = (sample as u64 * 0x9E37_79B1 % size.area() as u64) as i32;
        let around = blocked.around(LocalCell::new(index % size.width, index / size.width));
        match state.plain.grid.is_uniform() {
            true => 1 + 200 * u64::from(state.plain.mode.is_corner(around)),
            false => 300 * u64::from(!around.is_blocked(0, 0)),
        }
    });
    samples.sum::<u64>() * size.area() as u64 / (8 * SAMPLES as u64)
}
