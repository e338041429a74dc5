//! The data that debug drawings need: changed regions, thin walls, connected components and
//! clearance.

use crate::base::memory;
use crate::geometry::{LocalCell, LocalPlace};
use crate::graph::AgentGraph;
use crate::grid::{EDGES, edge_bit};
use crate::{Agent, Cell, Field, Map, Region, Result, World};

/// Returns regions that cover the cells that differ between two states of a map, or `None` if too
/// much has changed.
pub fn changes(old: &Map, new: &Map) -> Option<Vec<Region>> {
    let [before, graph] =
        [old, new].map(|map| AgentGraph::new(&map.clone().into(), &Agent::default().rules));
    let windows = graph.changes_since(&before).filter(|_| old.layout() == new.layout())?;
    let region = |(_, window): (usize, crate::geometry::Window)| {
        let corner = new.region().cell_at(window.corner());
        Region::new(corner.x, corner.y, window.columns.len() as i32, window.rows.len() as i32)
    };
    Some(windows.into_iter().map(region).collect())
}

/// Whether any step out of a cell is barred.
#[inline]
pub fn has_edges(map: &Map, cell: Cell) -> bool {
    map.region().to_local(cell).is_ok_and(|local| map.state().overlay.marks.get(local) & EDGES != 0)
}

/// The neighbours to which steps from a cell are barred. Their coordinates do not wrap around the
/// map.
pub fn barred_steps(map: &Map, cell: Cell) -> Result<Vec<Cell>> {
    let (local, lattice) = (map.region().to_local(cell)?, map.state().lattice());
    let offsets = lattice.directions.map(|direction| lattice.beside(local, direction) - local);
    let barred =
        offsets.filter(|&offset| map.state().overlay.marks.get(local) & edge_bit(offset) != 0);
    Ok(barred
        .map(|LocalCell { x, y }| Cell::new(cell.x.wrapping_add(x), cell.y.wrapping_add(y)))
        .collect())
}

/// A number that identifies a snapshot. Two live snapshots have the same number if they share their
/// cells.
pub fn identity(world: &World) -> u64 {
    world
        .floors()
        .iter()
        .fold(0, |all, map| all.rotate_left(7) ^ std::ptr::from_ref(map.state()).addr() as u64)
}

/// The highest cost of any cell that a field has reached.
pub fn greatest_cost(field: &Field) -> f64 {
    field.reached().fold(0.0, |greatest, (_, cost)| if cost > greatest { cost } else { greatest })
}

/// Numbers the connected components of a map for an agent, treating every move as two-way.
pub struct AreaCount {
    graph: AgentGraph,
    /// The component number of each cell, row by row. 0 means that the cell has none.
    pub areas: Vec<u16>,
    /// The index of the next cell to scan.
    next: usize,
    number: u16,
    waiting: Vec<LocalCell>,
}

impl std::fmt::Debug for AreaCount {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("AreaCount").finish_non_exhaustive()
    }
}

impl AreaCount {
    pub fn new(map: &Map, agent: &Agent) -> Result<Self> {
        let graph = AgentGraph::new(&World::from(map.clone()), &agent.rules);
        let areas = memory::zeroed(map.region().size().area())?;
        Ok(Self { graph, areas, next: 0, number: 0, waiting: Vec::new() })
    }

    /// Processes up to this many cells, and returns whether the numbering is complete.
    pub fn advance(&mut self, cells: usize) -> Result<bool> {
        let Self { graph, areas, next, number, waiting } = self;
        let width = graph.lattice(0).size.width as usize;
        for _ in 0..cells {
            if let Some(cell) = waiting.pop() {
                for is_forward in [true, false] {
                    graph.each_move(LocalPlace { cell, floor: 0 }, is_forward, |other| {
                        let area = &mut areas
                            [other.place.cell.y as usize * width + other.place.cell.x as usize];
                        if *area == 0 && other.cell_cost.is_open() {
                            *area = *number;
                            waiting.push(other.place.cell);
                        }
                        Ok(())
                    })?;
                }
            } else if *next < areas.len() {
                let cell = LocalCell::new((*next % width) as i32, (*next / width) as i32);
                if areas[*next] == 0 && graph.is_open(LocalPlace { cell, floor: 0 })? {
                    // The number is a hash of the component's first cell, so that edits elsewhere
                    // do not change it.
                    *number = ((*next as u32).wrapping_mul(0x9E37_79B9) >> 16).max(1) as u16;
                    areas[*next] = *number;
                    waiting.push(cell);
                }
                *next += 1;
            } else {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Measures how close walls are to an agent, efficiently for many cells.
pub struct Nearness([AgentGraph; 2]);

impl std::fmt::Debug for Nearness {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Nearness").finish_non_exhaustive()
    }
}

impl Nearness {
    /// The distance at which walls no longer count.
    const REACH: u8 = 8;

    pub fn new(map: &Map, agent: &Agent) -> Result<Self> {
        let (world, mut near, mut far) = (World::from(map.clone()), agent.clone(), agent.clone());
        near.set_wall_distance(Self::REACH)
            .and(near.set_wall_cost(1.0))
            .and(far.set_wall_distance(0))?;
        Ok(Self([near, far].map(|agent| AgentGraph::new(&world, &agent.rules))))
    }

    /// Returns 1 beside a wall, falling to 0 in open space, or `None` where the agent does not fit.
    pub fn at(&self, cell: Cell) -> Option<f32> {
        let weight =
            |graph: &AgentGraph| Some(graph.cell_cost(graph.locate(cell.into())?).ok()?.weight);
        Some(weight(&self.0[0])? - weight(&self.0[1])?).filter(|nearness| nearness.is_finite())
    }
}
