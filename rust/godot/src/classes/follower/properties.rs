//! The properties of a follower, apart from its targets.

use std::sync::Arc;

use fast_grid::FloodKind;
use fast_grid::follow::LinkMode;
use godot::prelude::*;

use super::{Body, Callback, FastGridFollower, FollowerClass, FollowerState, Inner, This};
use crate::classes::agent::{AgentState, FastGridAgent};
use crate::classes::common::task::Task;
use crate::classes::field::FastGridField;
use crate::classes::map::FastGridMap;
use crate::classes::tile_sync::FastGridTileSync;
use crate::classes::walls::FastGridWalls;
use crate::classes::world::FastGridWorld;
use crate::ffi::{Api, Enum, GetState, Handle, Hint, Usage};
use crate::support::cells::CellSource;
use crate::support::convert::within;
use crate::support::error::{Error, Result};
use crate::support::node::{check_amount, property};

#[derive(Clone)]
pub struct Settings {
    pub tile_sync: Handle<FastGridTileSync>,
    pub map: Option<Gd<FastGridMap>>,
    pub world: Option<Gd<FastGridWorld>>,
    pub walls: Option<Gd<FastGridWalls>>,
    pub field: Option<Gd<FastGridField>>,
    pub agent: Option<Gd<FastGridAgent>>,
    /// The cells and the agent of the path that was passed to `follow_path`.
    pub given: Option<(Arc<dyn CellSource>, Arc<AgentState>)>,
    pub target_node: Body,
    pub target_floor: i32,
    pub callback: Callback,
    pub move_parent: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            tile_sync: Handle::default(),
            map: None,
            world: None,
            walls: None,
            field: None,
            agent: None,
            given: None,
            target_node: Body::default(),
            target_floor: 0,
            callback: Callback::default(),
            move_parent: true,
        }
    }
}

macro_rules! resources {
    ($api:expr, $change:ident; $($name:ident),*) => {$(
        property!(
            $api,
            $name,
            |this: &This, value| this.$change(|settings| settings.$name = value),
            |this: &This| this.settings().$name
        );
    )*};
}

pub(super) fn register<C: FollowerClass>(api: &Api<C>) {
    macro_rules! amounts {
        ($hint:expr; $($name:ident),*) => {$(
            let set = |this: &This, value| {
                let value = check_amount(stringify!($name), value);
                value.map(|value| this.inner.lock().walker.settings.$name = value)
            };
            let get = |this: &This| this.inner.lock().walker.settings.$name;
            property!(api.with_hint(Hint::RANGE, $hint), $name, set, get);
        )*};
    }
    macro_rules! switches {
        ($($name:ident),*) => {$(
            let set = |this: &This, enabled| this.inner.lock().walker.settings.$name = enabled;
            property!(api, $name, set, |this: &This| this.inner.lock().walker.settings.$name);
        )*};
    }
    resources!(api, change_level; map, world);
    resources!(api, change_source; agent);
    let unstored = api.with_usage(Usage::NONE);
    property!(unstored, field, This::set_field, |this: &This| this.settings().field);

    let [speed, distance] = match C::IS_3D {
        true => ["0,100,0.01,or_greater,suffix:m/s", "0,100,0.01,or_greater,suffix:m"],
        false => ["0,1000,0.01,or_greater,suffix:px/s", "0,1000,0.01,or_greater,suffix:px"],
    };
    amounts!(speed; speed);
    amounts!(distance; radius, path_desired_distance, target_desired_distance, path_max_distance);
    switches!(smooth_path, cell_to_cell, cost_affects_speed, allow_partial_path);

    let set_mode = |this: &This, mode: Enum<C, LinkMode>| {
        mode.get().map(|mode| this.inner.lock().walker.settings.link_mode = mode)
    };
    let mode = |this: &This| Enum::<C, _>::from(this.inner.lock().walker.settings.link_mode);
    property!(api, link_mode, set_mode, mode);
    let set_move = |this: &This, enabled| this.inner.lock().settings.move_parent = enabled;
    property!(api, move_parent, set_move, |this: &This| this.settings().move_parent);
    let set_callback = |this: &This, callback: Enum<C, Callback>| {
        callback.get().map(|callback| {
            let mut inner = this.inner.lock();
            inner.settings.callback = callback;
            inner.join_roster();
        })
    };
    let callback = |this: &This| Enum::<C, _>::from(this.settings().callback);
    property!(api, process_callback, set_callback, callback);
}

/// Registers the properties that only the follower in two dimensions has.
pub(super) fn register_2d(api: &Api<FastGridFollower>) {
    let set_tile_sync = |this: &This, sync: Option<Gd<FastGridTileSync>>| {
        this.change_level(|settings| settings.tile_sync = Handle::to(sync.as_ref()))
    };
    property!(api, tile_sync, set_tile_sync, |this: &This| this.settings().tile_sync.get());
    resources!(api, change_level; walls);

    let floors = api.with_hint(Hint::RANGE, "0,255");
    let set_floor = |this: &This, floor| {
        let floor = within("current_floor", floor, 0..=u8::MAX);
        floor.map(|floor| this.inner.lock().walker.set_floor(floor.into()))
    };
    property!(floors, current_floor, set_floor, This::floor);
    let set_target_floor = |this: &This, floor| {
        within("target_floor", floor, 0..=u8::MAX).map(|floor| this.set_target_floor(floor.into()))
    };
    let target_floor = |this: &This| i64::from(this.settings().target_floor);
    property!(floors, target_floor, set_target_floor, target_floor);
}

impl Inner {
    /// Drops the plan, and makes the next step choose the source again.
    pub(super) fn forget_source(&mut self) {
        (self.settings.given, self.given_path) = (None, None);
        (self.is_resolved, self.seen_versions) = (false, None);
        self.walker.discard_plan();
    }
}

impl FollowerState {
    pub fn settings(&self) -> Settings {
        self.inner.lock().settings.clone()
    }

    /// Makes a change after which the signals about the old path no longer hold.
    pub(super) fn restart(&self, change: impl FnOnce(&mut Inner)) {
        // Freeing a resource can run a script, so the old resources are dropped after the lock.
        let _old = self.settings();
        let mut inner = self.inner.lock();
        change(&mut inner);
        inner.restarts += 1;
        drop(inner);
        self.check_parent();
    }

    /// A link of the old level leads nowhere in the new one.
    fn change_level(&self, change: impl FnOnce(&mut Settings)) {
        self.inner.lock().walker.leave_link();
        self.change_source(change);
    }

    fn change_source(&self, change: impl FnOnce(&mut Settings)) {
        if let Some(mut node) = self.node.get() {
            node.update_configuration_warnings();
        }
        self.restart(|inner| {
            change(&mut inner.settings);
            inner.forget_source();
        });
    }

    fn set_field(&self, field: Option<Gd<FastGridField>>) -> Result<()> {
        let kind = field.as_ref().map(|field| field.state().with(|field| field.kind()));
        if kind == Some(FloodKind::Outward) {
            return Err(Error::Other(
                "the field is of KIND_OUTWARD, which has no directions for a follower; pass \
                 a field from flood_toward() or flood_away()"
                    .into(),
            ));
        }
        self.change_source(|settings| settings.field = field);
        Ok(())
    }
}
