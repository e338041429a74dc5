//! The weight of each cell, in tiles that exist only where a weight has been set.

use triomphe::Arc;

use super::census::Census;
use super::{TILE, TILE_CELLS, place_in_tile, tile_of};
use crate::geometry::{Size, Spot, Window};
use crate::{Error, Result};

pub(crate) type WeightTile = [f32; TILE_CELLS];

static PLAIN: WeightTile = [1.0; _];

#[derive(Clone, Default)]
pub(crate) struct Weights {
    across: usize,
    down: usize,
    store: Option<Arc<Store>>,
}

#[derive(Clone)]
struct Store {
    tiles: Vec<Option<Arc<WeightTile>>>,
    census: Census,
}

impl Weights {
    pub fn new(size: Size) -> Self {
        let (across, down) = size.in_squares(TILE);
        Self { across, down, store: None }
    }

    /// Asks for each part of the grid in turn, with its tile full of 1s. Weights must be checked.
    pub fn from_tiles(
        size: Size,
        mut fill: impl FnMut(&Window, &mut WeightTile) -> Result<()>,
    ) -> Result<Self> {
        let mut weights = Self::new(size);
        let mut last: Option<Arc<WeightTile>> = None;
        for (index, (_, part)) in parts_by_tile(&size.window()).enumerate() {
            let mut tile = PLAIN;
            fill(&part, &mut tile)?;
            let bits = bytemuck::cast_slice::<f32, u32>;
            if bits(&tile) != bits(&PLAIN) {
                if last.as_ref().is_none_or(|last| bits(&last[..]) != bits(&tile)) {
                    last = Some(allocate(&tile)?);
                }
                let store = weights.store_mut()?;
                store.tiles[index] = last.clone();
                for run in tile.chunk_by(|a, b| a == b) {
                    store.census.record(run[0], run.len() as i32);
                }
            }
        }
        Ok(weights)
    }

    /// The summary of the weights, unless they are all 1.
    #[inline]
    pub fn census(&self) -> Option<&Census> {
        self.store.as_ref().map(|store| &store.census).filter(|census| census.total() > 0)
    }

    /// The weights of the tile that holds `spot`.
    #[inline]
    pub fn tile_at(&self, spot: Spot) -> &WeightTile {
        let tile = |store| Store::tile(store, tile_of(spot, self.across));
        self.store.as_deref().map_or(&PLAIN, tile)
    }

    #[inline]
    pub fn get(&self, spot: Spot) -> f32 {
        self.tile_at(spot)[place_in_tile(spot)]
    }

    pub fn set(&mut self, spot: Spot, weight: f32) -> Result<()> {
        let old = self.get(spot);
        if old.to_bits() == weight.to_bits() {
            return Ok(());
        }
        let index = tile_of(spot, self.across);
        let store = self.store_mut()?;
        store.tile_mut(index)?[place_in_tile(spot)] = weight;
        store.census.record(old, -1);
        store.census.record(weight, 1);
        Ok(())
    }

    pub fn fill(&mut self, window: &Window, weight: f32) -> Result<()> {
        if window.cells() == 0 || (self.store.is_none() && weight == 1.0) {
            return Ok(());
        }
        let across = self.across;
        let store = self.store_mut()?;
        // Everything that can fail comes first. Tiles that are covered whole share one copy.
        let mut whole = None;
        for (corner, part) in parts_by_tile(window) {
            if part.cells() < TILE_CELLS {
                store.tile_mut(tile_of(corner, across))?;
            } else if whole.is_none() && weight != 1.0 {
                whole = Some(allocate(&[weight; _])?);
            }
        }
        for (corner, part) in parts_by_tile(window) {
            let index = tile_of(corner, across);
            let tile = store.tiles[index].as_deref().unwrap_or(&PLAIN);
            for y in part.rows.clone() {
                let row = &tile[place_in_tile(Spot::new(corner.x, y))..][..part.columns.len()];
                for run in row.chunk_by(|a, b| a == b) {
                    store.census.record(run[0], -(run.len() as i32));
                }
            }
            store.census.record(weight, part.cells() as i32);
            if part.cells() == TILE_CELLS {
                store.tiles[index] = whole.clone();
            } else {
                let tile = store.tile_mut(index)?;
                part.spots().for_each(|spot| tile[place_in_tile(spot)] = weight);
            }
        }
        Ok(())
    }

    fn store_mut(&mut self) -> Result<&mut Store> {
        let store = match &mut self.store {
            Some(store) => store,
            unmade => {
                let mut tiles = Vec::new();
                tiles.try_reserve_exact(self.across * self.down)?;
                tiles.resize(self.across * self.down, None);
                unmade.insert(Arc::new(Store { tiles, census: Census::default() }))
            }
        };
        Ok(Arc::make_mut(store))
    }
}

impl Store {
    #[inline]
    fn tile(&self, index: usize) -> &WeightTile {
        self.tiles[index].as_deref().unwrap_or(&PLAIN)
    }

    fn tile_mut(&mut self, index: usize) -> Result<&mut WeightTile> {
        if !self.tiles[index].as_ref().is_some_and(Arc::is_unique) {
            self.tiles[index] = Some(allocate(self.tile(index))?);
        }
        Ok(self.tiles[index].as_mut().and_then(Arc::get_mut).expect("the tile has one owner"))
    }
}

#[cold]
fn allocate(tile: &WeightTile) -> Result<Arc<WeightTile>> {
    Arc::try_new(*tile).map_err(|_| Error::OutOfMemory)
}

/// Cuts a window along the borders of tiles, giving each part with its top left spot.
pub(crate) fn parts_by_tile(window: &Window) -> impl Iterator<Item = (Spot, Window)> {
    let cut = |span: &std::ops::Range<i32>| {
        let (start, end, side) = (span.start, span.end, TILE as i32);
        (start / side..(end + side - 1) / side)
            .map(move |at| start.max(at * side)..end.min((at + 1) * side))
    };
    cut(&window.rows).flat_map(move |rows| {
        cut(&window.columns).map(move |columns| {
            (Spot::new(columns.start, rows.start), Window { columns, rows: rows.clone() })
        })
    })
}
