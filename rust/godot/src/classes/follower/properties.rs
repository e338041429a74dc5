//! The properties of a follower, and how they decide what it follows.

use fast_grid::FloodKind;
use godot::prelude::*;

use super::source::{Source, SourceTransform};
use super::{Callback, FastGridFollower, FollowerState, Inner, This};
use crate::classes::agent::FastGridAgent;
use crate::classes::common::task::Task;
use crate::classes::field::FastGridField;
use crate::classes::map::FastGridMap;
use crate::classes::tile_sync::FastGridTileSync;
use crate::classes::walls::FastGridWalls;
use crate::ffi::{Api, Enum, GetState, Handle, Hint, Usage};
use crate::support::error::{Error, Result};
use crate::support::node::{check_amount, property};

#[derive(Clone)]
pub struct Settings {
    pub tile_sync: Handle<FastGridTileSync>,
    pub map: Option<Gd<FastGridMap>>,
    pub walls: Option<Gd<FastGridWalls>>,
    pub field: Option<Gd<FastGridField>>,
    pub agent: Option<Gd<FastGridAgent>>,
    pub callback: Callback,
    pub move_parent: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            tile_sync: Handle::default(),
            map: None,
            walls: None,
            field: None,
            agent: None,
            callback: Callback::default(),
            move_parent: true,
        }
    }
}

pub(super) fn register(api: &Api<FastGridFollower>) {
    macro_rules! resources {
        ($($name:ident),*) => {$(
            property!(
                api,
                $name,
                |this: &This, value| this.change_source(|settings| settings.$name = value),
                |this: &This| this.settings().$name
            );
        )*};
    }
    macro_rules! amounts {
        ($hint:literal: $($name:ident),*) => {$(
            let set = |this: &This, value| {
                let value = check_amount(stringify!($name), value);
                value.map(|value| this.inner.lock().walker.$name = value)
            };
            let get = |this: &This| this.inner.lock().walker.$name;
            property!(api.with_hint(Hint::RANGE, $hint), $name, set, get);
        )*};
    }
    let set_tile_sync = |this: &This, sync: Option<Gd<FastGridTileSync>>| {
        this.change_source(|settings| settings.tile_sync = Handle::to(sync.as_ref()))
    };
    property!(api, tile_sync, set_tile_sync, |this: &This| this.settings().tile_sync.get());
    resources!(map, walls, agent);

    let unstored = api.with_usage(Usage::NONE);
    property!(unstored, field, This::set_field, |this: &This| this.settings().field);
    let target = |this: &This| {
        Vector2::from_array(this.inner.lock().walker.current_target().unwrap_or_default())
    };
    property!(unstored, target_position, This::set_target, target);

    amounts!("0,1000,0.01,or_greater,suffix:px/s": speed);
    amounts!(
        "0,1000,0.01,or_greater,suffix:px":
        path_desired_distance, target_desired_distance, path_max_distance
    );
    let set_smooth = |this: &This, enabled| this.inner.lock().walker.smooth_path = enabled;
    property!(api, smooth_path, set_smooth, |this: &This| this.inner.lock().walker.smooth_path);
    let set_move = |this: &This, enabled| this.inner.lock().settings.move_parent = enabled;
    property!(api, move_parent, set_move, |this: &This| this.settings().move_parent);
    let set_callback = |this: &This, callback: Enum<FastGridFollower, Callback>| {
        callback.get().map(|callback| this.inner.lock().settings.callback = callback)
    };
    let callback = |this: &This| Enum::<FastGridFollower, _>::from(this.settings().callback);
    property!(api, process_callback, set_callback, callback);
}

impl FollowerState {
    pub fn settings(&self) -> Settings {
        self.inner.lock().settings.clone()
    }

    /// Makes a change that calls for a new path, and discards the old path and its signals.
    pub(super) fn restart(&self, change: impl FnOnce(&mut Inner)) {
        // Freeing a resource can run a script, so the old resources are dropped after the lock.
        let _old = self.settings();
        let mut inner = self.inner.lock();
        change(&mut inner);
        inner.restarts += 1;
        inner.planned_versions = None;
        inner.walker.discard_plan();
    }

    fn change_source(&self, change: impl FnOnce(&mut Settings)) {
        if let Some(mut node) = self.node.get() {
            node.update_configuration_warnings();
        }
        self.restart(|inner| {
            change(&mut inner.settings);
            (inner.is_resolved, inner.walker.local_target) = (false, None);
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

    fn set_target(&self, target: Vector2) -> Result<()> {
        let target = target.to_array();
        if !target.iter().all(|part| part.abs() <= fast_grid::Walls::MAX_COORDINATE) {
            return Err(fast_grid::Error::BadPoint(target).into());
        }
        // Many scripts set the target in every frame, whether or not it has moved.
        let inner = self.inner.lock();
        let is_same = inner.walker.current_target() == Some(target)
            && inner.walker.is_moving
            && inner.settings.field.is_none();
        drop(inner);
        if !is_same {
            self.restart(|inner| {
                inner.is_resolved &=
                    inner.settings.field.take().is_none() && inner.walker.target.is_some();
                (inner.walker.target, inner.walker.local_target) = (Some(target), None);
            });
        }
        Ok(())
    }

    /// Chooses what to follow. A field comes first, then walls, then a map, and then a tile sync.
    pub(super) fn resolve_source(&self) {
        let Settings { tile_sync, map, walls, field, agent, .. } = self.settings();
        let sync = tile_sync.get().map(|sync| sync.state());
        let cells =
            map.map(|map| map.state().cells.clone()).or_else(|| Some(sync.as_ref()?.cells()));
        let source = match (field.map(|field| field.state()), walls, cells) {
            (Some(field), ..) => Source::Field(field.work().job.clone(), field.source.clone()),
            (_, Some(walls), _) => Source::Walls(walls.state()),
            (.., Some(cells)) => {
                Source::Map(cells, agent.map(|agent| agent.state()).unwrap_or_default())
            }
            _ => Source::Nothing,
        };
        // Walls are in global coordinates, like the nodes that they are read from.
        let source_node = sync
            .filter(|_| !matches!(source, Source::Walls(_)))
            .and_then(|sync| sync.first_layer());
        let mut inner = self.inner.lock();
        let lacks_source = matches!(source, Source::Nothing)
            && inner.walker.target.is_some()
            && inner.parent.is_set();
        inner.source = source;
        inner.source_node = Handle::to(source_node.as_ref());
        inner.walker.transform = SourceTransform::default();
        inner.is_resolved = true;
        drop(inner);
        if lacks_source {
            self.log_error(
                "target_position is set, but there is nothing to find a path on; set \
                 tile_sync, map or walls",
            );
        }
    }
}
