//! Converts between positions and cells for an agent. The position of a large agent is the centre
//! of all the cells that it covers.

use super::{Location, Position, distance};
use crate::geometry::{CellPoint, Layout, LocalPlace, Place};
use crate::graph::AgentGraph;
use crate::{Agent, Result, World};

/// The conversion on one floor.
#[derive(Clone, Copy)]
pub(crate) struct Footprint {
    layout: Layout,
    pub shift: Position,
}

impl Footprint {
    #[inline]
    pub fn new(layout: Layout, agent: &Agent) -> Self {
        if agent.size() == 1 {
            return Self { layout, shift: [0.0; 2] };
        }
        let spread = agent.footprint().map(|side| f32::from(side - 1) / 2.0);
        Self { layout, shift: crate::field::Basis::of(layout).to_world(spread) }
    }

    pub fn place(&self, [x, y]: Position, floor: i32) -> Result<Place> {
        Ok(Place { cell: self.layout.cell_at([x - self.shift[0], y - self.shift[1]])?, floor })
    }

    pub fn position(&self, place: Place) -> Position {
        let [x, y] = self.layout.centre_of(place.cell);
        [x + self.shift[0], y + self.shift[1]]
    }
}

/// One agent in one snapshot of a world.
#[derive(Clone)]
pub(super) struct Ground {
    pub graph: AgentGraph,
    pub agent: Agent,
}

impl Ground {
    pub fn new(world: World, agent: Agent) -> Self {
        Self { graph: AgentGraph::lazy(world, &agent.rules), agent }
    }

    pub fn footprint(&self, floor: i32) -> Result<Footprint> {
        Ok(Footprint::new(self.graph.world.floor(floor)?.layout(), &self.agent))
    }

    /// The cell at a location, which may be outside the map.
    pub fn place(&self, at: Location) -> Result<Place> {
        self.footprint(at.floor)?.place(at.position, at.floor)
    }

    pub fn centre(&self, place: LocalPlace) -> Location {
        let footprint = Footprint::new(self.graph.map(place.floor).layout(), &self.agent);
        let place = self.graph.place(place);
        Location { position: footprint.position(place), floor: place.floor }
    }

    /// Returns `None` outside the map.
    pub fn point(&self, at: Location) -> Option<CellPoint> {
        let place = self.graph.locate(self.place(at).ok()?)?;
        let centre = self.centre(place).position;
        if centre == at.position {
            return Some(place.into());
        }
        let offset = [0, 1].map(|axis| f64::from(at.position[axis]) - f64::from(centre[axis]));
        Some(CellPoint { place, offset: self.graph.axes(place.floor).to_axial(offset) })
    }

    /// Whether a unit of this radius can walk straight between two locations, and enter no cell with
    /// a weight above `max_weight`.
    pub fn is_clear(&self, ends: [Location; 2], max_weight: f32, radius: f32) -> Result<bool> {
        let [Some(from), Some(to)] = ends.map(|end| self.point(end)) else { return Ok(false) };
        Ok(from.place.floor == to.place.floor
            && self.graph.is_walkable([from, to], max_weight)?
            && self.graph.keeps_clear([from, to], self.graph.margin(from.place.floor, radius))?)
    }

    /// Returns the cell at a location or, if the agent cannot stand there, the nearest cell where
    /// it can. It also lets the agent leave the layers that mark its own cells.
    pub fn start_cell(&mut self, at: Location) -> Result<Place> {
        let (footprint, Location { position: at, floor }) = (self.footprint(at.floor)?, at);
        let (own, world) = (footprint.place(at, floor)?, self.graph.world.clone());
        let (graph, is_only_on_layer) = AgentGraph::starting_at(world, &self.agent.rules, own)?;
        let unchanged = std::mem::replace(&mut self.graph, graph);
        let is_open = |place: &Place| {
            self.graph.locate(*place).is_some_and(|local| self.graph.is_open(local) == Ok(true))
        };
        if is_only_on_layer || is_open(&own) {
            return Ok(own);
        }
        let [width, height] = footprint.layout.cell_size;
        let around = (-2..=2i8).flat_map(|y| {
            (-2..=2i8).map(move |x| {
                [at[0] + f32::from(x) * width / 2.0, at[1] + f32::from(y) * height / 2.0]
            })
        });
        let near = around.filter_map(|position| footprint.place(position, floor).ok());
        let away = |place| distance(at, footprint.position(place));
        match near.filter(is_open).min_by(|&a, &b| away(a).total_cmp(&away(b))) {
            Some(place) => Ok(place),
            None => Ok(unchanged.world.closest_open_place(own, &self.agent)?.unwrap_or(own)),
        }
    }
}
