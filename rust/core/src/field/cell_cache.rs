//! Caches values for the tiles or the cells of a finished flood. Memory is allocated on first use.

use std::sync::OnceLock;

use super::flood::Flood;
use crate::geometry::LocalPlace;
use crate::grid::TILE_CELLS;

pub(super) struct TileCache<T>(OnceLock<Vec<OnceLock<T>>>);

impl<T> Default for TileCache<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T> TileCache<T> {
    /// The slot of a cell's tile, and the cell's index in that tile. There is no slot until the flood
    /// is done, or for a tile that it never reached.
    #[inline]
    pub fn get(&self, flood: &Flood, place: LocalPlace) -> Option<(&OnceLock<T>, usize)> {
        let cell = flood.labels.places.find(place).filter(|_| flood.is_done())?;
        let tiles = self
            .0
            .get_or_init(|| (0..flood.labels.tile_count()).map(|_| OnceLock::new()).collect());
        Some((&tiles[cell / TILE_CELLS], cell % TILE_CELLS))
    }
}

#[derive(Default)]
pub(super) struct CellCache<T>(TileCache<Box<[T; TILE_CELLS]>>);

impl<T: Default> CellCache<T> {
    /// The value of a cell, if its tile has a [slot](TileCache::get).
    #[inline]
    pub fn get(&self, flood: &Flood, place: LocalPlace) -> Option<&T> {
        let (tile, index) = self.0.get(flood, place)?;
        Some(&tile.get_or_init(|| Box::new(std::array::from_fn(|_| T::default())))[index])
    }
}
