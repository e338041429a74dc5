//! Floods under any rules, a cell at a time, by Dijkstra's method.

use smallvec::SmallVec;

use super::flood::Flood;
use super::labels::FAR;
use crate::Result;
use crate::costs::CostTile;
use crate::geometry::{Directions, LocalPlace, Window};
use crate::grid::{TILE_CELLS, tile_window};
use crate::scratch::{BestFirst, Queue};

/// For each tile of the labels that has been needed, its patch and the cells that are simple: their
/// neighbours lie in the tile, and the tile has no link.
#[derive(Default)]
pub(super) struct CellFlood(Vec<Option<(triomphe::Arc<CostTile>, Window)>>);

impl CellFlood {
    /// True once it is over.
    pub fn spread(
        &mut self,
        flood: &mut Flood,
        queue: &mut Queue,
        steps: &mut u64,
    ) -> Result<bool> {
        let has_lanes = flood.labels.lane_bits > 0;
        let may_hurry = !has_lanes && !flood.is_confined && !flood.graph.rules.has_bounds();
        queue.best_first(steps, |queue, key, cell| {
            let (cell, place) = (cell as usize, flood.labels.places.place_of(cell as usize));
            // A stop cell that is a seed passes on its own cost, whatever its label.
            if !has_lanes && key > flood.labels.least(cell) && flood.seeds.get(place) == FAR {
                return Ok(false);
            }

            queue.tighten_after(flood.labels.cell_count() << flood.labels.lane_bits);
            if !(may_hurry && self.expand_within(flood, queue, cell, place)?) {
                expand(flood, queue, place)?;
            }
            Ok(true)
        })
    }

    /// The quick way, for a simple cell with nothing special about it.
    #[inline(always)]
    fn expand_within(
        &mut self,
        flood: &mut Flood,
        queue: &mut Queue,
        cell: usize,
        place: LocalPlace,
    ) -> Result<bool> {
        let (agent_costs, slot) = (flood.graph.costs(place.floor), cell % TILE_CELLS);
        self.0.resize(flood.labels.places.corners().len(), None);
        let (cost_tile, simple) = match &mut self.0[cell / TILE_CELLS] {
            Some(tile) => tile,
            unmade => {
                let window = tile_window(place.cell, agent_costs.lattice().size);
                let has_links = flood
                    .graph
                    .links_at(place.floor, window.clone(), flood.is_toward)
                    .next()
                    .is_some();
                unmade.insert((
                    agent_costs.cost_tile(place.cell)?.clone(),
                    if has_links {
                        Window::default()
                    } else {
                        window.grown(-agent_costs.lattice().reach)
                    },
                ))
            }
        };
        let Some(exits) =
            u8::try_from(cost_tile.steps[slot]).ok().filter(|_| simple.contains(place.cell))
        else {
            return Ok(false);
        };
        let (ring, labels) =
            (agent_costs.neighbour_indices(place.cell), flood.labels.page_mut(cell));
        let weights = ring.map(|slot| cost_tile.weights[slot]);
        let (allowed, weights) = if flood.is_toward {
            let leads_here = |lane: usize| {
                u8::from(weights[lane] < f32::INFINITY)
                    & (cost_tile.steps[ring[lane]] >> (lane ^ 2)) as u8
            };
            (
                (0..8).fold(0, |allowed, lane| allowed | leads_here(lane) << lane)
                    & agent_costs.lattice().directions.0,
                [cost_tile.weights[slot]; 8],
            )
        } else {
            (exits, weights)
        };
        let (costs, better) =
            agent_costs.relax_neighbours(labels[slot], weights, ring.map(|slot| labels[slot]));
        for lane in Directions(better & allowed)
            .map(|direction| direction.index())
            .filter(|&lane| costs[lane] < flood.limit)
        {
            labels[ring[lane]] = costs[lane];
            queue.push(costs[lane], (cell - slot + ring[lane]) as u32);
        }
        Ok(true)
    }
}

#[inline(never)]
fn expand(flood: &mut Flood, queue: &mut Queue, place: LocalPlace) -> Result<()> {
    let (here, mut offers) = (flood.graph.cell_cost(place)?, SmallVec::<[_; 8]>::new());
    let own = (flood.labels.lane_bits == 0 && !here.is_stop).then(|| flood.labels.get(place));
    flood.graph.each_move(place, flood.is_toward, |next| {
        let cost = own.unwrap_or_else(|| flood.passed_on(place, here, next.by).0) + next.cost;
        let known = own.map_or(FAR, |_| flood.labels.get(next.place));
        if cost < known && cost < flood.limit && flood.may_label(next.place, next.cell_cost) {
            offers.push((next.place, next.by, cost));
        }
        Ok(())
    })?;
    for (next, by, cost) in offers {
        let (cell, lanes) = (flood.labels.add(next)?, flood.lanes_of(by));
        let lanes = &mut flood.labels.lanes_mut(cell)[lanes];
        if lanes.iter().any(|&known| cost < known) {
            lanes.iter_mut().for_each(|known| *known = known.min(cost));
            queue.push(cost, cell as u32);
        }
    }
    Ok(())
}
