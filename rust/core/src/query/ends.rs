//! Turns the cells that a caller names into the spots between which a search runs.

use smallvec::SmallVec;

use super::Agent;
use super::goals::{Goals, Spots};
use crate::derived::{Area, Areas};
use crate::geometry::{Cell, Direction, Spot};
use crate::map::State;
use crate::path::PathStatus;

/// The question in hand.
#[derive(Default)]
pub(super) struct Trip {
    pub start: Spot,
    pub goals: Goals,
    /// The goals as the caller named them.
    pub asked: SmallVec<[Cell; 2]>,
    /// Whether `goals` are now the reachable cells that are closest to those.
    pub is_partial: bool,
}

impl Trip {
    /// The status of a path that is found.
    pub fn status(&self) -> PathStatus {
        if self.is_partial { PathStatus::Partial } else { PathStatus::Found }
    }

    /// The asked goal that a path ends on, or else beside, or else closest to.
    pub fn goal_met(&self, state: &State, end: Spot) -> Cell {
        let cell = state.region.cell_at(end);
        let is_beside = |&goal: &Cell| {
            let spot =
                state.region.spot_of(goal).ok().filter(|&spot| state.grid.blocked().get(spot));
            spot.is_some_and(|spot| approaches(state, spot, self.start).any(|next| next == end))
        };
        let closest = cell.closest_of(&self.asked);
        let beside = || self.asked.iter().copied().find(is_beside);
        if closest == cell || self.is_partial { closest } else { beside().unwrap_or(closest) }
    }
}

/// With partial paths allowed, the trip may have no goals.
pub(super) fn trip(
    state: &State,
    from: Cell,
    asked: &[Cell],
    agent: &Agent,
) -> Result<Trip, PathStatus> {
    let start = start(state, from, agent)?;
    let goals = match goals(state, start, asked, agent) {
        Err(_) if agent.allow_partial_path && !asked.is_empty() => Goals::default(),
        goals => goals?,
    };
    Ok(Trip { start, goals, asked: SmallVec::from_slice(asked), is_partial: false })
}

fn start(state: &State, from: Cell, agent: &Agent) -> Result<Spot, PathStatus> {
    let start = state.region.spot_of(from).map_err(|_| PathStatus::StartOutside)?;
    match state.grid.blocked().get(start) && !agent.leave_solid_start {
        true => Err(PathStatus::StartSolid),
        false => Ok(start),
    }
}

/// Goals that cannot be stood on are left out. If that is all of them, it says why.
fn goals(state: &State, start: Spot, asked: &[Cell], agent: &Agent) -> Result<Goals, PathStatus> {
    let (mut spots, mut problem) = (Spots::new(), PathStatus::GoalOutside);
    for goal in asked.iter().filter_map(|&cell| state.region.spot_of(cell).ok()) {
        if goal == start || !state.grid.blocked().get(goal) {
            spots.push(goal);
        } else if agent.stop_beside_solid_goal {
            problem = PathStatus::Unreachable;
            spots.extend(approaches(state, goal, start));
        } else {
            problem = PathStatus::GoalSolid;
        }
    }
    if spots.is_empty() { Err(problem) } else { Ok(Goals::new(spots)) }
}

/// The cells from which a solid goal is met. The start counts even if it is solid.
fn approaches(state: &State, goal: Spot, start: Spot) -> impl Iterator<Item = Spot> + use<> {
    let (offset, around) = (start - goal, state.grid.blocked().around(goal));
    let is_beside = offset.longest() == 1
        && state.mode.steps(around.opened(offset)).contains(Direction::of(offset));
    neighbours(state, goal).chain(is_beside.then_some(start))
}

fn neighbours(state: &State, spot: Spot) -> impl Iterator<Item = Spot> + use<> {
    state.mode.steps(state.grid.blocked().around(spot)).map(move |step| spot + step.offset())
}

/// The areas that a start leads into: one, or several if it is solid.
pub(super) struct Home(SmallVec<[Area; 8]>);

impl Home {
    pub fn of(state: &State, areas: &Areas, start: Spot) -> Self {
        Self(match state.grid.blocked().get(start) {
            true => neighbours(state, start).map(|spot| areas.area_of(spot)).collect(),
            false => smallvec::smallvec![areas.area_of(start)],
        })
    }

    /// `spot` is open.
    pub fn holds(&self, areas: &Areas, spot: Spot) -> bool {
        self.0.contains(&areas.area_of(spot))
    }

    pub fn word(&self, areas: &Areas, y: i32, index: usize) -> u64 {
        self.0.iter().fold(0, |word, &area| word | areas.word(area, y, index))
    }
}
