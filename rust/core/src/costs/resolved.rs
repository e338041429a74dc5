//! An agent's weights, written out as a plain grid of solid cells and weights.
//!
//! If the agent's rules change only weights, the fast kernels can search this grid.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::builder::CostTileBuilder;
use super::changes::{CostInputs, around};
use crate::geometry::{LocalCell, Window};
use crate::grid::{TILE, Tile, parts_by_tile, tile_window};
use crate::movement::GridGraph;
use crate::plain_grid::PlainGrid;
use crate::{Result, Tables};

pub(super) struct ResolvedGrid {
    pub tables: Option<Tables>,
    ready: OnceLock<Arc<Draft>>,
    /// Until the grid is first needed, this may be the grid of another state of the map.
    draft: Mutex<Option<Arc<Draft>>>,
}

#[derive(Clone)]
struct Draft {
    plain: PlainGrid,
    /// The state of the map that the grid is written for.
    inputs: Arc<CostInputs>,
    /// The tiles below this number have not been written at all.
    unwritten: usize,
    /// Parts of tiles that are out of date.
    stale: Vec<Window>,
    /// The memory that the grid does not share with the map.
    bytes: usize,
}

impl ResolvedGrid {
    /// Starts from the grid of another state, if that has the same baked data.
    pub fn new(tables: Option<&Tables>, old: Option<&Self>) -> Self {
        let draft = old.filter(|old| old.has_tables(tables)).and_then(Self::latest);
        Self { tables: tables.cloned(), ready: OnceLock::new(), draft: Mutex::new(draft) }
    }

    fn latest(&self) -> Option<Arc<Draft>> {
        self.draft.lock().clone().or_else(|| self.ready.get().cloned())
    }

    pub fn bytes(&self) -> usize {
        self.latest().map_or(0, |draft| draft.bytes)
    }

    #[inline]
    pub fn has_tables(&self, tables: Option<&Tables>) -> bool {
        self.tables.as_ref().map(Tables::address) == tables.map(Tables::address)
    }

    #[inline]
    pub fn ready(&self) -> Option<&PlainGrid> {
        self.ready.get().map(|draft| &draft.plain)
    }

    /// Does `work` toward the grid, and adds the memory that it allocates to `growth`.
    pub fn write(
        &self,
        builder: &CostTileBuilder,
        mut work: usize,
        growth: &AtomicUsize,
    ) -> Result<()> {
        let mut saved = self.draft.lock();
        while work > 0 && self.ready.get().is_none() {
            let mut shared = (saved.take().and_then(|draft| Draft::caught_up(draft, builder)))
                .unwrap_or_else(|| Arc::new(Draft::new(builder, self.tables.as_ref())));
            if shared.stale.is_empty() && shared.unwritten == 0 {
                self.ready.get_or_init(|| shared);
            } else {
                let draft = Arc::make_mut(&mut shared);
                let bytes = draft.bytes;
                work = work.saturating_sub(4 + draft.write_next(builder)? / 8);
                growth.fetch_add(draft.bytes - bytes, Relaxed);
                *saved = Some(shared);
            }
        }
        Ok(())
    }
}

impl Draft {
    fn new(builder: &CostTileBuilder, tables: Option<&Tables>) -> Self {
        let (inputs, (across, down)) =
            (builder.inputs.clone(), builder.lattice.size.in_squares(TILE));
        let graph =
            GridGraph { grid: &inputs.grid, mode: inputs.mode, diagonal: builder.lattice.diagonal };
        let plain = PlainGrid::new(inputs.region(), graph, tables);
        Self { plain, inputs, unwritten: across * down, stale: Vec::new(), bytes: 0 }
    }

    /// Marks what differs in the builder's state of the map. Returns `None` if repairing that is
    /// more work than building a new grid.
    fn caught_up(mut shared: Arc<Self>, builder: &CostTileBuilder) -> Option<Arc<Self>> {
        if Arc::ptr_eq(&shared.inputs, &builder.inputs) {
            return Some(shared);
        }
        let (changes, reach) = (builder.changes_since(&shared.inputs)?, builder.weight_reach());
        let draft = Arc::make_mut(&mut shared);
        draft.inputs = builder.inputs.clone();
        for window in changes.iter().flat_map(|window| around(&builder.lattice, window, reach)) {
            draft.stale.extend(parts_by_tile(&window).map(|(_, part)| part));
        }
        let work: usize = draft.stale.iter().map(|part| part.area() + TILE).sum();
        (work <= builder.lattice.size.area()).then_some(shared)
    }

    /// Writes one part of one tile, and returns its number of cells.
    fn write_next(&mut self, builder: &CostTileBuilder) -> Result<usize> {
        let size = builder.lattice.size;
        let part = self.stale.pop().unwrap_or_else(|| {
            self.unwritten -= 1;
            // The solid cells take two bits each.
            self.bytes += TILE * TILE / 4;
            let (tile, across) = (self.unwritten as i32, size.in_squares(TILE).0 as i32);
            tile_window(LocalCell::new(tile % across, tile / across) * TILE as i32, size)
        });
        let mut weights = builder.weights(&part)?;
        let address = |plain: &PlainGrid| plain.grid.weights().tile_at(part.corner()).as_ptr();
        let was_shared =
            address(&self.plain) == self.inputs.grid.weights().tile_at(part.corner()).as_ptr();
        let before = address(&self.plain);
        self.plain.edit_solids(&part, |grid| grid.set_entry_weights(&part, &mut weights))?;
        self.bytes +=
            usize::from(was_shared && address(&self.plain) != before) * size_of::<Tile<f32>>();
        Ok(part.area())
    }
}
