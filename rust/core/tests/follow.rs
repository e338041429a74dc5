//! Units that share a planning budget, checked against the plain list of moves.

mod support;

use fast_grid::follow::{
    Effort, Location, PathSource, Planner, PlanningBudget, Position, Transform, WalkEvent,
    WalkSettings, Walker,
};
use fast_grid::{Agent, Cell, DiagonalMode, Map, Place, Region, World};
use support::rules::{Game, Graph};

#[derive(Default)]
struct Identity;

impl Transform for Identity {
    fn to_global(&self, position: Position) -> Position {
        position
    }

    fn to_local(&self, position: Position) -> Position {
        position
    }

    fn height(&self, _: &World, _: Place) -> Option<f32> {
        None
    }
}

struct Unit {
    walker: Walker<Identity>,
    at: Position,
    place: Place,
    goal: Place,
}

fn centre(world: &World, Place { cell, floor }: Place) -> Location {
    Location { position: world.floor(floor).unwrap().layout().centre_of(cell), floor }
}

impl Unit {
    fn new(world: &World, [place, goal]: [Place; 2], settings: WalkSettings) -> Self {
        let mut walker = Walker::<Identity>::default();
        (walker.settings, walker.floor) = (settings, place.floor);
        walker.set_targets(&[centre(world, goal)]);
        Self { walker, at: centre(world, place).position, place, goal }
    }

    fn update(&mut self, source: PathSource, planner: &mut Planner, effort: Effort) {
        self.walker.update(Ok(source), self.at, planner, effort).unwrap();
    }
}

/// Lets the units plan for one tick, as the binding does. Returns how many wanted to.
fn plan(units: &mut [Unit], source: PathSource, planner: &mut Planner, budget: u32) -> usize {
    planner.budget = PlanningBudget::new(budget);
    let mut waiting = Vec::new();
    for unit in units.iter_mut().filter(|unit| !unit.walker.is_target_reached) {
        if unit.walker.review(unit.at, false) {
            if unit.walker.needs_check() && planner.budget.has_half_left() {
                unit.update(source, planner, Effort::Check);
            }
            waiting.extend(unit.walker.needs_plan().then(|| (unit.walker.urgency(), unit)));
        }
    }
    waiting.sort_by(|a, b| a.0.total_cmp(&b.0));
    let walkers = waiting.iter().map(|(_, unit)| &unit.walker);
    planner
        .set_demand(walkers.filter_map(|walker| Some((walker.goal_key()?, walker.must_search()))));
    let is_any_unchecked = waiting.iter().any(|(_, unit)| unit.walker.is_unchecked());
    for (urgency, unit) in &mut waiting {
        if planner.has_room_for(*urgency) && !(is_any_unchecked && *urgency > 0.0) {
            let effort = if unit.walker.is_unchecked() { Effort::Check } else { Effort::Budgeted };
            unit.update(source, planner, effort);
        }
    }
    waiting.len()
}

fn small_agent(game: &Game) -> Agent {
    let mut agent = game.agents[1].clone();
    agent.set_size(1).and(agent.set_wall_distance(0)).unwrap();
    agent.leave_solid_start = false;
    agent
}

fn is_open(graph: &Graph, place: Place) -> bool {
    graph.nodes[&place].price.is_finite() && graph.nodes[&place].is_admitted
}

#[test]
fn under_any_rules_and_edits_units_take_only_allowed_moves_and_arrive() {
    let (mut moves, mut moves_while_waiting, mut provisional, mut arrivals) = (0, 0, 0, 0);
    for seed in 0..60 {
        let mut game = if seed % 3 == 0 { Game::sparse(seed) } else { Game::new(seed, 30) };
        let agent = small_agent(&game);
        let settings = WalkSettings {
            speed: 3.0,
            radius: [0.0, 1.0, 3.0][game.dice.usize(..3)],
            path_max_distance: 4.0,
            smooth_path: game.dice.bool(),
            cell_to_cell: game.dice.u8(..5) == 0,
            allow_partial_path: game.dice.bool(),
            precision: 0.25,
            ..WalkSettings::default()
        };
        let anywhere = game.place();
        let mut graph = Graph::new(&game.world, &agent, anywhere);
        let goals: Vec<_> =
            (0..[1, 3, 150, 150][seed as usize % 4]).map(|_| game.place()).collect();
        let starts: Vec<_> = (0..150).map(|_| game.place()).collect();
        let trips = starts.into_iter().filter(|&at| is_open(&graph, at)).zip(goals.iter().cycle());
        let mut units: Vec<_> =
            trips.map(|(at, &goal)| Unit::new(&game.world, [at, goal], settings)).collect();
        let (mut planner, budget) = (Planner::default(), [20, 60, 200][game.dice.usize(..3)]);
        for tick in 0.. {
            assert!(tick < 5000, "seed {seed}: the units never come to rest");
            if tick < 60 && tick % 12 == 11 {
                (0..3).for_each(|_| game.edit());
                graph = Graph::new(&game.world, &agent, anywhere);
                // A unit in a new wall leaves it by the nearest way, which need not be a move.
                units.retain(|unit| is_open(&graph, unit.place));
                let source = PathSource::World(&game.world, &agent, 1);
                units.iter_mut().for_each(|unit| unit.walker.note_edit(source, false));
            }
            let source = PathSource::World(&game.world, &agent, 1);
            let waiting = plan(&mut units, source, &mut planner, budget);
            for unit in &mut units {
                let is_waiting = !unit.walker.has_good_path();
                provisional += u32::from(!is_waiting && unit.walker.needs_plan());
                unit.at = unit.walker.walk(unit.at, 1.0);
                for event in unit.walker.events.drain(..) {
                    let WalkEvent::CellEntered(to) = event else { continue };
                    let from = std::mem::replace(&mut unit.place, to);
                    let mut arcs = graph.nodes[&from].arcs.iter();
                    let is_move = arcs.any(|arc| arc.to == to && arc.cost.is_finite());
                    assert!(is_move, "seed {seed}, tick {tick}, {is_waiting}: {from} to {to}");
                    moves += 1;
                    moves_while_waiting += u32::from(is_waiting);
                }
            }
            if tick > 60 && waiting == 0 && units.iter().all(|unit| !unit.walker.is_moving) {
                break;
            }
        }
        for Unit { walker, place, goal, .. } in &units {
            if walker.is_target_reached {
                assert!(place == goal || agent.stop_beside_solid_goal, "seed {seed}: {place}");
                arrivals += 1;
            } else {
                let is_reachable = game.world.find_path(*place, *goal, &agent).cost().is_finite();
                let is_at_stop = graph.nodes[place].is_stop;
                assert!(!is_reachable || is_at_stop, "seed {seed}: {place} to {goal}");
            }
        }
    }
    let counts = [moves, moves_while_waiting, provisional, arrivals];
    assert!(moves > 20_000 && counts.iter().all(|&count| count > 300), "{counts:?}");
}

const GATE: [i32; 2] = [128, 128];

/// Two halves with scattered walls and patches of mud, joined by a gate and by a gap at the top.
fn gated(wall_percent: u8, patches: usize) -> Map {
    let (mut map, mut dice) =
        (Map::new(Region::new(0, 0, 256, 256)).unwrap(), fastrand::Rng::with_seed(1));
    map.set_diagonal_mode(DiagonalMode::OnlyIfNoObstacles);
    for index in 0..256 * 256 {
        map.set_solid(Cell::new(index % 256, index / 256), dice.u8(..100) < wall_percent).unwrap();
    }
    for _ in 0..patches {
        let patch = Region::new(dice.i32(0..256), dice.i32(0..256), 20, 20);
        map.fill_weight(patch, f32::from(dice.u8(1..6))).unwrap();
    }
    map.fill_solid(Region::new(126, 0, 5, 256), false);
    map.fill_solid(Region::new(128, 4, 1, 252), true);
    map.set_solid(Cell::new(GATE[0], GATE[1]), false).unwrap();
    map
}

fn settings(speed: f64, smooth_path: bool) -> WalkSettings {
    WalkSettings {
        speed,
        smooth_path,
        path_max_distance: 1.0,
        precision: 0.1,
        ..Default::default()
    }
}

#[test]
fn a_thousand_units_get_their_paths_within_sixty_ticks_and_within_the_budget() {
    let (agent, gate) = (Agent::default(), Cell::new(GATE[0], GATE[1]));
    for (wall_percent, patches, goal_count) in [(30, 0, 1), (10, 0, 1000), (10, 400, 1000)] {
        let (mut map, mut dice) = (gated(wall_percent, patches), fastrand::Rng::with_seed(2));
        let world = World::from(map.clone());
        let mut pick = |left: i32| loop {
            let place = Place::new(left + dice.i32(0..125), dice.i32(0..256), 0);
            if world.is_reachable(place, gate.into(), &agent) == Ok(true) {
                return place;
            }
        };
        let goals: Vec<_> = (0..goal_count).map(|_| pick(131)).collect();
        let unit = |&goal| Unit::new(&world, [pick(0), goal], settings(6.0, true));
        let mut units: Vec<_> = goals.iter().cycle().take(1000).map(unit).collect();
        let mut planner = Planner::default();
        for is_closed in [false, true] {
            map.set_solid(gate, is_closed).unwrap();
            let world = World::from(map.clone());
            let source = PathSource::World(&world, &agent, 1);
            if is_closed {
                units.iter_mut().for_each(|unit| unit.walker.note_edit(source, false));
            }
            let mut ticks = 0;
            while !units.iter().all(|unit| unit.walker.has_good_path()) {
                ticks += 1;
                assert!(ticks <= 60, "{wall_percent}%, {patches} patches, closed: {is_closed}");
                plan(&mut units, source, &mut planner, PlanningBudget::DEFAULT);
                assert!(planner.budget.spent() < 1250 * u64::from(PlanningBudget::DEFAULT));
                units.iter_mut().for_each(|unit| unit.at = unit.walker.walk(unit.at, 1.0 / 60.0));
            }
            assert!(ticks > 5 && units.iter().all(|unit| unit.walker.plan.reaches_target));
        }
    }
}

#[test]
fn a_unit_walks_on_within_its_cell_during_a_long_search() {
    let (mut map, agent) = (gated(0, 400), Agent::default());
    let (world, mut planner) = (World::from(map.clone()), Planner::default());
    let ends = [Place::new(10, 128, 0), Place::new(250, 128, 0)];
    let mut units = [Unit::new(&world, ends, settings(0.1, false))];
    plan(&mut units, PathSource::World(&world, &agent, 1), &mut planner, 0);
    map.set_solid(Cell::new(GATE[0], GATE[1]), true).unwrap();
    let world = World::from(map.clone());
    let source = PathSource::World(&world, &agent, 1);
    units[0].walker.note_edit(source, false);
    let mut places = vec![units[0].at];
    while plan(&mut units, source, &mut planner, 20) > 0 && !units[0].walker.has_good_path() {
        units[0].at = units[0].walker.walk(units[0].at, 1.0);
        places.push(units[0].at);
        assert_eq!(map.layout().cell_at(units[0].at), Ok(ends[0].cell));
    }
    assert!(
        places.len() > 12 && places[..4].windows(2).all(|pair| pair[0] != pair[1]),
        "{places:?}"
    );
    assert_eq!(units[0].walker.waypoint(0), Some(units[0].at));
}
