//! Turns a path of cells into waypoints, for a unit that is rarely at the centre of a cell.
//!
//! No waypoint leads back to the centre of the first cell. Otherwise, a unit that plans in every
//! frame would never leave that cell.

use super::{Position, Segment, Waypoint, distance};
use crate::geometry::{Layout, Place};
use crate::graph::AgentGraph;
use crate::{Agent, Path, Result, World};

/// Converts between positions and cells for an agent. The position of a large agent is the centre
/// of all the cells that it covers.
#[derive(Clone, Copy)]
pub(super) struct Footprint {
    layout: Layout,
    pub shift: Position,
}

impl Footprint {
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

    /// Returns the cell at a position or, if the agent cannot stand there, the nearest cell where
    /// it can.
    pub fn start_cell(&self, world: &World, agent: &Agent, at: Position) -> Result<Place> {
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

pub(super) struct WaypointBuilder<'a> {
    pub path: &'a Path,
    pub world: &'a World,
    pub agent: &'a Agent,
    pub footprint: Footprint,
}

impl WaypointBuilder<'_> {
    /// Builds the waypoints. If `target` is given, it must be in the last cell of the path.
    pub fn waypoints(
        &self,
        from: Position,
        target: Option<Position>,
        is_smooth: bool,
    ) -> Result<Vec<Waypoint>> {
        let (places, graph): (Vec<_>, _) =
            (self.path.places().collect(), AgentGraph::new(self.world, &self.agent.rules));
        let Some(last) = places.len().checked_sub(1) else { return Ok(Vec::new()) };
        let mut segments = vec![Segment::Walk; places.len() + 1];
        self.path.links().for_each(|link| segments[link.index + 1] = Segment::Link(link.id));
        self.path.wrap_indices().iter().for_each(|index| segments[index + 1] = Segment::Wrap);
        let marks = |cells: Vec<Place>| -> Vec<bool> {
            let mut cells = cells.into_iter().peekable();
            places.iter().map(|place| cells.next_if_eq(place).is_some()).collect()
        };
        // The second cell and the last but one are kept, because a line from anywhere in a cell to
        // the centre of the next cell touches no other cell.
        let mut unsmoothed = marks(self.path.turning_places().collect());
        (unsmoothed[0], unsmoothed[last]) = (false, target.is_none());
        unsmoothed[last.min(1)] |= last > 1;
        unsmoothed[last.saturating_sub(1)] |= last > 1 && target.is_some();
        let mut kept = unsmoothed.clone();
        if is_smooth && last > 1 {
            // Smoothing tests lines between cell centres. The first and the last line do not end at
            // a centre, so they are tested again.
            kept = marks(self.path.smooth(self.world)?);
            let (second, last_but_one) = (
                (1..last).find(|&at| kept[at]).unwrap_or(last),
                (1..last).rfind(|&at| kept[at]).unwrap_or(0),
            );
            let position = |at: usize| match (at, target) {
                (0, _) => from,
                (_, Some(target)) if at == last => target,
                _ => self.footprint.position(places[at]),
            };
            (kept[0], kept[last]) = (unsmoothed[0], unsmoothed[last]);
            for [first, end] in [[0, second], [last_but_one, last]] {
                if !self.is_clear(&graph, [first, end].map(position), &places[first..=end])? {
                    (first + 1..end).for_each(|at| kept[at] = unsmoothed[at]);
                }
            }
        }
        kept[0] |= self.footprint.place(from)? != places[0];
        let (mut waypoints, mut steps) = (vec![Waypoint::at(from)], 0);
        for (index, (&place, segments)) in places.iter().zip(segments.windows(2)).enumerate() {
            steps += u32::from(index > 0 && segments[0] == Segment::Walk);
            let min_cost_so_far = graph.costs(0).least_weight * f64::from(steps);
            waypoints.extend((kept[index] || segments != [Segment::Walk; 2]).then(|| Waypoint {
                position: self.footprint.position(place),
                segment: segments[0],
                min_cost_so_far,
            }));
        }
        waypoints.extend(target.map(Waypoint::at));
        waypoints
            .dedup_by(|next, last| next.segment == Segment::Walk && next.position == last.position);
        Ok(waypoints)
    }

    /// Returns whether a line uses only allowed steps, and enters no cell that costs more than the
    /// most expensive cell of `stretch`.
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
        let Some(mut last) = graph.locate(self.footprint.place(from)?) else { return Ok(false) };
        for share in (1..=samples).map(|sample| sample as f32 / samples as f32) {
            let place = self
                .footprint
                .place([0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share))?;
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
