//! Follows the edits of the map and of given fields.

use super::Crowd;
use super::flow::Goal;
use super::ground::Ground;
use super::unit::{Need, Order, Then, Unit, UnitStatus};
use super::vector::{Vector, max, min};
use crate::follow::{MapDiff, PlanningBudget};
use crate::runtime::Job;
use crate::{Map, World};

/// What an edit has changed for one kind of agent.
enum Change {
    Nothing,
    /// With whether any step has become cheaper or possible.
    Some(Box<MapDiff>, bool),
    Everything,
}

impl Crowd {
    /// Gives the crowd the present state of its map. A unit whose cell has been closed is moved out
    /// at once, and the routes that the edits affect are planned again within the budget.
    pub fn set_map(&mut self, map: &Map) {
        let world = World::from(map.clone());
        if world.is_copy_of(&self.world) {
            return;
        }
        self.drop_removed();
        let old = std::mem::replace(&mut self.world, world);
        let is_same_grid = old
            .floors()
            .iter()
            .all(|old| old.layout() == map.layout() && old.region() == map.region());
        let mut changes: Vec<_> = (0..self.grounds.end()).map(|_| Change::Nothing).collect();
        let mut old_grounds: Vec<_> = changes.iter().map(|_| None).collect();
        for (index, ground) in self.grounds.iter_mut() {
            let before = std::mem::replace(ground, Ground::new(&self.world, ground.agent.clone()));
            let is_unchanged = || {
                ground.graph.changes_since(&before.graph).is_some_and(|changes| changes.is_empty())
            };
            changes[index as usize] = match is_same_grid {
                true if is_unchanged() => Change::Nothing,
                true => MapDiff::between(&old, &self.world, &ground.agent)
                    .ok()
                    .flatten()
                    .map_or(Change::Everything, Change::of),
                false => Change::Everything,
            };
            old_grounds[index as usize] = Some(before);
        }
        for (&(ground, goal), flow) in self.flows.entries_mut() {
            match &changes[ground as usize] {
                Change::Nothing => {}
                change => flow.map_has_changed(&self.grounds[ground], goal, change.may_open_ways()),
            }
        }
        let (mut budget, mut has_moved) = (PlanningBudget::new(self.planning_budget), false);
        for unit in self.units.iter_mut() {
            let (ground, change) = (&self.grounds[unit.ground], &mut changes[unit.ground as usize]);
            if matches!(change, Change::Nothing) {
                continue;
            }
            let before = unit.position;
            unit.spot = unit.spot.filter(|_| is_same_grid);
            if let (Some(spot), Some(old)) = (unit.spot, &old_grounds[unit.ground as usize])
                && ground.open(spot.cell).is_none()
                && let Some(exit) = ground.way_out(old, spot.cell, before)
            {
                (unit.spot, unit.position) =
                    (Some(exit), ground.clamp(&exit, before, unit.clearance));
            }
            unit.refresh(ground);
            has_moved |= unit.position != before;
            let is_moved_far = unit.position.distance(before) > unit.settings.radius;
            // The owner of a steered unit decides whether it sets out again.
            let is_led = !matches!(unit.order, Order::Steer(..));
            if unit.status == UnitStatus::Unreachable && change.may_open_ways()
                || unit.has_ended() && is_moved_far && is_led
            {
                unit.start_again();
            } else if is_moved_far && unit.status != UnitStatus::Moving {
                unit.rest();
            } else if is_moved_far && unit.is_travelling() && unit.order != Order::Path {
                unit.plan_again();
            } else if unit.is_travelling() {
                unit.check_route(ground, change, &mut budget);
            }
        }
        if has_moved {
            self.forget_neighbours();
        }
    }

    /// Makes units read a given field again if its owner has changed it.
    pub(super) fn notice_changed_fields(&mut self) {
        if !std::mem::take(&mut self.may_have_given_fields) {
            return;
        }
        let mut changed = Vec::new();
        for (&key @ (_, goal), flow) in self.flows.entries_mut() {
            if let (Goal::Given(_), Some(field)) = (goal, &flow.field) {
                self.may_have_given_fields = true;
                let steps = field.with(|field| field.steps());
                if std::mem::replace(&mut flow.seen_steps, steps) != steps {
                    flow.forget_waypoints();
                    changed.push(key);
                }
            }
        }
        if changed.is_empty() {
            return;
        }
        for unit in self.units.iter_mut().filter(|unit| unit.order == Order::Field) {
            match unit.status {
                _ if !changed.contains(self.flows.key(unit.flow)) => {}
                UnitStatus::Moving => unit.forget_route(),
                _ => unit.start_again(),
            }
        }
    }
}

impl Change {
    fn of(mut diff: MapDiff) -> Self {
        let mut budget = PlanningBudget::UNLIMITED;
        let opens_ways = diff.may_shorten(Default::default(), None, &mut budget).unwrap_or(true);
        Self::Some(diff.into(), opens_ways)
    }

    fn may_open_ways(&self) -> bool {
        !matches!(self, Self::Some(_, false))
    }
}

impl Unit {
    /// Drops the unit's route, and stops it until it has a new one.
    pub(super) fn plan_again(&mut self) {
        self.waypoint = None;
        self.forget_route();
    }

    /// Makes a unit that has ended its trip take up its order again.
    fn start_again(&mut self) {
        self.status = UnitStatus::Moving;
        self.rest();
    }

    fn check_route(&mut self, ground: &Ground, change: &mut Change, budget: &mut PlanningBudget) {
        let (Some(next), Some(spot)) = (self.waypoint, self.spot) else { return };
        let Change::Some(diff, opens_ways) = change else { return self.forget_route() };
        if self.route.is_empty() && !next.is_last() {
            return self.ask(Need::Look);
        }
        let mut from = self.position;
        let is_crossed = [next].iter().chain(self.route.iter().rev()).any(|waypoint| {
            let line = [from, waypoint.position];
            from = if let Then::Jump(exit) = waypoint.then { exit } else { waypoint.position };
            diff.costlier_areas.iter().any(|&(_, centre, radius)| {
                distance_to_line(Vector::from(centre) + ground.footprint.shift.into(), line)
                    <= radius as f32
            })
        });
        let keeps_its_path = self.order == Order::Path && !self.is_returning;
        let may_shorten = |diff: &mut MapDiff, budget: &mut PlanningBudget| {
            let ends =
                [ground.to_cell(spot.cell), ground.cell_at(self.destination())].map(Into::into);
            let ahead = ground.line_cost(spot.cell, [self.position, next.position]).unwrap_or(0.0);
            let cost = (next.cost_beyond + ahead) / ground.outline.step_length;
            let reaches_target = self.route.first().unwrap_or(&next).then == Then::Arrive;
            diff.may_shorten(ends, reaches_target.then_some(cost.into()), budget).unwrap_or(true)
        };
        // A unit that walks straight to its target needs no shortcut.
        let is_straight = next.then == Then::Arrive && !ground.has_jumps();
        if is_crossed && keeps_its_path {
            self.ask(Need::Look);
        } else if is_crossed
            || (*opens_ways && !keeps_its_path && !is_straight && may_shorten(diff, budget))
        {
            self.forget_route();
        }
    }
}

fn distance_to_line(point: Vector, [from, to]: [Vector; 2]) -> f32 {
    let share =
        (point - from).dot(to - from) / max((to - from).length_squared(), f32::MIN_POSITIVE);
    point.distance(from + (to - from) * min(max(share, 0.0), 1.0))
}
