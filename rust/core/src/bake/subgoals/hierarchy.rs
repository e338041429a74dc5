//! The subgoal graph as a contraction hierarchy, with landmarks for its uncontracted core.

use std::sync::OnceLock;

use super::Table;
use super::contract::{Contraction, Shortcut};
use super::find::Subgoals;
use super::rows::RowCache;
use super::units::MIN_STRAIGHT;
use crate::Result;
use crate::bake::landmarks::LandmarkGraph;
use crate::base::memory;
use crate::geometry::LocalCell;
use crate::movement::GridGraph;
use crate::runtime::Progress;

#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub to: u32,
    pub length: u32,
}

/// Nodes are numbered in the order of their contraction, with the core last. A contracted node
/// lists only its edges to later nodes.
pub(crate) struct ContractionHierarchy {
    /// The index of each node's first edge, followed by the total number of edges.
    pub starts: Vec<u32>,
    pub edges: Vec<Edge>,
    /// For each shortcut, the node that it bypasses. Other edges have `DIRECT`.
    pub vias: Vec<u32>,
    pub first_in_core: usize,
}

pub(crate) struct SubgoalGraph {
    pub subgoals: Subgoals,
    /// The node of each subgoal.
    pub nodes: Vec<u32>,
    pub cells: Vec<LocalCell>,
    pub hierarchy: ContractionHierarchy,
    pub landmarks: Table,
    /// The landmarks of every subgoal, for searches that cannot use the hierarchy.
    pub(super) all_landmarks: OnceLock<Table>,
    pub(super) cache: RowCache,
}

impl SubgoalGraph {
    pub(super) fn build(
        subgoals: Subgoals,
        lists: Vec<Vec<Shortcut>>,
        progress: &mut Progress,
    ) -> Result<Self> {
        progress.begin_stage(0.15..0.8);
        let (nodes, hierarchy) = Contraction::new(lists)?.run(progress)?;
        let mut cells = memory::zeroed(nodes.len())?;
        for (cell, &node) in subgoals.cells().zip(&nodes) {
            cells[node as usize] = cell;
        }
        progress.begin_stage(0.8..1.0);
        let landmarks = Table::build(&hierarchy, progress)?;
        Ok(Self {
            subgoals,
            nodes,
            cells,
            hierarchy,
            landmarks,
            all_landmarks: OnceLock::new(),
            cache: RowCache::default(),
        })
    }

    /// The cells as they were baked.
    pub fn grid_graph(&self) -> GridGraph<'_> {
        self.subgoals.grid_graph()
    }

    pub fn bytes(&self) -> usize {
        let ContractionHierarchy { starts, edges, vias, .. } = &self.hierarchy;
        4 * (self.nodes.len() + starts.len() + vias.len())
            + 8 * (self.cells.len() + edges.len())
            + self.subgoals.bytes()
            + self.landmarks.bytes()
    }
}

impl ContractionHierarchy {
    #[inline(always)]
    pub fn range(&self, node: usize) -> std::ops::Range<usize> {
        self.starts[node] as usize..self.starts[node + 1] as usize
    }

    #[inline(always)]
    pub fn edges(&self, node: usize) -> &[Edge] {
        &self.edges[self.range(node)]
    }
}

/// Landmarks cover only the core of the hierarchy.
impl LandmarkGraph for ContractionHierarchy {
    fn node_count(&self) -> usize {
        self.starts.len() - 1 - self.first_in_core
    }

    #[inline(always)]
    fn each_edge(&self, node: usize, mut visit: impl FnMut(usize, f64)) {
        for edge in self.edges(self.first_in_core + node) {
            visit(edge.to as usize - self.first_in_core, edge.length.into());
        }
    }

    fn scales(&self) -> (f64, f64) {
        (MIN_STRAIGHT.into(), MIN_STRAIGHT.into())
    }
}
