//! An answer does not depend on which kernel finds it. A rule that touches no route sends a query
//! to another kernel, and must change nothing that the caller can rely on.

mod support;

use fast_grid::{Agent, Cell, Field, FloodKind, Link, Map, Path, PathStatus, Region};
use support::rules::Game;
use support::{World, is_near};

/// A random map with a strip of solid rock on its right, and two cells deep in that rock.
fn map_with_rock(world: &mut World) -> (Map, [Cell; 2]) {
    let (mut map, region) = (world.map.clone(), world.map.region());
    let rock = Region { x: region.x + region.width, width: 6, ..region };
    map.set_region(Region { width: region.width + rock.width, ..region }).unwrap();
    map.fill_solid(rock, true);
    (map, [4, 5].map(|x| Cell::new(rock.x + x, rock.y)))
}

fn with_useless_rule(map: &Map, [a, b]: [Cell; 2], rule: u64) -> Map {
    let mut map = map.clone();
    match rule % 4 {
        0 => map.set_edge_blocked(a, b, true, false),
        1 => map.set_stop(a, true),
        2 => map.add_link(Link::new(a, b, 1.0)).map(drop),
        _ => map.set_weight(a, 0.0),
    }
    .unwrap();
    map
}

fn partial_end(path: &Path) -> Option<Cell> {
    path.cells().last().filter(|_| path.status() == PathStatus::Partial)
}

#[test]
fn a_rule_that_touches_no_route_changes_no_answer() {
    let mut statuses = Vec::new();
    for seed in 0..1500 {
        let mut world = World::new(seed, 40);
        let (mut plain, rock) = map_with_rock(&mut world);
        if seed % 3 == 0 {
            plain.bake().unwrap();
        }
        let ruled = with_useless_rule(&plain, rock, seed);
        for trip in 0..8 {
            let start = world.cell();
            let goals: Vec<_> = (0..[1, 1, 2, 12][trip % 4]).map(|_| world.cell()).collect();
            let (mut agent, dice) = (Agent::default(), &mut world.dice);
            agent.allow_partial_path = dice.bool();
            agent.leave_solid_start = dice.bool();
            agent.stop_beside_solid_goal = dice.bool();
            agent.set_size([1, 1, 1, 2][dice.usize(..4)]).unwrap();
            agent.set_max_cost([f64::INFINITY, 4.0, dice.f64() * 40.0][dice.usize(..3)]).unwrap();
            let [one, other] = [&plain, &ruled].map(|map| map.find_nearest(start, &goals, &agent));
            let context = format!("seed {seed}, trip {trip}: {one:?} and {other:?}");
            assert_eq!(one.status(), other.status(), "{context}");
            assert!(is_near(one.cost(), other.cost()), "{context}");
            assert_eq!(partial_end(&one), partial_end(&other), "{context}");
            statuses.push(one.status());
        }
    }
    for status in
        [PathStatus::Found, PathStatus::Partial, PathStatus::Unreachable, PathStatus::CostLimit]
    {
        assert!(statuses.iter().filter(|&&other| other == status).count() > 100, "{status:?}");
    }
}

/// Runs `check` with a world, an agent and a start, on plain maps and under random rules.
fn on_many_worlds(check: impl Fn(&fast_grid::World, Agent, fast_grid::Place, u64)) {
    for seed in 0..400 {
        let mut plain = World::new(seed, 30);
        if seed % 2 == 0 {
            plain.map.bake().unwrap();
        }
        let start = plain.cell().into();
        check(&plain.map.into(), Agent::default(), start, seed);
        let mut game = Game::new(seed, 20);
        let start = game.place();
        check(&game.world, game.agents[0].clone(), start, seed);
    }
}

/// Every place that can be reached, with its cost, cheapest first.
fn movement_range(
    world: &fast_grid::World,
    agent: &Agent,
    start: fast_grid::Place,
) -> Vec<(fast_grid::Place, f64)> {
    let mut field =
        Field::new(world, FloodKind::Outward, &[(start, 0.0)], f64::INFINITY, agent).unwrap();
    field.finish().unwrap();
    let places: Vec<_> = field.places().unwrap().collect();
    places.into_iter().map(|place| (place, field.cost(place).unwrap())).collect()
}

#[test]
fn a_cell_in_a_movement_range_can_be_reached_within_that_range() {
    on_many_worlds(|world, mut agent, start, seed| {
        for (goal, cost) in movement_range(world, &agent, start).into_iter().step_by(7) {
            agent.set_max_cost(cost).unwrap();
            let path = world.find_path(start, goal, &agent);
            assert_eq!(path.status(), PathStatus::Found, "seed {seed}, {goal} at {cost}");
            assert!(
                path.cost() <= cost && is_near(path.cost(), cost) && !path.is_stale_in(world),
                "seed {seed}: {path:?} for {cost}"
            );
        }
    });
}

#[test]
fn a_limit_on_cells_that_covers_the_movement_range_is_enough() {
    on_many_worlds(|world, mut agent, start, seed| {
        let range = movement_range(world, &agent, start);
        for &(goal, cost) in range.iter().step_by(7) {
            agent.max_cells =
                range.partition_point(|(_, other)| *other <= cost * (1.0 + 1e-9)) as u64;
            agent.allow_partial_path = seed % 3 == 0;
            let status = world.find_path(start, goal, &agent).status();
            assert_eq!(status, PathStatus::Found, "seed {seed}, {goal}, {}", agent.max_cells);
        }
    });
}

#[test]
fn a_path_that_is_found_under_a_limit_on_cells_is_a_cheapest_one() {
    on_many_worlds(|world, mut agent, start, seed| {
        for (goal, cost) in movement_range(world, &agent, start).into_iter().take(12) {
            (agent.allow_partial_path, agent.max_cells) = (true, 1 + seed % 4);
            let path = world.find_path(start, goal, &agent);
            assert!(
                path.status() == PathStatus::Partial || is_near(path.cost(), cost),
                "seed {seed}: {path:?}"
            );
        }
    });
}
