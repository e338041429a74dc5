//! Gives units their waypoints, in turn and within the planning budget.
//!
//! Looks ahead and searches have a budget each, so that long searches never keep the units that
//! already have a route from following it.

use serde::{Deserialize, Serialize};

use super::Crowd;
use super::flow::Goal;
use super::ground::{Ground, Spot};
use super::unit::{Need, Order, Then, Unit, UnitStatus, Waypoint};
use super::vector::{max, min};
use crate::follow::PlanningBudget;
use crate::geometry::LocalCell;
use crate::{Cell, Path, PathStatus, Result, Search};

/// From this many units on, one flood is cheaper than a search for each.
const UNITS_FOR_A_FIELD: u32 = 8;
/// A unit tries a straight line to a target that is at most this many cells away.
const SIGHT: f32 = 512.0;
/// Prices, in thousandths of a unit of the budget.
const LOOK: u64 = 1500;
const PATH_CELL: u64 = 120;
const LINE_CELL: u64 = 10;

/// The progress of looks or of searches.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Turns {
    /// The id of the unit whose turn is next.
    next: i32,
    /// The work that earlier ticks did beyond their budget.
    debt: u64,
}

impl Turns {
    fn open(self, units: u32) -> PlanningBudget {
        let mut budget = PlanningBudget::new(units);
        budget.spend(self.debt);
        budget
    }

    fn close(&mut self, budget: PlanningBudget, units: u32) {
        self.debt =
            if units == 0 { 0 } else { budget.spent().saturating_sub(1000 * u64::from(units)) };
    }
}

/// The budgets of one tick.
pub(super) struct Budgets {
    looks: PlanningBudget,
    searches: PlanningBudget,
}

impl Crowd {
    pub(super) fn open_budgets(&self) -> Budgets {
        let [looks, searches] = self.turns.map(|turns| turns.open(self.planning_budget));
        Budgets { looks, searches }
    }

    pub(super) fn close_budgets(&mut self, budgets: Budgets) {
        self.turns[0].close(budgets.looks, self.planning_budget);
        self.turns[1].close(budgets.searches, self.planning_budget);
    }

    /// Plans for the units that have these indices, as far as the budgets allow.
    pub(super) fn plan(&mut self, mut waiting: Vec<usize>, budgets: &mut Budgets) -> Result<()> {
        // A second round serves the units whose field was begun in the first.
        for _ in 0..2 {
            for is_search in [false, true] {
                let turns = usize::from(is_search);
                let first =
                    waiting.partition_point(|&at| self.units[at].id < self.turns[turns].next);
                for &index in waiting[first..].iter().chain(&waiting[..first]) {
                    let Unit { id, need, spot, .. } = self.units[index];
                    let Some(spot) = spot else {
                        // The agent cannot stand anywhere on the map.
                        if need != Need::Nothing {
                            self.units[index].end_trip(UnitStatus::Unreachable);
                        }
                        continue;
                    };
                    if !(if is_search { &budgets.searches } else { &budgets.looks }).has_room() {
                        break;
                    }
                    match need {
                        Need::Look if !is_search => self.look(index, spot, budgets)?,
                        Need::Detour | Need::Route if is_search => {
                            self.search(index, spot, budgets)?
                        }
                        _ => continue,
                    }
                    if self.units[index].need != need {
                        self.turns[turns].next = id.saturating_add(1);
                    }
                }
            }
            waiting.retain(|&index| self.units[index].need != Need::Nothing);
        }
        Ok(())
    }

    /// The goal of the field that a unit should read, if it should read one.
    fn shared_goal(&self, unit: &Unit) -> Option<Goal> {
        let goal = (unit.flow != 0 && !unit.is_returning).then(|| self.flows.key(unit.flow).1)?;
        (unit.order == Order::Field || self.flows.users(unit.flow) >= UNITS_FOR_A_FIELD)
            .then_some(goal)
    }

    fn look(&mut self, index: usize, spot: Spot, budgets: &mut Budgets) -> Result<()> {
        let goal = self.shared_goal(&self.units[index]);
        let unit = &mut self.units[index];
        let ground = &self.grounds[unit.ground];
        let follows_field = goal.filter(|_| unit.route.is_empty());
        if let Some(goal) = follows_field {
            let flow = &mut self.flows[unit.flow];
            if !(flow.pay(ground, goal, &mut budgets.searches)?) {
                return Ok(());
            }
        }
        let goes_to_a_point = unit.order == Order::Target || unit.is_returning;
        let cells = unit.position.distance(unit.destination()) / ground.outline.step_length;
        let line = if goes_to_a_point && cells <= SIGHT { cells as u64 } else { 0 };
        budgets.looks.spend(LOOK + LINE_CELL * line);
        if goes_to_a_point && let Some(waypoint) = straight_to_destination(ground, unit, spot) {
            unit.route = Vec::new();
            unit.head_for(ground, waypoint);
        } else if let Some(goal) = follows_field {
            let flow = &mut self.flows[unit.flow];
            let is_begun = unit.order == Order::Field || flow.state.reach > 0.0;
            if is_begun && !flow.finish(ground, goal)? {
                return Ok(());
            }
            match if is_begun {
                flow.waypoint_from(ground, goal, spot, unit.position)?
            } else {
                None
            } {
                Some(waypoint) if unit.order == Order::Field => unit.head_for(ground, waypoint),
                None if unit.order == Order::Field => {
                    let end =
                        Waypoint { position: unit.position, cost_beyond: 0.0, then: Then::GiveUp };
                    unit.head_for(ground, end);
                }
                Some(mut waypoint) => {
                    if waypoint.then == Then::Arrive {
                        match end_at_destination(ground, unit, spot) {
                            Some(end) => waypoint = end,
                            // A place in a formation may be hidden even from the goal's own cell.
                            None if waypoint.position == spot.centre => {
                                unit.need = Need::Route;
                                return Ok(());
                            }
                            None => waypoint.then = Then::Continue,
                        }
                    }
                    unit.head_for(ground, waypoint);
                }
                None => unit.need = Need::Route,
            }
        } else {
            follow_route(ground, unit, spot);
        }
        Ok(())
    }

    fn search(&mut self, index: usize, spot: Spot, budgets: &mut Budgets) -> Result<()> {
        let goal = self.shared_goal(&self.units[index]);
        let unit = &mut self.units[index];
        let ground = &self.grounds[unit.ground];
        if let Some(goal) = goal {
            // The search of another unit may have made the field reach this one.
            let flow = &mut self.flows[unit.flow];
            if !flow.pay(ground, goal, &mut budgets.searches)? {
                return Ok(());
            }
            if flow.state.reach > 0.0
                && flow.finish(ground, goal)?
                && let Some(waypoint) = flow.waypoint(ground, goal, spot.cell)?
                && !(waypoint.then == Then::Arrive && waypoint.position == spot.centre)
                && unit.route.is_empty()
                && unit.need == Need::Route
            {
                unit.need = Need::Look;
                return Ok(());
            }
        }
        let budget = &mut budgets.searches;
        let any_length = |cells: &[LocalCell]| cells.len();
        if let (Need::Detour, Some(waypoint)) = (unit.need, unit.waypoint) {
            let (path, cells) = find_path(ground, spot, ground.cell_at(waypoint.position), budget);
            if path.status() == PathStatus::Found {
                let detour =
                    ground.waypoints((unit.position, spot.cell), &cells, any_length, waypoint);
                unit.route.extend(detour);
                unit.take_next_waypoint(ground);
                return Ok(());
            }
        }
        let (destination, end_cell) = (unit.destination(), ground.cell_at(unit.destination()));
        let (path, cells) = find_path(ground, spot, end_cell, budget);
        let last = cells.last().and_then(|&cell| ground.spot(cell)).unwrap_or(spot);
        let (is_found, is_there) =
            (path.status() == PathStatus::Found, ground.to_cell(last.cell) == end_cell);
        let end = Waypoint {
            position: if is_there {
                ground.clamp(&last, destination, unit.clearance)
            } else {
                last.centre
            },
            cost_beyond: 0.0,
            then: if is_found { Then::Arrive } else { Then::GiveUp },
        };
        unit.route = ground.waypoints((unit.position, spot.cell), &cells, any_length, end);
        unit.take_next_waypoint(ground);
        if goal.is_some() {
            let stand_in = (!is_found).then(|| ground.to_cell(last.cell));
            let cost = if path.cost().is_finite() { path.cost() } else { 0.0 };
            self.flows[unit.flow].cover(ground, cost, stand_in);
        }
        Ok(())
    }
}

/// Searches for a path or a partial path. It also returns the cells after the first.
fn find_path(
    ground: &Ground,
    from: Spot,
    to: Cell,
    budget: &mut PlanningBudget,
) -> (Path, Vec<LocalCell>) {
    let mut agent = ground.agent.clone();
    agent.allow_partial_path = true;
    let start = ground.to_cell(from.cell).into();
    let mut search = Search::in_world(ground.graph.world.clone(), start, &[to.into()], &agent);
    // A search that spanned several ticks could not be restored, so later ticks pay for a long one.
    let mut work = PlanningBudget::UNLIMITED;
    work.run_search(&mut search);
    let path = search.into_path();
    let cells: Vec<_> = path.cells().skip(1).map_while(|cell| ground.to_local(cell)).collect();
    budget.spend(work.spent() + LOOK + PATH_CELL * cells.len() as u64);
    (path, cells)
}

/// The unit's destination and the cost of walking straight there, if no wall is in the way.
fn line_to_destination(ground: &Ground, unit: &Unit, spot: Spot) -> Option<(Waypoint, f32)> {
    let destination = unit.destination();
    let last = ground.spot(ground.to_local(ground.cell_at(destination))?)?;
    let position = ground.clamp(&last, destination, unit.clearance);
    let cost = ground.line_cost(spot.cell, [unit.position, position])?;
    Some((Waypoint { position, cost_beyond: 0.0, then: Then::Arrive }, cost))
}

fn end_at_destination(ground: &Ground, unit: &Unit, spot: Spot) -> Option<Waypoint> {
    line_to_destination(ground, unit, spot).map(|(waypoint, _)| waypoint)
}

/// The unit's destination, if no route can be cheaper than the straight line to it.
fn straight_to_destination(ground: &Ground, unit: &Unit, spot: Spot) -> Option<Waypoint> {
    let (distance, step) = (unit.position.distance(unit.destination()), ground.outline.step_length);
    (distance <= SIGHT * step && !ground.has_jumps()).then_some(())?;
    // A unit that has come to a stop cell by a partial path does not pass through it.
    ground.open(spot.cell).filter(|cost| !cost.is_stop)?;
    let (waypoint, cost) = line_to_destination(ground, unit, spot)?;
    (cost <= 1.001 * distance * ground.graph.least_weight() as f32).then_some(waypoint)
}

/// Skips the waypoints that a unit with a route of its own no longer needs.
fn follow_route(ground: &Ground, unit: &mut Unit, spot: Spot) {
    let Some(mut current) = unit.waypoint.filter(|at| at.is_last() || !unit.route.is_empty())
    else {
        return if unit.route.is_empty() {
            unit.need = Need::Route
        } else {
            unit.take_next_waypoint(ground)
        };
    };
    let cost_by = |waypoint: &Waypoint| {
        Some(
            ground.line_cost(spot.cell, [unit.position, waypoint.position])? + waypoint.cost_beyond,
        )
    };
    let (mut cost, mut kept) = (cost_by(&current), unit.route.len());
    // A path that the caller gave keeps its shape.
    let near = if unit.order == Order::Path {
        2.0 * ground.outline.step_length + unit.settings.radius
    } else {
        f32::MAX
    };
    while current.then == Then::Continue
        && unit.position.distance(current.position) <= near
        && let Some(&next) = unit.route[..kept].last()
        && let Some(through) =
            cost_by(&next).filter(|&through| cost.is_none_or(|cost| through <= 1.001 * cost))
    {
        (current, cost, kept) = (next, Some(through), kept - 1);
    }
    unit.route.truncate(kept);
    // In a crowd, a unit may never reach the waypoint itself, so it aims along the next leg.
    if let (Then::Continue, Some(next)) = (current.then, unit.route.last())
        && (cost.is_none()
            || unit.position.distance(current.position)
                <= min(near, 4.0 * ground.outline.step_length))
    {
        let (leg, leg_cost) =
            (next.position - current.position, current.cost_beyond - next.cost_beyond);
        let shares = std::iter::successors(Some(0.5), |share| Some(share / 2.0));
        let along = shares.take_while(|share| share * leg.length() > ground.outline.room).find_map(
            |share| {
                let cost_beyond = max(current.cost_beyond - leg_cost * share, 0.0);
                let point =
                    Waypoint { position: current.position + leg * share, cost_beyond, ..current };
                let through = cost_by(&point)
                    .filter(|&through| cost.is_none_or(|cost| through <= 1.01 * cost))?;
                Some((point, Some(through)))
            },
        );
        (current, cost) = along.unwrap_or((current, cost));
    }
    unit.head_for(ground, current);
    if cost.is_none() {
        unit.need = Need::Detour;
    }
}

impl Unit {
    fn head_for(&mut self, ground: &Ground, waypoint: Waypoint) {
        let cells = self.position.distance(waypoint.position) / ground.outline.step_length;
        self.cells_until_look =
            if waypoint.is_last() { u8::MAX } else { min(max(cells / 3.0, 1.0), 16.0) as u8 };
        if let Some(old) = self.waypoint.filter(|old| waypoint.cost_beyond <= old.cost_beyond) {
            // On cheap ground, a farther waypoint raises the estimate. That is no setback.
            let left = |to: Waypoint| to.cost_beyond + to.position.distance(self.position);
            self.least_cost = min(self.least_cost + max(left(waypoint) - left(old), 0.0), f32::MAX);
        }
        (self.waypoint, self.need) = (Some(waypoint), Need::Nothing);
    }

    pub(super) fn take_next_waypoint(&mut self, ground: &Ground) {
        match self.route.pop() {
            Some(waypoint) => self.head_for(ground, waypoint),
            None => self.plan_again(),
        }
    }
}
