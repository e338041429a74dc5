//! A search gives one answer however it is cut up, and whichever thread runs it.

mod support;

use std::sync::mpsc;
use std::time::Instant;

use fast_grid::schedule::{Bake, Budget, Rota, SharedSearch};
use fast_grid::{Agent, Cell, Map, Region, Search};
use support::{World, is_near};

#[test]
fn steps_and_deadlines_give_the_same_path_and_count() {
    for seed in 0..300 {
        let mut world = World::new(seed, 90);
        let (start, goals, mut agent) = (world.cell(), [world.cell()], Agent::default());
        agent.allow_partial_path = seed % 2 == 0;
        agent.max_cells = [0, 0, 400][seed as usize % 3];
        if seed % 5 == 0 {
            world.map.bake().unwrap();
        }
        let [mut at_once, mut stepped, mut timed] =
            [(); 3].map(|()| Search::new(&world.map, start, &goals, &agent));
        while !timed.advance_until(Instant::now()) {}
        world.edit();
        at_once.advance(u64::MAX);
        while !stepped.advance(1) {}
        for other in [stepped, timed] {
            assert_eq!(
                (other.path(), other.steps()),
                (at_once.path(), at_once.steps()),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn what_a_search_shows_is_consistent() {
    for seed in 0..300 {
        let mut world = World::new(seed, 50);
        let (start, goal, mut agent) = (world.cell(), world.cell(), Agent::default());
        agent.cell_by_cell = seed % 2 == 0;
        if seed % 3 == 0 {
            world.map.bake().unwrap();
        }
        let mut search = Search::new(&world.map, start, &[goal], &agent);
        search.advance(seed % 7 + 1);
        let (open, closed) = (search.open_cells(), search.closed_cells());
        for (&cell, is_open) in
            open.iter().map(|cell| (cell, true)).chain(closed.iter().map(|cell| (cell, false)))
        {
            let visit = search.visit(cell).unwrap();
            assert_eq!(
                (visit.is_open, visit.parent == cell),
                (is_open, cell == start),
                "seed {seed}"
            );
            assert!(search.visit(visit.parent).unwrap().g <= visit.g, "seed {seed}");
        }
        if agent.cell_by_cell && search.path().is_none() {
            let f = |cell: &Cell| search.visit(*cell).map(|visit| visit.g + visit.h).unwrap();
            assert!(open.is_sorted_by(|a, b| f(a) <= f(b) || is_near(f(a), f(b))), "seed {seed}");
            if !search.advance(1) && open[0] != goal {
                assert_eq!(search.current_cell(), Some(open[0]), "seed {seed}");
            }
        }
    }
}

#[test]
fn workers_give_the_answers_of_the_calling_thread() {
    for seed in 0..40 {
        let (mut world, agent) = (World::new(seed, 80), Agent::default());
        let mut here = world.map.clone();
        here.bake().unwrap();
        let tables = Bake::start(&world.map, |_| {}).unwrap().finish().unwrap();
        world.map.use_tables(tables);
        let trips: Vec<_> = (0..50).map(|_| (world.cell(), world.cell())).collect();
        let expected: Vec<_> =
            trips.iter().map(|&(from, to)| here.find_path(from, to, &agent)).collect();
        let mut batch = Vec::new();
        world.map.find_paths(trips.clone(), &agent, |path| batch.push(path.clone()));
        assert_eq!(batch, expected, "seed {seed}");

        let request =
            SharedSearch::new(Search::whole(&world.map, trips[0].0, &[trips[0].1], &agent));
        let (done, wait) = mpsc::channel();
        request.run_in_background(move || done.send(()).unwrap());
        wait.recv().unwrap();
        request.with(|search| assert_eq!(search.path(), Some(&expected[0]), "seed {seed}"));
    }
}

#[test]
fn a_rota_finishes_some_searches_before_all_have_grown_large() {
    let mut map = Map::new(Region::new(0, 0, 600, 600)).unwrap();
    map.fill_weight(Region::new(590, 590, 10, 10), 1000.0).unwrap();
    let new = |_| {
        SharedSearch::new(Search::new(
            &map,
            Cell::new(0, 0),
            &[Cell::new(599, 599)],
            &Agent::default(),
        ))
    };
    let (searches, mut rota): (Vec<_>, _) = ((0..100).map(new).collect(), Rota::default());
    searches.iter().for_each(|search| rota.add(search.clone(), ()));
    while rota.advance(&mut Budget::Steps(1000)).is_none() {}
    let steps: Vec<_> =
        searches.iter().map(|search| search.with(|search| search.steps())).collect();
    assert!(steps.iter().min().unwrap() * 3 < *steps.iter().max().unwrap(), "{steps:?}");
}

/// Returns a search that floods the whole of a large map.
fn long_search(map: &Map) -> SharedSearch {
    let goal = Cell::new(1999, 1999);
    SharedSearch::new(Search::new(map, Cell::new(0, 0), &[goal], &Agent::default()))
}

fn map_with_expensive_corner() -> Map {
    let mut map = Map::new(Region::new(0, 0, 2000, 2000)).unwrap();
    map.fill_weight(Region::new(1990, 1990, 10, 10), 1000.0).unwrap();
    map
}

fn short_search() -> SharedSearch {
    let map = Map::new(Region::new(0, 0, 16, 16)).unwrap();
    SharedSearch::new(Search::new(&map, Cell::new(0, 0), &[Cell::new(8, 0)], &Agent::default()))
}

#[test]
fn short_work_overtakes_bakes_and_long_searches() {
    let cores = std::thread::available_parallelism().unwrap().get();
    let (small, large) =
        (Map::new(Region::new(0, 0, 16, 16)).unwrap(), map_with_expensive_corner());
    // Each of these bakes keeps its thread until the test drops its sender.
    let stuck_bake = |_| {
        let (sender, receiver) = mpsc::channel::<()>();
        (sender, Bake::start(&small, move |_| _ = receiver.recv()).unwrap())
    };
    let _bakes: Vec<_> = (0..cores).map(stuck_bake).collect();
    let long: Vec<_> = (0..4 * cores).map(|_| long_search(&large)).collect();
    long.iter().for_each(|search| search.run_in_background(|| {}));

    let ((searched, wait_for_search), (baked, wait_for_bake)) = (mpsc::channel(), mpsc::channel());
    short_search().run_in_background(move || searched.send(()).unwrap());
    let _bake = Bake::start(&small, move |_| _ = baked.send(())).unwrap();
    // The limit only keeps a failure from hanging the tests.
    let limit = std::time::Duration::from_secs(300);
    wait_for_search.recv_timeout(limit).and(wait_for_bake.recv_timeout(limit)).unwrap();

    // In order of arrival, all but one long search for each core would have ended by now.
    let ended = long.iter().filter(|search| search.with(|search| search.path().is_some())).count();
    long.iter().for_each(|search| search.with(Search::cancel));
    assert!(ended < 2 * cores, "{ended}");
}

#[test]
fn a_short_search_overtakes_large_ones_in_a_rota() {
    let (map, mut rota) = (map_with_expensive_corner(), Rota::default());
    // Together, these hold more than the memory at which large searches begin to wait.
    for _ in 0..22 {
        let search = long_search(&map);
        while search.with(|search| fast_grid::schedule::Job::bytes_used(search)) < 6 << 20 {
            assert!(!search.with(|search| search.advance(1000)));
        }
        rota.add(search, "long");
    }
    assert_eq!(rota.advance(&mut Budget::Steps(1000)), None);
    rota.add(short_search(), "short");
    let first = std::iter::repeat_with(|| rota.advance(&mut Budget::Steps(100))).flatten().next();
    assert_eq!((first, rota.count()), (Some("short"), 22));
}

#[test]
fn new_searches_do_not_stop_the_largest_one_in_a_rota() {
    let (large, mut rota) = (long_search(&map_with_expensive_corner()), Rota::default());
    while large.with(|search| fast_grid::schedule::Job::bytes_used(search)) < 6 << 20 {
        assert!(!large.with(|search| search.advance(1000)));
    }
    rota.add(large.clone(), "large");
    let mut step_counts = Vec::new();
    for _ in 0..20 {
        rota.add(short_search(), "short");
        // Only a budget of time has a leader at this size. The deadline is never reached.
        let deadline = Instant::now() + std::time::Duration::from_secs(300);
        assert_eq!(rota.advance(&mut Budget::Until(deadline)), Some("short"));
        step_counts.push(large.with(|search| search.steps()));
    }
    assert!(step_counts[19] > step_counts[4], "{step_counts:?}");
}
