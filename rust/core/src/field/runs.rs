//! Canonical Dijkstra: floods square cells of weight 1, one straight run at a time.
//!
//! Only the cells where a route may turn are queued, with the direction of arrival. A run ends at
//! the first cell that it does not improve, because the cheaper route continues from there. It also
//! ends at an [irregular](super::irregular) cell, which is expanded in the ordinary way.

use super::cells::CellFlood;
use super::flood::{Flood, entry, read_entry};
use super::irregular::{TileBits, grid_of, irregular_cells, may_start_run};
use crate::geometry::{DiagonalCost, Direction, Directions, LocalCell, LocalPlace};
use crate::graph::AgentGraph;
use crate::grid::{BitGrid, TILE, TILE_CELLS};
use crate::map::MapFeatures;
use crate::movement::{Forced, scan_within};
use crate::scratch::{BestFirst, Queue};
use crate::{DiagonalMode, Result};

/// Longer runs would get far ahead of the frontier, and label cells that a cheaper run reaches
/// later.
const MAX_TRUNK: i32 = 8;
const MAX_BRANCH: i32 = 55;

/// What is known about the irregular cells of one tile.
#[derive(Clone)]
enum TileKind {
    Unknown,
    Regular,
    Mixed(Box<TileBits>),
}

/// A flood of a world whose floors all have square cells and the same diagonal steps.
pub(super) struct RunFlood {
    graph: AgentGraph,
    cells: CellFlood,
    /// Whether the world may have irregular cells.
    has_rules: bool,
    /// The kind of each tile of labels.
    tiles: Vec<TileKind>,
}

impl RunFlood {
    /// Returns `None` if the floors do not suit this method.
    pub fn new(graph: &AgentGraph) -> Option<Self> {
        let suits = |floor| {
            graph.lattice(floor).tiling().is_square_like()
                && graph.map(floor).diagonal_mode() == graph.map(0).diagonal_mode()
                && graph.lattice(floor).diagonal == graph.lattice(0).diagonal
        };
        graph.floors().all(suits).then(|| Self {
            graph: graph.clone(),
            cells: CellFlood::default(),
            has_rules: graph.features == MapFeatures::Rules || !grid_of(graph, 0).is_uniform(),
            tiles: Vec::new(),
        })
    }

    /// Queues a cell once for each trunk direction. Together, those entries cover every direction.
    pub fn enqueue(&self, queue: &mut Queue, node: usize, cost: f64) {
        let has_diagonals = self.graph.map(0).diagonal_mode() != DiagonalMode::Never;
        let trunks = Directions(if has_diagonals { 0b1111_0000 } else { 0b0101 });
        trunks.for_each(|trunk| queue.push(cost, entry(node, trunk)));
    }

    /// Takes up to `steps` steps. Returns true when the flood is finished.
    pub fn spread(
        &mut self,
        flood: &mut Flood,
        queue: &mut Queue,
        steps: &mut u64,
    ) -> Result<bool> {
        match self.graph.map(0).diagonal_mode() as usize {
            0 => self.spread_in::<0>(flood, queue, steps),
            1 => self.spread_in::<1>(flood, queue, steps),
            2 => self.spread_in::<2>(flood, queue, steps),
            _ => self.spread_in::<3>(flood, queue, steps),
        }
    }

    #[inline(never)]
    fn spread_in<const MODE: usize>(
        &mut self,
        flood: &mut Flood,
        queue: &mut Queue,
        steps: &mut u64,
    ) -> Result<bool> {
        let Self { ref graph, ref mut cells, has_rules, ref mut tiles } = *self;
        let blocked = grid_of(graph, 0).blocked();
        Runs::<MODE> {
            graph,
            floor: 0,
            blocked,
            diagonal: graph.lattice(0).diagonal,
            has_rules,
            tiles,
            flood,
            queue,
        }
        .spread(cells, steps)
    }
}

#[inline(always)]
fn has_bit(bits: &TileBits, node: usize) -> bool {
    bits[node / TILE % TILE] >> (node % TILE) & 1 != 0
}

/// Finds the kind of the tile that holds a labelled cell.
#[cold]
fn classify(tiles: &mut Vec<TileKind>, flood: &Flood, node: usize) {
    let bits = irregular_cells(&flood.graph, flood.labels.places.place_of(node));
    tiles.resize(flood.labels.tile_count(), TileKind::Unknown);
    tiles[node / TILE_CELLS] =
        if bits == [0; TILE] { TileKind::Regular } else { TileKind::Mixed(bits.into()) };
}

struct Runs<'a, const MODE: usize> {
    graph: &'a AgentGraph,
    /// The floor of the current run, which `blocked` belongs to.
    floor: usize,
    blocked: &'a BitGrid,
    diagonal: DiagonalCost,
    has_rules: bool,
    tiles: &'a mut Vec<TileKind>,
    flood: &'a mut Flood,
    queue: &'a mut Queue,
}

impl<const MODE: usize> Runs<'_, MODE> {
    const MODE: DiagonalMode = DiagonalMode::ALL[MODE];

    #[inline(always)]
    fn spread(&mut self, cells: &mut CellFlood, steps: &mut u64) -> Result<bool> {
        self.best_first(
            steps,
            #[inline(always)]
            |runs, cost, id| {
                let (node, arrival) = read_entry(id);
                if cost > runs.flood.labels.page(node)[node % TILE_CELLS] {
                    return Ok(false);
                }

                let place @ LocalPlace { cell, floor } = runs.flood.labels.places.place_of(node);
                if runs.is_irregular(node) || !may_start_run(cost) {
                    return cells.expand(runs.flood, runs.queue, node, place).map(|()| true);
                } else if floor != runs.floor {
                    (runs.floor, runs.blocked) = (floor, grid_of(runs.graph, floor).blocked());
                }
                for direction in Self::MODE.onward(runs.blocked.around(cell), arrival) {
                    match direction.index() {
                        0 => runs.follow::<0, -1>(cell, node, cost),
                        1 => runs.follow::<1, 0>(cell, node, cost),
                        2 => runs.follow::<0, 1>(cell, node, cost),
                        3 => runs.follow::<-1, 0>(cell, node, cost),
                        4 => runs.follow::<-1, -1>(cell, node, cost),
                        5 => runs.follow::<1, -1>(cell, node, cost),
                        6 => runs.follow::<1, 1>(cell, node, cost),
                        _ => runs.follow::<-1, 1>(cell, node, cost),
                    }?;
                }
                Ok(true)
            },
        )
    }

    /// The irregular cells of the tile that holds `node`, if it has any.
    #[inline(always)]
    fn irregular_in_tile(&mut self, node: usize) -> Option<&TileBits> {
        if !self.has_rules {
            return None;
        }
        match self.tiles.get(node / TILE_CELLS) {
            Some(TileKind::Regular) => return None,
            Some(TileKind::Mixed(_)) => {}
            _ => classify(self.tiles, self.flood, node),
        }
        if let TileKind::Mixed(bits) = &self.tiles[node / TILE_CELLS] { Some(bits) } else { None }
    }

    #[inline(always)]
    fn is_irregular(&mut self, node: usize) -> bool {
        self.irregular_in_tile(node).is_some_and(|bits| has_bit(bits, node))
    }

    /// The number of the cell at `cell`, which is one `step` on from the cell numbered `last`.
    #[inline(always)]
    fn next_cell(&mut self, last: usize, cell: LocalCell, step: LocalCell) -> Result<usize> {
        let is_first = |at: i32, step: i32| {
            step != 0 && at as usize % TILE == if step > 0 { 0 } else { TILE - 1 }
        };
        match is_first(cell.x, step.x) | is_first(cell.y, step.y) {
            true => self.flood.labels.add(LocalPlace { cell, floor: self.floor }),
            false => Ok(last.wrapping_add_signed((step.y * TILE as i32 + step.x) as isize)),
        }
    }

    /// Follows one direction. The first step is known to be allowed.
    #[inline(always)]
    fn follow<const DX: i32, const DY: i32>(
        &mut self,
        mut cell: LocalCell,
        mut node: usize,
        mut cost: f64,
    ) -> Result<()> {
        let (step, direction) =
            const { (LocalCell::new(DX, DY), Direction::of(LocalCell::new(DX, DY))) };
        let Some([one_side, other_side]) = Self::MODE.branches(step) else {
            return self.branch(cell, node, cost, step).map(drop);
        };
        for walked in 1.. {
            (cell, cost) =
                (cell + step, cost + self.diagonal.step_cost(1.0, direction.is_diagonal()));
            if cost >= self.flood.limit {
                break;
            }
            node = self.next_cell(node, cell, step)?;
            let label = &mut self.flood.labels.page_mut(node)[node % TILE_CELLS];
            if cost >= *label {
                break;
            }
            *label = cost;
            let blocked = self.blocked;
            let around = || blocked.around(cell);
            if walked == MAX_TRUNK
                || self.is_irregular(node)
                || (Self::MODE.forced() == Forced::Ahead
                    && Self::MODE.forced_turns(around(), direction).0 != 0)
            {
                self.queue.push(cost, entry(node, direction));
                break;
            }
            let has_flanks = self.branch(cell, node, cost, one_side)?
                & self.branch(cell, node, cost, other_side)?;
            let goes_on = match Self::MODE {
                DiagonalMode::OnlyIfNoObstacles => has_flanks && !blocked.get(cell + step),
                DiagonalMode::Never => {
                    (0..blocked.size().height).contains(&(cell.y + DY)) && !blocked.get(cell + step)
                }
                mode => mode.steps(around()).contains(direction),
            };
            if !goes_on {
                break;
            }
        }
        Ok(())
    }

    /// Labels the cells of one branch. Returns whether its first cell is open.
    #[inline(always)]
    fn branch(
        &mut self,
        mut cell: LocalCell,
        mut node: usize,
        mut cost: f64,
        step: LocalCell,
    ) -> Result<bool> {
        let stop = scan_within(self.blocked, cell + step, step, Self::MODE.forced(), MAX_BRANCH);
        let (mut left, mut goes_on) = (stop.distance + i32::from(!stop.is_wall), !stop.is_wall);
        if left == 0 {
            return Ok(false);
        } else if cost + f64::from(left + 1) >= self.flood.limit {
            // The steps are added one at a time, so that they are rounded as the labels will be.
            let costs = std::iter::successors(Some(cost + 1.0), |cost| Some(cost + 1.0));
            let within = costs.take(left as usize).take_while(|&cost| cost < self.flood.limit);
            let within = within.count() as i32;
            (left, goes_on) = (within, goes_on && within == left);
        }
        let offset = (step.y * TILE as i32 + step.x) as isize;
        while left > 0 {
            node = self.next_cell(node, cell + step, step)?;
            let along = (cell.x + step.x) * step.x.abs() + (cell.y + step.y) * step.y.abs();
            let room = if offset > 0 {
                TILE as i32 - along % TILE as i32
            } else {
                along % TILE as i32 + 1
            };
            if let Some(bits) = self.irregular_in_tile(node)
                && let Some(passed) = (0..left.min(room)).find(|&passed| {
                    has_bit(bits, node.wrapping_add_signed(offset * passed as isize))
                })
            {
                (left, goes_on) = (passed + 1, true);
            }
            let (count, page) = (left.min(room), self.flood.labels.page_mut(node));
            for _ in 0..count {
                cost += 1.0;
                let label = &mut page[node % TILE_CELLS];
                if cost >= *label {
                    return Ok(true);
                }
                (*label, node) = (cost, node.wrapping_add_signed(offset));
            }
            (cell, node, left) =
                (cell + step * count, node.wrapping_add_signed(-offset), left - count);
        }
        if goes_on {
            self.queue.push(cost, entry(node, Direction::of(step)));
        }
        Ok(true)
    }
}

impl<const MODE: usize> BestFirst for Runs<'_, MODE> {
    #[inline(always)]
    fn queue(&mut self) -> &mut Queue {
        self.queue
    }
}
