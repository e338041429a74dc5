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
mod units;

pub(crate) use contract::DIRECT;
pub(crate) use hierarchy::SubgoalGraph;
pub(crate) use jump_table::JumpTable;
pub(crate) use landmarks::{SubgoalBounds, SubgoalLandmarks};
pub(super) use rows::SubgoalRows;

use super::landmarks::{LANDMARKS, Landmarks};
use super::tables::BakedData;
use crate::base::memory;

use crate::Result;
use crate::movement::GridGraph;
use crate::runtime::Progress;
use contract::Shortcut;
use find::Subgoals;

type Table = Landmarks<LANDMARKS>;

pub(super) fn build(graph: GridGraph, progress: &mut Progress) -> Result<BakedData> {
    progress.begin_stage(0.0..0.15);
    let subgoals = Subgoals::find(graph, progress)?;
    let (mut lists, mut found, mut edges) = (Vec::new(), Vec::new(), 0);
    lists.try_reserve_exact(subgoals.count())?;
    for cell in subgoals.cells() {
        subgoals.sweep(cell, |to, offset| {
            found.push(Shortcut::plain(to, subgoals.units.length(offset)))
        });
        edges += found.len();
        lists.push(memory::collect(found.drain(..))?);
        progress.report(lists.len(), subgoals.count())?;
    }
    // The second test keeps the graph within 32 bytes a cell.
    let is_sparse = edges <= 8 * lists.len() && 3 * edges <= 4 * graph.grid.size().area();
    Ok(match is_sparse && subgoals.units.is_exact {
        true => BakedData::Graph(SubgoalGraph::build(subgoals, lists, progress)?),
        false => BakedData::Subgoals(SubgoalLandmarks::build(subgoals, lists, progress)?),
    })
}
