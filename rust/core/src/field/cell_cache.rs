//! Caches one value for each cell of a finished flood, in tiles that are allocated on first use.

use std::sync::OnceLock;

use super::flood::Flood;
use crate::geometry::LocalPlace;
use crate::grid::TILE_CELLS;

#[derive(Default)]
pub(super) struct CellCache<T>(OnceLock<Vec<OnceLock<Box<[T; TILE_CELLS]>>>>);

impl<T: Default> CellCache<T> {
    /// The slot of a cell. There is none until the flood is done, or in a tile that it never reached.
    #[inline]
    pub fn get(&self, flood: &Flood, place: LocalPlace) -> Option<&T> {
        let cell = flood.labels.places.find(place).filter(|_| flood.is_done())?;
        let tiles = self
            .0
            .get_or_init(|| (0..flood.labels.tile_count()).map(|_| OnceLock::new()).collect());
        let tile = tiles[cell / TILE_CELLS]
            .get_or_init(|| Box::new(std::array::from_fn(|_| T::default())));
        Some(&tile[cell % TILE_CELLS])
    }
}
