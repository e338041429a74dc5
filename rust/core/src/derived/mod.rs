//! What can be worked out again from the grid.

mod areas;
mod memo;
mod outward;

pub(crate) use areas::{Area, AreaCache, Areas};
pub(crate) use memo::CellMemo;
pub(crate) use outward::{Closest, scan_outward};
