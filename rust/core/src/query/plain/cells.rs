//! A* over single cells, for searches that must see or count every cell, and for weights that
//! are 0 or too far apart for blocks.

use wide::f64x4;

use super::ends::Trip;
use super::kernel::{Frontier, Kernel, Mark};
use crate::Result;
use crate::geometry::{Cell, Direction, Directions, Spot};
use crate::grid::TILE_CELLS;
use crate::map::State;
use crate::movement::DIAGONAL;
use crate::search::{Node, Pages, Pool, RING, RING_SPAN, STRIDES, Scratch, TileTable};

pub(super) static POOL: Pool<CellSearch> = Pool::new();

/// The cost of a blocked cell, which no candidate beats.
const BLOCKED: f64 = -1.0;
/// Set beside the direction of a cell's last step while it is open.
const OPEN: u8 = 8;

#[derive(Default)]
pub(super) struct CellSearch {
    frontier: Frontier,
    tiles: TileTable,
    costs: Pages<f64>,
    arrivals: Pages<u8>,
    start: Spot,
    least_weight: f64,
    approach: Option<Approach>,
}

/// How close a capped search for a partial path has come.
#[derive(Clone, Copy)]
pub(super) struct Approach {
    target: Cell,
    max_cost: f64,
    was_cut_short: bool,
    closest: Spot,
    /// Its distance, and then its cost.
    rank: (u128, f64),
}

impl Approach {
    pub fn new(target: Cell, start: Spot, max_cost: f64) -> Self {
        Self { target, max_cost, was_cut_short: false, closest: start, rank: (u128::MAX, 0.0) }
    }

    /// Notes a cell, unless it is beyond the cap.
    #[inline(never)]
    fn admits(&mut self, state: &State, spot: Spot, g: f64) -> bool {
        // The true cost is up to this much over the search's.
        let is_within = g * (std::f64::consts::SQRT_2 / DIAGONAL) <= self.max_cost
            || g == g.floor() && g <= self.max_cost;
        let rank = (state.region.cell_at(spot).remoteness(self.target), g);
        if is_within && rank < self.rank {
            (self.closest, self.rank) = (spot, rank);
        }
        self.was_cut_short |= g > self.max_cost;
        g <= self.max_cost
    }
}

impl Scratch for CellSearch {
    fn bytes(&self) -> usize {
        self.frontier.queue.bytes()
            + self.tiles.bytes()
            + self.costs.bytes()
            + self.arrivals.bytes()
    }
}

impl CellSearch {
    /// An `exact` search keeps strict order. With an `approach`, the cap on cost is that one's,
    /// since cells that lead to no goal within it still matter.
    pub fn begin(
        &mut self,
        state: &State,
        trip: &Trip,
        max_cost: f64,
        exact: bool,
        approach: Option<Approach>,
    ) -> Result<()> {
        self.tiles.reset(state.grid.size())?;
        let spread = state.grid.spread();
        (self.start, self.least_weight, self.approach) = (trip.start, spread.least, approach);

        let estimate = self.estimate(state, trip, trip.start);
        let width = if exact { 0.0 } else { spread.least * 0.5 };
        self.frontier.reset(
            estimate,
            width,
            if approach.is_some() { f64::INFINITY } else { max_cost },
        );
        let node = self.node(state, trip.start)?;
        (self.costs[node.index()], self.arrivals[node.index()]) = (0.0, OPEN);
        self.frontier.queue.push(estimate, node.0);
        Ok(())
    }

    #[inline(always)]
    fn node(&mut self, state: &State, spot: Spot) -> Result<Node> {
        match self.tiles.find(spot) {
            Some(node) => Ok(node),
            None => self.add_tile(state, spot),
        }
    }

    #[cold]
    fn add_tile(&mut self, state: &State, spot: Spot) -> Result<Node> {
        self.arrivals.reach(self.tiles.nodes())?;
        let costs = self.costs.reach(self.tiles.nodes())?;
        state.grid.blocked().paint_tile(spot, costs, [f64::INFINITY, BLOCKED]);
        Ok(self.tiles.add(spot))
    }

    #[inline(never)]
    fn expand_on_border(&mut self, state: &State, spot: Spot, g: f64, trip: &Trip) -> Result<()> {
        for direction in state.mode.steps(state.grid.blocked().around(spot)) {
            let next = spot + direction.offset();
            let (node, weight) = (self.node(state, next)?, state.grid.weights().get(next));
            let candidate = f64::from(weight) * direction.length() + g;
            if candidate < self.costs[node.index()] {
                self.costs[node.index()] = candidate;
                self.arrivals[node.index()] = direction.index() as u8 | OPEN;
                self.frontier.queue.push(candidate + self.estimate(state, trip, next), node.0);
            }
        }
        Ok(())
    }
}

impl Kernel for CellSearch {
    fn advance(&mut self, state: &State, trip: &Trip, steps: &mut u64) -> Result<bool> {
        let least_weight = self.least_weight;
        // A solid start has a cost like an open cell's, so its flanks must be read from the grid.
        let by_flanks =
            (!state.grid.blocked().get(trip.start)).then(|| state.mode.steps_by_flanks());
        while *steps > 0 {
            let Some(node) = self.frontier.queue.pop_below(self.frontier.limit).map(Node) else {
                return Ok(true);
            };
            let place = node.index() % TILE_CELLS;
            let arrivals = self.arrivals.page_mut(node.index());
            if arrivals[place] & OPEN == 0 {
                continue;
            }
            arrivals[place] &= !OPEN;
            let costs = self.costs.page_mut(node.index());
            let (spot, g) = (self.tiles.spot(node), costs[place]);
            if self.approach.as_mut().is_some_and(|approach| !approach.admits(state, spot, g))
                || !self.frontier.passes(&trip.goals, spot, g)
            {
                continue;
            }
            *steps -= 1;
            self.frontier.queue.tighten_after(self.tiles.nodes());
            let Some(by_flanks) = by_flanks.as_ref().filter(|_| node.is_inner()) else {
                self.expand_on_border(state, spot, g, trip)?;
                continue;
            };

            // All eight at once, which spares branches that a processor cannot guess.
            let corner = place - RING_SPAN / 2;
            let bars = &costs[corner..][..RING_SPAN];
            let weights = &state.grid.weights().tile_at(spot)[corner..][..RING_SPAN];
            let [bars, wide]: [[f64x4; 2]; 2] =
                bytemuck::cast([RING.map(|at| bars[at]), RING.map(|at| weights[at].into())]);
            let candidates = [wide[0] + g, wide[1] * DIAGONAL + g];
            let better = candidates[0].simd_lt(bars[0]).to_bitmask()
                | candidates[1].simd_lt(bars[1]).to_bitmask() << 4;
            let flanks = bars[0].simd_eq(f64x4::splat(BLOCKED)).to_bitmask();
            let candidates: [f64; 8] = bytemuck::cast(candidates);
            for direction in Directions(better as u8 & by_flanks[flanks as usize % 16].0) {
                let (lane, next) = (direction.index(), spot + direction.offset());
                let id = node.0.wrapping_add(STRIDES[lane]);
                costs[id as usize % TILE_CELLS] = candidates[lane];
                arrivals[id as usize % TILE_CELLS] = lane as u8 | OPEN;
                self.frontier.queue.push(
                    candidates[lane] + trip.goals.distance(state.mode, next) * least_weight,
                    id,
                );
            }
        }
        Ok(false)
    }

    fn frontier(&self) -> &Frontier {
        &self.frontier
    }

    fn was_cut_short(&self) -> bool {
        self.frontier.was_cut_short()
            || self.approach.is_some_and(|approach| approach.was_cut_short)
    }

    fn parent(&self, _: &State, spot: Spot, _: Spot) -> Option<Spot> {
        let arrival = Direction::from_index(self.arrivals[self.tiles.find(spot)?.index()].into());
        (spot != self.start).then(|| spot - arrival.offset())
    }

    fn closest(&self) -> Option<Spot> {
        self.approach.map(|approach| approach.closest)
    }

    fn mark(&self, spot: Spot) -> Option<Mark> {
        let node = self.tiles.find(spot)?.index();
        let (g, is_open) = (self.costs[node], self.arrivals[node] & OPEN != 0);
        (0.0..f64::INFINITY).contains(&g).then_some(Mark { g, is_open })
    }

    #[inline]
    fn estimate(&self, state: &State, trip: &Trip, spot: Spot) -> f64 {
        trip.goals.distance(state.mode, spot) * self.least_weight
    }

    fn queued_spot(&self, id: u32) -> Spot {
        self.tiles.spot(Node(id))
    }

    fn nearby_spots(&self, state: &State) -> Vec<Spot> {
        let spots = (0..self.tiles.nodes() as u32).map(|id| self.queued_spot(id));
        spots.filter(|&spot| state.grid.size().contains(spot)).collect()
    }

    fn bytes_used(&self) -> usize {
        self.tiles.nodes() * (size_of::<f64>() + 1)
    }
}
