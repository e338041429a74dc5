//! A fixed set of questions has the same answers, bit for bit, on every platform.

mod support;

use fast_grid::compat::AStarGrid;
use fast_grid::{Event, Events, Field, FloodKind, Origin, Walls};
use support::rules::Game;

/// Taken on Linux x86-64. It changes when a search comes to prefer another of two equal paths,
/// or a status is renamed.
const DIGEST: u32 = 148_653_335;

#[test]
fn answers_are_the_same_bytes_everywhere() {
    let mut digest = crc32fast::Hasher::new();
    // A float is written with as many digits as tell it from any other.
    let mut note = |answer: &dyn std::fmt::Debug| digest.update(format!("{answer:?}").as_bytes());
    for seed in 0..60 {
        let mut plain = support::World::new(seed, 70);
        let (from, to, mut grid) = (plain.cell(), plain.cell(), AStarGrid::default());
        grid.set_region(plain.map.region()).and(grid.update()).unwrap();
        *grid.map_mut() = plain.map.clone();
        note(&grid.find_path(from, to, true));
        for _ in 0..2 {
            let path = plain.map.find_path(from, to, &Default::default());
            note(&(path.cost(), path.turning_cells(), plain.map.to_bytes()));
            plain.map.bake().unwrap();
        }

        let (mut game, mut events) = (Game::new(seed, 30), Events::default());
        let (agent, from, to) = (game.agents[0].clone(), game.place(), game.place());
        let path = game.world.find_path(from, to, &agent);
        note(&(path.cost(), path.turning_cells(), path.smooth(&game.world)));
        let mut field =
            Field::new(&game.world, FloodKind::Toward, &[(to, 0.0)], f64::INFINITY, &agent)
                .unwrap();
        note(&(field.finish(), field.costs(0), field.direction(from)));
        for value in 0..20 {
            let event = Event::new(game.place(), f64::from(value) / 3.0);
            events.add(&game.world, event).unwrap();
        }
        let mut route =
            events.view(&game.world, &agent).unwrap().route(Origin::Place(from), 30.0).unwrap();
        note(&(route.finish(), route.cost(), route.ids().collect::<Vec<_>>()));

        let (mut walls, mut point) =
            (Walls::default(), || [(); 2].map(|()| game.dice.f32() * 100.0));
        walls
            .set_bounds([0.0, 0.0, 100.0, 100.0])
            .and(walls.set_agent_radius((seed % 3) as f32))
            .unwrap();
        for [x, y] in [(); 12].map(|()| point()) {
            walls.add(&[[x, y], [x + 13.7, y + 3.1], [x + 2.3, y + 9.9]]).unwrap();
        }
        let (from, to) = (point(), point());
        note(&(
            walls.find_path(from, to),
            walls.bake(),
            walls.find_path(from, to),
            walls.to_bytes(),
        ));
    }
    assert_eq!(digest.finalize(), DIGEST);
}
