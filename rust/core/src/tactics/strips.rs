//! Reads the cells around a viewer as short rows of bits, which shadowcasting scans.

use crate::base::bits::up_to;
use crate::geometry::{Lattice, LocalCell, Size, Window};
use crate::grid::{OpaqueCells, TILE};

/// The most cells in a strip.
pub(super) const STRIP: i32 = TILE as i32;

/// A line to a cell in a window never strays farther than this from the window.
const MARGIN: i32 = 4;

/// A bit for each cell of a strip.
pub(super) struct Strip {
    /// Cells outside the map are opaque. The bits beyond the strip have no meaning.
    pub opaque: u64,
    /// The cells that the viewer sees if nothing hides them.
    pub in_reach: u64,
}

pub(super) trait Strips {
    /// Reads `count` cells, from the axial offset `first` on, with `step` between them.
    fn read(&mut self, first: LocalCell, step: LocalCell, count: i32) -> Strip;

    /// A cell in reach of the strip that was read last, by its index and its axial offset.
    fn cell(&self, index: usize, offset: LocalCell) -> LocalCell;
}

/// Reads whole words, from a map of squares that does not wrap.
pub(super) struct SquareStrips<'a> {
    pub opaque: OpaqueCells<'a>,
    pub size: Size,
    pub viewer: LocalCell,
}

impl Strips for SquareStrips<'_> {
    #[inline(always)]
    fn read(&mut self, first: LocalCell, step: LocalCell, count: i32) -> Strip {
        let (first, size) = (self.viewer + first, self.size);
        let (at, length) = if step.y == 0 { (first.x, size.width) } else { (first.y, size.height) };
        let skipped = (-at).max(0);
        let (first, count) = (first + step * skipped, count.min(length - at) - skipped);
        if count <= 0 || !size.contains(first) {
            return Strip { opaque: u64::MAX, in_reach: 0 };
        }
        let in_reach = up_to(count as usize - 1) << skipped;
        Strip { opaque: self.opaque.strip(first, step, count) << skipped | !in_reach, in_reach }
    }

    #[inline(always)]
    fn cell(&self, _: usize, offset: LocalCell) -> LocalCell {
        self.viewer + offset
    }
}

/// Reads one cell at a time, from any map.
pub(super) struct LatticeStrips<'a> {
    opaque: OpaqueCells<'a>,
    lattice: &'a Lattice,
    origin: LocalCell,
    window: Window,
    cells: [LocalCell; TILE],
}

/// The cells that a viewer could see, before wrapping. Sight reaches halfway around a map.
pub(super) fn window_of(lattice: &Lattice, viewer: LocalCell) -> Window {
    let span = |at: i32, length: i32, wraps: bool| {
        if wraps { at - length / 2..at + length / 2 + 1 } else { 0..length }
    };
    Window {
        columns: span(viewer.x, lattice.size.width, lattice.wraps[0]),
        rows: span(viewer.y, lattice.size.height, lattice.wraps[1]),
    }
}

impl<'a> LatticeStrips<'a> {
    pub fn new(opaque: OpaqueCells<'a>, lattice: &'a Lattice, viewer: LocalCell) -> Self {
        let (origin, window) = (lattice.point(viewer), window_of(lattice, viewer));
        Self { opaque, lattice, origin, window, cells: [viewer; _] }
    }
}

impl Strips for LatticeStrips<'_> {
    #[inline(always)]
    fn read(&mut self, first: LocalCell, step: LocalCell, count: i32) -> Strip {
        let (mut strip, bounds) = (Strip { opaque: 0, in_reach: 0 }, self.window.grown(MARGIN));
        for (slot, index) in self.cells.iter_mut().zip(0..count) {
            let unwrapped = self.lattice.cell_of(self.origin + first + step * index);
            let cell = self.lattice.on_map(unwrapped).filter(|_| bounds.contains(unwrapped));
            strip.opaque |= u64::from(cell.is_none_or(|cell| self.opaque.get(cell))) << index;
            strip.in_reach |= u64::from(cell.is_some() && self.window.contains(unwrapped)) << index;
            *slot = cell.unwrap_or_default();
        }
        strip
    }

    #[inline(always)]
    fn cell(&self, index: usize, _: LocalCell) -> LocalCell {
        self.cells[index % TILE]
    }
}
