//! Provisional paths, for when so many units wait for different goals that their searches would take
//! a second or more.
//!
//! A flood toward one goal, called a hub, serves every goal near it. The routes from a unit and from
//! its goal to the hub are joined where they meet. That takes no search, but the result may not be
//! the cheapest path, so the unit gets its own search once no other unit is without a path.

use super::budget::TRACED_CELL;
use super::plan::Request;
use super::{Planner, PlanningBudget};
use crate::geometry::{LocalPlace, Place};
use crate::graph::{AgentGraph, Move};
use crate::path::{MoveListBuilder, Steps};
use crate::runtime::Job;
use crate::{Agent, Field, FloodKind, Path, Result, World};

/// A hub serves a goal that is at most this fraction as far from it as the unit is.
const MAX_DETOUR: f64 = 0.5;
/// Hubs are used once the waiting units would need more than this many ticks to search.
const MAX_TICKS: u64 = 45;
/// The mean price of a plan is trusted after this many plans.
const SAMPLE: u64 = 6;
/// A new hub needs this many waiting units, and at most this many searches must pay for it.
const UNITS_PER_HUB: u64 = 16;
const SEARCHES_PER_HUB: u64 = 32;

struct Hub {
    source: u64,
    agent: Agent,
    field: Field,
}

#[derive(Default)]
pub(super) struct Hubs {
    hubs: Vec<Hub>,
    /// The number of units that must search before any provisional path is replaced.
    pub backlog: u64,
    /// The number and the total price of the plans that have been searched for during this backlog.
    plans: u64,
    price: u64,
    is_rushed: bool,
}

impl Hubs {
    pub fn set_backlog(&mut self, backlog: u64) {
        if backlog == 0 {
            *self = Self::default();
        }
        self.backlog = backlog;
    }

    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.hubs.iter().map(|hub| &hub.field)
    }

    /// Drops the hubs of a source that are for another snapshot.
    pub fn forget(&mut self, source: u64, world: &World) {
        self.hubs.retain(|hub| hub.source != source || hub.field.world().is_copy_of(world));
    }

    /// Floods on, and returns false if the budget has run out first.
    pub fn prepare(&mut self, budget: &mut PlanningBudget) -> bool {
        self.hubs.iter_mut().all(|hub| budget.run_flood(&mut hub.field))
    }

    /// Returns a path through the hub that is nearest to the goal, and the snapshot that it is for.
    pub fn find(
        &self,
        request: &Request,
        source: u64,
        budget: &mut PlanningBudget,
    ) -> Result<Option<(Path, World)>> {
        let (&[goal], agent) = (&request.goals[..], &request.ground.agent) else { return Ok(None) };
        let mut best = (f64::INFINITY, None);
        for hub in self.hubs.iter().filter(|hub| hub.source == source && hub.field.is_done()) {
            let [own, onward] = [hub.field.cost(request.start)?, hub.field.cost(goal)?];
            if onward < best.0 && onward <= MAX_DETOUR * own && own.is_finite() && hub.agent == *agent {
                best = (onward, Some(&hub.field));
            }
        }
        let Some(field) = best.1 else { return Ok(None) };
        let routes = [field.path(request.start)?, field.path(goal)?];
        budget.spend(routes.iter().map(|route| route.places().len() as u64).sum::<u64>() * TRACED_CELL);
        let path = join(&AgentGraph::lazy(field.world().clone(), &agent.rules), &routes, goal)?;
        Ok(path.map(|path| (path, field.world().clone())))
    }
}

impl Planner {
    /// Counts a search of this price that reached `goal`, and makes the goal a hub if that will pay.
    pub(super) fn consider_hub(
        &mut self,
        (world, agent, source): (&World, &Agent, u64),
        goal: Place,
        [search_price, plan_price]: [u64; 2],
    ) -> Result<()> {
        let has_room = self.has_room_for_field(world);
        let (hubs, limit) = (&mut self.hubs, self.budget.limit());
        (hubs.plans, hubs.price) = (hubs.plans + 1, hubs.price + search_price + plan_price);
        let total = (hubs.price / hubs.plans).saturating_mul(hubs.backlog);
        hubs.is_rushed |= hubs.plans >= SAMPLE && total / MAX_TICKS > limit;
        if hubs.is_rushed
            && has_room
            && hubs.backlog > UNITS_PER_HUB * (1 + hubs.hubs.len() as u64)
            && search_price > plan_price
            && search_price * SEARCHES_PER_HUB > PlanningBudget::price_of_flood(world)
            && !agent.is_capped()
        {
            let field = Field::new(world, FloodKind::Toward, &[(goal, 0.0)], f64::INFINITY, agent)?;
            hubs.hubs.push(Hub { source, agent: agent.clone(), field });
        }
        Ok(())
    }
}

/// Follows the first route until it meets the second, and then the second backward. Returns `None`
/// if the agent cannot take those steps backward.
fn join(graph: &AgentGraph, routes: &[Path; 2], goal: Place) -> Result<Option<Path>> {
    let (Some(out), Some(back)) = (Steps::new(&routes[0], graph, 0.0)?, Steps::new(&routes[1], graph, 0.0)?)
    else {
        return Ok(None);
    };
    // Two routes that have met stay together, unless a turn cost makes their headings matter.
    let pairs = out.places.iter().rev().zip(back.places.iter().rev());
    let shared = pairs.take_while(|(one, other)| one == other).count();
    if shared == 0 || graph.rules.turn_cost > 0.0 || !graph.may_end_on(back.places[0]) {
        return Ok(None);
    }
    let mut moves = Vec::with_capacity(out.moves.len() + back.moves.len());
    // The builder takes the moves from the last to the first.
    for (ends, &by) in back.places.windows(2).zip(&back.moves).take(back.places.len() - shared) {
        let Some(by) = reverse(graph, [ends[1], ends[0]], by)? else { return Ok(None) };
        moves.push(by);
    }
    moves.extend(out.moves[..out.places.len() - shared].iter().rev());
    MoveListBuilder::lay(graph, out.places[0], moves.into_iter(), goal).map(Some)
}

/// The move that undoes `by`, if the agent can take it in the middle of a path.
fn reverse(graph: &AgentGraph, [from, to]: [LocalPlace; 2], by: Move) -> Result<Option<Move>> {
    let by = if let Move::Step(step) = by { Move::Step(step.opposite()) } else { by };
    let is_allowed = graph.take(from, by)?.is_some_and(|(end, _)| end == to);
    Ok((is_allowed && !graph.cell_cost(from)?.is_stop).then_some(by))
}
