//! Reads costs, seeds and paths from a field.

use super::flood::Flood;
use super::labels::FAR;
use super::trace::{TraceStep, Trail};
use super::{Field, FloodKind};
use crate::base::memory;
use crate::geometry::{LocalPlace, Place, Region};
use crate::path::MoveListBuilder;
use crate::{Path, PathStatus, Result};

impl Field {
    /// The flood and the local form of a place, if both exist.
    #[inline]
    pub(super) fn locate(&self, place: Place) -> Option<(&Flood, LocalPlace)> {
        let flood = self.flood()?;
        Some((flood, flood.graph.locate(place)?))
    }

    /// Like [`locate`](Self::locate), unless the flood [hides](Flood::hides) the place.
    #[inline]
    fn locate_end(&self, place: Place) -> Option<(&Flood, LocalPlace)> {
        self.locate(place).filter(|&(flood, local)| !flood.hides(local))
    }

    /// A cell that the agent cannot enter has no label, but an agent that stands on it may be
    /// allowed to leave.
    fn best_exit(&self, flood: &Flood, place: LocalPlace) -> Result<Option<(TraceStep, f64)>> {
        let (agent, state) = (&self.settings.agent, flood.graph.map(place.floor).state());
        let may_leave = flood.is_toward
            && (agent.leave_solid_start || agent.rules.is_only_on_layer(state, place.cell));
        if may_leave && !flood.graph.is_open(place)? { flood.best_exit(place) } else { Ok(None) }
    }

    /// The cost of a cell; infinite where it is not reached.
    #[inline]
    pub fn cost(&self, place: Place) -> Result<f64> {
        let Some((flood, local)) = self.locate_end(place) else { return Ok(FAR) };
        Ok(flood.reported(self.label(flood, local)?))
    }

    /// The label of a cell, or the label that it would have by its [best exit](Self::best_exit).
    #[inline]
    pub(super) fn label(&self, flood: &Flood, place: LocalPlace) -> Result<f64> {
        match flood.cost(place) {
            FAR => Ok(self.best_exit(flood, place)?.map_or(FAR, |(_, cost)| cost)),
            label => Ok(label),
        }
    }

    /// The steps from a cell to its seed, or only the first few unless `all` is set. Returns `None`
    /// if the cell is not reached.
    pub(super) fn trail(
        &self,
        flood: &Flood,
        place: LocalPlace,
        all: bool,
    ) -> Result<Option<Trail>> {
        let mut trail = Trail::new();
        match flood.node(place) {
            Some(node) => flood.extend_trail(node, &mut trail)?,
            None => match self.best_exit(flood, place)? {
                Some((trace_step, _)) => trail.push(trace_step),
                None => return Ok(None),
            },
        }
        let mut count = 0;
        while all && count < trail.len() {
            count = trail.len();
            trail.try_reserve(1).map_err(|_| crate::Error::OutOfMemory)?;
            flood.extend_trail(trail[count - 1].0, &mut trail)?;
        }
        Ok(Some(trail))
    }

    /// The cell that is one step or link nearer to the seed, unless this is the seed or not reached.
    pub fn next_place(&self, place: Place) -> Result<Option<Place>> {
        let Some((flood, local)) = self.locate(place) else { return Ok(None) };
        let trail = self.trail(flood, local, false)?.unwrap_or_default();
        Ok(trail.first().map(|(node, _)| flood.graph.place(node.place)))
    }

    /// The seed at the other end of a cell's route. In a flee field, this is the cell where the
    /// route ends.
    pub fn seed(&self, place: Place) -> Result<Option<Place>> {
        let Some((flood, local)) = self.locate_end(place) else { return Ok(None) };
        Ok(self
            .trail(flood, local, true)?
            .map(|trail| self.requested(flood, trail.last().map_or(local, |(node, _)| node.place))))
    }

    pub(super) fn requested(&self, flood: &Flood, end: LocalPlace) -> Place {
        let found = self
            .seeds
            .binary_search_by_key(&end, |seed| seed.place)
            .ok()
            .filter(|_| self.settings.kind != FloodKind::Away);
        found.map_or(flood.graph.place(end), |index| self.seeds[index].requested)
    }

    /// The path between a cell and its seed. It starts at the seed in an outward field, and
    /// otherwise at the cell. Its cost does not include the seed's starting cost.
    pub fn path(&self, place: Place) -> Result<Path> {
        let no_path = || Ok(Path::none(PathStatus::Unreachable));
        let Some((flood, local)) = self.locate_end(place) else { return no_path() };
        let Some(trail) = self.trail(flood, local, true)? else { return no_path() };
        let seed = trail.last().map_or(local, |(node, _)| node.place);
        let moves = trail.iter().map(|&(_, by)| by);
        let path = match flood.is_toward {
            true => {
                MoveListBuilder::lay(&flood.graph, local, moves.rev(), self.requested(flood, seed))
            }
            false => MoveListBuilder::lay(&flood.graph, seed, moves, place),
        }?;
        let start = flood.seeds.get(seed) + flood.base;
        Ok(if flood.ceiling < FAR { path.within((flood.ceiling - start).max(0.0)) } else { path })
    }

    /// Each reached cell with its cost, in no particular order.
    pub(crate) fn reached(&self) -> impl Iterator<Item = (LocalPlace, f64)> {
        self.flood().into_iter().flat_map(|flood| {
            let bound = flood.settled_below();
            (0..flood.labels.tile_count())
                .flat_map(|tile| flood.labels.in_tile(tile))
                .filter(move |&(_, cost)| cost < bound)
                .map(|(cell, cost)| (flood.labels.places.place_of(cell), flood.reported(cost)))
                .filter(|&(place, _)| !flood.hides(place))
        })
    }

    /// Costs below this are final.
    pub(crate) fn settled_below(&self) -> f64 {
        self.flood().map_or(0.0, |flood| flood.settled_below() + flood.base)
    }

    /// The number of cells that are reached.
    pub fn count(&self) -> usize {
        self.reached().count()
    }

    /// The region of a floor in the field's snapshot.
    pub fn region(&self, floor: i32) -> Result<Region> {
        Ok(self.world.floor(floor)?.region())
    }

    /// The cost of each cell of a floor, row by row.
    pub fn costs(&self, floor: i32) -> Result<Vec<f32>> {
        let size = self.region(floor)?.size();
        let mut costs = memory::collect((0..size.area()).map(|_| f32::INFINITY))?;
        self.reached().filter(|(place, _)| place.floor == floor as usize).for_each(
            |(LocalPlace { cell, .. }, cost)| {
                costs[cell.y as usize * size.width as usize + cell.x as usize] =
                    (cost as f32).clamp(f32::MIN, f32::MAX);
            },
        );
        Ok(costs)
    }
}
