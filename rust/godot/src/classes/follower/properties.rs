//! What a follower is given to go on.

use fast_grid::FloodKind;
use fast_grid::follow::Trip;
use godot::prelude::*;

use super::walker::Source;
use super::{Callback, Follower, State, This};
use crate::classes::agent::AgentArg;
use crate::classes::common::space::Space;
use crate::classes::common::task::Task;
use crate::classes::field::{FastGridField, FieldClass};
use crate::classes::map::FastGridMap;
use crate::classes::tile_sync::FastGridTileSync;
use crate::classes::walls::FastGridWalls;
use crate::ffi::{Api, Enum, Handle, Hint, Usage};
use crate::support::error::{Error, Result};
use crate::support::node::{amount, property};

#[derive(Clone)]
pub struct Given {
    pub tile_sync: Handle<FastGridTileSync>,
    pub map: Option<Gd<FastGridMap>>,
    pub walls: Option<Gd<FastGridWalls>>,
    pub field: Option<Gd<FastGridField>>,
    pub agent: AgentArg,
    pub callback: Callback,
    pub move_parent: bool,
}

impl Default for Given {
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

pub(super) fn register(api: &Api<This>) {
    property!(
        api,
        tile_sync,
        |this: &This, sync: Option<Gd<FastGridTileSync>>| this
            .give(|given| given.tile_sync = Handle::to(sync.as_ref())),
        |this: &This| this.given().tile_sync.get()
    );
    property!(api, map, |this: &This, map| this.give(|given| given.map = map), |this: &This| this
        .given()
        .map);
    property!(
        api,
        walls,
        |this: &This, walls| this.give(|given| given.walls = walls),
        |this: &This| this.given().walls
    );
    property!(
        api,
        agent,
        |this: &This, agent| this.give(|given| given.agent = agent),
        |this: &This| this.given().agent
    );
    let unstored = api.with_usage(Usage::NONE);
    property!(unstored, field, This::set_field, |this: &This| this.given().field);
    property!(unstored, target_position, This::set_target, |this: &This| this
        .follower
        .state
        .lock()
        .walker
        .target()
        .unwrap_or_default());
    macro_rules! amounts {
        ($hint:literal: $($name:ident),*) => {$(
            property!(
                api.with_hint(Hint::RANGE, $hint),
                $name,
                |this: &This, value| amount(stringify!($name), value).map(|value| this.follower.state.lock().walker.$name = value),
                |this: &This| this.follower.state.lock().walker.$name
            );
        )*};
    }
    amounts!("0,1000,0.01,or_greater,suffix:px/s": speed);
    amounts!("0,1000,0.01,or_greater,suffix:px": path_desired_distance, target_desired_distance, path_max_distance);
    property!(
        api,
        smooth_path,
        |this: &This, enabled| this.follower.state.lock().walker.smooth_path = enabled,
        |this: &This| this.follower.state.lock().walker.smooth_path
    );
    property!(
        api,
        move_parent,
        |this: &This, enabled| this.follower.state.lock().given.move_parent = enabled,
        |this: &This| this.given().move_parent
    );
    property!(
        api,
        process_callback,
        |this: &This, callback: Enum<This, Callback>| callback.get().map(|callback| this
            .follower
            .state
            .lock()
            .given
            .callback =
            callback),
        |this: &This| Enum::<This, _>::from(this.given().callback)
    );
}

impl This {
    pub fn given(&self) -> Given {
        self.follower.state.lock().given.clone()
    }

    /// A change that calls for a new trip.
    pub(super) fn set_up(&self, change: impl FnOnce(&mut State)) {
        // Freeing a resource can run a script, so the old ones outlive the lock.
        let _old = self.given();
        let mut state = self.follower.state.lock();
        change(&mut state);
        state.trips += 1;
        let walker = &mut state.walker;
        walker.events.clear();
        (walker.trip, walker.seen, walker.is_finished, walker.is_target_reached) =
            (Trip::default(), None, true, false);
    }

    fn give(&self, change: impl FnOnce(&mut Given)) {
        self.follower.node.clone().update_configuration_warnings();
        self.set_up(|state| {
            change(&mut state.given);
            (state.is_resolved, state.walker.aim) = (false, None);
        });
    }

    fn set_field(&self, field: Option<Gd<FastGridField>>) -> Result<()> {
        if field
            .as_ref()
            .is_some_and(|field| field.bind().with(|field| field.kind()) == FloodKind::Outward)
        {
            return Err(Error::SetUp(
                "the field leads out from its seeds; pass one from flood_toward() or flood_away()"
                    .into(),
            ));
        }
        self.give(|given| given.field = field);
        Ok(())
    }

    fn set_target(&self, target: Vector2) -> Result<()> {
        if !target.to_array().iter().all(|part| part.abs() <= fast_grid::Walls::MAX_COORDINATE) {
            return Err(fast_grid::Error::BadPoint(target.to_array()).into());
        }
        // Scripts set it in every frame, whether or not it has moved.
        let state = self.follower.state.lock();
        let is_same = state.walker.target() == Some(target)
            && !state.walker.is_finished
            && state.given.field.is_none();
        drop(state);
        if !is_same {
            self.set_up(|state| {
                state.is_resolved &=
                    state.given.field.take().is_none() && state.walker.target.is_some();
                (state.walker.target, state.walker.aim) = (Some(target), None);
            });
        }
        Ok(())
    }
}

impl Follower {
    pub(super) fn resolve(&self) {
        let Given { tile_sync, map, walls, field, agent, .. } = self.state.lock().given.clone();
        let sync = tile_sync.get();
        let cells = map
            .map(|map| map.bind().live().clone())
            .or_else(|| Some(sync.as_ref()?.bind().cells()));
        let source = match (field, walls, cells) {
            (Some(field), ..) => {
                Source::Field(field.bind().work().job.clone(), field.bind().live().clone())
            }
            (_, Some(walls), _) => Source::Walls(walls.bind().walls.clone()),
            (.., Some(cells)) => Source::Map(
                cells,
                agent.map(|agent| agent.bind().agent.clone()).unwrap_or_default(),
            ),
            _ => Source::Nothing,
        };
        // Walls are in global coordinates, as the nodes that they were taken from are.
        let frame = sync
            .filter(|_| !matches!(source, Source::Walls(_)))
            .and_then(|sync| sync.bind().frame());
        let mut state = self.state.lock();
        if matches!(source, Source::Nothing)
            && state.walker.target.is_some()
            && state.parent.is_set()
        {
            godot_error!(
                "FastGridFollower \"{}\" has a target and nothing to find its way on; set tile_sync, map or walls.",
                self.node.get_name()
            );
        }
        (state.walker.source, state.walker.transform, state.frame, state.is_resolved) =
            (source, Transform2D::IDENTITY, Handle::to(frame.as_ref()), true);
    }
}
