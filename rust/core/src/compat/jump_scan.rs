//! Finds where a jump ends, by the rules of the engine's variant of jump point search (JPS).
//!
//! Unlike the usual JPS, the engine jumps in every direction from every node.

use super::AStarGrid;
use super::side_scans::SideScans;
use crate::geometry::{Direction, LocalCell};
use crate::grid::BitGrid;
use crate::movement::{Forced, Stop, scan_from};
use crate::{DiagonalMode, Result};

/// How many cells a jump visits if the goal is ignored, and whether the last one is a jump point.
#[derive(Clone, Copy, Default)]
pub(super) struct Ray(pub i32);

impl Ray {
    #[inline]
    fn new(visited: i32, lands: bool) -> Self {
        Self(visited << 1 | i32::from(lands))
    }

    #[inline]
    fn of(stop: Stop) -> Self {
        Self::new(stop.distance + i32::from(!stop.is_wall), !stop.is_wall)
    }

    #[inline]
    fn visited(self) -> i32 {
        self.0 >> 1
    }

    /// The number of steps to the jump point, or 0 if there is none.
    #[inline]
    pub fn jump_length(self) -> i32 {
        self.visited() & -(self.0 & 1)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Jumper<'a> {
    solid: &'a BitGrid,
    mode: DiagonalMode,
    pub goal: LocalCell,
    /// The rule of a sideways scan, and how many steps to the side it begins.
    side_rule: (Forced, i32),
    side_scans: Option<&'a SideScans>,
}

impl<'a> Jumper<'a> {
    pub fn new(grid: &'a AStarGrid, goal: LocalCell) -> Self {
        let plain = grid.map.plain();
        let side_rule = match plain.mode {
            DiagonalMode::OnlyIfNoObstacles if !grid.version.scans_sideways_behind() => {
                (Forced::Ahead, 0)
            }
            mode => (mode.forced(), 1),
        };
        Self { solid: plain.grid.solid(), mode: plain.mode, goal, side_rule, side_scans: None }
    }

    pub fn build_side_scans(self) -> Result<SideScans> {
        let (forced, skip) = self.side_rule;
        SideScans::new(self.solid, forced, skip)
    }

    /// Uses a table from [`build_side_scans`](Self::build_side_scans) instead of scanning sideways.
    pub fn with(self, side_scans: Option<&'a SideScans>) -> Self {
        Self { side_scans, ..self }
    }

    /// The jump point found by scanning in `direction` from `first`, a neighbour inside the grid.
    pub fn jump(self, first: LocalCell, direction: Direction) -> Option<LocalCell> {
        // An override may have changed the mode since the diagonal was listed.
        let direction = match direction.offset() {
            step if self.mode == DiagonalMode::Never && step.y != 0 => {
                Direction::of(LocalCell::new(0, step.y))
            }
            _ => direction,
        };
        let origin = first - direction.offset();
        let mut ray = self.ray(first, direction);
        if origin != self.goal && self.toward_goal(origin) == direction {
            ray = self.stop_at_goal(origin, direction, ray);
        }
        (ray.jump_length() > 0).then(|| origin + direction.offset() * ray.jump_length())
    }

    /// Whether some jump could end on the open cell `cell`.
    pub fn can_land_on(self, cell: LocalCell) -> bool {
        self.mode
            .steps(self.solid.around(cell))
            .any(|back| self.jump(cell, back.opposite()) == Some(cell))
    }

    #[inline(never)]
    pub fn rays(self, origin: LocalCell) -> [Ray; 8] {
        let mut rays = [Ray::default(); 8];
        for direction in self.mode.steps(self.solid.around(origin)) {
            rays[direction.index()] = self.ray(origin + direction.offset(), direction);
        }
        rays
    }

    /// The one direction in which a jump from `origin` can find the goal.
    #[inline]
    pub fn toward_goal(self, origin: LocalCell) -> Direction {
        self.mode.first_step(self.goal - origin)
    }

    /// Shortens the ray that points toward the goal, if the ray or a sideways scan meets the goal.
    #[inline(always)]
    pub fn stop_at_goal(self, origin: LocalCell, direction: Direction, ray: Ray) -> Ray {
        let length = self.mode.first_run(self.goal - origin);
        if length > ray.visited() {
            return ray;
        }
        let turn = origin + direction.offset() * length;
        let rest = self.goal - turn;
        if turn == self.goal || self.sideways(turn, rest.signum()).visited() >= rest.longest() {
            return Ray::new(length, true);
        }
        ray
    }

    #[inline]
    fn ray(self, first: LocalCell, direction: Direction) -> Ray {
        let step = direction.offset();
        match (self.mode, step.x, step.y) {
            (DiagonalMode::Never, 0, sign) => self.walk_column(first, sign),
            (_, 1, 1) => self.walk_diagonal::<1, 1>(first),
            (_, 1, -1) => self.walk_diagonal::<1, -1>(first),
            (_, -1, 1) => self.walk_diagonal::<-1, 1>(first),
            (_, -1, -1) => self.walk_diagonal::<-1, -1>(first),
            _ => Ray::of(scan_from(self.solid, first, step, self.mode.forced())),
        }
    }

    /// The scan that a diagonal or vertical jump makes to one side of `cell`, measured from `cell`.
    #[inline(always)]
    fn sideways(self, cell: LocalCell, step: LocalCell) -> Ray {
        let (forced, skip) = self.side_rule;
        let ray = Ray::of(scan_from(self.solid, cell + step * skip, step, forced));
        Ray(ray.0 - 2 * (1 - skip))
    }

    #[inline(always)]
    fn finds_any(self, cell: LocalCell, [a, b]: [LocalCell; 2]) -> bool {
        match self.side_scans {
            Some(table) => table.finds(cell, a) | table.finds(cell, b),
            None => self.sideways(cell, a).0 & 1 != 0 || self.sideways(cell, b).0 & 1 != 0,
        }
    }

    fn walk_column(self, first: LocalCell, sign: i32) -> Ray {
        let step = LocalCell::new(0, sign);
        let stop = scan_from(self.solid, first, step, Forced::Behind);
        let sides = [LocalCell::new(1, 0), LocalCell::new(-1, 0)];
        let found = (0..stop.distance).find(|&passed| self.finds_any(first + step * passed, sides));
        found.map_or(Ray::of(stop), |passed| Ray::new(passed + 1, true))
    }

    fn walk_diagonal<const DX: i32, const DY: i32>(self, first: LocalCell) -> Ray {
        let mut passed = 0;
        loop {
            let cell = first + LocalCell::new(DX, DY) * passed;
            let around = self.solid.around(cell);
            let blocked = |dx, dy| around.is_blocked(dx, dy);
            let (x_back, y_back) = (blocked(-DX, 0), blocked(0, -DY));
            let (is_stopped, is_forced) = match self.mode {
                // This rule treats x and y differently in the engine too.
                DiagonalMode::OnlyIfNoObstacles => {
                    (x_back | y_back, blocked(DX, 0) | (blocked(0, DY) & !blocked(DX, DY)))
                }
                mode => (
                    (mode == DiagonalMode::AtLeastOneWalkable) & x_back & y_back,
                    (x_back & !blocked(-DX, DY)) | (y_back & !blocked(DX, -DY)),
                ),
            };
            if blocked(0, 0) | is_stopped {
                return Ray::new(passed, false);
            }
            passed += 1;
            let lands =
                is_forced || self.finds_any(cell, [LocalCell::new(DX, 0), LocalCell::new(0, DY)]);
            if lands || blocked(DX, DY) {
                return Ray::new(passed, lands);
            }
        }
    }
}
