//! One state of a map as one kind of agent finds it, worked out a tile at a time on first use.
//!
//! A sheet depends on the map and the profile alone, so keeping it changes no answer.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use wide::f64x4;

use super::changes::around;
use super::paint::Painter;
use super::view::View;
use super::{Footing, Mover, Patch};
use crate::geometry::{Lattice, Spot, Window};
use crate::grid::{TILE, TILE_CELLS, parts_by_tile, place_in_tile, tile_window};
use crate::map::State;
use crate::{Map, Result, Tables, memory};

type Row = Arc<[OnceLock<triomphe::Arc<Patch>>]>;

pub(crate) struct Sheet {
    painter: Painter,
    rows: Vec<OnceLock<Row>>,
    /// No more than any price.
    pub least_price: f64,
    view: View,
    /// What to add, wrapping, to a place in a tile for each neighbour's, by parity.
    strides: [[u16; 8]; 2],
}

/// The sheets last used with any state of one map, the latest first.
#[derive(Clone, Default)]
pub(crate) struct Sheets(Arc<Mutex<Vec<Arc<Sheet>>>>);

impl Sheets {
    pub fn get(&self, state: &State, mover: &Mover) -> Arc<Sheet> {
        let (mut kept, profile) = (self.0.lock(), mover.profile());
        let theirs = |sheet: &Arc<Sheet>| std::ptr::from_ref(sheet.painter.mover.profile());
        let place = (kept.iter().position(|sheet| std::ptr::eq(theirs(sheet), profile)))
            .or_else(|| kept.iter().position(|sheet| sheet.painter.mover.profile() == profile));
        let tables = state.tables_for(profile);
        let sheet = match place.map(|place| kept.remove(place)) {
            Some(old) if old.painter.source.is_copy_of(state) && old.view.has_tables(tables) => old,
            old => Arc::new(
                (old.and_then(|old| old.updated(state, tables)))
                    .unwrap_or_else(|| Sheet::new(Painter::new(state, mover.bare()), tables)),
            ),
        };
        kept.insert(0, sheet.clone());
        kept.truncate(((1 << 24) / state.grid.size().cells().max(1)).clamp(4, 64));
        sheet
    }
}

impl Sheet {
    fn new(painter: Painter, tables: Option<&Tables>) -> Self {
        let (source, size) = (&painter.source, painter.lattice.size);
        let least_terrain =
            painter.mover.profile().least_terrain_cost(&source.overlay, size.cells());
        Self {
            rows: vec![OnceLock::new(); size.in_squares(TILE).1],
            least_price: (source.grid.spread().least as f32 * least_terrain).min(f32::MAX).into(),
            view: View::new(tables),
            strides: painter
                .lattice
                .offsets
                .map(|offsets| offsets.map(|offset| (offset.y * TILE as i32 + offset.x) as u16)),
            painter,
        }
    }

    /// The sheet for another state, with all of this one's work that still holds.
    fn updated(&self, state: &State, tables: Option<&Tables>) -> Option<Self> {
        let (changes, reach) = self.changes(state)?;
        let mut sheet = Self::new(self.painter.moved_on(state), tables);
        sheet.view.follow(&self.view, &self.painter, &changes);
        sheet.rows.clone_from(&self.rows);
        let has_patches = sheet.rows.iter().any(|row| row.get().is_some());
        for window in changes
            .iter()
            .filter(|_| has_patches)
            .flat_map(|window| around(self.lattice(), window, reach))
        {
            for (corner, _) in parts_by_tile(&window) {
                // The row is copied even if the patch is not made yet, since this sheet may make it.
                if let Some(row) = sheet.rows[corner.y as usize / TILE].get_mut() {
                    Arc::make_mut(row)[corner.x as usize / TILE].take();
                }
            }
        }
        Some(sheet)
    }

    /// Windows that cover each cell that differs in another state, and how far that bears on footings.
    pub fn changes(&self, state: &State) -> Option<(Vec<Window>, i32)> {
        Some((
            self.painter.source.changes(state, self.painter.mover.profile().heeded_layers())?,
            self.painter.step_reach(),
        ))
    }

    #[inline]
    pub fn lattice(&self) -> &Lattice {
        &self.painter.lattice
    }

    /// The places in its tile of the neighbours of a spot, for those that lie in the same one.
    #[inline(always)]
    pub fn ring(&self, spot: Spot) -> [usize; 8] {
        let place = place_in_tile(spot) as u16;
        self.strides[self.lattice().parity(spot)]
            .map(|stride| (stride.wrapping_add(place) % TILE_CELLS as u16).into())
    }

    /// The cost after a step in each direction at these prices, and a bit for each that is below
    /// what is known. Taking all eight at once spares branches that a processor cannot guess.
    #[inline(always)]
    pub fn offers(&self, cost: f64, prices: [f32; 8], known: [f64; 8]) -> ([f64; 8], u8) {
        let [prices, known, lengths]: [[f64x4; 2]; 3] =
            bytemuck::cast([prices.map(f64::from), known, *self.lattice().lengths()]);
        let costs = [0, 1].map(|half| prices[half] * lengths[half] + cost);
        let better =
            costs[0].simd_lt(known[0]).to_bitmask() | costs[1].simd_lt(known[1]).to_bitmask() << 4;
        (bytemuck::cast(costs), better as u8)
    }

    /// The footings of the tile that holds `spot`.
    #[inline]
    pub fn patch(&self, spot: Spot) -> Result<&triomphe::Arc<Patch>> {
        let row = self.rows[spot.y as usize / TILE].get();
        row.and_then(|row| row[spot.x as usize / TILE].get()).map_or_else(|| self.paint(spot), Ok)
    }

    #[cold]
    fn paint(&self, spot: Spot) -> Result<&triomphe::Arc<Patch>> {
        let size = self.lattice().size;
        let slot = &self.rows[spot.y as usize / TILE];
        let row = match slot.get() {
            Some(row) => row,
            None => {
                let row = memory::collect((0..size.in_squares(TILE).0).map(|_| OnceLock::new()))?;
                slot.get_or_init(|| row.into())
            }
        };
        let patch = self.painter.patch(&tile_window(spot, size))?;
        Ok(row[spot.x as usize / TILE].get_or_init(|| patch))
    }

    #[inline]
    pub fn footing(&self, spot: Spot) -> Result<Footing> {
        Ok(self.patch(spot)?.footing(place_in_tile(spot)))
    }

    /// Works toward the prices as a plain map, for about as long as `work` steps of a search take.
    #[inline]
    pub fn advance_view(&self, work: usize) -> Result<Option<&Map>> {
        self.view.advance(&self.painter, work)
    }

    pub fn whole_view(&self) -> Result<&Map> {
        loop {
            // In pieces, so that a sliced search never waits long for the lock.
            if let Some(map) = self.advance_view(256)? {
                return Ok(map);
            }
        }
    }
}
