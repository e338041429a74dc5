//! Numbers the cells that a search touches, a tile at a time.
//!
//! A search's arrays then grow with the ground it covers, not with the map, and cells that are
//! near on the map are near in memory.

use crate::Result;
use crate::geometry::{LocalCell, Size};
use crate::grid::{TILE, TILE_CELLS, index_in_tile, tile_of};

/// A cell's place in one search's arrays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Node(pub u32);

/// Where each neighbour of a place in a tile lies, counted from the one above and to the left.
pub(crate) const RING: [usize; 8] = [1, TILE + 2, 2 * TILE + 1, TILE, 0, 2, 2 * TILE + 2, 2 * TILE];
pub(crate) const RING_SPAN: usize = 2 * TILE + 3;

/// What to add, wrapping, to such a place's number for each neighbour's.
pub(crate) static STRIDES: [u32; 8] = {
    let row = TILE as u32;
    [!row + 1, 1, row, !0, !row, !row + 2, row + 1, row - 1]
};

impl Node {
    pub const NONE: Self = Self(u32::MAX);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// Whether all eight neighbours are in the same tile.
    #[inline]
    pub fn is_inner(self) -> bool {
        let inner = |at: usize| at.wrapping_sub(1) < TILE - 2;
        inner(self.index() % TILE) & inner(self.index() / TILE % TILE)
    }
}

#[derive(Default)]
pub(crate) struct TileTable {
    across: usize,
    /// For each tile of the map, its place in `corners` plus 1, or 0 if it is untouched.
    places: Vec<u32>,
    corners: Vec<LocalCell>,
}

impl TileTable {
    /// Forgets every tile, in time proportional to their number.
    pub fn reset(&mut self, size: Size) -> Result<()> {
        for corner in self.corners.drain(..) {
            self.places[tile_of(corner, self.across)] = 0;
        }
        let (across, down) = size.in_squares(TILE);
        if self.places.len() < across * down {
            self.places = crate::base::memory::zeroed(across * down)?;
        }
        self.across = across;
        Ok(())
    }

    /// The node of `cell`, if its tile has been added.
    #[inline]
    pub fn find(&self, cell: LocalCell) -> Option<Node> {
        let place = self.places[tile_of(cell, self.across)].checked_sub(1)?;
        Some(Node(place * TILE_CELLS as u32 + index_in_tile(cell) as u32))
    }

    /// Adds the tile of `cell`, whose nodes follow all earlier ones.
    pub fn add(&mut self, cell: LocalCell) -> Node {
        let side = TILE as i32;
        self.corners.push(LocalCell::new(cell.x / side * side, cell.y / side * side));
        self.places[tile_of(cell, self.across)] = self.corners.len() as u32;
        Node((self.nodes() - TILE_CELLS + index_in_tile(cell)) as u32)
    }

    /// The number of nodes in the tiles so far.
    pub fn nodes(&self) -> usize {
        self.corners.len() * TILE_CELLS
    }

    #[inline]
    pub fn cell_of(&self, node: Node) -> LocalCell {
        let within =
            LocalCell::new((node.index() % TILE) as i32, (node.index() / TILE % TILE) as i32);
        self.corners[node.index() / TILE_CELLS] + within
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.places[..]) + size_of_val(&self.corners[..])
    }
}
