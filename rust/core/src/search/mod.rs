//! What searches are made of: pooled scratch memory and scans along lines.

mod pool;
mod scan;
mod tiles;

pub(crate) use pool::{Pool, Scratch};
pub(crate) use scan::{Stop, scan_from};
pub(crate) use tiles::{Node, RING, RING_SPAN, STRIDES, TileTable};
