//! Reads a field as directions at any angle.
//!
//! Each cell has an *aim*: the last cell of its route that a straight line reaches over ground of
//! one weight. This is the first corner of the route after string pulling. A unit heads from its own
//! position for the centre of the aim. Aims are found on first use, and then cached.

use std::sync::atomic::Ordering::Relaxed;

use super::Field;
use super::flood::Flood;
use super::labels::FAR;
use super::steer::{Vector, vector};
use super::walker::Walker;
use crate::Result;
use crate::geometry::{Direction, LocalCell, LocalPlace};

/// An aim is at most this many straight runs along the route.
const MAX_RUNS: usize = 16;
/// An aim is at most this many cells away, so that both its coordinates fit in one cached value.
const MAX_REACH: i32 = (1 << 14) - 1;

impl Field {
    /// Like [`directions`](Self::directions), but each direction points straight at the seed, or at
    /// the next corner on the way there. The position of a large agent is the middle of all the
    /// cells that it covers.
    pub fn smooth_directions(
        &self,
        floor: i32,
        positions: impl Iterator<Item = [f32; 2]>,
        take: impl FnMut([f32; 2]),
    ) -> Result<()> {
        let far_corner = self.settings.agent.rules.body().last().unwrap_or_default();
        let steer = |flood: &_, place, within: Vector| match self.aim(flood, place)? {
            LocalCell { x: 0, y: 0 } => self.head_for_next(flood, place, within),
            aim => Ok([0, 1].map(|axis| vector(aim)[axis] - within[axis])),
        };
        self.each_direction(
            floor,
            vector(far_corner).map(|part| part / 2.0),
            positions,
            steer,
            take,
        )
    }

    /// The axial offset from a cell to its aim. It is zero if a unit must go by the next cell.
    #[inline]
    fn aim(&self, flood: &Flood, place: LocalPlace) -> Result<LocalCell> {
        const BIAS: i32 = MAX_REACH + 1;
        let slot = self.aims.get(flood, place);
        if let Some(packed @ 1..) = slot.map(|slot| slot.load(Relaxed) as i32) {
            return Ok(LocalCell::new((packed >> 16) - BIAS, (packed & 0xFFFF) - BIAS));
        }
        let aim = self.find_aim(flood, place)?;
        if let Some(slot) = slot {
            slot.store(((aim.x + BIAS) << 16 | (aim.y + BIAS)) as u32, Relaxed);
        }
        Ok(aim)
    }

    #[inline(never)]
    fn find_aim(&self, flood: &Flood, place: LocalPlace) -> Result<LocalCell> {
        let (lattice, none) = (flood.graph.lattice(place.floor), LocalCell::default());
        let first = self.step(flood, place)?.and_then(|step| lattice.shifted(place.cell, step));
        let Some(first) = first else { return Ok(none) };
        let weight = flood.graph.cell_cost(place.at(first))?.weight;
        if weight == 0.0 {
            return Ok(none);
        }
        let start = Walker::new(flood, &self.uniform_tiles, place, weight)?;
        let (mut route, mut aim) = (start.clone(), none);
        for _ in 0..MAX_RUNS {
            let Some(step) = self.step(flood, route.place)? else { break };
            let length = route.run(Direction::of(step), MAX_REACH - aim.longest())?;
            // The first run is itself the line to its end.
            let is_visible = |steps| Result::Ok(aim == none || start.sees(aim + step * steps)?);
            if length > 0 && is_visible(length)? {
                aim = aim + step * length;
                continue;
            }
            // A route mostly hugs the corner that hides it, so the search starts with short strides.
            let (mut seen, mut hidden) = (0, length);
            while seen + 1 < hidden {
                let steps = seen.midpoint(hidden).min(2 * seen + 1);
                *if is_visible(steps)? { &mut seen } else { &mut hidden } = steps;
            }
            aim = aim + step * seen;
            break;
        }
        Ok(if aim != none && self.may_head_for(flood, place, aim)? { aim } else { none })
    }

    /// Whether a unit that heads for `aim` from anywhere in a cell stays out of walls for the next
    /// half cell, and leaves the cell only for one that will not send it back.
    fn may_head_for(&self, flood: &Flood, place: LocalPlace, aim: LocalCell) -> Result<bool> {
        let lattice = flood.graph.lattice(place.floor);
        let is_clear = match lattice.is_hex() {
            true => is_clear_around(flood, place)?,
            false if aim.is_diagonal() => self.is_clear_toward(flood, place, aim.signum())?,
            false => true,
        };
        let leads_on = |step: LocalCell| {
            let shear = if lattice.is_hex() { step.x * aim.y + step.y * aim.x } else { 0 };
            2 * (step.x * aim.x + step.y * aim.y) + shear > 0
        };
        let label = self.label(flood, place)?;
        for side in lattice.sides().filter(|side| is_clear && leads_on(side.offset())) {
            let Some(next) = lattice.neighbour(place.cell, side) else { return Ok(false) };
            let (next, next_label) = (place.at(next), flood.cost(place.at(next)));
            if next_label > label
                || (next_label == label && !self.step(flood, next)?.is_some_and(leads_on))
            {
                return Ok(false);
            }
        }
        Ok(is_clear)
    }
}

/// Whether a six-sided cell and all its neighbours are reached, and allow every step.
fn is_clear_around(flood: &Flood, place: LocalPlace) -> Result<bool> {
    let lattice = flood.graph.lattice(place.floor);
    let neighbours = lattice.directions.map(|direction| lattice.neighbour(place.cell, direction));
    for cell in neighbours.chain([Some(place.cell)]) {
        let Some(near) = cell.map(|cell| place.at(cell)) else { return Ok(false) };
        let cost = flood.graph.cell_cost(near)?;
        if flood.cost(near) == FAR
            || !cost.is_open()
            || cost.is_stop
            || cost.exits != lattice.directions
        {
            return Ok(false);
        }
    }
    Ok(true)
}
