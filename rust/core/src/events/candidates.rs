//! Finds the events within a route's budget, and chooses the stops that the planner may use.

use std::collections::{BTreeMap, BTreeSet};

use super::planner::{RouteStop, Valuer, Visit};
use super::table::Entry;
use super::{EventView, Route};
use crate::geometry::LocalPlace;
use crate::graph::AgentGraph;
use crate::{Field, Result};

/// The most visits that a route chooses among, and the most blocked cells that are searched past.
const MAX_VISITS: usize = 128;
/// With more stops than this, each event is visited only from its cheapest cell.
const MAX_STOPS: usize = 512;

#[derive(Default)]
pub(super) struct CandidateFinder {
    /// The cheapest entry for each event and cell.
    found: BTreeMap<(u32, LocalPlace), Entry>,
    /// The blocked cells to continue from, sorted by the bits of their cost.
    blockers: BTreeSet<(u64, LocalPlace, u32)>,
    passed: BTreeSet<LocalPlace>,
    /// The events that block a cell which a route may continue from.
    blocking_ids: BTreeSet<u32>,
    /// Whether a limit has left anything out.
    pub is_cut_short: bool,
}

impl CandidateFinder {
    /// Records the entries of a table from the start, or from a blocker that costs `so_far` to
    /// reach. A blocker is a stop cell that a route may leave once it has visited the event there.
    pub fn record(&mut self, view: &EventView, entries: &[Entry], so_far: f64) {
        for entry in entries.iter().map(|entry| Entry { cost: entry.cost + so_far, ..*entry }) {
            let known = self.found.get(&(entry.id, entry.place));
            if known.is_none_or(|known| entry.cost < known.cost) {
                self.found.insert((entry.id, entry.place), entry);
                if view.list.listed(entry.id, entry.index).1.is_open_to(view.player)
                    && view.distances.graph.cell_cost(entry.place).is_ok_and(|cell| cell.is_stop)
                {
                    self.blockers.insert((entry.cost.to_bits(), entry.place, entry.id));
                    self.blocking_ids.insert(entry.id);
                }
            }
        }
    }

    /// Returns the next blocker to continue from, with its cost.
    pub fn next_blocker(&mut self) -> Option<(LocalPlace, f64)> {
        let (bits, place, _) = std::iter::from_fn(|| self.blockers.pop_first())
            .find(|&(_, place, _)| self.passed.insert(place))?;
        self.is_cut_short |= self.passed.len() > MAX_VISITS;
        (!self.is_cut_short).then_some((place, f64::from_bits(bits)))
    }

    /// Returns the cheapest entry of each event that may be worth a visit, by id.
    pub fn candidates(&self, view: &EventView, has_valuer: bool) -> BTreeMap<u32, Entry> {
        let mut cheapest = BTreeMap::<u32, Entry>::new();
        for entry in self.found.values().filter(|entry| entry.is_visit_cell) {
            let event = view.list.listed(entry.id, entry.index).1;
            if event.is_open_to(view.player)
                && (has_valuer || event.value > 0.0 || self.blocking_ids.contains(&entry.id))
                && cheapest.get(&entry.id).is_none_or(|known| entry.cost < known.cost)
            {
                cheapest.insert(entry.id, *entry);
            }
        }
        cheapest
    }

    /// Returns the ids of the candidates with the most value for their distance. Choosing an event
    /// also chooses the blocking events on the path to it in `field`.
    fn most_promising(
        &self,
        view: &EventView,
        candidates: &BTreeMap<u32, Entry>,
        field: &Field,
        mut valuer: Option<Valuer>,
    ) -> Result<BTreeSet<u32>> {
        let mut ranked = Vec::new();
        for entry in candidates.values() {
            let value = match &mut valuer {
                Some(valuer) => super::check_value(valuer(entry.id.into(), &[])?)?,
                None => view.list.listed(entry.id, entry.index).1.value,
            };
            ranked.push(((value.max(0.0) + 1e-9) / (1.0 + entry.cost), entry));
        }
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));

        let (graph, mut chosen) = (&view.distances.graph, BTreeSet::new());
        let blocker_at: BTreeMap<_, _> =
            self.blockers.iter().map(|&(_, place, id)| (place, id)).collect();
        for &(_, entry) in ranked.iter().take(2 * MAX_VISITS) {
            let mut needed = BTreeSet::from([entry.id]);
            if !blocker_at.is_empty() && chosen.len() < MAX_VISITS {
                let path = field.path(graph.place(entry.place))?;
                needed.extend(
                    path.places().filter_map(|place| blocker_at.get(&graph.locate(place)?)),
                );
            }
            needed.retain(|id| candidates.contains_key(id) && !chosen.contains(id));
            if chosen.len() + needed.len() <= MAX_VISITS {
                chosen.extend(needed);
            }
        }
        Ok(chosen)
    }

    /// Chooses the visits and their stops. Second visits come last. If there are many candidates,
    /// `field` is the flood that found them.
    pub fn choose(
        &mut self,
        view: &EventView,
        field: Option<&Field>,
        valuer: Option<Valuer>,
    ) -> Result<(Vec<Visit>, Vec<RouteStop>)> {
        let (event, has_valuer) = (|id: u32| view.list.listed(id, id - 1).1, valuer.is_some());
        let cheapest = self.candidates(view, has_valuer);
        let chosen = match field.filter(|_| cheapest.len() > MAX_VISITS) {
            Some(field) => self.most_promising(view, &cheapest, field, valuer)?,
            None => cheapest.keys().copied().collect(),
        };
        let first_visit = |&id| Visit { id, value: event(id).value, after: None };
        let mut visits: Vec<_> = chosen.iter().map(first_visit).collect();
        for (first, &id) in chosen.iter().enumerate() {
            if has_valuer && event(id).is_repeatable && visits.len() < MAX_VISITS {
                visits.push(Visit { id, value: 0.0, after: Some(first) });
            }
        }

        let mut required = BTreeMap::<LocalPlace, Option<u128>>::new();
        for entry in self.found.values().filter(|entry| entry.is_blocker) {
            let requires = required.entry(entry.place).or_insert(Some(0));
            let number = visits.iter().position(|visit| visit.id == entry.id);
            *requires = requires.zip(number).map(|(others, number)| others | 1 << number);
        }
        let stop = |entry: &Entry, visit| RouteStop {
            place: entry.place,
            visit,
            requires: required.get(&entry.place).copied().unwrap_or(Some(0)),
            cost: entry.cost,
        };
        let entries = |id: u32| {
            self.found
                .range((id, LocalPlace::default())..(id + 1, LocalPlace::default()))
                .map(|(_, entry)| entry)
        };
        let has_room = visits.len() <= Route::MAX_EXACT_VISITS
            && visits.iter().map(|visit| 2 * entries(visit.id).count()).sum::<usize>() <= MAX_STOPS;
        let base = AgentGraph::new(&view.distances.base, &view.distances.agent.rules);
        let mut stops = Vec::new();
        for (number, visit) in visits.iter().enumerate() {
            let visit_cells = entries(visit.id).filter(|entry| {
                entry.is_visit_cell && (has_room || entry.place == cheapest[&visit.id].place)
            });
            stops.extend(visit_cells.map(|entry| stop(entry, Some(number))));
            let mut blockers: Vec<_> = entries(visit.id)
                .filter(|entry| entry.is_blocker && visit.after.is_none())
                .collect();
            blockers.sort_by(|a, b| a.cost.total_cmp(&b.cost));
            for blocker in blockers.into_iter().take(if has_room { usize::MAX } else { 1 }) {
                stops
                    .extend((!base.cell_cost(blocker.place)?.is_stop).then(|| stop(blocker, None)));
            }
        }
        self.is_cut_short |= !has_room;
        Ok((visits, stops))
    }
}
