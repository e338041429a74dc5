//! The landmark (ALT) heuristic for block search. Distances are stored only for the cells on the
//! sides of blocks, because block search needs no others.
//!
//! A step costs the weight of the cell entered, so the two directions differ. Charging half of
//! each cell's weight on entering and half on leaving makes straight steps the same both ways, and
//! changes a route's cost by only half the difference between its ends. Diagonals take the cheaper
//! of their two directions. One table then serves for both, with twice the landmarks.

use super::landmarks::{GoalBounds, LandmarkGraph, Landmarks};
use crate::Result;
use crate::base::memory;
use crate::geometry::{Direction, Directions, LocalCell, Size};
use crate::movement::{DIAGONAL, GridGraph, PITCH, costs_around};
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
    pub(super) fn build(graph: GridGraph, progress: &mut Progress) -> Result<Self> {
        let (grid, range) = (graph.grid, graph.grid.weight_range());
        let (window, width) = (grid.size().window(), grid.size().width as isize);
        let steps = window.cells().map(|cell| match grid.blocked().around(cell) {
            around if around.is_blocked(0, 0) => Directions(0),
            around => graph.mode.steps(around),
        });
        let cells = CellGraph {
            size: grid.size(),
            steps: memory::collect(steps)?,
            weights: memory::collect(window.cells().map(|cell| grid.weights().get(cell)))?,
            strides: std::array::from_fn(|index| {
                let step = Direction::from_index(index).offset();
                step.y as isize * width + step.x as isize
            }),
            scales: (range.least, range.usual),
        };
        Ok(Self { size: grid.size(), table: Landmarks::build(&cells, progress)? })
    }

    pub fn bounds_for(&self, graph: GridGraph, goals: &[LocalCell]) -> BlockBounds {
        let mut all = BlockBounds { bounds: GoalBounds::NONE, least_weight: f64::MAX };
        for &goal in goals {
            let (own, mut bounds) = (f64::from(graph.grid.weights().get(goal)), GoalBounds::ANY);
            costs_around(graph, goal, |cell, cost, weight| {
                let both_ways = cost - (f64::from(weight) - own) / 2.0;
                self.table.narrow(&mut bounds, row_of(self.size, cell), both_ways);
            });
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

struct CellGraph {
    size: Size,
    steps: Vec<Directions>,
    weights: Vec<f32>,
    strides: [isize; 8],
    scales: (f64, f64),
}

impl LandmarkGraph for CellGraph {
    fn node_count(&self) -> usize {
        self.steps.len()
    }

    fn row_count(&self) -> usize {
        let (across, down) = self.size.in_squares(PITCH);
        down * self.size.width as usize + across * self.size.height as usize
    }

    #[inline(always)]
    fn row(&self, node: u32) -> Option<usize> {
        let width = self.size.width as u32;
        let cell = LocalCell::new((node % width) as i32, (node / width) as i32);
        (cell.x % PITCH as i32 == 0 || cell.y % PITCH as i32 == 0).then(|| row_of(self.size, cell))
    }

    #[inline(always)]
    fn each_edge(&self, node: usize, mut visit: impl FnMut(usize, f64)) {
        let own = f64::from(self.weights[node]);
        for direction in self.steps[node] {
            let next = node.wrapping_add_signed(self.strides[direction.index()]);
            let other = f64::from(self.weights[next]);
            let extra = if direction.is_diagonal() { DIAGONAL - 1.0 } else { 0.0 };
            visit(next, (own + other) / 2.0 + extra * if own < other { own } else { other });
        }
    }

    fn scales(&self) -> (f64, f64) {
        self.scales
    }
}
