//! Reads the units of a crowd, and finds those in an area.

use super::Crowd;
use super::unit::{Order, Unit, UnitStatus, check_number, check_point};
use super::vector::{Vector, max, min};
use crate::follow::Position;
use crate::{Error, Result};

/// What a game can see of a unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UnitView {
    /// The id that `add_unit` returned.
    pub id: i64,
    /// The centre of the unit.
    pub position: Position,
    /// The velocity in the last step.
    pub velocity: Position,
    /// The direction in which the unit last moved by itself. Its length is not 1.
    pub facing: Position,
    /// The radius of the unit.
    pub radius: f32,
    /// The point that the unit is heading for now.
    pub waypoint: Option<Position>,
    /// The target of the unit's order, if that has one.
    pub target: Option<Position>,
    /// What the unit is doing.
    pub status: UnitStatus,
}

impl Unit {
    #[inline]
    fn view(&self) -> UnitView {
        let has_target = matches!(self.order, Order::Target | Order::Path | Order::Steer(..));
        UnitView {
            id: self.id.into(),
            position: self.position.into(),
            velocity: self.velocity.into(),
            facing: self.facing.into(),
            radius: self.settings.radius,
            waypoint: self.waypoint.map(|next| next.position.into()),
            target: has_target.then_some(self.target.into()),
            status: self.shown_status(),
        }
    }
}

impl Crowd {
    /// The number of units.
    pub fn len(&self) -> usize {
        self.units.len() - self.removed
    }

    /// Whether there are no units.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The units, from the oldest to the newest.
    #[inline]
    pub fn units(&self) -> impl Iterator<Item = UnitView> {
        self.units.iter().filter(|unit| !unit.is_removed).map(Unit::view)
    }

    /// One unit.
    #[inline]
    pub fn view(&self, id: i64) -> Result<UnitView> {
        self.unit(id).map(Unit::view)
    }

    /// The centre of a unit.
    pub fn position(&self, id: i64) -> Result<Position> {
        Ok(self.view(id)?.position)
    }

    /// The velocity of a unit in the last step.
    pub fn velocity(&self, id: i64) -> Result<Position> {
        Ok(self.view(id)?.velocity)
    }

    /// Whether a unit is at its target, or among the units that rest around it.
    pub fn has_arrived(&self, id: i64) -> Result<bool> {
        Ok(self.unit(id)?.status == UnitStatus::Arrived)
    }

    /// The ids of the units that arrived in the last tick.
    pub fn arrivals(&self) -> &[i32] {
        &self.arrivals
    }

    /// The ids of the units on any of `layers` whose centres are within `radius` of a point.
    pub fn units_in_radius(
        &mut self,
        centre: Position,
        radius: f32,
        layers: u32,
    ) -> Result<Vec<i32>> {
        let centre = check_point(centre)?;
        check_number("radius", radius.into(), 0.0, f64::INFINITY)?;
        Ok(self.ids_near(centre, radius, layers, |at| at.distance(centre) <= radius))
    }

    /// The ids of the units on any of `layers` whose centres are in the rectangle that has these
    /// two opposite corners, or on its edge.
    pub fn units_in_rect(&mut self, corners: [Position; 2], layers: u32) -> Result<Vec<i32>> {
        let (a, b) = (check_point(corners[0])?, check_point(corners[1])?);
        let (xs, ys) = (min(a.x, b.x)..=max(a.x, b.x), min(a.y, b.y)..=max(a.y, b.y));
        let contains = |at: Vector| xs.contains(&at.x) && ys.contains(&at.y);
        Ok(self.ids_near((a + b) * 0.5, 0.501 * a.distance(b), layers, contains))
    }

    /// The id of the unit on any of `layers`, other than `except`, whose centre is nearest to a
    /// point and at most `max_distance` from it. A tie goes to the oldest unit.
    pub fn nearest_unit(
        &mut self,
        point: Position,
        max_distance: f32,
        layers: u32,
        except: i64,
    ) -> Result<Option<i32>> {
        let point = check_point(point)?;
        if max_distance.is_nan() || max_distance < 0.0 {
            return Err(Error::BadDistance(max_distance.into()));
        }
        let mut reach = self.units.get(0).map_or(f32::MAX, |unit| 4.0 * unit.settings.radius);
        loop {
            let (mut nearest, mut seen) = ((min(reach, max_distance), i32::MAX), 0);
            self.each_near(point, nearest.0, |unit| {
                let own = (unit.position.distance(point), unit.id);
                seen += 1;
                if unit.settings.layers & layers != 0
                    && i64::from(unit.id) != except
                    && own < nearest
                {
                    nearest = own;
                }
            });
            if nearest.1 != i32::MAX || reach >= max_distance {
                return Ok(Some(nearest.1).filter(|&id| id != i32::MAX));
            }
            reach = if 4 * seen >= self.len() { f32::INFINITY } else { 3.0 * reach };
        }
    }

    fn ids_near(
        &mut self,
        centre: Vector,
        reach: f32,
        layers: u32,
        contains: impl Fn(Vector) -> bool,
    ) -> Vec<i32> {
        let mut ids = Vec::new();
        self.each_near(centre, reach, |unit| {
            ids.extend(
                (unit.settings.layers & layers != 0 && contains(unit.position)).then_some(unit.id),
            )
        });
        ids.sort_unstable();
        ids
    }

    fn each_near(&mut self, centre: Vector, reach: f32, mut visit: impl FnMut(&Unit)) {
        if !std::mem::replace(&mut self.is_indexed, true) {
            let circles = self.units.iter().map(|unit| (unit.position, unit.settings.radius));
            self.index.fill(&circles.collect::<Vec<_>>());
        }
        self.index.each_near(centre, min(1.001 * reach, 1e11), 0.0, |index| {
            if !self.units[index].is_removed {
                visit(&self.units[index]);
            }
            true
        });
    }
}
