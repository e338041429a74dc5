//! One state of a map, and what each kind of edit does to its derived data.

use std::sync::{Arc, OnceLock};

use crate::derived::{AreaCache, Areas, CellMemo, Fitted, Method, Tables};
use crate::geometry::{Lattice, Layout, Region, Window};
use crate::grid::{Grid, Overlay};
use crate::movement::Ground;
use crate::rules::{Links, Mover, Profile, Sheet, Sheets};
use crate::{DiagonalMode, Result};

#[derive(Clone, Default)]
pub(crate) struct State {
    pub region: Region,
    pub layout: Layout,
    pub mode: DiagonalMode,
    pub grid: Grid,
    pub overlay: Overlay,
    pub layer_names: Option<Arc<[String; 32]>>,
    pub links: Links,
    pub wraps: [bool; 2],
    /// The areas between solid cells.
    pub solid_areas: AreaCache,
    /// The areas between blocked cells, for when those are not just the solid ones.
    blocked_areas: AreaCache,
    /// Where the engine's jumps from each cell end.
    pub jumps: OnceLock<Arc<CellMemo>>,
    pub tables: Option<Fitted>,
    /// Tables for the prices of particular agents, the latest last.
    pub agent_tables: Vec<Tables>,
    sheets: Sheets,
}

impl State {
    pub fn lattice(&self) -> Lattice {
        Lattice::new(self.layout.tiling, self.region, self.wraps)
    }

    /// Whether its cells have the neighbours that squares have, and no others.
    #[inline]
    pub fn is_square_like(&self) -> bool {
        self.layout.tiling.is_square_like() && self.wraps == [false; 2]
    }

    pub fn sheet(&self, mover: &Mover) -> Arc<Sheet> {
        self.sheets.get(self, mover)
    }

    /// The tables most likely to serve an agent. A body meets other corners than the map has.
    pub fn tables_for(&self, profile: &Profile) -> Option<&Tables> {
        let own = self
            .agent_tables
            .iter()
            .find(|tables| tables.profile().is_some_and(|own| own.prices_alike(profile)));
        own.or(self.tables.as_ref().map(Fitted::tables).filter(|_| !profile.has_body()))
    }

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
    pub(super) fn edit_solids<R>(
        &mut self,
        window: &Window,
        edit: impl FnOnce(&mut Grid) -> R,
    ) -> R {
        self.solids_changed();
        self.edit_cells(window, edit)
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

    /// Puts in other cells, which may be of another region. If so, the overlay is emptied.
    pub(super) fn replace_cells(&mut self, region: Region, grid: Grid) {
        let tables = self.tables.take().map(|fitted| fitted.tables().clone());
        self.tables = tables.and_then(|tables| Fitted::new(tables, region, &grid));
        if region != self.region {
            (self.overlay, self.agent_tables, self.sheets) =
                (Overlay::new(region.size()), Vec::new(), Sheets::default());
        }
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
