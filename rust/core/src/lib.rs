//! Fast pathfinding on 2D grids that change. This is the core of the FastGrid addon for Godot, and
//! it needs no engine. The modules that these docs hide are only for the addon's nodes, and may
//! change in any release.
//!
//! ```
//! use fast_grid::{Agent, Cell, Map, Region};
//!
//! let mut map = Map::new(Region::new(0, 0, 8, 8))?;
//! map.set_weight(Cell::new(3, 0), 1.5)?;
//! let path = map.find_path(Cell::new(0, 0), Cell::new(7, 0), &Agent::default());
//! assert_eq!(path.cost(), 7.5);
//! # Ok::<(), fast_grid::Error>(())
//! ```

#![warn(missing_docs, missing_debug_implementations)]

// The modules form layers, with no cycle. `tests/layers.rs` lists them in order and checks that.

mod agent;
mod bake;
mod base;
pub mod compat;
mod components;
mod costs;
#[doc(hidden)]
pub mod crowd;
#[doc(hidden)]
pub mod debug_info;
mod events;
mod field;
#[doc(hidden)]
#[expect(missing_debug_implementations, reason = "only the binding uses these types")]
pub mod follow;
mod geometry;
mod graph;
mod grid;
mod kernel;
mod map;
mod movement;
mod path;
mod plain_grid;
mod query;
mod runtime;
pub mod schedule;
mod scratch;
mod tactics;
#[doc(hidden)]
pub mod traffic;
mod walls;

pub use agent::Agent;
pub use bake::Tables;
pub use base::{Cell, Error, Region, Result};
#[doc(hidden)]
pub use debug_info as sketch;
pub use events::{Event, EventView, Events, Origin, Route, Valuer, Warming};
pub use field::{Field, FloodKind};
pub use geometry::{CellShape, Layout, Place, TileLayout, TileOffsetAxis, TileShape, Tiling};
pub use grid::{Link, Links};
pub use map::{Legend, Map, Shading, SideView, Tile, World};
pub use movement::DiagonalMode;
pub use path::{LinkTaken, Path, PathStatus};
pub use query::{Search, SearchStatus, Visit};
pub use tactics::Areas;
pub use walls::{Cursor, WallBake, WallPath, WallStatus, Walls};
