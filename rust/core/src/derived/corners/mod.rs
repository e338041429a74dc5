//! Tables over the corners of obstacles, for maps whose weights are all 1.
//!
//! A cheapest path can always be made to bend at corners only, so corners with nothing but open
//! ground between them are joined into a graph. Where that graph is sparse, as in rooms and mazes,
//! it is contracted and searched. In open country each corner sees dozens of others, and contracting
//! only adds edges; there the graph gives landmarks to jump point search, and is then dropped.

mod branches;
mod contract;
mod guide;
mod hierarchy;
mod route;
mod sweep;

pub(crate) use branches::Branches;
pub(crate) use guide::{CornerAim, CornerLandmarks};
pub(super) use hierarchy::CornerGraph;

use super::landmarks::Landmarks;
use super::progress::Progress;
use super::tables::Method;
use crate::geometry::Spot;
use crate::movement::Ground;
use crate::{DiagonalMode, Result, memory};
use contract::Shortcut;
use sweep::Corners;

/// Whole lengths for the two kinds of step. Their ratio is within 1 part in 10⁸ of √2.
const STRAIGHT: u32 = 5741;
const DIAGONAL: u32 = 8119;

/// The longest side across which a length fits in 32 bits.
pub(super) const MOST_SIDE: i32 = 1 << 18;

const LANDMARKS: usize = 24;
type Table = Landmarks<LANDMARKS>;

#[inline(always)]
fn length(mode: DiagonalMode, offset: Spot) -> u32 {
    let (dx, dy) = (offset.x.unsigned_abs(), offset.y.unsigned_abs());
    let extra = if mode == DiagonalMode::Never { STRAIGHT } else { DIAGONAL - STRAIGHT };
    dx.max(dy) * STRAIGHT + dx.min(dy) * extra
}

pub(super) fn build(ground: Ground, progress: &mut Progress) -> Result<Method> {
    progress.begin_stage(0.0..0.15);
    let corners = Corners::find(ground, progress)?;
    let (mut lists, mut found, mut edges) = (Vec::new(), Vec::new(), 0);
    lists.try_reserve_exact(corners.count())?;
    for spot in corners.spots() {
        corners
            .sweep(spot, |to, offset| found.push(Shortcut::plain(to, length(ground.mode, offset))));
        edges += found.len();
        lists.push(memory::collect(found.drain(..))?);
        progress.report(lists.len(), corners.count())?;
    }
    // The second test keeps the graph within 32 bytes a cell.
    let is_sparse = edges <= 8 * lists.len() && 3 * edges <= 4 * ground.grid.size().cells();
    Ok(match is_sparse {
        true => Method::Graph(CornerGraph::build(corners, lists, progress)?),
        false => Method::Corners(CornerLandmarks::build(corners, lists, progress)?),
    })
}
