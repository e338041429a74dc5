//! Checks whether a path is still valid after the map has changed.

use super::Path;
use super::move_list::CostCounter;
use crate::base::check_range;
use crate::graph::AgentGraph;
use crate::map::MapFeatures;
use crate::plain_grid::PlainGrid;
use crate::{Map, Result, World};

impl Path {
    /// Whether `map` now blocks a step of the path, or gives the path another cost.
    pub fn is_stale(&self, map: &Map) -> bool {
        self.is_stale_in(&map.clone().into())
    }

    /// Like [`is_stale`](Self::is_stale), for a world with several floors.
    pub fn is_stale_in(&self, world: &World) -> bool {
        match self.move_list.is_none() && MapFeatures::of(world, &self.rules) == MapFeatures::Plain
        {
            true => self.is_stale_on_cells(world.floors()[0].plain()),
            false => !self.turns.is_empty() && !self.has_cost(self.cost_in(world.clone(), 0)),
        }
    }

    /// Whether `world` now blocks a step of the path after the cell at `index`. Costs are ignored.
    pub fn is_blocked_from(&self, index: usize, world: &World) -> Result<bool> {
        check_range("index", index as i64, 0, self.places().len().max(1) as i64 - 1)?;
        Ok(!self.turns.is_empty() && self.cost_in(world.clone(), index)?.is_none())
    }

    /// Like [`is_stale`](Self::is_stale), but considers only solid cells and weights.
    fn is_stale_on_cells(&self, plain: &PlainGrid) -> bool {
        !self.turns.is_empty() && !self.has_cost(self.cost_on(plain))
    }

    fn has_cost(&self, cost: Result<Option<f64>>) -> bool {
        cost.is_ok_and(|cost| {
            cost.is_some_and(|cost| (cost - self.cost).abs() <= self.cost * 1e-10)
        })
    }

    fn cost_on(&self, plain: &PlainGrid) -> Result<Option<f64>> {
        let mut at = plain.region.to_local(self.turns[0])?;
        let (may_start, mut cost) = (self.left_solid || !plain.grid.blocked().get(at), 0.0);
        for &turn in &self.turns[1..] {
            let next = plain.region.to_local(turn)?;
            let Some(weight) = plain.grid_graph().walk(at, next) else { return Ok(None) };
            cost += plain.diagonal.reported_cost(weight, (next - at).is_diagonal());
            at = next;
        }
        Ok(may_start.then_some(cost))
    }

    fn cost_in(&self, world: World, index: usize) -> Result<Option<f64>> {
        let mut places = self.places().skip(index);
        let from = places.next().unwrap_or_default();
        let (graph, may_leave) = AgentGraph::starting_at(world, &self.rules, from)?;
        let may_leave = may_leave || (self.left_solid && index == 0);
        let Some(start) = graph.locate(from) else { return Ok(None) };
        let mut counter = CostCounter::new(start);
        for (by, place) in self.moves().skip(index).zip(places) {
            if !counter.take(&graph, by)? || graph.place(counter.at) != place {
                return Ok(None);
            }
        }
        Ok((may_leave || graph.is_open(start)?).then_some(counter.cost))
    }
}
