//! Tells which cells of a map are neighbours, for any tiling and any wrapping.
//!
//! A *point* is a cell in axial coordinates, where each direction has the same offset everywhere.
//! Squares and diamonds have eight directions. Six-sided cells lack up-left and down-right.

use super::{DiagonalCost, Direction, Directions, LocalCell, Region, Size, TileLayout, Tiling};

#[derive(Clone, Copy)]
pub(crate) struct Lattice {
    /// The tiling in local coordinates, whose odd and even lines may be swapped from the caller's.
    tiling: Tiling,
    pub size: Size,
    pub wraps: [bool; 2],
    /// The offsets from a cell to its neighbours, for even lines and for odd lines.
    pub offsets: [[LocalCell; 8]; 2],
    /// The length of the longest offset.
    pub reach: i32,
    pub directions: Directions,
    /// Six-sided cells have no diagonal steps, so this does not apply to them.
    pub diagonal: DiagonalCost,
}

impl Lattice {
    pub fn new(mut tiling: Tiling, region: Region, wraps: [bool; 2]) -> Self {
        if tiling.staggered_axis().is_some_and(|axis| [region.x, region.y][axis] & 1 != 0) {
            tiling.layout =
                [TileLayout::StackedOffset, TileLayout::Stacked][tiling.phase() as usize];
        }
        let directions = Directions(if tiling.has_six_sides() { 0b1010_1111 } else { u8::MAX });
        let mut lattice = Self {
            tiling,
            size: region.size(),
            wraps,
            offsets: [[LocalCell::default(); 8]; 2],
            reach: 1,
            directions,
            diagonal: DiagonalCost::SQRT_2,
        };
        for direction in directions {
            for (parity, offset) in lattice.offsets_to(direction.offset()).into_iter().enumerate() {
                lattice.offsets[parity][direction.index()] = offset;
                lattice.reach = lattice.reach.max(offset.longest());
            }
        }
        lattice
    }

    #[inline]
    pub fn tiling(&self) -> Tiling {
        self.tiling
    }

    #[inline]
    pub fn is_hex(&self) -> bool {
        self.directions.0 != u8::MAX
    }

    #[inline]
    pub fn parity(&self, cell: LocalCell) -> usize {
        self.tiling.staggered_axis().map_or(0, |axis| [cell.x, cell.y][axis] as usize & 1)
    }

    #[inline]
    pub fn point(&self, cell: LocalCell) -> LocalCell {
        if self.tiling.is_square_like() {
            return cell;
        }
        let [along, line] = self.tiling.doubled([cell.x, cell.y]);
        let (along, line) = ((along - self.tiling.phase()) as i32, line as i32);
        match self.is_hex() {
            true => LocalCell::new((along - line) >> 1, line),
            false => LocalCell::new((along + line) >> 1, (line - along) >> 1),
        }
    }

    /// Converts a point back to a cell, which may be outside the map.
    #[inline]
    pub fn cell_of(&self, point: LocalCell) -> LocalCell {
        if self.tiling.is_square_like() {
            return point;
        }
        let [x, y] = [point.x, point.y].map(i64::from);
        let [along, line] = if self.is_hex() { [2 * x + y, y] } else { [x - y, x + y] };
        let [x, y] = self.tiling.cell_of([along + self.tiling.phase(), line]);
        LocalCell::new(x as i32, y as i32)
    }

    /// Converts an offset between points to an offset between cells, for even lines and for odd
    /// lines.
    pub fn offsets_to(&self, offset: LocalCell) -> [LocalCell; 2] {
        [0, 1]
            .map(|at| LocalCell::new(at, at))
            .map(|from| self.cell_of(self.point(from) + offset) - from)
    }

    /// Wraps `cell` onto the map. Returns `None` if it lies beyond an edge that does not wrap.
    #[inline]
    pub fn on_map(&self, cell: LocalCell) -> Option<LocalCell> {
        if self.size.contains(cell) {
            return Some(cell);
        }
        Some(LocalCell::new(self.wrapped(0, cell.x)?, self.wrapped(1, cell.y)?))
    }

    #[inline]
    pub fn wrapped(&self, axis: usize, at: i32) -> Option<i32> {
        let length = [self.size.width, self.size.height][axis];
        match (0..length).contains(&at) {
            true => Some(at),
            false => at.checked_rem_euclid(length).filter(|_| self.wraps[axis]),
        }
    }

    /// The cell that a step would reach if the map had no edges.
    #[inline]
    pub fn beside(&self, cell: LocalCell, direction: Direction) -> LocalCell {
        cell + self.offsets[self.parity(cell)][direction.index()]
    }

    #[inline]
    pub fn neighbour(&self, cell: LocalCell, direction: Direction) -> Option<LocalCell> {
        self.on_map(self.beside(cell, direction))
    }

    /// The cell of the map at an axial `offset` from `cell`.
    pub fn shifted(&self, cell: LocalCell, offset: LocalCell) -> Option<LocalCell> {
        self.on_map(self.cell_of(self.point(cell) + offset))
    }

    /// The directions that lead from one cell to another. A narrow map that wraps can have several.
    pub fn directions_to(&self, from: LocalCell, to: LocalCell) -> impl Iterator<Item = Direction> {
        self.directions.filter(move |&direction| self.neighbour(from, direction) == Some(to))
    }

    /// Whether a step in this direction crosses a corner of the cell rather than a side.
    #[inline]
    pub fn is_diagonal(&self, direction: Direction) -> bool {
        direction.is_diagonal() && !self.is_hex()
    }

    /// The length of a step in each direction.
    #[inline(always)]
    pub fn lengths(&self) -> [f64; 8] {
        let diagonal = if self.is_hex() { 1.0 } else { self.diagonal.rounded() };
        [1.0, 1.0, 1.0, 1.0, diagonal, diagonal, diagonal, diagonal]
    }

    /// See [`DiagonalCost::step_cost`].
    #[inline(always)]
    pub fn step_cost(&self, weight: impl Into<f64>, direction: Direction) -> f64 {
        self.diagonal.step_cost(weight, self.is_diagonal(direction))
    }

    /// See [`DiagonalCost::reported_cost`].
    #[inline(always)]
    pub fn reported_cost(&self, weight: impl Into<f64>, direction: Direction) -> f64 {
        self.diagonal.reported_cost(weight, self.is_diagonal(direction))
    }

    /// The directions that cross a side of the cell.
    pub fn sides(&self) -> Directions {
        if self.is_hex() { self.directions } else { Directions(0b1111) }
    }

    /// The turn between two directions, in right angles.
    pub fn turn(&self, from: Direction, to: Direction) -> f64 {
        let (bearings, full): ([u8; 8], u8) = if self.is_hex() {
            ([0, 2, 3, 5, 0, 1, 0, 4], 6)
        } else {
            ([0, 2, 4, 6, 7, 1, 3, 5], 8)
        };
        let apart = bearings[from.index()].abs_diff(bearings[to.index()]);
        f64::from(4 * apart.min(full - apart)) / f64::from(full)
    }
}
