//! One state of a map as one kind of agent finds it, worked out a tile at a time on first use.
//!
//! A sheet depends on the map and the profile alone, so keeping it changes no answer.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use wide::f64x4;

use super::MapRef;
use super::builder::CostTileBuilder;
use super::changes::around;
use super::resolved::ResolvedGrid;
use super::{CellCost, CostTile};
use crate::agent::MoveRules;
use crate::base::memory;
use crate::geometry::{Lattice, LocalCell, Window};
use crate::grid::{TILE, TILE_CELLS, index_in_tile, parts_by_tile, tile_window};
use crate::plain_grid::PlainGrid;
use crate::{Result, Tables};

type Row = Arc<[OnceLock<triomphe::Arc<CostTile>>]>;

pub(crate) struct AgentCosts {
    builder: CostTileBuilder,
    rows: Vec<OnceLock<Row>>,
    /// No more than any price.
    pub least_weight: f64,
    resolved_grid: ResolvedGrid,
    /// What to add, wrapping, to a place in a tile for each neighbour's, by parity.
    strides: [[u16; 8]; 2],
}

/// The sheets last used with any state of one map, the latest first.
#[derive(Clone, Default)]
pub(crate) struct AgentCostsCache(Arc<Mutex<Vec<Arc<AgentCosts>>>>);

impl AgentCostsCache {
    pub fn get(&self, map: MapRef, rules: &MoveRules, tables: Option<&Tables>) -> Arc<AgentCosts> {
        let (mut kept, profile) = (self.0.lock(), rules.profile());
        let theirs =
            |agent_costs: &Arc<AgentCosts>| std::ptr::from_ref(agent_costs.builder.rules.profile());
        let place = (kept
            .iter()
            .position(|agent_costs| std::ptr::eq(theirs(agent_costs), profile)))
        .or_else(|| {
            kept.iter().position(|agent_costs| agent_costs.builder.rules.profile() == profile)
        });

        let agent_costs = match place.map(|place| kept.remove(place)) {
            Some(old)
                if old.builder.inputs.is_copy_of(map) && old.resolved_grid.has_tables(tables) =>
            {
                old
            }
            old => Arc::new((old.and_then(|old| old.updated(map, tables))).unwrap_or_else(|| {
                AgentCosts::new(CostTileBuilder::new(map, rules.bare()), tables)
            })),
        };
        kept.insert(0, agent_costs.clone());
        kept.truncate(((1 << 24) / map.plain.grid.size().area().max(1)).clamp(4, 64));
        agent_costs
    }
}

impl AgentCosts {
    fn new(builder: CostTileBuilder, tables: Option<&Tables>) -> Self {
        let (inputs, size) = (&builder.inputs, builder.lattice.size);
        let least_terrain =
            builder.rules.profile().least_terrain_cost(&inputs.overlay, size.area());
        Self {
            rows: vec![OnceLock::new(); size.in_squares(TILE).1],
            least_weight: (inputs.grid.weight_range().least as f32 * least_terrain)
                .min(f32::MAX)
                .into(),
            resolved_grid: ResolvedGrid::new(tables),
            strides: builder
                .lattice
                .offsets
                .map(|offsets| offsets.map(|offset| (offset.y * TILE as i32 + offset.x) as u16)),
            builder,
        }
    }

    /// The sheet for another state, with all of this one's work that still holds.
    fn updated(&self, map: MapRef, tables: Option<&Tables>) -> Option<Self> {
        let (changes, reach) = self.changes(map)?;
        let mut agent_costs = Self::new(self.builder.moved_on(map), tables);
        agent_costs.resolved_grid.follow(&self.resolved_grid, &self.builder, &changes);
        agent_costs.rows.clone_from(&self.rows);
        let has_patches = agent_costs.rows.iter().any(|row| row.get().is_some());
        for window in changes
            .iter()
            .filter(|_| has_patches)
            .flat_map(|window| around(self.lattice(), window, reach))
        {
            for (corner, _) in parts_by_tile(&window) {
                // The row is copied even if the patch is not made yet, since this sheet may make it.
                if let Some(row) = agent_costs.rows[corner.y as usize / TILE].get_mut() {
                    Arc::make_mut(row)[corner.x as usize / TILE].take();
                }
            }
        }
        Some(agent_costs)
    }

    /// Windows that cover each cell that differs in another state, and how far that bears on footings.
    pub fn changes(&self, map: MapRef) -> Option<(Vec<Window>, i32)> {
        Some((
            self.builder.inputs.changes(map, self.builder.rules.profile().relevant_layers())?,
            self.builder.step_reach(),
        ))
    }

    #[inline]
    pub fn lattice(&self) -> &Lattice {
        &self.builder.lattice
    }

    /// The places in its tile of the neighbours of a spot, for those that lie in the same one.
    #[inline(always)]
    pub fn ring(&self, cell: LocalCell) -> [usize; 8] {
        let place = index_in_tile(cell) as u16;
        self.strides[self.lattice().parity(cell)]
            .map(|stride| (stride.wrapping_add(place) % TILE_CELLS as u16).into())
    }

    /// The cost after a step in each direction at these prices, and a bit for each that is below
    /// what is known. Taking all eight at once spares branches that a processor cannot guess.
    #[inline(always)]
    pub fn offers(&self, cost: f64, weights: [f32; 8], known: [f64; 8]) -> ([f64; 8], u8) {
        let [weights, known, lengths]: [[f64x4; 2]; 3] =
            bytemuck::cast([weights.map(f64::from), known, *self.lattice().lengths()]);
        let costs = [0, 1].map(|half| weights[half] * lengths[half] + cost);
        let better =
            costs[0].simd_lt(known[0]).to_bitmask() | costs[1].simd_lt(known[1]).to_bitmask() << 4;
        (bytemuck::cast(costs), better as u8)
    }

    /// The footings of the tile that holds `cell`.
    #[inline]
    pub fn cost_tile(&self, cell: LocalCell) -> Result<&triomphe::Arc<CostTile>> {
        let row = self.rows[cell.y as usize / TILE].get();
        row.and_then(|row| row[cell.x as usize / TILE].get()).map_or_else(|| self.paint(cell), Ok)
    }

    #[cold]
    fn paint(&self, cell: LocalCell) -> Result<&triomphe::Arc<CostTile>> {
        let size = self.lattice().size;
        let slot = &self.rows[cell.y as usize / TILE];
        let row = match slot.get() {
            Some(row) => row,
            None => {
                let row = memory::collect((0..size.in_squares(TILE).0).map(|_| OnceLock::new()))?;
                slot.get_or_init(|| row.into())
            }
        };
        let cost_tile = self.builder.cost_tile(&tile_window(cell, size))?;
        Ok(row[cell.x as usize / TILE].get_or_init(|| cost_tile))
    }

    #[inline]
    pub fn cell_cost(&self, cell: LocalCell) -> Result<CellCost> {
        Ok(self.cost_tile(cell)?.cell_cost(index_in_tile(cell)))
    }

    /// Works toward the prices as a plain map, for about as long as `work` steps of a search take.
    #[inline]
    pub fn advance_resolved(&self, work: usize) -> Result<Option<&PlainGrid>> {
        self.resolved_grid.advance(&self.builder, work)
    }

    #[inline]
    pub fn ready_resolved(&self) -> Option<&PlainGrid> {
        self.resolved_grid.ready.get()
    }

    pub fn resolved(&self) -> Result<&PlainGrid> {
        loop {
            // In pieces, so that a sliced search never waits long for the lock.
            if let Some(map) = self.advance_resolved(256)? {
                return Ok(map);
            }
        }
    }
}
