//! Whether a path still holds.

use super::route::Walker;
use super::{Path, step_length};
use crate::error::check_range;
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
            false => !self.turns.is_empty() && !self.has_cost(self.cost_in(world.clone(), 0)),
        }
    }

    /// Whether `world` now bars a step of what is left to an agent that has come to the cell at this
    /// index. What it costs plays no part.
    pub fn is_blocked_from(&self, index: usize, world: &World) -> Result<bool> {
        check_range("index", index as i64, 0, self.places().len().max(1) as i64 - 1)?;
        Ok(!self.turns.is_empty() && self.cost_in(world.clone(), index)?.is_none())
    }

    /// The same as [`is_stale`](Self::is_stale), heeding only solids and weights.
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

    fn cost_in(&self, mut world: World, index: usize) -> Result<Option<f64>> {
        let mut places = self.places().skip(index);
        let from = places.next().unwrap_or_default();
        let may_leave = self.mover.lift(&mut world, from)? || (self.left_solid && index == 0);
        let ways = Ways::new(&world, &self.mover);
        let Some(start) = ways.site(from) else { return Ok(None) };
        let mut walker = Walker::new(start);
        for (by, place) in self.moves().skip(index).zip(places) {
            if !walker.take(&ways, by)? || ways.place(walker.at) != place {
                return Ok(None);
            }
        }
        Ok((may_leave || ways.footing(start)?.is_open()).then_some(walker.cost))
    }
}
