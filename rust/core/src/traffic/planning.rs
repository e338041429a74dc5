//! Finds the routes of the units that need one, with the map's own searches.

use std::collections::BTreeMap;
use std::time::Instant;

use super::Traffic;
use super::nodes::{NOWHERE, Node, Nodes};
use super::route::Route;
use super::unit::RouteState;
use crate::runtime::in_parallel;
use crate::{Agent, Cell, Error, Field, FloodKind, Map, Path, PathStatus, Result};

/// Each step checks this many outdated routes, and one more for every [`UNITS_PER_CHECK`] units.
const CHECKS: usize = 8;
const UNITS_PER_CHECK: usize = 128;
/// A flood of this many cells takes about as long as one search.
const CELLS_PER_SEARCH: usize = 2048;
/// Worker threads get searches in batches of this size.
const BATCH: usize = 16;

/// The answer to a unit's search.
pub(super) struct Found {
    path: Vec<Node>,
    cost: f64,
    status: PathStatus,
    /// A flood and a search may choose different paths of the same cost.
    is_from_flood: bool,
}

/// Searches for units that have the same agent.
struct Batch {
    map: Map,
    agent: Agent,
    nodes: Nodes,
    /// Each unit with its cell and its goal.
    trips: Vec<(usize, Cell, Cell)>,
    /// Whether the units have one goal, and share a flood from it.
    is_flood: bool,
}

impl Batch {
    /// Finds the paths one at a time.
    fn paths(&self) -> impl Iterator<Item = (usize, Found)> {
        let flood = |&(_, _, goal): &(usize, Cell, Cell)| {
            let (world, seeds) = (self.map.clone().into(), [(goal.into(), 0.0)]);
            let mut field =
                Field::new(&world, FloodKind::Toward, &seeds, f64::INFINITY, &self.agent).ok()?;
            field.finish().ok().map(|()| field)
        };
        let field = self.trips.first().filter(|_| self.is_flood).and_then(flood);
        self.trips.iter().map(move |&(unit, from, to)| {
            let shared = field.as_ref().and_then(|field| field.path(from.into()).ok());
            let path: Path = shared
                .filter(|path| path.status() == PathStatus::Found)
                .unwrap_or_else(|| self.map.find_path(from, to, &self.agent));
            let found = Found {
                path: path.cells().map(|cell| self.nodes.of(cell)).collect(),
                cost: path.cost(),
                status: path.status(),
                is_from_flood: self.is_flood,
            };
            (unit, found)
        })
    }
}

impl Traffic {
    /// Does searches that the next step needs, until `deadline`. Returns whether none is left. The
    /// step's result does not depend on how many were done.
    pub fn prepare(&mut self, map: &Map, deadline: Instant) -> Result<bool> {
        self.follow_edits(map)?;
        let batches = self.batches(&self.units_to_route());
        let mut left: usize = batches.iter().map(|batch| batch.trips.len()).sum();
        for batch in &batches {
            for (unit, found) in batch.paths() {
                self.units[unit].prepared = Some(found.into());
                left -= 1;
                // Stopping halfway through the paths of a flood would waste the flood.
                if !batch.is_flood && Instant::now() >= deadline {
                    return Ok(left == 0);
                }
            }
            if Instant::now() >= deadline {
                break;
            }
        }
        Ok(left == 0)
    }

    /// Gives new routes to the units whose turn it is, and returns those units.
    pub(super) fn find_routes(&mut self) -> Result<Vec<usize>> {
        let chosen = self.units_to_route();
        let batches = self.batches(&chosen);
        let mut keep = |paths: Vec<(usize, Found)>| {
            for (unit, found) in paths {
                self.units[unit].prepared = Some(found.into());
            }
        };
        if chosen.len() <= 2 * BATCH {
            batches.iter().for_each(|batch| keep(batch.paths().collect()));
        } else {
            in_parallel(batches.len(), move |index| batches[index].paths().collect(), keep);
        }
        for &unit in &chosen {
            if let Some(found) = self.units[unit].prepared.take() {
                self.use_path(unit, *found)?;
            }
        }
        self.next_to_route = chosen.last().map_or(self.next_to_route, |last| last + 1);
        Ok(chosen)
    }

    /// Chooses units without a route first. Units take turns, so that a limit starves none of them.
    fn units_to_route(&self) -> Vec<usize> {
        let first = self.next_to_route.min(self.units.len());
        let with = |state| {
            (first..self.units.len()).chain(0..first).filter(move |&index| {
                let unit = &self.units[index];
                unit.route_state == state && !unit.is_pinned && self.board.at[index] != NOWHERE
            })
        };
        let checks = with(RouteState::Outdated).take(CHECKS + self.count() / UNITS_PER_CHECK);
        let limit =
            if self.max_routes_per_step == 0 { usize::MAX } else { self.max_routes_per_step };
        with(RouteState::Missing).chain(checks).take(limit).collect()
    }

    /// Groups the searches of some units, and leaves out those that are already done.
    fn batches(&self, chosen: &[usize]) -> Vec<Batch> {
        let mut by_goal = BTreeMap::<_, Vec<_>>::new();
        for &index in chosen {
            let unit = &self.units[index];
            by_goal.entry((unit.kind, unit.goal.y, unit.goal.x)).or_default().push(index);
        }
        let least_for_flood = (self.nodes.region.size().area() / CELLS_PER_SEARCH).max(8);
        let (mut batches, mut last_kind) = (Vec::<Batch>::new(), None);
        for ((kind, ..), group) in by_goal {
            let moves = &self.kinds[kind].moves;
            let is_flood = group.len() >= least_for_flood && !moves.agent.is_capped();
            let mut is_new = is_flood || last_kind != Some(kind);
            for index in group {
                let unit = &self.units[index];
                if unit.prepared.as_ref().is_some_and(|found| found.is_from_flood == is_flood) {
                    continue;
                }
                if is_new || (!is_flood && batches[batches.len() - 1].trips.len() == BATCH) {
                    let (map, agent) = (moves.map().clone(), moves.agent.clone());
                    batches.push(Batch {
                        map,
                        agent,
                        nodes: self.nodes,
                        trips: Vec::new(),
                        is_flood,
                    });
                    (is_new, last_kind) = (false, (!is_flood).then_some(kind));
                }
                let last = batches.len() - 1;
                batches[last].trips.push((index, unit.cell, unit.goal));
            }
        }
        batches
    }

    fn use_path(&mut self, index: usize, found: Found) -> Result<()> {
        if found.status == PathStatus::OutOfMemory {
            return Err(Error::OutOfMemory);
        }
        let (unit, at) = (&mut self.units[index], self.board.at[index]);
        let moves = &mut self.kinds[unit.kind].moves;
        let was_missing = unit.route_state == RouteState::Missing;
        (unit.route_state, unit.strays) = (RouteState::Current, 0);
        unit.is_unreachable = found.status != PathStatus::Found;
        let Some(&end) = found.path.last().filter(|_| unit.has_goal || !unit.is_unreachable) else {
            match unit.has_goal {
                true => unit.route = Route::at(at),
                false => unit.settle(at),
            }
            return Ok(());
        };
        // A route is only replaced by a better one, so that a unit does not waver between two.
        if was_missing
            || end != unit.route.target()
            || (unit.route.path(moves, at))
                .is_none_or(|old| moves.cost_of(&found.path) < moves.cost_of(&old))
        {
            unit.route = Route::along(found.path, found.cost);
            self.detours.allow_for_route();
        }
        Ok(())
    }
}
