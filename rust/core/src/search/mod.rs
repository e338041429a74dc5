//! What searches are made of: a queue, pooled scratch memory and scans along lines.

mod block;
mod blocks;
mod estimate;
mod pages;
mod pool;
mod queue;
mod scan;
mod tiles;
mod wave;

pub(crate) use block::{PITCH, costs_around};
pub(crate) use blocks::Blocks;
pub(crate) use pages::Pages;
pub(crate) use pool::{Lease, Pool, Scratch};
pub(crate) use queue::{Queue, limit_for};
pub(crate) use scan::{LONGEST_BRANCH, Stop, scan_from, scan_within};
pub(crate) use tiles::{Node, RING, RING_SPAN, STRIDES, TileTable};
pub(crate) use wave::{WAVES, Wave};
