//! `FastGridField` and `FastGridWorldField`: the cost and the direction at each cell, as found by a
//! flood from some seed cells (a Dijkstra map, or flow field).

mod arguments;
mod desire;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub use arguments::{keyed, read_seeds, state_of};
use fast_grid::schedule::Job;
use fast_grid::{Field, FloodKind, Place};
use godot::prelude::*;

use crate::classes::common::task::{self, Task, Work};
use crate::classes::path::{FastGridPath, FastGridWorldPath, PathClass};
use crate::ffi::{Api, Class, class};
use crate::support::cells::{CellId, CellSource};
use crate::support::convert::{self, ids_of};
use crate::support::engine::{Image, Nullable};
use crate::support::error::Result;
use crate::support::real::VectorConv;
use crate::support::results::Cost;

class!(FastGridField(FieldState): RefCounted, no_init);
class!(FastGridWorldField(FieldState): RefCounted, no_init);

#[godot_api]
impl FastGridField {
    #[signal]
    fn completed();
}

#[godot_api]
impl FastGridWorldField {
    #[signal]
    fn completed();
}

pub struct FieldState {
    work: Work<Field>,
    pub source: Arc<dyn CellSource>,
    seed_edits: AtomicU64,
}

impl FieldState {
    /// Returns how often the seeds or the bravery have been set, without taking the lock.
    pub fn seed_edits(&self) -> u64 {
        self.seed_edits.load(Relaxed)
    }

    fn edit_seeds(&self, edit: impl FnOnce(&mut Field) -> fast_grid::Result<()>) -> Result<()> {
        self.with(edit)?;
        self.seed_edits.fetch_add(1, Relaxed);
        Ok(())
    }
}

type This = FieldState;

impl Task for FieldState {
    type Job = Field;

    fn work(&self) -> &Work<Field> {
        &self.work
    }
}

/// Creates an object of either field class.
pub fn create<C: Class<Base = RefCounted, State = FieldState>>(
    field: Field,
    source: Arc<dyn CellSource>,
) -> Gd<C> {
    C::create(|object| FieldState { work: Work::new(object, field), source, seed_edits: 0.into() })
}

pub fn register() {
    let api = register_class::<FastGridField, FastGridPath>();
    api.getter("get_region()", |this: &This| region(this, 0));
    api.getter("get_costs()", |this: &This| costs(this, 0));
    api.getter("get_image()", |this: &This| image(this, 0));
    api.getter("get_outline()", |this: &This| outline(this, 0));
    for (signature, is_smooth) in
        [("get_directions(positions)", false), ("get_smooth_directions(positions)", true)]
    {
        api.timed(0).getter(signature, move |this: &This, positions| {
            directions(this, positions, 0, is_smooth)
        });
    }
    desire::register::<FastGridField, Vector2i>(&api);

    let api = register_class::<FastGridWorldField, FastGridWorldPath>();
    api.getter("get_region(floor)", region);
    api.getter("get_costs(floor)", costs);
    api.getter("get_image(floor)", image);
    api.getter("get_outline(floor)", outline);
    for (signature, is_smooth) in [
        ("get_directions(positions, floor)", false),
        ("get_smooth_directions(positions, floor)", true),
    ] {
        api.timed(0).getter(signature, move |this: &This, positions, floor| {
            directions(this, positions, floor, is_smooth)
        });
    }
    desire::register::<FastGridWorldField, Vector3i>(&api);
}

fn register_class<C: Class<State = This>, P: PathClass>() -> Api<C> {
    let api = Api::<C>::new();
    api.enumeration::<FloodKind>();
    task::register(&api);
    task::register_finish(&api, Field::finish);
    api.getter("is_stale()", |this: &This| {
        this.with(|field| field.is_stale_in(&this.source.world()))
    });
    let update = |this: &This, finishes: bool| {
        this.with(|field| {
            field
                .update(&this.source.world())
                .and_then(|()| if finishes { field.finish() } else { Ok(()) })
        })?;
        if finishes {
            this.run(|_| true);
        } else {
            this.restart_work(false);
        }
        Result::Ok(())
    };
    api.timed(1).method_with("update(finish)", update, vslice![true]);
    api.method("set_seeds(seeds)", |this: &This, seeds: Variant| {
        let (seeds, world) = (read_seeds::<P::CellId>(&seeds)?, this.source.world());
        this.edit_seeds(|field| field.set_seeds(&world, &seeds))
    });
    api.method("set_bravery(bravery)", |this: &This, bravery| {
        this.edit_seeds(|field| field.set_bravery(bravery))
    });

    api.getter("get_cost(cell)", |this: &This, at: P::CellId| {
        this.with(|field| field.cost(at.place())).map(Cost)
    });
    api.getter("is_reached(cell)", |this: &This, at: P::CellId| {
        this.with(|field| field.cost(at.place())).map(f64::is_finite)
    });
    api.getter("get_direction(cell)", |this: &This, at: P::CellId| {
        this.with(|field| field.direction(at.place())).map(Vector2::from_f32)
    });
    let cell = |find: fn(&Field, Place) -> fast_grid::Result<Option<Place>>| {
        move |this: &This, at: P::CellId| {
            this.with(|field| find(field, at.place())).map(|found| found.map_or(at, CellId::of))
        }
    };
    api.getter("get_next_cell(cell)", cell(Field::next_place));
    api.getter("get_seed(cell)", cell(Field::seed));
    api.getter("get_path(cell)", |this: &This, at: P::CellId| {
        let path = this.with(|field| field.path(at.place()));
        path.map(|path| Some(P::wrap(path, this.source.clone())))
    });
    api.getter("get_cell_count()", |this: &This| this.with(|field| field.count() as i64));
    api.getter("get_cells()", |this: &This| {
        this.with(|field| field.places().map(ids_of::<P::CellId>))
    });

    // A `for` loop calls these methods. It keeps the index in an array of one element.
    let go_to = |this: &This, mut state: VarArray, index: i64| {
        if !state.is_empty() && !state.is_read_only() {
            state.set(0, &index.to_variant());
        }
        let (was_done, place) =
            this.with(|field| (field.is_done(), field.nth_place(index as usize)));
        this.run(|field| !was_done && field.is_done());
        place.map(|place| place.is_some())
    };
    api.method("_iter_init(state)", move |this: &This, state| go_to(this, state, 0));
    api.method("_iter_next(state)", move |this: &This, state: VarArray| {
        let index = state.get(0).and_then(|index| index.try_to::<i64>().ok()).unwrap_or(-2);
        go_to(this, state, index.wrapping_add(1))
    });
    api.method("_iter_get(index)", |this: &This, index: i64| {
        this.with(|field| field.nth_place(index as usize))
            .map(|place| P::CellId::of(place.unwrap_or_default()))
    });
    api
}

pub fn floor_of(number: i64) -> i32 {
    number.clamp(i32::MIN.into(), i32::MAX.into()) as i32
}

fn region(this: &This, floor: i64) -> fast_grid::Result<Rect2i> {
    this.with(|field| field.region(floor_of(floor))).map(convert::rect)
}

fn costs(this: &This, floor: i64) -> fast_grid::Result<PackedFloat32Array> {
    this.with(|field| field.costs(floor_of(floor))).map(|costs| costs[..].into())
}

fn image(this: &This, floor: i64) -> Result<Nullable<Image>> {
    let (region, costs) = this.with(|field| {
        field.region(floor_of(floor)).and_then(|region| Ok((region, field.costs(floor_of(floor))?)))
    })?;
    Image::create(
        region.width,
        region.height,
        Image::RF,
        &PackedFloat32Array::from(&costs[..]).to_byte_array(),
    )
}

fn outline(this: &This, floor: i64) -> fast_grid::Result<Array<PackedVector2Array>> {
    let lines = this.with(|field| field.outline(floor_of(floor)))?;
    Ok(lines.into_iter().map(|line| convert::vectors(line.into_iter())).collect())
}

fn directions(
    this: &This,
    positions: PackedVector2Array,
    floor: i64,
    is_smooth: bool,
) -> fast_grid::Result<PackedVector2Array> {
    let (mut found, positions) =
        (Vec::with_capacity(positions.len()), positions.as_slice().iter().map(Vector2::as_f32));
    let take = |direction| found.push(Vector2::from_f32(direction));
    this.with(|field| match is_smooth {
        true => field.smooth_directions(floor_of(floor), positions, take),
        false => field.directions(floor_of(floor), positions, take),
    })?;
    Ok(found[..].into())
}
