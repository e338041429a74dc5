//! An agent's prices, written out as a map of plain solids and weights.
//!
//! Where prices are all that the rules change, that map is searched instead, at a plain map's speed.

use std::sync::OnceLock;

use parking_lot::Mutex;

use super::changes::around;
use super::paint::Painter;
use crate::geometry::{Spot, Window};
use crate::grid::{TILE, parts_by_tile, tile_window};
use crate::{Map, Result, Tables};

pub(super) struct View {
    tables: Option<Tables>,
    ready: OnceLock<Map>,
    draft: Mutex<Option<Draft>>,
}

#[derive(Clone)]
struct Draft {
    map: Map,
    /// The tiles below this number have not been written at all.
    unwritten: usize,
    /// Parts of tiles that are out of date.
    stale: Vec<Window>,
}

impl View {
    pub fn new(tables: Option<&Tables>) -> Self {
        Self { tables: tables.cloned(), ready: OnceLock::new(), draft: Mutex::new(None) }
    }

    #[inline]
    pub fn has_tables(&self, tables: Option<&Tables>) -> bool {
        self.tables.as_ref().map(Tables::address) == tables.map(Tables::address)
    }

    /// Starts from the view of another state, unless mending that is more work than a new one.
    pub fn follow(&mut self, old: &Self, painter: &Painter, changes: &[Window]) {
        let finished = |map: &Map| Draft { map: map.clone(), unwritten: 0, stale: Vec::new() };
        let draft = old.draft.lock().clone().or_else(|| old.ready.get().map(finished));
        let Some(mut draft) = draft.filter(|_| old.has_tables(self.tables.as_ref())) else {
            return;
        };
        let reach = painter.price_reach();
        for window in changes.iter().flat_map(|window| around(&painter.lattice, window, reach)) {
            draft.stale.extend(parts_by_tile(&window).map(|(_, part)| part));
        }
        let work: usize = draft.stale.iter().map(|part| part.cells() + TILE).sum();
        *self.draft.get_mut() = (work <= painter.lattice.size.cells()).then_some(draft);
    }

    #[inline]
    pub fn advance(&self, painter: &Painter, work: usize) -> Result<Option<&Map>> {
        if self.ready.get().is_none() {
            self.write(painter, work)?;
        }
        Ok(self.ready.get())
    }

    fn write(&self, painter: &Painter, mut work: usize) -> Result<()> {
        let (mut slot, source, size) = (self.draft.lock(), &painter.source, painter.lattice.size);
        let (across, down) = size.in_squares(TILE);
        while work > 0 && self.ready.get().is_none() {
            let mut draft = slot.take().unwrap_or_else(|| Draft {
                map: Map::draft(source.region(), source.mode, &source.grid, self.tables.as_ref()),
                unwritten: across * down,
                stale: Vec::new(),
            });
            let part = draft.stale.pop().or_else(|| {
                draft.unwritten = draft.unwritten.checked_sub(1)?;
                let tile =
                    Spot::new((draft.unwritten % across) as i32, (draft.unwritten / across) as i32);
                Some(tile_window(tile * TILE as i32, size))
            });
            if let Some(part) = part {
                draft.map.set_prices(&part, &mut painter.prices(&part)?)?;
                work = work.saturating_sub(4 + part.cells() / 8);
                *slot = Some(draft);
            } else {
                self.ready.get_or_init(|| draft.map);
            }
        }
        Ok(())
    }
}
