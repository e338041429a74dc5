//! Distances from a few far-flung nodes, which bound the distance between any two nodes.

use wide::i16x8;

use crate::Result;
use crate::base::memory;
use crate::runtime::Progress;
use crate::scratch::{BestFirst, Queue};

/// An undirected graph.
pub(super) trait LandmarkGraph {
    fn node_count(&self) -> usize;

    fn row_count(&self) -> usize {
        self.node_count()
    }

    /// Where a node's distances are kept, if they are.
    fn row(&self, node: u32) -> Option<usize> {
        Some(node as usize)
    }

    fn has_edges(&self, node: usize) -> bool;

    fn each_edge(&self, node: usize, visit: impl FnMut(usize, f64));

    /// A cost that no edge is below, and the cost of a usual step.
    fn scales(&self) -> (f64, f64);
}

/// Connected parts smaller than this are searched quickly enough without landmarks.
const SMALLEST_PART: usize = 16;

/// `COUNT`, a multiple of 8, distances for each node, rounded down to 16 bits. Each connected part has landmarks of
/// its own.
pub(crate) struct Landmarks<const COUNT: usize> {
    rows: Vec<u16>,
    /// The cost that 1 stands for.
    quantum: f64,
}

/// For each landmark, the range in which the stored distances of the goals lie.
#[derive(Clone, Copy)]
pub(crate) struct GoalBounds<const COUNT: usize> {
    low: [u16; COUNT],
    high: [u16; COUNT],
}

impl<const COUNT: usize> GoalBounds<COUNT> {
    /// The aim for no goal at all.
    pub const NONE: Self = Self { low: [u16::MAX; _], high: [0; _] };

    /// The aim for a goal that could be anywhere.
    pub const ANY: Self = Self { low: [0; _], high: [u16::MAX; _] };

    /// The aim for whichever goal is nearer.
    pub fn either(self, other: Self) -> Self {
        let low = std::array::from_fn(|lane| self.low[lane].min(other.low[lane]));
        Self { low, high: std::array::from_fn(|lane| self.high[lane].max(other.high[lane])) }
    }
}

impl<const COUNT: usize> Landmarks<COUNT> {
    pub(super) fn build(network: &impl LandmarkGraph, progress: &mut Progress) -> Result<Self> {
        let count = network.node_count();
        let mut flood = Flood::new(count)?;
        // A first flood of each part finds its far end, and how large distances get.
        let (mut parts, mut reach, mut nodes) = (Vec::new(), 0.0, 0);
        for node in 0..count {
            if flood.costs[node] == f64::INFINITY && network.has_edges(node) {
                flood.run(network, node, progress)?;
                let far = flood.best_by(|node| flood.costs[node]);
                if flood.reached.len() >= SMALLEST_PART {
                    parts.push(far);
                    reach = flood.costs[far].max(reach);
                    nodes += flood.reached.len();
                }
            }
        }
        flood.costs.fill(f64::INFINITY);

        // Coarser rounding would mislead a search, so distances beyond 16 bits are capped instead.
        let quantum = (2.0 * reach / f64::from(u16::MAX)).min(network.scales().1).max(1e-60);
        let mut rows = memory::zeroed::<u16>(network.row_count() * COUNT)?;
        let mut remoteness = memory::zeroed::<f32>(count)?;
        let mut done = 0;
        for mut landmark in parts {
            for lane in 0..COUNT {
                flood.run(network, landmark, progress)?;
                for &node in &flood.reached {
                    let steps = flood.costs[node as usize] / quantum;
                    if let Some(row) = network.row(node) {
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
    fn row(&self, node: usize) -> &[u16; COUNT] {
        &self.rows.as_chunks().0[node]
    }

    /// Takes in that the goal is no more than `distance` from `node`.
    #[inline]
    pub fn narrow(&self, aim: &mut GoalBounds<COUNT>, node: usize, distance: f64) {
        let (row, slack) = (self.row(node), (distance / self.quantum + 1.0) as u16);
        for ((low, high), steps) in aim.low.iter_mut().zip(&mut aim.high).zip(row) {
            *low = steps.saturating_sub(slack).max(*low);
            *high = steps.saturating_add(slack).min(*high);
        }
    }

    /// The aim for one goal outside the network, given each node that leads to it and the cost.
    pub fn bounds_beyond(&self, exits: impl Iterator<Item = (usize, f64)>) -> GoalBounds<COUNT> {
        let mut low = [u16::MAX; COUNT];
        for (node, cost) in exits {
            let (row, rest) = (self.row(node), (cost / self.quantum) as u16);
            for lane in 0..COUNT {
                low[lane] = low[lane].min(row[lane].saturating_add(rest));
            }
        }
        let high = low.map(|steps| steps.saturating_add(1));
        GoalBounds { low, high }
    }

    /// No more than the distance from `node` to the goal. It may be negative.
    #[inline(always)]
    pub fn bound(&self, node: usize, aim: &GoalBounds<COUNT>) -> f64 {
        let row = self.row(node);
        let gaps: [u16; COUNT] = std::array::from_fn(|lane| {
            aim.low[lane].saturating_sub(row[lane]) | row[lane].saturating_sub(aim.high[lane])
        });
        // Signed, because that is the maximum which every processor has a vector instruction for.
        let fold = |most: i16x8, eight: &[u16; 8]| {
            most.max(bytemuck::cast::<_, i16x8>(*eight) ^ i16x8::splat(i16::MIN))
        };
        let most = (gaps.as_chunks().0.iter().fold(i16x8::splat(i16::MIN), fold).reduce_max()
            ^ i16::MIN) as u16;
        f64::from(i32::from(most) - 1) * self.quantum
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.rows[..])
    }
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

    /// The costs in the part that holds `seed` must be infinite.
    fn run(
        &mut self,
        network: &impl LandmarkGraph,
        seed: usize,
        progress: &Progress,
    ) -> Result<()> {
        let Self { costs, is_open, reached, queue } = self;
        queue.reset(0.0, network.scales().0 / 2.0);
        queue.push(0.0, seed as u32);
        (costs[seed], is_open[seed]) = (0.0, true);
        reached.clear();
        reached.push(seed as u32);
        queue
            .best_first(&mut { u64::MAX }, |queue, _, node| {
                progress.check()?;
                if std::mem::take(&mut is_open[node as usize]) {
                    let so_far = costs[node as usize];
                    network.each_edge(node as usize, |next, cost| {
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
