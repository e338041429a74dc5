//! Cells, sizes and rectangles in local coordinates, which start at (0, 0).

use std::ops::{Add, Mul, Range, Sub};

/// A cell counted from the region's top left corner, or the offset between two cells.
///
/// A caller's `Cell` is checked against the region once, when it becomes a `LocalCell`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bytemuck::Zeroable)]
pub(crate) struct LocalCell {
    pub x: i32,
    pub y: i32,
}

impl LocalCell {
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The larger of the distances along x and y (the Chebyshev length).
    pub fn longest(self) -> i32 {
        self.x.abs().max(self.y.abs())
    }

    pub fn window(self) -> Window {
        Window { columns: self.x..self.x + 1, rows: self.y..self.y + 1 }
    }

    /// Whether this offset moves along both axes.
    #[inline]
    pub fn is_diagonal(self) -> bool {
        self.x != 0 && self.y != 0
    }

    /// The single step in the direction of this offset.
    pub fn signum(self) -> Self {
        Self::new(self.x.signum(), self.y.signum())
    }
}

impl Add for LocalCell {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for LocalCell {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<i32> for LocalCell {
    type Output = Self;

    fn mul(self, factor: i32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// The ends of a path and the cells at which it changes direction.
pub(crate) fn turning_points(path: &[LocalCell]) -> Vec<LocalCell> {
    let turns_at = |at: usize| {
        at == 0
            || at + 1 == path.len()
            || (path[at] - path[at - 1]).signum() != (path[at + 1] - path[at]).signum()
    };
    (0..path.len()).filter(|&at| turns_at(at)).map(|at| path[at]).collect()
}

/// The extent of a grid's storage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Size {
    pub width: i32,
    pub height: i32,
}

impl Size {
    pub fn contains(self, cell: LocalCell) -> bool {
        (0..self.width).contains(&cell.x) && (0..self.height).contains(&cell.y)
    }

    pub fn window(self) -> Window {
        Window { columns: 0..self.width, rows: 0..self.height }
    }

    pub fn area(self) -> usize {
        self.width as usize * self.height as usize
    }

    /// How many squares of `side` cells are needed to cover this size, across and down.
    pub fn in_squares(self, side: usize) -> (usize, usize) {
        ((self.width as usize).div_ceil(side), (self.height as usize).div_ceil(side))
    }
}

/// A rectangle of cells in local coordinates.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Window {
    pub columns: Range<i32>,
    pub rows: Range<i32>,
}

impl Window {
    #[inline]
    pub fn contains(&self, cell: LocalCell) -> bool {
        self.columns.contains(&cell.x) && self.rows.contains(&cell.y)
    }

    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        let meet = |a: &Range<i32>, b: &Range<i32>| a.start < b.end && b.start < a.end;
        meet(&self.columns, &other.columns) && meet(&self.rows, &other.rows)
    }

    /// Grows this window to contain `other`.
    #[inline]
    pub fn include(&mut self, other: &Self) {
        let both = |a: &Range<i32>, b: &Range<i32>| a.start.min(b.start)..a.end.max(b.end);
        *self = Self {
            columns: both(&self.columns, &other.columns),
            rows: both(&self.rows, &other.rows),
        };
    }

    /// The top left cell.
    #[inline]
    pub fn corner(&self) -> LocalCell {
        LocalCell::new(self.columns.start, self.rows.start)
    }

    pub fn middle_and_corners(&self) -> (LocalCell, [LocalCell; 4]) {
        let (first, last) =
            (self.corner(), LocalCell::new(self.columns.end - 1, self.rows.end - 1));
        let middle = LocalCell::new(first.x.midpoint(last.x), first.y.midpoint(last.y));
        (middle, [first, LocalCell::new(last.x, first.y), LocalCell::new(first.x, last.y), last])
    }

    /// This window with a margin on each side. The result may reach outside the grid.
    pub fn grown(&self, margin: i32) -> Self {
        let grown = |span: &Range<i32>| span.start - margin..span.end + margin;
        Self { columns: grown(&self.columns), rows: grown(&self.rows) }
    }

    pub fn area(&self) -> usize {
        self.columns.len() * self.rows.len()
    }

    /// The cells, row by row from the top left.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = LocalCell> + use<> {
        let (columns, mut next) = (self.columns.clone(), self.corner());
        (0..self.area()).map(move |_| {
            let cell = next;
            next.x += 1;
            if next.x == columns.end {
                next = LocalCell::new(columns.start, next.y + 1);
            }
            cell
        })
    }
}
