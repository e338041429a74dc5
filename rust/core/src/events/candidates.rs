//! Finds the events within a route's budget, and chooses the stops that the planner may use.

use std::collections::{BTreeMap, BTreeSet};

use super::Route;
use super::list::EventList;
use super::planner::{RouteStop, Valuer, Visit};
use super::table::Entry;
use crate::Result;
use crate::geometry::LocalPlace;
use crate::graph::AgentGraph;

/// The most visits that a route chooses among, and the most blocked cells that are searched past.
const MAX_VISITS: usize = 128;
/// With more stops than this, each event is visited only from its cheapest cell.
const MAX_POSTS: usize = 512;

#[derive(Default)]
pub(super) struct CandidateFinder {
    /// The cheapest entry for each event and cell, with the blocking event that it lies behind.
    found: BTreeMap<(u32, LocalPlace), (Entry, Option<u32>)>,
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
    pub fn record(
        &mut self,
        entries: &[Entry],
        so_far: f64,
        behind: Option<u32>,
        may_pass: impl Fn(&Entry) -> bool,
    ) {
        for entry in entries.iter().map(|entry| Entry { cost: entry.cost + so_far, ..*entry }) {
            let known = self.found.get(&(entry.id, entry.place));
            if known.is_none_or(|(known, _)| entry.cost < known.cost) {
                self.found.insert((entry.id, entry.place), (entry, behind));
                if may_pass(&entry) {
                    self.blockers.insert((entry.cost.to_bits(), entry.place, entry.id));
                    self.blocking_ids.insert(entry.id);
                }
            }
        }
    }

    /// Returns the next blocker to continue from, with its cost and its event.
    pub fn next_blocker(&mut self) -> Option<(LocalPlace, f64, u32)> {
        let (bits, place, id) = std::iter::from_fn(|| self.blockers.pop_first())
            .find(|&(_, place, _)| self.passed.insert(place))?;
        self.is_cut_short |= self.passed.len() > MAX_VISITS;
        (!self.is_cut_short).then_some((place, f64::from_bits(bits), id))
    }

    /// Chooses the visits and their stops. Second visits come last. `base` is the graph without the
    /// events' stop cells.
    pub fn choose(
        &mut self,
        list: &EventList,
        base: &AgentGraph,
        player: u8,
        mut valuer: Option<Valuer>,
    ) -> Result<(Vec<Visit>, Vec<RouteStop>)> {
        let event = |id: u32| list.listed(id, id - 1).1;
        let mut cheapest = BTreeMap::<u32, (Entry, Option<u32>)>::new();
        let is_open = |entry: &Entry| entry.is_visit_cell && event(entry.id).is_open_to(player);
        for &(entry, behind) in self.found.values().filter(|(entry, _)| is_open(entry)) {
            let known = cheapest.entry(entry.id).or_insert((entry, behind));
            *known = if entry.cost < known.0.cost { (entry, behind) } else { *known };
        }
        let has_valuer = valuer.is_some();
        let is_candidate =
            |id: u32| has_valuer || event(id).value > 0.0 || self.blocking_ids.contains(&id);
        let mut ranked = Vec::new();
        for (&id, (entry, _)) in cheapest.iter().filter(|&(&id, _)| is_candidate(id)) {
            let value = match valuer.as_mut().filter(|_| cheapest.len() > MAX_VISITS) {
                Some(valuer) => super::check_value(valuer(id.into(), &[])?)?,
                None => event(id).value,
            };
            ranked.push(((value.max(0.0) + 1e-9) / (1.0 + entry.cost), id));
        }
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));

        // Choosing an event also chooses the blocking events on the way to it.
        let mut chosen = BTreeSet::new();
        for &(_, id) in &ranked {
            let chain = std::iter::successors(Some(id), |id| cheapest.get(id)?.1)
                .take_while(|id| !chosen.contains(id));
            let chain: BTreeSet<u32> =
                chain.take(MAX_VISITS + 1).filter(|id| cheapest.contains_key(id)).collect();
            if chosen.len() + chain.len() <= MAX_VISITS {
                chosen.extend(chain);
            }
        }
        let first_visit = |&id| Visit { id, value: event(id).value, after: None };
        let mut visits: Vec<_> = chosen.iter().map(first_visit).collect();
        for (first, &id) in chosen.iter().enumerate() {
            if has_valuer && event(id).is_repeatable && visits.len() < MAX_VISITS {
                visits.push(Visit { id, value: 0.0, after: Some(first) });
            }
        }

        let mut required = BTreeMap::<LocalPlace, Option<u128>>::new();
        for (entry, _) in self.found.values().filter(|(entry, _)| entry.is_blocker) {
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
                .map(|(_, (entry, _))| entry)
        };
        let has_room = visits.len() <= Route::MAX_EXACT_VISITS
            && visits.iter().map(|visit| 2 * entries(visit.id).count()).sum::<usize>() <= MAX_POSTS;
        let mut stops = Vec::new();
        for (number, visit) in visits.iter().enumerate() {
            let visit_cells = entries(visit.id).filter(|entry| {
                entry.is_visit_cell && (has_room || entry.place == cheapest[&visit.id].0.place)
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
