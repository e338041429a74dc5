//! Godot's `AStarGrid2D`, reproduced cell for cell.
//!
//! Several paths often have the same cost. Which one the engine returns depends on every rounding
//! and on every move inside its heap, so even a harmless-looking change here can change a path.
//!
//! ```
//! use fast_grid::compat::AStarGrid;
//! use fast_grid::{Cell, Region};
//!
//! let mut grid = AStarGrid::default();
//! grid.set_region(Region::new(0, 0, 3, 2))?;
//! grid.update()?;
//! grid.cells_mut()?.set_solid(Cell::new(1, 0), true)?;
//! let path = grid.find_path(Cell::new(0, 0), Cell::new(2, 0), false)?;
//! assert_eq!(path, [Cell::new(0, 0), Cell::new(1, 1), Cell::new(2, 0)]);
//! # Ok::<(), fast_grid::Error>(())
//! ```

mod astar_grid;
mod builtin;
mod certified;
mod equal_cost;
mod heuristic;
mod jump_scan;
mod jump_successors;
mod neighbours;
mod open_list;
mod partial;
mod scripted;
mod search;
mod side_scans;
mod successors;
mod version;

pub use astar_grid::{AStarGrid, PointData};
pub use heuristic::Heuristic;
pub use scripted::Overrides;
