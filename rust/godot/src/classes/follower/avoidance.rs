//! Lets followers steer around each other. A follower still finds its own path. Once in each tick,
//! it tells a crowd the velocity that it wants, and the crowd answers with the step that is safe.

use std::sync::{Arc, Weak};

use fast_grid::Agent;
use fast_grid::crowd::{Crowd, UnitSettings, UnitStatus, UnitView};
use fast_grid::follow::{Position, Transform, WalkEvent};
use parking_lot::{Mutex, MutexGuard};

use super::source::Source;
use super::ticker::guard;
use super::{Callback, FollowerClass, FollowerState, Inner, This};
use crate::classes::agent::AgentState;
use crate::classes::common::task::Task;
use crate::classes::crowd::pool::{CrowdPool, Level, PooledUnit};
use crate::classes::field::FieldState;
use crate::ffi::{Api, Hint};
use crate::support::convert::layers;
use crate::support::node::property;

/// The radius of a unit that has none, as a share of the shorter side of a cell, and in pixels.
const CELL_RADIUS: f32 = 0.4;
const PIXEL_RADIUS: f32 = 10.0;
/// A unit may pass a waypoint from this many radii away, because others can be in its way.
const LEEWAY: f32 = 5.0;

/// A follower's settings for avoidance, and what its crowd has told it.
#[derive(Clone, Copy)]
pub(super) struct Avoidance {
    is_enabled: bool,
    layers: u32,
    mask: u32,
    priority: f64,
    /// The roster that lists the follower.
    listed_in: Option<Callback>,
    /// The global radius of its unit, while it has one.
    radius: Option<f32>,
    /// The global step for this tick, and the velocity that makes it.
    step: Position,
    velocity: Position,
    /// Whether a manual follower has used that step.
    has_moved: bool,
}

impl Default for Avoidance {
    fn default() -> Self {
        Self {
            is_enabled: false,
            layers: 1,
            mask: 1,
            priority: 1.0,
            listed_in: None,
            radius: None,
            step: [0.0; 2],
            velocity: [0.0; 2],
            has_moved: false,
        }
    }
}

/// The followers with avoidance that have one kind of process callback, and their crowds.
#[derive(Default)]
pub(super) struct Roster(Mutex<(Vec<Member>, CrowdPool)>);

struct Member {
    follower: Weak<FollowerState>,
    unit: Option<PooledUnit>,
    rules: Rules,
    /// Where the follower said that its unit was, globally and in the crowd.
    start: [Position; 2],
    /// Whether the follower wanted to move.
    is_steered: bool,
    /// Whether it has yet to take part in a tick.
    is_new: bool,
}

/// Where the agent of a unit came from.
enum Rules {
    Default,
    /// With the number of edits that the agent had.
    Agent(Arc<AgentState>, u64),
    Field(Arc<FieldState>),
}

impl Rules {
    fn of(source: &Source) -> Self {
        match source {
            Source::Cells(_, state) => Self::Agent(state.clone(), state.agent.edits()),
            Source::Field(field) => Self::Field(field.clone()),
            _ => Self::Default,
        }
    }

    fn are_those_of(&self, source: &Source) -> bool {
        match (self, source) {
            (Self::Agent(own, edits), Source::Cells(_, state)) => {
                Arc::ptr_eq(own, state) && *edits == state.agent.edits()
            }
            (Self::Field(own), Source::Field(field)) => Arc::ptr_eq(own, field),
            _ => matches!((self, source), (Self::Default, Source::Walls(_))),
        }
    }

    /// The agent for a crowd whose map is this floor.
    fn agent(&self, floor: i32) -> Agent {
        let mut agent = match self {
            Self::Default => Agent::default(),
            Self::Agent(state, _) => state.agent.read(Agent::clone),
            Self::Field(state) => state.work().job.with(|field| field.agent().clone()),
        };
        let places = agent.allowed_places().map(|places| {
            let on_floor = places.iter().filter(|place| place.floor == floor);
            on_floor.map(|place| place.cell.into()).collect()
        });
        agent.set_allowed_places(places);
        agent
    }
}

pub(super) fn register<C: FollowerClass>(api: &Api<C>) {
    let enable = |this: &This, enabled| {
        let mut inner = this.inner.lock();
        inner.avoidance.is_enabled = enabled;
        inner.join_roster();
    };
    property!(api, avoidance_enabled, enable, |this: &This| this.inner.lock().avoidance.is_enabled);

    let flags = api.with_hint(Hint::LAYERS_AVOIDANCE, "");
    let set =
        |this: &This, value| layers(value).map(|bits| this.inner.lock().avoidance.layers = bits);
    property!(flags, avoidance_layers, set, |this: &This| i64::from(
        this.inner.lock().avoidance.layers
    ));
    let set =
        |this: &This, value| layers(value).map(|bits| this.inner.lock().avoidance.mask = bits);
    property!(flags, avoidance_mask, set, |this: &This| i64::from(
        this.inner.lock().avoidance.mask
    ));

    let set = |this: &This, value: f64| {
        let (name, least, most) = ("avoidance_priority", 0.0, 1.0);
        if !(least..=most).contains(&value) {
            return Err(fast_grid::Error::BadNumber { name, value, least, most });
        }
        this.inner.lock().avoidance.priority = value;
        Ok(())
    };
    let get = |this: &This| this.inner.lock().avoidance.priority;
    property!(api.with_hint(Hint::RANGE, "0,1,0.01"), avoidance_priority, set, get);
}

impl Roster {
    /// Works out the next step of every follower, and moves the parents unless the followers are
    /// manual. Without `delta`, the tick is as long as the engine's.
    pub fn advance(&self, callback: Callback, mut delta: Option<f64>) {
        // The roster is taken out of its lock, because choosing a source can run a script.
        let (mut members, mut pool) = std::mem::take(&mut *self.0.lock());
        let mut followers = Vec::with_capacity(members.len());
        pool.follow_edits();
        members.retain_mut(|member| {
            let follower = member.follower.upgrade().filter(|follower| {
                guard(follower, || {
                    follower.update_crowd_unit(member, &mut pool, callback, &mut delta)
                })
            });
            if follower.is_none() {
                member.leave(&mut pool);
            }
            follower.map(|follower| followers.push(follower)).is_some()
        });
        let seconds = delta.unwrap_or(0.0);
        if let (Err(error), Some(first)) = (pool.advance(seconds), followers.first()) {
            first.log_error(&error.to_string());
        }
        for (follower, member) in followers.iter().zip(&members) {
            guard(follower, || {
                follower.inner.lock().read_crowd_step(member, &mut pool, seconds as f32)
            });
        }
        let mut own = self.0.lock();
        members.append(&mut own.0);
        *own = (members, pool);
        drop(own);
        for follower in followers.iter().filter(|_| callback != Callback::Manual) {
            guard(follower, || follower.take_crowd_step());
        }
    }
}

impl Member {
    fn leave(&mut self, pool: &mut CrowdPool) {
        if let Some(unit) = self.unit.take() {
            pool.remove(unit).expect("only its member removes a unit");
        }
    }
}

impl FollowerState {
    /// Tells the follower's crowd where its unit is and what it wants. Returns false if the
    /// follower no longer belongs in this roster.
    fn update_crowd_unit(
        &self,
        member: &mut Member,
        pool: &mut CrowdPool,
        callback: Callback,
        delta: &mut Option<f64>,
    ) -> bool {
        let mut inner = self.inner.lock();
        if inner.avoidance.listed_in != Some(callback) {
            return false;
        } else if !(inner.avoidance.is_enabled && inner.parent.is_set()) {
            (inner.avoidance.listed_in, inner.avoidance.radius) = (None, None);
            return false;
        } else if !inner.is_resolved {
            MutexGuard::unlocked(&mut inner, || self.resolve_source());
        }
        if delta.is_none() {
            *delta = self.frame_time(callback);
        }
        if let Some(transform) = inner.source_node.global_transform() {
            inner.walker.transform.flat = transform;
        }
        member.is_new = false;
        let is_paused = callback != Callback::Manual && !self.node.can_process();
        // A unit that a crowd cannot hold, such as one that is on no floor, moves without avoidance.
        inner.avoidance.radius = inner.parent.point().and_then(|at| {
            inner.watch_height(at);
            inner.steer(member, pool, at.position, delta.filter(|_| !is_paused))
        });
        if inner.avoidance.radius.is_none() {
            member.leave(pool);
        }
        true
    }

    /// Moves the parent by the step that its crowd has chosen.
    fn take_crowd_step(&self) {
        let mut inner = self.inner.lock();
        let is_due = inner.settings.move_parent || inner.settings.callback == Callback::Manual;
        let (step, parent) = (std::mem::take(&mut inner.avoidance.step), inner.parent);
        let is_idle = step == [0.0; 2] && inner.walker.events.is_empty();
        let Some(at) = (is_due && !is_idle).then(|| parent.point()).flatten() else { return };
        let position = [at.position[0] + step[0], at.position[1] + step[1]];
        let to = inner.travel(at, |_| position);
        inner.keep_up(position);
        let must_emit = !inner.walker.events.is_empty() && !inner.is_emitting;
        drop(inner);
        if to != at {
            parent.move_to(to);
        }
        if must_emit {
            self.emit_pending(to);
        }
    }

    /// Counts a move of a manual follower. Its second move begins a new tick of the crowds.
    fn count_manual_move(&self, delta: f64) {
        let inner = self.inner.lock();
        let Avoidance { is_enabled, listed_in, has_moved, .. } = inner.avoidance;
        let is_manual = is_enabled && listed_in == Some(Callback::Manual);
        let Some(ticker) = inner.ticker.clone().filter(|_| is_manual) else { return };
        drop(inner);
        let roster = &ticker.rosters[Callback::Manual as usize];
        if has_moved || roster.0.lock().0.first().is_some_and(|first| first.is_new) {
            roster.advance(Callback::Manual, Some(delta));
        }
        self.inner.lock().avoidance.has_moved = true;
    }

    /// The part of `advance()` that moves a manual follower in a crowd.
    pub(super) fn advance_in_crowd(&self, delta: f64) {
        self.count_manual_move(delta);
        let is_manual = self.inner.lock().avoidance.listed_in == Some(Callback::Manual);
        if is_manual {
            self.take_crowd_step();
        }
    }

    /// The velocity that is safe in this tick, if the follower is in a crowd.
    pub(super) fn velocity_in_crowd(&self, delta: f32) -> Option<Position> {
        self.count_manual_move(delta.into());
        let inner = self.inner.lock();
        inner.is_in_crowd().then_some(inner.avoidance.velocity)
    }
}

impl Inner {
    /// Whether a crowd moves the unit. The follower takes links by itself.
    #[inline]
    pub(super) fn is_in_crowd(&self) -> bool {
        self.avoidance.is_enabled && !self.walker.is_at_link()
    }

    /// Lists a follower with avoidance in the roster of its process callback.
    pub(super) fn join_roster(&mut self) {
        let callback = self.settings.callback;
        if let Some(ticker) = self.ticker.as_ref().filter(|_| self.avoidance.is_enabled)
            && self.avoidance.listed_in.replace(callback) != Some(callback)
        {
            let members = &mut ticker.rosters[callback as usize].0.lock().0;
            members.push(Member {
                follower: self.own.clone(),
                unit: None,
                rules: Rules::Default,
                start: Default::default(),
                is_steered: false,
                is_new: true,
            });
        }
    }

    fn level(&self) -> Option<Level> {
        match &self.source {
            Source::Nothing => None,
            Source::Cells(cells, _) => Some(Level::Floor(cells.clone(), self.walker.floor)),
            Source::Field(field) => Some(Level::Floor(field.source.clone(), self.walker.floor)),
            Source::Walls(walls) => Some(Level::Walls(walls.clone())),
        }
    }

    /// The radius of the unit in the coordinates of its crowd.
    fn radius_in(&self, crowd: &Crowd) -> f32 {
        let radius = match (self.walker.settings.radius as f32, &self.source) {
            (0.0, Source::Walls(state)) => Some(state.walls.read(|walls| walls.agent_radius()))
                .filter(|&radius| radius > 0.0)
                .unwrap_or(PIXEL_RADIUS),
            (0.0, _) => {
                let [width, height] = crowd.map().layout().cell_size;
                CELL_RADIUS * width.abs().min(height.abs())
            }
            (radius, _) => self.walker.local_length(radius),
        };
        radius.clamp(0.001, 1e6)
    }

    /// Puts the unit in the right crowd, at `at` and with the follower's agent.
    fn enter<'a>(
        &self,
        member: &mut Member,
        pool: &'a mut CrowdPool,
        at: Position,
    ) -> Option<(&'a mut Crowd, i64)> {
        let level = self.level()?;
        let key = level.key(self.source_node.get().map_or(0, |node| node.instance_id().to_i64()));
        if member.unit.is_some_and(|unit| unit.key != key) {
            member.leave(pool);
        }
        let (crowd, floor) = (pool.open(key, level)?, self.walker.floor);
        let has_new_rules = !member.rules.are_those_of(&self.source);
        if has_new_rules {
            member.rules = Rules::of(&self.source);
        }
        let local = self.walker.transform.to_local(at);
        let id = match member.unit {
            Some(unit) => unit.id,
            None => crowd
                .add_unit(local, self.radius_in(crowd), 0.0, &member.rules.agent(floor))
                .ok()?,
        };
        if member.unit.replace(PooledUnit { key, id }).is_some() && has_new_rules {
            crowd.set_agent(id, &member.rules.agent(floor)).ok()?;
        }
        // Converting a position there and back rounds it, which is no reason to move the unit.
        let known = crowd.position(id).ok()?;
        let rounding = 4.0 * f32::EPSILON * (at[0].abs() + at[1].abs());
        if length(difference(self.walker.transform.to_global(known), at)) > rounding {
            crowd.set_position(id, local).ok()?;
        }
        member.start = [at, crowd.position(id).ok()?];
        Some((crowd, id))
    }

    /// Gives the unit its order for a tick, and returns its global radius. A follower that is
    /// paused has no `delta`.
    fn steer(
        &mut self,
        member: &mut Member,
        pool: &mut CrowdPool,
        at: Position,
        delta: Option<f64>,
    ) -> Option<f32> {
        (self.avoidance.step, self.avoidance.velocity) = Default::default();
        (self.avoidance.has_moved, member.is_steered) = (false, false);
        // A unit that is on a link may be anywhere, and it is in nobody's way.
        let (crowd, id) = self.is_in_crowd().then(|| self.enter(member, pool, at))??;
        let (radius, scale) = (self.radius_in(crowd), self.walker.local_length(1.0));
        self.avoidance.radius = Some(radius / scale);
        let Some(delta) = delta else { return crowd.hold(id).ok().and(self.avoidance.radius) };
        self.keep_up(at);

        let (walker, Avoidance { layers, mask, priority, .. }) = (&self.walker, self.avoidance);
        let [origin, velocity] =
            [[0.0; 2], walker.velocity(at, delta as f32).map(|part| 1024.0 * part)];
        let velocity =
            difference(walker.transform.to_local(velocity), walker.transform.to_local(origin));
        let speed = (scale * walker.settings.speed as f32 / walker.slowness()).min(1e9);
        let (acceleration, priority) = (f32::INFINITY, priority as f32);
        crowd
            .set_settings(id, UnitSettings { radius, speed, acceleration, priority, layers, mask })
            .ok()?;
        let outcome = match walker.plan.waypoints.last().filter(|_| velocity != [0.0; 2]) {
            Some(end) => {
                let left = walker.length_left(at) - walker.settings.target_desired_distance as f32;
                member.is_steered = true;
                crowd.steer(
                    id,
                    velocity.map(|part| part / 1024.0),
                    end.position,
                    scale * left.max(0.0),
                )
            }
            None => crowd.stop(id),
        };
        outcome.ok().and(self.avoidance.radius)
    }

    /// Reads the step that the crowd has chosen.
    fn read_crowd_step(&mut self, member: &Member, pool: &mut CrowdPool, seconds: f32) {
        let Some(PooledUnit { key, id }) = member.unit else { return };
        let Some(crowd) = pool.get(key) else { return };
        let (Ok(unit), Some(radius), [at, start]) =
            (crowd.view(id), self.avoidance.radius, member.start)
        else {
            return;
        };
        let mut to = self.walker.transform.to_global(unit.position);
        if let Source::Walls(state) = &self.source {
            let beside = state.walls.read(|walls| slide(walls, [at, to]));
            // A wall may have changed the step, and the crowd has not checked the new one.
            let way = [start, self.walker.transform.to_local(beside)];
            if beside != to {
                to = if runs_into_another(crowd, &unit, self.avoidance.mask, way) {
                    at
                } else {
                    beside
                };
            }
        }
        self.walker.make_way([at, to]);
        let step = difference(to, at);
        if seconds > 0.0 && (unit.position != start || length(step) > 0.01 * radius) {
            // The crowd moves a unit out of a wall at once, so the velocity of a body needs a limit.
            let longest = (2.0 * self.walker.settings.speed as f32 / self.walker.slowness())
                .max(4.0 * radius);
            let factor = (1.0 / seconds).min(longest / length(step).max(f32::MIN_POSITIVE));
            (self.avoidance.step, self.avoidance.velocity) = (step, step.map(|part| part * factor));
        }
        if member.is_steered && unit.status == UnitStatus::Arrived && self.walker.is_moving {
            self.walker.finish_here(at);
            // A game that asks for a range, such as that of a weapon, relies on it.
            if self.walker.settings.target_desired_distance > 0.0 {
                self.walker.is_target_reached = false;
                self.walker.events.retain(|event| *event != WalkEvent::TargetReached);
            }
        }
    }

    /// Tells the walker where the crowd has taken the unit.
    fn keep_up(&mut self, at: Position) {
        let Self { walker, source, avoidance, .. } = self;
        let (Some(next), Some(radius)) = (walker.next_waypoint(), avoidance.radius) else { return };
        let after = walker.plan.waypoints.get(walker.plan.next + 1);
        let mut leeway = match after.map(|after| after.segment) {
            Some(fast_grid::follow::Segment::Walk) => LEEWAY * radius,
            Some(_) => radius,
            None => 0.01 * radius,
        };
        if let Source::Walls(state) = source {
            let sees =
                |point| state.walls.read(|walls| walls.has_line_of_sight(at, point)) == Ok(true);
            let distance = length(difference(next, at));
            if distance <= leeway && walker.waypoint(walker.plan.next + 1).is_some_and(sees) {
                leeway = 1.001 * distance;
            } else {
                leeway = 0.01 * radius;
                // A unit that has turned just before a corner would only get the same path again.
                let corner = walker.waypoint(walker.plan.next.wrapping_sub(1));
                let early = walker.settings.path_desired_distance as f32 + leeway;
                if distance > radius
                    && corner.is_some_and(|corner| length(difference(corner, at)) > early)
                    && walker.plan.next > 1
                    && walker.has_good_path()
                    && !sees(next)
                {
                    walker.demand_plan();
                }
            }
        }
        walker.keep_in_sight(at);
        walker.catch_up(at, leeway);
    }
}

/// Where a step ends if it slides along the polygon walls that are in its way.
fn slide(walls: &fast_grid::Walls, [from, to]: [Position; 2]) -> Position {
    if from == to
        || walls.has_line_of_sight(from, to) != Ok(false)
        || walls.is_open(from) != Ok(true)
    {
        return to;
    }
    let step = length(difference(to, from));
    // A step that is shorter than the radius can graze a corner, but cannot cross a wall.
    let is_safe = |&beside: &Position| match beside == to {
        true => step < walls.agent_radius(),
        false => length(difference(beside, from)) <= 1.001 * step,
    };
    walls.closest_open_point(to).ok().flatten().filter(is_safe).unwrap_or(from)
}

/// Whether a step takes a unit deeper into a unit that it avoids.
fn runs_into_another(
    crowd: &mut Crowd,
    unit: &UnitView,
    mask: u32,
    [from, to]: [Position; 2],
) -> bool {
    let near = crowd.units_in_radius(to, 4.0 * unit.radius, mask).unwrap_or_default();
    let others = near.into_iter().filter_map(|id| crowd.view(id.into()).ok());
    others.filter(|other| other.id != unit.id).any(|other| {
        let [before, after] = [from, to].map(|at| length(difference(other.position, at)));
        after < before.min(0.98 * (unit.radius + other.radius))
    })
}

fn difference(to: Position, from: Position) -> Position {
    [to[0] - from[0], to[1] - from[1]]
}

fn length([x, y]: Position) -> f32 {
    (x * x + y * y).sqrt()
}
