//! Random mixes of every rule, under edits, against a plain Dijkstra over an explicit graph.

mod support;

use fast_grid::{
    Agent, Cell, Field, FloodKind, Link, Links, Map, PathStatus, Place, Region, Search, TileShape,
    World,
};
use support::rules::{Game, Graph, clearance, gap, is_about};

/// Runs `check` for each agent as the game is made, after baking, and after edits.
fn in_many_games(
    seeds: std::ops::Range<u64>,
    side: i32,
    check: impl Fn(&mut Game, &Agent, &Graph, &str),
) {
    for seed in seeds {
        let mut game = Game::new(seed, side);
        for round in 0..5 {
            let agent = game.agents[round / 2 % 2].clone();
            if round == 1 {
                let map = game.world.floor_mut(0).unwrap();
                map.use_tables(
                    map.make_tables_for(&[agent.clone(), Agent::default()][seed as usize % 2])
                        .unwrap(),
                );
            }
            (0..[0, seed % 3, 3, 9, 1][round]).for_each(|_| game.edit());
            let start = game.place();
            let open = game
                .world
                .closest_open_place(start, &agent)
                .unwrap()
                .filter(|_| game.dice.u8(..4) > 0);
            let graph = Graph::new(&game.world, &agent, open.unwrap_or(start));
            check(&mut game, &agent, &graph, &format!("seed {seed}, round {round}"));
        }
    }
}

fn check_paths(game: &mut Game, agent: &Agent, graph: &Graph, context: &str) {
    let (costs, start) = (graph.costs(), graph.start);
    let (goals, world) = ((0..8).map(|_| game.place()).collect::<Vec<_>>(), &game.world);
    let mut batch = Vec::new();
    world.find_paths(goals.iter().map(|&goal| (start, goal)), agent, |path| {
        batch.push(path.clone())
    });
    for (&goal, batched) in goals.iter().zip(batch) {
        let (context, ends) =
            (&format!("{context}, {start} to {goal}"), graph.ends(world, agent, goal));
        let best =
            ends.iter().filter_map(|end| costs.get(end).copied()).fold(f64::INFINITY, f64::min);
        let mut sliced = Search::in_world(world.clone(), start, &[goal], agent);
        while !sliced.advance(7) {}
        assert_eq!(batched, world.find_path(start, goal, agent), "{context}");
        for path in [&batched, sliced.path().unwrap()] {
            assert!(
                is_about(path.cost(), best),
                "{context}: {} for {best}, {:?}",
                path.cost(),
                path.status()
            );
            assert_eq!(path.status() == PathStatus::StartSolid, !graph.may_start, "{context}");
            if best.is_finite() {
                assert!(ends.contains(&graph.walk(path, context)), "{context}");
                assert_eq!(
                    (path.status(), path.goal_place()),
                    (PathStatus::Found, Some(goal)),
                    "{context}"
                );
                assert!(!path.is_stale_in(world), "{context}");
            }
        }
        assert_eq!(world.is_reachable(start, goal, agent), Ok(best.is_finite()), "{context}");
    }
}

#[test]
fn paths_in_small_games_are_cheapest() {
    in_many_games(0..500, 12, check_paths);
}

#[test]
fn paths_in_large_games_are_cheapest() {
    in_many_games(1000..1020, 72, check_paths);
}

#[test]
fn a_few_fences_with_a_cost_leave_a_weighted_map_on_block_search() {
    let mut crossings = 0;
    for seed in 0..24 {
        let (mut game, mut agent) = (Game::new(seed, 4), Agent::default());
        let mut map = Map::new(Region::new(0, 0, 100, 28)).unwrap();
        let mut layout = game.world.floors()[0].layout();
        layout.tiling = Default::default();
        layout.tiling.shape = [TileShape::Hexagon, TileShape::Square][usize::from(seed % 3 > 0)];
        map.set_layout(layout).unwrap();
        map.set_diagonal_mode(game.world.floors()[0].diagonal_mode());
        for _ in 0..600 {
            let cell = Cell::new(game.dice.i32(1..99), game.dice.i32(0..28));
            map.set_weight(cell, 0.5 + 4.0 * game.dice.f32()).unwrap();
        }
        // A wall crosses the map, and its only gap has a fence. Some seeds put that on a side of a block.
        let x = 42 + seed as i32 % 6;
        map.fill_solid(Region::new(x, 8, 1, 20), true);
        for y in 0..8 {
            map.set_edge_kind(Cell::new(x, y), Cell::new(x + 1, y), 1 + y as u8 % 2, y == 5)
                .unwrap();
        }
        map.set_stop(Cell::new(x, 3), true).unwrap();
        agent.set_edge_cost(1, 0.3).and(agent.set_edge_cost(2, 7.0)).unwrap();
        let start = Cell::new([0, 99, x][game.dice.usize(..3)], 3);
        let mut search = Search::new(&map, start, &[Cell::new(99 - start.x / 50 * 99, 20)], &agent);
        while !search.advance(1000) {}
        assert!(search.steps() < 200, "seed {seed}: {} steps", search.steps());

        game.world = map.into();
        let graph = Graph::new(&game.world, &agent, start.into());
        check_paths(&mut game, &agent, &graph, &format!("seed {seed}"));
        let pays = |pair: &[Cell]| game.world.floors()[0].edge_kind(pair[0], pair[1]) != Ok(None);
        crossings += u32::from(Vec::from_iter(search.path().unwrap().cells()).windows(2).any(pays));
    }
    assert!(crossings > 10, "{crossings}");
}

#[test]
fn paths_under_a_few_rules_stay_cheapest_when_baked_and_then_edited() {
    for seed in 0..std::env::var("SPARSE_GAMES").map_or(400, |count| count.parse().unwrap()) {
        let mut game = Game::sparse(seed);
        let agent = game.agents[usize::from(seed % 3 == 0)].clone();
        for round in 0..4 {
            for floor in (0..game.world.floors().len() as i32).filter(|_| round == 1) {
                let map = game.world.floor_mut(floor).unwrap();
                map.use_tables(map.make_tables_for(&agent).unwrap());
            }
            (0..[0, 0, 5, 2][round]).for_each(|_| game.dig());
            (0..[0, 0, 0, 6][round]).for_each(|_| game.edit());
            let start = game.place();
            let start = game.world.closest_open_place(start, &agent).unwrap().unwrap_or(start);
            let context = format!("seed {seed}, round {round}");
            // The plain Dijkstra is slow at this size, so a flood, which uses no baked data, judges the rest.
            if seed < 8 {
                let graph = Graph::new(&game.world, &agent, start);
                check_paths(&mut game, &agent, &graph, &context);
            }
            let mut field =
                Field::new(&game.world, FloodKind::Outward, &[(start, 0.0)], f64::INFINITY, &agent)
                    .unwrap();
            field.finish().unwrap();
            for _ in 0..24 {
                let goals: Vec<_> =
                    (0..[1, 1, 1, 3][game.dice.usize(..4)]).map(|_| game.place()).collect();
                let best = goals
                    .iter()
                    .map(|&goal| field.cost(goal).unwrap())
                    .fold(f64::INFINITY, f64::min);
                let path = game.world.find_nearest(start, &goals, &agent);
                assert!(
                    is_about(path.cost(), best)
                        || (agent.stop_beside_solid_goal && path.cost() < best),
                    "{context}, {goals:?}: {} for {best}",
                    path.cost()
                );
                assert!(!path.is_stale_in(&game.world), "{context}, {goals:?}");
            }
        }
    }
}

#[test]
fn many_goals_caps_and_partial_paths_give_the_best_end() {
    in_many_games(2000..2400, 16, |game, agent, graph, context| {
        let mut goals: Vec<_> =
            (0..[1, 1, 3, 40][game.dice.usize(..4)]).map(|_| game.place()).collect();
        goals[0].cell.x += [0, 0, 0, -99][game.dice.usize(..4)];
        let (mut agent, Game { world, dice, .. }) = (agent.clone(), game);
        (agent.allow_partial_path, agent.cell_by_cell) = (dice.bool(), dice.u8(..5) == 0);
        agent
            .set_max_cost(if dice.u8(..3) == 0 { dice.f64() * 20.0 } else { f64::INFINITY })
            .unwrap();
        let mut costs = graph.costs();
        costs.retain(|_, cost| *cost <= agent.max_cost());
        let ends = goals.iter().flat_map(|&goal| graph.ends(world, &agent, goal));
        let best = ends.filter_map(|end| costs.get(&end).copied()).fold(f64::INFINITY, f64::min);

        let path = world.find_nearest(graph.start, &goals, &agent);
        if best.is_finite() || !agent.allow_partial_path || !graph.may_start {
            assert!(is_about(path.cost(), best), "{context}: {} for {best}", path.cost());
            assert!(
                best.is_infinite()
                    || graph
                        .ends(world, &agent, path.goal_place().unwrap())
                        .contains(&graph.walk(&path, context)),
                "{context}"
            );
            return;
        }
        assert_eq!(path.status(), PathStatus::Partial, "{context}");
        let end = graph.walk(&path, context);
        assert!(is_about(path.cost(), costs[&end]), "{context}");
        if let [goal] = goals[..]
            && goal.floor == end.floor
        {
            let closest = costs
                .iter()
                .map(|(&place, cost)| (gap(world, place, goal), cost.to_bits()))
                .min()
                .unwrap();
            assert_eq!(gap(world, end, goal), closest.0, "{context}");
            assert!(is_about(path.cost(), f64::from_bits(closest.1)), "{context}");
        }
    });
}

#[test]
fn single_cells_are_as_the_graph_has_them() {
    in_many_games(3000..3150, 14, |game, agent, graph, context| {
        let (world, node) = (&game.world, &graph.nodes[&graph.start]);
        let listed = world.neighbours(graph.start, agent).unwrap();
        let arcs = || node.arcs.iter().filter(|arc| arc.cost.is_finite() && arc.to != graph.start);
        assert!(arcs().all(|arc| listed.iter().any(|&(to, _)| to == arc.to)), "{context}");
        for (to, cost) in listed {
            let least =
                arcs().filter(|arc| arc.to == to).map(|arc| arc.cost).fold(f64::INFINITY, f64::min);
            assert!(is_about(cost, least), "{context}");
        }
        if game.dice.u8(..6) == 0 {
            let expected =
                clearance(world.floor(graph.start.floor).unwrap(), agent, graph.start.cell);
            assert_eq!(world.clearance(graph.start, agent), Ok(expected), "{context}");
        }
        let mut target = graph.start;
        target.cell.x += game.dice.i32(-20..20);
        let is_open = |place: &Place| {
            place.floor == target.floor && world.cell_cost(*place, agent).unwrap().is_finite()
        };
        let closest = graph
            .nodes
            .keys()
            .copied()
            .filter(is_open)
            .min_by_key(|&place| (gap(world, place, target), place.cell.y, place.cell.x));
        assert_eq!(world.closest_open_place(target, agent), Ok(closest), "{context}");
    });
}

/// Each cell that points along the line fall in, without those that it only grazes.
fn cells_under(map: &Map, from: Place, to: Place) -> Vec<Place> {
    let [a, b] = [from, to].map(|end| map.layout().centre_of(end.cell));
    let at = |share: f32| {
        map.layout().cell_at([0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * share)).unwrap()
    };
    let mut cells: Vec<_> =
        (0..=997).map(|step| Place { cell: at(step as f32 / 997.0), ..from }).collect();
    cells.dedup();
    cells
}

#[test]
fn smoothed_lines_cross_only_ground_that_is_allowed_and_no_dearer() {
    let cuts = std::cell::Cell::new(0);
    in_many_games(4000..4300, 24, |game, agent, graph, context| {
        let (goal, world) = (game.place(), &game.world);
        let path = world.find_path(graph.start, goal, agent);
        let places: Vec<_> = path.places().collect();
        // Where turns cost, a path may come back to a cell to face another way.
        if places.iter().collect::<std::collections::HashSet<_>>().len() < places.len() {
            return assert!(agent.turn_cost() > 0.0, "{context}");
        }
        let index_of =
            |waypoint: Place| places.iter().position(|&place| place == waypoint).unwrap();
        let kept: Vec<_> = path.smooth(world).unwrap().into_iter().map(index_of).collect();
        assert_eq!(
            (kept.first().copied(), kept.last().copied()),
            (places.first().map(|_| 0), places.len().checked_sub(1)),
            "{context}"
        );
        let jumps = path.links().map(|link| link.index).chain(path.wrap_indices().iter().copied());
        assert!(
            jumps.into_iter().all(|index| kept.contains(&index) && kept.contains(&(index + 1))),
            "{context}"
        );
        let turns = path.turning_places().map(index_of).collect::<Vec<_>>();
        for leg in kept
            .windows(2)
            .filter(|leg| turns.iter().any(|turn| (leg[0] + 1..leg[1]).contains(turn)))
        {
            let (from, to) = (places[leg[0]], places[leg[1]]);
            let dearest = places[leg[0] + 1..=leg[1]]
                .iter()
                .map(|place| graph.nodes[place].price)
                .fold(0.0, f64::max);
            let under = cells_under(world.floor(from.floor).unwrap(), from, to);
            for step in under.windows(2) {
                let (last, next) = (&graph.nodes[&step[0]], &graph.nodes[&step[1]]);
                assert!(
                    next.price <= dearest * (1.0 + 1e-6)
                        && next.is_admitted
                        && (step[1] == to || !next.is_stop),
                    "{context}"
                );
                let leads_on =
                    |from: &Place| graph.nodes[from].arcs.iter().any(|arc| arc.to == step[1]);
                assert!(
                    leads_on(&step[0])
                        || last.arcs.iter().any(|arc| arc.cost.is_finite() && leads_on(&arc.to)),
                    "{context}"
                );
            }
            assert!(
                agent.size() > 1
                    || agent.wall_distance() > 0
                    || world.has_line_of_sight(from, to, agent) == Ok(true),
                "{context}"
            );
            cuts.set(cuts.get() + 1);
        }
    });
    assert!(cuts.get() > 200, "only {} lines were cut", cuts.get());
}

#[test]
fn a_stored_game_gives_the_same_answers() {
    for seed in 0..200 {
        let mut game = Game::new(seed, 40);
        let floors = game
            .world
            .floors()
            .iter()
            .map(|map| Map::from_bytes(&map.to_bytes().unwrap()).unwrap());
        let links = Links::from_bytes(&game.world.links().to_bytes().unwrap()).unwrap();
        let loaded = World::new(floors, links).unwrap();
        for (old, new) in game.world.floors().iter().zip(loaded.floors()) {
            assert_eq!(old.to_bytes(), new.to_bytes(), "seed {seed}");
        }
        for agent in game.agents.clone().iter().cycle().take(8) {
            let (from, to) = (game.place(), game.place());
            assert_eq!(
                loaded.find_path(from, to, agent),
                game.world.find_path(from, to, agent),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_path_that_is_not_stale_can_still_be_walked_at_its_cost() {
    let seen = std::cell::Cell::new([0; 2]);
    in_many_games(5000..5200, 10, |game, agent, graph, context| {
        let (goal, before) = (game.place(), game.world.clone());
        let path = before.find_path(graph.start, goal, agent);
        (0..6).for_each(|_| game.edit());
        if path.cost().is_finite() {
            let is_stale = path.is_stale_in(&game.world);
            let after = Graph::new(&game.world, agent, graph.start);
            if !is_stale {
                after.walk(&path, context);
            }
            assert!(!path.is_stale_in(&before), "{context}");
            seen.update(|[fresh, stale]| {
                [fresh + u32::from(!is_stale), stale + u32::from(is_stale)]
            });
        }
    });
    assert!(seen.get().iter().all(|&count| count > 40), "{:?}", seen.get());
}

#[test]
fn routes_that_differ_by_very_little_do_not_reopen_cells_without_end() {
    for (has_links, has_stop, max_cells) in
        [(true, true, 0), (false, true, 0), (false, false, 0), (false, false, u64::MAX)]
    {
        let (mut map, mut dice) =
            (Map::new(Region::new(0, 0, 128, 128)).unwrap(), fastrand::Rng::with_seed(1));
        for (x, y) in (0..127 * 127).map(|index| (index % 127, index / 127)) {
            map.set_weight(Cell::new(x, y), 1.0 + dice.f32() / 1000.0).unwrap();
            for next in [Cell::new(x + 1, y), Cell::new(x, y + 1)].into_iter().filter(|_| has_links)
            {
                map.add_link(Link::new(Cell::new(x, y), next, dice.f64() / 100.0)).unwrap();
            }
        }
        map.set_stop(Cell::new(127, 0), has_stop).unwrap();
        let mut agent = Agent::default();
        agent.max_cells = max_cells;
        assert!(
            Search::new(&map, Cell::new(0, 0), &[Cell::new(127, 60)], &agent)
                .advance(4 * 128 * 128)
        );
    }
}

#[test]
fn slopes_follow_every_kind_of_edit() {
    for seed in 0..200 {
        let mut game = Game::new(seed, 40);
        let (mut map, mut agent) = (game.world.floors()[0].clone(), Agent::default());
        agent.set_max_climb(0.5).unwrap();
        let Region { x, y, width, height } = map.region();
        map.fill_height(Region::new(x, y + 1, width / 2 + 1, height), 1.0).unwrap();
        _ = map.set_wraps([game.dice.bool(), game.dice.bool()]);
        map.fill_height(Region::new(x + width / 3, y, width, height / 2), 2.0).unwrap();
        let mut fresh = map.clone();
        fresh.set_heights(&map.heights().collect::<Vec<_>>()).unwrap();
        for place in (0..width * height).map(|at| Place::new(x + at % width, y + at / width, 0)) {
            let moves = |map: &Map| World::from(map.clone()).neighbours(place, &agent);
            assert_eq!(moves(&map), moves(&fresh), "seed {seed}");
        }
    }
}

#[test]
fn a_step_of_exactly_the_limit_can_be_climbed() {
    let (mut map, mut agent) = (Map::new(Region::new(0, 0, 12, 1)).unwrap(), Agent::default());
    map.set_heights(&std::array::from_fn::<_, 12, _>(|x| (x as f64 * 0.1) as f32)).unwrap();
    for (limit, is_reachable) in [(0.1, true), (0.0999, false)] {
        agent.set_max_climb(limit).unwrap();
        assert_eq!(map.is_reachable(Cell::new(0, 0), Cell::new(11, 0), &agent), Ok(is_reachable));
    }
}
