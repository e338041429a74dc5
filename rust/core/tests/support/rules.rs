//! Random worlds with every rule, and their moves listed cell by cell as the manual words them.

use std::collections::{BTreeSet, HashMap};

use fast_grid::{Agent, Cell, DiagonalMode, Link, Links, Map, Path, Place, Region, World};
use fast_grid::{TileLayout as Layout, TileOffsetAxis, TileShape};
use fastrand::Rng;

use super::{Below, MODES, is_near};

type Offset = (i32, i32);

/// The kinds of thin wall and of link that games use.
const KINDS: [u8; 3] = [0, 1, 31];

pub struct Game {
    pub world: World,
    pub agents: Vec<Agent>,
    pub dice: Rng,
    /// A bit for each kind of edit that this game has.
    kinds: u32,
    thin_walls: Vec<(Place, Cell)>,
    /// The dice for heights, kinds, digging and rectangles, if this game has them.
    extras: Option<Rng>,
}

impl Game {
    pub fn new(seed: u64, longest_side: i32) -> Self {
        let mut dice = Rng::with_seed(seed);
        // Some games have prices alone, since those take another search.
        let is_tame = dice.u8(..3) == 0;
        let floors: Vec<_> = (0..if is_tame { 1 } else { [1, 1, 2, 3][dice.below(4)] })
            .map(|_| floor(&mut dice, longest_side, is_tame))
            .collect();
        let kinds = (dice.u32(..) | dice.u32(..)) & if is_tame { 0xFF } else { !0 };
        let mut game = Self {
            world: World::new(floors, Links::default()).unwrap(),
            agents: Vec::new(),
            thin_walls: Vec::new(),
            dice,
            kinds,
            extras: None,
        };
        game.choose_extras(seed);
        let cells: i32 =
            game.world.floors().iter().map(|map| map.region().width * map.region().height).sum();
        (0..game.dice.i32(0..20 + cells / 8)).for_each(|_| game.edit());
        game.agents = (0..2).map(|_| game.agent(is_tame)).collect();
        game
    }

    /// A game with many solid cells and few rules, as most real maps are.
    pub fn sparse(seed: u64) -> Self {
        let mut dice = Rng::with_seed(seed);
        let is_square = dice.u8(..4) > 0;
        let floors = (0..[1, 1, 2][dice.below(3)]).map(|_| {
            let mut map = floor(&mut dice, 1, is_square);
            let (width, height) = (2 * dice.i32(17..36), 2 * dice.i32(17..36));
            map.set_region(Region { width, height, ..map.region() }).unwrap();
            let (Region { x, y, .. }, (walls, length)) =
                (map.region(), [(10, 40), (60, 20), (40, 1), (900, 1)][dice.below(4)]);
            for _ in 0..walls {
                let mut size = [dice.i32(1..=length), dice.i32(1..=length.min(2))];
                size.rotate_left(dice.below(2));
                map.fill_solid(
                    Region::new(x + dice.i32(0..width), y + dice.i32(0..height), size[0], size[1]),
                    true,
                );
            }
            map
        });
        let world = World::new(floors, Links::default()).unwrap();
        let mut game = Self {
            world,
            agents: vec![Agent::default()],
            thin_walls: Vec::new(),
            kinds: dice.u32(..) | 1 << 15,
            dice,
            extras: None,
        };
        game.choose_extras(seed);
        let is_tame = game.dice.bool();
        let agent = game.agent(is_tame);
        game.agents.push(agent);
        (0..game.dice.below(16)).for_each(|_| game.edit());
        for _ in 0..[0, 0, 3, 600][game.dice.below(4)] {
            let from = game.place();
            let map = game.world.floor_mut(from.floor).unwrap();
            let way = steps(map)[game.dice.below(steps(map).len())];
            if let Some(to) = shift(map, from.cell, way) {
                map.set_edge_blocked(from.cell, to, true, game.dice.u8(..4) == 0).unwrap();
                game.thin_walls.push((from, to));
            }
        }
        game
    }

    fn choose_extras(&mut self, seed: u64) {
        let mut dice = Rng::with_seed(!seed);
        for floor in 0..self.world.floors().len() as i32 {
            super::vary_diagonal_cost(self.world.floor_mut(floor).unwrap(), &mut dice);
        }
        self.extras = dice.bool().then_some(dice);
    }

    fn add_extras_to(&mut self, agent: &mut Agent) {
        let Some(dice) = &mut self.extras else { return };
        let cost = |dice: &mut Rng| [0.0, 0.0, 0.5, 2.25, 7.0, f32::INFINITY][dice.below(6)];
        let limit = |dice: &mut Rng| [0.0, 1.0, 1.25, 2.0, f32::INFINITY][dice.below(5)];
        for rule in 0..5 {
            match rule {
                _ if dice.u8(..[2, 2, 2, 4, 5][rule]) > 0 => Ok(()),
                0 => agent.set_max_climb(limit(dice)).and(agent.set_max_drop(limit(dice))),
                1 => KINDS.into_iter().try_for_each(|kind| agent.set_edge_cost(kind, cost(dice))),
                2 => KINDS.into_iter().try_for_each(|kind| agent.set_link_cost(kind, cost(dice))),
                3 => agent.set_solid_cost(cost(dice)),
                _ => agent.set_footprint([dice.u8(1..4), dice.u8(1..4)]),
            }
            .unwrap();
        }
    }

    /// Edits a height, a kind of thin wall or a kind of link.
    fn edit_extras(&mut self, Place { cell, floor }: Place) {
        let Some(dice) = &mut self.extras else { return };
        let (height, kind) = (f32::from(dice.i8(-3..6)) / 2.0, KINDS[dice.below(3)]);
        let map = self.world.floor_mut(floor).unwrap();
        let next = shift(map, cell, steps(map)[dice.below(steps(map).len())]);
        let newest = |links: &Links| links.iter().last().map(|(id, _)| id);
        match (dice.u8(..8), next.filter(|&next| next != cell)) {
            (0, _) => map.set_height(cell, height),
            (1, _) => map
                .fill_height(Region::new(cell.x, cell.y, dice.i32(1..12), dice.i32(1..12)), height),
            (2, Some(next)) => map.set_edge_kind(cell, next, kind, dice.u8(..4) == 0),
            (3, _) => newest(map.links()).map_or(Ok(()), |id| map.links_mut().set_kind(id, kind)),
            (4, _) => newest(self.world.links())
                .map_or(Ok(()), |id| self.world.links_mut().set_kind(id, kind)),
            _ => Ok(()),
        }
        .unwrap();
    }

    /// Makes the world cheaper: opens solid cells, removes a thin wall, and lowers a weight.
    pub fn dig(&mut self) {
        let Place { cell, floor } = self.place();
        let (map, dice) = (self.world.floor_mut(floor).unwrap(), &mut self.dice);
        map.fill_solid(Region::new(cell.x, cell.y, dice.i32(1..9), dice.i32(1..4)), false);
        map.set_weight(cell, [1.0, 1.0, 1.0, 1.0, 0.5, 0.0][dice.below(6)]).unwrap();
        if let Some((from, to)) = self.thin_walls.pop() {
            self.world
                .floor_mut(from.floor)
                .unwrap()
                .set_edge_blocked(from.cell, to, false, self.dice.bool())
                .unwrap();
        }
    }

    pub fn place(&mut self) -> Place {
        let floor = self.dice.below(self.world.floors().len());
        self.place_on(floor as i32)
    }

    fn place_on(&mut self, floor: i32) -> Place {
        let Region { x, y, width, height } = self.world.floor(floor).unwrap().region();
        Place::new(x + self.dice.i32(0..width), y + self.dice.i32(0..height), floor)
    }

    fn agent(&mut self, is_tame: bool) -> Agent {
        let (mut agent, Place { cell, .. }) = (Agent::default(), self.place());
        for rule in 0..if is_tame { 5 } else { 10 } {
            let dice = &mut self.dice;
            let cost = |dice: &mut Rng| [0.0, 0.5, 1.0, 2.25, 7.0, f32::INFINITY][dice.below(6)];
            match rule {
                _ if dice.u8(..if rule < 8 { 3 } else { 8 }) > 0 => {}
                0 => (0..4).for_each(|kind| {
                    agent
                        .set_terrain_cost(
                            kind * 80,
                            cost(dice).min([3.0, f32::INFINITY][kind.min(1) as usize]),
                        )
                        .unwrap()
                }),
                1 => [1, 2, 32]
                    .into_iter()
                    .for_each(|layer| agent.set_layer_cost(layer, cost(dice)).unwrap()),
                2 => agent.set_size(dice.u8(2..4)).unwrap(),
                3 => agent
                    .set_wall_distance(dice.u8(1..5))
                    .and(agent.set_wall_cost(cost(dice)))
                    .unwrap(),
                4 => {
                    (agent.leave_solid_start, agent.stop_beside_solid_goal) =
                        (dice.bool(), dice.bool())
                }
                5 => {
                    (1..4).for_each(|kind| agent.set_travel_mode(kind * 80, dice.u8(..3)));
                    agent.set_crossing_cost(cost(dice).into()).unwrap();
                }
                6 => agent.set_turn_cost([0.01, 1.0, 9.0][dice.below(3)]).unwrap(),
                7 => agent.set_stopping_layers(2),
                8 => agent
                    .set_allowed_region(Some(Region::new(cell.x - 9, cell.y - 9, 19, 19)))
                    .unwrap(),
                _ => agent.set_allowed_places(Some((0..900).map(|_| self.place()).collect())),
            }
        }
        self.add_extras_to(&mut agent);
        agent
    }

    pub fn edit(&mut self) {
        let (at @ Place { cell, floor }, far) = (self.place(), self.place());
        let (other, kind) = (self.place_on(floor), self.dice.u8(..16));
        self.edit_extras(far);
        let Self { world, dice, kinds, .. } = self;
        let mut link = Link::new(at, far, [0.0, 1.0, 5.5, 30.0][dice.below(4)]);
        link.is_one_way = dice.bool();
        if *kinds >> kind & 1 == 0 {
            return;
        } else if kind == 15 {
            return world.add_link(link).map(drop).unwrap();
        }
        let map = world.floor_mut(floor).unwrap();
        let (patch, is_on) =
            (Region::new(cell.x, cell.y, dice.i32(1..9), dice.i32(1..9)), dice.u8(..4) > 0);
        let (layer, terrain) = ([1, 2, 32][dice.below(3)], dice.u8(..4) * 80);
        match kind {
            0 => map.set_solid(cell, is_on),
            1 => return map.fill_solid(Region { width: 1, ..patch }, dice.bool()),
            2 => map.fill_weight(patch, [1.0, 0.75, 3.0][dice.below(3)]),
            3 => map.set_weight(cell, [1.0, 2.0, f32::INFINITY][dice.below(3)]),
            4 => map.set_terrain(cell, terrain),
            5 => map.fill_terrain(patch, terrain),
            6 => map.set_layer(cell, layer, is_on),
            7 => map.fill_layer(patch, layer, !is_on),
            8..=10 => {
                let way = steps(map)[dice.below(steps(map).len())];
                let next = shift(map, cell, way).filter(|&next| next != cell);
                next.map_or(Ok(()), |next| map.set_edge_blocked(cell, next, is_on, kind == 8))
            }
            11 => map.set_stop(cell, is_on),
            12 => map.set_crossing(cell, is_on),
            13 => {
                (link.from.floor, link.to) = (0, other.cell.into());
                map.add_link(link).map(drop)
            }
            _ => match map.links().iter().last() {
                Some((id, _)) if is_on => map.links_mut().set_enabled(id, dice.bool()),
                Some((id, _)) => map.links_mut().remove(id),
                None => Ok(()),
            },
        }
        .unwrap();
    }
}

fn floor(dice: &mut Rng, longest_side: i32, is_tame: bool) -> Map {
    let [width, height] = [(); 2].map(|()| dice.i32(1..=longest_side));
    let mut map =
        Map::new(Region::new(dice.i32(-50..50), dice.i32(-50..50), width, height)).unwrap();
    map.set_diagonal_mode(MODES[dice.below(4)]);
    let mut layout = map.layout();
    layout.cell_size = [4.0; 2];
    if !is_tame && dice.bool() {
        let layouts = [
            Layout::Stacked,
            Layout::StackedOffset,
            Layout::StairsRight,
            Layout::StairsDown,
            Layout::DiamondRight,
            Layout::DiamondDown,
        ];
        layout.tiling.shape =
            [TileShape::Isometric, TileShape::HalfOffsetSquare, TileShape::Hexagon][dice.below(3)];
        layout.tiling.layout = layouts[dice.below(6)];
        layout.tiling.offset_axis =
            [TileOffsetAxis::Horizontal, TileOffsetAxis::Vertical][dice.below(2)];
    }
    map.set_layout(layout).unwrap();
    // Refused where staggered lines would not meet.
    _ = map.set_wraps([(); 2].map(|()| !is_tame && dice.u8(..4) == 0));
    map
}

pub fn is_hex(map: &Map) -> bool {
    matches!(map.layout().tiling.shape, TileShape::Hexagon | TileShape::HalfOffsetSquare)
}

/// In order round the cell.
fn steps(map: &Map) -> &'static [Offset] {
    match is_hex(map) {
        true => &[(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)],
        false => &[(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)],
    }
}

/// Goes by positions in the world, which the engine vouches for in the GDScript tests.
fn shift(map: &Map, cell: Cell, (i, j): Offset) -> Option<Cell> {
    let (layout, region) = (map.layout(), map.region());
    let is_diamond = matches!(layout.tiling.layout, Layout::DiamondRight | Layout::DiamondDown);
    let by = |mut offset: [i32; 2]| {
        offset.rotate_left((layout.tiling.offset_axis == TileOffsetAxis::Vertical).into());
        layout
            .cell_at([0, 1].map(|axis| layout.centre_of(cell)[axis] + offset[axis] as f32))
            .unwrap()
    };
    let Cell { x, y } = match layout.tiling.shape {
        TileShape::Hexagon => by([4 * i + 2 * j, 3 * j]),
        TileShape::HalfOffsetSquare => by([4 * i + 2 * j, 4 * j]),
        TileShape::Isometric if !is_diamond => by([2 * (i - j), 2 * (i + j)]),
        _ => Cell::new(cell.x + i, cell.y + j),
    };
    let wrap = |at: i32, first: i32, length: i32, wraps| {
        if wraps { first + (at - first).rem_euclid(length) } else { at }
    };
    let cell = Cell::new(
        wrap(x, region.x, region.width, map.wraps()[0]),
        wrap(y, region.y, region.height, map.wraps()[1]),
    );
    region.contains(cell).then_some(cell)
}

fn add(a: Offset, b: Offset) -> Offset {
    (a.0 + b.0, a.1 + b.1)
}

/// One floor for one agent.
struct Judge<'a> {
    map: &'a Map,
    agent: &'a Agent,
}

impl Judge<'_> {
    fn body(&self) -> impl Iterator<Item = Offset> + use<> {
        let [width, height] = self.agent.footprint().map(i32::from);
        (0..width * height).map(move |index| (index % width, index / width))
    }

    fn is_wall(&self, cell: Cell) -> bool {
        !super::is_open(self.map, cell)
    }

    fn mode(&self, cell: Cell) -> u8 {
        self.agent.travel_mode(self.map.terrain(cell).unwrap())
    }

    fn blocking(&self, cell: Cell) -> u32 {
        self.map.layers(cell).unwrap()
            & self.agent.blocking_layers()
            & !self.agent.stopping_layers()
            & !self.agent.pass_through_layers()
    }

    fn is_banned(&self, cell: Cell) -> bool {
        let can_dig =
            self.agent.solid_cost().is_finite() && self.map.weight(cell).unwrap().is_finite();
        (self.is_wall(cell) && !can_dig)
            || self.agent.terrain_cost(self.map.terrain(cell).unwrap()).is_infinite()
    }

    fn covers_wall(&self, cell: Cell) -> bool {
        self.body().filter_map(|at| shift(self.map, cell, at)).any(|under| self.is_wall(under))
    }

    /// The cost of the thin wall between two neighbours, or 0 if there is none.
    fn edge_cost(&self, from: Cell, to: Cell) -> f64 {
        let kind = self.map.edge_kind(from, to).ok().flatten();
        let cost = kind.map_or(0.0, |kind| self.agent.edge_cost(kind).unwrap());
        if cost > 0.0 && self.agent.size() > 1 { f64::INFINITY } else { cost.into() }
    }

    /// Whether any part of the body takes a step that fails a test.
    fn any_step(
        &self,
        cell: Cell,
        from: Offset,
        to: Offset,
        fails: impl Fn(Cell, Cell) -> bool,
    ) -> bool {
        self.body().any(|part| {
            let [a, b] = [from, to].map(|end| shift(self.map, cell, add(part, end)));
            a.zip(b).is_some_and(|(a, b)| fails(a, b))
        })
    }

    fn is_too_steep(&self, from: Cell, to: Cell) -> bool {
        let rise = self.map.height(to).unwrap() - self.map.height(from).unwrap();
        rise > self.agent.max_climb() || -rise > self.agent.max_drop()
    }

    /// Whether a step between the cells at two offsets is barred.
    fn is_barred(&self, cell: Cell, from: Offset, to: Offset) -> bool {
        let (Some(a), Some(b)) = (shift(self.map, cell, from), shift(self.map, cell, to)) else {
            return false;
        };
        let may_cross = self.agent.crossing_cost().is_finite()
            && [a, b].iter().any(|&end| self.map.is_crossing(end).unwrap());
        self.edge_cost(a, b).is_infinite() || (self.mode(a) != self.mode(b) && !may_cross)
    }

    /// The whole cells between the body and the cell at an offset; -1 under it.
    fn gap(&self, (i, j): Offset) -> i32 {
        let gaps = self.body().map(|(x, y)| match (i - x, j - y) {
            (0, 0) => -1,
            (i, j) if is_hex(self.map) => (i.abs() + j.abs() + (i + j).abs()) / 2 - 1,
            (i, j) => f64::from((i.abs() - 1).max(0)).hypot((j.abs() - 1).max(0).into()) as i32,
        });
        gaps.min().unwrap()
    }

    /// The gap to the nearest wall, up to `most`.
    fn clearance(&self, cell: Cell, most: i32) -> i32 {
        self.gap_to_walls(cell, most, true).max(0)
    }

    /// This is -1 if a wall is under the body.
    fn gap_to_walls(&self, cell: Cell, most: i32, counts_solids: bool) -> i32 {
        let span = -most..most + i32::from(self.agent.size());
        let sides = steps(self.map).iter().filter(|(i, j)| is_hex(self.map) || i * j == 0);
        let gaps = span.clone().flat_map(|j| span.clone().map(move |i| (i, j))).flat_map(|at| {
            let solid = shift(self.map, cell, at)
                .filter(|&other| counts_solids && self.is_wall(other))
                .map(|_| self.gap(at));
            let others = sides.clone().map(move |&side| add(at, side));
            let thin = others.filter(move |&other| {
                self.is_barred(cell, at, other) && self.is_barred(cell, other, at)
            });
            thin.map(move |other| self.gap(at).max(self.gap(other))).chain(solid)
        });
        gaps.fold(most, i32::min)
    }

    fn fits(&self, cell: Cell) -> bool {
        let is_free = |at| {
            shift(self.map, cell, at)
                .is_some_and(|under| !self.is_banned(under) && self.blocking(under) == 0)
        };
        self.body().all(is_free)
            && (self.agent.size() == 1 || self.gap_to_walls(cell, 0, false) == 0)
    }

    fn price(&self, cell: Cell) -> f64 {
        let (agent, distance) = (self.agent, self.agent.wall_distance().into());
        if !self.fits(cell) {
            return f64::INFINITY;
        }
        let lacking = if distance > 0 { distance - self.clearance(cell, distance) } else { 0 };
        let layers = (1..=32).filter(|&layer| self.map.is_in_layer(cell, layer).unwrap());
        let extra: f32 = layers
            .map(|layer| agent.layer_cost(layer).unwrap())
            .filter(|cost| cost.is_finite())
            .sum();
        f64::from(self.map.weight(cell).unwrap())
            * f64::from(agent.terrain_cost(self.map.terrain(cell).unwrap()))
            + f64::from(extra)
            + if self.covers_wall(cell) { f64::from(agent.solid_cost()) } else { 0.0 }
            + if lacking > 0 {
                f64::from(agent.wall_cost()) * f64::from(lacking) / f64::from(distance)
            } else {
                0.0
            }
    }

    fn may_step(
        &self,
        cell: Cell,
        step @ (i, j): Offset,
        is_open: impl Fn(Offset) -> bool,
    ) -> bool {
        let is_barred =
            |from, to| self.body().any(|part| self.is_barred(cell, add(part, from), add(part, to)));
        let bars_corner = |a, b| {
            self.edge_cost(a, b) > 0.0
                || (self.map.diagonal_mode() != DiagonalMode::Always && self.is_too_steep(a, b))
        };
        let is_free =
            |from, to| !is_barred(from, to) && !self.any_step(cell, from, to, bars_corner);
        let unwalled = [(i, 0), (0, j)].map(|flank| is_free((0, 0), flank) && is_free(flank, step));
        let clear = [unwalled[0] && is_open((i, 0)), unwalled[1] && is_open((0, j))];
        !is_barred((0, 0), step)
            && !self.any_step(cell, (0, 0), step, |a, b| self.is_too_steep(a, b))
            && match self.map.diagonal_mode() {
                _ if is_hex(self.map) || i * j == 0 => true,
                DiagonalMode::Always => unwalled == [true; 2] || clear != [false; 2],
                DiagonalMode::Never => false,
                DiagonalMode::AtLeastOneWalkable => clear != [false; 2],
                DiagonalMode::OnlyIfNoObstacles => clear == [true; 2],
            }
    }
}

pub fn clearance(map: &Map, agent: &Agent, cell: Cell) -> Option<u8> {
    let judge = Judge { map, agent };
    judge.fits(cell).then(|| judge.clearance(cell, 32) as u8)
}

#[derive(Clone, Copy)]
pub struct Arc {
    pub to: Place,
    /// Infinite if it would be allowed were its end open.
    pub cost: f64,
    /// A share of a whole turn, or none for a link.
    bearing: Option<f64>,
}

pub struct Node {
    pub price: f64,
    pub is_admitted: bool,
    pub is_stop: bool,
    /// Whether the body covers a cell in a pass-through layer.
    pub is_passed: bool,
    pub arcs: Vec<Arc>,
}

/// Every move of an agent that sets out from one place.
pub struct Graph {
    pub nodes: HashMap<Place, Node>,
    pub start: Place,
    /// The world without the layers under a large agent at its start.
    pub world: World,
    pub may_start: bool,
    turn_cost: f64,
}

impl Graph {
    pub fn new(world: &World, agent: &Agent, start: Place) -> Self {
        let (mut world, home) =
            (world.clone(), Judge { map: world.floor(start.floor).unwrap(), agent });
        let is_small = agent.size() == 1 && agent.wall_distance() == 0;
        let is_let_off = is_small && home.blocking(start.cell) != 0 && !home.is_banned(start.cell);
        for under in
            home.body().filter(|_| !is_small).filter_map(|at| shift(home.map, start.cell, at))
        {
            let (map, stops) = (
                world.floor_mut(start.floor).unwrap(),
                if agent.size() > 1 {
                    agent.stopping_layers() | agent.pass_through_layers()
                } else {
                    0
                },
            );
            for layer in
                (1..=32).filter(|layer| (home.blocking(under) | stops) >> (layer - 1) & 1 != 0)
            {
                map.set_layer(under, layer, false).unwrap();
            }
            map.set_stop(under, agent.size() == 1 && map.is_stop(under).unwrap()).unwrap();
        }
        let judge = |floor| Judge { map: world.floor(floor).unwrap(), agent };
        let mut nodes = HashMap::new();
        for (map, floor) in world.floors().iter().zip(0..) {
            let Region { x, y, width, height } = map.region();
            for place in (0..width * height)
                .map(|index| Place::new(x + index % width, y + index / width, floor))
            {
                let stops = |cell| {
                    map.is_stop(cell).unwrap()
                        || map.layers(cell).unwrap() & agent.stopping_layers() != 0
                };
                let is_stop =
                    judge(floor).body().filter_map(|at| shift(map, place.cell, at)).any(stops);
                let is_passed = judge(floor)
                    .body()
                    .filter_map(|at| shift(map, place.cell, at))
                    .any(|cell| map.layers(cell).unwrap() & agent.pass_through_layers() != 0);
                let is_admitted =
                    agent.allowed_region().is_none_or(|region| region.contains(place.cell))
                        && agent.allowed_places().is_none_or(|places| places.contains(&place));
                nodes.insert(
                    place,
                    Node {
                        price: judge(floor).price(place.cell),
                        is_admitted,
                        is_stop,
                        is_passed,
                        arcs: Vec::new(),
                    },
                );
            }
        }
        let prices: HashMap<_, _> = nodes
            .iter()
            .map(|(&place, node)| {
                (place, [f64::INFINITY, node.price][usize::from(node.is_admitted)])
            })
            .collect();
        let open: BTreeSet<_> = nodes
            .iter()
            .filter(|(at, node)| node.price.is_finite() && !judge(at.floor).covers_wall(at.cell))
            .map(|(&place, _)| key(place))
            .collect();
        for (&Place { cell, floor }, node) in &mut nodes {
            let judge = judge(floor);
            let at = |offset| shift(judge.map, cell, offset).map(|cell| Place { cell, floor });
            for (index, &step) in steps(judge.map).iter().enumerate() {
                let is_open = |flank| at(flank).is_some_and(|flank| open.contains(&key(flank)));
                if let Some(to) = at(step).filter(|_| judge.may_step(cell, step, is_open)) {
                    let length = if is_hex(judge.map) || step.0 * step.1 == 0 {
                        1.0
                    } else {
                        judge.map.diagonal_cost()
                    };
                    let toll = judge.edge_cost(cell, to.cell)
                        + if judge.mode(cell) == judge.mode(to.cell) {
                            0.0
                        } else {
                            agent.crossing_cost()
                        };
                    let bearing = Some(index as f64 / steps(judge.map).len() as f64);
                    node.arcs.push(Arc { to, cost: length * prices[&to] + toll, bearing });
                }
            }
        }
        let own =
            world.floors().iter().zip(0..).flat_map(|(map, floor)| {
                map.links().iter().map(move |(_, link)| (link, Some(floor)))
            });
        for (link, floor) in own
            .chain(world.links().iter().map(|(_, link)| (link, None)))
            .filter(|(link, _)| link.is_enabled && agent.link_cost(link.kind).unwrap().is_finite())
        {
            let cost = link.cost * f64::from(agent.link_cost(link.kind).unwrap());
            let [a, b] =
                [link.from, link.to].map(|end| Place { floor: floor.unwrap_or(end.floor), ..end });
            for (from, to) in [(a, b), (b, a)]
                .into_iter()
                .take(2 - usize::from(link.is_one_way))
                .filter(|(_, to)| prices[to].is_finite())
            {
                nodes.get_mut(&from).unwrap().arcs.push(Arc { to, cost, bearing: None });
            }
        }
        let may_start = nodes[&start].price.is_finite() || is_let_off || agent.leave_solid_start;
        Self { nodes, start, world, may_start, turn_cost: agent.turn_cost() }
    }

    fn turn(&self, last: Option<f64>, next: Option<f64>) -> f64 {
        last.zip(next)
            .map_or(0.0, |(a, b)| 4.0 * self.turn_cost * (a - b).abs().min(1.0 - (a - b).abs()))
    }

    /// A plain Dijkstra over cells and bearings.
    pub fn costs(&self) -> HashMap<Place, f64> {
        self.costs_leaving_below(f64::INFINITY)
    }

    /// The costs if each move must start before `budget` is spent.
    pub fn costs_leaving_below(&self, budget: f64) -> HashMap<Place, f64> {
        let (mut costs, mut done, mut queue) =
            (HashMap::new(), BTreeSet::new(), BTreeSet::from([(0, key(self.start), None)]));
        while let Some((bits, (floor, y, x), bearing)) =
            queue.pop_first().filter(|_| self.may_start)
        {
            let (place, cost) = (Place::new(x, y, floor), f64::from_bits(bits));
            costs.entry(place).or_insert(cost);
            if done.insert((key(place), bearing))
                && cost < budget
                && (place == self.start || !self.nodes[&place].is_stop)
            {
                for arc in self.nodes[&place].arcs.iter().filter(|arc| arc.cost.is_finite()) {
                    let cost =
                        cost + arc.cost + self.turn(bearing.map(f64::from_bits), arc.bearing);
                    queue.insert((
                        cost.to_bits(),
                        key(arc.to),
                        arc.bearing.filter(|_| self.turn_cost > 0.0).map(f64::to_bits),
                    ));
                }
            }
        }
        costs
    }

    /// The places from which an event is visited.
    pub fn stands(
        &self,
        world: &World,
        agent: &Agent,
        at: Place,
        is_approached: bool,
    ) -> Vec<Place> {
        let judge = Judge { map: world.floor(at.floor).unwrap(), agent };
        let covers: Vec<_> = judge
            .body()
            .filter_map(|(i, j)| shift(judge.map, at.cell, (-i, -j)))
            .map(|cell| Place { cell, ..at })
            .collect();
        let leads_on = |node: &Node| {
            node.arcs.iter().any(|arc| arc.bearing.is_some() && covers.contains(&arc.to))
        };
        let beside =
            self.nodes.iter().filter(|(place, node)| !covers.contains(place) && leads_on(node));
        if is_approached { beside.map(|(&place, _)| place).collect() } else { covers }
    }

    /// The places at which a path meets a goal.
    pub fn ends(&self, world: &World, agent: &Agent, goal: Place) -> Vec<Place> {
        let Some(node) = self.nodes.get(&goal) else { return Vec::new() };
        let is_free = |node: &Node| node.price.is_finite() && !node.is_passed;
        let may_end_on = |place: &Place| *place == self.start || !self.nodes[place].is_passed;
        if goal == self.start || is_free(node) || !agent.stop_beside_solid_goal {
            return Vec::from_iter(Some(goal).filter(may_end_on));
        }
        let judge = Judge { map: world.floor(goal.floor).unwrap(), agent };
        let covers = judge.body().filter_map(|(i, j)| shift(judge.map, goal.cell, (-i, -j)));
        let (open, blocked): (Vec<_>, Vec<_>) = covers
            .map(|cell| Place { cell, ..goal })
            .partition(|cover| is_free(&self.nodes[cover]));
        let leads_on = |node: &Node| {
            node.arcs.iter().any(|arc| arc.bearing.is_some() && blocked.contains(&arc.to))
        };
        self.nodes
            .iter()
            .filter(|(_, node)| leads_on(node))
            .map(|(&place, _)| place)
            .chain(open)
            .filter(may_end_on)
            .collect()
    }

    /// Checks that the path can be walked at the cost that it states, and gives its end.
    #[track_caller]
    pub fn walk(&self, path: &Path, context: &str) -> Place {
        let places: Vec<_> = path.places().collect();
        assert_eq!(places.first(), Some(&self.start), "{context}");
        // On a narrow map that wraps, more steps than one can join two cells.
        let mut ways = vec![(None, 0.0)];
        for (index, ends) in places.windows(2).enumerate() {
            let (node, is_link) =
                (&self.nodes[&ends[0]], path.links().any(|link| link.index == index));
            assert!(index == 0 || !node.is_stop, "{context}: it passes the stop cell {}", ends[0]);
            let arcs = node
                .arcs
                .iter()
                .filter(|arc| arc.to == ends[1] && arc.bearing.is_none() == is_link);
            let through = |arc: &Arc| {
                ways.iter()
                    .map(|&(last, cost)| cost + arc.cost + self.turn(last, arc.bearing))
                    .fold(f64::INFINITY, f64::min)
            };
            ways = arcs.map(|arc| (arc.bearing, through(arc))).collect();
        }
        assert!(
            ways.iter().any(|&(_, cost)| is_about(cost, path.cost())),
            "{context}: {ways:?} for {places:?} at {}",
            path.cost()
        );
        places[places.len() - 1]
    }
}

fn key(place: Place) -> (i32, i32, i32) {
    (place.floor, place.cell.y, place.cell.x)
}

/// Prices are rounded to 32 bits.
pub fn is_about(a: f64, b: f64) -> bool {
    is_near(a, b) || (a - b).abs() <= 4e-7 * a.min(b)
}

/// The floors between two places, and the square of the straight line were the tiles regular.
pub fn gap(world: &World, place: Place, goal: Place) -> (u32, i64) {
    let layout = world.floor(place.floor).unwrap().layout();
    let mut span = [0, 1].map(|axis| {
        (layout.centre_of(place.cell)[axis] - layout.centre_of(goal.cell)[axis]) as i64
    });
    span.rotate_left((layout.tiling.offset_axis == TileOffsetAxis::Vertical).into());
    let stretch = match layout.tiling.shape {
        TileShape::Hexagon => [3, 4],
        TileShape::HalfOffsetSquare => [4, 3],
        _ => [1, 1],
    };
    (place.floor.abs_diff(goal.floor), stretch[0] * span[0].pow(2) + stretch[1] * span[1].pow(2))
}
