//! The corners that stick out, and the arcs between those that see each other.
//!
//! A shortest path only ever grazes a corner, so an arc is kept only if it is tangent at both ends.
//! A node's arcs are found when first needed.

use std::sync::OnceLock;

use super::bins::Bins;
use super::obstacles::{Obstacles, Room};
use super::point::{Point, side};
use super::ring::edges;
use super::shadows;
use super::table::Table;
use crate::Result;

/// Up to this many nodes, trying them all is quicker than casting shadows.
const FEW_NODES: usize = 256;

pub(super) struct Node {
    pub at: Point,
    /// As in [`Room::Corner`].
    pub rays: [Point; 2],
}

impl Node {
    /// Whether the line from a point through this corner leaves its walls on one side.
    #[inline(always)]
    pub fn is_tangent(&self, from: Point) -> bool {
        side(from, self.at, self.rays[0]) * side(from, self.at, self.rays[1]) >= 0
    }
}

#[derive(Clone, Copy)]
pub(super) struct Arc {
    pub to: u32,
    pub length: f64,
}

pub(super) struct Graph {
    pub obstacles: Obstacles,
    pub nodes: Vec<Node>,
    bins: Bins<u32>,
    arcs: Vec<OnceLock<Box<[Arc]>>>,
    pub table: OnceLock<Table>,
}

impl Graph {
    pub fn new(rings: &[Vec<Point>], bounds: [Point; 2]) -> Result<Self> {
        let obstacles = Obstacles::new(rings, bounds)?;
        let convex = rings
            .iter()
            .flat_map(|ring| edges(ring))
            .filter(|edge| side(edge.before, edge.from, edge.to) > 0);
        let mut corners: Vec<_> = convex.map(|edge| edge.from).collect();
        corners.sort_unstable_by(Point::order);
        corners.dedup();
        let node = |at| {
            if let Room::Corner(rays) = obstacles.room(at) { Some(Node { at, rays }) } else { None }
        };
        let (nodes, frame): (Vec<_>, _) =
            (corners.into_iter().filter_map(node).collect(), obstacles.frame);
        let bins = Bins::new(frame.counts[0] * frame.counts[1], |put| {
            (0..).zip(&nodes).for_each(|(index, node)| put(frame.bin_of(node.at), index))
        })?;
        Ok(Self {
            arcs: vec![OnceLock::new(); nodes.len()],
            obstacles,
            nodes,
            bins,
            table: OnceLock::new(),
        })
    }

    /// Adds each node that a point may see, and few others.
    pub fn look(&self, eye: Point, corner: Option<&Node>, found: &mut Vec<u32>) {
        shadows::look(&self.obstacles, &self.nodes, &self.bins, eye, corner, found);
    }

    #[inline]
    pub fn arcs(&self, node: usize) -> &[Arc] {
        self.arcs[node].get_or_init(|| self.find_arcs(node))
    }

    fn find_arcs(&self, index: usize) -> Box<[Arc]> {
        let (node, mut others) = (&self.nodes[index], Vec::with_capacity(FEW_NODES));
        match self.nodes.len() {
            count @ ..=FEW_NODES => {
                others.extend((0..count as u32).filter(|&other| other as usize != index))
            }
            _ => self.look(node.at, Some(node), &mut others),
        }
        others.retain(|&other| {
            let (known, other) = (self.arcs[other as usize].get(), &self.nodes[other as usize]);
            // The test is exact, so the way back gives the same answer, if that has been found.
            let leads_back =
                |arcs: &[Arc]| arcs.binary_search_by_key(&index, |arc| arc.to as usize).is_ok();
            (node.is_tangent(other.at) & other.is_tangent(node.at))
                && known.map_or_else(
                    || self.obstacles.is_clear(node.at, other.at),
                    |arcs| leads_back(arcs),
                )
        });
        others.sort_unstable();
        others
            .into_iter()
            .map(|to| Arc { to, length: node.at.distance(self.nodes[to as usize].at) })
            .collect()
    }

    pub fn bytes(&self) -> usize {
        let arcs: usize =
            self.arcs.iter().filter_map(OnceLock::get).map(|arcs| size_of_val(&arcs[..])).sum();
        let nodes = size_of_val(&self.nodes[..]) + size_of_val(&self.arcs[..]) + self.bins.bytes();
        self.obstacles.bytes() + nodes + arcs + self.table.get().map_or(0, Table::bytes)
    }
}
