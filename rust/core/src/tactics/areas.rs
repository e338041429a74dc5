//! Areas and rooms. Both are read from the connected components that searches keep up to date.

use std::collections::HashSet;

use smallvec::SmallVec;

use super::cell_set::CellSet;
use crate::base::bits::set_bits;
use crate::base::memory;
use crate::components::{Component, FloorComponents};
use crate::costs::around;
use crate::geometry::{LocalCell, LocalPlace, Place};
use crate::graph::AgentGraph;
use crate::grid::{TILE, parts_by_tile, tile_window};
use crate::{Agent, Result, World};

/// The areas of one snapshot of a world. Two cells are in the same area if a chain of moves joins
/// them, in whichever direction each move leads. No path ever leaves its area.
///
/// An id is valid only within one snapshot, because an edit may change the ids of other areas too.
///
/// ```
/// use fast_grid::{Agent, Cell, Map, Place, Region, World};
/// let mut map = Map::new(Region::new(0, 0, 5, 1))?;
/// map.set_solid(Cell::new(2, 0), true)?;
/// let areas = World::from(map).areas(&Agent::default());
/// assert_ne!(areas.id(Place::new(0, 0, 0))?, areas.id(Place::new(4, 0, 0))?);
/// assert_eq!(areas.id(Place::new(2, 0, 0))?, None);
/// # Ok::<(), fast_grid::Error>(())
/// ```
pub struct Areas {
    graph: AgentGraph,
}

impl World {
    /// The areas for an agent. Its allowed region and places play no part.
    pub fn areas(&self, agent: &Agent) -> Areas {
        Areas { graph: AgentGraph::lazy(self.clone(), &agent.rules.bare()) }
    }

    /// The rooms: the areas that remain when the cells of some layers, the doors, are taken out. Links
    /// and all other layers are ignored. Layer 1 is the lowest bit of `door_layers`.
    pub fn rooms(&self, door_layers: u32) -> Areas {
        let mut agent = Agent::default();
        agent.set_blocking_layers(door_layers);
        let mut rooms = self.areas(&agent);
        rooms.graph.has_links = false;
        rooms
    }
}

impl Areas {
    /// The id of the area that a place is in, unless the agent cannot stand there.
    pub fn id(&self, place: Place) -> Result<Option<u32>> {
        let LocalPlace { cell, floor } = self.graph.world.locate(place)?;
        self.read(|floors, id_of| Ok(floors[floor].component_of(cell).map(|own| id_of(floor, own))))
    }

    /// The id of each cell of a floor, row by row. It is -1 where the agent cannot stand.
    pub fn ids(&self, floor: i32) -> Result<Vec<i32>> {
        let (size, floor) = (self.graph.world.floor(floor)?.region().size(), floor as usize);
        self.read(|floors, id_of| {
            let id =
                |cell| floors[floor].component_of(cell).map_or(-1, |own| id_of(floor, own) as i32);
            memory::collect(size.window().cells().map(id))
        })
    }

    /// The places of the area that `place` is in, in order of floor, row and column.
    pub fn places(&self, place: Place) -> Result<Vec<Place>> {
        let (graph, start) = (&self.graph, self.graph.world.locate(place)?);
        let Some(id) = self.id(place)? else { return Ok(Vec::new()) };
        let mut cells = CellSet::new(graph.world.floors())?;
        let tile_of = |place: LocalPlace| {
            place.at(tile_window(place.cell, graph.map(place.floor).region().size()).corner())
        };
        // The search goes from tile to tile, so a small area costs little on a large map.
        let (mut pending, mut seen) = (vec![tile_of(start)], HashSet::from([tile_of(start)]));
        self.read(|floors, id_of| {
            while let Some(corner @ LocalPlace { cell, floor }) = pending.pop() {
                let lattice = graph.map(floor).state().lattice();
                let (window, mut found) = (tile_window(cell, lattice.size), None);
                for y in window.rows.clone() {
                    let word =
                        floors[floor].word(y, cell.x as usize / 64, |own| id_of(floor, own) == id);
                    let bits = (word >> (cell.x % 64)) as u32;
                    let Some(first) = set_bits(bits.into()).next() else { continue };
                    cells.insert_row(corner.at(LocalCell::new(cell.x, y)), bits);
                    for x in [first as u32, bits.ilog2()] {
                        let end = LocalCell::new(cell.x + x as i32, y).window();
                        found.get_or_insert_with(|| end.clone()).include(&end);
                    }
                }
                let Some(found) = found else { continue };
                let mut add = |tile| pending.extend(seen.insert(tile).then_some(tile));
                for near in around(&lattice, &found, lattice.reach) {
                    parts_by_tile(&near).for_each(|(cell, _)| add(tile_of(corner.at(cell))));
                }
                for by_end in [false, true].into_iter().filter(|_| graph.has_links) {
                    for link in graph.links_at(floor, found.clone(), by_end) {
                        add(tile_of(if by_end { link.from } else { link.to }));
                    }
                }
            }
            Ok(())
        })?;
        cells.to_places()
    }

    /// Calls `read` with the components of each floor, and a function from a component to its area.
    fn read<T>(
        &self,
        read: impl FnOnce(&[FloorComponents], &dyn Fn(usize, Component) -> u32) -> Result<T>,
    ) -> Result<T> {
        let floors = self.graph.floors().map(|floor| self.graph.components(floor));
        let floors: SmallVec<[_; 2]> = floors.collect::<Result<_>>()?;
        let components = self.graph.component_graph(&floors)?;
        read(&floors, &components.areas()?)
    }
}

impl std::fmt::Debug for Areas {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Areas").finish_non_exhaustive()
    }
}

const _: () = assert!(TILE == u32::BITS as usize, "a row of a tile is read as one u32");
