//! The subgoal graph, for maps whose weights are all 1.
//!
//! A shortest path only needs to bend at the corners of obstacles, which are called subgoals.
//! Subgoals with only open cells between them are joined by an edge. Where this graph is sparse, as
//! in rooms and mazes, it becomes a contraction hierarchy. On open maps each subgoal has dozens of
//! edges, and contraction only adds more. There the graph is used to build landmarks for jump point
//! search, and is then dropped.

mod contract;
mod find;
mod hierarchy;
mod jump_table;
mod landmarks;
mod rows;

pub(crate) use contract::DIRECT;
pub(crate) use hierarchy::SubgoalGraph;
pub(crate) use jump_table::JumpTable;
pub(crate) use landmarks::{SubgoalBounds, SubgoalLandmarks};
pub(super) use rows::SubgoalRows;

use super::landmarks::{LANDMARKS, Landmarks};
use super::tables::BakedData;
use crate::base::memory;
use crate::geometry::LocalCell;
use crate::movement::GridGraph;
use crate::runtime::Progress;
use crate::{DiagonalMode, Result};
use contract::Shortcut;
use find::Subgoals;

/// Integer lengths for straight and diagonal steps. Their ratio is within 1 part in 10⁸ of √2.
pub(crate) const STRAIGHT_UNITS: u32 = 5741;
const DIAGONAL_UNITS: u32 = 8119;

type Table = Landmarks<LANDMARKS>;

#[inline(always)]
pub(crate) fn length(mode: DiagonalMode, offset: LocalCell) -> u32 {
    let (dx, dy) = (offset.x.unsigned_abs(), offset.y.unsigned_abs());
    let extra =
        if mode == DiagonalMode::Never { STRAIGHT_UNITS } else { DIAGONAL_UNITS - STRAIGHT_UNITS };
    dx.max(dy) * STRAIGHT_UNITS + dx.min(dy) * extra
}

pub(super) fn build(graph: GridGraph, progress: &mut Progress) -> Result<BakedData> {
    progress.begin_stage(0.0..0.15);
    let subgoals = Subgoals::find(graph, progress)?;
    let (mut lists, mut found, mut edges) = (Vec::new(), Vec::new(), 0);
    lists.try_reserve_exact(subgoals.count())?;
    for cell in subgoals.cells() {
        subgoals
            .sweep(cell, |to, offset| found.push(Shortcut::plain(to, length(graph.mode, offset))));
        edges += found.len();
        lists.push(memory::collect(found.drain(..))?);
        progress.report(lists.len(), subgoals.count())?;
    }
    // The second test keeps the graph within 32 bytes a cell.
    let is_sparse = edges <= 8 * lists.len() && 3 * edges <= 4 * graph.grid.size().area();
    Ok(match is_sparse {
        true => BakedData::Graph(SubgoalGraph::build(subgoals, lists, progress)?),
        false => BakedData::Subgoals(SubgoalLandmarks::build(subgoals, lists, progress)?),
    })
}
