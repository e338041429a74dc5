//! Betters a route that may not be the best: it untangles it, and spends what that saves on more
//! visits. It does so for the planner's route and for an empty one, and keeps the better.

use super::plan::{Label, Planner, Valuer};
use crate::Result;

/// The changes made to each of the two routes.
const MOST_CHANGES: usize = 512;
/// Costs alone suggest a change, and gates or the valuer may refuse it. This many are tried.
const MOST_TRIALS: usize = 8;

type Tour = (Label, Vec<usize>);

#[derive(Clone, Copy)]
enum Change {
    /// The posts from one index to another, the other way round.
    Reverse(usize, usize),
    /// The post at one index, to just before another.
    Shift(usize, usize),
    /// A new post, before an index.
    Insert(usize, usize),
}

impl Change {
    fn apply(self, posts: &[usize]) -> Vec<usize> {
        let mut posts = posts.to_vec();
        match self {
            Self::Reverse(first, last) => posts[first..=last].reverse(),
            Self::Shift(from, to) if from < to => posts[from..to].rotate_left(1),
            Self::Shift(from, to) => posts[to..=from].rotate_right(1),
            Self::Insert(post, before) => posts.insert(before, post),
        }
        posts
    }
}

pub(super) struct Polish {
    pub best: Tour,
    waiting: Vec<Tour>,
    changes: usize,
}

impl Polish {
    pub fn new(planner: &Planner) -> Self {
        let waiting = match planner.is_thorough() {
            true => Vec::new(),
            false => vec![(planner.start(), Vec::new()), planner.best()],
        };
        Self { best: planner.best(), waiting, changes: 0 }
    }

    /// Makes one change. False once there is no more to do.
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
        next.take_if(|_| self.changes == MOST_CHANGES);
        self.changes = next.as_ref().map_or(0, |_| self.changes + 1);
        self.waiting.extend(next);
        Ok(true)
    }
}

impl Planner {
    fn is_better(&self, one: &Label, other: &Label) -> bool {
        self.is_richer(one, other)
            || (!self.is_richer(other, one) && one.cost < other.cost * (1.0 - 1e-9))
    }

    /// The cost from a post to the one at an index. Past the end, there is none to go to.
    fn onward(&self, from: usize, posts: &[usize], index: usize) -> f64 {
        posts.get(index).map_or(0.0, |&to| self.costs[from][to])
    }

    fn before(&self, posts: &[usize], index: usize) -> usize {
        index.checked_sub(1).map_or(self.posts.len(), |index| posts[index])
    }

    /// What it adds to go by way of a post just before an index.
    fn detour(&self, posts: &[usize], post: usize, index: usize) -> f64 {
        let last = self.before(posts, index);
        self.costs[last][post] + self.onward(post, posts, index) - self.onward(last, posts, index)
    }

    /// Changes of order, each with what it saves.
    fn shortcuts(&self, (end, posts): &Tour) -> Vec<(f64, Change)> {
        let mut found = Vec::new();
        let mut note = |saving: f64, change| {
            found.extend((saving > end.cost * 1e-9).then_some((saving, change)))
        };
        for (first, &post) in posts.iter().enumerate() {
            let last = self.before(posts, first);
            let freed = self.costs[last][post] + self.onward(post, posts, first + 1)
                - self.onward(last, posts, first + 1);
            for to in (0..first).chain(first + 2..=posts.len()) {
                note(freed - self.detour(posts, post, to), Change::Shift(first, to));
            }
            let mut within = 0.0;
            for (index, &other) in posts.iter().enumerate().skip(first + 1) {
                within += self.costs[posts[index - 1]][other] - self.costs[other][posts[index - 1]];
                let ends = |one: usize, other| {
                    self.costs[last][one] + self.onward(other, posts, index + 1)
                };
                note(within + ends(post, other) - ends(other, post), Change::Reverse(first, index));
            }
        }
        found
    }

    /// Visits that there is room for, each with its value for its cost.
    fn additions(
        &mut self,
        (end, posts): &Tour,
        valuer: &mut Option<Valuer>,
    ) -> Result<Vec<(f64, Change)>> {
        let mut found = Vec::new();
        for post in 0..self.posts.len() {
            let Some(visit) = self.posts[post].visit.filter(|visit| end.made >> visit & 1 == 0)
            else {
                continue;
            };
            let places = (0..=posts.len()).map(|index| (self.detour(posts, post, index), index));
            let cheapest = places
                .filter(|(cost, _)| end.cost + cost < self.limit)
                .min_by(|a, b| a.0.total_cmp(&b.0));
            if let Some((cost, index)) = cheapest {
                let value = self.value(end.made, visit, valuer)?;
                found.extend(
                    (value > 0.0).then_some((value / cost.max(1e-9), Change::Insert(post, index))),
                );
            }
        }
        Ok(found)
    }

    /// The route after the most promising change that is allowed, and makes it better.
    fn try_changes(
        &mut self,
        (end, posts): &Tour,
        mut changes: Vec<(f64, Change)>,
        valuer: &mut Option<Valuer>,
    ) -> Result<Option<Tour>> {
        changes.sort_by(|a, b| b.0.total_cmp(&a.0));
        for posts in changes.into_iter().take(MOST_TRIALS).map(|(_, change)| change.apply(posts)) {
            let start = Some(self.start());
            let follow = |label: Option<Label>, &post| {
                label.map_or(Ok(None), |label| self.extend(&label, post, valuer))
            };
            let followed = posts.iter().try_fold(start, follow)?;
            if let Some(label) = followed.filter(|label| self.is_better(label, end)) {
                return Ok(Some((label, posts)));
            }
        }
        Ok(None)
    }
}
