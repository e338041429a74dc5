//! Fields against a plain Dijkstra, and repaired fields against fresh ones.

mod support;

use std::collections::HashMap;
use std::f64::consts::SQRT_2;

use fast_grid::schedule::Job;
use fast_grid::{Agent, Cell, Field, FloodKind, Link, Links, Map, Place, Region, TileShape, World};
use support::rules::{Game, Graph, is_about};

const KINDS: [FloodKind; 3] = [FloodKind::Outward, FloodKind::Toward, FloodKind::Away];

const LOWEST_SEED: f64 = -3.3;

/// Rounding grows with the cost of the walk, which a negative starting cost can hide.
fn is_about_total(a: f64, b: f64) -> bool {
    is_about(a, b) || (a.max(b) < -LOWEST_SEED && is_about(a - LOWEST_SEED, b - LOWEST_SEED))
}

fn flood(
    world: &World,
    kind: FloodKind,
    seeds: &[(Place, f64)],
    max_cost: f64,
    agent: &Agent,
) -> Field {
    let mut field = Field::new(world, kind, seeds, max_cost, agent).unwrap();
    field.finish().unwrap();
    field
}

fn places(world: &World) -> Vec<Place> {
    let on_floor = |(map, floor): (&Map, i32)| {
        let Region { x, y, width, height } = map.region();
        (0..width * height)
            .map(move |index| Place::new(x + index % width, y + index / width, floor))
    };
    world.floors().iter().zip(0..).flat_map(on_floor).collect()
}

/// Odd seeds give plain maps of every kind of weight, which have floods of their own.
fn game(seed: u64, side: i32) -> Game {
    let mut game = Game::new(seed, side);
    if seed % 2 == 1 {
        (game.world, game.agents[0]) =
            (support::World::new(seed, side).map.into(), Agent::default());
    }
    game
}

fn question(game: &mut Game, agent: &Agent) -> (Vec<(Place, f64)>, f64) {
    // Each seed lifts a body off its layers for all the others, which one search cannot show.
    let count =
        if agent.size() > 1 || agent.wall_distance() > 0 { 1 } else { game.dice.usize(1..4) };
    let seeds = (0..count)
        .map(|_| (game.place(), [0.0, 0.0, 2.5, 0.1, LOWEST_SEED][game.dice.usize(..5)]))
        .collect();
    (seeds, if game.dice.u8(..3) == 0 { game.dice.f64() * 20.0 } else { f64::INFINITY })
}

fn within(cost: f64, max_cost: f64) -> f64 {
    if cost <= max_cost { cost } else { f64::INFINITY }
}

#[test]
fn outward_costs_and_paths_are_those_of_a_plain_dijkstra() {
    for seed in 0..1000 {
        let mut game = game(seed, if seed % 50 < 2 { 80 } else { 14 });
        let agent = game.agents[0].clone();
        let (seeds, max_cost) = question(&mut game, &agent);
        let graphs: Vec<_> =
            seeds.iter().map(|&(seed, _)| Graph::new(&game.world, &agent, seed)).collect();
        let costs: Vec<_> = graphs.iter().map(Graph::costs).collect();
        let field = flood(&game.world, FloodKind::Outward, &seeds, max_cost, &agent);
        for (index, place) in places(&game.world).into_iter().enumerate() {
            let through =
                |(costs, seed): (&HashMap<_, f64>, &(_, f64))| Some(costs.get(&place)? + seed.1);
            let best = within(
                costs.iter().zip(&seeds).filter_map(through).fold(f64::INFINITY, f64::min),
                max_cost,
            );
            let context = &format!("seed {seed}, {place}");
            assert!(
                is_about_total(field.cost(place).unwrap(), best),
                "{context}: {:?} for {best}",
                field.cost(place)
            );
            if best.is_finite() && index % 7 == 0 {
                let (path, from) =
                    (field.path(place).unwrap(), field.seed(place).unwrap().unwrap());
                let own = seeds
                    .iter()
                    .filter(|seed| seed.0 == from)
                    .map(|seed| seed.1)
                    .fold(f64::INFINITY, f64::min);
                assert_eq!(
                    graphs.iter().find(|graph| graph.start == from).unwrap().walk(&path, context),
                    place
                );
                assert!(is_about_total(path.cost() + own, best), "{context}");
                assert_eq!(
                    field.next_place(place).unwrap(),
                    path.places().collect::<Vec<_>>().into_iter().nth_back(1),
                    "{context}"
                );
            }
        }
    }
}

#[test]
fn costs_toward_seeds_are_those_of_a_plain_dijkstra_from_each_cell() {
    for seed in 0..700 {
        let mut game = game(seed, if seed % 50 < 2 { 60 } else { 12 });
        let agent = game.agents[0].clone();
        let (seeds, max_cost) = question(&mut game, &agent);
        let field = flood(&game.world, FloodKind::Toward, &seeds, max_cost, &agent);
        for start in (0..6).map(|_| game.place()).collect::<Vec<_>>() {
            let (graph, world, context) = (
                Graph::new(&game.world, &agent, start),
                &game.world,
                &format!("seed {seed}, {start}"),
            );
            // A field lifts no body off its start, and ends no way on a cell that is blocked.
            let is_lifted = world.footprint(start, &agent).unwrap().iter().any(|under| {
                let map = world.floor(under.floor).unwrap();
                (agent.size() > 1 || agent.wall_distance() > 0)
                    && (map.layers(under.cell) != Ok(0) || map.is_stop(under.cell) == Ok(true))
            });
            let ends: Vec<_> = seeds
                .iter()
                .flat_map(|&(seed, cost)| {
                    graph.ends(world, &agent, seed).into_iter().map(move |end| (end, cost))
                })
                .collect();
            let is_open = graph.nodes[&start].price.is_finite();
            if is_lifted
                || !graph.nodes[&start].is_admitted
                || (!is_open && ends.iter().any(|end| end.0 == start))
            {
                continue;
            }
            let costs = graph.costs();
            let best = within(
                ends.iter()
                    .filter_map(|(end, own)| Some(costs.get(end)? + own))
                    .fold(f64::INFINITY, f64::min),
                max_cost,
            );
            assert!(
                is_about_total(field.cost(start).unwrap(), best),
                "{context}: {:?} for {best}",
                field.cost(start)
            );
            if best.is_finite() {
                let path = field.path(start).unwrap();
                let end = graph.walk(&path, context);
                assert!(
                    ends.iter()
                        .any(|&(own, cost)| own == end && is_about_total(path.cost() + cost, best)),
                    "{context}"
                );
            }
        }
    }
}

#[test]
fn a_repaired_field_equals_a_fresh_one() {
    for seed in 0..300 {
        let mut game = game(seed, if seed % 10 < 2 { 70 } else { 20 });
        let (agent, kind) = (game.agents[0].clone(), KINDS[seed as usize / 2 % 5 % 3]);
        let (seeds, max_cost) = question(&mut game, &agent);
        let mut field = flood(&game.world, kind, &seeds, max_cost, &agent);
        for round in 0..5 {
            if seed % 4 == 1 {
                let (Place { cell, .. }, map) = (game.place(), game.world.floor_mut(0).unwrap());
                map.set_solid(cell, !map.is_solid(cell).unwrap()).unwrap();
            } else {
                (0..game.dice.u8(1..4)).for_each(|_| game.edit());
            }
            let (fresh, was_stale) = (
                flood(&game.world, kind, &seeds, max_cost, &agent),
                field.is_stale_in(&game.world),
            );
            assert!(was_stale || field.costs(0) == fresh.costs(0), "seed {seed}, round {round}");
            field.update(&game.world).and(field.finish()).unwrap();
            for place in places(&game.world) {
                let [mended, new] =
                    [&field, &fresh].map(|field| (field.cost(place), field.next_place(place)));
                assert_eq!(mended, new, "seed {seed}, round {round}, {place}");
            }
        }
    }
}

#[test]
fn a_field_with_new_seeds_equals_a_fresh_one() {
    let mut repairs = 0;
    for seed in 0..200 {
        let mut game = if seed % 10 == 0 { sparse_game(seed) } else { game(seed, 20) };
        let (agent, kind) = (game.agents[0].clone(), KINDS[seed as usize / 2 % 5 % 3]);
        let (mut seeds, max_cost) = question(&mut game, &agent);
        seeds.extend((0..seed % 3 * 10).map(|_| (game.place(), 1.5)));
        let mut field = flood(&game.world, kind, &seeds, max_cost, &agent);
        for round in 0..5 {
            let (old, index) = (seeds.clone(), game.dice.usize(..seeds.len()));
            match game.dice.u8(..4) {
                0 => seeds.push((game.place(), 0.0)),
                1 => seeds[index].0 = game.place(),
                2 => seeds[index].1 += game.dice.f64() * 8.0 - 4.0,
                _ => (0..2).for_each(|_| game.edit()),
            }
            let (steps, costs) = (field.steps(), field.costs(0));
            field.set_seeds(&game.world, &seeds).unwrap();
            assert!(field.costs(0) == costs && (seeds == old || field.is_stale_in(&game.world)));
            field.update(&game.world).and(field.finish()).unwrap();
            let fresh = flood(&game.world, kind, &seeds, max_cost, &agent);
            repairs += u32::from(seeds != old && 3 * (field.steps() - steps) < fresh.steps());
            for floor in 0..game.world.floors().len() as i32 {
                assert!(field.costs(floor) == fresh.costs(floor), "seed {seed}, round {round}");
            }
            for place in (0..10).map(|_| game.place()) {
                let [moved, new] = [&field, &fresh]
                    .map(|field| (field.cost(place), field.next_place(place), field.seed(place)));
                assert_eq!(moved, new, "seed {seed}, round {round}, {place}");
            }
            assert!(!field.is_stale_in(&game.world));
        }
    }
    assert!(repairs > 30, "{repairs}");
}

#[test]
fn a_sum_adds_the_costs_of_its_parts_and_its_routes_descend_most_steeply() {
    let mut moves = 0;
    for seed in 0..300 {
        let mut game = Game::new(seed, if seed % 30 == 0 { 50 } else { 14 });
        let mut agent = game.agents[0].clone();
        agent.set_size(1).and(agent.set_wall_distance(0)).unwrap();
        let mut parts = KINDS.map(|kind| {
            let (seeds, max_cost) = question(&mut game, &agent);
            let mut field = flood(&game.world, kind, &seeds, max_cost, &agent);
            let reached: Vec<_> = field.places().unwrap().collect();
            let costs: HashMap<_, _> =
                reached.into_iter().map(|at| (at, field.cost(at).unwrap())).collect();
            let pick = if kind == FloodKind::Away { f64::min } else { f64::max };
            let outside = costs.values().copied().reduce(pick).unwrap_or(0.0);
            (field, [1.0, 0.3, -2.0, 0.0][game.dice.usize(..4)], costs, outside)
        });
        parts.rotate_left(seed as usize % 3);
        let mut sum = parts[0].0.weighted(parts[0].1).unwrap();
        parts[1..].iter().for_each(|part| sum.add_weighted(&part.0, part.1).unwrap());
        let mut expected = HashMap::new();
        for &place in parts.iter().flat_map(|part| part.2.keys()) {
            let terms = parts.iter().map(|part| part.1 * part.2.get(&place).unwrap_or(&part.3));
            expected.insert(place, terms.sum::<f64>());
        }
        assert_eq!(sum.count(), expected.len(), "seed {seed}");
        // The second round follows an edit, which changes the moves but not the costs.
        for _ in 0..2 {
            let graph = Graph::new(&game.world, &agent, places(&game.world)[0]);
            for (&place, &cost) in &expected {
                let context = format!("seed {seed}, {place}");
                assert_eq!(sum.cost(place), Ok(cost), "{context}");
                let slopes = graph.nodes[&place].arcs.iter().filter(|arc| arc.cost.is_finite());
                let slopes = slopes
                    .filter_map(|arc| Some((arc.to, (cost - expected.get(&arc.to)?) / arc.cost)));
                let slopes: Vec<_> = slopes.filter(|&(_, slope)| slope > 0.0).collect();
                let steepest = slopes.iter().map(|&(_, slope)| slope).fold(0.0, f64::max);
                let next = sum.next_place(place).unwrap();
                let is_next = |&(to, slope): &_| Some(to) == next && is_about(slope, steepest);
                assert!(
                    slopes.iter().any(is_next) || (slopes.is_empty() && next.is_none()),
                    "{context}"
                );
                let path: Vec<_> = sum.path(place).unwrap().places().collect();
                let end = path[path.len() - 1];
                assert_eq!(path.get(1).copied(), next, "{context}");
                assert!(graph.nodes[&end].is_stop || sum.next_place(end) == Ok(None), "{context}");
                moves += u32::from(next.is_some());
            }
            (0..3).for_each(|_| game.edit());
            sum.update(&game.world).unwrap();
        }
    }
    assert!(moves > 10_000, "{moves}");
}

#[test]
fn the_next_free_cell_is_the_best_lower_neighbour_that_nobody_stands_on() {
    let mut detours = 0;
    for seed in 0..400 {
        let mut game = Game::new(seed, 12);
        let (mut agent, kind) = (game.agents[0].clone(), KINDS[1 + seed as usize % 2]);
        agent.set_turn_cost(0.0).and(agent.set_wall_distance(0)).unwrap();
        if kind == FloodKind::Away {
            agent.set_size(1).unwrap();
        }
        let (hero, all) = (game.place(), places(&game.world));
        let field = flood(&game.world, kind, &[(hero, 0.0)], f64::INFINITY, &agent);
        let mut taken: Vec<_> = (0..all.len() / 5).map(|_| game.place()).collect();
        let named = taken.clone();
        taken.extend((kind == FloodKind::Away).then_some(hero));
        for &place in &all {
            let context = format!("seed {seed}, {place}");
            let next = field.next_free_place(place, |at| named.contains(&at)).unwrap();
            let own = game.world.footprint(place, &agent).unwrap();
            let is_free = |at| {
                let under = game.world.footprint(at, &agent).unwrap();
                under.iter().all(|under| own.contains(under) || !taken.contains(under))
            };
            let usual = field.next_place(place).unwrap();
            if usual.is_none_or(is_free) {
                assert_eq!(next, usual, "{context}");
                continue;
            }
            let graph = Graph::new(&game.world, &agent, place);
            if agent.size() > 1 || graph.nodes.values().any(|node| node.is_stop) {
                assert!(next.is_none_or(is_free), "{context}");
                continue;
            }
            let cost = |at| field.cost(at).unwrap();
            let arcs = graph.nodes[&place].arcs.iter();
            let arcs = arcs.filter(|arc| {
                arc.cost.is_finite() && is_free(arc.to) && cost(arc.to) < cost(place)
            });
            let totals: Vec<_> = arcs.map(|arc| (arc.to, arc.cost + cost(arc.to))).collect();
            let best = totals.iter().map(|&(_, total)| total).fold(f64::INFINITY, f64::min);
            let is_next = |&(to, total): &_| Some(to) == next && is_about(total, best);
            assert!(
                totals.iter().any(is_next) || (totals.is_empty() && next.is_none()),
                "{context}"
            );
            detours += u32::from(next.is_some());
        }
    }
    assert!(detours > 500, "{detours}");
}

#[test]
fn only_a_brave_unit_runs_past_the_danger_to_leave_a_dead_end() {
    let world = World::from(Map::new(Region::new(0, 0, 30, 1)).unwrap());
    let seeds = [(Place::new(4, 0, 0), 0.0)];
    let mut field = flood(&world, FloodKind::Away, &seeds, f64::INFINITY, &Agent::default());
    // From cell 2, the near end gains 4 for a walk of 2, and the far end gains 25 for a walk of 27.
    for (bravery, end) in [(0.15, 0), (0.25, 29), (0.01, 0), (100.0, 29)] {
        field.set_bravery(bravery).and(field.update(&world)).and(field.finish()).unwrap();
        assert_eq!(field.seed(Place::new(2, 0, 0)), Ok(Some(Place::new(end, 0, 0))), "{bravery}");
    }
}

#[test]
fn smooth_directions_lead_through_a_large_sparse_map_by_a_short_way() {
    for seed in 0..12 {
        let (mut map, mut dice) =
            (Map::new(Region::new(0, 0, 200, 200)).unwrap(), fastrand::Rng::with_seed(seed));
        map.set_diagonal_mode(support::MODES[seed as usize % 4]);
        for _ in 0..seed {
            map.fill_solid(
                Region::new(dice.i32(9..160), dice.i32(9..160), dice.i32(1..30), dice.i32(1..30)),
                true,
            );
        }
        let (world, goal) = (World::from(map.clone()), Cell::new(195, 120));
        let field = flood(
            &world,
            FloodKind::Toward,
            &[(goal.into(), 0.0)],
            f64::INFINITY,
            &Agent::default(),
        );
        for y in (0..200).step_by(9) {
            let start = [2.5, y as f32 + 0.5];
            let (mut at, mut walked) = (start, 0.0);
            let grid_length = field.cost(Place::new(2, y, 0)).unwrap();
            while map.layout().cell_at(at) != Ok(goal) {
                let here = [at].into_iter();
                let step = |way: [f32; 2]| at = [0, 1].map(|axis| at[axis] + way[axis] * 0.4);
                field.smooth_directions(0, here, step).unwrap();
                walked += 0.4;
                assert_eq!(
                    map.is_solid(map.layout().cell_at(at).unwrap()),
                    Ok(false),
                    "seed {seed}"
                );
                assert!(walked <= grid_length + 1.0, "seed {seed}, row {y}");
            }
            let straight = f64::from((195.5 - start[0]).hypot(120.5 - start[1]));
            assert!(seed > 0 || walked < straight, "row {y}");
        }
    }
}

/// The mean angle, in degrees, between the smooth direction and `truth`, over the open cells.
fn mean_error(map: &Map, goal: Cell, truth: impl Fn([f32; 2]) -> [f32; 2]) -> f32 {
    let (world, mut dice) = (World::from(map.clone()), fastrand::Rng::with_seed(1));
    let seeds = [(goal.into(), 0.0)];
    let field = flood(&world, FloodKind::Toward, &seeds, f64::INFINITY, &Agent::default());
    let (layout, mut errors) = (map.layout(), Vec::new());
    for Place { cell, .. } in places(&world) {
        let at = layout.centre_of(cell).map(|part| part + (dice.f32() - 0.5) * 0.45);
        let ([x, y], is_moving) = (truth(at), cell != goal && map.is_solid(cell) == Ok(false));
        let error = |[u, v]: [f32; 2]| {
            let (x, y) = (x - at[0], y - at[1]);
            errors.push((u * y - v * x).atan2(u * x + v * y).abs().to_degrees());
        };
        field.smooth_directions(0, is_moving.then_some(at).into_iter(), error).unwrap();
    }
    errors.iter().sum::<f32>() / errors.len() as f32
}

#[test]
fn smooth_directions_are_within_three_degrees_of_the_shortest_way() {
    let shapes =
        [TileShape::Square, TileShape::Isometric, TileShape::HalfOffsetSquare, TileShape::Hexagon];
    for (mode, cost) in
        support::MODES.into_iter().flat_map(|mode| [1.0, SQRT_2, 2.0].map(|cost| (mode, cost)))
    {
        let mut map = Map::new(Region::new(0, 0, 48, 48)).unwrap();
        map.set_diagonal_mode(mode);
        map.set_diagonal_cost(cost).unwrap();
        for shape in shapes {
            let (mut map, mut layout, goal) = (map.clone(), map.layout(), Cell::new(30, 21));
            layout.tiling.shape = shape;
            map.set_layout(layout).unwrap();
            let error = mean_error(&map, goal, |_| layout.centre_of(goal));
            assert!(error < 3.0, "{shape:?}, {mode:?}, {cost}: {error}");
        }
        // The wall hangs from the top, and the goal is to the right of it.
        map.fill_solid(Region::new(24, 0, 1, 30), true);
        let error = mean_error(&map, Cell::new(36, 10), |[x, y]| {
            let is_right_of = |[ax, ay]: [f32; 2], [bx, by]: [f32; 2]| {
                (bx - ax) * (y - ay) < (by - ay) * (x - ax)
            };
            match [x, y] {
                _ if x >= 25.0 => [36.5, 10.5],
                _ if y < 30.0 => [24.0, 30.0],
                _ if is_right_of([36.5, 10.5], [25.0, 30.0]) => [36.5, 10.5],
                _ => [25.0, 30.0],
            }
        });
        assert!(error < 1.0, "round a corner, {mode:?}, {cost}: {error}");
    }
}

#[test]
fn a_repair_after_a_small_edit_takes_few_steps() {
    let mut world = World::from(Map::new(Region::new(0, 0, 512, 512)).unwrap());
    let mut field = flood(
        &world,
        FloodKind::Toward,
        &[(Place::new(9, 9, 0), 0.0)],
        f64::INFINITY,
        &Agent::default(),
    );
    let whole = field.steps();
    world.floor_mut(0).unwrap().set_solid(Cell::new(300, 170), true).unwrap();
    field.update(&world).and(field.finish()).unwrap();
    assert!(field.steps() - whole < whole / 4, "{} after {whole}", field.steps());
}

/// A game whose floors have only a few exceptions, so that long runs pass between them.
fn sparse_game(seed: u64) -> Game {
    let mut game = Game::new(seed, 90);
    let bare = |old: &Map| {
        let mut map = Map::new(old.region()).unwrap();
        map.set_layout(old.layout()).and(map.set_wraps(old.wraps())).unwrap();
        let modes = if seed.is_multiple_of(3) { old } else { &game.world.floors()[0] };
        map.set_diagonal_mode(modes.diagonal_mode());
        let share = [0, 3, 25, 70][game.dice.usize(..4)];
        let solids: Vec<u8> = old.solids().map(|_| (game.dice.u8(..) < share).into()).collect();
        map.set_solids(&solids).unwrap();
        map
    };
    let floors: Vec<_> = game.world.floors().iter().map(bare).collect();
    game.world = World::new(floors, Links::default()).unwrap();
    (0..game.dice.u8(..40)).for_each(|_| game.edit());
    // Sums of these costs are rounded, so the order of the additions could show.
    for _ in 0..game.dice.u8(..6) {
        let (from, to) = (game.place(), game.place());
        let cost = [0.0, 1e-9, 0.1, 0.7, 3.3, 1e9][game.dice.usize(..6)];
        match game.dice.bool() {
            true => game.world.add_link(Link::new(from, to, cost)).map(drop),
            false => game.world.floor_mut(from.floor).unwrap().set_weight(from.cell, cost as f32),
        }
        .unwrap();
    }
    game
}

#[test]
fn floods_and_repairs_among_few_exceptions_give_the_bits_of_a_flood_by_cells() {
    let mut floods_by_runs = 0;
    for seed in 0..600 {
        let (mut game, kind) = (sparse_game(seed), KINDS[seed as usize % 2]);
        let mut agent = if seed % 4 < 2 { game.agents[0].clone() } else { Agent::default() };
        agent.set_turn_cost(0.0).and(agent.set_allowed_region(None)).unwrap();
        agent.set_allowed_places(None);
        // An agent with bounds is flooded one cell at a time, even if they exclude nothing.
        let mut bounded = agent.clone();
        bounded.set_allowed_region(Some(Region::new(-99, -99, 300, 300))).unwrap();
        let (mut seeds, max_cost) = question(&mut game, &agent);
        seeds[0].1 += [0.0, 0.7 * game.dice.f64(), 1.0 / 3.0, 1e15][game.dice.usize(..7) / 2];
        let mut field = flood(&game.world, kind, &seeds, 3.0 * max_cost, &agent);
        for round in 0..3 {
            let by_cells = flood(&game.world, kind, &seeds, 3.0 * max_cost, &bounded);
            floods_by_runs += u32::from(round == 0 && 2 * field.steps() < by_cells.steps());
            for place in places(&game.world) {
                let [cost, expected] = [&field, &by_cells].map(|field| field.cost(place));
                assert_eq!(cost, expected, "seed {seed}, round {round}, {place}");
            }
            (0..3).for_each(|_| game.edit());
            field.update(&game.world).and(field.finish()).unwrap();
        }
    }
    assert!(floods_by_runs > 100, "{floods_by_runs}");
}

#[test]
fn an_exception_adds_steps_only_where_it_applies() {
    const HERE: Cell = Cell::new(100, 70);
    const THERE: Cell = Cell::new(200, 170);
    let exceptions: [fn(&mut Map) -> fast_grid::Result<()>; 7] = [
        |map| map.set_edge_blocked(HERE, Cell::new(101, 70), true, false),
        |map| map.add_link(Link::new(HERE, THERE, 0.3)).map(drop),
        |map| map.set_stop(HERE, true).and(map.set_weight(THERE, 0.0)),
        |map| map.fill_weight(Region::new(90, 60, 9, 9), 3.0),
        |map| map.set_layer(HERE, 1, true).and(map.set_stop(THERE, true)),
        |map| map.set_wraps([true, false]),
        |map| {
            let mut layout = map.layout();
            layout.tiling.shape = TileShape::Hexagon;
            map.set_layout(layout)
        },
    ];
    for (index, add_exception) in exceptions.into_iter().enumerate() {
        let mut map = Map::new(Region::new(0, 0, 256, 256)).unwrap();
        add_exception(&mut map).unwrap();
        let mut two_floors = World::new([map.clone(), map.clone()], Links::default()).unwrap();
        two_floors.add_link(Link::new(Place::new(5, 5, 0), Place::new(5, 5, 1), 1.0)).unwrap();
        for world in [map.into(), two_floors] {
            for kind in [FloodKind::Outward, FloodKind::Toward] {
                let seeds = [(Place::new(9, 9, 0), 0.0)];
                let field = flood(&world, kind, &seeds, f64::INFINITY, &Agent::default());
                let (steps, cells) = (field.steps() as usize, field.count());
                assert!(steps < cells / 10, "exception {index}: {steps} steps for {cells} cells");
            }
        }
    }
}

#[test]
fn cells_come_cheapest_first_and_a_slice_shows_only_final_costs() {
    for seed in 0..300 {
        let mut game = if seed % 5 == 0 { sparse_game(seed) } else { game(seed, 60) };
        let (agent, kind) = (game.agents[0].clone(), KINDS[seed as usize / 2 % 3]);
        let (seeds, max_cost) = question(&mut game, &agent);
        let mut whole = flood(&game.world, kind, &seeds, max_cost, &agent);
        let order: Vec<_> = whole.places().unwrap().collect();
        let key =
            |&place: &Place| (whole.cost(place).unwrap(), place.floor, place.cell.y, place.cell.x);
        assert!(order.is_sorted_by_key(key) && order.len() == whole.count(), "seed {seed}");

        let [mut lazy, mut sliced] =
            [(); 2].map(|()| Field::new(&game.world, kind, &seeds, max_cost, &agent).unwrap());
        assert_eq!(
            (0..).map_while(|index| lazy.nth_place(index).unwrap()).collect::<Vec<_>>(),
            order,
            "seed {seed}"
        );
        while !sliced.advance(sliced.steps() + 1) {
            let so_far: Vec<_> = sliced.places().unwrap().collect();
            assert!(order.starts_with(&so_far), "seed {seed}");
            assert!(
                so_far.last().is_none_or(|&last| sliced.path(last).unwrap().cost().is_finite()),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_crowd_that_follows_the_directions_arrives_by_allowed_steps() {
    let mut arrived = 0;
    for (seed, is_smooth) in (0..1000).flat_map(|seed| [(seed, false), (seed, true)]) {
        let mut game = game(seed, 24);
        for floor in (0..game.world.floors().len() as i32).filter(|_| seed >= 500) {
            let cost = [1.0, 1.4, 1.5, 2.0][game.dice.usize(..4)];
            game.world.floor_mut(floor).unwrap().set_diagonal_cost(cost).unwrap();
        }
        let (agent, goal) = (game.agents[0].clone(), game.place());
        let (field, graph) = (
            flood(&game.world, FloodKind::Toward, &[(goal, 0.0)], f64::INFINITY, &agent),
            Graph::new(&game.world, &agent, goal),
        );
        for _ in 0..8 {
            let mut at = game.place();
            let (path, layout) =
                (field.path(at).unwrap(), game.world.floor(at.floor).unwrap().layout());
            if path.cost().is_infinite() {
                continue;
            }
            let nudge = layout
                .centre_of(at.cell)
                .map(|part| part + layout.cell_size[0] * (game.dice.f32() - 0.5) * 0.45);
            let (mut position, mut moves_left) = (nudge, 400 * path.cells().len() + 2000);
            let under = game.world.footprint(at, &agent).unwrap();
            if under.len() < usize::from(agent.size()).pow(2) && is_smooth {
                continue;
            }
            // On a map that wraps, the far corner of a large agent can lie across the seam.
            let is_large = is_smooth && under.len() > 1;
            if is_large && game.world.floor(at.floor).unwrap().wraps() != [false; 2] {
                continue;
            }
            let [near, far] = [at, under[under.len() - 1]].map(|end| layout.centre_of(end.cell));
            let stride = layout.cell_size[0] * [0.07, 0.07, 0.25][game.dice.usize(..3)];
            // It is on its own at a link or a seam.
            while field.direction(at).unwrap() != [0.0; 2] && graph.nodes.contains_key(&at) {
                let mut direction = [0.0; 2];
                let middle = [0, 1].map(|axis| position[axis] + (far[axis] - near[axis]) / 2.0);
                let take = |found| direction = found;
                match is_smooth {
                    true => field.smooth_directions(at.floor, [middle].into_iter(), take),
                    false => field.directions(at.floor, [position].into_iter(), take),
                }
                .unwrap();
                let before = position;
                position = [0, 1].map(|axis| position[axis] + direction[axis] * stride);
                let next = Place { cell: layout.cell_at(position).unwrap(), ..at };
                // A step between two walls passes through the corner where they touch, and that
                // point belongs to any of its four cells. The unit must leave it again.
                let is_on_corner = layout
                    .outline_of(next.cell)
                    .any(|corner| (0..2).all(|axis| (corner[axis] - position[axis]).abs() < 1e-3));
                if is_on_corner
                    && graph.nodes.get(&next).is_some_and(|node| node.price.is_infinite())
                {
                    moves_left = moves_left.checked_sub(1).expect("it is stuck on a corner");
                    continue;
                }
                let is_step = |from: Place, to| {
                    graph.nodes[&from].arcs.iter().any(|arc| arc.to == to && arc.cost.is_finite())
                };
                let is_two = graph.nodes[&at]
                    .arcs
                    .iter()
                    .any(|arc| arc.cost.is_finite() && is_step(arc.to, next));
                let is_seam = !graph.nodes.contains_key(&next)
                    && game.world.floor(at.floor).unwrap().wraps() != [false; 2];
                assert!(
                    next == at || is_seam || is_step(at, next) || is_two,
                    "seed {seed}, smooth {is_smooth}: {at} to {next}, {before:?} to {position:?}"
                );
                (at, moves_left) = (
                    next,
                    moves_left
                        .checked_sub(1)
                        .unwrap_or_else(|| panic!("seed {seed}, smooth {is_smooth}: stuck at {at}, {before:?} {position:?}")),
                );
            }
            arrived += u32::from(at == goal);
        }
    }
    assert!(arrived > 4000, "{arrived}");
}

#[test]
fn a_unit_on_the_corner_between_two_walls_moves_on() {
    let mut map = Map::new(Region::new(0, 0, 2, 2)).unwrap();
    map.set_diagonal_mode(fast_grid::DiagonalMode::Always);
    map.set_solid(Cell::new(0, 0), true).and(map.set_solid(Cell::new(1, 1), true)).unwrap();
    let seeds = [(Place::new(1, 0, 0), 0.0)];
    let field = flood(&map.into(), FloodKind::Toward, &seeds, 9.0, &Agent::default());
    let (positions, mut found) = ([[1.0, 1.0], [0.9999, 0.9999], [1.2, 1.2]], Vec::new());
    let mut take = |direction: [f32; 2]| found.push(direction.map(f32::round));
    field.directions(0, positions.into_iter(), &mut take).unwrap();
    field.smooth_directions(0, positions.into_iter(), &mut take).unwrap();
    assert_eq!(found, [[1.0, -1.0], [1.0, -1.0], [0.0, 0.0]].repeat(2));
}

#[test]
fn an_outline_holds_just_the_cells_that_are_reached() {
    for seed in 0..300 {
        let mut game = game(seed, 14);
        let (agent, start) = (game.agents[0].clone(), game.place());
        let field = flood(&game.world, FloodKind::Outward, &[(start, 0.0)], 6.0, &agent);
        let (lines, layout) =
            (field.outline(start.floor).unwrap(), game.world.floor(start.floor).unwrap().layout());
        assert!(
            lines.iter().all(|line| line.len() > 4 && line.first() == line.last()),
            "seed {seed}"
        );
        for _ in 0..200 {
            let [x, y] = layout
                .centre_of(start.cell)
                .map(|part| part + layout.cell_size[0] * (game.dice.f32() - 0.5) * 12.0);
            let crosses = |side: &&[[f32; 2]]| {
                let [[ax, ay], [bx, by]] = [side[0], side[1]];
                (ay > y) != (by > y) && x < ax + (y - ay) / (by - ay) * (bx - ax)
            };
            let is_inside =
                lines.iter().flat_map(|line| line.windows(2)).filter(crosses).count() % 2 == 1;
            let cost =
                field.cost(Place { cell: layout.cell_at([x, y]).unwrap(), ..start }).unwrap();
            assert_eq!(is_inside, cost.is_finite(), "seed {seed}, ({x}, {y})");
        }
    }
}
