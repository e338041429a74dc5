//! A* over blocks of 16 by 16 cells, for maps with many weights or rules. One step settles a whole
//! block, with vector sweeps and no queue.
//! The idea is that of Block A*, without its table of distances.

use super::block_table::{Block, Blocks};
use super::goals::Goals;
use super::{Frontier, GraphHeuristic, Kernel, Problem, Reached, Trace, block_rules};
use crate::bake::{BakedData, BlockBounds, BlockLandmarks};
use crate::geometry::{Direction, LocalCell, LocalPlace, Region};
use crate::map::MapFeatures;
use crate::movement::{PITCH, load_weights, settle};
use crate::plain_grid::PlainGrid;
use crate::scratch::{BestFirst, Lease, Queue, Scratch};
use crate::{Path, Result};

/// Rounded landmarks can mislead where weights are far apart. After this many visits for each
/// block, the search starts again without them.
const MAX_VISITS: u64 = 16;

#[derive(Default)]
pub(crate) struct BlockSearch {
    frontier: Frontier,
    blocks: Blocks,
    goals: Goals,
    least_weight: f64,
    bounds: Option<BlockBounds>,
    /// On a map with rules, this takes the place of `bounds`.
    heuristic: GraphHeuristic,
    visits: u64,
}

impl Scratch for BlockSearch {
    fn release(&mut self) {
        self.heuristic.release();
    }

    fn bytes(&self) -> usize {
        self.frontier.queue.bytes() + self.blocks.bytes()
    }
}

impl BestFirst for BlockSearch {
    #[inline(always)]
    fn queue(&mut self) -> &mut Queue {
        &mut self.frontier.queue
    }
}

fn has_rules(problem: &Problem) -> bool {
    problem.graph.features == MapFeatures::Rules
}

fn landmarks(plain: &PlainGrid) -> Option<&BlockLandmarks> {
    if let BakedData::Blocks(landmarks) = plain.baked_data()? { Some(landmarks) } else { None }
}

impl BlockSearch {
    pub(super) fn start(problem: &Problem) -> Result<Lease<Self>> {
        let (mut search, plain) = (Lease::<Self>::take(), problem.plain());
        search.goals = Goals::new(problem);
        let landmarks = landmarks(plain).filter(|_| problem.has_few_goals() && !has_rules(problem));
        search.bounds = landmarks
            .map(|landmarks| landmarks.bounds_for(plain.grid_graph(), search.goals.cells()));
        if has_rules(problem) {
            problem.aim(&mut search.heuristic, |data| matches!(data, BakedData::Cells(..)));
        }
        (search.least_weight, search.visits) = (plain.grid.weight_range().least, 0);
        search.restart(problem).map(|()| search)
    }

    fn restart(&mut self, problem: &Problem) -> Result<()> {
        self.frontier.reset(problem, 0.0, self.least_weight / 8.0);
        self.blocks.begin(problem.plain().grid.size(), problem.start.cell, &mut self.frontier.queue)
    }

    /// Settles a block from the queue. Returns false if it was settled already.
    #[inline(always)]
    fn expand<const HAS_RULES: bool>(
        &mut self,
        problem: &Problem,
        plain: &PlainGrid,
        id: u32,
    ) -> Result<bool> {
        let Self { frontier, blocks, goals, least_weight, bounds, heuristic, visits } = self;
        let alt = landmarks(plain).zip(bounds.as_ref());
        let key = |cell: LocalCell, weight| {
            if HAS_RULES {
                return heuristic.at(&problem.graph, cell.into());
            }
            let straight = goals.distance(plain.grid_graph(), cell) * *least_weight;
            let bound =
                alt.map_or(0.0, |(landmarks, bounds)| landmarks.bound(cell, weight, bounds));
            if bound > straight { bound } else { straight }
        };
        let settle = |block: &mut Block, is_new| {
            if HAS_RULES {
                if is_new {
                    block_rules::load(problem, block)?;
                }
                block_rules::settle(problem, block)?;
            } else {
                if is_new {
                    load_weights(&plain.grid, block.corner(), &mut block.weights);
                }
                settle(plain.grid_graph(), &mut block.costs, &block.weights);
            }
            Ok(())
        };
        let Some(block) = blocks.visit(id, &mut frontier.queue, settle, key)? else {
            return Ok(false);
        };
        for goal in goals.within(block.corner(), PITCH as i32) {
            frontier.reach_goal(goal.into(), block.cost(goal));
        }
        frontier.current = Some(block.entry.into());
        frontier.queue.tighten_after(2 * blocks.count() as usize);
        *visits += 1;
        if frontier.found.is_none()
            && *visits > MAX_VISITS * u64::from(blocks.count())
            && (bounds.take().is_some() || heuristic.has_landmarks())
        {
            if HAS_RULES {
                heuristic.aim(&problem.graph, &problem.goals);
            }
            self.restart(problem)?;
        }
        Ok(true)
    }
}

impl Kernel for BlockSearch {
    fn advance(&mut self, problem: &Problem, steps: &mut u64) -> Result<bool> {
        let plain = problem.plain();
        match has_rules(problem) {
            true => {
                self.best_first(steps, |search, _, id| search.expand::<true>(problem, plain, id))
            }
            false => {
                self.best_first(steps, |search, _, id| search.expand::<false>(problem, plain, id))
            }
        }
    }

    fn frontier(&self) -> &Frontier {
        &self.frontier
    }

    fn step_size(&self) -> u64 {
        32
    }

    /// Blocks keep no parents, so this looks for a neighbour that accounts for the cell's cost.
    fn parent(
        &self,
        problem: &Problem,
        place: LocalPlace,
        heading: LocalCell,
    ) -> Option<LocalPlace> {
        if has_rules(problem) {
            let (cost, heading) = (|cell| self.blocks.cost(cell), Direction::of(heading * -1));
            return block_rules::last_step(problem, place, heading, cost).map(|(from, _)| from);
        }
        let (PlainGrid { grid, mode, diagonal, .. }, cell) = (problem.plain(), place.cell);
        let (cost, weight) = (self.blocks.cost(cell), grid.weights().get(cell));
        let leads_here = |back: &Direction| {
            let from = cell + back.offset();
            grid.size().contains(from)
                && self.blocks.cost(from) + diagonal.step_cost(weight, back.is_diagonal()) <= cost
                && mode.steps(grid.blocked().around(from)).contains(back.opposite())
        };
        let mut backs =
            std::iter::once(Direction::of(heading)).chain((0..8).map(Direction::from_index));
        backs.find(leads_here).map(|back| place.at(cell + back.offset()))
    }

    fn trace(&mut self, problem: &Problem, trace: &mut Trace, work: usize) -> Result<Option<Path>> {
        if has_rules(problem) {
            return block_rules::trace(problem, trace, work, |cell| self.blocks.cost(cell));
        }
        trace.by_runs(problem, work, |place, heading| self.parent(problem, place, heading))
    }

    fn reached(&self, LocalPlace { cell, .. }: LocalPlace) -> Option<Reached> {
        let cost = Some(self.blocks.cost(cell)).filter(|cost| cost.is_finite())?;
        let is_open =
            self.blocks.blocks_at(cell).any(|block| block.is_waiting() && block.entry == cell);
        Some(Reached { cost, is_open })
    }

    fn heuristic(&self, problem: &Problem, place: LocalPlace) -> f64 {
        if has_rules(problem) {
            return self.heuristic.at(&problem.graph, place);
        }
        let (plain, cell) = (problem.plain(), place.cell);
        let straight = self.goals.distance(plain.grid_graph(), cell) * self.least_weight;
        // Landmarks know only the sides of blocks, which is where open cells lie.
        let is_on_side =
            place != problem.start && self.reached(place).is_some_and(|node| node.is_open);
        let alt = landmarks(plain).zip(self.bounds.as_ref()).filter(|_| is_on_side);
        alt.map_or(straight, |(landmarks, bounds)| {
            straight.max(landmarks.bound(cell, plain.grid.weights().get(cell), bounds))
        })
    }

    fn place_of(&self, id: u32) -> LocalPlace {
        self.blocks.get(id).entry.into()
    }

    fn touched(&self, problem: &Problem, part: usize) -> Option<Vec<LocalPlace>> {
        let corner =
            (part < self.blocks.count() as usize).then(|| self.blocks.get(part as u32).corner())?;
        let whole = Region { x: 0, y: 0, ..problem.plain().region };
        let block = whole.clip(Region::new(corner.x, corner.y, PITCH as i32, PITCH as i32));
        Some(block.cells().map(LocalPlace::from).collect())
    }

    fn bytes_used(&self) -> usize {
        self.blocks.bytes_used()
    }
}
