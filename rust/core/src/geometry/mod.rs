//! Cells, regions, directions, cell shapes and positions.

mod diagonal_cost;
mod direction;
mod lattice;
mod layout;
mod line;
mod local;
mod outward;
mod place;
mod ray;
mod region;
mod tiling;

pub(crate) use diagonal_cost::DiagonalCost;
pub(crate) use direction::{Direction, Directions};
pub(crate) use lattice::Lattice;
pub use layout::{CellShape, Layout};
pub(crate) use line::Line;
pub(crate) use outward::{OutwardScan, scan_outward, scan_rows};
pub(crate) use place::LocalPlace;
pub use place::Place;
pub(crate) use ray::{Axes, CellPoint, Ray, Vector, distance_squared_to_segment};

pub(crate) use crate::base::{Cell, Region};
pub(crate) use local::{LocalCell, Size, Window, turning_points};
pub use tiling::{TileLayout, TileOffsetAxis, TileShape, Tiling};
