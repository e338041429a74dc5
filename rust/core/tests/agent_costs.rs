//! The cell costs of large agents, and the memory that many kinds of agent take.

mod support;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell as Local;

use fast_grid::{Agent, Cell, Field, FloodKind, Map, Place, Region, World};
use support::rules::{Game, clearance, is_about};

thread_local! {
    /// The bytes that this thread has allocated, and those that it has freed.
    static BYTES: Local<[usize; 2]> = const { Local::new([0; 2]) };
}

struct Counting;

// SAFETY: it hands every request to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        BYTES.set([BYTES.get()[0] + layout.size(), BYTES.get()[1]]);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        BYTES.set([BYTES.get()[0], BYTES.get()[1] + layout.size()]);
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// The bytes that some work allocates and frees.
fn bytes_of(work: impl FnOnce()) -> [usize; 2] {
    BYTES.set([0; 2]);
    work();
    BYTES.get()
}

#[test]
fn large_agents_keep_their_distance_on_every_tiling() {
    let mut clearances = std::collections::BTreeSet::new();
    for seed in 0..90 {
        let mut game = Game::new(seed, 8);
        let (model, dice) = (game.world.floor(0).unwrap(), &mut game.dice);
        let mut map = Map::new(Region::new(dice.i32(-9..9), dice.i32(-9..9), 90, 110)).unwrap();
        map.set_layout(model.layout()).and(map.set_wraps(model.wraps())).unwrap();
        let mut agent = Agent::default();
        agent.set_size([1, 2, 5, 11, 32][dice.usize(..5)]).unwrap();
        agent.set_wall_distance(dice.u8(6..=32)).and(agent.set_wall_cost(3.0)).unwrap();
        let mut cell = || Cell::new(dice.i32(10..80), dice.i32(10..80));
        for wall in [cell(), cell(), cell()] {
            match seed % 3 {
                0 => map.set_solid(wall, true).unwrap(),
                // This is refused if the cells are not neighbours.
                _ => {
                    _ = map.set_edge_blocked(
                        wall,
                        Cell::new(wall.x + cell().x % 3 - 1, wall.y + cell().y % 2),
                        true,
                        false,
                    )
                }
            }
        }
        let (world, distance) = (World::from(map.clone()), f64::from(agent.wall_distance()));
        for cell in [cell(), cell(), cell()] {
            let expected = clearance(&map, &agent, cell);
            assert_eq!(world.clearance(cell.into(), &agent), Ok(expected), "seed {seed}");
            let weight = |gap| 1.0 + 3.0 * (distance - f64::from(gap)).max(0.0) / distance;
            let found = world.cell_cost(cell.into(), &agent).unwrap();
            assert!(is_about(found.into(), expected.map_or(f64::INFINITY, weight)), "seed {seed}");
            clearances.insert(expected);
        }
    }
    assert!(clearances.len() > 28, "{clearances:?}");
}

fn muddy_world(side: i32) -> World {
    let mut map = Map::new(Region::new(0, 0, side, side)).unwrap();
    map.fill_terrain(map.region(), 1).unwrap();
    map.into()
}

fn kind(mud_cost: u16) -> Agent {
    let mut agent = Agent::default();
    agent.set_terrain_cost(1, mud_cost.into()).unwrap();
    agent
}

/// Reads one cell of each tile in a square.
fn read_tiles(world: &World, agent: &Agent, across: i32) {
    for tile in 0..across * across {
        let place = Place::new(tile % across * 32, tile / across * 32, 0);
        assert_eq!(world.cell_cost(place, agent), Ok(agent.terrain_cost(1)));
    }
}

#[test]
fn many_kinds_that_use_little_memory_are_all_kept() {
    let (world, kinds) = (muddy_world(4096), Vec::from_iter((2..202).map(kind)));
    let round = || bytes_of(|| kinds.iter().for_each(|agent| read_tiles(&world, agent, 2)))[0];
    assert!(round() > 200 * 4 * 4096);
    assert_eq!(round(), 0);
}

#[test]
fn kinds_that_use_much_memory_are_freed() {
    let world = muddy_world(512);
    let [taken, freed] = bytes_of(|| (2..42).for_each(|cost| read_tiles(&world, &kind(cost), 16)));
    assert!(taken > 64 << 20 && taken - freed < 24 << 20, "{taken} and {freed}");

    // Each of these kinds has steps of its own.
    let mut agent = Agent::default();
    let [taken, freed] = bytes_of(|| {
        for layers in 1..100 {
            agent.set_stopping_layers(layers);
            read_tiles(&world, &agent, 16);
        }
    });
    assert!(taken - freed < 132 << 20, "{taken} and {freed}");
    assert_eq!(bytes_of(|| read_tiles(&world, &agent, 16))[0], 0);
}

#[test]
fn an_old_field_leaves_the_current_costs_alone() {
    let (old, agent, seed) = (muddy_world(1024), kind(3), Place::new(5, 5, 0));
    let _field = Field::new(&old, FloodKind::Toward, &[(seed, 0.0)], 9.0, &agent).unwrap();
    let mut current = old.clone();
    current.floor_mut(0).unwrap().fill_terrain(Region::new(0, 512, 1024, 512), 2).unwrap();
    read_tiles(&current, &agent, 4);
    read_tiles(&old, &agent, 1);
    assert_eq!(bytes_of(|| read_tiles(&current, &agent, 4))[0], 0);
}
