//! `FastGridField` and `FastGridWorldField`: costs and directions from a flood.

use std::sync::Arc;

use fast_grid::schedule::Job;
use fast_grid::{Field, FloodKind, Place};
use godot::prelude::*;

use crate::classes::common::task::{self, Task, Work};
use crate::classes::path::{Answer, FastGridPath, FastGridWorldPath, PathClass};
use crate::ffi::{Api, Shortcut, impl_class};
use crate::support::cells::{Id, Live};
use crate::support::convert::{self, ids_of};
use crate::support::engine::Image;
use crate::support::error::Result;
use crate::support::results::Cost;

pub trait FieldClass: Task<Job = Field> {
    type Path: PathClass;

    fn live(&self) -> &Arc<dyn Live>;

    fn of(field: Field, live: Arc<dyn Live>) -> Gd<Self>;
}

macro_rules! field_class {
    ($class:ident, $path:ident) => {
        #[derive(GodotClass)]
        #[class(base = RefCounted, no_init, tool)]
        pub struct $class {
            base: Base<RefCounted>,
            shortcut: Shortcut,
            work: Work<Field>,
            live: Arc<dyn Live>,
        }

        impl_class!($class);

        #[godot_api]
        impl $class {
            #[signal]
            fn completed();
        }

        task::impl_task!($class, Field);

        impl FieldClass for $class {
            type Path = $path;

            fn live(&self) -> &Arc<dyn Live> {
                &self.live
            }

            fn of(field: Field, live: Arc<dyn Live>) -> Gd<Self> {
                Gd::from_init_fn(|base| Self {
                    base,
                    shortcut: Shortcut::default(),
                    work: Work::new(field),
                    live,
                })
            }
        }
    };
}

field_class!(FastGridField, FastGridPath);
field_class!(FastGridWorldField, FastGridWorldPath);

type IdOf<C> = <<C as FieldClass>::Path as PathClass>::Id;

pub fn register() {
    let api = register_class::<FastGridField>();
    api.getter("get_region()", |this: &FastGridField| region(this, 0));
    api.getter("get_costs()", |this: &FastGridField| costs(this, 0));
    api.getter("get_image()", |this: &FastGridField| image(this, 0));
    api.getter("get_outline()", |this: &FastGridField| outline(this, 0));
    api.timed(0).getter("get_directions(positions)", |this: &FastGridField, positions| {
        directions(this, positions, 0)
    });

    let api = register_class::<FastGridWorldField>();
    api.getter("get_region(floor)", region::<FastGridWorldField>);
    api.getter("get_costs(floor)", costs::<FastGridWorldField>);
    api.getter("get_image(floor)", image::<FastGridWorldField>);
    api.getter("get_outline(floor)", outline::<FastGridWorldField>);
    api.timed(0).getter("get_directions(positions, floor)", directions::<FastGridWorldField>);
}

fn register_class<C: FieldClass>() -> Api<C> {
    let api = Api::<C>::new();
    api.enumeration::<FloodKind>();
    task::register(&api);
    task::register_endings(&api, Field::finish);
    api.getter("is_stale()", |this: &C| this.with(|field| field.is_stale_in(&this.live().world())));
    let update = |this: &C, finishes: bool| {
        this.with(|field| {
            field
                .update(&this.live().world())
                .and_then(|()| if finishes { field.finish() } else { Ok(()) })
        })?;
        if finishes {
            this.run(|_| true);
        } else {
            this.begin_again(false);
        }
        Result::Ok(())
    };
    api.timed(1).method_with("update(finish)", update, vslice![true]);

    api.getter("get_cost(cell)", |this: &C, at: IdOf<C>| {
        this.with(|field| field.cost(at.place())).map(Cost)
    });
    api.getter("is_reached(cell)", |this: &C, at: IdOf<C>| {
        this.with(|field| field.cost(at.place())).map(f64::is_finite)
    });
    api.getter("get_direction(cell)", |this: &C, at: IdOf<C>| {
        this.with(|field| field.direction(at.place())).map(Vector2::from_array)
    });
    let cell = |find: fn(&Field, Place) -> fast_grid::Result<Option<Place>>| {
        move |this: &C, at: IdOf<C>| {
            this.with(|field| find(field, at.place())).map(|found| found.map_or(at, Id::of))
        }
    };
    api.getter("get_next_cell(cell)", cell(Field::next_place));
    api.getter("get_seed(cell)", cell(Field::seed));
    api.getter("get_path(cell)", |this: &C, at: IdOf<C>| {
        let path = this.with(|field| field.path(at.place()));
        path.map(|path| Some(C::Path::of(Answer::new(path, Arc::downgrade(this.live())))))
    });
    api.getter("get_cell_count()", |this: &C| this.with(|field| field.count() as i64));
    api.getter("get_cells()", |this: &C| this.with(|field| field.places().map(ids_of::<IdOf<C>>)));

    // What a `for` loop calls. It keeps the index in an array of one element.
    let go_to = |this: &C, mut state: VarArray, index: i64| {
        if !state.is_empty() && !state.is_read_only() {
            state.set(0, &index.to_variant());
        }
        let (was_done, place) =
            this.with(|field| (field.is_done(), field.nth_place(index as usize)));
        this.run(|field| !was_done && field.is_done());
        place.map(|place| place.is_some())
    };
    api.method("_iter_init(state)", move |this: &C, state| go_to(this, state, 0));
    api.method("_iter_next(state)", move |this: &C, state: VarArray| {
        let index = state.get(0).and_then(|index| index.try_to::<i64>().ok()).unwrap_or(-2);
        go_to(this, state, index.wrapping_add(1))
    });
    api.method("_iter_get(index)", |this: &C, index: i64| {
        this.with(|field| field.nth_place(index as usize))
            .map(|place| IdOf::<C>::of(place.unwrap_or_default()))
    });
    api
}

fn floor_of(number: i64) -> i32 {
    number.clamp(i32::MIN.into(), i32::MAX.into()) as i32
}

fn region<C: FieldClass>(this: &C, floor: i64) -> fast_grid::Result<Rect2i> {
    this.with(|field| field.region(floor_of(floor))).map(convert::rect)
}

fn costs<C: FieldClass>(this: &C, floor: i64) -> fast_grid::Result<PackedFloat32Array> {
    this.with(|field| field.costs(floor_of(floor))).map(|costs| costs[..].into())
}

fn image<C: FieldClass>(this: &C, floor: i64) -> Result<Image> {
    let (region, costs) = this.with(|field| {
        field.region(floor_of(floor)).and_then(|region| Ok((region, field.costs(floor_of(floor))?)))
    })?;
    Image::new(
        region.width,
        region.height,
        Image::RF,
        &PackedFloat32Array::from(&costs[..]).to_byte_array(),
    )
}

fn outline<C: FieldClass>(this: &C, floor: i64) -> fast_grid::Result<Array<PackedVector2Array>> {
    let lines = this.with(|field| field.outline(floor_of(floor)))?;
    Ok(lines.into_iter().map(|line| convert::vectors(line.into_iter())).collect())
}

fn directions<C: FieldClass>(
    this: &C,
    positions: PackedVector2Array,
    floor: i64,
) -> fast_grid::Result<PackedVector2Array> {
    let (mut found, positions) =
        (Vec::with_capacity(positions.len()), positions.as_slice().iter().map(Vector2::to_array));
    this.with(|field| {
        field.directions(floor_of(floor), positions, |direction| {
            found.push(Vector2::from_array(direction))
        })
    })?;
    Ok(found[..].into())
}
