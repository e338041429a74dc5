//! What a drawing of a map needs to know beyond its cells.

use crate::geometry::{Site, Spot};
use crate::grid::{EDGES, edge_bit};
use crate::rules::Ways;
use crate::{Agent, Cell, Field, Map, Region, Result, World, memory};

/// Regions round the cells that differ between two states of a map, or `None` if too much does.
pub fn changes(old: &Map, new: &Map) -> Option<Vec<Region>> {
    let [before, ways] =
        [old, new].map(|map| Ways::new(&map.clone().into(), &Agent::default().mover));
    let windows = ways.changes_since(&before).filter(|_| old.layout() == new.layout())?;
    let region = |(_, window): (usize, crate::geometry::Window)| {
        let corner = new.region().cell_at(window.corner());
        Region::new(corner.x, corner.y, window.columns.len() as i32, window.rows.len() as i32)
    };
    Some(windows.into_iter().map(region).collect())
}

/// Whether any step out of a cell is barred.
#[inline]
pub fn has_edges(map: &Map, cell: Cell) -> bool {
    map.region().spot_of(cell).is_ok_and(|spot| map.state().overlay.marks.get(spot) & EDGES != 0)
}

/// The neighbours to which steps from a cell are barred, as they would lie with no seam between.
pub fn barred_steps(map: &Map, cell: Cell) -> Result<Vec<Cell>> {
    let (spot, lattice) = (map.region().spot_of(cell)?, map.state().lattice());
    let offsets = lattice.directions.map(|direction| lattice.beside(spot, direction) - spot);
    let barred =
        offsets.filter(|&offset| map.state().overlay.marks.get(spot) & edge_bit(offset) != 0);
    Ok(barred
        .map(|Spot { x, y }| Cell::new(cell.x.wrapping_add(x), cell.y.wrapping_add(y)))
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
    ways: Ways,
    /// Row by row. 0 is no area.
    pub areas: Vec<u16>,
    /// The index of the first cell that may not have its number.
    next: usize,
    number: u16,
    waiting: Vec<Spot>,
}

impl AreaCount {
    pub fn new(map: &Map, agent: &Agent) -> Result<Self> {
        let (ways, areas) = (
            Ways::new(&World::from(map.clone()), &agent.mover),
            memory::zeroed(map.region().size().cells())?,
        );
        Ok(Self { ways, areas, next: 0, number: 0, waiting: Vec::new() })
    }

    /// Looks at up to this many cells, and says whether it is done.
    pub fn advance(&mut self, cells: usize) -> Result<bool> {
        let Self { ways, areas, next, number, waiting } = self;
        let width = ways.lattice(0).size.width as usize;
        for _ in 0..cells {
            if let Some(spot) = waiting.pop() {
                for is_forward in [true, false] {
                    ways.each_move(Site { spot, floor: 0 }, is_forward, |other| {
                        let area = &mut areas
                            [other.site.spot.y as usize * width + other.site.spot.x as usize];
                        if *area == 0 && other.footing.is_open() {
                            *area = *number;
                            waiting.push(other.site.spot);
                        }
                        Ok(())
                    })?;
                }
            } else if *next < areas.len() {
                let spot = Spot::new((*next % width) as i32, (*next / width) as i32);
                if areas[*next] == 0 && ways.footing(Site { spot, floor: 0 })?.is_open() {
                    // It comes from the first cell, so that an edit elsewhere leaves it as it was.
                    *number = ((*next as u32).wrapping_mul(0x9E37_79B9) >> 16).max(1) as u16;
                    areas[*next] = *number;
                    waiting.push(spot);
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
pub struct Nearness([Ways; 2]);

impl Nearness {
    /// The distance at which walls no longer count.
    const REACH: u8 = 8;

    pub fn new(map: &Map, agent: &Agent) -> Result<Self> {
        let (world, mut near, mut far) = (World::from(map.clone()), agent.clone(), agent.clone());
        near.set_wall_distance(Self::REACH)
            .and(near.set_wall_cost(1.0))
            .and(far.set_wall_distance(0))?;
        Ok(Self([near, far].map(|agent| Ways::new(&world, &agent.mover))))
    }

    /// 1 beside a wall and 0 in the open, or `None` where the agent does not fit.
    pub fn at(&self, cell: Cell) -> Option<f32> {
        let price = |ways: &Ways| Some(ways.footing(ways.site(cell.into())?).ok()?.price);
        Some(price(&self.0[0])? - price(&self.0[1])?).filter(|nearness| nearness.is_finite())
    }
}
