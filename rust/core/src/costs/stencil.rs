//! Lists the cells around an agent that decide whether it can stand on a cell.

use super::raster::{BLOCKED, OUT, STOPS, WALL, thin_wall};
use crate::agent::CostProfile;
use crate::geometry::{Direction, Lattice, LocalCell};

/// One nearby cell, and the flags to test on it.
pub(super) struct Probe {
    /// The offset from the agent's cell, for each parity of that cell on a staggered map.
    pub offsets: [LocalCell; 2],
    pub flags: u16,
    /// How many cells too close to a wall the agent is if any of the flags is set.
    pub shortfall: u16,
}

#[derive(Default)]
pub(super) struct Stencil {
    /// The cells that the agent stands on.
    pub body: Vec<Probe>,
    /// The cells in which a wall would be too close.
    pub halo: Vec<Probe>,
    /// The longest offset.
    pub reach: i32,
}

/// One side from each pair of opposite sides. A thin wall is flagged on the cell that has the wall
/// on one of these sides.
pub(super) fn wall_sides(lattice: &Lattice) -> impl Iterator<Item = (usize, Direction)> + use<> {
    [1, 2, 7]
        .map(Direction::from_index)
        .into_iter()
        .take(if lattice.is_hex() { 3 } else { 2 })
        .enumerate()
}

impl Stencil {
    pub fn new(lattice: &Lattice, profile: &CostProfile) -> Self {
        let (last, distance) = (i32::from(profile.size) - 1, i32::from(profile.wall_distance));
        // The number of cells between the body and a point, or -1 within the body.
        let gap = |point: LocalCell| {
            let beyond = |at: i32, last: i32| (-at).max(at - last).max(0);
            let (x, y) = (beyond(point.x, last), beyond(point.y, last));
            match lattice.is_hex() || x + y == 0 {
                true => x.max(y).max(beyond(point.x + point.y, 2 * last)) - 1,
                false => ((x - 1).max(0).pow(2) + (y - 1).max(0).pow(2)).isqrt(),
            }
        };
        let mut stencil = Self::default();
        let span = -distance..=last + distance;
        for point in span.clone().flat_map(|y| span.clone().map(move |x| LocalCell::new(x, y))) {
            let offsets = lattice.offsets_to(point);
            // A thin wall is as far away as the farther of its two cells.
            let thin = wall_sides(lattice).map(|(index, side)| {
                (thin_wall(index), gap(point).max(gap(point + side.offset())))
            });
            let mut body_flags = if gap(point) < 0 { BLOCKED | STOPS | OUT } else { 0 };
            for (flags, gap) in thin.chain([(WALL, gap(point))]).filter(|&(_, gap)| gap < distance)
            {
                let shortfall = (distance - gap) as u16;
                match stencil.halo.last_mut() {
                    _ if gap < 0 => body_flags |= flags,
                    Some(last) if (last.offsets, last.shortfall) == (offsets, shortfall) => {
                        last.flags |= flags
                    }
                    _ => stencil.halo.push(Probe { offsets, flags, shortfall }),
                }
                stencil.reach = stencil.reach.max(offsets[0].longest()).max(offsets[1].longest());
            }
            stencil.body.extend((body_flags != 0).then_some(Probe {
                offsets,
                flags: body_flags,
                shortfall: 0,
            }));
        }
        stencil
    }
}
