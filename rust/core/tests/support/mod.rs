//! Random maps, and a plain Dijkstra that knows nothing of the crate's insides.

#![allow(dead_code, reason = "each test file uses a part")]

pub mod rules;

use std::collections::{BTreeMap, BTreeSet};

use fast_grid::{Cell, DiagonalMode, Map, Path, Region};
use fastrand::Rng;

pub const MODES: [DiagonalMode; 4] = [
    DiagonalMode::Always,
    DiagonalMode::Never,
    DiagonalMode::AtLeastOneWalkable,
    DiagonalMode::OnlyIfNoObstacles,
];

/// fastrand's own `usize` and `choice` draw other numbers where a `usize` has 32 bits.
pub trait Below {
    fn below(&mut self, end: usize) -> usize;
}

impl Below for Rng {
    fn below(&mut self, end: usize) -> usize {
        self.u64(..end as u64) as usize
    }
}

/// Gives half of all maps another length for their diagonal steps.
pub fn vary_diagonal_cost(map: &mut Map, dice: &mut Rng) {
    if let Some(&cost) = [1.0, 1.4, 1.5, 2.0].get(dice.below(8)) {
        map.set_diagonal_cost(cost).unwrap();
    }
}

const WEIGHT_SETS: [&[f32]; 10] = [
    &[],
    &[],
    &[],
    &[1.0, f32::INFINITY],
    &[1.0, 2.0, 3.0, 5.0],
    &[0.1, 0.7, 1.3],
    &[0.001, 1000.0],
    &[0.0, 0.1, 0.7, 1.3],
    &[0.25, 4.0, f32::INFINITY],
    &[1e-42, 1e-6, 1e8, 3e38],
];

pub struct World {
    pub map: Map,
    pub dice: Rng,
    weights: &'static [f32],
}

impl World {
    pub fn new(seed: u64, longest_side: i32) -> Self {
        let mut dice = Rng::with_seed(seed);
        let [width, height] = [(); 2].map(|()| dice.i32(1..=longest_side));
        let mut map =
            Map::new(Region::new(dice.i32(-50..50), dice.i32(-50..50), width, height)).unwrap();
        map.set_diagonal_mode(MODES[dice.below(4)]);
        vary_diagonal_cost(&mut map, &mut Rng::with_seed(!seed));
        let (weights, walls) = (WEIGHT_SETS[dice.below(10)], [0, 1, 5, 15, 30, 50][dice.below(6)]);
        let mut world = Self { map, dice, weights };
        for _ in 0..width * height * walls / 100 {
            let cell = world.cell();
            world.map.set_solid(cell, true).unwrap();
        }
        (0..world.dice.below(24)).for_each(|_| world.edit());
        world
    }

    pub fn cell(&mut self) -> Cell {
        let Region { x, y, width, height } = self.map.region();
        Cell::new(x + self.dice.i32(0..width), y + self.dice.i32(0..height))
    }

    pub fn edit(&mut self) {
        let (cell, side) = (self.cell(), self.map.region().width / 2 + 2);
        let patch = Region::new(cell.x, cell.y, self.dice.i32(1..side), self.dice.i32(1..side));
        let wall = if self.dice.bool() {
            Region { width: 1, ..patch }
        } else {
            Region { height: 1, ..patch }
        };
        let (kind, weights) = (self.dice.u8(..8), self.weights);
        match (kind, (!weights.is_empty()).then(|| &weights[self.dice.below(weights.len())])) {
            (0 | 1, Some(&weight)) => self.map.fill_weight(patch, weight).unwrap(),
            (2, Some(&weight)) => self.map.set_weight(cell, weight).unwrap(),
            (3, _) => self.map.fill_solid(patch, self.dice.bool()),
            (4 | 5, _) => self.map.fill_solid(wall, true),
            _ => self.map.set_solid(cell, self.dice.bool()).unwrap(),
        }
    }
}

pub fn is_open(map: &Map, cell: Cell) -> bool {
    map.is_solid(cell) == Ok(false) && map.weight(cell).unwrap().is_finite()
}

pub fn step_cost(map: &Map, from: Cell, to: Cell) -> Option<f64> {
    let flanks =
        [Cell::new(from.x, to.y), Cell::new(to.x, from.y)].map(|flank| is_open(map, flank));
    let length = match ((to.x - from.x).abs(), (to.y - from.y).abs(), map.diagonal_mode()) {
        (0, 1, _) | (1, 0, _) => 1.0,
        (1, 1, DiagonalMode::Always) => map.diagonal_cost(),
        (1, 1, DiagonalMode::AtLeastOneWalkable) if flanks != [false; 2] => map.diagonal_cost(),
        (1, 1, DiagonalMode::OnlyIfNoObstacles) if flanks == [true; 2] => map.diagonal_cost(),
        _ => return None,
    };
    is_open(map, to).then(|| length * f64::from(map.weight(to).unwrap()))
}

pub fn around(cell: Cell) -> impl Iterator<Item = Cell> {
    (0..9).map(move |index| Cell::new(cell.x + index % 3 - 1, cell.y + index / 3 - 1))
}

/// The cost of each cell that can be reached from `start`, whether or not that is open.
pub struct Costs(pub BTreeMap<(i32, i32), f64>);

impl Costs {
    pub fn from(map: &Map, start: Cell) -> Self {
        let (mut costs, mut queue) = (BTreeMap::new(), BTreeSet::from([(0, start.x, start.y)]));
        while let Some((bits, x, y)) = queue.pop_first() {
            if costs.contains_key(&(x, y)) {
                continue;
            }
            let (cost, cell) = (f64::from_bits(bits), Cell::new(x, y));
            costs.insert((x, y), cost);
            for next in around(cell).filter(|next| !costs.contains_key(&(next.x, next.y))) {
                queue.extend(
                    step_cost(map, cell, next)
                        .map(|step| ((cost + step).to_bits(), next.x, next.y)),
                );
            }
        }
        Self(costs)
    }

    pub fn to(&self, cell: Cell) -> f64 {
        self.0.get(&(cell.x, cell.y)).copied().unwrap_or(f64::INFINITY)
    }

    pub fn cells(&self) -> impl Iterator<Item = (Cell, f64)> {
        self.0.iter().map(|(&(x, y), &cost)| (Cell::new(x, y), cost))
    }
}

pub fn is_near(a: f64, b: f64) -> bool {
    a == b || (a - b).abs() <= 1e-7 * a.min(b)
}

/// Checks that the path can be walked from `start` at the cost that it states, and gives its end.
#[track_caller]
pub fn walk(map: &Map, path: &Path, start: Cell, context: &str) -> Cell {
    let cells: Vec<_> = path.cells().collect();
    assert_eq!(cells.first(), Some(&start), "{context}: {path:?}");
    let cost: Option<f64> = cells.windows(2).map(|step| step_cost(map, step[0], step[1])).sum();
    assert!(
        cost.is_some_and(|cost| is_near(cost, path.cost())),
        "{context}: {cost:?} for {path:?}"
    );
    let heading = |run: &[Cell]| ((run[1].x - run[0].x).signum(), (run[1].y - run[0].y).signum());
    let mut turns = path.turning_cells().windows(3);
    assert!(turns.all(|turn| heading(turn) != heading(&turn[1..])), "{context}: {path:?}");
    cells[cells.len() - 1]
}
