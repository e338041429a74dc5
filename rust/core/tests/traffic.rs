//! Traffic, judged by a checker that knows only the rules, and by a search over all joint moves.

mod support;

use std::collections::{HashMap, HashSet};
use std::time::Instant;

use fast_grid::traffic::{Traffic, UnitStatus, UnitView};
use fast_grid::{Agent, Cell, DiagonalMode, Link, Map, PathStatus, Region};
use fastrand::Rng;
use support::rules::{Game, Graph, is_hex};

/// A traffic whose every step is checked.
struct Checked {
    map: Map,
    traffic: Traffic,
    agents: Vec<Agent>,
    kinds: HashMap<i64, usize>,
    /// The moves of each agent, for one state of the map. Clear them after an edit.
    graphs: Vec<Graph>,
    context: String,
}

impl Checked {
    fn new(map: Map, agents: Vec<Agent>, context: String) -> Self {
        let (traffic, kinds, graphs) = Default::default();
        Self { map, traffic, agents, kinds, graphs, context }
    }

    fn with_trips(
        map: Map,
        trips: impl IntoIterator<Item = (Cell, Cell)>,
        context: String,
    ) -> Self {
        let mut checked = Self::new(map, vec![Agent::default()], context);
        for (from, to) in trips {
            let id = checked.add(from, 0).unwrap();
            checked.send(id, to);
        }
        checked
    }

    fn add(&mut self, cell: Cell, kind: usize) -> Option<i64> {
        let id = self.traffic.add_unit(&self.map, cell, &self.agents[kind]).ok()?;
        self.kinds.insert(id, kind);
        Some(id)
    }

    fn send(&mut self, id: i64, goal: Cell) {
        self.traffic.set_goals(&self.map, &[(id, goal)]).unwrap();
    }

    fn units(&self) -> Vec<UnitView> {
        self.traffic.units().collect()
    }

    fn count(&self, status: UnitStatus) -> usize {
        self.traffic.units().filter(|unit| unit.status == status).count()
    }

    fn step(&mut self) -> usize {
        if self.graphs.is_empty() {
            let Region { x, y, .. } = self.map.region();
            let graph = |agent| Graph::new(&self.map.clone().into(), agent, Cell::new(x, y).into());
            self.graphs = self.agents.iter().map(graph).collect();
        }
        let before = self.units();
        let report = self.traffic.step(&self.map).unwrap();
        let context = format!("{}, step {}", self.context, self.traffic.step_count());
        let (mut cells, mut moves, mut middles) = (HashSet::new(), HashSet::new(), HashSet::new());
        for (old, new) in before.iter().zip(self.units()) {
            let (from, to) = (old.cell, new.cell);
            assert_eq!((new.id, new.previous_cell), (old.id, from), "{context}");
            assert!(cells.insert(to), "{context}: two units share {to}");
            assert_eq!(self.traffic.unit_at(to), Some(new.id), "{context}");
            if from == to {
                continue;
            }
            assert!(!old.is_pinned && old.pause == 0, "{context}: a fixed unit left {from}");
            assert!(!moves.contains(&(to, from)), "{context}: {from} and {to} swap");
            moves.insert((from, to));
            let nodes = &self.graphs[self.kinds[&new.id]].nodes;
            let is_move = |arc: &support::rules::Arc| arc.to.cell == to && arc.cost.is_finite();
            assert!(nodes[&from.into()].arcs.iter().any(is_move), "{context}: {from} to {to}");
            let may_end_early = self.agents[self.kinds[&new.id]].stop_beside_solid_goal
                || new.status == UnitStatus::Unreachable;
            let may_stop = to == new.goal || may_end_early;
            assert!(may_stop || !nodes[&to.into()].is_stop, "{context}: entered the stop {to}");
            // Two diagonal steps cross if their middles are the same point.
            let [start, end] = [from, to].map(|cell| self.map.layout().centre_of(cell));
            let size = self.map.layout().cell_size;
            if !is_hex(&self.map) && (0..2).all(|at| (start[at] - end[at]).abs() <= size[at]) {
                let middle = [0, 1].map(|at| (start[at] + end[at]).to_bits());
                assert!(middles.insert(middle), "{context}: {from} to {to} crosses another step");
            }
        }
        assert_eq!(report.moved, moves.len(), "{context}");
        report.moved
    }

    /// Steps until the traffic is settled. Returns the sum of the times of the last arrivals.
    fn settle(&mut self, most_steps: usize) -> usize {
        let mut times = vec![0; self.traffic.count()];
        for time in 1.. {
            if self.traffic.is_settled(&self.map) {
                break;
            }
            let busy = || self.traffic.units().find(|unit| unit.status == UnitStatus::Moving);
            assert!(time <= most_steps, "{}: not settled: {:?}", self.context, busy());
            self.step();
            for (unit, last) in self.traffic.units().zip(&mut times) {
                if unit.previous_cell != unit.goal {
                    *last = time;
                }
            }
        }
        (0..20).for_each(|_| assert_eq!(self.step(), 0, "{}: moved when settled", self.context));
        times.iter().sum()
    }

    fn assert_all_arrive(&mut self, most_steps: usize) -> usize {
        let cost = self.settle(most_steps);
        let late = self.traffic.units().find(|unit| unit.cell != unit.goal);
        assert_eq!(late, None, "{}", self.context);
        cost
    }
}

fn map_of(
    width: i32,
    height: i32,
    mode: DiagonalMode,
    mut is_open: impl FnMut(i32, i32) -> bool,
) -> Map {
    let mut map = Map::new(Region::new(0, 0, width, height)).unwrap();
    map.set_diagonal_mode(mode);
    for index in 0..width * height {
        let (x, y) = (index % width, index / width);
        map.set_solid(Cell::new(x, y), !is_open(x, y)).unwrap();
    }
    map
}

fn drawn(rows: &[&str]) -> Map {
    let is_open = |x, y| rows[y as usize].as_bytes()[x as usize] == b'.';
    map_of(rows[0].len() as i32, rows.len() as i32, DiagonalMode::Never, is_open)
}

/// Different open cells that pass a test, in random order.
fn pick(map: &Map, dice: &mut Rng, count: usize, keeps: impl Fn(Cell) -> bool) -> Vec<Cell> {
    let Region { width, height, .. } = map.region();
    let cells = (0..width * height).map(|index| Cell::new(index % width, index / width));
    let mut cells: Vec<_> = cells.filter(|&at| !map.is_solid(at).unwrap() && keeps(at)).collect();
    dice.shuffle(&mut cells);
    cells.truncate(count);
    cells
}

fn random_trips(map: &Map, seed: u64, count: usize) -> Vec<(Cell, Cell)> {
    let mut dice = Rng::with_seed(seed);
    let [starts, goals] = [(); 2].map(|()| pick(map, &mut dice, count, |_| true));
    starts.into_iter().zip(goals).collect()
}

fn cell(x: i32, y: i32) -> Cell {
    Cell::new(x, y)
}

/// The first floor of a random game, with its agents of one cell.
fn random_game(seed: u64) -> (Game, Checked) {
    let mut game = Game::new(seed, 20);
    let mut agents = vec![Agent::default()];
    agents.extend(game.agents.iter().filter(|agent| agent.size() == 1).cloned());
    agents.iter_mut().for_each(|agent| agent.set_turn_cost(0.0).unwrap());
    game.dice = Rng::with_seed(seed);
    let checked = Checked::new(game.world.floors()[0].clone(), agents, format!("seed {seed}"));
    (game, checked)
}

fn random_cell(map: &Map, dice: &mut Rng) -> Cell {
    let Region { x, y, width, height } = map.region();
    Cell::new(x + dice.i32(0..width), y + dice.i32(0..height))
}

#[test]
fn units_keep_every_rule_under_edits_and_orders_and_then_settle() {
    let (mut moves, mut arrived, mut stuck) = (0, 0, 0);
    // In the last three games, the units push each other in cycles.
    for seed in (0..40).chain([40, 59, 312]) {
        let (mut game, mut checked) = random_game(seed);
        let Region { width, height, .. } = checked.map.region();
        let mut dice = Rng::with_seed(seed);
        for turn in 0..40 {
            for _ in 0..if turn == 0 { width * height / 5 } else { dice.i32(0..3) } {
                let [at, goal] = [(); 2].map(|()| random_cell(&checked.map, &mut dice));
                if let Some(id) = checked.add(at, dice.usize(..checked.agents.len())) {
                    checked.send(id, goal);
                }
            }
            if let Some(unit) = dice.choice(checked.units()) {
                let (traffic, at) = (&mut checked.traffic, random_cell(&checked.map, &mut dice));
                match dice.u8(..8) {
                    0 => traffic.remove_unit(unit.id).unwrap(),
                    1 => traffic.set_pinned(unit.id, !unit.is_pinned).unwrap(),
                    2 => traffic.clear_goal(unit.id).unwrap(),
                    3 => _ = traffic.set_cell(&checked.map, unit.id, at),
                    4 | 5 => traffic.pause(unit.id, dice.u64(..12)).unwrap(),
                    _ => checked.send(unit.id, at),
                }
            }
            if dice.u8(..6) == 0 {
                (0..4).for_each(|_| game.edit());
                checked.map = game.world.floors()[0].clone();
                checked.graphs.clear();
            }
            moves += checked.step();
        }
        checked.settle(20_000);
        let mut with_pins = checked.map.clone();
        for unit in checked.units().iter().filter(|unit| unit.is_pinned) {
            with_pins.set_weight(unit.cell, f32::INFINITY).unwrap();
        }
        for unit in checked.units().iter().filter(|unit| !unit.is_pinned && unit.cell != unit.goal)
        {
            let mut agent = checked.agents[checked.kinds[&unit.id]].clone();
            agent.leave_solid_start = true;
            let status = with_pins.find_path(unit.cell, unit.goal, &agent).status();
            // A unit that keeps a gap from walls searches with the layers under it removed.
            let is_same = (status != PathStatus::Found) == (unit.status == UnitStatus::Unreachable);
            assert!(is_same || agent.wall_distance() > 0, "seed {seed}: {unit:?}, {status:?}");
        }
        arrived += checked.count(UnitStatus::Arrived);
        stuck += checked.count(UnitStatus::Stuck);
    }
    assert!(moves > 6000 && arrived > 10 * stuck, "{moves} moves, {arrived} and {stuck} units");
}

#[test]
fn a_unit_on_its_own_takes_a_cheapest_path() {
    let mut trips = 0;
    for seed in 0..300 {
        let (mut game, mut checked) = random_game(seed);
        let [from, to] = [(); 2].map(|()| random_cell(&checked.map, &mut game.dice));
        let kind = checked.agents.len() - 1;
        let path = checked.map.find_path(from, to, &checked.agents[kind]);
        let Some(id) = checked.add(from, kind).filter(|_| path.status() == PathStatus::Found)
        else {
            continue;
        };
        checked.send(id, to);
        let mut cost = 0.0;
        while !checked.traffic.is_settled(&checked.map) && checked.step() == 1 {
            let unit = checked.units()[0];
            let arcs = checked.graphs[kind].nodes[&unit.previous_cell.into()].arcs.iter();
            let costs = arcs.filter(|arc| arc.to.cell == unit.cell).map(|arc| arc.cost);
            cost += costs.fold(f64::INFINITY, f64::min);
        }
        assert_eq!(checked.units()[0].status, UnitStatus::Arrived, "seed {seed}");
        assert!((cost - path.cost()).abs() < 0.03, "seed {seed}: {cost}, not {}", path.cost());
        trips += 1;
    }
    assert!(trips > 100, "{trips}");
}

/// Whether any sequence of joint moves with four neighbours takes the units to their goals.
fn is_solvable(map: &Map, trips: &[(Cell, Cell)]) -> bool {
    let (start, goal): (Vec<_>, Vec<_>) = trips.iter().copied().unzip();
    let (mut seen, mut open) = (HashSet::from([start.clone()]), vec![start]);
    while let Some(cells) = open.pop() {
        let mut joint_moves = vec![Vec::new()];
        for &from in &cells {
            let steps = [(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1)];
            let ends = steps.map(|(x, y)| cell(from.x + x, from.y + y));
            let extend = |taken: &Vec<Cell>| {
                let collides = |to: Cell| {
                    (taken.iter().zip(&cells))
                        .any(|(&other, &was)| other == to || (other == from && was == to))
                };
                let free =
                    ends.iter().filter(|&&to| map.is_solid(to) == Ok(false) && !collides(to));
                free.map(|&to| [&taken[..], &[to]].concat()).collect::<Vec<_>>()
            };
            joint_moves = joint_moves.iter().flat_map(extend).collect();
        }
        open.extend(joint_moves.into_iter().filter(|next| seen.insert(next.clone())));
    }
    seen.contains(&goal)
}

#[test]
fn small_puzzles_are_solved_exactly_if_they_have_a_solution() {
    let mut outcomes = [0; 2];
    for seed in 0..600 {
        let mut dice = Rng::with_seed(seed);
        let map = map_of(4, 3, DiagonalMode::Never, |_, _| dice.u8(..5) < 3);
        let trips = random_trips(&map, seed, dice.usize(3..5));
        let is_connected =
            |&(from, to): &(Cell, Cell)| map.is_reachable(from, to, &Agent::default());
        if trips.iter().any(|trip| is_connected(trip) != Ok(true)) {
            continue;
        }
        let is_solvable = is_solvable(&map, &trips);
        let mut checked = Checked::with_trips(map, trips.clone(), format!("seed {seed}"));
        checked.settle(3000);
        let (arrived, stuck) =
            (checked.count(UnitStatus::Arrived), checked.count(UnitStatus::Stuck));
        assert_eq!((arrived + stuck, stuck == 0), (trips.len(), is_solvable), "seed {seed}");
        outcomes[usize::from(is_solvable)] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 20), "{outcomes:?}");
}

#[test]
fn a_hundred_units_each_way_pass_a_corridor_of_one_cell() {
    for (seed, mode) in (0..).zip(support::MODES) {
        let map = map_of(60, 20, mode, |x, y| !(20..40).contains(&x) || y == 10);
        let mut dice = Rng::with_seed(seed);
        let mut side =
            |is_left| pick(&map, &mut dice, 100, |at| if is_left { at.x < 20 } else { at.x >= 40 });
        let [starts, goals] = [true, false].map(|is_left| [side(is_left), side(!is_left)].concat());
        let trips = starts.into_iter().zip(goals);
        Checked::with_trips(map, trips, format!("{mode:?}")).assert_all_arrive(2000);
    }
}

#[test]
fn three_hundred_units_arrive_in_a_warehouse_of_narrow_aisles() {
    for seed in 0..2 {
        let map = map_of(67, 31, DiagonalMode::Never, |x, y| y % 3 == 0 || x % 11 == 0);
        let trips = random_trips(&map, seed, 300);
        Checked::with_trips(map, trips, format!("seed {seed}")).assert_all_arrive(4000);
    }
}

#[test]
fn routes_spread_over_parallel_aisles() {
    let is_open = |x, y| !(25..134).contains(&x) || y % 3 == 0 || x % 11 == 2;
    let map = map_of(159, 61, DiagonalMode::Never, is_open);
    let trips = random_trips(&map, 1, 300);
    assert_loses_little_time(map, trips);
}

#[test]
fn units_of_different_speeds_all_arrive() {
    for seed in 0..4 {
        let map = map_of(45, 16, DiagonalMode::Never, |x, y| y % 3 == 0 || x % 11 == 0);
        let trips = random_trips(&map, seed, 50);
        let mut checked = Checked::with_trips(map, trips, format!("seed {seed}"));
        while !checked.traffic.is_settled(&checked.map) {
            assert!(checked.traffic.step_count() < 3000, "seed {seed}");
            checked.step();
            for unit in checked.units().iter().filter(|unit| unit.cell != unit.previous_cell) {
                checked.traffic.pause(unit.id, unit.id as u64 % 3).unwrap();
            }
        }
        checked.assert_all_arrive(0);
    }
}

#[test]
fn units_wait_behind_a_pause_or_go_around_it() {
    let run = |rows: &[&str]| {
        let mut checked = Checked::with_trips(drawn(rows), [(cell(0, 0), cell(6, 0))], "".into());
        let worker = checked.add(cell(3, 0), 0).unwrap();
        checked.traffic.pause(worker, 500).unwrap();
        while checked.units()[0].status != UnitStatus::Arrived {
            assert_eq!(checked.units()[0].status, UnitStatus::Moving);
            assert!(checked.traffic.step_count() < 600);
            checked.step();
        }
        checked.traffic.step_count()
    };
    assert_eq!(run(&[".......", "......."]), 8);
    assert!(run(&[".......", "####.##"]) > 500);
}

fn assert_loses_little_time(map: Map, trips: Vec<(Cell, Cell)>) {
    let context = format!("{:?}", map.diagonal_mode());
    let steps =
        |&(from, to): &(Cell, Cell)| map.find_path(from, to, &Agent::default()).cells().len() - 1;
    let shortest: usize = trips.iter().map(steps).sum();
    let cost = Checked::with_trips(map, trips, context.clone()).assert_all_arrive(1000);
    assert!(cost * 10 <= shortest * 14, "{context}: {cost} for {shortest}");
}

/// Rooms of 24 cells a side, with openings of 8 cells between them.
fn rooms(side: i32, mode: DiagonalMode) -> Map {
    let is_wall = |across: i32, along: i32| across % 24 == 23 && !(8..16).contains(&(along % 24));
    map_of(side, side, mode, |x, y| !is_wall(x, y) && !is_wall(y, x))
}

#[test]
fn a_thousand_units_lose_little_time_to_each_other() {
    for mode in [DiagonalMode::Never, DiagonalMode::OnlyIfNoObstacles] {
        let map = rooms(167, mode);
        let trips = random_trips(&map, 1, 1000);
        assert_loses_little_time(map, trips);
    }
}

#[test]
fn ten_thousand_goals_take_little_memory() {
    let (map, mut traffic) = (rooms(167, DiagonalMode::Never), Traffic::default());
    for (from, to) in random_trips(&map, 1, 10_000) {
        let id = traffic.add_unit(&map, from, &Agent::default()).unwrap();
        traffic.set_goals(&map, &[(id, to)]).unwrap();
    }
    for _ in 0..30 {
        assert!(traffic.step(&map).unwrap().moved > 1000);
    }
    assert!(traffic.bytes() < 40 << 20, "{}", traffic.bytes());
}

#[test]
fn a_push_can_run_through_thousands_of_units() {
    let (map, mut traffic) =
        (map_of(20_000, 1, DiagonalMode::Never, |_, _| true), Traffic::default());
    (0..19_999).for_each(|x| _ = traffic.add_unit(&map, cell(x, 0), &Agent::default()).unwrap());
    traffic.set_goals(&map, &[(1, cell(1, 0))]).unwrap();
    assert_eq!(traffic.step(&map).unwrap().moved, 19_999);
}

#[test]
fn a_unit_at_rest_steps_aside_and_returns() {
    let map = drawn(&["###.###", "......."]);
    let mut checked = Checked::with_trips(map, [(cell(0, 1), cell(6, 1))], "niche".into());
    let idle = checked.add(cell(2, 1), 0).unwrap();
    checked.assert_all_arrive(20);
    assert_eq!(checked.traffic.unit(idle).unwrap().cell, cell(2, 1));

    // It gives its cell up only to a unit that is sent there.
    checked.send(1, cell(2, 1));
    checked.assert_all_arrive(40);
    assert_eq!(checked.traffic.unit_at(cell(2, 1)), Some(1));
}

#[test]
fn no_unit_is_pushed_where_it_could_not_come_back_from() {
    let mut map = drawn(&["...#."]);
    let mut ledge = Link::new(cell(1, 0), cell(4, 0), 1.0);
    ledge.is_one_way = true;
    map.add_link(ledge).unwrap();
    let trips = [(cell(0, 0), cell(2, 0)), (cell(1, 0), cell(1, 0))];
    let mut checked = Checked::with_trips(map, trips, "ledge".into());
    checked.settle(200);
    assert_eq!((checked.traffic.unit_at(cell(4, 0)), checked.count(UnitStatus::Stuck)), (None, 1));
}

#[test]
fn units_with_one_goal_queue_for_it_and_all_get_their_turn() {
    for mode in [DiagonalMode::Never, DiagonalMode::Always] {
        let (map, goal) = (rooms(47, mode), cell(0, 0));
        let trips = random_trips(&map, 1, 200).into_iter().map(|(from, _)| (from, goal));
        let mut checked = Checked::with_trips(map, trips, format!("{mode:?}"));
        checked.settle(400);
        assert_eq!(
            [UnitStatus::Arrived, UnitStatus::Waiting].map(|own| checked.count(own)),
            [1, 199]
        );
        for _ in 0..400 {
            if let Some(id) = checked.traffic.unit_at(goal) {
                checked.traffic.remove_unit(id).unwrap();
            }
            checked.step();
        }
        assert_eq!(checked.traffic.count(), 0);
    }
}

#[test]
fn routes_follow_doors_and_pins_at_once() {
    let map = map_of(80, 12, DiagonalMode::Never, |x, y| x != 70 || y % 11 == 0);
    let mut checked = Checked::with_trips(map, [(cell(0, 0), cell(79, 0))], "doors".into());
    let (near, far) = (cell(70, 0), cell(70, 11));
    let door_after_step = |checked: &mut Checked| {
        checked.graphs.clear();
        checked.step();
        checked.traffic.route(1).unwrap().into_iter().find(|at| at.x == 70)
    };
    assert_eq!(door_after_step(&mut checked), Some(near));
    checked.map.set_solid(near, true).unwrap();
    assert_eq!(door_after_step(&mut checked), Some(far));
    let guard = checked.add(far, 0).unwrap();
    checked.traffic.set_pinned(guard, true).unwrap();
    assert_eq!(door_after_step(&mut checked), None);
    assert_eq!(checked.count(UnitStatus::Unreachable), 1);
    checked.traffic.set_pinned(guard, false).unwrap();
    assert_eq!(door_after_step(&mut checked), Some(far));
    checked.map.set_solid(near, false).unwrap();
    assert_eq!(door_after_step(&mut checked), Some(near));
    checked.assert_all_arrive(90);
}

#[test]
fn a_stuck_unit_continues_when_an_edit_makes_room() {
    let trips = [(cell(0, 1), cell(4, 1)), (cell(4, 1), cell(0, 1))];
    let mut checked = Checked::with_trips(drawn(&["#####", "....."]), trips, "closed".into());
    checked.settle(200);
    assert!(checked.count(UnitStatus::Stuck) > 0);
    checked.map.set_solid(cell(2, 0), false).unwrap();
    checked.graphs.clear();
    checked.assert_all_arrive(200);
}

#[test]
fn units_keep_their_cells_when_the_map_is_resized() {
    let trips = [(cell(0, 0), cell(3, 1)), (cell(7, 1), cell(1, 1))];
    let mut checked = Checked::with_trips(drawn(&["........"; 2]), trips, "resized".into());
    let mut small = checked.map.clone();
    small.set_region(Region::new(-3, 0, 8, 2)).unwrap();
    (0..4).for_each(|_| _ = checked.traffic.step(&small).unwrap());
    let states: Vec<_> = checked.units().iter().map(|unit| (unit.cell, unit.status)).collect();
    assert_eq!(states, [(cell(3, 1), UnitStatus::Arrived), (cell(7, 1), UnitStatus::Unreachable)]);
    checked.assert_all_arrive(20);
}

#[test]
fn preparing_searches_changes_no_move() {
    let run = |slices: usize| {
        let (mut map, mut traffic) = (rooms(47, DiagonalMode::Always), Traffic::default());
        for (index, (from, to)) in random_trips(&map, 1, 120).into_iter().enumerate() {
            let id = traffic.add_unit(&map, from, &Agent::default()).unwrap();
            traffic.set_goals(&map, &[(id, if index % 3 == 0 { cell(9, 9) } else { to })]).unwrap();
        }
        let mut cells = Vec::new();
        for step in 0..40 {
            (0..slices).for_each(|_| _ = traffic.prepare(&map, Instant::now()).unwrap());
            if step % 4 == 1 {
                map.set_solid(cell(23, 8 + step / 4), true).unwrap();
            }
            traffic.step(&map).unwrap();
            cells.extend(traffic.units().map(|unit| unit.cell));
        }
        cells
    };
    assert!([7, 200].map(run) == [run(0), run(0)]);
}

#[test]
fn a_limit_spreads_the_searches_over_steps() {
    let trips = (0..10).map(|y| (cell(0, y), cell(19, y)));
    let map = map_of(20, 10, DiagonalMode::Never, |_, _| true);
    let mut checked = Checked::with_trips(map, trips, "limit".into());
    checked.traffic.max_routes_per_step = 4;
    assert_eq!([(); 3].map(|()| checked.step()), [4, 8, 10]);
}
