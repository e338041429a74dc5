//! Uses connected components to tell, without a search, which cells a start leads to.
//!
//! The answer is exact under every rule but an agent's allowed region and places. Those only take
//! moves away, so a cell that is not connected still cannot be reached.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::Result;
use crate::components::{Component, ComponentGraph, FloorComponents, Reached, Traversal};
use crate::geometry::{LocalPlace, Window};
use crate::graph::AgentGraph;
use crate::grid::Links;
use crate::map::MapFeatures;
use crate::plain_grid::PlainGrid;

/// The cells that a start leads to.
pub(super) struct Connected {
    start: LocalPlace,
    /// The components that the start lies in or has a move into, each with its floor.
    first: Starts,
    /// All the components that those lead to, if the world has links or one-way steps.
    reached: Option<Reached>,
}

type Starts = SmallVec<[(usize, Component); 2]>;

/// One query's progress toward its [`Connected`].
#[derive(Default)]
pub(super) struct ConnectedBuilder {
    graph: Option<Arc<ComponentGraph>>,
    traversal: Option<Box<Traversal>>,
}

/// Whether the steps on a floor depend only on which cells are blocked. The components of such a
/// floor are quicker to find.
#[inline]
fn has_plain_steps(graph: &AgentGraph, floor: usize) -> bool {
    let state = graph.map(floor).state();
    graph.features != MapFeatures::Rules
        || (state.is_square_like() && !graph.rules.profile().has_own_steps(&state.overlay))
}

/// The components of a floor, if they are up to date.
#[inline]
fn ready_components(graph: &AgentGraph, floor: usize) -> Option<FloorComponents<'_>> {
    if has_plain_steps(graph, floor) {
        let plain = graph.plain(floor)?;
        Some(FloorComponents::Plain(plain.ready_components()?, plain.grid.blocked()))
    } else {
        graph.costs(floor).ready_components().map(FloorComponents::Steps)
    }
}

#[inline]
fn advance_components(
    graph: &AgentGraph,
    floor: usize,
    work: usize,
) -> Result<Option<FloorComponents<'_>>> {
    if let ready @ Some(_) = ready_components(graph, floor) {
        return Ok(ready);
    } else if work == 0 {
        return Ok(None);
    } else if !has_plain_steps(graph, floor) {
        graph.costs(floor).advance_components(work)?;
    } else if let Some(plain) = graph.advance_plain(floor, work)? {
        plain.advance_components(work)?;
    }
    Ok(ready_components(graph, floor))
}

/// The ends of the links that start in one square of cells. The squares are numbered through all floors.
fn links_in_square(
    graph: &AgentGraph,
    mut index: usize,
) -> Option<impl Iterator<Item = [LocalPlace; 2]>> {
    const SIDE: usize = 64;
    for (floor, size) in graph.sizes().enumerate().filter(|_| graph.has_links) {
        let (across, down) = size.in_squares(SIDE);
        if index < across * down {
            let span =
                |at: usize, length: i32| (at * SIDE) as i32..length.min(((at + 1) * SIDE) as i32);
            let (columns, rows) =
                (span(index % across, size.width), span(index / across, size.height));
            return Some(
                graph.links_from(floor, Window { columns, rows }).map(|link| [link.from, link.to]),
            );
        }
        index -= across * down;
    }
    None
}

#[inline]
fn first_components(
    graph: &AgentGraph,
    floors: &[FloorComponents],
    start: LocalPlace,
) -> Result<Starts> {
    let component_of =
        |place: LocalPlace| Some((place.floor, floors[place.floor].component_of(place.cell)?));
    let mut first = Starts::from_iter(component_of(start));
    if floors[start.floor].is_passable(start.cell) {
        return Ok(first);
    }
    // No edge leads out of a solid cell or a stop cell, but a path may start on one.
    match graph.plain(0).filter(|_| graph.features != MapFeatures::Rules) {
        Some(PlainGrid { mode, grid, .. }) => {
            let steps = mode.steps(grid.blocked().around(start.cell));
            first.extend(
                steps.filter_map(|step| component_of(start.at(start.cell + step.offset()))),
            );
        }
        None => {
            first.extend(graph.moves(start)?.into_iter().filter_map(|(to, _)| component_of(to)))
        }
    }
    first.sort_unstable();
    first.dedup();
    Ok(first)
}

impl ConnectedBuilder {
    /// Does `work` toward each part that is missing, and returns `None` until all are ready. With no
    /// work, it only uses what earlier queries have found.
    #[inline]
    pub fn advance(
        &mut self,
        graph: &AgentGraph,
        start: LocalPlace,
        work: usize,
    ) -> Result<Option<Connected>> {
        let mut floors = SmallVec::<[_; 2]>::new();
        for floor in graph.floors() {
            let Some(components) = advance_components(graph, floor, work)? else { return Ok(None) };
            floors.push(components);
        }
        let mut connected =
            Connected { start, first: first_components(graph, &floors, start)?, reached: None };
        if !graph.has_links && floors[start.floor].one_way().is_empty() {
            return Ok(Some(connected));
        }
        connected.reached = self.follow_edges(graph, &floors, &connected.first, work)?;
        Ok(connected.reached.is_some().then_some(connected))
    }

    fn follow_edges(
        &mut self,
        graph: &AgentGraph,
        floors: &[FloorComponents],
        first: &Starts,
        work: usize,
    ) -> Result<Option<Reached>> {
        let links = graph.world.floors().iter().map(|map| map.links()).chain([graph.world.links()]);
        let components = match &self.graph {
            Some(components) => components,
            None => self.graph.insert(graph.costs(0).component_graphs.get(floors, links)?),
        };
        match components.advance(floors, |index| links_in_square(graph, index), work)? {
            true => components.reach(first, &mut self.traversal, work),
            false => Ok(None),
        }
    }
}

impl Connected {
    /// The cells that a start leads to, if earlier queries have done all the work of finding them.
    #[inline]
    pub fn ready(graph: &AgentGraph, start: LocalPlace) -> Result<Option<Self>> {
        ConnectedBuilder::default().advance(graph, start, 0)
    }

    #[inline]
    fn has(&self, floor: usize, component: Component) -> bool {
        match &self.reached {
            Some(reached) => reached.contains(floor, component),
            None => self.first.contains(&(floor, component)),
        }
    }

    #[inline]
    pub fn has_any(&self, graph: &AgentGraph, places: &[LocalPlace]) -> bool {
        places.iter().any(|&place @ LocalPlace { cell, floor }| {
            let component = || ready_components(graph, floor)?.component_of(cell);
            place == self.start || component().is_some_and(|component| self.has(floor, component))
        })
    }

    /// A bit for each connected cell in row `y` of a floor, from column `64 * index`.
    pub fn word(&self, graph: &AgentGraph, floor: usize, y: i32, index: usize) -> u64 {
        let has = |component| self.has(floor, component);
        ready_components(graph, floor).map_or(0, |components| components.word(y, index, has))
    }
}

impl AgentGraph {
    /// Brings the components of a floor up to date.
    pub fn components(&self, floor: usize) -> Result<FloorComponents<'_>> {
        loop {
            if let Some(components) = advance_components(self, floor, 256)? {
                return Ok(components);
            }
        }
    }

    /// Completes the graph that one-way steps form between the components of all floors, with the
    /// links if `has_links` is set.
    pub fn component_graph(&self, floors: &[FloorComponents]) -> Result<Arc<ComponentGraph>> {
        let links = self.world.floors().iter().map(|map| map.links()).chain([self.world.links()]);
        let none = Links::default();
        let links = links.map(|links| if self.has_links { links } else { &none });
        let components = self.costs(0).component_graphs.get(floors, links)?;
        while !components.advance(floors, |index| links_in_square(self, index), 256)? {}
        Ok(components)
    }
}
