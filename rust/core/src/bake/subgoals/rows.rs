//! Landmark distances for any open cell of a map that has a subgoal graph.
//!
//! Only subgoals have stored distances. A search under rules also asks about other cells, such as
//! those beside a thin wall. Their distances are worked out from the subgoals that they see, and
//! then kept. They depend on the baked data alone, so keeping them changes no answer.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use smallvec::SmallVec;

use super::find::Subgoals;
use super::{LANDMARKS, SubgoalGraph, Table};
use crate::geometry::LocalCell;
use crate::movement::GridGraph;

/// Distances are kept in squares of this many cells a side, up to about 13 MB in all.
const SIDE: usize = 8;
const MAX_SQUARES: usize = 4096;

type Row = [u16; LANDMARKS];
type Square = [OnceLock<Row>; SIDE * SIDE];

#[derive(Default)]
pub(crate) struct RowCache {
    squares: OnceLock<Vec<OnceLock<Box<Square>>>>,
    count: AtomicUsize,
}

#[derive(Clone, Copy)]
pub(crate) struct SubgoalRows<'a> {
    pub(super) subgoals: &'a Subgoals,
    pub(super) table: &'a Table,
    pub(super) cache: &'a RowCache,
}

impl<'a> SubgoalRows<'a> {
    pub fn grid_graph(self) -> GridGraph<'a> {
        self.subgoals.grid_graph()
    }

    /// The cost of one unit of stored distance.
    pub fn quantum(self) -> f64 {
        self.table.quantum / f64::from(self.subgoals.units.straight)
    }

    /// The distances of a cell, if it is a subgoal.
    #[inline(always)]
    pub fn stored(self, cell: LocalCell) -> Option<Row> {
        self.subgoals.number(cell).map(|subgoal| *self.table.row(subgoal as usize))
    }

    /// The distances of a cell that was open when the map was baked.
    pub fn work_out(self, cell: LocalCell) -> Row {
        let (mut exits, units) = (SmallVec::<[_; 128]>::new(), self.subgoals.units);
        self.subgoals.connect(cell, |subgoal, offset| exits.push((subgoal, units.length(offset))));
        self.table
            .bounds_beyond(exits.iter().map(|&(subgoal, rest)| (subgoal as usize, rest.into())))
            .low
    }

    /// Like [`work_out`](Self::work_out), for a cell that other searches will ask about too.
    #[inline(never)]
    pub fn cached(self, cell: LocalCell) -> Row {
        let (across, down) = self.subgoals.grid_graph().grid.size().in_squares(SIDE);
        let squares = self
            .cache
            .squares
            .get_or_init(|| (0..across * down).map(|_| OnceLock::new()).collect());
        let (x, y) = (cell.x as usize, cell.y as usize);
        let square = &squares[y / SIDE * across + x / SIDE];
        if square.get().is_none() && self.cache.count.fetch_add(1, Relaxed) >= MAX_SQUARES {
            return self.work_out(cell);
        }
        let square = square.get_or_init(|| Box::new([const { OnceLock::new() }; _]));
        *square[y % SIDE * SIDE + x % SIDE].get_or_init(|| self.work_out(cell))
    }
}

impl SubgoalGraph {
    /// The hierarchy's landmarks cover only its core. The first call extends them to every subgoal.
    pub(in crate::bake) fn rows(&self) -> SubgoalRows<'_> {
        let table = self.all_landmarks.get_or_init(|| self.extend_landmarks());
        SubgoalRows { subgoals: &self.subgoals, table, cache: &self.cache }
    }

    /// Passes distances down the hierarchy in one sweep, as the PHAST algorithm does.
    fn extend_landmarks(&self) -> Table {
        // Eight more bits keep the rounding on a long way down from adding up.
        const FINE: u32 = 256;
        let (hierarchy, quantum) = (&self.hierarchy, self.landmarks.quantum);
        let mut fine = vec![[u32::from(u16::MAX) * FINE; LANDMARKS]; self.nodes.len()];
        for node in (0..fine.len()).rev() {
            if let Some(in_core) = node.checked_sub(hierarchy.first_in_core) {
                fine[node] = self.landmarks.row(in_core).map(|steps| u32::from(steps) * FINE);
                continue;
            }
            for edge in hierarchy.edges(node) {
                let length = (f64::from(edge.length) / quantum * f64::from(FINE)).min(1e9) as u32;
                let (own, above) = (fine[node], fine[edge.to as usize]);
                fine[node] = std::array::from_fn(|lane| own[lane].min(above[lane] + length));
            }
        }
        let rows = self
            .nodes
            .iter()
            .flat_map(|&node| fine[node as usize].map(|steps| (steps / FINE) as u16));
        Table { rows: rows.collect(), quantum }
    }
}
