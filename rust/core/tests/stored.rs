//! The stored format, and edits of all cells at once.

#[path = "released/map.rs"]
mod released;
mod support;

use fast_grid::{Cell, Error, Link, Links, Map, Region};
use support::World;

fn cells(map: &Map) -> Vec<(bool, u32)> {
    let Region { x, y, width, height } = map.region();
    let cells = (0..width * height).map(|index| Cell::new(x + index % width, y + index / width));
    cells.map(|cell| (map.is_solid(cell).unwrap(), map.weight(cell).unwrap().to_bits())).collect()
}

/// Gives altered bytes the checksum that they need to get further.
fn signed(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len() - 4);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

#[test]
fn bytes_arrays_and_resizes_keep_every_cell() {
    for seed in 0..200 {
        let World { map, mut dice, .. } = World::new(seed, 140);
        let loaded = Map::from_bytes(&map.to_bytes().unwrap()).unwrap();
        let mut copied = Map::new(map.region()).unwrap();
        copied.set_diagonal_mode(map.diagonal_mode());
        copied.set_diagonal_cost(map.diagonal_cost()).unwrap();
        copied.set_solids(&map.solids().map(u8::from).collect::<Vec<_>>()).unwrap();
        copied.set_weights(&map.weights().collect::<Vec<_>>()).unwrap();
        let Region { x, y, width, height } = map.region();
        let path = |map: &Map| {
            map.find_path(
                Cell::new(x, y),
                Cell::new(x + width / 2, y + height - 1),
                &Default::default(),
            )
        };
        for copy in [loaded, copied] {
            assert!(cells(&copy) == cells(&map) && path(&copy) == path(&map), "seed {seed}");
        }

        let region =
            Region::new(dice.i32(-90..90), dice.i32(-90..90), dice.i32(0..150), dice.i32(0..150));
        let (mut resized, mut expected) = (map.clone(), Map::new(region).unwrap());
        resized.set_region(region).unwrap();
        for cell in (0..width * height).map(|index| Cell::new(x + index % width, y + index / width))
        {
            if region.contains(cell) {
                expected.set_solid(cell, map.is_solid(cell).unwrap()).unwrap();
                expected.set_weight(cell, map.weight(cell).unwrap()).unwrap();
            }
        }
        assert!(cells(&resized) == cells(&expected), "seed {seed}");
    }
}

#[test]
fn any_cut_or_flipped_bit_is_refused() {
    let bytes = World::new(4, 40).map.to_bytes().unwrap();
    for place in 0..bytes.len() {
        assert!(matches!(Map::from_bytes(&bytes[..place]), Err(Error::Damaged(_))), "{place}");
        let mut altered = bytes.clone();
        altered[place] ^= 1 << (place % 8);
        assert!(Map::from_bytes(&altered).is_err(), "{place}");
    }
}

#[test]
fn altered_bytes_with_a_right_checksum_give_an_error_or_a_working_map() {
    let mut refused = 0;
    for seed in 0..3000 {
        let World { map, mut dice, .. } = World::new(seed % 30, 12);
        let (mut bytes, mut dice) =
            (map.to_bytes().unwrap(), fastrand::Rng::with_seed(dice.u64(..) ^ seed));
        let place = dice.usize(6..bytes.len() - 4);
        bytes[place] = dice.u8(..);
        match Map::from_bytes(&signed(bytes)) {
            Ok(map) => assert!(map.weights().all(|weight| weight >= 0.0), "seed {seed}"),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 500, "{refused}");
}

#[test]
fn a_region_over_the_limit_is_refused() {
    // The width of 16,384 is the bytes 0x80 0x80 0x02, after the origin's two.
    let mut bytes = Map::new(Region::new(0, 0, 16384, 16384)).unwrap().to_bytes().unwrap();
    bytes[10] = 0x7e;
    assert!(matches!(Map::from_bytes(&signed(bytes)), Err(Error::RegionTooLarge(_))));
}

#[test]
fn altered_rules_give_an_error_or_a_map_that_can_be_searched() {
    let mut searched = 0;
    for seed in 0..60 {
        let mut game = support::rules::Game::new(seed, 10);
        let bytes = game.world.floors()[0].to_bytes().unwrap();
        for _ in 0..100 {
            let mut altered = bytes.clone();
            altered[game.dice.usize(4..bytes.len() - 4)] ^= 1 << game.dice.u8(..8);
            let Ok(map) = Map::from_bytes(&signed(altered)) else { continue };
            let path = map.find_path(game.place().cell, game.place().cell, &game.agents[0]);
            assert!(!path.is_stale(&map), "seed {seed}");
            searched += 1;
        }
    }
    assert!(searched > 500, "{searched}");
}

#[test]
fn opacity_is_stored_and_kept_by_a_resize() {
    let mut map = Map::new(Region::new(-3, 0, 70, 4)).unwrap();
    let [wall, window, smoke, floor] = [0, 1, 40, 41].map(|x| Cell::new(x, 2));
    map.fill_solid(Region::new(0, 0, 2, 4), true);
    let before = map.to_bytes().unwrap();
    map.set_opacity(window, Some(false)).unwrap();
    map.fill_opacity(Region::new(39, 2, 2, 9), Some(true)).unwrap();
    let mut resized = map.clone();
    resized.set_region(Region::new(-40, 1, 90, 2)).unwrap();
    for copy in [Map::from_bytes(&map.to_bytes().unwrap()).unwrap(), resized] {
        let opaque = [wall, window, smoke, floor].map(|cell| copy.is_opaque(cell).unwrap());
        assert_eq!(opaque, [true, false, true, false]);
        assert_eq!(copy.opacity(window), Ok(Some(false)));
    }
    map.fill_opacity(map.region(), None).unwrap();
    assert_eq!(map.to_bytes().unwrap(), before);
}

#[test]
fn files_of_the_first_release_open_whole_and_are_written_again_unchanged() {
    let world = released::world().unwrap();
    let files: [&[u8]; 2] =
        [include_bytes!("released/map_1.bin"), include_bytes!("released/map_2.bin")];
    for (bytes, expected) in files.into_iter().zip(world.floors()) {
        let loaded = Map::from_bytes(bytes).unwrap();
        let whole = |map: &Map| {
            let links: Vec<_> = map.links().iter().collect();
            let steps = (map.diagonal_mode(), map.diagonal_cost(), map.wraps());
            (map.region(), map.layout(), steps, links, map.find_layer("Türen"), cells(map))
        };
        assert!(whole(&loaded) == whole(expected));
        for (_, cell) in released::cells() {
            let rules = |map: &Map| {
                let walls = [-1, 1].map(|dy| map.edge_kind(cell, Cell::new(cell.x, cell.y + dy)));
                let marks = (map.is_stop(cell), map.is_crossing(cell), walls);
                (map.terrain(cell), map.layers(cell), marks, map.height(cell), map.opacity(cell))
            };
            assert_eq!(rules(&loaded), rules(expected), "{cell}");
        }
        assert_eq!(loaded.to_bytes().unwrap(), bytes);
    }
    let bytes = include_bytes!("released/links_1.bin");
    let links = Links::from_bytes(bytes).unwrap();
    assert!(links.iter().eq(world.links().iter()));
    assert_eq!(links.to_bytes().unwrap(), bytes);
}

#[test]
fn heights_kinds_and_the_diagonal_cost_are_stored_and_kept_by_a_resize() {
    let mut map = Map::new(Region::new(0, 0, 70, 4)).unwrap();
    let [a, b, c] = [40, 41, 42].map(|x| Cell::new(x, 2));
    map.set_diagonal_cost(1.4).unwrap();
    map.set_height(b, -2.5).unwrap();
    map.set_edge_kind(b, c, 31, true).and(map.set_edge_kind(c, b, 2, true)).unwrap();
    let link = map.add_link(Link::new(c, Cell::new(45, 2), 1.0)).unwrap();
    map.links_mut().set_kind(link, 7).unwrap();
    let (mut resized, mut agent) = (map.clone(), fast_grid::Agent::default());
    resized.set_region(Region::new(7, 1, 90, 2)).unwrap();
    agent.set_max_climb(2.0).unwrap();
    for copy in [Map::from_bytes(&map.to_bytes().unwrap()).unwrap(), resized] {
        assert_eq!((copy.diagonal_cost(), copy.height(b)), (1.4, Ok(-2.5)));
        let kinds = [(a, b), (b, c), (c, b)].map(|(from, to)| copy.edge_kind(from, to).unwrap());
        assert_eq!(kinds, [None, Some(31), Some(2)]);
        assert_eq!(copy.links().get(link).unwrap().kind, 7);
        let reachable = [(a, b), (b, a)].map(|(from, to)| copy.is_reachable(from, to, &agent));
        assert_eq!(reachable, [Ok(true), Ok(false)]);
    }
}
