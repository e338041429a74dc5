//! Successors without jumping or overrides: the path that nearly every query takes.

use wide::f32x4;

use super::open_list::{Packed, Rank};
use super::search::{Expand, Search, beats};
use super::{AStarGrid, Heuristic};
use crate::geometry::{Direction, Directions, Spot};
use crate::grid::{Around, BitGrid, TILE, Weights, place_in_tile};
use crate::search::Node;
use crate::{DiagonalMode, Result};

pub(super) struct Neighbours<'a, const WEIGHTED: bool> {
    solid: &'a BitGrid,
    weights: &'a Weights,
    mode: DiagonalMode,
    estimate: Heuristic,
    goal: Spot,
    /// The cost of a step in each direction, before the weight.
    costs: [f32; 8],
    /// The same for the row above or below, and for the node's own row.
    row_costs: [f32x4; 2],
}

impl<'a, const WEIGHTED: bool> Neighbours<'a, WEIGHTED> {
    pub fn new(grid: &'a AStarGrid, goal: Spot) -> Self {
        let state = grid.map.state();
        let [straight, diagonal] = [0, 1].map(|dy| grid.compute_heuristic.length(Spot::new(1, dy)));
        Self {
            solid: state.grid.solid(),
            weights: state.grid.weights(),
            mode: state.mode,
            estimate: grid.estimate_heuristic,
            goal,
            costs: std::array::from_fn(|index| {
                if Direction::from_index(index).is_diagonal() { diagonal } else { straight }
            }),
            row_costs: [[diagonal, straight, diagonal, 0.0], [straight; 4]].map(f32x4::from),
        }
    }

    #[inline(always)]
    fn offer(&self, search: &mut Search<Packed>, node: Node, parent: Node, spot: Spot, g: f32) {
        let f = g + self.estimate.length(spot - self.goal);
        search.offer(node, parent, Packed::new(f, g), g);
    }

    /// Tests all eight neighbours at once, which spares the branches that a processor cannot guess.
    #[inline(always)]
    fn expand_inner(
        &self,
        search: &mut Search<Packed>,
        node: Node,
        spot: Spot,
        g: f32,
        steps: Directions,
    ) {
        const SPAN: usize = 2 * TILE + 4;
        let four = |values: &[f32], at: usize| {
            f32x4::from(*values[at..].first_chunk::<4>().expect("in the span"))
        };
        let bars = &search.bars()[node.index() - TILE - 1..][..SPAN];
        let weights =
            WEIGHTED.then(|| &self.weights.tile_at(spot)[place_in_tile(spot) - TILE - 1..][..SPAN]);

        let mut candidates = [0.0; 12];
        let mut no_better = 0;
        for row in 0..3 {
            let costs = self.row_costs[row % 2];
            let costs = weights.map_or(costs, |weights| costs * four(weights, row * TILE));
            let candidate = costs + f32x4::splat(g);
            no_better |=
                (candidate.simd_ge(four(bars, row * TILE)).to_bitmask() as usize & 7) << (3 * row);
            candidates[row * 4..][..4].copy_from_slice(candidate.as_array());
        }
        for direction in Directions(steps.0 & DiagonalMode::Always.steps(Around(no_better)).0) {
            const LANES: [usize; 8] = [1, 6, 9, 4, 0, 2, 10, 8];
            let candidate = candidates[LANES[direction.index()] % 12];
            self.offer(search, node.step(direction), node, spot + direction.offset(), candidate);
        }
    }
}

impl<const WEIGHTED: bool> Expand<Packed> for Neighbours<'_, WEIGHTED> {
    #[inline(always)]
    fn expand(
        &mut self,
        search: &mut Search<Packed>,
        node: Node,
        spot: Spot,
        g: f32,
    ) -> Result<()> {
        let steps = self.mode.steps(self.solid.around(spot));
        if node.is_inner() {
            self.expand_inner(search, node, spot, g, steps);
            return Ok(());
        }
        for direction in steps {
            let next = spot + direction.offset();
            let weight = if WEIGHTED { self.weights.get(next) } else { 1.0 };
            let candidate = self.costs[direction.index()] * weight + g;
            let successor = search.node(next)?;
            if beats(candidate, search.bars()[successor.index()]) {
                self.offer(search, successor, node, next, candidate);
            }
        }
        Ok(())
    }
}
