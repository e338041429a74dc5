//! Numbers the cells that a search touches, a tile at a time.
//!
//! A search's arrays then grow with the part of the map that it explores, and cells that are close
//! on the map are close in memory.

use crate::Result;
use crate::geometry::{LocalCell, Size};
use crate::grid::{TILE, TILE_CELLS, index_in_tile, offset_in_tile, tile_of};

/// A cell's index in one search's arrays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Node(pub u32);

/// The index of each neighbour of a cell within a tile, relative to its up-left neighbour.
pub(crate) const RING: [usize; 8] = [1, TILE + 2, 2 * TILE + 1, TILE, 0, 2, 2 * TILE + 2, 2 * TILE];
pub(crate) const RING_SPAN: usize = 2 * TILE + 3;

/// What to add to an inner node, with wrapping arithmetic, to get each of its neighbours.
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
    /// For each tile of the map, its index in `corners` plus 1, or 0 if it is untouched.
    tile_numbers: Vec<u32>,
    corners: Vec<LocalCell>,
}

impl TileTable {
    /// Forgets every tile, in time proportional to their number.
    pub fn reset(&mut self, size: Size) -> Result<()> {
        for corner in self.corners.drain(..) {
            self.tile_numbers[tile_of(corner, self.across)] = 0;
        }
        let (across, down) = size.in_squares(TILE);
        if self.tile_numbers.len() < across * down {
            self.tile_numbers = crate::base::memory::zeroed(across * down)?;
        }
        self.across = across;
        Ok(())
    }

    /// The node of `cell`, if its tile has been added.
    #[inline]
    pub fn find(&self, cell: LocalCell) -> Option<Node> {
        let number = self.tile_numbers[tile_of(cell, self.across)].checked_sub(1)?;
        Some(Node(number * TILE_CELLS as u32 + index_in_tile(cell) as u32))
    }

    /// Adds the tile of `cell`, whose nodes follow all earlier ones.
    pub fn add(&mut self, cell: LocalCell) -> Node {
        self.corners.push(cell - offset_in_tile(index_in_tile(cell)));
        self.tile_numbers[tile_of(cell, self.across)] = self.corners.len() as u32;
        Node((self.nodes() - TILE_CELLS + index_in_tile(cell)) as u32)
    }

    /// The number of nodes in the tiles so far.
    pub fn nodes(&self) -> usize {
        self.corners.len() * TILE_CELLS
    }

    #[inline]
    pub fn cell_of(&self, node: Node) -> LocalCell {
        self.corners[node.index() / TILE_CELLS] + offset_in_tile(node.index())
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.tile_numbers[..]) + size_of_val(&self.corners[..])
    }
}
