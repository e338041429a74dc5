//! Computes the costs of a node's eight successors at once with SIMD, which avoids branches that
//! the processor cannot predict.

use wide::f32x4;

use super::Heuristic;
use super::open_list::{Key, Packed};
use super::search::Search;
use crate::Result;
use crate::geometry::{Directions, LocalCell};
use crate::scratch::Node;

/// A number for each direction: the straight ones, then the diagonals.
pub(super) type Lanes = [f32x4; 2];

pub(super) const STEPS_X: Lanes =
    [f32x4::from_array([0., 1., 0., -1.]), f32x4::from_array([-1., 1., 1., -1.])];
pub(super) const STEPS_Y: Lanes =
    [f32x4::from_array([-1., 0., 1., 0.]), f32x4::from_array([-1., -1., 1., 1.])];

#[inline(always)]
pub(super) fn lanes(value: impl Fn(usize) -> f32) -> Lanes {
    [
        f32x4::from_array([value(0), value(1), value(2), value(3)]),
        f32x4::from_array([value(4), value(5), value(6), value(7)]),
    ]
}

pub(super) struct Successors {
    /// The directions that have a successor. The values in the other lanes are ignored.
    pub directions: Directions,
    pub thresholds: Lanes,
    /// The cost of moving to each successor.
    pub costs: Lanes,
    pub dx: Lanes,
    pub dy: Lanes,
}

impl Successors {
    /// Closes the front of the open list, which is `parent`, and offers the successors in order.
    /// `strides` holds the difference between each successor's node number and the parent's.
    #[inline(always)]
    pub fn offer(
        self,
        search: &mut Search<Packed>,
        (parent, g): (Node, f32),
        strides: &[u32; 8],
        from_goal: LocalCell,
        estimate: Heuristic,
    ) -> Result<()> {
        let gs = [self.costs[0] + g, self.costs[1] + g];
        let (x, y) = (from_goal.x as f32, from_goal.y as f32);
        let fs = [
            gs[0] + estimate.lengths(self.dx[0] + x, self.dy[0] + y),
            gs[1] + estimate.lengths(self.dx[1] + x, self.dy[1] + y),
        ];
        let no_better = gs[0].simd_ge(self.thresholds[0]).to_bitmask()
            | gs[1].simd_ge(self.thresholds[1]).to_bitmask() << 4;
        let unseen = self.thresholds[0].is_nan().to_bitmask()
            | self.thresholds[1].is_nan().to_bitmask() << 4;
        let [fs, gs]: [[f32; 8]; 2] = bytemuck::cast([fs, gs]);

        // This call mostly waits for memory, so the processor does the sums above meanwhile.
        search.close_front()?;
        for lane in Directions(self.directions.0 & !no_better as u8).map(|step| step.index()) {
            let key = Packed::new(fs[lane], gs[lane]);
            let node = Node(parent.0.wrapping_add(strides[lane]));
            search.offer(node, parent, key, gs[lane], unseen >> lane & 1 != 0);
        }
        Ok(())
    }
}
