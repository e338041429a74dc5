//! Converts between cells and positions in the world.

use super::{Cell, TileShape, Tiling};
use crate::{Error, Result};

/// How cells are placed in the world. It plays no part in a search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum CellShape {
    /// Rectangles in rows and columns.
    #[default]
    Square,
    /// Diamonds, with x running up to the right and y down to the right.
    IsometricRight,
    /// Diamonds, with x running down to the right and y down to the left.
    IsometricDown,
}

/// Where each cell lies in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layout {
    /// The shape of a cell.
    pub shape: CellShape,
    /// The width and height of a cell.
    pub cell_size: [f32; 2],
    /// Added to every position.
    pub offset: [f32; 2],
    /// The tiling. If its shape is not square, it is used instead of `shape`.
    pub tiling: Tiling,
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            shape: CellShape::Square,
            cell_size: [1.0; 2],
            offset: [0.0; 2],
            tiling: Tiling::default(),
        }
    }
}

impl Layout {
    /// The cell that covers `position`. The position of a square cell is its top left corner, and
    /// the position of any other cell is its centre.
    pub fn cell_at(&self, position: [f32; 2]) -> Result<Cell> {
        let [u, v] = [0, 1].map(|axis| {
            (f64::from(position[axis]) - f64::from(self.offset[axis]))
                / f64::from(self.cell_size[axis])
        });
        let floors = match self.shape {
            _ if self.is_tiled() && u.abs().max(v.abs()) < 1e12 && !(u + v).is_nan() => {
                self.tiling.cell_at([u, v]).map(|part| part as f64)
            }
            CellShape::Square => [u, v],
            CellShape::IsometricRight => [u - v + 0.5, u + v - 0.5],
            CellShape::IsometricDown => [u + v - 0.5, v - u + 0.5],
        }
        .map(f64::floor);
        if !floors.iter().all(|floor| floor.abs() < f64::from(i32::MAX)) {
            return Err(Error::BadPosition(position));
        }
        let mut cell = Cell::new(floors[0] as i32, floors[1] as i32);
        if self.is_square_cell() {
            // A corner that was rounded down to 32 bits still belongs to its own cell.
            let next = self.position_of(Cell::new(cell.x + 1, cell.y + 1));
            cell.x += i32::from(next[0] == position[0]);
            cell.y += i32::from(next[1] == position[1]);
        }
        Ok(cell)
    }

    /// The middle of `cell`.
    pub fn centre_of(&self, cell: Cell) -> [f32; 2] {
        let (position, share) =
            (self.position_of(cell), if self.is_square_cell() { 0.5 } else { 0.0 });
        [0, 1].map(|axis| position[axis] + self.cell_size[axis] * share)
    }

    /// The corners of `cell`. They are computed in whole quarters of a tile, so cells that share a
    /// corner get exactly the same position for it.
    pub fn outline_of(self, cell: Cell) -> impl ExactSizeIterator<Item = [f32; 2]> {
        let corners: &[[i8; 2]] = match self.tiling.shape {
            TileShape::Hexagon => &[[0, -2], [2, -1], [2, 1], [0, 2], [-2, 1], [-2, -1]],
            shape if shape == TileShape::HalfOffsetSquare || self.is_square_cell() => {
                &[[-2, -2], [2, -2], [2, 2], [-2, 2]]
            }
            _ => &[[0, -2], [2, 0], [0, 2], [-2, 0]],
        };
        let centre = Self { cell_size: [4.0; 2], offset: [0.0; 2], ..self }.centre_of(cell);
        corners.iter().map(move |&by| {
            let by = self.tiling.turned(by);
            [0, 1].map(|axis| {
                (centre[axis] + f32::from(by[axis])) / 4.0 * self.cell_size[axis]
                    + self.offset[axis]
            })
        })
    }

    #[inline]
    fn is_tiled(&self) -> bool {
        self.tiling.shape != TileShape::Square
    }

    fn is_square_cell(&self) -> bool {
        self.shape == CellShape::Square && !self.is_tiled()
    }

    /// The position of `cell`, bit for bit as `AStarGrid2D` gives it, or else as a `TileSet` does.
    #[inline]
    pub fn position_of(&self, cell @ Cell { x, y }: Cell) -> [f32; 2] {
        if self.is_tiled() {
            let centre = self.tiling.centre_of(cell);
            return [0, 1]
                .map(|axis| centre[axis] as f32 * self.cell_size[axis] + self.offset[axis]);
        }
        let steps = match self.shape {
            CellShape::Square => [x, y],
            CellShape::IsometricRight => [x.wrapping_add(y), y.wrapping_sub(x)],
            CellShape::IsometricDown => [x.wrapping_sub(y), x.wrapping_add(y)],
        };
        // Any other grouping of these sums rounds differently from the engine's.
        [0, 1].map(|axis| {
            let (steps, size) = (steps[axis] as f32, self.cell_size[axis]);
            let from_origin = match self.shape {
                CellShape::Square => steps * size,
                _ => steps * (size / 2.0) + size / 2.0,
            };
            from_origin + self.offset[axis]
        })
    }
}
