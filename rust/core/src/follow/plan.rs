//! Makes a trip's waypoints, and tells when they need making again.

use super::news::Bulletin;
use super::{Course, Leg, Position, Trip, Waypoint, distance, distance_to_leg};
use crate::geometry::{Layout, Place};
use crate::{Agent, Path, PathStatus, Result, WallStatus, Walls, World};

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

/// A large agent's position is the middle of all its cells.
#[derive(Clone, Copy)]
struct Body {
    layout: Layout,
    shift: Position,
}

impl Body {
    fn new(layout: Layout, agent: &Agent) -> Self {
        let spread = f32::from(agent.size() - 1) / 2.0;
        Self { layout, shift: crate::field::Basis::of(layout).to_world([spread; 2]) }
    }

    fn place(&self, [x, y]: Position) -> Result<Place> {
        self.layout.cell_at([x - self.shift[0], y - self.shift[1]]).map(Place::from)
    }

    fn position(&self, place: Place) -> Position {
        let [x, y] = self.layout.centre_of(place.cell);
        [x + self.shift[0], y + self.shift[1]]
    }
}

impl Trip {
    /// A way to the target, or as near as can be. A field has its own target.
    pub fn plan(course: Course, from: Position, target: Position, is_smooth: bool) -> Result<Self> {
        match course {
            Course::Walls(walls) => Self::round_walls(walls, from, target),
            Course::Map(map, agent) => {
                let (body, mut agent) = (Body::new(map.layout(), agent), agent.clone());
                (agent.allow_partial_path, agent.leave_solid_start) = (true, true);
                let (world, ends) =
                    (World::from(map.clone()), [body.place(from)?, body.place(target)?]);
                let path = world.find_path(ends[0], ends[1], &agent);
                Self::along(
                    &path,
                    Cells { world, agent, body, ends, cost: path.cost() },
                    from,
                    Some(target),
                    is_smooth,
                )
            }
            Course::Field(field) => {
                let (world, agent) = (field.world().clone(), field.agent().clone());
                let body = Body::new(world.floor(0)?.layout(), &agent);
                let start = body.place(from)?;
                let cells =
                    Cells { world, agent, body, ends: [start; 2], cost: field.cost(start)? };
                Self::along(&field.path(start)?, cells, from, None, is_smooth)
            }
        }
    }

    fn round_walls(walls: &Walls, from: Position, target: Position) -> Result<Self> {
        // A walker beside a slanted wall is often rounded into it.
        let (start, goal) = (
            walls.closest_free_point(from)?.unwrap_or(from),
            walls.closest_free_point(target)?.unwrap_or(target),
        );
        let path = walls.find_path(start, goal)?;
        let is_found = path.status() == WallStatus::Found;
        let points = (is_found && start != from).then_some(from).into_iter().chain(path.points());
        Ok(Self {
            waypoints: points
                .map(|position| Waypoint { position, leg: Leg::Walk, spent: 0.0 })
                .collect(),
            next: is_found.into(),
            is_whole: is_found && goal == target,
            basis: Basis::Walls(walls.clone(), target),
        })
    }

    fn along(
        path: &Path,
        cells: Cells,
        from: Position,
        target: Option<Position>,
        is_smooth: bool,
    ) -> Result<Self> {
        let places: Vec<_> = path.places().collect();
        let target = target.filter(|_| places.last() == Some(&cells.ends[1]));
        let mut turns =
            if is_smooth { path.smooth(&cells.world)? } else { path.turning_places().collect() }
                .into_iter()
                .peekable();
        let mut jumps: Vec<_> = path
            .links()
            .map(|link| (link.index + 1, Leg::Link(link.id)))
            .chain(path.seams().iter().map(|index| (index + 1, Leg::Seam)))
            .collect();
        jumps.sort_by_key(|&(index, _)| std::cmp::Reverse(index));
        let mut waypoints: Vec<_> = places
            .first()
            .map(|_| Waypoint { position: from, leg: Leg::Walk, spent: 0.0 })
            .into_iter()
            .collect();
        let (least, mut steps) = (
            crate::rules::Ways::new(&cells.world, &cells.agent.mover).floors[0].sheet.least_price,
            0,
        );
        for (index, &place) in places.iter().enumerate() {
            let leg = jumps.pop_if(|jump| jump.0 == index).map_or(Leg::Walk, |jump| jump.1);
            steps += u32::from(index > 0 && leg == Leg::Walk);
            let (is_turn, left) = (turns.next_if_eq(&place).is_some(), places.len() - 1 - index);
            // A line between any point of a cell and the middle of the next stays clear of others.
            // A smoothed line is clear only from middle to middle.
            let is_kept = match (index, left) {
                _ if leg != Leg::Walk || jumps.last().is_some_and(|jump| jump.0 == index + 1) => {
                    true
                }
                (_, 0) if target.is_some() && !is_smooth => false,
                (_, 0) => true,
                (0, _) => is_smooth,
                _ if is_smooth => is_turn,
                _ => is_turn || index == 1 || (left == 1 && target.is_some()),
            };
            waypoints.extend(is_kept.then(|| Waypoint {
                position: cells.body.position(place),
                leg,
                spent: least * f64::from(steps),
            }));
        }
        waypoints.extend(target.map(|position| Waypoint { position, leg: Leg::Walk, spent: 0.0 }));
        waypoints.dedup_by(|next, last| next.leg == Leg::Walk && next.position == last.position);
        Ok(Self {
            next: waypoints.len().min(1),
            waypoints,
            is_whole: path.status() == PathStatus::Found,
            basis: Basis::Cells(cells),
        })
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
