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
            assert!(ends_within(&graph, agent, budget).contains_key(&end), "{context}");
            assert!(turn.cost() <= budget || agent.allows_overspend(), "{context}");
            assert!(turn.status() == PathStatus::Partial || index + 1 == turns.len(), "{context}");
            assert!(turn.cells().len() > 1 || index == 0, "{context}");
            graph = Graph::new(&world, agent, end);
        }
        long_routes.update(|count| count + u32::from(turns.len() > 2));
    });
    assert!(long_routes.get() > 20, "{long_routes:?}");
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
