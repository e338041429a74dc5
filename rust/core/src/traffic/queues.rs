//! Keeps units with the same target from pushing each other off it forever.

use super::Traffic;
use super::nodes::{NOWHERE, Node};
use super::progress::Progress;
use super::route::Route;
use super::table::UNKNOWN;
use super::unit::{Role, RouteState, Unit};
use crate::PathStatus;

/// A queue lasts for this many steps while its target is free. The unit that held the target may
/// only have stepped aside, and the whole queue would otherwise start to push.
pub(super) const QUEUE_STEPS: u8 = 8;

impl Unit {
    /// Whether the unit, which stands on `node`, holds the target of `other` or is queuing for it,
    /// and has as much right to it.
    #[inline]
    pub fn is_ahead_of(&self, node: Node, other: &Self) -> bool {
        let target = self.route.target();
        target == other.route.target()
            && (node == target || self.is_queuing())
            && (self.can_arrive() || !other.can_arrive())
    }
}

impl Traffic {
    /// The unit that stands on a unit's target and has the same target.
    #[inline]
    fn holder(&self, unit: &Unit) -> Option<&Unit> {
        let target = unit.route.target();
        let occupant = self.board.occupant(target).map(|index| &self.units[index]);
        occupant.filter(|occupant| occupant.is_ahead_of(target, unit))
    }

    /// If another unit holds a unit's target, a unit without a goal gives the target up. A unit
    /// with a goal queues as soon as it can get no closer.
    #[inline]
    pub(super) fn update_queuing(&mut self, index: usize) {
        let (unit, at) = (&self.units[index], self.board.at[index]);
        if self.holder(unit).is_none() {
            self.units[index].queue_steps = unit.queue_steps.saturating_sub(1);
            return;
        } else if !unit.has_goal {
            return self.units[index].settle(at);
        }
        let remaining = unit.route.remaining(unit.route.distance(self.nodes, at));
        let is_held_up = unit.is_queuing() || unit.progress.is_stalled;
        let is_queuing = (is_held_up && !unit.progress.is_new_best(remaining)) || {
            let next = unit.route.next(&mut self.kinds[unit.kind].moves, at);
            next.and_then(|next| self.board.occupant(next)).is_some_and(|other| {
                self.units[other].is_ahead_of(self.board.at[other], unit)
                    || (self.roles[other] == Role::Parked && unit.route.steps_beyond_table() == 0)
            })
        };
        self.units[index].queue_steps = if is_queuing { QUEUE_STEPS } else { 0 };
    }

    /// A unit that stops beside a blocked goal may do so on any side. It takes the first such cell
    /// that it comes to, and heads for a free one if another unit holds its target. Returns whether
    /// the unit has a new route.
    #[inline]
    pub(super) fn choose_side(&mut self, index: usize) -> bool {
        let (unit, at) = (&self.units[index], self.board.at[index]);
        let (moves, target) = (&self.kinds[unit.kind].moves, unit.route.target());
        let goal = self.nodes.of(unit.goal);
        if unit.is_pinned
            || at == NOWHERE
            || goal == NOWHERE
            || unit.route_state == RouteState::Missing
            || !unit.can_arrive()
            || unit.route.steps_beyond_table() > 0
            || [goal, at].contains(&target)
        {
            return false;
        }
        let sides = moves.ends_beside(goal);
        if !sides.contains(&target) {
            return false;
        } else if sides.contains(&at) {
            self.units[index].route = Route::at(at);
            return true;
        }
        let free = sides.into_iter().filter(|&side| self.board.occupant(side).is_none());
        let free = free.filter(|_| self.holder(unit).is_some());
        let known = free.map(|side| (unit.route.distance(self.nodes, side), side));
        let Some((_, side)) = known.min().filter(|&(distance, _)| distance != UNKNOWN) else {
            return false;
        };
        let path = moves.map().find_path(unit.cell, self.nodes.cell(side), &moves.agent);
        if path.status() == PathStatus::Found {
            let (unit, nodes) = (&mut self.units[index], path.cells().map(|at| self.nodes.of(at)));
            (unit.route, unit.queue_steps) = (Route::along(nodes.collect(), path.cost()), 0);
            unit.progress = Progress::NONE;
        }
        path.status() == PathStatus::Found
    }
}
