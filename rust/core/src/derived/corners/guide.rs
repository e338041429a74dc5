//! Landmarks at the corners alone, which are the cells that jump point search asks about.

use super::contract::Shortcut;
use super::sweep::Corners;
use super::{Branches, LANDMARKS, STRAIGHT, Table, length};
use crate::Result;
use crate::derived::landmarks::{Aim, Network};
use crate::derived::progress::Progress;
use crate::geometry::Spot;

pub(crate) struct CornerLandmarks {
    corners: Corners,
    table: Table,
    /// Left out where corners are so dense that it would take the tables past 32 bytes a cell.
    pub branches: Option<Branches>,
}

pub(crate) type CornerAim = Aim<LANDMARKS>;

impl CornerLandmarks {
    pub(super) fn build(
        corners: Corners,
        lists: Vec<Vec<Shortcut>>,
        progress: &mut Progress,
    ) -> Result<Self> {
        progress.begin_stage(0.15..1.0);
        let (table, ground) = (Table::build(&lists, progress)?, corners.ground());
        let has_room =
            table.bytes() <= (31 - Branches::BYTES_PER_CELL) * ground.grid.size().cells();
        let branches = has_room.then(|| Branches::build(ground, progress)).transpose()?;
        Ok(Self { corners, table, branches })
    }

    /// The aim for the nearest of these open cells.
    pub fn aim_at(&self, goals: &[Spot]) -> CornerAim {
        let mode = self.corners.ground().mode;
        let aim_at = |&goal: &Spot| {
            let mut exits = smallvec::SmallVec::<[_; 128]>::new();
            self.corners.connect(goal, |corner, offset| exits.push((corner, length(mode, offset))));
            self.table
                .aim_beyond(exits.iter().map(|&(corner, rest)| (corner as usize, rest.into())))
        };
        goals.iter().map(aim_at).fold(Aim::NONE, Aim::either)
    }

    /// No more than the cost from `spot` to the goal. It knows nothing of a cell that is no corner.
    #[inline(always)]
    pub fn bound(&self, spot: Spot, aim: &CornerAim) -> f64 {
        let bound = |corner| self.table.bound(corner as usize, aim) * (1.0 / f64::from(STRAIGHT));
        self.corners.number(spot).map_or(0.0, bound)
    }

    pub fn bytes(&self) -> usize {
        self.corners.bytes()
            + self.table.bytes()
            + self.branches.as_ref().map_or(0, Branches::bytes)
    }
}

impl Network for Vec<Vec<Shortcut>> {
    fn node_count(&self) -> usize {
        self.len()
    }

    fn has_edges(&self, node: usize) -> bool {
        !self[node].is_empty()
    }

    #[inline(always)]
    fn each_edge(&self, node: usize, mut visit: impl FnMut(usize, f64)) {
        self[node].iter().for_each(|edge| visit(edge.to as usize, edge.length.into()));
    }

    fn scales(&self) -> (f64, f64) {
        (STRAIGHT.into(), STRAIGHT.into())
    }
}
