//! Cells, regions, directions, cell shapes and positions.

mod direction;
mod lattice;
mod layout;
mod line;
mod place;
mod region;
mod spot;
mod tiling;

pub(crate) use direction::{Direction, Directions};
pub(crate) use lattice::Lattice;
pub use layout::{CellShape, Layout};
pub(crate) use line::Line;
pub use place::Place;
pub(crate) use place::Site;
pub use region::{Cell, Region};
pub(crate) use spot::{Size, Spot, Window, turning_points};
pub use tiling::{TileLayout, TileOffsetAxis, TileShape, Tiling};
