//! `FastGridPath` and `FastGridWorldPath`: the result of a path query.

use std::sync::Arc;

use fast_grid::{Cell, Layout, LinkTaken, Path, PathStatus, Place, World};
use godot::prelude::*;

use crate::ffi::{Api, Class, Enum, class};
use crate::support::cells::{CellId, CellSource};
use crate::support::convert::{ids_of, packed};
use crate::support::error::Result;
use crate::support::real::VectorConv;

class!(FastGridPath(PathState): RefCounted; IRefCounted::init = |_| PathState::default());
class!(FastGridWorldPath(PathState): RefCounted; IRefCounted::init = |_| PathState::default());

#[derive(Default)]
pub struct PathState {
    pub path: Path,
    /// The cells that the path was found on. The path keeps them alive, because smoothing needs
    /// them even after their map has been freed. A path made with `new()` has none.
    pub source: Option<Arc<dyn CellSource>>,
}

pub trait PathClass: Class<Base = RefCounted, State = PathState> {
    type CellId: CellId;

    #[inline]
    fn wrap(path: Path, source: Arc<dyn CellSource>) -> Gd<Self> {
        Self::create(|_| PathState { path, source: Some(source) })
    }
}

impl PathClass for FastGridPath {
    type CellId = Vector2i;
}

impl PathClass for FastGridWorldPath {
    type CellId = Vector3i;
}

pub fn register() {
    register_class::<FastGridPath>();
    register_class::<FastGridWorldPath>().getter("get_link_floors()", |this: &PathState| {
        this.path.links().map(|link| link.floor.unwrap_or(-1)).collect::<PackedInt32Array>()
    });
}

fn register_class<C: PathClass>() -> Api<C> {
    let api = Api::<C>::new();
    api.enumeration::<PathStatus>();
    api.read_only("status", "get_status()", |this: &PathState| {
        Enum::<C, _>::from(this.path.status())
    });
    api.read_only("cost", "get_cost()", |this: &PathState| this.path.cost());
    api.getter("is_found()", |this: &PathState| this.path.status() == PathStatus::Found);
    api.getter("is_partial()", |this: &PathState| this.path.status() == PathStatus::Partial);
    api.getter("is_stale()", |this: &PathState| {
        this.world().is_some_and(|world| this.path.is_stale_in(&world))
    });
    api.getter("is_blocked_from(index)", |this: &PathState, index: i64| {
        this.world().map_or(Ok(false), |world| {
            this.path.is_blocked_from(usize::try_from(index).unwrap_or(usize::MAX), &world)
        })
    });
    api.getter("get_goal()", |this: &PathState| {
        C::CellId::of(this.path.goal_place().unwrap_or_default())
    });
    api.getter("get_cell_count()", |this: &PathState| this.path.places().len() as i64);
    api.getter("get_cells()", |this: &PathState| ids_of::<C::CellId>(this.path.places()));
    api.getter("get_turning_cells()", |this: &PathState| {
        ids_of::<C::CellId>(this.turns().into_iter())
    });
    api.getter_with(
        "get_smooth_cells(radius)",
        |this: &PathState, radius| {
            this.smooth(radius).map(|places| ids_of::<C::CellId>(places.into_iter()))
        },
        vslice![0.0],
    );
    let points = ["get_points()", "get_turning_points()", "get_smooth_points(radius)"];
    register_positions(&api, points, Layout::position_of);
    let centres = ["get_centers()", "get_turning_centers()", "get_smooth_centers(radius)"];
    register_positions(&api, centres, Layout::centre_of);

    api.getter("get_link_ids()", |this: &PathState| {
        this.path.links().map(|link| link.id as i32).collect::<PackedInt32Array>()
    });
    api.getter("get_link_indices()", |this: &PathState| {
        this.path.links().map(|LinkTaken { index, .. }| index as i32).collect::<PackedInt32Array>()
    });
    api.getter("get_wrap_indices()", |this: &PathState| {
        packed(this.path.wrap_indices().iter().map(|&index| index as i32))
    });
    api
}

/// Registers the methods that give one position for each cell, each turn and each smooth waypoint.
fn register_positions<C: PathClass>(
    api: &Api<C>,
    [all, turning, smooth]: [&'static str; 3],
    position: impl Fn(&Layout, Cell) -> [f32; 2] + Copy + 'static,
) {
    api.getter(all, move |this: &PathState| this.points(this.path.places(), position));
    api.getter(turning, move |this: &PathState| this.points(this.turns().into_iter(), position));
    api.getter_with(
        smooth,
        move |this: &PathState, radius| {
            this.smooth(radius).map(|places| this.points(places.into_iter(), position))
        },
        vslice![0.0],
    );
}

impl PathState {
    /// Returns a snapshot of the current cells of the path's map or world.
    fn world(&self) -> Option<World> {
        Some(self.source.as_ref()?.world())
    }

    #[inline]
    fn points(
        &self,
        places: impl ExactSizeIterator<Item = Place>,
        position: impl Fn(&Layout, Cell) -> [f32; 2],
    ) -> PackedVector2Array {
        packed(places.map(|place| {
            Vector2::from_f32(position(&self.path.layout_of(place.floor), place.cell))
        }))
    }

    fn turns(&self) -> Vec<Place> {
        self.path.turning_places().collect()
    }

    fn smooth(&self, radius: f32) -> Result<Vec<Place>> {
        Ok(self.path.smooth_with_radius(&self.world().unwrap_or_default(), radius)?)
    }
}
