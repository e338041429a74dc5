//! Terrain, layers, stop cells, crossings, links and wrapping.

mod edges;
mod heights;
mod opacity;

use std::sync::Arc;

pub(super) use heights::slopes_of;

use super::Map;
use crate::agent::layer_bit;
use crate::geometry::{Cell, LocalCell, Region, Tiling};
use crate::grid::{CROSSING, Plane, STOP};
use crate::{Error, Link, Links, Result};

fn put(bits: u32, value: bool) -> impl Fn(u32) -> u32 {
    move |old| if value { old | bits } else { old & !bits }
}

fn put_bits(plane: &mut Plane<u32>, cell: LocalCell, bits: u32, value: bool) -> Result<()> {
    plane.set(cell, put(bits, value)(plane.get(cell)))
}

pub(super) fn check_wraps(tiling: Tiling, region: Region, wraps: [bool; 2]) -> Result<()> {
    let lines = tiling
        .staggered_axis()
        .filter(|&axis| wraps[axis])
        .map(|axis| [region.width, region.height][axis]);
    lines.filter(|lines| lines % 2 != 0).map_or(Ok(()), |lines| Err(Error::OddWrap(lines)))
}

impl Map {
    /// The longest name that a layer can have.
    pub const MAX_NAME_BYTES: usize = crate::base::limits::NAME_BYTES;

    /// The kind of terrain of `cell`.
    pub fn terrain(&self, cell: Cell) -> Result<u8> {
        Ok(self.state().overlay.terrain.get(self.region().to_local(cell)?))
    }

    /// Sets the kind of terrain of `cell`.
    pub fn set_terrain(&mut self, cell: Cell, terrain: u8) -> Result<()> {
        let local = self.region().to_local(cell)?;
        self.edit().overlay.terrain.set(local, terrain)
    }

    /// Sets the terrain of the part of `region` that is on the map.
    pub fn fill_terrain(&mut self, region: Region, terrain: u8) -> Result<()> {
        let window = self.region().clip(region);
        self.edit().overlay.terrain.update(&window, |_| terrain)
    }

    /// The layers that `cell` is in, with layer 1 as the lowest bit.
    pub fn layers(&self, cell: Cell) -> Result<u32> {
        Ok(self.state().overlay.layers.get(self.region().to_local(cell)?))
    }

    /// Whether `cell` is in a layer, from 1 to 32.
    pub fn is_in_layer(&self, cell: Cell, layer: u8) -> Result<bool> {
        Ok(self.layers(cell)? & layer_bit(layer)? != 0)
    }

    /// Puts `cell` in a layer, or takes it out.
    pub fn set_layer(&mut self, cell: Cell, layer: u8, is_in: bool) -> Result<()> {
        let (local, bit) = (self.region().to_local(cell)?, layer_bit(layer)?);
        put_bits(&mut self.edit().overlay.layers, local, bit, is_in)
    }

    pub(crate) fn clear_bits(&mut self, cell: LocalCell, layers: u32, marks: u32) -> Result<()> {
        let overlay = &mut self.edit().overlay;
        let cleared = put_bits(&mut overlay.layers, cell, layers, false);
        cleared.and(put_bits(&mut overlay.marks, cell, marks, false))
    }

    /// Puts the part of `region` that is on the map in a layer, or takes it out.
    pub fn fill_layer(&mut self, region: Region, layer: u8, is_in: bool) -> Result<()> {
        let (window, bit) = (self.region().clip(region), layer_bit(layer)?);
        self.edit().overlay.layers.update(&window, put(bit, is_in))
    }

    /// The name of a layer. The default is an empty name.
    pub fn layer_name(&self, layer: u8) -> Result<&str> {
        let index = layer_bit(layer)?.ilog2() as usize;
        Ok(self.state().layer_names.as_ref().map_or("", |names| &names[index]))
    }

    /// Names a layer. The name must be empty, or differ from the names of all other layers.
    pub fn set_layer_name(&mut self, layer: u8, name: &str) -> Result<()> {
        let index = layer_bit(layer)?.ilog2() as usize;
        if name.len() > Self::MAX_NAME_BYTES {
            return Err(Error::NameTooLong(name.len()));
        }
        if let Some(other) = self.find_layer(name).filter(|&other| other != layer) {
            return Err(Error::LayerNameTaken(name.into(), other));
        }
        Arc::make_mut(self.edit().layer_names.get_or_insert_default())[index] = name.into();
        Ok(())
    }

    /// The layer with this name.
    pub fn find_layer(&self, name: &str) -> Option<u8> {
        (1..=32).find(|&layer| !name.is_empty() && self.layer_name(layer) == Ok(name))
    }

    /// Whether a path may end on `cell` but not pass through it.
    pub fn is_stop(&self, cell: Cell) -> Result<bool> {
        self.has_mark(cell, STOP)
    }

    /// Sets whether `cell` is a stop cell, which a path may end on but not pass through.
    pub fn set_stop(&mut self, cell: Cell, is_stop: bool) -> Result<()> {
        self.set_mark(cell, STOP, is_stop)
    }

    /// Whether a step into or out of `cell` may change the mode of travel.
    pub fn is_crossing(&self, cell: Cell) -> Result<bool> {
        self.has_mark(cell, CROSSING)
    }

    /// Sets whether `cell` is a crossing, where an agent may change its travel mode.
    pub fn set_crossing(&mut self, cell: Cell, is_crossing: bool) -> Result<()> {
        self.set_mark(cell, CROSSING, is_crossing)
    }

    fn has_mark(&self, cell: Cell, bits: u32) -> Result<bool> {
        Ok(self.state().overlay.marks.get(self.region().to_local(cell)?) & bits != 0)
    }

    fn set_mark(&mut self, cell: Cell, bits: u32, value: bool) -> Result<()> {
        let local = self.region().to_local(cell)?;
        put_bits(&mut self.edit().overlay.marks, local, bits, value)
    }

    /// The map's links.
    #[inline]
    pub fn links(&self) -> &Links {
        &self.state().links
    }

    /// The map's links, for editing.
    pub fn links_mut(&mut self) -> &mut Links {
        &mut self.edit().links
    }

    /// Adds a link between two cells of the map, on floor 0, and returns its id.
    pub fn add_link(&mut self, link: Link) -> Result<i64> {
        crate::World::from(self.clone()).check_ends(&link)?;
        self.links_mut().add(link)
    }

    /// Whether the left edge meets the right, and whether the top meets the bottom.
    pub fn wraps(&self) -> [bool; 2] {
        self.state().wraps
    }

    /// Sets whether the map wraps horizontally and vertically.
    pub fn set_wraps(&mut self, wraps: [bool; 2]) -> Result<()> {
        self.set_lattice(self.layout().tiling, wraps)
    }
}
