//! `FastGridScheduler`: runs many searches in turn, within one budget of steps or time.

use std::collections::HashSet;

use fast_grid::schedule::{Budget, Rota};
use godot::prelude::*;

use crate::classes::common::task::Task;
use crate::classes::field::{FastGridField, FastGridWorldField};
use crate::classes::route::FastGridRoute;
use crate::classes::search::{FastGridSearch, FastGridWorldSearch};
use crate::ffi::{Api, Class, GetState, class};
use crate::support::convert::deadline;
use crate::support::error::{Error, Result, not_negative};
use crate::support::shared::Shared;

class!(
    FastGridScheduler(SchedulerState): RefCounted;
    IRefCounted::init = |_| SchedulerState::default()
);

#[derive(Default)]
pub struct SchedulerState {
    waiting: Shared<Waiting>,
}

#[derive(Default)]
struct Waiting {
    /// Each search has its object's id, and a function that emits its `completed`.
    rota: Rota<(InstanceId, Box<dyn FnOnce()>)>,
    ids: HashSet<InstanceId>,
}

type This = SchedulerState;

pub fn register() {
    let api = Api::<FastGridScheduler>::new();
    api.method("add(search)", This::add);
    api.getter("get_count()", |this: &This| {
        this.waiting.read(|waiting| waiting.rota.count() as i64)
    });
    api.timed(0).method("advance(steps)", |this: &This, steps| {
        not_negative("steps", steps).map(|steps| this.advance(Budget::Steps(steps)))
    });
    api.timed(0).method("advance_usec(usec)", |this: &This, usec| {
        deadline(usec).map(|deadline| this.advance(Budget::Until(deadline)))
    });
}

impl SchedulerState {
    fn add(&self, object: Option<Gd<RefCounted>>) -> Result<()> {
        let (name, expected) =
            ("search", "the result of start_search(), start_flood() or start_route()");
        let object = object.ok_or(Error::Null { name, expected })?;
        let is_known = self.add_as::<FastGridSearch>(&object)
            || self.add_as::<FastGridWorldSearch>(&object)
            || self.add_as::<FastGridField>(&object)
            || self.add_as::<FastGridWorldField>(&object)
            || self.add_as::<FastGridRoute>(&object);
        if is_known { Ok(()) } else { Err(Error::wrong_class(name, &object, expected)) }
    }

    /// Adds the object if it is a `T`, and returns whether it is.
    fn add_as<T: Class<State: Task> + Inherits<RefCounted>>(
        &self,
        object: &Gd<RefCounted>,
    ) -> bool {
        let Ok(task) = object.clone().try_cast::<T>() else { return false };
        let (id, job) = (task.instance_id(), task.state().work().job.clone());
        self.waiting.edit(|waiting| {
            if waiting.ids.insert(id) {
                waiting.rota.add(job, (id, Box::new(move || _ = task.state().run(|_| true))));
            }
        });
        true
    }

    /// Returns whether every search is done. Signal handlers count against the budget, and may add
    /// searches.
    fn advance(&self, mut budget: Budget) -> bool {
        while let Some(done) = self.waiting.edit(|waiting| {
            let (id, done) = waiting.rota.advance(&mut budget)?;
            waiting.ids.remove(&id);
            Some(done)
        }) {
            done();
        }
        self.waiting.read(|waiting| waiting.rota.count() == 0)
    }
}
