//! Turns a path of cells into waypoints, for one who is seldom in the middle of a cell.
//!
//! No waypoint leads back to the middle of the first cell: one who plans in every frame would never
//! leave it.

use super::{Leg, Position, Waypoint, distance};
use crate::geometry::{Layout, Place};
use crate::graph::AgentGraph;
use crate::{Agent, Path, Result, World};

/// A large agent's position is the middle of all its cells.
#[derive(Clone, Copy)]
pub(super) struct Body {
    layout: Layout,
    pub shift: Position,
}

impl Body {
    pub fn new(layout: Layout, agent: &Agent) -> Self {
        let spread = f32::from(agent.size() - 1) / 2.0;
        Self { layout, shift: crate::field::Basis::of(layout).to_world([spread; 2]) }
    }

    pub fn place(&self, [x, y]: Position) -> Result<Place> {
        self.layout.cell_at([x - self.shift[0], y - self.shift[1]]).map(Place::from)
    }

    fn position(&self, place: Place) -> Position {
        let [x, y] = self.layout.centre_of(place.cell);
        [x + self.shift[0], y + self.shift[1]]
    }

    /// The cell at a position or, if the agent cannot be there, the nearest where it can.
    pub fn way_in(&self, world: &World, agent: &Agent, at: Position) -> Result<Place> {
        let (own, mut lifted) = (self.place(at)?, world.clone());
        let is_only_on_layer = agent.rules.clear_start(&mut lifted, own)?;
        let graph = AgentGraph::new(&lifted, &agent.rules);
        let is_open = |place: &Place| {
            graph.locate(*place).is_some_and(|local| {
                graph.cell_cost(local).is_ok_and(|cell_cost| cell_cost.is_open())
            })
        };
        if is_only_on_layer || is_open(&own) {
            return Ok(own);
        }
        let [width, height] = self.layout.cell_size;
        let around = (-2..=2i8).flat_map(|y| {
            (-2..=2i8).map(move |x| {
                [at[0] + f32::from(x) * width / 2.0, at[1] + f32::from(y) * height / 2.0]
            })
        });
        let near = around.filter_map(|position| self.place(position).ok()).filter(is_open);
        match near.min_by(|&a, &b| {
            distance(at, self.position(a)).total_cmp(&distance(at, self.position(b)))
        }) {
            Some(place) => Ok(place),
            None => Ok(world.closest_open_place(own, agent)?.unwrap_or(own)),
        }
    }
}

pub(super) struct Lay<'a> {
    pub path: &'a Path,
    pub world: &'a World,
    pub agent: &'a Agent,
    pub body: Body,
}

impl Lay<'_> {
    /// `target` is in the last cell.
    pub fn waypoints(
        &self,
        from: Position,
        target: Option<Position>,
        is_smooth: bool,
    ) -> Result<Vec<Waypoint>> {
        let (places, graph): (Vec<_>, _) =
            (self.path.places().collect(), AgentGraph::new(self.world, &self.agent.rules));
        let Some(last) = places.len().checked_sub(1) else { return Ok(Vec::new()) };
        let mut legs = vec![Leg::Walk; places.len() + 1];
        self.path.links().for_each(|link| legs[link.index + 1] = Leg::Link(link.id));
        self.path.wrap_indices().iter().for_each(|index| legs[index + 1] = Leg::Seam);
        let marks = |cells: Vec<Place>| -> Vec<bool> {
            let mut cells = cells.into_iter().peekable();
            places.iter().map(|place| cells.next_if_eq(place).is_some()).collect()
        };
        // A line between any point of a cell and the middle of the next stays clear of others.
        let mut plain = marks(self.path.turning_places().collect());
        (plain[0], plain[last]) = (false, target.is_none());
        plain[last.min(1)] |= last > 1;
        plain[last.saturating_sub(1)] |= last > 1 && target.is_some();
        let mut kept = plain.clone();
        if is_smooth && last > 1 {
            // Those lines are clear from middle to middle, so the first and the last need a look.
            kept = marks(self.path.smooth(self.world)?);
            let (second, last_but_one) = (
                (1..last).find(|&at| kept[at]).unwrap_or(last),
                (1..last).rfind(|&at| kept[at]).unwrap_or(0),
            );
            let position = |at: usize| match (at, target) {
                (0, _) => from,
                (_, Some(target)) if at == last => target,
                _ => self.body.position(places[at]),
            };
            (kept[0], kept[last]) = (plain[0], plain[last]);
            for [first, end] in [[0, second], [last_but_one, last]] {
                if !self.is_clear(&graph, [first, end].map(position), &places[first..=end])? {
                    (first + 1..end).for_each(|at| kept[at] = plain[at]);
                }
            }
        }
        kept[0] |= self.body.place(from)? != places[0];
        let (mut waypoints, mut steps) = (vec![Waypoint::at(from)], 0);
        for (index, (&place, legs)) in places.iter().zip(legs.windows(2)).enumerate() {
            steps += u32::from(index > 0 && legs[0] == Leg::Walk);
            let spent = graph.costs(0).least_weight * f64::from(steps);
            waypoints.extend((kept[index] || legs != [Leg::Walk; 2]).then(|| Waypoint {
                position: self.body.position(place),
                leg: legs[0],
                spent,
            }));
        }
        waypoints.extend(target.map(Waypoint::at));
        waypoints.dedup_by(|next, last| next.leg == Leg::Walk && next.position == last.position);
        Ok(waypoints)
    }

    /// Whether a line goes only by steps that are allowed, over ground no dearer than some cells.
    fn is_clear(
        &self,
        graph: &AgentGraph,
        [from, to]: [Position; 2],
        stretch: &[Place],
    ) -> Result<bool> {
        let weight = |&place: &Place| {
            graph.cell_cost(graph.locate(place)?).ok().map(|cell_cost| cell_cost.weight)
        };
        let (greatest_weight, samples) =
            (stretch[1..].iter().filter_map(weight).fold(0.0, f32::max), 16 * stretch.len());
        let Some(mut last) = graph.locate(self.body.place(from)?) else { return Ok(false) };
        for share in (1..=samples).map(|sample| sample as f32 / samples as f32) {
            let place =
                self.body.place([0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share))?;
            let Some(local) = graph.locate(place) else { return Ok(false) };
            if local != last {
                let cell_cost = graph.cell_cost(local)?;
                let may_pass = cell_cost.weight <= greatest_weight
                    && (!cell_cost.is_stop || stretch.last() == Some(&place));
                if !may_pass || !graph.moves(last)?.iter().any(|&(to, _)| to == local) {
                    return Ok(false);
                }
                last = local;
            }
        }
        Ok(true)
    }
}
