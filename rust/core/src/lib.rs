//! Fast pathfinding on 2D grids that change. This is the core of the FastGrid addon for Godot,
//! and it needs no engine. The modules that these docs hide serve the addon's nodes alone, and may
//! change in any release.

#![warn(missing_docs)]

mod bit_tricks;
pub mod compat;
mod derived;
mod envelope;
mod error;
mod events;
mod field;
#[doc(hidden)]
pub mod follow;
mod geometry;
mod grid;
mod import;
mod map;
mod memory;
mod movement;
mod path;
mod query;
mod rules;
pub mod schedule;
mod search;
#[doc(hidden)]
pub mod sketch;
mod walls;
mod world;

pub use derived::Tables;
pub use error::{Error, Result};
pub use events::{Event, EventView, Events, Origin, Route, Valuer, Warming};
pub use field::{Field, FloodKind};
pub use geometry::{
    Cell, CellShape, Layout, Place, Region, TileLayout, TileOffsetAxis, TileShape, Tiling,
};
pub use import::{Legend, Shading, Tile};
pub use map::Map;
pub use movement::DiagonalMode;
pub use path::{LinkTaken, Path, PathStatus};
pub use query::{Search, SearchStatus, Visit};
pub use rules::{Agent, Link, Links};
pub use walls::{Cursor, WallPath, WallStatus, Walls};
pub use world::World;
