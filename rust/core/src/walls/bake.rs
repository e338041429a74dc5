//! Baking: the work that queries would otherwise do as they go, and the table of all distances.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::Walls;
use super::bins::Bins;
use super::graph::Graph;
use super::table::{Row, Table};
use crate::Result;
use crate::runtime::{Background, Progress, in_parallel};

/// The most nodes for which baking builds the table, at 6 bytes for each pair.
const MAX_TABLE_NODES: usize = 2048;

/// Without a table, baking spends this much work on the average node, or more in a large cluster.
/// This keeps its time and memory linear where corners see very far, as they do in a sparse forest.
const WORK_PER_NODE: usize = 4096;

/// The number of neighbouring nodes that share their work allowance.
const GROUP: usize = 32;

/// If baking leaves more nodes than this without their visibility, queries look around from the start
/// instead of trying them all.
const MAX_UNLISTED_NODES: usize = 1024;

/// The smallest number of nodes between two reports of progress.
const BATCH: usize = 2 * GROUP;

pub(super) struct Baked {
    /// For each bin, the nodes that may see into it. One more bin at the end lists the nodes
    /// whose visibility is unknown.
    pub visible_from: Option<Bins<u32>>,
    pub table: Option<Table>,
}

/// A background bake of a snapshot of some walls. Dropping it cancels the work.
///
/// ```
/// let walls = fast_grid::Walls::default();
/// fast_grid::WallBake::start(&walls, |_fraction| {}).finish()?;
/// assert!(walls.is_baked());
/// # Ok::<(), fast_grid::Error>(())
/// ```
pub struct WallBake {
    walls: Walls,
    baked: Background<Arc<Baked>>,
}

impl WallBake {
    /// Starts baking on worker threads, which call `listener` with the fraction done, and with 1 at
    /// the end. No answer changes until [`finish`](Self::finish) is called.
    pub fn start(walls: &Walls, listener: impl Fn(f32) + Send + 'static) -> Self {
        let snapshot = walls.clone();
        let build = move |progress: &mut Progress| snapshot.build_baked(progress);
        Self { walls: walls.clone(), baked: Background::start(build, listener) }
    }

    /// Waits for the baked data, and lets the walls use it unless they were edited since the start.
    pub fn finish(self) -> Result<()> {
        self.baked.finish().map(|baked| self.walls.use_baked(baked))
    }
}

impl std::fmt::Debug for WallBake {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("WallBake").field("walls", &self.walls).finish_non_exhaustive()
    }
}

impl Walls {
    /// Finds what the nodes see, except those that see so much that the search does better
    /// without it. If there are few enough nodes, it also builds the table of all distances. An
    /// edit discards the baked data.
    pub fn bake(&self) -> Result<()> {
        let never = AtomicBool::new(false);
        let baked = self.build_baked(&mut Progress::new(&|_| {}, [&never; 2]))?;
        self.use_baked(baked);
        Ok(())
    }

    /// Whether queries use the table.
    pub fn is_baked(&self) -> bool {
        self.graph.get().is_some_and(|graph| graph.table().is_some())
    }

    /// The memory that the graph and the table take so far.
    pub fn baked_bytes(&self) -> usize {
        self.graph.get().map_or(0, |graph| graph.bytes())
    }

    /// Builds the baked data. No answer changes until it is passed to `use_baked`.
    fn build_baked(&self, progress: &mut Progress) -> Result<Arc<Baked>> {
        let graph = self.graph()?;
        if let Some(baked) = graph.baked.get() {
            return Ok(baked.clone());
        }
        let has_table = graph.nodes.len() <= MAX_TABLE_NODES;
        progress.begin_stage(0.0..if has_table { 0.4 } else { 1.0 });
        let (mut seen, size) = (Vec::new(), if has_table { 4 } else { GROUP });
        let look = move |graph: &Graph, nodes| look_from_group(graph, nodes, has_table);
        for_each_group(graph, size, progress, look, |group| seen.extend(group))?;
        let mut baked = Baked { visible_from: None, table: None };
        if seen.iter().filter(|bins| bins.is_none()).count() <= MAX_UNLISTED_NODES {
            let anywhere = [graph.obstacles.grid.len() as u32];
            baked.visible_from = Some(Bins::new(graph.obstacles.grid.len() + 1, |put| {
                for (node, bins) in (0..).zip(&seen) {
                    bins.as_deref()
                        .unwrap_or(&anywhere)
                        .iter()
                        .for_each(|&bin| put(bin as usize, node));
                }
            })?);
        }
        if has_table {
            progress.begin_stage(0.4..1.0);
            let (mut rows, row) =
                (Vec::new(), |graph: &Graph, nodes: Range<usize>| Row::new(graph, nodes.start));
            for_each_group(graph, 1, progress, row, |row| rows.push(row))?;
            baked.table = Some(Table(rows.into_iter().collect::<Result<_>>()?));
        }
        Ok(baked.into())
    }

    /// `baked` must come from these walls or from an unedited clone.
    fn use_baked(&self, baked: Arc<Baked>) {
        self.graph.get().inspect(|graph| _ = graph.baked.set(baked));
    }
}

/// Runs `work` on all cores for each group of `size` nodes, and passes on the results in order.
fn for_each_group<T: Send + 'static>(
    graph: &Arc<Graph>,
    size: usize,
    progress: &mut Progress,
    work: impl Fn(&Graph, Range<usize>) -> T + Copy + Send + Sync + 'static,
    mut take: impl FnMut(T),
) -> Result<()> {
    let count = graph.nodes.len();
    let batch = BATCH.max(count / 32).next_multiple_of(size);
    for first in (0..count).step_by(batch) {
        let (graph, end) = (graph.clone(), count.min(first + batch));
        let group =
            move |index| work(&graph, first + index * size..end.min(first + (index + 1) * size));
        in_parallel((end - first).div_ceil(size), group, &mut take);
        progress.report(end, count)?;
    }
    Ok(())
}

/// Stores the visibility of the nodes that the group's allowance pays for, and returns the bins that
/// each of those may see into.
fn look_from_group(
    graph: &Graph,
    nodes: Range<usize>,
    is_unlimited: bool,
) -> Vec<Option<Vec<u32>>> {
    let share =
        |node| if is_unlimited { 1 << 26 } else { WORK_PER_NODE.max(graph.worth(node as u32)) };
    let (mut allowance, mut has_failed) = (nodes.clone().map(share).sum::<usize>() / 8, false);
    let look = |node| {
        allowance += share(node);
        // After one failure, the other nodes of small clusters would most likely fail too.
        if has_failed && share(node) == WORK_PER_NODE {
            return None;
        }
        let found = graph.find_visibility(node as u32, &mut allowance);
        has_failed |= found.is_none();
        found.map(|(_, bins)| bins)
    };
    nodes.map(look).collect()
}
