//! Compares two snapshots of a map or of walls. The result is cached, so that an edit is examined
//! once and not once for each unit.

use super::budget::CHANGED_CELL;
use super::{PlanningBudget, Position, distance};
use crate::geometry::{LocalPlace, Place};
use crate::graph::AgentGraph;
use crate::kernel::GraphHeuristic;
use crate::runtime::Job;
use crate::{Agent, Field, FloodKind, Result, Walls, World};

/// A centre and a radius.
type Circle = (Position, f64);

const MAX_ENTRIES: usize = 16;
/// With more changed cells than this, planning again is as fast as examining them.
const MAX_CHANGED_CELLS: usize = 1 << 16;
/// Examining the changed cells cannot be spread over several ticks, so a budget allows fewer.
const MAX_CELLS_IN_BUDGET: usize = 1 << 10;
/// The first few units that may have a shortcut simply plan again. After that, two floods from the
/// cheaper cells give the exact answer for all the others.
const QUERIES_BEFORE_FLOODS: u32 = 8;

/// The differences between the most recent pairs of snapshots.
#[derive(Default)]
pub(super) struct MapDiffCache {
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
        budget: &mut PlanningBudget,
    ) -> Result<Option<&mut MapDiff>> {
        let max_cells = if budget.is_limited() { MAX_CELLS_IN_BUDGET } else { MAX_CHANGED_CELLS };
        let entry = find_or_add(
            &mut self.cells,
            |([one, other], own, _)| {
                one.is_copy_of(old) && other.is_copy_of(new) && own.rules == agent.rules
            },
            || {
                let diff = MapDiff::within(old, new, agent, max_cells)?;
                budget.spend((32 + diff.as_ref().map_or(0, |diff| diff.cell_count)) * CHANGED_CELL);
                Ok(([old.clone(), new.clone()], agent.clone(), diff))
            },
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

pub(crate) struct MapDiff {
    /// The floor, centre and radius of circles that cover every cell where a step became more
    /// expensive or impossible.
    pub costlier_areas: Vec<(i32, Position, f64)>,
    /// The number of cells that were examined.
    cell_count: u64,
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
    /// Returns `None` if the snapshots differ too much to compare.
    pub fn between(old: &World, world: &World, agent: &Agent) -> Result<Option<Self>> {
        Self::within(old, world, agent, MAX_CHANGED_CELLS)
    }

    fn within(old: &World, world: &World, agent: &Agent, max_cells: usize) -> Result<Option<Self>> {
        let [before, graph] = [old, world].map(|world| AgentGraph::new(world, &agent.rules));
        let Some(changes) = graph.changes_since(&before) else { return Ok(None) };
        let cell_count: usize = changes.iter().map(|(_, window)| window.area()).sum();
        let has_moved = |floor| graph.map(floor).layout() != before.map(floor).layout();
        if cell_count > max_cells || graph.floors().any(has_moved) {
            return Ok(None);
        }
        let (mut costlier_areas, mut cheaper_cells) = (Vec::new(), Vec::new());
        for (floor, window) in changes {
            let (layout, mut is_costlier) = (graph.map(floor).layout(), false);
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
                floor as i32,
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
            cell_count: cell_count as u64,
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
    pub fn may_shorten(
        &mut self,
        ends: [Place; 2],
        cost: Option<f64>,
        budget: &mut PlanningBudget,
    ) -> Result<bool> {
        let ([Some(from), Some(to)], Some(cost), false) =
            (ends.map(|end| self.graph.locate(end)), cost, self.cheaper_cells.is_empty())
        else {
            return Ok(!self.cheaper_cells.is_empty());
        };
        // The path then ends beside its goal, where the bounds below are not valid.
        if !(self.graph.may_enter(to)? && self.graph.may_end_on(to)) {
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
            (agent.rules, agent.leave_solid_start) = (self.graph.rules.for_distances(), true);
            let flood = |kind| Field::new(&self.world, kind, &seeds, 2.0 * cost, &agent);
            self.floods =
                Some(([flood(FloodKind::Toward)?, flood(FloodKind::Outward)?], 2.0 * cost));
        }
        let Some((floods, _)) = &mut self.floods else { return Ok(true) };
        for flood in floods.iter_mut() {
            while !flood.is_done() && budget.has_half_left() {
                budget.flood_a_little(flood);
            }
        }
        // Until the floods are done, units plan again.
        let is_known = floods.iter_mut().all(|flood| flood.is_done() && flood.finish().is_ok());
        Ok(!is_known || floods[0].cost(ends[0])? + floods[1].cost(ends[1])? < cost)
    }
}
