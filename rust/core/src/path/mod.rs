//! The answer to a query.

mod trace;

use std::f64::consts::SQRT_2;

pub(crate) use trace::Trace;

use crate::geometry::{Cell, Layout, Spot};
use crate::map::State;
use crate::{Map, Result};

/// How a query ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PathStatus {
    /// The search has not ended.
    #[default]
    Pending,
    /// The path ends on a goal, or beside a solid one if the agent allows that.
    Found,
    /// The path ends as close to a goal as the agent can get.
    Partial,
    /// No route joins the ends.
    Unreachable,
    /// The start is not on the map.
    StartOutside,
    /// No goal is on the map.
    GoalOutside,
    /// The start is solid, or of infinite weight.
    StartSolid,
    /// Each goal on the map is solid, or of infinite weight.
    GoalSolid,
    /// No route is within the agent's cap on cost.
    CostLimit,
    /// The search reached the agent's cap on cells.
    CellLimit,
    /// The search was cancelled.
    Cancelled,
    /// The search ran out of memory.
    OutOfMemory,
}

/// A route, or the reason for there being none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path {
    status: PathStatus,
    cost: f64,
    turns: Vec<Cell>,
    goal: Cell,
    layout: Layout,
    left_solid: bool,
}

impl Path {
    pub(crate) fn none(status: PathStatus) -> Self {
        Self { status, ..Self::default() }
    }

    /// How the query ended.
    pub fn status(&self) -> PathStatus {
        self.status
    }

    /// The sum of each step's length times the weight of the cell that it enters. Infinite when
    /// there are no cells.
    pub fn cost(&self) -> f64 {
        if self.turns.is_empty() { f64::INFINITY } else { self.cost }
    }

    /// The goal that the path ends on, beside or closest to.
    pub fn goal(&self) -> Option<Cell> {
        self.turns.first().map(|_| self.goal)
    }

    /// Where the map's cells lay in the world when the search began.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// Both ends, and each cell between at which the direction changes.
    pub fn turning_cells(&self) -> &[Cell] {
        &self.turns
    }

    /// Every cell, both ends included.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = Cell> {
        let offset = |from: Cell, to: Cell| Spot::new(to.x - from.x, to.y - from.y);
        let steps: usize =
            self.turns.windows(2).map(|run| offset(run[0], run[1]).longest() as usize).sum();
        let mut turns = self.turns.iter().copied();
        let mut at = turns.next().unwrap_or_default();
        let (mut step, mut left) = (Spot::default(), 1);
        (0..steps + usize::from(!self.turns.is_empty())).map(move |_| {
            if left == 0 {
                let run = offset(at, turns.next().unwrap_or(at));
                (step, left) = (run.signum(), run.longest());
            }
            left -= 1;
            at = Cell::new(at.x + step.x, at.y + step.y);
            at
        })
    }

    /// Whether `map` now bars a step of the path, or gives it another cost.
    pub fn is_stale(&self, map: &Map) -> bool {
        let is_same = |cost: f64| (cost - self.cost).abs() <= self.cost * 1e-10;
        !self.turns.is_empty()
            && !self.cost_on(map.state()).is_ok_and(|cost| cost.is_some_and(is_same))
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
}

#[inline]
fn step_length(offset: Spot) -> f64 {
    if offset.x != 0 && offset.y != 0 { SQRT_2 } else { 1.0 }
}
