//! Members that several classes share, each written once.

pub mod baking;
pub mod data;
pub mod floods;
pub mod links;
pub mod map_baking;
pub mod map_or_world;
pub mod queries;
pub mod task;
pub mod turns;
