//! Canonical Dijkstra for any tiling. It follows the same kind of runs as [`runs`](super::runs),
//! but looks at one cell at a time, because a straight line need not be a row or a column.
//!
//! On hexagons, every second direction is a trunk, and the two directions beside it are its
//! branches.

use std::array::from_fn;
use std::sync::OnceLock;

use super::cells::CellFlood;
use super::flood::{Flood, entry, read_entry};
use super::irregular::{grid_of, irregular_cells, may_start_run};
use crate::geometry::{Direction, Directions, Lattice, LocalCell, LocalPlace};
use crate::graph::AgentGraph;
use crate::grid::{Neighbourhood, TILE, TILE_CELLS, Tile, tile_window};
use crate::scratch::{BestFirst, Queue};
use crate::{Error, Result};

/// Longer runs would get far ahead of the frontier, and label cells that a cheaper run reaches
/// later.
const MAX_TRUNK: u32 = 8;
const MAX_BRANCH: u32 = 32;

/// An irregular cell has this in place of its set of open neighbours.
const IRREGULAR: u8 = 0;

/// For each direction of arrival and each set of open neighbours, the directions in which a route
/// may continue. An irregular cell has all eight, so that every run stops there.
struct Successors([[Directions; 256]; 8]);

impl Successors {
    fn of(graph: &AgentGraph, floor: usize) -> &'static Self {
        static SQUARES: [OnceLock<Successors>; 4] = [const { OnceLock::new() }; _];
        static HEXAGONS: OnceLock<Successors> = OnceLock::new();
        if graph.lattice(floor).is_hex() {
            return HEXAGONS.get_or_init(|| Self::new(on_hexagons));
        }
        let mode = graph.map(floor).diagonal_mode();
        SQUARES[mode as usize].get_or_init(|| {
            Self::new(|arrival, open| {
                let walls = Neighbourhood(Neighbourhood::PATTERNS - 1).opened(LocalCell::default());
                mode.onward(open.map(Direction::offset).fold(walls, Neighbourhood::opened), arrival)
            })
        })
    }

    fn new(onward: impl Fn(Direction, Directions) -> Directions) -> Self {
        Self(from_fn(|arrival| {
            from_fn(|open| match open as u8 {
                IRREGULAR => Directions(u8::MAX),
                open => onward(Direction::from_index(arrival), Directions(open)),
            })
        }))
    }

    /// The directions in which a route continues where nothing is blocked.
    #[inline(always)]
    fn unforced(&self, arrival: Direction) -> Directions {
        self.0[arrival.index()][usize::from(u8::MAX)]
    }

    #[inline(always)]
    fn is_trunk(&self, direction: Direction) -> bool {
        let unforced = self.unforced(direction);
        unforced.contains(direction) && !unforced.0.is_power_of_two()
    }
}

/// A trunk may turn 60 degrees to either side. A branch may do so only if the previous cell could
/// not have made that step first.
fn on_hexagons(arrival: Direction, open: Directions) -> Directions {
    let ring = [0, 5, 1, 2, 7, 3].map(Direction::from_index);
    let Some(at) = ring.iter().position(|&direction| direction == arrival) else {
        return Directions(0);
    };
    let turned = |sixths: usize| ring[(at + sixths) % 6];
    let turns = [0, 1, 5]
        .into_iter()
        .filter(|&sixths| sixths == 0 || at % 2 == 0 || !open.contains(turned(2 * sixths)));
    Directions(turns.fold(0, |set, sixths| set | 1 << turned(sixths).index()) & open.0)
}

/// The set of open neighbours of each cell of the tile that holds `place`, or [`IRREGULAR`].
#[cold]
fn open_neighbours(graph: &AgentGraph, place: LocalPlace) -> Result<Box<Tile<u8>>> {
    /// Each bit of the index becomes the lowest bit of a byte.
    static BYTES: [u64; 256] = {
        let (mut table, mut bits) = ([0; 256], 1);
        while bits < 256 {
            table[bits] = table[bits / 2] << 8 | (bits % 2) as u64;
            bits += 1;
        }
        table
    };
    let (lattice, blocked) = (graph.lattice(place.floor), grid_of(graph, place.floor).blocked());
    let (window, irregular) =
        (tile_window(place.cell, lattice.size), irregular_cells(graph, place));
    let open_from = |first: LocalCell| match (0..lattice.size.height).contains(&first.y) {
        true => !blocked.rows().three_lines(first.y).upward_from(first.x)[1] as u32,
        false => 0,
    };
    let mut tile: Box<Tile<u8>> = bytemuck::try_zeroed_box().map_err(|()| Error::OutOfMemory)?;
    for ((y, row), irregular) in window.rows.zip(tile.as_chunks_mut::<TILE>().0).zip(irregular) {
        const EVEN_COLUMNS: u32 = u32::MAX / 3;
        let (first, mut sets) = (LocalCell::new(window.columns.start, y), [0; TILE / 8]);
        let offsets = [0, 1].map(|x| &lattice.offsets[lattice.parity(LocalCell::new(x, y))]);
        for index in lattice.directions.map(Direction::index) {
            let [even, odd] = offsets.map(|offsets| first + offsets[index]);
            let open = match even == odd {
                true => open_from(even),
                false => open_from(even) & EVEN_COLUMNS | open_from(odd) & !EVEN_COLUMNS,
            };
            for (sets, bits) in sets.iter_mut().zip((open & !irregular).to_le_bytes()) {
                *sets |= BYTES[usize::from(bits)] << index;
            }
        }
        *row = bytemuck::cast(sets.map(u64::to_le_bytes));
    }
    Ok(tile)
}

pub(super) struct LatticeRunFlood {
    graph: AgentGraph,
    cells: CellFlood,
    /// The [`open_neighbours`] of each tile of labels that the flood has touched.
    tiles: Vec<Option<Box<Tile<u8>>>>,
}

impl LatticeRunFlood {
    pub fn new(graph: &AgentGraph) -> Self {
        Self { graph: graph.clone(), cells: CellFlood::default(), tiles: Vec::new() }
    }

    /// Queues a cell once for each trunk direction. Together, those entries cover every direction.
    pub fn enqueue(&self, queue: &mut Queue, floor: usize, node: usize, cost: f64) {
        let successors = Successors::of(&self.graph, floor);
        let trunks = Directions(u8::MAX).filter(|&direction| successors.is_trunk(direction));
        trunks.for_each(|trunk| queue.push(cost, entry(node, trunk)));
    }

    /// Takes up to `steps` steps. Returns true when the flood is finished.
    #[inline(never)]
    pub fn spread(
        &mut self,
        flood: &mut Flood,
        queue: &mut Queue,
        steps: &mut u64,
    ) -> Result<bool> {
        let Self { graph, cells, tiles } = self;
        let (lattice, successors) = (graph.lattice(0), Successors::of(graph, 0));
        let mut runs = Runs { graph, floor: 0, lattice, successors, tiles, flood, queue };
        runs.best_first(steps, |runs, cost, id| {
            let (node, arrival) = read_entry(id);
            if cost > runs.flood.labels.page(node)[node % TILE_CELLS] {
                return Ok(false);
            }

            let place @ LocalPlace { cell, floor } = runs.flood.labels.places.place_of(node);
            if floor != runs.floor {
                (runs.floor, runs.lattice) = (floor, graph.lattice(floor));
                runs.successors = Successors::of(graph, floor);
            }
            let open = runs.open_neighbours(cell, node)?;
            if open == IRREGULAR || !may_start_run(cost) {
                return cells.expand(runs.flood, runs.queue, node, place).map(|()| true);
            }
            for direction in runs.successors.0[arrival.index()][usize::from(open)] {
                match runs.successors.is_trunk(direction) {
                    true => runs.follow::<true>(cell, node, cost, direction),
                    false => runs.follow::<false>(cell, node, cost, direction),
                }?;
            }
            Ok(true)
        })
    }
}

struct Runs<'a> {
    graph: &'a AgentGraph,
    /// The floor of the current run, which `lattice` and `successors` describe.
    floor: usize,
    lattice: &'a Lattice,
    successors: &'static Successors,
    tiles: &'a mut Vec<Option<Box<Tile<u8>>>>,
    flood: &'a mut Flood,
    queue: &'a mut Queue,
}

impl Runs<'_> {
    #[inline(always)]
    fn open_neighbours(&mut self, cell: LocalCell, node: usize) -> Result<u8> {
        if let Some(Some(tile)) = self.tiles.get(node / TILE_CELLS) {
            return Ok(tile[node % TILE_CELLS]);
        }
        self.tiles.resize(self.flood.labels.tile_count(), None);
        let tile = open_neighbours(self.graph, LocalPlace { cell, floor: self.floor })?;
        Ok(self.tiles[node / TILE_CELLS].insert(tile)[node % TILE_CELLS])
    }

    /// Follows one direction. The first step is known to be allowed.
    #[inline]
    fn follow<const IS_TRUNK: bool>(
        &mut self,
        mut cell: LocalCell,
        mut node: usize,
        mut cost: f64,
        direction: Direction,
    ) -> Result<()> {
        let (lattice, index, limit) = (self.lattice, direction.index(), self.flood.limit);
        let (successors, length) = (&self.successors.0[index], lattice.lengths()[index]);
        let unforced = self.successors.unforced(direction);
        // On a staggered map, a straight line takes two offsets in turn.
        let mut step = lattice.offsets[lattice.parity(cell)][index];
        let mut next_step = lattice.offsets[lattice.parity(cell + step)][index];
        for walked in 1.. {
            let next = cell + step;
            cost += length;
            if cost >= limit {
                return Ok(());
            }
            node = match (cell.x ^ next.x) | (cell.y ^ next.y) < TILE as i32 {
                true => node.wrapping_add_signed((step.y * TILE as i32 + step.x) as isize),
                false => self.flood.labels.add(LocalPlace { cell: next, floor: self.floor })?,
            };
            (cell, step, next_step) = (next, next_step, step);
            let label = &mut self.flood.labels.page_mut(node)[node % TILE_CELLS];
            if cost >= *label {
                return Ok(());
            }
            *label = cost;
            let onward = successors[usize::from(self.open_neighbours(cell, node)?)];
            if onward.0 & !unforced.0 != 0
                || walked == if IS_TRUNK { MAX_TRUNK } else { MAX_BRANCH }
            {
                break;
            }
            if IS_TRUNK {
                for branch in Directions(onward.0 & !(1 << index)) {
                    self.follow::<false>(cell, node, cost, branch)?;
                }
            }
            if !onward.contains(direction) {
                return Ok(());
            }
        }
        self.queue.push(cost, entry(node, direction));
        Ok(())
    }
}

impl BestFirst for Runs<'_> {
    #[inline(always)]
    fn queue(&mut self) -> &mut Queue {
        self.queue
    }
}
