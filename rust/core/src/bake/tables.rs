//! The result of baking, and a record of whether it is still valid after edits.

use std::sync::Arc;

use super::block_landmarks::BlockLandmarks;
use super::subgoals::{self, SubgoalGraph, SubgoalLandmarks};
use crate::agent::CostProfile;
use crate::geometry::Window;
use crate::grid::{Grid, parts_by_tile};
use crate::movement::GridGraph;
use crate::runtime::Progress;
use crate::{DiagonalMode, Error, Region, Result};

/// Tables that speed up the searches of one state of a map. A clone is cheap.
#[derive(Clone)]
pub struct Tables(Arc<Baked>);

impl std::fmt::Debug for Tables {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Tables").field("region", &self.0.region).finish_non_exhaustive()
    }
}

struct Baked {
    region: Region,
    grid: Grid,
    mode: DiagonalMode,
    baked_data: BakedData,
    /// The agent whose weights `grid` holds, or `None` if they are the map's own weights.
    profile: Option<Box<CostProfile>>,
}

pub(crate) enum BakedData {
    None,
    Graph(SubgoalGraph),
    Subgoals(SubgoalLandmarks),
    Blocks(BlockLandmarks),
}

impl Tables {
    /// The most cells that a map can have to be baked.
    pub const MAX_CELLS: u64 = crate::base::limits::BAKED_CELLS;
    /// The longest side that a map can have to be baked.
    pub const MAX_SIDE: i32 = crate::base::limits::BAKED_SIDE;

    pub(crate) fn check_limits(region: Region) -> Result<()> {
        let size = region.size();
        match size.area() as u64 > Self::MAX_CELLS || size.width.max(size.height) > Self::MAX_SIDE {
            true => Err(Error::TooLargeToBake(region)),
            false => Ok(()),
        }
    }

    pub(crate) fn build(
        region: Region,
        graph: GridGraph,
        is_square_like: bool,
        profile: Option<&CostProfile>,
        progress: &mut Progress,
    ) -> Result<Self> {
        let baked_data = if !is_square_like {
            BakedData::None
        } else if graph.grid.is_uniform() {
            subgoals::build(graph, progress)?
        } else if graph.grid.weight_range().suits_blocks() {
            BakedData::Blocks(BlockLandmarks::build(graph, progress)?)
        } else {
            BakedData::None
        };
        let profile = profile.cloned().map(Box::new);
        Ok(Self(Arc::new(Baked {
            region,
            grid: graph.grid.clone(),
            mode: graph.mode,
            baked_data,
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

    pub(crate) fn profile(&self) -> Option<&CostProfile> {
        self.0.profile.as_deref()
    }

    pub(crate) fn bytes(&self) -> usize {
        match &self.0.baked_data {
            BakedData::None => 0,
            BakedData::Graph(graph) => graph.bytes(),
            BakedData::Subgoals(landmarks) => landmarks.bytes(),
            BakedData::Blocks(landmarks) => landmarks.bytes(),
        }
    }
}

/// Tables in use, with a count of the cells that are no longer as they were baked.
///
/// While no cell is cheaper than it was, baked costs are lower bounds: landmarks stay valid, and a
/// baked route is still a cheapest one if its own cost is unchanged.
#[derive(Clone)]
pub(crate) struct TablesInUse {
    tables: Tables,
    costlier: isize,
    cheaper: isize,
}

impl TablesInUse {
    /// Returns `None` if the tables were baked for another region.
    pub fn new(tables: Tables, region: Region, grid: &Grid) -> Option<Self> {
        let mut tables = (tables.0.region == region).then(|| Self::exact(tables))?;
        tables.count(grid, &grid.size().window(), 1);
        Some(tables)
    }

    /// Wraps tables for a grid that is known to be the same as the baked one.
    pub fn exact(tables: Tables) -> Self {
        Self { tables, costlier: 0, cheaper: 0 }
    }

    pub fn tables(&self) -> &Tables {
        &self.tables
    }

    /// Updates the counts. Call it with a `sign` of -1 before an edit of `window`, and 1
    /// afterwards.
    pub fn count(&mut self, grid: &Grid, window: &Window, sign: isize) {
        let baked = &self.tables.0.grid;
        for (corner, part) in parts_by_tile(window) {
            if part.area() == 1 || !grid.shares_tile(baked, corner) {
                for cell in part.cells() {
                    let (now, then) = (grid.entry_weight(cell), baked.entry_weight(cell));
                    self.costlier += sign * isize::from(now > then);
                    self.cheaper += sign * isize::from(now < then);
                }
            }
        }
    }

    pub fn is_exact(&self, mode: DiagonalMode) -> bool {
        self.baked_data(mode).is_some() && self.costlier == 0
    }

    /// The baked data, unless the diagonal mode has changed or a cell has become cheaper.
    #[inline]
    pub fn baked_data(&self, mode: DiagonalMode) -> Option<&BakedData> {
        (self.cheaper == 0 && self.tables.0.mode == mode).then_some(&self.tables.0.baked_data)
    }
}
