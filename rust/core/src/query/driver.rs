//! Takes one query from its ends to its path, in pieces that are short enough for a time budget.
//!
//! The driver runs a kernel toward the goals. If that search runs long, the driver asks the connected
//! components whether it can succeed. If it fails and the agent allows a partial path, the driver
//! searches again for other ends, as [`Aim`] describes.

use super::closest::{Closest, gap};
use super::connected::{Connected, ConnectedBuilder};
use super::ends::Ends;
use crate::kernel::{AnyKernel, Places, Problem, Scope, Trace};
use crate::map::MapFeatures;
use crate::scratch::limit_for;
use crate::{Path, PathStatus, Result};

/// On maps up to this size, a search that fails under a cost limit asks the components whether any
/// path exists. On larger maps, repairing them after each edit would cost more than a short search.
const MAX_CELLS_TO_EXPLAIN: u64 = 1 << 20;

/// On a larger map with rules, a start that is shut in a small room is searched again for its partial
/// path, because finding the components for the first time takes long.
const MAX_CELLS_TO_RELY_ON: u64 = 1 << 22;

/// A search of narrow scope gives way to one of the whole map after this many steps.
const NARROW_STEPS: u64 = 4096;

/// Rounded landmarks can make a search expand the same nodes again and again, above all where weights
/// are far apart. The driver looks for that at this interval of steps, and then starts again without them.
const CHECK_INTERVAL: u64 = 4096;
const MAX_EXPANSIONS_PER_NODE: u64 = 4;

pub(super) struct Driver {
    pub problem: Problem,
    pub kernel: Option<AnyKernel>,
    ends: Ends,
    aim: Aim,
    phase: Phase,
    /// The components that the start leads to, once they have been asked for.
    connected: Option<Connected>,
    connected_builder: ConnectedBuilder,
    /// The steps that the current kernel has taken.
    kernel_steps: u64,
}

/// Which cells the search is looking for. A query only ever moves down this list.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Aim {
    Goals,
    /// The open cells that are closest to the goals, when no goal is open.
    ClosestOpen,
    /// The closest cells among those that the components connect to the start.
    ClosestConnected,
    /// Every cell within the cost limit. The path ends on the closest one that is reached.
    Everywhere,
}

enum Phase {
    FindingClosest(Closest),
    Starting,
    Searching,
    /// With the status of the search, if it has already failed.
    AskingComponents(Option<PathStatus>),
    /// With the number of the next part of the touched cells.
    ChoosingEnd(Closest, usize),
    Tracing(Trace),
}

/// The result of a piece of work: the answer, once there is one.
type Answer = Result<Option<Path>>;

impl Driver {
    #[inline]
    pub fn new(mut problem: Problem, ends: Ends) -> Self {
        problem.scope = problem.first_scope();
        Self {
            problem,
            kernel: None,
            ends,
            aim: Aim::Goals,
            phase: Phase::Starting,
            connected: None,
            connected_builder: ConnectedBuilder::default(),
            kernel_steps: 0,
        }
    }

    /// Whether the next piece of work takes steps, and is not bookkeeping.
    #[inline]
    pub fn is_between_steps(&self) -> bool {
        matches!(self.phase, Phase::Starting | Phase::Searching)
    }

    /// Does one piece of work: up to `max_steps` steps, which it adds to `steps`, or `work` units of
    /// bookkeeping. It must not be called again after it has returned the answer.
    pub fn work(&mut self, steps: &mut u64, max_steps: u64, work: usize) -> Answer {
        let Self { problem, ends, .. } = self;
        match (&mut self.phase, &mut self.kernel) {
            (Phase::Searching, Some(_)) if problem.scope == Scope::Whole => {
                return self.search(steps, max_steps);
            }
            (Phase::Searching, Some(_)) => self.search_nearby(steps, max_steps)?,
            (Phase::AskingComponents(failure), _) => {
                let failure = *failure;
                return self.ask_components(failure, work);
            }
            (Phase::FindingClosest(closest), _) => {
                if !closest.scan(&problem.graph, &ends.asked, self.connected.as_ref())? {
                    let goals = std::mem::take(&mut closest.places);
                    self.aim_at(goals);
                }
            }
            (Phase::ChoosingEnd(closest, part), Some(kernel)) => {
                let limit = limit_for(problem.agent.highest_cost());
                // A goal that is still in the queue may have a cheaper path, so it does not count as found.
                let is_found = |place| kernel.frontier().found.is_some_and(|(_, end)| end == place);
                let may_end_on = |place| {
                    (is_found(place) || !ends.is_goal(place))
                        && (place == ends.start || problem.graph.may_end_on(place))
                };
                let cost = |place| {
                    kernel
                        .reached(place)
                        .map(|node| node.cost)
                        .filter(|&cost| cost < limit && may_end_on(place))
                };
                if let Some(tile) = kernel.touched(problem, std::mem::replace(part, *part + 1)) {
                    for &goal in &ends.asked {
                        closest
                            .offer_tile(&problem.graph, &tile, goal, |place| cost(place).is_some());
                    }
                } else {
                    let end = closest
                        .places
                        .iter()
                        .min_by_key(|&&place| (cost(place).map(f64::to_bits), place));
                    self.phase = Phase::Tracing(Trace::new(*end.unwrap_or(&ends.start)));
                }
            }
            (Phase::Tracing(trace), Some(kernel)) => {
                let Some(path) = kernel.trace(problem, trace, work)? else { return Ok(None) };
                let (status, goal) = ends.outcome(&problem.graph, trace.end);
                let path = path.within(problem.agent.highest_cost());
                return path.completed(&problem.graph, ends.start, status, goal).map(Some);
            }
            _ => self.start(work)?,
        }
        Ok(None)
    }

    fn start(&mut self, work: usize) -> Result<()> {
        let problem = &self.problem;
        // Whether components are ready can depend on timing. So only a query whose answer is the
        // same either way may ask them before it has searched.
        let may_ask_early =
            problem.is_whole && !problem.agent.is_capped() && self.has_exact_components();
        if self.aim == Aim::Goals && problem.goals.is_empty() {
            self.find_closest(Aim::ClosestOpen);
        } else if may_ask_early
            && self.may_ask()
            && let Some(connected) = Connected::ready(&problem.graph, problem.start)?
        {
            (self.connected, self.phase) = (Some(connected), Phase::AskingComponents(None));
        } else if let Some(kernel) = AnyKernel::start(problem, work)? {
            (self.kernel, self.kernel_steps, self.phase) = (Some(kernel), 0, Phase::Searching);
        }
        Ok(())
    }

    #[inline]
    fn kernel(&self) -> &AnyKernel {
        self.kernel.as_ref().expect("the search has started")
    }

    /// Takes up to `allowed` steps and counts them. Returns whether the search is over.
    #[inline]
    fn advance_kernel(&mut self, steps: &mut u64, allowed: u64) -> Result<bool> {
        let (kernel, mut left) = (self.kernel.as_mut().expect("the search has started"), allowed);
        let is_over = kernel.advance(&self.problem, &mut left)?;
        *steps += allowed - left;
        self.kernel_steps += allowed - left;
        Ok(is_over)
    }

    /// Runs a search of narrow scope. If it finds no goal, the whole map is searched instead.
    fn search_nearby(&mut self, steps: &mut u64, max_steps: u64) -> Result<()> {
        let is_over =
            self.advance_kernel(steps, max_steps.min(NARROW_STEPS - self.kernel_steps))?;
        if let Some((_, end)) = self.kernel().frontier().found.filter(|_| is_over) {
            self.phase = Phase::Tracing(Trace::new(end));
        } else if is_over || self.kernel_steps == NARROW_STEPS {
            (self.problem.scope, self.kernel, self.phase) = (Scope::Whole, None, Phase::Starting);
        }
        Ok(())
    }

    fn search(&mut self, steps: &mut u64, max_steps: u64) -> Answer {
        let (agent, may_ask) = (&self.problem.agent, self.may_ask());
        let cells: u64 = self.problem.graph.sizes().map(|size| size.area() as u64).sum();
        // With a turn cost, a cell is expanded once for each direction in which it is entered.
        let nodes_per_cell = if agent.turn_cost() > 0.0 { 8 } else { 1 };
        let step_limit =
            agent.max_cells.wrapping_sub(1).saturating_add(1).saturating_mul(nodes_per_cell);
        // By this step, the search has cost about as much as repairing the components after a few
        // edits. A partial path needs a second search after that, so its limit must leave room.
        let ask_at = ((256 + cells / 128) / self.kernel().step_size()).max(*steps);
        let has_room = !agent.allow_partial_path || step_limit / 4 >= ask_at;
        let ask_at = if may_ask && has_room { ask_at } else { u64::MAX };

        let until_check = CHECK_INTERVAL - self.kernel_steps % CHECK_INTERVAL;
        let is_over = self.advance_kernel(
            steps,
            max_steps.min(ask_at.min(step_limit) - *steps).min(until_check),
        )?;
        let (kernel, agent) = (self.kernel(), &self.problem.agent);
        let is_misled = |nodes| self.kernel_steps > MAX_EXPANSIONS_PER_NODE * nodes as u64;
        let (frontier, is_partial) = (kernel.frontier(), agent.allow_partial_path);
        if let Some((_, end)) = frontier.found.filter(|_| is_over) {
            self.phase = Phase::Tracing(Trace::new(end));
        } else if is_over {
            let (is_cut_short, work) = (frontier.was_cut_short(), *steps * kernel.step_size());
            let status = if is_cut_short { PathStatus::CostLimit } else { PathStatus::Unreachable };
            let needs_components = match is_cut_short {
                true => !is_partial && cells <= MAX_CELLS_TO_EXPLAIN,
                false => is_partial && agent.max_cells == 0 && self.has_exact_components(),
            };
            if may_ask && needs_components {
                self.phase = Phase::AskingComponents(Some(status));
                return Ok(None);
            } else if !is_cut_short && self.problem.is_whole && self.has_exact_components() {
                // A hopeless question is often asked again, so it pays toward the components.
                self.connected_builder.advance(
                    &self.problem.graph,
                    self.ends.start,
                    work as usize,
                )?;
            }
            return self.fail(status);
        } else if *steps == step_limit {
            return self.fail(PathStatus::CellLimit);
        } else if self.kernel_steps.is_multiple_of(CHECK_INTERVAL)
            && kernel.node_count().is_some_and(is_misled)
        {
            (self.problem.was_misled, self.kernel, self.phase) = (true, None, Phase::Starting);
        } else if *steps == ask_at {
            self.phase = Phase::AskingComponents(None);
        }
        Ok(None)
    }

    fn may_ask(&self) -> bool {
        self.connected.is_none() && self.aim < Aim::Everywhere
    }

    /// Whether a path exists wherever the components connect two cells.
    fn has_exact_components(&self) -> bool {
        let graph = &self.problem.graph;
        let cells = || graph.sizes().map(|size| size.area() as u64).sum::<u64>();
        graph.features != MapFeatures::Rules
            || (!graph.rules.has_bounds() && cells() <= MAX_CELLS_TO_RELY_ON)
    }

    fn ask_components(&mut self, failure: Option<PathStatus>, work: usize) -> Answer {
        let Problem { graph, start, goals, agent, .. } = &self.problem;
        if self.connected.is_none() {
            self.connected = self.connected_builder.advance(graph, *start, work)?;
        }
        match (self.connected.as_ref().map(|connected| connected.has_any(graph, goals)), failure) {
            (None, _) => {}
            (Some(true), Some(status)) => return self.fail(status),
            (Some(true), None) if self.kernel.is_some() => self.phase = Phase::Searching,
            (Some(true), None) => self.phase = Phase::Starting,
            (Some(false), _) if agent.allow_partial_path => {
                self.find_closest(Aim::ClosestConnected)
            }
            (Some(false), _) => return Ok(Some(Path::none(PathStatus::Unreachable))),
        }
        Ok(None)
    }

    /// Goes on after a search that did not reach its goals.
    fn fail(&mut self, status: PathStatus) -> Answer {
        if !self.problem.agent.allow_partial_path {
            return Ok(Some(Path::none(status)));
        } else if self.problem.may_end_anywhere() {
            self.phase = Phase::ChoosingEnd(Closest::new(), 0);
        } else {
            self.aim_at(Places::new());
        }
        Ok(None)
    }

    fn find_closest(&mut self, aim: Aim) {
        // The start is a possible end even if it is solid, and a scan would not offer it then.
        let (mut closest, Ends { start, asked, .. }) = (Closest::new(), &self.ends);
        for &goal in asked.iter().filter(|goal| goal.floor == start.floor as i32) {
            closest.offer(*start, gap(&self.problem.graph, *start, goal), || true);
        }
        (self.aim, self.phase) = (aim, Phase::FindingClosest(closest));
    }

    /// Starts a search for other ends. With none, the search goes everywhere.
    fn aim_at(&mut self, mut goals: Places) {
        goals.sort_unstable();
        goals.dedup();
        self.aim = if goals.is_empty() { Aim::Everywhere } else { self.aim };
        (self.problem.breaks_ties, self.problem.goals) = (goals.len() > 1, goals);
        (self.problem.scope, self.problem.was_misled) = (self.problem.first_scope(), false);
        (self.kernel, self.phase) = (None, Phase::Starting);
    }
}
