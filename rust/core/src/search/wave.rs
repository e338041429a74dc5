//! A* over single cells under every rule, across floors.
//!
//! A node is a cell or, where turns cost, a cell and the direction in which it was entered: its
//! *lane*. Nodes are numbered a tile at a time, as the search reaches them.

use std::array::from_fn;
use std::collections::HashMap;
use std::ops::Range;

use wide::f64x4;

use super::estimate::{Estimate, Metric};
use super::{Pages, Pool, Queue, Scratch, SiteTable};
use crate::geometry::{Direction, Directions, Lattice, Site, Spot, Window};
use crate::grid::{TILE_CELLS, place_in_tile, tile_window};
use crate::rules::{Move, Patch, Ways};
use crate::{Error, Result};

pub(crate) static WAVES: Pool<Wave> = Pool::new();

/// The cost of a node that may not be entered, which no candidate beats.
const BARRED: f64 = -1.0;

/// A node's state. The low bits are the direction of its last step, or else the lane before.
const WAY_BACK: u8 = 7;
const OPEN: u8 = 1 << 3;
/// It is the start, or was reached by a link.
const ARRIVED: u8 = 1 << 4;
/// These two belong to the cell, and outlast any way to it.
const GOAL: u8 = 1 << 5;
const MOUTH: u8 = 1 << 6;

/// The cost of turning from each direction to each.
fn turn_costs(lattice: &Lattice, turn_cost: f64) -> [[f64; 8]; 8] {
    from_fn(|from| {
        from_fn(|to| {
            turn_cost * lattice.turn(Direction::from_index(from), Direction::from_index(to))
        })
    })
}

struct Tile {
    corner: Site,
    patch: triomphe::Arc<Patch>,
    /// The spots, counted from the corner, whose neighbours all lie in it.
    inner: Window,
    metric: Metric,
    targets: Range<usize>,
}

/// A node that the search has come to.
#[derive(Clone, Copy)]
pub(crate) struct Reached {
    pub node: u32,
    pub cost: f64,
    pub is_open: bool,
}

#[derive(Default)]
pub(crate) struct Wave {
    pub queue: Queue,
    /// Only totals below this are of interest: at first the cap, and then the best goal's cost.
    limit: f64,
    pub found: Option<u32>,
    pub current: Option<Site>,
    start: Site,
    goals: Vec<Site>,
    estimate: Estimate,
    /// 0, or 3 for eight lanes.
    lane_bits: u32,
    /// For each floor, where turns cost.
    turns: Vec<[[f64; 8]; 8]>,
    sites: SiteTable,
    tiles: Vec<Tile>,
    costs: Pages<f64>,
    states: Pages<u8>,
    /// Where each node that was reached by a link came from.
    arrivals: HashMap<u32, (u32, Move)>,
}

impl Scratch for Wave {
    fn bytes(&self) -> usize {
        self.queue.bytes()
            + self.sites.bytes()
            + self.costs.bytes()
            + self.states.bytes()
            + self.tiles.len() * size_of::<Patch>()
    }
}

impl Wave {
    /// `goals` are in order. With none, it goes everywhere. An `exact` search keeps strict order.
    pub fn begin(
        &mut self,
        ways: &Ways,
        start: Site,
        goals: impl Iterator<Item = Site>,
        max_cost: f64,
        exact: bool,
    ) -> Result<()> {
        self.sites.reset(ways)?;
        self.tiles.clear();
        self.turns.clear();
        let lattices = ways
            .floors
            .iter()
            .map(|floor| floor.sheet.lattice())
            .filter(|_| ways.mover.turn_cost > 0.0);
        self.turns.extend(lattices.map(|lattice| turn_costs(lattice, ways.mover.turn_cost)));
        self.arrivals.clear();
        self.goals.clear();
        self.goals.extend(goals);
        self.estimate.aim(ways, &self.goals);
        (self.start, self.found, self.current) = (start, None, None);
        self.lane_bits = if ways.mover.turn_cost > 0.0 { 3 } else { 0 };
        self.limit = super::limit_for(max_cost);

        let least =
            ways.floors.iter().map(|floor| floor.sheet.least_price).fold(f64::MAX, f64::min);
        self.queue.reset(
            self.estimate.at(ways, start).min(f64::MAX),
            if exact { 0.0 } else { least * 0.5 },
        );
        let first = self.cell(ways, start)? << self.lane_bits;
        (first..first + self.lanes())
            .for_each(|node| self.improve(ways, node, start.spot, 0.0, ARRIVED));
        Ok(())
    }

    #[inline]
    fn lanes(&self) -> usize {
        1 << self.lane_bits
    }

    /// The number of a cell. Its nodes are numbered from that times the lanes.
    #[inline]
    fn cell(&mut self, ways: &Ways, site: Site) -> Result<usize> {
        self.sites.find(site).map_or_else(|| self.add_tile(ways, site), Ok)
    }

    #[cold]
    fn add_tile(&mut self, ways: &Ways, site: Site) -> Result<usize> {
        let (lattice, first, lane_bits) =
            (ways.lattice(site.floor), self.tiles.len() * TILE_CELLS, self.lane_bits);
        u32::try_from((first + TILE_CELLS) << lane_bits).map_err(|_| Error::OutOfMemory)?;
        let (window, patch) =
            (tile_window(site.spot, lattice.size), ways.floors[site.floor].sheet.patch(site.spot)?);
        for page in (0..self.lanes()).map(|page| (first << lane_bits) + page * TILE_CELLS) {
            self.costs.reach(page)?.fill(f64::INFINITY);
            self.states.reach(page)?.fill(0);
        }
        let nodes = |spot: Spot| {
            (first + place_in_tile(spot)) << lane_bits
                ..(first + place_in_tile(spot) + 1) << lane_bits
        };
        if ways.mover.is_fenced() {
            let barred = window.spots().filter(|&spot| !ways.admits(site.at(spot)));
            barred.flat_map(nodes).for_each(|node| self.costs[node] = BARRED);
        }
        let row = |y| self.goals.partition_point(|goal| goal.order() < (site.floor, y, 0));
        let goals =
            self.goals[row(window.rows.start)..row(window.rows.end)].iter().map(|goal| goal.spot);
        goals
            .filter(|&spot| window.contains(spot))
            .flat_map(nodes)
            .for_each(|node| self.states[node] |= GOAL);
        let mouths = ways.hops_from(site.floor, window.clone()).map(|hop| hop.from.spot);
        mouths.flat_map(nodes).for_each(|node| self.states[node] |= MOUTH);

        let (metric, targets) = self.estimate.shortlist(lattice, site.floor, &window);
        let whole =
            Window { columns: 0..window.columns.len() as i32, rows: 0..window.rows.len() as i32 };
        let (corner, inner) = (site.at(window.corner()), whole.grown(-lattice.reach));
        self.tiles.push(Tile { corner, patch: patch.clone(), inner, metric, targets });
        Ok(self.sites.add(site))
    }

    /// Opens a node at a new cost.
    #[inline(always)]
    fn improve(&mut self, ways: &Ways, node: usize, spot: Spot, cost: f64, way_back: u8) {
        let tile = &self.tiles[(node >> self.lane_bits) / TILE_CELLS];
        let (targets, point) = (
            &self.estimate.shortlists[tile.targets.clone()],
            ways.lattice(tile.corner.floor).point(spot),
        );
        let state = &mut self.states[node];
        (self.costs[node], *state) = (cost, *state & (GOAL | MOUTH) | OPEN | way_back);
        let total = cost + tile.metric.least(targets, point, self.estimate.cap);
        // An infinite estimate shows that no goal lies this way, whatever the cap.
        if total < f64::INFINITY {
            self.queue.push(total, node as u32);
        }
    }

    /// Closes nodes, counting down `steps`. True once the search is over.
    pub fn advance(&mut self, ways: &Ways, steps: &mut u64) -> Result<bool> {
        while *steps > 0 {
            let Some(node) = self.queue.pop_below(self.limit) else { return Ok(true) };
            let state = &mut self.states[node as usize];
            if *state & OPEN == 0 {
                continue;
            }
            *state &= !OPEN;
            self.queue.tighten_after((self.tiles.len() * TILE_CELLS) << self.lane_bits);
            let (state, site, cost) = (*state, self.site(node), self.costs[node as usize]);
            self.current = Some(site);
            if state & GOAL != 0 {
                if cost < self.limit {
                    (self.found, self.limit) = (Some(node), cost);
                }
            } else if self.lane_bits > 0 {
                let lane = Direction::from_index(node as usize);
                if ways.lattice(site.floor).directions.contains(lane)
                    && self.by_turning(site.floor, node as usize) >= cost
                {
                    *steps -= 1;
                    self.expand::<3>(ways, node as usize, site, cost)?;
                }
            } else {
                *steps -= 1;
                if state & MOUTH != 0 || !self.expand_within(ways, node as usize, site, cost) {
                    self.expand::<0>(ways, node as usize, site, cost)?;
                }
            }
        }
        Ok(false)
    }

    /// The quick way, for a cell with nothing special about it whose neighbours lie in its tile.
    #[inline(always)]
    fn expand_within(&mut self, ways: &Ways, node: usize, site: Site, cost: f64) -> bool {
        let (tile, place) = (&self.tiles[node / TILE_CELLS], node % TILE_CELLS);
        let Ok(exits) = u8::try_from(tile.patch.steps[place]) else { return false };
        if !tile.inner.contains(site.spot - tile.corner.spot) {
            return false;
        }
        let lattice = ways.lattice(site.floor);
        let (costs, states) = (self.costs.page_mut(node), self.states.page_mut(node));
        let sheet = &ways.floors[site.floor].sheet;
        let places = sheet.ring(site.spot);
        let (candidates, better) = sheet.offers(
            cost,
            places.map(|place| tile.patch.prices[place]),
            places.map(|place| costs[place]),
        );
        let (targets, point) =
            (&self.estimate.shortlists[tile.targets.clone()], lattice.point(site.spot));
        for direction in Directions(better & exits) {
            let (next, cost) =
                (places[direction.index()] % TILE_CELLS, candidates[direction.index()]);
            (costs[next], states[next]) =
                (cost, states[next] & (GOAL | MOUTH) | OPEN | direction.index() as u8);
            let total =
                cost + tile.metric.least(targets, point + direction.offset(), self.estimate.cap);
            self.queue.push(total, (node - place + next) as u32);
        }
        true
    }

    /// The least cost of facing as a node does, by turning from any lane of its cell.
    #[inline(always)]
    fn by_turning(&mut self, floor: usize, node: usize) -> f64 {
        let costs = self.costs.page_mut(node).as_chunks::<8>().0[node % TILE_CELLS / 8];
        let [costs, turns]: [[f64x4; 2]; 2] = bytemuck::cast([costs, self.turns[floor][node % 8]]);
        let [a, b, c, d] = (costs[0] + turns[0]).fast_min(costs[1] + turns[1]).to_array();
        a.min(b).min(c.min(d))
    }

    #[inline(never)]
    fn expand<const LANE_BITS: u32>(
        &mut self,
        ways: &Ways,
        node: usize,
        site: Site,
        cost: f64,
    ) -> Result<()> {
        let footing = |wave: &Self, cell: usize| {
            wave.tiles[cell / TILE_CELLS].patch.footing(cell % TILE_CELLS)
        };
        let (own, lattice) = (node >> LANE_BITS, ways.lattice(site.floor));
        let (here, parity) = (footing(self, own), lattice.parity(site.spot));
        if here.is_stop && site != self.start {
            return Ok(());
        }
        let window = tile_window(site.spot, lattice.size);
        for direction in here.exits {
            let (mut spot, lane) =
                (site.spot + lattice.offsets[parity][direction.index()], direction.index());
            let mut cell = own - own % TILE_CELLS + place_in_tile(spot);
            if !window.contains(spot) {
                let Some(wrapped) = lattice.on_map(spot) else { continue };
                (spot, cell) = (wrapped, self.cell(ways, site.at(wrapped))?);
            }
            let there = footing(self, cell);
            let cost =
                f64::from(there.price) * lattice.lengths()[lane] + cost + ways.toll(here, there);
            if LANE_BITS == 0 && cost < self.costs[cell] {
                self.improve(ways, cell, spot, cost, lane as u8);
            } else if LANE_BITS > 0 {
                let (next, cost) =
                    (cell << LANE_BITS | lane, cost + self.turns[site.floor][node % 8][lane]);
                if cost < self.by_turning(site.floor, next) {
                    self.improve(ways, next, spot, cost, node as u8 & WAY_BACK);
                }
            }
        }
        let has_mouth = self.states[node] & MOUTH != 0;
        for hop in
            has_mouth.then(|| ways.hops_from(site.floor, site.spot.window())).into_iter().flatten()
        {
            let cell = self.cell(ways, hop.to)?;
            // No turn is charged after a link, so it reaches every lane.
            for next in cell << self.lane_bits..(cell + 1) << self.lane_bits {
                if footing(self, cell).is_open() && cost + hop.cost < self.costs[next] {
                    self.arrivals.insert(next as u32, (node as u32, hop.by));
                    self.improve(ways, next, hop.to.spot, cost + hop.cost, ARRIVED);
                }
            }
        }
        Ok(())
    }

    #[inline]
    pub fn site(&self, node: u32) -> Site {
        self.sites.site(node as usize >> self.lane_bits)
    }

    /// The node before this one on its path, and the move from there; none for the start.
    pub fn parent(&self, ways: &Ways, node: u32) -> Option<(u32, Move)> {
        let (state, site) = (self.states[node as usize], self.site(node));
        if state & ARRIVED != 0 {
            return self.arrivals.get(&node).copied();
        }
        let way_back = usize::from(state & WAY_BACK);
        let (direction, lane) =
            if self.lane_bits > 0 { (node as usize, way_back) } else { (way_back, 0) };
        let direction = Direction::from_index(direction);
        let spot = ways.lattice(site.floor).neighbour(site.spot, direction.opposite())?;
        Some((
            (self.sites.find(site.at(spot))? << self.lane_bits | lane) as u32,
            Move::Step(direction),
        ))
    }

    /// The cheapest node of a cell that it has come to.
    pub fn reached(&self, site: Site) -> Option<Reached> {
        let first = self.sites.find(site)? << self.lane_bits;
        let node = (first..first + self.lanes())
            .min_by(|&a, &b| self.costs[a].total_cmp(&self.costs[b]))?;
        let (cost, is_open) = (self.costs[node], self.states[node] & OPEN != 0);
        (0.0..f64::INFINITY).contains(&cost).then_some(Reached { node: node as u32, cost, is_open })
    }

    pub fn estimate(&self, ways: &Ways, site: Site) -> f64 {
        self.estimate.at(ways, site)
    }

    /// The corner of each tile that it has touched.
    pub fn corners(&self) -> &[Site] {
        self.sites.corners()
    }

    pub fn bytes_used(&self) -> usize {
        (self.tiles.len() << self.lane_bits) * TILE_CELLS * (size_of::<f64>() + 1)
    }
}
