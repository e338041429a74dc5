//! `FastGridRoute`: a route that visits events. It may still be in planning.

use fast_grid::{Cell, Layout, Place, Route};
use godot::prelude::*;

use crate::classes::common::task::{self, Task, Work};
use crate::ffi::{Api, Class, class};
use crate::support::convert::{ids_of, packed};
use crate::support::real::VectorConv;
use crate::support::results::AnyCells;

class!(FastGridRoute(RouteState): RefCounted, no_init);

pub struct RouteState {
    work: Work<Route>,
    /// Whether the route's cells are `Vector3i`.
    has_floors: bool,
}

impl Task for RouteState {
    type Job = Route;

    fn work(&self) -> &Work<Route> {
        &self.work
    }
}

#[godot_api]
impl FastGridRoute {
    #[signal]
    fn completed();
}

type This = RouteState;

pub fn ids(route: &Route) -> PackedInt32Array {
    route.ids().map(|id| id as i32).collect()
}

pub fn register() {
    let api = Api::<FastGridRoute>::new();
    task::register(&api);
    task::register_finish(&api, Route::finish);
    api.read_only("value", "get_value()", |this: &This| this.with(|route| route.value()));
    api.read_only("cost", "get_cost()", |this: &This| this.with(|route| route.cost()));
    api.getter("is_best()", |this: &This| this.with(|route| route.is_best()));
    api.getter("get_ids()", |this: &This| this.with(|route| ids(route)));
    api.getter("get_cells()", |this: &This| {
        this.cells().map(|cells| {
            match (cells.into_iter().map(|(place, _)| place), this.has_floors) {
                (places, true) => AnyCells(ids_of::<Vector3i>(places).upcast_any_array()),
                (places, false) => AnyCells(ids_of::<Vector2i>(places).upcast_any_array()),
            }
        })
    });
    api.getter("get_points()", |this: &This| this.positions(Layout::position_of));
    api.getter("get_centers()", |this: &This| this.positions(Layout::centre_of));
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
    pub fn from_core(route: Route, has_floors: bool) -> Gd<Self> {
        Self::create(|object| RouteState { work: Work::new(object, route), has_floors })
    }
}

impl RouteState {
    /// Returns every cell of the route, with the layout of its floor.
    fn cells(&self) -> fast_grid::Result<Vec<(Place, Layout)>> {
        let mut cells = Vec::new();
        for (leg, _) in self.with(|route| route.legs())? {
            cells.pop();
            cells.extend(leg.places().map(|place| (place, leg.layout_of(place.floor))));
        }
        Ok(cells)
    }

    fn positions(
        &self,
        position: fn(&Layout, Cell) -> [f32; 2],
    ) -> fast_grid::Result<PackedVector2Array> {
        let cells = self.cells()?.into_iter();
        Ok(packed(cells.map(|(place, layout)| Vector2::from_f32(position(&layout, place.cell)))))
    }
}
