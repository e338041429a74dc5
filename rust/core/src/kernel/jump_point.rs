//! Jump point search (JPS), for maps whose weights are all 1. It needs no baked data.
//!
//! It follows only canonical routes, and queues only the cells where a route is forced to turn. The
//! cells along a trunk are not queued, so a node's parent is one trunk and one branch away. See
//! `movement/canonical.rs` for those terms.

use super::goals::Goals;
use super::{Frontier, Kernel, Problem, Reached};
use crate::bake::{BakedData, JumpTable, SubgoalBounds, SubgoalLandmarks};
use crate::geometry::{Direction, LocalCell, LocalPlace};
use crate::grid::{BitGrid, TILE_CELLS};
use crate::movement::{Forced, LONGEST_BRANCH, scan_within, step_cost};
use crate::plain_grid::PlainGrid;
use crate::scratch::{BestFirst, Lease, Node, Pages, Queue, Scratch, TileTable};
use crate::{DiagonalMode, Result};

/// A longer trunk is queued, and continues when it is expanded. This limits the time of a step, and
/// avoids most of the work on trunks that lead away from the goal.
const MAX_TRUNK: i32 = 16;

/// For nearer goals, the search usually takes less time than preparing the landmark bounds.
const MIN_LANDMARK_DISTANCE: f64 = 24.0;

#[derive(Clone, Copy, bytemuck::Zeroable)]
struct JumpPoint {
    g: f64,
    cell: LocalCell,
    parent: u32,
    arrival: u8,
    is_open: bool,
}

#[derive(Default)]
pub(crate) struct JumpPointSearch {
    frontier: Frontier,
    goals: Goals,
    tiles: TileTable,
    /// For each cell of the tiles, `first_tag` plus its point's id. Tags only rise from search to
    /// search, so tiles need no clearing.
    tags: Pages<u32>,
    first_tag: u32,
    points: Pages<JumpPoint>,
    count: u32,
    bounds: Option<SubgoalBounds>,
    /// How often a closed point has been opened again.
    reopened: u32,
}

impl Scratch for JumpPointSearch {
    fn bytes(&self) -> usize {
        self.frontier.queue.bytes() + self.tiles.bytes() + self.tags.bytes() + self.points.bytes()
    }
}

impl BestFirst for JumpPointSearch {
    #[inline(always)]
    fn queue(&mut self) -> &mut Queue {
        &mut self.frontier.queue
    }
}

fn landmarks(plain: &PlainGrid) -> Option<&SubgoalLandmarks> {
    if let BakedData::Subgoals(landmarks) = plain.baked_data()? { Some(landmarks) } else { None }
}

impl JumpPointSearch {
    pub(super) fn start(problem: &Problem) -> Result<Lease<Self>> {
        let (mut search, plain) = (Lease::<Self>::take(), problem.plain());
        search.goals = Goals::new(problem);
        let is_far = search.goals.distance(plain.mode, problem.start.cell) >= MIN_LANDMARK_DISTANCE;
        let landmarks =
            landmarks(plain).filter(|_| problem.is_whole && is_far && problem.has_few_goals());
        search.bounds = landmarks.map(|landmarks| landmarks.bounds_for(search.goals.cells()));
        search.restart(problem).map(|()| search)
    }

    fn restart(&mut self, problem: &Problem) -> Result<()> {
        self.tiles.reset(problem.plain().grid.size())?;
        self.first_tag += std::mem::take(&mut self.count) + 1;
        if self.first_tag > u32::MAX / 2 {
            (self.tags, self.first_tag) = (Pages::default(), 1);
        }
        let (cell, heuristic) = (problem.start.cell, self.heuristic(problem, problem.start));
        self.frontier.reset(problem, heuristic, 0.5);
        self.reopened = 0;
        self.relax(JumpPoint { g: 0.0, cell, parent: 0, arrival: 0, is_open: true }, |_, _| {
            heuristic
        })
    }

    #[inline(always)]
    fn relax(
        &mut self,
        point: JumpPoint,
        heuristic: impl Fn(&Goals, LocalCell) -> f64,
    ) -> Result<()> {
        let node = match self.tiles.find(point.cell) {
            Some(node) => node,
            None => self.add_tile(point.cell)?,
        };
        let tag = &mut self.tags[node.index()];
        let mut id = tag.wrapping_sub(self.first_tag);
        if id >= self.count {
            id = self.count;
            self.points.reach(id as usize)?[id as usize % TILE_CELLS] = point;
            *tag = self.first_tag + id;
            self.count += 1;
        } else {
            let known = &mut self.points[id as usize];
            if point.g >= known.g {
                return Ok(());
            }
            self.reopened += u32::from(!known.is_open);
            *known = point;
        }
        self.frontier.queue.push(point.g + heuristic(&self.goals, point.cell), id);
        Ok(())
    }

    fn point(&self, cell: LocalCell) -> Option<JumpPoint> {
        let id = self.tags[self.tiles.find(cell)?.index()].wrapping_sub(self.first_tag);
        (id < self.count).then(|| self.points[id as usize])
    }

    #[cold]
    fn add_tile(&mut self, cell: LocalCell) -> Result<Node> {
        self.tags.reach(self.tiles.nodes())?;
        Ok(self.tiles.add(cell))
    }

    #[inline(never)]
    fn run<const MODE: usize>(&mut self, problem: &Problem, steps: &mut u64) -> Result<bool> {
        let (plain, bounds, mode) = (problem.plain(), self.bounds, DiagonalMode::ALL[MODE]);
        let (blocked, is_edited) = (plain.grid.blocked(), !plain.is_baked());
        let mut alt = landmarks(plain).zip(bounds.as_ref());
        let table =
            landmarks(plain).filter(|_| !is_edited).and_then(|baked| baked.branches.as_ref());
        self.best_first(steps, |search, _, id| {
            // Landmarks do not cover the subgoals that were made since baking, and many such
            // subgoals mislead the search. It then starts again without landmarks.
            if is_edited && alt.is_some() && search.reopened > 32 + search.count / 4 {
                (alt, search.bounds) = (None, None);
                return search.restart(problem).map(|()| false);
            }
            let point = &mut search.points[id as usize];
            if !std::mem::take(&mut point.is_open) {
                return Ok(false);
            }
            let JumpPoint { g, cell, arrival, .. } = *point;
            search.frontier.current = Some(cell.into());
            if search.goals.contains(cell) && !search.frontier.reach_goal(cell.into(), g) {
                return Ok(false);
            }
            let around = blocked.around(cell);
            let directions = match id {
                0 => mode.steps(around),
                _ => mode.onward(around, Direction::from_index(arrival.into())),
            };
            let mut jumps = Jumps::<MODE> { search, blocked, alt, table, parent: id };
            for direction in directions {
                match direction.index() {
                    0 => jumps.follow::<0, -1>(cell, g),
                    1 => jumps.follow::<1, 0>(cell, g),
                    2 => jumps.follow::<0, 1>(cell, g),
                    3 => jumps.follow::<-1, 0>(cell, g),
                    4 => jumps.follow::<-1, -1>(cell, g),
                    5 => jumps.follow::<1, -1>(cell, g),
                    6 => jumps.follow::<1, 1>(cell, g),
                    _ => jumps.follow::<-1, 1>(cell, g),
                }?;
            }
            Ok(true)
        })
    }
}

/// The jumps out of one node.
struct Jumps<'a, const MODE: usize> {
    search: &'a mut JumpPointSearch,
    blocked: &'a BitGrid,

    alt: Option<(&'a SubgoalLandmarks, &'a SubgoalBounds)>,
    table: Option<&'a JumpTable>,
    parent: u32,
}

impl<const MODE: usize> Jumps<'_, MODE> {
    const MODE: DiagonalMode = DiagonalMode::ALL[MODE];

    /// Jumps in one direction. The first step is known to be allowed.
    #[inline(always)]
    fn follow<const DX: i32, const DY: i32>(
        &mut self,
        mut cell: LocalCell,
        mut g: f64,
    ) -> Result<()> {
        let (step, direction) =
            const { (LocalCell::new(DX, DY), Direction::of(LocalCell::new(DX, DY))) };
        let Some([one_side, other_side]) = Self::MODE.branches(step) else {
            return self.branch(cell, g, step).map(drop);
        };
        for walked in 1.. {
            cell = cell + step;
            g += step_cost(1.0, direction.is_diagonal());
            let blocked = self.blocked;
            let around = || blocked.around(cell);
            if walked == MAX_TRUNK
                || (Self::MODE.forced() == Forced::Ahead
                    && Self::MODE.forced_turns(around(), direction).0 != 0)
                || self.search.goals.contains(cell)
            {
                return self.add_jump_point(cell, g, direction);
            }
            let has_flanks = self.branch(cell, g, one_side)? & self.branch(cell, g, other_side)?;
            let goes_on = match Self::MODE {
                DiagonalMode::OnlyIfNoObstacles => has_flanks && !self.blocked.get(cell + step),
                mode => mode.steps(around()).contains(direction),
            };
            if !goes_on {
                break;
            }
        }
        Ok(())
    }

    /// Scans one branch for a jump point or a goal. Returns whether its first cell is open.
    #[inline(always)]
    fn branch(&mut self, from: LocalCell, g: f64, step: LocalCell) -> Result<bool> {
        let stop = match self.table {
            Some(table) => table.stop(from, step),
            None => {
                scan_within(self.blocked, from + step, step, Self::MODE.forced(), LONGEST_BRANCH)
            }
        };
        let mut length = stop.distance + i32::from(!stop.is_wall);
        match self.search.goals.first_along(from, step, length) {
            Some(goal) => length = (goal - from).longest(),
            None if stop.is_wall => return Ok(length > 0),
            None => {}
        }
        self.add_jump_point(from + step * length, g + f64::from(length), Direction::of(step))
            .map(|()| true)
    }

    #[inline(always)]
    fn add_jump_point(&mut self, cell: LocalCell, g: f64, arrival: Direction) -> Result<()> {
        let (parent, arrival) = (self.parent, arrival.index() as u8);
        let point = JumpPoint { g, cell, parent, arrival, is_open: true };
        self.search.relax(
            point,
            #[inline(always)]
            |goals, cell| {
                let plain = goals.distance(Self::MODE, cell);
                let bound =
                    self.alt.map_or(0.0, |(landmarks, bounds)| landmarks.bound(cell, bounds));
                if bound > plain { bound } else { plain }
            },
        )
    }
}

impl Kernel for JumpPointSearch {
    fn advance(&mut self, problem: &Problem, steps: &mut u64) -> Result<bool> {
        let run = [Self::run::<0>, Self::run::<1>, Self::run::<2>, Self::run::<3>];
        run[problem.plain().mode as usize](self, problem, steps)
    }

    fn frontier(&self) -> &Frontier {
        &self.frontier
    }

    fn parent(&self, _: &Problem, place: LocalPlace, _: LocalCell) -> Option<LocalPlace> {
        Some(self.place_of(self.point(place.cell)?.parent)).filter(|&parent| parent != place)
    }

    fn reached(&self, place: LocalPlace) -> Option<Reached> {
        self.point(place.cell).map(|point| Reached { cost: point.g, is_open: point.is_open })
    }

    fn heuristic(&self, problem: &Problem, place: LocalPlace) -> f64 {
        self.goals.distance(problem.plain().mode, place.cell)
    }

    fn place_of(&self, id: u32) -> LocalPlace {
        self.points[id as usize].cell.into()
    }

    fn touched(&self, _: &Problem, part: usize) -> Option<Vec<LocalPlace>> {
        (part == 0).then(|| (0..self.count).map(|id| self.place_of(id)).collect())
    }

    fn bytes_used(&self) -> usize {
        self.tiles.nodes() * size_of::<u32>() + self.count as usize * size_of::<JumpPoint>()
    }
}
