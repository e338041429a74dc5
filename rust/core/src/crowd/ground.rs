//! The map as one kind of agent sees it in continuous space: where its walls are, and which
//! straight lines are clear.
//!
//! A position changes its cell only by crossing a side that the agent may cross. That keeps a unit
//! out of solid cells and behind thin walls, whatever pushes it.

use std::collections::HashSet;

use super::outline::{CellWalls, Outline};
use super::vector::{Vector, max, min};
use crate::costs::CellCost;
use crate::follow::Footprint;
use crate::geometry::{Direction, LocalCell};
use crate::graph::AgentGraph;
use crate::grid::{TILE, index_in_tile};
use crate::{Agent, Cell, World};

/// A cell that the agent may stand on.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Spot {
    pub cell: LocalCell,
    pub centre: Vector,
    pub walls: CellWalls,
}

pub(super) struct Ground {
    pub agent: Agent,
    pub graph: AgentGraph,
    pub outline: Outline,
    pub footprint: Footprint,
}

impl Ground {
    /// Units stay in cells whose centres are within this distance of the origin.
    pub const LIMIT: f32 = 2e9;

    pub fn new(world: &World, mut agent: Agent) -> Self {
        // Units move at any angle. A field with turn costs could also lead them in a circle.
        agent.set_turn_cost(0.0).expect("0 is a valid cost");
        let layout = world.floors()[0].layout();
        Self {
            graph: AgentGraph::new(world, &agent.rules),
            outline: Outline::of(layout),
            footprint: Footprint::new(layout, &agent),
            agent,
        }
    }

    /// The cell at a position, which may be outside the map.
    pub fn cell_at(&self, position: Vector) -> Cell {
        self.footprint.place(position.into(), 0).map_or(Cell::default(), |place| place.cell)
    }

    pub fn to_local(&self, cell: Cell) -> Option<LocalCell> {
        self.graph.locate(cell.into()).map(|place| place.cell)
    }

    pub fn to_cell(&self, cell: LocalCell) -> Cell {
        self.graph.place(cell.into()).cell
    }

    pub fn centre(&self, cell: LocalCell) -> Vector {
        self.footprint.position(self.to_cell(cell).into()).into()
    }

    /// The cost of a cell, if it is on the map and the agent may enter it.
    #[inline(always)]
    pub fn open(&self, cell: LocalCell) -> Option<CellCost> {
        let costs = self.graph.costs(0);
        costs.lattice().size.contains(cell).then_some(())?;
        let cost = costs.cost_tile(cell).ok()?.cell_cost(index_in_tile(cell));
        (cost.is_open() && self.graph.allows(cell.into())).then_some(cost)
    }

    /// The neighbour in a direction, if the agent may step there without wrapping around the map.
    #[inline(always)]
    pub fn step(
        &self,
        (cell, cost): (LocalCell, CellCost),
        direction: Direction,
    ) -> Option<(LocalCell, CellCost)> {
        let next = self.graph.lattice(0).beside(cell, direction);
        cost.exits.contains(direction).then(|| Some((next, self.open(next)?)))?
    }

    /// How far a unit keeps its centre from the cells that its agent cannot stand on.
    pub fn clearance(&self, radius: f32) -> f32 {
        let (agent, room) = (&self.agent, self.outline.room);
        let distance = if agent.wall_cost().is_finite() { 0 } else { agent.wall_distance() };
        let covered = room
            * f32::from(agent.footprint().into_iter().fold(u8::MAX, u8::min) - 1 + 2 * distance);
        min(max(radius - covered, min(radius, 0.1 * room)), 0.96 * room)
    }

    pub fn spot(&self, cell: LocalCell) -> Option<Spot> {
        let centre = self.centre(cell);
        (!self.outline.sides.is_empty() && centre.is_within(Self::LIMIT)).then_some(())?;
        let walls =
            if self.is_in_the_open(cell) { CellWalls::default() } else { self.walls(cell)? };
        Some(Spot { cell, centre, walls })
    }

    /// A quick test that is true for most cells that have no wall nearby, and for no others.
    fn is_in_the_open(&self, cell: LocalCell) -> bool {
        let (costs, lattice) = (self.graph.costs(0), self.graph.lattice(0));
        let is_inner = |at: i32, length: i32| {
            (lattice.reach..TILE as i32 - lattice.reach).contains(&(at % TILE as i32))
                && at < length - lattice.reach
        };
        if !(is_inner(cell.x, lattice.size.width) && is_inner(cell.y, lattice.size.height))
            || self.graph.rules.has_bounds()
        {
            return false;
        }
        let (Ok(tile), sides) = (costs.cost_tile(cell), lattice.sides().0) else { return false };
        let is_free = |index: usize| {
            (tile.weights[index] < f32::INFINITY) & (tile.steps[index] as u8 & sides == sides)
        };
        costs
            .neighbour_indices(cell)
            .into_iter()
            .fold(is_free(index_in_tile(cell)), |all, index| all & is_free(index))
    }

    fn walls(&self, cell: LocalCell) -> Option<CellWalls> {
        let (here, sides) = ((cell, self.open(cell)?), &self.outline.sides);
        let (count, mut walls) = (sides.len(), CellWalls::default());
        let mut beside = [None; 6];
        for (index, side) in sides.iter().enumerate() {
            beside[index] = self.step(here, side.direction);
            walls.sides |= u8::from(beside[index].is_none()) << index;
        }
        for index in 0..count {
            // Each of the two neighbours at a corner has one more side that ends at this corner.
            let (next, turn) = ((index + 1) % count, count / 2 - 1);
            let is_barred =
                |cell, side: usize| self.step(cell, sides[side % count].direction).is_none();
            let has_wall = match (beside[index], beside[next]) {
                (Some(one), Some(other)) => {
                    is_barred(one, index + turn) || is_barred(other, next + count - turn)
                }
                _ => !self.outline.is_sharp(index),
            };
            walls.corners |= u8::from(has_wall) << index;
        }
        Some(walls)
    }

    /// The spot in which a short step from a position in `spot` ends, unless it crosses a wall.
    #[inline]
    pub fn spot_after(&self, mut spot: Spot, [from, to]: [Vector; 2]) -> Option<Spot> {
        // A step that passes a corner enters two cells, and rounding can add another.
        for _ in 0..4 {
            let (side, share) = self.outline.exit(from - spot.centre, to - from);
            if share >= 1.0 {
                return Some(spot);
            }
            (spot.walls.sides >> side & 1 == 0).then_some(())?;
            spot = self.spot(
                self.graph.lattice(0).beside(spot.cell, self.outline.sides[side].direction),
            )?;
        }
        None
    }

    /// The spot at a position and that position or, if the agent cannot stand there, the nearest
    /// spot and a position in it.
    pub fn place(&self, position: Vector, clearance: f32) -> Option<(Spot, Vector)> {
        let cell = self.cell_at(position);
        let own = self.to_local(cell);
        let spot = own.and_then(|cell| self.spot(cell));
        if let Some(spot) = spot.filter(|spot| self.holds(spot, position)) {
            // A position on the very edge of a wall is moved in a little.
            let (mut nearest, least) = (f32::MAX, 0.01 * clearance);
            self.outline.each_wall(spot.walls, position - spot.centre, |_, distance, _| {
                nearest = min(nearest, distance)
            });
            return Some((
                spot,
                if nearest < least { self.clamp(&spot, position, 10.0 * least) } else { position },
            ));
        }
        let neighbour = || {
            let here = (own?, self.graph.cell_cost(own?.into()).ok()?);
            let gap = |cell: &LocalCell| self.centre(*cell).distance(position);
            let steps =
                self.outline.sides.iter().filter_map(|side| self.step(here, side.direction));
            self.spot(steps.map(|(cell, _)| cell).min_by(|a, b| gap(a).total_cmp(&gap(b)))?)
        };
        let closest = || {
            let place = self.graph.world.closest_open_place(cell.into(), &self.agent).ok()??;
            self.spot(self.to_local(place.cell)?)
        };
        let spot = spot.or_else(neighbour).or_else(closest)?;
        Some((spot, self.clamp(&spot, position, clearance)))
    }

    /// The open spot that is the fewest steps from a cell that an edit has closed. The steps are
    /// those of the `old` ground, so they cross no wall that was there before.
    pub fn way_out(&self, old: &Self, cell: LocalCell, position: Vector) -> Option<Spot> {
        const MAX_CELLS: usize = 1 << 12;
        let (mut ring, mut seen) = (vec![(cell, old.open(cell)?)], HashSet::from([cell]));
        while !ring.is_empty() && seen.len() < MAX_CELLS {
            let steps = ring.iter().flat_map(|&here| {
                old.outline.sides.iter().filter_map(move |side| old.step(here, side.direction))
            });
            ring = steps.filter(|&(cell, _)| seen.insert(cell)).collect();
            let gap = |spot: &Spot| spot.centre.distance(position);
            let open = ring.iter().filter(|&&(cell, _)| self.open(cell).is_some());
            let nearest = open
                .filter_map(|&(cell, _)| self.spot(cell))
                .min_by(|a, b| gap(a).total_cmp(&gap(b)));
            if nearest.is_some() {
                return nearest;
            }
        }
        None
    }

    /// Whether a position is in a spot, apart from rounding.
    pub fn holds(&self, spot: &Spot, position: Vector) -> bool {
        let slack = 1e-6 * (position.x.abs() + position.y.abs() + self.outline.room);
        self.outline.contains(position - spot.centre, slack)
    }

    /// A position near the given one that is in a spot, and `clearance` from its walls.
    pub fn clamp(&self, spot: &Spot, position: Vector, clearance: f32) -> Vector {
        let offset = position - spot.centre;
        let clamped = self.outline.clamp(spot.walls, offset, clearance);
        if clamped == offset { position } else { spot.centre + clamped }
    }

    /// Follows a line from a position in `cell` until it ends or meets a wall. It also ends where
    /// `visit` returns false, which gets each cell, the share of the line that lies in it and the
    /// extra cost of entering it. Returns the share of the line that was followed, which is 1 for all of it.
    #[inline]
    pub fn trace(
        &self,
        cell: LocalCell,
        [from, to]: [Vector; 2],
        mut visit: impl FnMut(CellCost, f32, f64) -> bool,
    ) -> f32 {
        let Some(cost) = self.open(cell) else { return 0.0 };
        let (mut here, mut offset) = ((cell, cost), from - self.centre(cell));
        let (mut done, mut toll) = (0.0, 0.0);
        loop {
            let (side, share) = self.outline.exit(offset, to - from);
            let (side, share) = (&self.outline.sides[side], min(max(share, done), 1.0));
            let goes_on = visit(here.1, share - done, toll) && share < 1.0;
            let Some(next) = goes_on.then(|| self.step(here, side.direction)).flatten() else {
                return share;
            };
            toll = self.graph.toll(here.0.into(), side.direction, [here.1, next.1]);
            (here, offset, done) = (next, offset - side.across, share);
        }
    }

    /// The length of a line times the weights of its cells, if the agent can walk along it.
    pub fn line_cost(&self, cell: LocalCell, line: [Vector; 2]) -> Option<f32> {
        let (mut weight, mut tolls, mut is_first) = (0.0, 0.0, true);
        let share = self.trace(cell, line, |cell, share, toll| {
            (weight, tolls) =
                (weight + min(cell.weight, 1e9) * share, tolls + min(toll as f32, 1e9));
            std::mem::take(&mut is_first) || !cell.is_stop
        });
        (share == 1.0)
            .then(|| weight * line[0].distance(line[1]) + tolls * self.outline.step_length)
    }
}
