//! A grid with its derived data, behind copy-on-write snapshots.

use std::sync::OnceLock;

use triomphe::Arc;

use crate::derived::{AreaCache, CellMemo};
use crate::geometry::{Cell, Layout, Region, Spot};
use crate::grid::Grid;
use crate::{DiagonalMode, Result};

/// Cells and the rules for moving between them.
///
/// A clone is a snapshot: it costs one reference count, and later edits to either copy only the
/// part that they touch.
#[derive(Clone, Default)]
pub struct Map {
    state: Arc<State>,
}

#[derive(Clone, Default)]
pub(crate) struct State {
    pub region: Region,
    pub layout: Layout,
    pub mode: DiagonalMode,
    pub grid: Grid,
    /// The areas between solid cells.
    pub solid_areas: AreaCache,
    /// Where the engine's jumps from each cell end.
    pub jumps: OnceLock<std::sync::Arc<CellMemo>>,
}

impl Map {
    /// A map of open cells of weight 1.
    pub fn new(region: Region) -> Result<Self> {
        region.check_limits()?;
        let grid = Grid::new(region.size())?;
        Ok(Self { state: Arc::new(State { region, grid, ..State::default() }) })
    }

    /// The cells that the map has.
    #[inline]
    pub fn region(&self) -> Region {
        self.state.region
    }

    /// Where its cells lie in the world.
    #[inline]
    pub fn layout(&self) -> Layout {
        self.state.layout
    }

    /// When diagonal steps are allowed.
    pub fn diagonal_mode(&self) -> DiagonalMode {
        self.state.mode
    }

    /// Sets when diagonal steps are allowed.
    pub fn set_diagonal_mode(&mut self, mode: DiagonalMode) {
        if mode != self.state.mode {
            let state = self.edit();
            if mode.joins_corners() != state.mode.joins_corners() {
                state.solid_areas.mark_stale();
            }
            state.mode = mode;
            state.jumps.take();
        }
    }

    /// Whether `cell` is solid.
    #[inline]
    pub fn is_solid(&self, cell: Cell) -> Result<bool> {
        Ok(self.state.grid.solid().get(self.region().spot_of(cell)?))
    }

    /// Makes `cell` solid or open. It keeps its weight.
    #[inline]
    pub fn set_solid(&mut self, cell: Cell, solid: bool) -> Result<()> {
        let spot = self.region().spot_of(cell)?;
        if self.state.grid.solid().get(spot) != solid {
            self.flip_solid(spot, solid);
        }
        Ok(())
    }

    /// Apart, so that setting a cell to what it is stays a handful of instructions.
    #[inline(never)]
    fn flip_solid(&mut self, spot: Spot, solid: bool) {
        let state = self.edit();
        state.grid.set_solid(spot, solid);
        state.solid_areas.mark_stale();
        state.jumps.take();
    }

    /// Makes the part of `region` that is on the map solid or open.
    pub fn fill_solid(&mut self, region: Region, solid: bool) {
        let state = self.edit();
        state.grid.fill_solid(&state.region.clip(region), solid);
        state.solid_areas.mark_stale();
        state.jumps.take();
    }

    /// What the cost of entering `cell` is multiplied by.
    #[inline]
    pub fn weight(&self, cell: Cell) -> Result<f32> {
        Ok(self.state.grid.weights().get(self.region().spot_of(cell)?))
    }

    /// Sets the weight of `cell` to a number from 0 up, or to infinity.
    pub fn set_weight(&mut self, cell: Cell, weight: f32) -> Result<()> {
        let spot = self.region().spot_of(cell)?;
        self.edit().grid.set_weight(spot, weight)
    }

    /// Sets the weights of the part of `region` that is on the map.
    pub fn fill_weight(&mut self, region: Region, weight: f32) -> Result<()> {
        let state = self.edit();
        state.grid.fill_weight(&state.region.clip(region), weight)
    }

    #[inline]
    pub(crate) fn state(&self) -> &State {
        &self.state
    }

    /// Replaces every cell with an open one of weight 1, keeping the diagonal mode.
    pub(crate) fn rebuild(&mut self, region: Region, layout: Layout) -> Result<()> {
        let mut fresh = Self::new(region)?;
        fresh.edit().layout = layout;
        fresh.set_diagonal_mode(self.diagonal_mode());
        *self = fresh;
        Ok(())
    }

    #[inline]
    fn edit(&mut self) -> &mut State {
        Arc::make_mut(&mut self.state)
    }
}
