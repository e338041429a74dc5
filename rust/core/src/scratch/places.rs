//! Numbers the cells that a search touches across floors, as a `TileTable` does on one.

use smallvec::SmallVec;

use crate::Result;
use crate::base::memory;
use crate::geometry::{LocalCell, LocalPlace, Size};
use crate::grid::{TILE, TILE_CELLS, index_in_tile, tile_of};

#[derive(Default)]
pub(crate) struct PlaceTable {
    /// For each floor, the place of its first tile in `slots`, and its width in tiles.
    floors: SmallVec<[(usize, usize); 1]>,
    /// For each tile of each floor, its place in `corners` plus 1, or 0 if it is untouched.
    slots: Vec<u32>,
    corners: Vec<LocalPlace>,
}

impl PlaceTable {
    /// Forgets every tile, in time proportional to their number.
    pub fn reset(&mut self, floors: impl Iterator<Item = Size>) -> Result<()> {
        while let Some(corner) = self.corners.pop() {
            let index = self.index_of(corner);
            self.slots[index] = 0;
        }
        self.floors.clear();
        let mut count = 0;
        for (across, down) in floors.map(|size| size.in_squares(TILE)) {
            self.floors.push((count, across));
            count += across * down;
        }
        if self.slots.len() < count {
            self.slots = memory::zeroed(count)?;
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
        let slot = self.slots[self.index_of(place)].checked_sub(1)?;
        Some(slot as usize * TILE_CELLS + index_in_tile(place.cell))
    }

    /// Adds the tile of a cell, whose numbers follow all earlier ones.
    pub fn add(&mut self, place: LocalPlace) -> usize {
        let (side, index) = (TILE as i32, self.index_of(place));
        self.corners
            .push(place.at(LocalCell::new(place.cell.x / side * side, place.cell.y / side * side)));
        self.slots[index] = self.corners.len() as u32;
        (self.corners.len() - 1) * TILE_CELLS + index_in_tile(place.cell)
    }

    #[inline(always)]
    pub fn place_of(&self, cell: usize) -> LocalPlace {
        let corner = self.corners[cell / TILE_CELLS];
        corner.at(corner.cell + LocalCell::new((cell % TILE) as i32, (cell / TILE % TILE) as i32))
    }

    /// The top left cell of each tile so far.
    #[inline]
    pub fn corners(&self) -> &[LocalPlace] {
        &self.corners
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.slots[..]) + size_of_val(&self.corners[..])
    }
}
