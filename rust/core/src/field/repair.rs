//! Mends a finished flood after edits.
//!
//! First it takes away each label that no cheaper cell still accounts for. Then it gives each cell
//! that was touched the best that its neighbours offer, and lets the flood go on from those.

use super::flood::Flood;
use super::labels::FAR;
use crate::Result;
use crate::geometry::Site;
use crate::rules::Ways;

impl Flood {
    /// False if a new flood would be as quick. This one is then spoilt.
    pub fn repair(&mut self, ways: Ways) -> Result<bool> {
        let Some(changes) = ways.changes_since(&self.ways) else { return Ok(false) };
        self.ways = ways;
        // Checking a cell takes about as long as flooding this many.
        let mut allowance = 256 + self.labels.cell_count() / 16;
        let mut touched = Vec::new();
        for (floor, window) in changes {
            let Some(left) = allowance.checked_sub(window.cells()) else { return Ok(false) };
            allowance = left;
            touched.extend(window.spots().map(|spot| Site { spot, floor }));
        }
        let mut doubted = touched.clone();
        while let Some(site) = doubted.pop() {
            let Some(lost) = self.drop_unfounded(site)? else { continue };
            let Some(left) = allowance.checked_sub(1) else { return Ok(false) };
            allowance = left;
            touched.push(site);
            self.ways.each_move(site, self.is_toward, |next| {
                let lanes = self
                    .labels
                    .sites
                    .find(next.site)
                    .map_or(&[][..], |cell| self.labels.lanes(cell));
                doubted.extend(
                    lanes
                        .iter()
                        .any(|&label| label < FAR && lost + next.cost <= label)
                        .then_some(next.site),
                );
                Ok(())
            })?;
        }
        let mut woken = Vec::new();
        for site in touched {
            let offers = self.offers(site, false)?;
            if offers.iter().any(|&offer| offer < FAR) {
                let cell = self.labels.cell(site)?;
                self.labels
                    .lanes_mut(cell)
                    .iter_mut()
                    .zip(offers)
                    .for_each(|(label, offer)| *label = label.min(offer));
                woken.push(cell);
            }
        }
        self.wake(woken);
        Ok(true)
    }

    /// The best label for each lane of a cell. A move that costs nothing could be part of a ring
    /// that accounts only for itself, so `must_rise` leaves those out.
    fn offers(&self, site: Site, must_rise: bool) -> Result<[f64; 8]> {
        let mut offers = [self.seeds.get(site); 8];
        if self.may_label(site, self.ways.footing(site)?) {
            self.each_source(site, |source, cost, _| {
                if !must_rise || cost > self.passed_on(source.site, source.footing, source.by).0 {
                    offers[self.lanes_of(source.by)]
                        .iter_mut()
                        .for_each(|offer| *offer = offer.min(cost));
                }
            })?;
        }
        Ok(offers)
    }

    /// Takes away the labels of a cell that nothing accounts for, and gives the least of them.
    fn drop_unfounded(&mut self, site: Site) -> Result<Option<f64>> {
        let Some(cell) = self.labels.sites.find(site).filter(|&cell| self.labels.least(cell) < FAR)
        else {
            return Ok(None);
        };
        let offers = self.offers(site, true)?;
        let lanes = self.labels.lanes_mut(cell).iter_mut().zip(offers);
        Ok(lanes
            .filter(|(label, offer)| *offer > **label)
            .map(|(label, _)| std::mem::replace(label, FAR))
            .reduce(f64::min))
    }
}
