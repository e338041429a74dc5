//! The methods that add, edit and read events.

use fast_grid::Event;
use godot::prelude::*;

use super::{EventsState, FastGridEvents, This};
use crate::ffi::Api;
use crate::support::convert::player;
use crate::support::error::Result;

type Flag = fn(&mut Event) -> &mut bool;
type Players = fn(&mut Event) -> &mut u64;

pub(super) fn register(api: &Api<FastGridEvents>) {
    let add = |this: &This, cell: Variant, value| -> Result<i64> {
        let (event, world) = (Event::new(this.place(&cell)?, value), this.source.world());
        Ok(this.events.edit(|events| events.add(&world, event))?)
    };
    api.method_with("add_event(cell, value)", add, vslice![0.0]);
    api.method("remove_event(id)", |this: &This, id| this.events.edit(|events| events.remove(id)));
    api.getter("has_event(id)", |this: &This, id| this.event(id).is_ok());
    api.getter("get_event_ids()", |this: &This| {
        this.events
            .read(|events| events.iter().map(|(id, _)| id as i32).collect::<PackedInt32Array>())
    });
    api.method("move_event(id, cell)", |this: &This, id, cell: Variant| {
        this.place(&cell).and_then(|place| this.change(id, |event| event.place = place))
    });
    api.getter("get_cell(id)", |this: &This, id| {
        this.event(id).map(|event| this.cell(event.place))
    });
    api.method("set_value(id, value)", |this: &This, id, value| {
        this.change(id, |event| event.value = value)
    });
    api.getter("get_value(id)", |this: &This, id| this.event(id).map(|event| event.value));

    let flag = |setter, getter, flag: Flag| {
        api.method_with(
            setter,
            move |this: &This, id, value| this.change(id, |event| *flag(event) = value),
            vslice![true],
        );
        api.getter(getter, move |this: &This, id| {
            this.event(id).map(|mut event| *flag(&mut event))
        });
    };
    flag("set_blocking(id, blocking)", "is_blocking(id)", |event| &mut event.is_blocking);
    flag("set_approached(id, approached)", "is_approached(id)", |event| &mut event.is_approached);
    flag("set_repeatable(id, repeatable)", "is_repeatable(id)", |event| &mut event.is_repeatable);
    flag("set_visited(id, visited)", "is_visited(id)", |event| &mut event.is_visited);

    let players = |setter, getter, players: Players| {
        let set = move |this: &This, id, value: bool, number| {
            let number = player(number)?;
            this.change(id, |event| {
                *players(event) = *players(event) & !(1 << number) | u64::from(value) << number
            })
        };
        api.method_with(setter, set, vslice![true, 0]);
        let get = move |this: &This, id, number| -> Result<bool> {
            Ok(*players(&mut this.event(id)?) >> player(number)? & 1 != 0)
        };
        api.getter_with(getter, get, vslice![0]);
    };
    players("set_checked(id, checked, player)", "is_checked(id, player)", |event| {
        &mut event.checked_by
    });
    players("set_forbidden(id, forbidden, player)", "is_forbidden(id, player)", |event| {
        &mut event.forbidden_to
    });
    api.method_with("clear_checked(player)", This::clear_checked, vslice![0]);
}

impl EventsState {
    fn event(&self, id: i64) -> fast_grid::Result<Event> {
        self.events.read(|events| events.get(id))
    }

    fn change(&self, id: i64, change: impl FnOnce(&mut Event)) -> Result<()> {
        let world = self.source.world();
        self.events.edit(|events| {
            let mut event = events.get(id)?;
            change(&mut event);
            Ok(events.set(&world, id, event)?)
        })
    }

    fn clear_checked(&self, number: i64) -> Result<()> {
        let bit = 1 << player(number)?;
        let checked: Vec<_> = self.events.read(|events| {
            events.iter().filter(|(_, event)| event.checked_by & bit != 0).collect()
        });
        checked
            .into_iter()
            .try_for_each(|(id, _)| self.change(id, |event| event.checked_by &= !bit))
    }
}
