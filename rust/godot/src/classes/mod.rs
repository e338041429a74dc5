//! The Godot classes, one folder for each. A class converts its arguments, locks its state, calls
//! the core and converts the result. `common` holds the members that several classes share.

mod agent;
mod astar_grid;
mod common;
mod crowd;
mod cursor;
mod debug_view;
mod events;
mod field;
mod follower;
mod follower_3d;
mod map;
mod obstacle;
mod path;
mod route;
mod scheduler;
mod search;
mod tactics;
mod tile_sync;
mod traffic;
mod walls;
mod world;

pub use follower::TICKER;

/// Registers the methods, properties and enums of every class.
pub fn register() {
    agent::register();
    astar_grid::register();
    events::register();
    route::register();
    field::register();
    map::register();
    path::register();
    scheduler::register();
    search::register();
    walls::register();
    cursor::register();
    world::register();
    tile_sync::register();
    obstacle::register();
    tactics::register();
    follower::register();
    follower_3d::register();
    crowd::register();
    traffic::register();
    debug_view::register();
}
