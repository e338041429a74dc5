//! Events against a plain Dijkstra, and routes against trying every order.

mod support;

use std::collections::HashMap;

use fast_grid::schedule::Job;
use fast_grid::{Agent, Cell, Event, Events, Map, Origin, Place, Region, Route, World};
use support::rules::{Game, Graph, is_about};

fn event(game: &mut Game) -> Event {
    let mut event = Event::new(game.place(), game.dice.i32(-2..20).into());
    [event.is_blocking, event.is_approached, event.is_repeatable] =
        [(); 3].map(|()| game.dice.u8(..4) == 0);
    event.is_visited = game.dice.u8(..12) == 0;
    [event.checked_by, event.forbidden_to] = [(); 2]
        .map(|()| game.dice.u64(..) & game.dice.u64(..) & game.dice.u64(..) & game.dice.u64(..));
    event
}

fn is_open(event: &Event, agent: &Agent) -> bool {
    !event.is_visited && (event.checked_by | event.forbidden_to) >> agent.player() & 1 == 0
}

/// With a stop cell for each event that is in the way and not among `visited`.
fn stopped(world: &World, events: &Events, visited: &[i64]) -> World {
    let mut world = world.clone();
    for (_, event) in events
        .iter()
        .filter(|(id, event)| event.is_blocking && !event.is_visited && !visited.contains(id))
    {
        world.floor_mut(event.place.floor).unwrap().set_stop(event.place.cell, true).unwrap();
    }
    world
}

#[test]
fn distances_are_those_of_a_plain_dijkstra_under_edits() {
    let mut bounds = 0;
    for seed in 0..250 {
        let (mut game, mut events) =
            (Game::new(seed, if seed % 25 == 0 { 70 } else { 16 }), Events::default());
        let mut agent = game.agents[0].clone();
        agent.set_player(game.dice.u8(..64)).unwrap();
        for _ in 0..[5, 60, 120][seed as usize % 3] {
            let event = event(&mut game);
            events.add(&game.world, event).unwrap();
        }
        let starts = [game.place(), game.place()];
        for round in 0..6 {
            let (other, id) =
                (event(&mut game), events.iter().nth(game.dice.usize(..3)).unwrap().0);
            match game.dice.u8(..5) {
                0 => events.set(&game.world, id, other).unwrap(),
                1 => events.remove(id).and(events.add(&game.world, other).map(drop)).unwrap(),
                _ => game.edit(),
            }
            let (start, context) = (starts[round % 2], format!("seed {seed}, round {round}"));
            let (world, from) = (stopped(&game.world, &events, &[]), Origin::Place(start));
            let graph = Graph::new(&world, &agent, start);
            let costs = graph.costs();
            let distance = |event: &Event| {
                let stands = graph.stands(&world, &agent, event.place, event.is_approached);
                stands
                    .iter()
                    .filter_map(|stand| costs.get(stand).copied())
                    .fold(f64::INFINITY, f64::min)
            };
            let expected: HashMap<_, _> =
                events.iter().map(|(id, event)| (id, distance(&event))).collect();
            let [exact, relayed] = [false, true].map(|uses_relays| {
                events.uses_relays = uses_relays;
                events.view(&game.world, &agent).unwrap()
            });

            let (max_cost, count) = (
                [game.dice.f64() * 20.0, f64::INFINITY][game.dice.usize(..2)],
                [3, 40, usize::MAX][game.dice.usize(..3)],
            );
            let wanted = events.iter().filter(|(id, event)| {
                is_open(event, &agent) && expected[id].is_finite() && expected[id] <= max_cost
            });
            let mut least: Vec<_> = wanted.map(|(id, _)| expected[&id]).collect();
            least.sort_by(f64::total_cmp);
            let found = exact.nearest(from, max_cost, count).unwrap();
            assert_eq!(found.len(), least.len().min(count), "{context}");
            for (&(id, cost), least) in found.iter().zip(least) {
                assert!(
                    is_about(cost, least)
                        && is_about(cost, expected[&id])
                        && is_open(&events.get(id).unwrap(), &agent),
                    "{context}"
                );
            }
            let is_bound = |cost: f64, id| cost > expected[&id] || is_about(cost, expected[&id]);
            assert!(
                relayed
                    .nearest(from, max_cost, count)
                    .unwrap()
                    .into_iter()
                    .all(|(id, cost)| is_bound(cost, id)),
                "{context}"
            );
            for (id, _) in events.iter().step_by(7) {
                assert!(
                    is_about(exact.distance(from, id).unwrap(), expected[&id]),
                    "{context}, event {id}"
                );
                let (cost, is_exact) =
                    (relayed.distance(from, id).unwrap(), relayed.is_exact(from, id).unwrap());
                assert!(
                    is_about(cost, expected[&id])
                        || (!is_exact && is_bound(cost, id) && cost.is_finite()),
                    "{context}, event {id}"
                );
                bounds += u32::from(!is_about(cost, expected[&id]));
            }
        }
    }
    assert!(bounds > 20, "only {bounds} answers were relayed");
}

/// Worth more after events of odd ids, and half as much the second time, if it is odd itself.
fn scripted_value(events: &Events, id: i64, visited: &[i64]) -> f64 {
    let value = events.get(id).unwrap().value
        + (visited.iter().filter(|&&other| other % 2 == 1).count() as i64 * (id % 3)) as f64;
    if visited.contains(&id) { value / 2.0 * (id % 2) as f64 } else { value }
}

struct Trial<'a> {
    world: &'a World,
    events: &'a Events,
    agent: &'a Agent,
    is_scripted: bool,
}

impl Trial<'_> {
    /// The most value still to be had, by trying every next visit from every cell.
    fn best(&self, at: Place, left: f64, visited: &mut Vec<i64>) -> f64 {
        let world = stopped(self.world, self.events, visited);
        let (graph, mut best) = (Graph::new(&world, self.agent, at), 0.0f64);
        let is_held = !visited.is_empty()
            && self.events.iter().any(|(id, event)| {
                event.place == at
                    && event.is_blocking
                    && !event.is_visited
                    && !visited.contains(&id)
            });
        let costs = graph.costs();
        for (id, event) in self.events.iter().filter(|(_, event)| is_open(event, self.agent)) {
            let value = if self.is_scripted {
                scripted_value(self.events, id, visited)
            } else {
                event.value
            };
            let may_visit = match visited.iter().filter(|&&other| other == id).count() {
                0 => true,
                1 => {
                    self.is_scripted
                        && event.is_repeatable
                        && value > 0.0
                        && visited.last() != Some(&id)
                }
                _ => false,
            };
            for stand in graph
                .stands(&world, self.agent, event.place, event.is_approached)
                .into_iter()
                .filter(|&stand| may_visit && (!is_held || stand == at))
            {
                if let Some(cost) = costs.get(&stand).filter(|&&cost| cost <= left) {
                    visited.push(id);
                    best = best.max(value + self.best(stand, left - cost, visited));
                    visited.pop();
                }
            }
        }
        best
    }
}

/// Checks that the legs join up, and cost what the route says.
#[track_caller]
fn check_legs(route: &Route, start: Place, budget: f64, context: &str) {
    let (mut at, mut cost) = (start, 0.0);
    for (leg, _) in route.legs().unwrap() {
        assert_eq!(leg.places().next(), Some(at), "{context}");
        (at, cost) = (leg.places().last().unwrap(), cost + leg.cost());
    }
    assert!(is_about(cost, route.cost()) && route.cost() <= budget * (1.0 + 1e-8), "{context}");
}

#[test]
fn a_route_is_the_best_of_every_order() {
    let mut longest = 0;
    for seed in 0..260 {
        let (mut game, mut events) = (Game::new(seed, 6), Events::default());
        let mut agent = game.agents[0].clone();
        // A route turns for free at events, and lifts a body there, where the trial would not.
        agent.set_turn_cost(0.0).and(agent.set_size(1)).and(agent.set_wall_distance(0)).unwrap();
        for index in 0..4 + seed % 2 {
            let mut event = event(&mut game);
            (event.is_approached, event.is_repeatable) =
                (event.is_approached && index < 1, event.is_repeatable && index > 2);
            events.add(&game.world, event).unwrap();
        }
        let (start, budget, is_scripted) = (game.place(), game.dice.f64() * 16.0, seed % 3 == 0);
        let mut route =
            events.view(&game.world, &agent).unwrap().route(Origin::Place(start), budget).unwrap();
        if is_scripted {
            route = route
                .finish_with(&mut |id, visited| Ok(scripted_value(&events, id, visited)))
                .unwrap();
        }
        while !route.advance(3) {}
        let mut world = game.world.clone();
        for layer in (1..=32).filter(|layer| {
            (agent.blocking_layers() | agent.stopping_layers()) >> (layer - 1) & 1 != 0
        }) {
            world.floor_mut(start.floor).unwrap().set_layer(start.cell, layer, false).unwrap();
        }
        let best = Trial { world: &world, events: &events, agent: &agent, is_scripted }.best(
            start,
            budget,
            &mut Vec::new(),
        );
        assert_eq!((route.value(), route.is_best()), (best, true), "seed {seed}");
        let ids: Vec<_> = route.ids().collect();
        let value = |index: usize| {
            if is_scripted {
                scripted_value(&events, ids[index], &ids[..index])
            } else {
                events.get(ids[index]).unwrap().value
            }
        };
        assert_eq!(
            (0..ids.len()).map(value).fold(0.0, |sum, value| sum + value),
            best,
            "seed {seed}"
        );
        check_legs(&route, start, budget, &format!("seed {seed}"));
        longest = longest.max(ids.len());
    }
    assert!(longest >= 5, "{longest}");
}

#[test]
fn a_route_among_many_events_can_be_walked_under_any_rules() {
    for seed in 0..40 {
        let (mut game, mut events) = (Game::new(seed, 30), Events::default());
        for _ in 0..[12, 40, 200][seed as usize % 3] {
            let event = event(&mut game);
            events.add(&game.world, event).unwrap();
        }
        let (start, budget) = (game.place(), [25.0, f64::INFINITY][usize::from(seed % 8 == 0)]);
        let mut route = events
            .view(&game.world, &game.agents[0])
            .unwrap()
            .route(Origin::Place(start), budget)
            .unwrap();
        route.finish().unwrap();
        check_legs(&route, start, budget, &format!("seed {seed}"));
        assert_eq!(
            route.ids().map(|id| events.get(id).unwrap().value).fold(0.0, |sum, value| sum + value),
            route.value()
        );
    }
}

fn scattered(count: usize, side: i32, seed: u64) -> (World, Events) {
    let (world, mut events, mut dice) = (
        World::from(Map::new(Region::new(0, 0, side, side)).unwrap()),
        Events::default(),
        fastrand::Rng::with_seed(seed),
    );
    for _ in 0..count {
        events
            .add(
                &world,
                Event::new(
                    Cell::new(dice.i32(0..side), dice.i32(0..side)),
                    dice.i32(1..100).into(),
                ),
            )
            .unwrap();
    }
    (world, events)
}

#[test]
fn a_route_among_many_events_is_nearly_the_best_and_says_that_it_may_not_be() {
    let (mut best, mut found) = (0.0, 0.0);
    for seed in 0..12 {
        let (world, mut events) = scattered(12, 40, seed);
        let plan = |events: &mut Events| {
            let mut route = events
                .view(&world, &Agent::default())
                .unwrap()
                .route(Origin::Place(Place::new(20, 20, 0)), 70.0)
                .unwrap();
            route.finish().map(|()| (route.value(), route.is_best())).unwrap()
        };
        let exact = plan(&mut events);
        events.add(&world, Event::new(Cell::new(20, 21), 1e-6)).unwrap();
        let guess = plan(&mut events);
        assert!(exact.1 && !guess.1, "seed {seed}");
        (best, found) = (best + exact.0, found + guess.0);
    }
    assert!(found > 0.97 * best, "{found} of {best}");
}

#[test]
fn an_edit_drops_only_the_tables_that_it_reaches() {
    let (mut world, mut events) = scattered(1000, 400, 1);
    let view = events.view(&world, &Agent::default()).unwrap();
    assert!(view.warming().advance(u64::MAX));
    let built = view.table_count();
    world.floor_mut(0).unwrap().set_solid(Cell::new(200, 200), true).unwrap();
    events.add(&world, Event::new(Cell::new(5, 5), 1.0)).unwrap();
    let kept = events.view(&world, &Agent::default()).unwrap().table_count();
    assert!(built > 990 && (built * 3 / 4..built).contains(&kept), "{kept} of {built}");
}

#[test]
fn a_long_route_gathers_no_less_than_going_to_the_nearest_each_time() {
    for seed in 0..6 {
        let (world, mut events) = scattered(100, 60, seed);
        let (view, start, budget) = (
            events.view(&world, &Agent::default()).unwrap(),
            Place::new(30, 30, 0),
            150.0 + 70.0 * seed as f64,
        );
        let (mut from, mut left, mut taken) = (Origin::Place(start), budget, Vec::new());
        while let Some((id, cost)) =
            view.nearest(from, left, 100).unwrap().into_iter().find(|(id, _)| !taken.contains(id))
        {
            (from, left) = (Origin::Event(id), (left - cost).max(0.0));
            taken.push(id);
        }
        let greedy: f64 = taken.iter().map(|&id| events.get(id).unwrap().value).sum();
        let mut route = view.route(Origin::Place(start), budget).unwrap();
        route.finish().unwrap();
        check_legs(&route, start, budget, &format!("seed {seed}"));
        assert!(route.value() >= greedy, "seed {seed}: {} against {greedy}", route.value());
    }
}

#[test]
fn a_near_distance_among_few_events_floods_no_further_than_it_must() {
    let (mut world, mut events) = scattered(0, 600, 0);
    let [from, to] = [5, 9].map(|x| events.add(&world, Event::new(Cell::new(x, 5), 1.0)).unwrap());
    let view = events.view(&world, &Agent::default()).unwrap();
    assert_eq!(view.distance(Origin::Event(from), to), Ok(4.0));
    world.floor_mut(0).unwrap().set_solid(Cell::new(590, 590), true).unwrap();
    assert_eq!(events.view(&world, &Agent::default()).unwrap().table_count(), 1);
}

#[test]
fn removed_events_leave_no_work_behind() {
    let (world, mut events) = scattered(40, 30, 1);
    let answers = |events: &mut Events| {
        events.uses_relays = true;
        let view = events.view(&world, &Agent::default()).unwrap();
        let nearest = view.nearest(Origin::Event(40), f64::INFINITY, 99).unwrap();
        let mut warming = view.warming();
        warming.advance(u64::MAX);
        let mut again = view.warming();
        again.advance(u64::MAX);
        (nearest, again.steps())
    };
    events.remove(1).unwrap();
    let before = answers(&mut events);
    for id in 41..5000 {
        assert_eq!(events.add(&world, Event::new(Cell::new(1, 1), 1.0)), Ok(id));
        events.remove(id).unwrap();
    }
    assert_eq!(answers(&mut events), before);
    assert!(events.iter().map(|(id, _)| id).eq(2..=40));
}

fn planned(world: &World, events: &mut Events, start: Place, budget: f64) -> Route {
    let view = events.view(world, &Agent::default()).unwrap();
    let mut route = view.route(Origin::Place(start), budget).unwrap();
    route.finish().unwrap();
    check_legs(&route, start, budget, "");
    route
}

#[test]
fn a_route_among_many_events_is_the_same_in_slices_and_with_warm_tables() {
    for seed in 0..12 {
        let (mut game, mut events) = (Game::new(seed, 40), Events::default());
        for _ in 0..160 {
            let event = event(&mut game);
            events.add(&game.world, event).unwrap();
        }
        let (from, view) = (game.place(), events.view(&game.world, &game.agents[0]).unwrap());
        let answers = [u64::MAX, 7].map(|steps| {
            let mut route = view.route(Origin::Place(from), 60.0).unwrap();
            while !route.advance(steps) {}
            view.nearest(Origin::Place(from), f64::INFINITY, usize::MAX).unwrap();
            (route.ids().collect::<Vec<_>>(), route.cost())
        });
        assert_eq!(answers[0], answers[1], "seed {seed}");
    }
}

#[test]
fn a_route_among_many_events_fights_the_guards_of_a_distant_treasure() {
    let (mut world, mut events) = scattered(300, 60, 3);
    let map = world.floor_mut(0).unwrap();
    map.fill_solid(Region::new(0, 50, 60, 10), true);
    map.fill_solid(Region::new(30, 50, 1, 10), false);
    let [first, second, treasure] = [(52, -40.0), (55, -40.0), (59, 1e6)].map(|(y, value)| {
        let mut event = Event::new(Cell::new(30, y), value);
        event.is_blocking = value < 0.0;
        events.add(&world, event).unwrap()
    });
    let start = Place::new(30, 5, 0);
    let ids: Vec<_> = planned(&world, &mut events, start, 150.0).ids().collect();
    assert!(ids.iter().filter(|&&id| id >= first).eq(&[first, second, treasure]), "{ids:?}");

    let mut guard = events.get(second).unwrap();
    guard.forbidden_to = 1;
    events.set(&world, second, guard).unwrap();
    assert!(planned(&world, &mut events, start, 150.0).ids().all(|id| id < second));
}

#[test]
fn a_route_joins_groups_of_events_that_are_far_apart() {
    let (world, mut events) = scattered(0, 200, 0);
    for (x, y) in [(0, 0), (190, 0), (190, 190), (0, 190)] {
        for index in 0..25 {
            events.add(&world, Event::new(Cell::new(x + index % 5, y + index / 5), 1.0)).unwrap();
        }
    }
    // Three sides of the square cost at most 570, and each group costs 24 more.
    assert_eq!(planned(&world, &mut events, Place::new(0, 0, 0), 700.0).value(), 100.0);
}

#[test]
fn a_route_among_many_events_floods_its_budget_only_a_few_times() {
    let (mut world, mut events) = scattered(2000, 400, 1);
    // With a stop cell, the floods of the route and of the field use the same method.
    world.floor_mut(0).unwrap().set_stop(Cell::new(0, 0), true).unwrap();
    for (id, mut event) in events.iter().step_by(5).collect::<Vec<_>>() {
        event.is_blocking = true;
        events.set(&world, id, event).unwrap();
    }
    let (start, kind) = (Place::new(200, 200, 0), fast_grid::FloodKind::Outward);
    let blocked = stopped(&world, &events, &[]);
    let mut field =
        fast_grid::Field::new(&blocked, kind, &[(start, 0.0)], 600.0, &Agent::default()).unwrap();
    field.finish().unwrap();
    let steps = planned(&world, &mut events, start, 600.0).steps();
    assert!(steps < 20 * field.steps(), "{steps} against {}", field.steps());
}
