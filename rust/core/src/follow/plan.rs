//! Plans a trip, and tells when it needs planning again.

use super::lay::{Body, Lay};
use super::news::Bulletin;
use super::{Course, Position, Trip, Waypoint, distance, distance_to_leg};
use crate::geometry::Place;
use crate::{Agent, PathStatus, Result, WallStatus, Walls, World};

/// What a trip is known to be right for.
#[derive(Default)]
pub(super) enum Basis {
    #[default]
    Nothing,
    Cells(Cells),
    /// With the target.
    Walls(Walls, Position),
}

pub(super) struct Cells {
    world: World,
    agent: Agent,
    body: Body,
    ends: [Place; 2],
    /// Of the whole way, as its map or its field gave it.
    cost: f64,
}

impl Trip {
    /// A way to the target, or as near as can be. A field has its own target.
    pub fn plan(course: Course, from: Position, target: Position, is_smooth: bool) -> Result<Self> {
        let (world, mut agent) = match course {
            Course::Walls(walls) => return Self::round_walls(walls, from, target),
            Course::Map(map, agent) => (World::from(map.clone()), agent.clone()),
            Course::Field(field) => (field.world().clone(), field.agent().clone()),
        };
        (agent.allow_partial_path, agent.leave_solid_start) = (true, false);
        let body = Body::new(world.floor(0)?.layout(), &agent);
        let (start, goal) = (body.way_in(&world, &agent, from)?, body.place(target)?);
        let (path, cost, target) = match course {
            Course::Field(field) => (field.path(start)?, field.cost(start)?, None),
            _ => {
                let path = world.find_path(start, goal, &agent);
                // Off the middle of its cells, a large agent might not fit.
                let target =
                    (path.places().last() == Some(goal) && agent.size() == 1).then_some(target);
                (path.clone(), path.cost(), target)
            }
        };
        let waypoints = Lay { path: &path, world: &world, agent: &agent, body }
            .waypoints(from, target, is_smooth)?;
        Ok(Self {
            next: waypoints.len().min(1),
            waypoints,
            is_whole: path.status() == PathStatus::Found,
            basis: Basis::Cells(Cells { world, agent, body, ends: [start, goal], cost }),
        })
    }

    fn round_walls(walls: &Walls, from: Position, target: Position) -> Result<Self> {
        const TRIES: u8 = 16;
        let (start, mut trip) = (walls.closest_open_point(from)?.unwrap_or(from), Self::default());
        // While the goal is cut off, it is drawn back toward the start.
        for back in 0..TRIES {
            let aim = [0, 1].map(|axis| {
                target[axis] + (from[axis] - target[axis]) * f32::from(back) / f32::from(TRIES)
            });
            let goal = walls.closest_open_point(aim)?.unwrap_or(aim);
            let path = walls.find_path(start, goal)?;
            if path.status() == WallStatus::Found {
                let points = (start != from).then_some(from).into_iter().chain(path.points());
                (trip.waypoints, trip.next, trip.is_whole) =
                    (points.map(Waypoint::at).collect(), 1, goal == target);
                break;
            }
        }
        Ok(Self { basis: Basis::Walls(walls.clone(), target), ..trip })
    }

    /// Whether no edit since it was last asked can have closed what is left of it, or opened a
    /// shorter way.
    pub fn holds(&mut self, course: Course, at: Position, bulletin: &mut Bulletin) -> Result<bool> {
        let mut basis = std::mem::take(&mut self.basis);
        let holds = match (&mut basis, course) {
            (Basis::Walls(old, target), Course::Walls(new)) => {
                let left: f64 = self.legs(at).map(|[from, to]| distance(from, to)).sum();
                let is_far = |&(middle, radius): &(Position, f64)| {
                    self.is_whole
                        && distance(at, middle) + distance(middle, *target) - 2.0 * radius > left
                };
                bulletin
                    .of_walls(&std::mem::replace(old, new.clone()), new)
                    .is_some_and(|discs| discs.iter().all(is_far))
            }
            (Basis::Cells(cells), Course::Map(map, _)) => {
                self.holds_on(cells, map.clone().into(), at, bulletin, true)?
            }
            (Basis::Cells(cells), Course::Field(field)) => {
                field.cost(cells.ends[0])? == cells.cost
                    && self.holds_on(cells, field.world().clone(), at, bulletin, false)?
            }
            _ => false,
        };
        self.basis = basis;
        Ok(holds)
    }

    fn holds_on(
        &self,
        cells: &mut Cells,
        world: World,
        at: Position,
        bulletin: &mut Bulletin,
        heeds_openings: bool,
    ) -> Result<bool> {
        let old = std::mem::replace(&mut cells.world, world);
        let Some(news) = bulletin.of_cells(&old, &cells.world, &cells.agent)? else {
            return Ok(false);
        };
        let is_crossed = |&([x, y], radius): &(Position, f64)| {
            self.legs(at).any(|leg| {
                distance_to_leg([x + cells.body.shift[0], y + cells.body.shift[1]], leg) <= radius
            })
        };
        let spent = self.next.checked_sub(1).map_or(0.0, |last| self.waypoints[last].spent);
        let left = self.is_whole.then_some(cells.cost - spent);
        Ok(!(news.closings.iter().any(is_crossed)
            || (heeds_openings
                && news.may_shorten([cells.body.place(at)?, cells.ends[1]], left)?)))
    }
}
