//! Baked data is really used. Searches give the same costs without it, so these tests count steps.

use fast_grid::{Agent, Cell, DiagonalMode, Map, PathStatus, Region, Search};

const SIDE: i32 = 240;

type Edit = fn(&mut Map, Cell, Cell);

/// Long walls that force a detour, which the straight-line heuristic knows nothing of.
fn winding_map() -> Map {
    let mut map = Map::new(Region::new(0, 0, SIDE, SIDE)).unwrap();
    map.set_diagonal_mode(DiagonalMode::OnlyIfNoObstacles);
    map.fill_solid(Region::new(80, 0, 2, 200), true);
    map.fill_solid(Region::new(160, 40, 2, 200), true);
    map
}

/// Open country with scattered trees.
fn forest() -> Map {
    let (mut map, mut dice) = (winding_map(), fastrand::Rng::with_seed(1));
    for _ in 0..400 {
        map.set_solid(Cell::new(dice.i32(0..SIDE), dice.i32(0..SIDE)), true).unwrap();
    }
    map
}

fn rooms() -> Map {
    let (mut map, mut dice) = (winding_map(), fastrand::Rng::with_seed(2));
    for line in (11..SIDE).step_by(12) {
        map.fill_solid(Region::new(line, 0, 1, SIDE), true);
        map.fill_solid(Region::new(0, line, SIDE, 1), true);
        for room in (0..SIDE).step_by(12) {
            map.set_solid(Cell::new(line, room + dice.i32(0..11)), false).unwrap();
            map.set_solid(Cell::new(room + dice.i32(0..11), line), false).unwrap();
        }
    }
    map
}

fn marsh() -> Map {
    let (mut map, mut dice) = (winding_map(), fastrand::Rng::with_seed(3));
    for _ in 0..300 {
        let patch = Region::new(dice.i32(0..SIDE), dice.i32(0..SIDE), 20, 20);
        map.fill_weight(patch, dice.u8(1..6).into()).unwrap();
    }
    map
}

/// The steps of 40 searches across the map.
fn steps(map: &Map, agent: &Agent) -> u64 {
    let mut dice = fastrand::Rng::with_seed(4);
    let mut search = || {
        let [from, to] = [0..70, 170..SIDE].map(|columns| {
            let cell = Cell::new(dice.i32(columns), dice.i32(0..SIDE));
            let world = fast_grid::World::from(map.clone());
            world.closest_open_place(cell.into(), agent).unwrap().unwrap().cell
        });
        let mut search = Search::whole(map, from, &[to], agent);
        search.advance(u64::MAX);
        assert_eq!(search.path().unwrap().status(), PathStatus::Found);
        search.steps()
    };
    (0..40).map(|_| search()).sum()
}

#[track_caller]
fn check_that_baking_halves_the_steps(mut map: Map, agent: &Agent) {
    let unbaked = steps(&map, agent);
    assert_eq!(map.is_baked_for(agent), Ok(false));
    map.use_tables(map.make_tables_for(agent).unwrap());
    assert_eq!(map.is_baked_for(agent), Ok(true));
    let baked = steps(&map, agent);
    assert!(2 * baked < unbaked, "{baked} steps baked, and {unbaked} unbaked");

    // A new obstacle leaves the baked distances valid as lower bounds.
    map.set_solid(Cell::new(120, 121), true).unwrap();
    let edited = steps(&map, agent);
    assert!(2 * edited < unbaked, "{edited} steps after an edit, and {unbaked} unbaked");
}

#[test]
fn jump_point_search_uses_landmarks() {
    check_that_baking_halves_the_steps(forest(), &Agent::default());
}

#[test]
fn rooms_use_the_subgoal_graph() {
    check_that_baking_halves_the_steps(rooms(), &Agent::default());
}

#[test]
fn block_search_uses_landmarks() {
    check_that_baking_halves_the_steps(marsh(), &Agent::default());
}

#[test]
fn a_large_agent_uses_its_own_baked_data() {
    let mut agent = Agent::default();
    agent.set_size(2).unwrap();
    check_that_baking_halves_the_steps(forest(), &agent);
}

fn open_cell(map: &Map, dice: &mut fastrand::Rng) -> Cell {
    map.closest_open_cell(Cell::new(dice.i32(1..SIDE - 1), dice.i32(1..SIDE - 1))).unwrap()
}

fn add_thin_walls(map: &mut Map, count: usize) {
    let mut dice = fastrand::Rng::with_seed(5);
    for _ in 0..count {
        let cell = Cell::new(dice.i32(1..SIDE - 1), dice.i32(1..SIDE - 1));
        map.set_edge_blocked(cell, Cell::new(cell.x + 1, cell.y), true, false).unwrap();
    }
}

#[test]
fn baking_helps_under_each_rule() {
    let edits: [Edit; 8] = [
        |map, a, b| _ = map.add_link(fast_grid::Link::new(a, b, 50.0)).unwrap(),
        |map, _, _| add_thin_walls(map, 20),
        |map, _, _| add_thin_walls(map, 3000),
        |map, a, b| map.set_stop(a, true).and(map.set_weight(b, 0.0)).unwrap(),
        |map, a, _| map.fill_weight(Region::new(a.x, a.y, 9, 9), 3.0).unwrap(),
        |map, a, _| map.fill_weight(Region::new(a.x, 0, 1, 100), 0.5).unwrap(),
        |map, _, _| map.set_wraps([false, true]).unwrap(),
        |map, _, _| {
            let mut layout = map.layout();
            layout.tiling.shape = fast_grid::TileShape::Hexagon;
            map.set_layout(layout).unwrap();
        },
    ];
    for edit in edits {
        let (mut map, mut dice) = (forest(), fastrand::Rng::with_seed(6));
        let [a, b] = [(); 2].map(|()| open_cell(&map, &mut dice));
        edit(&mut map, a, b);
        check_that_baking_halves_the_steps(map, &Agent::default());
    }
}

#[test]
fn baking_for_an_agent_with_a_turn_cost_helps() {
    let (mut map, mut agent) = (forest(), Agent::default());
    agent.set_turn_cost(1.0).unwrap();
    map.bake().unwrap();
    check_that_baking_halves_the_steps(map, &agent);
}

#[test]
fn baked_data_still_helps_after_cells_are_opened() {
    for mut map in [forest(), rooms()] {
        map.fill_solid(Region::new(30, 30, 3, 3), true);
        let mut baked = map.clone();
        baked.bake().unwrap();
        let [unbaked, baked] = [map, baked].map(|mut map| {
            map.fill_solid(Region::new(30, 31, 3, 1), false);
            map.fill_solid(Region::new(80, 100, 2, 1), false);
            steps(&map, &Agent::default())
        });
        assert!(2 * baked < unbaked, "{baked} steps baked, and {unbaked} unbaked");
    }
}

#[test]
fn a_map_is_not_baked_while_its_searches_cannot_use_the_data() {
    let (a, b) = (Cell::new(5, 5), Cell::new(6, 5));
    let edits: [(Map, Edit); 3] = [
        (marsh(), |map, a, b| _ = map.add_link(fast_grid::Link::new(a, b, 1.0)).unwrap()),
        (forest(), |map, _, _| add_thin_walls(map, 3000)),
        (forest(), |map, _, _| map.set_wraps([true, false]).unwrap()),
    ];
    for (index, (mut map, edit)) in edits.into_iter().enumerate() {
        let mut baked = map.clone();
        baked.bake().unwrap();
        edit(&mut map, a, b);
        edit(&mut baked, a, b);
        assert_eq!(
            steps(&baked, &Agent::default()),
            steps(&map, &Agent::default()),
            "edit {index}"
        );
        assert!(!baked.is_baked(), "edit {index}");
    }
}

#[test]
fn a_few_rules_leave_a_search_as_short_as_on_a_plain_map() {
    let mut map = forest();
    let plain = steps(&map, &Agent::default());
    add_thin_walls(&mut map, 20);
    map.fill_weight(Region::new(100, 100, 6, 6), 3.0).unwrap();
    let ruled = steps(&map, &Agent::default());
    assert!(ruled < 2 * plain, "{ruled} steps with rules, and {plain} without");
}
