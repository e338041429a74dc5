//! Successors with jumping and without overrides.

use std::sync::Arc;

use super::AStarGrid;
use super::jump::{Jumper, Ray};
use super::open_list::Packed;
use super::search::{Expand, Search};
use super::successors::{STEPS_X, STEPS_Y, Successors, lanes};
use crate::Result;
use crate::geometry::{Direction, Directions, LocalCell};
use crate::plain_grid::CellMemo;
use crate::scratch::Node;

/// The longest side whose rays fit in 16 bits.
const MOST_REMEMBERED: i32 = (1 << 15) - 2;

pub(super) struct Jumps<'a> {
    grid: &'a AStarGrid,
    jumper: Jumper<'a>,
    /// Nodes still to close before a memo is worth making. An edit discards the memo.
    patience: usize,
}

impl<'a> Jumps<'a> {
    pub fn new(grid: &'a AStarGrid, goal: LocalCell) -> Self {
        let size = grid.map.plain().grid.size();
        let fits = size.width.max(size.height) <= MOST_REMEMBERED;
        let patience = if fits { size.area() >> 20 } else { usize::MAX };
        Self { grid, jumper: Jumper::new(grid, goal), patience }
    }

    #[inline(always)]
    fn rays(&mut self, cell: LocalCell) -> [Ray; 8] {
        let (plain, jumper) = (self.grid.map.plain(), self.jumper);
        if self.patience > 0 && plain.jumps.get().is_none() {
            self.patience -= 1;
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
        rays[toward.index()] = self.jumper.heed_goal(cell, toward, rays[toward.index()]);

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
        let bars = lanes(|lane| search.bars()[nodes[lane].index()]);
        let successors = Successors { directions, bars, costs, dx, dy };
        let strides = nodes.map(|other| other.0.wrapping_sub(node.0));
        successors.offer(
            search,
            (node, g),
            &strides,
            cell - self.jumper.goal,
            self.grid.estimate_heuristic,
        )
    }
}
