//! Spreads costs from seeds, with the fastest variant of Dijkstra's algorithm that the rules allow.
//!
//! Each method lowers labels until no move can lower one, and adds costs in the same order. That
//! end state is unique, so every method and every repair gives the same costs, bit for bit.

use super::blocks::BlockFlood;
use super::cells::CellFlood;
use super::labels::{FAR, Labels};
use super::runs;
use crate::Result;
use crate::costs::CellCost;
use crate::geometry::{Direction, LocalPlace};
use crate::graph::{AgentGraph, Move, Neighbour};
use crate::map::MapFeatures;
use crate::scratch::{Lease, Queue};

/// Whether adding whole lengths to a cost causes no rounding. The flood by runs depends on that.
fn is_exact(cost: f64) -> bool {
    cost < f64::from(1 << 26) && (cost * f64::from(1 << 23)).fract() == 0.0
}

enum Method {
    Cells(CellFlood),
    Runs,
    Blocks(BlockFlood),
}

pub(super) struct Flood {
    pub graph: AgentGraph,
    /// Whether a label is the cost of going to a seed, and not of coming from one.
    pub is_toward: bool,
    /// Only labels below this are kept.
    pub limit: f64,
    /// Whether only seeds may have labels.
    pub is_confined: bool,
    pub seeds: Labels,
    pub labels: Labels,
    /// The lowest starting cost of any seed.
    least_seed: f64,
    has_exact_seeds: bool,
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
            limit,
            is_confined: false,
            seeds,
            labels,
            least_seed: FAR,
            has_exact_seeds: true,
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
            self.has_exact_seeds &= is_exact(cost);
            self.pending_seed_tiles.end = self.seeds.tile_count();
        }
        Ok(())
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
            Some((Method::Runs, _)) => 2,
            _ => 32,
        }
    }

    /// Takes up to `steps` steps, counting them down, or does one short piece of bookkeeping.
    pub fn work(&mut self, steps: &mut u64) -> Result<()> {
        let Some((mut method, mut queue)) = self.running.take() else {
            return self.choose_method((*steps).min(256) as usize);
        };
        if let Some(tile) = self.pending_seed_tiles.next() {
            for (seed, cost) in self.seeds.in_tile(tile) {
                let node = self.labels.add(self.seeds.places.place_of(seed))?;
                self.labels.lanes_mut(node).fill(cost);
                self.pending.push(node);
            }
        }
        if self.pending.is_empty() {
            let plain = self.graph.plain(0).map(|plain| plain.grid_graph());
            self.is_done = match (&mut method, plain) {
                (Method::Runs, Some(plain)) => {
                    runs::spread(plain, &mut self.labels, &mut queue, self.limit, steps)
                }
                (Method::Blocks(blocks), Some(plain)) => {
                    blocks.spread(plain, &mut self.labels, &mut queue, self.limit, steps)
                }
                (Method::Cells(cells), _) => cells.spread(self, &mut queue, steps),
                _ => unreachable!("a fast flood starts only when its grid is ready"),
            }?;
        }
        for node in self.pending.drain(self.pending.len().saturating_sub(1024)..) {
            let (cost, cell) = (self.labels.least(node), self.labels.places.place_of(node).cell);
            match &mut method {
                Method::Cells(_) => queue.push(cost, node as u32),
                Method::Runs => {
                    runs::enqueue(self.graph.map(0).diagonal_mode(), &mut queue, node, cost)
                }
                Method::Blocks(blocks) => blocks.enqueue(&mut queue, cell, cost),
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

    fn choose_method(&mut self, work: usize) -> Result<()> {
        let least = self.graph.least_weight();
        // A short flood must not wait for the agent's weights on the whole map.
        let side = 2.0 * self.limit / least + 1.0;
        let max_cells = side * side * self.seeds.tile_count() as f64;
        let is_large =
            max_cells.is_nan() || 16.0 * max_cells > self.graph.lattice(0).size.area() as f64;
        let mut method = Method::Cells(CellFlood::default());
        if self.features() == MapFeatures::Plain
            || (self.features() == MapFeatures::OwnWeights && is_large)
        {
            let Some(plain) = self.graph.advance_plain(0, work)? else { return Ok(()) };
            method = match plain.grid.is_uniform() && self.has_exact_seeds {
                true => Method::Runs,
                false => Method::Blocks(BlockFlood::new(plain.grid.size(), self.is_toward)?),
            };
        }
        let mut queue = Lease::<Queue>::take();
        queue.reset(self.least_seed.min(f64::MAX), least * 0.5);
        self.running = Some((method, queue));
        Ok(())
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
        match self.labels.places.find(place) {
            _ if cell_cost.is_stop => (self.seeds.get(place), None),
            Some(cell) if self.labels.lane_bits > 0 => {
                let with_turn = |lane: Direction| {
                    let turn = self.graph.turn_cost(place.floor, Move::Step(lane), by);
                    (self.labels.lanes(cell)[lane.index()] + turn, Some(lane.index()))
                };
                self.graph
                    .lattice(place.floor)
                    .directions
                    .map(with_turn)
                    .fold((FAR, None), |best, next| if next.0 < best.0 { next } else { best })
            }
            cell => (cell.map_or(FAR, |cell| self.labels.least(cell)), Some(0)),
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
