//! Whether a path still holds.

use super::route::Walker;
use super::{Path, step_length};
use crate::map::State;
use crate::rules::{Need, Ways};
use crate::{Map, Result, World};

impl Path {
    /// Whether `map` now bars a step of the path, or gives it another cost.
    pub fn is_stale(&self, map: &Map) -> bool {
        self.is_stale_in(&map.clone().into())
    }

    /// The same, across floors.
    pub fn is_stale_in(&self, world: &World) -> bool {
        match self.route.is_none() && Need::of(world, &self.mover) == Need::Nothing {
            true => self.is_stale_on_cells(world.floors()[0].state()),
            false => !self.turns.is_empty() && !self.has_cost(self.cost_in(world.clone())),
        }
    }

    /// The same, heeding only solids and weights.
    pub(crate) fn is_stale_on_cells(&self, state: &State) -> bool {
        !self.turns.is_empty() && !self.has_cost(self.cost_on(state))
    }

    fn has_cost(&self, cost: Result<Option<f64>>) -> bool {
        cost.is_ok_and(|cost| {
            cost.is_some_and(|cost| (cost - self.cost).abs() <= self.cost * 1e-10)
        })
    }

    fn cost_on(&self, state: &State) -> Result<Option<f64>> {
        let mut at = state.region.spot_of(self.turns[0])?;
        let mut cost = (self.left_solid || !state.grid.blocked().get(at)).then_some(0.0);
        for &turn in &self.turns[1..] {
            let next = state.region.spot_of(turn)?;
            cost = cost.and_then(|cost| {
                Some(cost + state.ground().walk(at, next)? * step_length(next - at))
            });
            at = next;
        }
        Ok(cost)
    }

    fn cost_in(&self, mut world: World) -> Result<Option<f64>> {
        let mut places = self.places();
        let from = places.next().unwrap_or_default();
        let may_leave = self.mover.lift(&mut world, from)? || self.left_solid;
        let ways = Ways::new(&world, &self.mover);
        let Some(start) = ways.site(from) else { return Ok(None) };
        let mut walker = Walker::new(start);
        for (by, place) in self.moves().zip(places) {
            if !walker.take(&ways, by)? || ways.place(walker.at) != place {
                return Ok(None);
            }
        }
        Ok((may_leave || ways.footing(start)?.is_open()).then_some(walker.cost))
    }
}
