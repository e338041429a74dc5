//! Sight, ranges, attacks and areas against plain, slow versions that go by positions in the world.

mod support;

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap, HashSet};

use fast_grid::{Agent, Cell, Error, Field, FloodKind, Map, PathStatus, Place, Region, World};
use fast_grid::{TileLayout, TileOffsetAxis, TileShape};
use support::rules::{Game, Graph, is_about, is_hex};

fn cells(map: &Map) -> Vec<Cell> {
    let Region { x, y, width, height } = map.region();
    (0..width * height).map(|index| Cell::new(x + index % width, y + index / width)).collect()
}

fn places(world: &World) -> Vec<Place> {
    let on_floor = |(map, floor)| cells(map).into_iter().map(move |cell| Place { cell, floor });
    world.floors().iter().zip(0..).flat_map(on_floor).collect()
}

/// A random game with more walls, and with windows and smoke.
fn game(seed: u64, side: i32) -> Game {
    let mut game = Game::new(seed, side);
    let share = [0, 15, 40, 80][game.dice.usize(..4)];
    for Place { cell, floor } in places(&game.world) {
        let map = game.world.floor_mut(floor).unwrap();
        if game.dice.u8(..) < share {
            map.set_solid(cell, true).unwrap();
        }
        if seed.is_multiple_of(3) && game.dice.u8(..20) == 0 {
            map.set_opacity(cell, Some(game.dice.bool())).unwrap();
        }
    }
    game
}

/// A map with the same tiling and rules for diagonals, and nothing on it.
fn emptied(old: &Map) -> Map {
    let mut map = Map::new(old.region()).unwrap();
    map.set_layout(old.layout()).and(map.set_wraps(old.wraps())).unwrap();
    map.set_diagonal_mode(old.diagonal_mode());
    map.set_diagonal_cost(old.diagonal_cost()).unwrap();
    map
}

/// Converts between cells and coordinates in which neighbours are 1 apart. Cells have a size of 4.
struct Axes<'a>(&'a Map);

impl Axes<'_> {
    fn basis(&self) -> [[f64; 2]; 2] {
        let tiling = self.0.layout().tiling;
        let basis = match tiling.shape {
            TileShape::Hexagon => [[4.0, 0.0], [2.0, 3.0]],
            TileShape::HalfOffsetSquare => [[4.0, 0.0], [2.0, 4.0]],
            TileShape::Isometric => [[2.0, 2.0], [-2.0, 2.0]],
            _ => [[4.0, 0.0], [0.0, 4.0]],
        };
        basis.map(
            |[x, y]| if tiling.offset_axis == TileOffsetAxis::Vertical { [y, x] } else { [x, y] },
        )
    }

    fn offset(&self, from: Cell, to: Cell) -> [f64; 2] {
        let [from, to] = [from, to].map(|cell| self.0.layout().centre_of(cell));
        let ([x, y], [[a, b], [c, d]]) =
            ([0, 1].map(|axis| f64::from(to[axis] - from[axis])), self.basis());
        [x * d - y * c, y * a - x * b].map(|part| part / (a * d - b * c))
    }

    /// The cell that is nearest to an offset, unless that is off the map.
    fn cell(&self, from: Cell, [i, j]: [f64; 2]) -> Option<Cell> {
        let mut whole = [i, j, -i - j].map(f64::round);
        let errors = [whole[0] - i, whole[1] - j, whole[2] + i + j].map(f64::abs);
        if is_hex(self.0) {
            let worst = (0..3).max_by(|&a, &b| errors[a].total_cmp(&errors[b])).unwrap();
            whole[worst] -= whole.iter().sum::<f64>();
        }
        let (layout, region, basis) = (self.0.layout(), self.0.region(), self.basis());
        let along = |axis: usize| (whole[0] * basis[0][axis] + whole[1] * basis[1][axis]) as f32;
        let cell =
            layout.cell_at([0, 1].map(|axis| layout.centre_of(from)[axis] + along(axis))).unwrap();
        let wrap = |axis: usize, at: i32, first: i32, length| {
            if self.0.wraps()[axis] { first + (at - first).rem_euclid(length) } else { at }
        };
        let cell = Cell::new(
            wrap(0, cell.x, region.x, region.width),
            wrap(1, cell.y, region.y, region.height),
        );
        region.contains(cell).then_some(cell)
    }

    fn steps(&self, [i, j]: [f64; 2]) -> f64 {
        i.abs().max(j.abs()).max(if is_hex(self.0) { (i + j).abs() } else { 0.0 })
    }

    /// The offsets to a cell that lead at most halfway round the map.
    fn copies(&self, from: Cell, to: Cell) -> Vec<[f64; 2]> {
        let Region { width, height, .. } = self.0.region();
        let along = |axis: usize, from: i32, to: i32, length: i32| {
            let laps = [to - length, to, to + length].into_iter();
            let is_near = move |&at: &i32| 2 * (at - from).abs() <= length;
            if self.0.wraps()[axis] { laps.filter(is_near).collect() } else { vec![to] }
        };
        let rows = along(1, from.y, to.y, height);
        let columns = along(0, from.x, to.x, width).into_iter();
        columns
            .flat_map(|x| rows.iter().map(move |&y| self.offset(from, Cell::new(x, y))))
            .collect()
    }

    /// Casts rays that end beside the centre of a cell, by each of `shifts`.
    fn has_ray(&self, from: Cell, offset: [f64; 2], shifts: &[f64]) -> bool {
        let depth = self.steps(offset);
        let rows =
            [[1.0, 0.0], [0.0, 1.0], [1.0, -1.0]].into_iter().take(2 + usize::from(is_hex(self.0)));
        let ends = rows.flat_map(|row| {
            shifts.iter().map(move |by| [0, 1].map(|axis| offset[axis] + row[axis] * by))
        });
        depth == 0.0
            || ends.filter(|&end| (self.steps(end) - depth).abs() < 1e-9).any(|end| {
                (1..depth as i32).all(|step| {
                    let cell = self.cell(from, end.map(|part| part * f64::from(step) / depth));
                    cell.is_some_and(|cell| !self.0.is_opaque(cell).unwrap())
                })
            })
    }

    fn sees(&self, from: Cell, to: Cell, radius: f64) -> bool {
        let across: Vec<_> = (0..61).map(|at| (f64::from(at) + 0.4) / 61.0 - 0.5).collect();
        let shifts = if self.0.is_opaque(to).unwrap() { &across[..] } else { &CENTRE };
        self.copies(from, to).into_iter().any(|offset @ [i, j]| {
            let distance = if is_hex(self.0) { self.steps(offset) } else { i.hypot(j) };
            distance <= radius && self.has_ray(from, offset, shifts)
        })
    }

    fn can_attack(&self, from: Cell, to: Cell, (least, most, needs_sight): Weapon) -> bool {
        let diagonal = match self.0.diagonal_mode() {
            _ if is_hex(self.0) => 1.0,
            fast_grid::DiagonalMode::Never => 2.0,
            _ => self.0.diagonal_cost(),
        };
        let is_in_range = |distance: f64| (least - 1e-9..=most + 1e-9).contains(&distance);
        let has_line = |offset @ [i, j]: [f64; 2]| {
            is_in_range(self.steps(offset) + (diagonal - 1.0) * i.abs().min(j.abs()))
                && self.has_ray(from, offset, &CENTRE)
        };
        is_in_range(self.0.distance(from, to).unwrap())
            && (!needs_sight || self.copies(from, to).into_iter().any(has_line))
    }
}

/// A line that passes exactly between two cells needs only one of them to be clear.
const CENTRE: [f64; 2] = [-1e-5, 1e-5];

type Weapon = (f64, f64, bool);

fn weapon(game: &mut Game) -> Weapon {
    let least = [0.0, 1.0, 2.0][game.dice.usize(..3)];
    (least, least + [0.0, 0.5, 2.0, 5.0][game.dice.usize(..4)], game.dice.u8(..3) > 0)
}

#[test]
fn visible_cells_are_those_that_plain_rays_reach() {
    let mut hidden = 0;
    for seed in 0..600 {
        // Wide maps have rows of sight that span several words.
        let mut game = game(seed, if seed % 50 == 0 { 80 } else { 14 });
        let map = game.world.floors()[0].clone();
        let (all, mut viewers, mut fog) = (cells(&map), Vec::new(), Vec::new());
        for _ in 0..3 {
            let from = all[game.dice.usize(..all.len())];
            let radius = [0.0, 1.0, 2.5, 5.0, f64::INFINITY, f64::INFINITY][game.dice.usize(..6)];
            let visible = map.visible_cells(from, radius).unwrap();
            // The rays to a far wall are too few to find every part of it that is in view.
            let is_sure = |to: &Cell| seed % 50 > 0 || map.is_opaque(*to) == Ok(false);
            let expected = all.iter().copied().filter(|&to| Axes(&map).sees(from, to, radius));
            assert_eq!(
                visible.iter().copied().filter(is_sure).collect::<Vec<_>>(),
                expected.filter(is_sure).collect::<Vec<_>>(),
                "seed {seed}, {from}, {radius}"
            );
            for &to in &all {
                let sees = map.can_see(from, to, radius).unwrap();
                assert_eq!(sees, visible.contains(&to), "seed {seed}, {from} to {to}");
                if [from, to].iter().all(|&end| map.is_opaque(end) == Ok(false)) {
                    assert_eq!(map.can_see(to, from, radius), Ok(sees), "seed {seed}");
                    hidden += u32::from(!sees && radius.is_infinite());
                }
            }
            viewers.push(((from, radius), visible));
        }
        fog.resize(all.len(), 0);
        map.update_fog(&[viewers[0].0], &mut fog).unwrap();
        map.update_fog(&[viewers[1].0, viewers[2].0], &mut fog).unwrap();
        let expected = all.iter().map(|cell| {
            match viewers.iter().rposition(|(_, visible)| visible.contains(cell)) {
                None => 0,
                Some(0) => Map::EXPLORED,
                Some(_) => Map::VISIBLE,
            }
        });
        assert_eq!(fog, expected.collect::<Vec<_>>(), "seed {seed}");
    }
    assert!(hidden > 3000, "{hidden}");
}

#[test]
fn every_cell_of_a_room_sees_all_its_walls_and_nothing_beyond() {
    for shape in [TileShape::Square, TileShape::Hexagon] {
        let mut map = Map::new(Region::new(-20, -20, 41, 41)).unwrap();
        let mut layout = map.layout();
        (layout.tiling.shape, layout.tiling.layout) = (shape, TileLayout::StackedOffset);
        map.set_layout(layout).and(map.set_diagonal_cost(1.0)).unwrap();
        let within = |map: &Map, steps| map.cells_in_range(Cell::new(0, 0), 0.0..=steps).unwrap();
        for wall in map.ring(Cell::new(0, 0), 9.0).unwrap() {
            map.set_solid(wall, true).unwrap();
        }
        for viewer in within(&map, 8.0) {
            assert_eq!(map.visible_cells(viewer, f64::INFINITY), Ok(within(&map, 9.0)), "{viewer}");
        }
    }
}

#[test]
fn distances_ranges_and_lines_are_those_of_a_plain_dijkstra_on_an_empty_map() {
    let mut checked = 0;
    for seed in 0..1500 {
        let mut game = Game::new(seed, if seed % 20 == 0 { 40 } else { 14 });
        let from = game.place();
        let (map, (least, most, _)) =
            (game.world.floor(from.floor).unwrap().clone(), weapon(&mut game));
        let (from, all) = (from.cell, cells(&map));
        let distance = |&to: &Cell| map.distance(from, to).unwrap();
        let matching = |is_wanted: &dyn Fn(f64) -> bool| {
            Ok(all.iter().copied().filter(|to| is_wanted(distance(to))).collect())
        };
        let in_range = matching(&|distance| (least - 1e-9..=most + 1e-9).contains(&distance));
        assert_eq!(map.cells_in_range(from, least..=most), in_range, "seed {seed}");
        let on_ring = matching(&|distance| distance > most - 1.0 + 1e-9 && distance <= most + 1e-9);
        assert_eq!(map.ring(from, most), on_ring, "seed {seed}");

        // The edge of a map of diamonds can block the steps of the shortest path.
        let mut empty = emptied(&map);
        let is_diamonds = map.layout().tiling.shape == TileShape::Isometric;
        if is_diamonds && map.diagonal_mode() != fast_grid::DiagonalMode::Never {
            empty.set_diagonal_mode(fast_grid::DiagonalMode::Always);
        }
        if is_diamonds && map.region().width.min(map.region().height) < 2 {
            continue;
        }
        let graph = Graph::new(&empty.into(), &Agent::default(), from.into());
        for (Place { cell: to, .. }, cost) in graph.costs() {
            let context = format!("seed {seed}, {from} to {to}");
            assert!(is_about(distance(&to), cost), "{context}: {} for {cost}", distance(&to));
            let line = map.line(from, to).unwrap();
            assert_eq!([line[0], line[line.len() - 1]], [from, to], "{context}");
            assert!(line.iter().rev().eq(&map.line(to, from).unwrap()), "{context}");
            let step = |pair: &[Cell]| {
                let arcs = graph.nodes[&pair[0].into()].arcs.iter();
                arcs.filter(|arc| arc.to.cell == pair[1])
                    .map(|arc| arc.cost)
                    .fold(f64::INFINITY, f64::min)
            };
            assert!(is_about(line.windows(2).map(step).sum(), cost), "{context}: {line:?}");
            let [i, j] = Axes(&map).offset(from, to);
            for &cell in line.iter().filter(|_| map.wraps() == [false; 2]) {
                let [x, y] = Axes(&map).offset(from, cell);
                assert!(
                    (x * j - y * i).abs() <= i.abs().max(j.abs()) + 1e-9,
                    "{context}: {line:?}"
                );
            }
            checked += 1;
        }
    }
    assert!(checked > 50_000, "{checked}");
}

#[test]
fn attackable_cells_and_firing_positions_are_those_of_testing_each_pair() {
    let mut found = 0;
    for seed in 0..500 {
        let mut game = game(seed, if seed % 12 == 0 { 45 } else { 12 });
        let (start, weapon @ (least, most, needs_sight)) = (game.place(), weapon(&mut game));
        let (target, agent, world) = (game.place(), &game.agents[0], &game.world);
        let can_attack = |stand: Place, target: Place| {
            let axes = Axes(world.floor(stand.floor).unwrap());
            let under = world.footprint(stand, agent).unwrap();
            stand.floor == target.floor
                && under.iter().any(|from| axes.can_attack(from.cell, target.cell, weapon))
        };

        let mut field = Field::new(world, FloodKind::Outward, &[(start, 0.0)], 3.0, agent).unwrap();
        field.finish().unwrap();
        let stands: Vec<_> = field.places().unwrap().collect();
        let mut expected = places(world);
        expected.retain(|&target| stands.iter().any(|&stand| can_attack(stand, target)));
        assert_eq!(
            field.attackable_places(least..=most, needs_sight).unwrap(),
            expected,
            "seed {seed}"
        );
        let first_floor = cells(&world.floors()[0]);
        let mut counts = vec![7; first_floor.len()];
        field.add_threat(0, least..=most, needs_sight, &mut counts).unwrap();
        let count = |&cell: &Cell| 7 + u8::from(expected.contains(&cell.into()));
        assert_eq!(counts, first_floor.iter().map(count).collect::<Vec<_>>(), "seed {seed}");

        let (mut best, mut has_turns) = (None::<f64>, false);
        for stand in places(world).into_iter().filter(|&stand| can_attack(stand, target)) {
            let mut exact = agent.clone();
            exact.stop_beside_solid_goal = false;
            let turns = world.find_turns(start, stand, [f64::INFINITY; 2], &exact).unwrap();
            has_turns |= turns.last().is_some_and(|last| last.status() == PathStatus::Found);
            let path = world.find_path(start, stand, &exact);
            if path.status() == PathStatus::Found {
                best = Some(best.map_or(path.cost(), |best| best.min(path.cost())));
            }
        }
        let path =
            world.find_path_to_range(start, target, least..=most, needs_sight, agent).unwrap();
        assert_eq!(path.status() == PathStatus::Found, best.is_some(), "seed {seed}");
        assert!(!has_turns || path.cost().is_finite(), "seed {seed}");
        if let Some(best) = best {
            let end = Graph::new(world, agent, start).walk(&path, &format!("seed {seed}"));
            assert!(is_about(path.cost(), best) && can_attack(end, target), "seed {seed}");
            assert_eq!(path.goal_place(), Some(end), "seed {seed}");
            found += 1;
        }
    }
    assert!(found > 100, "{found}");
}

/// Numbers the sets of cells that the moves of a graph join, in either direction.
fn plain_areas(graph: &Graph) -> HashMap<Place, usize> {
    let is_open = |place: &Place| graph.nodes[place].price.is_finite();
    let mut joined: HashMap<Place, Vec<Place>> = HashMap::new();
    for (&from, node) in graph.nodes.iter().filter(|(from, node)| is_open(from) && !node.is_stop) {
        for arc in node.arcs.iter().filter(|arc| arc.cost.is_finite()) {
            joined.entry(from).or_default().push(arc.to);
            joined.entry(arc.to).or_default().push(from);
        }
    }
    let mut areas = HashMap::new();
    for (number, &first) in graph.nodes.keys().filter(|place| is_open(place)).enumerate() {
        let mut pending = vec![first];
        while let Some(place) = pending.pop() {
            if let Entry::Vacant(entry) = areas.entry(place) {
                entry.insert(number);
                pending.extend(joined.get(&place).into_iter().flatten());
            }
        }
    }
    areas
}

#[test]
fn areas_and_rooms_are_those_of_a_plain_flood_fill_after_each_edit() {
    let mut split = 0;
    for seed in 0..400 {
        let mut game = game(seed, if seed % 25 == 0 { 70 } else { 14 });
        let (mut agent, is_rooms) = (game.agents[0].clone(), seed % 4 == 0);
        agent.set_allowed_region(None).unwrap();
        agent.set_allowed_places(None);
        if is_rooms {
            agent = Agent::default();
            agent.set_blocking_layers(2);
        }
        for round in 0..3 {
            let (start, all, mut plain) = (game.place(), places(&game.world), game.world.clone());
            if is_rooms {
                *plain.links_mut() = Default::default();
                for floor in 0..plain.floors().len() as i32 {
                    *plain.floor_mut(floor).unwrap().links_mut() = Default::default();
                }
            }
            // The plain graph lifts a body off the layers at its start, so that start must have none.
            let is_bare = |&place: &Place| {
                plain.footprint(place, &agent).unwrap().iter().all(|under| {
                    let map = plain.floor(under.floor).unwrap();
                    map.layers(under.cell) == Ok(0) && map.is_stop(under.cell) == Ok(false)
                })
            };
            let Some(bare) = all.iter().copied().find(is_bare) else { continue };
            let expected = plain_areas(&Graph::new(&plain, &agent, bare));
            let areas = if is_rooms { game.world.rooms(2) } else { game.world.areas(&agent) };
            let context = format!("seed {seed}, round {round}");
            let ids: Vec<_> = all.iter().map(|&place| areas.id(place).unwrap()).collect();
            let pairs: BTreeSet<_> =
                ids.iter().zip(&all).map(|(id, place)| (id, expected.get(place))).collect();
            assert!(pairs.iter().all(|(id, number)| id.is_some() == number.is_some()), "{context}");
            let counts = [
                pairs.iter().map(|pair| pair.0).collect::<HashSet<_>>().len(),
                pairs.iter().map(|pair| pair.1).collect::<HashSet<_>>().len(),
            ];
            assert_eq!(counts, [pairs.len(); 2], "{context}");
            let bulk = (0..plain.floors().len() as i32).flat_map(|floor| areas.ids(floor).unwrap());
            assert!(bulk.map(|id| u32::try_from(id).ok()).eq(ids.iter().copied()), "{context}");
            // Lockstep games need ids that do not depend on which edits led to the map.
            let reload = |map: &Map| Map::from_bytes(&map.to_bytes().unwrap()).unwrap();
            let floors = game.world.floors().iter().map(reload);
            let copy = World::new(floors, game.world.links().clone()).unwrap();
            let fresh = if is_rooms { copy.rooms(2) } else { copy.areas(&agent) };
            assert_eq!(fresh.ids(start.floor), areas.ids(start.floor), "{context}");
            let is_same = |place: &Place| {
                expected.get(place).is_some_and(|own| Some(own) == expected.get(&start))
            };
            assert_eq!(
                areas.places(start),
                Ok(all.into_iter().filter(is_same).collect()),
                "{context}"
            );
            split += u32::from(pairs.len() > 2);
            (0..4).for_each(|_| game.edit());
        }
    }
    assert!(split > 300, "{split}");
}

#[test]
fn long_narrow_maps_and_huge_ranges_end_quickly() {
    let mut map = Map::new(Region::new(0, 0, 2, Region::MAX_SIDE)).unwrap();
    let (first, last) = (Cell::new(0, 0), Cell::new(1, Region::MAX_SIDE - 1));
    assert_eq!(map.can_see(first, last, f64::INFINITY), Ok(true));
    map.set_wraps([true; 2]).unwrap();
    assert_eq!(map.visible_cells(first, f64::INFINITY).unwrap().len(), 2 << 20);
    assert_eq!(map.line(first, last), Ok(vec![first, last]));

    let world = World::from(Map::new(Region::new(0, 0, 5000, 5000)).unwrap());
    let all = world.floors()[0].cells_in_range(first, 0.0..=f64::INFINITY);
    assert_eq!(all, Err(Error::TooManyCells(1 << 24)));
    let mut field =
        Field::new(&world, FloodKind::Outward, &[(first.into(), 0.0)], 9.0, &Agent::default())
            .unwrap();
    field.finish().unwrap();
    assert_eq!(field.attackable_places(0.0..=1e300, true), Err(Error::TooManyCells(1 << 28)));
}
