//! The landmark (ALT) heuristic. It stores the distances from a few far-apart nodes, which give a
//! lower bound on the distance between any two nodes by the triangle inequality.

use wide::{i16x8, u16x8};

use crate::Result;
use crate::base::memory;
use crate::runtime::Progress;
use crate::scratch::{BestFirst, Queue};

/// The number of landmarks for subgoals and for single cells.
pub(super) const LANDMARKS: usize = 24;

/// An undirected graph.
pub(super) trait LandmarkGraph {
    fn node_count(&self) -> usize;

    fn row_count(&self) -> usize {
        self.node_count()
    }

    /// The table row that stores a node's distances, if it has one.
    fn row(&self, node: u32) -> Option<usize> {
        Some(node as usize)
    }

    fn has_edges(&self, node: usize) -> bool {
        let mut has_edges = false;
        self.each_edge(node, |_, _| has_edges = true);
        has_edges
    }

    fn each_edge(&self, node: usize, visit: impl FnMut(usize, f64));

    /// A lower bound on the cost of an edge, and the cost of a typical step.
    fn scales(&self) -> (f64, f64);

    /// Whether every cost is a whole number. Distances are then stored without rounding.
    fn has_whole_costs(&self) -> bool {
        false
    }
}

/// Connected components smaller than this are searched quickly enough without landmarks.
const MIN_COMPONENT_SIZE: usize = 16;

/// Stores `COUNT` distances for each node, rounded down to 16 bits. `COUNT` is a multiple of 8.
/// Each connected component has its own landmarks.
pub(crate) struct Landmarks<const COUNT: usize> {
    pub(super) rows: Vec<u16>,
    /// The cost of one unit of stored distance.
    pub(super) quantum: f64,
}

/// For each landmark, the range in which the stored distances of the goals lie.
#[derive(Clone, Copy)]
pub(crate) struct GoalBounds<const COUNT: usize> {
    pub(super) low: [u16; COUNT],
    high: [u16; COUNT],
}

impl<const COUNT: usize> GoalBounds<COUNT> {
    /// The bounds for an empty set of goals.
    pub const NONE: Self = Self { low: [u16::MAX; _], high: [0; _] };

    /// The bounds for the nearer of two goals.
    pub fn either(self, other: Self) -> Self {
        let low = std::array::from_fn(|lane| self.low[lane].min(other.low[lane]));
        Self { low, high: std::array::from_fn(|lane| self.high[lane].max(other.high[lane])) }
    }
}

impl<const COUNT: usize> Landmarks<COUNT> {
    pub(super) fn build(graph: &impl LandmarkGraph, progress: &mut Progress) -> Result<Self> {
        let count = graph.node_count();
        let mut flood = Flood::new(count)?;
        // A first flood of each component finds its farthest node and its greatest distance.
        let (mut components, mut radius, mut nodes) = (Vec::new(), 0.0, 0);
        for node in 0..count {
            if flood.costs[node] == f64::INFINITY && graph.has_edges(node) {
                flood.run(graph, node, progress)?;
                let far = flood.best_by(|node| flood.costs[node]);
                if flood.reached.len() >= MIN_COMPONENT_SIZE {
                    components.push(far);
                    radius = flood.costs[far].max(radius);
                    nodes += flood.reached.len();
                }
            }
        }
        flood.costs.fill(f64::INFINITY);

        // Coarser rounding would mislead a search, so distances beyond 16 bits are capped instead.
        let fine = (2.0 * radius / f64::from(u16::MAX)).min(graph.scales().1).max(1e-60);
        let quantum = if graph.has_whole_costs() { 1.0 } else { fine };
        let mut rows = memory::zeroed::<u16>(graph.row_count() * COUNT)?;
        let mut remoteness = memory::zeroed::<f32>(count)?;
        let mut done = 0;
        for mut landmark in components {
            for lane in 0..COUNT {
                flood.run(graph, landmark, progress)?;
                for &node in &flood.reached {
                    let steps = flood.costs[node as usize] / quantum;
                    if let Some(row) = graph.row(node) {
                        rows[row * COUNT + lane] = steps as u16;
                    }
                    // This sum is least on the rim of the map, in the widest gap between landmarks.
                    remoteness[node as usize] -= 1.0 / (steps as f32 + 1e-3);
                    flood.costs[node as usize] = f64::INFINITY;
                }
                landmark = flood.best_by(|node| remoteness[node].into());
                done += flood.reached.len();
                progress.report(done, nodes * COUNT)?;
            }
        }
        Ok(Self { rows, quantum })
    }

    #[inline(always)]
    pub(super) fn row(&self, node: usize) -> &[u16; COUNT] {
        &self.rows.as_chunks().0[node]
    }

    /// The bounds for a goal outside the graph, given each node that leads to it, with the cost.
    pub fn bounds_beyond(&self, exits: impl Iterator<Item = (usize, f64)>) -> GoalBounds<COUNT> {
        let (mut low, per_unit) = ([u16::MAX; COUNT], 1.0 / self.quantum);
        for (node, cost) in exits {
            let (row, rest) = (self.row(node), u16x8::splat((cost * per_unit) as u16));
            for (low, row) in low.as_chunks_mut::<8>().0.iter_mut().zip(row.as_chunks::<8>().0) {
                *low = u16x8::from_array(*low)
                    .min(u16x8::from_array(*row).saturating_add(rest))
                    .to_array();
            }
        }
        let high = low.map(|steps| steps.saturating_add(1));
        GoalBounds { low, high }
    }

    /// A lower bound on the distance from `node` to the goal. It may be negative.
    #[inline(always)]
    pub fn bound(&self, node: usize, bounds: &GoalBounds<COUNT>) -> f64 {
        f64::from(widest_gap(self.row(node), &bounds.low, &bounds.high) - 1) * self.quantum
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.rows[..])
    }
}

/// How far, at most, a stored distance lies outside the range from `low` to `high`.
#[inline(always)]
pub(super) fn widest_gap<const COUNT: usize>(
    row: &[u16; COUNT],
    low: &[u16; COUNT],
    high: &[u16; COUNT],
) -> i32 {
    let gaps: [u16; COUNT] = std::array::from_fn(|lane| {
        low[lane].saturating_sub(row[lane]) | row[lane].saturating_sub(high[lane])
    });
    // The values are signed because every processor has a vector instruction for a signed maximum.
    let fold = |max: i16x8, eight: &[u16; 8]| {
        max.max(bytemuck::cast::<_, i16x8>(*eight) ^ i16x8::splat(i16::MIN))
    };
    i32::from(gaps.as_chunks().0.iter().fold(i16x8::splat(i16::MIN), fold).reduce_max())
        - i32::from(i16::MIN)
}

struct Flood {
    costs: Vec<f64>,
    is_open: Vec<bool>,
    reached: Vec<u32>,
    queue: Queue,
}

impl Flood {
    fn new(count: usize) -> Result<Self> {
        let mut reached = Vec::new();
        reached.try_reserve_exact(count)?;
        let costs = memory::collect((0..count).map(|_| f64::INFINITY))?;
        Ok(Self { costs, is_open: memory::zeroed(count)?, reached, queue: Queue::default() })
    }

    /// Runs Dijkstra's algorithm from `seed`. All costs in its component must be infinite
    /// beforehand.
    fn run(&mut self, graph: &impl LandmarkGraph, seed: usize, progress: &Progress) -> Result<()> {
        let Self { costs, is_open, reached, queue } = self;
        queue.reset(0.0, graph.scales().0 / 2.0);
        queue.push(0.0, seed as u32);
        (costs[seed], is_open[seed]) = (0.0, true);
        reached.clear();
        reached.push(seed as u32);
        queue
            .best_first(&mut { u64::MAX }, |queue, _, node| {
                progress.check()?;
                if std::mem::take(&mut is_open[node as usize]) {
                    queue.tighten_after(reached.len());
                    let so_far = costs[node as usize];
                    graph.each_edge(node as usize, |next, cost| {
                        if so_far + cost < costs[next] {
                            if costs[next] == f64::INFINITY {
                                reached.push(next as u32);
                            }
                            (costs[next], is_open[next]) = (so_far + cost, true);
                            queue.push(so_far + cost, next as u32);
                        }
                    });
                }
                Ok(true)
            })
            .map(drop)
    }

    fn best_by(&self, score: impl Fn(usize) -> f64) -> usize {
        let nodes = self.reached.iter().map(|&node| node as usize);
        nodes.max_by(|&a, &b| score(a).total_cmp(&score(b))).unwrap_or_default()
    }
}
