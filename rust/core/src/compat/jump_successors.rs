//! Expands a node when jumping is on and no script overrides the costs.

use std::sync::Arc;

use super::AStarGrid;
use super::jump_scan::{Jumper, Ray};
use super::open_list::Packed;
use super::search::{Expand, Search};
use super::side_scans::SideScans;
use super::successors::{STEPS_X, STEPS_Y, Successors, lanes};
use crate::Result;
use crate::geometry::{Direction, Directions, LocalCell};
use crate::plain_grid::CellMemo;
use crate::scratch::Node;

/// The longest side of a grid whose rays fit in the 16 bits that the cache has for each.
const MAX_CACHED_SIDE: i32 = (1 << 15) - 2;

/// Building the table of side scans for this many cells costs about as much as scanning from a
/// node.
const CELLS_PER_SCAN: usize = 512;

pub(super) struct Jumps<'a> {
    grid: &'a AStarGrid,
    jumper: Jumper<'a>,
    memo: Option<&'a CellMemo>,
    /// The number of nodes to expand before a cache of rays is worth allocating.
    cache_delay: usize,
    /// The number of nodes whose rays were not in the cache.
    scanned: usize,
    side_scans: Option<SideScans>,
}

impl<'a> Jumps<'a> {
    pub fn new(grid: &'a AStarGrid, goal: LocalCell) -> Self {
        let plain = grid.map.plain();
        let size = plain.grid.size();
        let fits = size.width.max(size.height) <= MAX_CACHED_SIDE;
        let cache_delay = if fits { size.area() >> 20 } else { usize::MAX };
        let memo = plain.jumps.get().map(Arc::as_ref);
        Self {
            grid,
            jumper: Jumper::new(grid, goal),
            memo,
            cache_delay,
            scanned: 0,
            side_scans: None,
        }
    }

    /// An edit discards the cache, and one search never needs the same rays twice. So the first
    /// search after an edit only creates an empty cache, and later searches fill it.
    #[inline(always)]
    fn rays(&mut self, cell: LocalCell) -> [Ray; 8] {
        let plain = self.grid.map.plain();
        let Some(memo) = self.memo else {
            if self.cache_delay == 0 {
                plain.jumps.get_or_init(|| Arc::new(CellMemo::new(plain.grid.size())));
            }
            self.cache_delay = self.cache_delay.saturating_sub(1);
            return self.scan(cell);
        };
        let words = memo.get(cell, || bytemuck::cast(self.scan(cell).map(|ray| !ray.0 as u16)));
        bytemuck::cast::<_, [u16; 8]>(words).map(|bits| Ray((!bits).into()))
    }

    #[inline(always)]
    fn scan(&mut self, cell: LocalCell) -> [Ray; 8] {
        self.scanned += 1;
        if self.scanned == 16 + self.grid.map.plain().grid.size().area() / CELLS_PER_SCAN {
            // Without memory for the table, the search is only slower.
            self.side_scans = self.jumper.build_side_scans().ok();
        }
        self.jumper.with(self.side_scans.as_ref()).rays(cell)
    }
}

impl Expand<Packed> for Jumps<'_> {
    #[inline(always)]
    fn expand(
        &mut self,
        search: &mut Search<Packed>,
        node: Node,
        cell: LocalCell,
        g: f32,
    ) -> Result<()> {
        let mut rays = self.rays(cell);
        let toward = self.jumper.toward_goal(cell);
        rays[toward.index()] = self.jumper.stop_at_goal(cell, toward, rays[toward.index()]);

        let (mut nodes, mut directions) = ([node; 8], Directions(0));
        for lane in 0..8 {
            let length = rays[lane].jump_length();
            nodes[lane] =
                search.node(cell + Direction::from_index(lane).offset() * length, None)?;
            directions.0 |= u8::from(length > 0) << lane;
        }
        let lengths = lanes(|lane| rays[lane].jump_length() as f32);
        let dx = [lengths[0] * STEPS_X[0], lengths[1] * STEPS_X[1]];
        let dy = [lengths[0] * STEPS_Y[0], lengths[1] * STEPS_Y[1]];
        let compute = self.grid.compute_heuristic;
        let costs = [compute.lengths(dx[0], dy[0]), compute.lengths(dx[1], dy[1])];
        let thresholds = lanes(|lane| search.thresholds[nodes[lane].index()]);
        let successors = Successors { directions, thresholds, costs, dx, dy };
        let strides = nodes.map(|other| other.0.wrapping_sub(node.0));
        let from_goal = cell - self.jumper.goal;
        successors.offer(search, (node, g), &strides, from_goal, self.grid.estimate_heuristic)
    }
}
