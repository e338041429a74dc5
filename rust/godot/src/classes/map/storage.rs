//! Saves and loads a map, as bytes and as a resource.

use fast_grid::{Map, Region};
use godot::prelude::*;

use super::{FastGridMap, MapState, This};
use crate::ffi::{Api, Usage};
use crate::support::error::Result;

pub(super) fn register(api: &Api<FastGridMap>) {
    api.getter("to_bytes()", This::to_bytes);
    api.method("load_bytes(bytes)", |this: &This, bytes| this.load_bytes(&bytes).map(|()| true));
    api.with_usage(Usage::STORAGE).property(
        "data",
        ("_set_data(data)", This::set_data),
        ("_get_data()", This::data),
    );
}

impl MapState {
    pub(super) fn replace(&self, new: Map) -> Result<()> {
        self.unread.forget();
        self.edit_and_signal(|map| {
            *map = new;
            Ok(())
        })
    }

    fn to_bytes(&self) -> Result<PackedByteArray> {
        Ok(self.cells.snapshot().to_bytes()?.into())
    }

    fn load_bytes(&self, bytes: &PackedByteArray) -> Result<()> {
        self.replace(Map::from_bytes(bytes.as_slice())?)
    }

    fn is_empty(&self) -> bool {
        self.read(Map::region) == Region::default()
    }

    fn set_data(&self, bytes: PackedByteArray) -> Result<()> {
        self.load_bytes(&bytes).inspect_err(|_| self.unread.keep(&bytes, self.is_empty()))
    }

    fn data(&self) -> Result<PackedByteArray> {
        self.unread.get(self.is_empty()).map_or_else(|| self.to_bytes(), Ok)
    }
}
