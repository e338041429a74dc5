//! The answers of older versions of Godot.
//!
//! The search for scripts takes no shortcuts, and the GDScript tests compare it with the engine on
//! grids where the expanded cells become solid. Here it judges the other searches.

use fastrand::Rng;

use crate::compat::jump_scan::Jumper;
use crate::compat::{AStarGrid, Heuristic, Overrides};
use crate::geometry::LocalCell;
use crate::{Cell, DiagonalMode, Region};

struct NoScript;

impl Overrides for NoScript {
    fn compute_cost(&mut self, _: Cell, _: Cell) -> Option<f32> {
        None
    }

    fn estimate_cost(&mut self, _: Cell, _: Cell) -> Option<f32> {
        None
    }

    fn changed_grid(&mut self) -> Option<AStarGrid> {
        None
    }
}

fn open_grid(minor: u8, width: i32, height: i32) -> AStarGrid {
    let mut grid = AStarGrid::for_godot_4(minor);
    grid.set_region(Region::new(0, 0, width, height)).and(grid.update()).unwrap();
    grid
}

fn random_cell(grid: &AStarGrid, rng: &mut Rng) -> Cell {
    Cell::new(rng.i32(0..grid.region().width), rng.i32(0..grid.region().height))
}

fn random_grid(minor: u8, side: i32, rng: &mut Rng) -> AStarGrid {
    let (width, height) = (rng.i32(1..=side), rng.i32(1..=side));
    let mut grid = open_grid(minor, width, height);
    grid.set_diagonal_mode(DiagonalMode::ALL[usize::from(rng.u8(..4))]);
    for _ in 0..width * height * rng.i32(0..70) / 100 {
        let cell = random_cell(&grid, rng);
        grid.map.set_solid(cell, true).unwrap();
    }
    for _ in 0..width * height * rng.i32(0..2) / 4 {
        let cell = random_cell(&grid, rng);
        grid.map.set_weight(cell, rng.u8(1..5).into()).unwrap();
    }
    grid
}

#[test]
fn solid_ends_give_the_answers_of_each_version() {
    // The lengths from a solid start, from it to itself, and of a partial path to a solid goal.
    for (minor, lengths) in
        [(3, [3, 1, 0]), (4, [3, 1, 2]), (5, [3, 1, 2]), (6, [0, 0, 2]), (7, [0, 0, 2])]
    {
        let (mut grid, [solid, open]) = (open_grid(minor, 3, 1), [0, 2].map(|x| Cell::new(x, 0)));
        grid.map.set_solid(solid, true).unwrap();
        let trips = [(solid, open, false), (solid, solid, false), (open, solid, true)];
        let paths = trips.map(|(from, to, partial)| grid.find_path(from, to, partial).unwrap());
        assert_eq!(paths.each_ref().map(Vec::len), lengths, "4.{minor}");
        let cheapest = |(from, to, partial)| grid.find_cheapest_path(from, to, partial).unwrap().0;
        assert_eq!(trips.map(cheapest), paths, "4.{minor}");
    }
}

#[test]
fn shortcuts_change_no_path_from_a_solid_start() {
    for seed in 0..1500 {
        let rng = &mut Rng::with_seed(seed);
        let mut grid = random_grid(3 + seed as u8 % 2, if seed % 10 < 2 { 130 } else { 16 }, rng);
        grid.compute_heuristic =
            [Heuristic::Euclidean, Heuristic::Chebyshev][usize::from(seed % 7 == 0)];
        let from = random_cell(&grid, rng);
        grid.map.set_solid(from, true).unwrap();
        for trip in 0..12 {
            let (to, partial) = (random_cell(&grid, rng), rng.bool());
            grid.jumping = trip % 3 == 2;
            let expected = grid.find_path_with(&mut NoScript, from, to, partial).unwrap();
            assert_eq!(grid.find_path(from, to, partial).unwrap(), expected, "seed {seed}, {trip}");
            let cheapest = grid.find_cheapest_path(from, to, partial).unwrap().0;
            assert_eq!(cheapest.first(), expected.first(), "seed {seed}, {trip}");
            assert_eq!(cheapest.last() == Some(&to), expected.last() == Some(&to), "seed {seed}");
        }
    }
}

/// A jump of Godot 4.3 that may not cut corners, taken one cell at a time.
fn slow_jump(
    grid: &AStarGrid,
    goal: LocalCell,
    first: LocalCell,
    step: LocalCell,
) -> Option<LocalCell> {
    let is_open =
        |cell: LocalCell| grid.map.is_solid(Cell::new(cell.x, cell.y)).is_ok_and(|solid| !solid);
    let (along_x, along_y) = (LocalCell::new(step.x, 0), LocalCell::new(0, step.y));
    let cells = (0..).map(|passed| first + step * passed).take_while(|&cell| is_open(cell));
    if step.x == 0 || step.y == 0 {
        let sides = [1, -1].map(|sign| LocalCell::new(step.y, step.x) * sign);
        let passes_corner =
            |cell| sides.iter().any(|&side| is_open(cell + side) && !is_open(cell + side - step));
        return cells.into_iter().find(|&cell| cell == goal || passes_corner(cell));
    }
    cells.take_while(|&cell| is_open(cell - along_x) && is_open(cell - along_y)).find(|&cell| {
        cell == goal
            || !is_open(cell + along_x)
            || (is_open(cell + step) && !is_open(cell + along_y))
            || [along_x, along_y]
                .iter()
                .any(|&way| slow_jump(grid, goal, cell + way, way).is_some())
    })
}

#[test]
fn jumps_in_4_3_look_behind_for_corners() {
    let mut changed = 0;
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let mut grid = random_grid(3, 24, rng);
        grid.set_diagonal_mode(DiagonalMode::OnlyIfNoObstacles);
        let mut newer = grid.clone();
        newer.version.0 = 4;
        let (goal, cells) = (random_cell(&grid, rng), &grid.map.plain().grid);
        let goal = LocalCell::new(goal.x, goal.y);
        for origin in cells.size().window().cells() {
            for way in grid.diagonal_mode().steps(cells.solid().around(origin)) {
                let (first, step) = (origin + way.offset(), way.offset());
                let end = Jumper::new(&grid, goal).jump(first, way);
                assert!(end == slow_jump(&grid, goal, first, step), "seed {seed}");
                changed += usize::from(end != Jumper::new(&newer, goal).jump(first, way));
            }
        }
    }
    assert!(changed > 100, "only {changed} jumps differ from those of 4.4");
}
