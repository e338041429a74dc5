//! Spreads costs from seeds, by the fastest method that the rules allow.
//!
//! Each method lowers labels until no move can lower one, and adds in the same order. There is only
//! one such end, so they all give the same bits, and so does a repair.

use super::blocks::BlockFlood;
use super::cells::CellFlood;
use super::labels::{FAR, Labels};
use super::runs;
use crate::geometry::{Direction, Site};
use crate::rules::{Footing, Move, Need, Neighbour, Ways};
use crate::search::{Lease, Pool, Queue};
use crate::{Map, Result};

static QUEUES: Pool<Queue> = Pool::new();

/// Runs add whole lengths at once, which is the same only while no sum is rounded.
fn is_exact(cost: f64) -> bool {
    cost < f64::from(1 << 26) && (cost * f64::from(1 << 23)).fract() == 0.0
}

enum Method {
    Cells(CellFlood),
    Runs(Map),
    Blocks(Map, BlockFlood),
}

pub(super) struct Flood {
    pub ways: Ways,
    /// Whether a label is the cost of going to a seed, and not of coming from one.
    pub is_toward: bool,
    /// Only labels below this are kept.
    pub limit: f64,
    /// Whether only seeds may have labels.
    pub is_confined: bool,
    pub seeds: Labels,
    pub labels: Labels,
    /// The least starting cost, and whether all are exact.
    least_seed: f64,
    has_exact_seeds: bool,
    /// The tiles of `seeds` whose costs are yet to be passed on.
    unplanted: std::ops::Range<usize>,
    /// Cells whose labels are yet to be passed on.
    woken: Vec<usize>,
    running: Option<(Method, Lease<Queue>)>,
    is_done: bool,
}

impl Flood {
    pub fn new(ways: Ways, is_toward: bool, limit: f64) -> Result<Self> {
        let (seeds, labels) = (
            Labels::new(&ways, 0)?,
            Labels::new(&ways, if ways.mover.turn_cost > 0.0 { 3 } else { 0 })?,
        );
        Ok(Self {
            ways,
            is_toward,
            limit,
            is_confined: false,
            seeds,
            labels,
            least_seed: FAR,
            has_exact_seeds: true,
            unplanted: 0..0,
            woken: Vec::new(),
            running: None,
            is_done: false,
        })
    }

    /// Before any work.
    pub fn add_seed(&mut self, site: Site, cost: f64) -> Result<()> {
        if cost < self.limit {
            let cell = self.seeds.cell(site)?;
            let own = &mut self.seeds.lanes_mut(cell)[0];
            (*own, self.least_seed) = (own.min(cost), self.least_seed.min(cost));
            self.has_exact_seeds &= is_exact(cost);
            self.unplanted.end = self.seeds.sites.corners().len();
        }
        Ok(())
    }

    /// Has the labels of these cells passed on again, once it had ended.
    pub fn wake(&mut self, cells: Vec<usize>) {
        (self.woken, self.is_done) = (cells, false);
    }

    pub fn is_done(&self) -> bool {
        self.is_done
    }

    /// Labels below this are final.
    #[inline]
    pub fn settled_below(&self) -> f64 {
        match &self.running {
            _ if self.is_done => FAR,
            Some((_, queue)) if self.unplanted.is_empty() && self.woken.is_empty() => queue.least(),
            _ => 0.0,
        }
    }

    /// About how many single cells' worth of time one step takes.
    pub fn step_size(&self) -> u64 {
        match self.running {
            Some((Method::Cells(_), _)) => 1,
            Some((Method::Runs(_), _)) => 2,
            _ => 32,
        }
    }

    /// Takes up to `steps` steps, counting them down, or does one short chore.
    pub fn work(&mut self, steps: &mut u64) -> Result<()> {
        let Some((mut method, mut queue)) = self.running.take() else {
            return self.set_out((*steps).min(256) as usize);
        };
        if let Some(tile) = self.unplanted.next() {
            for (seed, cost) in self.seeds.in_tile(tile) {
                let cell = self.labels.cell(self.seeds.sites.site(seed))?;
                self.labels.lanes_mut(cell).fill(cost);
                self.woken.push(cell);
            }
        }
        if self.woken.is_empty() {
            self.is_done = match &mut method {
                Method::Cells(cells) => cells.spread(self, &mut queue, steps),
                Method::Runs(map) => runs::spread(
                    map.state().ground(),
                    &mut self.labels,
                    &mut queue,
                    self.limit,
                    steps,
                ),
                Method::Blocks(map, blocks) => blocks.spread(
                    map.state().ground(),
                    &mut self.labels,
                    &mut queue,
                    self.limit,
                    steps,
                ),
            }?;
        }
        for cell in self.woken.drain(self.woken.len().saturating_sub(1024)..) {
            let (cost, spot) = (self.labels.least(cell), self.labels.sites.site(cell).spot);
            match &mut method {
                Method::Cells(_) => queue.push(cost, cell as u32),
                Method::Runs(map) => runs::wake(map.diagonal_mode(), &mut queue, cell, cost),
                Method::Blocks(_, blocks) => blocks.wake(&mut queue, spot, cost),
            }
        }
        self.running = (!self.is_done).then_some((method, queue));
        Ok(())
    }

    pub fn need(&self) -> Need {
        match &self.ways.floors[..] {
            [floor] if !self.ways.has_links && !self.is_confined => {
                Need::on_floor(floor.map.state(), &self.ways.mover)
            }
            _ => Need::Ways,
        }
    }

    fn set_out(&mut self, chores: usize) -> Result<()> {
        let least =
            self.ways.floors.iter().map(|floor| floor.sheet.least_price).fold(f64::MAX, f64::min);
        // A short flood must not wait for the prices of the whole map.
        let side = 2.0 * self.limit / least + 1.0;
        let most_cells = side * side * self.seeds.sites.corners().len() as f64;
        let map = match self.need() {
            Need::Nothing => Some(&self.ways.floors[0].map),
            Need::Prices
                if most_cells.is_nan()
                    || 16.0 * most_cells > self.ways.lattice(0).size.cells() as f64 =>
            {
                let Some(view) = self.ways.floors[0].sheet.advance_view(chores)? else {
                    return Ok(());
                };
                Some(view)
            }
            _ => None,
        };
        let method = match map {
            Some(map) if map.state().grid.is_uniform() && self.has_exact_seeds => {
                Method::Runs(map.clone())
            }
            Some(map) => {
                Method::Blocks(map.clone(), BlockFlood::new(map.region().size(), self.is_toward)?)
            }
            None => Method::Cells(CellFlood::default()),
        };
        let mut queue = QUEUES.lease();
        queue.reset(self.least_seed.min(f64::MAX), least * 0.5);
        self.running = Some((method, queue));
        Ok(())
    }

    /// Whether a cell may be given a label by a move.
    #[inline(always)]
    pub fn may_label(&self, site: Site, footing: Footing) -> bool {
        footing.is_open()
            && self.ways.admits(site)
            && (!self.is_confined || self.seeds.get(site) < FAR)
    }

    /// The cost that a cell passes on by a move, and the lane that it comes from. A stop cell passes
    /// on nothing but a seed's own cost, which has no lane.
    #[inline(always)]
    pub fn passed_on(&self, site: Site, footing: Footing, by: Move) -> (f64, Option<usize>) {
        match self.labels.sites.find(site) {
            _ if footing.is_stop => (self.seeds.get(site), None),
            Some(cell) if self.labels.lane_bits > 0 => {
                let with_turn = |lane: Direction| {
                    (
                        self.labels.lanes(cell)[lane.index()]
                            + self.ways.turn_cost(site.floor, Move::Step(lane), by),
                        Some(lane.index()),
                    )
                };
                self.ways
                    .lattice(site.floor)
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

    /// Each cell that could give this one its label, with that label and the lane that it is from.
    #[inline]
    pub fn each_source(
        &self,
        site: Site,
        mut visit: impl FnMut(&Neighbour, f64, Option<usize>),
    ) -> Result<()> {
        self.ways.each_move(site, !self.is_toward, |source| {
            let (cost, lane) = self.passed_on(source.site, source.footing, source.by);
            if cost + source.cost < self.limit {
                visit(&source, cost + source.cost, lane);
            }
            Ok(())
        })
    }
}
