//! Builds or updates [`StepComponents`], a little at a time.
//!
//! Only the changed tiles are labelled again, and only they and their neighbours list their edges
//! again. The joins between tiles are all repeated.

use std::sync::Arc;

use super::super::new_id;
use super::super::union_find::{flatten_next, join};
use super::tile::{LabelledTile, Offsets, TileSteps, at_offset, has_cell};
use super::{Edge, StepComponents};
use crate::Result;
use crate::base::bits::{set_bits, up_to};
use crate::base::memory;
use crate::geometry::{Lattice, LocalCell, Window};
use crate::grid::{TILE, parts_by_tile, tile_of, tile_window};

/// The number of edges of tiles that are joined in the time of one step of a search.
const EDGES_PER_STEP: usize = 4;

pub(crate) struct StepRepair {
    lattice: Lattice,
    offsets: Offsets,
    old: Option<Arc<StepComponents>>,
    new: StepComponents,
    /// For each tile, whether its steps may differ from the old ones, and whether its edges may.
    has_new_steps: Vec<bool>,
    has_new_edges: Vec<bool>,
    /// How many labels point directly at their root.
    flattened: usize,
}

impl StepRepair {
    /// `old` holds the components of another state of the same lattice, and `changes` covers each
    /// cell whose steps differ from that state.
    pub fn new(
        lattice: &Lattice,
        old: Option<Arc<StepComponents>>,
        changes: impl Iterator<Item = Window>,
    ) -> Result<Self> {
        let (size, (across, down)) = (lattice.size, lattice.size.in_squares(TILE));
        let mut has_new_steps = memory::zeroed(across * down)?;
        for window in changes {
            parts_by_tile(&window)
                .for_each(|(cell, _)| has_new_steps[tile_of(cell, across)] = true);
        }
        let mut new = StepComponents { id: new_id(), size, across, ..StepComponents::default() };
        new.tiles.try_reserve_exact(across * down)?;
        new.edges.try_reserve_exact(across * down)?;
        new.firsts.try_reserve_exact(across * down)?;
        let (offsets, has_new_edges) = (Offsets::new(lattice), memory::zeroed(across * down)?);
        Ok(Self {
            lattice: *lattice,
            offsets,
            old,
            new,
            has_new_steps,
            has_new_edges,
            flattened: 0,
        })
    }

    /// Works on at most one tile, and returns the amount of work in steps of a search. Returns `None`
    /// if nothing is left to do. `read` gives the steps of the tile in a window.
    pub fn step(
        &mut self,
        read: impl FnOnce(&Window) -> Result<TileSteps>,
    ) -> Result<Option<usize>> {
        Ok(if self.new.tiles.len() < self.has_new_steps.len() {
            Some(self.label_next(read)?)
        } else if self.new.edges.len() < self.new.tiles.len() {
            Some(self.join_next()?)
        } else {
            flatten_next(&mut self.new.roots, &mut self.flattened)
        })
    }

    pub fn finish(self) -> StepComponents {
        self.new
    }

    fn window(&self, tile: usize) -> Window {
        let corner =
            LocalCell::new((tile % self.new.across) as i32, (tile / self.new.across) as i32);
        tile_window(corner * TILE as i32, self.new.size)
    }

    fn label_next(&mut self, read: impl FnOnce(&Window) -> Result<TileSteps>) -> Result<usize> {
        let index = self.new.tiles.len();
        let old = self.old.as_ref().map(|old| old.tiles[index].clone());
        let (tile, work) = match old {
            Some(old) if !self.has_new_steps[index] => (old, 1),
            _ => {
                let steps = read(&self.window(index))?;
                if old.as_ref().is_some_and(|old| old.steps != steps) {
                    self.mark_neighbours(index);
                }
                // Fully open and fully solid tiles repeat, so the last tile may be reusable too.
                let mut alike = old.iter().chain(self.new.tiles.last());
                let tile = (alike.find(|tile| tile.steps == steps).cloned())
                    .unwrap_or_else(|| Arc::new(LabelledTile::new(steps, &self.offsets)));
                let work = 64 + tile.run_count() / 4;
                (tile, work)
            }
        };
        let StepComponents { tiles, firsts, roots, bytes, .. } = &mut self.new;
        if tiles.last().is_none_or(|last| !Arc::ptr_eq(last, &tile)) {
            *bytes += size_of::<LabelledTile>() + tile.run_count() * size_of::<u16>();
        }
        let first = roots.len() as u32;
        roots.try_reserve(tile.label_count as usize)?;
        roots.extend(first..first + tile.label_count);
        firsts.push(first);
        tiles.push(tile);
        Ok(work)
    }

    /// Marks a tile, and each tile that has steps into it.
    fn mark_neighbours(&mut self, tile: usize) {
        let Window { columns, rows } = self.window(tile);
        let near = |span: &std::ops::Range<i32>| {
            [span.start - 2, span.start - 1, span.start, span.end, span.end + 1]
        };
        for cell in
            near(&rows).into_iter().flat_map(|y| near(&columns).map(|x| LocalCell::new(x, y)))
        {
            if let Some(cell) = self.lattice.on_map(cell) {
                self.has_new_edges[tile_of(cell, self.new.across)] = true;
            }
        }
    }

    fn join_next(&mut self) -> Result<usize> {
        let index = self.new.edges.len();
        let (edges, work) = match self.old.as_ref().filter(|_| !self.has_new_edges[index]) {
            Some(old) => (old.edges[index].clone(), 0),
            None => (self.list_edges(index), 64),
        };
        let StepComponents { firsts, roots, one_way, bytes, .. } = &mut self.new;
        for edge in edges.iter() {
            let from = firsts[index] + u32::from(edge.from);
            let to = firsts[edge.to_tile as usize] + u32::from(edge.to);
            if edge.is_two_way {
                join(roots, from, to);
            } else {
                one_way.try_reserve(1)?;
                one_way.push([from, to]);
            }
        }
        *bytes += 64 + 2 * size_of_val(&*edges);
        let work = 1 + work + edges.len() / EDGES_PER_STEP;
        self.new.edges.push(edges);
        Ok(work)
    }

    /// Lists the one-way steps out of a tile's cells, and the two-way steps that leave the tile.
    fn list_edges(&self, index: usize) -> Arc<[Edge]> {
        let (StepComponents { tiles, across, .. }, offsets) = (&self.new, &self.offsets);
        let (tile, window, mut edges) = (&tiles[index], self.window(index), Vec::new());
        let on_map =
            |y| if y < window.rows.len() { up_to(window.columns.len() - 1) as u32 } else { 0 };
        for (offset, by) in offsets.all.iter().map(|offset| offset.by).enumerate() {
            for y in 0..window.rows.len() {
                let blocked = at_offset(by, y, |y| on_map(y) & !tile.steps.open[y]);
                let settled = blocked | offsets.two_way(&tile.steps, offset, y);
                for x in set_bits((offsets.exits(&tile.steps, offset, y) & !settled).into()) {
                    let from = window.corner() + LocalCell::new(x as i32, y as i32);
                    let Some(to) = self.lattice.on_map(from + by) else { continue };
                    let to_tile = tile_of(to, *across);
                    let other = &tiles[to_tile];
                    let returns = offsets.returns(&other.steps, offset, to.y as usize % TILE);
                    let is_two_way = returns >> (to.x as usize % TILE) & 1 != 0;
                    // Only the earlier of its two cells lists a two-way step.
                    if has_cell(&other.steps.open, to)
                        && (!is_two_way || offsets.leads_forward(offset))
                    {
                        let (from, to) = (tile.label(from), other.label(to));
                        let edge = Edge { from, to_tile: to_tile as u32, to, is_two_way };
                        if edges.last() != Some(&edge) && (to_tile, to) != (index, from) {
                            edges.push(edge);
                        }
                    }
                }
            }
        }
        edges.sort_unstable();
        edges.dedup();
        edges.into()
    }
}
