//! Improves a route by local search: 2-opt and relocation shorten it, and greedy insertion spends
//! the saving on more visits. The search starts from the planner's route and from an empty route,
//! and keeps the better result.

use super::planner::{Label, Planner, Valuer};
use crate::Result;

/// The number of times that the search continues after estimated legs have been measured.
const RESTARTS: usize = 2;
/// The most changes that are made to each starting route.
const MAX_CHANGES: usize = 512;
/// Changes are ranked by cost alone, so a blocking event or the valuer may rule one out. This many
/// are tried.
const MAX_TRIALS: usize = 8;

/// The last label of a route, and its stops.
pub(super) type Tour = (Label, Vec<usize>);

#[derive(Clone, Copy)]
enum Change {
    /// Reverses the stops from one index to another.
    Reverse(usize, usize),
    /// Moves the stop at one index to just before another index.
    Shift(usize, usize),
    /// Inserts a new stop before an index.
    Insert(usize, usize),
}

impl Change {
    fn apply(self, stops: &[usize]) -> Vec<usize> {
        let mut stops = stops.to_vec();
        match self {
            Self::Reverse(first, last) => stops[first..=last].reverse(),
            Self::Shift(from, to) if from < to => stops[from..to].rotate_left(1),
            Self::Shift(from, to) => stops[to..=from].rotate_right(1),
            Self::Insert(stop, before) => stops.insert(before, stop),
        }
        stops
    }
}

pub(super) struct LocalSearch {
    pub best: Tour,
    waiting: Vec<Tour>,
    changes: usize,
    restarts_left: usize,
}

impl LocalSearch {
    pub fn new(planner: &Planner) -> Self {
        let waiting = match planner.is_exhaustive() {
            true => Vec::new(),
            false => vec![(planner.start(), Vec::new()), planner.best()],
        };
        Self { best: planner.best(), waiting, changes: 0, restarts_left: RESTARTS }
    }

    /// Updates the best route after the costs of its legs have been measured. Returns whether the
    /// search continues, to spend the cost that was saved.
    pub fn restart(&mut self, planner: &mut Planner, mut valuer: Option<Valuer>) -> Result<bool> {
        let estimate = self.best.0.cost;
        self.best = planner.best_prefix(self.best.1.clone(), &mut valuer)?;
        let continues = self.restarts_left > 0 && self.best.0.cost != estimate;
        if continues {
            self.restarts_left -= 1;
            self.waiting.push(self.best.clone());
        }
        Ok(continues)
    }

    /// Makes one change. Returns false if the search has ended.
    pub fn step(&mut self, planner: &mut Planner, mut valuer: Option<Valuer>) -> Result<bool> {
        let Some(tour) = self.waiting.pop() else { return Ok(false) };
        let mut next = planner.try_changes(&tour, planner.shortcuts(&tour), &mut valuer)?;
        if next.is_none() {
            let additions = planner.additions(&tour, &mut valuer)?;
            next = planner.try_changes(&tour, additions, &mut valuer)?;
        }
        if planner.is_better(&tour.0, &self.best.0) {
            self.best = tour;
        }
        next.take_if(|_| self.changes == MAX_CHANGES);
        self.changes = next.as_ref().map_or(0, |_| self.changes + 1);
        self.waiting.extend(next);
        Ok(true)
    }
}

impl Planner {
    pub fn is_better(&self, one: &Label, other: &Label) -> bool {
        self.is_worth_more(one, other)
            || (!self.is_worth_more(other, one) && one.cost < other.cost * (1.0 - 1e-9))
    }

    /// Follows `stops` as far as is allowed, and returns the best route that ends on the way.
    fn best_prefix(&mut self, mut stops: Vec<usize>, valuer: &mut Option<Valuer>) -> Result<Tour> {
        let (mut label, mut best, mut length) = (self.start(), self.start(), 0);
        for (index, &stop) in stops.iter().enumerate() {
            let Some(next) = self.extend(&label, stop, valuer)? else { break };
            label = next;
            if self.is_worth_more(&label, &best) {
                (best, length) = (label, index + 1);
            }
        }
        stops.truncate(length);
        Ok((best, stops))
    }

    /// Returns the cost from a stop to the stop at an index, or 0 if the index is past the end.
    fn onward(&self, from: usize, stops: &[usize], index: usize) -> f64 {
        stops.get(index).map_or(0.0, |&to| self.costs[from][to])
    }

    fn before(&self, stops: &[usize], index: usize) -> usize {
        index.checked_sub(1).map_or(self.stops.len(), |index| stops[index])
    }

    /// Returns the extra cost of inserting a stop just before an index.
    fn detour(&self, stops: &[usize], stop: usize, index: usize) -> f64 {
        let last = self.before(stops, index);
        self.costs[last][stop] + self.onward(stop, stops, index) - self.onward(last, stops, index)
    }

    /// Returns the changes of order that save cost, each with its saving.
    fn shortcuts(&self, (end, stops): &Tour) -> Vec<(f64, Change)> {
        let mut found = Vec::new();
        let mut record = |saving: f64, change| {
            found.extend((saving > end.cost * 1e-9).then_some((saving, change)))
        };
        for (first, &stop) in stops.iter().enumerate() {
            let last = self.before(stops, first);
            let freed = self.costs[last][stop] + self.onward(stop, stops, first + 1)
                - self.onward(last, stops, first + 1);
            for to in (0..first).chain(first + 2..=stops.len()) {
                record(freed - self.detour(stops, stop, to), Change::Shift(first, to));
            }
            let mut within = 0.0;
            for (index, &other) in stops.iter().enumerate().skip(first + 1) {
                within += self.costs[stops[index - 1]][other] - self.costs[other][stops[index - 1]];
                let ends = |one: usize, other| {
                    self.costs[last][one] + self.onward(other, stops, index + 1)
                };
                record(
                    within + ends(stop, other) - ends(other, stop),
                    Change::Reverse(first, index),
                );
            }
        }
        found
    }

    /// Returns the insertions that fit the budget, each with its value for each unit of cost.
    fn additions(
        &mut self,
        (end, stops): &Tour,
        valuer: &mut Option<Valuer>,
    ) -> Result<Vec<(f64, Change)>> {
        let mut found = Vec::new();
        for stop in 0..self.stops.len() {
            let Some(visit) = self.stops[stop].visit.filter(|visit| end.made >> visit & 1 == 0)
            else {
                continue;
            };
            let places = (0..=stops.len()).map(|index| (self.detour(stops, stop, index), index));
            let cheapest = places
                .filter(|(cost, _)| end.cost + cost < self.limit)
                .min_by(|a, b| a.0.total_cmp(&b.0));
            if let Some((cost, index)) = cheapest {
                let value = self.value(end.made, visit, valuer)?;
                found.extend(
                    (value > 0.0).then_some((value / cost.max(1e-9), Change::Insert(stop, index))),
                );
            }
        }
        Ok(found)
    }

    /// Returns the route after the best-ranked change that is allowed and improves it.
    fn try_changes(
        &mut self,
        (end, stops): &Tour,
        mut changes: Vec<(f64, Change)>,
        valuer: &mut Option<Valuer>,
    ) -> Result<Option<Tour>> {
        changes.sort_by(|a, b| b.0.total_cmp(&a.0));
        for stops in changes.into_iter().take(MAX_TRIALS).map(|(_, change)| change.apply(stops)) {
            let start = Some(self.start());
            let follow = |label: Option<Label>, &stop| {
                label.map_or(Ok(None), |label| self.extend(&label, stop, valuer))
            };
            let followed = stops.iter().try_fold(start, follow)?;
            if let Some(label) = followed.filter(|label| self.is_better(label, end)) {
                return Ok(Some((label, stops)));
            }
        }
        Ok(None)
    }
}
