//! Finds the events within a route's budget, and picks the posts that it may stop at.

use std::collections::{BTreeMap, BTreeSet};

use super::Route;
use super::list::List;
use super::plan::{Post, Valuer, Visit};
use super::table::Entry;
use crate::Result;
use crate::geometry::LocalPlace;
use crate::graph::AgentGraph;

/// The most visits that a route chooses among, and the most cells of blocking events looked past.
const MOST_VISITS: usize = 128;
/// Past this many posts, each visit is made from its cheapest cell only.
const MOST_POSTS: usize = 512;

#[derive(Default)]
pub(super) struct Scout {
    /// The cheapest entry for each event and cell, with the blocking event that it lies behind.
    found: BTreeMap<(u32, LocalPlace), (Entry, Option<u32>)>,
    /// The gates to look past, by the bits of their cost.
    gates: BTreeSet<(u64, LocalPlace, u32)>,
    passed: BTreeSet<LocalPlace>,
    /// The events that have a gate.
    openers: BTreeSet<u32>,
    /// Whether a limit has left anything out.
    pub is_cut_short: bool,
}

impl Scout {
    /// Takes in the entries from the start, or from a gate at some cost. A gate is any stop cell that
    /// a route may go on from, once it has visited the event there.
    pub fn note(
        &mut self,
        entries: &[Entry],
        so_far: f64,
        behind: Option<u32>,
        may_pass: impl Fn(&Entry) -> bool,
    ) {
        for entry in entries.iter().map(|entry| Entry { cost: entry.cost + so_far, ..*entry }) {
            if self
                .found
                .get(&(entry.id, entry.place))
                .is_none_or(|(known, _)| entry.cost < known.cost)
            {
                self.found.insert((entry.id, entry.place), (entry, behind));
                if may_pass(&entry) {
                    self.gates.insert((entry.cost.to_bits(), entry.place, entry.id));
                    self.openers.insert(entry.id);
                }
            }
        }
    }

    /// The next gate to look past, with its cost and its event.
    pub fn next_gate(&mut self) -> Option<(LocalPlace, f64, u32)> {
        let (bits, place, id) = std::iter::from_fn(|| self.gates.pop_first())
            .find(|&(_, place, _)| self.passed.insert(place))?;
        self.is_cut_short |= self.passed.len() > MOST_VISITS;
        (!self.is_cut_short).then_some((place, f64::from_bits(bits), id))
    }

    /// Second visits come last. `bare` has none of the events' stop cells.
    pub fn choose(
        &mut self,
        list: &List,
        bare: &AgentGraph,
        player: u8,
        mut valuer: Option<Valuer>,
    ) -> Result<(Vec<Visit>, Vec<Post>)> {
        let mut cheapest = BTreeMap::<u32, (Entry, Option<u32>)>::new();
        for &(entry, behind) in self
            .found
            .values()
            .filter(|(entry, _)| entry.is_stand && list.listed(entry.id).is_open_to(player))
        {
            let known = cheapest.entry(entry.id).or_insert((entry, behind));
            *known = if entry.cost < known.0.cost { (entry, behind) } else { *known };
        }
        let has_valuer = valuer.is_some();
        let is_worth_a_look =
            |id: u32| has_valuer || list.listed(id).value > 0.0 || self.openers.contains(&id);
        let mut ranked = Vec::new();
        for (&id, (entry, _)) in cheapest.iter().filter(|&(&id, _)| is_worth_a_look(id)) {
            let value = match valuer.as_mut().filter(|_| cheapest.len() > MOST_VISITS) {
                Some(valuer) => super::check_value(valuer(id.into(), &[])?)?,
                None => list.listed(id).value,
            };
            ranked.push(((value.max(0.0) + 1e-9) / (1.0 + entry.cost), id));
        }
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));

        // Each event brings those that it lies behind.
        let mut chosen = BTreeSet::new();
        for &(_, id) in &ranked {
            let chain = std::iter::successors(Some(id), |id| cheapest.get(id)?.1)
                .take_while(|id| !chosen.contains(id));
            let chain: BTreeSet<u32> =
                chain.take(MOST_VISITS + 1).filter(|id| cheapest.contains_key(id)).collect();
            if chosen.len() + chain.len() <= MOST_VISITS {
                chosen.extend(chain);
            }
        }
        let mut visits: Vec<_> = chosen
            .iter()
            .map(|&id| Visit { id, value: list.listed(id).value, after: None })
            .collect();
        let again = chosen
            .iter()
            .enumerate()
            .filter(|&(_, &id)| has_valuer && list.listed(id).is_repeatable);
        visits.extend(
            again
                .map(|(first, &id)| Visit { id, value: 0.0, after: Some(first) })
                .take(MOST_VISITS - chosen.len()),
        );

        let mut held = BTreeMap::<LocalPlace, Option<u128>>::new();
        for (entry, _) in self.found.values().filter(|(entry, _)| entry.is_gate) {
            let (held_by, number) = (
                held.entry(entry.place).or_insert(Some(0)),
                visits.iter().position(|visit| visit.id == entry.id),
            );
            *held_by = held_by.zip(number).map(|(others, number)| others | 1 << number);
        }
        let post = |entry: &Entry, visit| Post {
            place: entry.place,
            visit,
            held_by: held.get(&entry.place).copied().unwrap_or(Some(0)),
            cost: entry.cost,
        };
        let entries = |id: u32| {
            self.found
                .range((id, LocalPlace::default())..(id + 1, LocalPlace::default()))
                .map(|(_, (entry, _))| entry)
        };
        let has_room = visits.len() <= Route::MAX_EXACT_VISITS
            && visits.iter().map(|visit| 2 * entries(visit.id).count()).sum::<usize>()
                <= MOST_POSTS;
        let mut posts = Vec::new();
        for (number, visit) in visits.iter().enumerate() {
            let stands = entries(visit.id).filter(|entry| {
                entry.is_stand && (has_room || entry.place == cheapest[&visit.id].0.place)
            });
            posts.extend(stands.map(|entry| post(entry, Some(number))));
            let mut gates: Vec<_> =
                entries(visit.id).filter(|entry| entry.is_gate && visit.after.is_none()).collect();
            gates.sort_by(|a, b| a.cost.total_cmp(&b.cost));
            for gate in gates.into_iter().take(if has_room { usize::MAX } else { 1 }) {
                posts.extend((!bare.cell_cost(gate.place)?.is_stop).then(|| post(gate, None)));
            }
        }
        self.is_cut_short |= !has_room;
        Ok((visits, posts))
    }
}
