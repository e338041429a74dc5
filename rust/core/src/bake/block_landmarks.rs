//! The landmark (ALT) heuristic for block search. Distances are stored only for the cells on the
//! sides of blocks, because block search needs no others.

use smallvec::SmallVec;

use super::cell_graph::CellGraph;
use super::landmarks::{GoalBounds, LandmarkGraph, Landmarks};
use crate::Result;
use crate::geometry::{Lattice, LocalCell, Size};
use crate::movement::{GridGraph, PITCH, costs_around};
use crate::runtime::Progress;

const LANDMARKS: usize = 32;

pub(crate) struct BlockLandmarks {
    size: Size,
    table: Landmarks<LANDMARKS>,
}

#[derive(Clone, Copy)]
pub(crate) struct BlockBounds {
    bounds: GoalBounds<LANDMARKS>,
    least_weight: f64,
}

/// The table's row for a cell on the side of a block. Horizontal sides come before vertical ones.
#[inline(always)]
fn row_of(size: Size, cell: LocalCell) -> usize {
    let [width, height, x, y] = [size.width, size.height, cell.x, cell.y].map(|at| at as usize);
    match y % PITCH {
        0 => y / PITCH * width + x,
        _ => height.div_ceil(PITCH) * width + x / PITCH * height + y,
    }
}

impl BlockLandmarks {
    pub(super) fn build(
        graph: GridGraph,
        lattice: &Lattice,
        progress: &mut Progress,
    ) -> Result<Self> {
        let (size, blocked) = (lattice.size, graph.grid.blocked());
        let cells =
            CellGraph::new(graph.grid, lattice, |cell| Ok(graph.mode.steps(blocked.around(cell))))?;
        Ok(Self { size, table: Landmarks::build(&BlockSides(cells), progress)? })
    }

    /// A path from the side of any block last touches a side of its goal's block. So a goal's distances
    /// follow from those of the cells there, and from what it costs to go on from them.
    pub fn bounds_for(&self, graph: GridGraph, goals: &[LocalCell]) -> BlockBounds {
        let mut all = BlockBounds { bounds: GoalBounds::NONE, least_weight: f64::MAX };
        for &goal in goals {
            let own = f64::from(graph.grid.weights().get(goal));
            let mut entries = SmallVec::<[_; 64]>::new();
            costs_around(graph, goal, |cell, cost, weight| {
                entries.push((row_of(self.size, cell), cost + (f64::from(weight) - own) / 2.0));
            });
            let bounds = self.table.bounds_beyond(entries.into_iter());
            all = BlockBounds {
                bounds: all.bounds.either(bounds),
                least_weight: all.least_weight.min(own),
            };
        }
        all
    }

    /// A lower bound on the cost to the nearest goal from an open cell on the side of a block.
    #[inline(always)]
    pub fn bound(&self, cell: LocalCell, weight: f32, bounds: &BlockBounds) -> f64 {
        self.table.bound(row_of(self.size, cell), &bounds.bounds)
            + (bounds.least_weight - f64::from(weight)) / 2.0
    }

    pub fn bytes(&self) -> usize {
        self.table.bytes()
    }
}

/// The graph of all cells, with rows for the sides of blocks only.
struct BlockSides(CellGraph);

impl LandmarkGraph for BlockSides {
    fn node_count(&self) -> usize {
        self.0.node_count()
    }

    fn row_count(&self) -> usize {
        let size = self.0.lattice.size;
        let (across, down) = size.in_squares(PITCH);
        down * size.width as usize + across * size.height as usize
    }

    #[inline(always)]
    fn row(&self, node: u32) -> Option<usize> {
        let cell = self.0.cell(node as usize);
        (cell.x % PITCH as i32 == 0 || cell.y % PITCH as i32 == 0)
            .then(|| row_of(self.0.lattice.size, cell))
    }

    #[inline(always)]
    fn each_edge(&self, node: usize, visit: impl FnMut(usize, f64)) {
        self.0.each_edge(node, visit);
    }

    fn scales(&self) -> (f64, f64) {
        self.0.scales()
    }
}
