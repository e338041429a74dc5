//! Chooses the next cell for a unit that must not step onto other units.

use super::{Field, FloodKind};
use crate::Result;
use crate::geometry::{LocalPlace, Place};

impl Field {
    /// Like [`next_place`](Self::next_place), but never a place where the agent would cover a cell
    /// that `is_occupied`. If the next place is taken, this is the best free neighbour with a lower
    /// cost than `place`. The seeds of a flee field always count as occupied, and the cells that the
    /// agent covers now never do.
    pub fn next_free_place(
        &self,
        place: Place,
        is_occupied: impl Fn(Place) -> bool,
    ) -> Result<Option<Place>> {
        let Some((flood, here)) = self.locate(place) else { return Ok(None) };
        let trail = self.trail(flood, here, false)?.unwrap_or_default();
        let Some(&(next, _)) = trail.first() else { return Ok(None) };
        let graph = &flood.graph;
        let footprint = |at: LocalPlace| {
            let shifted = move |offset| graph.lattice(at.floor).shifted(at.cell, offset);
            graph.rules.body().filter_map(shifted).map(move |cell| at.at(cell))
        };
        let is_feared = |at| {
            self.settings.kind == FloodKind::Away
                && self.seeds.binary_search_by_key(&at, |seed| seed.place).is_ok()
        };
        let is_free = |at| {
            graph.may_end_on(at)
                && footprint(at).all(|under| {
                    !(is_feared(under) || is_occupied(graph.place(under)))
                        || footprint(here).any(|own| own == under)
                })
        };
        if is_free(next.place) {
            return Ok(Some(graph.place(next.place)));
        }
        let label = self.label(flood, here)?;
        if self.is_sum() {
            return Ok(flood
                .steepest_move(here, label, is_free)?
                .map(|next| graph.place(next.place)));
        }
        let (mut best, mut least) = (None, f64::INFINITY);
        flood.each_source(here, |source, cost, _| {
            let is_lower = flood.outgoing_cost(source.place, source.cell_cost, source.by).0 < label;
            if is_lower && cost < least && is_free(source.place) {
                (best, least) = (Some(graph.place(source.place)), cost);
            }
        })?;
        Ok(best)
    }
}
