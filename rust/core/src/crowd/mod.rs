//! Crowds: many round units that find their way across a map and steer around each other.
//!
//! Every result depends only on the map and on the calls that were made. It does not depend on the
//! platform, on the number of threads, or on whether the crowd was saved and restored on the way.

mod avoidance;
mod bins;
mod edits;
mod flow;
mod formation;
mod ground;
mod half_planes;
mod neighbours;
mod orders;
mod outline;
mod planning;
mod progress;
mod queries;
mod shared;
mod skirting;
mod step;
mod store;
mod stored_agent;
mod unit;
mod unit_list;
mod vector;
mod waypoints;

use std::sync::Arc;

use parking_lot::RwLock;

use bins::Bins;
use flow::{Flow, Goal};
use ground::Ground;
use planning::Turns;
pub use queries::UnitView;
use shared::Shared;
use step::Frame;
use stored_agent::StoredAgent;
use unit::{Need, Order, Unit, check_point};
pub use unit::{UnitSettings, UnitStatus};
use unit_list::UnitList;

use crate::follow::{PlanningBudget, Position};
use crate::{Agent, Error, Layout, Map, Region, Result, World};

/// What the units of a group gather around: the bits of a target, or the number of a given field.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Gathering {
    Point([u32; 2]),
    Field(u32),
}

/// Round units on a map. All positions are the map's.
///
/// ```
/// use fast_grid::{Agent, Map, Region, crowd::Crowd};
///
/// let mut crowd = Crowd::new(&Map::new(Region::new(0, 0, 8, 8))?);
/// let id = crowd.add_unit([0.5, 0.5], 0.4, 3.0, &Agent::default())?;
/// crowd.set_targets(&[id], [6.5, 0.5], false)?;
/// crowd.advance(2.5)?;
/// assert!(crowd.has_arrived(id)?);
/// # Ok::<(), fast_grid::Error>(())
/// ```
pub struct Crowd {
    /// The units of work that one tick may spend on searches and floods, and again on looking
    /// ahead along routes. 0 means no limit.
    pub planning_budget: u32,
    /// Whether a large crowd uses worker threads. The results are the same either way.
    pub uses_threads: bool,
    world: World,
    /// Removed units stay in the list until `drop_removed` is called.
    units: UnitList,
    removed: usize,
    last_id: i32,
    last_field: u32,
    /// This is false only if no unit follows a given field.
    may_have_given_fields: bool,
    /// The grounds, by the stored bytes of their agents.
    grounds: Shared<Arc<[u8]>, Ground>,
    groups: Shared<Gathering, ()>,
    /// The flow fields, by their ground and their goal.
    flows: Shared<(u32, Goal), Flow>,
    turns: [Turns; 2],
    /// How much farther units may move before they look around again, as a share of their radii.
    margin_left: f32,
    arrivals: Vec<i32>,
    frame: Arc<RwLock<Frame>>,
    /// The bins that answer queries, and whether they hold the present positions.
    index: Bins,
    is_indexed: bool,
}

impl Crowd {
    /// The most units that a crowd can have.
    pub const MAX_UNITS: usize = 1 << 20;

    /// A crowd with no units.
    pub fn new(map: &Map) -> Self {
        Self {
            planning_budget: PlanningBudget::DEFAULT,
            uses_threads: true,
            world: map.clone().into(),
            units: UnitList::default(),
            removed: 0,
            last_id: 0,
            last_field: 0,
            may_have_given_fields: false,
            grounds: Shared::default(),
            groups: Shared::default(),
            flows: Shared::default(),
            turns: Default::default(),
            margin_left: 0.0,
            arrivals: Vec::new(),
            frame: Arc::default(),
            index: Bins::default(),
            is_indexed: false,
        }
    }

    /// A crowd on an open plane.
    pub fn without_map() -> Self {
        let mut map = Map::new(Region::new(0, 0, 1, 1)).expect("one cell fits in memory");
        let mut layout = Layout::default();
        (layout.cell_size, layout.offset) = ([3e9; 2], [-1.5e9; 2]);
        map.set_layout(layout).expect("the layout is finite");
        Self::new(&map)
    }

    /// The map as the crowd last saw it.
    pub fn map(&self) -> &Map {
        &self.world.floors()[0]
    }

    /// Adds an idle unit, and returns its id. If the agent cannot stand at `position`, the unit is
    /// put in the nearest cell where it can.
    pub fn add_unit(
        &mut self,
        position: Position,
        radius: f32,
        speed: f32,
        agent: &Agent,
    ) -> Result<i64> {
        let settings = UnitSettings {
            radius,
            speed,
            acceleration: f32::INFINITY,
            priority: 0.5,
            layers: 1,
            mask: 1,
        };
        let position = settings.check().and(check_point(position))?;
        if self.len() >= Self::MAX_UNITS {
            return Err(Error::TooManyUnits(Self::MAX_UNITS));
        }
        let id = self.last_id.checked_add(1).ok_or_else(|| {
            Error::BadUnitRequest("all 2^31 ids have been used; create a new crowd".into())
        })?;
        let ground = self.acquire_ground(agent)?;
        let mut unit = Unit::new(id, position, settings, ground);
        unit.place(&self.grounds[unit.ground], position);
        unit.rest();
        self.units.push(unit).inspect_err(|_| self.grounds.release(ground))?;
        self.last_id = id;
        self.forget_neighbours();
        Ok(id.into())
    }

    fn acquire_ground(&mut self, agent: &Agent) -> Result<u32> {
        let key = StoredAgent::bytes_of(agent)?.into();
        Ok(self.grounds.acquire(key, || Ground::new(&self.world, agent.clone())))
    }

    /// Removes a unit. Its id is never used again.
    pub fn remove_unit(&mut self, id: i64) -> Result<()> {
        let index = self.index_of(id)?;
        self.join(index, None, None);
        self.grounds.release(self.units[index].ground);
        self.units[index].is_removed = true;
        self.removed += 1;
        if 2 * self.removed > self.units.len() {
            self.drop_removed();
        }
        Ok(())
    }

    /// Removes all units.
    pub fn clear(&mut self) {
        (self.units, self.removed) = Default::default();
        self.forget_neighbours();
        (self.grounds, self.groups, self.flows) = Default::default();
    }

    fn drop_removed(&mut self) {
        if std::mem::take(&mut self.removed) > 0 {
            self.units.drop_removed();
            self.forget_neighbours();
        }
    }

    /// Call this when a unit is added, removed or resized, or is moved other than by a step.
    fn forget_neighbours(&mut self) {
        (self.is_indexed, self.margin_left) = (false, 0.0);
    }

    fn index_of(&self, id: i64) -> Result<usize> {
        i32::try_from(id)
            .ok()
            .and_then(|id| self.units.find(id))
            .filter(|&index| !self.units[index].is_removed)
            .ok_or(Error::NoSuchUnit(id))
    }

    fn unit(&self, id: i64) -> Result<&Unit> {
        Ok(&self.units[self.index_of(id)?])
    }

    /// The settings of a unit.
    pub fn settings(&self, id: i64) -> Result<UnitSettings> {
        Ok(self.unit(id)?.settings)
    }

    /// Changes the settings of a unit.
    pub fn set_settings(&mut self, id: i64, settings: UnitSettings) -> Result<()> {
        let index = self.index_of(id)?;
        settings.check()?;
        let unit = &mut self.units[index];
        let old = std::mem::replace(&mut unit.settings, settings);
        unit.clearance = self.grounds[unit.ground].clearance(settings.radius);
        if old.radius != settings.radius && unit.is_travelling() {
            unit.ask(Need::Look);
        }
        if (old.radius, old.layers, old.mask) != (settings.radius, settings.layers, settings.mask) {
            self.forget_neighbours();
        }
        Ok(())
    }

    /// Gives a unit a copy of an agent's settings, and plans its route again.
    pub fn set_agent(&mut self, id: i64, agent: &Agent) -> Result<()> {
        let index = self.index_of(id)?;
        let ground = self.acquire_ground(agent)?;
        let old = std::mem::replace(&mut self.units[index].ground, ground);
        if old != ground {
            let Unit { flow, position, .. } = self.units[index];
            if flow != 0 {
                let (goal, field) = (self.flows.key(flow).1, self.flows[flow].field.clone());
                self.units[index].flow = self.acquire_flow(ground, goal, field);
                self.flows.release(flow);
            }
            self.units[index].place(&self.grounds[ground], position);
            self.units[index].plan_again();
            self.forget_neighbours();
        }
        self.grounds.release(old);
        Ok(())
    }

    /// Puts a unit at a position, or in the nearest cell where it can stand. A moving unit
    /// keeps its order, and one that had arrived becomes idle.
    pub fn set_position(&mut self, id: i64, position: Position) -> Result<()> {
        let (index, position) = (self.index_of(id)?, check_point(position)?);
        let unit = &mut self.units[index];
        let is_far = unit.position.distance(position) > unit.settings.radius;
        unit.place(&self.grounds[unit.ground], position);
        if is_far && unit.status == UnitStatus::Moving {
            unit.plan_again();
        } else if is_far {
            if unit.has_ended() {
                (unit.order, unit.status) = (Order::Rest, UnitStatus::Idle);
            }
            unit.rest();
            self.join(index, None, None);
        }
        self.forget_neighbours();
        Ok(())
    }
}

impl std::fmt::Debug for Crowd {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Crowd").field("len", &self.len()).finish_non_exhaustive()
    }
}
