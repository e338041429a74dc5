//! Works out the parent that the engine gives to each cell of the path, without running its heap.
//!
//! The numbered rules are those of the [argument](super). Every cell starts with only the flood's
//! lower bound. A cell is examined only if the rules need better bounds for it, so on most trips
//! little more than the path itself is examined.

use smallvec::SmallVec;

use super::Problem;
use super::flood::Flood;
use crate::Result;
use crate::geometry::{Direction, Directions, LocalCell};
use crate::grid::TILE_CELLS;
use crate::scratch::{Scratch, TileTable};

/// The bits of `f`, and then those of the capped `h`. The level of a cell is a key too.
pub(super) type Key = u64;

/// A range that includes both its ends.
#[derive(Clone, Copy)]
pub(super) struct Range<T> {
    pub low: T,
    pub high: T,
}

/// What is known about a cell at the moment when the engine expands it.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub cost: Range<f32>,
    pub level: Range<Key>,
    /// The step back to the cell's parent, if only one parent is possible.
    pub parent: Option<Direction>,
}

/// What one neighbour offers to a cell.
#[derive(Clone, Copy)]
struct Offer {
    /// The bounds that the cell has if this neighbour is its parent.
    result: Bounds,
    /// The level of the neighbour.
    made_at: Range<Key>,
    is_examined: bool,
}

/// A cell whose examination has begun.
#[derive(Clone, Copy)]
struct Frame {
    cell: LocalCell,
    /// The neighbours whose offers may be within the slack of the cell's lower bound.
    near: Directions,
    /// A lower bound on the offers of all other neighbours.
    far_cost: f32,
}

enum Verdict {
    Known(Bounds),
    /// This neighbour must be examined first.
    Needs(LocalCell),
    Unknown,
}

#[derive(Default)]
pub(super) struct Proof {
    tiles: TileTable,
    /// For each node, its index in `bounds` plus 1, or 0 if it has not been examined.
    indices: Vec<u32>,
    pub bounds: Vec<Bounds>,
    stack: Vec<Frame>,
    limit: f32,
    max_heuristic: f32,
}

impl Scratch for Proof {
    fn bytes(&self) -> usize {
        let lists = self.bounds.capacity() * size_of::<Bounds>()
            + self.stack.capacity() * size_of::<Frame>();
        self.tiles.bytes() + self.indices.capacity() * size_of::<u32>() + lists
    }
}

impl Proof {
    /// The engine's path, or `None` if it cannot be proved. The flood must have reached the goal.
    pub fn path(&mut self, problem: &Problem, flood: &Flood) -> Result<Option<Vec<LocalCell>>> {
        self.tiles.reset(problem.grid.size())?;
        self.indices.clear();
        self.bounds.clear();
        self.stack.clear();
        self.limit = flood.limit(problem);
        // Lemma 1 explains this cap.
        self.max_heuristic = (0.2 / (self.limit.next_up() - self.limit)).min(2048.0);

        let key = self.key(0.0, problem.heuristic(problem.start));
        let (cost, level) = (Range { low: 0.0, high: 0.0 }, Range { low: key, high: key });
        self.store(problem.start, Bounds { cost, level, parent: None })?;
        self.begin(problem, flood, problem.goal)?;
        while let Some(&frame) = self.stack.last() {
            match self.examine(problem, flood, frame) {
                Verdict::Known(bounds) => {
                    self.store(frame.cell, bounds)?;
                    self.stack.pop();
                }
                Verdict::Needs(neighbour) => self.begin(problem, flood, neighbour)?,
                Verdict::Unknown => return Ok(None),
            }
        }

        let parent = |&cell: &LocalCell| Some(cell + self.find(cell)?.parent?.offset());
        let mut path: Vec<_> = std::iter::successors(Some(problem.goal), parent).collect();
        path.reverse();
        Ok((path[0] == problem.start).then_some(path))
    }

    #[inline(always)]
    pub fn key(&self, cost: f32, heuristic: f32) -> Key {
        let capped = if heuristic < self.max_heuristic { heuristic } else { self.max_heuristic };
        u64::from((cost + heuristic).to_bits()) << 32 | u64::from(capped.to_bits())
    }

    /// The bounds of a cell, if it has been examined.
    #[inline(always)]
    pub fn find(&self, cell: LocalCell) -> Option<&Bounds> {
        self.bounds.get((self.indices[self.tiles.find(cell)?.index()] as usize).wrapping_sub(1))
    }

    #[inline(always)]
    fn store(&mut self, cell: LocalCell, bounds: Bounds) -> Result<()> {
        let node = self.tiles.find(cell).unwrap_or_else(|| self.tiles.add(cell));
        if self.indices.len() < self.tiles.nodes() {
            self.indices.try_reserve(TILE_CELLS)?;
            self.indices.resize(self.tiles.nodes(), 0);
        }
        self.bounds.try_reserve(1)?;
        self.bounds.push(bounds);
        self.indices[node.index()] = self.bounds.len() as u32;
        Ok(())
    }

    /// Puts a cell on the stack. A near neighbour has a lower bound below the cell's own, so no
    /// cell is ever on the stack twice.
    #[inline(always)]
    fn begin(&mut self, problem: &Problem, flood: &Flood, cell: LocalCell) -> Result<()> {
        let (steps, max_cost) = (problem.step_costs(cell), flood.cost(cell) + problem.slack);
        let mut frame = Frame { cell, near: Directions(0), far_cost: f32::INFINITY };
        for back in problem.steps_back(cell) {
            let cost = flood.cost(cell + back.offset()) + steps[usize::from(back.is_diagonal())];
            frame.near.0 |= u8::from(cost <= max_cost) << back.index();
            frame.far_cost =
                frame.far_cost.min(if cost <= max_cost { f32::INFINITY } else { cost });
        }
        self.stack.try_reserve(1)?;
        self.stack.push(frame);
        Ok(())
    }

    #[inline(always)]
    fn examine(&self, problem: &Problem, flood: &Flood, frame: Frame) -> Verdict {
        let (steps, heuristic) = (problem.step_costs(frame.cell), problem.heuristic(frame.cell));
        let mut offers = SmallVec::<[Offer; 8]>::new();
        let mut deadline = Key::MAX;
        for back in frame.near {
            let (from, step) = (frame.cell + back.offset(), steps[usize::from(back.is_diagonal())]);
            let examined = self.find(from).map(|bounds| (bounds.cost, bounds.level));
            let (cost, made_at) = examined.unwrap_or_else(|| {
                let low = flood.cost(from);
                let level = Range { low: self.key(low, problem.heuristic(from)), high: Key::MAX };
                (Range { low, high: f32::INFINITY }, level)
            });
            let cost = Range { low: cost.low + step, high: cost.high + step };
            // Lemma 3.
            let low = made_at.low.max(self.key(cost.low, heuristic));
            let high = made_at.high.max(self.key(cost.high, heuristic));
            deadline = deadline.min(high);
            let result = Bounds { cost, level: Range { low, high }, parent: Some(back) };
            offers.push(Offer { result, made_at, is_examined: examined.is_some() });
        }

        let (mut known, mut needed) = (None::<Bounds>, None::<&Offer>);
        for offer in &offers {
            let Offer { result, made_at, .. } = *offer;
            // Rule 1.
            let is_too_late = deadline < result.level.low;
            let is_beaten = offers.iter().any(|rival| {
                let (cost, at) = (rival.result.cost.high, rival.made_at.high);
                // Rules 2 and 3.
                (cost <= result.cost.low && at < made_at.low)
                    || (cost < result.cost.low && at < result.level.low)
            });
            if is_too_late || is_beaten {
                continue;
            } else if offer.is_examined {
                let Bounds { mut cost, level, .. } = known.unwrap_or(result);
                cost.low = cost.low.min(result.cost.low);
                cost.high = cost.high.max(result.cost.high);
                let level = Range { low: level.low.min(result.level.low), high: deadline };
                let parent = result.parent.filter(|_| known.is_none());
                known = Some(Bounds { cost, level, parent });
            } else if needed.is_none_or(|needed| offer.promise() < needed.promise()) {
                needed = Some(offer);
            }
        }
        if let Some(back) = needed.and_then(|offer| offer.result.parent) {
            return Verdict::Needs(frame.cell + back.offset());
        }
        // Rules 4 and 5.
        let far_offers_are_too_late = deadline < self.key(frame.far_cost, heuristic);
        let is_within_flood = deadline >> 32 <= self.limit.to_bits().into();
        match known {
            Some(bounds) if far_offers_are_too_late && is_within_flood => Verdict::Known(bounds),
            _ => Verdict::Unknown,
        }
    }
}

impl Offer {
    /// The cheapest and earliest offer is the most likely to rule out the others.
    fn promise(&self) -> (f32, Key) {
        (self.result.cost.low, self.made_at.low)
    }
}
