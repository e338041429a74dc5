//! One state of a map, and what each kind of edit does to its derived data.

use std::sync::{Arc, OnceLock};

use crate::derived::{AreaCache, Areas, CellMemo, Fitted, Method};
use crate::geometry::{Layout, Region, Window};
use crate::grid::Grid;
use crate::movement::Ground;
use crate::{DiagonalMode, Result};

#[derive(Clone, Default)]
pub(crate) struct State {
    pub region: Region,
    pub layout: Layout,
    pub mode: DiagonalMode,
    pub grid: Grid,
    /// The areas between solid cells.
    pub solid_areas: AreaCache,
    /// The areas between blocked cells, for when those are not just the solid ones.
    blocked_areas: AreaCache,
    /// Where the engine's jumps from each cell end.
    pub jumps: OnceLock<Arc<CellMemo>>,
    pub tables: Option<Fitted>,
}

impl State {
    #[inline]
    pub fn ground(&self) -> Ground<'_> {
        Ground { grid: &self.grid, mode: self.mode }
    }

    #[inline]
    pub fn is_baked(&self) -> bool {
        self.tables.as_ref().is_some_and(|tables| tables.is_exact(self.mode))
    }

    /// The baked tables that still hold.
    #[inline]
    pub fn method(&self) -> Option<&Method> {
        self.tables.as_ref()?.method(self.mode)
    }

    #[inline]
    fn areas(&self) -> &AreaCache {
        if self.grid.has_infinite_weights() { &self.blocked_areas } else { &self.solid_areas }
    }

    #[inline]
    pub fn ready_areas(&self) -> Option<&Areas> {
        self.areas().ready()
    }

    pub fn advance_areas(&self, work: usize) -> Result<Option<&Areas>> {
        self.areas().advance(self.grid.blocked(), self.mode.joins_corners(), work)
    }

    pub fn whole_areas(&self) -> Result<&Areas> {
        loop {
            // In pieces, so that a sliced search never waits long for the lock.
            if let Some(areas) = self.advance_areas(256)? {
                return Ok(areas);
            }
        }
    }

    pub(super) fn set_mode(&mut self, mode: DiagonalMode) {
        if mode.joins_corners() != self.mode.joins_corners() {
            self.solids_changed();
        }
        self.jumps.take();
        self.mode = mode;
    }

    /// Changes cells within `window`.
    #[inline]
    pub(super) fn edit_solids(&mut self, window: &Window, edit: impl FnOnce(&mut Grid)) {
        self.edit_cells(window, edit);
        self.solids_changed();
    }

    #[inline]
    pub(super) fn edit_weights(
        &mut self,
        window: &Window,
        edit: impl FnOnce(&mut Grid) -> Result<()>,
    ) -> Result<()> {
        self.blocked_areas.mark_stale();
        self.edit_cells(window, edit)
    }

    /// Puts in other cells, which may be of another region.
    pub(super) fn replace_cells(&mut self, region: Region, grid: Grid) {
        let tables = self.tables.take().map(|fitted| fitted.tables().clone());
        self.tables = tables.and_then(|tables| Fitted::new(tables, region, &grid));
        (self.region, self.grid) = (region, grid);
        self.solids_changed();
    }

    #[inline]
    fn edit_cells<R>(&mut self, window: &Window, edit: impl FnOnce(&mut Grid) -> R) -> R {
        let Some(tables) = &mut self.tables else { return edit(&mut self.grid) };
        tables.count(&self.grid, window, -1);
        let outcome = edit(&mut self.grid);
        tables.count(&self.grid, window, 1);
        outcome
    }

    #[inline]
    fn solids_changed(&mut self) {
        self.solid_areas.mark_stale();
        self.blocked_areas.mark_stale();
        self.jumps.take();
    }
}
