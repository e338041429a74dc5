//! What a field says of its cells.

use super::flood::Flood;
use super::labels::FAR;
use super::trace::{Stride, Strides};
use super::{Field, FloodKind};
use crate::base::memory;
use crate::geometry::{LocalPlace, Place, Region};
use crate::path::MoveListBuilder;
use crate::{Path, PathStatus, Result};

impl Field {
    /// The flood and a site of it, if there are both.
    #[inline]
    pub(super) fn locate(&self, place: Place) -> Option<(&Flood, LocalPlace)> {
        let flood = self.flood()?;
        Some((flood, flood.graph.locate(place)?))
    }

    /// A cell that the agent cannot enter has no label, but one that is on it may still set out.
    fn way_out(&self, flood: &Flood, place: LocalPlace) -> Result<Option<(Stride, f64)>> {
        let (agent, state) = (&self.question.agent, flood.graph.map(place.floor).state());
        let may_leave = flood.is_toward
            && (agent.leave_solid_start || agent.rules.is_only_on_layer(state, place.cell));
        if may_leave && !flood.graph.is_open(place)? { flood.way_out(place) } else { Ok(None) }
    }

    /// The cost of a cell; infinite where it is not reached.
    #[inline]
    pub fn cost(&self, place: Place) -> Result<f64> {
        let Some((flood, local)) = self.locate(place) else { return Ok(FAR) };
        match flood.cost(local) {
            FAR => Ok(self.way_out(flood, local)?.map_or(FAR, |(_, cost)| cost)),
            cost => Ok(cost),
        }
    }

    /// The strides from a cell to its seed, or at least the first; `None` if it is not reached.
    pub(super) fn strides(
        &self,
        flood: &Flood,
        place: LocalPlace,
        all: bool,
    ) -> Result<Option<Strides>> {
        let mut strides = Strides::new();
        match flood.node(place) {
            Some(node) => flood.go_back(node, &mut strides)?,
            None => match self.way_out(flood, place)? {
                Some((stride, _)) => strides.push(stride),
                None => return Ok(None),
            },
        }
        let mut count = 0;
        while all && count < strides.len() {
            count = strides.len();
            strides.try_reserve(1).map_err(|_| crate::Error::OutOfMemory)?;
            flood.go_back(strides[count - 1].0, &mut strides)?;
        }
        Ok(Some(strides))
    }

    /// The cell that is one step or link nearer to the seed, unless this is the seed or not reached.
    pub fn next_place(&self, place: Place) -> Result<Option<Place>> {
        let Some((flood, local)) = self.locate(place) else { return Ok(None) };
        let strides = self.strides(flood, local, false)?.unwrap_or_default();
        Ok(strides.first().map(|(node, _)| flood.graph.place(node.place)))
    }

    /// The seed that a cell's way leads to or comes from. In fleeing, where the way ends.
    pub fn seed(&self, place: Place) -> Result<Option<Place>> {
        let Some((flood, local)) = self.locate(place) else { return Ok(None) };
        Ok(self
            .strides(flood, local, true)?
            .map(|strides| self.named(flood, strides.last().map_or(local, |(node, _)| node.place))))
    }

    fn named(&self, flood: &Flood, end: LocalPlace) -> Place {
        let found = self
            .sown
            .binary_search_by_key(&end, |sown| sown.place)
            .ok()
            .filter(|_| self.question.kind != FloodKind::Away);
        found.map_or(flood.graph.place(end), |index| self.sown[index].named)
    }

    /// The whole way as the agent goes it: from the seed in an outward field, and else from the
    /// cell. Its cost leaves out the seed's own.
    pub fn path(&self, place: Place) -> Result<Path> {
        let Some((flood, local)) = self.locate(place) else {
            return Ok(Path::none(PathStatus::Unreachable));
        };
        let Some(strides) = self.strides(flood, local, true)? else {
            return Ok(Path::none(PathStatus::Unreachable));
        };
        let (seed, moves) = (
            strides.last().map_or(local, |(node, _)| node.place),
            strides.iter().map(|&(_, by)| by),
        );
        match flood.is_toward {
            true => MoveListBuilder::lay(&flood.graph, local, moves.rev(), self.named(flood, seed)),
            false => MoveListBuilder::lay(&flood.graph, seed, moves, place),
        }
    }

    /// Each cell that is reached, with its cost, in no order that is promised.
    pub(crate) fn reached(&self) -> impl Iterator<Item = (LocalPlace, f64)> {
        self.flood().into_iter().flat_map(|flood| {
            let bound = flood.settled_below();
            flood
                .labels
                .all()
                .filter(move |&(_, cost)| cost < bound)
                .map(|(cell, cost)| (flood.labels.places.place_of(cell), cost))
        })
    }

    /// Costs below this are final.
    pub(crate) fn settled_below(&self) -> f64 {
        self.flood().map_or(0.0, Flood::settled_below)
    }

    /// The number of cells that are reached.
    pub fn count(&self) -> usize {
        self.reached().count()
    }

    /// The region of a floor, as the field has seen it.
    pub fn region(&self, floor: i32) -> Result<Region> {
        Ok(self.world.floor(floor)?.region())
    }

    /// The cost of each cell of that region, row by row.
    pub fn costs(&self, floor: i32) -> Result<Vec<f32>> {
        let size = self.region(floor)?.size();
        let mut costs = memory::collect((0..size.area()).map(|_| f32::INFINITY))?;
        self.reached().filter(|(place, _)| place.floor == floor as usize).for_each(
            |(LocalPlace { cell, .. }, cost)| {
                costs[cell.y as usize * size.width as usize + cell.x as usize] =
                    (cost as f32).min(f32::MAX);
            },
        );
        Ok(costs)
    }
}
