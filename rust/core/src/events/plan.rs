//! Chooses the visits of a route, given the costs between its posts.
//!
//! Partial routes are extended cheapest first. With few visits, one is dropped only if another that
//! has made the same visits is at the same post, no dearer and worth no less. With more, each post
//! keeps the most valuable one for each band of cost.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Route;
use crate::Result;
use crate::base::memory;
use crate::geometry::LocalPlace;
use crate::scratch::limit_for;

/// Gives the value of an event after those listed, or an error that ends the planning.
pub type Valuer<'a> = &'a mut dyn FnMut(i64, &[i64]) -> Result<f64>;

/// The extensions that it tries before it follows only the best route so far.
const MOST_EXACT_TRIES: u64 = 1 << 26;
const MOST_TRIES: u64 = 1 << 22;
const MOST_VALUED_TRIES: u64 = 1 << 17;

pub(super) struct Visit {
    pub id: u32,
    pub value: f64,
    /// The first visit to the same event, if this is the second.
    pub after: Option<usize>,
}

/// A cell at which a route can make a visit, or pass an event that it has visited.
pub(super) struct Post {
    pub place: LocalPlace,
    pub visit: Option<usize>,
    /// The visits without which it cannot be left, or none if it never can.
    pub held_by: Option<u128>,
    /// The least cost of coming to it.
    pub cost: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Label {
    pub made: u128,
    pub cost: f64,
    pub value: f64,
    /// The start is one past the last post.
    pub post: u16,
    last_id: u32,
    parent: u32,
    /// The next that is kept in the same slot, or 0.
    rival: u32,
    is_kept: bool,
}

pub(super) struct Planner {
    visits: Vec<Visit>,
    pub posts: Vec<Post>,
    /// From each post, and last from the start, to each post.
    pub costs: Vec<Vec<f64>>,
    pub limit: f64,
    /// Sums of values that are no further apart than this differ only by their order of adding.
    slack: f64,
    /// The bands of cost for each post, or 0 where it is exact.
    bands: usize,
    slots: Vec<u32>,
    /// What the valuer has said for each set of visits and each next one, where it is exact.
    values: Vec<f64>,
    labels: Vec<Label>,
    queue: BinaryHeap<Reverse<(u64, u32)>>,
    best: usize,
    tries_left: u64,
}

impl Planner {
    pub fn new(
        visits: Vec<Visit>,
        posts: Vec<Post>,
        costs: Vec<Vec<f64>>,
        budget: f64,
        has_valuer: bool,
    ) -> Result<Self> {
        let is_exact = visits.len() <= Route::MAX_EXACT_VISITS;
        let tries_left = if is_exact {
            MOST_EXACT_TRIES
        } else if has_valuer {
            MOST_VALUED_TRIES
        } else {
            MOST_TRIES
        };
        let bands =
            if is_exact { 0 } else { (tries_left as usize / posts.len().pow(2)).clamp(8, 1024) };
        let (slots, values) = if is_exact {
            (posts.len() << visits.len(), visits.len() << visits.len())
        } else {
            (posts.len() * bands, 0)
        };
        // No route without a wasted leg costs more than this, so bands are never wider than they need be.
        let longest =
            costs.iter().flatten().copied().filter(|cost| cost.is_finite()).fold(0.0, f64::max);
        let limit =
            limit_for(if is_exact { budget } else { budget.min(longest * posts.len() as f64) });
        let start = Label {
            made: 0,
            cost: 0.0,
            value: 0.0,
            post: posts.len() as u16,
            last_id: 0,
            parent: 0,
            rival: 0,
            is_kept: true,
        };
        let (slots, values) =
            (memory::zeroed(slots)?, vec![f64::NAN; if has_valuer { values } else { 0 }]);
        Ok(Self {
            visits,
            posts,
            costs,
            limit,
            slack: 0.0,
            bands,
            slots,
            values,
            labels: vec![start],
            queue: [Reverse((0, 0))].into(),
            best: 0,
            tries_left,
        })
    }

    /// Extends one route. False once none is left.
    pub fn step(&mut self, mut valuer: Option<Valuer>) -> Result<bool> {
        let Some(Reverse((_, index))) = self.queue.pop() else { return Ok(false) };
        let from = self.labels[index as usize];
        if self.is_richer(&from, &self.labels[self.best]) {
            self.best = index as usize;
        } else if !from.is_kept || self.tries_left == 0 {
            return Ok(true);
        }
        for post in 0..self.posts.len() {
            if let Some(next) = self.extend(&from, post, &mut valuer)? {
                self.tries_left = self.tries_left.saturating_sub(1);
                self.offer(Label { parent: index, ..next })?;
            }
        }
        Ok(true)
    }

    /// The route that has not set out.
    pub fn start(&self) -> Label {
        self.labels[0]
    }

    pub fn is_richer(&self, one: &Label, other: &Label) -> bool {
        one.value > other.value + self.slack
    }

    /// A route with one more post, if it may go there next.
    #[inline]
    pub fn extend(
        &mut self,
        from: &Label,
        to: usize,
        valuer: &mut Option<Valuer>,
    ) -> Result<Option<Label>> {
        let (post, cost) = (&self.posts[to], from.cost + self.costs[usize::from(from.post)][to]);
        let is_free = |post: &Post| post.held_by.is_some_and(|held_by| held_by & !from.made == 0);
        let is_held = |here: &Post| here.place != post.place && !is_free(here);
        if cost >= self.limit || self.posts.get(usize::from(from.post)).is_some_and(is_held) {
            return Ok(None);
        }
        let next = Label { cost, post: to as u16, rival: 0, is_kept: true, ..*from };
        let Some(number) = post.visit else { return Ok(is_free(post).then_some(next)) };
        let Visit { id, after, .. } = self.visits[number];
        if from.made >> number & 1 != 0
            || after.is_some_and(|first| from.made >> first & 1 == 0 || id == from.last_id)
        {
            return Ok(None);
        }
        let value = self.value(from.made, number, valuer)?;
        self.slack = self.slack.max(value.abs() * 1e-13);
        let next =
            Label { made: from.made | 1 << number, value: from.value + value, last_id: id, ..next };
        Ok((after.is_none() || value > 0.0).then_some(next))
    }

    /// Of a visit after a set of others.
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
        let slot = match self.bands {
            0 => label.made as usize * self.posts.len() + usize::from(label.post),
            bands => {
                usize::from(label.post) * bands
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
        if std::iter::successors(first(self.slots[slot]), |&rival| first(self.labels[rival].rival))
            .any(|rival| beats(&self.labels[rival], &label))
        {
            return Ok(());
        }
        let mut next = first(self.slots[slot]);
        while let Some(index) = next {
            let rival = &mut self.labels[index];
            (next, rival.is_kept) = (first(rival.rival), !beats(&label, rival));
            if rival.is_kept {
                rival.rival = std::mem::replace(&mut label.rival, index as u32);
            }
        }
        self.labels.try_reserve(1).and(self.queue.try_reserve(1))?;
        self.slots[slot] = self.labels.len() as u32;
        self.queue.push(Reverse((label.cost.to_bits(), self.slots[slot])));
        self.labels.push(label);
        Ok(())
    }

    /// Whether it has left no route untried that could be better.
    pub fn is_thorough(&self) -> bool {
        self.bands == 0 && self.tries_left > 0
    }

    /// The best route, and its posts.
    pub fn best(&self) -> (Label, Vec<usize>) {
        let back = std::iter::successors(Some(self.best), |&index| {
            Some(self.labels[index].parent as usize)
        });
        let mut posts: Vec<_> = back
            .take_while(|&index| index > 0)
            .map(|index| self.labels[index].post.into())
            .collect();
        posts.reverse();
        (self.labels[self.best], posts)
    }

    /// The cell of a post, and the event visited there.
    pub fn stop(&self, post: usize) -> (LocalPlace, Option<u32>) {
        (self.posts[post].place, self.posts[post].visit.map(|visit| self.visits[visit].id))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.labels[..]) + size_of_val(&self.slots[..])
    }
}
