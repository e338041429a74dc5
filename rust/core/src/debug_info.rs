//! What a drawing of a map needs to know beyond its cells.

use crate::base::memory;
use crate::geometry::{LocalCell, LocalPlace};
use crate::graph::AgentGraph;
use crate::grid::{EDGES, edge_bit};
use crate::{Agent, Cell, Field, Map, Region, Result, World};

/// Regions round the cells that differ between two states of a map, or `None` if too much does.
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

/// The neighbours to which steps from a cell are barred, as they would lie with no seam between.
pub fn barred_steps(map: &Map, cell: Cell) -> Result<Vec<Cell>> {
    let (local, lattice) = (map.region().to_local(cell)?, map.state().lattice());
    let offsets = lattice.directions.map(|direction| lattice.beside(local, direction) - local);
    let barred =
        offsets.filter(|&offset| map.state().overlay.marks.get(local) & edge_bit(offset) != 0);
    Ok(barred
        .map(|LocalCell { x, y }| Cell::new(cell.x.wrapping_add(x), cell.y.wrapping_add(y)))
        .collect())
}

/// A number that differs between two snapshots that are held at once, unless their cells are shared.
pub fn identity(world: &World) -> u64 {
    world
        .floors()
        .iter()
        .fold(0, |all, map| all.rotate_left(7) ^ std::ptr::from_ref(map.state()).addr() as u64)
}

pub fn greatest_cost(field: &Field) -> f64 {
    field.reached().fold(0.0, |greatest, (_, cost)| if cost > greatest { cost } else { greatest })
}

/// Numbers the areas of a map within which an agent's moves, taken either way, join all cells.
pub struct AreaCount {
    graph: AgentGraph,
    /// Row by row. 0 is no area.
    pub areas: Vec<u16>,
    /// The index of the first cell that may not have its number.
    next: usize,
    number: u16,
    waiting: Vec<LocalCell>,
}

impl AreaCount {
    pub fn new(map: &Map, agent: &Agent) -> Result<Self> {
        let (graph, areas) = (
            AgentGraph::new(&World::from(map.clone()), &agent.rules),
            memory::zeroed(map.region().size().area())?,
        );
        Ok(Self { graph, areas, next: 0, number: 0, waiting: Vec::new() })
    }

    /// Looks at up to this many cells, and says whether it is done.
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
                    // It comes from the first cell, so that an edit elsewhere leaves it as it was.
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

/// How near walls are to an agent, for many cells at once.
pub struct Nearness([AgentGraph; 2]);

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

    /// 1 beside a wall and 0 in the open, or `None` where the agent does not fit.
    pub fn at(&self, cell: Cell) -> Option<f32> {
        let weight =
            |graph: &AgentGraph| Some(graph.cell_cost(graph.locate(cell.into())?).ok()?.weight);
        Some(weight(&self.0[0])? - weight(&self.0[1])?).filter(|nearness| nearness.is_finite())
    }
}
