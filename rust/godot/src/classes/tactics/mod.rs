//! The members of maps, worlds and fields for sight, ranges, attacks and areas.

mod areas;
mod ranges;
mod sight;

use fast_grid::Map;
use godot::prelude::*;

use crate::support::error::{Error, Result};

pub fn register() {
    areas::register();
    ranges::register();
    sight::register();
}

/// Returns a zero for each cell of a map.
fn byte_for_each_cell(map: &Map) -> Result<PackedByteArray> {
    let (mut bytes, region) = (PackedByteArray::new(), map.region());
    let count = region.width as usize * region.height as usize;
    bytes.resize(count);
    if bytes.len() != count {
        return Err(Error::Core(fast_grid::Error::OutOfMemory));
    }
    bytes.as_mut_slice().fill(0);
    Ok(bytes)
}
