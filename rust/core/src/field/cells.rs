//! Floods under any rules, a cell at a time, by Dijkstra's method.

use smallvec::SmallVec;

use super::flood::Flood;
use super::labels::FAR;
use crate::Result;
use crate::geometry::{Directions, Site, Window};
use crate::grid::{TILE_CELLS, tile_window};
use crate::rules::Patch;
use crate::search::Queue;

/// For each tile of the labels that has been needed, its patch and the cells that are simple: their
/// neighbours lie in the tile, and the tile has no link.
#[derive(Default)]
pub(super) struct CellFlood(Vec<Option<(triomphe::Arc<Patch>, Window)>>);

impl CellFlood {
    /// True once it is over.
    pub fn spread(
        &mut self,
        flood: &mut Flood,
        queue: &mut Queue,
        steps: &mut u64,
    ) -> Result<bool> {
        let has_lanes = flood.labels.lane_bits > 0;
        let may_hurry = !has_lanes && !flood.is_confined && !flood.ways.mover.is_fenced();
        while *steps > 0 {
            let Some((key, cell)) = queue.pop_with_key(FAR) else { return Ok(true) };
            let (cell, site) = (cell as usize, flood.labels.sites.site(cell as usize));
            // A stop cell that is a seed passes on its own cost, whatever its label.
            if !has_lanes && key > flood.labels.least(cell) && flood.seeds.get(site) == FAR {
                continue;
            }
            *steps -= 1;
            queue.tighten_after(flood.labels.cell_count() << flood.labels.lane_bits);
            if !(may_hurry && self.expand_within(flood, queue, cell, site)?) {
                expand(flood, queue, site)?;
            }
        }
        Ok(false)
    }

    /// The quick way, for a simple cell with nothing special about it.
    #[inline(always)]
    fn expand_within(
        &mut self,
        flood: &mut Flood,
        queue: &mut Queue,
        cell: usize,
        site: Site,
    ) -> Result<bool> {
        let (sheet, place) = (&flood.ways.floors[site.floor].sheet, cell % TILE_CELLS);
        self.0.resize(flood.labels.sites.corners().len(), None);
        let (patch, simple) = match &mut self.0[cell / TILE_CELLS] {
            Some(tile) => tile,
            unmade => {
                let window = tile_window(site.spot, sheet.lattice().size);
                let has_links = flood
                    .ways
                    .hops_at(site.floor, window.clone(), flood.is_toward)
                    .next()
                    .is_some();
                unmade.insert((
                    sheet.patch(site.spot)?.clone(),
                    if has_links {
                        Window::default()
                    } else {
                        window.grown(-sheet.lattice().reach)
                    },
                ))
            }
        };
        let Some(exits) =
            u8::try_from(patch.steps[place]).ok().filter(|_| simple.contains(site.spot))
        else {
            return Ok(false);
        };
        let (ring, labels) = (sheet.ring(site.spot), flood.labels.page_mut(cell));
        let prices = ring.map(|place| patch.prices[place]);
        let (allowed, prices) = if flood.is_toward {
            let leads_here = |lane: usize| {
                u8::from(prices[lane] < f32::INFINITY)
                    & (patch.steps[ring[lane]] >> (lane ^ 2)) as u8
            };
            (
                (0..8).fold(0, |allowed, lane| allowed | leads_here(lane) << lane)
                    & sheet.lattice().directions.0,
                [patch.prices[place]; 8],
            )
        } else {
            (exits, prices)
        };
        let (costs, better) = sheet.offers(labels[place], prices, ring.map(|place| labels[place]));
        for lane in Directions(better & allowed)
            .map(|direction| direction.index())
            .filter(|&lane| costs[lane] < flood.limit)
        {
            labels[ring[lane]] = costs[lane];
            queue.push(costs[lane], (cell - place + ring[lane]) as u32);
        }
        Ok(true)
    }
}

#[inline(never)]
fn expand(flood: &mut Flood, queue: &mut Queue, site: Site) -> Result<()> {
    let (here, mut offers) = (flood.ways.footing(site)?, SmallVec::<[_; 8]>::new());
    let own = (flood.labels.lane_bits == 0 && !here.is_stop).then(|| flood.labels.get(site));
    flood.ways.each_move(site, flood.is_toward, |next| {
        let cost = own.unwrap_or_else(|| flood.passed_on(site, here, next.by).0) + next.cost;
        let known = own.map_or(FAR, |_| flood.labels.get(next.site));
        if cost < known && cost < flood.limit && flood.may_label(next.site, next.footing) {
            offers.push((next.site, next.by, cost));
        }
        Ok(())
    })?;
    for (next, by, cost) in offers {
        let (cell, lanes) = (flood.labels.cell(next)?, flood.lanes_of(by));
        let lanes = &mut flood.labels.lanes_mut(cell)[lanes];
        if lanes.iter().any(|&known| cost < known) {
            lanes.iter_mut().for_each(|known| *known = known.min(cost));
            queue.push(cost, cell as u32);
        }
    }
    Ok(())
}
