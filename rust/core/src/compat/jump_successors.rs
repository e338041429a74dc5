//! Expands a node when jumping is on and no script overrides the costs.

use std::sync::Arc;

use super::AStarGrid;
use super::jump_scan::{Jumper, Ray};
use super::open_list::Packed;
use super::search::{Expand, Search};
use super::successors::{STEPS_X, STEPS_Y, Successors, lanes};
use crate::Result;
use crate::geometry::{Direction, Directions, LocalCell};
use crate::plain_grid::CellMemo;
use crate::scratch::Node;

/// The longest side of a grid whose rays fit in the 16 bits that the cache has for each.
const MAX_CACHED_SIDE: i32 = (1 << 15) - 2;

pub(super) struct Jumps<'a> {
    grid: &'a AStarGrid,
    jumper: Jumper<'a>,
    /// The number of nodes to expand before a cache of rays is worth allocating. An edit of the
    /// grid discards the cache.
    cache_delay: usize,
}

impl<'a> Jumps<'a> {
    pub fn new(grid: &'a AStarGrid, goal: LocalCell) -> Self {
        let size = grid.map.plain().grid.size();
        let fits = size.width.max(size.height) <= MAX_CACHED_SIDE;
        let cache_delay = if fits { size.area() >> 20 } else { usize::MAX };
        Self { grid, jumper: Jumper::new(grid, goal), cache_delay }
    }

    #[inline(always)]
    fn rays(&mut self, cell: LocalCell) -> [Ray; 8] {
        let (plain, jumper) = (self.grid.map.plain(), self.jumper);
        if self.cache_delay > 0 && plain.jumps.get().is_none() {
            self.cache_delay -= 1;
            return jumper.rays(cell);
        }
        let memo = plain.jumps.get_or_init(|| Arc::new(CellMemo::new(plain.grid.size())));
        let words = memo.get(cell, || bytemuck::cast(jumper.rays(cell).map(|ray| !ray.0 as u16)));
        bytemuck::cast::<_, [u16; 8]>(words).map(|bits| Ray((!bits).into()))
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
