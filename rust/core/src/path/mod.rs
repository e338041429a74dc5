//! [`Path`], the answer to a query.

mod cut;
mod move_list;
mod runs;
mod smooth;
mod stale;
mod steps;

use std::sync::Arc;

pub(crate) use cut::PathCutter;
use move_list::MoveList;
pub(crate) use move_list::MoveListBuilder;
pub(crate) use runs::RunBuilder;
pub(crate) use steps::Steps;

use crate::Result;
use crate::agent::MoveRules;
use crate::geometry::{Cell, Direction, Layout, LocalCell, LocalPlace, Place};
use crate::graph::{AgentGraph, Move};

/// How a query ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PathStatus {
    /// The search has not ended.
    #[default]
    Pending,
    /// The path ends on a goal, or beside a solid one if the agent allows that.
    Found,
    /// The path ends as close to a goal as the agent can get, or is a part of a longer path.
    Partial,
    /// No route joins the ends.
    Unreachable,
    /// The start is not on the map.
    StartOutside,
    /// No goal is on the map and within the cells that the agent is allowed.
    GoalOutside,
    /// The agent cannot stand on the start.
    StartSolid,
    /// The agent can stand on no goal that is on the map.
    GoalSolid,
    /// Every route costs more than the agent's cost limit.
    CostLimit,
    /// The search reached the agent's limit on cells.
    CellLimit,
    /// The search was cancelled.
    Cancelled,
    /// The search ran out of memory.
    OutOfMemory,
}

/// A route, or the reason for there being none.
///
/// ```
/// use fast_grid::{Agent, Cell, Map, Region};
///
/// let map = Map::new(Region::new(0, 0, 8, 8))?;
/// let path = map.find_path(Cell::new(0, 0), Cell::new(3, 0), &Agent::default());
/// assert_eq!((path.cost(), path.cells().len()), (3.0, 4));
/// # Ok::<(), fast_grid::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path {
    status: PathStatus,
    cost: f64,
    /// How far `cost` is over the agent's limit, because of rounding.
    excess: f64,
    turns: Vec<Cell>,
    goal: Place,
    layout: Layout,
    left_solid: bool,
    rules: MoveRules,
    /// If this is `None`, the path is on floor 0 and runs straight from turn to turn.
    move_list: Option<Arc<MoveList>>,
}

/// A link that a path takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LinkTaken {
    /// The index of the cell at which the path enters the link. The next cell is the link's other
    /// end.
    pub index: usize,
    /// The id of the link.
    pub id: i64,
    /// The floor whose map has the link, or `None` if the link belongs to the world.
    pub floor: Option<i32>,
    /// The [kind](crate::Link::kind) of the link.
    pub kind: u8,
}

#[inline]
fn offset(from: Cell, to: Cell) -> LocalCell {
    LocalCell::new(to.x - from.x, to.y - from.y)
}

impl Path {
    pub(crate) fn none(status: PathStatus) -> Self {
        Self { status, ..Self::default() }
    }

    /// Adds the query's details to a path that has only its cells and its cost.
    #[inline]
    pub(crate) fn completed(
        self,
        graph: &AgentGraph,
        start: LocalPlace,
        status: PathStatus,
        goal: Place,
    ) -> Result<Self> {
        let (map, rules) = (graph.map(start.floor), graph.rules.clone());
        let left_solid = !graph.is_open(start)? && !rules.is_only_on_layer(map.state(), start.cell);
        Ok(Self { status, goal, layout: map.layout(), left_solid, rules, ..self })
    }

    /// Makes a path that was found within a limit report a cost within that limit.
    #[inline]
    pub(crate) fn within(self, max_cost: f64) -> Self {
        Self { excess: (self.cost - max_cost).max(0.0), ..self }
    }

    /// How the query ended.
    pub fn status(&self) -> PathStatus {
        self.status
    }

    /// The total cost of the path's steps, links and turns. It is infinite if the path has no
    /// cells.
    pub fn cost(&self) -> f64 {
        if self.turns.is_empty() { f64::INFINITY } else { self.cost - self.excess }
    }

    /// The goal that the path ends on, beside or closest to.
    pub fn goal(&self) -> Option<Cell> {
        self.goal_place().map(|goal| goal.cell)
    }

    /// The [goal](Self::goal), with its floor.
    pub fn goal_place(&self) -> Option<Place> {
        self.turns.first().map(|_| self.goal)
    }

    /// The map's layout at the time when the search began.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// The layout of one floor at the time when the search began.
    pub fn layout_of(&self, floor: i32) -> Layout {
        let layout =
            self.move_list.as_ref().and_then(|move_list| move_list.layouts.get(floor as usize));
        layout.copied().unwrap_or(self.layout)
    }

    /// Both ends, each cell at which the direction changes, and both sides of each link and seam.
    pub fn turning_cells(&self) -> &[Cell] {
        &self.turns
    }

    /// The [turning cells](Self::turning_cells), with their floors.
    pub fn turning_places(&self) -> impl ExactSizeIterator<Item = Place> {
        let listed = |index: usize| {
            self.move_list.as_ref().map(|move_list| move_list.places[move_list.turns[index]])
        };
        self.turns
            .iter()
            .enumerate()
            .map(move |(index, &cell)| listed(index).unwrap_or(cell.into()))
    }

    /// The indices of the turning cells among all cells of the path.
    fn turning_indices(&self) -> Vec<usize> {
        let Some(move_list) = &self.move_list else {
            let ends = self.runs().scan(0, |index, run| {
                *index += run.longest() as usize;
                Some(*index)
            });
            return self.turns.first().map(|_| 0).into_iter().chain(ends).collect();
        };
        move_list.turns.clone()
    }

    /// Every cell, both ends included.
    #[inline]
    pub fn cells(&self) -> impl ExactSizeIterator<Item = Cell> {
        self.places().map(|place| place.cell)
    }

    /// Every cell with its floor, both ends included.
    #[inline]
    pub fn places(&self) -> impl ExactSizeIterator<Item = Place> {
        let listed = self.move_list.as_ref().map_or(&[][..], |move_list| &move_list.places);
        let count = match listed.len() {
            0 => {
                self.runs().map(|run| run.longest() as usize).sum::<usize>()
                    + usize::from(!self.turns.is_empty())
            }
            count => count,
        };
        let mut turns = self.turns.iter().copied();
        let mut at = turns.next().unwrap_or_default();
        let (mut step, mut left) = (LocalCell::default(), 1);
        (0..count).map(move |index| {
            if let Some(&place) = listed.get(index) {
                return place;
            } else if left == 0 {
                let run = offset(at, turns.next().unwrap_or(at));
                (step, left) = (run.signum(), run.longest());
            }
            left -= 1;
            at = Cell::new(at.x + step.x, at.y + step.y);
            at.into()
        })
    }

    /// The links that the path takes, in order.
    pub fn links(&self) -> impl Iterator<Item = LinkTaken> {
        let moves = self
            .move_list
            .iter()
            .flat_map(|move_list| move_list.moves.iter().zip(&move_list.places));
        moves.enumerate().filter_map(|(index, (&by, from))| match by {
            Move::Link { id, is_worlds, kind } => {
                Some(LinkTaken { index, id, kind, floor: (!is_worlds).then_some(from.floor) })
            }
            Move::Step(_) => None,
        })
    }

    /// The index of each cell from which the path wraps around to the opposite edge of the map.
    pub fn wrap_indices(&self) -> &[usize] {
        self.move_list.as_ref().map_or(&[], |move_list| &move_list.seams)
    }

    /// The offset from each turn to the next. A path with a move list has none.
    #[inline]
    fn runs(&self) -> impl Iterator<Item = LocalCell> {
        let turns = if self.move_list.is_none() { &self.turns[..] } else { &[] };
        turns.windows(2).map(|run| offset(run[0], run[1]))
    }

    fn moves(&self) -> impl Iterator<Item = Move> {
        let steps = self.runs().flat_map(|run| {
            std::iter::repeat_n(Move::Step(Direction::of(run)), run.longest() as usize)
        });
        steps.chain(self.move_list.iter().flat_map(|move_list| move_list.moves.iter().copied()))
    }
}
