//! Connected components under every rule and tiling, against a plain Dijkstra.

mod support;

use fast_grid::{
    Agent, Cell, Link, Links, Map, PathStatus, Place, Region, Search, TileShape, World,
};
use support::rules::{Game, Graph, gap};

/// Adds solid cells and thin walls, until the map is close to falling apart.
fn clutter(game: &mut Game, count: i32) {
    for _ in 0..count {
        let place = game.place();
        let beside =
            Cell::new(place.cell.x + game.dice.i32(-1..2), place.cell.y + game.dice.i32(-2..3));
        let map = game.world.floor_mut(place.floor).unwrap();
        match game.dice.u8(..8) {
            0..3 => map.set_solid(place.cell, true).unwrap(),
            3 if game.agents[0].size() == 1 => map.set_stop(place.cell, true).unwrap(),
            // This is refused if the cells are not neighbours.
            kind => _ = map.set_edge_blocked(place.cell, beside, true, kind == 4),
        }
    }
}

/// Checks every place after each round of edits. Returns how many could not and could be reached.
fn check_game(seed: u64, side: i32) -> [usize; 2] {
    let (mut game, mut counts) = (Game::new(seed, side), [0; 2]);
    let mut agent = game.agents[0].clone();
    agent.set_wall_distance(agent.wall_distance().min(u8::from(side < 20))).unwrap();
    agent.set_turn_cost(0.0).unwrap();
    agent.set_allowed_places(None);
    agent.stop_beside_solid_goal = false;
    let cells: i32 =
        game.world.floors().iter().map(|map| map.region().width * map.region().height).sum();
    clutter(&mut game, cells * (seed % 4) as i32 / 3 / i32::from(agent.size()).pow(3));
    for round in 0..3 {
        (0..3 * round).for_each(|_| game.edit());
        clutter(&mut game, round * (seed % 2) as i32);
        let (start, goal, world) = (game.place(), game.place(), &game.world);
        let open = world.closest_open_place(start, &agent).unwrap();
        let graph = Graph::new(world, &agent, open.filter(|_| round > 0).unwrap_or(start));
        let (costs, context) = (graph.costs(), format!("seed {seed}, round {round}"));

        let mut partial = agent.clone();
        partial.allow_partial_path = true;
        let before = world.find_path(graph.start, goal, &partial);
        // A search that fails under a cost limit asks the components whether any path exists.
        let mut limited = agent.clone();
        limited.set_max_cost(0.25).unwrap();
        for (&place, node) in &graph.nodes {
            let is_reached = costs.contains_key(&place);
            if graph.may_start && node.price.is_finite() && agent.allowed_region().is_none() {
                let status = world.find_path(graph.start, place, &limited).status();
                assert_eq!(status != PathStatus::Unreachable, is_reached, "{context}, {place}");
                counts[usize::from(is_reached)] += 1;
            }
            assert_eq!(
                world.is_reachable(graph.start, place, &agent),
                Ok(is_reached),
                "{context}, {place}"
            );
        }
        assert_eq!(world.find_path(graph.start, goal, &partial), before, "{context}");
        if graph.may_start {
            let least = costs.keys().map(|&place| gap(world, place, goal)).min();
            assert_eq!(Some(gap(world, graph.walk(&before, &context), goal)), least, "{context}");
        }
    }
    counts
}

#[test]
fn components_agree_with_dijkstra_after_edits() {
    for (seeds, side) in [(0..300, 10), (300..324, 70)] {
        let counts = seeds.map(|seed| check_game(seed, side));
        let counts = counts.fold([0; 2], |sum, counts| [sum[0] + counts[0], sum[1] + counts[1]]);
        assert!(counts.iter().all(|&count| count > 3000), "{counts:?}");
    }
}

/// Maps that a full wall cuts in two, between columns 99 and 100.
fn divided_worlds() -> Vec<World> {
    let open = Map::new(Region::new(0, 0, 200, 200)).unwrap();
    let [mut solid, mut thin, mut one_way, mut stops] = [(); 4].map(|()| open.clone());
    for y in 0..200 {
        let (left, right) = (Cell::new(99, y), Cell::new(100, y));
        solid.set_solid(right, true).unwrap();
        stops.set_stop(left, true).unwrap();
        thin.set_edge_blocked(left, right, true, false).unwrap();
        one_way.set_edge_blocked(left, right, true, true).unwrap();
    }
    let [mut hexes, mut wrapping, mut linked] = [(); 3].map(|()| solid.clone());
    let mut layout = hexes.layout();
    layout.tiling.shape = TileShape::Hexagon;
    hexes.set_layout(layout).unwrap();
    wrapping.set_wraps([false, true]).unwrap();
    let mut back = Link::new(Cell::new(150, 9), Cell::new(9, 9), 1.0);
    back.is_one_way = true;
    linked.add_link(back).unwrap();
    let mut floors = World::new([thin.clone(), solid], Links::default()).unwrap();
    floors.add_link(Link::new(Place::new(5, 5, 0), Place::new(5, 5, 1), 1.0)).unwrap();
    [thin, one_way, stops, hexes, wrapping, linked]
        .map(World::from)
        .into_iter()
        .chain([floors])
        .collect()
}

#[test]
fn a_goal_behind_a_wall_is_not_flooded_for() {
    let (start, goals, mut agent) =
        (Place::new(80, 90, 0), [Place::new(150, 90, 0)], Agent::default());
    agent.allow_partial_path = true;
    for (index, mut world) in divided_worlds().into_iter().enumerate() {
        for edit in 0..2 {
            world.floor_mut(0).unwrap().set_solid(Cell::new(30, 30), edit == 0).unwrap();
            // The first search finds the components in slices, and the second finds them ready.
            let [cold, warm] = [(); 2].map(|()| {
                let mut search = Search::in_world(world.clone(), start, &goals, &agent);
                while !search.advance_until(std::time::Instant::now()) {}
                (search.steps(), search.into_path())
            });
            // On hexes, a cell of a shifted row is closer to the goal, and one step farther away.
            let cost = if index == 3 { 20.0 } else { 19.0 };
            assert_eq!(cold, warm, "world {index}");
            assert_eq!(
                (cold.1.status(), cold.1.cost()),
                (PathStatus::Partial, cost),
                "world {index}"
            );
            // The start's side of the wall has 20,000 cells.
            assert!(cold.0 < 6000, "world {index} took {} steps", cold.0);
        }
    }
}

#[test]
fn changing_a_link_changes_what_is_reachable() {
    let (start, goal, agent) = (Place::new(80, 90, 0), Place::new(150, 90, 0), Agent::default());
    for mut world in divided_worlds() {
        assert_eq!(world.is_reachable(start, goal, &agent), Ok(false));
        let id =
            world.add_link(Link::new(Place::new(0, 199, 0), Place::new(199, 0, 0), 1.0)).unwrap();
        for is_enabled in [true, false, true] {
            world.links_mut().set_enabled(id, is_enabled).unwrap();
            assert_eq!(world.is_reachable(start, goal, &agent), Ok(is_enabled));
        }
    }
}
