//! Places: cells with a floor number.

use std::fmt;

use super::{Cell, LocalCell};

/// A cell on one floor of a [`World`](crate::World). A map alone is floor 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place {
    /// The cell.
    pub cell: Cell,
    /// The number of its floor.
    pub floor: i32,
}

impl Place {
    /// The cell in column `x` and row `y` of a floor.
    pub const fn new(x: i32, y: i32, floor: i32) -> Self {
        Self { cell: Cell::new(x, y), floor }
    }

    /// The key that sorts places by floor, then row, then column.
    #[inline]
    pub(crate) fn order(&self) -> (i32, i32, i32) {
        (self.floor, self.cell.y, self.cell.x)
    }
}

impl From<Cell> for Place {
    #[inline]
    fn from(cell: Cell) -> Self {
        Self { cell, floor: 0 }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {}, {})", self.cell.x, self.cell.y, self.floor)
    }
}

/// A place in local coordinates, which is known to exist.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct LocalPlace {
    pub cell: LocalCell,
    pub floor: usize,
}

impl From<LocalCell> for LocalPlace {
    /// The cell on floor 0.
    #[inline]
    fn from(cell: LocalCell) -> Self {
        Self { cell, floor: 0 }
    }
}

impl LocalPlace {
    /// The place of `cell` on the same floor.
    #[inline]
    pub fn at(self, cell: LocalCell) -> Self {
        Self { cell, ..self }
    }

    #[inline]
    pub fn order(&self) -> (usize, i32, i32) {
        (self.floor, self.cell.y, self.cell.x)
    }
}

impl Ord for LocalPlace {
    #[inline]
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.order().cmp(&other.order())
    }
}

impl PartialOrd for LocalPlace {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}
