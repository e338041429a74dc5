//! The engine's jumping: where a scan from a neighbour ends. No direction is ever pruned.

use super::AStarGrid;
use super::open_list::{Packed, Rank};
use super::search::{Expand, Search, beats};
use crate::geometry::{Direction, Spot};
use crate::grid::{BitGrid, Lines};
use crate::search::{Forced, Node, scan};
use crate::{DiagonalMode, Result};

#[derive(Clone, Copy)]
pub(super) struct Jumper<'a> {
    solid: &'a BitGrid,
    mode: DiagonalMode,
    goal: Spot,
}

impl<'a> Jumper<'a> {
    pub fn new(grid: &'a AStarGrid, goal: Spot) -> Self {
        let state = grid.map.state();
        Self { solid: state.grid.solid(), mode: state.mode, goal }
    }

    /// The successor found by going on in `direction` from `first`, a neighbour inside the grid.
    #[inline]
    pub fn jump(self, first: Spot, direction: Direction) -> Option<Spot> {
        let step = direction.offset();
        let straight = |forced| match step.y {
            0 => self.along_row(first, step.x, forced),
            _ => self.along_column(first, step.y, forced),
        };
        let distance = match self.mode {
            // A diagonal comes here only when an override has changed the mode in mid-list.
            DiagonalMode::Never if step.y != 0 => {
                return self
                    .walk_column(first, step.y)
                    .map(|distance| first + Spot::new(0, step.y) * distance);
            }
            _ if direction.is_diagonal() => match (step.x, step.y) {
                (1, 1) => self.walk_diagonal::<1, 1>(first),
                (1, _) => self.walk_diagonal::<1, -1>(first),
                (_, 1) => self.walk_diagonal::<-1, 1>(first),
                _ => self.walk_diagonal::<-1, -1>(first),
            },
            DiagonalMode::Never | DiagonalMode::OnlyIfNoObstacles => straight(Forced::Behind),
            DiagonalMode::Always | DiagonalMode::AtLeastOneWalkable => straight(Forced::Ahead),
        };
        distance.map(|distance| first + step * distance)
    }

    /// Whether some jump could end on the open cell `spot`.
    pub fn can_land_on(self, spot: Spot) -> bool {
        self.mode
            .steps(self.solid.around(spot))
            .any(|back| self.jump(spot, back.opposite()) == Some(spot))
    }

    #[inline(always)]
    fn along_row(self, first: Spot, sign: i32, forced: Forced) -> Option<i32> {
        along(self.solid.rows(), [first.y, first.x], [self.goal.y, self.goal.x], sign, forced)
    }

    #[inline(always)]
    fn along_column(self, first: Spot, sign: i32, forced: Forced) -> Option<i32> {
        along(self.solid.columns(), [first.x, first.y], [self.goal.x, self.goal.y], sign, forced)
    }

    fn walk_column(self, first: Spot, sign: i32) -> Option<i32> {
        let stop = scan(self.solid.columns().trio(first.x), first.y, sign, Forced::Behind);
        let ends_here = |&distance: &i32| {
            let spot = first + Spot::new(0, sign * distance);
            let sideways = |sign| self.along_row(spot + Spot::new(sign, 0), sign, Forced::Behind);
            spot == self.goal || sideways(1).is_some() || sideways(-1).is_some()
        };
        (0..stop.distance).find(ends_here).or((!stop.is_wall).then_some(stop.distance))
    }

    fn walk_diagonal<const DX: i32, const DY: i32>(self, first: Spot) -> Option<i32> {
        let strict = self.mode == DiagonalMode::OnlyIfNoObstacles;
        // The strict mode's scans begin on the diagonal itself, the others' one cell further.
        let lead = i32::from(!strict);
        for distance in 0.. {
            let spot = first + Spot::new(DX, DY) * distance;
            let around = self.solid.around(spot);
            let blocked = |dx, dy| around.is_blocked(dx, dy);
            let (x_back, y_back) = (blocked(-DX, 0), blocked(0, -DY));
            let is_barred = match self.mode {
                DiagonalMode::OnlyIfNoObstacles => x_back | y_back,
                DiagonalMode::AtLeastOneWalkable => x_back & y_back,
                _ => false,
            };
            if blocked(0, 0) | is_barred {
                break;
            }
            // The strict rule is lopsided in the engine too.
            let is_forced = match strict {
                true => blocked(DX, 0) | (blocked(0, DY) & !blocked(DX, DY)),
                false => (x_back & !blocked(-DX, DY)) | (y_back & !blocked(DX, -DY)),
            };
            if is_forced
                || spot == self.goal
                || self.along_row(spot + Spot::new(DX * lead, 0), DX, Forced::Ahead).is_some()
                || self.along_column(spot + Spot::new(0, DY * lead), DY, Forced::Ahead).is_some()
            {
                return Some(distance);
            }
            if blocked(DX, DY) {
                break;
            }
        }
        None
    }
}

/// A straight scan, with both cells given as a line and a place on it.
#[inline(always)]
fn along(lines: &Lines, first: [i32; 2], goal: [i32; 2], sign: i32, forced: Forced) -> Option<i32> {
    let stop = scan(lines.trio(first[0]), first[1], sign, forced);
    let to_goal = (goal[1] - first[1]) * sign;
    if first[0] == goal[0] && stop.covers(to_goal) {
        return Some(to_goal);
    }
    (!stop.is_wall).then_some(stop.distance)
}

/// Successors with jumping and without overrides.
pub(super) struct Jumps<'a> {
    grid: &'a AStarGrid,
    jumper: Jumper<'a>,
}

impl<'a> Jumps<'a> {
    pub fn new(grid: &'a AStarGrid, goal: Spot) -> Self {
        Self { grid, jumper: Jumper::new(grid, goal) }
    }
}

impl Expand<Packed> for Jumps<'_> {
    fn expand(
        &mut self,
        search: &mut Search<Packed>,
        node: Node,
        spot: Spot,
        g: f32,
    ) -> Result<()> {
        let Jumper { solid, mode, goal } = self.jumper;
        for direction in mode.steps(solid.around(spot)) {
            let Some(end) = self.jumper.jump(spot + direction.offset(), direction) else {
                continue;
            };
            let candidate = self.grid.compute_heuristic.length(end - spot) + g;
            let successor = search.node(end)?;
            if beats(candidate, search.bars()[successor.index()]) {
                let f = candidate + self.grid.estimate_heuristic.length(end - goal);
                search.offer(successor, node, Packed::new(f, candidate), candidate);
            }
        }
        Ok(())
    }
}
