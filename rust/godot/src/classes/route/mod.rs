//! `FastGridRoute`: a route over events, planned or being planned.

use fast_grid::{Layout, Place, Route};
use godot::prelude::*;

use crate::classes::common::task::{self, Task, Work};
use crate::ffi::{Api, Shortcut, impl_class};
use crate::support::convert::{ids_of, packed};
use crate::support::results::AnyCells;

#[derive(GodotClass)]
#[class(base = RefCounted, no_init, tool)]
pub struct FastGridRoute {
    base: Base<RefCounted>,
    shortcut: Shortcut,
    work: Work<Route>,
    has_floors: bool,
}

impl_class!(FastGridRoute);
task::impl_task!(FastGridRoute, Route);

#[godot_api]
impl FastGridRoute {
    #[signal]
    fn completed();
}

type This = FastGridRoute;

pub fn ids(route: &Route) -> PackedInt32Array {
    route.ids().map(|id| id as i32).collect()
}

pub fn register() {
    let api = Api::<This>::new();
    task::register(&api);
    task::register_endings(&api, Route::finish);
    api.read_only("value", "get_value()", |this: &This| this.with(|route| route.value()));
    api.read_only("cost", "get_cost()", |this: &This| this.with(|route| route.cost()));
    api.getter("is_best()", |this: &This| this.with(|route| route.is_best()));
    api.getter("get_ids()", |this: &This| this.with(|route| ids(route)));
    api.getter("get_cells()", |this: &This| {
        this.way().map(|way| match (way.into_iter().map(|(place, _)| place), this.has_floors) {
            (places, true) => AnyCells(ids_of::<Vector3i>(places).upcast_any_array()),
            (places, false) => AnyCells(ids_of::<Vector2i>(places).upcast_any_array()),
        })
    });
    api.getter("get_points()", |this: &This| {
        this.way().map(|way| {
            packed(
                way.into_iter()
                    .map(|(place, layout)| Vector2::from_array(layout.position_of(place.cell))),
            )
        })
    });
    api.getter("get_visit_indices()", |this: &This| -> fast_grid::Result<PackedInt32Array> {
        let mut index = 0;
        let ends = this.with(|route| route.legs())?.into_iter().filter_map(|(leg, event)| {
            index += leg.places().len() as i32 - 1;
            event.map(|_| index)
        });
        Ok(ends.collect())
    });
}

impl FastGridRoute {
    pub fn of(route: Route, has_floors: bool) -> Gd<Self> {
        Gd::from_init_fn(|base| Self {
            base,
            shortcut: Shortcut::default(),
            work: Work::new(route),
            has_floors,
        })
    }

    fn way(&self) -> fast_grid::Result<Vec<(Place, Layout)>> {
        let mut way = Vec::new();
        for (leg, _) in self.with(|route| route.legs())? {
            way.pop();
            way.extend(leg.places().map(|place| (place, leg.layout_of(place.floor))));
        }
        Ok(way)
    }
}
