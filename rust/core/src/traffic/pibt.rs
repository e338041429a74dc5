//! Priority inheritance with backtracking (PIBT), which chooses one step for every unit.
//!
//! Units choose in order of priority. A unit that wants an occupied cell pushes the unit there to
//! choose next, and takes its second choice if that unit has nowhere to go. The idea is from Okumura
//! et al., "Priority Inheritance with Backtracking for Iterative Multi-agent Path Finding".

use smallvec::SmallVec;

use super::board::Board;
use super::moves::Exit;
use super::nodes::{NOWHERE, Node};
use super::swap;
use super::table::UNKNOWN;

pub(super) type Exits = SmallVec<[Exit; 8]>;

/// What the units can do and where they want to go.
pub(super) trait Preferences {
    /// The moves that the map gives a unit at a node.
    fn exits(&mut self, unit: usize, node: Node) -> &[Exit];

    /// Whether the unit accepts a move that ends on a stop cell or cannot be undone.
    fn accepts(&self, unit: usize, from: Node, exit: Exit) -> bool;

    /// A cost that falls along the unit's way. It may be [`UNKNOWN`] away from the unit.
    fn distance(&self, unit: usize, node: Node) -> u32;

    /// Where the unit wants to end up, or [`NOWHERE`] if any cell will do.
    fn target(&self, unit: usize) -> Node;

    /// The offset of the move that the unit prefers among equally good ones, or 0.
    fn heading(&self, unit: usize) -> i32;

    /// Whether the unit waits for others instead of pushing them.
    fn is_patient(&self, unit: usize) -> bool;

    /// Whether `other`, which stands on `node`, is ahead of the unit in the queue for a target.
    fn queues_behind(&self, unit: usize, other: usize, node: Node) -> bool;

    /// Whether the unit may take a move.
    #[inline]
    fn may_take(&self, unit: usize, from: Node, exit: Exit) -> bool {
        !(exit.ends_on_stop || exit.is_one_way) || self.accepts(unit, from, exit)
    }
}

#[derive(Clone, Copy)]
struct Choice {
    /// Lower is better.
    rank: u64,
    exit: Exit,
}

/// A unit that is choosing.
struct Frame {
    unit: usize,
    /// Where its choices begin, and the next one to try.
    first: usize,
    next: usize,
    /// The unit that should follow it if it takes its first choice.
    partner: Option<usize>,
}

/// Pushes can chain through thousands of units, so the recursion has its own stack.
#[derive(Default)]
pub(super) struct Pibt {
    /// Decides ties. Without a new seed for each step, units could repeat their moves forever.
    pub seed: u64,
    stack: Vec<Frame>,
    choices: Vec<Choice>,
}

/// The move that stays on a cell.
pub(super) const WAIT: Exit =
    Exit { offset: 0, cost: 0, flanks: [0; 2], ends_on_stop: false, is_one_way: false };

/// What a move costs extra for the trouble that it makes, in sixteenths of its own cost: for a cell
/// that is occupied, for one whose unit is coming the other way, and for staying ahead of a pusher.
const OCCUPIED: u32 = 2;
const HEAD_ON: u32 = 10;
const STILL_IN_THE_WAY: u32 = 30;

/// The bit of a rank that marks a move which is worse than waiting.
const WORSE: u64 = 1 << 63;

impl Pibt {
    /// Chooses the next node of an undecided unit and of every unit that it pushes. This fails only
    /// if the unit's own node was claimed beforehand and it cannot leave.
    pub fn choose(
        &mut self,
        board: &mut Board,
        preferences: &mut impl Preferences,
        unit: usize,
    ) -> bool {
        self.begin(board, preferences, unit, None);
        while let Some(frame) = self.stack.last_mut() {
            let unit = frame.unit;
            let Some(&Choice { exit, .. }) = self.choices.get(frame.next) else {
                board.claim(unit, board.at[unit]);
                self.choices.truncate(frame.first);
                self.stack.pop();
                continue;
            };
            frame.next += 1;
            if board.is_free_for(unit, exit) {
                let to = exit.end(board.at[unit]);
                board.claim(unit, to);
                match board.occupant(to).filter(|&other| board.is_undecided(other)) {
                    Some(other) => self.begin(board, preferences, other, Some(unit)),
                    None => {
                        self.pull_partners(board, preferences);
                        return true;
                    }
                }
            }
        }
        false
    }

    /// Ends a chain of pushes that has succeeded.
    fn pull_partners(&mut self, board: &mut Board, preferences: &mut impl Preferences) {
        self.choices.clear();
        while let Some(Frame { unit, first, next, partner }) = self.stack.pop() {
            if let Some(partner) =
                partner.filter(|&own| next == first + 1 && board.is_undecided(own))
                && let (from, to) = (board.at[partner], board.at[unit])
                && let Some(&exit) =
                    preferences.exits(partner, from).iter().find(|by| by.end(from) == to)
                && preferences.may_take(partner, from, exit)
                && board.is_free_for(partner, exit)
            {
                board.claim(partner, to);
            }
        }
    }

    /// Lists a unit's choices from best to worst.
    fn begin(
        &mut self,
        board: &Board,
        preferences: &mut impl Preferences,
        unit: usize,
        pusher: Option<usize>,
    ) {
        let (at, first) = (board.at[unit], self.choices.len());
        let (here, heading) = (preferences.distance(unit, at), preferences.heading(unit));
        let is_patient = pusher.is_none() && preferences.is_patient(unit);
        let first_pusher = self.stack.first().map_or(unit, |frame| frame.unit);
        let mut dice = super::mix(self.seed ^ (unit as u64) << 32);
        let mut wanted = (u64::MAX, NOWHERE);
        for &exit in &Exits::from_slice(preferences.exits(unit, at)) {
            let to = exit.end(at);
            let (distance, occupant) = (preferences.distance(unit, to), board.occupant(to));
            let is_left_alone =
                |other| is_patient || preferences.queues_behind(first_pusher, other, to);
            if !preferences.may_take(unit, at, exit) || occupant.is_some_and(is_left_alone) {
                continue;
            }
            dice = dice.rotate_left(7);
            let tie = if exit.offset == heading { 0 } else { dice & 0x7f | 0x80 };
            let cost = u64::from(distance) + u64::from(exit.cost);
            if distance < here {
                wanted = wanted.min((cost << 8 | tie, to));
            }
            let mut trouble = 0;
            if let Some(other) = occupant {
                let is_head_on = distance < here
                    && board.is_undecided(other)
                    && is_closer(preferences, other, to, at);
                trouble += if is_head_on { HEAD_ON } else { OCCUPIED };
            }
            if pusher.is_some_and(|pusher| is_closer(preferences, pusher, at, to)) {
                trouble += STILL_IN_THE_WAY;
            }
            let cost = cost + u64::from(exit.cost * trouble / 16);
            let class = if distance < here || pusher.is_some() { 0 } else { WORSE };
            self.choices.push(Choice { rank: class | cost << 8 | tie, exit });
        }
        if pusher.is_none() {
            self.choices.push(Choice { rank: WORSE - 1, exit: WAIT });
        }
        let choices = &mut self.choices[first..];
        choices.sort_by_key(|choice| choice.rank);
        let partner = match wanted {
            (_, wanted) if wanted == NOWHERE || is_patient => None,
            (_, wanted) => swap::partner(board, preferences, unit, wanted),
        };
        if partner.is_some() {
            choices.reverse();
            // The trouble of a move must not bring the way into the corridor to the front.
            choices.sort_by_key(|choice| choice.exit.end(at) == wanted.1);
        }
        self.stack.push(Frame { unit, first, next: first, partner });
    }
}

/// Whether a move from one node to another is known to bring a unit closer to its target.
#[inline]
pub(super) fn is_closer(preferences: &impl Preferences, unit: usize, from: Node, to: Node) -> bool {
    let before = preferences.distance(unit, from);
    before != UNKNOWN && preferences.distance(unit, to) < before
}
