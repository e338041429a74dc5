//! Baking of worlds, and automatic baking.

use fast_grid::schedule::{AutoBake, Bake};
use fast_grid::{Agent, Cell, Link, Links, Map, Place, Region, World};

const SIDE: i32 = 64;

fn forest(seed: u64) -> Map {
    let mut map = Map::new(Region::new(0, 0, SIDE, SIDE)).unwrap();
    let mut dice = fastrand::Rng::with_seed(seed);
    for _ in 0..200 {
        map.set_solid(Cell::new(dice.i32(4..SIDE - 4), dice.i32(4..SIDE - 4)), true).unwrap();
    }
    map
}

/// Searches across the map once, and returns whether new data came into use.
fn search(map: &mut Map, auto_bake: &AutoBake, agent: &Agent, number: i32) -> bool {
    let (from, to) = (Place::new(0, number % 60, 0), Place::new(SIDE - 2, number * 7 % 60, 0));
    let (_, work) = World::from(map.clone()).find_nearest_with_work(from, &[to], agent);
    auto_bake.record(map, agent, work, false).map(|tables| map.use_tables(tables)).is_some()
}

fn searches_until_baked(map: &mut Map, auto_bake: &AutoBake, agent: &Agent) -> Option<i32> {
    (0..20_000).find(|&number| search(map, auto_bake, agent, number))
}

#[test]
fn a_baked_world_gives_the_same_costs() {
    let (agent, floors) = (Agent::default(), [forest(1), Map::default(), forest(2)]);
    let mut world = World::new(floors, Links::default()).unwrap();
    world.add_link(Link::new(Place::new(62, 62, 0), Place::new(62, 62, 2), 2.0)).unwrap();
    let cost =
        |world: &World| world.find_path(Place::new(0, 0, 0), Place::new(0, 9, 2), &agent).cost();
    let unbaked = cost(&world);
    world.floor_mut(0).unwrap().bake().unwrap();
    assert_eq!(world.is_baked_for(&agent), Ok(false));
    world.bake(&agent).unwrap();
    assert_eq!((world.is_baked_for(&agent), cost(&world)), (Ok(true), unbaked));
    assert!(unbaked.is_finite());
    assert_eq!(World::default().is_baked_for(&agent), Ok(false));
}

#[test]
fn the_floors_report_one_rising_progress() {
    let world = World::new([1, 2, 3].map(forest), Links::default()).unwrap();
    let (sender, receiver) = std::sync::mpsc::channel();
    let listener = move |fraction| sender.send(fraction).unwrap();
    let bakes = Bake::start_floors(&world, &Agent::default(), listener).unwrap();
    let fractions: Vec<f32> = receiver.iter().collect();
    assert!(bakes.len() == 3 && fractions.is_sorted(), "{fractions:?}");
    assert_eq!(fractions.iter().position(|&fraction| fraction == 1.0), Some(fractions.len() - 1));
}

#[test]
fn data_comes_into_use_at_the_same_search_whatever_else_has_run() {
    let mut large = Agent::default();
    large.set_size(2).unwrap();
    for agent in [Agent::default(), large] {
        let runs = [false, true].map(|has_other_work| {
            let (mut map, auto_bake) = (forest(1), AutoBake::default());
            [0, 30].map(|dug| {
                // A small edit leaves searches so quick that another bake is not due for long.
                map.fill_solid(Region::new(10, 10, dug, dug), false);
                if has_other_work {
                    // These fill the caches that a search on a worker might have filled.
                    let (from, to) = (Cell::new(0, 0), Cell::new(SIDE - 2, 40));
                    assert_eq!(map.is_reachable(from, to, &agent), Ok(true));
                    map.find_paths([(from, to); 50], &agent, |_| {});
                }
                let count = searches_until_baked(&mut map, &auto_bake, &agent).unwrap();
                assert_eq!(map.is_baked_for(&agent), Ok(true));
                count
            })
        });
        assert_eq!(runs[0], runs[1]);
    }
}

#[test]
fn a_map_that_is_up_to_date_is_not_baked_again() {
    let mut map = forest(1);
    map.bake().unwrap();
    let auto_bake = AutoBake::default();
    assert!((0..100).all(|_| auto_bake.record(&map, &Agent::default(), 1 << 30, false).is_none()));
}

#[test]
fn a_bake_is_dropped_by_a_reset_or_a_new_region() {
    let record = |auto_bake: &AutoBake, map: &Map| {
        auto_bake.record(map, &Agent::default(), 1 << 30, false).is_some()
    };
    let (mut map, auto_bake) = (forest(1), AutoBake::default());
    assert_eq!([record(&auto_bake, &map), record(&auto_bake, &map)], [false, true]);
    assert!(!record(&auto_bake, &map));
    auto_bake.reset();
    assert!(!record(&auto_bake, &map));
    map.set_region(Region::new(0, 0, 50, 50)).unwrap();
    assert_eq!([record(&auto_bake, &map), record(&auto_bake, &map)], [false, true]);
}

#[test]
fn only_a_search_that_reaches_its_goal_has_work() {
    let (mut map, mut agent) = (forest(1), Agent::default());
    agent.allow_partial_path = true;
    let work = |map: &Map| {
        let (from, to) = (Place::new(0, 0, 0), Place::new(SIDE - 1, 9, 0));
        World::from(map.clone()).find_nearest_with_work(from, &[to], &agent).1
    };
    assert!(work(&map) > 1);
    map.fill_solid(Region::new(40, 0, 1, SIDE), true);
    assert_eq!(work(&map), 0);
}

#[test]
fn automatic_baking_keeps_the_data_of_other_kinds_of_agent() {
    let mut map = Map::new(Region::new(0, 0, 8, 8)).unwrap();
    let auto_bake = AutoBake::default();
    let is_baked = |kind: &usize| {
        let mut agent = Agent::default();
        agent.set_turn_cost(*kind as f64).unwrap();
        let tables = (0..2).find_map(|_| auto_bake.record(&map, &agent, 1 << 30, false));
        tables.map(|tables| map.use_tables(tables)).is_some()
    };
    let baked: Vec<_> = (1..=18).filter(is_baked).collect();
    assert_eq!(baked, Vec::from_iter(1..=16));
}
