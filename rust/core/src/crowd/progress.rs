//! What a unit does after a step: it passes waypoints, arrives, or returns to its home.

use super::avoidance::Choice;
use super::ground::Ground;
use super::unit::{Need, Order, Then, Unit, UnitStatus};
use super::vector::{Vector, max, min};

/// A unit is stuck when it has made no progress in the time that it takes to walk this many times
/// its own diameter.
pub(super) const STUCK: f32 = 4.0;
/// The time, measured in the same way, for which a unit tries to get into its group.
const PATIENCE: f32 = 4.0;
/// The part of that time that a unit gets back for each half radius of progress.
const REFUND: f32 = 1.0;
/// A unit that has been pushed back makes progress again when it has regained this many radii.
const SETBACK: f32 = 4.0;

impl Unit {
    /// Passes waypoints, notices arrival, and sends a displaced unit home. `spreads` holds the
    /// square of the radius that the arrived units of each group need.
    #[inline]
    pub(super) fn check_progress(
        &mut self,
        ground: &Ground,
        choice: &Choice,
        seconds: f32,
        spreads: &[f32],
    ) {
        let radius = self.settings.radius;
        let is_steered =
            matches!(self.order, Order::Steer(..)) && self.status == UnitStatus::Moving;
        if !self.is_travelling() && !is_steered {
            if self.status != UnitStatus::Moving {
                self.keep_home(choice, seconds);
            }
            return;
        }
        if self.waypoint.is_none() && !is_steered {
            return;
        }
        let (left, was_stalled_for, speed) =
            (self.cost_left(), self.stalled_for, self.settings.speed);
        let is_starting = self.drive.length_squared() < 0.04 * speed * speed && left > radius;
        let stall = seconds * speed / (2.0 * radius);
        self.waited_at_group += if choice.touches_group { stall } else { 0.0 };
        if left < self.least_cost - 0.5 * radius || is_starting {
            (self.least_cost, self.stalled_for) = (left, 0.0);
            self.waited_at_group = max(self.waited_at_group - REFUND, 0.0);
        } else {
            self.least_cost = max(self.least_cost, left - SETBACK * radius);
            self.stalled_for += stall;
        }
        let is_stuck = self.stalled_for > STUCK;
        if self.is_returning && (choice.is_displaced || is_stuck) {
            let home = self.home;
            self.rest();
            if choice.is_displaced {
                (self.home, self.is_displaced) = (home, true);
            }
            return;
        }
        let joins_group = choice.touches_group
            && !self.is_returning
            && (self.waited_at_group > PATIENCE
                || left <= spreads[self.group as usize].sqrt() + radius);
        let Some(next) = self.waypoint else {
            if joins_group {
                self.end_trip(UnitStatus::Arrived);
            } else if choice.touches_wall && self.stalled_for > 0.25 {
                // The route of a steered unit may lead between two walls that touch at a corner.
                self.waypoint = self.spot.and_then(|spot| ground.squeeze(spot, self.drive, left));
            }
            return;
        };
        let (distance, size) =
            (next.position.distance(self.position), min(radius, ground.outline.room));
        let rounding = 1e-6 * (self.position.x.abs() + self.position.y.abs());
        // A waypoint may be nearer to a wall than the unit can go.
        let is_held_off = || {
            choice.touches_wall && self.spot.is_some_and(|spot| ground.holds(&spot, next.position))
        };
        match next.then {
            _ if joins_group
                || choice.is_end_taken
                || next.is_last()
                    && (distance <= 0.01 * size + rounding
                        || is_stuck && distance < 2.0 * radius && self.is_blocked()) =>
            {
                let is_short = next.then == Then::GiveUp
                    || self.route.first().is_some_and(|end| end.then == Then::GiveUp);
                self.end_trip(if is_short { UnitStatus::Unreachable } else { UnitStatus::Arrived });
            }
            Then::Jump(exit) if distance <= 0.1 * size + rounding => self.jump(ground, exit),
            _ if is_steered && is_stuck => self.plan_again(),
            Then::Continue if distance <= 0.5 * size + rounding || is_held_off() => {
                self.take_next_waypoint(ground);
                self.ask(Need::Look);
            }
            _ if (self.stalled_for / 2.0) as u32 > (was_stalled_for / 2.0) as u32 => {
                self.ask(Need::Look)
            }
            _ if choice.touches_wall => self.cells_until_look = 1,
            _ => {}
        }
    }

    /// Whether the unit has gone less than half as far ahead as it wanted to.
    fn is_blocked(&self) -> bool {
        self.velocity.dot(self.drive) <= 0.5 * self.drive.length_squared()
    }

    pub(super) fn end_trip(&mut self, status: UnitStatus) {
        if !self.is_returning {
            self.status = status;
        }
        self.drive = Vector::ZERO;
        self.rest();
    }

    fn jump(&mut self, ground: &Ground, exit: Vector) {
        let to = ground.to_local(ground.cell_at(exit));
        let moves = self.spot.and_then(|spot| ground.graph.moves(spot.cell.into()).ok());
        if moves.is_some_and(|moves| moves.iter().any(|(place, _)| Some(place.cell) == to)) {
            self.place(ground, exit);
            self.take_next_waypoint(ground);
            self.reset_progress();
        } else if self.order == Order::Field && !self.is_returning {
            self.end_trip(UnitStatus::Unreachable);
        } else {
            self.waypoint = None;
            self.forget_route();
        }
    }

    /// A resting unit returns to its home a moment after the last push.
    fn keep_home(&mut self, choice: &Choice, seconds: f32) {
        const WAIT: f32 = 0.5;
        self.is_displaced |= choice.is_displaced;
        self.stalled_for = if choice.borrowed_rank != 0 || !self.is_displaced {
            0.0
        } else {
            self.stalled_for + seconds
        };
        if !self.is_displaced {
            self.home = self.position;
        } else if self.stalled_for > WAIT {
            self.is_returning = self.settings.speed > 0.0;
            if self.is_returning { self.forget_route() } else { self.rest() }
        }
    }
}
