//! The corners that stick out, and the arcs between those that see each other.
//!
//! A shortest path only ever grazes a corner, so an arc is kept only if it is tangent at both ends.
//! A node's arcs are found when first needed.

use std::sync::OnceLock;

use super::bins::Bins;
use super::obstacles::{Obstacles, Room};
use super::point::{Point, side};
use super::ring::edges;
use super::shadows::{Horizon, look};
use super::table::Table;
use crate::Result;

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

    /// Whether those walls are on the left of one who comes along such a line.
    #[inline]
    pub fn is_on_left(&self, from: Point) -> bool {
        side(from, self.at, self.rays[0]) + side(from, self.at, self.rays[1]) > 0
    }
}

#[derive(Clone, Copy)]
pub(super) struct Arc {
    pub to: u32,
    /// Whether it comes to that node with the walls on its left.
    pub is_left: bool,
    pub end: [f32; 2],
    pub length: f64,
}

/// What a node sees.
pub(super) struct Outlook {
    pub horizon: Horizon,
    bins: Box<[u32]>,
    /// First those that leave with the walls on their right.
    pub arcs: Box<[Arc]>,
    right_count: usize,
}

impl Outlook {
    /// A shortest path keeps a corner on the same hand as it rounds it.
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
    outlooks: Vec<OnceLock<Box<Outlook>>>,
    /// For each bin, the nodes that may see into it.
    pub watchers: OnceLock<Bins<u32>>,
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
        // Nodes that are near each other are then near in memory too.
        let square = |corner: &Point| {
            [(1, corner.y), (0, corner.x)].map(|(axis, at)| obstacles.frame.line(axis, at) / 8)
        };
        corners.sort_by_cached_key(square);
        let node = |at| {
            if let Room::Corner(rays) = obstacles.room(at) { Some(Node { at, rays }) } else { None }
        };
        let (nodes, frame): (Vec<_>, _) =
            (corners.into_iter().filter_map(node).collect(), obstacles.frame);
        let bins = Bins::new(frame.counts[0] * frame.counts[1], |put| {
            (0..).zip(&nodes).for_each(|(index, node)| put(frame.bin_of(node.at), index))
        })?;
        Ok(Self {
            outlooks: nodes.iter().map(|_| OnceLock::new()).collect(),
            watchers: OnceLock::new(),
            obstacles,
            nodes,
            bins,
            table: OnceLock::new(),
        })
    }

    /// Gives each node that a point may see along a tangent, and few others.
    #[inline]
    pub fn near(&self, eye: Point, visit: impl FnMut(u32)) {
        match self.watchers.get() {
            Some(watchers) => {
                let watchers = watchers.get(self.obstacles.frame.bin_of(eye)).iter().copied();
                watchers.filter(|&node| self.outlook(node).horizon.may_see(eye)).for_each(visit);
            }
            None => {
                let mut bins = Vec::new();
                let horizon = look(&self.obstacles, eye, None, &mut bins);
                self.lit(&horizon, &bins).for_each(visit);
            }
        }
    }

    fn lit(&self, horizon: &Horizon, bins: &[u32]) -> impl Iterator<Item = u32> {
        let nodes = bins.iter().flat_map(|&bin| self.bins.get(bin as usize)).copied();
        nodes.filter(|&node| horizon.may_see(self.nodes[node as usize].at))
    }

    #[inline]
    pub fn outlook(&self, node: u32) -> &Outlook {
        self.outlooks[node as usize].get_or_init(|| self.look_out(node).into())
    }

    fn look_out(&self, index: u32) -> Outlook {
        let (node, mut bins) = (&self.nodes[index as usize], Vec::with_capacity(64));
        let horizon = look(&self.obstacles, node.at, Some(node), &mut bins);
        let arc = |to: u32| {
            let (known, other) = (self.outlooks[to as usize].get(), &self.nodes[to as usize]);
            // The test is exact, so the way back gives the same answer, if that has been found.
            let is_clear = || match known {
                Some(known) => known.arcs.iter().any(|arc| arc.to == index),
                None => self.obstacles.is_clear(node.at, other.at),
            };
            (other.is_tangent(node.at) && node.is_tangent(other.at) && is_clear()).then(|| Arc {
                to,
                end: other.at.narrow(),
                is_left: other.is_on_left(node.at),
                length: node.at.distance(other.at),
            })
        };
        let (mut arcs, left): (Vec<_>, Vec<_>) = self
            .lit(&horizon, &bins)
            .filter_map(arc)
            .partition(|arc| node.is_on_left(self.nodes[arc.to as usize].at));
        let right_count = arcs.len();
        arcs.extend(left);
        Outlook { horizon, bins: bins.into(), arcs: arcs.into(), right_count }
    }

    pub fn find_watchers(&self) -> Result<Bins<u32>> {
        let [columns, rows] = self.obstacles.frame.counts;
        Bins::new(columns * rows, |put| {
            for node in 0..self.nodes.len() as u32 {
                self.outlook(node).bins.iter().for_each(|&bin| put(bin as usize, node));
            }
        })
    }

    pub fn bytes(&self) -> usize {
        let outlooks = self.outlooks.iter().filter_map(OnceLock::get);
        let outlooks: usize = outlooks
            .map(|own| size_of::<Outlook>() + size_of_val(&*own.arcs) + size_of_val(&*own.bins))
            .sum();
        let nodes =
            size_of_val(&self.nodes[..]) + size_of_val(&self.outlooks[..]) + self.bins.bytes();
        let baked =
            self.watchers.get().map_or(0, Bins::bytes) + self.table.get().map_or(0, Table::bytes);
        self.obstacles.bytes() + nodes + outlooks + baked
    }
}
