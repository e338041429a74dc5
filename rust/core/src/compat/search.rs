//! The engine's A* loop. An [`Expand`] supplies the successors of each node.

use std::cmp::Ordering;

use super::astar_grid::Trip;
use super::open_list::{Key, OpenList, Record};
use crate::Result;
use crate::geometry::{LocalCell, Size};
use crate::grid::{BitGrid, TILE_CELLS};
use crate::scratch::{Node, Scratch, TileTable};

/// A new cost is rejected if it is at least the node's threshold. The threshold of an open node is
/// its `g`. These special values let the same comparison handle unseen, closed and solid nodes.
const UNSEEN: f32 = f32::NAN;
const CLOSED: f32 = -1.0;
pub(super) const SOLID: f32 = -2.0;

/// Closes the node at the front of the open list, and offers its successors.
pub(super) trait Expand<K> {
    fn expand(&mut self, search: &mut Search<K>, node: Node, cell: LocalCell, g: f32)
    -> Result<()>;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Progress {
    Reached,
    Exhausted,
    Paused,
}

#[derive(Clone, Copy, Default)]
pub(super) struct ClosestSoFar {
    pub cell: LocalCell,
    /// `f - g` after rounding, which the engine uses as the distance to the goal.
    pub remainder: f32,
    g: f32,
}

#[derive(Default)]
pub(super) struct Search<K> {
    tiles: TileTable,
    pub thresholds: Vec<f32>,
    records: Vec<Record>,
    pub open: OpenList<K>,
    start: Node,
    goal: LocalCell,
    /// The best end for a partial path so far, if one was asked for.
    pub closest: Option<ClosestSoFar>,
}

impl<K: Key> Scratch for Search<K> {
    fn bytes(&self) -> usize {
        self.tiles.bytes() + self.open.bytes() + self.records.len() * (size_of::<Record>() + 4)
    }
}

impl<K: Key> Search<K> {
    /// Starts a search. The engine evaluates the heuristic of the start twice: for `f` and for the
    /// remainder.
    pub fn begin(
        &mut self,
        size: Size,
        solid: Option<&BitGrid>,
        trip: Trip,
        [f, remainder]: [f32; 2],
    ) -> Result<()> {
        self.tiles.reset(size)?;
        self.open.clear();
        self.open.make_room()?;
        self.goal = trip.goal;
        self.closest = trip.partial.then_some(ClosestSoFar { cell: trip.start, remainder, g: 0.0 });
        self.start = self.node(trip.start, solid)?;
        self.offer(self.start, self.start, K::new(f, 0.0), 0.0, true);
        Ok(())
    }

    /// Expands at most `steps` nodes.
    #[inline(never)]
    pub fn advance(&mut self, rules: &mut impl Expand<K>, steps: usize) -> Result<Progress> {
        for _ in 0..steps {
            let Some((node, key)) = self.open.front() else {
                return Ok(Progress::Exhausted);
            };
            let (cell, (f, g)) = (self.tiles.cell_of(node), key.costs());
            if cell == self.goal {
                return Ok(Progress::Reached);
            }
            if let Some(closest) = &mut self.closest {
                let remainder = f - g;
                let is_closer = remainder < closest.remainder
                    || (remainder == closest.remainder && g < closest.g);
                if is_closer && node != self.start {
                    *closest = ClosestSoFar { cell, remainder, g };
                }
            }
            self.thresholds[node.index()] = CLOSED;
            rules.expand(self, node, cell, g)?;
        }
        Ok(Progress::Paused)
    }

    #[inline(always)]
    pub fn close_front(&mut self) -> Result<()> {
        self.open.remove_front(&mut self.records);
        self.open.make_room()
    }

    /// Returns the node of a cell. If every call passes `solid`, solid cells can never be opened.
    #[inline(always)]
    pub fn node(&mut self, cell: LocalCell, solid: Option<&BitGrid>) -> Result<Node> {
        match self.tiles.find(cell) {
            Some(node) => Ok(node),
            None => self.add_tile(cell, solid),
        }
    }

    #[cold]
    fn add_tile(&mut self, cell: LocalCell, solid: Option<&BitGrid>) -> Result<Node> {
        let first = self.tiles.nodes();
        if self.records.len() == first {
            self.thresholds.try_reserve(TILE_CELLS)?;
            self.records.try_reserve(TILE_CELLS)?;
            self.thresholds.resize(first + TILE_CELLS, UNSEEN);
            self.records.resize(first + TILE_CELLS, Record::default());
        }
        let thresholds = &mut self.thresholds[first..][..TILE_CELLS];
        match solid {
            Some(solid) => solid.paint_tile(cell, thresholds, [UNSEEN, SOLID]),
            None => thresholds.fill(UNSEEN),
        }
        Ok(self.tiles.add(cell))
    }

    /// Opens or improves a node. The new `threshold` must not be negative.
    #[inline(always)]
    pub fn offer(&mut self, node: Node, parent: Node, key: K, threshold: f32, is_new: bool) {
        self.thresholds[node.index()] = threshold;
        self.records[node.index()].parent = parent;
        self.open.put(&mut self.records, node, key, is_new);
    }

    #[inline]
    pub fn is_closed(&self, node: Node) -> bool {
        self.thresholds[node.index()] == CLOSED
    }

    pub fn has_closed(&self, cell: LocalCell) -> bool {
        self.tiles.find(cell).is_some_and(|node| self.is_closed(node))
    }

    /// Whether the engine would accept `cost` for a node that is not closed. It accepts any NaN.
    #[inline]
    pub fn accepts(&self, node: Node, cost: f32) -> bool {
        let old_cost = || self.open.key(&self.records, node).costs().1;
        self.thresholds[node.index()].is_nan()
            || cost.partial_cmp(&old_cost()).is_none_or(Ordering::is_lt)
    }

    /// The heuristic of the next node to expand, apart from rounding.
    pub fn front_heuristic(&self) -> Option<f32> {
        self.open.front().map(|(_, key)| key.costs()).map(|(f, g)| f - g)
    }

    #[inline]
    pub fn parent(&self, node: Node) -> Node {
        self.records[node.index()].parent
    }

    /// The path from the start to a cell that the search has reached.
    pub fn path_to(&self, end: LocalCell) -> Vec<LocalCell> {
        let parent = |&node: &Node| (node != self.start).then(|| self.parent(node));
        let nodes = std::iter::successors(self.tiles.find(end), parent);
        let mut path = Vec::with_capacity(64);
        path.extend(nodes.map(|node| self.tiles.cell_of(node)));
        path.reverse();
        path
    }

    /// The engine's answer, given how the search ended.
    pub fn result(&self, progress: Progress) -> Vec<LocalCell> {
        let end = match progress {
            Progress::Reached => Some(self.goal),
            _ => self.closest.map(|closest| closest.cell),
        };
        end.map_or_else(Vec::new, |end| self.path_to(end))
    }
}
