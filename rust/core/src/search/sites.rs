//! Numbers the cells that a search touches across floors, as a `TileTable` does on one.

use smallvec::SmallVec;

use crate::geometry::{Site, Spot};
use crate::grid::{TILE, TILE_CELLS, place_in_tile, tile_of};
use crate::rules::Ways;
use crate::{Result, memory};

#[derive(Default)]
pub(crate) struct SiteTable {
    /// For each floor, the place of its first tile in `slots`, and its width in tiles.
    floors: SmallVec<[(usize, usize); 1]>,
    /// For each tile of each floor, its place in `corners` plus 1, or 0 if it is untouched.
    slots: Vec<u32>,
    corners: Vec<Site>,
}

impl SiteTable {
    /// Forgets every tile, in time proportional to their number.
    pub fn reset(&mut self, ways: &Ways) -> Result<()> {
        while let Some(corner) = self.corners.pop() {
            let index = self.index_of(corner);
            self.slots[index] = 0;
        }
        self.floors.clear();
        let mut count = 0;
        for (across, down) in
            ways.floors.iter().map(|floor| floor.sheet.lattice().size.in_squares(TILE))
        {
            self.floors.push((count, across));
            count += across * down;
        }
        if self.slots.len() < count {
            self.slots = memory::zeroed(count)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn index_of(&self, site: Site) -> usize {
        let (first, across) = self.floors[site.floor];
        first + tile_of(site.spot, across)
    }

    /// The number of a cell, if its tile has been added.
    #[inline(always)]
    pub fn find(&self, site: Site) -> Option<usize> {
        let slot = self.slots[self.index_of(site)].checked_sub(1)?;
        Some(slot as usize * TILE_CELLS + place_in_tile(site.spot))
    }

    /// Adds the tile of a cell, whose numbers follow all earlier ones.
    pub fn add(&mut self, site: Site) -> usize {
        let (side, index) = (TILE as i32, self.index_of(site));
        self.corners.push(site.at(Spot::new(site.spot.x / side * side, site.spot.y / side * side)));
        self.slots[index] = self.corners.len() as u32;
        (self.corners.len() - 1) * TILE_CELLS + place_in_tile(site.spot)
    }

    #[inline(always)]
    pub fn site(&self, cell: usize) -> Site {
        let corner = self.corners[cell / TILE_CELLS];
        corner.at(corner.spot + Spot::new((cell % TILE) as i32, (cell / TILE % TILE) as i32))
    }

    /// The top left cell of each tile so far.
    #[inline]
    pub fn corners(&self) -> &[Site] {
        &self.corners
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.slots[..]) + size_of_val(&self.corners[..])
    }
}
