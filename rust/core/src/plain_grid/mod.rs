//! Solid cells and weights, with everything that is worked out from them alone. This is all that
//! the fast kernels read.
//!
//! A map has a plain grid of its own. An agent whose rules change weights gets another one.

mod memo;

use std::sync::{Arc, OnceLock};

pub(crate) use memo::CellMemo;

use crate::bake::{BakedData, Tables, TablesInUse};
use crate::components::{ComponentCache, Components};
use crate::geometry::{DiagonalCost, Region, Window};
use crate::grid::Grid;
use crate::movement::GridGraph;
use crate::{DiagonalMode, Result};

#[derive(Clone, Default)]
pub(crate) struct PlainGrid {
    pub region: Region,
    pub mode: DiagonalMode,
    pub diagonal: DiagonalCost,
    pub grid: Grid,
    /// The connected components between solid cells.
    pub solid_components: ComponentCache,
    /// The connected components between blocked cells, used while some weight is infinite.
    blocked_components: ComponentCache,
    /// Where the engine's jumps from each cell end.
    pub jumps: OnceLock<Arc<CellMemo>>,
    pub tables: Option<TablesInUse>,
}

impl PlainGrid {
    /// If `tables` is given, the new grid has the cells that they were baked from instead of
    /// those of `graph`.
    pub fn new(region: Region, graph: GridGraph, tables: Option<&Tables>) -> Self {
        let grid = tables.map_or(graph.grid, Tables::grid).clone();
        Self {
            region,
            mode: graph.mode,
            diagonal: graph.diagonal,
            grid,
            tables: tables.cloned().map(TablesInUse::exact),
            ..Self::default()
        }
    }

    /// Replaces every cell. The baked data is kept if the region stays the same.
    pub fn replace_cells(&mut self, region: Region, grid: Grid) {
        let tables = self.tables.take().map(|old| old.tables().clone());
        self.tables = tables.and_then(|tables| TablesInUse::new(tables, region, &grid));
        (self.region, self.grid) = (region, grid);
        self.solids_changed();
    }

    #[inline]
    pub fn grid_graph(&self) -> GridGraph<'_> {
        GridGraph { grid: &self.grid, mode: self.mode, diagonal: self.diagonal }
    }

    #[inline]
    pub fn is_baked(&self) -> bool {
        self.tables.as_ref().is_some_and(|tables| tables.is_exact(self.grid_graph()))
    }

    /// The baked data that is still valid.
    #[inline]
    pub fn baked_data(&self) -> Option<&BakedData> {
        self.tables.as_ref()?.baked_data(self.grid_graph())
    }

    #[inline]
    fn components(&self) -> &ComponentCache {
        if self.grid.has_infinite_weights() {
            &self.blocked_components
        } else {
            &self.solid_components
        }
    }

    #[inline]
    pub fn ready_components(&self) -> Option<&Components> {
        self.components().ready()
    }

    pub fn advance_components(&self, work: usize) -> Result<Option<&Components>> {
        self.components().advance(self.grid.blocked(), self.mode.joins_corners(), work)
    }

    pub fn all_components(&self) -> Result<&Components> {
        loop {
            // Work in short slices, so that a sliced search never waits long for the lock.
            if let Some(components) = self.advance_components(256)? {
                return Ok(components);
            }
        }
    }

    pub fn set_mode(&mut self, mode: DiagonalMode) {
        if mode.joins_corners() != self.mode.joins_corners() {
            self.solids_changed();
        }
        self.jumps.take();
        self.mode = mode;
    }

    /// Changes cells within `window`.
    #[inline]
    pub fn edit_solids<R>(&mut self, window: &Window, edit: impl FnOnce(&mut Grid) -> R) -> R {
        self.solids_changed();
        self.edit_cells(window, edit)
    }

    #[inline]
    pub fn edit_weights(
        &mut self,
        window: &Window,
        edit: impl FnOnce(&mut Grid) -> Result<()>,
    ) -> Result<()> {
        self.blocked_components.mark_stale();
        self.edit_cells(window, edit)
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
        self.solid_components.mark_stale();
        self.blocked_components.mark_stale();
        self.jumps.take();
    }
}
