//! Maps from pictures and from text.

mod picture;
mod text;

pub use picture::Shading;
pub use text::{Legend, Tile};

use crate::{DiagonalMode, Map, Region, Result};

/// An open map in which no step can pass through a diagonal line of solid cells.
fn blank(width: usize, height: usize) -> Result<Map> {
    let [width, height] = [width, height].map(|side| i32::try_from(side).unwrap_or(i32::MAX));
    let mut map = Map::new(Region::new(0, 0, width, height))?;
    map.set_diagonal_mode(DiagonalMode::OnlyIfNoObstacles);
    Ok(map)
}
