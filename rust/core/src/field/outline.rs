//! The border of the cells that a field has reached.

use std::collections::BTreeSet;

use super::Field;
use super::labels::FAR;
use crate::Result;
use crate::geometry::{Direction, Site, Spot, TileShape};

impl Field {
    /// Closed lines of positions round the reached cells of a floor, and round each hole in them.
    /// Each ends on its first point.
    pub fn outline(&self, floor: i32) -> Result<Vec<Vec<[f32; 2]>>> {
        let (map, floor) = (self.world.floor(floor)?, floor as usize);
        let Some(flood) = self.flood() else { return Ok(Vec::new()) };
        let (lattice, layout) = (flood.ways.lattice(floor), map.layout());
        let ring: &[usize] = if lattice.is_hex() { &[0, 5, 1, 2, 7, 3] } else { &[0, 1, 2, 3] };
        let beside = |spot, side: usize| {
            lattice.beside(spot, Direction::from_index(ring[side % ring.len()]))
        };
        let is_in = |spot| lattice.size.contains(spot) && flood.cost(Site { spot, floor }) < FAR;
        let (region, third) =
            (map.region(), if layout.tiling.shape == TileShape::Hexagon { 1.0 / 3.0 } else { 0.5 });
        let centre = |spot: Spot| {
            layout.centre_of(crate::Cell::new(
                region.x.wrapping_add(spot.x),
                region.y.wrapping_add(spot.y),
            ))
        };
        let between = |a: [f32; 2], b: [f32; 2], share: f32| {
            [0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * share)
        };
        // The corner between one side of a cell and the next.
        let corner = |spot: Spot, side: usize| {
            if !lattice.is_hex() {
                return between(centre(spot), centre(beside(beside(spot, side), side + 1)), 0.5);
            }
            // Two of the three cells that meet there lie in one line of tiles.
            let mut cells = [spot, beside(spot, side), beside(spot, side + 1)];
            let line = |spot: Spot| lattice.point(spot).y;
            let apart = (0..3).find(|&at| line(cells[(at + 1) % 3]) == line(cells[(at + 2) % 3]));
            cells.rotate_left(apart.unwrap_or_default());
            between(between(centre(cells[1]), centre(cells[2]), 0.5), centre(cells[0]), third)
        };

        let mut sides = BTreeSet::new();
        for (site, _) in self.reached().filter(|(site, _)| site.floor == floor) {
            sides.extend(
                (0..ring.len())
                    .filter(|&side| !is_in(beside(site.spot, side)))
                    .map(|side| (site, side)),
            );
        }
        let mut lines = Vec::new();
        while let Some(&(mut site, mut side)) = sides.first() {
            let mut line = Vec::new();
            while sides.remove(&(site, side)) {
                let (ahead, back) =
                    (beside(site.spot, side + 1), (side + ring.len() - 1) % ring.len());
                let next = match is_in(ahead) {
                    false => (site.spot, (side + 1) % ring.len()),
                    true if lattice.is_hex() => (ahead, back),
                    true if is_in(beside(ahead, side)) => (beside(ahead, side), back),
                    true => (ahead, side),
                };
                line.extend((next.1 != side).then(|| corner(site.spot, side)));
                (site.spot, side) = next;
            }
            line.extend(line.first().copied());
            lines.push(line);
        }
        Ok(lines)
    }
}
