//! An agent is often on a layer or a stop cell itself. These functions keep that from holding it.

use crate::agent::MoveRules;
use crate::geometry::{LocalCell, Place};
use crate::grid::STOP;
use crate::map::MapState;
use crate::{Map, Result, World};

impl MoveRules {
    /// Whether it stands on one cell, and nothing but a layer blocks this one.
    pub fn is_only_on_layer(&self, state: &MapState, cell: LocalCell) -> bool {
        let profile = self.profile();
        state.overlay.layers.get(cell) & profile.blocking_layers() != 0
            && !profile.has_body()
            && profile.terrain_cost(state.overlay.terrain.get(cell)) < f32::INFINITY
            && !state.plain.grid.blocked().get(cell)
    }

    /// An agent is not held up by the layers and stop cells that it starts on, since it is often on
    /// one itself. This takes them from under a body, and says whether a single cell [is let
    /// off](Self::is_only_on_layer).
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
        // One cell can always be left, stop or not.
        let (layers, marks) = match profile.size {
            1 => (profile.blocking_layers(), 0),
            _ => (profile.blocking_layers() | profile.stopping_layers, STOP),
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

    /// The same for a journey of several legs, which takes the layers from under a single cell too.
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
