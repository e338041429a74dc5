//! The border of the cells that a field has reached.

use std::collections::BTreeSet;

use super::Field;
use super::labels::FAR;
use crate::Result;
use crate::geometry::{Direction, LocalCell, LocalPlace, TileShape};

impl Field {
    /// Returns closed polylines around the reached cells of a floor, and around each hole in them.
    /// Each polyline ends on its first point.
    pub fn outline(&self, floor: i32) -> Result<Vec<Vec<[f32; 2]>>> {
        let (map, floor) = (self.world.floor(floor)?, floor as usize);
        let Some(flood) = self.flood() else { return Ok(Vec::new()) };
        let (lattice, layout) = (flood.graph.lattice(floor), map.layout());
        let ring: &[usize] = if lattice.is_hex() { &[0, 5, 1, 2, 7, 3] } else { &[0, 1, 2, 3] };
        let beside = |cell, side: usize| {
            lattice.beside(cell, Direction::from_index(ring[side % ring.len()]))
        };
        let is_in = |cell| {
            let place = LocalPlace { cell, floor };
            lattice.size.contains(cell) && flood.cost(place) < FAR && !flood.hides(place)
        };
        let (region, third) =
            (map.region(), if layout.tiling.shape == TileShape::Hexagon { 1.0 / 3.0 } else { 0.5 });
        let centre = |cell: LocalCell| {
            layout.centre_of(crate::Cell::new(
                region.x.wrapping_add(cell.x),
                region.y.wrapping_add(cell.y),
            ))
        };
        let between = |a: [f32; 2], b: [f32; 2], share: f32| {
            [0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * share)
        };
        // The corner between one side of a cell and the next.
        let corner = |cell: LocalCell, side: usize| {
            if !lattice.is_hex() {
                return between(centre(cell), centre(beside(beside(cell, side), side + 1)), 0.5);
            }
            // Two of the three cells that meet there lie in one line of tiles.
            let mut cells = [cell, beside(cell, side), beside(cell, side + 1)];
            let line = |cell: LocalCell| lattice.point(cell).y;
            let apart = (0..3).find(|&at| line(cells[(at + 1) % 3]) == line(cells[(at + 2) % 3]));
            cells.rotate_left(apart.unwrap_or_default());
            between(between(centre(cells[1]), centre(cells[2]), 0.5), centre(cells[0]), third)
        };

        let mut sides = BTreeSet::new();
        for (place, _) in self.reached().filter(|(place, _)| place.floor == floor) {
            sides.extend(
                (0..ring.len())
                    .filter(|&side| !is_in(beside(place.cell, side)))
                    .map(|side| (place, side)),
            );
        }
        let mut lines = Vec::new();
        while let Some(&(mut place, mut side)) = sides.first() {
            let mut line = Vec::new();
            while sides.remove(&(place, side)) {
                let (ahead, back) =
                    (beside(place.cell, side + 1), (side + ring.len() - 1) % ring.len());
                let next = match is_in(ahead) {
                    false => (place.cell, (side + 1) % ring.len()),
                    true if lattice.is_hex() => (ahead, back),
                    true if is_in(beside(ahead, side)) => (beside(ahead, side), back),
                    true => (ahead, side),
                };
                line.extend((next.1 != side).then(|| corner(place.cell, side)));
                (place.cell, side) = next;
            }
            line.extend(line.first().copied());
            lines.push(line);
        }
        Ok(lines)
    }
}
