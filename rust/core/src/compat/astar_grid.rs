//! The settings and the dirty flag of an `AStarGrid2D`, and the entry points of its searches.

use smallvec::{SmallVec, smallvec};

use super::version::Version;
use super::{Heuristic, Overrides, builtin, scripted};
use crate::geometry::LocalCell;
use crate::schedule::AutoBake;
use crate::{Cell, CellShape, DiagonalMode, Error, Layout, Map, Region, Result};

/// The state of an `AStarGrid2D`. A clone is a cheap snapshot.
///
/// ```
/// use fast_grid::{Cell, Region, compat::AStarGrid};
///
/// let mut grid = AStarGrid::default();
/// grid.set_region(Region::new(0, 0, 4, 1))?;
/// assert!(grid.is_dirty());
/// grid.update()?;
/// assert_eq!(grid.find_path(Cell::new(0, 0), Cell::new(3, 0), false)?.len(), 4);
/// # Ok::<(), fast_grid::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct AStarGrid {
    pub(super) map: Map,
    /// The shape that the next update will build. The grid is dirty while this is set.
    pending: Option<(Region, Layout)>,
    /// Counts the changes of region. A running search must stop after such a change.
    pub(super) reshapes: u64,
    pub(super) version: Version,
    pub(super) auto_bake: AutoBake,
    /// Whether searches of the [map](Self::map) should be recorded in [`auto_bake`](Self::auto_bake).
    pub is_auto_bake_on: bool,
    /// Whether searches jump along straight lines, ignoring weights.
    pub jumping: bool,
    /// The measure that gives the cost of a step, which is then multiplied by the weight.
    pub compute_heuristic: Heuristic,
    /// The heuristic, which estimates the cost from a cell to the goal.
    pub estimate_heuristic: Heuristic,
}

impl std::fmt::Debug for AStarGrid {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("AStarGrid").field("region", &self.region()).finish_non_exhaustive()
    }
}

/// The data of one cell, as [`AStarGrid::point_data`] returns it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PointData {
    /// The coordinates of the cell.
    pub id: Cell,
    /// The position of the cell in the world.
    pub position: [f32; 2],
    /// Whether the cell is solid.
    pub solid: bool,
    /// The weight of the cell.
    pub weight: f32,
}

impl AStarGrid {
    /// Creates an empty grid that gives the answers of Godot 4.`minor`. The default grid gives those
    /// of 4.6 and later. Do not move a [map](Self::map_mut) between grids of different versions,
    /// because the map remembers where jumps end.
    pub fn for_godot_4(minor: u8) -> Self {
        Self { version: Version(minor), ..Self::default() }
    }

    /// The region as last set. While the grid is dirty, the cells still have the old region.
    #[inline]
    pub fn region(&self) -> Region {
        self.pending.map_or(self.map.region(), |(region, _)| region)
    }

    /// The layout as last set. It does not include a tiling that was set on the grid's map.
    pub fn layout(&self) -> Layout {
        let built = Layout { tiling: Default::default(), ..self.map.layout() };
        self.pending.map_or(built, |(_, layout)| layout)
    }

    /// Whether the shape has changed since the last [`update`](Self::update).
    pub fn is_dirty(&self) -> bool {
        self.pending.is_some()
    }

    /// Sets the region. A different region makes the grid dirty.
    pub fn set_region(&mut self, region: Region) -> Result<()> {
        region.check_shape()?;
        if region != self.region() {
            self.pending = Some((region, self.layout()));
            self.reshapes += 1;
        }
        Ok(())
    }

    /// Sets the offset and makes the grid dirty, unless the value is nearly the same.
    pub fn set_offset(&mut self, offset: [f32; 2]) {
        if !is_nearly(self.layout().offset, offset) {
            self.set_layout(Layout { offset, ..self.layout() });
        }
    }

    /// Sets the cell size and makes the grid dirty, unless the value is nearly the same.
    pub fn set_cell_size(&mut self, cell_size: [f32; 2]) {
        if !is_nearly(self.layout().cell_size, cell_size) {
            self.set_layout(Layout { cell_size, ..self.layout() });
        }
    }

    /// Sets the cell shape. A different shape makes the grid dirty.
    pub fn set_cell_shape(&mut self, shape: CellShape) {
        if shape != self.layout().shape {
            self.set_layout(Layout { shape, ..self.layout() });
        }
    }

    fn set_layout(&mut self, layout: Layout) {
        self.pending = Some((self.region(), layout));
    }

    /// When diagonal steps are allowed.
    pub fn diagonal_mode(&self) -> DiagonalMode {
        self.map.diagonal_mode()
    }

    /// Sets when diagonal steps are allowed. This needs no update.
    pub fn set_diagonal_mode(&mut self, mode: DiagonalMode) {
        self.map.set_diagonal_mode(mode);
    }

    /// Sets [`compute_heuristic`](Self::compute_heuristic). A different measure also gives the grid's
    /// [map](Self::map) its length of a diagonal step.
    pub fn set_compute_heuristic(&mut self, heuristic: Heuristic) {
        if std::mem::replace(&mut self.compute_heuristic, heuristic) != heuristic {
            self.map.set_diagonal(heuristic.diagonal());
        }
    }

    /// Rebuilds a dirty grid with every cell open and of weight 1. A clean grid keeps its cells.
    pub fn update(&mut self) -> Result<()> {
        if let Some((region, layout)) = self.pending {
            self.map.rebuild(region, layout)?;
            (self.pending, self.auto_bake) = (None, AutoBake::default());
            self.reshapes += 1;
        }
        Ok(())
    }

    /// Discards the cells and empties the region. The dirty flag does not change.
    pub fn clear(&mut self) -> Result<()> {
        self.map.rebuild(Region::default(), self.map.layout())?;
        self.pending = self.pending.map(|(_, layout)| (Region::default(), layout));
        self.reshapes += 1;
        Ok(())
    }

    /// The cells as last built, whether or not the grid is dirty.
    #[inline]
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// The cells as last built, for editing, whether or not the grid is dirty.
    #[inline]
    pub fn map_mut(&mut self) -> &mut Map {
        &mut self.map
    }

    /// The counts that decide when the map is baked automatically.
    pub fn auto_bake(&self) -> &AutoBake {
        &self.auto_bake
    }

    /// The cells of the grid. This fails if the grid is dirty.
    #[inline]
    pub fn cells(&self) -> Result<&Map> {
        if self.is_dirty() { Err(Error::NeedsUpdate) } else { Ok(&self.map) }
    }

    /// The cells of the grid, for editing. This fails if the grid is dirty.
    #[inline]
    pub fn cells_mut(&mut self) -> Result<&mut Map> {
        if self.is_dirty() { Err(Error::NeedsUpdate) } else { Ok(&mut self.map) }
    }

    /// The position of a cell in the world. This fails if the grid is dirty.
    pub fn position_of(&self, cell: Cell) -> Result<[f32; 2]> {
        self.cells()?.region().to_local(cell)?;
        Ok(self.layout().position_of(cell))
    }

    /// The cells of `region` that are on the grid, row by row.
    pub fn point_data(&self, region: Region) -> Result<impl ExactSizeIterator<Item = PointData>> {
        let (plain, layout) = (self.cells()?.plain(), self.layout());
        let (solid, weights) = (plain.grid.solid(), plain.grid.weights());
        Ok(plain.region.clip(region).cells().map(move |cell| {
            let id = plain.region.cell_at(cell);
            let position = layout.position_of(id);
            PointData { id, position, solid: solid.get(cell), weight: weights.get(cell) }
        }))
    }

    /// Finds the path that the engine would return, including both ends. It is empty if there is no
    /// path. With `partial`, an unreachable goal gives the path to the closest reachable cell.
    pub fn find_path(&self, from: Cell, to: Cell, partial: bool) -> Result<Vec<Cell>> {
        self.answer(from, to, partial, |trip| builtin::find_path(self, trip))
    }

    /// Like [`find_path`](Self::find_path), but asks `overrides` for costs, in the engine's order.
    pub fn find_path_with(
        &self,
        overrides: &mut impl Overrides,
        from: Cell,
        to: Cell,
        partial: bool,
    ) -> Result<Vec<Cell>> {
        self.answer(from, to, partial, |trip| scripted::find_path(self, overrides, trip))
    }

    /// The open cells from which a search spreads: its start, or the first steps from a solid start.
    pub(super) fn sources(&self, start: LocalCell) -> SmallVec<[LocalCell; 8]> {
        let solid = self.map.plain().grid.solid();
        if !solid.get(start) {
            return smallvec![start];
        }
        self.diagonal_mode().steps(solid.around(start)).map(|step| start + step.offset()).collect()
    }

    /// Answers the cases that need no search, in the engine's order, and otherwise calls `search`.
    fn answer(
        &self,
        from: Cell,
        to: Cell,
        partial: bool,
        search: impl FnOnce(Trip) -> Result<Vec<LocalCell>>,
    ) -> Result<Vec<Cell>> {
        let plain = self.cells()?.plain();
        let trip =
            Trip { start: plain.region.to_local(from)?, goal: plain.region.to_local(to)?, partial };
        let solid = plain.grid.solid();
        if solid.get(trip.start) && !self.version.leaves_solid_start() {
            return Ok(Vec::new());
        }
        if from == to {
            return Ok(vec![from]);
        }
        if solid.get(trip.goal) && !(partial && self.version.approaches_solid_goal()) {
            return Ok(Vec::new());
        }
        Ok(search(trip)?.into_iter().map(|cell| plain.region.cell_at(cell)).collect())
    }
}

/// A query whose ends are on the grid.
#[derive(Clone, Copy)]
pub(super) struct Trip {
    pub start: LocalCell,
    pub goal: LocalCell,
    pub partial: bool,
}

fn is_nearly(stored: [f32; 2], new: [f32; 2]) -> bool {
    const TOLERANCE: f32 = 0.00001;
    stored.into_iter().zip(new).all(|(stored, new)| {
        stored == new || (stored - new).abs() < (TOLERANCE * stored.abs()).max(TOLERANCE)
    })
}
