//! What can be worked out again from the grid.

mod areas;
mod block_landmarks;
mod corners;
mod landmarks;
mod memo;
mod outward;
mod progress;
mod tables;

pub(crate) use areas::{Area, AreaCache, Areas};
pub(crate) use block_landmarks::{BlockAim, BlockLandmarks};
pub(crate) use corners::{Branches, CornerAim, CornerLandmarks};
pub(crate) use memo::CellMemo;
pub(crate) use outward::{Closest, scan_outward, scan_rows};
pub(crate) use progress::Progress;
pub use tables::Tables;
pub(crate) use tables::{Fitted, Method};
