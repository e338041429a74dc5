//! Baked data: tables that are built ahead of time to make searches faster.
//!
//! A map of squares whose weights are nearly all 1 gets a subgoal graph. That graph becomes either a
//! contraction hierarchy, or landmarks for jump point search. A weighted map gets landmarks for block
//! search. Any other map gets landmarks for A* over cells.
//! Landmarks give the ALT heuristic (A*, landmarks and the triangle inequality).

mod block_landmarks;
mod cell_graph;
mod landmarks;
mod lower_bounds;
mod shortcuts;
pub(crate) mod subgoals;
mod tables;

pub(crate) use block_landmarks::{BlockBounds, BlockLandmarks};
pub(crate) use lower_bounds::{LowerBounds, Row};
pub(crate) use subgoals::{JumpTable, SubgoalBounds, SubgoalLandmarks};
pub use tables::Tables;
pub(crate) use tables::{BakeInput, BakedData, TablesInUse};
