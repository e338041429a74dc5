//! Uses connected components to show, without a search, that a goal cannot be reached.
//!
//! Rules other than links only take steps away from a floor of square cells. So two cells that the
//! components and the links do not connect are not connected for the agent.

use std::collections::BTreeSet;

use smallvec::SmallVec;

use crate::Result;
use crate::components::{Component, Components};
use crate::geometry::LocalPlace;
use crate::graph::AgentGraph;

/// The components that a start may lead to, each with its floor, in order.
pub(super) struct Connected {
    start: LocalPlace,
    components: SmallVec<[(usize, Component); 2]>,
}

/// The components of a floor, if they are up to date.
#[inline]
pub(super) fn ready_components(graph: &AgentGraph, floor: usize) -> Option<&Components> {
    graph.plain(floor)?.ready_components()
}

/// The component of a place, unless the place is blocked.
#[inline]
fn component_of(
    graph: &AgentGraph,
    LocalPlace { cell, floor }: LocalPlace,
) -> Option<(usize, Component)> {
    let plain = graph.plain(floor).filter(|plain| !plain.grid.blocked().get(cell))?;
    Some((floor, plain.ready_components()?.component_of(cell)))
}

impl Connected {
    /// Whether the components of the floors say anything about this graph.
    #[inline]
    pub fn applies_to(graph: &AgentGraph) -> bool {
        graph.world.floors().iter().all(|map| map.state().is_square_like())
    }

    /// Does `work` toward the components of each floor, and returns `None` until they are ready.
    #[inline]
    pub fn advance(graph: &AgentGraph, start: LocalPlace, work: usize) -> Result<Option<Self>> {
        for floor in graph.floors() {
            let Some(plain) = graph.advance_plain(floor, work)? else { return Ok(None) };
            if plain.advance_components(work)?.is_none() {
                return Ok(None);
            }
        }
        let mut components = SmallVec::from_iter(component_of(graph, start));
        if let (true, Some(plain)) = (components.is_empty(), graph.plain(start.floor)) {
            // A solid start leads into the component of each neighbour.
            let steps = plain.mode.steps(plain.grid.blocked().around(start.cell));
            components.extend(
                steps.filter_map(|step| component_of(graph, start.at(start.cell + step.offset()))),
            );
        }
        if graph.has_links {
            let from_start = graph.links_from(start.floor, start.cell.window());
            components.extend(from_start.filter_map(|link| component_of(graph, link.to)));
            let ends = graph.link_edges().filter_map(|link| {
                component_of(graph, link.from).zip(component_of(graph, link.to))
            });
            let mut links: Vec<_> = ends.filter(|(from, to)| from != to).collect();
            links.sort_unstable();
            let mut reached = BTreeSet::new();
            while let Some(next) = components.pop() {
                if reached.insert(next) {
                    let onward = &links[links.partition_point(|link| link.0 < next)..];
                    components
                        .extend(onward.iter().take_while(|link| link.0 == next).map(|link| link.1));
                }
            }
            components.extend(reached);
        }
        components.sort_unstable();
        Ok(Some(Self { start, components }))
    }

    #[inline]
    pub fn has_any(&self, graph: &AgentGraph, places: &[LocalPlace]) -> bool {
        let has = |component| self.components.binary_search(&component).is_ok();
        places
            .iter()
            .any(|&place| place == self.start || component_of(graph, place).is_some_and(has))
    }

    /// A bit for each connected cell in row `y` of a floor, from column `64 * index`.
    pub fn word(&self, graph: &AgentGraph, floor: usize, y: i32, index: usize) -> u64 {
        let has = |component| self.components.binary_search(&(floor, component)).is_ok();
        ready_components(graph, floor).map_or(0, |components| components.word(y, index, has))
    }
}
