//! Any-angle waypoints along a path.

use super::Path;
use crate::geometry::{Place, Site};
use crate::rules::{Move, Ways};
use crate::{Result, World};

impl Path {
    /// Some of its turns, with both ends and both sides of each link and seam. From
    /// each to the next its agent can go in a straight line, in `world` as it is now. No line costs
    /// more than the stretch that it replaces, or enters a cell dearer than any of that stretch.
    pub fn smooth(&self, world: &World) -> Result<Vec<Place>> {
        let (turns, mut world) = (self.turning_indices(), world.clone());
        let Some(start) = self.places().next() else { return Ok(self.turning_places().collect()) };
        self.mover.lift(&mut world, start)?;
        let ways = Ways::new(&world, &self.mover);
        let Some(sites) = self.places().map(|place| ways.site(place)).collect::<Option<Vec<_>>>()
        else {
            return Ok(self.turning_places().collect());
        };
        let stretches = Stretches { ways: &ways, sites, moves: self.moves().collect() };
        let (mut kept, mut at) = (vec![start], 0);
        while at + 1 < turns.len() {
            // Doubling the stride and then halving it keeps a long straight stretch cheap.
            let (mut best, mut stride, mut is_growing) = (at + 1, 1, true);
            while stride > 0 && best + 1 < turns.len() {
                let next = (best + stride).min(turns.len() - 1);
                let is_fair = stretches.may_cut(turns[at], turns[next])?;
                (best, is_growing) = (if is_fair { next } else { best }, is_growing && is_fair);
                stride = if is_growing { stride * 2 } else { stride / 2 };
            }
            kept.push(ways.place(stretches.sites[turns[best]]));
            at = best;
        }
        Ok(kept)
    }
}

struct Stretches<'a> {
    ways: &'a Ways,
    sites: Vec<Site>,
    moves: Vec<Move>,
}

impl Stretches<'_> {
    fn may_cut(&self, first: usize, last: usize) -> Result<bool> {
        let (ways, lattice) = (self.ways, self.ways.lattice(self.sites[first].floor));
        let price = |site| {
            Ok::<_, crate::Error>(
                Some(ways.footing(site)?.price).filter(|price| price.is_finite()).unwrap_or(0.0),
            )
        };
        // Measured as a line is: each cell for the length that lies within it.
        let (mut cost, mut dearest) = (0.0, 0f32);
        for (ends, &by) in self.sites[first..=last].windows(2).zip(&self.moves[first..]) {
            let Move::Step(direction) = by else { return Ok(false) };
            if lattice.beside(ends[0].spot, direction) != ends[1].spot {
                return Ok(false);
            }
            let (here, there) = (price(ends[0])?, price(ends[1])?);
            cost +=
                (f64::from(here) + f64::from(there)) / 2.0 * lattice.lengths()[direction.index()];
            dearest = dearest.max(there);
        }
        let line = ways.sweep(self.sites[first], self.sites[last], false)?;
        Ok(line.is_some_and(|line| {
            !line.changes_mode && line.dearest <= dearest && line.cost <= cost * (1.0 + 1e-7)
        }))
    }
}
