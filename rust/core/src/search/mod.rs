//! What searches are made of: pooled scratch memory and scans along lines.

mod pool;
mod scan;
mod tiles;

pub(crate) use pool::{Pool, Scratch};
pub(crate) use scan::{Forced, scan};
pub(crate) use tiles::{Node, TileTable};
