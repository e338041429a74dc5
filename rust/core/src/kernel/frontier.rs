//! The state that all kernels have: the open list, and the best goal that has come out of it.

use super::{Problem, Scope};
use crate::geometry::LocalPlace;
use crate::scratch::{Queue, limit_for};

#[derive(Default)]
pub(crate) struct Frontier {
    pub queue: Queue,
    /// The cheapest goal so far, with its cost.
    pub found: Option<(f64, LocalPlace)>,
    /// The place that was last taken from the queue.
    pub current: Option<LocalPlace>,
    /// Only paths that cost less than this are allowed.
    pub(super) cost_limit: f64,
    /// Whether a node was skipped for being over that limit.
    pub(super) has_skipped: bool,
    /// The goals that take part in breaking ties, each with a lower bound on its cost.
    rivals: Vec<(LocalPlace, f64)>,
}

impl Frontier {
    /// Empties the frontier. `first` and `width` are for [`Queue::reset`].
    #[inline]
    pub(super) fn reset(&mut self, problem: &Problem, first: f64, width: f64) {
        self.queue.reset(first, width);
        (self.found, self.current, self.has_skipped) = (None, None, false);
        self.cost_limit = limit_for(problem.agent.max_cost());
        self.rivals.clear();
        if problem.breaks_ties {
            self.rivals.extend(problem.goals.iter().map(|&goal| (goal, problem.least_cost(goal))));
        }
        if let Scope::Within(cost) = problem.scope {
            self.cost_limit = self.cost_limit.min(cost);
        }
        // A cell that leads to no goal within the limit may still be the end of a partial path.
        self.queue.limit = if problem.may_end_anywhere() { f64::INFINITY } else { self.cost_limit };
    }

    /// Records that the search has come to a goal, and returns whether to expand that node. Order in
    /// the queue is loose, so the search goes on until nothing cheaper can be left.
    pub(super) fn reach_goal(&mut self, goal: LocalPlace, cost: f64) -> bool {
        let breaks_ties = !self.rivals.is_empty();
        let is_better = |best| if breaks_ties { (cost, goal) < best } else { cost < best.0 };
        if cost >= self.cost_limit {
            self.has_skipped |= cost.is_finite();
        } else if self.found.is_none_or(is_better) {
            self.found = Some((cost, goal));
            // Open ground has very many nodes on paths of equal cost. They are expanded only while
            // a goal that would win the tie can still cost as little.
            let limit = limit_for(cost);
            let may_tie = self.rivals.iter().any(|&(rival, least)| rival < goal && least < limit);
            self.queue.limit = if may_tie { limit } else { cost };
        }
        // Where steps cost nothing, a goal that ties may lie behind this one.
        breaks_ties
    }

    /// Whether the limit on cost kept the search from any node.
    pub fn was_cut_short(&self) -> bool {
        self.cost_limit.is_finite() && (self.has_skipped || self.queue.has_dropped())
    }
}
