//! A grid with its derived data, behind copy-on-write snapshots.

mod baking;
mod bulk;
mod features;
mod import;
mod rules;
mod side_view;
mod state;
mod store;
mod world;

pub(crate) use features::MapFeatures;
pub use import::{Legend, Shading, Tile};
pub use side_view::SideView;
pub(crate) use state::MapState;
use triomphe::Arc;
pub use world::World;

use crate::geometry::{Cell, DiagonalCost, Layout, LocalCell, Region};
use crate::grid::{Grid, Overlay};
use crate::plain_grid::PlainGrid;
use crate::{DiagonalMode, Error, Result};

/// A grid of cells and the rules for moving between them.
///
/// A clone is a snapshot. Cloning only raises a reference count, and a later edit to either map
/// copies only the part that it touches.
///
/// ```
/// use fast_grid::{Cell, Map, Region};
/// let mut map = Map::new(Region::new(0, 0, 8, 8))?;
/// let snapshot = map.clone();
/// map.set_solid(Cell::new(3, 3), true)?;
/// assert!(!snapshot.is_solid(Cell::new(3, 3))?);
/// # Ok::<(), fast_grid::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Map {
    state: Arc<MapState>,
}

impl Map {
    /// A map of open cells of weight 1.
    pub fn new(region: Region) -> Result<Self> {
        region.check_limits()?;
        let mut map = Self::default();
        map.edit().replace_cells(region, Grid::new(region.size())?);
        Ok(map)
    }

    /// The cells that the map has.
    #[inline]
    pub fn region(&self) -> Region {
        self.state.plain.region
    }

    /// Where the map's cells lie in the world.
    #[inline]
    pub fn layout(&self) -> Layout {
        self.state.layout
    }

    /// Sets where the cells lie. The offset must be finite, and the cell size finite and not 0.
    pub fn set_layout(&mut self, layout: Layout) -> Result<()> {
        if !layout.cell_size.iter().all(|size| size.is_finite() && *size != 0.0) {
            return Err(Error::BadCellSize(layout.cell_size));
        }
        if !layout.offset.iter().all(|offset| offset.is_finite()) {
            return Err(Error::BadOffset(layout.offset));
        }
        self.set_lattice(layout.tiling, self.wraps())?;
        self.edit().layout = layout;
        Ok(())
    }

    /// When diagonal steps are allowed.
    pub fn diagonal_mode(&self) -> DiagonalMode {
        self.state.plain.mode
    }

    /// Sets when diagonal steps are allowed.
    pub fn set_diagonal_mode(&mut self, mode: DiagonalMode) {
        if mode != self.state.plain.mode {
            self.edit().plain.set_mode(mode);
        }
    }

    /// The length of a diagonal step, where a straight step has a length of 1. It is √2 at first.
    pub fn diagonal_cost(&self) -> f64 {
        self.state.plain.diagonal.exact()
    }

    /// Sets the length of a diagonal step to a number from 1 to 2. Six-sided cells ignore it.
    pub fn set_diagonal_cost(&mut self, cost: f64) -> Result<()> {
        self.set_diagonal(DiagonalCost::new(cost)?);
        Ok(())
    }

    pub(crate) fn set_diagonal(&mut self, diagonal: DiagonalCost) {
        if diagonal != self.state.plain.diagonal {
            self.edit().plain.diagonal = diagonal;
        }
    }

    /// Whether `cell` is solid.
    #[inline]
    pub fn is_solid(&self, cell: Cell) -> Result<bool> {
        Ok(self.state.plain.grid.solid().get(self.region().to_local(cell)?))
    }

    /// Makes `cell` solid or open. It keeps its weight.
    #[inline]
    pub fn set_solid(&mut self, cell: Cell, solid: bool) -> Result<()> {
        let local = self.region().to_local(cell)?;
        if self.state.plain.grid.solid().get(local) != solid {
            self.flip_solid(local, solid);
        }
        Ok(())
    }

    /// This is not inlined, so that a call to `set_solid` that changes nothing stays very short.
    #[inline(never)]
    fn flip_solid(&mut self, cell: LocalCell, solid: bool) {
        self.edit().plain.edit_solids(&cell.window(), |grid| grid.set_solid(cell, solid));
    }

    /// Makes the part of `region` that is on the map solid or open.
    pub fn fill_solid(&mut self, region: Region, solid: bool) {
        let window = self.region().clip(region);
        self.edit().plain.edit_solids(&window, |grid| grid.fill_solid(&window, solid));
    }

    /// What the cost of entering `cell` is multiplied by.
    #[inline]
    pub fn weight(&self, cell: Cell) -> Result<f32> {
        Ok(self.state.plain.grid.weights().get(self.region().to_local(cell)?))
    }

    /// Sets the weight of `cell` to a number from 0 up, or to infinity.
    pub fn set_weight(&mut self, cell: Cell, weight: f32) -> Result<()> {
        let local = self.region().to_local(cell)?;
        self.edit().plain.edit_weights(&local.window(), |grid| grid.set_weight(local, weight))
    }

    /// Sets the weights of the part of `region` that is on the map.
    pub fn fill_weight(&mut self, region: Region, weight: f32) -> Result<()> {
        let window = self.region().clip(region);
        self.edit().plain.edit_weights(&window, |grid| grid.fill_weight(&window, weight))
    }

    #[inline]
    pub(crate) fn state(&self) -> &MapState {
        &self.state
    }

    #[inline]
    pub(crate) fn plain(&self) -> &PlainGrid {
        &self.state.plain
    }

    /// A map of squares with these solid cells and weights, and no other rules.
    pub(crate) fn from_plain(plain: PlainGrid) -> Self {
        let mut map = Self::default();
        let state = map.edit();
        (state.overlay, state.plain) = (Overlay::new(plain.grid.size()), plain);
        map
    }

    /// Replaces every cell with an open one of weight 1, keeping the diagonal mode and cost.
    pub(crate) fn rebuild(&mut self, region: Region, layout: Layout) -> Result<()> {
        let mut fresh = Self::new(region)?;
        (fresh.edit().layout, fresh.edit().links) =
            (layout, crate::Links::after(self.links().last_id()));
        fresh.set_diagonal_mode(self.diagonal_mode());
        fresh.set_diagonal(self.state.plain.diagonal);
        *self = fresh;
        Ok(())
    }

    #[inline]
    fn edit(&mut self) -> &mut MapState {
        Arc::make_mut(&mut self.state)
    }
}

impl std::fmt::Debug for Map {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Map").field("region", &self.region()).finish_non_exhaustive()
    }
}
