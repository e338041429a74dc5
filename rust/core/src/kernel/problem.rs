//! What a kernel is asked to solve, and how much of the map it needs to consider.

use smallvec::SmallVec;

use super::GraphHeuristic;
use crate::Agent;
use crate::bake::BakedData;
use crate::geometry::LocalPlace;
use crate::graph::AgentGraph;
use crate::map::MapFeatures;
use crate::plain_grid::PlainGrid;

/// For nearer goals, a search usually takes less time than preparing bounds from subgoals.
const MIN_LANDMARK_DISTANCE: i32 = 24;
/// A trip of up to this many cells in a straight line is first tried with a narrow [`Scope`].
const MAX_SHORT_TRIP: i32 = 48;
/// Within a narrow scope, a trip of up to this many cells is searched cell by cell.
const MAX_FEW_STEPS: i32 = 8;
/// Up to this many directed links, looking at all of them is quicker than a search without a heuristic.
const FEW_LINKS: usize = 32;

pub(crate) type Places = SmallVec<[LocalPlace; 2]>;

/// A search of the whole map may first need the agent's weights for every cell, and a look at every
/// link. A short trip is first tried without those, for a limited number of steps.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scope {
    Whole,
    /// No path that costs less than this can reach a link, and only such paths are looked for.
    Within(f64),
    /// Links are near, so the search spreads evenly in all directions.
    AmongLinks,
}

/// What a kernel is asked to solve.
pub(crate) struct Problem {
    pub graph: AgentGraph,
    pub agent: Agent,
    pub start: LocalPlace,
    /// Sorted, without repeats. With no goals, the search visits every cell within the cost limit.
    pub goals: Places,
    /// Whether the first goal in the list must win among those of equal cost.
    pub breaks_ties: bool,
    /// Whether nobody counts or times the steps, so that one step may take long.
    pub is_whole: bool,
    pub scope: Scope,
    /// Whether landmarks have misled an earlier search for this problem.
    pub was_misled: bool,
}

impl Problem {
    /// Whether the goals are few enough to be connected to baked data one by one.
    pub(super) fn has_few_goals(&self) -> bool {
        self.goals.len() <= 8
    }

    /// The grid that the fast kernels search.
    #[inline]
    pub(super) fn plain(&self) -> &PlainGrid {
        self.graph.plain(0).expect("a fast kernel starts only when its grid is ready")
    }

    /// Whether a partial path may have to end on any cell that the search reaches, because the
    /// limit on cells allows no second search.
    #[inline]
    pub fn may_end_anywhere(&self) -> bool {
        self.goals.is_empty() || (self.agent.allow_partial_path && self.agent.max_cells > 0)
    }

    #[inline]
    pub(super) fn needs_every_cell(&self) -> bool {
        self.agent.cell_by_cell || self.agent.overspends() || self.may_end_anywhere()
    }

    /// A lower bound on the cost to one goal. It is 0 where finding a better one would take long.
    pub(super) fn least_cost(&self, goal: LocalPlace) -> f64 {
        if self.graph.has_links || !self.has_few_goals() {
            return 0.0;
        }
        let mut heuristic = GraphHeuristic::default();
        heuristic.aim(&self.graph, &[goal]);
        heuristic.at(&self.graph, self.start)
    }

    /// The number of rows or columns to the nearest goal on the start's floor.
    #[inline]
    fn distance(&self) -> i32 {
        let on_floor = self.goals.iter().filter(|goal| goal.floor == self.start.floor);
        on_floor.map(|goal| (goal.cell - self.start.cell).longest()).min().unwrap_or(i32::MAX)
    }

    /// Whether the landmarks of a subgoal graph are worth the time that it takes to prepare them.
    #[inline]
    pub(super) fn suits_subgoals(&self) -> bool {
        self.is_whole && self.has_few_goals() && self.is_far()
    }

    /// Whether a search of single cells is quicker than jumps, which run on to the next wall.
    #[inline]
    pub(super) fn is_few_steps(&self) -> bool {
        self.distance() <= MAX_FEW_STEPS
    }

    #[inline]
    pub(super) fn is_far(&self) -> bool {
        self.distance() >= MIN_LANDMARK_DISTANCE
    }

    /// The scope of the first search for the goals.
    #[inline]
    pub fn first_scope(&self) -> Scope {
        let (graph, start) = (&self.graph, self.start);
        if graph.features == MapFeatures::Plain
            || self.needs_every_cell()
            || self.agent.max_cells > 0
        {
            return Scope::Whole;
        }
        let has_own_weights =
            graph.rules.profile().has_own_weights(&graph.map(start.floor).state().overlay);
        let (distance, near) = (self.distance(), start.cell.window().grown(MAX_SHORT_TRIP));
        if distance > MAX_SHORT_TRIP {
            // A link can make a trip short, however far away its goal is.
            let may_be_short =
                has_own_weights && graph.has_links && graph.has_link_in(start.floor, &near);
            return if may_be_short { Scope::AmongLinks } else { Scope::Whole };
        } else if !graph.has_links {
            return if has_own_weights { Scope::Within(f64::INFINITY) } else { Scope::Whole };
        }
        let reach = graph.lattice(start.floor).reach;
        let is_free = |&steps: &i32| {
            !graph.has_link_in(start.floor, &start.cell.window().grown(steps * reach))
        };
        match [8 * distance + 32, 2 * distance + 8].into_iter().find(is_free) {
            Some(steps) => Scope::Within(f64::from(steps) * graph.costs(start.floor).least_weight),
            None if has_own_weights || graph.link_edges().nth(FEW_LINKS).is_some() => {
                Scope::AmongLinks
            }
            None => Scope::Whole,
        }
    }

    /// Prepares a heuristic, with the baked data that `may_use` accepts.
    pub(super) fn aim(&self, heuristic: &mut GraphHeuristic, may_use: impl Fn(&BakedData) -> bool) {
        let Self { graph, goals, scope, .. } = self;
        let is_guided = *scope == Scope::Whole && !self.needs_every_cell() && !self.was_misled;
        let bounds = |floor| {
            let tables =
                graph.map(floor).state().best_tables(&graph.rules).filter(|_| is_guided)?;
            may_use(tables.data()).then(|| graph.lower_bounds(floor))?
        };
        heuristic.aim_without_links(
            graph,
            if *scope == Scope::AmongLinks { &[] } else { goals },
            bounds,
        );
        if *scope == Scope::Whole {
            heuristic.add_links(graph);
        }
    }
}
