//! Every kind of query against a plain Dijkstra, on random maps under random edits.

mod support;

use fast_grid::{Agent, Cell, Map, PathStatus, Region, Search};
use support::{Costs, MODES, World, around, is_near, is_open, step_cost, walk};

/// Runs `check` on each map before baking, after it, and after edits.
fn on_many_maps(seeds: std::ops::Range<u64>, side: i32, check: impl Fn(&mut World, &str)) {
    for seed in seeds {
        let mut world = World::new(seed, side);
        for round in 0..5 {
            match round {
                1 => world.map.bake().unwrap(),
                _ => world.edit(),
            }
            check(&mut world, &format!("seed {seed}, round {round}"));
        }
    }
}

fn check_plain_paths(world: &mut World, context: &str) {
    let (from, agent) = (world.cell(), Agent::default());
    let start = world.map.closest_open_cell(from).unwrap_or(from);
    let costs = Costs::from(&world.map, start);
    for _ in 0..12 {
        let (goal, map) = (world.cell(), &world.map);
        let expected = match () {
            () if !is_open(map, start) => PathStatus::StartSolid,
            () if !is_open(map, goal) => PathStatus::GoalSolid,
            () if costs.to(goal).is_infinite() => PathStatus::Unreachable,
            () => PathStatus::Found,
        };
        let sliced = Search::new(map, start, &[goal], &agent).into_path();
        for path in [map.find_path(start, goal, &agent), sliced] {
            assert_eq!(path.status(), expected, "{context}");
            if expected == PathStatus::Found {
                assert_eq!(walk(map, &path, start, context), goal, "{context}");
                assert!(
                    is_near(path.cost(), costs.to(goal)),
                    "{context}: {path:?} {}",
                    costs.to(goal)
                );
                assert!(!path.is_stale(map), "{context}");
            }
        }
        assert_eq!(
            map.is_reachable(start, goal, &agent),
            Ok(expected == PathStatus::Found),
            "{context}"
        );
    }
}

#[test]
fn paths_on_small_maps_are_cheapest() {
    on_many_maps(0..1200, 20, check_plain_paths);
}

#[test]
fn paths_on_large_maps_are_cheapest() {
    on_many_maps(0..100, 150, check_plain_paths);
}

#[test]
fn any_mix_of_options_and_goals_gives_the_best_end() {
    on_many_maps(2000..3500, 36, |world, context| {
        let start = world.cell();
        let mut goals: Vec<_> =
            (0..[1, 1, 3, 12][world.dice.usize(..4)]).map(|_| world.cell()).collect();
        goals[0].x += [0, 0, 0, -99][world.dice.usize(..4)];
        let (mut agent, World { map, dice, .. }) = (Agent::default(), world);
        [agent.allow_partial_path, agent.stop_beside_solid_goal] = [dice.bool(), dice.bool()];
        (agent.leave_solid_start, agent.cell_by_cell) = (true, dice.u8(..5) == 0);
        if dice.u8(..3) == 0 {
            agent.set_max_cost(dice.f64() * 30.0).unwrap();
        }
        let costs = Costs::from(map, start);
        let within = || costs.cells().filter(|&(_, cost)| cost <= agent.max_cost());
        let meets = |end: Cell, goal: Cell| {
            let is_solid = goal != start && map.region().contains(goal) && !is_open(map, goal);
            let can_step = || {
                let mut opened = map.clone();
                opened.set_solid(goal, false).and(opened.set_weight(goal, 1.0)).unwrap();
                step_cost(&opened, end, goal).is_some()
            };
            let is_beside = (end.x - goal.x).abs() < 2 && (end.y - goal.y).abs() < 2;
            end == goal || (agent.stop_beside_solid_goal && is_solid && is_beside && can_step())
        };
        let ends = within().filter(|&(end, _)| goals.iter().any(|&goal| meets(end, goal)));
        let best = ends.map(|(_, cost)| cost).fold(f64::INFINITY, f64::min);

        let path = map.find_nearest(start, &goals, &agent);
        if best.is_finite() {
            assert_eq!(path.status(), PathStatus::Found, "{context}");
            assert!(meets(walk(map, &path, start, context), path.goal().unwrap()), "{context}");
            assert!(is_near(path.cost(), best), "{context}: {path:?} {best}");
        } else if agent.allow_partial_path {
            assert_eq!(path.status(), PathStatus::Partial, "{context}");
            let end = walk(map, &path, start, context);
            let gap = |cell: Cell| {
                goals.iter().map(|goal| (goal.x - cell.x).pow(2) + (goal.y - cell.y).pow(2)).min()
            };
            if goals.len() == 1 || agent.max_cost().is_infinite() {
                let closest =
                    within().map(|(cell, cost)| (gap(cell), cost.to_bits())).min().unwrap();
                assert_eq!(gap(end), closest.0, "{context}");
                assert!(is_near(path.cost(), f64::from_bits(closest.1)), "{context}");
            }
            assert!(path.cost() <= agent.max_cost(), "{context}");
        } else {
            assert_eq!((path.cells().len(), path.cost()), (0, f64::INFINITY), "{context}");
        }
    });
}

#[test]
fn a_cap_of_just_the_cost_is_enough() {
    on_many_maps(0..200, 30, |world, context| {
        let (start, goal, mut agent) = (world.cell(), world.cell(), Agent::default());
        let cost = world.map.find_path(start, goal, &agent).cost();
        if cost > 0.0 && cost.is_finite() {
            for (cap, status) in [(cost, PathStatus::Found), (cost * 0.9999, PathStatus::CostLimit)]
            {
                agent.set_max_cost(cap).unwrap();
                assert_eq!(world.map.find_path(start, goal, &agent).status(), status, "{context}");
            }
        }
    });
}

#[test]
fn cuts_and_closest_cells_match_a_search_of_everything() {
    on_many_maps(0..300, 16, |world, context| {
        let (start, goal, towers) = (world.cell(), world.cell(), around(world.cell()).take(4));
        let (map, mut built) = (&world.map, world.map.clone());
        let towers: Vec<_> = towers.filter(|&cell| built.set_solid(cell, true).is_ok()).collect();
        let is_cut = !is_open(&built, start) || Costs::from(&built, start).to(goal).is_infinite();
        assert_eq!(
            map.would_cut_off(&towers, start, goal, &Agent::default()),
            Ok(is_cut),
            "{context}"
        );

        let (Region { x, y, width, height }, target) =
            (map.region(), Cell::new(goal.x + 5, goal.y - 3));
        let cells =
            (0..width * height).map(|index| Cell::new(x + index % width, y + index / width));
        let gap = |cell: &Cell| (cell.x - target.x).pow(2) + (cell.y - target.y).pow(2);
        let closest = cells.filter(|&cell| is_open(map, cell)).min_by_key(gap);
        assert_eq!(map.closest_open_cell(target), closest, "{context}");
    });
}

#[test]
fn open_ground_is_crossed_with_one_turn() {
    for (mode, weight, baked) in
        (0..16).map(|case| (MODES[case % 4], [1.0, 2.5][case / 4 % 2], case >= 8))
    {
        let mut map = Map::new(Region::new(0, 0, 300, 200)).unwrap();
        map.set_diagonal_mode(mode);
        map.fill_weight(map.region(), weight).unwrap();
        if baked {
            map.bake().unwrap();
        }
        let path = map.find_path(Cell::new(3, 190), Cell::new(290, 60), &Agent::default());
        assert_eq!(path.turning_cells().len(), 3, "{mode:?}, {weight}, {baked}: {path:?}");
    }
}

#[test]
fn a_long_strip_is_crossed_in_bounded_jumps() {
    let mut map = Map::new(Region::new(0, 0, 200_000, 3)).unwrap();
    map.set_solid(Cell::new(150_000, 1), true).unwrap();
    for _ in 0..2 {
        let path = map.find_path(Cell::new(0, 1), Cell::new(199_999, 1), &Agent::default());
        assert!(is_near(path.cost(), 199_997.0 + 2.0 * 2f64.sqrt()), "{path:?}");
        map.bake().unwrap();
    }
}
