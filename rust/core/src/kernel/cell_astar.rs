//! A* over single cells. It is the slowest kernel, and the only one that knows every rule.
//!
//! A node is a cell. If turns cost something, a node is a cell together with the direction in which
//! it was entered, which is called its *lane*. Nodes are numbered a tile at a time, as the search
//! reaches them. A lane's cost is that of facing its way, which may be by turning from another lane.
//! One comparison then tells whether a step is worth taking.

use std::array::from_fn;
use std::collections::HashMap;
use std::ops::Range;

use super::heuristic::GraphHeuristic;
use super::{Frontier, Kernel, Places, Problem, Reached, Trace};
use crate::bake::BakedData;
use crate::costs::CostTile;
use crate::geometry::{Direction, Directions, Lattice, LocalCell, LocalPlace, Window};
use crate::graph::{AgentGraph, Move};
use crate::grid::{TILE_CELLS, index_in_tile, tile_window};
use crate::path::MoveListBuilder;
use crate::scratch::{BestFirst, Lease, Pages, PlaceTable, Queue, Scratch, spent_at};
use crate::{Error, Path, Result};

/// The cost of a node that may not be entered, which no candidate beats.
const BARRED: f64 = -1.0;

/// The bits of a node's state. The low bits hold the direction of its last step or, with turn
/// costs, its parent's lane.
const PARENT_BITS: u8 = 7;
const OPEN: u8 = 1 << 3;
/// The node is the start, or was reached by a link.
const ARRIVED: u8 = 1 << 4;
/// These two bits describe the cell, and are kept when a cheaper route to it is found.
const GOAL: u8 = 1 << 5;
const HAS_LINK: u8 = 1 << 6;
/// The node's cost is that of entering the cell, and not that of turning from another lane.
const ENTERED: u8 = 1 << 7;

/// The cost of turning from each direction to each.
fn turn_costs(lattice: &Lattice, turn_cost: f64) -> [[f64; 8]; 8] {
    from_fn(|from| {
        from_fn(|to| {
            turn_cost * lattice.turn(Direction::from_index(from), Direction::from_index(to))
        })
    })
}

struct Tile {
    corner: LocalPlace,
    cost_tile: triomphe::Arc<CostTile>,
    /// The cells whose neighbours all lie in this tile, relative to its corner.
    inner: Window,

    targets: Range<usize>,
}

#[derive(Default)]
pub(crate) struct CellAStar {
    frontier: Frontier,
    start: LocalPlace,
    goals: Places,
    heuristic: GraphHeuristic,
    /// A node is expanded only if it costs less than this.
    expansion_limit: f64,
    /// This is 3 if a cell has eight lanes, and otherwise 0.
    lane_bits: u32,
    /// The turn costs of each floor. The list is empty if turns are free.
    turns: Vec<[[f64; 8]; 8]>,
    places: PlaceTable,
    tiles: Vec<Tile>,
    costs: Pages<f64>,
    states: Pages<u8>,
    /// Where each node that was reached by a link came from.
    arrivals: HashMap<u32, (u32, Move)>,
}

impl Scratch for CellAStar {
    fn release(&mut self) {
        self.heuristic.release();
    }

    fn bytes(&self) -> usize {
        self.frontier.queue.bytes()
            + self.places.bytes()
            + self.costs.bytes()
            + self.states.bytes()
            + self.tiles.len() * size_of::<CostTile>()
    }
}

impl CellAStar {
    pub(super) fn start(problem: &Problem) -> Result<Lease<Self>> {
        let (mut lease, Problem { graph, agent, start, goals, .. }) =
            (Lease::<Self>::take(), problem);
        let (search, turn_cost) = (&mut *lease, graph.rules.turn_cost);
        search.places.reset(graph.sizes())?;
        search.tiles.clear();
        search.arrivals.clear();
        let floors = graph.floors().filter(|_| turn_cost > 0.0);
        search.turns = floors.map(|floor| turn_costs(graph.lattice(floor), turn_cost)).collect();
        (search.start, search.goals) = (*start, goals.clone());
        search.lane_bits = if turn_cost > 0.0 { 3 } else { 0 };
        problem.aim(&mut search.heuristic, |data| {
            agent.max_cells == 0 && matches!(data, BakedData::Cells(..))
        });

        // In exact order no cell is expanded twice, which a limit on cells relies on.
        let is_exact = agent.cell_by_cell || agent.max_cells > 0;
        let width = if is_exact { 0.0 } else { search.heuristic.least_weight() * 0.5 };
        search.frontier.reset(problem, search.heuristic.at(graph, *start).min(f64::MAX), width);
        search.expansion_limit = search.frontier.cost_limit;
        if agent.overspends() {
            // The last step may cost anything, so the heuristic cannot rule out a node.
            search.expansion_limit = spent_at(agent.max_cost());
            (search.frontier.cost_limit, search.frontier.queue.limit) = (f64::MAX, f64::INFINITY);
        }
        let first = search.number(graph, *start)? << search.lane_bits;
        for node in first..first + search.lanes() {
            search.improve(graph, node, start.cell, 0.0, ARRIVED);
        }
        Ok(lease)
    }

    #[inline]
    fn lanes(&self) -> usize {
        1 << self.lane_bits
    }

    /// The number of a cell. Its first node is that number times the number of lanes.
    #[inline]
    fn number(&mut self, graph: &AgentGraph, place: LocalPlace) -> Result<usize> {
        self.places.find(place).map_or_else(|| self.add_tile(graph, place), Ok)
    }

    #[cold]
    fn add_tile(&mut self, graph: &AgentGraph, place: LocalPlace) -> Result<usize> {
        let (lattice, first, lane_bits) =
            (graph.lattice(place.floor), self.tiles.len() * TILE_CELLS, self.lane_bits);
        u32::try_from((first + TILE_CELLS) << lane_bits).map_err(|_| Error::OutOfMemory)?;
        let (window, cost_tile) = (
            tile_window(place.cell, lattice.size),
            graph.costs(place.floor).cost_tile(place.cell)?,
        );
        for page in (0..self.lanes()).map(|page| (first << lane_bits) + page * TILE_CELLS) {
            self.costs.reach(page)?.fill(f64::INFINITY);
            self.states.reach(page)?.fill(0);
        }
        let nodes = |cell: LocalCell| {
            (first + index_in_tile(cell)) << lane_bits
                ..(first + index_in_tile(cell) + 1) << lane_bits
        };
        if graph.rules.has_bounds() {
            let barred = window.cells().filter(|&cell| !graph.allows(place.at(cell)));
            barred.flat_map(nodes).for_each(|node| self.costs[node] = BARRED);
        }
        let row = |y| self.goals.partition_point(|goal| goal.order() < (place.floor, y, 0));
        let goals =
            self.goals[row(window.rows.start)..row(window.rows.end)].iter().map(|goal| goal.cell);
        goals
            .filter(|&cell| window.contains(cell))
            .flat_map(nodes)
            .for_each(|node| self.states[node] |= GOAL);
        let entrances = graph.links_from(place.floor, window.clone()).map(|edge| edge.from.cell);
        entrances.flat_map(nodes).for_each(|node| self.states[node] |= HAS_LINK);

        let targets = self.heuristic.shortlist(lattice, place.floor, &window);
        let whole =
            Window { columns: 0..window.columns.len() as i32, rows: 0..window.rows.len() as i32 };
        let (corner, inner) = (place.at(window.corner()), whole.grown(-lattice.reach));
        self.tiles.push(Tile { corner, cost_tile: cost_tile.clone(), inner, targets });
        Ok(self.places.add(place))
    }

    /// Opens a node at a new cost.
    #[inline(always)]
    fn improve(
        &mut self,
        graph: &AgentGraph,
        node: usize,
        cell: LocalCell,
        cost: f64,
        parent_bits: u8,
    ) {
        let tile = &self.tiles[(node >> self.lane_bits) / TILE_CELLS];
        let point = graph.lattice(tile.corner.floor).point(cell);
        if self.lane_bits > 0 {
            let (lanes, turns) = (node % TILE_CELLS / 8, &self.turns[tile.corner.floor][node % 8]);
            let costs = &mut self.costs.page_mut(node).as_chunks_mut::<8>().0[lanes];
            let states = &mut self.states.page_mut(node).as_chunks_mut::<8>().0[lanes];
            for ((known, state), turn) in costs.iter_mut().zip(states).zip(turns) {
                let is_beaten = cost + turn < *known;
                *state &= !(u8::from(is_beaten) * (OPEN | ENTERED));
                *known = if is_beaten { cost + turn } else { *known };
            }
        }
        let state = &mut self.states[node];
        *state = *state & (GOAL | HAS_LINK) | OPEN | ENTERED | parent_bits;
        self.costs[node] = cost;
        let total = cost + self.heuristic.in_tile(&tile.targets, tile.corner.at(cell), point);
        // An infinite heuristic shows that no goal can be reached from this node.
        if total < f64::INFINITY {
            self.frontier.queue.push(total, node as u32);
        }
    }

    /// Closes a node from the queue. Returns whether it was expanded.
    #[inline(always)]
    fn close(&mut self, graph: &AgentGraph, node: usize) -> Result<bool> {
        let state = self.states[node];
        if state & OPEN == 0 {
            return Ok(false);
        }
        self.states[node] &= !OPEN;
        self.frontier.queue.tighten_after((self.tiles.len() * TILE_CELLS) << self.lane_bits);
        let (place, cost) = (self.place_of(node as u32), self.costs[node]);
        self.frontier.current = Some(place);
        // Six-sided cells have two lanes that stand for no direction.
        let is_unused_lane = self.lane_bits > 0
            && !graph.lattice(place.floor).directions.contains(Direction::from_index(node));
        if (state & GOAL != 0 && !self.frontier.reach_goal(place, cost)) || is_unused_lane {
            return Ok(false);
        }
        if cost >= self.expansion_limit {
            self.frontier.has_skipped = true;
            return Ok(false);
        } else if self.lane_bits > 0 {
            if state & HAS_LINK != 0 || !self.turn_within(graph, node, place, cost) {
                self.expand::<3>(graph, node, place, cost)?;
            }
        } else if state & HAS_LINK != 0 || !self.expand_within(graph, node, place, cost) {
            self.expand::<0>(graph, node, place, cost)?;
        }
        Ok(true)
    }

    /// Expands an ordinary cell whose neighbours all lie in its tile. Returns false for any other
    /// cell.
    #[inline(always)]
    fn expand_within(
        &mut self,
        graph: &AgentGraph,
        node: usize,
        place: LocalPlace,
        cost: f64,
    ) -> bool {
        let (tile, index) = (&self.tiles[node / TILE_CELLS], node % TILE_CELLS);
        let Ok(exits) = u8::try_from(tile.cost_tile.steps[index]) else { return false };
        if !tile.inner.contains(place.cell - tile.corner.cell) {
            return false;
        }
        let lattice = graph.lattice(place.floor);
        let (costs, states) = (self.costs.page_mut(node), self.states.page_mut(node));
        let agent_costs = graph.costs(place.floor);
        let neighbours = agent_costs.neighbour_indices(place.cell);
        let (candidates, better) = agent_costs.relax_neighbours(
            cost,
            from_fn(|lane| tile.cost_tile.weights[neighbours[lane] % TILE_CELLS]),
            from_fn(|lane| costs[neighbours[lane] % TILE_CELLS]),
        );
        let (offsets, point) =
            (&lattice.offsets[lattice.parity(place.cell)], lattice.point(place.cell));
        for direction in Directions(better & exits) {
            let (next, cost) =
                (neighbours[direction.index()] % TILE_CELLS, candidates[direction.index()]);
            (costs[next], states[next]) =
                (cost, states[next] & (GOAL | HAS_LINK) | OPEN | ENTERED | direction.index() as u8);
            let total = cost
                + self.heuristic.in_tile(
                    &tile.targets,
                    place.at(place.cell + offsets[direction.index()]),
                    point + direction.offset(),
                );
            self.frontier.queue.push(total, (node - index + next) as u32);
        }
        true
    }

    /// Like [`expand_within`](Self::expand_within), for an agent with a turn cost.
    #[inline(always)]
    fn turn_within(
        &mut self,
        graph: &AgentGraph,
        node: usize,
        place: LocalPlace,
        cost: f64,
    ) -> bool {
        let (tile, index) = (&self.tiles[node / 8 / TILE_CELLS], node / 8 % TILE_CELLS);
        let Ok(exits) = u8::try_from(tile.cost_tile.steps[index]) else { return false };
        if !tile.inner.contains(place.cell - tile.corner.cell) {
            return false;
        }
        let (lattice, turns) = (graph.lattice(place.floor), &self.turns[place.floor][node % 8]);
        let (lengths, neighbours) =
            (lattice.lengths(), graph.costs(place.floor).neighbour_indices(place.cell));
        let next = |lane: usize| (node / 8 - index + neighbours[lane]) * 8 + lane;
        let (mut candidates, mut better) = ([0.0; 8], 0);
        for lane in 0..8 {
            let weight = f64::from(tile.cost_tile.weights[neighbours[lane] % TILE_CELLS]);
            candidates[lane] = weight * lengths[lane] + cost + turns[lane];
            better |= u8::from(candidates[lane] < self.costs[next(lane)]) << lane;
        }
        for direction in Directions(better & exits) {
            let (lane, cell) = (direction.index(), lattice.beside(place.cell, direction));
            self.improve(graph, next(lane), cell, candidates[lane], node as u8 & PARENT_BITS);
        }
        true
    }

    #[inline(never)]
    fn expand<const LANE_BITS: u32>(
        &mut self,
        graph: &AgentGraph,
        node: usize,
        place: LocalPlace,
        cost: f64,
    ) -> Result<()> {
        let cell_cost = |search: &Self, number: usize| {
            search.tiles[number / TILE_CELLS].cost_tile.cell_cost(number % TILE_CELLS)
        };
        let (own, lattice) = (node >> LANE_BITS, graph.lattice(place.floor));
        let (here, parity) = (cell_cost(self, own), lattice.parity(place.cell));
        if here.is_stop && place != self.start {
            return Ok(());
        }
        let window = tile_window(place.cell, lattice.size);
        for direction in here.exits {
            let (mut cell, lane) =
                (place.cell + lattice.offsets[parity][direction.index()], direction.index());
            let mut number = own - own % TILE_CELLS + index_in_tile(cell);
            if !window.contains(cell) {
                let Some(wrapped) = lattice.on_map(cell) else { continue };
                (cell, number) = (wrapped, self.number(graph, place.at(wrapped))?);
            }
            let there = cell_cost(self, number);
            let cost = lattice.step_cost(there.weight, direction)
                + cost
                + graph.toll(place, direction, [here, there]);
            if LANE_BITS == 0 && cost < self.costs[number] {
                self.improve(graph, number, cell, cost, lane as u8);
            } else if LANE_BITS > 0 {
                let (next, cost) =
                    (number << LANE_BITS | lane, cost + self.turns[place.floor][node % 8][lane]);
                if cost < self.costs[next] {
                    self.improve(graph, next, cell, cost, node as u8 & PARENT_BITS);
                }
            }
        }
        let has_link = self.states[node] & HAS_LINK != 0;
        for edge in has_link
            .then(|| graph.links_from(place.floor, place.cell.window()))
            .into_iter()
            .flatten()
        {
            let number = self.number(graph, edge.to)?;
            // No turn is charged after a link, so it reaches every lane.
            for next in number << self.lane_bits..(number + 1) << self.lane_bits {
                if cell_cost(self, number).is_open() && cost + edge.cost < self.costs[next] {
                    self.arrivals.insert(next as u32, (node as u32, edge.by));
                    self.improve(graph, next, edge.to.cell, cost + edge.cost, ARRIVED);
                }
            }
        }
        Ok(())
    }

    /// The node before this one on its path, and the move from there; none for the start.
    fn parent_node(&self, graph: &AgentGraph, node: u32) -> Option<(u32, Move)> {
        let (state, place) = (self.states[node as usize], self.place_of(node));
        if state & ARRIVED != 0 {
            return self.arrivals.get(&node).copied();
        }
        let parent_bits = usize::from(state & PARENT_BITS);
        let (direction, lane) =
            if self.lane_bits > 0 { (node as usize, parent_bits) } else { (parent_bits, 0) };
        let direction = Direction::from_index(direction);
        let cell = graph.lattice(place.floor).neighbour(place.cell, direction.opposite())?;
        Some((
            (self.places.find(place.at(cell))? << self.lane_bits | lane) as u32,
            Move::Step(direction),
        ))
    }

    /// The cheapest node of a cell, if the search has reached the cell.
    fn best_node(&self, place: LocalPlace) -> Option<u32> {
        let first = self.places.find(place)? << self.lane_bits;
        let node = (first..first + self.lanes())
            .filter(|&node| self.states[node] & ENTERED != 0)
            .min_by(|&a, &b| self.costs[a].total_cmp(&self.costs[b]))?;
        Some(node as u32)
    }
}

impl BestFirst for CellAStar {
    #[inline(always)]
    fn queue(&mut self) -> &mut Queue {
        &mut self.frontier.queue
    }
}

impl Kernel for CellAStar {
    fn advance(&mut self, problem: &Problem, steps: &mut u64) -> Result<bool> {
        self.best_first(steps, |search, _, node| search.close(&problem.graph, node as usize))
    }

    fn frontier(&self) -> &Frontier {
        &self.frontier
    }

    fn node_count(&self) -> Option<usize> {
        self.heuristic.has_landmarks().then_some((self.tiles.len() * TILE_CELLS) << self.lane_bits)
    }

    fn parent(&self, problem: &Problem, place: LocalPlace, _: LocalCell) -> Option<LocalPlace> {
        Some(self.place_of(self.parent_node(&problem.graph, self.best_node(place)?)?.0))
    }

    fn trace(&mut self, problem: &Problem, trace: &mut Trace, work: usize) -> Result<Option<Path>> {
        let (graph, end) = (&problem.graph, trace.end);
        if problem.agent.overspends() {
            // Straightening could reorder the steps, so that one starts after the budget is spent.
            let parent = |node| self.parent_node(graph, node);
            let last = self.best_node(end).and_then(parent);
            let moves = std::iter::successors(last, |&(node, _)| parent(node)).map(|(_, by)| by);
            return MoveListBuilder::lay(graph, self.start, moves, graph.place(end)).map(Some);
        }
        let new = || Box::new((MoveListBuilder::new(graph, end, false), self.best_node(end)));
        let (builder, at) = &mut **trace.moves.get_or_insert_with(new);
        for _ in 0..work {
            if let Some(node) = *at {
                let parent = self.parent_node(graph, node);
                builder.go_back(
                    graph,
                    self.start,
                    parent.map(|(node, by)| (self.place_of(node), by)),
                );
                *at = parent.map(|(node, _)| node);
            } else if !builder.add_next_moves(graph)? {
                return Ok(Some(builder.finish(graph)));
            }
        }
        Ok(None)
    }

    fn reached(&self, place: LocalPlace) -> Option<Reached> {
        let node = self.best_node(place)? as usize;
        Some(Reached { cost: self.costs[node], is_open: self.states[node] & OPEN != 0 })
    }

    fn heuristic(&self, problem: &Problem, place: LocalPlace) -> f64 {
        self.heuristic.at(&problem.graph, place)
    }

    #[inline]
    fn place_of(&self, node: u32) -> LocalPlace {
        self.places.place_of(node as usize >> self.lane_bits)
    }

    fn touched(&self, problem: &Problem, part: usize) -> Option<Vec<LocalPlace>> {
        let corner = self.tiles.get(part)?.corner;
        let window = tile_window(corner.cell, problem.graph.lattice(corner.floor).size);
        Some(window.cells().map(|cell| corner.at(cell)).collect())
    }

    fn bytes_used(&self) -> usize {
        (self.tiles.len() << self.lane_bits) * TILE_CELLS * (size_of::<f64>() + 1)
    }
}
