//! An agent's weights, written out as a plain grid of solid cells and weights.
//!
//! If the agent's rules change only weights, the fast kernels can search this grid.

use std::sync::OnceLock;

use parking_lot::Mutex;

use super::builder::CostTileBuilder;
use super::changes::around;
use crate::geometry::{LocalCell, Window};
use crate::grid::{TILE, parts_by_tile, tile_window};
use crate::plain_grid::PlainGrid;
use crate::{Result, Tables};

pub(super) struct ResolvedGrid {
    tables: Option<Tables>,
    pub ready: OnceLock<PlainGrid>,
    draft: Mutex<Option<Draft>>,
}

#[derive(Clone)]
struct Draft {
    plain: PlainGrid,
    /// The tiles below this number have not been written at all.
    unwritten: usize,
    /// Parts of tiles that are out of date.
    stale: Vec<Window>,
}

impl ResolvedGrid {
    pub fn new(tables: Option<&Tables>) -> Self {
        Self { tables: tables.cloned(), ready: OnceLock::new(), draft: Mutex::new(None) }
    }

    #[inline]
    pub fn has_tables(&self, tables: Option<&Tables>) -> bool {
        self.tables.as_ref().map(Tables::address) == tables.map(Tables::address)
    }

    /// Starts from the grid of an earlier state, unless repairing it is more work than building a
    /// new one.
    pub fn reuse(&mut self, old: &Self, builder: &CostTileBuilder, changes: &[Window]) {
        let finished =
            |plain: &PlainGrid| Draft { plain: plain.clone(), unwritten: 0, stale: Vec::new() };
        let draft = old.draft.lock().clone().or_else(|| old.ready.get().map(finished));
        let Some(mut draft) = draft.filter(|_| old.has_tables(self.tables.as_ref())) else {
            return;
        };
        let reach = builder.weight_reach();
        for window in changes.iter().flat_map(|window| around(&builder.lattice, window, reach)) {
            draft.stale.extend(parts_by_tile(&window).map(|(_, part)| part));
        }
        let work: usize = draft.stale.iter().map(|part| part.area() + TILE).sum();
        *self.draft.get_mut() = (work <= builder.lattice.size.area()).then_some(draft);
    }

    #[inline]
    pub fn advance(&self, builder: &CostTileBuilder, work: usize) -> Result<Option<&PlainGrid>> {
        if self.ready.get().is_none() {
            self.write(builder, work)?;
        }
        Ok(self.ready.get())
    }

    fn write(&self, builder: &CostTileBuilder, mut work: usize) -> Result<()> {
        let (mut saved, inputs, size) = (self.draft.lock(), &builder.inputs, builder.lattice.size);
        let (across, down) = size.in_squares(TILE);
        while work > 0 && self.ready.get().is_none() {
            let mut draft = saved.take().unwrap_or_else(|| Draft {
                plain: PlainGrid::new(
                    inputs.region(),
                    inputs.mode,
                    &inputs.grid,
                    self.tables.as_ref(),
                ),
                unwritten: across * down,
                stale: Vec::new(),
            });
            let part = draft.stale.pop().or_else(|| {
                draft.unwritten = draft.unwritten.checked_sub(1)?;
                let tile = LocalCell::new(
                    (draft.unwritten % across) as i32,
                    (draft.unwritten / across) as i32,
                );
                Some(tile_window(tile * TILE as i32, size))
            });
            if let Some(part) = part {
                let mut weights = builder.weights(&part)?;
                draft
                    .plain
                    .edit_solids(&part, |grid| grid.set_entry_weights(&part, &mut weights))?;
                work = work.saturating_sub(4 + part.area() / 8);
                *saved = Some(draft);
            } else {
                self.ready.get_or_init(|| draft.plain);
            }
        }
        Ok(())
    }
}
