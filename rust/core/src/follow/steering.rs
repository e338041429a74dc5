//! Guides a unit that moves itself, such as a physics body. It can overshoot a waypoint, turn too
//! early and catch on a corner.

use super::links::LinkState;
use super::order::Staleness;
use super::{
    Location, Position, Segment, Transform, WalkSettings, Walker, closest_on, dot, gap, lerp,
};
use crate::Place;

/// A unit is stuck once it has asked its way this many times without moving.
const STALLS: u8 = 4;
/// A unit is also stuck once it has asked this many times without getting closer to its waypoint.
const SWINGS: u8 = 12;

/// What has been seen of the unit's own movement.
#[derive(Default)]
pub(super) struct Steering {
    /// Where the unit was at the last step, and when it last asked its way.
    seen_at: Option<Position>,
    asked_at: Position,
    /// About how far the unit moves at a time when nothing is in its way.
    stride: f32,
    /// How far the unit was beyond the last waypoint when it passed it.
    pub overshoot: f32,
    stalls: u8,
    /// The line along which a stuck unit returns to its path.
    recovery: Option<[Position; 2]>,
    attempts: u8,
    /// The unit's least distance from its waypoint, and how often it has asked its way since.
    closest: Option<f32>,
    swings: u8,
    /// The cell from which a unit that others push about last saw its waypoint.
    looked_from: Option<Place>,
}

impl Steering {
    pub fn begin_leg(&mut self) {
        (self.overshoot, self.stalls, self.recovery) = (0.0, 0, None);
        (self.closest, self.swings, self.attempts) = (None, 0, 0);
    }
}

fn has_gone_by(at: Position, line @ [_, end]: [Position; 2]) -> bool {
    dot([end, at], line) >= 0.0
}

impl<T: Transform> Walker<T> {
    fn is_next_the_target(&self) -> bool {
        self.plan.reaches_target && self.plan.next + 1 == self.plan.waypoints.len()
    }

    /// Passes the waypoints that a fast unit has run over since the last step. However far beyond
    /// them it is now, it has not left its path.
    pub fn pass_overshot(&mut self, at: Position) {
        let Some(before) = self.steering.seen_at.replace(at).filter(|&before| before != at) else {
            return;
        };
        let (WalkSettings { path_max_distance, .. }, stride) = (self.settings, gap(before, at));
        let (max_distance, range) =
            (path_max_distance as f32, self.settings.target_desired_distance as f32);
        // A longer move than this is a teleport.
        if stride > (4.0 * max_distance).max(2.0 * self.steering.stride) {
            return;
        }
        self.steering.stride = stride.max(0.98 * self.steering.stride);
        while let Some(next) = self.next_waypoint().filter(|_| self.is_walking()) {
            let (least, width) = match self.is_next_the_target() && range > 0.0 {
                true => (range, range),
                false => (max_distance, max_distance / 2.0),
            };
            let is_overshot = gap(at, next) > least
                && has_gone_by(at, [before, next])
                && gap(next, closest_on(next, [before, at])) <= width.min(gap(before, next));
            if !is_overshot {
                break;
            }
            self.pass_waypoint();
            self.steering.overshoot = gap(at, next);
        }
        self.finish_if_done(at, false);
    }

    /// Whether the unit gets no closer to a point because its body touches a wall beside that point.
    fn is_kept_off(&self, at: Position, point: Position) -> bool {
        // In a corner, the body is about this far from a point that touches both walls.
        let (reach, distance) = (1.5 * self.settings.radius as f32, gap(at, point));
        let is_stuck = self.steering.stalls + 1 >= STALLS || self.steering.swings + 1 >= SWINGS;
        is_stuck
            && distance > 0.0
            && distance <= reach
            && self.plan.ground().is_some_and(|ground| {
                let ends =
                    [at, lerp(at, point, 1.0 + reach / distance)].map(|end| self.to_local(end));
                ground.is_clear(ends, f32::INFINITY, self.local_radius()) == Ok(false)
            })
    }

    /// Whether the unit counts as having reached the end of a leg that it walks. It may pass a
    /// waypoint from `leeway` away, because others are in its way.
    fn is_at_end(&self, at: Position, line @ [_, next]: [Position; 2], leeway: f32) -> bool {
        let WalkSettings { precision, radius, cell_to_cell, .. } = self.settings;
        let (distance, desired) = (gap(at, next), self.settings.path_desired_distance as f32);
        let range = self.settings.target_desired_distance as f32;
        if self.is_next_the_target() && self.is_kept_off(at, next) {
            return true;
        } else if self.is_next_the_target() && range > 0.0 {
            return distance <= range && !cell_to_cell || distance <= precision / 16.0;
        }
        let limit = (self.settings.path_max_distance as f32).max(self.steering.overshoot);
        if has_gone_by(at, line) && distance <= limit || distance <= desired.min(precision / 16.0) {
            return true;
        } else if distance > desired.max(leeway) {
            return false;
        } else if self.steering.stalls + 1 >= STALLS {
            return true;
        }
        match (self.plan.waypoints.get(self.plan.next + 1), self.plan.ground()) {
            (None, _) if self.plan.reaches_target => {
                distance <= precision && leeway == 0.0 && !cell_to_cell
            }
            _ if cell_to_cell => false,
            (Some(after), Some(ground))
                if (radius > 0.0 || leeway > 0.0) && after.segment == Segment::Walk =>
            {
                // A unit that others push about needs only to see its way.
                let radius = if leeway > 0.0 { 0.0 } else { self.local_radius() };
                let ends = [self.to_local(at), after.location()];
                ground.is_clear(ends, f32::INFINITY, radius) == Ok(true)
            }
            _ => true,
        }
    }

    /// Passes each waypoint that the unit is near or has gone by, and each cell on the way.
    pub fn catch_up(&mut self, at: Position, leeway: f32) {
        while let Some(line @ [last, next]) = self.current_segment() {
            let is_there = if self.is_walking() {
                self.is_at_end(at, line, leeway) && self.safe_distance(at, next, f32::MAX) > 0.0
            } else {
                let may_go = self.approach_link();
                let (distance, limit) = (gap(at, next), self.settings.path_max_distance as f32);
                let is_in_place = gap(last, next) <= self.settings.path_desired_distance as f32;
                match &mut self.link {
                    LinkState::Waiting => false,
                    LinkState::Walking(share) => {
                        *share = 1.0 - (distance / gap(last, next)).min(1.0);
                        self.is_at_end(at, line, leeway)
                    }
                    LinkState::None => {
                        distance < gap(at, last).min(limit) && !is_in_place || may_go && is_in_place
                    }
                }
            };
            if !is_there {
                let left = gap(closest_on(at, line), next);
                while self.leg.as_ref().and_then(|leg| leg.border).is_some_and(|(_, at)| left < at)
                {
                    self.cross_border();
                }
                break;
            }
            let overshoot = self.steering.overshoot.min(gap(at, next));
            self.pass_waypoint();
            self.steering.overshoot = overshoot;
        }
        // A unit that goes from cell to cell is at its waypoint only to within rounding.
        let behind = self.waypoint(self.plan.next.wrapping_sub(1));
        let resting = behind.filter(|&behind| {
            self.settings.cell_to_cell && gap(behind, at) <= self.settings.precision / 16.0
        });
        let left = self.distance_left(resting.unwrap_or(at));
        self.finish_if_done(at, left <= self.settings.precision * 1e-3);
    }

    /// Notes that the unit has asked its way. If it is stuck on a corner beside its path, it is led
    /// back to the path first.
    pub fn note_request(&mut self, at: Position) {
        let distance = self.next_waypoint().map_or(0.0, |next| gap(at, next));
        let steering = &mut self.steering;
        let moved = gap(std::mem::replace(&mut steering.asked_at, at), at);
        let is_stalled = moved < 0.02 * steering.stride;
        steering.stalls = if is_stalled { steering.stalls + 1 } else { 0 };
        if steering.closest.is_none_or(|closest| distance <= closest - 0.1 * steering.stride) {
            (steering.closest, steering.swings) = (Some(distance), 0);
        } else {
            steering.swings += 1;
        }
        let is_over = |line: [Position; 2]| {
            has_gone_by(at, line)
                || gap(at, line[1]) <= self.settings.precision / 100.0
                || (steering.attempts % 3 != 1 && !is_stalled)
        };
        if steering.recovery.is_some_and(is_over) {
            steering.recovery = None;
        }
        if steering.stalls >= STALLS || steering.swings >= SWINGS {
            (steering.stalls, steering.swings) = (0, 0);
            steering.attempts = (steering.attempts + 1) % 6;
            self.steering.recovery = self.way_back(at).map(|point| [at, point]);
        }
    }

    /// Returns a point on the unit's path, if the unit is beside the path and near a corner.
    fn way_back(&self, at: Position) -> Option<Position> {
        let (ground, [mut last, next]) = (self.plan.ground()?, self.current_segment()?);
        let ends = [self.to_local(at), self.plan.waypoints[self.plan.next].location()];
        if !self.is_walking() || ground.is_clear(ends, f32::INFINITY, f32::MAX) != Ok(false) {
            return None;
        } else if self.plan.next == 1 {
            // The first leg begins wherever the unit was, but it was tested from the centre too.
            let own = ground.point(self.plan.waypoints[0].location())?.place;
            last = self.transform.to_global(ground.centre(own).position);
        }
        let closest = closest_on(at, [last, next]);
        let (offset, stride) = (gap(at, closest), self.steering.stride);
        // A unit that always moves a whole stride cannot stop on the nearest point. So later attempts
        // aim, for one move, at a point of the path that is a stride away, behind the unit or ahead.
        // The last ones aim in between, in case the unit swings between the same two places.
        let along = (stride * stride - offset * offset).max(0.0).sqrt() / gap(closest, next);
        let share = match self.steering.attempts {
            _ if !along.is_finite() => 0.0,
            2 => -along,
            3 => along.min(1.0),
            5 => -along / 3.0,
            0 => (along / 3.0).min(1.0),
            _ => 0.0,
        };
        (offset > self.settings.precision / 100.0).then(|| lerp(closest, next, share))
    }

    /// The point that the unit should move to: its next waypoint, unless it must stop before that or
    /// return to its path.
    pub fn aim(&self, at: Position) -> Location {
        let here = Location { position: at, floor: self.floor };
        let Some(next) = self.location(self.plan.next).filter(|_| self.is_moving) else {
            return here;
        };
        if !self.is_walking() {
            return if self.reported_link.is_some() { next } else { here };
        } else if let Some([_, position]) = self.steering.recovery {
            return Location { position, ..here };
        }
        let horizon = (2.0 * self.steering.stride).max(self.settings.speed as f32 / 8.0);
        let share = self.safe_distance(at, next.position, horizon) / gap(at, next.position);
        if share < 1.0 {
            Location { position: lerp(at, next.position, share), ..here }
        } else {
            next
        }
    }

    /// Returns the velocity toward the [aim](Self::aim), reduced so as not to pass it within `delta`.
    pub fn velocity(&self, at: Position, delta: f32) -> Position {
        let is_jump = self.is_at_link() && !matches!(self.link, LinkState::Walking(_));
        let aim = self.aim(at).position;
        if aim == at || delta <= 0.0 || is_jump {
            return [0.0; 2];
        }
        let (length, limit) = (gap(at, aim), self.distance_left(at).max(0.0));
        let speed = (length.min(limit) / delta).min(self.settings.speed as f32 / self.slowness());
        [0, 1].map(|axis| (aim[axis] - at[axis]) / length * speed)
    }

    /// For a unit that others push about. Whenever it is in another cell, its leg starts there again
    /// if it can still see its waypoint, and otherwise it needs a new path.
    pub fn keep_in_sight(&mut self, at: Position) {
        let (Some(ground), Some(_), from) = (self.plan.ground(), &self.leg, self.to_local(at))
        else {
            return;
        };
        self.walked_to = Some(at);
        let own = ground.place(from).ok();
        if std::mem::replace(&mut self.steering.looked_from, own) == own {
            return;
        }
        let next = self.plan.waypoints[self.plan.next].location();
        if ground.is_clear([from, next], f32::INFINITY, 0.0) == Ok(true) {
            self.plan.waypoints[self.plan.next - 1].position = from.position;
            self.begin_leg();
        } else {
            self.order.staleness = Staleness::Outdated;
        }
    }

    /// Says that others move a resting unit along this line. That is no reason to set out again,
    /// unless the unit has to stay within a range of its target.
    pub fn make_way(&mut self, [from, to]: [Position; 2]) {
        let keeps_range = self.is_target_reached && self.settings.target_desired_distance > 0.0;
        if from != to && !self.is_moving && !keeps_range && self.is_on_path(from) {
            self.rested_at = self.transform.to_local(to);
        }
    }

    /// Ends the walk where the unit is, because others have taken up the room at its target.
    pub fn finish_here(&mut self, at: Position) {
        self.finish_if_done(at, true);
    }
}
