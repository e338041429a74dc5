//! `FastGridCrowd`: many round units that cross a map and steer around each other.

mod orders;
pub mod pool;
mod queries;
mod units;

use fast_grid::crowd::{Crowd, UnitStatus};
use godot::prelude::*;
use parking_lot::Mutex;

use crate::classes::common::task::Task;
use crate::classes::field::FastGridField;
use crate::classes::map::FastGridMap;
use crate::ffi::{Api, Class, GetState, Handle, ScriptEnum, Static, class};
use crate::support::convert;
use crate::support::error::{Error, Result};
use crate::support::shared::SharedCells;

class!(FastGridCrowd(CrowdState): RefCounted, no_init);

pub struct CrowdState {
    object: Handle<RefCounted>,
    pub cells: SharedCells,
    /// The crowd, and the number of edits that the map had when the crowd last saw it.
    crowd: Mutex<(Crowd, Option<u64>)>,
    /// The objects of the fields that units have been told to follow.
    fields: Mutex<Vec<Gd<FastGridField>>>,
}

#[godot_api]
impl FastGridCrowd {
    #[signal]
    fn units_arrived(ids: PackedInt32Array);
}

impl ScriptEnum for UnitStatus {
    const NAME: &str = "Status";
    const VALUES: &[(Self, &str)] = &[
        (Self::Idle, "STATUS_IDLE"),
        (Self::Moving, "STATUS_MOVING"),
        (Self::Waiting, "STATUS_WAITING"),
        (Self::Arrived, "STATUS_ARRIVED"),
        (Self::Unreachable, "STATUS_UNREACHABLE"),
        (Self::Holding, "STATUS_HOLDING"),
    ];
}

type This = CrowdState;

pub fn register() {
    let api = Api::<FastGridCrowd>::new();
    api.enumeration::<UnitStatus>();
    Api::<Static<FastGridCrowd>>::new().method(
        "from_map(map)",
        |(): &(), map: Option<Gd<FastGridMap>>| {
            let map = map.ok_or(Error::Null { name: "map", expected: "a FastGridMap" })?;
            let cells = map.state().cells.clone();
            let crowd = Mutex::new((Crowd::new(&cells.snapshot()), None));
            let state = |object| CrowdState { object, cells, crowd, fields: Mutex::default() };
            Result::Ok(Some(FastGridCrowd::create(state)))
        },
    );
    api.property(
        "planning_budget",
        ("set_planning_budget(budget)", |this: &This, value: i64| {
            let (name, least, most) = ("planning budget", 0, u32::MAX.into());
            let budget = value.try_into().map_err(|_| fast_grid::Error::OutOfRange {
                name,
                value,
                least,
                most,
            });
            budget.map(|budget| this.edit(|crowd| crowd.planning_budget = budget))
        }),
        ("get_planning_budget()", |this: &This| {
            i64::from(this.read(|crowd| crowd.planning_budget))
        }),
    );
    api.property(
        "use_threads",
        ("set_use_threads(enabled)", |this: &This, enabled| {
            this.edit(|crowd| crowd.uses_threads = enabled)
        }),
        ("get_use_threads()", |this: &This| this.read(|crowd| crowd.uses_threads)),
    );
    api.timed(0).method("advance(delta)", This::advance);
    api.method("save_state()", |this: &This| {
        this.edit(Crowd::to_bytes).map(|bytes| PackedByteArray::from(&bytes[..]))
    });
    api.method_with("restore_state(state, fields)", This::restore, vslice![VarArray::new()]);
    api.getter("get_fields()", |this: &This| {
        this.keep_fields(&[]);
        this.fields.lock().iter().cloned().collect::<Array<_>>()
    });
    units::register(&api);
    orders::register(&api);
    queries::register(&api);
}

impl CrowdState {
    #[inline]
    pub fn read<R>(&self, read: impl FnOnce(&Crowd) -> R) -> R {
        read(&self.crowd.lock().0)
    }

    /// Shows the crowd the latest edits of the map, and then calls `edit`. No script may run in it.
    #[inline]
    pub fn edit<R>(&self, edit: impl FnOnce(&mut Crowd) -> R) -> R {
        let ((crowd, seen), edits) = (&mut *self.crowd.lock(), Some(self.cells.edits()));
        if std::mem::replace(seen, edits) != edits {
            crowd.set_map(&self.cells.snapshot());
        }
        edit(crowd)
    }

    fn advance(&self, delta: f64) -> fast_grid::Result<()> {
        let arrivals =
            self.edit(|crowd| crowd.advance(delta).map(|()| crowd.arrivals().to_vec()))?;
        if !arrivals.is_empty() {
            self.object.emit("units_arrived", vslice![PackedInt32Array::from(&arrivals[..])]);
        }
        Ok(())
    }

    fn restore(&self, state: PackedByteArray, fields: AnyArray) -> Result<bool> {
        let fields =
            convert::elements("fields", "FastGridField", &fields, |value| value.try_to().ok())?;
        let jobs = fields.iter().map(|field| self.job_of(field)).collect::<Result<Vec<_>>>()?;
        self.edit(|crowd| crowd.restore(state.as_slice(), &jobs))?;
        self.keep_fields(&fields);
        Ok(true)
    }

    /// Keeps the objects of exactly those fields that units follow. `new` holds any that are new.
    fn keep_fields(&self, new: &[Gd<FastGridField>]) {
        let used = self.read(Crowd::given_fields);
        let known = self.fields.lock().clone();
        let kept = used.into_iter().filter_map(|(_, job)| {
            let is_its_object = |field: &&Gd<FastGridField>| field.state().work().job.is_same(&job);
            new.iter().chain(&known).find(is_its_object).cloned()
        });
        *self.fields.lock() = kept.collect();
    }
}
