use std::fmt;

use super::{Size, Spot, Window};
use crate::{Error, Result};

/// A cell in the caller's coordinates: x grows to the right, y downwards, and both may be negative.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell {
    /// The column.
    pub x: i32,
    /// The row.
    pub y: i32,
}

impl Cell {
    /// The cell in column `x` and row `y`.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The square of the distance, which is exact for any two cells.
    #[inline]
    pub(crate) fn remoteness(self, other: Self) -> u128 {
        let square = |a: i32, b: i32| u128::from(u64::from(a.abs_diff(b)).pow(2));
        square(self.x, other.x) + square(self.y, other.y)
    }

    /// The first of those that are closest to this one.
    pub(crate) fn closest_of(self, cells: &[Self]) -> Self {
        cells.iter().copied().min_by_key(|&cell| self.remoteness(cell)).unwrap_or(self)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

/// A rectangle of cells. Its far edges are not part of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Region {
    /// The leftmost column.
    pub x: i32,
    /// The top row.
    pub y: i32,
    /// The number of columns.
    pub width: i32,
    /// The number of rows.
    pub height: i32,
}

impl Region {
    /// The most cells that a map can have.
    pub const MAX_CELLS: u64 = 1 << 28;
    /// The longest side that a map can have.
    pub const MAX_SIDE: i32 = 1 << 20;

    /// The region whose top left cell is (`x`, `y`).
    pub const fn new(x: i32, y: i32, width: i32, height: i32) -> Self {
        Self { x, y, width, height }
    }

    /// Whether `cell` is one of this region's.
    #[inline]
    pub fn contains(self, cell: Cell) -> bool {
        let within = |at: i32, start: i32, length: i32| {
            (0..i64::from(length)).contains(&(i64::from(at) - i64::from(start)))
        };
        within(cell.x, self.x, self.width) && within(cell.y, self.y, self.height)
    }

    /// Refuses a region that is no rectangle of 32-bit cells.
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
    pub(crate) fn spot_of(self, cell: Cell) -> Result<Spot> {
        if self.contains(cell) {
            Ok(Spot::new(cell.x - self.x, cell.y - self.y))
        } else {
            Err(Error::OutsideRegion { cell, region: self })
        }
    }

    #[inline]
    pub(crate) fn cell_at(self, spot: Spot) -> Cell {
        Cell::new(self.x + spot.x, self.y + spot.y)
    }

    /// The spot of a region with cells that is closest to any cell.
    pub(crate) fn closest_spot(self, cell: Cell) -> Spot {
        let inside =
            |at: i32, start: i32, length: i32| at.saturating_sub(start).clamp(0, length - 1);
        Spot::new(inside(cell.x, self.x, self.width), inside(cell.y, self.y, self.height))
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

impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[P: ({}, {}), S: ({}, {})]", self.x, self.y, self.width, self.height)
    }
}
