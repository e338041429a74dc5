//! A* over blocks of cells, for weighted maps. A step settles a whole block.

use super::ends::Trip;
use super::kernel::{Frontier, Kernel, Mark};
use crate::Result;
use crate::derived::{BlockAim, BlockLandmarks, Method};
use crate::geometry::{Direction, Region, Spot};
use crate::map::State;
use crate::search::{Blocks, PITCH, Pool, Scratch};

pub(super) static POOL: Pool<BlockSearch> = Pool::new();

/// Rounded landmarks can mislead where weights are far apart. After this many visits for each
/// block, the search starts again without them.
const MOST_VISITS: u64 = 16;

#[derive(Default)]
pub(super) struct BlockSearch {
    frontier: Frontier,
    blocks: Blocks,
    least_weight: f64,
    aim: Option<BlockAim>,
    visits: u64,
}

impl Scratch for BlockSearch {
    fn bytes(&self) -> usize {
        self.frontier.queue.bytes() + self.blocks.bytes()
    }
}

fn landmarks(state: &State) -> Option<&BlockLandmarks> {
    if let Method::Blocks(landmarks) = state.method()? { Some(landmarks) } else { None }
}

impl BlockSearch {
    pub fn begin(&mut self, state: &State, trip: &Trip, max_cost: f64) -> Result<()> {
        let landmarks = landmarks(state).filter(|_| trip.goals.are_few());
        self.aim = landmarks.map(|landmarks| landmarks.aim_at(state.ground(), trip.goals.spots()));
        (self.least_weight, self.visits) = (state.grid.spread().least, 0);
        self.frontier.reset(0.0, self.least_weight / 8.0, max_cost);
        self.blocks.begin(state.grid.size(), trip.start, &mut self.frontier.queue)
    }
}

impl Kernel for BlockSearch {
    fn advance(&mut self, state: &State, trip: &Trip, steps: &mut u64) -> Result<bool> {
        let Self { frontier, blocks, least_weight, aim, visits } = self;
        let guide = landmarks(state).zip(aim.as_ref());
        let estimate = |spot, weight| {
            let plain = trip.goals.distance(state.mode, spot) * *least_weight;
            let bound = guide.map_or(0.0, |(landmarks, aim)| landmarks.bound(spot, weight, aim));
            if bound > plain { bound } else { plain }
        };
        while *steps > 0 {
            let Some(id) = frontier.queue.pop_below(frontier.limit) else { return Ok(true) };
            let Some(block) = blocks.visit(state.ground(), id, &mut frontier.queue, estimate)?
            else {
                continue;
            };
            (*steps, *visits) = (*steps - 1, *visits + 1);
            for goal in trip.goals.within(block.corner(), PITCH as i32) {
                frontier.passes(&trip.goals, goal, block.cost(goal));
            }
            frontier.current = Some(block.entry);
            frontier.queue.tighten_after(2 * blocks.count() as usize);
            if guide.is_some()
                && frontier.found.is_none()
                && *visits > MOST_VISITS * u64::from(blocks.count())
            {
                *aim = None;
                frontier.queue.reset(0.0, *least_weight / 8.0);
                blocks.begin(state.grid.size(), trip.start, &mut frontier.queue)?;
                break;
            }
        }
        Ok(false)
    }

    fn step_size(&self) -> u64 {
        32
    }

    fn frontier(&self) -> &Frontier {
        &self.frontier
    }

    /// Blocks keep no parents, so this looks for a neighbour that accounts for the cost.
    fn parent(&self, state: &State, spot: Spot, heading: Spot) -> Option<Spot> {
        let (cost, weight) = (self.blocks.cost(spot), f64::from(state.grid.weights().get(spot)));
        let leads_here = |back: &Direction| {
            let (from, length) = (spot + back.offset(), back.length());
            state.grid.size().contains(from)
                && self.blocks.cost(from) + weight * length <= cost
                && state.mode.steps(state.grid.blocked().around(from)).contains(back.opposite())
        };
        let mut backs =
            std::iter::once(Direction::of(heading)).chain((0..8).map(Direction::from_index));
        backs.find(leads_here).map(|back| spot + back.offset())
    }

    fn mark(&self, spot: Spot) -> Option<Mark> {
        let g = Some(self.blocks.cost(spot)).filter(|cost| cost.is_finite())?;
        Some(Mark {
            g,
            is_open: self
                .blocks
                .holders(spot)
                .any(|block| block.is_waiting() && block.entry == spot),
        })
    }

    fn estimate(&self, state: &State, trip: &Trip, spot: Spot) -> f64 {
        let plain = trip.goals.distance(state.mode, spot) * self.least_weight;
        let guide = landmarks(state)
            .zip(self.aim.as_ref())
            .filter(|_| spot != trip.start && self.mark(spot).is_some_and(|mark| mark.is_open));
        guide.map_or(plain, |(landmarks, aim)| {
            plain.max(landmarks.bound(spot, state.grid.weights().get(spot), aim))
        })
    }

    fn queued_spot(&self, id: u32) -> Spot {
        self.blocks.get(id).entry
    }

    fn nearby_spots(&self, state: &State) -> Vec<Spot> {
        let whole = Region::new(0, 0, state.region.width, state.region.height);
        let cells = |corner: Spot| {
            whole.clip(Region::new(corner.x, corner.y, PITCH as i32, PITCH as i32)).spots()
        };
        (0..self.blocks.count()).flat_map(|id| cells(self.blocks.get(id).corner())).collect()
    }

    fn bytes_used(&self) -> usize {
        self.blocks.bytes_used()
    }
}
