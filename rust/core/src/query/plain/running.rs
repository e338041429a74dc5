//! Chooses the search for a map and an agent.

use super::cells::{self, Approach, CellSearch};
use super::ends::Trip;
use super::jumps::{self, JumpSearch};
use super::kernel::Kernel;
use super::sweeps::{self, BlockSearch};
use crate::Agent;
use crate::Result;
use crate::map::State;
use crate::search::Lease;

pub(super) enum Running {
    Jumps(Lease<JumpSearch>),
    Blocks(Lease<BlockSearch>),
    Cells(Lease<CellSearch>),
}

impl Running {
    /// `is_whole` allows for work at the outset that could overrun a slice.
    pub fn begin(state: &State, trip: &Trip, agent: &Agent, is_whole: bool) -> Result<Self> {
        let (grid, max_cost) = (&state.grid, agent.max_cost());
        // Under a cap, a partial path may end on any cell, not just where a faster search stops.
        let approach = (agent.allow_partial_path && agent.is_capped()).then(|| {
            let target = state.region.cell_at(trip.start).closest_of(&trip.asked);
            Approach::new(target, trip.start, max_cost)
        });
        let may_skip_cells = !agent.cell_by_cell && approach.is_none();
        Ok(if may_skip_cells && grid.is_uniform() {
            let mut kernel = jumps::POOL.lease();
            kernel.begin(state, trip, max_cost, is_whole)?;
            Self::Jumps(kernel)
        } else if may_skip_cells && agent.max_cells == 0 && grid.spread().suits_blocks() {
            let mut kernel = sweeps::POOL.lease();
            kernel.begin(state, trip, max_cost)?;
            Self::Blocks(kernel)
        } else {
            let mut kernel = cells::POOL.lease();
            kernel.begin(state, trip, max_cost, agent.cell_by_cell, approach)?;
            Self::Cells(kernel)
        })
    }

    pub fn kernel(&self) -> &dyn Kernel {
        match self {
            Self::Jumps(kernel) => &**kernel,
            Self::Blocks(kernel) => &**kernel,
            Self::Cells(kernel) => &**kernel,
        }
    }

    pub fn kernel_mut(&mut self) -> &mut dyn Kernel {
        match self {
            Self::Jumps(kernel) => &mut **kernel,
            Self::Blocks(kernel) => &mut **kernel,
            Self::Cells(kernel) => &mut **kernel,
        }
    }
}
