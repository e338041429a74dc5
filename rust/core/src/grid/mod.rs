//! What is stored about cells. Clones share their memory until one of them is edited.

mod bits;
mod edge_kinds;
mod heights;
mod lines;
mod links;
mod opacity;
mod overlay;
mod plane;
mod transpose;
mod weight_histogram;

pub(crate) use bits::{BitGrid, Neighbourhood};
pub(crate) use edge_kinds::{EdgeKinds, KINDS, check_kind};
pub(crate) use heights::{Height, class_within, slope_class};
pub(crate) use lines::{BAND, Lines, ThreeLines};
pub(crate) use links::DirectedLink;
pub use links::{Link, Links};
pub(crate) use opacity::{OPAQUE, OpaqueCells, TRANSPARENT};
pub(crate) use overlay::{CROSSING, EDGES, Overlay, STOP, edge_bit};
pub(crate) use plane::{Plane, Tile, Value};
pub(crate) use weight_histogram::WeightRange;

use crate::geometry::{LocalCell, Size, Window};
use crate::{Error, Result};

/// The side of the square tiles in which weights and search state are kept.
pub(crate) const TILE: usize = 32;
pub(crate) const TILE_CELLS: usize = TILE * TILE;

/// The index of `cell` within its tile.
#[inline]
pub(crate) fn index_in_tile(cell: LocalCell) -> usize {
    (cell.y as usize % TILE) * TILE + cell.x as usize % TILE
}

/// The offset from a tile's top left cell to the cell with this index. Whole tiles are ignored.
#[inline]
pub(crate) fn offset_in_tile(index: usize) -> LocalCell {
    LocalCell::new((index % TILE) as i32, (index / TILE % TILE) as i32)
}

/// The number of the tile that holds `cell`, on a grid `across` tiles wide.
#[inline]
pub(crate) fn tile_of(cell: LocalCell, across: usize) -> usize {
    (cell.y as usize / TILE) * across + cell.x as usize / TILE
}

/// Splits a window at the borders of tiles, and yields each part with its top left cell.
pub(crate) fn parts_by_tile(window: &Window) -> impl Iterator<Item = (LocalCell, Window)> {
    let cut = |span: &std::ops::Range<i32>| {
        let (start, end, side) = (span.start, span.end, TILE as i32);
        (start / side..(end + side - 1) / side)
            .map(move |at| start.max(at * side)..end.min((at + 1) * side))
    };
    cut(&window.rows).flat_map(move |rows| {
        cut(&window.columns).map(move |columns| {
            (LocalCell::new(columns.start, rows.start), Window { columns, rows: rows.clone() })
        })
    })
}

/// The part of a grid that lies in the tile of `cell`.
pub(crate) fn tile_window(cell: LocalCell, size: Size) -> Window {
    let side = TILE as i32;
    let span = |at: i32, length: i32| at / side * side..length.min(at / side * side + side);
    Window { columns: span(cell.x, size.width), rows: span(cell.y, size.height) }
}

pub(crate) type Weights = Plane<f32>;

#[derive(Clone, Default)]
pub(crate) struct Grid {
    solid: BitGrid,
    weights: Weights,
    /// The cells that are solid or of infinite weight, while any weight is infinite.
    impassable: Option<Box<BitGrid>>,
}

impl Grid {
    /// A grid of open cells of weight 1.
    pub fn new(size: Size) -> Result<Self> {
        Ok(Self::from_parts(BitGrid::new(size)?, Weights::new(size)))
    }

    pub fn from_parts(solid: BitGrid, weights: Weights) -> Self {
        let mut grid = Self { solid, weights, impassable: None };
        grid.mark_impassable(&grid.size().window());
        grid
    }

    #[inline]
    pub fn size(&self) -> Size {
        self.solid.size()
    }

    #[inline]
    pub fn solid(&self) -> &BitGrid {
        &self.solid
    }

    /// The cells that no cheapest path may enter.
    #[inline]
    pub fn blocked(&self) -> &BitGrid {
        self.impassable.as_deref().unwrap_or(&self.solid)
    }

    #[inline]
    pub fn has_infinite_weights(&self) -> bool {
        self.impassable.is_some()
    }

    /// Whether every finite weight is 1.
    #[inline]
    pub fn is_uniform(&self) -> bool {
        self.weights.histogram().is_none_or(|histogram| histogram.total() == histogram.infinite())
    }

    pub fn weight_range(&self) -> WeightRange {
        self.weights
            .histogram()
            .map_or(WeightRange::PLAIN, |histogram| histogram.weight_range(self.size().area()))
    }

    #[inline]
    pub fn weights(&self) -> &Weights {
        &self.weights
    }

    /// The weight of a cell, or infinity if it is solid.
    #[inline]
    pub fn entry_weight(&self, cell: LocalCell) -> f32 {
        if self.solid.get(cell) { f32::INFINITY } else { self.weights.get(cell) }
    }

    /// A fast check of the tiles at `cell`. True means that they are equal; false proves nothing.
    pub fn shares_tile(&self, other: &Self, cell: LocalCell) -> bool {
        let (top, index) = (cell.y / TILE as i32 * TILE as i32, cell.x as usize / 64);
        let band = top as usize / BAND;
        let is_same_row = |y| self.solid.rows().word(y, index) == other.solid.rows().word(y, index);
        std::ptr::eq(self.weights.tile_at(cell), other.weights.tile_at(cell))
            && (self.solid.stamp(band) == other.solid.stamp(band)
                || (top..self.size().height).take(TILE).all(is_same_row))
    }

    #[inline]
    pub fn set_solid(&mut self, cell: LocalCell, solid: bool) {
        self.solid.set(cell, solid);
        if self.impassable.is_some() {
            self.mark_impassable(&cell.window());
        }
    }

    pub fn fill_solid(&mut self, window: &Window, solid: bool) {
        self.solid.fill(window, solid);
        self.mark_impassable(window);
    }

    #[inline]
    pub fn set_weight(&mut self, cell: LocalCell, weight: f32) -> Result<()> {
        self.weights.set(cell, check_weight(weight)?)?;
        if self.impassable.is_some() || weight == f32::INFINITY {
            self.mark_impassable(&cell.window());
        }
        Ok(())
    }

    pub fn fill_weight(&mut self, window: &Window, weight: f32) -> Result<()> {
        check_weight(weight)?;
        self.weights.update(window, |_| weight)?;
        self.mark_impassable(window);
        Ok(())
    }

    /// Sets the [entry weights](Self::entry_weight) of a window within one tile, row by row.
    pub fn set_entry_weights(&mut self, part: &Window, weights: &mut [f32]) -> Result<()> {
        for (cell, weight) in part.cells().zip(&mut *weights) {
            self.solid.set(cell, *weight == f32::INFINITY);
            *weight = if *weight == f32::INFINITY { 1.0 } else { *weight };
        }
        self.weights.write(part, weights)?;
        self.mark_impassable(part);
        Ok(())
    }

    /// Updates `impassable` after an edit of `window`.
    fn mark_impassable(&mut self, window: &Window) {
        if self.weights.histogram().is_none_or(|histogram| histogram.infinite() == 0) {
            self.impassable = None;
            return;
        }
        let impassable = self.impassable.get_or_insert_with(|| Box::new(self.solid.clone()));
        for cell in window.cells() {
            impassable.set(cell, self.solid.get(cell) || self.weights.get(cell) == f32::INFINITY);
        }
    }
}

pub(crate) fn check_weight(weight: f32) -> Result<f32> {
    if weight >= 0.0 { Ok(weight) } else { Err(Error::BadWeight(weight)) }
}
