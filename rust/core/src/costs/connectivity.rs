//! Caches the connected components that an agent's steps form on one state of a map.
//!
//! All kinds of agent that have the same steps share the components, and the work of finding them.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use wide::{f32x4, i16x8};

use super::CostTile;
use super::builder::CostTileBuilder;
use super::changes::{CostInputs, around};
use super::raster::STOPS;
use crate::Result;
use crate::components::{StepComponents, StepRepair, TileSteps};
use crate::geometry::Window;
use crate::grid::TILE;

#[derive(Default)]
pub(super) struct Connectivity {
    pub ready: OnceLock<Arc<StepComponents>>,
    repair: Mutex<Option<Box<StepRepair>>>,
    /// The components that were last finished for any state. The next repair starts from them.
    latest: Arc<Mutex<Option<Finished>>>,
}

type Finished = (Arc<CostInputs>, Arc<StepComponents>);

impl Connectivity {
    pub fn for_other_state(&self) -> Self {
        Self { latest: self.latest.clone(), ..Self::default() }
    }

    pub fn bytes(&self) -> usize {
        self.latest.lock().as_ref().map_or(0, |(_, components)| components.bytes)
    }

    /// Works on the components for about as long as `work` steps of a search take. `read` gives the
    /// steps of the tile in a window.
    pub fn advance(
        &self,
        builder: &CostTileBuilder,
        mut work: usize,
        read: impl Fn(&Window) -> Result<TileSteps>,
    ) -> Result<()> {
        let mut pending = self.repair.lock();
        while work > 0 && self.ready.get().is_none() {
            let mut repair = pending.take().map_or_else(|| self.start(builder), Ok)?;
            if let Some(done) = repair.step(&read)? {
                work = work.saturating_sub(done);
                *pending = Some(repair);
            } else {
                let components = self.ready.get_or_init(|| Arc::new(repair.finish()));
                *self.latest.lock() = Some((builder.inputs.clone(), components.clone()));
            }
        }
        Ok(())
    }

    fn start(&self, builder: &CostTileBuilder) -> Result<Box<StepRepair>> {
        let (latest, lattice) = (self.latest.lock().clone(), &builder.lattice);
        let (old, changes) =
            latest.and_then(|(inputs, old)| Some((old, builder.changes_since(&inputs)?))).unzip();
        let changes = changes
            .iter()
            .flatten()
            .flat_map(|window| around(lattice, window, builder.step_reach()));
        StepRepair::new(lattice, old, changes).map(Box::new)
    }
}

impl CostTile {
    /// The tile's open cells and exits as rows of bits.
    pub(super) fn to_steps(&self) -> TileSteps {
        let mut all = TileSteps::default();
        let rows = self.weights.as_chunks::<TILE>().0.iter().zip(self.steps.as_chunks::<TILE>().0);
        for (y, (&weights, &steps)) in rows.enumerate() {
            let (weights, steps): ([f32x4; 8], [i16x8; 4]) =
                (bytemuck::cast(weights), bytemuck::cast(steps));
            let is_open = |four: &f32x4| four.simd_lt(f32x4::splat(f32::INFINITY)).to_bitmask();
            // The mask of a vector holds the highest bit of each of its values.
            let with_bit = |bit: u32| {
                steps.iter().rfold(0, |word, &eight| word << 8 | (eight << (15 - bit)).to_bitmask())
            };
            all.open[y] = weights.iter().rfold(0, |word, four| word << 4 | is_open(four));
            all.passable[y] = all.open[y] & !with_bit(STOPS.ilog2());
            for (exits, direction) in all.exits.iter_mut().zip(0..) {
                exits[y] = all.passable[y] & with_bit(direction);
            }
        }
        all
    }
}
