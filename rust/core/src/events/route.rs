//! The route that gathers the most value within a budget.

use std::sync::Arc;

use super::list::List;
use super::plan::{Planner, Post, Valuer, Visit};
use super::polish::Polish;
use super::relay::Relaying;
use super::scout::Scout;
use super::survey::{Effort, Survey};
use super::table::{Sources, Table, Want};
use crate::geometry::LocalPlace;
use crate::graph::AgentGraph;
use crate::runtime::Job;
use crate::{Error, Path, PathStatus, Result};

/// A route, planned or being planned. It sees the world and the events as they were when it began.
pub struct Route {
    survey: Arc<Survey>,
    /// Until it is done.
    list: Arc<List>,
    sources: Sources,
    budget: f64,
    player: u8,
    uses_relays: bool,
    phase: Phase,
    effort: Effort,
    relaying: Option<Relaying>,
    steps: u64,
    is_best: bool,
    value: f64,
    cost: f64,
    stops: Vec<(LocalPlace, Option<u32>)>,
}

enum Phase {
    /// With the gate that it is looking past, or none for the start.
    Scouting(Scout, Option<(LocalPlace, f64, u32)>),
    /// With the rows of costs so far.
    Measuring(Vec<Visit>, Vec<Post>, Vec<Vec<f64>>),
    /// With what follows once the planner has no more to try.
    Planning(Box<Planner>, Option<Polish>),
    Done(Result<()>),
}

impl Route {
    /// With no more visits than this in reach, a route is the best there is.
    pub(crate) const MAX_EXACT_VISITS: usize = 12;

    pub(super) fn new(
        survey: Arc<Survey>,
        list: Arc<List>,
        sources: Sources,
        budget: f64,
        player: u8,
        uses_relays: bool,
    ) -> Self {
        Self {
            survey,
            list,
            sources,
            budget,
            player,
            uses_relays,
            phase: Phase::Scouting(Scout::default(), None),
            effort: Effort::new(0),
            relaying: None,
            steps: 0,
            is_best: false,
            value: 0.0,
            cost: 0.0,
            stops: Vec::new(),
        }
    }

    /// Runs to the end. It fails if memory ran out, now or before, or if it was cancelled.
    pub fn finish(&mut self) -> Result<()> {
        self.advance(u64::MAX);
        if let Phase::Done(outcome) = &self.phase { outcome.clone() } else { Ok(()) }
    }

    /// Plans a route that has done no work, with values from `valuer`. That is given an event and
    /// those visited before it, in no order. It allows a second visit by a value over 0.
    pub fn finish_with(mut self, valuer: Valuer) -> Result<Self> {
        self.phase = Phase::Scouting(Scout::default(), None);
        while !self.is_done() {
            self.work(u64::MAX >> 1, Some(&mut *valuer));
        }
        self.finish().map(|()| self)
    }

    /// The events that it visits, in order.
    pub fn ids(&self) -> impl Iterator<Item = i64> {
        self.stops.iter().filter_map(|&(_, id)| id.map(i64::from))
    }

    /// The sum of their values.
    pub fn value(&self) -> f64 {
        self.value
    }

    /// The cost of going to them.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// Whether it is known that no route is worth more.
    pub fn is_best(&self) -> bool {
        self.is_best
    }

    /// Its way, as paths that each start where the last ended. There is one to each event that it
    /// visits, and one to each blocking event that it passes again, which has no id.
    pub fn legs(&self) -> Result<Vec<(Path, Option<i64>)>> {
        let (Survey { world, graph, agent, .. }, mut from) = (&*self.survey, self.sources.clone());
        let leg = |&(place, id): &(LocalPlace, Option<u32>)| {
            let paths = std::mem::replace(&mut from, [place].into())
                .into_iter()
                .map(|start| world.find_path(graph.place(start), graph.place(place), agent));
            paths
                .min_by(|a, b| a.cost().total_cmp(&b.cost()))
                .filter(|path| path.status() == PathStatus::Found)
                .map(|path| (path, id.map(i64::from)))
                .ok_or(Error::OutOfMemory)
        };
        self.stops.iter().map(leg).collect()
    }

    fn end(&mut self, outcome: Result<()>) {
        (self.phase, self.effort, self.relaying, self.list) =
            (Phase::Done(outcome), Effort::new(0), None, Arc::default());
    }

    fn work(&mut self, most: u64, valuer: Option<Valuer>) {
        self.effort.steps = most;
        let outcome = self.try_work(valuer);
        let taken = if self.is_done() { 1 } else { most - self.effort.steps };
        self.steps += taken.max(1);
        outcome.unwrap_or_else(|error| self.end(Err(error)));
    }

    /// The table from a cell that costs this much to come to, or else from the start.
    fn table(&mut self, from: Option<(LocalPlace, f64)>) -> Result<Option<(Arc<Table>, f64)>> {
        let (sources, left) = from.map_or((self.sources.clone(), self.budget), |(place, cost)| {
            // A hair more, so that rounding cannot hide a route that costs just the budget.
            ([place].into(), (self.budget * (1.0 + 1e-9) - cost).max(0.0))
        });
        let table = if self.uses_relays {
            let relaying = self.relaying.get_or_insert_with(|| {
                Relaying::new(&self.list, &sources, Want::within(left), None)
            });
            relaying
                .advance(&self.survey, &self.list, &mut self.effort)?
                .inspect(|_| self.relaying = None)
        } else {
            self.survey.table(&self.list, &sources, Want::within(left), &mut self.effort)?
        };
        Ok(table.map(|table| (table, left)))
    }

    fn try_work(&mut self, valuer: Option<Valuer>) -> Result<()> {
        let from = match &mut self.phase {
            Phase::Scouting(_, gate) => gate.map(|(place, cost, _)| (place, cost)),
            Phase::Measuring(_, posts, rows) => {
                posts.get(rows.len()).map(|post| (post.place, post.cost))
            }
            Phase::Planning(planner, polish @ None) => {
                *polish = (!planner.step(valuer)?).then(|| Polish::new(planner));
                return Ok(());
            }
            Phase::Planning(planner, Some(polish)) => {
                if !polish.step(planner, valuer)? {
                    let (end, posts) = &polish.best;
                    self.stops = posts.iter().map(|&post| planner.stop(post)).collect();
                    (self.value, self.cost) = (end.value, end.cost);
                    self.is_best &= planner.is_thorough();
                    self.end(Ok(()));
                }
                return Ok(());
            }
            Phase::Done(_) => return Ok(()),
        };
        let Some((table, left)) = self.table(from)? else { return Ok(()) };
        match &mut self.phase {
            Phase::Scouting(scout, gate) => {
                let (so_far, behind) = gate.map_or((0.0, None), |(_, cost, id)| (cost, Some(id)));
                scout.note(table.within(left), so_far, behind, |entry| {
                    self.list.listed(entry.id).is_open_to(self.player)
                        && self
                            .survey
                            .graph
                            .cell_cost(entry.place)
                            .is_ok_and(|cell_cost| cell_cost.is_stop)
                });
                *gate = scout.next_gate();
                if gate.is_none() {
                    let bare = AgentGraph::new(&self.survey.bare, &self.survey.agent.rules);
                    let (visits, posts) = scout.choose(&self.list, &bare, self.player, valuer)?;
                    self.is_best = !scout.is_cut_short && !self.uses_relays;
                    self.phase = Phase::Measuring(visits, posts, Vec::new());
                }
            }
            Phase::Measuring(visits, posts, rows) => {
                let mut costs: Vec<_> =
                    table.within(left).iter().map(|entry| (entry.place, entry.cost)).collect();
                costs.sort_by_key(|&(place, _)| place);
                let cost_to = |post: &Post| {
                    costs
                        .get(costs.partition_point(|&(place, _)| place < post.place))
                        .filter(|(place, _)| *place == post.place)
                        .map(|&(_, cost)| cost)
                };
                rows.push(
                    posts.iter().map(|post| cost_to(post).unwrap_or(f64::INFINITY)).collect(),
                );
                if rows.len() > posts.len() {
                    let (visits, posts, rows) =
                        (std::mem::take(visits), std::mem::take(posts), std::mem::take(rows));
                    let planner = Planner::new(visits, posts, rows, self.budget, valuer.is_some())?;
                    self.phase = Phase::Planning(planner.into(), None);
                }
            }
            _ => {}
        }
        Ok(())
    }
}

impl crate::runtime::Sealed for Route {}

impl Job for Route {
    fn advance(&mut self, steps: u64) -> bool {
        let end = self.steps.saturating_add(steps);
        while self.steps < end && !self.is_done() {
            self.work(end - self.steps, None);
        }
        self.is_done()
    }

    fn is_done(&self) -> bool {
        matches!(self.phase, Phase::Done(_))
    }

    fn steps(&self) -> u64 {
        self.steps
    }

    fn release(&mut self) {
        if !self.is_done() {
            self.is_best = false;
            self.end(Err(Error::Cancelled));
        }
    }

    fn bytes_used(&self) -> usize {
        if let Phase::Planning(planner, _) = &self.phase { planner.bytes() } else { 0 }
    }
}
