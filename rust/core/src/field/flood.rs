//! Spreads costs from seeds, with the fastest variant of Dijkstra's algorithm that the rules allow.
//!
//! Each method lowers labels until no move can lower one, and adds costs in the same order. That
//! end state is unique, so every method and every repair gives the same costs, bit for bit.

use super::blocks::BlockFlood;
use super::cells::CellFlood;
use super::irregular::{grid_of, has_scattered_weights};
use super::labels::{FAR, Labels};
use super::lattice_runs::LatticeRunFlood;
use super::runs::RunFlood;
use crate::costs::CellCost;
use crate::geometry::{Direction, LocalPlace, Size};
use crate::graph::{AgentGraph, Move, Neighbour};
use crate::map::MapFeatures;
use crate::scratch::{Lease, Queue, spent_at};
use crate::{Map, Result};

/// The direction of arrival for a cell that will be expanded in every direction.
pub(super) const ANY_DIRECTION: Direction = Direction::from_index(0);

/// The id of a cell in the queue, with the direction in which the flood arrived there.
#[inline(always)]
pub(super) fn entry(cell: usize, arrival: Direction) -> u32 {
    (cell << 3 | arrival.index()) as u32
}

#[inline(always)]
pub(super) fn read_entry(id: u32) -> (usize, Direction) {
    (id as usize >> 3, Direction::from_index(id as usize))
}

enum Method {
    Cells(CellFlood),
    Runs(RunFlood),
    LatticeRuns(LatticeRunFlood),
    Blocks(BlockFlood),
}

pub(super) struct Flood {
    pub graph: AgentGraph,
    /// Whether a label is the cost of going to a seed, and not of coming from one.
    pub is_toward: bool,
    /// The cost that a label of 0 stands for. A queue cannot hold negative labels, so this is the
    /// lowest starting cost if that is negative.
    pub base: f64,
    /// No cost above this is reported, although rounding can leave a label slightly higher.
    pub ceiling: f64,
    /// If the labels are a [sum of fields](super::sum), the sum for a cell that no part reaches.
    pub unreached_sum: Option<f64>,
    /// Only labels below this are kept.
    pub limit: f64,
    /// No move starts from a label of this or more. It is finite only if the last move may overspend.
    pub spent: f64,
    /// Whether only seeds may have labels.
    pub is_confined: bool,
    /// Whether the caller may have its answer long before the flood reaches its limit.
    pub may_end_early: bool,
    pub seeds: Labels,
    pub labels: Labels,
    /// The lowest starting cost of any seed.
    least_seed: f64,
    seed_count: usize,
    /// The tiles of `seeds` that have not been copied to `labels` yet.
    pending_seed_tiles: std::ops::Range<usize>,
    /// The cells that still have to be put in the queue.
    pending: Vec<usize>,
    running: Option<(Method, Lease<Queue>)>,
    is_done: bool,
}

impl Flood {
    pub fn new(graph: AgentGraph, is_toward: bool, limit: f64) -> Result<Self> {
        let seeds = Labels::new(&graph, 0)?;
        let labels = Labels::new(&graph, if graph.rules.turn_cost > 0.0 { 3 } else { 0 })?;
        Ok(Self {
            graph,
            is_toward,
            base: 0.0,
            ceiling: FAR,
            unreached_sum: None,
            limit,
            spent: FAR,
            is_confined: false,
            may_end_early: false,
            seeds,
            labels,
            least_seed: FAR,
            seed_count: 0,
            pending_seed_tiles: 0..0,
            pending: Vec::new(),
            running: None,
            is_done: false,
        })
    }

    /// Adds a seed. This must be called before the flood starts.
    pub fn add_seed(&mut self, place: LocalPlace, cost: f64) -> Result<()> {
        if cost < self.limit {
            let cell = self.seeds.add(place)?;
            let own = &mut self.seeds.lanes_mut(cell)[0];
            (*own, self.least_seed) = (own.min(cost), self.least_seed.min(cost));
            self.seed_count += 1;
            self.pending_seed_tiles.end = self.seeds.tile_count();
        }
        Ok(())
    }

    /// Changes the starting cost of one place in a finished flood, or removes its seed if the cost is
    /// over the limit. The labels then need a repair.
    pub fn replace_seed(&mut self, place: LocalPlace, cost: f64) -> Result<()> {
        let cell = self.seeds.add(place)?;
        let own = &mut self.seeds.lanes_mut(cell)[0];
        self.seed_count =
            self.seed_count + usize::from(cost < self.limit) - usize::from(*own < FAR);
        *own = if cost < self.limit { cost } else { FAR };
        self.least_seed = self.least_seed.min(*own);
        Ok(())
    }

    /// Creates a finished flood with no labels, to which fields can be added.
    pub fn for_sum(graph: AgentGraph) -> Result<Self> {
        let labels = Labels::new(&graph, 0)?;
        Ok(Self { labels, unreached_sum: Some(0.0), is_done: true, ..Self::new(graph, true, FAR)? })
    }

    /// Lets the last move of each route go over the budget. This must be called after the seeds are
    /// added.
    pub fn overspend(&mut self, budget: f64) {
        (self.limit, self.spent) = (FAR, spent_at(budget));
    }

    /// Resumes a finished flood from these cells.
    pub fn enqueue(&mut self, cells: Vec<usize>) {
        (self.pending, self.is_done) = (cells, false);
    }

    pub fn is_done(&self) -> bool {
        self.is_done
    }

    /// Labels below this are final.
    #[inline]
    pub fn settled_below(&self) -> f64 {
        match &self.running {
            _ if self.is_done => FAR,
            Some((_, queue)) if self.pending_seed_tiles.is_empty() && self.pending.is_empty() => {
                queue.least()
            }
            _ => 0.0,
        }
    }

    /// About how many expansions of a single cell take as long as one step.
    pub fn step_size(&self) -> u64 {
        match self.running {
            Some((Method::Cells(_), _)) => 1,
            Some((Method::Runs(_) | Method::LatticeRuns(_), _)) => 2,
            _ => 32,
        }
    }

    /// Takes up to `steps` steps, counting them down, or does one short piece of bookkeeping.
    pub fn work(&mut self, steps: &mut u64) -> Result<()> {
        let Some((mut method, mut queue)) = self.running.take() else {
            return self.start((*steps).min(256) as usize);
        };
        if let Some(tile) = self.pending_seed_tiles.next() {
            for (seed, cost) in self.seeds.in_tile(tile) {
                let node = self.labels.add(self.seeds.places.place_of(seed))?;
                self.labels.lanes_mut(node).fill(cost);
                self.pending.push(node);
            }
        }
        if self.pending.is_empty() {
            self.is_done = match &mut method {
                Method::Cells(cells) => cells.spread(self, &mut queue, steps),
                Method::Runs(runs) => runs.spread(self, &mut queue, steps),
                Method::LatticeRuns(runs) => runs.spread(self, &mut queue, steps),
                Method::Blocks(blocks) => {
                    let plain = self.graph.plain(0).expect("the grid was ready at the start");
                    blocks.spread(
                        plain.grid_graph(),
                        &mut self.labels,
                        &mut queue,
                        self.limit,
                        steps,
                    )
                }
            }?;
        }
        for node in self.pending.drain(self.pending.len().saturating_sub(1024)..) {
            let (cost, place) = (self.labels.least(node), self.labels.places.place_of(node));
            match &mut method {
                Method::Cells(_) => queue.push(cost, entry(node, ANY_DIRECTION)),
                Method::Runs(runs) => runs.enqueue(&mut queue, node, cost),
                Method::LatticeRuns(runs) => runs.enqueue(&mut queue, place.floor, node, cost),
                Method::Blocks(blocks) => blocks.enqueue(&mut queue, place.cell, cost),
            }
        }
        self.running = (!self.is_done).then_some((method, queue));
        Ok(())
    }

    pub fn features(&self) -> MapFeatures {
        match self.graph.world.floors() {
            [map] if !self.graph.has_links && !self.is_confined => {
                MapFeatures::on_floor(map.state(), &self.graph.rules)
            }
            _ => MapFeatures::Rules,
        }
    }

    /// Whether every move needs a test or a cost that the cost tiles do not hold.
    #[inline(always)]
    pub fn has_rules_everywhere(&self) -> bool {
        self.labels.lane_bits > 0 || self.is_confined || self.graph.rules.has_bounds()
    }

    fn start(&mut self, work: usize) -> Result<()> {
        if let Some(method) = self.choose_method(work)? {
            let usual_weight = match method {
                Method::Runs(_) | Method::LatticeRuns(_) => 1.0,
                _ => self.graph.least_weight(),
            };
            let mut queue = Lease::<Queue>::take();
            queue.reset(self.least_seed.min(f64::MAX), usual_weight * 0.5);
            self.running = Some((method, queue));
        }
        Ok(())
    }

    /// Returns `None` while the agent's weights are still being worked out.
    fn choose_method(&self, work: usize) -> Result<Option<Method>> {
        let (graph, cells) = (&self.graph, Method::Cells(CellFlood::default()));
        let area: usize = graph.sizes().map(Size::area).sum();
        let has_own_weights =
            |map: &Map| graph.rules.profile().has_own_weights(&map.state().overlay);
        // A short flood must not wait for the agent's weights on the whole map.
        let is_short =
            self.is_short(area) || (self.may_end_early && self.features() == MapFeatures::Rules);
        if graph.floors().is_empty()
            || self.has_rules_everywhere()
            || self.spent < FAR
            || graph
                .world
                .floors()
                .iter()
                .any(|map| map.state().digs_round_corners(graph.rules.profile()))
            || (is_short && graph.world.floors().iter().any(has_own_weights))
        {
            return Ok(Some(cells));
        }
        let mut weighted = 0;
        for floor in graph.floors() {
            let Some(plain) = graph.advance_plain(floor, work)? else { return Ok(None) };
            let histogram = plain.grid.weights().histogram();
            weighted += graph.rules.profile().steep_cells(&graph.map(floor).state().overlay);
            weighted += histogram.map_or(0, |histogram| histogram.total() - histogram.infinite());
        }
        // Runs gain nothing where most cells are seeds, as in a flee field.
        let is_crowded = self.seed_count > 64 * self.seeds.tile_count();
        // A lone weight makes nine cells irregular, so scattered weights slow runs down the most.
        let has_many_weights = || {
            32 * weighted > area
                || (1024 * weighted > area
                    && (self.is_short(area) || has_scattered_weights(grid_of(graph, 0))))
        };
        Ok(Some(if self.features() != MapFeatures::Rules && (is_crowded || has_many_weights()) {
            Method::Blocks(BlockFlood::new(grid_of(graph, 0).size(), self.is_toward)?)
        } else if is_crowded || 4 * weighted > area {
            cells
        } else {
            RunFlood::new(graph)
                .map_or_else(|| Method::LatticeRuns(LatticeRunFlood::new(graph)), Method::Runs)
        }))
    }

    /// Whether the limit is likely to keep the flood to a small part of this many cells.
    fn is_short(&self, area: usize) -> bool {
        // A few cells of weight 0 do not take a flood much farther.
        let least = Some(self.graph.least_weight()).filter(|&least| least > 0.0).unwrap_or(1.0);
        let side = 2.0 * self.limit / least + 1.0;
        16.0 * side * side * self.seeds.tile_count() as f64 <= area as f64
    }

    /// The cost that a label stands for.
    #[inline]
    pub fn reported(&self, label: f64) -> f64 {
        let cost = label + self.base;
        if cost > self.ceiling && label < FAR { self.ceiling } else { cost }
    }

    /// Whether a cell is left out of a movement range because the agent may only pass through it.
    #[inline]
    pub fn hides(&self, place: LocalPlace) -> bool {
        !self.is_toward && !self.graph.may_end_on(place) && self.seeds.get(place) == FAR
    }

    /// Whether a cell may be given a label by a move.
    #[inline(always)]
    pub fn may_label(&self, place: LocalPlace, cell_cost: CellCost) -> bool {
        cell_cost.is_open()
            && self.graph.allows(place)
            && (!self.is_confined || self.seeds.get(place) < FAR)
    }

    /// The cost at which a move leaves a cell, and the lane that it leaves from. A stop cell can be
    /// left only if it is a seed. It then gives the seed's own cost, which has no lane.
    #[inline(always)]
    pub fn outgoing_cost(
        &self,
        place: LocalPlace,
        cell_cost: CellCost,
        by: Move,
    ) -> (f64, Option<usize>) {
        let unspent = |label: f64| if label < self.spent { label } else { FAR };
        match self.labels.places.find(place) {
            _ if cell_cost.is_stop => (unspent(self.seeds.get(place)), None),
            Some(cell) if self.labels.lane_bits > 0 => {
                let with_turn = |lane: Direction| {
                    let turn = self.graph.turn_cost(place.floor, Move::Step(lane), by);
                    (unspent(self.labels.lanes(cell)[lane.index()]) + turn, Some(lane.index()))
                };
                self.graph
                    .lattice(place.floor)
                    .directions
                    .map(with_turn)
                    .fold((FAR, None), |best, next| if next.0 < best.0 { next } else { best })
            }
            cell => (cell.map_or(FAR, |cell| unspent(self.labels.least(cell))), Some(0)),
        }
    }

    /// The lanes that a move leads into.
    #[inline(always)]
    pub fn lanes_of(&self, by: Move) -> std::ops::Range<usize> {
        match by {
            Move::Step(direction) if self.labels.lane_bits > 0 => {
                direction.index()..direction.index() + 1
            }
            _ => 0..1 << self.labels.lane_bits,
        }
    }

    /// Visits each neighbour that could give a cell its label, with that label and the neighbour's
    /// lane.
    #[inline]
    pub fn each_source(
        &self,
        place: LocalPlace,
        mut visit: impl FnMut(&Neighbour, f64, Option<usize>),
    ) -> Result<()> {
        self.graph.each_move(place, !self.is_toward, |source| {
            let (cost, lane) = self.outgoing_cost(source.place, source.cell_cost, source.by);
            if cost + source.cost < self.limit {
                visit(&source, cost + source.cost, lane);
            }
            Ok(())
        })
    }
}
