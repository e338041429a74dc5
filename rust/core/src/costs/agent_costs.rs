//! The cell costs of one kind of agent on one state of a map. Each tile is computed on first use.
//!
//! The costs depend only on the map and the agent's profile, so caching them changes no answer.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, Weak};

use wide::f64x4;

use super::builder::CostTileBuilder;
use super::changes::{CostInputs, around};
use super::connectivity::Connectivity;
use super::irregular::IrregularCells;
use super::resolved::ResolvedGrid;
use super::{CellCost, CostTile, MapRef};
use crate::agent::{CostProfile, MoveRules};
use crate::base::memory;
use crate::components::{ComponentGraphCache, StepComponents};
use crate::geometry::{Lattice, LocalCell, Window};
use crate::grid::{BAND, TILE, TILE_CELLS, index_in_tile, parts_by_tile, tile_window};
use crate::plain_grid::PlainGrid;
use crate::{Result, Tables};

type Slot = OnceLock<triomphe::Arc<CostTile>>;

pub(crate) struct AgentCosts {
    builder: CostTileBuilder,
    rows: Vec<OnceLock<Arc<[Slot]>>>,
    /// The costs that the tiles are derived from. If they have been freed, tiles are built in full.
    base: Option<Weak<Self>>,
    /// A lower bound on the weight of every cell.
    pub least_weight: f64,
    resolved_grid: ResolvedGrid,
    connectivity: Arc<Connectivity>,
    /// The graphs of the worlds whose first floor has these costs.
    pub component_graphs: ComponentGraphCache,
    pub irregular: IrregularCells,
    /// For each parity, the wrapping offsets from an index in a tile to the indices of its
    /// neighbours.
    strides: [[u16; 8]; 2],
    tile_bytes: AtomicUsize,
    /// The cache's count of the bytes that were allocated since it last checked its limits.
    growth: Arc<AtomicUsize>,
}

impl AgentCosts {
    fn new(
        builder: CostTileBuilder,
        resolved_grid: ResolvedGrid,
        connectivity: Arc<Connectivity>,
        growth: &Arc<AtomicUsize>,
    ) -> Self {
        let (inputs, size) = (&builder.inputs, builder.lattice.size);
        let least_terrain =
            builder.rules.profile().least_terrain_cost(&inputs.overlay, size.area());
        Self {
            rows: vec![OnceLock::new(); size.in_squares(TILE).1],
            base: None,
            least_weight: (inputs.grid.weight_range().least as f32 * least_terrain)
                .min(f32::MAX)
                .into(),
            resolved_grid,
            connectivity,
            component_graphs: ComponentGraphCache::default(),
            irregular: IrregularCells::new(size),
            strides: builder
                .lattice
                .offsets
                .map(|offsets| offsets.map(|offset| (offset.y * TILE as i32 + offset.x) as u16)),
            builder,
            tile_bytes: AtomicUsize::new(0),
            growth: growth.clone(),
        }
    }

    /// The costs of a base kind. They reuse every tile of another state that is still valid.
    pub(super) fn base(
        map: MapRef,
        rules: &MoveRules,
        tables: Option<&Tables>,
        old: Option<&Self>,
        growth: &Arc<AtomicUsize>,
    ) -> Self {
        let resolved_grid = ResolvedGrid::new(tables, old.map(|old| &old.resolved_grid));
        let connectivity = old.map(|old| old.connectivity.for_other_state()).unwrap_or_default();
        let builder = CostTileBuilder::new(map, rules.clone());
        let mut costs = Self::new(builder, resolved_grid, connectivity.into(), growth);
        match old {
            Some(old) => costs.reuse_tiles(old),
            None => _ = growth.fetch_add(costs.bytes(), Relaxed),
        }
        costs
    }

    /// The costs of a kind that has the steps of `base`. They start without tiles, because deriving
    /// the few that a search reads is quicker than finding out which have changed.
    pub(super) fn derived(
        base: &Arc<Self>,
        rules: &MoveRules,
        tables: Option<&Tables>,
        old: Option<&Self>,
    ) -> Self {
        let resolved_grid = ResolvedGrid::new(tables, old.map(|old| &old.resolved_grid));
        let builder = base.builder.for_rules(rules.clone());
        let costs = Self::new(builder, resolved_grid, base.connectivity.clone(), &base.growth);
        if old.is_none() {
            base.growth.fetch_add(costs.bytes(), Relaxed);
        }
        Self { base: Some(Arc::downgrade(base)), ..costs }
    }

    pub(super) fn without_tiles(&self) -> Self {
        let resolved_grid = ResolvedGrid::new(self.tables(), Some(&self.resolved_grid));
        let costs =
            Self::new(self.builder.clone(), resolved_grid, self.connectivity.clone(), &self.growth);
        Self { base: self.base.clone(), ..costs }
    }

    fn reuse_tiles(&mut self, old: &Self) {
        let has_tiles = old.rows.iter().any(|row| row.get().is_some());
        let changes = has_tiles.then(|| self.builder.changes_since(&old.builder.inputs));
        let Some(changes) = changes.flatten() else { return };
        self.rows.clone_from(&old.rows);
        let (lattice, reach, mut freed) = (&self.builder.lattice, self.builder.step_reach(), 0);
        for window in changes.iter().flat_map(|window| around(lattice, window, reach)) {
            for (corner, _) in parts_by_tile(&window) {
                // The row is copied even if the tile is not built yet, because `old` may still
                // build it.
                if let Some(row) = self.rows[corner.y as usize / TILE].get_mut() {
                    let tile = Arc::make_mut(row)[corner.x as usize / TILE].take();
                    freed += tile.map_or(0, |_| size_of::<CostTile>());
                }
            }
        }
        self.tile_bytes = old.tile_bytes().saturating_sub(freed).into();
    }

    /// Returns windows that cover each cell that differs in `map`, and the distance over which such
    /// a change can affect cell costs.
    pub fn changes(&self, map: MapRef) -> Option<(Vec<Window>, i32)> {
        Some((self.builder.changes_since(&CostInputs::of(map))?, self.builder.step_reach()))
    }

    #[inline]
    pub(super) fn is_for(&self, map: MapRef) -> bool {
        self.builder.inputs.is_copy_of(map)
    }

    pub(super) fn has_lost_base(&self) -> bool {
        self.base.as_ref().is_some_and(|base| base.strong_count() == 0)
    }

    pub(super) fn tables(&self) -> Option<&Tables> {
        self.resolved_grid.tables.as_ref()
    }

    pub(super) fn has_tables(&self, tables: Option<&Tables>) -> bool {
        self.resolved_grid.has_tables(tables)
    }

    pub(super) fn profile(&self) -> &CostProfile {
        self.builder.rules.profile()
    }

    pub(super) fn tile_bytes(&self) -> usize {
        self.tile_bytes.load(Relaxed)
    }

    /// The memory that these costs hold. Their snapshot of the map is counted as one edited band of
    /// rows and one of columns.
    pub(super) fn bytes(&self) -> usize {
        let size = self.lattice().size;
        let snapshot = (size.width + size.height) as usize * BAND / 8;
        let fixed = size_of::<Self>() + size_of::<CostProfile>() + size_of_val(&self.rows[..]);
        let components = if self.base.is_none() { self.connectivity.bytes() } else { 0 };
        fixed + snapshot + components + self.tile_bytes() + self.resolved_grid.bytes()
    }

    fn count_bytes(&self, bytes: usize) {
        self.tile_bytes.fetch_add(bytes, Relaxed);
        self.growth.fetch_add(bytes, Relaxed);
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
            bytemuck::cast([weights.map(f64::from), known, self.lattice().lengths()]);
        let costs = [0, 1].map(|half| weights[half] * lengths[half] + cost);
        let better =
            costs[0].simd_lt(known[0]).to_bitmask() | costs[1].simd_lt(known[1]).to_bitmask() << 4;
        (bytemuck::cast(costs), better as u8)
    }

    /// The costs of the tile that holds `cell`.
    #[inline]
    pub fn cost_tile(&self, cell: LocalCell) -> Result<&triomphe::Arc<CostTile>> {
        self.ready_tile(cell).map_or_else(|| self.build_tile(cell), Ok)
    }

    #[inline]
    fn ready_tile(&self, cell: LocalCell) -> Option<&triomphe::Arc<CostTile>> {
        self.rows[cell.y as usize / TILE].get()?[cell.x as usize / TILE].get()
    }

    #[cold]
    fn build_tile(&self, cell: LocalCell) -> Result<&triomphe::Arc<CostTile>> {
        let size = self.lattice().size;
        let row_cell = &self.rows[cell.y as usize / TILE];
        let row = match row_cell.get() {
            Some(row) => row,
            None => {
                let row = memory::collect((0..size.in_squares(TILE).0).map(|_| OnceLock::new()))?;
                self.count_bytes(size_of_val(&row[..]));
                row_cell.get_or_init(|| row.into())
            }
        };
        let cost_tile = match self.base.as_ref().and_then(Weak::upgrade) {
            Some(base) => {
                self.builder.derived_tile(&tile_window(cell, size), base.cost_tile(cell)?)?
            }
            None => self.builder.cost_tile(&tile_window(cell, size))?,
        };
        if cost_tile.is_unique() {
            self.count_bytes(size_of::<CostTile>());
        }
        Ok(row[cell.x as usize / TILE].get_or_init(|| cost_tile))
    }

    #[inline]
    pub fn cell_cost(&self, cell: LocalCell) -> Result<CellCost> {
        Ok(self.cost_tile(cell)?.cell_cost(index_in_tile(cell)))
    }

    #[inline]
    pub fn ready_components(&self) -> Option<&StepComponents> {
        self.connectivity.ready.get().map(|components| &**components)
    }

    /// Works on the components for about as long as `work` steps of a search take.
    pub fn advance_components(&self, work: usize) -> Result<()> {
        let (base, bytes) = (self.base.as_ref().and_then(Weak::upgrade), self.connectivity.bytes());
        let costs = base.as_deref().unwrap_or(self);
        self.connectivity.advance(&costs.builder, work, |part| {
            // The components read the whole map, so the tiles that only they need are not kept.
            Ok(match costs.ready_tile(part.corner()) {
                Some(tile) => tile.to_steps(),
                None => costs.builder.cost_tile(part)?.to_steps(),
            })
        })?;
        self.growth.fetch_add(self.connectivity.bytes().saturating_sub(bytes), Relaxed);
        Ok(())
    }

    /// Continues writing the weights as a plain grid, for about as long as `work` steps of a search
    /// take. Returns the grid once it is complete.
    #[inline]
    pub fn advance_resolved(&self, work: usize) -> Result<Option<&PlainGrid>> {
        if self.ready_resolved().is_none() {
            self.resolved_grid.write(&self.builder, work, &self.growth)?;
        }
        Ok(self.ready_resolved())
    }

    #[inline]
    pub fn ready_resolved(&self) -> Option<&PlainGrid> {
        self.resolved_grid.ready()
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
