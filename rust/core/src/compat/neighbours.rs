//! Expands a node when jumping is off and no script overrides the costs. Most queries use this.

use wide::f32x4;

use super::open_list::Packed;
use super::search::{Expand, SOLID, Search};
use super::successors::{Lanes, STEPS_X, STEPS_Y, Successors, lanes};
use super::{AStarGrid, Heuristic};
use crate::geometry::{Directions, LocalCell};
use crate::grid::{BitGrid, Weights, index_in_tile};
use crate::scratch::{Node, RING, RING_SPAN, STRIDES};
use crate::{DiagonalMode, Result};

pub(super) struct Neighbours<'a, const WEIGHTED: bool> {
    solid: &'a BitGrid,
    weights: &'a Weights,
    mode: DiagonalMode,
    estimate: Heuristic,
    goal: LocalCell,
    /// The cost of each step, before the weight.
    costs: Lanes,
    /// The allowed steps for each combination of solid orthogonal neighbours.
    by_flanks: [Directions; 16],
}

impl<'a, const WEIGHTED: bool> Neighbours<'a, WEIGHTED> {
    pub fn new(grid: &'a AStarGrid, goal: LocalCell) -> Self {
        let plain = grid.map.plain();
        Self {
            solid: plain.grid.solid(),
            weights: plain.grid.weights(),
            mode: plain.mode,
            estimate: grid.estimate_heuristic,
            goal,
            by_flanks: plain.mode.steps_by_flanks(),
            costs: [0, 1]
                .map(|dy| f32x4::splat(grid.compute_heuristic.length(LocalCell::new(1, dy)))),
        }
    }
}

/// The values of the eight neighbours of a cell that is not on the border of its tile.
#[inline(always)]
fn ring(values: &[f32], middle: usize) -> Lanes {
    let span = &values[middle - RING_SPAN / 2..][..RING_SPAN];
    lanes(|lane| span[RING[lane]])
}

impl<const WEIGHTED: bool> Expand<Packed> for Neighbours<'_, WEIGHTED> {
    #[inline(always)]
    fn expand(
        &mut self,
        search: &mut Search<Packed>,
        node: Node,
        cell: LocalCell,
        g: f32,
    ) -> Result<()> {
        let (directions, thresholds, strides, border_strides);
        let mut weights = [f32x4::ONE; 2];
        if node.is_inner() {
            (thresholds, strides) = (ring(&search.thresholds, node.index()), &STRIDES);
            // No cost is below a solid cell's threshold, so only corner cutting needs a check.
            directions = self.by_flanks[thresholds[0].simd_eq(SOLID).to_bitmask() as usize % 16];
            if WEIGHTED {
                weights = ring(self.weights.tile_at(cell), index_in_tile(cell));
            }
        } else {
            directions = self.mode.steps(self.solid.around(cell));
            let cells = directions.cells_from(cell);
            let mut nodes = [node; 8];
            for lane in 0..8 {
                nodes[lane] = search.node(cells[lane], Some(self.solid))?;
            }
            border_strides = nodes.map(|other| other.0.wrapping_sub(node.0));
            (thresholds, strides) =
                (lanes(|lane| search.thresholds[nodes[lane].index()]), &border_strides);
            if WEIGHTED {
                weights = lanes(|lane| self.weights.get(cells[lane]));
            }
        }
        let costs = [self.costs[0] * weights[0], self.costs[1] * weights[1]];
        let successors = Successors { directions, thresholds, costs, dx: STEPS_X, dy: STEPS_Y };
        successors.offer(search, (node, g), strides, cell - self.goal, self.estimate)
    }
}
