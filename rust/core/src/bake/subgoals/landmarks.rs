//! The landmark (ALT) heuristic for jump point search. Distances are stored only for subgoals.

use super::contract::Shortcut;
use super::find::Subgoals;
use super::rows::{RowCache, SubgoalRows};
use super::units::MIN_STRAIGHT;
use super::{JumpTable, LANDMARKS, Table};
use crate::Result;
use crate::bake::landmarks::{GoalBounds, LandmarkGraph};
use crate::geometry::LocalCell;
use crate::runtime::Progress;

pub(crate) struct SubgoalLandmarks {
    subgoals: Subgoals,
    table: Table,
    cache: RowCache,
    /// This is `None` where subgoals are so dense that the baked data would exceed 32 bytes a cell.
    pub branches: Option<JumpTable>,
}

pub(crate) type SubgoalBounds = GoalBounds<LANDMARKS>;

impl SubgoalLandmarks {
    pub(super) fn build(
        subgoals: Subgoals,
        lists: Vec<Vec<Shortcut>>,
        progress: &mut Progress,
    ) -> Result<Self> {
        progress.begin_stage(0.15..1.0);
        let (table, graph) = (Table::build(&lists, progress)?, subgoals.grid_graph());
        let has_room = table.bytes() <= (31 - JumpTable::BYTES_PER_CELL) * graph.grid.size().area();
        let branches = has_room.then(|| JumpTable::build(graph, progress)).transpose()?;
        Ok(Self { subgoals, table, branches, cache: RowCache::default() })
    }

    pub(in crate::bake) fn rows(&self) -> SubgoalRows<'_> {
        SubgoalRows { subgoals: &self.subgoals, table: &self.table, cache: &self.cache }
    }

    /// The bounds for the nearest of these open cells.
    pub fn bounds_for(&self, goals: &[LocalCell]) -> SubgoalBounds {
        let units = self.subgoals.units;
        let bounds_for = |&goal: &LocalCell| {
            let mut exits = smallvec::SmallVec::<[_; 128]>::new();
            self.subgoals
                .connect(goal, |subgoal, offset| exits.push((subgoal, units.length(offset))));
            self.table
                .bounds_beyond(exits.iter().map(|&(subgoal, rest)| (subgoal as usize, rest.into())))
        };
        goals.iter().map(bounds_for).fold(GoalBounds::NONE, GoalBounds::either)
    }

    /// A lower bound on the cost from `cell` to the goal. It is 0 if the cell is not a subgoal.
    #[inline(always)]
    pub fn bound(&self, cell: LocalCell, bounds: &SubgoalBounds) -> f64 {
        let bound = |subgoal| {
            self.table.bound(subgoal as usize, bounds)
                * (1.0 / f64::from(self.subgoals.units.straight))
        };
        self.subgoals.number(cell).map_or(0.0, bound)
    }

    pub fn bytes(&self) -> usize {
        self.subgoals.bytes()
            + self.table.bytes()
            + self.branches.as_ref().map_or(0, JumpTable::bytes)
    }
}

impl LandmarkGraph for Vec<Vec<Shortcut>> {
    fn node_count(&self) -> usize {
        self.len()
    }

    #[inline(always)]
    fn each_edge(&self, node: usize, mut visit: impl FnMut(usize, f64)) {
        self[node].iter().for_each(|edge| visit(edge.to as usize, edge.length.into()));
    }

    fn scales(&self) -> (f64, f64) {
        (MIN_STRAIGHT.into(), MIN_STRAIGHT.into())
    }
}
