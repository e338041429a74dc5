//! The extra costs that steer routes away from other units.
//!
//! Units that meet in a corridor lose far more time than a detour takes. Each unit therefore counts
//! itself in the corridors ahead of it, and a step against such routes costs more. Parallel aisles
//! then become one-way streets by themselves. The idea of a cost for contraflow is from Chen et al.,
//! "Traffic Flow Optimisation for Lifelong Multi-Agent Path Finding".

use super::board::Board;
use super::moves::{Moves, STEP};
use super::nodes::Node;
use super::unit::Role;

/// The extra cost of a cell that holds a unit at rest.
const PARKED_COST: u32 = 6 * STEP;
/// The extra cost of a corridor cell, for each route that passes it the other way.
const CONTRAFLOW_COST: u32 = STEP / 4;

/// The routes that pass each corridor cell, by the direction in which they leave it.
#[derive(Default)]
pub(super) struct Flows {
    /// A byte for each of four directions. A count that overflows only misjudges one cell.
    counts: Vec<u32>,
    /// For each unit, the nodes where it is counted and what it has added there. The nearest is last.
    shares: Vec<Vec<(Node, u32)>>,
}

/// Where the count for a direction lies among the bits of a node's counts.
#[inline]
fn shift_of(offset: i32) -> u32 {
    16 * u32::from(offset < 0) + 8 * u32::from(offset.unsigned_abs() == 1)
}

impl Flows {
    /// `counts` holds a zero for each node.
    pub fn new(counts: Vec<u32>) -> Self {
        Self { counts, shares: Vec::new() }
    }

    pub fn bytes(&self) -> usize {
        let shares = self.shares.iter().map(|own| own.capacity() * size_of::<(Node, u32)>());
        size_of_val(&self.counts[..]) + size_of_val(&self.shares[..]) + shares.sum::<usize>()
    }

    /// Counts a unit in the corridors of a path, which starts with its last node.
    pub fn add(&mut self, unit: usize, path: &[Node], moves: &mut Moves) {
        for step in path.windows(2).filter(|step| moves.is_corridor(step[1])) {
            let (node, share) = (step[1], 1 << shift_of(step[0].wrapping_sub(step[1]) as i32));
            self.counts[node as usize] = self.counts[node as usize].wrapping_add(share);
            if unit >= self.shares.len() {
                self.shares.resize(unit + 1, Vec::new());
            }
            self.shares[unit].push((node, share));
        }
    }

    /// Stops counting a unit on a node that it has left, if that was the nearest of its nodes.
    #[inline]
    pub fn leave(&mut self, unit: usize, node: Node) {
        if let Some(shares) = self.shares.get_mut(unit)
            && let Some((_, share)) = shares.pop_if(|&mut (nearest, _)| nearest == node)
        {
            self.counts[node as usize] = self.counts[node as usize].wrapping_sub(share);
        }
    }

    #[inline]
    pub fn remove(&mut self, unit: usize) {
        for (node, share) in self.shares.get_mut(unit).into_iter().flat_map(|own| own.drain(..)) {
            self.counts[node as usize] = self.counts[node as usize].wrapping_sub(share);
        }
    }
}

/// What the other units cost one unit.
#[derive(Clone, Copy)]
pub(super) struct Congestion<'a> {
    pub unit: usize,
    pub board: &'a Board,
    pub roles: &'a [Role],
    pub flows: &'a Flows,
}

impl Congestion<'_> {
    /// The extra cost of passing through a node.
    #[inline]
    pub fn parked_cost(self, node: Node) -> u32 {
        let is_parked = |other| other != self.unit && self.roles[other] == Role::Parked;
        if self.board.occupant(node).is_some_and(is_parked) { PARKED_COST } else { 0 }
    }

    /// The extra cost of entering a corridor cell from the cell at an offset from it.
    #[inline]
    pub fn contraflow_cost(self, node: Node, offset: i32) -> u32 {
        (self.flows.counts[node as usize] >> shift_of(offset) & 0xff) * CONTRAFLOW_COST
    }
}
