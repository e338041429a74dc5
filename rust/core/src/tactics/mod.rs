//! The queries of turn-based games: sight, distances and ranges, attack ranges, areas and rooms.

mod areas;
mod attack;
mod cell_set;
mod distance;
mod shadowcast;
mod sight;
mod stencil;
mod strips;

pub use areas::Areas;

use crate::{Error, Result};

/// The most cells that one call lists.
const MAX_LISTED: u64 = 1 << 24;

fn check_distance(distance: f64) -> Result<()> {
    if distance >= 0.0 { Ok(()) } else { Err(Error::BadDistance(distance)) }
}
