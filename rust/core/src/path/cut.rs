//! Cuts out the part of a path that fits a budget.

use super::move_list::{CostCounter, MoveList};
use super::{Path, PathStatus};
use crate::agent::MoveRules;
use crate::base::check_cost;
use crate::geometry::Place;
use crate::graph::{AgentGraph, Move};
use crate::scratch::{limit_for, spent_at};
use crate::{Result, World};

impl Path {
    /// The longest first part of the path that the agent can pay for with `budget`, and can end on.
    /// Costs are those of `world` as it is now. The part is partial unless it is the whole path.
    pub fn part_within(&self, budget: f64, world: &World) -> Result<Self> {
        let budget = check_cost(budget)?;
        match self.turns.is_empty() {
            true => Ok(self.clone()),
            false => Ok(PathCutter::new(self, &self.rules).cut(world, 0, budget)?.path),
        }
    }
}

/// A path that is listed cell by cell, with the rules by which its parts are walked.
pub(crate) struct PathCutter<'a> {
    path: &'a Path,
    rules: &'a MoveRules,
    pub places: Vec<Place>,
    moves: Vec<Move>,
    turns: Vec<usize>,
}

pub(crate) struct Cut {
    pub path: Path,
    /// The index of the part's last cell in the whole path.
    pub last: usize,
}

impl<'a> PathCutter<'a> {
    pub fn new(path: &'a Path, rules: &'a MoveRules) -> Self {
        let (places, moves) = (path.places().collect(), path.moves().collect());
        Self { path, rules, places, moves, turns: path.turning_indices() }
    }

    /// The longest part from the cell at index `first` that fits a budget.
    pub fn cut(&self, world: &World, first: usize, budget: f64) -> Result<Cut> {
        let (graph, _) = AgentGraph::starting_at(world.clone(), self.rules, self.places[first])?;
        let (highest, spent) = match self.rules.allow_overspend {
            true => (f64::INFINITY, spent_at(budget)),
            false => (budget, f64::INFINITY),
        };
        let (mut last, mut farthest, mut cost) = (first, first, 0.0);
        if let Some(mut counter) = graph.locate(self.places[first]).map(CostCounter::new) {
            while farthest < self.moves.len()
                && counter.cost < spent
                && counter.take(&graph, self.moves[farthest])?
                && counter.cost < limit_for(highest)
                && graph.place(counter.at) == self.places[farthest + 1]
            {
                farthest += 1;
                if graph.may_end_on(counter.at) {
                    (last, cost) = (farthest, counter.cost);
                }
            }
        }
        Ok(Cut { path: self.part(first, last, cost).within(highest), last })
    }

    fn part(&self, first: usize, last: usize, cost: f64) -> Path {
        let Self { path, .. } = *self;
        let from =
            |indices: &'a [usize]| &indices[indices.partition_point(|&index| index < first)..];
        let seams = from(path.wrap_indices()).iter().take_while(|&&index| index < last);
        let inner = &self.turns[self.turns.partition_point(|&index| index <= first)..];
        let inner = inner.iter().copied().take_while(|&index| index < last);
        let turns = [first].into_iter().chain(inner).chain((last > first).then_some(last));
        let list = MoveList {
            places: self.places[first..=last].into(),
            moves: self.moves[first..last].into(),
            turns: turns.map(|index| index - first).collect(),
            seams: seams.map(|index| index - first).collect(),
            layouts: path.move_list.as_ref().map_or_else(Vec::new, |list| list.layouts.clone()),
        };
        Path {
            status: if last == self.moves.len() { path.status } else { PathStatus::Partial },
            cost,
            excess: 0.0,
            turns: list.turns.iter().map(|&index| list.places[index].cell).collect(),
            goal: path.goal,
            layout: path.layout_of(self.places[first].floor),
            left_solid: path.left_solid && first == 0,
            rules: self.rules.clone(),
            move_list: Some(list.into()),
        }
    }
}
