//! The tile shapes and layouts of a `TileSet`.
//!
//! Tiles that are not square lie in lines, and each line is shifted by half a tile from the last. A
//! tile's *doubled coordinates* are its distance along its line in half tiles, and the number of
//! its line. Layouts differ only in how they convert cells to doubled coordinates.

use super::Cell;

/// The shape of a tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TileShape {
    /// Four sides and four corners. The layout and the offset axis play no part.
    #[default]
    Square,
    /// A diamond, with four sides and four corners.
    Isometric,
    /// A brick, with six neighbours.
    HalfOffsetSquare,
    /// Six sides.
    Hexagon,
}

/// How tiles are numbered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TileLayout {
    /// Rows and columns, with each odd line shifted.
    #[default]
    Stacked,
    /// Rows and columns, with each even line shifted.
    StackedOffset,
    /// x runs right, and y down to the right.
    StairsRight,
    /// x runs down to the right, and y down.
    StairsDown,
    /// x runs up to the right, and y down to the right.
    DiamondRight,
    /// x runs down to the right, and y down to the left.
    DiamondDown,
}

/// The direction of the lines of tiles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TileOffsetAxis {
    /// Rows are shifted sideways.
    #[default]
    Horizontal,
    /// Columns are shifted down.
    Vertical,
}

/// Which cells are neighbours and where they lie, as in a `TileSet` with the same settings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tiling {
    /// The shape of a tile.
    pub shape: TileShape,
    /// How tiles are numbered.
    pub layout: TileLayout,
    /// The direction of the lines.
    pub offset_axis: TileOffsetAxis,
}

impl Tiling {
    pub(crate) fn has_six_sides(self) -> bool {
        matches!(self.shape, TileShape::HalfOffsetSquare | TileShape::Hexagon)
    }

    /// Whether cells have the neighbours that squares have.
    #[inline]
    pub(crate) fn is_square_like(self) -> bool {
        self.shape == TileShape::Square
            || (self.shape == TileShape::Isometric
                && matches!(self.layout, TileLayout::DiamondRight | TileLayout::DiamondDown))
    }

    /// The axis along which the offsets of neighbours alternate, if they do.
    #[inline]
    pub(crate) fn staggered_axis(self) -> Option<usize> {
        let is_stacked = matches!(self.layout, TileLayout::Stacked | TileLayout::StackedOffset);
        (is_stacked && self.shape != TileShape::Square)
            .then_some(usize::from(self.offset_axis == TileOffsetAxis::Horizontal))
    }

    /// Returns 1 if the doubled coordinates of every tile have an odd sum, and 0 otherwise.
    #[inline]
    pub(super) fn phase(self) -> i64 {
        (self.layout == TileLayout::StackedOffset).into()
    }

    /// Swaps x and y if the lines are columns, so that the first value runs along the lines.
    #[inline]
    pub(crate) fn turned<T>(self, [x, y]: [T; 2]) -> [T; 2] {
        if self.offset_axis == TileOffsetAxis::Horizontal { [x, y] } else { [y, x] }
    }

    /// The equivalent layout whose lines are rows.
    #[inline]
    fn layout_as_rows(self) -> TileLayout {
        use TileLayout::{DiamondDown, DiamondRight, StairsDown, StairsRight};
        match self.layout {
            StairsRight => self.turned([StairsRight, StairsDown])[0],
            StairsDown => self.turned([StairsRight, StairsDown])[1],
            DiamondRight => self.turned([DiamondRight, DiamondDown])[0],
            DiamondDown => self.turned([DiamondRight, DiamondDown])[1],
            stacked => stacked,
        }
    }

    #[inline]
    pub(super) fn doubled(self, cell: [i32; 2]) -> [i64; 2] {
        let [a, b] = self.turned(cell.map(i64::from));
        match self.layout_as_rows() {
            TileLayout::Stacked | TileLayout::StackedOffset => {
                [2 * a + ((b + self.phase()) & 1), b]
            }
            TileLayout::StairsRight => [2 * a + b, b],
            TileLayout::StairsDown => [a, 2 * b + a],
            TileLayout::DiamondRight => [a + b, b - a],
            TileLayout::DiamondDown => [a - b, a + b],
        }
    }

    #[inline]
    pub(super) fn cell_of(self, [along, line]: [i64; 2]) -> [i64; 2] {
        self.turned(match self.layout_as_rows() {
            TileLayout::Stacked | TileLayout::StackedOffset => [along >> 1, line],
            TileLayout::StairsRight => [(along - line) >> 1, line],
            TileLayout::StairsDown => [along, (line - along) >> 1],
            TileLayout::DiamondRight => [(along - line) >> 1, (along + line) >> 1],
            TileLayout::DiamondDown => [(along + line) >> 1, (line - along) >> 1],
        })
    }

    /// The distance from one line to the next, in tiles.
    fn pitch(self) -> f64 {
        match self.shape {
            TileShape::Isometric => 0.5,
            TileShape::Hexagon => 0.75,
            _ => 1.0,
        }
    }

    /// The centre of a tile that is not square, measured in tiles.
    pub(super) fn centre_of(self, cell: Cell) -> [f64; 2] {
        let [along, line] = self.doubled([cell.x, cell.y]).map(|part| part as f64);
        self.turned([along / 2.0 + 0.5, line * self.pitch() + 0.5])
    }

    /// The cell at a position that is measured in tiles. The position must fit easily in 64 bits.
    pub(super) fn cell_at(self, position: [f64; 2]) -> [i64; 2] {
        let [along, across] = self.turned(position.map(|part| part - 0.5));
        let (along, line) = (along * 2.0, across / self.pitch());
        let nearest_in = |line: i64| {
            let shift = (line + self.phase()) & 1;
            [2 * ((along - shift as f64) / 2.0 + 0.5).floor() as i64 + shift, line]
        };
        let gap = |[u, v]: [i64; 2]| {
            let (u, v) = (along - u as f64, line - v as f64);
            match self.shape {
                TileShape::Hexagon => u * u + 3.0 * v * v,
                TileShape::Isometric => u * u + v * v,
                _ => v.abs(),
            }
        };
        let [before, after] = [0, 1].map(|next| nearest_in(line.floor() as i64 + next));
        self.cell_of(if gap(before) < gap(after) { before } else { after })
    }

    /// An exact value proportional to the squared distance between two cells, if tiles are regular.
    #[inline]
    pub(crate) fn distance_squared(self, a: Cell, b: Cell) -> u128 {
        if self.is_square_like() {
            return a.distance_squared(b);
        }
        let [a, b] = [a, b].map(|cell| self.doubled([cell.x, cell.y]));
        let square = |axis: usize| u128::from(a[axis].abs_diff(b[axis])).pow(2);
        square(0) + square(1) * if self.has_six_sides() { 3 } else { 1 }
    }

    /// A lower bound on [`distance_squared`](Self::distance_squared), which never falls as the cells
    /// move apart along either axis.
    #[inline]
    pub(crate) fn least_distance_squared(self, a: Cell, b: Cell) -> u128 {
        if self.staggered_axis().is_some() {
            let [along, lines] =
                self.turned([a.x.abs_diff(b.x), a.y.abs_diff(b.y)]).map(u128::from);
            // A shifted line can bring two cells half a tile closer.
            let halves = (2 * along).saturating_sub(1);
            return halves * halves + lines * lines * if self.has_six_sides() { 3 } else { 1 };
        }
        match a.distance_squared(b) {
            square if self.is_square_like() => square,
            square if self.has_six_sides() && self.layout_as_rows() != TileLayout::StairsDown => {
                square * 2
            }
            square => square / 4 * 3,
        }
    }
}
