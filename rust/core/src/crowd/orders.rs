//! The orders that units can be given.

use super::flow::{Flow, Goal};
use super::formation::{Member, find_middle};
use super::ground::Ground;
use super::unit::{Need, Order, Then, UnitStatus, Waypoint, check_number, check_point};
use super::vector::Vector;
use super::{Crowd, Gathering};
use crate::follow::Position;
use crate::geometry::LocalCell;
use crate::runtime::SharedJob;
use crate::{Error, Field, FloodKind, Path, PathStatus, Result};

impl Gathering {
    pub fn at(point: Vector) -> Self {
        Self::Point([point.x.to_bits(), point.y.to_bits()])
    }
}

impl Crowd {
    fn indices_of(&self, ids: &[i64]) -> Result<Vec<usize>> {
        ids.iter().map(|&id| self.index_of(id)).collect()
    }

    pub(super) fn acquire_flow(
        &mut self,
        ground: u32,
        goal: Goal,
        field: Option<SharedJob<Field>>,
    ) -> u32 {
        let given = field.filter(|_| matches!(goal, Goal::Given(_)));
        self.may_have_given_fields |= given.is_some();
        self.flows.acquire((ground, goal), || given.map(Flow::given).unwrap_or_default())
    }

    /// Moves a unit to another group and another flow field. The caller has acquired the flow.
    pub(super) fn join(&mut self, index: usize, group: Option<Gathering>, flow: Option<u32>) {
        let (unit, group) =
            (&mut self.units[index], group.map_or(0, |key| self.groups.acquire(key, || ())));
        self.groups.release(std::mem::replace(&mut unit.group, group));
        self.flows.release(std::mem::replace(&mut unit.flow, flow.unwrap_or(0)));
    }

    /// Starts an order. A unit that the crowd was leading walks on while it waits for a new route.
    fn begin(&mut self, index: usize, order: Order, status: UnitStatus) {
        let unit = &mut self.units[index];
        let waypoint = unit.waypoint.filter(|_| unit.status == UnitStatus::Moving);
        (unit.order, unit.status) = (order, status);
        unit.rest();
        unit.waypoint = waypoint.filter(|_| unit.is_travelling());
        unit.forget_route();
    }

    /// Sends units to a target. They gather around it or, if they `keep_formation`, each goes to
    /// the place that lies as far from the target as it now stands from the middle of the units.
    pub fn set_targets(
        &mut self,
        ids: &[i64],
        target: Position,
        keep_formation: bool,
    ) -> Result<()> {
        let (indices, target) = (self.indices_of(ids)?, check_point(target)?);
        let formation = keep_formation.then(|| self.formation(&indices, target)).flatten();
        let (middle, places) = formation.unwrap_or_else(|| (target, vec![target; indices.len()]));
        for (index, own) in indices.into_iter().zip(places) {
            let unit = &self.units[index];
            let cell = self.grounds[unit.ground].cell_at(middle);
            // A unit that has arrived stays at rest if its order is repeated.
            if unit.order == Order::Target && unit.target == own {
                continue;
            }
            let flow = self.acquire_flow(unit.ground, Goal::Cell(cell.x, cell.y), None);
            self.join(index, Some(Gathering::at(own)), Some(flow));
            self.units[index].target = own;
            self.begin(index, Order::Target, UnitStatus::Moving);
        }
        Ok(())
    }

    /// The middle of a formation at or near a target, and the place of each unit in it.
    fn formation(&self, indices: &[usize], target: Vector) -> Option<(Vector, Vec<Vector>)> {
        let units = || indices.iter().map(|&index| &self.units[index]);
        let mean = Vector::from([0, 1].map(|axis| {
            let parts = units().map(|unit| f64::from(Position::from(unit.position)[axis]));
            (parts.sum::<f64>() / indices.len() as f64) as f32
        }));
        let members: Vec<_> = units()
            .map(|unit| Member { ground: &self.grounds[unit.ground], offset: unit.position - mean })
            .collect();
        let middle = find_middle(&members, target)?;
        Some((middle, members.iter().map(|member| member.place(middle).0).collect()))
    }

    /// Makes units follow a field of the crowd's map, which the crowd updates after edits.
    pub fn set_field(&mut self, ids: &[i64], field: &SharedJob<Field>) -> Result<()> {
        let indices = self.indices_of(ids)?;
        if field.with(|field| field.kind()) == FloodKind::Outward {
            return Err(Error::UnsuitableField(
                "the field leads outward from its seeds, so units cannot follow it; use a field that leads toward its seeds or away from them",
            ));
        }
        let known = self.given_fields().into_iter().find(|(_, own)| own.is_same(field));
        let number = known.map_or_else(
            || {
                self.last_field = self.last_field.wrapping_add(1);
                self.last_field
            },
            |(number, _)| number,
        );
        for index in indices {
            let flow = self.acquire_flow(
                self.units[index].ground,
                Goal::Given(number),
                Some(field.clone()),
            );
            let is_repeated = self.units[index].flow == flow;
            self.join(index, Some(Gathering::Field(number)), Some(flow));
            if !is_repeated {
                self.begin(index, Order::Field, UnitStatus::Moving);
            }
        }
        Ok(())
    }

    /// The fields that units are following, with their numbers, from the oldest to the newest.
    pub fn given_fields(&self) -> Vec<(u32, SharedJob<Field>)> {
        let given = self.flows.iter().filter_map(|(&(_, goal), flow)| match goal {
            Goal::Given(number) => Some((number, flow.field.clone()?)),
            Goal::Cell(..) => None,
        });
        let mut fields: Vec<_> = given.collect();
        fields.sort_unstable_by_key(|&(number, _)| number);
        fields.dedup_by_key(|&mut (number, _)| number);
        fields
    }

    /// Makes a unit follow a path. If the path becomes blocked, the unit finds its own way.
    pub fn set_path(&mut self, id: i64, path: &Path) -> Result<()> {
        let index = self.index_of(id)?;
        let (unit, refuse) = (&self.units[index], |text: &str| Error::BadUnitRequest(text.into()));
        let ground = &self.grounds[unit.ground];
        let cells: Option<Vec<_>> = path.cells().map(|cell| ground.to_local(cell)).collect();
        let cells = cells.ok_or_else(|| {
            refuse("the path leaves the crowd's map; pass a path that was found on that map")
        })?;
        let (Some(&first), Some(&last)) = (cells.first(), cells.last()) else {
            return Err(refuse("the path has no cells; check its status before you pass it"));
        };
        let then = if path.status() == PathStatus::Found { Then::Arrive } else { Then::GiveUp };
        let (start, target) = (ground.centre(first), ground.centre(last));
        let mut route = Vec::new();
        if start.is_within(Ground::LIMIT)
            && target.is_within(Ground::LIMIT)
            && cells.iter().all(|&cell| ground.open(cell).is_some())
            && unit.spot.is_some()
        {
            // A leg ends where the path turns.
            let straight = |ahead: &[LocalCell]| {
                let lattice = ground.graph.lattice(0);
                let at = cells.len() - ahead.len() - 1;
                let mut steps = cells[at..]
                    .windows(2)
                    .map(|pair| lattice.point(pair[1]) - lattice.point(pair[0]));
                let first = steps.next();
                1 + steps.take_while(|&step| Some(step) == first).count()
            };
            route = ground.waypoints(
                (start, first),
                &cells[1..],
                straight,
                Waypoint { position: target, cost_beyond: 0.0, then },
            );
            let cost_beyond =
                route.last().map_or(0.0, |next| next.cost_beyond + start.distance(next.position));
            route.push(Waypoint { position: start, cost_beyond, then: Then::Continue });
        }
        let target = check_point(target.into())?;
        self.join(index, Some(Gathering::at(target)), None);
        self.begin(index, Order::Path, UnitStatus::Moving);
        let unit = &mut self.units[index];
        (unit.target, unit.waypoint) = (target, route.pop());
        (unit.route, unit.need) = (route, Need::Look);
        Ok(())
    }

    /// Makes a unit move at a velocity, as far as its speed, the walls and other units allow.
    pub fn set_velocity(&mut self, id: i64, velocity: Position) -> Result<()> {
        let (index, velocity) = (self.index_of(id)?, check_velocity(velocity)?);
        if let (Order::Velocity(own), true) =
            (&mut self.units[index].order, velocity != Vector::ZERO)
        {
            *own = velocity;
            return Ok(());
        }
        self.join(index, None, None);
        match velocity == Vector::ZERO {
            true if self.units[index].order == Order::Rest => {}
            true => self.begin(index, Order::Rest, UnitStatus::Idle),
            false => self.begin(index, Order::Velocity(velocity), UnitStatus::Moving),
        }
        Ok(())
    }

    /// Gives each unit the velocity that has the same index.
    pub fn set_velocities(&mut self, ids: &[i64], velocities: &[Position]) -> Result<()> {
        if ids.len() != velocities.len() {
            return Err(Error::BadUnitRequest(format!(
                "there are {} ids, but {} velocities; pass one velocity for each id",
                ids.len(),
                velocities.len()
            )));
        }
        let mut pairs = ids.iter().zip(velocities);
        pairs.clone().try_for_each(|(&id, &velocity)| {
            self.index_of(id).and(check_velocity(velocity)).map(drop)
        })?;
        pairs.try_for_each(|(&id, &velocity)| self.set_velocity(id, velocity))
    }

    /// Gives the velocity of a unit that finds its own route, with the end of that route and the
    /// distance that is left. The unit arrives when it joins the units that rest around `target`.
    pub fn steer(
        &mut self,
        id: i64,
        velocity: Position,
        target: Position,
        distance_left: f32,
    ) -> Result<()> {
        let (index, velocity, target) =
            (self.index_of(id)?, check_velocity(velocity)?, check_point(target)?);
        check_number("distance", distance_left.into(), 0.0, f32::MAX.into())?;
        let (unit, order) = (&mut self.units[index], Order::Steer(velocity, distance_left + 0.0));
        if matches!(unit.order, Order::Steer(..))
            && unit.target == target
            && unit.status == UnitStatus::Moving
        {
            unit.order = order;
        } else {
            unit.target = target;
            self.join(index, Some(Gathering::at(target)), None);
            self.begin(index, order, UnitStatus::Moving);
        }
        Ok(())
    }

    /// Ends a unit's order. It then makes way for other units, and returns.
    pub fn stop(&mut self, id: i64) -> Result<()> {
        let index = self.index_of(id)?;
        let unit = &mut self.units[index];
        match unit.order {
            Order::Rest => {}
            // Others can gather around a steered unit that stops at its target.
            Order::Steer(..) if unit.status == UnitStatus::Arrived => {}
            Order::Steer(_, left) if left <= 4.0 * unit.settings.radius => {
                unit.end_trip(UnitStatus::Arrived)
            }
            _ => {
                self.join(index, None, None);
                self.begin(index, Order::Rest, UnitStatus::Idle);
            }
        }
        Ok(())
    }

    /// Makes a unit stand still where it is. Other units cannot push it.
    pub fn hold(&mut self, id: i64) -> Result<()> {
        let index = self.index_of(id)?;
        self.join(index, None, None);
        self.begin(index, Order::Hold, UnitStatus::Holding);
        self.units[index].drive = Vector::ZERO;
        Ok(())
    }
}

fn check_velocity(velocity: Position) -> Result<Vector> {
    velocity.iter().try_for_each(|&part| check_number("velocity", part.into(), -1e9, 1e9))?;
    Ok(velocity.into())
}
