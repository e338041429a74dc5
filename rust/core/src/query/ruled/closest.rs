//! Finds the cells of a set that lie closest to any of some targets, a tile at a time.

use crate::Result;
use crate::geometry::{Place, Site, Spot};
use crate::grid::{TILE, tile_window};
use crate::rules::Ways;

/// The floors between, and then a measure of the straight line.
type Gap = (u32, u128);

pub(super) fn gap(ways: &Ways, site: Site, target: Place) -> Gap {
    let (place, tiling) = (ways.place(site), ways.floors[site.floor].map.layout().tiling);
    (place.floor.abs_diff(target.floor), tiling.remoteness(place.cell, target.cell))
}

pub(crate) struct Closest {
    /// All that tie for closest so far.
    pub sites: Vec<Site>,
    least: Gap,
}

impl Closest {
    pub fn new() -> Self {
        Self { sites: Vec::new(), least: (u32::MAX, u128::MAX) }
    }

    /// Looks through the tile of `site`, and says whether any of it was near enough to matter.
    pub fn offer_tile(
        &mut self,
        ways: &Ways,
        site: Site,
        target: Place,
        is_member: impl Fn(Site) -> Result<bool>,
    ) -> Result<bool> {
        let window = tile_window(site.spot, ways.lattice(site.floor).size);
        let (middle, corners) = window.middle_and_corners();
        let length = |gap: Gap| (gap.1 as f64).sqrt();
        let to_corner = |corner| length(gap(ways, site.at(corner), ways.place(site.at(middle))));
        // Staggered rows are ragged, so a corner may not be quite the farthest cell.
        let (radius, central) = (
            corners.map(to_corner).into_iter().fold(0.0, f64::max) + 3.0,
            gap(ways, site.at(middle), target),
        );
        if (central.0, length(central) - radius) > (self.least.0, length(self.least)) {
            return Ok(false);
        }
        for site in window.spots().map(|spot| site.at(spot)) {
            let gap = gap(ways, site, target);
            if gap <= self.least && is_member(site)? {
                if gap < std::mem::replace(&mut self.least, gap) {
                    self.sites.clear();
                }
                self.sites.push(site);
            }
        }
        Ok(true)
    }
}

/// Offers the tiles of each target's own floor, ring by ring, until a whole ring is too far.
#[derive(Default)]
pub(crate) struct Outward {
    target: usize,
    radius: i32,
    ring: Vec<Spot>,
    has_mattered: bool,
}

impl Outward {
    /// Offers one tile. False once none is left.
    pub fn step(
        &mut self,
        ways: &Ways,
        targets: &[Place],
        closest: &mut Closest,
        is_member: impl Fn(Site) -> Result<bool>,
    ) -> Result<bool> {
        let Some(&target) = targets.get(self.target) else { return Ok(false) };
        let floor = target.floor as usize;
        let region = ways
            .floors
            .get(floor)
            .map(|floor| floor.map.region())
            .filter(|region| region.size().cells() > 0);
        if let Some(tile) = self.ring.pop() {
            self.has_mattered |= closest.offer_tile(
                ways,
                Site { spot: tile * TILE as i32, floor },
                target,
                is_member,
            )?;
        } else if let Some(region) =
            region.filter(|_| self.radius == 0 || std::mem::take(&mut self.has_mattered))
        {
            let (across, down) = region.size().in_squares(TILE);
            let (centre, radius) = (region.closest_spot(target.cell), self.radius);
            let span = |at: i32, count: usize| {
                (at / TILE as i32 - radius..=at / TILE as i32 + radius, 0..count as i32)
            };
            let ((columns, all_columns), (rows, all_rows)) =
                (span(centre.x, across), span(centre.y, down));
            for y in [*rows.start(), *rows.end()].into_iter().filter(|y| all_rows.contains(y)) {
                self.ring.extend(
                    (0.max(*columns.start())..all_columns.end.min(columns.end() + 1))
                        .map(|x| Spot::new(x, y)),
                );
            }
            for x in
                [*columns.start(), *columns.end()].into_iter().filter(|x| all_columns.contains(x))
            {
                self.ring.extend(
                    (0.max(rows.start() + 1)..all_rows.end.min(*rows.end()))
                        .map(|y| Spot::new(x, y)),
                );
            }
            self.ring.dedup();
            self.radius += 1;
        } else {
            *self = Self { target: self.target + 1, ..Self::default() };
        }
        Ok(true)
    }
}
