//! Repairs a finished flood after edits, in the manner of dynamic shortest-path algorithms.
//!
//! The repair first removes each label that no cheaper neighbour supports any longer. It then gives
//! each affected cell the best label from its neighbours, and resumes the flood from those cells.

use super::flood::Flood;
use super::labels::FAR;
use crate::Result;
use crate::geometry::LocalPlace;
use crate::graph::AgentGraph;

impl Flood {
    /// `seeds` has the new starting cost of each place whose seed has changed. Returns false if a new
    /// flood would be as fast. This flood must then be discarded.
    pub fn repair(&mut self, graph: AgentGraph, seeds: &[(LocalPlace, f64)]) -> Result<bool> {
        let Some(changes) = graph.changes_since(&self.graph) else { return Ok(false) };
        self.graph = graph;
        // Checking a cell takes about as long as flooding this many.
        let mut budget = 256 + self.labels.cell_count() / 16;
        let mut touched = Vec::new();
        for (floor, window) in changes {
            let Some(left) = budget.checked_sub(window.area()) else { return Ok(false) };
            budget = left;
            touched.extend(window.cells().map(|cell| LocalPlace { cell, floor }));
        }
        for &(place, cost) in seeds {
            let Some(left) = budget.checked_sub(9) else { return Ok(false) };
            budget = left;
            self.replace_seed(place, cost - self.base)?;
            touched.push(place);
            // A seed on a stop cell supports its neighbours directly, and not through its label.
            self.graph.each_move(place, self.is_toward, |next| {
                touched.push(next.place);
                Ok(())
            })?;
        }
        let mut to_check = touched.clone();
        while let Some(place) = to_check.pop() {
            let Some(lost) = self.drop_unsupported(place)? else { continue };
            let Some(left) = budget.checked_sub(1) else { return Ok(false) };
            budget = left;
            touched.push(place);
            self.graph.each_move(place, self.is_toward, |next| {
                let may_depend = |&label: &f64| label < FAR && lost + next.cost <= label;
                if self.labels.lanes_at(next.place).iter().any(may_depend) {
                    to_check.push(next.place);
                }
                Ok(())
            })?;
        }
        let mut pending = Vec::new();
        for place in touched {
            let candidates = self.candidates(place, false)?;
            if candidates.iter().any(|&candidate| candidate < FAR) {
                let node = self.labels.add(place)?;
                for (label, candidate) in self.labels.lanes_mut(node).iter_mut().zip(candidates) {
                    *label = label.min(candidate);
                }
                pending.push(node);
            }
        }
        self.enqueue(pending);
        Ok(true)
    }

    /// The best label for each lane of a cell. Moves that cost nothing can form a cycle that
    /// supports only itself, so `must_rise` leaves them out.
    fn candidates(&self, place: LocalPlace, must_rise: bool) -> Result<[f64; 8]> {
        let mut candidates = [self.seeds.get(place); 8];
        if self.may_label(place, self.graph.cell_cost(place)?) {
            self.each_source(place, |source, cost, _| {
                if !must_rise
                    || cost > self.outgoing_cost(source.place, source.cell_cost, source.by).0
                {
                    candidates[self.lanes_of(source.by)]
                        .iter_mut()
                        .for_each(|candidate| *candidate = candidate.min(cost));
                }
            })?;
        }
        Ok(candidates)
    }

    /// Removes the labels of a cell that no neighbour supports, and returns the lowest of them.
    fn drop_unsupported(&mut self, place: LocalPlace) -> Result<Option<f64>> {
        let Some(cell) =
            self.labels.places.find(place).filter(|&cell| self.labels.least(cell) < FAR)
        else {
            return Ok(None);
        };
        let candidates = self.candidates(place, true)?;
        let lanes = self.labels.lanes_mut(cell).iter_mut().zip(candidates);
        Ok(lanes
            .filter(|(label, candidate)| *candidate > **label)
            .map(|(label, _)| std::mem::replace(label, FAR))
            .reduce(f64::min))
    }
}
