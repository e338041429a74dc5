//! The methods of [`Cell`] and [`Region`], including conversion to local coordinates.

use super::{LocalCell, Size, Window};
use crate::base::limits;
use crate::{Cell, Error, Region, Result};

impl Cell {
    /// The cell in column `x` and row `y`.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The square of the distance, which is exact for any two cells.
    #[inline]
    pub(crate) fn distance_squared(self, other: Self) -> u128 {
        let square = |a: i32, b: i32| u128::from(u64::from(a.abs_diff(b)).pow(2));
        square(self.x, other.x) + square(self.y, other.y)
    }
}

impl Region {
    /// The most cells that a map can have.
    pub const MAX_CELLS: u64 = limits::MAP_CELLS;
    /// The longest side that a map can have.
    pub const MAX_SIDE: i32 = limits::MAP_SIDE;

    /// The region whose top left cell is (`x`, `y`).
    pub const fn new(x: i32, y: i32, width: i32, height: i32) -> Self {
        Self { x, y, width, height }
    }

    /// Whether `cell` is inside this region.
    #[inline]
    pub fn contains(self, cell: Cell) -> bool {
        let within = |at: i32, start: i32, length: i32| {
            (0..i64::from(length)).contains(&(i64::from(at) - i64::from(start)))
        };
        within(cell.x, self.x, self.width) && within(cell.y, self.y, self.height)
    }

    /// Refuses a region with a negative side, or whose far edge does not fit in 32 bits.
    pub(crate) fn check_shape(self) -> Result<()> {
        if self.width < 0 || self.height < 0 {
            return Err(Error::NegativeSize(self));
        }
        match (self.x.checked_add(self.width), self.y.checked_add(self.height)) {
            (Some(_), Some(_)) => Ok(()),
            _ => Err(Error::RegionOverflows(self)),
        }
    }

    /// Refuses a region that no map can have.
    pub(crate) fn check_limits(self) -> Result<()> {
        self.check_shape()?;
        let cells = self.width as u64 * self.height as u64;
        if cells > Self::MAX_CELLS || (cells > 0 && self.width.max(self.height) > Self::MAX_SIDE) {
            return Err(Error::RegionTooLarge(self));
        }
        Ok(())
    }

    /// The size of the storage behind this region: none at all if either side is 0.
    pub(crate) fn size(self) -> Size {
        match self.width.min(self.height) {
            0 => Size::default(),
            _ => Size { width: self.width, height: self.height },
        }
    }

    #[inline]
    pub(crate) fn to_local(self, cell: Cell) -> Result<LocalCell> {
        if self.contains(cell) {
            Ok(LocalCell::new(cell.x - self.x, cell.y - self.y))
        } else {
            Err(Error::OutsideRegion { cell, region: self })
        }
    }

    #[inline]
    pub(crate) fn cell_at(self, cell: LocalCell) -> Cell {
        Cell::new(self.x + cell.x, self.y + cell.y)
    }

    /// The cell of this region that is closest to `cell`. The region must not be empty.
    pub(crate) fn closest_cell(self, cell: Cell) -> LocalCell {
        let inside =
            |at: i32, start: i32, length: i32| at.saturating_sub(start).clamp(0, length - 1);
        LocalCell::new(inside(cell.x, self.x, self.width), inside(cell.y, self.y, self.height))
    }

    /// The part of `other` inside this region. Ends are worked out in 64 bits, so none overflows.
    pub(crate) fn clip(self, other: Region) -> Window {
        let span = |start: i32, length: i32, own_start: i32, own_length: i32| {
            let first = i64::from(start) - i64::from(own_start);
            let inside = |at: i64| at.clamp(0, i64::from(own_length)) as i32;
            inside(first)..inside(first + i64::from(length))
        };
        let columns = span(other.x, other.width, self.x, self.width);
        let rows = span(other.y, other.height, self.y, self.height);
        if columns.is_empty() || rows.is_empty() {
            return Window::default();
        }
        Window { columns, rows }
    }
}
