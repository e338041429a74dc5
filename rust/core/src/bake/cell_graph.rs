//! The cells of a map as an undirected graph, from which landmarks are built.
//!
//! A step costs the weight of the cell entered, so the two directions differ. Charging half of
//! each cell's weight on entering and half on leaving makes straight steps the same both ways, and
//! changes a route's cost by only half the difference between its ends. Diagonals take the cheaper
//! of their two directions, and a one-way step counts as two-way. One table then gives a lower bound
//! for both directions.

use super::landmarks::LandmarkGraph;
use crate::Result;
use crate::base::memory;
use crate::geometry::{Direction, Directions, Lattice, LocalCell};
use crate::grid::{Grid, WeightRange};

pub(super) struct CellGraph {
    pub lattice: Lattice,
    /// For each cell, its steps, and whether each neighbour's index is at one of the `strides`.
    steps: Vec<(Directions, Option<bool>)>,
    weights: Vec<f32>,
    /// For each parity, the offset from a cell's index to each neighbour's.
    strides: [[isize; 8]; 2],
    range: WeightRange,
    is_uniform: bool,
    pub has_diagonals: bool,
}

impl CellGraph {
    /// `exits` gives the steps out of an open cell. Those that end on a blocked cell are left out.
    pub fn new(
        grid: &Grid,
        lattice: &Lattice,
        exits: impl Fn(LocalCell) -> Result<Directions>,
    ) -> Result<Self> {
        let (window, width) = (grid.size().window(), grid.size().width as isize);
        let inner = window.grown(-lattice.reach);
        let parity = |cell| inner.contains(cell).then(|| lattice.parity(cell) == 1);
        let mut graph = Self {
            lattice: *lattice,
            steps: memory::collect(window.cells().map(|cell| (Directions(0), parity(cell))))?,
            weights: memory::collect(window.cells().map(|cell| grid.entry_weight(cell)))?,
            strides: lattice
                .offsets
                .map(|offsets| offsets.map(|step| step.y as isize * width + step.x as isize)),
            range: grid.weight_range(),
            is_uniform: grid.is_uniform(),
            has_diagonals: false,
        };
        for (node, cell) in
            window.cells().enumerate().filter(|&(_, cell)| !grid.blocked().get(cell))
        {
            for direction in exits(cell)? {
                if let Some(next) =
                    graph.neighbour(node, direction).filter(|&next| graph.weights[next].is_finite())
                {
                    graph.steps[node].0.0 |= 1 << direction.index();
                    graph.steps[next].0.0 |= 1 << direction.opposite().index();
                    graph.has_diagonals |= lattice.is_diagonal(direction);
                }
            }
        }
        Ok(graph)
    }

    #[inline(always)]
    pub fn cell(&self, node: usize) -> LocalCell {
        let width = self.lattice.size.width as u32;
        LocalCell::new((node as u32 % width) as i32, (node as u32 / width) as i32)
    }

    #[inline(always)]
    fn neighbour(&self, node: usize, direction: Direction) -> Option<usize> {
        let Some(parity) = self.steps[node].1 else {
            let cell = self.lattice.neighbour(self.cell(node), direction)?;
            return Some((cell.y * self.lattice.size.width + cell.x) as usize);
        };
        Some(node.wrapping_add_signed(self.strides[usize::from(parity)][direction.index()]))
    }

    /// Gives `visit` each neighbour in the `wanted` directions, with the cost of the step.
    #[inline(always)]
    fn each_step(&self, node: usize, wanted: u8, mut visit: impl FnMut(usize, f64)) {
        let own = f64::from(self.weights[node]);
        for direction in Directions(self.steps[node].0.0 & wanted) {
            let Some(next) = self.neighbour(node, direction) else { continue };
            let other = f64::from(self.weights[next]);
            let extra = self.lattice.step_cost(1.0, direction) - 1.0;
            visit(next, (own + other) / 2.0 + extra * if own < other { own } else { other });
        }
    }
}

impl LandmarkGraph for CellGraph {
    fn node_count(&self) -> usize {
        self.steps.len()
    }

    #[inline(always)]
    fn each_edge(&self, node: usize, visit: impl FnMut(usize, f64)) {
        self.each_step(node, u8::MAX, visit);
    }

    fn scales(&self) -> (f64, f64) {
        (self.range.least.max(self.range.usual / 8.0), self.range.usual)
    }

    fn has_whole_costs(&self) -> bool {
        self.is_uniform && (!self.has_diagonals || self.lattice.diagonal.exact().fract() == 0.0)
    }
}

/// The graph for an agent with a turn cost. Each cell has a node for each axis along which the agent
/// can face. Turning right round is free here, which keeps the graph undirected.
pub(super) struct TurningGraph {
    cells: CellGraph,
    /// One direction of each axis, in order round the cell.
    axes: &'static [usize],
    /// The cost of turning from one axis to the next.
    turn: f64,
}

impl TurningGraph {
    pub fn new(cells: CellGraph, turn_cost: f64) -> Self {
        let axes: &[usize] = if cells.lattice.is_hex() { &[0, 5, 1] } else { &[0, 5, 1, 6] };
        Self { cells, axes, turn: 2.0 * turn_cost / axes.len() as f64 }
    }
}

impl LandmarkGraph for TurningGraph {
    fn node_count(&self) -> usize {
        4 * self.cells.node_count()
    }

    fn row_count(&self) -> usize {
        self.cells.node_count()
    }

    /// A cell's row is that of its first axis.
    fn row(&self, node: u32) -> Option<usize> {
        node.is_multiple_of(4).then_some(node as usize / 4)
    }

    #[inline(always)]
    fn each_edge(&self, node: usize, mut visit: impl FnMut(usize, f64)) {
        let (cell, axis, last) = (node / 4, node % 4, self.axes.len() - 1);
        if axis <= last && self.cells.steps[cell].0.0 != 0 {
            let both_ways = 1 << self.axes[axis] | 1 << (self.axes[axis] ^ 2);
            self.cells.each_step(cell, both_ways, |next, cost| visit(4 * next + axis, cost));
            visit(4 * cell + if axis == last { 0 } else { axis + 1 }, self.turn);
            visit(4 * cell + if axis == 0 { last } else { axis - 1 }, self.turn);
        }
    }

    fn scales(&self) -> (f64, f64) {
        self.cells.scales()
    }
}
