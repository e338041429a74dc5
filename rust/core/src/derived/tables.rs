//! What baking builds, and how far it still holds after edits.

use std::sync::Arc;

use super::block_landmarks::BlockLandmarks;
use super::corners::{self, CornerGraph, CornerLandmarks};
use super::progress::Progress;
use crate::geometry::Window;
use crate::grid::{Grid, parts_by_tile};
use crate::map::State;
use crate::rules::Profile;
use crate::{DiagonalMode, Error, Region, Result};

/// Tables that speed up the searches of one state of a map. A clone is cheap.
#[derive(Clone)]
pub struct Tables(Arc<Baked>);

struct Baked {
    region: Region,
    grid: Grid,
    mode: DiagonalMode,
    method: Method,
    /// The agent whose prices `grid` holds, unless it is the map's own.
    profile: Option<Box<Profile>>,
}

pub(crate) enum Method {
    None,
    Graph(CornerGraph),
    Corners(CornerLandmarks),
    Blocks(BlockLandmarks),
}

impl Tables {
    /// The most cells that a map can have to be baked.
    pub const MAX_CELLS: u64 = 1 << 26;
    /// The longest side that a map can have to be baked.
    pub const MAX_SIDE: i32 = corners::MOST_SIDE;

    pub(crate) fn check_limits(region: Region) -> Result<()> {
        let size = region.size();
        match size.cells() as u64 > Self::MAX_CELLS || size.width.max(size.height) > Self::MAX_SIDE
        {
            true => Err(Error::TooLargeToBake(region)),
            false => Ok(()),
        }
    }

    pub(crate) fn build(
        state: &State,
        profile: Option<&Profile>,
        progress: &mut Progress,
    ) -> Result<Self> {
        let (region, ground) = (state.region, state.ground());
        let method = if !state.is_square_like() {
            Method::None
        } else if ground.grid.is_uniform() {
            corners::build(ground, progress)?
        } else if ground.grid.spread().suits_blocks() {
            Method::Blocks(BlockLandmarks::build(ground, progress)?)
        } else {
            Method::None
        };
        let profile = profile.cloned().map(Box::new);
        Ok(Self(Arc::new(Baked {
            region,
            grid: ground.grid.clone(),
            mode: ground.mode,
            method,
            profile,
        })))
    }

    pub(crate) fn address(&self) -> *const () {
        Arc::as_ptr(&self.0).cast()
    }

    pub(crate) fn region(&self) -> Region {
        self.0.region
    }

    /// The cells as they were baked.
    pub(crate) fn grid(&self) -> &Grid {
        &self.0.grid
    }

    pub(crate) fn profile(&self) -> Option<&Profile> {
        self.0.profile.as_deref()
    }

    pub(crate) fn bytes(&self) -> usize {
        match &self.0.method {
            Method::None => 0,
            Method::Graph(graph) => graph.bytes(),
            Method::Corners(landmarks) => landmarks.bytes(),
            Method::Blocks(landmarks) => landmarks.bytes(),
        }
    }
}

/// Tables in use, with a count of the cells that are no longer as they were baked.
///
/// While no cell is cheaper than it was, baked costs are lower bounds: landmarks stay valid, and a
/// baked route is still a cheapest one if its own cost is unchanged.
#[derive(Clone)]
pub(crate) struct Fitted {
    tables: Tables,
    dearer: isize,
    cheaper: isize,
}

impl Fitted {
    /// `None` if the tables are for another region.
    pub fn new(tables: Tables, region: Region, grid: &Grid) -> Option<Self> {
        let mut fitted = (tables.0.region == region).then(|| Self::exact(tables))?;
        fitted.count(grid, &grid.size().window(), 1);
        Some(fitted)
    }

    /// For the very cells that were baked.
    pub fn exact(tables: Tables) -> Self {
        Self { tables, dearer: 0, cheaper: 0 }
    }

    pub fn tables(&self) -> &Tables {
        &self.tables
    }

    /// To be called with -1 before an edit of `window`, and with 1 after it.
    pub fn count(&mut self, grid: &Grid, window: &Window, sign: isize) {
        let baked = &self.tables.0.grid;
        for (corner, part) in parts_by_tile(window) {
            if part.cells() == 1 || !grid.shares_tile(baked, corner) {
                for spot in part.spots() {
                    let (now, then) = (grid.price(spot), baked.price(spot));
                    self.dearer += sign * isize::from(now > then);
                    self.cheaper += sign * isize::from(now < then);
                }
            }
        }
    }

    pub fn is_exact(&self, mode: DiagonalMode) -> bool {
        self.method(mode).is_some() && self.dearer == 0
    }

    /// The tables, unless the map has become cheaper than they know.
    #[inline]
    pub fn method(&self, mode: DiagonalMode) -> Option<&Method> {
        (self.cheaper == 0 && self.tables.0.mode == mode).then_some(&self.tables.0.method)
    }
}
