//! Lets an agent leave its start cell when that cell is on a blocking layer or is a stop cell.
//! Games often mark the cells of their own units in this way.

use crate::agent::MoveRules;
use crate::geometry::{LocalCell, Place};
use crate::grid::STOP;
use crate::map::MapState;
use crate::{Map, Result, World};

impl MoveRules {
    /// Whether the agent covers a single cell, and only a layer blocks `cell`.
    pub fn is_only_on_layer(&self, state: &MapState, cell: LocalCell) -> bool {
        let profile = self.profile();
        state.overlay.layers.get(cell) & profile.blocking_layers() != 0
            && !profile.has_body()
            && profile.terrain_cost(state.overlay.terrain.get(cell)) < f32::INFINITY
            && match profile.digs() {
                true => state.plain.grid.weights().get(cell).is_finite(),
                false => !state.plain.grid.blocked().get(cell),
            }
    }

    /// Removes blocking layers and stop marks from the cells under an agent that has a body. For
    /// other agents it changes nothing, and returns whether [only a layer](Self::is_only_on_layer)
    /// blocks the start.
    #[inline]
    pub fn clear_start(&self, world: &mut World, start: Place) -> Result<bool> {
        let (profile, Ok(state)) = (self.profile(), world.floor(start.floor).map(Map::state))
        else {
            return Ok(false);
        };
        if !state.plain.region.contains(start.cell) {
            return Ok(false);
        }
        let cell = state.plain.region.to_local(start.cell)?;
        if !profile.has_body() {
            return Ok(self.is_only_on_layer(state, cell));
        }
        // An agent of one cell can always leave a stop cell that it starts on.
        let (layers, marks) = match profile.size {
            1 => (profile.blocking_layers(), 0),
            _ => (
                profile.blocking_layers() | profile.stopping_layers | profile.pass_through_layers,
                STOP,
            ),
        };
        if state.overlay.layers.present() & layers | state.overlay.marks.present() & marks != 0 {
            let is_held = |&cell: &LocalCell| {
                state.overlay.layers.get(cell) & layers | state.overlay.marks.get(cell) & marks != 0
            };
            let lattice = state.lattice();
            let held: Vec<LocalCell> = self
                .body()
                .filter_map(|offset| lattice.shifted(cell, offset))
                .filter(is_held)
                .collect();
            held.into_iter().try_for_each(|cell| {
                world.floor_mut(start.floor)?.clear_bits(cell, layers, marks)
            })?;
        }
        Ok(false)
    }

    /// Like [`clear_start`](Self::clear_start), but also removes the layers under an agent of one
    /// cell. A route of several legs needs this.
    pub fn vacate(&self, world: &mut World, start: Place) -> Result<()> {
        self.clear_start(world, start)?;
        let (cell, profile) = (world.locate(start)?.cell, self.profile());
        let layers = profile.blocking_layers() | profile.stopping_layers;
        if world.floor(start.floor)?.layers(start.cell)? & layers != 0 {
            world.floor_mut(start.floor)?.clear_bits(cell, layers, 0)?;
        }
        Ok(())
    }
}
