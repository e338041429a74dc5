//! Where the units stand and where they will step. Only this module knows what a collision is.

use super::moves::Exit;
use super::nodes::{NOWHERE, Node};

#[derive(Default)]
pub(super) struct Board {
    /// The node of each unit, or [`NOWHERE`].
    pub at: Vec<Node>,
    /// The node that each unit has chosen for this step, or [`NOWHERE`].
    pub next: Vec<Node>,
    /// For each node, the number of its unit plus 1 in the low bits, and the flag [`CLAIMED`].
    cells: Vec<u32>,
}

const CLAIMED: u32 = 1 << 31;

impl Board {
    /// A board without units. `cells` holds a zero for each node.
    pub fn new(cells: Vec<u32>) -> Self {
        Self { cells, ..Self::default() }
    }

    pub fn bytes(&self) -> usize {
        size_of::<u32>() * (self.at.len() + self.next.len() + self.cells.len())
    }

    #[inline]
    pub fn occupant(&self, node: Node) -> Option<usize> {
        ((self.cells[node as usize] & !CLAIMED) as usize).checked_sub(1)
    }

    /// Puts a unit on a node that is empty or that is being left, or takes it off the board.
    #[inline]
    pub fn put(&mut self, unit: usize, node: Node) {
        if unit >= self.at.len() {
            self.at.resize(unit + 1, NOWHERE);
            self.next.resize(unit + 1, NOWHERE);
        }
        let old = std::mem::replace(&mut self.at[unit], node);
        if old != NOWHERE && self.occupant(old) == Some(unit) {
            self.cells[old as usize] = 0;
        }
        if node != NOWHERE {
            self.cells[node as usize] = unit as u32 + 1;
        }
    }

    #[inline]
    pub fn is_undecided(&self, unit: usize) -> bool {
        self.next[unit] == NOWHERE
    }

    /// Whether a unit can take a move without sharing a cell, swapping or crossing another's step.
    #[inline]
    pub fn is_free_for(&self, unit: usize, exit: Exit) -> bool {
        let at = self.at[unit];
        let goes = |from, to| self.occupant(from).is_some_and(|other| self.next[other] == to);
        let [one, other] = exit.flanks.map(|flank| at.wrapping_add_signed(flank));
        self.cells[exit.end(at) as usize] & CLAIMED == 0
            && !goes(exit.end(at), at)
            && (one == other || !(goes(one, other) || goes(other, one)))
    }

    #[inline]
    pub fn claim(&mut self, unit: usize, node: Node) {
        self.next[unit] = node;
        self.set_claimed(node, true);
    }

    /// No unit can choose a node while it is claimed.
    #[inline]
    pub fn set_claimed(&mut self, node: Node, is_claimed: bool) {
        let cell = &mut self.cells[node as usize];
        *cell = if is_claimed { *cell | CLAIMED } else { *cell & !CLAIMED };
    }

    /// Withdraws a unit's choice, and returns the node that it had chosen or [`NOWHERE`].
    #[inline]
    pub fn withdraw(&mut self, unit: usize) -> Node {
        let node = std::mem::replace(&mut self.next[unit], NOWHERE);
        if node != NOWHERE {
            self.set_claimed(node, false);
        }
        node
    }
}
