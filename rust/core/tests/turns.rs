//! Allies, budgets and turns, against the plain Dijkstra of the random games.

mod support;

use std::collections::HashMap;

use fast_grid::{Agent, Cell, Field, FloodKind, Map, Path, PathStatus, Place, Region, World};
use support::rules::{Game, Graph, gap, is_about};

const ALLY: u8 = 1;
const ZONE: u8 = 2;

fn range(world: &World, start: Place, budget: f64, agent: &Agent) -> Field {
    let mut field = Field::new(world, FloodKind::Outward, &[(start, 0.0)], budget, agent).unwrap();
    field.finish().unwrap();
    field
}

/// Runs `check` on games with many allies. No sum of their costs equals the budget.
fn among_allies(check: impl Fn(&mut Game, &Agent, &Graph, f64, &str)) {
    for seed in 0..400 {
        let mut game = Game::new(seed, 12);
        let mut agent = game.agents[0].clone();
        agent.set_pass_through_layers(1 << (ALLY - 1));
        agent.set_allow_overspend(game.dice.bool());
        for _ in 0..8 {
            let Place { cell, floor } = game.place();
            game.world.floor_mut(floor).unwrap().set_layer(cell, ALLY, true).unwrap();
        }
        let start = game.place();
        let start = game.world.closest_open_place(start, &agent).unwrap().unwrap_or(start);
        let (graph, budget) = (Graph::new(&game.world, &agent, start), 0.1 + game.dice.f64() * 8.0);
        check(&mut game, &agent, &graph, budget, &format!("seed {seed}"));
    }
}

/// The cost of each place where a move within the budget may end.
fn ends_within(graph: &Graph, agent: &Agent, budget: f64) -> HashMap<Place, f64> {
    let mut costs = graph.costs_leaving_below(budget);
    costs.retain(|place, cost| {
        (*cost <= budget || agent.allows_overspend())
            && (*place == graph.start || !graph.nodes[place].is_passed)
    });
    costs
}

#[test]
fn ranges_hold_exactly_the_cells_where_a_move_may_end() {
    among_allies(|game, agent, graph, budget, context| {
        let mut field = range(&game.world, graph.start, budget, agent);
        let ends = ends_within(graph, agent, budget);
        for &place in graph.nodes.keys() {
            let best = ends.get(&place).copied().unwrap_or(f64::INFINITY);
            assert!(is_about(field.cost(place).unwrap(), best), "{context}, {place}");
            assert!(is_about(field.path(place).unwrap().cost(), best), "{context}, {place}");
        }
        assert_eq!(field.places().unwrap().len(), ends.len(), "{context}");
    });
}

#[test]
fn nearest_and_partial_paths_never_end_on_an_ally() {
    among_allies(|game, agent, graph, budget, context| {
        for round in 0..6 {
            let (mut agent, budget) = (agent.clone(), [budget, f64::INFINITY][round % 2]);
            agent.allow_partial_path = round >= 2;
            agent.set_max_cost(budget).unwrap();
            let goals: Vec<_> = (0..[4, 4, 1][round.min(2)]).map(|_| game.place()).collect();
            let (world, costs) = (&game.world, ends_within(graph, &agent, budget));
            let ends = goals.iter().flat_map(|&goal| graph.ends(world, &agent, goal));
            let best =
                ends.filter_map(|end| costs.get(&end).copied()).fold(f64::INFINITY, f64::min);
            let path = world.find_nearest(graph.start, &goals, &agent);
            if path.status() != PathStatus::Partial {
                assert!(is_about(path.cost(), best), "{context}: {} for {best}", path.cost());
                continue;
            }
            let end = graph.walk(&path, context);
            assert!(best.is_infinite() && is_about(path.cost(), costs[&end]), "{context}");
            if end.floor == goals[0].floor {
                let closest = costs.keys().map(|&place| gap(world, place, goals[0])).min();
                assert_eq!(Some(gap(world, end, goals[0])), closest, "{context}");
            }
        }
    });
}

#[test]
fn each_turn_is_a_move_that_the_unit_could_make_then() {
    let long_routes = std::cell::Cell::new(0);
    among_allies(|game, agent, graph, budget, context| {
        let (goal, mut world) = (game.place(), game.world.clone());
        let turns = world.find_turns(graph.start, goal, [budget / 2.0, budget], agent).unwrap();
        assert!(!turns.is_empty() || !world.is_reachable(graph.start, goal, agent).unwrap());
        // A large unit takes its layers with it when it leaves.
        let mut graph = Graph::new(&world, agent, graph.start);
        world = graph.world.clone();
        for (index, turn) in turns.iter().enumerate() {
            let (end, budget) = (graph.walk(turn, context), [budget / 2.0, budget][index.min(1)]);
            let in_range = ends_within(&graph, agent, budget);
            assert!(in_range.contains_key(&end), "{context}");
            assert!(turn.cost() <= budget || agent.allows_overspend(), "{context}");
            assert!(turn.status() == PathStatus::Partial || index + 1 == turns.len(), "{context}");
            assert!(turn.cells().len() > 1 || index == 0, "{context}");
            let mut goals = graph.ends(&world, agent, goal).into_iter();
            let is_in_range = goals.any(|goal| in_range.contains_key(&goal));
            assert_eq!(turn.status() == PathStatus::Found, is_in_range, "{context}, turn {index}");
            graph = Graph::new(&world, agent, end);
        }
        long_routes.update(|count| count + u32::from(turns.len() > 2));
    });
    assert!(long_routes.get() > 20, "{long_routes:?}");
}

/// The least cost of any series of moves that each fit the budget.
fn cost_in_turns(graph: &Graph, agent: &Agent, budget: f64, goals: &[Place]) -> f64 {
    let (mut costs, mut pending) = (HashMap::from([(graph.start, 0.0)]), vec![graph.start]);
    let mut turn = Graph::new(&graph.world, agent, graph.start);
    while let Some(nearest) =
        (0..pending.len()).min_by(|&a, &b| f64::total_cmp(&costs[&pending[a]], &costs[&pending[b]]))
    {
        turn.start = pending.swap_remove(nearest);
        if goals.contains(&turn.start) {
            return costs[&turn.start];
        }
        let is_trap = graph.world.floor(turn.start.floor).unwrap().is_stop(turn.start.cell);
        if is_trap.unwrap() && turn.start != graph.start {
            continue;
        }
        for (end, cost) in ends_within(&turn, agent, budget) {
            let total = costs[&turn.start] + cost;
            pending.extend((!costs.contains_key(&end)).then_some(end));
            costs.entry(end).and_modify(|old| *old = total.min(*old)).or_insert(total);
        }
    }
    f64::INFINITY
}

#[test]
fn turns_take_the_cheapest_route_that_the_budget_can_pay_for() {
    let detours = std::cell::Cell::new(0);
    among_allies(|game, agent, graph, budget, context| {
        if agent.size() > 1 || agent.turn_cost() > 0.0 {
            return;
        }
        for budget in [1.0, 2.0, 4.0, 6.0, 9.0, 20.0].map(|share| 1.01 + budget / share) {
            let goal = game.place();
            let goals = graph.ends(&game.world, agent, goal);
            let best = cost_in_turns(graph, agent, budget, &goals);
            let turns = game.world.find_turns(graph.start, goal, [budget; 2], agent).unwrap();
            let is_found = turns.last().is_some_and(|last| last.status() == PathStatus::Found);
            assert_eq!(is_found, best.is_finite() && graph.may_start, "{context}, {budget}");
            if is_found {
                // The last turn may leave the cheapest route, so that it need not stop again.
                let (last, earlier) = turns.split_last().unwrap();
                let from = Graph::new(&graph.world, agent, last.places().next().unwrap());
                let ends = ends_within(&from, agent, budget);
                let direct = goals.iter().filter_map(|goal| ends.get(goal).copied());
                assert!(is_about(last.cost(), direct.fold(f64::INFINITY, f64::min)), "{context}");
                let cost = earlier.iter().map(Path::cost).sum::<f64>()
                    + cost_in_turns(&from, agent, budget, &goals);
                assert!((cost - best).abs() < 1e-4, "{context}, {budget}: {cost} for {best}");
                let direct = game.world.find_path(graph.start, goal, agent).cost();
                detours.update(|count| count + u32::from(best > direct + 1e-4));
            }
        }
    });
    assert!(detours.get() > 20, "{detours:?}");
}

#[test]
fn every_cell_of_a_range_among_zones_takes_one_turn() {
    for seed in 0..60 {
        let (mut dice, mut agent) = (fastrand::Rng::with_seed(seed), Agent::default());
        let mut map = Map::new(Region::new(-6, -6, 13, 13)).unwrap();
        map.set_diagonal_cost([1.0, 1.5, 2.0][dice.usize(..3)]).unwrap();
        for _ in 0..25 {
            let mut cell = || Cell::new(dice.i32(-6..7), dice.i32(-6..7));
            map.set_layer(cell(), ZONE, true).and(map.set_weight(cell(), 3.0)).unwrap();
        }
        agent.set_stopping_layers(1 << (ZONE - 1));
        agent.set_allow_overspend(dice.bool());
        let (world, start) = (World::from(map), Place::new(0, 0, 0));
        let mut field = range(&world, start, 5.0, &agent);
        for goal in Vec::from_iter(field.places().unwrap()) {
            let turns = world.find_turns(start, goal, [5.0, 2.0], &agent).unwrap();
            assert_eq!(turns[0].status(), PathStatus::Found, "seed {seed}, {goal}");
            assert!(is_about(turns[0].cost(), field.cost(goal).unwrap()), "seed {seed}, {goal}");
        }
    }
}

#[test]
fn a_path_to_a_range_leads_through_zones_one_stop_at_a_time() {
    let (mut map, mut agent) = (row(1.0), Agent::default());
    agent.set_pass_through_layers(1 << (ALLY - 1));
    agent.set_stopping_layers(1 << (ZONE - 1));
    map.set_region(Region::new(0, 0, 12, 2)).unwrap();
    map.fill_layer(Region::new(4, 0, 2, 2), ZONE, true).unwrap();
    // The straight route is closed, because the unit can neither pass this ally nor stop on it.
    map.set_layer(Cell::new(4, 0), ALLY, true).unwrap();
    let (world, mut at) = (World::from(map), Place::new(0, 0, 0));
    let moves = [(); 3].map(|()| {
        let path =
            world.find_path_to_range(at, Place::new(11, 0, 0), 0.0..=2.0, true, &agent).unwrap();
        assert_eq!(path.goal_place(), Some(Place::new(9, 0, 0)));
        at = path.places().last().unwrap();
        (at.cell.x, path.status())
    });
    assert_eq!(moves, [(4, PathStatus::Partial), (5, PathStatus::Partial), (9, PathStatus::Found)]);
}

#[test]
fn turns_lead_round_a_long_ridge_that_no_turn_can_climb() {
    let mut map = Map::new(Region::new(0, 0, 21, 200)).unwrap();
    map.set_diagonal_mode(fast_grid::DiagonalMode::Never);
    map.fill_weight(Region::new(10, 0, 1, 199), 5.0).unwrap();
    let find = |goal| map.find_turns(Cell::new(0, 0), goal, [4.0; 2], &Agent::default()).unwrap();
    let turns = find(Cell::new(20, 0));
    assert_eq!(turns.iter().map(Path::cost).sum::<f64>(), 20.0 + 2.0 * 199.0);
    assert_eq!(last_columns(&find(Cell::new(10, 0))), [4, 8, 9]);
}

#[test]
fn an_updated_range_equals_a_new_one() {
    among_allies(|game, agent, graph, budget, context| {
        let mut field = range(&game.world, graph.start, budget, agent);
        for _ in 0..4 {
            let Place { cell, floor } = game.place();
            game.edit();
            game.world.floor_mut(floor).unwrap().set_layer(cell, ALLY, game.dice.bool()).unwrap();
            field.update(&game.world).and_then(|()| field.finish()).unwrap();
            let fresh = range(&game.world, graph.start, budget, agent);
            for floor in 0..game.world.floors().len() as i32 {
                assert_eq!(field.costs(floor), fresh.costs(floor), "{context}");
            }
        }
    });
}

fn row(weight: f32) -> Map {
    let mut map = Map::new(Region::new(0, 0, 12, 1)).unwrap();
    map.fill_weight(map.region(), weight).unwrap();
    map
}

fn last_columns(paths: &[Path]) -> Vec<i32> {
    paths.iter().map(|path| path.cells().last().unwrap().x).collect()
}

#[test]
fn a_budget_pays_for_steps_that_cost_exactly_as_much() {
    for (weight, steps, budget) in
        [(1.0 / 3.0, 3, 1.0), (0.1, 10, 1.0), (0.2, 5, 1.0), (1.2, 5, 6.0)]
    {
        for allows_overspend in [false, true] {
            let (world, mut agent) = (World::from(row(weight)), Agent::default());
            let [start, last, beyond] = [0, steps, steps + 1].map(|x| Place::new(x, 0, 0));
            agent.set_allow_overspend(allows_overspend);
            let whole = world.find_path(start, beyond, &agent);
            assert_eq!(last_columns(&[whole.part_within(budget, &world).unwrap()]), [steps]);
            assert_eq!(range(&world, start, budget, &agent).count(), steps as usize + 1);
            agent.set_max_cost(budget).unwrap();
            let found = [last, beyond].map(|goal| world.find_path(start, goal, &agent).status());
            assert_eq!(found, [PathStatus::Found, PathStatus::CostLimit], "{weight}");
        }
    }
}

#[test]
fn a_path_that_overspends_takes_its_dear_step_last() {
    let (map, mut agent) = (Map::new(Region::new(-9, -9, 19, 19)).unwrap(), Agent::default());
    agent.set_allow_overspend(true);
    agent.set_max_cost(2.5).unwrap();
    for (x, y) in [(3, 2), (-3, 2), (2, -3), (-2, -3)] {
        let (start, goal) = (Cell::new(0, 0), Cell::new(x, y));
        let path = map.find_path(start, goal, &agent);
        let part = path.part_within(2.5, &map.clone().into()).unwrap();
        assert_eq!(part.cells().last(), Some(goal));
    }
}

#[test]
fn zones_end_turns_and_allies_shorten_them() {
    let (mut map, mut agent) = (row(1.0), Agent::default());
    agent.set_pass_through_layers(1 << (ALLY - 1));
    agent.set_stopping_layers(1 << (ZONE - 1));
    map.set_layer(Cell::new(4, 0), ALLY, true).unwrap();
    map.set_layer(Cell::new(5, 0), ZONE, true).unwrap();
    let turns = |map: &Map, budgets| {
        map.find_turns(Cell::new(0, 0), Cell::new(11, 0), budgets, &agent).unwrap()
    };
    assert_eq!(last_columns(&turns(&map, [4.0, 4.0])), [3, 5, 9, 11]);
    assert_eq!(last_columns(&turns(&map, [0.5, 9.0])), [0, 5, 11]);

    // An ally in a zone closes the corridor, so the route takes the longer way if there is one.
    map.set_layer(Cell::new(4, 0), ZONE, true).unwrap();
    let stuck = turns(&map, [9.0; 2]);
    assert_eq!((last_columns(&stuck), stuck[0].status()), (vec![3], PathStatus::Partial));
    map.set_region(Region::new(0, 0, 12, 2)).unwrap();
    assert_eq!(turns(&map, [9.0; 2]).last().unwrap().status(), PathStatus::Found);
}
