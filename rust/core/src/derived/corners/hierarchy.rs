//! A contracted graph of corners, with landmarks for the core that is left.

use super::contract::{Contraction, Shortcut};
use super::sweep::Corners;
use super::{STRAIGHT, Table};
use crate::derived::landmarks::Network;
use crate::derived::progress::Progress;
use crate::geometry::Spot;
use crate::movement::Ground;
use crate::{Result, memory};

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub to: u32,
    pub length: u32,
}

/// Nodes are numbered in the order of their contraction, with the core last. A contracted node
/// lists only its edges to later nodes.
pub(super) struct Hierarchy {
    /// Where each node's edges begin, and then their count.
    pub starts: Vec<u32>,
    pub edges: Vec<Edge>,
    /// For each edge, the node that it is a shortcut past.
    pub vias: Vec<u32>,
    pub first_in_core: usize,
}

pub(crate) struct CornerGraph {
    pub(super) corners: Corners,
    /// The node of each corner.
    pub(super) nodes: Vec<u32>,
    pub(super) spots: Vec<Spot>,
    pub(super) hierarchy: Hierarchy,
    pub(super) landmarks: Table,
}

impl CornerGraph {
    pub(super) fn build(
        corners: Corners,
        lists: Vec<Vec<Shortcut>>,
        progress: &mut Progress,
    ) -> Result<Self> {
        progress.begin_stage(0.15..0.8);
        let (nodes, hierarchy) = Contraction::new(lists)?.run(progress)?;
        let mut spots = memory::zeroed(nodes.len())?;
        for (spot, &node) in corners.spots().zip(&nodes) {
            spots[node as usize] = spot;
        }
        progress.begin_stage(0.8..1.0);
        let landmarks = Table::build(&hierarchy, progress)?;
        Ok(Self { corners, nodes, spots, hierarchy, landmarks })
    }

    /// The cells as they were baked.
    pub fn ground(&self) -> Ground<'_> {
        self.corners.ground()
    }

    pub fn bytes(&self) -> usize {
        let Hierarchy { starts, edges, vias, .. } = &self.hierarchy;
        4 * (self.nodes.len() + starts.len() + vias.len())
            + 8 * (self.spots.len() + edges.len())
            + self.corners.bytes()
            + self.landmarks.bytes()
    }
}

impl Hierarchy {
    #[inline(always)]
    pub fn range(&self, node: usize) -> std::ops::Range<usize> {
        self.starts[node] as usize..self.starts[node + 1] as usize
    }

    #[inline(always)]
    pub fn edges(&self, node: usize) -> &[Edge] {
        &self.edges[self.range(node)]
    }
}

/// The core alone.
impl Network for Hierarchy {
    fn node_count(&self) -> usize {
        self.starts.len() - 1 - self.first_in_core
    }

    fn has_edges(&self, node: usize) -> bool {
        !self.edges(self.first_in_core + node).is_empty()
    }

    #[inline(always)]
    fn each_edge(&self, node: usize, mut visit: impl FnMut(usize, f64)) {
        for edge in self.edges(self.first_in_core + node) {
            visit(edge.to as usize - self.first_in_core, edge.length.into());
        }
    }

    fn scales(&self) -> (f64, f64) {
        (STRAIGHT.into(), STRAIGHT.into())
    }
}
