//! The reduced visibility graph: the convex corners, and arcs between those that see each other.
//!
//! A shortest path only touches a corner from the outside, so an arc is kept only if it is tangent
//! at both ends. The arcs of a node are found when they are first needed.

use std::sync::OnceLock;

use super::bins::Bins;
use super::obstacles::{FreeSpace, Obstacles};
use super::point::{Point, side};
use super::ring::edges;
use super::shadows::{Horizon, look};
use super::table::Table;
use crate::Result;

pub(super) struct Node {
    pub at: Point,
    /// The edges that meet here, as in [`FreeSpace::Corner`].
    pub rays: [Point; 2],
}

impl Node {
    /// Whether the line from a point through this corner leaves its walls on one side.
    #[inline(always)]
    pub fn is_tangent(&self, from: Point) -> bool {
        side(from, self.at, self.rays[0]) * side(from, self.at, self.rays[1]) >= 0
    }

    /// Whether the corner's walls are on the left of a tangent that arrives from `from`.
    #[inline]
    pub fn is_on_left(&self, from: Point) -> bool {
        side(from, self.at, self.rays[0]) + side(from, self.at, self.rays[1]) > 0
    }
}

#[derive(Clone, Copy)]
pub(super) struct Arc {
    pub to: u32,
    /// Whether the arc arrives with the walls on its left.
    pub is_left: bool,
    pub end: [f32; 2],
    pub length: f64,
}

/// What a node sees.
pub(super) struct Visibility {
    pub horizon: Horizon,
    bins: Box<[u32]>,
    /// The arcs that leave with the walls on their right come first.
    pub arcs: Box<[Arc]>,
    right_count: usize,
}

impl Visibility {
    /// The arcs that continue a path. A shortest path keeps a corner on one side as it turns.
    #[inline]
    pub fn onward(&self, is_left: bool) -> &[Arc] {
        let (right, left) = self.arcs.split_at(self.right_count);
        if is_left { left } else { right }
    }
}

pub(super) struct Graph {
    pub obstacles: Obstacles,
    pub nodes: Vec<Node>,
    bins: Bins<u32>,
    visibilities: Vec<OnceLock<Box<Visibility>>>,
    /// For each bin, the nodes that may see into it.
    pub visible_from: OnceLock<Bins<u32>>,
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
        // Nodes that are near each other are stored near each other.
        let square = |corner: &Point| {
            [(1, corner.y), (0, corner.x)].map(|(axis, at)| obstacles.grid.line(axis, at) / 8)
        };
        corners.sort_by_cached_key(square);
        let node = |at| {
            if let FreeSpace::Corner(rays) = obstacles.free_space(at) {
                Some(Node { at, rays })
            } else {
                None
            }
        };
        let (nodes, grid): (Vec<_>, _) =
            (corners.into_iter().filter_map(node).collect(), obstacles.grid);
        let bins = Bins::new(grid.counts[0] * grid.counts[1], |put| {
            (0..).zip(&nodes).for_each(|(index, node)| put(grid.bin_of(node.at), index))
        })?;
        Ok(Self {
            visibilities: nodes.iter().map(|_| OnceLock::new()).collect(),
            visible_from: OnceLock::new(),
            obstacles,
            nodes,
            bins,
            table: OnceLock::new(),
        })
    }

    /// Visits every node that `eye` sees along a tangent, and a few that it does not see.
    #[inline]
    pub fn near(&self, eye: Point, visit: impl FnMut(u32)) {
        match self.visible_from.get() {
            Some(visible_from) => {
                let visible_from =
                    visible_from.get(self.obstacles.grid.bin_of(eye)).iter().copied();
                visible_from
                    .filter(|&node| self.visibility(node).horizon.may_see(eye))
                    .for_each(visit);
            }
            None => {
                let mut bins = Vec::new();
                let horizon = look(&self.obstacles, eye, None, &mut bins);
                self.candidates(&horizon, &bins).for_each(visit);
            }
        }
    }

    fn candidates(&self, horizon: &Horizon, bins: &[u32]) -> impl Iterator<Item = u32> {
        let nodes = bins.iter().flat_map(|&bin| self.bins.get(bin as usize)).copied();
        nodes.filter(|&node| horizon.may_see(self.nodes[node as usize].at))
    }

    #[inline]
    pub fn visibility(&self, node: u32) -> &Visibility {
        self.visibilities[node as usize].get_or_init(|| self.find_visibility(node).into())
    }

    fn find_visibility(&self, index: u32) -> Visibility {
        let (node, mut bins) = (&self.nodes[index as usize], Vec::with_capacity(64));
        let horizon = look(&self.obstacles, node.at, Some(node), &mut bins);
        let arc = |to: u32| {
            let (known, other) = (self.visibilities[to as usize].get(), &self.nodes[to as usize]);
            // The test is exact, so the way back gives the same answer, if that has been found.
            let is_clear = || match known {
                Some(known) => known.arcs.iter().any(|arc| arc.to == index),
                None => self.obstacles.is_clear(node.at, other.at),
            };
            (other.is_tangent(node.at) && node.is_tangent(other.at) && is_clear()).then(|| Arc {
                to,
                end: other.at.to_f32(),
                is_left: other.is_on_left(node.at),
                length: node.at.distance(other.at),
            })
        };
        let (mut arcs, left): (Vec<_>, Vec<_>) = self
            .candidates(&horizon, &bins)
            .filter_map(arc)
            .partition(|arc| node.is_on_left(self.nodes[arc.to as usize].at));
        let right_count = arcs.len();
        arcs.extend(left);
        Visibility { horizon, bins: bins.into(), arcs: arcs.into(), right_count }
    }

    pub fn find_visible_from(&self) -> Result<Bins<u32>> {
        let [columns, rows] = self.obstacles.grid.counts;
        Bins::new(columns * rows, |put| {
            for node in 0..self.nodes.len() as u32 {
                self.visibility(node).bins.iter().for_each(|&bin| put(bin as usize, node));
            }
        })
    }

    pub fn bytes(&self) -> usize {
        let visibilities = self.visibilities.iter().filter_map(OnceLock::get);
        let visibilities: usize = visibilities
            .map(|own| size_of::<Visibility>() + size_of_val(&*own.arcs) + size_of_val(&*own.bins))
            .sum();
        let nodes =
            size_of_val(&self.nodes[..]) + size_of_val(&self.visibilities[..]) + self.bins.bytes();
        let baked = self.visible_from.get().map_or(0, Bins::bytes)
            + self.table.get().map_or(0, Table::bytes);
        self.obstacles.bytes() + nodes + visibilities + baked
    }
}
