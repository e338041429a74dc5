//! The flow field that units with the same goal share.
//!
//! A restored crowd has to behave as the saved one did, although it lacks the saved one's fields.
//! So a field is only a cache. Units may read it once a price that depends only on the saved state
//! has been paid from the planning budget, and it is then brought fully up to date. The flood runs
//! while the price is being paid, so that little or none of it is left by then.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::ground::{Ground, Spot};
use super::unit::{Then, Waypoint};
use super::vector::{Vector, min};
use crate::follow::PlanningBudget;
use crate::geometry::LocalCell;
use crate::runtime::{Job, SharedJob};
use crate::{Cell, Field, FloodKind, Region, Result};

/// How many cells ahead a unit looks along a field.
const LOOK_AHEAD: usize = 32;
/// The price of flooding one cell, in thousandths of a unit of the budget.
const CELL_PRICE: u64 = 12;
/// The most goals that a field has in place of one that cannot be reached.
const MAX_STAND_INS: usize = 8;
/// The highest cost up to which a field is flooded.
const MAX_REACH: f64 = 1e30;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Goal {
    Cell(i32, i32),
    /// The number of a field that the caller gave.
    Given(u32),
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct FlowState {
    /// The cost up to which the field is flooded.
    pub reach: f64,
    /// The cells where partial paths to the goal have ended.
    pub stand_ins: Vec<[i32; 2]>,
    /// The part of the field's price that has not been paid.
    pub owed: u64,
}

impl FlowState {
    /// The cost at which the stand-ins start. Where steps lead only one way, they would otherwise
    /// attract units that can reach the goal itself.
    fn handicap(&self) -> f64 {
        if self.stand_ins.is_empty() { 0.0 } else { self.reach }
    }

    /// The highest cost in the field.
    fn max_cost(&self) -> f64 {
        self.reach + self.handicap()
    }

    pub fn is_valid(&self) -> bool {
        (0.0..=MAX_REACH).contains(&self.reach)
            && self.stand_ins.len() <= MAX_STAND_INS
            && self.owed <= CELL_PRICE * Region::MAX_CELLS
    }
}

#[derive(Default)]
pub(super) struct Flow {
    pub state: FlowState,
    pub field: Option<SharedJob<Field>>,
    /// The number of steps that a given field had run when it was last looked at.
    pub seen_steps: u64,
    /// Whether the field has been started on the present map.
    is_current: bool,
    /// The waypoint for each cell that has been asked about.
    waypoints: HashMap<LocalCell, Option<Waypoint>>,
}

impl Flow {
    pub fn given(field: SharedJob<Field>) -> Self {
        Self {
            seen_steps: field.with(|field| field.steps()),
            field: Some(field),
            ..Self::default()
        }
    }

    fn price(&self, ground: &Ground) -> u64 {
        let side = 2.0 * self.state.max_cost() / ground.graph.least_weight().max(1e-3);
        let cells = ground.graph.lattice(0).size.area() as u64;
        CELL_PRICE * if self.state.reach > 0.0 { cells.min((side * side) as u64) } else { cells }
    }

    pub fn forget_waypoints(&mut self) {
        (self.waypoints, self.is_current) = (HashMap::new(), false);
    }

    /// Makes units wait for the field to follow an edit. Most edits need only a repair.
    pub fn map_has_changed(&mut self, ground: &Ground, goal: Goal, may_open_ways: bool) {
        self.forget_waypoints();
        if may_open_ways && !self.state.stand_ins.is_empty() {
            self.state.stand_ins.clear();
            self.restart(ground);
        } else if self.state.owed == 0 && (self.state.reach > 0.0 || matches!(goal, Goal::Given(_)))
        {
            self.state.owed = self.price(ground) / 2;
        }
    }

    fn restart(&mut self, ground: &Ground) {
        self.forget_waypoints();
        (self.field, self.state.owed) = (None, self.price(ground));
    }

    /// Makes the crowd's own field reach a unit whose route has this cost. `end` is where that
    /// route ends, if it falls short of the goal.
    pub fn cover(&mut self, ground: &Ground, cost: f64, end: Option<Cell>) {
        let end = end.map(|end| [end.x, end.y]).filter(|end| {
            self.state.stand_ins.len() < MAX_STAND_INS && !self.state.stand_ins.contains(end)
        });
        if cost >= self.state.reach || end.is_some() {
            self.state.stand_ins.extend(end);
            self.state.reach = self.state.reach.max(1.5 * cost + 32.0).min(MAX_REACH);
            self.restart(ground);
        }
    }

    /// Pays what the budget allows, and returns whether the field may be read.
    pub fn pay(
        &mut self,
        ground: &Ground,
        goal: Goal,
        budget: &mut PlanningBudget,
    ) -> Result<bool> {
        const INSTALMENT: u64 = 100;
        while self.state.owed > 0 && budget.has_room() {
            let paid = self.state.owed.min(1000 * INSTALMENT);
            budget.spend(paid);
            self.state.owed -= paid;
            // An edit would restart an unfinished flood, so edits wait until the end.
            if let (Goal::Cell(..), Some(field)) = (goal, self.start(ground, goal, false)?) {
                field.with(|field| PlanningBudget::new(INSTALMENT as u32).run_flood(field));
            }
        }
        Ok(self.state.owed == 0)
    }

    fn start(
        &mut self,
        ground: &Ground,
        goal: Goal,
        must_update: bool,
    ) -> Result<Option<&SharedJob<Field>>> {
        let world = &ground.graph.world;
        match (&self.field, goal) {
            (None, Goal::Cell(x, y)) => {
                let stand_ins = self.state.stand_ins.iter().map(|&at| (at, self.state.handicap()));
                let seeds: Vec<_> = stand_ins
                    .chain([([x, y], 0.0)])
                    .map(|([x, y], cost)| (Cell::new(x, y), cost))
                    .filter(|&(cell, _)| ground.to_local(cell).is_some())
                    .map(|(cell, cost)| (cell.into(), cost))
                    .collect();
                let field = Field::new(
                    world,
                    FloodKind::Toward,
                    &seeds,
                    self.state.max_cost(),
                    &ground.agent,
                )?;
                self.field = Some(SharedJob::new(field));
            }
            (Some(field), Goal::Cell(..)) => {
                field.with(|field| {
                    if must_update || field.is_done() { field.update(world) } else { Ok(()) }
                })?;
            }
            _ => {}
        }
        Ok(self.field.as_ref())
    }

    /// Brings a field that has been paid for up to date. Returns false for a given field that its
    /// owner is still filling.
    pub fn finish(&mut self, ground: &Ground, goal: Goal) -> Result<bool> {
        if !self.is_current
            && let Some(field) = self.start(ground, goal, true)?
        {
            let steps = field.with(|field| {
                if matches!(goal, Goal::Given(_)) && !field.is_done() {
                    return Ok(None);
                }
                field
                    .update(&ground.graph.world)
                    .and_then(|()| field.finish())
                    .map(|()| Some(field.steps()))
            })?;
            (self.is_current, self.seen_steps) =
                (steps.is_some(), steps.unwrap_or(self.seen_steps));
        }
        Ok(self.is_current)
    }

    /// Where a unit walks to next. Beside a corner, it may not see what the centre of its cell sees.
    pub fn waypoint_from(
        &mut self,
        ground: &Ground,
        goal: Goal,
        spot: Spot,
        from: Vector,
    ) -> Result<Option<Waypoint>> {
        let is_hidden = |next: &Waypoint| {
            !spot.walls.is_empty() && ground.line_cost(spot.cell, [from, next.position]).is_none()
        };
        match self.waypoint(ground, goal, spot.cell)? {
            Some(next) if is_hidden(&next) => self.read(ground, goal, spot.cell, from),
            shared => Ok(shared),
        }
    }

    fn read(
        &self,
        ground: &Ground,
        goal: Goal,
        cell: LocalCell,
        from: Vector,
    ) -> Result<Option<Waypoint>> {
        let Some(field) = &self.field else { return Ok(None) };
        field.with(|field| read(field, ground, goal, (from, cell), self.state.handicap()))
    }

    /// Where a unit at the centre of `cell` walks to next, unless the field has not reached that cell.
    pub fn waypoint(
        &mut self,
        ground: &Ground,
        goal: Goal,
        cell: LocalCell,
    ) -> Result<Option<Waypoint>> {
        if let Some(&known) = self.waypoints.get(&cell) {
            return Ok(known);
        }
        let found = self.read(ground, goal, cell, ground.centre(cell))?;
        if self.waypoints.len() >= 1 << 16 {
            self.waypoints.clear();
        }
        self.waypoints.insert(cell, found);
        Ok(found)
    }
}

fn read(
    field: &Field,
    ground: &Ground,
    goal: Goal,
    (from, cell): (Vector, LocalCell),
    handicap: f64,
) -> Result<Option<Waypoint>> {
    let (mut at, mut ahead) = (ground.to_cell(cell).into(), Vec::with_capacity(LOOK_AHEAD));
    if !field.cost(at)?.is_finite() {
        return Ok(None);
    }
    let mut has_ended = false;
    while ahead.len() < LOOK_AHEAD && !has_ended {
        let next = field.next_place(at)?;
        let open = next
            .and_then(|next| ground.to_local(next.cell))
            .filter(|&next| ground.open(next).is_some());
        // A given field may have been made for an agent that can go where this one cannot.
        if next.is_some() && open.is_none() {
            match ahead.is_empty() {
                true => return Ok(None),
                false => break,
            }
        }
        (at, has_ended) = (next.unwrap_or(at), next.is_none());
        ahead.extend(open);
    }
    let is_goal = matches!(goal, Goal::Given(_)) || goal == Goal::Cell(at.cell.x, at.cell.y);
    let (centre, end) = (ground.centre(cell), if is_goal { Then::Arrive } else { Then::GiveUp });
    if ahead.is_empty() {
        return Ok(Some(Waypoint { position: centre, cost_beyond: 0.0, then: end }));
    }
    let leg = ground.first_leg(from, cell, &ahead);
    if has_ended && leg.passed == ahead.len() && leg.then == Then::Continue {
        return Ok(Some(Waypoint { position: leg.end, cost_beyond: 0.0, then: end }));
    }
    let cost = field.cost(ground.to_cell(ahead[leg.passed.max(1) - 1]).into())?;
    let cost = (if cost >= handicap { cost - handicap } else { cost }) as f32;
    let cost_beyond = min(cost * ground.outline.step_length, 1e30);
    Ok(Some(Waypoint { position: leg.end, cost_beyond, then: leg.then }))
}
