//! A fixed set of questions has the same answers, bit for bit, on every platform.
//!
//! Each kind of answer has its own checksum, taken on Linux x86-64. A checksum of cells changes
//! when a search comes to prefer another of two equally cheap paths. The others should not change.

mod support;

use fast_grid::compat::AStarGrid;
use fast_grid::{Cell, Event, Events, Field, FloodKind, Origin, Path, Place, Walls};
use support::rules::Game;

#[derive(Default)]
struct Checksum(crc32fast::Hasher);

impl Checksum {
    /// Adds the count too, so that no number can move from one list to the next unseen.
    fn add<T: Into<f64>>(&mut self, numbers: impl IntoIterator<Item = T>) {
        let numbers: Vec<f64> = numbers.into_iter().map(T::into).collect();
        self.0.update(&(numbers.len() as u64).to_le_bytes());
        numbers.iter().for_each(|number| self.0.update(&number.to_le_bytes()));
    }

    fn add_places<P: Into<Place>>(&mut self, places: impl IntoIterator<Item = P>) {
        self.add(places.into_iter().map(P::into).flat_map(|at| [at.cell.x, at.cell.y, at.floor]));
    }

    fn add_status_and_cost(&mut self, path: &Path) {
        self.add([f64::from(path.status() as u8), path.cost()]);
    }
}

fn checksum(add_answers: impl Fn(u64, &mut Checksum)) -> u32 {
    let mut sum = Checksum::default();
    (0..60).for_each(|seed| add_answers(seed, &mut sum));
    sum.0.finalize()
}

fn plain_trip(seed: u64) -> (fast_grid::Map, Cell, Cell) {
    let mut world = support::World::new(seed, 70);
    let (from, to) = (world.cell(), world.cell());
    (world.map, from, to)
}

/// One path before baking and one after it.
fn plain_paths(seed: u64) -> [Path; 2] {
    let (mut map, from, to) = plain_trip(seed);
    let unbaked = map.find_path(from, to, &Default::default());
    map.bake().unwrap();
    [unbaked, map.find_path(from, to, &Default::default())]
}

fn path_under_rules(seed: u64) -> (Game, Path) {
    let mut game = Game::new(seed, 30);
    let (from, to) = (game.place(), game.place());
    let path = game.world.find_path(from, to, &game.agents[0]);
    (game, path)
}

fn random_walls(seed: u64) -> (Walls, [[f32; 2]; 2]) {
    let (mut walls, mut dice) = (Walls::default(), fastrand::Rng::with_seed(seed));
    let mut point = || [(); 2].map(|()| dice.f32() * 100.0);
    walls.set_bounds([0.0, 0.0, 100.0, 100.0]).unwrap();
    walls.set_agent_radius((seed % 3) as f32).unwrap();
    for [x, y] in [(); 12].map(|()| point()) {
        walls.add(&[[x, y], [x + 13.7, y + 3.1], [x + 2.3, y + 9.9]]).unwrap();
    }
    (walls, [point(), point()])
}

#[test]
fn cells_of_drop_in_paths() {
    let sum = checksum(|seed, sum| {
        let ((map, from, to), mut grid) = (plain_trip(seed), AStarGrid::default());
        grid.set_region(map.region()).and(grid.update()).unwrap();
        *grid.map_mut() = map;
        sum.add_places(grid.find_path(from, to, true).unwrap());
    });
    assert_eq!(sum, 647_255_923);
}

#[test]
fn cells_of_plain_paths() {
    let sum = checksum(|seed, sum| {
        plain_paths(seed).iter().for_each(|path| sum.add_places(path.cells()))
    });
    assert_eq!(sum, 4_060_315_618);
}

#[test]
fn costs_of_plain_paths() {
    let sum = checksum(|seed, sum| {
        plain_paths(seed).iter().for_each(|path| sum.add_status_and_cost(path))
    });
    assert_eq!(sum, 2_380_421_860);
}

#[test]
fn cells_of_paths_under_rules() {
    assert_eq!(
        checksum(|seed, sum| sum.add_places(path_under_rules(seed).1.places())),
        2_319_499_282
    );
}

#[test]
fn costs_of_paths_under_rules() {
    assert_eq!(
        checksum(|seed, sum| sum.add_status_and_cost(&path_under_rules(seed).1)),
        2_284_017_470
    );
}

#[test]
fn cells_of_smoothed_paths() {
    let sum = checksum(|seed, sum| {
        let (game, path) = path_under_rules(seed);
        sum.add_places(path.smooth(&game.world).unwrap());
    });
    assert_eq!(sum, 2_330_823_658);
}

#[test]
fn costs_and_directions_of_fields() {
    let sum = checksum(|seed, sum| {
        let mut game = Game::new(seed, 30);
        let (from, seeds) = (game.place(), [(game.place(), 0.0)]);
        let mut field =
            Field::new(&game.world, FloodKind::Toward, &seeds, f64::INFINITY, &game.agents[0])
                .unwrap();
        field.finish().unwrap();
        sum.add(field.costs(0).unwrap());
        sum.add(field.direction(from).unwrap());
    });
    assert_eq!(sum, 1_607_520_232);
}

#[test]
fn routes_over_events() {
    let sum = checksum(|seed, sum| {
        let (mut game, mut events) = (Game::new(seed, 30), Events::default());
        for value in 0..20 {
            let event = Event::new(game.place(), f64::from(value) / 3.0);
            events.add(&game.world, event).unwrap();
        }
        let (from, view) = (game.place(), events.view(&game.world, &game.agents[0]).unwrap());
        let mut route = view.route(Origin::Place(from), 30.0).unwrap();
        route.finish().unwrap();
        sum.add(route.ids().map(|id| id as f64).chain([route.cost(), route.value()]));
    });
    assert_eq!(sum, 580_809_540);
}

#[test]
fn paths_round_walls() {
    let sum = checksum(|seed, sum| {
        let (walls, [from, to]) = random_walls(seed);
        for _ in 0..2 {
            let path = walls.find_path(from, to).unwrap();
            sum.add([f64::from(path.status() as u8), path.length()]);
            sum.add(path.points().flatten());
            walls.bake().unwrap();
        }
    });
    assert_eq!(sum, 2_435_289_957);
}

#[test]
fn stored_bytes() {
    let sum = checksum(|seed, sum| {
        let world = Game::new(seed, 30).world;
        sum.add(plain_trip(seed).0.to_bytes().unwrap());
        sum.add(world.floors()[0].to_bytes().unwrap());
        sum.add(world.links().to_bytes().unwrap());
        sum.add(random_walls(seed).0.to_bytes().unwrap());
    });
    assert_eq!(sum, 2_563_295_282);
}
