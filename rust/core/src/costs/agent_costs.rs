//! The cell costs of one kind of agent on one state of a map. Each tile is computed on first use.
//!
//! The costs depend only on the map and the agent's profile, so caching them changes no answer.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use wide::f64x4;

use super::builder::CostTileBuilder;
use super::changes::around;
use super::irregular::IrregularCells;
use super::resolved::ResolvedGrid;
use super::{CellCost, CostTile, MapRef};
use crate::agent::{CostProfile, MoveRules};
use crate::base::memory;
use crate::geometry::{Lattice, LocalCell, Window};
use crate::grid::{TILE, TILE_CELLS, index_in_tile, parts_by_tile, tile_window};
use crate::plain_grid::PlainGrid;
use crate::{Result, Tables};

type Row = Arc<[OnceLock<triomphe::Arc<CostTile>>]>;

pub(crate) struct AgentCosts {
    builder: CostTileBuilder,
    rows: Vec<OnceLock<Row>>,
    /// A lower bound on the weight of every cell.
    pub least_weight: f64,
    resolved_grid: ResolvedGrid,
    pub irregular: IrregularCells,
    /// For each parity, the wrapping offsets from an index in a tile to the indices of its
    /// neighbours.
    strides: [[u16; 8]; 2],
}

/// The costs that were last used with any state of one map, the most recent first.
#[derive(Clone, Default)]
pub(crate) struct AgentCostsCache(Arc<Mutex<Vec<Arc<AgentCosts>>>>);

impl AgentCostsCache {
    pub fn get(&self, map: MapRef, rules: &MoveRules, tables: Option<&Tables>) -> Arc<AgentCosts> {
        let (mut kept, profile) = (self.0.lock(), rules.profile());
        let index = (kept.iter().position(|costs| std::ptr::eq(costs.profile(), profile)))
            .or_else(|| kept.iter().position(|costs| costs.profile() == profile));
        let costs = match index.map(|index| kept.remove(index)) {
            Some(old)
                if old.builder.inputs.is_copy_of(map) && old.resolved_grid.has_tables(tables) =>
            {
                old
            }
            old => Arc::new((old.and_then(|old| old.updated(map, tables))).unwrap_or_else(|| {
                AgentCosts::new(CostTileBuilder::new(map, rules.bare()), tables)
            })),
        };
        kept.insert(0, costs.clone());
        kept.truncate(((1 << 24) / map.plain.grid.size().area().max(1)).clamp(4, 64));
        costs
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
            irregular: IrregularCells::new(size),
            strides: builder
                .lattice
                .offsets
                .map(|offsets| offsets.map(|offset| (offset.y * TILE as i32 + offset.x) as u16)),
            builder,
        }
    }

    /// Returns the costs for another state of the map, reusing every tile that is still valid.
    fn updated(&self, map: MapRef, tables: Option<&Tables>) -> Option<Self> {
        let (changes, reach) = self.changes(map)?;
        let mut costs = Self::new(self.builder.for_state(map), tables);
        costs.resolved_grid.reuse(&self.resolved_grid, &self.builder, &changes);
        costs.rows.clone_from(&self.rows);
        let has_tiles = costs.rows.iter().any(|row| row.get().is_some());
        for window in changes
            .iter()
            .filter(|_| has_tiles)
            .flat_map(|window| around(self.lattice(), window, reach))
        {
            for (corner, _) in parts_by_tile(&window) {
                // The row is copied even if the tile is not built yet, because `self` may still
                // build it.
                if let Some(row) = costs.rows[corner.y as usize / TILE].get_mut() {
                    Arc::make_mut(row)[corner.x as usize / TILE].take();
                }
            }
        }
        Some(costs)
    }

    /// Returns windows that cover each cell that differs in `map`, and the distance over which such
    /// a change can affect cell costs.
    pub fn changes(&self, map: MapRef) -> Option<(Vec<Window>, i32)> {
        let windows = self.builder.inputs.changes(map, self.profile().relevant_layers())?;
        Some((windows, self.builder.step_reach()))
    }

    fn profile(&self) -> &CostProfile {
        self.builder.rules.profile()
    }

    #[inline]
    pub fn lattice(&self) -> &Lattice {
        &self.builder.lattice
    }

    /// The indices of a cell's neighbours in its tile. Only those that lie in the same tile are
    /// valid.
    #[inline(always)]
    pub fn neighbour_indices(&self, cell: LocalCell) -> [usize; 8] {
        let index = index_in_tile(cell) as u16;
        self.strides[self.lattice().parity(cell)]
            .map(|stride| (stride.wrapping_add(index) % TILE_CELLS as u16).into())
    }

    /// Returns the cost after a step in each direction, and a bit for each cost that is lower than
    /// `known`. Computing all eight at once avoids branches that the processor cannot predict.
    #[inline(always)]
    pub fn relax_neighbours(
        &self,
        cost: f64,
        weights: [f32; 8],
        known: [f64; 8],
    ) -> ([f64; 8], u8) {
        let [weights, known, lengths]: [[f64x4; 2]; 3] =
            bytemuck::cast([weights.map(f64::from), known, *self.lattice().lengths()]);
        let costs = [0, 1].map(|half| weights[half] * lengths[half] + cost);
        let better =
            costs[0].simd_lt(known[0]).to_bitmask() | costs[1].simd_lt(known[1]).to_bitmask() << 4;
        (bytemuck::cast(costs), better as u8)
    }

    /// The costs of the tile that holds `cell`.
    #[inline]
    pub fn cost_tile(&self, cell: LocalCell) -> Result<&triomphe::Arc<CostTile>> {
        let row = self.rows[cell.y as usize / TILE].get();
        row.and_then(|row| row[cell.x as usize / TILE].get())
            .map_or_else(|| self.build_tile(cell), Ok)
    }

    #[cold]
    fn build_tile(&self, cell: LocalCell) -> Result<&triomphe::Arc<CostTile>> {
        let size = self.lattice().size;
        let row_cell = &self.rows[cell.y as usize / TILE];
        let row = match row_cell.get() {
            Some(row) => row,
            None => {
                let row = memory::collect((0..size.in_squares(TILE).0).map(|_| OnceLock::new()))?;
                row_cell.get_or_init(|| row.into())
            }
        };
        let cost_tile = self.builder.cost_tile(&tile_window(cell, size))?;
        Ok(row[cell.x as usize / TILE].get_or_init(|| cost_tile))
    }

    #[inline]
    pub fn cell_cost(&self, cell: LocalCell) -> Result<CellCost> {
        Ok(self.cost_tile(cell)?.cell_cost(index_in_tile(cell)))
    }

    /// Continues writing the weights as a plain grid, for about as long as `work` steps of a search
    /// take. Returns the grid once it is complete.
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
            // The work comes in pieces, so that a sliced search never waits long for the lock.
            if let Some(map) = self.advance_resolved(256)? {
                return Ok(map);
            }
        }
    }
}
