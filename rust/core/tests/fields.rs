//! Fields against a plain Dijkstra, and repaired fields against fresh ones.

mod support;

use fast_grid::schedule::Job;
use fast_grid::{Agent, Cell, Field, FloodKind, Link, Links, Map, Place, Region, TileShape, World};
use support::rules::{Game, Graph, is_about};

const KINDS: [FloodKind; 3] = [FloodKind::Outward, FloodKind::Toward, FloodKind::Away];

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
    let seeds =
        (0..count).map(|_| (game.place(), [0.0, 0.0, 2.5, 0.1][game.dice.usize(..4)])).collect();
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
            let through = |(costs, seed): (&std::collections::HashMap<_, f64>, &(_, f64))| {
                Some(costs.get(&place)? + seed.1)
            };
            let best = within(
                costs.iter().zip(&seeds).filter_map(through).fold(f64::INFINITY, f64::min),
                max_cost,
            );
            let context = &format!("seed {seed}, {place}");
            assert!(
                is_about(field.cost(place).unwrap(), best),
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
                assert!(is_about(path.cost() + own, best), "{context}");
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
                is_about(field.cost(start).unwrap(), best),
                "{context}: {:?} for {best}",
                field.cost(start)
            );
            if best.is_finite() {
                let path = field.path(start).unwrap();
                let end = graph.walk(&path, context);
                assert!(
                    ends.iter()
                        .any(|&(own, cost)| own == end && is_about(path.cost() + cost, best)),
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
        let key = |&place: &Place| {
            (whole.cost(place).unwrap().to_bits(), place.floor, place.cell.y, place.cell.x)
        };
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
    for seed in 0..500 {
        let mut game = game(seed, 24);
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
            // It is on its own at a link or a seam.
            while field.direction(at).unwrap() != [0.0; 2] && graph.nodes.contains_key(&at) {
                let mut direction = [0.0; 2];
                field
                    .directions(at.floor, [position].into_iter(), |found| direction = found)
                    .unwrap();
                position = [0, 1]
                    .map(|axis| position[axis] + direction[axis] * layout.cell_size[0] * 0.07);
                let next = Place { cell: layout.cell_at(position).unwrap(), ..at };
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
                    "seed {seed}: {at} to {next}"
                );
                (at, moves_left) = (
                    next,
                    moves_left
                        .checked_sub(1)
                        .unwrap_or_else(|| panic!("seed {seed}: stuck at {at}")),
                );
            }
            arrived += u32::from(at == goal);
        }
    }
    assert!(arrived > 1000, "{arrived}");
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
