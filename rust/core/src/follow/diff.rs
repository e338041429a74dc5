//! Compares two snapshots of a map or of walls. The result is cached, so that an edit is examined
//! once and not once for each unit.

use super::{Position, distance};
use crate::geometry::{LocalPlace, Place};
use crate::graph::AgentGraph;
use crate::kernel::GraphHeuristic;
use crate::{Agent, Field, FloodKind, Result, Walls, World};

/// A centre and a radius.
type Circle = (Position, f64);

const MAX_ENTRIES: usize = 16;
/// With more changed cells than this, planning again is as fast as examining them.
const MAX_CHANGED_CELLS: usize = 1 << 16;
/// The first few units that may have a shortcut simply plan again. After that, two floods from the
/// cheaper cells give the exact answer for all the others.
const QUERIES_BEFORE_FLOODS: u32 = 8;

/// The differences between the most recent pairs of snapshots.
#[derive(Default)]
pub struct MapDiffCache {
    cells: Vec<([World; 2], Agent, Option<MapDiff>)>,
    walls: Vec<([Walls; 2], Option<Vec<Circle>>)>,
}

/// Returns the matching entry, and adds it first if there is none.
fn find_or_add<T>(
    list: &mut Vec<T>,
    matches: impl Fn(&T) -> bool,
    make: impl FnOnce() -> Result<T>,
) -> Result<&mut T> {
    if let Some(index) = list.iter().rposition(matches) {
        return Ok(&mut list[index]);
    }
    list.drain(..list.len().saturating_sub(MAX_ENTRIES));
    list.push(make()?);
    let last = list.len() - 1;
    Ok(&mut list[last])
}

impl MapDiffCache {
    /// Returns `None` if the snapshots differ too much to compare.
    pub(super) fn for_grid(
        &mut self,
        old: &World,
        new: &World,
        agent: &Agent,
    ) -> Result<Option<&mut MapDiff>> {
        let entry = find_or_add(
            &mut self.cells,
            |([one, other], own, _)| {
                one.is_copy_of(old) && other.is_copy_of(new) && own.rules == agent.rules
            },
            || Ok(([old.clone(), new.clone()], agent.clone(), MapDiff::between(old, new, agent)?)),
        );
        Ok(entry?.2.as_mut())
    }

    pub(super) fn for_walls(&mut self, old: &Walls, new: &Walls) -> Option<&[Circle]> {
        let entry = find_or_add(
            &mut self.walls,
            |([one, other], _)| one.is_copy_of(old) && other.is_copy_of(new),
            || Ok(([old.clone(), new.clone()], new.changes_since(old))),
        );
        entry.ok()?.1.as_deref()
    }
}

pub(super) struct MapDiff {
    /// Circles that cover every cell where a step became more expensive or impossible.
    pub costlier_areas: Vec<Circle>,
    /// The cells where a step became cheaper or possible. Any new shortcut passes through one.
    cheaper_cells: Vec<LocalPlace>,
    world: World,
    graph: AgentGraph,
    heuristic: GraphHeuristic,
    query_count: u32,
    /// Floods toward the cheaper cells and outward from them, and the cost up to which they reach.
    floods: Option<([Field; 2], f64)>,
}

impl MapDiff {
    fn between(old: &World, world: &World, agent: &Agent) -> Result<Option<Self>> {
        let (layout, [before, graph]) = (
            world.floor(0)?.layout(),
            [old, world].map(|world| AgentGraph::new(world, &agent.rules)),
        );
        let changes = graph.changes_since(&before).filter(|changes| {
            changes.iter().map(|(_, window)| window.area()).sum::<usize>() <= MAX_CHANGED_CELLS
        });
        let Some(changes) = changes.filter(|_| old.floors()[0].layout() == layout) else {
            return Ok(None);
        };
        let (mut costlier_areas, mut cheaper_cells) = (Vec::new(), Vec::new());
        for (floor, window) in changes {
            let mut is_costlier = false;
            for place in window.cells().map(|cell| LocalPlace { cell, floor }) {
                let [was, is] = [&before, &graph].map(|graph| graph.moves(place));
                let ([was, is], stops) = (
                    [was?, is?],
                    [before.cell_cost(place)?.is_stop, graph.cell_cost(place)?.is_stop],
                );
                let gains = |new: &[(LocalPlace, f64)], old: &[(LocalPlace, f64)]| {
                    new.iter()
                        .any(|own| !old.iter().any(|other| other.0 == own.0 && other.1 <= own.1))
                };
                is_costlier |= gains(&was, &is) || stops == [false, true];
                cheaper_cells.extend((gains(&is, &was) || stops == [true, false]).then_some(place));
            }
            let (centre, corners) = window.middle_and_corners();
            let position = |cell| layout.centre_of(graph.map(floor).region().cell_at(cell));
            let radius = corners
                .into_iter()
                .map(|corner| distance(position(centre), position(corner)))
                .fold(0.0, f64::max);
            costlier_areas.extend(is_costlier.then_some((
                position(centre),
                radius + 0.5 * distance(layout.cell_size, [0.0; 2]),
            )));
        }
        cheaper_cells.sort_unstable();
        cheaper_cells.dedup();
        let mut heuristic = GraphHeuristic::default();
        heuristic.aim(&graph, &cheaper_cells);
        Ok(Some(Self {
            costlier_areas,
            cheaper_cells,
            world: world.clone(),
            graph,
            heuristic,
            query_count: 0,
            floods: None,
        }))
    }

    /// Returns whether a path between `ends` may now cost less than `cost`. Without a cost, it
    /// returns whether any new path may exist.
    pub fn may_shorten(&mut self, ends: [Place; 2], cost: Option<f64>) -> Result<bool> {
        let ([Some(from), Some(to)], Some(cost), false) =
            (ends.map(|end| self.graph.locate(end)), cost, self.cheaper_cells.is_empty())
        else {
            return Ok(!self.cheaper_cells.is_empty());
        };
        // The path then ends beside its goal, where the bounds below are not valid.
        if !self.graph.may_enter(to)? {
            return Ok(true);
        }
        // Without links, open ground costs the same both ways.
        let onward = if self.graph.has_links { 0.0 } else { self.heuristic.at(&self.graph, to) };
        if self.heuristic.at(&self.graph, from) + onward >= cost {
            return Ok(false);
        }
        self.query_count += 1;
        if self.query_count > QUERIES_BEFORE_FLOODS
            && self.floods.as_ref().is_none_or(|&(_, reach)| reach < cost)
        {
            let seeds: Vec<_> =
                self.cheaper_cells.iter().map(|&place| (self.graph.place(place), 0.0)).collect();
            let mut agent = Agent::default();
            (agent.rules, agent.leave_solid_start) = (self.graph.rules.clone(), true);
            let flood = |kind| {
                Field::new(&self.world, kind, &seeds, 2.0 * cost, &agent)
                    .and_then(|mut field| field.finish().map(|()| field))
            };
            self.floods =
                Some(([flood(FloodKind::Toward)?, flood(FloodKind::Outward)?], 2.0 * cost));
        }
        match &self.floods {
            Some(([toward, outward], _)) => {
                Ok(toward.cost(ends[0])? + outward.cost(ends[1])? < cost)
            }
            _ => Ok(true),
        }
    }
}
