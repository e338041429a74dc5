//! The reduced visibility graph: the convex corners, and arcs between those that see each other.
//!
//! A shortest path only touches a corner from the outside, so an arc is kept only if it is tangent
//! at both ends. The arcs of a node are stored once that is worth the work: at once if the node sees
//! little, and otherwise when searches have spent as much on the node without them.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::bake::Baked;
use super::bins::Bins;
use super::clusters::{Cluster, clusters};
use super::obstacles::{FreeSpace, Obstacles};
use super::point::{Point, side};
use super::ring::edges;
use super::search::SIGHT_WORK;
use super::shadows::{Horizon, look};
use super::table::Table;
use super::tree::BoxTree;
use crate::Result;

/// The range of the work that the first attempt to find a node's visibility may take.
const FIRST_BUDGETS: [usize; 2] = [1 << 8, 1 << 13];
/// The most work that one attempt may take. This also limits the memory of a node.
const MAX_BUDGET: usize = 1 << 17;
/// The work that a node deserves for each corner of its cluster. Large clusters force long detours,
/// which stored arcs speed up a lot. Paths among small clusters are nearly straight and need none.
const WORK_PER_CORNER: usize = 128;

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
    /// For each node, the work that searches have spent on it without its visibility.
    spent: Vec<AtomicUsize>,
    /// It grows when first attempts succeed and shrinks when they fail, so little work is wasted.
    first_budget: AtomicUsize,
    node_tree: OnceLock<BoxTree<u32>>,
    rings: Vec<Vec<Point>>,
    /// A ring that each node belongs to.
    node_rings: Vec<u32>,
    clusters: OnceLock<Vec<Cluster>>,
    barriers: OnceLock<Option<Box<Graph>>>,
    pub baked: OnceLock<std::sync::Arc<Baked>>,
}

impl Graph {
    pub fn new(rings: Vec<Vec<Point>>, bounds: [Point; 2]) -> Result<Self> {
        let obstacles = Obstacles::new(&rings, bounds)?;
        let mut corners = Vec::new();
        for (index, ring) in (0..).zip(&rings) {
            let convex = edges(ring).filter(|edge| side(edge.before, edge.from, edge.to) > 0);
            corners.extend(convex.map(|edge| (edge.from, index)));
        }
        corners.sort_unstable_by(|a, b| a.0.order(&b.0).then(a.1.cmp(&b.1)));
        corners.dedup_by_key(|corner| corner.0);
        // Nodes that are near each other are stored near each other.
        let grid = &obstacles.grid;
        corners.sort_by_cached_key(|(at, _)| [grid.line(1, at.y) / 8, grid.line(0, at.x) / 8]);
        let node = |(at, ring)| match obstacles.free_space(at) {
            FreeSpace::Corner(rays) => Some((Node { at, rays }, ring)),
            _ => None,
        };
        let (nodes, node_rings): (Vec<_>, Vec<u32>) = corners.into_iter().filter_map(node).unzip();
        let bins = Bins::new(grid.len(), |put| {
            (0..).zip(&nodes).for_each(|(index, node)| put(grid.bin_of(node.at), index))
        })?;
        Ok(Self {
            visibilities: nodes.iter().map(|_| OnceLock::new()).collect(),
            spent: nodes.iter().map(|_| AtomicUsize::new(0)).collect(),
            obstacles,
            nodes,
            bins,
            first_budget: FIRST_BUDGETS[1].into(),
            node_tree: OnceLock::new(),
            rings,
            node_rings,
            clusters: OnceLock::new(),
            barriers: OnceLock::new(),
            baked: OnceLock::new(),
        })
    }

    #[inline]
    pub fn table(&self) -> Option<&Table> {
        self.baked.get()?.table.as_ref()
    }

    pub fn node_tree(&self) -> &BoxTree<u32> {
        self.node_tree
            .get_or_init(|| BoxTree::new(self.nodes.iter().map(|node| [node.at; 2]).zip(0..)))
    }

    fn clusters(&self) -> &[Cluster] {
        self.clusters.get_or_init(|| clusters(&self.rings, &self.obstacles))
    }

    /// The work that the visibility of a node is worth, judged by the size of its cluster.
    pub fn worth(&self, node: u32) -> usize {
        let cluster = self.clusters()[self.node_rings[node as usize] as usize];
        MAX_BUDGET.min(WORK_PER_CORNER * cluster.corners)
    }

    /// The graph of only the walls that may enclose something, if that is much smaller than this one.
    /// Removing walls blocks no path, so a goal that is unreachable there is unreachable here.
    pub fn barriers(&self) -> Option<&Graph> {
        let build = || {
            let rings = self.rings.iter().zip(self.clusters());
            let kept = rings.filter(|(_, cluster)| cluster.may_enclose()).map(|(ring, _)| ring);
            let kept: Vec<_> = kept.cloned().collect();
            let corners = |rings: &[Vec<Point>]| rings.iter().map(Vec::len).sum::<usize>();
            let is_smaller = 8 * corners(&kept) < corners(&self.rings);
            is_smaller.then(|| Self::new(kept, self.obstacles.bounds).ok().map(Box::new))?
        };
        self.barriers.get_or_init(build).as_deref()
    }

    /// Whether a point sees a node along a tangent.
    #[inline]
    pub fn sees(&self, eye: Point, node: u32) -> bool {
        let node = &self.nodes[node as usize];
        node.is_tangent(eye) && self.obstacles.is_clear(node.at, eye)
    }

    /// Visits every node that `eye` sees along a tangent, and a few that it does not see. If finding
    /// them takes more than `budget`, this visits none and returns false.
    #[inline]
    pub fn near(&self, eye: Point, mut budget: usize, visit: impl FnMut(u32)) -> bool {
        if let Some(visible_from) = self.baked.get().and_then(|baked| baked.visible_from.as_ref()) {
            let anywhere = visible_from.get(self.obstacles.grid.len()).iter().copied();
            let nodes = visible_from.get(self.obstacles.grid.bin_of(eye)).iter().copied();
            nodes
                .filter(|&node| self.visibility(node).horizon.may_see(eye))
                .chain(anywhere)
                .for_each(visit);
            return true;
        }
        let mut bins = Vec::new();
        let horizon = look(&self.obstacles, eye, None, &mut bins, &mut budget);
        horizon.map(|horizon| self.candidates(&horizon, &bins).for_each(visit)).is_some()
    }

    fn candidates(&self, horizon: &Horizon, bins: &[u32]) -> impl Iterator<Item = u32> {
        let nodes = bins.iter().flat_map(|&bin| self.bins.get(bin as usize)).copied();
        nodes.filter(|&node| horizon.may_see(self.nodes[node as usize].at))
    }

    #[inline]
    pub fn stored_visibility(&self, node: u32) -> Option<&Visibility> {
        self.visibilities[node as usize].get().map(Box::as_ref)
    }

    /// The visibility of a node, however much work that takes.
    #[inline]
    pub fn visibility(&self, node: u32) -> &Visibility {
        let find = || Some(self.find_visibility(node, &mut { usize::MAX })?.0);
        self.stored_visibility(node).or_else(find).expect("the budget has no limit")
    }

    /// Counts a search's work on a node, and returns its visibility if that is stored or now paid for.
    #[inline]
    pub fn visibility_after(&self, node: u32, work: usize) -> Option<&Visibility> {
        self.stored_visibility(node).or_else(|| {
            let spent = &self.spent[node as usize];
            let add = |spent| (spent < MAX_BUDGET).then(|| spent + work);
            let spent = spent.fetch_update(Ordering::Relaxed, Ordering::Relaxed, add).ok()?;
            let find = |mut budget| Some(self.find_visibility(node, &mut budget)?.0);
            let budget = self.budget_earned(spent, work)?;
            let found = find(budget);
            if spent > 0 {
                return found;
            }
            let ([min, max], worth) = (FIRST_BUDGETS, || self.worth(node));
            let found = found.or_else(|| find(Some(worth()).filter(|&worth| worth > max / 2)?));
            let next = if found.is_some() { budget * 2 } else { budget * 3 / 4 };
            self.first_budget.store(next.clamp(min, max), Ordering::Relaxed);
            found
        })
    }

    /// The budget for an attempt, if `work` is the first on a node or doubles what was `spent` on it.
    pub fn budget_earned(&self, spent: usize, work: usize) -> Option<usize> {
        let (first, budget) =
            (self.first_budget.load(Ordering::Relaxed), 1 << (spent + work).ilog2());
        let is_earned = budget > spent.max(first).max(MAX_BUDGET / 64) && budget <= MAX_BUDGET;
        if spent == 0 { Some(first) } else { is_earned.then_some(budget) }
    }

    /// Finds and stores the visibility of a node, and lists the bins that it may see into. The work is
    /// taken from `budget`, and the result is `None` if that is too small.
    pub fn find_visibility(
        &self,
        index: u32,
        budget: &mut usize,
    ) -> Option<(&Visibility, Vec<u32>)> {
        let (node, mut bins) = (&self.nodes[index as usize], Vec::with_capacity(64));
        let horizon = look(&self.obstacles, node.at, Some(node), &mut bins, budget)?;
        let is_tangent = |&to: &u32| {
            let other = &self.nodes[to as usize];
            other.is_tangent(node.at) && node.is_tangent(other.at)
        };
        let targets: Vec<_> = self.candidates(&horizon, &bins).filter(is_tangent).collect();
        *budget = budget.checked_sub(SIGHT_WORK * targets.len())?;
        let test = || self.test_arcs(index, horizon, targets).into();
        Some((self.visibilities[index as usize].get_or_init(test), bins))
    }

    fn test_arcs(&self, index: u32, horizon: Horizon, targets: Vec<u32>) -> Visibility {
        let node = &self.nodes[index as usize];
        let arc = |to: u32| {
            let (known, other) = (self.visibilities[to as usize].get(), &self.nodes[to as usize]);
            // The test is exact, so the way back gives the same answer, if that has been found.
            let is_clear = || match known {
                Some(known) => known.arcs.iter().any(|arc| arc.to == index),
                None => self.obstacles.is_clear(node.at, other.at),
            };
            is_clear().then(|| Arc {
                to,
                end: other.at.to_f32(),
                is_left: other.is_on_left(node.at),
                length: node.at.distance(other.at),
            })
        };
        let (mut arcs, left): (Vec<_>, Vec<_>) = targets
            .into_iter()
            .filter_map(arc)
            .partition(|arc| node.is_on_left(self.nodes[arc.to as usize].at));
        let right_count = arcs.len();
        arcs.extend(left);
        Visibility { horizon, arcs: arcs.into(), right_count }
    }

    pub fn bytes(&self) -> usize {
        let stored = self.visibilities.iter().filter_map(OnceLock::get);
        let parts = [
            self.obstacles.bytes() + self.bins.bytes(),
            size_of_val(&self.nodes[..])
                + size_of_val(&self.visibilities[..])
                + size_of_val(&self.spent[..]),
            self.rings.iter().map(|ring| size_of_val(&ring[..])).sum(),
            stored.map(|own| size_of::<Visibility>() + size_of_val(&*own.arcs)).sum(),
            size_of_val(&self.node_rings[..])
                + self.clusters.get().map_or(0, |all| size_of_val(&all[..])),
            self.node_tree.get().map_or(0, BoxTree::bytes),
            self.barriers.get().and_then(Option::as_deref).map_or(0, Self::bytes),
            self.baked.get().and_then(|baked| baked.visible_from.as_ref()).map_or(0, Bins::bytes),
            self.table().map_or(0, Table::bytes),
        ];
        parts.into_iter().sum()
    }
}
