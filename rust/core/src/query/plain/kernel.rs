//! What the resumable searches have in common.

use super::ends::Trip;
use super::goals::Goals;
use crate::Result;
use crate::geometry::Spot;
use crate::map::State;
use crate::search::{Queue, limit_for};

#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub g: f64,
    pub is_open: bool,
}

/// The open list, and what has come out of it.
#[derive(Default)]
pub(super) struct Frontier {
    pub queue: Queue,
    /// Only totals below this are of interest: at first the cap, and then the best goal's cost.
    pub limit: f64,
    pub found: Option<Spot>,
    pub current: Option<Spot>,
    has_dear_goal: bool,
}

impl Frontier {
    pub fn reset(&mut self, first: f64, width: f64, max_cost: f64) {
        self.queue.reset(first, width);
        self.limit = limit_for(max_cost);
        (self.found, self.current, self.has_dear_goal) = (None, None, false);
    }

    /// Notes a node as it comes out, and says whether to go on from it.
    #[inline(always)]
    pub fn passes(&mut self, goals: &Goals, spot: Spot, g: f64) -> bool {
        self.current = Some(spot);
        let is_goal = goals.contains(spot);
        if is_goal && g < self.limit {
            (self.found, self.limit) = (Some(spot), g);
        } else if is_goal && g.is_finite() {
            self.has_dear_goal = true;
        }
        !is_goal
    }

    /// Whether the limit kept anything out.
    pub fn was_cut_short(&self) -> bool {
        self.has_dear_goal || self.queue.has_dropped()
    }
}

pub(super) trait Kernel: Send {
    /// Closes nodes, counting down `steps`. True once the search is over.
    fn advance(&mut self, state: &State, trip: &Trip, steps: &mut u64) -> Result<bool>;

    /// About how many single cells' worth of time one step takes.
    fn step_size(&self) -> u64 {
        1
    }

    fn frontier(&self) -> &Frontier;

    /// Whether the cap on cost kept it from anything.
    fn was_cut_short(&self) -> bool {
        self.frontier().was_cut_short()
    }

    /// The spot before this one on its path; none for the start. Of several, it prefers the one
    /// that lies along `heading`.
    fn parent(&self, state: &State, spot: Spot, heading: Spot) -> Option<Spot>;

    /// Where a partial path should end, if this search keeps track of that.
    fn closest(&self) -> Option<Spot> {
        None
    }

    fn mark(&self, spot: Spot) -> Option<Mark>;

    fn estimate(&self, state: &State, trip: &Trip, spot: Spot) -> f64;

    /// The spot behind an id in the queue.
    fn queued_spot(&self, id: u32) -> Spot;

    /// Each spot that has a mark, once, and maybe others on the map.
    fn nearby_spots(&self, state: &State) -> Vec<Spot>;

    /// The memory that this search has needed.
    fn bytes_used(&self) -> usize;
}
