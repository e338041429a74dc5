//! Crowds obey every rule of random maps, and give the same bits after a restore and on any threads.

mod support;

use fast_grid::crowd::{Crowd, UnitSettings, UnitStatus};
use fast_grid::{Agent, Cell, Error, Map, PathStatus, Place, Region, World};
use fastrand::Rng;
use support::rules::{Game, Graph};

fn first_floor(game: &Game) -> Map {
    game.world.floors()[0].clone()
}

fn point_on(map: &Map, dice: &mut Rng) -> [f32; 2] {
    let Region { x, y, width, height } = map.region();
    let centre = map.layout().centre_of(Cell::new(x + dice.i32(0..width), y + dice.i32(0..height)));
    centre.map(|part| part + 1.8 * (dice.f32() - 0.5))
}

fn place_of(map: &Map, position: [f32; 2]) -> Place {
    map.layout().cell_at(position).unwrap().into()
}

/// An agent of the game that covers one cell, so that a position shows its cell.
fn small_agent(game: &Game) -> Agent {
    let mut agent = game.agents[0].clone();
    agent.set_size(1).unwrap();
    agent
}

/// Gives a random unit a random order, or adds or removes a unit.
fn meddle(crowd: &mut Crowd, map: &Map, agents: &[Agent], dice: &mut Rng) {
    let (ids, point): (Vec<_>, _) =
        (crowd.units().map(|unit| unit.id).collect(), point_on(map, dice));
    let agent = &agents[dice.usize(..agents.len())];
    let Some(&id) = dice.choice(&ids).filter(|_| ids.len() > 25) else {
        return crowd
            .add_unit(point, 0.5 + 1.5 * dice.f32(), 4.0 + 8.0 * dice.f32(), agent)
            .map(drop)
            .unwrap();
    };
    match dice.u8(..9) {
        0 => crowd.remove_unit(id),
        1 => crowd.set_targets(&ids[dice.usize(..ids.len())..], point, dice.bool()),
        2 => crowd.set_velocity(id, [(); 2].map(|()| 40.0 * (dice.f32() - 0.5))),
        3 => crowd.hold(id),
        4 => crowd.stop(id),
        5 => crowd.set_settings(
            id,
            UnitSettings {
                acceleration: 20.0,
                priority: dice.f32(),
                ..crowd.settings(id).unwrap()
            },
        ),
        6 => {
            let [from, to] = [crowd.position(id).unwrap(), point].map(|at| place_of(map, at).cell);
            let path = map.find_path(from, to, agent);
            if path.cells().len() > 0 { crowd.set_path(id, &path) } else { Ok(()) }
        }
        _ => crowd.set_targets(&[id], point, false),
    }
    .unwrap();
}

#[test]
fn pushed_units_make_only_the_moves_that_their_agent_has() {
    let mut moves = 0;
    for seed in 0..120 {
        let mut game = Game::new(seed, 12);
        let (agents, mut dice) = ([small_agent(&game)], Rng::with_seed(seed));
        let mut crowd = Crowd::new(&first_floor(&game));
        for _ in 0..4 {
            game.edit();
            let map = first_floor(&game);
            crowd.set_map(&map);
            (0..16).for_each(|_| meddle(&mut crowd, &map, &agents, &mut dice));
            let start = place_of(&map, crowd.units().next().unwrap().position);
            if !map.region().contains(start.cell) {
                continue;
            }
            let graph = Graph::new(&World::from(map.clone()), &agents[0], start);
            let may_enter = |place: &Place| {
                graph
                    .nodes
                    .get(place)
                    .is_some_and(|node| node.price.is_finite() && node.is_admitted)
            };
            if !graph.nodes.keys().any(may_enter) {
                continue;
            }
            let exits =
                |place: Place| graph.nodes[&place].arcs.iter().map(|arc| arc.to).filter(may_enter);
            for _ in 0..60 {
                let before: Vec<_> =
                    crowd.units().map(|unit| place_of(&map, unit.position)).collect();
                crowd.advance(1.0 / 64.0).unwrap();
                for (unit, from) in crowd.units().zip(before) {
                    let to = place_of(&map, unit.position);
                    assert!(may_enter(&to), "seed {seed}: {unit:?}");
                    // A unit that passes a corner takes two steps at once.
                    let is_move = from == to
                        || exits(from).any(|next| next == to || exits(next).any(|last| last == to));
                    assert!(is_move, "seed {seed}: from {from} to {to}, {unit:?}");
                    moves += usize::from(from != to);
                }
            }
        }
    }
    assert!(moves > 2000, "only {moves} moves were checked");
}

#[test]
fn a_lone_unit_arrives_exactly_when_there_is_a_path() {
    let mut counts = [0; 2];
    for seed in 0..200 {
        let game = Game::new(seed, 16);
        let (map, mut agent, mut dice) =
            (first_floor(&game), small_agent(&game), Rng::with_seed(seed));
        (agent.allow_partial_path, agent.stop_beside_solid_goal, agent.max_cells) =
            (false, false, 0);
        agent.set_max_cost(f64::INFINITY).unwrap();
        let (mut crowd, shared) = (Crowd::new(&map), point_on(&map, &mut dice));
        let mut trips = Vec::new();
        for index in 0..14 {
            let id = crowd.add_unit(point_on(&map, &mut dice), 1.6, 12.0, &agent).unwrap();
            crowd
                .set_settings(id, UnitSettings { mask: 0, ..crowd.settings(id).unwrap() })
                .unwrap();
            // Ten of the units share a flow field.
            let target = if index < 10 { shared } else { point_on(&map, &mut dice) };
            crowd.set_targets(&[id], target, false).unwrap();
            let [from, to] =
                [crowd.position(id).unwrap(), target].map(|at| place_of(&map, at).cell);
            // A path from a cell to itself is found even if the agent cannot stand anywhere.
            let has_ground =
                World::from(map.clone()).closest_open_place(from.into(), &agent).unwrap().is_some();
            trips.push((
                has_ground && map.find_path(from, to, &agent).status() == PathStatus::Found,
                to,
            ));
        }
        for _ in 0..40 {
            if crowd
                .units()
                .any(|unit| matches!(unit.status, UnitStatus::Moving | UnitStatus::Waiting))
            {
                (0..8).for_each(|_| crowd.advance(0.125).unwrap());
            }
        }
        for (unit, (is_found, goal)) in crowd.units().zip(trips) {
            counts[usize::from(is_found)] += 1;
            let expected = if is_found { UnitStatus::Arrived } else { UnitStatus::Unreachable };
            assert_eq!(unit.status, expected, "seed {seed}: {unit:?}");
            assert!(
                !is_found || place_of(&map, unit.position).cell == goal,
                "seed {seed}: {unit:?}"
            );
        }
    }
    assert!(counts.iter().all(|&count| count > 300), "{counts:?}");
}

#[test]
fn a_unit_on_cheap_ground_walks_without_wavering() {
    for weight in [0.0, 0.25, 1.0] {
        let mut map = Map::new(Region::new(0, 0, 200, 9)).unwrap();
        (0..1800).for_each(|at| map.set_weight(Cell::new(at % 200, at / 200), weight).unwrap());
        map.fill_solid(Region::new(190, 0, 1, 8), true);
        let mut crowd = Crowd::new(&map);
        let ids = [(); 8].map(|()| {
            let id = crowd.add_unit([0.5, 8.5], 0.4, 3.0, &Agent::default()).unwrap();
            crowd
                .set_settings(id, UnitSettings { mask: 0, ..crowd.settings(id).unwrap() })
                .unwrap();
            id
        });
        crowd.set_targets(&ids, [191.5, 6.5], false).unwrap();
        (0..1000).for_each(|_| crowd.advance(0.05).unwrap());
        let [x, _] = crowd.position(ids[0]).unwrap();
        assert!(x > 149.0, "weight {weight}: only at {x}");
    }
}

#[test]
fn ids_keep_their_units_as_thousands_come_and_go() {
    let (mut crowd, mut dice, mut alive) = (Crowd::without_map(), Rng::with_seed(1), Vec::new());
    for round in 0..12 {
        for index in 0..dice.u32(..1200) {
            let position = [round, index].map(|part| 2.0 * part as f32);
            alive.push((crowd.add_unit(position, 0.4, 1.0, &Agent::default()).unwrap(), position));
        }
        let share = dice.f32();
        for (id, _) in alive.extract_if(.., |_| dice.f32() < share) {
            crowd.remove_unit(id).unwrap();
            assert!(crowd.position(id).is_err());
        }
        crowd.advance(0.02).unwrap();
        assert!(crowd.units().map(|unit| (unit.id, unit.position)).eq(alive.iter().copied()));
        assert!(alive.iter().all(|&(id, position)| crowd.position(id).unwrap() == position));
    }
}

#[test]
fn no_push_and_no_tick_takes_a_unit_through_a_thin_wall() {
    let mut map = Map::new(Region::new(0, 0, 12, 6)).unwrap();
    (0..6)
        .for_each(|y| map.set_edge_blocked(Cell::new(5, y), Cell::new(6, y), true, false).unwrap());
    let (mut crowd, mut dice) = (Crowd::new(&map), Rng::with_seed(1));
    for _ in 0..40 {
        let (start, radius) =
            ([6.0 * dice.f32(), 6.0 * dice.f32()], [0.001, 0.1, 0.4, 3.0][dice.usize(..4)]);
        let id =
            crowd.add_unit(start, radius, [3.0, 1e9][dice.usize(..2)], &Agent::default()).unwrap();
        crowd.set_velocity(id, [1e9, 1e9 * (dice.f32() - 0.5)]).unwrap();
    }
    for delta in [1e-9, 0.016, 1.0, 1e9] {
        crowd.advance(delta).unwrap();
        let is_inside = |[x, y]: [f32; 2]| (0.0..6.0).contains(&x) && (0.0..6.0).contains(&y);
        assert!(crowd.units().all(|unit| is_inside(unit.position)), "after {delta} seconds");
    }
    assert!(crowd.units().any(|unit| unit.position[0] > 5.5));
}

#[test]
fn a_building_moves_a_unit_out_on_its_own_side_of_a_wall() {
    for is_thin in [false, true] {
        let mut map = Map::new(Region::new(0, 0, 20, 12)).unwrap();
        for y in 0..12 {
            match is_thin {
                true => {
                    map.set_edge_blocked(Cell::new(9, y), Cell::new(10, y), true, false).unwrap()
                }
                false => map.set_solid(Cell::new(10, y), true).unwrap(),
            }
        }
        let mut crowd = Crowd::new(&map);
        let id = crowd.add_unit([9.5, 5.5], 0.4, 3.0, &Agent::default()).unwrap();
        crowd.set_targets(&[id], [9.5, 6.5], false).unwrap();
        crowd.advance(1.0).unwrap();
        assert!(crowd.has_arrived(id).unwrap());
        map.fill_solid(Region::new(5, 2, 5, 9), true);
        crowd.set_map(&map);
        crowd.advance(5.0).unwrap();
        let unit = crowd.view(id).unwrap();
        assert!(unit.position[0] < 10.0 && unit.status == UnitStatus::Unreachable, "{unit:?}");
    }
}

#[test]
fn a_large_agent_goes_around_a_gap_that_is_too_narrow() {
    let mut map = Map::new(Region::new(0, 0, 12, 12)).unwrap();
    map.fill_solid(Region::new(6, 0, 1, 10), true);
    map.set_solid(Cell::new(6, 1), false).unwrap();
    let (mut crowd, mut agent) = (Crowd::new(&map), Agent::default());
    agent.set_size(2).unwrap();
    let id = crowd.add_unit([2.0, 1.5], 0.9, 3.0, &agent).unwrap();
    crowd.set_targets(&[id], [10.0, 1.5], false).unwrap();
    for _ in 0..200 {
        crowd.advance(0.05).unwrap();
        let [x, y] = crowd.position(id).unwrap();
        assert!(((x - 6.5).abs() - 0.5).max(0.0).hypot((y - 10.0).max(0.0)) > 0.85, "at {x}, {y}");
    }
    assert!(crowd.has_arrived(id).unwrap());
}

/// Plays some ticks of random orders and edits.
fn play(crowd: &mut Crowd, game: &mut Game, dice: &mut Rng, ticks: u32) {
    for _ in 0..ticks {
        if dice.u8(..6) == 0 {
            game.edit();
            crowd.set_map(&first_floor(game));
        }
        if dice.u8(..4) == 0 || crowd.len() < 26 {
            meddle(crowd, &first_floor(game), &game.agents, dice);
        }
        crowd.advance([0.016, 0.016, 0.1][dice.usize(..3)]).unwrap();
    }
}

#[test]
fn a_restored_crowd_continues_exactly_as_the_saved_one() {
    for seed in 0..40 {
        let ([mut game, mut copy], mut dice) =
            ([(); 2].map(|()| Game::new(seed, 40)), Rng::with_seed(seed));
        let mut crowd = Crowd::new(&first_floor(&game));
        crowd.planning_budget = [2, 20, 2000][dice.usize(..3)];
        // The copy of the game gets the same edits, but its crowd is made anew for each round.
        let mut saved = crowd.to_bytes().unwrap();
        for round in 0..12 {
            let mut restored = Crowd::new(&first_floor(&copy));
            restored.restore(&saved, &[]).unwrap();
            assert!(restored.to_bytes().unwrap() == saved, "seed {seed}, round {round}");
            play(&mut restored, &mut copy, &mut dice.clone(), 13);
            play(&mut crowd, &mut game, &mut dice, 13);
            saved = crowd.to_bytes().unwrap();
            assert!(restored.to_bytes().unwrap() == saved, "seed {seed}, round {round}");
            if round % 3 == 0 {
                crowd.restore(&saved, &[]).unwrap();
            }
        }
    }
}

/// Two armies that march through each other between pillars.
fn armies(count: i32) -> Crowd {
    let mut map = Map::new(Region::new(0, 0, 64, 64)).unwrap();
    (0..64).for_each(|at| map.fill_solid(Region::new(at % 8 * 8 + 3, at / 8 * 8 + 2, 2, 2), true));
    let mut crowd = Crowd::new(&map);
    for index in 0..count {
        let (start, radius) = (
            [index / 60, index % 60].map(|at| at as f32 + 1.5),
            [0.2, 0.3, 0.45][index as usize % 3],
        );
        let id = crowd.add_unit(start, radius, 3.0, &Agent::default()).unwrap();
        crowd.set_targets(&[id], [[60.0, 60.0], [9.0, 2.0]][index as usize % 2], false).unwrap();
    }
    crowd
}

#[test]
fn every_platform_gives_the_same_bits_with_or_without_threads() {
    for uses_threads in [false, true] {
        let mut crowd = armies(2100);
        (crowd.uses_threads, crowd.planning_budget) = (uses_threads, 0);
        (0..40).for_each(|_| crowd.advance(1.0 / 32.0).unwrap());
        let bits = crowd.units().flat_map(|unit| unit.position.map(f32::to_bits));
        let hash =
            bits.fold(0u64, |hash, bits| hash.wrapping_mul(0x100_0000_01b3) ^ u64::from(bits));
        assert_eq!(hash, 4_831_071_408_206_346_503);
    }
}

#[test]
fn damaged_bytes_are_refused_and_altered_states_do_no_harm() {
    let mut crowd = armies(20);
    crowd.advance(0.5).unwrap();
    let (saved, mut dice) = (crowd.to_bytes().unwrap(), Rng::with_seed(1));
    let mut newer = saved.clone();
    newer[4] += 1;
    assert!(matches!(crowd.restore(&newer, &[]), Err(Error::NewerFormat { found: 2, known: 1 })));
    let mut accepted = 0;
    for at in 0..saved.len() {
        let mut bytes = saved.clone();
        bytes[at] ^= dice.u8(1..);
        assert!(crowd.restore(&bytes, &[]).is_err() && crowd.restore(&saved[..at], &[]).is_err());
        // With a checksum that fits, the bytes may be another valid state.
        let (body, checksum) = bytes.split_last_chunk_mut().unwrap();
        *checksum = crc32fast::hash(body).to_le_bytes();
        let mut other = armies(0);
        if at < 900 && other.restore(&bytes, &[]).is_ok() {
            other.advance(0.02).unwrap();
            assert!(
                other
                    .units()
                    .all(|unit| unit.position.iter().all(|part| (0.0..64.0).contains(part))),
                "byte {at}"
            );
            accepted += 1;
        }
    }
    assert!(crowd.to_bytes().unwrap() == saved && accepted > 100);
}

#[test]
fn queries_agree_with_a_look_at_every_unit() {
    let (mut crowd, mut dice) = (Crowd::without_map(), Rng::with_seed(1));
    let point = |dice: &mut Rng| {
        let spread = [30.0, 30.0, 3000.0][dice.usize(..3)];
        [(); 2].map(|()| spread * (dice.f32() - 0.5))
    };
    for round in 0..400 {
        let id = crowd
            .add_unit(
                point(&mut dice),
                [0.01, 0.4, 0.5, 9.0][dice.usize(..4)],
                1.0,
                &Agent::default(),
            )
            .unwrap();
        crowd
            .set_settings(
                id,
                UnitSettings { layers: 1 + id as u32 % 2, ..crowd.settings(id).unwrap() },
            )
            .unwrap();
        match round % 4 {
            0 => crowd.advance(0.02).unwrap(),
            1 => crowd.remove_unit(id - 1).unwrap(),
            _ => {}
        }
        let ([a, b], radius, layers) =
            ([(); 2].map(|()| point(&mut dice)), 40.0 * dice.f32(), dice.u32(1..4));
        let on_layers: Vec<_> =
            crowd.units().filter(|unit| (1 + unit.id as u32 % 2) & layers != 0).collect();
        let gap = |[x, y]: [f32; 2]| ((x - a[0]) * (x - a[0]) + (y - a[1]) * (y - a[1])).sqrt();
        let ids = |keep: &dyn Fn([f32; 2]) -> bool| -> Vec<i32> {
            on_layers.iter().filter(|unit| keep(unit.position)).map(|unit| unit.id as i32).collect()
        };
        assert_eq!(crowd.units_in_radius(a, radius, layers).unwrap(), ids(&|at| gap(at) <= radius));
        let is_between =
            |at: [f32; 2]| (0..2).all(|axis| (at[axis] - a[axis]) * (at[axis] - b[axis]) <= 0.0);
        assert_eq!(crowd.units_in_rect([a, b], layers).unwrap(), ids(&is_between));
        let limit = [radius, f32::INFINITY][dice.usize(..2)];
        let others = on_layers.iter().filter(|unit| unit.id != id && gap(unit.position) <= limit);
        let nearest = others.min_by(|one, other| gap(one.position).total_cmp(&gap(other.position)));
        assert_eq!(
            crowd.nearest_unit(a, limit, layers, id).unwrap(),
            nearest.map(|unit| unit.id as i32)
        );
    }
}
