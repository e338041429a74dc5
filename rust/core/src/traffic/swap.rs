//! The swap rule, which lets two units change their order in a corridor.
//!
//! Pushing fails when a unit's target lies in a corridor and the unit ahead of it needs to get back
//! past that target. The unit then backs away and pulls the other one after it, until they reach a
//! junction where they can pass. The idea is from Okumura, "Improving LaCAM for Scalable Eventually
//! Optimal Multi-Agent Pathfinding".

use super::board::Board;
use super::nodes::{NOWHERE, Node};
use super::pibt::{Exits, Preferences, is_closer};

/// The rule looks this many cells along a corridor.
const REACH: usize = 256;

enum Ahead {
    DeadEnd,
    Corridor(Node),
    Junction,
}

/// What a unit finds after it steps from one node to another.
fn ahead(
    board: &Board,
    preferences: &mut impl Preferences,
    unit: usize,
    from: Node,
    to: Node,
) -> Ahead {
    let exits = preferences.exits(unit, to);
    if exits.len() > 4 {
        return Ahead::Junction;
    }
    let mut found = Ahead::DeadEnd;
    for exit in &Exits::from_slice(exits) {
        let next = exit.end(to);
        // A niche is of no use while a unit rests in it.
        let is_full_niche = board.occupant(next).is_some_and(|other| {
            preferences.exits(unit, next).len() == 1 && preferences.target(other) == next
        });
        if next == from || exit.ends_on_stop || is_full_niche {
            continue;
        }
        match found {
            Ahead::DeadEnd => found = Ahead::Corridor(next),
            _ => return Ahead::Junction,
        }
    }
    found
}

/// Whether `front` would be trapped if `back` followed it through the step `[from, to]`.
fn would_trap(
    board: &Board,
    preferences: &mut impl Preferences,
    [back, front]: [usize; 2],
    [mut from, mut to]: [Node; 2],
) -> bool {
    let [back_target, front_target] = [back, front].map(|unit| preferences.target(unit));
    let mut wants_back = front_target == NOWHERE || is_closer(preferences, front, to, from);
    for _ in 0..REACH {
        if from == back_target {
            return wants_back;
        }
        match ahead(board, preferences, back, from, to) {
            Ahead::Junction => return false,
            Ahead::DeadEnd => return wants_back || to == front_target && to != back_target,
            Ahead::Corridor(next) => (from, to) = (to, next),
        }
        wants_back |= from == front_target && from != back_target;
    }
    false
}

/// Whether a unit that backs away through the step `[from, to]` comes to a junction.
fn has_room(
    board: &Board,
    preferences: &mut impl Preferences,
    unit: usize,
    step: [Node; 2],
) -> bool {
    let [mut from, mut to] = step;
    for _ in 0..REACH {
        match ahead(board, preferences, unit, from, to) {
            Ahead::Junction => return true,
            Ahead::Corridor(next) if next != step[0] => (from, to) = (to, next),
            _ => break,
        }
    }
    false
}

/// The unit that `unit` should let past before it steps to `wanted`, if there is one.
pub(super) fn partner(
    board: &Board,
    preferences: &mut impl Preferences,
    unit: usize,
    wanted: Node,
) -> Option<usize> {
    let at = board.at[unit];
    if matches!(ahead(board, preferences, unit, at, wanted), Ahead::Junction) {
        return None;
    }
    let in_front = board.occupant(wanted).filter(|&other| {
        board.is_undecided(other) && would_trap(board, preferences, [unit, other], [at, wanted])
    });
    let partner = in_front.or_else(|| {
        let exits = Exits::from_slice(preferences.exits(unit, at));
        let beside = exits.iter().map(|exit| exit.end(at)).filter(|&node| node != wanted);
        beside.filter_map(|node| board.occupant(node)).find(|&other| {
            is_closer(preferences, other, at, wanted)
                && would_trap(board, preferences, [other, unit], [at, wanted])
        })
    });
    partner.filter(|_| has_room(board, preferences, unit, [wanted, at]))
}
