//! The engine's search loop. What a node's successors are is left to an [`Expand`].

use super::astar_grid::Trip;
use super::open_list::{Link, OpenList, Rank};
use crate::Result;
use crate::geometry::{LocalCell, Size};
use crate::grid::{BitGrid, TILE_CELLS};
use crate::scratch::{Node, Scratch, TileTable};

/// A candidate cost is taken unless it is at least the node's bar. These bars make that one
/// compare do for unseen, closed and solid nodes as well.
const UNSEEN: f32 = f32::NAN;
const CLOSED: f32 = -1.0;
pub(super) const SOLID: f32 = -2.0;

#[inline]
pub(super) fn beats(candidate: f32, bar: f32) -> bool {
    candidate.partial_cmp(&bar).is_none_or(|order| order.is_lt())
}

/// Closes the node at the front of the open list, and offers its successors.
pub(super) trait Expand<R> {
    fn expand(&mut self, search: &mut Search<R>, node: Node, cell: LocalCell, g: f32)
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
    /// `f - g` with its rounding, which is what the engine takes for the distance to the goal.
    pub remainder: f32,
    g: f32,
}

#[derive(Default)]
pub(super) struct Search<R> {
    tiles: TileTable,
    bars: Vec<f32>,
    links: Vec<Link>,
    open: OpenList<R>,
    start: Node,
    goal: LocalCell,
    closest: Option<ClosestSoFar>,
}

impl<R: Rank> Scratch for Search<R> {
    fn bytes(&self) -> usize {
        self.tiles.bytes() + self.open.bytes() + self.links.len() * (size_of::<Link>() + 4)
    }
}

impl<R: Rank> Search<R> {
    /// The engine estimates the start twice, for its `f` and for its remainder.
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
        self.offer(self.start, self.start, R::new(f, 0.0), 0.0, true);
        Ok(())
    }

    /// Closes at most `steps` nodes.
    #[inline(never)]
    pub fn advance(&mut self, rules: &mut impl Expand<R>, steps: usize) -> Result<Progress> {
        for _ in 0..steps {
            let Some((node, rank)) = self.open.front() else {
                return Ok(Progress::Exhausted);
            };
            let (cell, g) = (self.tiles.cell_of(node), rank.g());
            if cell == self.goal {
                return Ok(Progress::Reached);
            }
            if let Some(closest) = &mut self.closest {
                let remainder = rank.f() - g;
                let is_closer = remainder < closest.remainder
                    || (remainder == closest.remainder && g < closest.g);
                if is_closer && node != self.start {
                    *closest = ClosestSoFar { cell, remainder, g };
                }
            }
            self.bars[node.index()] = CLOSED;
            rules.expand(self, node, cell, g)?;
        }
        Ok(Progress::Paused)
    }

    #[inline(always)]
    pub fn close_front(&mut self) -> Result<()> {
        self.open.remove_front(&mut self.links);
        self.open.make_room()
    }

    /// A search that passes `solid`, and does so every time, has those cells barred.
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
        if self.links.len() == first {
            self.bars.try_reserve(TILE_CELLS)?;
            self.links.try_reserve(TILE_CELLS)?;
            self.bars.resize(first + TILE_CELLS, UNSEEN);
            self.links.resize(first + TILE_CELLS, Link::default());
        }
        let bars = &mut self.bars[first..][..TILE_CELLS];
        match solid {
            Some(solid) => solid.paint_tile(cell, bars, [UNSEEN, SOLID]),
            None => bars.fill(UNSEEN),
        }
        Ok(self.tiles.add(cell))
    }

    #[inline]
    pub fn bars(&self) -> &[f32] {
        &self.bars
    }

    /// Opens or improves a node. Its new `bar` is not negative.
    #[inline(always)]
    pub fn offer(&mut self, node: Node, parent: Node, rank: R, bar: f32, is_new: bool) {
        self.bars[node.index()] = bar;
        self.links[node.index()].parent = parent;
        self.open.put(&mut self.links, node, rank, is_new);
    }

    #[inline]
    pub fn is_closed(&self, node: Node) -> bool {
        self.bars[node.index()] == CLOSED
    }

    pub fn has_closed(&self, cell: LocalCell) -> bool {
        self.tiles.find(cell).is_some_and(|node| self.is_closed(node))
    }

    /// The cost so far of a node that is not closed; NaN if it is unseen.
    #[inline]
    pub fn open_cost(&self, node: Node) -> f32 {
        match self.bars[node.index()].is_nan() {
            true => UNSEEN,
            false => self.open.rank(&self.links, node).g(),
        }
    }

    /// The best end for a partial path so far, if one was asked for.
    pub fn closest(&self) -> Option<ClosestSoFar> {
        self.closest
    }

    /// The chain of parents from the start to a spot that has been seen.
    pub fn path_to(&self, end: LocalCell) -> Vec<LocalCell> {
        let parent = |&node: &Node| (node != self.start).then(|| self.links[node.index()].parent);
        let mut path = Vec::with_capacity(64);
        path.extend(
            std::iter::successors(self.tiles.find(end), parent)
                .map(|node| self.tiles.cell_of(node)),
        );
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
