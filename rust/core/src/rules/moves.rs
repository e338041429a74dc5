//! The moves out of a cell and into it, at the costs that searches add up.

use std::sync::Arc;

use super::changes::around;
use super::{Footing, Move, Ways};
use crate::Result;
use crate::geometry::{Direction, Site, Window};
use crate::grid::{place_in_tile, tile_window};

/// A cell at the other end of a move.
#[derive(Clone, Copy)]
pub(crate) struct Neighbour {
    pub site: Site,
    pub footing: Footing,
    /// As the agent makes it, whichever end was asked about.
    pub by: Move,
    pub cost: f64,
}

impl Ways {
    /// Each move out of a site, or else `into` it, that ends where the agent can stand: links, then
    /// diagonals, then the rest. Stop cells, turns and the agent's bounds are left aside.
    #[inline(always)]
    pub fn each_move(
        &self,
        site: Site,
        into: bool,
        mut visit: impl FnMut(Neighbour) -> Result<()>,
    ) -> Result<()> {
        let sheet = &self.floors[site.floor].sheet;
        let (lattice, patch) = (sheet.lattice(), sheet.patch(site.spot)?);
        let (here, window) =
            (patch.footing(place_in_tile(site.spot)), tile_window(site.spot, lattice.size));
        if into && !here.is_open() {
            return Ok(());
        }
        if self.has_links {
            for hop in self.hops_at(site.floor, site.spot.window(), into) {
                let other = if into { hop.from } else { hop.to };
                let footing = self.footing(other)?;
                if into || footing.is_open() {
                    visit(Neighbour { site: other, footing, by: hop.by, cost: hop.cost })?;
                }
            }
        }
        let (offsets, ways_out) = (
            &lattice.offsets[lattice.parity(site.spot)],
            if into { lattice.directions } else { here.exits },
        );
        for direction in (0..8)
            .rev()
            .map(Direction::from_index)
            .filter(|&direction| ways_out.contains(direction))
        {
            let mut spot = site.spot + offsets[direction.index()];
            let footing = if window.contains(spot) {
                patch.footing(place_in_tile(spot))
            } else {
                let Some(wrapped) = lattice.on_map(spot) else { continue };
                spot = wrapped;
                sheet.footing(spot)?
            };
            let (step, entered) =
                if into { (direction.opposite(), here) } else { (direction, footing) };
            if entered.is_open() && (!into || footing.exits.contains(step)) {
                let cost = f64::from(entered.price) * lattice.lengths()[step.index()]
                    + self.toll(here, footing);
                visit(Neighbour { site: site.at(spot), footing, by: Move::Step(step), cost })?;
            }
        }
        Ok(())
    }

    /// Floors and windows that hold both ends of each move that differs from those of `old`, which
    /// are the same agent's. `None` if too much does.
    pub fn changes_since(&self, old: &Self) -> Option<Vec<(usize, Window)>> {
        (self.floors.len() == old.floors.len()).then_some(())?;
        let mut changes = Vec::new();
        for (index, (new, old)) in self.floors.iter().zip(&old.floors).enumerate() {
            if !Arc::ptr_eq(&new.sheet, &old.sheet) {
                let (windows, reach) = old.sheet.changes(new.map.state())?;
                let lattice = new.sheet.lattice();
                let near = windows
                    .iter()
                    .flat_map(|window| around(lattice, window, reach + lattice.reach));
                changes.extend(near.map(|window| (index, window)));
            }
        }
        if !self.has_links_of(old) {
            let [old, new] = [old, self].map(|ways| {
                let mut hops: Vec<_> =
                    ways.hops().map(|hop| (hop.from, hop.to, hop.cost.to_bits())).collect();
                hops.sort_unstable();
                hops
            });
            let differing = [(&old, &new), (&new, &old)].into_iter().flat_map(|(these, those)| {
                these.iter().filter(|hop| those.binary_search(hop).is_err())
            });
            changes.extend(
                differing
                    .flat_map(|&(from, to, _)| [from, to])
                    .map(|end| (end.floor, end.spot.window())),
            );
        }
        // What becomes of one end of a link bears on the other.
        let is_near = |site: Site| {
            changes.iter().any(|(floor, window)| *floor == site.floor && window.contains(site.spot))
        };
        let far_ends: Vec<_> = self
            .hops()
            .filter(|hop| is_near(hop.from) || is_near(hop.to))
            .flat_map(|hop| [hop.from, hop.to])
            .collect();
        changes.extend(far_ends.into_iter().map(|end| (end.floor, end.spot.window())));
        Some(changes)
    }

    /// The cells of a floor within `reach` of a window: one window, or more across seams.
    pub fn around(
        &self,
        floor: usize,
        window: &Window,
        reach: i32,
    ) -> impl Iterator<Item = Window> + use<> {
        around(self.lattice(floor), window, reach)
    }

    /// Each site from which the agent has a cell under it.
    pub fn covers(&self, site: Site) -> impl Iterator<Item = Site> {
        let lattice = self.lattice(site.floor);
        self.mover
            .body()
            .filter_map(move |offset| Some(site.at(lattice.shifted(site.spot, offset * -1)?)))
    }

    /// Each site that could step onto one were it open, whether or not it is open itself.
    pub fn approaches(&self, site: Site, mut visit: impl FnMut(Site) -> Result<()>) -> Result<()> {
        let lattice = self.lattice(site.floor);
        for back in lattice.directions {
            if let Some(beside) = lattice.neighbour(site.spot, back).map(|spot| site.at(spot))
                && self.exit(beside, back.opposite())?.is_some()
            {
                visit(beside)?;
            }
        }
        Ok(())
    }

    /// The sites at which a blocked goal is met: those that cover it, or could with one more step.
    /// Some may be blocked themselves.
    pub fn ends_beside(&self, goal: Site, mut visit: impl FnMut(Site) -> Result<()>) -> Result<()> {
        self.covers(goal).try_for_each(|cover| match self.footing(cover)?.is_open() {
            true => visit(cover),
            false => self.approaches(cover, &mut visit),
        })
    }
}
