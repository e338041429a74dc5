//! The working memory of searches: the priority queue with its best-first loop, tables that number
//! the cells that a search touches, and the pool that keeps them between searches.

mod pages;
mod places;
mod pool;
mod queue;
mod tiles;

pub(crate) use pages::Pages;
pub(crate) use places::PlaceTable;
pub(crate) use pool::{Lease, Scratch};
pub(crate) use queue::{BestFirst, Queue, limit_for, spent_at};
pub(crate) use tiles::{Node, RING, RING_SPAN, STRIDES, TileTable};
