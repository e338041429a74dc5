//! Numbers the cells that a search touches across floors, as a `TileTable` does on one.

use smallvec::SmallVec;

use crate::Result;
use crate::base::memory;
use crate::geometry::{LocalPlace, Size};
use crate::grid::{TILE, TILE_CELLS, index_in_tile, offset_in_tile, tile_of};

#[derive(Default)]
pub(crate) struct PlaceTable {
    /// For each floor, the index of its first tile in `tile_numbers`, and its width in tiles.
    floors: SmallVec<[(usize, usize); 1]>,
    /// For each tile of each floor, its index in `corners` plus 1, or 0 if it is untouched.
    tile_numbers: Vec<u32>,
    corners: Vec<LocalPlace>,
}

impl PlaceTable {
    /// Forgets every tile, in time proportional to their number.
    pub fn reset(&mut self, floors: impl Iterator<Item = Size>) -> Result<()> {
        while let Some(corner) = self.corners.pop() {
            let index = self.index_of(corner);
            self.tile_numbers[index] = 0;
        }
        self.floors.clear();
        let mut count = 0;
        for (across, down) in floors.map(|size| size.in_squares(TILE)) {
            self.floors.push((count, across));
            count += across * down;
        }
        if self.tile_numbers.len() < count {
            self.tile_numbers = memory::zeroed(count)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn index_of(&self, place: LocalPlace) -> usize {
        let (first, across) = self.floors[place.floor];
        first + tile_of(place.cell, across)
    }

    /// The number of a cell, if its tile has been added.
    #[inline(always)]
    pub fn find(&self, place: LocalPlace) -> Option<usize> {
        let number = self.tile_numbers[self.index_of(place)].checked_sub(1)?;
        Some(number as usize * TILE_CELLS + index_in_tile(place.cell))
    }

    /// Adds the tile of a cell, whose numbers follow all earlier ones.
    pub fn add(&mut self, place: LocalPlace) -> usize {
        let index = self.index_of(place);
        self.corners.push(place.at(place.cell - offset_in_tile(index_in_tile(place.cell))));
        self.tile_numbers[index] = self.corners.len() as u32;
        (self.corners.len() - 1) * TILE_CELLS + index_in_tile(place.cell)
    }

    #[inline(always)]
    pub fn place_of(&self, cell: usize) -> LocalPlace {
        let corner = self.corners[cell / TILE_CELLS];
        corner.at(corner.cell + offset_in_tile(cell))
    }

    /// The top left cell of each tile so far.
    #[inline]
    pub fn corners(&self) -> &[LocalPlace] {
        &self.corners
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.tile_numbers[..]) + size_of_val(&self.corners[..])
    }
}
