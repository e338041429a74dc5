//! Numbers the cells of a map, so that a step is an addition and a cell's state is an array entry.

use crate::base::memory;
use crate::geometry::LocalCell;
use crate::{Cell, Error, Region, Result};

/// The number of a cell.
pub(super) type Node = u32;

pub(super) const NOWHERE: Node = Node::MAX;

/// The side of the square blocks of cells that distance tables are made of.
pub(super) const BLOCK: u32 = 4;

const MAX_CELLS: usize = 1 << 26;

/// Numbers cells row by row. The length of a row is rounded up to a power of two.
#[derive(Clone, Copy, Default)]
pub(super) struct Nodes {
    pub region: Region,
    shift: u32,
}

impl Nodes {
    pub fn new(region: Region) -> Result<Self> {
        let size = region.size();
        if size.area() > MAX_CELLS {
            return Err(Error::BadUnitRequest(format!(
                "the map has {} cells, but traffic works on at most {MAX_CELLS}; use a smaller map",
                size.area()
            )));
        }
        Ok(Self { region, shift: (size.width as u32).max(2 * BLOCK).next_power_of_two().ilog2() })
    }

    /// A zero for each node. Only the parts that are used take up memory.
    pub fn array(self) -> Result<Vec<u32>> {
        let rows = (self.region.size().height as u32).next_multiple_of(BLOCK);
        memory::zeroed((rows as usize) << self.shift)
    }

    #[inline]
    pub fn of_local(self, cell: LocalCell) -> Node {
        (cell.y as u32) << self.shift | cell.x as u32
    }

    #[inline]
    pub fn local(self, node: Node) -> LocalCell {
        LocalCell::new((node & ((1 << self.shift) - 1)) as i32, (node >> self.shift) as i32)
    }

    /// The node of a cell, or [`NOWHERE`] if the cell is outside the map.
    #[inline]
    pub fn of(self, cell: Cell) -> Node {
        self.region.to_local(cell).map_or(NOWHERE, |cell| self.of_local(cell))
    }

    #[inline]
    pub fn cell(self, node: Node) -> Cell {
        self.region.cell_at(self.local(node))
    }

    /// The first node of the block that holds a node.
    #[inline]
    pub fn block(self, node: Node) -> Node {
        node & !((BLOCK - 1) << self.shift | (BLOCK - 1))
    }

    /// The first node of a square of four blocks that holds the cells within two steps of a node.
    #[inline]
    pub fn square_around(self, node: Node) -> Node {
        let LocalCell { x, y } = self.local(node);
        let last = (1 << self.shift) - 2 * BLOCK as i32;
        self.block(self.of_local(LocalCell::new((x - 2).clamp(0, last), (y - 2).max(0))))
    }

    /// Which block of a square holds a node, if any does.
    #[inline]
    pub fn quarter_of(self, square: Node, node: Node) -> Option<usize> {
        let offset = node.wrapping_sub(square);
        let (x, y) = (offset & ((1 << self.shift) - 1), offset >> self.shift);
        ((x | y) < 2 * BLOCK).then_some((y / BLOCK * 2 + x / BLOCK) as usize)
    }

    #[inline]
    pub fn quarter(self, square: Node, index: usize) -> Node {
        square + (((index as u32 / 2 * BLOCK) << self.shift) | (index as u32 % 2 * BLOCK))
    }

    #[inline]
    pub fn index_in_block(self, node: Node) -> usize {
        ((node >> self.shift) % BLOCK * BLOCK + node % BLOCK) as usize
    }

    #[inline]
    pub fn in_block(self, block: Node, index: usize) -> Node {
        block | (index as u32 / BLOCK) << self.shift | (index as u32 % BLOCK)
    }
}
