//! The result of baking, and a record of whether it is still valid after edits.

use std::sync::Arc;

use super::block_landmarks::BlockLandmarks;
use super::cell_graph::{CellGraph, TurningGraph};
use super::landmarks::{LANDMARKS, LandmarkGraph, Landmarks};
use super::shortcuts::{ShortcutCache, has_few_cheap_cells};
use super::subgoals::{self, SubgoalGraph, SubgoalLandmarks};
use crate::agent::{CostProfile, MoveRules};
use crate::geometry::{Directions, Lattice, LocalCell, Window};
use crate::grid::{Grid, Plane, Weights, parts_by_tile};
use crate::movement::GridGraph;
use crate::runtime::Progress;
use crate::{DiagonalMode, Error, Region, Result};

/// Landmarks for single cells take 48 bytes a cell, so larger maps get none.
const MAX_LANDMARK_CELLS: usize = 1 << 22;

/// Tables that speed up the searches of one state of a map. A clone is cheap.
#[derive(Clone)]
pub struct Tables(pub(super) Arc<Baked>);

impl std::fmt::Debug for Tables {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Tables").field("region", &self.0.region).finish_non_exhaustive()
    }
}

pub(super) struct Baked {
    region: Region,
    pub grid: Grid,
    pub mode: DiagonalMode,
    pub lattice: Lattice,
    /// The marks whose thin walls the landmarks know of.
    pub marks: Plane<u32>,
    pub baked_data: BakedData,
    /// The agent that the data is for, or `None` if it is the map's own data.
    rules: Option<MoveRules>,
    pub shortcuts: ShortcutCache,
}

/// What is to be baked.
pub(crate) struct BakeInput<'a> {
    pub region: Region,
    pub graph: GridGraph<'a>,
    pub lattice: Lattice,
    pub rules: Option<MoveRules>,
    /// Whether jump point search can be used, because nearly all cells are ordinary squares.
    pub suits_jumps: bool,
    /// Whether searches need more than solid cells and weights.
    pub has_rules: bool,
    /// The steps out of each cell, and the marks that those allow for.
    pub exits: &'a dyn Fn(LocalCell) -> Result<Directions>,
    pub marks: Plane<u32>,
}

pub(crate) enum BakedData {
    None,
    Graph(SubgoalGraph),
    Subgoals(SubgoalLandmarks),
    Blocks(BlockLandmarks),
    /// Landmarks for every cell, with the most by which a bound from them can be too high.
    Cells(Landmarks<LANDMARKS>, f64),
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

    pub(crate) fn build(input: BakeInput, progress: &mut Progress) -> Result<Self> {
        let BakeInput { region, graph, lattice, rules, .. } = input;
        let (grid, size) = (graph.grid.clone(), lattice.size);
        let turn_cost = rules.as_ref().map_or(0.0, |rules| rules.turn_cost);
        let mut marks = Plane::new(size);
        let baked_data = if input.suits_jumps && has_few_cheap_cells(&grid) {
            // The few other weights and rules are left out. Distances are then lower bounds.
            let level = Grid::from_parts(grid.blocked().clone(), Weights::new(size));
            subgoals::build(GridGraph { grid: &level, ..graph }, progress)?
        } else if !input.has_rules && grid.weight_range().suits_blocks() {
            BakedData::Blocks(BlockLandmarks::build(graph, &lattice, progress)?)
        } else if size.area() > MAX_LANDMARK_CELLS {
            BakedData::None
        } else {
            let cells = CellGraph::new(&grid, &lattice, input.exits)?;
            let is_exact = cells.has_whole_costs() && turn_cost == 0.0;
            let table = match turn_cost > 0.0 {
                true => Landmarks::build(&TurningGraph::new(cells, turn_cost), progress)?,
                false => Landmarks::build(&cells, progress)?,
            };
            // An agent may face another axis than a row does, at both ends of a trip.
            let error = 2.0 * turn_cost + if is_exact { 0.0 } else { 1.001 * table.quantum };
            marks = input.marks;
            BakedData::Cells(table, error)
        };
        let (mode, shortcuts) = (graph.mode, ShortcutCache::default());
        Ok(Self(Arc::new(Baked {
            region,
            grid,
            mode,
            lattice,
            marks,
            baked_data,
            rules,
            shortcuts,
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

    #[inline]
    pub(super) fn has_steps_of(&self, graph: GridGraph) -> bool {
        (self.0.mode, self.0.lattice.diagonal) == (graph.mode, graph.diagonal)
    }

    pub(crate) fn profile(&self) -> Option<&CostProfile> {
        self.0.rules.as_ref().map(MoveRules::profile)
    }

    pub(crate) fn turn_cost(&self) -> f64 {
        self.0.rules.as_ref().map_or(0.0, |rules| rules.turn_cost)
    }

    /// Whether this is the data of agents with these weights and this turn cost.
    pub(crate) fn is_for(&self, profile: &CostProfile, turn_cost: f64) -> bool {
        self.turn_cost() == turn_cost
            && self.profile().is_some_and(|own| own.has_weights_of(profile))
    }

    pub(crate) fn data(&self) -> &BakedData {
        &self.0.baked_data
    }

    pub(crate) fn bytes(&self) -> usize {
        match &self.0.baked_data {
            BakedData::None => 0,
            BakedData::Graph(graph) => graph.bytes(),
            BakedData::Subgoals(landmarks) => landmarks.bytes(),
            BakedData::Blocks(landmarks) => landmarks.bytes(),
            BakedData::Cells(landmarks, _) => landmarks.bytes(),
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

    pub fn is_exact(&self, graph: GridGraph) -> bool {
        self.baked_data(graph).is_some() && self.costlier == 0
    }

    /// The baked data, unless the diagonal steps have changed or a cell has become cheaper.
    #[inline]
    pub fn baked_data(&self, graph: GridGraph) -> Option<&BakedData> {
        (self.cheaper == 0 && self.tables.has_steps_of(graph)).then_some(&self.tables.0.baked_data)
    }
}
