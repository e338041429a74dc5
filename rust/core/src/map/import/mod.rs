//! Maps from pictures and from text.

mod picture;
mod text;

pub use picture::Shading;
pub use text::{Legend, Tile};

use crate::{DiagonalMode, Map, Region, Result};

/// A diagonal line of wall is meant to be a wall, so no step may pass between its cells.
fn blank(width: usize, height: usize) -> Result<Map> {
    let [width, height] = [width, height].map(|side| i32::try_from(side).unwrap_or(i32::MAX));
    let mut map = Map::new(Region::new(0, 0, width, height))?;
    map.set_diagonal_mode(DiagonalMode::OnlyIfNoObstacles);
    Ok(map)
}
