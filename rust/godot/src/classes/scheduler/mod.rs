//! `FastGridScheduler`: many searches that share one budget.

use std::collections::HashSet;

use fast_grid::schedule::{Budget, Rota};
use godot::prelude::*;

use crate::classes::common::task::Task;
use crate::classes::field::{FastGridField, FastGridWorldField};
use crate::classes::route::FastGridRoute;
use crate::classes::search::{FastGridSearch, FastGridWorldSearch};
use crate::ffi::{Api, Shortcut, impl_class};
use crate::support::convert::deadline;
use crate::support::error::{Error, Result, not_negative};
use crate::support::shared::Shared;

#[derive(GodotClass)]
#[class(base = RefCounted, init, tool)]
pub struct FastGridScheduler {
    base: Base<RefCounted>,
    shortcut: Shortcut,
    waiting: Shared<Waiting>,
}

#[derive(Default)]
struct Waiting {
    /// With what to do when each is done.
    rota: Rota<(InstanceId, Box<dyn FnOnce()>)>,
    ids: HashSet<InstanceId>,
}

impl_class!(FastGridScheduler);

type This = FastGridScheduler;

pub fn register() {
    let api = Api::<This>::new();
    api.method("add(search)", This::add);
    api.getter("get_count()", |this: &This| {
        this.waiting.read(|waiting| waiting.rota.count() as i64)
    });
    api.timed(0).method("advance(steps)", |this: &This, steps| {
        not_negative(steps).map(|steps| this.advance(Budget::Steps(steps)))
    });
    api.timed(0).method("advance_usec(usec)", |this: &This, usec| {
        deadline(usec).map(|deadline| this.advance(Budget::Until(deadline)))
    });
}

impl FastGridScheduler {
    fn add(&self, object: Option<Gd<RefCounted>>) -> Result<()> {
        let object = object.ok_or(Error::Null("what start_search() returned"))?;
        let is_known = self.add_as::<FastGridSearch>(&object)
            || self.add_as::<FastGridWorldSearch>(&object)
            || self.add_as::<FastGridField>(&object)
            || self.add_as::<FastGridWorldField>(&object)
            || self.add_as::<FastGridRoute>(&object);
        if is_known { Ok(()) } else { Err(Error::NotASearch(object.get_class().to_string())) }
    }

    /// Says whether the object is of that class.
    fn add_as<T: Task>(&self, object: &Gd<RefCounted>) -> bool {
        let Ok(task) = object.clone().try_cast::<T>() else { return false };
        let (id, job) = (task.instance_id(), task.bind().work().job.clone());
        self.waiting.edit(|waiting| {
            if waiting.ids.insert(id) {
                waiting.rota.add(job, (id, Box::new(move || _ = task.bind().run(|_| true))));
            }
        });
        true
    }

    /// Whether every search is done. Handlers run within the budget, and may add searches.
    fn advance(&self, mut budget: Budget) -> bool {
        let _alive = self.to_gd();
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
