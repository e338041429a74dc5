//! The state of one unit.

use serde::{Deserialize, Serialize};

use super::ground::{Ground, Spot};
use super::vector::Vector;
use crate::{Error, Result};

/// What a unit is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum UnitStatus {
    /// The unit has no order. It makes way for others, and then returns.
    #[default]
    Idle,
    /// The unit is on its way, or has been given a velocity.
    Moving,
    /// The unit stands still until the planning budget allows its route to be found.
    Waiting,
    /// The unit is at its target, or among the units that rest around it.
    Arrived,
    /// The unit has come as close as it can to a target that no route leads to.
    Unreachable,
    /// The unit stands still, and cannot be pushed.
    Holding,
}

/// The properties of a unit. Lengths are in the map's positions, and times are in seconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct UnitSettings {
    /// The radius of the unit's circle.
    pub radius: f32,
    /// The greatest speed at which the unit moves by itself.
    pub speed: f32,
    /// How quickly the unit changes its own velocity. It may be infinite.
    pub acceleration: f32,
    /// A number from 0 to 1. A moving unit gives way to one with a higher priority.
    pub priority: f32,
    /// The avoidance layers that the unit is on.
    pub layers: u32,
    /// The avoidance layers whose units this unit avoids.
    pub mask: u32,
}

pub(super) fn check_number(name: &'static str, value: f64, least: f64, most: f64) -> Result<()> {
    let is_within = (least..=most).contains(&value);
    if is_within { Ok(()) } else { Err(Error::BadNumber { name, value, least, most }) }
}

pub(super) fn check_point(point: [f32; 2]) -> Result<Vector> {
    // Adding zero turns -0 into 0, so that equal points have equal bits.
    let vector = Vector::from(point) + Vector::ZERO;
    if vector.is_within(1e9) { Ok(vector) } else { Err(Error::BadPoint(point)) }
}

impl UnitSettings {
    pub(super) fn check(&self) -> Result<()> {
        check_number("radius", self.radius.into(), 0.001, 1e6)?;
        check_number("speed", self.speed.into(), 0.0, 1e9)?;
        check_number("acceleration", self.acceleration.into(), 0.001, f64::INFINITY)?;
        check_number("priority", self.priority.into(), 0.0, 1.0)
    }
}

/// What a unit has been told to do.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Order {
    Rest,
    Hold,
    Velocity(Vector),
    /// Something else finds the route, and gives the velocity and the distance that is left.
    Steer(Vector, f32),
    Target,
    Path,
    Field,
}

/// The end of one straight part of a route.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Waypoint {
    pub position: Vector,
    /// The cost of the rest of the route: its length times the weights of its cells.
    pub cost_beyond: f32,
    pub then: Then,
}

/// What a unit does when it reaches a waypoint.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Then {
    Continue,
    /// The unit moves to this position at once: along a link, across the seam of a map that wraps,
    /// or through the corner at which two walls touch.
    Jump(Vector),
    Arrive,
    /// The route ends here, short of its target.
    GiveUp,
}

impl Waypoint {
    pub fn is_last(&self) -> bool {
        matches!(self.then, Then::Arrive | Then::GiveUp)
    }
}

/// The planning that a unit is waiting for, from the least to the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Need {
    #[default]
    Nothing,
    /// A look for the farthest point of its route that it can walk straight to.
    Look,
    /// A search for the way back to its waypoint.
    Detour,
    /// A search for a whole route.
    Route,
}

/// How a unit reacts when another unit pushes it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Stance {
    Moving,
    #[default]
    Idle,
    /// It has arrived, or has come as close as it can.
    Ended,
    Holding,
}

/// The part of a unit that its neighbours look at. It is worked out anew for each step.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct Body {
    pub position: Vector,
    /// The direction and the length of the step that the unit would take if it were alone.
    pub heading: Vector,
    pub pace: f32,
    /// The step that it tried to take last time, and the step that it took.
    pub tried: Vector,
    pub taken: Vector,
    /// The unit with the higher rank has the right of way. A pushed unit borrows its rank.
    pub rank: u64,
    pub radius: f32,
    pub layers: u32,
    pub mask: u32,
    /// The same for units that gather at the same target, and otherwise 0.
    pub group: u32,
    pub stance: Stance,
    pub skirting: i8,
    /// Whether it is backing away from oncoming units.
    pub is_backing: bool,
    /// How strongly it keeps to the right, in percent.
    pub keeps_right: u8,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Unit {
    pub id: i32,
    pub settings: UnitSettings,
    pub position: Vector,
    pub velocity: Vector,
    /// The velocity that the unit asks for, after its acceleration is applied.
    pub drive: Vector,
    /// The velocity that it tried to keep in the last step, before walls and units stopped it.
    pub tried: Vector,
    pub facing: Vector,
    pub borrowed_rank: u64,
    pub order: Order,
    /// `Moving` also stands for `Waiting`.
    pub status: UnitStatus,
    pub target: Vector,
    /// Where a resting unit returns to.
    pub home: Vector,
    /// Whether a resting unit has been pushed from its home, and whether it is on its way back.
    pub is_displaced: bool,
    pub is_returning: bool,
    pub waypoint: Option<Waypoint>,
    /// The waypoints after that one, with the last one first.
    pub route: Vec<Waypoint>,
    pub need: Need,
    /// The unit looks ahead again when it has entered this many cells.
    pub cells_until_look: u8,
    /// The least cost that was left so far, and the time since it fell. For a resting unit, this
    /// is the number of seconds since the last push.
    pub least_cost: f32,
    pub stalled_for: f32,
    /// For how long the unit has touched arrived units of its group with little progress.
    pub waited_at_group: f32,
    /// How strongly the unit keeps to the right, from 0 to 1. This fades within a second.
    pub keeps_right: f32,
    /// For how many more seconds it backs away from oncoming units.
    pub backs_for: f32,
    /// The side on which it goes around units that hold their ground, or 0, and the cost that was
    /// left when it began. The side is positive for right, and its size counts the turns at walls.
    pub skirting: i8,
    pub skirted_from: f32,
    /// Where the unit last looked around, and how it then decided to swerve.
    pub looked_from: Vector,
    pub swerve: f32,
    /// The indices of its ground, its group and its flow field. 0 stands for none.
    #[serde(skip)]
    pub ground: u32,
    #[serde(skip)]
    pub group: u32,
    #[serde(skip)]
    pub flow: u32,
    /// `None` if the agent cannot stand anywhere. The unit then does not move.
    #[serde(skip)]
    pub spot: Option<Spot>,
    #[serde(skip)]
    pub clearance: f32,
    #[serde(skip)]
    pub is_removed: bool,
}

impl Unit {
    pub fn new(id: i32, position: Vector, settings: UnitSettings, ground: u32) -> Self {
        Self {
            id,
            settings,
            position,
            velocity: Vector::ZERO,
            drive: Vector::ZERO,
            tried: Vector::ZERO,
            facing: Vector::new(1.0, 0.0),
            borrowed_rank: 0,
            order: Order::Rest,
            status: UnitStatus::Idle,
            target: position,
            home: position,
            is_displaced: false,
            is_returning: false,
            waypoint: None,
            route: Vec::new(),
            need: Need::Nothing,
            cells_until_look: 0,
            least_cost: f32::MAX,
            stalled_for: 0.0,
            waited_at_group: 0.0,
            keeps_right: 0.0,
            backs_for: 0.0,
            skirting: 0,
            skirted_from: 0.0,
            looked_from: position,
            swerve: 0.0,
            ground,
            group: 0,
            flow: 0,
            spot: None,
            clearance: 0.0,
            is_removed: false,
        }
    }

    /// Puts the unit at a position, or at the nearest one where it can stand.
    pub fn place(&mut self, ground: &Ground, position: Vector) {
        self.clearance = ground.clearance(self.settings.radius);
        let placed = ground.place(position, self.clearance);
        (self.spot, self.position) = placed.map_or((None, position), |(spot, at)| (Some(spot), at));
    }

    /// Finds the walls around the unit again, and moves it out if its cell has been closed.
    pub fn refresh(&mut self, ground: &Ground) {
        let spot = self.spot.and_then(|spot| ground.spot(spot.cell));
        self.clearance = ground.clearance(self.settings.radius);
        match spot.filter(|spot| ground.holds(spot, self.position)) {
            Some(spot) => self.spot = Some(spot),
            None => self.place(ground, self.position),
        }
    }

    /// Whether the crowd is leading the unit along a route.
    pub fn is_travelling(&self) -> bool {
        match self.status {
            UnitStatus::Moving => matches!(self.order, Order::Target | Order::Path | Order::Field),
            _ => self.is_returning,
        }
    }

    pub fn destination(&self) -> Vector {
        if self.is_returning { self.home } else { self.target }
    }

    /// Asks for planning, unless the unit is already waiting for more or needs no route.
    pub fn ask(&mut self, need: Need) {
        if self.is_travelling() {
            self.need = self.need.max(need);
        }
    }

    pub fn reset_progress(&mut self) {
        (self.least_cost, self.stalled_for, self.skirting) = (f32::MAX, 0.0, 0);
    }

    /// Drops the route. The unit keeps walking to its next waypoint until it has a new one.
    pub fn forget_route(&mut self) {
        self.route = Vec::new();
        if let Some(waypoint) = &mut self.waypoint {
            waypoint.then = Then::Continue;
        }
        self.need = if self.is_travelling() { Need::Look } else { Need::Nothing };
        self.reset_progress();
    }

    /// Makes the unit's present position its home.
    pub fn rest(&mut self) {
        (self.home, self.is_displaced, self.is_returning) = (self.position, false, false);
        (self.waypoint, self.waited_at_group) = (None, 0.0);
        self.forget_route();
    }

    pub fn shown_status(&self) -> UnitStatus {
        let has_nowhere_to_go = self.waypoint.is_none() && self.need != Need::Nothing;
        if self.status == UnitStatus::Moving && has_nowhere_to_go {
            UnitStatus::Waiting
        } else {
            self.status
        }
    }
}
