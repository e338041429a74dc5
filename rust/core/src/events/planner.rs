//! Solves the orienteering problem with a labelling algorithm: chooses the stops of a route and
//! their order, given the costs between the stops.
//!
//! A label is a partial route. Labels are extended cheapest first. With few visits, a label is
//! dropped only if another one has the same visits and last stop, costs no more and is worth no
//! less. With more visits, each stop keeps the most valuable label for each band of cost.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Route;
use crate::Result;
use crate::base::memory;
use crate::geometry::LocalPlace;
use crate::scratch::limit_for;

/// A function that returns the value of an event after the listed events have been visited. An
/// error ends the planning.
pub type Valuer<'a> = &'a mut dyn FnMut(i64, &[i64]) -> Result<f64>;

/// After this many extensions, the planner extends only the best route so far.
const MAX_EXACT_TRIES: u64 = 1 << 26;
/// The limits with many visits, for each attempt: without a valuer, and with one.
const MAX_TRIES: u64 = 800_000;
const MAX_VALUED_TRIES: u64 = 250_000;
/// With many visits, a route is extended only to this many of the nearest stops that it may go to.
/// Each attempt uses another number, and so finds another route.
const NEAR_BRANCHES: [usize; 5] = [16, 8, 24, 12, 6];

pub(super) struct Visit {
    pub id: u32,
    pub value: f64,
    /// The first visit to the same event, if this is the second.
    pub after: Option<usize>,
}

/// A cell at which a route can make a visit, or pass an event that it has visited.
pub(super) struct RouteStop {
    pub place: LocalPlace,
    pub visit: Option<usize>,
    /// The visits that a route must have made to leave this stop, or `None` if it can never leave.
    pub requires: Option<u128>,
    /// The lowest cost of reaching this stop from the start.
    pub cost: f64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Label {
    pub made: u128,
    pub cost: f64,
    pub value: f64,
    /// The last stop. The start of the route has the index after the last stop.
    pub stop: u16,
    last_id: u32,
    parent: u32,
    /// The next label in the same bucket, or 0.
    next_in_bucket: u32,
    is_kept: bool,
}

#[derive(Default)]
pub(super) struct Planner {
    visits: Vec<Visit>,
    pub stops: Vec<RouteStop>,
    /// The cost from each stop to each stop. The last row holds the costs from the start.
    pub costs: Vec<Vec<f64>>,
    /// For each row of `costs`, the stops in the order in which they are tried.
    next_stops: Vec<Vec<usize>>,
    pub limit: f64,
    /// Two sums of values that are this close differ only by rounding.
    tolerance: f64,
    /// The number of cost bands for each stop, or 0 if the planner is exact.
    bands: usize,
    /// The most stops that one label is extended to. The empty route is extended to all.
    branches: usize,
    buckets: Vec<u32>,
    /// The exact planner's cache of the valuer's answers, for each set of visits and each next
    /// visit.
    values: Vec<f64>,
    labels: Vec<Label>,
    queue: BinaryHeap<Reverse<(u64, u32)>>,
    best: usize,
    tries_left: u64,
    max_tries: u64,
    attempts: usize,
}

impl Planner {
    pub fn new(
        visits: Vec<Visit>,
        stops: Vec<RouteStop>,
        costs: Vec<Vec<f64>>,
        budget: f64,
        has_valuer: bool,
    ) -> Result<Self> {
        let is_exact = visits.len() <= Route::MAX_EXACT_VISITS;
        let max_tries = match (is_exact, has_valuer) {
            (true, _) => MAX_EXACT_TRIES,
            (false, true) => MAX_VALUED_TRIES,
            (false, false) => MAX_TRIES,
        };
        let mut next_stops = vec![Vec::from_iter(0..stops.len()); costs.len()];
        for (next, costs) in next_stops.iter_mut().zip(&costs).filter(|_| !is_exact) {
            next.sort_by(|&a, &b| costs[a].total_cmp(&costs[b]));
        }
        // No useful route costs more than this. The limit keeps the bands narrow.
        let longest =
            costs.iter().flatten().copied().filter(|cost| cost.is_finite()).fold(0.0, f64::max);
        let limit =
            limit_for(if is_exact { budget } else { budget.min(longest * stops.len() as f64) });
        let values =
            vec![f64::NAN; if has_valuer && is_exact { visits.len() << visits.len() } else { 0 }];
        let mut planner =
            Self { visits, stops, costs, next_stops, limit, values, max_tries, ..Self::default() };
        planner.begin_attempt(1).map(|_| planner)
    }

    /// Starts again from the empty route, with other bands and branches. Returns false instead if
    /// `max_attempts` have been made, or if another attempt would give the same route.
    pub fn begin_attempt(&mut self, max_attempts: usize) -> Result<bool> {
        let (is_exact, count) = (self.visits.len() <= Route::MAX_EXACT_VISITS, self.stops.len());
        if self.attempts >= if is_exact { 1 } else { max_attempts } {
            return Ok(false);
        }
        let buckets = if is_exact {
            self.branches = usize::MAX;
            count << self.visits.len()
        } else {
            let round = self.attempts / NEAR_BRANCHES.len();
            self.branches = NEAR_BRANCHES[self.attempts % NEAR_BRANCHES.len()];
            // A band is extended again when it gets a better label, so most tries are kept spare.
            let bands = self.max_tries as usize / 4 / count / self.branches;
            self.bands = bands.clamp(8, 1024) + round;
            count * self.bands
        };
        self.buckets = memory::zeroed(buckets)?;
        self.labels = vec![Label { stop: count as u16, is_kept: true, ..Label::default() }];
        self.queue = [Reverse((0, 0))].into();
        (self.best, self.tries_left, self.attempts) = (0, self.max_tries, self.attempts + 1);
        Ok(true)
    }

    /// Extends one label. Returns false if none is left.
    pub fn step(&mut self, mut valuer: Option<Valuer>) -> Result<bool> {
        let Some(Reverse((_, index))) = self.queue.pop() else { return Ok(false) };
        let from = self.labels[index as usize];
        if self.is_worth_more(&from, &self.labels[self.best]) {
            self.best = index as usize;
        } else if !from.is_kept || self.tries_left == 0 {
            return Ok(true);
        }
        let mut branches = if index == 0 { usize::MAX } else { self.branches };
        for rank in 0..self.stops.len() {
            if branches == 0 {
                break;
            }
            let stop = self.next_stops[usize::from(from.stop)][rank];
            if let Some(next) = self.extend(&from, stop, &mut valuer)? {
                self.tries_left = self.tries_left.saturating_sub(1);
                self.offer(Label { parent: index, ..next })?;
                branches -= 1;
            }
        }
        Ok(true)
    }

    /// Returns the label of the empty route.
    pub fn start(&self) -> Label {
        self.labels[0]
    }

    pub fn is_worth_more(&self, one: &Label, other: &Label) -> bool {
        one.value > other.value + self.tolerance
    }

    /// Returns the route with one more stop, if the route may go there next.
    #[inline]
    pub fn extend(
        &mut self,
        from: &Label,
        to: usize,
        valuer: &mut Option<Valuer>,
    ) -> Result<Option<Label>> {
        let (stop, cost) = (&self.stops[to], from.cost + self.costs[usize::from(from.stop)][to]);
        let is_free =
            |stop: &RouteStop| stop.requires.is_some_and(|requires| requires & !from.made == 0);
        let is_held = |here: &RouteStop| here.place != stop.place && !is_free(here);
        if cost >= self.limit || self.stops.get(usize::from(from.stop)).is_some_and(is_held) {
            return Ok(None);
        }
        let next = Label { cost, stop: to as u16, next_in_bucket: 0, is_kept: true, ..*from };
        let Some(number) = stop.visit else { return Ok(is_free(stop).then_some(next)) };
        let Visit { id, after, .. } = self.visits[number];
        if from.made >> number & 1 != 0
            || after.is_some_and(|first| from.made >> first & 1 == 0 || id == from.last_id)
        {
            return Ok(None);
        }
        let value = self.value(from.made, number, valuer)?;
        self.tolerance = self.tolerance.max(value.abs() * 1e-13);
        let next =
            Label { made: from.made | 1 << number, value: from.value + value, last_id: id, ..next };
        Ok((after.is_none() || value > 0.0).then_some(next))
    }

    /// Returns the value of a visit that follows a set of other visits.
    #[inline]
    pub fn value(&mut self, set: u128, visit: usize, valuer: &mut Option<Valuer>) -> Result<f64> {
        let Some(valuer) = valuer else { return Ok(self.visits[visit].value) };
        let known =
            (self.bands == 0).then(|| &mut self.values[set as usize * self.visits.len() + visit]);
        if let Some(value) = known.as_deref().filter(|value| !value.is_nan()) {
            return Ok(*value);
        }
        let made = self.visits.iter().enumerate().filter(|(number, _)| set >> number & 1 != 0);
        let made: Vec<i64> = made.map(|(_, visit)| visit.id.into()).collect();
        let value = super::check_value(valuer(self.visits[visit].id.into(), &made)?)?;
        known.into_iter().for_each(|known| *known = value);
        Ok(value)
    }

    #[inline]
    fn offer(&mut self, mut label: Label) -> Result<()> {
        let bucket = match self.bands {
            0 => label.made as usize * self.stops.len() + usize::from(label.stop),
            bands => {
                usize::from(label.stop) * bands
                    + ((label.cost / self.limit * bands as f64) as usize).min(bands - 1)
            }
        };
        // The last visit decides whether a second one to that event may come next.
        let is_exact = self.bands == 0;
        let counts_last = is_exact && self.visits.last().is_some_and(|visit| visit.after.is_some());
        let beats = |a: &Label, b: &Label| match is_exact {
            true => {
                a.cost <= b.cost && a.value >= b.value && (!counts_last || a.last_id == b.last_id)
            }
            false => (a.value, -a.cost) >= (b.value, -b.cost),
        };
        let first = |index: u32| (index > 0).then_some(index as usize);
        if std::iter::successors(first(self.buckets[bucket]), |&other| {
            first(self.labels[other].next_in_bucket)
        })
        .any(|other| beats(&self.labels[other], &label))
        {
            return Ok(());
        }
        let mut next = first(self.buckets[bucket]);
        while let Some(index) = next {
            let other = &mut self.labels[index];
            (next, other.is_kept) = (first(other.next_in_bucket), !beats(&label, other));
            if other.is_kept {
                other.next_in_bucket = std::mem::replace(&mut label.next_in_bucket, index as u32);
            }
        }
        self.labels.try_reserve(1).and(self.queue.try_reserve(1))?;
        self.buckets[bucket] = self.labels.len() as u32;
        self.queue.push(Reverse((label.cost.to_bits(), self.buckets[bucket])));
        self.labels.push(label);
        Ok(())
    }

    /// Whether the planner has tried every route that could be better.
    pub fn is_exhaustive(&self) -> bool {
        self.bands == 0 && self.tries_left > 0
    }

    /// Returns the best route and its stops.
    pub fn best(&self) -> (Label, Vec<usize>) {
        let (mut stops, mut index) = (Vec::new(), self.best);
        while index > 0 {
            stops.push(self.labels[index].stop.into());
            index = self.labels[index].parent as usize;
        }
        stops.reverse();
        (self.labels[self.best], stops)
    }

    /// Returns the cell of a stop, and the event that is visited there.
    pub fn place_and_event(&self, stop: usize) -> (LocalPlace, Option<u32>) {
        (self.stops[stop].place, self.stops[stop].visit.map(|visit| self.visits[visit].id))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.labels[..]) + size_of_val(&self.buckets[..])
    }
}
