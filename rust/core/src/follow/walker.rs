//! Moves a unit along its plan, and records what happens on the way.
//!
//! Positions here are global. The arithmetic is in `f32`, as it is for the engine's vectors.

use super::leg::Leg;
use super::links::{LinkMode, LinkState};
use super::order::Order;
use super::plan::Snapshot;
use super::steering::Steering;
use super::{Location, Plan, Position, Segment, closest_on, gap, lerp};
use crate::{Place, World};

/// Ground with a lower weight than this is no faster.
const MIN_WEIGHT: f32 = 0.1;

/// Converts between the coordinates of a [`PathSource`](super::PathSource) and global coordinates.
pub trait Transform {
    fn to_global(&self, position: Position) -> Position;
    fn to_local(&self, position: Position) -> Position;

    /// The global height of a cell, or `None` in two dimensions.
    fn height(&self, world: &World, place: Place) -> Option<f32>;
}

#[derive(Clone, Copy, PartialEq)]
pub enum WalkEvent {
    PathChanged,
    /// Holds the index and the position of the waypoint.
    WaypointReached(usize, Location),
    /// Holds the id of the link, or 0 where the map wraps, and the entry and the exit.
    LinkReached(i64, [Location; 2]),
    CellEntered(Place),
    FloorChanged(i32),
    TargetReached,
    Finished,
}

impl WalkEvent {
    /// Whether the event still holds once the unit has been given another target.
    pub fn outlasts_target(&self) -> bool {
        matches!(self, Self::CellEntered(_) | Self::FloorChanged(_) | Self::LinkReached(..))
    }
}

/// These mean the same as the properties of `FastGridFollower`.
#[derive(Clone, Copy, Default)]
pub struct WalkSettings {
    pub speed: f64,
    pub radius: f64,
    pub path_desired_distance: f64,
    pub target_desired_distance: f64,
    pub path_max_distance: f64,
    pub smooth_path: bool,
    pub cell_to_cell: bool,
    pub cost_affects_speed: bool,
    pub allow_partial_path: bool,
    pub link_mode: LinkMode,
    /// A distance that is too small to see: a pixel in two dimensions.
    pub precision: f32,
}

/// One unit on its way.
#[derive(Default)]
pub struct Walker<T> {
    pub transform: T,
    pub settings: WalkSettings,
    pub plan: Plan,
    pub floor: i32,
    pub is_moving: bool,
    pub is_target_reached: bool,
    /// What has happened since the owner last emptied this list.
    pub events: Vec<WalkEvent>,
    pub(super) order: Order,
    pub(super) link: LinkState,
    /// The ends of the link that has been reported but not yet taken.
    pub(super) reported_link: Option<[Location; 2]>,
    pub(super) steering: Steering,
    pub(super) leg: Option<Leg>,
    /// The cell that the unit last entered.
    pub(super) cell: Option<Place>,
    /// Where the last call to `walk` ended.
    pub(super) walked_to: Option<Position>,
    /// Where the unit last planned or finished, in the source's coordinates.
    pub(super) rested_at: Position,
}

impl<T: Transform> Walker<T> {
    pub fn location(&self, index: usize) -> Option<Location> {
        Some(self.to_global(self.plan.waypoints.get(index)?.location()))
    }

    pub(super) fn to_global(&self, at: Location) -> Location {
        Location { position: self.transform.to_global(at.position), ..at }
    }

    /// Converts the unit's position to the source's coordinates.
    pub fn to_local(&self, at: Position) -> Location {
        Location { position: self.transform.to_local(at), floor: self.floor }
    }

    /// Converts a global length to the source's coordinates. If the source is stretched, the result
    /// holds for the axis along which it is longer.
    pub fn local_length(&self, length: f32) -> f32 {
        const AXIS: f32 = 1024.0;
        let [origin, x, y] =
            [[0.0; 2], [AXIS, 0.0], [0.0, AXIS]].map(|point| self.transform.to_global(point));
        let scale = gap(origin, x).min(gap(origin, y)) / AXIS;
        if length == 0.0 { 0.0 } else { (length / scale).min(1e9) }
    }

    pub(super) fn local_radius(&self) -> f32 {
        self.local_length(self.settings.radius as f32)
    }

    #[inline]
    pub fn waypoint(&self, index: usize) -> Option<Position> {
        Some(self.transform.to_global(self.plan.waypoints.get(index)?.position))
    }

    pub fn waypoints_from(&self, first: usize) -> impl Iterator<Item = Position> {
        (first..).map_while(|index| self.waypoint(index))
    }

    #[inline]
    pub fn next_waypoint(&self) -> Option<Position> {
        self.waypoint(self.plan.next).filter(|_| self.is_moving)
    }

    /// Returns the waypoints that the unit is between.
    pub(super) fn current_segment(&self) -> Option<[Position; 2]> {
        Some([self.waypoint(self.plan.next.wrapping_sub(1))?, self.next_waypoint()?])
    }

    /// Whether the next waypoint is reached without a link or a wrap. There must be one.
    #[inline]
    pub(super) fn is_walking(&self) -> bool {
        self.plan.waypoints[self.plan.next].segment == Segment::Walk
    }

    /// The cell of the plan's world at a global location.
    pub fn place_at(&self, at: Location) -> Option<Place> {
        let position = self.transform.to_local(at.position);
        self.plan.ground()?.place(Location { position, ..at }).ok()
    }

    /// The global height of the ground at a global location, in three dimensions.
    pub fn height_of(&self, at: Location) -> Option<f32> {
        self.transform.height(self.plan.world()?, self.place_at(at)?)
    }

    /// The height of the ground under the unit. It changes evenly from the centre of one cell to
    /// the centre of the next, and along a link.
    pub fn height(&self, at: Position) -> Option<f32> {
        if let Some((ends, share)) = self.progress_on_link() {
            let [from, to] = [self.height_of(ends[0])?, self.height_of(ends[1])?];
            return Some(from + (to - from) * share);
        }
        let (Some(leg), Some(next)) = (&self.leg, self.next_waypoint()) else {
            return self.height_of(Location { position: at, floor: self.floor });
        };
        let (graph, left) = (&self.plan.ground()?.graph, gap(at, next));
        let height = |place| self.transform.height(&graph.world, graph.place(place));
        let upcoming = leg.upcoming(graph).zip(leg.border.map(|(_, border)| border));
        let borders = [leg.previous, upcoming].into_iter().flatten();
        let own = height(leg.place)?;
        Some(borders.fold(own, |sum, (other, border)| {
            let share = (0.5 - (left - border).abs() / leg.pitch).max(0.0);
            sum + (height(other).unwrap_or(own) - own) * share
        }))
    }

    /// Returns false if something else has moved the unit too far from its path.
    #[inline]
    pub(super) fn is_on_path(&self, at: Position) -> bool {
        if self.walked_to == Some(at) {
            return true;
        }
        let resting = || [self.transform.to_global(self.rested_at); 2];
        let line = self.current_segment().unwrap_or_else(resting);
        let rounding = 1e-5 * f64::from(gap([0.0; 2], at) + gap([0.0; 2], line[1]));
        let WalkSettings { path_max_distance, path_desired_distance, .. } = self.settings;
        let limit = path_max_distance.max(path_desired_distance) + rounding;
        let offset = f64::from(gap(at, closest_on(at, line)) - self.steering.overshoot);
        offset <= limit || offset.is_nan()
    }

    fn enter(&mut self, place: Place) {
        if self.cell.replace(place).is_some_and(|old| old != place) {
            self.events.push(WalkEvent::CellEntered(place));
        }
    }

    /// Enters the next cell of the leg.
    pub(super) fn cross_border(&mut self) {
        if let (Some(leg), Some(ground)) = (&mut self.leg, self.plan.ground())
            && let Some(place) = leg.cross(&ground.graph)
        {
            self.enter(ground.graph.place(place));
        }
    }

    /// Enters the cell of the waypoint behind the unit, and prepares the leg that starts there.
    pub(super) fn begin_leg(&mut self) {
        self.leg = None;
        let behind = self.plan.waypoints.get(self.plan.next.wrapping_sub(1));
        let (Some(ground), Some(behind)) = (self.plan.ground(), behind) else { return };
        if let Some(next) = self.plan.waypoints.get(self.plan.next).filter(|_| self.is_walking()) {
            let [from, to] = [behind, next].map(|end| self.transform.to_global(end.position));
            self.leg = Leg::new(ground, [behind, next], gap(from, to));
        }
        // A unit that turns back exactly on a border has not entered the cell beyond it.
        if let Some(leg) = &mut self.leg
            && leg.border.is_some_and(|(_, border)| leg.length - border < 1e-4 * leg.pitch)
            && leg
                .upcoming(&ground.graph)
                .is_some_and(|to| Some(ground.graph.place(to)) == self.cell)
        {
            leg.cross(&ground.graph);
        }
        let on_leg = self.leg.as_ref().map(|leg| ground.graph.place(leg.place));
        if let Some(place) = on_leg.or_else(|| ground.place(behind.location()).ok()) {
            self.enter(place);
        }
    }

    pub(super) fn pass_waypoint(&mut self) {
        while self.leg.as_ref().is_some_and(|leg| leg.border.is_some()) {
            self.cross_border();
        }
        let (index, Some(location)) = (self.plan.next, self.location(self.plan.next)) else {
            return;
        };
        if std::mem::replace(&mut self.floor, location.floor) != location.floor {
            self.events.push(WalkEvent::FloorChanged(location.floor));
        }
        self.plan.next += 1;
        (self.link, self.reported_link) = (LinkState::None, None);
        self.steering.begin_leg();
        self.begin_leg();
        self.events.push(WalkEvent::WaypointReached(index, location));
    }

    /// Ends the walk if no waypoint is left, or if the unit `is_close_enough` to the target. The end
    /// of a path that is out of date is only a place to wait.
    #[inline]
    pub(super) fn finish_if_done(&mut self, at: Position, is_close_enough: bool) {
        let is_done = is_close_enough || self.plan.next >= self.plan.waypoints.len();
        if is_done && self.is_moving && !self.order.is_outdated() {
            (self.plan.next, self.leg) = (self.plan.waypoints.len(), None);
            (self.is_moving, self.is_target_reached) = (false, self.plan.reaches_target);
            (self.rested_at, self.order.pending) = (self.transform.to_local(at), None);
            self.events.extend(self.is_target_reached.then_some(WalkEvent::TargetReached));
            self.events.push(WalkEvent::Finished);
        }
    }

    /// The length of the rest of the path.
    pub fn length_left(&self, at: Position) -> f32 {
        let add = |(last, length), next| (next, length + gap(last, next));
        self.waypoints_from(self.plan.next).fold((at, 0.0), add).1
    }

    /// Returns how far the unit can go before it is within `target_desired_distance` of the target.
    /// The result may be infinite unless the unit stops before its next waypoint.
    #[inline]
    pub(super) fn distance_left(&self, at: Position) -> f32 {
        let range = self.settings.target_desired_distance as f32;
        if range == 0.0 || !self.plan.reaches_target {
            return f32::INFINITY;
        }
        let (mut last, mut length, mut limit) = (at, 0.0, None);
        for next in (self.plan.next..).map_while(|index| self.location(index)) {
            length += gap(std::mem::replace(&mut last, next.position), next.position);
            let limit = *limit.get_or_insert(length + range + self.settings.precision);
            if length > limit || next.floor != self.floor {
                return f32::INFINITY;
            }
        }
        let left = length - range;
        // A unit that goes from cell to cell stops only at a waypoint.
        let is_resting = || self.waypoint(self.plan.next.wrapping_sub(1)) == Some(at);
        match self.settings.cell_to_cell {
            true if left <= self.settings.precision * 1e-3 && is_resting() => 0.0,
            true => f32::INFINITY,
            false => left,
        }
    }

    /// What the unit's speed is divided by in its current cell.
    #[inline]
    pub fn slowness(&self) -> f32 {
        let leg = self.leg.as_ref().filter(|_| self.settings.cost_affects_speed);
        let cost = leg.and_then(|leg| self.plan.ground()?.graph.cell_cost(leg.place).ok());
        cost.filter(|cost| cost.is_open()).map_or(1.0, |cost| cost.weight.max(MIN_WEIGHT))
    }

    /// Returns how far the unit may go toward `next`, looking at least `horizon` ahead. There is a
    /// limit only while the unit waits for a new path.
    #[inline]
    pub(super) fn safe_distance(&self, at: Position, next: Position, horizon: f32) -> f32 {
        if self.order.is_settled() {
            return f32::INFINITY;
        }
        let length = gap(at, next);
        match (&self.plan.snapshot, &self.leg) {
            _ if self.order.is_lost => 0.0,
            (Snapshot::Grid(grid), Some(leg)) => {
                let graph = &grid.request.ground.graph;
                // A search that spans several ticks starts from the unit's cell, so the unit stays
                // in that cell.
                let stop = match self.order.pending.as_ref().map(|pending| pending.request.start) {
                    None => None,
                    Some(start) if start != graph.place(leg.place) => return 0.0,
                    Some(_) if self.settings.cell_to_cell => return 0.0,
                    Some(_) => leg.border.map(|(_, border)| border + leg.pitch / 16.0),
                };
                let stop =
                    stop.into_iter().chain(leg.stop(graph, length - horizon)).reduce(f32::max);
                stop.map_or(f32::INFINITY, |stop| (length - stop).max(0.0))
            }
            (Snapshot::Walls([_, walls]), _) => {
                let ends = [at, lerp(at, next, (horizon / length).min(1.0))];
                let [from, to] = ends.map(|end| self.transform.to_local(end));
                if walls.has_line_of_sight(from, to) == Ok(true) { f32::INFINITY } else { 0.0 }
            }
            _ => 0.0,
        }
    }

    /// Goes up to `reach` toward a waypoint that is `length` away, and returns how far it went.
    /// `left` is the distance that the unit still has time for at its full speed.
    #[inline]
    fn cover(&mut self, length: f32, reach: f32, left: &mut f32) -> f32 {
        let mut gone = 0.0;
        loop {
            let border = self.leg.as_ref().and_then(|leg| leg.border);
            let end = border.map_or(reach, |(_, border)| (length - border).max(gone).min(reach));
            let slowness = self.slowness();
            let needed = (end - gone) * slowness;
            if needed >= *left || needed.is_nan() {
                let whole = if needed == *left { end } else { gone + *left / slowness };
                *left = 0.0;
                return whole.min(end);
            }
            (gone, *left) = (end, *left - needed);
            if border.is_none() || end >= reach {
                return gone;
            }
            self.cross_border();
        }
    }

    /// Follows the plan from `at` for `delta` seconds, and returns the new position.
    #[inline]
    pub fn walk(&mut self, mut at: Position, delta: f64) -> Position {
        let (mut left, mut is_close_enough) = ((self.settings.speed * delta) as f32, false);
        while let Some(next) = self.next_waypoint() {
            if !self.is_walking() {
                if self.take_link(&mut at, &mut left) {
                    continue;
                }
                break;
            }
            let (length, limit) = (gap(at, next), self.distance_left(at).max(0.0));
            let horizon = if self.settings.cost_affects_speed { left / MIN_WEIGHT } else { left };
            let reach = length.min(limit).min(self.safe_distance(at, next, horizon));
            let gone = self.cover(length, reach, &mut left);
            is_close_enough = gone >= limit;
            if gone < length {
                at = lerp(at, next, gone / length);
                break;
            }
            at = next;
            self.pass_waypoint();
        }
        self.finish_if_done(at, is_close_enough && self.reported_link.is_none());
        *self.walked_to.insert(at)
    }
}
