//! Mends a finished flood after edits.
//!
//! First it takes away each label that no cheaper cell still accounts for. Then it gives each cell
//! that was touched the best that its neighbours offer, and lets the flood go on from those.

use super::flood::Flood;
use super::labels::FAR;
use crate::Result;
use crate::geometry::LocalPlace;
use crate::graph::AgentGraph;

impl Flood {
    /// False if a new flood would be as quick. This one is then spoilt.
    pub fn repair(&mut self, graph: AgentGraph) -> Result<bool> {
        let Some(changes) = graph.changes_since(&self.graph) else { return Ok(false) };
        self.graph = graph;
        // Checking a cell takes about as long as flooding this many.
        let mut allowance = 256 + self.labels.cell_count() / 16;
        let mut touched = Vec::new();
        for (floor, window) in changes {
            let Some(left) = allowance.checked_sub(window.area()) else { return Ok(false) };
            allowance = left;
            touched.extend(window.cells().map(|cell| LocalPlace { cell, floor }));
        }
        let mut doubted = touched.clone();
        while let Some(place) = doubted.pop() {
            let Some(lost) = self.drop_unfounded(place)? else { continue };
            let Some(left) = allowance.checked_sub(1) else { return Ok(false) };
            allowance = left;
            touched.push(place);
            self.graph.each_move(place, self.is_toward, |next| {
                let lanes = self
                    .labels
                    .places
                    .find(next.place)
                    .map_or(&[][..], |node| self.labels.lanes(node));
                doubted.extend(
                    lanes
                        .iter()
                        .any(|&label| label < FAR && lost + next.cost <= label)
                        .then_some(next.place),
                );
                Ok(())
            })?;
        }
        let mut woken = Vec::new();
        for place in touched {
            let offers = self.offers(place, false)?;
            if offers.iter().any(|&offer| offer < FAR) {
                let node = self.labels.add(place)?;
                self.labels
                    .lanes_mut(node)
                    .iter_mut()
                    .zip(offers)
                    .for_each(|(label, offer)| *label = label.min(offer));
                woken.push(node);
            }
        }
        self.wake(woken);
        Ok(true)
    }

    /// The best label for each lane of a cell. A move that costs nothing could be part of a ring
    /// that accounts only for itself, so `must_rise` leaves those out.
    fn offers(&self, place: LocalPlace, must_rise: bool) -> Result<[f64; 8]> {
        let mut offers = [self.seeds.get(place); 8];
        if self.may_label(place, self.graph.cell_cost(place)?) {
            self.each_source(place, |source, cost, _| {
                if !must_rise || cost > self.passed_on(source.place, source.cell_cost, source.by).0
                {
                    offers[self.lanes_of(source.by)]
                        .iter_mut()
                        .for_each(|offer| *offer = offer.min(cost));
                }
            })?;
        }
        Ok(offers)
    }

    /// Takes away the labels of a cell that nothing accounts for, and gives the least of them.
    fn drop_unfounded(&mut self, place: LocalPlace) -> Result<Option<f64>> {
        let Some(cell) =
            self.labels.places.find(place).filter(|&cell| self.labels.least(cell) < FAR)
        else {
            return Ok(None);
        };
        let offers = self.offers(place, true)?;
        let lanes = self.labels.lanes_mut(cell).iter_mut().zip(offers);
        Ok(lanes
            .filter(|(label, offer)| *offer > **label)
            .map(|(label, _)| std::mem::replace(label, FAR))
            .reduce(f64::min))
    }
}
