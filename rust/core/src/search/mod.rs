//! What searches are made of: a queue, pooled scratch memory and scans along lines.

mod block;
mod blocks;
mod estimate;
mod pages;
mod pool;
mod queue;
mod scan;
mod sites;
mod tiles;
mod wave;

pub(crate) use block::{
    Costs as BlockCosts, PITCH, SIDE, block_counts, costs_around, load_weights, settle_either_way,
};
pub(crate) use blocks::Blocks;
pub(crate) use estimate::Estimate;
pub(crate) use pages::Pages;
pub(crate) use pool::{Lease, Pool, Scratch};
pub(crate) use queue::{Queue, limit_for};
pub(crate) use scan::{LONGEST_BRANCH, Stop, scan_from, scan_within};
pub(crate) use sites::SiteTable;
pub(crate) use tiles::{Node, RING, RING_SPAN, STRIDES, TileTable};
pub(crate) use wave::{WAVES, Wave};
