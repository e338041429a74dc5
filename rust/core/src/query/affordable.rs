//! Finds the cheapest route that an agent can walk in turns, when the cheapest route of all has a
//! step or a row of allies that no turn can pay for.
//!
//! A turn may end on any cell but a pass-through one. A route can therefore be walked if each stretch
//! between two such ends fits the budget, and passes no stop cell. This is A* in which a label also
//! holds the cost of its unfinished stretch. Only pass-through cells need more than one label.

use std::collections::BTreeSet;

use super::ends::Ends;
use crate::geometry::{LocalPlace, Place};
use crate::graph::{AgentGraph, Move};
use crate::grid::TILE_CELLS;
use crate::kernel::GraphHeuristic;
use crate::path::MoveListBuilder;
use crate::scratch::{BestFirst, Lease, PlaceTable, Queue, limit_for, spent_at};
use crate::{Agent, Path, PathStatus, Result, World};

/// The search gives up after this many expansions.
const MAX_STEPS: u64 = 1 << 20;

/// A goal that is shut in with at most this many cells is refused without a search from the start.
const MAX_POCKET: usize = 256;

#[derive(Clone, Copy)]
struct Label {
    place: LocalPlace,
    cost: f64,
    /// The cost since the last cell on which a turn may end.
    spent: f64,
    /// The label before this one on the route, and the move from there.
    parent: Option<(u32, Move)>,
    /// The previous label of the same cell.
    older: Option<u32>,
}

impl Label {
    fn dominates(&self, other: &Self) -> bool {
        self.cost <= other.cost && self.spent <= other.spent
    }
}

#[derive(Default)]
struct Labels {
    all: Vec<Label>,
    places: PlaceTable,
    /// The latest label of each cell in `places`.
    newest: Vec<Option<u32>>,
}

impl Labels {
    /// The labels of a cell with their ids, from the latest to the earliest.
    fn at(&self, place: LocalPlace) -> impl Iterator<Item = (u32, &Label)> {
        let newest = self.places.find(place).and_then(|cell| self.newest[cell]);
        let ids = std::iter::successors(newest, |&id| self.all[id as usize].older);
        ids.map(|id| (id, &self.all[id as usize]))
    }

    /// Adds a label and returns its id, unless another label of that cell is as good.
    fn add(&mut self, label: Label) -> Result<Option<u32>> {
        if self.at(label.place).any(|(_, other)| other.dominates(&label)) {
            return Ok(None);
        }
        self.all.try_reserve(1).and(self.newest.try_reserve(TILE_CELLS))?;
        let cell = self.places.find(label.place).unwrap_or_else(|| {
            self.newest.extend([None; TILE_CELLS]);
            self.places.add(label.place)
        });
        let id = self.all.len() as u32;
        self.all.push(Label { older: self.newest[cell].replace(id), ..label });
        Ok(Some(id))
    }

    fn is_outdated(&self, id: u32) -> bool {
        let label = &self.all[id as usize];
        let mut later = self.at(label.place).take_while(|&(other, _)| other != id);
        later.any(|(_, other)| other.dominates(label))
    }

    /// The moves that lead to a label, from the last to the first.
    fn moves_to(&self, id: u32) -> impl Iterator<Item = Move> {
        let parent = |id: u32| self.all[id as usize].parent;
        std::iter::successors(parent(id), move |&(id, _)| parent(id)).map(|(_, by)| by)
    }
}

pub(super) struct AffordableSearch<'a> {
    /// The agent as it travels through many turns, so that stopping layers do not hold it.
    traveller: &'a Agent,
    graph: AgentGraph,
    /// The graph of the agent within one turn.
    one_turn: AgentGraph,
    budget: f64,
}

impl<'a> AffordableSearch<'a> {
    pub fn new(world: &World, agent: &Agent, traveller: &'a Agent, budget: f64) -> Self {
        let [graph, one_turn] =
            [traveller, agent].map(|agent| AgentGraph::new(world, &agent.rules));
        Self { traveller, graph, one_turn, budget }
    }

    /// Whether a turn that has already cost `spent` can pay for a move.
    fn affords(&self, spent: f64, cost: f64) -> bool {
        match self.one_turn.rules.allow_overspend {
            true => spent < spent_at(self.budget),
            false => spent + cost < limit_for(self.budget),
        }
    }

    /// Whether the goals lie in a small pocket that no affordable move enters.
    fn is_shut_in(&self, start: LocalPlace, goals: &[LocalPlace]) -> Result<bool> {
        let (mut pending, mut seen) = (goals.to_vec(), BTreeSet::from_iter(goals.iter().copied()));
        while let Some(place) = pending.pop() {
            if place == start || seen.len() > MAX_POCKET {
                return Ok(false);
            }
            self.graph.each_move(place, true, |source| {
                if self.affords(0.0, source.cost) && seen.insert(source.place) {
                    pending.push(source.place);
                }
                Ok(())
            })?;
        }
        Ok(true)
    }

    /// Finds a route that takes the place of `cheapest`, which leads from `from` toward `goals`. With
    /// a turn cost, the result need not be the cheapest.
    pub fn replace(&self, cheapest: &Path, from: Place, goals: &[Place]) -> Result<Option<Path>> {
        let graph = &self.graph;
        let (Some(goal), Some(end)) = (cheapest.goal_place(), cheapest.places().last()) else {
            return Ok(None);
        };
        let is_found = cheapest.status() == PathStatus::Found;
        let targets = if is_found { goals } else { &[end] };
        let Ok(ends) = Ends::new(graph, from, targets, self.traveller, true)? else {
            return Ok(None);
        };
        if self.is_shut_in(ends.start, &ends.places())? {
            return Ok(None);
        }
        let mut labels = Labels::default();
        let Some(last) = self.search(&ends, &mut labels)? else { return Ok(None) };
        let goal =
            if is_found { ends.outcome(graph, labels.all[last as usize].place).1 } else { goal };
        let path = MoveListBuilder::lay(graph, ends.start, labels.moves_to(last), goal)?;
        path.completed(graph, ends.start, cheapest.status(), goal).map(Some)
    }

    /// Returns the best label at a goal.
    fn search(&self, ends: &Ends, labels: &mut Labels) -> Result<Option<u32>> {
        let (graph, start) = (&self.graph, ends.start);
        let (mut heuristic, mut queue) = (GraphHeuristic::default(), Lease::<Queue>::take());
        heuristic.aim(graph, &ends.places());
        labels.places.reset(graph.sizes())?;
        labels.add(Label { place: start, cost: 0.0, spent: 0.0, parent: None, older: None })?;
        let least = heuristic.at(graph, start);
        queue.reset(least, 0.5 * graph.least_weight());
        queue.limit = limit_for(self.traveller.max_cost());
        queue.push(least, 0);

        let mut steps = self.traveller.max_cells.wrapping_sub(1).saturating_add(1).min(MAX_STEPS);
        let mut best = None;
        queue.best_first(&mut steps, |queue, _, id| {
            let Label { place, cost, spent, parent, .. } = labels.all[id as usize];
            let goes_on = place != start && !graph.may_end_on(place);
            let stops = if goes_on { &self.one_turn } else { graph };
            if labels.is_outdated(id) {
                return Ok(false);
            } else if ends.is_goal(place) {
                (best, queue.limit) = (Some(id), cost);
                return Ok(true);
            } else if place != start && stops.cell_cost(place)?.is_stop {
                return Ok(true);
            }
            queue.tighten_after(labels.newest.len());
            graph.each_move(place, false, |next| {
                let turn = parent.map_or(0.0, |(_, by)| graph.turn_cost(place.floor, by, next.by));
                let step = next.cost + if goes_on { turn } else { 0.0 };
                if graph.allows(next.place) && self.affords(spent, step) {
                    let label = Label {
                        place: next.place,
                        cost: cost + next.cost + turn,
                        spent: if graph.may_end_on(next.place) { 0.0 } else { spent + step },
                        parent: Some((id, next.by)),
                        older: None,
                    };
                    if let Some(id) = labels.add(label)? {
                        queue.push(label.cost + heuristic.at(graph, next.place), id);
                    }
                }
                Ok(())
            })?;
            Ok(true)
        })?;
        Ok(best)
    }
}
