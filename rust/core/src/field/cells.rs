//! Dijkstra's algorithm over single cells. It is the only flood that supports every rule.

use smallvec::SmallVec;

use super::flood::{ANY_DIRECTION, Flood, entry, read_entry};
use super::labels::FAR;
use crate::Result;
use crate::costs::CostTile;
use crate::geometry::{Direction, Directions, LocalPlace, Window};
use crate::graph::Move;
use crate::grid::{TILE_CELLS, tile_window};
use crate::scratch::{BestFirst, Queue};

/// For each tile that the flood has expanded, its costs and its simple cells. A cell is simple if
/// its neighbours lie in the same tile and the tile has no link.
#[derive(Default)]
pub(super) struct CellFlood(Vec<Option<(triomphe::Arc<CostTile>, Window)>>);

impl CellFlood {
    /// Takes up to `steps` steps. Returns true when the flood is finished.
    pub fn spread(
        &mut self,
        flood: &mut Flood,
        queue: &mut Queue,
        steps: &mut u64,
    ) -> Result<bool> {
        let has_lanes = flood.labels.lane_bits > 0;
        queue.best_first(steps, |queue, key, id| {
            let cell = read_entry(id).0;
            let place = flood.labels.places.place_of(cell);
            // A stop cell that is a seed passes on its own cost, whatever its label.
            if key >= flood.spent
                || (!has_lanes && key > flood.labels.least(cell) && flood.seeds.get(place) == FAR)
            {
                return Ok(false);
            }
            self.expand(flood, queue, cell, place).map(|()| true)
        })
    }

    /// Tries every move of one cell, and queues each neighbour that it improves.
    #[inline(never)]
    pub fn expand(
        &mut self,
        flood: &mut Flood,
        queue: &mut Queue,
        cell: usize,
        place: LocalPlace,
    ) -> Result<()> {
        queue.tighten_after(flood.labels.cell_count() << flood.labels.lane_bits);
        if flood.has_rules_everywhere() || !self.expand_within(flood, queue, cell, place)? {
            expand_anywhere(flood, queue, place)?;
        }
        Ok(())
    }

    /// Expands a simple cell to which no special rule applies. Returns false for any other cell.
    #[inline(always)]
    fn expand_within(
        &mut self,
        flood: &mut Flood,
        queue: &mut Queue,
        cell: usize,
        place: LocalPlace,
    ) -> Result<bool> {
        let (agent_costs, index) = (flood.graph.costs(place.floor), cell % TILE_CELLS);
        let lattice = agent_costs.lattice();
        self.0.resize(flood.labels.tile_count(), None);
        let (cost_tile, simple) = match &mut self.0[cell / TILE_CELLS] {
            Some(tile) => tile,
            empty => {
                let window = tile_window(place.cell, lattice.size);
                let link =
                    flood.graph.links_at(place.floor, window.clone(), flood.is_toward).next();
                let simple =
                    if link.is_some() { Window::default() } else { window.grown(-lattice.reach) };
                empty.insert((agent_costs.cost_tile(place.cell)?.clone(), simple))
            }
        };
        let Some(exits) =
            u8::try_from(cost_tile.steps[index]).ok().filter(|_| simple.contains(place.cell))
        else {
            return Ok(false);
        };
        let (neighbours, labels) =
            (agent_costs.neighbour_indices(place.cell), flood.labels.page_mut(cell));
        let weights = neighbours.map(|index| cost_tile.weights[index]);
        let (allowed, weights) = if flood.is_toward {
            let leads_here = |lane: usize| {
                u8::from(weights[lane] < f32::INFINITY)
                    & (cost_tile.steps[neighbours[lane]] >> (lane ^ 2)) as u8
            };
            let allowed = (0..8).fold(0, |allowed, lane| allowed | leads_here(lane) << lane);
            (allowed & lattice.directions.0, [cost_tile.weights[index]; 8])
        } else {
            (exits, weights)
        };
        let (costs, better) = agent_costs.relax_neighbours(
            labels[index],
            weights,
            neighbours.map(|index| labels[index]),
        );
        for lane in Directions(better & allowed)
            .map(|direction| direction.index())
            .filter(|&lane| costs[lane] < flood.limit)
        {
            labels[neighbours[lane]] = costs[lane];
            queue.push(
                costs[lane],
                entry(cell - index + neighbours[lane], Direction::from_index(lane)),
            );
        }
        Ok(true)
    }
}

#[inline(never)]
fn expand_anywhere(flood: &mut Flood, queue: &mut Queue, place: LocalPlace) -> Result<()> {
    let (here, mut candidates) = (flood.graph.cell_cost(place)?, SmallVec::<[_; 8]>::new());
    let own = (flood.labels.lane_bits == 0 && !here.is_stop).then(|| flood.labels.get(place));
    flood.graph.each_move(place, flood.is_toward, |next| {
        let cost = own.unwrap_or_else(|| flood.outgoing_cost(place, here, next.by).0) + next.cost;
        let known = own.map_or(FAR, |_| flood.labels.get(next.place));
        if cost < known && cost < flood.limit && flood.may_label(next.place, next.cell_cost) {
            candidates.push((next.place, next.by, cost));
        }
        Ok(())
    })?;
    for (next, by, cost) in candidates {
        let (cell, lanes) = (flood.labels.add(next)?, flood.lanes_of(by));
        let lanes = &mut flood.labels.lanes_mut(cell)[lanes];
        if lanes.iter().any(|&known| cost < known) {
            lanes.iter_mut().for_each(|known| *known = known.min(cost));
            let arrival = match by {
                Move::Step(step) if flood.is_toward => step.opposite(),
                Move::Step(step) => step,
                Move::Link { .. } => ANY_DIRECTION,
            };
            queue.push(cost, entry(cell, arrival));
        }
    }
    Ok(())
}
