//! `FastGridPath` and `FastGridWorldPath`: the answer to a query.

use std::sync::{Arc, Weak};

use fast_grid::{LinkTaken, Path, PathStatus, Place, World};
use godot::prelude::*;

use crate::ffi::{Api, Counted, Enum, Shortcut, impl_class};
use crate::support::cells::{Id, Live};
use crate::support::convert::{ids_of, packed};
use crate::support::error::Result;

#[derive(Default)]
pub struct Answer {
    pub path: Path,
    live: Option<Weak<dyn Live>>,
}

pub trait PathClass: Counted {
    type Id: Id;

    fn answer(&self) -> &Answer;

    fn of(answer: Answer) -> Gd<Self>;

    #[inline]
    fn wrap(path: Path, live: &Arc<impl Live + 'static>) -> Gd<Self> {
        let live = Arc::downgrade(live);
        Self::of(Answer::new(path, live))
    }
}

macro_rules! path_class {
    ($class:ident, $id:ty) => {
        #[derive(GodotClass)]
        #[class(base = RefCounted, init, tool)]
        pub struct $class {
            shortcut: Shortcut,
            answer: Answer,
        }

        impl_class!($class);

        impl PathClass for $class {
            type Id = $id;

            #[inline]
            fn answer(&self) -> &Answer {
                &self.answer
            }

            fn of(answer: Answer) -> Gd<Self> {
                Gd::from_object(Self { shortcut: Shortcut::default(), answer })
            }
        }
    };
}

path_class!(FastGridPath, Vector2i);
path_class!(FastGridWorldPath, Vector3i);

pub fn register() {
    register_class::<FastGridPath>();
    register_class::<FastGridWorldPath>().getter(
        "get_link_floors()",
        |this: &FastGridWorldPath| {
            this.answer
                .path
                .links()
                .map(|link| link.floor.unwrap_or(-1))
                .collect::<PackedInt32Array>()
        },
    );
}

fn register_class<C: PathClass>() -> Api<C> {
    let api = Api::<C>::new();
    api.enumeration::<PathStatus>();
    api.read_only("status", "get_status()", |this: &C| {
        Enum::<C, _>::from(this.answer().path.status())
    });
    api.read_only("cost", "get_cost()", |this: &C| this.answer().path.cost());
    api.getter("is_found()", |this: &C| this.answer().path.status() == PathStatus::Found);
    api.getter("is_partial()", |this: &C| this.answer().path.status() == PathStatus::Partial);
    api.getter("is_stale()", |this: &C| {
        this.answer().world().is_some_and(|world| this.answer().path.is_stale_in(&world))
    });
    api.getter("is_blocked_from(index)", |this: &C, index: i64| {
        this.answer().world().map_or(Ok(false), |world| {
            this.answer().path.is_blocked_from(usize::try_from(index).unwrap_or(usize::MAX), &world)
        })
    });
    api.getter("get_goal()", |this: &C| {
        C::Id::of(this.answer().path.goal_place().unwrap_or_default())
    });
    api.getter("get_cell_count()", |this: &C| this.answer().path.places().len() as i64);
    api.getter("get_cells()", |this: &C| ids_of::<C::Id>(this.answer().path.places()));
    api.getter("get_points()", |this: &C| this.answer().points(this.answer().path.places()));

    let waypoints = |cells, points, pick: fn(&Answer) -> Result<Vec<Place>>| {
        api.getter(cells, move |this: &C| {
            pick(this.answer()).map(|places| ids_of::<C::Id>(places.into_iter()))
        });
        api.getter(points, move |this: &C| {
            pick(this.answer()).map(|places| this.answer().points(places.into_iter()))
        });
    };
    waypoints("get_turning_cells()", "get_turning_points()", |answer| {
        Ok(answer.path.turning_places().collect())
    });
    waypoints("get_smooth_cells()", "get_smooth_points()", Answer::smooth);

    api.getter("get_link_ids()", |this: &C| {
        this.answer().path.links().map(|link| link.id as i32).collect::<PackedInt32Array>()
    });
    api.getter("get_link_indices()", |this: &C| {
        this.answer()
            .path
            .links()
            .map(|LinkTaken { index, .. }| index as i32)
            .collect::<PackedInt32Array>()
    });
    api.getter("get_wrap_indices()", |this: &C| {
        packed(this.answer().path.wrap_indices().iter().map(|&index| index as i32))
    });
    api
}

impl Answer {
    #[inline]
    pub fn new(path: Path, live: Weak<dyn Live>) -> Self {
        Self { path, live: Some(live) }
    }

    /// Where it was found, as that is now, unless it has been freed.
    fn world(&self) -> Option<World> {
        Some(self.live.as_ref()?.upgrade()?.world())
    }

    #[inline]
    fn points(&self, places: impl ExactSizeIterator<Item = Place>) -> PackedVector2Array {
        packed(places.map(|place| {
            Vector2::from_array(self.path.layout_of(place.floor).position_of(place.cell))
        }))
    }

    fn smooth(&self) -> Result<Vec<Place>> {
        Ok(self.path.smooth(&self.world().unwrap_or_default())?)
    }
}
