//! Makes the plan of a unit: on a grid, from a field, from a given path or round polygon walls.

use smallvec::SmallVec;

use super::budget::{CLEARED_CELL, LINE_CELL, PATH_CELL, PLAN, WALL_PATH};
use super::footprint::Ground;
use super::waypoints::{Style, WaypointBuilder};
use super::{Location, Plan, PlanningBudget, Position, Waypoint, distance};
use crate::geometry::Place;
use crate::path::Steps;
use crate::{Agent, Field, Path, PathStatus, Result, WallStatus, Walls, World};

pub(super) type Targets = SmallVec<[Location; 1]>;

/// What a plan was made on.
#[derive(Default)]
pub(super) enum Snapshot {
    #[default]
    Nothing,
    Grid(Box<GridSnapshot>),
    /// The walls for which the plan is known to be the best, and the newest walls.
    Walls([Walls; 2]),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Search,
    Field,
    /// The game chose the path, so a shortcut does not replace it.
    Given,
}

pub(super) struct GridSnapshot {
    /// The world for which the plan is known to be the best.
    pub checked: World,
    pub request: Request,
    pub origin: Origin,
    /// The cost of the whole path, according to its map or its field.
    pub cost: f64,
    /// If the last waypoint is the target itself, the highest weight that its leg may enter.
    pub last_weight: Option<f32>,
}

/// What a unit asks for on a grid, in the source's coordinates.
pub(super) struct Request {
    /// Its snapshot is renewed after each edit.
    pub ground: Ground,
    pub from: Location,
    /// The centre of the cell where the unit ends its current step, if it must do that first.
    via: Option<Location>,
    pub start: Place,
    targets: Targets,
    pub goals: SmallVec<[Place; 1]>,
    pub style: Style,
}

/// A path that a search or a shared field has found.
pub(super) struct FoundPath {
    /// `None` if the path has no cells.
    pub steps: Option<Steps>,
    pub cost: f64,
    /// The goal that the path ends on, beside or closest to.
    pub goal: Option<Place>,
    pub reaches_target: bool,
    /// The snapshot that the path was found in.
    pub world: World,
}

impl Request {
    pub fn new(
        (world, agent): (&World, &Agent),
        from: Location,
        via: Option<Location>,
        targets: &[Location],
        style: Style,
    ) -> Result<Self> {
        let mut agent = agent.clone();
        (agent.allow_partial_path, agent.leave_solid_start) = (style.allows_partial_path, false);
        let mut ground = Ground::new(world.clone(), agent);
        let start = ground.start_cell(via.unwrap_or(from))?;
        let goals = targets.iter().map(|&target| ground.place(target)).collect::<Result<_>>()?;
        Ok(Self { ground, from, via, start, targets: targets.into(), goals, style })
    }

    pub fn into_plan(self, path: FoundPath, budget: &mut PlanningBudget) -> Result<Plan> {
        let FoundPath { steps, cost, goal, reaches_target, world } = path;
        let target_index = self.goals.iter().position(|&own| Some(own) == goal);
        let plan = self.lay(steps, world, Origin::Search, cost, target_index, budget)?;
        Ok(Plan { reaches_target, ..plan })
    }

    /// Makes the plan that follows a field to its end.
    pub fn down_field(self, field: &Field, budget: &mut PlanningBudget) -> Result<Plan> {
        let (path, cost) = (field.path(self.start)?, field.cost(self.start)?);
        budget.count_trace(field, path.places().len());
        let (steps, origin) = (self.steps(&path), Origin::Field);
        let plan = self.lay(steps, field.world().clone(), origin, cost, None, budget)?;
        Ok(Plan { reaches_target: path.status() == PathStatus::Found, ..plan })
    }

    /// Makes the plan that follows a path of the game, from the unit's cell if that is on the path,
    /// and otherwise after a walk to its start. Returns `None` if the unit cannot get there.
    pub fn along(self, path: &Path, world: &World) -> Result<Option<Plan>> {
        let (Some(mut steps), graph) = (self.steps(path), &self.ground.graph) else {
            return Ok(None);
        };
        if let Some(own) = steps.places.iter().position(|&place| graph.place(place) == self.start) {
            steps.places.drain(..own);
            steps.moves.drain(..own);
            let turns = steps.turns.iter().filter(|&&turn| turn > own).map(|turn| turn - own);
            steps.turns = std::iter::once(0).chain(turns).collect();
        } else {
            let approach =
                world.find_path(self.start, graph.place(steps.places[0]), &self.ground.agent);
            let (Some(mut whole), PathStatus::Found) = (self.steps(&approach), approach.status())
            else {
                return Ok(None);
            };
            whole.turns.extend(steps.turns[1..].iter().map(|turn| turn + whole.moves.len()));
            whole.places.extend(&steps.places[1..]);
            whole.moves.extend(steps.moves);
            steps = whole;
        }
        let mut budget = PlanningBudget::UNLIMITED;
        let plan = self.lay(Some(steps), world.clone(), Origin::Given, 0.0, None, &mut budget)?;
        Ok(Some(Plan { reaches_target: true, ..plan }))
    }

    pub fn steps(&self, path: &Path) -> Option<Steps> {
        Steps::new(path, &self.ground.graph)
    }

    fn lay(
        self,
        steps: Option<Steps>,
        checked: World,
        origin: Origin,
        cost: f64,
        target_index: Option<usize>,
        budget: &mut PlanningBudget,
    ) -> Result<Plan> {
        let Self { ground, style, .. } = &self;
        let (mut waypoints, mut last_weight) = (Vec::new(), None);
        budget.spend(PLAN);
        if let Some(steps) = steps {
            // A unit that goes from cell to cell takes the steps that the map's rules allow.
            let radius = if style.is_cell_to_cell { 0.0 } else { style.radius };
            let steps = &steps.round_corners(&ground.graph, radius)?;
            let end = steps.places[steps.moves.len()];
            // A large agent stops at the centre of its cells, because it might not fit elsewhere.
            let is_exact = |&index: &usize| {
                self.goals[index] == ground.graph.place(end)
                    && ground.agent.size() == 1
                    && !style.is_cell_to_cell
            };
            let target = target_index.filter(is_exact).map(|index| self.targets[index]);
            let (from, mut tested) = (self.via.unwrap_or(self.from), 0);
            waypoints = WaypointBuilder { ground, steps, style: *style, from, target }
                .build(&mut tested)?;
            if from != self.from {
                waypoints.insert(0, Waypoint::at(self.from));
            }
            if target.is_some() {
                last_weight = Some(ground.graph.cell_cost(end)?.weight);
            }
            let extra = if radius > 0.0 { CLEARED_CELL } else { 0 };
            budget.spend(
                steps.places.len() as u64 * (PATH_CELL + extra) + tested * (LINE_CELL + extra),
            );
        } else if style.is_cell_to_cell
            && let Some(start) = ground.graph.locate(self.start)
            && (self.via.is_some() || ground.place(self.from)? == self.start)
            && ground.centre(start) != self.from
        {
            // Even a unit that has no path finishes its step.
            waypoints = [self.from, ground.centre(start)].map(Waypoint::at).into();
        }
        let snapshot = GridSnapshot { checked, request: self, origin, cost, last_weight };
        Ok(Plan {
            next: waypoints.len().min(1),
            waypoints,
            target_index: target_index.unwrap_or(0),
            snapshot: Snapshot::Grid(snapshot.into()),
            ..Plan::default()
        })
    }
}

impl Plan {
    /// Plans the shortest path to any of the targets or, failing that, toward the nearest one.
    pub(super) fn around_walls(
        walls: &Walls,
        from: Location,
        targets: &[Location],
        allows_partial_path: bool,
        budget: &mut PlanningBudget,
    ) -> Result<Self> {
        const TRIES: u8 = 16;
        let (floor, from) = (from.floor, from.position);
        let (start, mut plan) = (walls.closest_open_point(from)?.unwrap_or(from), Self::default());
        let mut best = (true, f64::INFINITY);
        for (index, target) in targets.iter().map(|target| target.position).enumerate() {
            // If the target is unreachable, try points that are closer and closer to the start.
            for back in 0..if allows_partial_path { TRIES } else { 1 } {
                let aim = [0, 1].map(|axis| {
                    target[axis] + (from[axis] - target[axis]) * f32::from(back) / f32::from(TRIES)
                });
                let goal = walls.closest_open_point(aim)?.unwrap_or(aim);
                let (path, is_partial) = (walls.find_path(start, goal)?, goal != target);
                budget.spend(WALL_PATH);
                if path.status() == WallStatus::Found {
                    let rank = if is_partial { distance(goal, target) } else { path.length() };
                    if (is_partial, rank) < best && (allows_partial_path || !is_partial) {
                        let points =
                            (start != from).then_some(from).into_iter().chain(path.points());
                        let waypoint =
                            |position: Position| Waypoint::at(Location { position, floor });
                        (plan.waypoints, plan.next) = (points.map(waypoint).collect(), 1);
                        (plan.reaches_target, plan.target_index) = (!is_partial, index);
                        best = (is_partial, rank);
                    }
                    break;
                }
            }
        }
        Ok(Self { snapshot: Snapshot::Walls([walls.clone(), walls.clone()]), ..plan })
    }

    pub(super) fn grid(&self) -> Option<&GridSnapshot> {
        if let Snapshot::Grid(grid) = &self.snapshot { Some(grid) } else { None }
    }

    #[inline]
    pub(super) fn ground(&self) -> Option<&Ground> {
        self.grid().map(|grid| &grid.request.ground)
    }

    /// Whether the unit is following a path that the game gave it.
    pub fn is_given(&self) -> bool {
        self.grid().is_some_and(|grid| grid.origin == Origin::Given)
    }

    /// The newest snapshot of the world that the plan has seen.
    pub fn world(&self) -> Option<&World> {
        self.ground().map(|ground| &ground.graph.world)
    }
}
