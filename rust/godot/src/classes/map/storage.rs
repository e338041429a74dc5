//! Saves and loads a map, as bytes and as a resource.

use fast_grid::{Map, Region};
use godot::prelude::*;

use super::{FastGridMap, MapState, This};
use crate::classes::common::data::{self, Stored, UnreadBytes};
use crate::ffi::Api;
use crate::support::error::Result;

pub(super) fn register(api: &Api<FastGridMap>) {
    api.getter("to_bytes()", This::to_bytes);
    api.method("load_bytes(bytes)", |this: &This, bytes| this.load_bytes(&bytes).map(|()| true));
    data::register(api);
}

impl MapState {
    pub(super) fn replace(&self, new: Map) -> Result<()> {
        self.unread.forget();
        self.cells.reset_auto_bake();
        self.edit_and_signal(|map| {
            *map = new;
            Ok(())
        })
    }
}

impl Stored for MapState {
    fn unread(&self) -> &UnreadBytes {
        &self.unread
    }

    fn to_bytes(&self) -> Result<PackedByteArray> {
        Ok(self.read(|map| self.covers.uncovered(map)).to_bytes()?.into())
    }

    fn load_bytes(&self, bytes: &PackedByteArray) -> Result<()> {
        self.replace(Map::from_bytes(bytes.as_slice())?)
    }

    fn is_empty(&self) -> bool {
        self.read(Map::region) == Region::default()
    }
}
