//! Turns the cells that a caller names into the spots between which a search runs.

use smallvec::SmallVec;

use super::goals::{Goals, Spots};
use crate::Agent;
use crate::derived::{Area, Areas};
use crate::geometry::{Cell, Direction, Place, Spot};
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
    pub fn goal_met(&self, state: &State, end: Spot, agent: &Agent) -> Cell {
        let cell = state.region.cell_at(end);
        let is_beside = |&goal: &Cell| {
            let spot =
                state.region.spot_of(goal).ok().filter(|&spot| state.grid.blocked().get(spot));
            spot.is_some_and(|spot| {
                ends_beside(state, spot, self.start, agent).any(|next| next == end)
            })
        };
        let closest = cell.closest_of(&self.asked);
        let beside = || self.asked.iter().copied().find(is_beside);
        if closest == cell || self.is_partial { closest } else { beside().unwrap_or(closest) }
    }
}

/// With partial paths allowed, the trip may have no goals.
pub(super) fn trip(
    state: &State,
    from: Place,
    asked: &[Place],
    agent: &Agent,
) -> Result<Trip, PathStatus> {
    let start = spot_of(state, from).ok_or(PathStatus::StartOutside)?;
    if state.grid.blocked().get(start) && !agent.leave_solid_start {
        return Err(PathStatus::StartSolid);
    }
    let goals = match goals(state, start, asked, agent) {
        Err(_) if agent.allow_partial_path && !asked.is_empty() => Goals::default(),
        goals => goals?,
    };
    Ok(Trip {
        start,
        goals,
        asked: asked.iter().map(|goal| goal.cell).collect(),
        is_partial: false,
    })
}

fn spot_of(state: &State, place: Place) -> Option<Spot> {
    (place.floor == 0 && state.region.contains(place.cell))
        .then(|| state.region.spot_of(place.cell).ok())?
}

/// Goals that cannot be stood on are left out. If that is all of them, it says why.
fn goals(state: &State, start: Spot, asked: &[Place], agent: &Agent) -> Result<Goals, PathStatus> {
    let (mut spots, mut problem) = (Spots::new(), PathStatus::GoalOutside);
    for goal in asked.iter().filter_map(|&place| spot_of(state, place)) {
        if goal == start || !state.grid.blocked().get(goal) {
            spots.push(goal);
        } else if agent.stop_beside_solid_goal {
            problem = PathStatus::Unreachable;
            spots.extend(ends_beside(state, goal, start, agent));
        } else {
            problem = PathStatus::GoalSolid;
        }
    }
    if spots.is_empty() { Err(problem) } else { Ok(Goals::new(spots)) }
}

/// The cells from which the agent covers a blocked goal, or could with one more step.
fn ends_beside(
    state: &State,
    goal: Spot,
    start: Spot,
    agent: &Agent,
) -> impl Iterator<Item = Spot> {
    let covers = agent
        .mover
        .body()
        .map(move |offset| goal - offset)
        .filter(|&cover| state.grid.size().contains(cover));
    covers.flat_map(move |cover| {
        let is_blocked = state.grid.blocked().get(cover);
        approaches(state, cover, start)
            .filter(move |_| is_blocked)
            .chain((!is_blocked).then_some(cover))
    })
}

/// The cells that could step onto a blocked one were it open. The start counts even if it is solid.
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
pub(crate) struct Home(SmallVec<[Area; 8]>);

impl Home {
    pub fn of(state: &State, areas: &Areas, start: Spot) -> Self {
        Self(match state.grid.blocked().get(start) {
            true => neighbours(state, start).map(|spot| areas.area_of(spot)).collect(),
            false => smallvec::smallvec![areas.area_of(start)],
        })
    }

    pub fn areas(&self) -> impl Iterator<Item = Area> {
        self.0.iter().copied()
    }

    /// `spot` is open.
    pub fn holds(&self, areas: &Areas, spot: Spot) -> bool {
        self.0.contains(&areas.area_of(spot))
    }

    pub fn word(&self, areas: &Areas, y: i32, index: usize) -> u64 {
        self.0.iter().fold(0, |word, &area| word | areas.word(area, y, index))
    }
}
