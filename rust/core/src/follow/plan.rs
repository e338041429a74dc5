//! Plans a unit's waypoints, and decides after an edit whether they must be planned again.

use super::diff::MapDiffCache;
use super::waypoints::{Footprint, WaypointBuilder};
use super::{PathSource, Plan, Position, Waypoint, distance, distance_to_segment};
use crate::geometry::Place;
use crate::{Agent, PathStatus, Result, WallStatus, Walls, World};

/// The snapshot for which a plan is known to be the best.
#[derive(Default)]
pub(super) enum Snapshot {
    #[default]
    Nothing,
    Grid(GridSnapshot),
    /// The walls and the target.
    Walls(Walls, Position),
}

pub(super) struct GridSnapshot {
    world: World,
    agent: Agent,
    footprint: Footprint,
    ends: [Place; 2],
    /// The cost of the whole path, according to its map or its field.
    cost: f64,
}

impl Plan {
    /// Plans a path to the target, or as close to it as possible. A field ignores `target`.
    pub(super) fn new(
        source: PathSource,
        from: Position,
        target: Position,
        is_smooth: bool,
    ) -> Result<Self> {
        let (world, mut agent) = match source {
            PathSource::Walls(walls) => return Self::around_walls(walls, from, target),
            PathSource::Map(map, agent) => (World::from(map.clone()), agent.clone()),
            PathSource::Field(field) => (field.world().clone(), field.agent().clone()),
        };
        (agent.allow_partial_path, agent.leave_solid_start) = (true, false);
        let footprint = Footprint::new(world.floor(0)?.layout(), &agent);
        let (start, goal) = (footprint.start_cell(&world, &agent, from)?, footprint.place(target)?);
        let (path, cost, target, work) = match source {
            PathSource::Field(field) => (field.path(start)?, field.cost(start)?, None, 0),
            _ => {
                let (path, work) = world.find_nearest_with_work(start, &[goal], &agent);
                // A large agent stops at the centre of its cells, because it might not fit
                // elsewhere.
                let target =
                    (path.places().last() == Some(goal) && agent.size() == 1).then_some(target);
                (path.clone(), path.cost(), target, work)
            }
        };
        let waypoints = WaypointBuilder { path: &path, world: &world, agent: &agent, footprint }
            .waypoints(from, target, is_smooth)?;
        Ok(Self {
            next: waypoints.len().min(1),
            waypoints,
            reaches_target: path.status() == PathStatus::Found,
            work,
            snapshot: Snapshot::Grid(GridSnapshot {
                world,
                agent,
                footprint,
                ends: [start, goal],
                cost,
            }),
        })
    }

    fn around_walls(walls: &Walls, from: Position, target: Position) -> Result<Self> {
        const TRIES: u8 = 16;
        let (start, mut plan) = (walls.closest_open_point(from)?.unwrap_or(from), Self::default());
        // If the target is unreachable, try points that are closer and closer to the start.
        for back in 0..TRIES {
            let aim = [0, 1].map(|axis| {
                target[axis] + (from[axis] - target[axis]) * f32::from(back) / f32::from(TRIES)
            });
            let goal = walls.closest_open_point(aim)?.unwrap_or(aim);
            let path = walls.find_path(start, goal)?;
            if path.status() == WallStatus::Found {
                let points = (start != from).then_some(from).into_iter().chain(path.points());
                (plan.waypoints, plan.next, plan.reaches_target) =
                    (points.map(Waypoint::at).collect(), 1, goal == target);
                break;
            }
        }
        Ok(Self { snapshot: Snapshot::Walls(walls.clone(), target), ..plan })
    }

    /// Returns true if no edit since the last call can have blocked the rest of the path, or opened
    /// a shorter one.
    pub(super) fn is_still_best(
        &mut self,
        source: PathSource,
        at: Position,
        diffs: &mut MapDiffCache,
    ) -> Result<bool> {
        let mut snapshot = std::mem::take(&mut self.snapshot);
        let is_still_best = match (&mut snapshot, source) {
            (Snapshot::Walls(old, target), PathSource::Walls(new)) => {
                let left: f64 = self.segments(at).map(|[from, to]| distance(from, to)).sum();
                let is_far = |&(centre, radius): &(Position, f64)| {
                    self.reaches_target
                        && distance(at, centre) + distance(centre, *target) - 2.0 * radius > left
                };
                diffs
                    .for_walls(&std::mem::replace(old, new.clone()), new)
                    .is_some_and(|circles| circles.iter().all(is_far))
            }
            (Snapshot::Grid(cells), PathSource::Map(map, _)) => {
                self.is_still_best_on_grid(cells, map.clone().into(), at, diffs, true)?
            }
            (Snapshot::Grid(cells), PathSource::Field(field)) => {
                field.cost(cells.ends[0])? == cells.cost
                    && self.is_still_best_on_grid(cells, field.world().clone(), at, diffs, false)?
            }
            _ => false,
        };
        self.snapshot = snapshot;
        Ok(is_still_best)
    }

    fn is_still_best_on_grid(
        &self,
        cells: &mut GridSnapshot,
        world: World,
        at: Position,
        diffs: &mut MapDiffCache,
        checks_shortcuts: bool,
    ) -> Result<bool> {
        let old = std::mem::replace(&mut cells.world, world);
        let Some(diff) = diffs.for_grid(&old, &cells.world, &cells.agent)? else {
            return Ok(false);
        };
        let is_crossed = |&([x, y], radius): &(Position, f64)| {
            self.segments(at).any(|segment| {
                distance_to_segment(
                    [x + cells.footprint.shift[0], y + cells.footprint.shift[1]],
                    segment,
                ) <= radius
            })
        };
        let min_cost_so_far =
            self.next.checked_sub(1).map_or(0.0, |last| self.waypoints[last].min_cost_so_far);
        let left = self.reaches_target.then_some(cells.cost - min_cost_so_far);
        Ok(!(diff.costlier_areas.iter().any(is_crossed)
            || (checks_shortcuts
                && diff.may_shorten([cells.footprint.place(at)?, cells.ends[1]], left)?)))
    }
}
