//! Cells, regions, directions, cell shapes and positions.

mod direction;
mod layout;
mod region;
mod spot;

pub(crate) use direction::{Direction, Directions};
pub use layout::{CellShape, Layout};
pub use region::{Cell, Region};
pub(crate) use spot::{Size, Spot, Window, turning_points};
