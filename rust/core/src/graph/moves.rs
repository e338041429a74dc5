//! The moves out of a cell and into it, at the costs that searches add up.

use std::sync::Arc;

use super::{AgentGraph, Move};
use crate::Result;
use crate::costs::{CellCost, around};
use crate::geometry::{Direction, LocalPlace, Window};
use crate::grid::{index_in_tile, tile_window};

/// A cell at the other end of a move.
#[derive(Clone, Copy)]
pub(crate) struct Neighbour {
    pub place: LocalPlace,
    pub cell_cost: CellCost,
    /// The move in the direction of travel, even when moves into a cell were requested.
    pub by: Move,
    pub cost: f64,
}

impl AgentGraph {
    /// Visits each move out of a place, or into it if `into` is set, that ends where the agent can
    /// stand. Links come first, then diagonal steps, then straight steps. Stop cells, turn costs
    /// and the agent's bounds are ignored.
    #[inline(always)]
    pub fn each_move(
        &self,
        place: LocalPlace,
        into: bool,
        mut visit: impl FnMut(Neighbour) -> Result<()>,
    ) -> Result<()> {
        let costs = self.costs(place.floor);
        let (lattice, cost_tile) = (costs.lattice(), costs.cost_tile(place.cell)?);
        let (here, window) =
            (cost_tile.cell_cost(index_in_tile(place.cell)), tile_window(place.cell, lattice.size));
        if into && !here.is_open() {
            return Ok(());
        }
        if self.has_links {
            for edge in self.links_at(place.floor, place.cell.window(), into) {
                let other = if into { edge.from } else { edge.to };
                let cell_cost = self.cell_cost(other)?;
                if into || cell_cost.is_open() {
                    visit(Neighbour { place: other, cell_cost, by: edge.by, cost: edge.cost })?;
                }
            }
        }
        let (offsets, directions) = (
            &lattice.offsets[lattice.parity(place.cell)],
            if into { lattice.directions } else { here.exits },
        );
        for direction in (0..8)
            .rev()
            .map(Direction::from_index)
            .filter(|&direction| directions.contains(direction))
        {
            let mut cell = place.cell + offsets[direction.index()];
            let cell_cost = if window.contains(cell) {
                cost_tile.cell_cost(index_in_tile(cell))
            } else {
                let Some(wrapped) = lattice.on_map(cell) else { continue };
                cell = wrapped;
                costs.cell_cost(cell)?
            };
            let (step, entered) =
                if into { (direction.opposite(), here) } else { (direction, cell_cost) };
            if entered.is_open() && (!into || cell_cost.exits.contains(step)) {
                let (from, left) = if into { (place.at(cell), cell_cost) } else { (place, here) };
                let cost = lattice.step_cost(entered.weight, step)
                    + self.toll(from, step, [left, entered]);
                visit(Neighbour { place: place.at(cell), cell_cost, by: Move::Step(step), cost })?;
            }
        }
        Ok(())
    }

    /// Returns floors and windows that hold both ends of each move that differs in `old`, which
    /// must be a graph of the same agent. Returns `None` if too much has changed.
    pub fn changes_since(&self, old: &Self) -> Option<Vec<(usize, Window)>> {
        (self.floors() == old.floors()).then_some(())?;
        let mut changes = Vec::new();
        for index in self.floors() {
            if !Arc::ptr_eq(self.costs(index), old.costs(index)) {
                let (windows, reach) = old.costs(index).changes(self.map(index).state().parts())?;
                let lattice = self.lattice(index);
                let near = windows
                    .iter()
                    .flat_map(|window| around(lattice, window, reach + lattice.reach));
                changes.extend(near.map(|window| (index, window)));
            }
        }
        if !self.has_links_of(old) {
            let [old, new] = [old, self].map(|graph| {
                let mut link_edges: Vec<_> = graph
                    .link_edges()
                    .map(|edge| (edge.from, edge.to, edge.cost.to_bits()))
                    .collect();
                link_edges.sort_unstable();
                link_edges
            });
            let differing = [(&old, &new), (&new, &old)].into_iter().flat_map(|(these, those)| {
                these.iter().filter(|edge| those.binary_search(edge).is_err())
            });
            changes.extend(
                differing
                    .flat_map(|&(from, to, _)| [from, to])
                    .map(|end| (end.floor, end.cell.window())),
            );
        }
        // A change at one end of a link affects the other end.
        let is_near = |place: LocalPlace| {
            changes
                .iter()
                .any(|(floor, window)| *floor == place.floor && window.contains(place.cell))
        };
        let far_ends: Vec<_> = self
            .link_edges()
            .filter(|edge| is_near(edge.from) || is_near(edge.to))
            .flat_map(|edge| [edge.from, edge.to])
            .collect();
        changes.extend(far_ends.into_iter().map(|end| (end.floor, end.cell.window())));
        Some(changes)
    }

    /// The cells of a floor within `reach` of a window: one window, or more across seams.
    pub fn around(
        &self,
        floor: usize,
        window: &Window,
        reach: i32,
    ) -> impl Iterator<Item = Window> + use<> {
        around(self.lattice(floor), window, reach)
    }

    /// Each place at which the agent's body would cover `place`.
    pub fn covers(&self, place: LocalPlace) -> impl Iterator<Item = LocalPlace> {
        let lattice = self.lattice(place.floor);
        self.rules
            .body()
            .filter_map(move |offset| Some(place.at(lattice.shifted(place.cell, offset * -1)?)))
    }

    /// Visits each neighbour, open or not, that could step onto `place` if `place` were open.
    pub fn approaches(
        &self,
        place: LocalPlace,
        mut visit: impl FnMut(LocalPlace) -> Result<()>,
    ) -> Result<()> {
        let lattice = self.lattice(place.floor);
        for back in lattice.directions {
            if let Some(beside) = lattice.neighbour(place.cell, back).map(|cell| place.at(cell))
                && self.exit(beside, back.opposite())?.is_some()
            {
                visit(beside)?;
            }
        }
        Ok(())
    }

    /// Visits the places where a path to a blocked goal may end: those where the agent covers the
    /// goal, or would after one more step. Some of them may be blocked, or may only be passed.
    pub fn ends_beside(
        &self,
        goal: LocalPlace,
        mut visit: impl FnMut(LocalPlace) -> Result<()>,
    ) -> Result<()> {
        self.covers(goal).try_for_each(|cover| {
            match self.is_open(cover)? && self.may_end_on(cover) {
                true => visit(cover),
                false => self.approaches(cover, &mut visit),
            }
        })
    }
}
