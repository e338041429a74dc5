//! Builds a contraction hierarchy. Contracting a node removes it from the graph, and adds the
//! shortcuts that keep all other distances unchanged.
//!
//! Contraction stops when nodes have so many edges that it would cost more than it saves. The nodes
//! that remain are called the core.

use super::hierarchy::{ContractionHierarchy, Edge};
use crate::Result;
use crate::base::memory;
use crate::runtime::Progress;

/// Marks an edge that is not a shortcut.
pub(crate) const DIRECT: u32 = u32::MAX;

/// Each round allows more shortcuts for a node's edges, up to a tenth more than it had.
const ROUNDS: u8 = 40;
/// The time to evaluate a node grows with the cube of its number of edges.
const MAX_EDGES: usize = 40;
/// Searching a core this small is faster than climbing more levels.
const SMALL_CORE: usize = 256;

#[derive(Clone, Copy)]
pub(super) struct Shortcut {
    pub to: u32,
    pub length: u32,
    via: u32,
}

impl Shortcut {
    pub fn plain(to: u32, length: u32) -> Self {
        Self { to, length, via: DIRECT }
    }
}

pub(super) struct Contraction {
    /// The edges of each node. A contracted node keeps the edges that it had at that time.
    lists: Vec<Vec<Shortcut>>,
    order: Vec<u32>,
    /// The lengths of witness paths from the current neighbour, and `u32::MAX` for other nodes.
    detours: Vec<u32>,
    needed: Vec<(u32, Shortcut)>,
}

impl Contraction {
    pub fn new(lists: Vec<Vec<Shortcut>>) -> Result<Self> {
        let detours = memory::collect(lists.iter().map(|_| u32::MAX))?;
        Ok(Self { lists, order: Vec::new(), detours, needed: Vec::new() })
    }

    /// Returns the new number of each node, and the hierarchy, which uses those numbers.
    pub fn run(mut self, progress: &mut Progress) -> Result<(Vec<u32>, ContractionHierarchy)> {
        let count = self.lists.len();
        let mut remaining = memory::collect(0..count as u32)?;
        self.order.try_reserve_exact(count)?;
        // For each node: the last round that contracted a neighbour, and about how many shortcuts
        // it needs.
        let mut states = memory::zeroed::<(u8, u8)>(count)?;
        for round in 1..=ROUNDS {
            let mut kept = 0;
            for index in 0..remaining.len() {
                progress.check()?;
                let node = remaining[index] as usize;
                let edges = self.lists[node].len();
                let allowed = edges * usize::from(round + ROUNDS / 10) / usize::from(ROUNDS);
                // Neighbours are contracted in different rounds, which keeps the hierarchy shallow.
                let is_due = states[node].0 != round && usize::from(states[node].1) <= allowed;
                if is_due && edges <= MAX_EDGES && count - self.order.len() > SMALL_CORE {
                    if self.is_worth_contracting(node, allowed) {
                        for edge in &self.lists[node] {
                            let state = &mut states[edge.to as usize];
                            *state = (round, state.1.saturating_sub(1));
                        }
                        self.contract(node)?;
                        continue;
                    }
                    states[node].1 = self.needed.len() as u8;
                }
                remaining[kept] = node as u32;
                kept += 1;
            }
            remaining.truncate(kept);
            progress.report(round.into(), ROUNDS.into())?;
        }
        let first_in_core = self.order.len();
        self.order.extend(remaining);
        self.renumber(first_in_core)
    }

    /// Lists the shortcuts that contracting the node needs. Returns false if there are too many.
    fn is_worth_contracting(&mut self, node: usize, allowed: usize) -> bool {
        let Self { lists, detours, needed, .. } = self;
        let edges = &lists[node];
        needed.clear();
        for (index, first) in edges.iter().enumerate() {
            // To find witness paths of one or two edges, mark the neighbours of one end and look
            // from the other.
            let near = &lists[first.to as usize];
            near.iter().for_each(|edge| detours[edge.to as usize] = edge.length);
            (detours[node], detours[first.to as usize]) = (u32::MAX, 0);
            let mut fits = true;
            for second in &edges[index + 1..] {
                let length = first.length.saturating_add(second.length);
                let is_as_short = |edge: &Shortcut| {
                    detours[edge.to as usize].saturating_add(edge.length) <= length
                };
                fits &= length < u32::MAX;
                if !lists[second.to as usize].iter().any(is_as_short) {
                    needed.push((first.to, Shortcut { to: second.to, length, via: node as u32 }));
                }
            }
            near.iter().for_each(|edge| detours[edge.to as usize] = u32::MAX);
            detours[first.to as usize] = u32::MAX;
            if !fits || needed.len() > allowed {
                return false;
            }
        }
        true
    }

    fn contract(&mut self, node: usize) -> Result<()> {
        self.order.push(node as u32);
        for index in 0..self.lists[node].len() {
            let neighbour = self.lists[node][index].to as usize;
            self.lists[neighbour].retain(|edge| edge.to as usize != node);
        }
        for &(from, shortcut) in &self.needed {
            for (from, to) in [(from, shortcut.to), (shortcut.to, from)] {
                let list = &mut self.lists[from as usize];
                list.retain(|edge| edge.to != to);
                list.try_reserve(1)?;
                list.push(Shortcut { to, ..shortcut });
            }
        }
        Ok(())
    }

    fn renumber(self, first_in_core: usize) -> Result<(Vec<u32>, ContractionHierarchy)> {
        let mut numbers = self.detours;
        for (number, &node) in (0..).zip(&self.order) {
            numbers[node as usize] = number;
        }
        let total = self.lists.iter().map(Vec::len).sum();
        let (mut starts, mut edges, mut vias) = (vec![0], Vec::new(), Vec::new());
        starts.try_reserve_exact(numbers.len())?;
        edges.try_reserve_exact(total)?;
        vias.try_reserve_exact(total)?;
        for &node in &self.order {
            for edge in &self.lists[node as usize] {
                edges.push(Edge { to: numbers[edge.to as usize], length: edge.length });
                vias.push(numbers.get(edge.via as usize).copied().unwrap_or(DIRECT));
            }
            starts.push(edges.len() as u32);
        }
        Ok((numbers, ContractionHierarchy { starts, edges, vias, first_in_core }))
    }
}
