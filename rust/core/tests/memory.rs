//! What happens under a cap on memory. A cap also shows, without a clock, that no flood took place.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell as Local;

use fast_grid::compat::AStarGrid;
use fast_grid::{Cell, Error, Region};

thread_local! {
    /// Bytes that this thread may still take.
    static ALLOWANCE: Local<usize> = const { Local::new(usize::MAX / 2) };
}

struct Capped;

// SAFETY: it hands every request that it does not refuse to the system's allocator.
unsafe impl GlobalAlloc for Capped {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // As with a real heap, small requests are met from memory that the process already has.
        if layout.size() > ALLOWANCE.get() && layout.size() > 4096 {
            return std::ptr::null_mut();
        }
        ALLOWANCE.set(ALLOWANCE.get().saturating_sub(layout.size()));
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        ALLOWANCE.set(ALLOWANCE.get() + layout.size());
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Capped = Capped;

fn within_megabytes<T>(megabytes: usize, work: impl FnOnce() -> T) -> T {
    ALLOWANCE.set(megabytes << 20);
    let result = work();
    ALLOWANCE.set(usize::MAX / 2);
    result
}

fn square(side: i32) -> AStarGrid {
    let mut grid = AStarGrid::default();
    grid.set_region(Region::new(0, 0, side, side)).unwrap();
    grid.update().unwrap();
    grid
}

#[test]
fn an_update_without_memory_leaves_the_grid_dirty_and_usable() {
    let mut grid = square(4);
    grid.set_region(Region::new(0, 0, 16384, 16384)).unwrap();
    assert_eq!(within_megabytes(40, || grid.update()), Err(Error::OutOfMemory));
    assert!(grid.is_dirty());
    grid.set_region(Region::new(0, 0, 8, 8)).unwrap();
    grid.update().unwrap();
    assert_eq!(grid.find_path(Cell::new(0, 0), Cell::new(7, 7), false).unwrap().len(), 8);
}

#[test]
fn weights_without_memory_change_nothing() {
    let mut grid = square(16384);
    let (cells, column) = (grid.cells_mut().unwrap(), Region::new(0, 0, 1, 16384));
    cells.set_weight(Cell::new(99, 0), 3.0).unwrap();
    assert_eq!(within_megabytes(1, || cells.fill_weight(column, 2.0)), Err(Error::OutOfMemory));
    assert_eq!(cells.weight(Cell::new(0, 0)), Ok(1.0));
}

#[test]
fn a_search_without_memory_is_an_error() {
    let mut grid = square(4096);
    grid.cells_mut().unwrap().fill_solid(Region::new(4000, 1, 1, 4095), true);
    let search = || grid.find_path(Cell::new(3990, 4095), Cell::new(4010, 4095), false);
    assert_eq!(within_megabytes(4, search), Err(Error::OutOfMemory));
}

#[test]
fn hopeless_queries_do_not_flood() {
    within_megabytes(12, || {
        let mut grid = square(4096);
        let (start, wall, goal) = (Cell::new(512, 512), Cell::new(514, 512), Cell::new(515, 512));
        grid.cells_mut().unwrap().fill_solid(Region::new(514, 511, 3, 3), true);
        grid.cells_mut().unwrap().set_solid(goal, false).unwrap();
        for jumping in [false, true] {
            grid.jumping = jumping;
            assert_eq!(grid.find_path(start, goal, false), Ok(vec![]));
            assert_eq!(grid.find_path(start, wall, true), Ok(vec![start, Cell::new(513, 512)]));
        }
    });
}

#[test]
fn a_partial_path_on_the_largest_grid_does_not_flood() {
    let (mut grid, [start, end, wall]) =
        (square(16384), [0, 4, 5].map(|x| Cell::new(8000 + x, 8000)));
    grid.cells_mut().unwrap().fill_solid(Region::new(wall.x, 7999, 3, 3), true);
    let path = within_megabytes(64, || grid.find_path(start, wall, true));
    assert_eq!(path.map(|path| path[path.len() - 1]), Ok(end));
}

#[test]
fn a_short_trip_under_rules_pays_only_for_the_ground_near_it() {
    let mut map = square(16384).map().clone();
    let [from, mouth, exit, to] =
        [(9, 9), (12, 9), (9000, 9000), (9003, 9000)].map(|(x, y)| Cell::new(x, y));
    map.add_link(fast_grid::Link::new(mouth, exit, 1.0)).unwrap();
    let mut agent = fast_grid::Agent::default();
    agent.set_size(2).unwrap();
    assert_eq!(within_megabytes(4, || map.find_path(from, to, &agent).cost()), 7.0);
}

#[test]
fn a_short_trip_does_not_look_at_distant_links() {
    let (mut map, agent) = (square(1024).map().clone(), fast_grid::Agent::default());
    for index in 0..50_000 {
        let from = Cell::new(500 + index % 500, index / 500);
        map.add_link(fast_grid::Link::new(from, Cell::new(from.x, 900), 1.0)).unwrap();
    }
    // The first search sorts the links. Listing their ends again would take megabytes.
    let cost = |y| map.find_path(Cell::new(9, y), Cell::new(13, y), &agent).cost();
    assert_eq!([cost(9), within_megabytes(1, || cost(50))], [4.0; 2]);
}

/// Each would take far more than the cap if it were begun before it was refused.
#[test]
fn every_limit_is_refused_within_a_small_cap() {
    use fast_grid::{Agent, Event, Events, Legend, Link, Links, Map, Shading, Walls, World};
    let (mut map, origin) = (Map::new(Region::new(0, 0, 4, 4)).unwrap(), Cell::new(0, 0));
    let (mut largest, mut linked, mut events, world) =
        (square(16384).map().clone(), map.clone(), Events::default(), World::from(map.clone()));
    (0..Links::MAX_COUNT)
        .for_each(|_| _ = linked.add_link(Link::new(origin, Cell::new(1, 1), 1.0)).unwrap());
    (0..Events::MAX_COUNT).for_each(|_| _ = events.add(&world, Event::new(origin, 1.0)).unwrap());
    let zigzag: Vec<_> = (0..=Walls::MAX_POLYGON).map(|at| [at as f32, (at % 2) as f32]).collect();
    let (mut walls, square) =
        (Walls::default(), Walls::rect_polygon([0.0, 0.0, 1.0, 1.0]).unwrap());
    (0..Walls::MAX_CORNERS / 4).for_each(|_| _ = walls.add(&square).unwrap());
    let (long_row, huge_file) = (".".repeat((1 << 20) + 1), "height 1\nwidth 99999999999\nmap\n.");
    let outcomes = within_megabytes(1, || {
        [
            ("16384 by 16384", map.set_region(Region::new(0, 0, 16385, 16384))),
            ("a side", map.set_region(Region::new(0, 0, 1, (1 << 20) + 1))),
            ("baking", largest.bake()),
            ("256", map.set_layer_name(1, &long_row)),
            ("65536", linked.add_link(Link::new(origin, Cell::new(1, 1), 1.0)).map(drop)),
            ("256", World::new(std::iter::repeat_n(map.clone(), 257), Links::default()).map(drop)),
            ("32", Agent::default().set_size(33)),
            ("32", Agent::default().set_wall_distance(33)),
            ("1048576", events.add(&world, Event::new(origin, 1.0)).map(drop)),
            ("16384", Walls::default().add(&zigzag).map(drop)),
            ("262144", walls.add(&square).map(drop)),
            ("1e9", walls.set_bounds([0.0, 0.0, 2e9, 1.0])),
            ("limit", Map::from_picture(20_000, 20_000, Shading::default(), |_| ()).map(drop)),
            ("limit", Map::from_text(&long_row, &Legend::new()).map(drop)),
            ("line 4", Map::from_moving_ai(huge_file).map(drop)),
        ]
    });
    for (word, outcome) in outcomes {
        assert!(
            outcome.as_ref().is_err_and(|error| error.to_string().contains(word)),
            "{word}: {outcome:?}"
        );
    }
}
