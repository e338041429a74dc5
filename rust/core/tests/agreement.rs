//! An answer does not depend on which kernel finds it. A rule that touches no route sends a query
//! to another kernel, and must change nothing that the caller can rely on.

mod support;

use fast_grid::{Agent, Cell, Link, Map, Path, PathStatus, Region};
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
            let [one, other] = [&plain, &ruled].map(|map| map.find_nearest(start, &goals, &agent));
            let context = format!("seed {seed}, trip {trip}: {one:?} and {other:?}");
            assert_eq!(one.status(), other.status(), "{context}");
            if one.status() == PathStatus::Found || goals.len() == 1 {
                assert!(is_near(one.cost(), other.cost()), "{context}");
            }
            assert_eq!(partial_end(&one).is_some(), partial_end(&other).is_some(), "{context}");
            statuses.push(one.status());
        }
    }
    for status in [PathStatus::Found, PathStatus::Partial, PathStatus::Unreachable] {
        assert!(statuses.iter().filter(|&&other| other == status).count() > 100, "{status:?}");
    }
}
