//! Weighted sums of fields, also known as desire maps. The labels of a sum do not come from a
//! flood, so its routes follow the steepest descent and end in a local minimum.

use super::flood::Flood;
use super::labels::FAR;
use super::seeds::{Settings, check_value};
use super::trace::{Node, Trail};
use super::{Field, FloodKind, Stage};
use crate::geometry::LocalPlace;
use crate::graph::{AgentGraph, Neighbour};
use crate::runtime::Job;
use crate::{Error, Map, Result, World};

/// Sums are kept within this, so that none is ever infinite.
const MAX_SUM: f64 = 1e300;

fn has_same_cells(a: &World, b: &World) -> bool {
    a.floors().iter().map(Map::region).eq(b.floors().iter().map(Map::region))
}

impl Field {
    /// Starts a sum with the costs of this finished field times `weight`. The sum is a field of the
    /// kind [`Toward`](FloodKind::Toward), with the agent and the snapshot of this field. Its routes
    /// take the move that lowers the sum the most for its cost, until no move lowers it.
    ///
    /// ```
    /// use fast_grid::{Agent, Field, FloodKind, Map, Place, Region, World};
    ///
    /// let world = World::from(Map::new(Region::new(0, 0, 9, 1))?);
    /// let toward = |x| {
    ///     let seeds = [(Place::new(x, 0, 0), 0.0)];
    ///     let mut field = Field::new(&world, FloodKind::Toward, &seeds, 9.0, &Agent::default())?;
    ///     field.finish().map(|()| field)
    /// };
    /// let mut desire = toward(0)?.weighted(1.0)?;
    /// desire.add_weighted(&toward(8)?, 2.0)?;
    /// assert_eq!(desire.next_place(Place::new(3, 0, 0))?, Some(Place::new(4, 0, 0)));
    /// # Ok::<(), fast_grid::Error>(())
    /// ```
    pub fn weighted(&self, weight: f64) -> Result<Self> {
        let settings = Settings {
            kind: FloodKind::Toward,
            seeds: Vec::new(),
            agent: self.settings.agent.clone(),
            ..self.settings
        };
        let flood = Flood::for_sum(AgentGraph::new(&self.world, &settings.agent.rules))?;
        let mut sum = Self::from_parts(settings, &self.world, Vec::new(), Stage::Flooding(flood));
        sum.add_weighted(self, weight).map(|()| sum)
    }

    /// Adds the costs of a finished field, times `weight`, to a sum from
    /// [`weighted`](Self::weighted). The sum reaches each cell that any of its parts reaches. Where a
    /// part does not reach, it counts with its highest cost, or with its lowest if it is a flee field.
    pub fn add_weighted(&mut self, part: &Self, weight: f64) -> Result<()> {
        let unsuitable = |text| Err(Error::UnsuitableField(text));
        let Stage::Flooding(Flood { labels, unreached_sum: Some(unreached), .. }) = &mut self.stage
        else {
            return unsuitable("this field is not a sum; start a sum with weighted()");
        };
        check_value(weight)?;
        if !part.is_done() {
            return unsuitable("one of the fields is not done; call finish() on it first");
        } else if !has_same_cells(&self.world, &part.world) {
            return unsuitable(
                "the fields cover different regions; use fields of one map or world",
            );
        }
        let Some(flood) = part.flood() else { return Ok(()) };
        let pick = if part.kind() == FloodKind::Away { f64::min } else { f64::max };
        let outside = part.reached().map(|(_, cost)| cost).reduce(pick).unwrap_or(0.0);
        // Allocate first, so that a failure changes no cost.
        for &corner in flood.labels.places.corners() {
            labels.add(corner)?;
        }
        let add = |sum: f64, cost: f64| (sum + weight * cost).clamp(-MAX_SUM, MAX_SUM);
        for first in (0..labels.cell_count()).step_by(crate::grid::TILE_CELLS) {
            let first_of_part = flood.labels.places.find(labels.places.place_of(first));
            for (index, sum) in labels.page_mut(first).iter_mut().enumerate() {
                let label = first_of_part.map_or(FAR, |first| flood.labels.least(first + index));
                if label < FAR {
                    *sum = add(if *sum < FAR { *sum } else { *unreached }, flood.reported(label));
                } else if *sum < FAR {
                    *sum = add(*sum, outside);
                }
            }
        }
        *unreached = add(*unreached, outside);
        self.clear_caches();
        Ok(())
    }

    pub(super) fn is_sum(&self) -> bool {
        self.flood().is_some_and(|flood| flood.unreached_sum.is_some())
    }

    /// Gives a sum the moves of `world`, so that its routes avoid new walls.
    pub(super) fn update_sum(&mut self, world: &World) -> Result<()> {
        if !has_same_cells(world, &self.world) {
            return Err(Error::UnsuitableField(
                "the region has changed since the fields were combined; update and combine them again",
            ));
        } else if let Stage::Flooding(flood) = &mut self.stage {
            flood.graph = AgentGraph::new(world, &self.settings.agent.rules);
        }
        self.world = world.clone();
        self.clear_caches();
        Ok(())
    }
}

impl Flood {
    /// The move that lowers a sum the most for its cost, from `label`. Only cells that pass
    /// `is_free` count.
    pub fn steepest_move(
        &self,
        place: LocalPlace,
        label: f64,
        is_free: impl Fn(LocalPlace) -> bool,
    ) -> Result<Option<Neighbour>> {
        let (mut best, mut steepest) = (None, 0.0);
        self.graph.each_move(place, false, |next| {
            let slope = (label - self.labels.get(next.place)) / next.cost;
            let may_end_on = |place| self.graph.allows(place) && self.graph.may_end_on(place);
            if slope > steepest && may_end_on(next.place) && is_free(next.place) {
                (best, steepest) = (Some(next), slope);
            }
            Ok(())
        })?;
        Ok(best)
    }

    /// Adds the next step of a route in a sum. A route ends when it enters a stop cell.
    pub fn descend(&self, node: Node, trail: &mut Trail) -> Result<()> {
        let next = self.steepest_move(node.place, self.labels.get(node.place), |_| true)?;
        trail.extend(next.filter(|_| node.lane.is_some()).map(|next| {
            (Node { place: next.place, lane: (!next.cell_cost.is_stop).then_some(0) }, next.by)
        }));
        Ok(())
    }
}
