//! Chooses the visits of a route, given the costs between its posts.
//!
//! Partial routes are extended cheapest first. With few visits, one is dropped only if another that
//! has made the same visits is at the same post, no dearer and worth no less. With more, each post
//! keeps the most valuable one for each band of cost.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Route;
use crate::geometry::Site;
use crate::search::limit_for;
use crate::{Result, memory};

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
    pub site: Site,
    pub visit: Option<usize>,
    /// The visits without which it cannot be left, or none if it never can.
    pub held_by: Option<u128>,
    /// The least cost of coming to it.
    pub cost: f64,
}

#[derive(Clone, Copy)]
struct Label {
    made: u128,
    cost: f64,
    value: f64,
    /// The start is one past the last post.
    post: u16,
    last_id: u32,
    parent: u32,
    /// The next that is kept in the same slot, or 0.
    rival: u32,
    is_kept: bool,
}

pub(super) struct Planner {
    visits: Vec<Visit>,
    posts: Vec<Post>,
    /// From each post, and last from the start, to each post.
    costs: Vec<Vec<f64>>,
    limit: f64,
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
        if from.value > self.labels[self.best].value {
            self.best = index as usize;
        } else if !from.is_kept || self.tries_left == 0 {
            return Ok(true);
        }
        let here = self.posts.get(usize::from(from.post)).map(|post| (post.site, post.held_by));
        let is_free =
            |held_by: Option<u128>| held_by.is_some_and(|held_by| held_by & !from.made == 0);
        let made: Vec<i64> = (0..self.visits.len())
            .filter(|visit| valuer.is_some() && from.made >> visit & 1 != 0)
            .map(|visit| self.visits[visit].id.into())
            .collect();
        for index_to in 0..self.posts.len() {
            let (post, cost) =
                (&self.posts[index_to], from.cost + self.costs[usize::from(from.post)][index_to]);
            if cost >= self.limit
                || here.is_some_and(|(site, held_by)| site != post.site && !is_free(held_by))
            {
                continue;
            }
            let mut next = Label {
                cost,
                post: index_to as u16,
                parent: index,
                rival: 0,
                is_kept: true,
                ..from
            };
            if let Some(number) = post.visit {
                let Visit { id, value, after } = self.visits[number];
                if from.made >> number & 1 != 0
                    || after.is_some_and(|first| from.made >> first & 1 == 0 || id == from.last_id)
                {
                    continue;
                }
                let value = valuer
                    .as_mut()
                    .map_or(Ok(value), |valuer| self.value(valuer, from.made, number, &made))?;
                if after.is_some() && value <= 0.0 {
                    continue;
                }
                (next.made, next.value, next.last_id) =
                    (from.made | 1 << number, from.value + value, id);
            } else if !is_free(post.held_by) {
                continue;
            }
            self.tries_left = self.tries_left.saturating_sub(1);
            self.offer(next)?;
        }
        Ok(true)
    }

    fn value(&mut self, valuer: Valuer, set: u128, visit: usize, made: &[i64]) -> Result<f64> {
        let known =
            (self.bands == 0).then(|| &mut self.values[set as usize * self.visits.len() + visit]);
        if let Some(value) = known.as_deref().filter(|value| !value.is_nan()) {
            return Ok(*value);
        }
        let value = super::check_value(valuer(self.visits[visit].id.into(), made)?)?;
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

    /// The best route's value and cost, and each post of it with the event visited there.
    pub fn best(&self) -> (f64, f64, Vec<(Site, Option<u32>)>) {
        let back = std::iter::successors(Some(self.best), |&index| {
            Some(self.labels[index].parent as usize)
        })
        .take_while(|&index| index > 0);
        let posts = back.map(|index| &self.posts[usize::from(self.labels[index].post)]);
        let mut stops: Vec<_> =
            posts.map(|post| (post.site, post.visit.map(|visit| self.visits[visit].id))).collect();
        stops.reverse();
        (self.labels[self.best].value, self.labels[self.best].cost, stops)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.labels[..]) + size_of_val(&self.slots[..])
    }
}
