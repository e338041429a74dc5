//! Decides whether a plan is still good after an edit, and repairs it after a small move of its
//! target.

use super::budget::CHECK;
use super::footprint::Ground;
use super::plan::{GridSnapshot, Origin, Request, Snapshot};
use super::{Location, PathSource, Plan, Planner, Position, Segment, closest_on, distance};
use crate::graph::AgentGraph;
use crate::{Map, Result, World};

/// With more goals than this, planning again is as fast as looking for a shortcut to each.
const MAX_GOALS: usize = 8;

/// What an edit means for a plan.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    StillBest,
    /// The path may be blocked or more expensive from this point on.
    Worse(Position),
    /// The path is as good as it was, but there may be a better one.
    Beaten,
}

/// Whether two snapshots have the same cells at the same positions.
pub(super) fn has_same_cells(one: &World, other: &World) -> bool {
    let shape = |map: &Map| (map.region(), map.layout());
    one.floors().iter().map(shape).eq(other.floors().iter().map(shape))
}

impl Plan {
    /// Gives the plan the newest snapshot of its source. Returns false if its waypoints mean nothing
    /// there, because the cells have moved.
    pub(super) fn renew(&mut self, source: PathSource) -> bool {
        let (grid, world) = match (&mut self.snapshot, source) {
            (Snapshot::Walls([_, newest]), PathSource::Walls(walls)) => {
                newest.clone_from(walls);
                return true;
            }
            (Snapshot::Grid(grid), PathSource::World(world, ..)) => (grid, world),
            (Snapshot::Grid(grid), PathSource::Field(field)) => (grid, field.world()),
            _ => return false,
        };
        let ground = &mut grid.request.ground;
        let is_alike = has_same_cells(&ground.graph.world, world);
        if is_alike {
            *ground = Ground::new(world.clone(), std::mem::take(&mut ground.agent));
        }
        is_alike
    }

    /// Judges the edits since the last call, for a unit at `at` that is going to `targets`.
    pub(super) fn check(
        &mut self,
        source: PathSource,
        at: Location,
        targets: &[Location],
        planner: &mut Planner,
    ) -> Result<Verdict> {
        planner.budget.spend(CHECK);
        let mut snapshot = std::mem::take(&mut self.snapshot);
        let verdict = match (&mut snapshot, source) {
            (Snapshot::Walls([old, _]), PathSource::Walls(new)) => {
                let legs = self.segments(at).map(|[from, to]| distance(from.position, to.position));
                let left: f64 = legs.sum();
                let is_far = |&(centre, radius): &(Position, f64)| {
                    let onward = targets.iter().map(|target| distance(centre, target.position));
                    let through = distance(at.position, centre) + onward.fold(f64::MAX, f64::min);
                    self.reaches_target && through - 2.0 * radius > left
                };
                match planner.diffs.for_walls(&std::mem::replace(old, new.clone()), new) {
                    Some(circles) if circles.iter().all(is_far) => Ok(Verdict::StillBest),
                    _ => Ok(Verdict::Worse(at.position)),
                }
            }
            (Snapshot::Grid(grid), PathSource::World(world, ..)) => {
                self.check_on_grid(grid, world, at, planner)
            }
            (Snapshot::Grid(grid), PathSource::Field(field)) => {
                let is_same = field.cost(grid.request.start)? == grid.cost;
                self.check_on_grid(grid, field.world(), at, planner).map(|verdict| match verdict {
                    Verdict::StillBest if !is_same => Verdict::Beaten,
                    verdict => verdict,
                })
            }
            _ => Ok(Verdict::Worse(at.position)),
        };
        self.snapshot = snapshot;
        verdict
    }

    fn check_on_grid(
        &self,
        grid: &mut GridSnapshot,
        world: &World,
        at: Location,
        Planner { diffs, budget, .. }: &mut Planner,
    ) -> Result<Verdict> {
        let (old, ground) =
            (std::mem::replace(&mut grid.checked, world.clone()), &grid.request.ground);
        if grid.origin == Origin::Given {
            return self.find_blockage(ground, at);
        }
        let Some(diff) = diffs.for_grid(&old, world, &ground.agent, budget)? else {
            return Ok(Verdict::Worse(at.position));
        };
        for ends in self.segments(at) {
            let is_jump = ends[1].segment != Segment::Walk;
            let from = ends[usize::from(is_jump)].position;
            let shift = ground.footprint(ends[1].floor)?.shift;
            for &(floor, [x, y], radius) in &diff.costlier_areas {
                let centre = [x + shift[0], y + shift[1]];
                let closest = closest_on(centre, [from, ends[1].position]);
                if floor == ends[1].floor && distance(centre, closest) <= radius {
                    return Ok(Verdict::Worse(closest));
                }
            }
        }
        if self.has_end_changed(&grid.request, old) {
            return Ok(Verdict::Beaten);
        } else if grid.origin == Origin::Search {
            let spent = self.next.checked_sub(1).map(|last| self.waypoints[last].min_cost_so_far);
            let (goals, own) = (&grid.request.goals, ground.place(at)?);
            let is_bounded = self.reaches_target && goals.len() <= MAX_GOALS;
            let left = is_bounded.then_some(grid.cost - spent.unwrap_or(0.0));
            for &goal in goals.iter().take(MAX_GOALS) {
                if diff.may_shorten([own, goal], left, budget)? {
                    return Ok(Verdict::Beaten);
                }
            }
        }
        Ok(Verdict::StillBest)
    }

    /// Whether a unit that this one may pass has stepped onto a goal or the end of the path since
    /// `old`, or off it. That changes no step.
    fn has_end_changed(&self, Request { ground, goals, .. }: &Request, old: World) -> bool {
        if ground.agent.rules.profile().pass_through_layers == 0 {
            return false;
        }
        let (old, new) = (AgentGraph::lazy(old, &ground.agent.rules), &ground.graph);
        let end = self.waypoints.last().and_then(|end| ground.place(end.location()).ok());
        let mut ends = goals.iter().copied().chain(end).filter_map(|place| new.locate(place));
        ends.any(|end| old.may_end_on(end) != new.may_end_on(end))
    }

    /// Looks for a leg that the unit can no longer walk. Costs do not matter.
    pub(super) fn find_blockage(&self, ground: &Ground, at: Location) -> Result<Verdict> {
        // The unit is placed on its leg, so that a small push does not count as a blockage.
        let on_leg = self.waypoints.get(self.next.wrapping_sub(1)..=self.next).map(|ends| {
            let position = closest_on(at.position, [ends[0].position, ends[1].position]);
            if ends[1].segment == Segment::Walk { Location { position, ..at } } else { at }
        });
        for ends in self.segments(on_leg.unwrap_or(at)) {
            let is_open = match ends.map(|end| ground.point(end.location())) {
                [Some(from), Some(to)] if ends[1].segment != Segment::Walk => {
                    ground.graph.moves(from.place)?.iter().any(|&(place, _)| place == to.place)
                }
                [Some(from), Some(to)] if ground.graph.is_open(from.place)? => {
                    ground.graph.is_walkable([from, to], f32::INFINITY)?
                }
                // The unit is on its way out of a wall, or in from outside the map.
                [_, to] => to.map_or(Ok(false), |to| ground.graph.may_enter(to.place))?,
            };
            if !is_open {
                return Ok(Verdict::Worse(ends[0].position));
            }
        }
        Ok(Verdict::StillBest)
    }

    /// Whether nothing lies between two places of the target, so that a path to one is nearly as
    /// good as a path to the other.
    pub(super) fn is_open_between(&self, ends: [Location; 2]) -> bool {
        match &self.snapshot {
            Snapshot::Grid(grid) if grid.origin == Origin::Search => {
                let ground = &grid.request.ground;
                let [from, to] = ends.map(|end| ground.place(end));
                from.is_ok() && from == to || ground.is_clear(ends, f32::INFINITY, 0.0) == Ok(true)
            }
            Snapshot::Walls([_, walls]) => {
                walls.has_line_of_sight(ends[0].position, ends[1].position) == Ok(true)
            }
            _ => false,
        }
    }

    /// Whether a target is in the cell that the path was found for.
    pub(super) fn has_goal_at(&self, target: Location) -> bool {
        self.grid().is_some_and(|GridSnapshot { request, origin, .. }| {
            *origin == Origin::Search
                && request.ground.place(target).is_ok_and(|goal| request.goals[..] == [goal])
        })
    }

    /// Moves the end of the path to a target in the same cell. Returns false, and changes nothing,
    /// if that needs a new plan.
    pub(super) fn move_end(&mut self, at: Location, target: Location) -> bool {
        let Some(grid) = self.grid().filter(|_| self.has_goal_at(target)) else { return false };
        let Some(max_weight) = grid.last_weight else { return true };
        let (ground, style) = (&grid.request.ground, grid.request.style);
        let &[.., before, last] = &self.waypoints[..] else { return false };
        let (index, is_last_leg) =
            (self.waypoints.len() - 1, self.next + 1 == self.waypoints.len());
        let from = if is_last_leg { at } else { before.location() };
        let may_move = last.segment == Segment::Walk
            && !style.keeps_to_axes(ground, last.floor as usize)
            && ground.is_clear([from, target], max_weight, style.radius) == Ok(true);
        if may_move {
            self.waypoints[index - 1].position = from.position;
            self.waypoints[index].position = target.position;
        }
        may_move
    }
}
