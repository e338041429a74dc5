//! `FastGridTraffic`: units that move in turns, one to a cell, and get past each other.

mod units;

use fast_grid::Map;
use fast_grid::traffic::{Traffic, UnitStatus};
use godot::prelude::*;

use crate::classes::map::FastGridMap;
use crate::ffi::{Api, Class, GetState, Handle, ScriptEnum, Static, class};
use crate::support::convert::deadline;
use crate::support::error::{Error, Result, not_negative};
use crate::support::shared::{Shared, SharedCells};

class!(FastGridTraffic(TrafficState): RefCounted, no_init);

pub struct TrafficState {
    object: Handle<RefCounted>,
    pub cells: SharedCells,
    pub traffic: Shared<Traffic>,
}

#[godot_api]
impl FastGridTraffic {
    #[signal]
    fn unit_arrived(id: i64);

    #[signal]
    fn unit_blocked(id: i64);
}

impl ScriptEnum for UnitStatus {
    const NAME: &str = "Status";
    const VALUES: &[(Self, &str)] = &[
        (Self::Moving, "STATUS_MOVING"),
        (Self::Arrived, "STATUS_ARRIVED"),
        (Self::Waiting, "STATUS_WAITING"),
        (Self::Unreachable, "STATUS_UNREACHABLE"),
        (Self::Stuck, "STATUS_STUCK"),
    ];
}

type This = TrafficState;

pub fn register() {
    let api = Api::<FastGridTraffic>::new();
    api.enumeration::<UnitStatus>();
    let from_map = |(): &(), map: Option<Gd<FastGridMap>>| {
        let map = map.ok_or(Error::Null { name: "map", expected: "a FastGridMap" })?;
        let (cells, traffic) = (map.state().cells.clone(), Shared::default());
        Result::Ok(Some(FastGridTraffic::create(|object| This { object, cells, traffic })))
    };
    Api::<Static<FastGridTraffic>>::new().method("from_map(map)", from_map);
    api.property(
        "max_routes_per_step",
        ("set_max_routes_per_step(count)", |this: &This, count| {
            let count = not_negative("count", count)?.try_into().unwrap_or(usize::MAX);
            this.traffic.edit(|traffic| traffic.max_routes_per_step = count);
            Result::Ok(())
        }),
        ("get_max_routes_per_step()", |this: &This| {
            this.traffic.read(|traffic| traffic.max_routes_per_step as i64)
        }),
    );
    api.timed(0).method("step()", This::step);
    api.timed(0).method("prepare_usec(usec)", |this: &This, usec| {
        let deadline = deadline(usec)?;
        Result::Ok(this.edit(|traffic, map| traffic.prepare(map, deadline))?)
    });
    api.getter("is_settled()", |this: &This| {
        let map = this.cells.snapshot();
        this.traffic.read(|traffic| traffic.is_settled(&map))
    });
    api.getter("get_step_count()", |this: &This| this.traffic.read(Traffic::step_count) as i64);
    api.getter("get_memory_usage()", |this: &This| this.traffic.read(Traffic::bytes) as i64);
    units::register(&api);
}

impl TrafficState {
    /// Changes the traffic, with a snapshot of its map.
    fn edit<R>(&self, edit: impl FnOnce(&mut Traffic, &Map) -> R) -> R {
        let map = self.cells.snapshot();
        self.traffic.edit(|traffic| edit(traffic, &map))
    }

    fn step(&self) -> Result<i64> {
        let report = self.edit(Traffic::step)?;
        for (id, status) in report.outcomes {
            // The handler of an earlier signal may have removed the unit or given it a new goal.
            if self.traffic.read(|traffic| traffic.unit(id)).is_ok_and(|unit| unit.status == status)
            {
                let signal =
                    if status == UnitStatus::Arrived { "unit_arrived" } else { "unit_blocked" };
                self.object.emit(signal, vslice![id]);
            }
        }
        Ok(report.moved as i64)
    }
}
